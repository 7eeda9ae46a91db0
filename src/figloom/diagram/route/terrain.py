"""What lies in an arrow's way, and what it costs to pass. Costs are in points of length."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from figloom.core.geometry import Index, Pair, Rect, Side, X, Y, between, clamp
from figloom.diagram.route.trips import Trip

BLOCKED = 10_000.0
BEND = 20.0
CLEARANCE = 5.0
"""Nearer than this to a box, a frame or another arrow, a line looks cramped."""
SHAFT = 5.0
"""How much of a last leg should show before its head."""

_TOUCHING = 1.0
_CROSSING, _DETOUR_CROSSING = 48.0, 110.0
"""An arrow that must go round anyway would rather take the outer margin than cross another."""
_LABELS_ROOM = 150.0
_FRAME_CROSSING = 24.0
_THROUGH_GROUP = 3.0
_LINGERING = 0.15
"""An arrow between groups travels outside them, unless room was kept for it inside."""
_MERGING = 60.0
"""For running on top of an unrelated arrow, which would state a connection that is not there."""
_SHARED_TRUNK = -0.4
_JOG = 55.0
_BROKEN_HEAD = 150.0
_SHORTEST_START, _SHORTEST_RUN, _SHORTEST_END = 3.5, 6.0, 7.5
_EPSILON = 0.01


class Leg(NamedTuple):
    """One straight piece of an arrow that has been routed."""

    start: Pair
    end: Pair
    trip: Trip


@dataclass
class Terrain:
    """Solids and frames are listed with the id of the element that they belong to."""

    page: tuple[float, float]
    """The left and right edges of the figure, which may grow in height only."""
    solids: Index[str] = field(default_factory=Index)
    frames: Index[str] = field(default_factory=Index)
    legs: Index[Leg] = field(default_factory=Index)
    labelled: set[str] = field(default_factory=set)
    """The arrows whose labels are among the solids."""
    work: int = 0
    """How much surveying has been done. Unlike time, it is the same on every machine."""

    def add_path(self, trip: Trip, points: Sequence[Pair]) -> None:
        for start, end in pairwise(points):
            self.legs.add(Rect.spanning(start, end), Leg(start, end, trip))

    def is_clear(self, trip: Trip, points: Sequence[Pair]) -> bool:
        """Whether a path at any angle avoids every solid but those it joins."""
        ends = (trip.source, trip.target)
        for start, end in pairwise(points):
            for rect, _ in self.solids.near(Rect.spanning(start, end).grown(_TOUCHING)):
                own = any(rect == terminal.shell for terminal in ends)
                if not own and rect.grown(_TOUCHING).is_cut_by(start, end):
                    return False
        return True


def are_related(one: Trip, other: Trip) -> bool:
    """Whether two arrows may share a trunk."""
    if one.source.id != other.source.id and one.target.id != other.target.id:
        return False
    return one.style == other.style and (
        (one.source.hub == other.source.hub) != (one.target.hub == other.target.hub)
    )


def least_leg(trip: Trip, *, first: bool, last: bool) -> float:
    least = _SHORTEST_END if last else _SHORTEST_START if first else _SHORTEST_RUN
    return max(least, trip.head_sizes[last] + 2.5) if first or last else least


def shortfall(trip: Trip, length: float, *, first: bool, last: bool) -> float:
    """The cost of a piece too short to read as a step, or to hold an arrowhead."""
    if length >= (least := least_leg(trip, first=first, last=last)) - _EPSILON:
        return 0.0
    head = trip.head_sizes[last] if first or last else 0.0
    return _JOG * (1.5 - length / least) + _BROKEN_HEAD * (length < head + 0.5)


_Stretch = tuple[float, float, float, float]
"""Where it starts and ends, its toll, and what is paid on top of that for each point of length."""


class Survey:
    """The terrain as one arrow finds it, within a window around its ends."""

    def __init__(self, terrain: Terrain, trip: Trip, margin: float) -> None:
        self.trip, self.margin = trip, margin
        stops = [gate.area.nearest(trip.source.rect.center) for gate in trip.gates]
        places = (trip.source.shell, trip.target.shell, *(Rect.at(stop) for stop in stops))
        self.window = Rect.around(places).grown(margin)
        self._terrain, self._reach = terrain, CLEARANCE + trip.thickness / 2
        self._tracks: dict[tuple[int, float], list[_Stretch]] = {}
        ends = (trip.source, trip.target)
        self._around = trip.source.groups | trip.target.groups
        # Where it is told to leave the page, it need not dodge back in.
        told = [gate.area.left for gate in trip.gates if gate.axis is None]
        for end in (end for end in ends if end.side in (Side.LEFT, Side.RIGHT)):
            way = 1.5 * CLEARANCE + _EPSILON
            told.append(end.shell.left - way if end.side == Side.LEFT else end.shell.right + way)
        self._page = min([*terrain.page, *told]), max([*terrain.page, *told])
        self._to_cross = trip.source.groups ^ trip.target.groups
        self._shells = [
            (end.shell, end.id) for end in ends if end.id not in self._around and end.shell.area
        ]
        # What lies in the window is fetched once, since most arrows try many tracks through it.
        reach = self.window.grown(CLEARANCE)
        solids = (rect for rect, _ in (*terrain.solids.near(reach), *self._shells))
        self._near_solids = list(dict.fromkeys(solids))
        self._near_frames = terrain.frames.near(reach)
        self._one_way = [
            (rect, group in trip.source.groups)
            for rect, group in self._near_frames
            if group in self._to_cross and any(rect.contains(end.rect) for end in ends)
        ]
        self._near_legs = [
            (rect, leg, are_related(trip, leg.trip)) for rect, leg in terrain.legs.near(reach)
        ]
        self.has_relatives = any(related for _, _, related in self._near_legs)
        self._trunks = [
            rect.grown(_TOUCHING + _EPSILON)
            for rect, leg, related in self._near_legs
            if related and trip.detour and leg.trip.detour
        ]
        self._hosts = [end.id for end in ends if end.is_junction]
        self._load = len(self._near_solids) + len(self._near_frames) + len(self._near_legs)
        terrain.work += 10 * self._load

    def toll(self, axis: int, at: float, start: float, end: float) -> float:
        """What a straight piece along an axis costs beyond its length."""
        track = self._tracks.get((axis, at))
        if track is None:
            track = self._tracks[axis, at] = self._chart(axis, at)
            self._terrain.work += 200 + 50 * len(track) + 2 * self._load
        self._terrain.work += 100 + len(track)
        total = 0.0
        for rect, is_left in self._one_way:
            # It should not return to a frame that it has left, nor leave the one it is bound for.
            wall = rect[axis + 2 * ((start > end) == is_left)]
            if rect[1 - axis] < at < rect[3 - axis] and (start < wall) != (end < wall):
                total += 2 * _FRAME_CROSSING
        if start > end:
            start, end = end, start
        for low, high, toll, rate in track:
            if low < end and start < high:
                length = (high if high < end else end) - (low if low > start else start)
                total += toll + rate * length
        return total

    def path_toll(self, points: Sequence[Pair]) -> float:
        total, last = 0.0, len(points) - 2
        for number, (start, end) in enumerate(pairwise(points)):
            axis = X if start[Y] == end[Y] else Y
            total += self.toll(axis, start[1 - axis], start[axis], end[axis])
            if last:
                length = abs(end[axis] - start[axis])
                total += shortfall(self.trip, length, first=number == 0, last=number == last)
        return total

    def channels(self, axis: int, area: Rect) -> list[float]:
        """The positions on an axis at which a line could well pass through an area."""
        low, high = area[axis], area[axis + 2]
        walls, trunks = {low, high}, set()
        start, end = area[1 - axis], area[3 - axis]
        for rect in (*self._near_solids, *(rect for rect, _ in self._near_frames)):
            if rect[1 - axis] <= end and start <= rect[3 - axis]:
                walls.update((rect[axis], rect[axis + 2]))
        for rect, _ in self._shells:
            walls.update((rect[axis], rect[axis + 2]))
        for rect, _, related in self._legs_at(area):
            if rect[axis] == rect[axis + 2]:
                walls.add(rect[axis])
                if related:
                    trunks.add(rect[axis])
        found = {trunk for trunk in trunks if low < trunk < high}
        for before, after in pairwise(sorted(wall for wall in walls if low <= wall <= high)):
            if after - before > 1.5 * _TOUCHING:
                found.add((before + after) / 2)
            if after - before > 4 * CLEARANCE:
                found.update((before + 1.5 * CLEARANCE, after - 1.5 * CLEARANCE))
        return sorted(found)

    def is_walled(self, axis: int, area: Rect) -> bool:
        """Whether one solid bars every line through an area."""
        across = 1 - axis
        return any(
            rect[across] <= area[across] and area[across + 2] <= rect[across + 2]
            for rect in self._near_solids
            if area[axis] < rect.middle(axis) < area[axis + 2]
        )

    def trunks_at(self, rect: Rect, axis: int) -> list[float]:
        """Where related arrows that run along an axis meet a rectangle."""
        legs = self._legs_at(rect, _TOUCHING)
        return [
            found[1 - axis] for found, _, related in legs if related and not found.size(1 - axis)
        ]

    def has_trunk(self, area: Rect) -> bool:
        """Whether this is a detour, and a related one that it could follow touches an area."""
        return any(trunk.overlaps(area) for trunk in self._trunks)

    def is_taken(self, side: Rect) -> bool:
        """Whether an unrelated arrow meets this side of a terminal."""
        legs = self._legs_at(side)
        return any(not related and leg.trip.id not in self._hosts for _, leg, related in legs)

    def _is_joined(self, leg: Rect) -> bool:
        """Whether the arrow starts or ends on this leg of its host."""
        ends = (self.trip.source, self.trip.target)
        return any(end.is_junction and leg.grown(_EPSILON).contains(end.rect) for end in ends)

    def _legs_at(self, area: Rect, air: float = 0.0) -> list[tuple[Rect, Leg, bool]]:
        left, top, right, bottom = area[0] - air, area[1] - air, area[2] + air, area[3] + air
        return [
            entry
            for entry in self._near_legs
            if (rect := entry[0])[0] <= right
            and left <= rect[2]
            and rect[1] <= bottom
            and top <= rect[3]
        ]

    def _chart(self, axis: int, at: float) -> list[_Stretch]:
        track = [*self._solids(axis, at), *self._frames(axis, at), *self._legs(axis, at)]
        left, right = self._page
        if axis == Y and not left <= at <= right:
            track.append((self.window.top, self.window.bottom, 0.0, 4.0))
        return track

    def _solids(self, axis: int, at: float) -> Iterator[_Stretch]:
        across = 1 - axis
        first, last = at - self._reach, at + self._reach
        for rect in [r for r in self._near_solids if r[across] <= last and first <= r[across + 2]]:
            away = max(rect[across] - at, at - rect[across + 2]) - self.trip.thickness / 2 + 0.5
            low, high = rect[axis] + _EPSILON, rect[axis + 2] - _EPSILON
            if away < _TOUCHING:
                yield (low, high, BLOCKED, 0.0)
            elif away < CLEARANCE:
                yield (low, high, 0.0, 3 * (1 - away / CLEARANCE) ** 2)

    def _frames(self, axis: int, at: float) -> Iterator[_Stretch]:
        across = 1 - axis
        for rect, group in self._near_frames:
            low, high = rect[axis], rect[axis + 2]
            inside = min(at - rect[across], rect[across + 2] - at)
            if abs(inside) < CLEARANCE:
                yield (low, high, 0.0, 6 * (1 - abs(inside) / CLEARANCE) ** 2)
            if inside <= 0 or group in (self.trip.source.id, self.trip.target.id):
                continue
            if group not in self._around:
                yield (low, high, 0.0, _THROUGH_GROUP)
            if group in self._to_cross:
                has_passage = self.trip.detour and self.trip.lane is None
                yield (low, high, 0.0, _LINGERING / (5 if has_passage else 1))
            else:
                yield (low, low, _FRAME_CROSSING, 0.0)
                yield (high, high, _FRAME_CROSSING, 0.0)

    def _awaits_label(self, leg: Leg) -> bool:
        """Whether it is so short that a crossing would leave no place for a label yet to come."""
        if not leg.trip.label_sizes or leg.trip.id in self._terrain.labelled:
            return False
        axis = int(leg.start[Y] != leg.end[Y])
        needed = min(size[axis] for size in leg.trip.label_sizes) + CLEARANCE
        return abs(leg.end[axis] - leg.start[axis]) < 2 * needed

    def _legs(self, axis: int, at: float) -> Iterator[_Stretch]:
        across = 1 - axis
        shared: list[tuple[float, float]] = []
        first, last = at - self._reach, at + self._reach
        for rect, leg, related in self._near_legs:
            if rect[across] > last or rect[across + 2] < first:
                continue
            low, high = rect[axis], rect[axis + 2]
            if rect[across] != rect[across + 2]:
                if leg.trip.id in self._hosts and self._is_joined(rect):
                    continue
                reach = -_EPSILON if related else _TOUCHING
                if rect[across] - reach <= at <= rect[across + 2] + reach:
                    share = (at - leg.start[across]) / (leg.end[across] - leg.start[across])
                    middle = between(leg.start, leg.end, clamp(share, 0, 1))[axis]
                    # Related arrows may join in a T, which is where a trunk branches.
                    toll = _DETOUR_CROSSING if self.trip.detour and not related else _CROSSING
                    toll += _LABELS_ROOM * (not related and self._awaits_label(leg))
                    yield (middle, middle + _EPSILON * (not related), toll, 0.0)
                continue
            away = abs(rect[across] - at)
            apart = away - (self.trip.thickness + leg.trip.thickness) / 2
            if related and away < _EPSILON:
                shared.append((low, high))
            elif apart < _TOUCHING:
                yield (low - 2 * _TOUCHING, high + 2 * _TOUCHING, _MERGING, 8.0)
            elif away < CLEARANCE:
                yield (low, high, 0.0, 3 * (1 - away / CLEARANCE))
        reached = -BLOCKED
        for low, high in sorted(shared):
            if high > reached:
                yield (max(low, reached), high, 0.0, _SHARED_TRUNK)
                reached = high
