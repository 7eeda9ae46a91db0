"""Points, sides and rectangles, in points at print size, with y growing downwards.

All are indexed by axis, so that one piece of code serves rows and columns.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import IntEnum
from math import floor
from typing import Annotated, Generic, Literal, NamedTuple, TypeVar

from pydantic import BeforeValidator, PlainSerializer

X, Y = 0, 1
Pair = tuple[float, float]
"""A position or a size by axis. Inner loops use it, since it is quicker to make than a Point."""
SideName = Literal["top", "right", "bottom", "left"]
"""How a document spells a Side."""
T = TypeVar("T")
_new = tuple.__new__
"""Makes a named tuple in half the time that its class takes."""


class Point(NamedTuple):
    x: float
    y: float


class Insets(NamedTuple):
    """In the order of a Rect, so that a Side is its index."""

    left: float = 0.0
    top: float = 0.0
    right: float = 0.0
    bottom: float = 0.0


class Side(IntEnum):
    """Also the index of that side in a Rect."""

    LEFT = 0
    TOP = 1
    RIGHT = 2
    BOTTOM = 3

    @classmethod
    def facing(cls, axis: int, forwards: bool) -> "Side":
        return _SIDES[axis + 2 * forwards]

    @property
    def opposite(self) -> "Side":
        return _SIDES[self - 2]


_SIDES = tuple(Side)


def point_on(axis: int, along: float, across: float) -> Pair:
    return (along, across) if axis == X else (across, along)


def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


def between(a: Pair, b: Pair, share: float) -> Pair:
    return (a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share)


class Rect(NamedTuple):
    """`rect[axis]` is where it starts on that axis, and `rect[axis + 2]` where it ends."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def sized(cls, x: float, y: float, width: float, height: float) -> "Rect":
        return _new(cls, (x, y, x + width, y + height))

    @classmethod
    def at(cls, point: Pair) -> "Rect":
        return _new(cls, (*point, *point))

    @classmethod
    def spanning(cls, a: Pair, b: Pair) -> "Rect":
        left, right = (a[0], b[0]) if a[0] <= b[0] else (b[0], a[0])
        return _new(cls, (left, a[1], right, b[1]) if a[1] <= b[1] else (left, b[1], right, a[1]))

    @classmethod
    def bounding(cls, points: Iterable[Pair]) -> "Rect":
        (left, top), *rest = points
        right, bottom = left, top
        for x, y in rest:
            left, right = x if x < left else left, x if x > right else right
            top, bottom = y if y < top else top, y if y > bottom else bottom
        return _new(cls, (left, top, right, bottom))

    @classmethod
    def around(cls, rects: Iterable["Rect"]) -> "Rect":
        lefts, tops, rights, bottoms = zip(*rects, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def center_x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def center_y(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def corner_and_size(self) -> tuple[float, float, float, float]:
        return (self.left, self.top, self.right - self.left, self.bottom - self.top)

    @property
    def center(self) -> Pair:
        return ((self.left + self.right) / 2, (self.top + self.bottom) / 2)

    @property
    def corners(self) -> list[Pair]:
        """Clockwise from the top left."""
        left, top, right, bottom = self
        return [(left, top), (right, top), (right, bottom), (left, bottom)]

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.bottom - self.top)

    def middle(self, axis: int) -> float:
        return (self[axis] + self[axis + 2]) / 2

    def size(self, axis: int) -> float:
        return self[axis + 2] - self[axis]

    def grown(self, by: float) -> "Rect":
        left, top, right, bottom = self
        return _new(Rect, (left - by, top - by, right + by, bottom + by))

    def padded(self, by: Sequence[float]) -> "Rect":
        """Grown on each side by its own amount."""
        left, top, right, bottom = self
        return _new(Rect, (left - by[0], top - by[1], right + by[2], bottom + by[3]))

    def clipped(self, by: "Rect") -> "Rect":
        """What the two share. If that is nothing, a side of it is negative."""
        return Rect(*map(max, self[:2], by[:2]), *map(min, self[2:], by[2:]))

    def moved(self, by: Pair) -> "Rect":
        (left, top, right, bottom), (x, y) = self, by
        return _new(Rect, (left + x, top + y, right + x, bottom + y))

    def overlaps(self, other: "Rect") -> bool:
        return (
            self.left < other.right
            and other.left < self.right
            and self.top < other.bottom
            and other.top < self.bottom
        )

    def contains(self, other: "Rect") -> bool:
        return (
            self.left <= other.left
            and other.right <= self.right
            and self.top <= other.top
            and other.bottom <= self.bottom
        )

    def holds(self, point: Pair) -> bool:
        return self.left <= point[0] <= self.right and self.top <= point[1] <= self.bottom

    def nearest(self, point: Pair) -> Pair:
        """The point itself, if it lies within."""
        return clamp(point[0], self.left, self.right), clamp(point[1], self.top, self.bottom)

    def shared_area(self, other: "Rect") -> float:
        width = min(self.right, other.right) - max(self.left, other.left)
        height = min(self.bottom, other.bottom) - max(self.top, other.top)
        return width * height if width > 0 and height > 0 else 0.0

    def is_cut_by(self, a: Pair, b: Pair) -> bool:
        """Whether the segment from a to b passes through the inside."""
        enter, leave = self.cut(a, b)
        return enter < leave and self.left < self.right and self.top < self.bottom

    def cut(self, a: Pair, b: Pair) -> tuple[float, float]:
        """How far from a to b, as shares, a segment enters and leaves. A miss leaves first."""
        enter, leave = 0.0, 1.0
        for axis in (X, Y):
            low, high, step = self[axis] - a[axis], self[axis + 2] - a[axis], b[axis] - a[axis]
            if step:
                first, last = (low, high) if step > 0 else (high, low)
                enter, leave = max(enter, first / step), min(leave, last / step)
            elif not low < 0 < high:
                return 1.0, 0.0
        return enter, leave


def _from_corner_and_size(value: object) -> object:
    return Rect.sized(*value) if isinstance(value, list) and len(value) == 4 else value


StoredRect = Annotated[
    Rect,
    BeforeValidator(_from_corner_and_size),
    PlainSerializer(lambda rect: [round(n, 9) for n in rect.corner_and_size], list[float]),
]
"""In JSON, a rectangle is [x, y, width, height]."""


def crossing(a: Pair, b: Pair, c: Pair, d: Pair) -> float | None:
    """How far from a to b, as a share, the segment from c to d meets it."""
    ab_x, ab_y, cd_x, cd_y = b[0] - a[0], b[1] - a[1], d[0] - c[0], d[1] - c[1]
    slant = ab_x * cd_y - ab_y * cd_x
    if abs(slant) < 1e-9:
        return None
    ac_x, ac_y = c[0] - a[0], c[1] - a[1]
    on_ab, on_cd = (ac_x * cd_y - ac_y * cd_x) / slant, (ac_x * ab_y - ac_y * ab_x) / slant
    return on_ab if 0 <= on_ab <= 1 and -1e-9 <= on_cd <= 1 + 1e-9 else None


class Index(Generic[T]):
    """Finds what lies near a rectangle. A page's width is bounded, so bands across it will do."""

    _BAND = 48

    def __init__(self) -> None:
        self._entries: list[tuple[Rect, T]] = []
        self._bands: defaultdict[int, list[tuple[int, float, float, float, float]]]
        self._bands = defaultdict(list)

    def add(self, rect: Rect, item: T) -> None:
        listing = (len(self._entries), *rect)
        for band in range(floor(rect[1] / self._BAND), floor(rect[3] / self._BAND) + 1):
            self._bands[band].append(listing)
        self._entries.append((rect, item))

    def near(self, rect: Rect) -> list[tuple[Rect, T]]:
        """What overlaps or touches the rectangle, in the order it was added."""
        left, top, right, bottom = rect
        first, last = floor(top / self._BAND), floor(bottom / self._BAND)
        numbers = []
        for band in range(first, last + 1):
            for number, x0, y0, x1, y1 in self._bands.get(band, ()):
                if x0 <= right and left <= x1 and y0 <= bottom and top <= y1:
                    numbers.append(number)
        if first < last:
            numbers = sorted(set(numbers))
        return list(map(self._entries.__getitem__, numbers))
