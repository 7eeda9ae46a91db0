"""A page of shapes, words and connectors, whichever editor saved it. Lengths are in points."""

import math
from collections import Counter
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring

from figloom.core import limits
from figloom.core.errors import InputError
from figloom.core.geometry import Pair, Rect, SideName, clamp
from figloom.diagram.formats.losses import Losses
from figloom.diagram.scene.shapes import Align, BodyShape, EdgeStyle, HeadShape

SHAPES = limits.Limit(10_000, "shapes")
NESTING = limits.Limit(100, "levels")
XML_BYTES = limits.Limit(50_000_000, "bytes")
Form = BodyShape | Literal["text", "picture", "path", "table", "unseen"]
_FARTHEST = 1e6


class Phrase(NamedTuple):
    """Words in one style. They are never markup."""

    text: str
    bold: bool = False
    italic: bool = False
    color: str | None = None
    size: float = 0.0
    level: int = 0
    """1 for a superscript and -1 for a subscript."""
    math: bool = False
    """The text is LaTeX."""
    font: str = ""


@dataclass(eq=False)
class Item:
    key: str
    """Unique on its sheet."""
    name: str
    """What an export calls it, if the editor kept that."""
    words: tuple[Phrase, ...] = ()
    fill: str | None = None
    stroke: str | None = None
    line_width: float = 0.0
    dashed: bool = False
    traits: dict[str, str] = field(default_factory=dict)
    """What no document can say, by its name in a message."""
    heads: tuple[HeadShape | None, HeadShape | None] = (None, None)
    """At the start and at the end of a line."""

    @property
    def text(self) -> str:
        return " ".join("".join(each.text for each in self.words).split())

    @property
    def lettering(self) -> Phrase:
        """The style of most of its words."""
        weights = Counter[Phrase]()
        for each in self.words:
            weights[each._replace(text="")] += len(each.text.strip()) * (1 if each.level else 2)
        return max(weights, key=weights.__getitem__, default=Phrase(""))


@dataclass(eq=False)
class Shape(Item):
    box: Rect = Rect(0, 0, 0, 0)  # noqa: RUF009
    form: Form = "rect"
    align: Align = "center"
    rise: Align = "center"
    """Where its words stand, from the top down."""
    caption_side: SideName | None = None
    """Where its words stand, if that is outside it."""
    wraps: bool = True
    turned: bool = False
    picture: bytes = field(default=b"", repr=False)
    outline: tuple[tuple[str, tuple[Pair, ...]], ...] = ()
    """Of a path: SVG's commands, with points as shares of its box."""
    rows: tuple[tuple[tuple[Phrase, ...], ...], ...] = ()

    def as_link(self) -> "Link":
        return Link(
            self.key, self.name, self.words, None, self.stroke, self.line_width, self.dashed
        )


@dataclass(eq=False)
class Link(Item):
    points: tuple[Pair, ...] = ()
    ends: tuple[str | None, str | None] = (None, None)
    """The keys of what it is glued to."""
    sides: tuple[SideName | None, SideName | None] = (None, None)
    style: EdgeStyle = "straight"
    body: Shape | None = None
    """The shape that a block arrow is, if it turns out to join nothing."""

    def forwards(self) -> "Link":
        """With a single head at its end."""
        if self.heads[1] or not self.heads[0]:
            return self
        pairs = {key: getattr(self, key)[::-1] for key in ("points", "ends", "sides", "heads")}
        return replace(self, **pairs)


@dataclass
class Sheet:
    title: str
    shapes: list[Shape] = field(default_factory=list)
    """From back to front."""
    links: list[Link] = field(default_factory=list)
    losses: Losses = field(default_factory=Losses)
    keeps_bends: bool = True
    """False if the program that saved it routes connectors anew."""

    def add(self, item: Shape | Link) -> None:
        SHAPES.enforce(len(self.shapes) + len(self.links) + 1, self.title, "Split it.")
        if isinstance(item, Link) and item.body and item.words:
            self.shapes.append(item.body)
        elif isinstance(item, Link):
            self.links.append(item)
        else:
            self.shapes.append(item)

    def transformed(self, scale: float, shift: Pair = (0, 0)) -> "Sheet":
        """Scaled, with its type and lines, and then moved."""

        def at(x: float, y: float) -> Pair:
            return x * scale + shift[0], y * scale + shift[1]

        def sized(words: Iterable[Phrase]) -> tuple[Phrase, ...]:
            return tuple(each._replace(size=each.size * scale) for each in words)

        shapes, links = [copy(each) for each in self.shapes], [copy(each) for each in self.links]
        for link in links:
            link.body = copy(link.body)
        bodies = [each.body for each in links if each.body]
        for item in (*shapes, *links, *bodies):
            item.words, item.line_width = sized(item.words), item.line_width * scale
        for shape in (*shapes, *bodies):
            shape.box = Rect(*at(*shape.box[:2]), *at(*shape.box[2:]))
            shape.rows = tuple(tuple(map(sized, row)) for row in shape.rows)
        for link in links:
            link.points = tuple(at(*point) for point in link.points)
        return replace(self, shapes=shapes, links=links)

    @property
    def seen(self) -> list[Shape]:
        return [shape for shape in self.shapes if shape.form != "unseen"]


def parse_xml(data: bytes | str, name: str) -> Element:
    XML_BYTES.enforce(len(data), name)
    try:
        root: Element = fromstring(data)
    except (ParseError, ValueError, LookupError) as error:
        raise InputError(f"{name} is not readable XML: {error}.", "Save it again.") from error
    return root


def number(text: str | None, otherwise: float = 0.0, unit: float = 1.0) -> float:
    try:
        value = float(text or "") * unit
    except ValueError:
        return otherwise
    return clamp(value, -_FARTHEST, _FARTHEST) if math.isfinite(value) else otherwise


def gap(point: Pair, box: Rect) -> float:
    """From a point to a box, or 0 within it."""
    return math.dist(point, box.nearest(point))


def side_of(point: Pair, box: Rect) -> SideName:
    x, y = point
    gaps: dict[SideName, float] = {"left": x - box.left, "right": box.right - x}
    gaps |= {"top": y - box.top, "bottom": box.bottom - y}
    return min(gaps, key=gaps.__getitem__)


def touched(point: Pair, shapes: Iterable[Shape], reach: float) -> Shape | None:
    """The shape at whose edge a loose end lies. People often leave connectors unglued."""

    def distance(shape: Shape) -> float:
        box, (x, y) = shape.box, point
        depth = min(x - box.left, box.right - x, y - box.top, box.bottom - y)
        return gap(point, box) if depth < 0 else 0 if shape.form == "text" else depth

    nearest = min(shapes, key=lambda shape: (round(distance(shape)), shape.box.area), default=None)
    return nearest if nearest and distance(nearest) <= reach else None


def called(item: Item) -> str:
    """In a message."""
    name = "" if item.name == item.key else " ".join(item.name.split())[:40]
    unnamed = "an arrow" if isinstance(item, Link) else "a shape without words"
    return f'"{item.text[:40]}"' if item.text else name or unnamed
