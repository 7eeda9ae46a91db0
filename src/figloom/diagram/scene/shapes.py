"""The positioned figure, from which every format is written. Units are points, y grows down."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from figloom.core.frozen import frozen
from figloom.core.geometry import Point, Rect
from figloom.core.pictures import Picture
from figloom.style.typefaces import Font

Align = Literal["start", "center", "end"]
ALIGN_SHARES: dict[Align, float] = {"start": 0.0, "center": 0.5, "end": 1.0}
"""How much of the spare room goes before."""
EdgeStyle = Literal["straight", "elbow", "curve", "block"]
HeadShape = Literal["arrow", "open", "bar", "dot", "diamond"]
"""As a document names it. The theme says what an arrow looks like."""
BodyShape = Literal[
    "rounded",
    "rect",
    "pill",
    "ellipse",
    "diamond",
    "hexagon",
    "chevron",
    "cylinder",
    "document",
    "bubble",
    "trapezoid-up",
    "trapezoid-down",
    "trapezoid-left",
    "trapezoid-right",
]
"""A trapezoid narrows in the direction that it names."""


class Segment(NamedTuple):
    """Move and line take one point, a cubic curve three, and close none."""

    verb: Literal["M", "L", "C", "Z"]
    points: tuple[Point, ...] = ()


class Stop(NamedTuple):
    share: float
    color: str
    opacity: float = 1.0


class Gradient(NamedTuple):
    """It runs from x = 0 to x = 1 or, if radial, from the origin to the unit circle."""

    stops: tuple[Stop, ...]
    """The first is at 0 and the last at 1."""
    matrix: tuple[float, ...]
    """From there to the page, as the six numbers of SVG."""
    radial: bool = False


@frozen(slots=True)
class Style:
    """Colours are #rrggbb. None paints nothing."""

    fill: str | None = None
    stroke: str | None = None
    width: float = 0.0
    dash: tuple[float, ...] = ()
    opacity: float = 1.0
    cap: Literal["round", "butt", "square"] = "round"
    mitred: bool = False
    gradient: Gradient | None = None
    """Only of a Path. It takes the place of the fill, which is then its colour half way."""


@frozen(slots=True)
class Body:
    """A named shape, which office formats can draw natively. `outlines.outline` gives its path."""

    shape: BodyShape
    box: Rect
    style: Style
    radius: float = 0.0


@frozen(slots=True)
class Path:
    segments: tuple[Segment, ...]
    style: Style


@frozen(slots=True)
class Run:
    """Words in one font and colour, or one formula."""

    text: str
    """For a formula, its TeX with the paper's macros expanded, and without dollar signs."""
    x: float
    """From the left of the block."""
    width: float
    size: float
    color: str
    font: Font | None
    """None for a formula."""
    outline: tuple[Segment, ...] = field(default=(), repr=False)
    """A formula's filled outline, from the start of its baseline."""


@frozen(slots=True)
class Line:
    baseline: float
    """From the top of the block."""
    runs: tuple[Run, ...]


@frozen(slots=True)
class Text:
    box: Rect
    """What it covers on the page, after any turn."""
    lines: tuple[Line, ...]
    align: Align = "center"
    turned: bool = False
    """A quarter turn about the centre, to read upwards. Lines are placed before the turn."""
    ground: str = "#ffffff"
    """The colour behind it."""
    tilt: float = 0.0
    """Any other turn, in degrees clockwise about the centre. The box is that before it."""
    is_script: bool = False
    """A subscript or superscript of the words before it, which may be smaller than other type."""

    @property
    def reach(self) -> Rect:
        """Its box, or the one around that if it is tilted."""
        cos, sin = (abs(ratio(math.radians(self.tilt))) for ratio in (math.cos, math.sin))
        (x, y), across, down = self.box.center, self.box.width / 2, self.box.height / 2
        across, down = across * cos + down * sin, across * sin + down * cos
        return Rect(x - across, y - down, x + across, y + down) if self.tilt else self.box

    @property
    def runs(self) -> list[Run]:
        return [run for line in self.lines for run in line.runs]

    @property
    def inks(self) -> list[Rect]:
        """What each run covers, from the top of a capital to the baseline."""
        if self.turned:
            return [self.box.grown(-1.5)]
        return [
            Rect.sized(run.x, line.baseline - 0.7 * run.size, run.width, 0.7 * run.size).moved(
                self.box[:2]
            )
            for line in self.lines
            for run in line.runs
        ]

    @property
    def is_blank(self) -> bool:
        """A file hides words by giving them the page's colour, or has them on a photo."""
        return all(run.color == self.ground for run in self.runs)

    @property
    def main_run(self) -> Run:
        """The one whose look stands for the whole: the first that is no formula, if any is."""
        return next((run for run in self.runs if run.font), self.runs[0])

    def at(self, x: float, y: float) -> "Text":
        box = Rect.sized(x, y, self.box.width, self.box.height)
        return Text(
            box, self.lines, self.align, self.turned, self.ground, self.tilt, self.is_script
        )

    def centered(self, x: float, y: float) -> "Text":
        return self.at(x - self.box.width / 2, y - self.box.height / 2)


@frozen(slots=True)
class Image:
    """A bitmap, already cropped to the proportions of its box."""

    box: Rect
    picture: Picture


Shape = Body | Path | Text | Image


@frozen(slots=True)
class SceneNode:
    """A leaf, group or overlay. It is painted in this order: behind, body, shapes, label."""

    id: str
    kind: str
    parent: str | None
    box: Rect
    body: Body | None = None
    label: Text | None = None
    behind: tuple[Shape, ...] = ()
    shapes: tuple[Shape, ...] = ()
    parts: Mapping[str, Rect] = field(default_factory=dict)
    badge: Rect | None = None
    contents: "Contents | None" = field(default=None, compare=False, repr=False)

    def painted(self) -> Iterator[Shape]:
        yield from self.behind
        if self.body:
            yield self.body
        yield from self.shapes
        if self.label:
            yield self.label

    @property
    def texts(self) -> list[Text]:
        return [shape for shape in self.painted() if isinstance(shape, Text)]


class Head(NamedTuple):
    kind: Literal["triangle", "dart", "open", "bar", "dot", "diamond"]
    length: float
    width: float


Heads = tuple[Head | None, Head | None]
"""At the start of a line, and at its end."""


@frozen(slots=True)
class SceneEdge:
    id: str
    source: str
    """A node's id without any part, an edge's id for a junction, or empty for a free end."""
    target: str
    points: tuple[Point, ...]
    """From tail to tip. For a curve they are the start, then three for each cubic piece."""
    route: EdgeStyle
    style: Style
    heads: Heads
    label: Text | None
    shapes: tuple[Shape, ...]
    """The line and its heads as drawn, for formats that have no connectors."""


DrawnSort = Literal["box", "shape", "words", "mark"]
"""An upright rectangle, any other closed outline, words, or anything else."""


@dataclass(slots=True, eq=False)
class Drawn:
    """One element of a drawing's markup."""

    name: str
    """That of its part, if it has one to itself."""
    sort: DrawnSort
    box: Rect
    shapes: tuple[Shape, ...]
    holder: "Drawn | None"
    """The smallest closed shape that it lies on."""
    edge: SceneEdge | None
    """If it is an arrow."""
    part: str
    """The id of the part that it is, or is a piece of."""

    @property
    def fill(self) -> str | None:
        return self.shapes[0].style.fill if isinstance(self.shapes[0], Path) else None


class Contents(NamedTuple):
    """What a drawing shows, in points from the origin of its markup."""

    things: tuple[Drawn, ...]
    center: Point
    scale: float


@frozen(slots=True)
class Scene:
    width: float
    height: float
    nodes: tuple[SceneNode, ...]
    """A tree in reading order: each group comes before the nodes whose parent it is."""
    edges: tuple[SceneEdge, ...] = ()
    overlays: tuple[SceneNode, ...] = ()
    background: str = "#ffffff"
    wobble: float = 0.0
    """The theme's. Shapes here are exact, and `wobble.hand_drawn` bends them for painting."""
