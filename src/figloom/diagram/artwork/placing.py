"""Turns marks into the shapes of a scene, in the theme's colours and type."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

from figloom.core.colors import COLOR_NAMES, mix
from figloom.core.geometry import Index, Point, Rect
from figloom.core.pictures import Picture
from figloom.diagram.artwork.marks import CURRENT, THEMED, Inscription, Mark, Phrase, Pictogram
from figloom.diagram.drawing.arrows import head_of, with_heads
from figloom.diagram.drawing.pen import Pen
from figloom.diagram.scene.clipping import Window
from figloom.diagram.scene.gradients import stop_at
from figloom.diagram.scene.paths import bounds, flattened, placed, polyline
from figloom.diagram.scene.shapes import ALIGN_SHARES, Image, Line, Path, Shape, Style, Text

_THINNEST = 0.25
_LEAST_GROUND = 30.0
_LARGEST_CELL = 16.0


def place(marks: Sequence[Mark], pen: Pen, scale: float = 1.0) -> list[tuple[Mark, Shape]]:
    """Each shape with the mark that it shows. No type is set below the figure's least size."""
    windows: dict[int, Window] = {}
    grounds = _Grounds(pen.ground)
    found = []
    for mark in marks:
        own = pen.for_part(mark.look) if mark.look else pen
        shapes = list(_shapes(mark, own, scale, grounds))
        for clip in mark.clips:
            if id(clip) not in windows:
                windows[id(clip)] = Window(placed(clip, 0, 0, scale))
            shapes = windows[id(clip)].cut(shapes)
        grounds.pending += shapes
        found += [(mark, shape) for shape in shapes]
    return found


def _is_ground(box: Rect) -> bool:
    """Words lie on no speck, such as the marker of a plot or a letter's outline."""
    return _LEAST_GROUND < box.area < 1e7


class _Grounds:
    """The colour that has been painted at a point so far."""

    def __init__(self, page: str) -> None:
        self._page = page
        self._areas: Index[Path] = Index()
        self.pending: list[Shape] = []

    def at(self, x: float, y: float) -> str:
        for shape in self.pending:
            if isinstance(shape, Path) and shape.style.fill and _is_ground(box := bounds(shape)):
                self._areas.add(box, shape)
        self.pending.clear()
        color = self._page
        for _, area in self._areas.near(Rect(x, y, x, y)):
            crossed = sum(
                (a[1] > y) != (b[1] > y) and x < a[0] + (y - a[1]) * (b[0] - a[0]) / (b[1] - a[1])
                for line in flattened(area.segments)
                for a, b in zip(line, [*line[1:], line[0]], strict=True)
            )
            if crossed % 2:
                color = mix(color, area.style.fill or color, area.style.opacity)
        return color


def _shapes(mark: Mark, pen: Pen, scale: float, grounds: _Grounds) -> Iterator[Shape]:
    form = mark.form
    if isinstance(form, Path):
        path = path_of(form, pen, scale)
        if mark.look and (mark.look.dashed or mark.look.style_class) and not path.style.dash:
            path = replace(path, style=replace(path.style, dash=pen.dash))
        size = head_size(pen, path.style.width)
        tail, head = (head_of(shape, size, pen.theme) for shape in mark.heads)
        yield from with_heads(path, (tail, head)) if tail or head else [path]
        if mark.look and pen.paint.crossed and path.style.fill:
            yield _cross(bounds(path), pen)
    elif isinstance(form, Inscription):
        yield from _texts(form, pen, scale, grounds, is_exact=mark.look is None)
    elif isinstance(form, Pictogram):
        color = color_of(form.color, pen) or (pen.tones.solid if pen.paint.color else pen.ink)
        yield pen.icon(form.query, Rect(*(side * scale for side in form.box)), color)
    else:
        picture = _in_grey(form.picture) if pen.theme.greyscale else form.picture
        yield Image(Rect(*(side * scale for side in form.box)), picture)


@lru_cache(maxsize=16)
def _in_grey(picture: Picture) -> Picture:
    return Picture.encode(picture.open().convert("LA"))


def color_of(name: str | None, pen: Pen) -> str | None:
    if name == THEMED:
        return None
    if name == CURRENT:
        return pen.tones.base
    if name in COLOR_NAMES and name.startswith("light-"):
        return pen.theme.tones(name.removeprefix("light-")).fill
    return name and pen.theme.color(name)


def head_size(pen: Pen, line_width: float) -> float:
    return 3.2 * pen.unit + 1.6 * line_width


def is_closed(path: Path) -> bool:
    (_, first), (verb, last) = path.segments[0], path.segments[-1]
    return verb == "Z" or math.dist(first[0], last[-1]) < 1e-3


def _cross(box: Rect, pen: Pen) -> Path:
    left, top, right, bottom = box.grown(-0.2 * min(box.width, box.height))
    strokes = (*polyline([(left, top), (right, bottom)]), *polyline([(left, bottom), (right, top)]))
    return Path(strokes, pen.line_style(pen.theme.tones("red").solid, 1.5))


def path_of(path: Path, pen: Pen, scale: float) -> Path:
    """With no paint of its own, a closed shape is a box or a cell, and an open one an arrow."""
    style, usual = path.style, Style(width=pen.theme.stroke)
    if THEMED in (style.fill, style.stroke):
        usual = pen.edge_style()
        if style.fill and is_closed(path):
            is_small = max(bounds(path).corner_and_size[2:]) * scale < _LARGEST_CELL
            usual = pen.cell_style(has_text=True) if is_small else pen.box_style()
    fill, stroke = (
        themed if own == THEMED else color_of(own, pen)
        for own, themed in ((style.fill, usual.fill), (style.stroke, usual.stroke))
    )
    if gradient := style.gradient:
        stops = tuple(s._replace(color=color_of(s.color, pen) or s.color) for s in gradient.stops)
        gradient = gradient._replace(stops=stops, matrix=tuple(n * scale for n in gradient.matrix))
        fill = stop_at(stops, 0.5).color
    width = max(style.width * scale, _THINNEST) if style.width else usual.width
    dash = tuple(step * scale for step in style.dash) or usual.dash
    style = Style(fill, stroke, width, dash, style.opacity, style.cap, style.mitred, gradient)
    return Path(placed(path.segments, 0, 0, scale) if scale != 1 else path.segments, style)


def _texts(
    words: Inscription, pen: Pen, scale: float, grounds: _Grounds, is_exact: bool
) -> Iterator[Text]:
    """One for each stretch that is level, since a scene's line has one baseline."""
    turn, (x, y) = math.radians(words.tilt), (side * scale for side in words.place)
    cos, sin = math.cos(turn), math.sin(turn)

    def stretches(ground: str) -> list[tuple[float, Text]]:
        return [
            (rise * scale, _joined([_set(p, words, pen, scale, ground, is_exact) for p in phrases]))
            for rise, phrases in groupby(words.phrases, key=lambda phrase: phrase.rise)
        ]

    def on_page(across: float, down: float) -> Point:
        return Point(x + across * cos - down * sin, y + across * sin + down * cos)

    trial = [text for _, text in stretches(pen.ground)]
    width, first = sum(text.box.width for text in trial), trial[0]
    left, baseline = -ALIGN_SHARES[words.align] * width, 0.0
    if words.level:
        baseline = first.lines[0].baseline - ALIGN_SHARES[words.level] * first.box.height
    middle = on_page(left + width / 2, baseline - first.lines[0].baseline + first.box.height / 2)
    for rise, text in stretches(grounds.at(*middle)):
        top = baseline - rise - text.lines[0].baseline
        center = on_page(left + text.box.width / 2, top + text.box.height / 2)
        left += text.box.width
        if words.tilt == -90:
            text = replace(text, box=Rect(0, 0, text.box.height, text.box.width), turned=True)
        elif words.tilt:
            text = replace(text, tilt=words.tilt)
        yield replace(text, is_script=bool(rise)).centered(*center)


def _set(
    phrase: Phrase, words: Inscription, pen: Pen, scale: float, ground: str, is_exact: bool
) -> Text:
    color = color_of(phrase.color, pen)
    text = pen.text(
        phrase.words,
        # Type that was given in points keeps its size, but a file is scaled as a whole.
        size=min(phrase.size * (scale if is_exact else 1), 200),
        color=color or pen.ink_on(ground),
        ground=ground,
        align=words.align,
        bold=phrase.bold,
        italic=phrase.italic,
        code=phrase.code,
        verbatim=not words.has_markup,
        script=bool(phrase.rise),
    )
    if not (is_exact and color):
        return text
    [line] = text.lines
    return replace(
        text, lines=(replace(line, runs=tuple(replace(r, color=color) for r in line.runs)),)
    )


def _joined(texts: Sequence[Text]) -> Text:
    if len(texts) == 1:
        return texts[0]
    x, runs = 0.0, []
    for text in texts:
        runs += [replace(run, x=run.x + x) for run in text.runs]
        x += text.box.width
    rise = max(text.lines[0].baseline for text in texts)
    fall = max(text.box.height - text.lines[0].baseline for text in texts)
    return replace(texts[0], box=Rect(0, 0, x, rise + fall), lines=(Line(rise, tuple(runs)),))
