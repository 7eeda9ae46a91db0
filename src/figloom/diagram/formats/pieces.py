"""A scene as editors see it: a tree of elements whose shapes hold their own text."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from figloom.core.geometry import Point, Rect
from figloom.diagram.scene.gradients import stop_at
from figloom.diagram.scene.paths import around, placed, points_of
from figloom.diagram.scene.shapes import (
    ALIGN_SHARES,
    Body,
    Gradient,
    Image,
    Line,
    Path,
    Run,
    Scene,
    SceneEdge,
    SceneNode,
    Segment,
    Shape,
    Stop,
    Style,
    Text,
)
from figloom.diagram.text.fonts import text_outline
from figloom.diagram.text.typesetting import ASCENT, DESCENT

NEAR = 0.3
"""In points. Places that are closer than this count as one."""
_THINNEST = 0.5


@dataclass(eq=False)
class Piece:
    """One object in an editor. Without a shape it is a text box."""

    name: str
    box: Rect
    shape: Body | Path | Image | None = None
    text: Text | None = None

    @property
    def style(self) -> Style:
        return self.shape.style if isinstance(self.shape, Body | Path) else Style()

    @property
    def text_offset(self) -> Point:
        """From its centre to that of its text."""
        inner = self.text.box if self.text else self.box
        return Point(inner.center_x - self.box.center_x, inner.center_y - self.box.center_y)

    @property
    def has_title(self) -> bool:
        """Whether its text should stay at the top when it is made taller."""
        return bool(self.text and self.text.box.bottom < self.box.center_y)


@dataclass(eq=False)
class Assembly:
    node: SceneNode
    pieces: list[Piece]
    """From back to front."""
    parent: "Assembly | None" = None
    children: list["Assembly"] = field(default_factory=list)

    @property
    def body(self) -> Piece | None:
        shape = self.node.body
        return next((piece for piece in self.pieces if shape and piece.shape is shape), None)

    def ancestors(self) -> list["Assembly"]:
        return [self.parent, *self.parent.ancestors()] if self.parent else []


class Cutter:
    """Cuts shapes into pieces. Words that the format cannot set become outlines."""

    def __init__(self, can_set: Callable[[Run], bool]) -> None:
        self._can_set = can_set
        self._outlined: dict[str, None] = {}

    def notes(self, reason: str) -> tuple[str, ...]:
        if not self._outlined:
            return ()
        return (f"{reason}, so these are drawn as outlines: {'; '.join(self._outlined)}",)

    def elements(self, scene: Scene) -> dict[str, Assembly]:
        """By id, parents first. Groups that only arrange their children are left out."""
        connected = {name for edge in scene.edges for name in (edge.source, edge.target)}
        elements: dict[str, Assembly] = {}
        homes: dict[str | None, Assembly | None] = {}
        for node in (*scene.nodes, *scene.overlays):
            pieces = self._pieces(node.id, node.painted(), node.body, node.label)
            parent = homes[node.id] = homes.get(node.parent)
            if pieces or node.id in connected:
                homes[node.id] = elements[node.id] = Assembly(node, pieces, parent)
                if parent:
                    parent.children.append(elements[node.id])
        return elements

    def label(self, edge: SceneEdge) -> list[Piece]:
        return self._pieces(edge.id, [edge.label], None, None) if edge.label else []

    def _pieces(
        self, owner: str, shapes: Iterable[Shape], body: Body | None, label: Text | None
    ) -> list[Piece]:
        pieces = [
            Piece(owner, shape.box, text=shape)
            if isinstance(shape, Text)
            else Piece(owner, box_of(shape), shape)
            for whole in shapes
            for shape in self._settable(owner, whole)
        ]
        # The label has first claim on the shape under it.
        for piece in sorted(pieces, key=lambda piece: piece.text is not label):
            if piece.text and not (piece.shape or piece.text.tilt):
                below = pieces[: pieces.index(piece)]
                if _hand_down(piece.text, below, body, is_label=piece.text is label):
                    pieces.remove(piece)
        others = (piece for piece in pieces if body is None or piece.shape is not body)
        for number, piece in enumerate(others, 1):
            piece.name = f"{owner} {number}"
        return pieces

    def _settable(self, owner: str, shape: Shape) -> Iterator[Shape]:
        if not isinstance(shape, Text):
            if not isinstance(shape, Path) or shape.segments:
                yield shape
        elif all(map(self._can_set, shape.runs)):
            if shape.runs:
                yield shape
        else:
            for line in shape.lines:
                for can_set, group in groupby(line.runs, self._can_set):
                    runs = list(group)
                    if can_set:
                        yield _excerpt(shape, line, runs)
                        continue
                    for run in runs:
                        words = run.text if run.font or run.text.isnumeric() else f"${run.text}$"
                        self._outlined[f'"{words}" in {owner}'] = None
                        yield from self._settable(owner, _as_outline(shape, line, run))


def box_of(shape: Body | Path | Image) -> Rect:
    if not isinstance(shape, Path):
        return shape.box
    box = Rect.bounding(points_of(shape.segments))
    return Rect.sized(box.left, box.top, max(box.width, _THINNEST), max(box.height, _THINNEST))


def visible_dash(style: Style) -> tuple[float, ...]:
    """Dashes that look as long with flat ends."""
    gain = {"round": 0.7, "square": 1.0, "butt": 0.0}[style.cap] * style.width
    return tuple(
        max(length - gain, 0.3) if index % 2 else length + gain
        for index, length in enumerate(style.dash)
    )


def shaded(scene: Scene, is_lost: Callable[[Gradient], bool]) -> str:
    """The ids of the nodes that have such a gradient, for a note."""
    return ", ".join(
        node.id
        for node in scene.nodes
        if any(
            isinstance(shape, Path) and shape.style.gradient and is_lost(shape.style.gradient)
            for shape in node.shapes
        )
    )


def slope_of(gradient: Gradient) -> Point:
    """How far a linear gradient advances with each point across and down."""
    a, b, c, d, _, _ = gradient.matrix
    return Point(d / (a * d - b * c), -c / (a * d - b * c))


def stops_across(gradient: Gradient, box: Rect) -> list[Stop]:
    """Those of a linear gradient, from the box's first corner to its last, as editors count."""
    slope, (x, y) = slope_of(gradient), gradient.matrix[4:]
    ends = [slope.x * (a - x) + slope.y * (b - y) for a in box[::2] for b in box[1::2]]
    low, high = min(ends), max(ends)
    inner = (stop for stop in gradient.stops if low + 1e-3 < stop.share < high - 1e-3)
    stops = (stop_at(gradient.stops, low), *inner, stop_at(gradient.stops, high))
    return [stop._replace(share=(stop.share - low) / (high - low)) for stop in stops]


def number(value: float) -> str:
    return f"{round(value, 2) + 0:g}"


def _hand_down(text: Text, below: Sequence[Piece], body: Body | None, is_label: bool) -> bool:
    """Give the text to the shape that it lies on, if that can hold it."""
    for holder in reversed(below):
        is_body = body is not None and holder.shape is body
        is_opaque = holder.style.fill or isinstance(holder.shape, Image)
        if (is_body or is_opaque) and holder.box.overlaps(text.box.grown(-1)):
            break
    else:
        return False
    if isinstance(holder.shape, Image) or not holder.box.grown(1).contains(text.box):
        return False
    if holder.text:
        joined = _stacked(holder.text, text)
        holder.text = joined or holder.text
        return joined is not None
    across, down = map(abs, replace(holder, text=text).text_offset)
    if max(across, down) < 1 or (not text.turned and (is_label or is_body)):
        holder.text = text
    return holder.text is text


def _stacked(upper: Text, lower: Text) -> Text | None:
    """One block, if the lower continues the upper, as a note does its label."""
    share = ALIGN_SHARES[upper.align]
    upper_x, lower_x = (text.box.left + share * text.box.width for text in (upper, lower))
    is_apart = max(abs(upper_x - lower_x), abs(upper.box.bottom - lower.box.top)) > NEAR
    if is_apart or upper.turned or lower.turned or upper.align != lower.align:
        return None
    box = Rect.around([upper.box, lower.box])
    lines = tuple(
        Line(
            line.baseline + text.box.top - box.top,
            tuple(replace(run, x=run.x + text.box.left - box.left) for run in line.runs),
        )
        for text in (upper, lower)
        for line in text.lines
    )
    return replace(upper, box=box, lines=lines)


def _on_page(text: Text, x: float, y: float) -> Point:
    if text.turned:
        return Point(text.box.left + y, text.box.bottom - x)
    across, down = x - text.box.width / 2, y - text.box.height / 2
    cos, sin = math.cos(math.radians(text.tilt)), math.sin(math.radians(text.tilt))
    middle = text.box.center
    return Point(middle[0] + across * cos - down * sin, middle[1] + across * sin + down * cos)


def _excerpt(text: Text, line: Line, runs: Sequence[Run]) -> Text:
    """Some runs of a line as a block of their own, in the same place."""
    left, right, size = runs[0].x, runs[-1].x + runs[-1].width, runs[0].size
    corners = [(left, line.baseline - ASCENT * size), (right, line.baseline + DESCENT * size)]
    box = Rect.bounding(_on_page(text, *corner) for corner in corners)
    if text.tilt:
        box = around(*box.center, right - left, (ASCENT + DESCENT) * size)
    own = Line(ASCENT * size, tuple(replace(run, x=run.x - left) for run in runs))
    return replace(text, box=box, lines=(own,), align="center")


def _as_outline(text: Text, line: Line, run: Run) -> Path:
    glyphs = text_outline(run.text, run.font, run.size) if run.font else run.outline
    segments = tuple(
        Segment(verb, tuple(_on_page(text, *point) for point in points))
        for verb, points in placed(glyphs, run.x, line.baseline)
    )
    return Path(segments, Style(run.color))
