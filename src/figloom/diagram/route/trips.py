"""What the router is asked, and what it answers."""

from collections.abc import Hashable
from typing import Literal, NamedTuple

from figloom.core.frozen import frozen
from figloom.core.geometry import Pair, Rect, Side
from figloom.diagram.route.ink import Ink
from figloom.diagram.scene.paths import along_curve

_NEAR = 0.05


class Terminal(NamedTuple):
    """One end of an arrow: a node, a group, a part of a node, a piece of an arrow or a point."""

    id: str
    rect: Rect
    shell: Rect
    """What the arrow must stay outside of. For a part, the whole node."""
    outline: tuple[Pair, ...] = ()
    """The corners of a shape that is no rectangle."""
    captions: tuple[Rect, ...] = ()
    siblings: tuple[Rect, ...] = ()
    """For a part, the node's other parts."""
    groups: frozenset[str] = frozenset()
    """The groups around it."""
    side: Side | None = None
    """The only side that may be used."""
    preferred: Side | None = None
    at: float | None = None
    """The only place that may be used, as a share of the side."""
    ink: Ink | None = None
    """For a glyph that leaves much of its rectangle empty."""
    is_junction: bool = False
    """It lies on another arrow, whose id it has."""

    @property
    def hub(self) -> tuple[str, float | None]:
        """Arrows that have it in common meet at one point."""
        return self.id, self.at


class Gate(NamedTuple):
    """A point, a line or a half of the page that a route must touch."""

    area: Rect
    axis: int | None = None
    """The axis along which it must run there."""

    def is_passed(self, a: Pair, b: Pair) -> bool:
        is_along = self.axis is None or abs(a[self.axis] - b[self.axis]) > _NEAR
        return is_along and self.area.grown(_NEAR).is_cut_by(a, b)


class Trip(NamedTuple):
    id: str
    source: Terminal
    target: Terminal
    shape: Literal["elbow", "straight", "curve"] = "elbow"
    style: Hashable = None
    """Arrows of one style may share a trunk where they leave or reach the same terminal."""
    label_sizes: tuple[Pair, ...] = ()
    """The label's width and height, for each way of wrapping it, the best first."""
    trunk: float = 0.5
    """How far between its ends it would rather turn."""
    in_fan: bool = False
    """It is one of several arrows that leave or reach one side of a terminal."""
    on_trunk: bool = False
    """Some of its fan must bend, so it branches with them and does not leave on its own."""
    detour: bool = False
    """It must go round something, so it is routed after the direct arrows."""
    lane: Side | None = None
    """The side on which room was kept for it and, further out, for its label."""
    thickness: float = 1.0
    head_sizes: tuple[float, float] = (0.0, 0.0)
    """The length of the head at its start, and at its end."""
    breadth: float = 0.0
    """Of its widest head."""
    gates: tuple[Gate, ...] = ()
    """What it must pass, in order."""
    prongs: tuple[str, ...] = ()
    """The ids of all that fork from its trunk, with its own."""
    is_host: bool = False
    """Other arrows start or end on it, so its label waits for them."""
    free_end: int | None = None
    """The index of the point that meets nothing, beyond which its label stands."""
    wishes: str = ""
    """All that the document says of its way. If this changes, it is routed afresh."""


class Route(NamedTuple):
    points: tuple[Pair, ...]
    """The corners or, if it is curved, the start and then three points for each cubic Bézier."""
    curved: bool = False

    def flattened(self) -> tuple[Pair, ...]:
        """The path as short straight steps."""
        return tuple(along_curve(self.points, 10)) if self.curved else self.points


@frozen
class LabelPlace:
    rect: Rect
    wrapping: int
    """Which of the trip's label sizes was used."""
