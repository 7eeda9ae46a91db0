"""A route as one line of text, so that the next drawing can keep it.

All is measured from the corner of the arrow's source, so a route survives when both ends move
alike, and its line does not change when the rest of the figure does.
"""

import zlib
from itertools import pairwise
from math import dist
from typing import NamedTuple

from figloom.core.geometry import Pair, Rect, X, Y
from figloom.diagram.route.gates import missed
from figloom.diagram.route.terrain import Terrain
from figloom.diagram.route.trips import LabelPlace, Route, Trip

_STILL = 0.05
_AIR, _GRAZE = 1.47, 0.89
"""Just short of the distances that the router keeps, so that rounding cannot tip a count."""
_FARTHEST = 1e5


class Memo(NamedTuple):
    key: str
    """A digest of what the document asks of the arrow, and of where its waypoints lie."""
    ends: tuple[float, ...]
    """The size of the source, and the rectangle of the target."""
    passed: int
    """How many things it goes round. Once one is gone, there may be a better way."""
    faults: int
    """How many things it touches or orders it misses, for want of a better way."""
    route: Route
    label: tuple[float, ...]
    """The label's corner, its size and how many things it touches, or nothing."""
    written: str = ""
    """The text that it was read from, if that still holds."""

    @property
    def text(self) -> str:
        if self.written:
            return self.written
        points = [value for point in self.route.points for value in point]
        head = f"{self.key} {self.passed} {self.faults} {'curve' if self.route.curved else 'line'}"
        lists = (self.ends, points, self.label)
        return " | ".join([head, *(" ".join(map(_spelled, each)) for each in lists)]).strip()

    def route_from(self, trip: Trip) -> Route:
        x, y = trip.source.rect[:2]
        return Route(tuple((x + a, y + b) for a, b in self.route.points), self.route.curved)

    def label_from(self, trip: Trip) -> LabelPlace | None:
        """Nothing if the label has another size now."""
        for wrapping, size in enumerate(trip.label_sizes if self.label else ()):
            if _are_near(size, self.label[2:4]):
                corner = Rect.sized(self.label[X], self.label[Y], *size)
                return LabelPlace(corner.moved(trip.source.rect[:2]), wrapping)
        return None


def memo_of(terrain: Terrain, trip: Trip, route: Route, place: LabelPlace | None) -> Memo:
    """Rounded as it is written, so that a route is drawn alike whether new or kept."""
    x, y = trip.source.rect[:2]
    points = tuple((round(a - x, 3), round(b - y, 3)) for a, b in route.points)
    label: tuple[float, ...] = ()
    if place:
        corner = (round(place.rect.left - x, 3), round(place.rect.top - y, 3))
        label = (*corner, place.rect.width, place.rect.height, _covered(terrain, place.rect))
    rounded = Route(tuple((x + a, y + b) for a, b in points), route.curved)
    passed, faults = _surroundings(terrain, trip, rounded)
    return Memo(_key(trip), _ends(trip), passed, faults, Route(points, route.curved), label)


def recall(terrain: Terrain, trip: Trip, text: str) -> Memo | None:
    """The memo, if its route still serves. Its label is dropped if that no longer does."""
    memo = _read(text)
    if not memo or memo.key != _key(trip) or not _are_near(memo.ends, _ends(trip)):
        return None
    passed, faults = _surroundings(terrain, trip, memo.route_from(trip))
    if passed < memo.passed or faults != memo.faults:
        return None
    place = memo.label_from(trip)
    label = memo.label if place and _covered(terrain, place.rect) == memo.label[-1] else ()
    is_same = (passed, label) == (memo.passed, memo.label)
    return Memo(memo.key, memo.ends, passed, faults, memo.route, label, text if is_same else "")


def _read(text: str) -> Memo | None:
    try:
        head, *lists = text.split("|")
        key, passed, faults, shape = head.split()
        ends, flat, label = (tuple(map(float, each.split())) for each in lists)
        points = tuple(zip(flat[::2], flat[1::2], strict=True))
        memo = Memo(key, ends, int(passed), int(faults), Route(points, shape == "curve"), label)
    except ValueError:
        return None
    is_whole = len(points) > 1 and (shape == "line" or len(points) % 3 == 1)
    is_sane = all(abs(value) < _FARTHEST for value in (*flat, *label))
    return memo if is_whole and is_sane and len(ends) == 6 and len(label) in (0, 5) else None


def _spelled(value: float) -> str:
    return f"{round(value, 3) + 0.0:.10g}"


def _key(trip: Trip) -> str:
    x, y = trip.source.rect[:2]
    stops = (gate.area.nearest((x, y)) for gate in trip.gates)
    asked = trip.wishes + "".join(f" {round(a - x + 0.13)} {round(b - y + 0.13)}" for a, b in stops)
    return f"{zlib.crc32(asked.encode()):08x}"


def _ends(trip: Trip) -> tuple[float, ...]:
    source = trip.source.rect
    return (source.width, source.height, *trip.target.rect.moved((-source.left, -source.top)))


def _are_near(one: tuple[float, ...] | Pair, other: tuple[float, ...]) -> bool:
    return all(abs(a - b) < _STILL for a, b in zip(one, other, strict=True))


def _surroundings(terrain: Terrain, trip: Trip, route: Route) -> tuple[int, int]:
    """How many things a route goes round, and how many it touches."""
    points, source, target = route.flattened(), trip.source, trip.target
    area, steps = Rect.bounding(points), list(pairwise(points))
    girth = max(0.0, trip.thickness / 2 - 1)
    # What it goes round lies between it and the line from middle to middle.
    enclosed = Rect.bounding((*points, source.rect.center, target.rect.center))
    near = (enclosed if len(steps) > 1 else area).grown(_AIR + girth)
    things = [
        rect
        for rect, owner in terrain.solids.near(near)
        if rect != source.shell and rect != target.shell and owner not in terrain.labelled
    ]
    faults = missed(trip.gates, points) if trip.gates else 0
    if len(steps) > 1 and not route.curved:
        legs = zip(trip.head_sizes, (steps[0], steps[-1]), strict=True)
        faults += sum(dist(*leg) < head + _GRAZE for head, leg in legs if head)
    for rect, group in terrain.frames.near(near):
        if group in source.groups and group in target.groups:
            faults += not rect.grown(-_AIR).contains(area)
        elif not any(group == end.id or group in end.groups for end in (source, target)):
            things.append(rect)
    for rect in things:
        if (grazed := rect.grown(_GRAZE + girth)).overlaps(area):
            faults += any(grazed.is_cut_by(*step) for step in steps)
    return len(things) * (len(steps) > 1), faults


def _covered(terrain: Terrain, label: Rect) -> int:
    inner = label.grown(-0.13)
    solids = sum(owner not in terrain.labelled for _, owner in terrain.solids.near(inner))
    return solids + sum(not frame.contains(inner) for frame, _ in terrain.frames.near(inner))
