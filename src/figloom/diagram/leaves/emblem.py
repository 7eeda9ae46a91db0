import re
from functools import lru_cache
from typing import ClassVar, Literal, Self
from xml.etree.ElementTree import Element

from pydantic import Field, model_validator

from figloom.core import limits
from figloom.core.facts import Scalar
from figloom.core.geometry import Rect
from figloom.diagram.artwork.geometry import SHAPES
from figloom.diagram.artwork.marks import Inscription
from figloom.diagram.artwork.placing import color_of, path_of
from figloom.diagram.artwork.reader import read_tree
from figloom.diagram.artwork.settings import attributes_of, numbers, parse_xml
from figloom.diagram.drawing.pen import Pen, Sketch
from figloom.diagram.fields import SIZE_FACTORS, Cell, Id, Size
from figloom.diagram.leaves.leaf import Leaf
from figloom.diagram.scene.paths import around, points_of
from figloom.diagram.scene.shapes import ALIGN_SHARES, Path, Text

SIDE = 44
"""Of a square with the same area, at the normal size."""
MOST_LETTERS = 200
_REFUSED = re.compile(r"on.*|href|src|filter|mask|clip-path|marker.*")
_IGNORED = re.compile(
    "id|class|color|head|tail|display|visibility|d[xy]|baseline-shift|fill-rule|font-(style|family)"
    "|stroke-(opacity|line.*)"
)


class Emblem(Leaf):
    """A small drawing, scaled by its area. `markup` is an <svg> with a viewBox, of plain shapes and
    words. `ports`: {"in":[x,y]} in its units become parts: `id.in`. Prefer the kind drawing."""

    is_ragged: ClassVar[bool] = True
    scales: ClassVar[bool] = True
    is_offered: ClassVar[bool] = False

    kind: Literal["svg"]
    markup: str = Field(max_length=50_000)
    ports: dict[Id, tuple[float, float]] = Field({}, max_length=32)
    size: Size = "normal"

    @model_validator(mode="after")
    def _can_be_read(self) -> Self:
        view, _ = _read(self.markup)
        for name, (x, y) in self.ports.items():
            if not view.holds((x, y)):
                raise ValueError(f'the port "{name}" lies outside the viewBox')
        return self

    def parts(self) -> dict[str, Cell]:
        return dict.fromkeys(self.ports, Cell())

    def content(self) -> dict[str, Scalar]:
        ports = " | ".join(f"{name} {x:g} {y:g}" for name, (x, y) in self.ports.items())
        return super().content() | {"ports": ports}

    def sketch(self, pen: Pen, max_width: float | None) -> Sketch:
        view, forms = _read(self.markup)
        scale = SIDE * SIZE_FACTORS[self.size] ** 1.5 * pen.unit / view.area**0.5
        shapes = [
            path_of(form, pen, scale) if isinstance(form, Path) else _words(form, scale, pen)
            for form in forms
        ]
        # Nothing is clipped, and words never go below the least type size, so it may have to grow.
        page = Rect(*(length * scale for length in view))
        reach = Rect.around([page, *(box for shape in shapes for box in _reach(shape))])
        ports = {name: around(x * scale, y * scale, 2, 2) for name, (x, y) in self.ports.items()}
        return Sketch.within(reach, shapes, ports)


@lru_cache(maxsize=128)
def _read(markup: str) -> tuple[Rect, list[Path | Inscription]]:
    root = _plain(parse_xml(markup), 1)
    root.attrib = {"fill": "black", "stroke": "none", "stroke-width": "1", **root.attrib}
    view, marks, _ = read_tree(root)
    if root.tag != "svg" or view is None or min(view.width, view.height) < 0.001:
        raise ValueError('the markup must be one <svg viewBox="0 0 WIDTH HEIGHT"> element')
    if not 0.1 <= view.width / view.height <= 10:
        raise ValueError("one side of the viewBox is over ten times the other. Use a drawing")
    forms = [mark.form for mark in marks if isinstance(mark.form, Path | Inscription)]
    near = view.grown(0.5 * max(view.width, view.height))
    for form in forms:
        for x, y in points_of(form.segments) if isinstance(form, Path) else [form.place]:
            if not near.holds((x, y)):
                raise ValueError(f"the point {x:g},{y:g} lies far outside the viewBox")
    return view, forms


def _plain(element: Element, level: int) -> Element:
    """A copy with only what this kind heeds, so that a stored figure keeps its picture."""
    tag, settings = element.tag.rpartition("}")[2], attributes_of(element)
    if level > limits.LEVELS.most:
        raise ValueError(f"the markup is over the limit of {limits.LEVELS.most} levels")
    for name, value in settings.items():
        if _REFUSED.fullmatch(name.lower()) or "url(" in value.lower():
            raise ValueError(f'"{name}" is not allowed in the kind svg. A drawing has more')
    if tag not in (*SHAPES, "g", "text", "tspan", "title", "desc") and level > 1:
        raise ValueError(f"<{tag}> is not allowed. Use g, text, {', '.join(SHAPES)}")
    kept = {name: value for name, value in settings.items() if not _IGNORED.fullmatch(name)}
    for name in kept.keys() & {"font-size", "stroke-width", "x", "y"}:
        kept[name] = f"{next(iter(numbers(kept[name])), 0) or 1e-9:.9f}"
    if "fill-opacity" in kept:
        kept["stroke-opacity"] = kept["fill-opacity"]
    copy, children = Element(tag, kept), [_plain(child, level + 1) for child in element]
    if tag == "text":
        copy.text = "".join(element.itertext()).replace("\n", " ")
        if len(copy.text) > MOST_LETTERS:
            raise ValueError(f"a <text> is over the limit of {MOST_LETTERS} characters")
    else:
        copy.extend(children)
    return copy


def _reach(shape: Path | Text) -> list[Rect]:
    if isinstance(shape, Text):
        return [shape.box]
    return [Rect.at(points[-1]) for _, points in shape.segments if points]


def _words(words: Inscription, scale: float, pen: Pen) -> Text:
    [phrase], (x, y) = words.phrases, words.place
    color = color_of(phrase.color, pen)
    ground = pen.tones.ink if color == "#ffffff" else None
    size = min(phrase.size * scale, 24)
    text = pen.text(phrase.words, size=size, color=color, ground=ground, bold=phrase.bold)
    rise = text.box.height / 2 if words.level == "center" else text.lines[0].baseline
    return text.at(x * scale - ALIGN_SHARES[words.align] * text.box.width, y * scale - rise)
