"""Stands each label beside its arrow, clear of everything else."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import dist
from operator import itemgetter

from figloom.core.geometry import Pair, Rect, X, Y, between
from figloom.diagram.route.terrain import Terrain
from figloom.diagram.route.trips import LabelPlace, Trip

_GAP = 1.6
_SHARES = (0.5, 0.38, 0.62, 0.26, 0.74, 0.14, 0.86, 0.04, 0.96)
_ON_SOLID, _ON_ARROW, _ON_FRAME = 400.0, 200.0, 40.0
_CROWDED = 6.0
_IN_ONE_GROUP = 4.0
_REWRAPPED = 5.0
_ASIDE = 14.0
_AT_TIP = 45.0
"""Words at a free end name what comes or goes, so they stand there unless they cover something."""


def place_label(terrain: Terrain, trip: Trip, points: Sequence[Pair]) -> LabelPlace:
    best, least = None, float("inf")
    for bias, wrapping, places in sorted(_spots(trip, points), key=itemgetter(0)):
        for extra, rect in places if bias < least else ():
            if bias + extra >= least:
                break
            if (cost := bias + extra + _collisions(terrain, trip, rect)) < least:
                best, least = LabelPlace(rect, wrapping), cost
    assert best
    return best


def _spots(
    trip: Trip, points: Sequence[Pair]
) -> Iterator[tuple[float, int, Iterable[tuple[float, Rect]]]]:
    """Each spot on the line and each wrapping, with a cost for how unnatural it is."""
    lengths = [dist(a, b) for a, b in pairwise(points)]
    total, travelled, sampled = sum(lengths) or 1.0, 0.0, len(lengths) > 8
    if trip.free_end is not None:
        tip, before = points[trip.free_end], points[1 if trip.free_end == 0 else -2]
        for wrapping, size in enumerate(trip.label_sizes):
            yield _REWRAPPED * wrapping - _AT_TIP, wrapping, [(0.0, _beyond(tip, before, size))]
    for (start, end), length in zip(pairwise(points), lengths, strict=True):
        for share in (0.5,) if sampled else _SHARES:
            off_middle = abs((travelled + share * length) / total - 0.5)
            bias = 6 * off_middle + (0 if sampled else 4 * abs(share - 0.5) - 3 * length / total)
            for wrapping, size in enumerate(trip.label_sizes):
                places = _beside(trip, start, end, share, size, overhangs=not sampled)
                yield bias + _REWRAPPED * wrapping, wrapping, places
        travelled += length


def _beyond(tip: Pair, before: Pair, size: Pair) -> Rect:
    length = dist(tip, before) or 1.0
    x, y = (
        tip[axis] + (tip[axis] - before[axis]) / length * (size[axis] / 2 + _GAP) for axis in (X, Y)
    )
    return Rect.sized(x - size[X] / 2, y - size[Y] / 2, *size)


def _beside(
    trip: Trip, start: Pair, end: Pair, share: float, size: Pair, overhangs: bool
) -> Iterator[tuple[float, Rect]]:
    """Above, to the right or outside of its lane first, then opposite, then further out."""
    length = dist(start, end) or 1.0
    normal = ((end[Y] - start[Y]) / length, (start[X] - end[X]) / length)
    if normal[Y] > 1e-6 or (abs(normal[Y]) <= 1e-6 and normal[X] < 0):
        normal = (-normal[X], -normal[Y])
    if trip.lane is not None and normal[trip.lane % 2] * (1 if trip.lane >= 2 else -1) < -0.5:
        normal = (-normal[X], -normal[Y])
    x, y = between(start, end, share)
    half_x, half_y = size[X] / 2, size[Y] / 2
    reach = abs(normal[X]) * half_x + abs(normal[Y]) * half_y + _GAP + trip.thickness / 2
    reach += abs(normal[X])
    along = abs(normal[Y]) * half_x + abs(normal[X]) * half_y
    overhang = max(0.0, along - min(share, 1 - share) * length) if overhangs else 0.0
    places = [(0.0, reach), (1.0, -reach)]
    if share == 0.5:
        places += [(_ASIDE + out, side * (reach + out)) for out in (4, 9, 15) for side in (1, -1)]
    for cost, out in places:
        middle_x, middle_y = x + normal[X] * out, y + normal[Y] * out
        rect = Rect(middle_x - half_x, middle_y - half_y, middle_x + half_x, middle_y + half_y)
        yield cost + 0.4 * overhang, rect


def _collisions(terrain: Terrain, trip: Trip, rect: Rect) -> float:
    padded, roomy = rect.grown(0.4), rect.grown(2.5)
    left, right = terrain.page
    cost = 8 * (max(0.0, left - rect.left) + max(0.0, rect.right - right))
    for solid, _ in terrain.solids.near(roomy):
        cost += _ON_SOLID + padded.shared_area(solid) if padded.overlaps(solid) else _CROWDED
    for frame, group in terrain.frames.near(roomy):
        if not frame.overlaps(padded):
            cost += _CROWDED
        elif not frame.contains(rect.grown(1)):
            cost += _ON_FRAME
        elif group not in trip.source.groups | trip.target.groups:
            cost += _ON_FRAME / 2
        elif group not in trip.source.groups & trip.target.groups:
            cost += _IN_ONE_GROUP
    for _, leg in terrain.legs.near(rect.grown(8)):
        if rect.grown(leg.trip.thickness / 2 + 0.4).is_cut_by(leg.start, leg.end):
            cost += _ON_ARROW
        elif leg.trip is not trip and rect.grown(4).is_cut_by(leg.start, leg.end):
            # Beside another arrow, or a shared trunk, it is unclear whose label it is.
            cost += 2 * _CROWDED
    return cost
