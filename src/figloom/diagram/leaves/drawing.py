import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path as FilePath
from statistics import median_low
from typing import ClassVar, Literal, Self

from fontTools.misc.transform import Identity
from pydantic import Field, model_validator

from figloom.core import limits
from figloom.core.errors import DescriptionError, InputError
from figloom.core.facts import Scalar
from figloom.core.geometry import Pair, Point, Rect
from figloom.core.named_files import file_in
from figloom.core.words import abridged
from figloom.diagram.artwork.contents import contents_of
from figloom.diagram.artwork.marks import CURRENT, THEMED, Artwork, Inscription, Mark
from figloom.diagram.artwork.moving import offset_of
from figloom.diagram.artwork.pdf import read_pdf, type_size_in
from figloom.diagram.artwork.placing import is_closed, place
from figloom.diagram.artwork.reader import SHADOW, read_markup, read_svg
from figloom.diagram.artwork.settings import length
from figloom.diagram.artwork.survey import Part, survey_of
from figloom.diagram.drawing.pen import Pen, Sketch
from figloom.diagram.fields import Cell, Styled
from figloom.diagram.leaves.leaf import Leaf
from figloom.diagram.scene.paths import (
    around,
    bounds,
    flattened,
    moved,
    points_of,
    polyline,
    transformed,
)
from figloom.diagram.scene.shapes import Contents, Path, Shape
from figloom.diagram.scene.tracing import way_of
from figloom.style.venues import INCH

LONGEST_SIDE = 60 * INCH
_PART = re.compile(r"[A-Za-z0-9_-]+")
_LEAST_PART = 2.0
_ROUNDED = 1.5
_SPILL = 1.0


class FreeDrawing(Leaf):
    """For what nothing else shows. `markup` is SVG elements in points (use, clipPath and gradients
    too), over any SVG `file`. Shapes take `color` or `class`, or fill and stroke in our colours;
    head or tail='arrow'; <use icon='sun' x y width/>; $math$ and {red|words} in text;
    transform='skewX(-40) scale(1 .5)' tilts a plane. It is as large as its ink, or as an
    <svg viewBox> around all. Its ids are parts, which edges may join and `set` may give
    attributes, a label, new `markup`, or an offset, which takes along what lies on it and the ends
    of lines."""

    is_ragged: ClassVar[bool] = True

    kind: Literal["drawing"]
    markup: str = Field("", max_length=100_000)
    file: str = Field("", max_length=400)

    @model_validator(mode="after")
    def _can_be_read(self) -> Self:
        _, marks, losses = read_markup(self.markup)
        if losses:
            raise ValueError(f"a drawing cannot show {abridged(losses, 3)}")
        if not (marks or self.file):
            raise ValueError('give it a "file", or "markup" with a shape')
        if odd := [name for name in self.parts() if not _PART.fullmatch(name)]:
            raise ValueError(f"the id {odd[0]!r} may have only letters, digits, _ and -")
        return self

    def parts(self) -> Mapping[str, Cell]:
        given = {name for mark in read_markup(self.markup).marks for name in mark.names}
        return {name: cell for name, cell in self.nameable().items() if name in given}

    def nameable(self) -> Mapping[str, Cell]:
        return _cells(self.markup)

    def part_content(self, name: str) -> dict[str, Scalar]:
        part = survey_of(self.markup).parts[name]
        content: dict[str, Scalar] = {}
        if "offset" in part.elements[0].attrib:
            content["offset_x"], content["offset_y"] = offset_of(part)
        if len(part.pieces) == 1 and part.pieces[0].is_arrow and (line := part.pieces[0].path):
            content |= way_of(points_of(line.segments))
        # Only what is said of these very words: what they inherit is a matter of the markup.
        own = part.texts[0].element.attrib if part.texts and part.sort != "group" else {}
        if "font-size" in own:
            content["own_type_size"] = length(own, "font-size")
        return content

    def looks(self) -> list[Styled]:
        looks = (mark.look for mark in read_markup(self.markup).marks)
        return [self, *{id(look): look for look in looks if look}.values()]

    def sketch(self, pen: Pen, max_width: float | None) -> Sketch:
        sketch = self._drawn(pen, 1.0)
        if self.file and max_width and sketch.width > max_width:  # Its size was not chosen for us.
            return self.sketch_at(pen, None, max_width, 0)
        return self._checked(sketch, pen)

    def sketch_at(self, pen: Pen, max_width: float | None, width: float, height: float) -> Sketch:
        scale, sketch, view = 1.0, self._drawn(pen, 1.0), read_markup(self.markup).view
        for _ in range(4):  # Words do not shrink with the rest, so one step may fall short.
            size = (view.width * scale, view.height * scale) if view else None
            sides = zip((width, height), size or (sketch.width, sketch.height), strict=True)
            step = min(wanted / drawn for wanted, drawn in sides if wanted)
            if abs(step - 1) < 1e-3 or not 0.01 < scale * step < 100:
                break
            scale *= step
            sketch = self._drawn(pen, scale)
        return self._checked(self._in_box(sketch, width, height), pen, scale)

    def width_at_usual_type(self, pen: Pen) -> float:
        """At which most of its file's words are as large as the figure's. 0 if it has none."""
        artwork = self._from_file(pen)
        lines = (mark.form for mark in artwork.marks if isinstance(mark.form, Inscription))
        size = self._outlined_size(pen) or median_low(
            [line.phrases[0].size for line in lines] or [0]
        )
        return size and self._drawn(pen, pen.styling.type_size / size).width

    def _drawn(self, pen: Pen, scale: float) -> Sketch:
        view, marks, _ = read_markup(self.markup)
        beneath = self._from_file(pen).marks if self.file else ()
        placed = place([*beneath, *marks], pen, scale)
        boxes = [_reach(shape) for _, shape in placed]
        drawn = _by_source(placed)
        found, given = survey_of(self.markup).parts, self.parts()
        named = {
            name: [shape for piece in part.body for shape in drawn[piece.marks[0].source]]
            for name, part in found.items()
        }
        if view:  # It grows for what would be cut off, but not for a stroke along its edge.
            page = Rect(*(side * scale for side in view))
            boxes = [page, *(box for box in boxes if not page.grown(_SPILL).contains(box))]
        x, y, width, height = Rect.around(boxes or [Rect(0, 0, 0, 0)]).corner_and_size
        if max(width, height) > LONGEST_SIDE:
            raise DescriptionError(f"The drawing {self.id} is over {LONGEST_SIDE:g} points long.")
        # A part that is all clipped away keeps a place, so that what names it can be drawn.
        parts = {
            name: _at_least(Rect.around([*map(_reach, named[name])] or [Rect(x, y, x, y)]))
            for name in found
        }
        # Arrows go round these. Loose words and lines have boxes that are mostly empty.
        solid = [name for name in found if name in given or found[name].sort == "box"]
        things = () if self.file else contents_of(survey_of(self.markup), drawn, pen, scale)
        center = Point(x + width / 2, y + height / 2)
        return Sketch(
            max(width, 1),
            max(height, 1),
            tuple(moved(shape, -x, -y) for _, shape in placed if _is_painted(shape)),
            {name: box.moved((-x, -y)) for name, box in parts.items()},
            outlines={name: _outline(named[name], parts[name]) for name in solid},
            contents=Contents(things, center, scale) if things else None,
        )

    def _from_file(self, pen: Pen) -> Artwork:
        path = file_in(pen.styling.folder, self.file)
        artwork = _read_file(path, path.stat().st_mtime_ns)
        if artwork.losses:
            lost = f"{self.file} is drawn without {abridged(artwork.losses, 4)}."
            severity: Literal["error", "warning"]
            severity = "warning" if artwork.losses == (SHADOW,) else "error"
            pen.report("lost_artwork", severity, f"{lost} Make that plain shapes or a bitmap.")
        if not artwork.marks:
            pen.report("lost_artwork", "error", f"{self.file} shows nothing.")
        return artwork

    def _outlined_size(self, pen: Pen) -> float:
        """That of most words in a PDF."""
        if not self.file.lower().endswith(".pdf"):
            return 0.0
        path = file_in(pen.styling.folder, self.file)
        return type_size_in(path, path.stat().st_mtime_ns)

    def _checked(self, sketch: Sketch, pen: Pen, scale: float = 1.0) -> Sketch:
        size, least = scale * self._outlined_size(pen), pen.styling.min_type_size
        if 0 < size < least - 0.05:
            wide = f"{sketch.width * least / size:.0f} pt wide"
            message = f"The type of {self.file} prints at {size:.1f} pt, and cannot be set again."
            remedy = f"Make it {wide}, or place an SVG or a script of it."
            pen.report("small_type", "error" if size < 5 else "warning", f"{message} {remedy}")
        return sketch

    def key(self, style_class: str, pen: Pen, side: float) -> Sketch | None:
        """For a legend: the first shape of a class in small, or a stretch of its line."""
        marks = read_markup(self.markup).marks
        mark = next((m for m in marks if m.look and m.look.style_class == style_class), None)
        if not (mark and isinstance(path := mark.form, Path)):
            return None
        width, segments = 2 * side, polyline([(0, side / 2), (2 * side, side / 2)])
        if is_closed(path):
            box = _at_least(bounds(path))
            fit = Identity.translate(side / 2, side / 2).scale(side / max(box.width, box.height))
            fit = fit.translate(-box.center_x, -box.center_y)
            width, segments = side, transformed(path.segments, fit)
        sample = mark._replace(form=Path(segments, replace(path.style, gradient=None)), clips=())
        return Sketch(width, side, tuple(shape for _, shape in place([sample], pen)))

    def content(self) -> dict[str, Scalar]:
        return {"markup": self.markup, "file": self.file}


@lru_cache(maxsize=16)
def _read_file(path: FilePath, changed: int) -> Artwork:
    try:
        if path.suffix.lower() == ".pdf":
            type_size_in(path, changed)  # It also refuses a damaged file, and one of many pages.
            return read_pdf(limits.read_bytes(path))
        return read_svg(limits.read_bytes(path))
    except InputError as error:
        raise DescriptionError(error.cause.replace(str(path), path.name)) from error
    except ValueError as error:
        raise DescriptionError(f"{path.name} cannot be drawn: {error}.") from error


@lru_cache(maxsize=128)
def _cells(markup: str) -> Mapping[str, Cell]:
    return {name: _cell(part) for name, part in survey_of(markup).parts.items()}


def _cell(part: Part) -> Cell:
    """Its words, and the look of its first shape."""
    marks = part.pieces[0].marks
    forms, look, words = [mark.form for mark in marks], marks[0].look or Styled(), part.label
    color, dashed = None, look.dashed
    if isinstance(first := forms[0], Path):
        color, dashed = first.style.fill or first.style.stroke, bool(first.style.dash) or dashed
    elif isinstance(first, Inscription):
        color = first.phrases[0].color
    color = look.color if color in (None, CURRENT, THEMED) else color
    return Cell().model_copy(update=dict(look) | {"text": words, "color": color, "dashed": dashed})


def _by_source(placed: Sequence[tuple[Mark, Shape]]) -> Mapping[int, list[Shape]]:
    drawn: defaultdict[int, list[Shape]] = defaultdict(list)
    for mark, shape in placed:
        drawn[mark.source].append(shape)
    return drawn


def _reach(shape: Shape) -> Rect:
    is_lined = isinstance(shape, Path) and shape.style.stroke
    return bounds(shape).grown(shape.style.width / 2 if isinstance(shape, Path) and is_lined else 0)


def _outline(shapes: Sequence[Shape], box: Rect) -> tuple[Pair, ...]:
    """That of the one line which spans a part, unless it is all but the box itself."""
    for path in (shape for shape in shapes if isinstance(shape, Path)):
        line, *others = flattened(path.segments)
        own, corners = Rect.bounding(line), (box[:2], box[2:], box[::3], box[2:0:-1])
        if others or not own.area or not _reach(path).grown(0.01).contains(box):
            continue
        if all(min(math.dist(corner, at) for at in line) < _ROUNDED for corner in corners):
            break
        shares = [((x - own.left) / own.width, (y - own.top) / own.height) for x, y in line]
        return tuple(shares if is_closed(path) else [*shares, *shares[::-1]])
    return ()


def _at_least(box: Rect) -> Rect:
    return around(*box.center, max(box.width, _LEAST_PART), max(box.height, _LEAST_PART))


def _is_painted(shape: Shape) -> bool:
    return not isinstance(shape, Path) or bool(shape.style.fill or shape.style.stroke)
