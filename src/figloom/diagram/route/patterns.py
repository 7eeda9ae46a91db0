"""Routes of at most two bends, which serve nearly every arrow and need no search."""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import pairwise, product
from typing import NamedTuple

from figloom.core.geometry import Pair, Rect, Side, X, Y, clamp, point_on
from figloom.diagram.route.ports import Port, Ports, middle, port_at, sides_of, span
from figloom.diagram.route.prongs import fork_depth
from figloom.diagram.route.terrain import BEND, Survey
from figloom.diagram.route.trips import Trip
from figloom.diagram.scene.paths import length_of

_MOST_CHANNELS = 10
_OFF_TRUNK = 0.5
_LANE = 8.0
_MOST_SAVED = 10.0
"""By sharing a trunk. A route dearer than the best by more than this is not looked at."""
_NEGLIGIBLE = 2.0
_STAIRS = 45.0
_UNSEEN = 2.5
"""Ports that miss each other by less than this give way, since a step would be a blemish."""


class Course(NamedTuple):
    cost: float
    toll: float
    """The part of the cost that a cleverer route might save."""
    points: tuple[Pair, ...]
    start: Port
    end: Port


def straight_course(survey: Survey, offset: float) -> Course | None:
    """The best single line between terminals that face each other, `offset` from the middle."""
    source, target = survey.trip.source, survey.trip.target
    for axis in (X, Y):
        forwards = source.shell[axis + 2] <= target.shell[axis]
        if not forwards and source.shell[axis] < target.shell[axis + 2]:
            continue
        leave, arrive = Side.facing(axis, forwards), Side.facing(axis, not forwards)
        (a_low, a_high), (b_low, b_high) = span(source, leave), span(target, arrive)
        low, high = max(a_low, b_low), min(a_high, b_high)
        if 0 < low - high < _UNSEEN:
            low = high = (low + high) / 2
        if low > high or leave not in sides_of(source) or arrive not in sides_of(target):
            continue
        is_narrower = a_high - a_low <= b_high - b_low
        center = middle(source, leave) if is_narrower else middle(target, arrive)
        wish = clamp(center + offset, low, high)
        if survey.trip.in_fan and abs(wish - offset - center) > 1 and not offset:
            return None
        trunk = middle(source, leave) if source.at is None else middle(target, arrive)
        if survey.trip.prongs and abs(wish - trunk) > _LANE / 2:
            return None  # A fork is symmetrical about its trunk.
        if survey.trip.on_trunk and abs(a_low + a_high - b_low - b_high) / 2 > 1.5 * _LANE:
            return None
        best = _line(survey, leave, arrive, wish)
        if best.toll > (BEND if offset else 1):
            start, end = (point[axis] for point in best.points)
            area = Rect.spanning(point_on(axis, start, low), point_on(axis, end, high))
            if survey.is_walled(axis, area):
                return best
            others = (*survey.channels(1 - axis, area), low, high)
            best = min(best, *(_line(survey, leave, arrive, at) for at in others))
        return best
    return None


def _line(survey: Survey, leave: Side, arrive: Side, at: float) -> Course:
    start, end = port_at(survey.trip.source, leave, at), port_at(survey.trip.target, arrive, at)
    points = (start.point, end.point)
    toll = survey.path_toll(points)
    cost = length_of(points) + start.cost + end.cost + toll
    return Course(cost, toll + start.trespass + end.trespass, points, start, end)


def bent_course(survey: Survey, starts: Ports, ends: Ports) -> Course | None:
    """The best route with the shape of an L, a Z or a U. Only promising sides are surveyed."""
    best: Course | None = None
    saved = _MOST_SAVED * (6 if survey.has_trunk(survey.window) else survey.has_relatives)
    sides = sorted(_side_pairs(starts, ends), reverse=True)
    pairs: list[tuple[float, Port, Port]] = []
    while sides or pairs:
        is_side_next = bool(sides) and not (pairs and pairs[0][0] < sides[-1][0])
        if best and (sides[-1] if is_side_next else pairs[0])[0] - saved > best.cost:
            break
        if is_side_next:
            _, leave, arrive = sides.pop()
            for start, end in product(starts.on(leave), ends.on(arrive)):
                heappush(pairs, (_least_cost(start, end), start, end))
            continue
        _, start, end = heappop(pairs)
        for points, bias in _shapes(survey, start, end):
            plain = length_of(points) + BEND * (len(points) - 2) + start.cost + end.cost + bias
            if best and plain - saved > best.cost:
                break
            toll = survey.path_toll(points) + _label_toll(survey.trip, points)
            if not best or plain + toll < best.cost - 1e-6:
                best = Course(plain + toll, toll, points, start, end)
            if toll < _NEGLIGIBLE:
                break
    return best


def _side_pairs(starts: Ports, ends: Ports) -> Iterator[tuple[float, Side, Side]]:
    """The sides that one or two bends could join, each pair with the least that it could cost."""
    for (leave, a, a_cost), (arrive, b, b_cost) in product(_faces(starts), _faces(ends)):
        if leave == arrive or (_is_ahead(a, leave, b) and _is_ahead(b, arrive, a)):
            gaps = max(a[0] - b[2], b[0] - a[2], 0.0) + max(a[1] - b[3], b[1] - a[3], 0.0)
            yield gaps + BEND * (2 - (leave + arrive) % 2) + a_cost + b_cost, leave, arrive


def _faces(ports: Ports) -> Iterator[tuple[Side, list[float], float]]:
    """Each side, with the rectangle of no depth in which its ports lie, and their least cost."""
    for side in sides_of(ports.terminal):
        face = list(ports.terminal.rect)
        face[side] = face[side.opposite] = ports.terminal.shell[side]
        yield side, face, ports.least_cost(side)


def _is_ahead(face: list[float], side: Side, other: list[float]) -> bool:
    return other[side] > face[side] if side >= 2 else other[side] < face[side]


def _least_cost(start: Port, end: Port) -> float:
    bends = 1 if start.axis != end.axis else 2
    (a_x, a_y), (b_x, b_y) = start.point, end.point
    return abs(b_x - a_x) + abs(b_y - a_y) + bends * BEND + start.cost + end.cost


def _shapes(survey: Survey, start: Port, end: Port) -> Iterator[tuple[tuple[Pair, ...], float]]:
    """Each route between two ports, with how far it strays from where it would rather turn."""
    axis, across = start.axis, 1 - start.axis
    a, b = start.point, end.point
    if end.axis != axis:
        if (b[axis] - a[axis]) * start.sign > 0 and (a[across] - b[across]) * end.sign > 0:
            yield (a, point_on(axis, b[axis], a[across]), b), 0.0
        return
    if a[across] == b[across]:
        return
    if start.sign == end.sign:
        near = max(a[axis], b[axis]) if start.sign > 0 else min(a[axis], b[axis])
        far, wish = survey.window[axis + start.sign + 1], near + start.sign * _LANE
    elif (b[axis] - a[axis]) * start.sign > 0:
        near, far = a[axis], b[axis]
        wish = near + (far - near) * survey.trip.trunk
        if survey.trip.prongs:
            depth = start.sign * min(fork_depth(survey.trip), 0.7 * abs(far - near))
            wish = near + depth if survey.trip.target.at is None else far - depth
    else:
        return
    area = Rect.spanning(point_on(axis, near, a[across]), point_on(axis, far, b[across]))
    wish = min(survey.trunks_at(area, across), key=lambda at: abs(at - wish), default=wish)
    for turn in _turns(survey, axis, area, wish):
        corners = point_on(axis, turn, a[across]), point_on(axis, turn, b[across])
        yield (a, *corners, b), min(_OFF_TRUNK * abs(turn - wish), BEND)


def _turns(survey: Survey, axis: int, area: Rect, wish: float) -> Iterator[float]:
    yield wish
    channels = sorted(survey.channels(axis, area), key=lambda turn: abs(turn - wish))
    yield from channels[:_MOST_CHANNELS]
    yield from channels[_MOST_CHANNELS:][-2:]


def unstepped(survey: Survey, course: Course) -> Course:
    """With each staircase made one corner, where that passes nothing worse than a close shave."""
    points = course.points
    for first in range(len(points) - 3):
        for last in range(len(points) - 1, first + 2, -1):
            for axis in (X, Y):
                corner = point_on(axis, points[last][axis], points[first][1 - axis])
                cut = _corners((*points[: first + 1], corner, *points[last:]))
                if not cut or len(cut) >= len(points) or _ways(cut) != _ways(points):
                    continue
                toll = survey.path_toll(cut)
                if (
                    toll - course.toll < _STAIRS
                    and length_of(cut) <= length_of(points) + _NEGLIGIBLE
                ):
                    saved = BEND * (len(points) - len(cut)) + course.toll - toll
                    better = course._replace(cost=course.cost - saved, toll=toll, points=cut)
                    return unstepped(survey, better)
    return course


def tightened(survey: Survey, course: Course) -> Course:
    """With each inner leg slid to its best channel, which a hasty search may have missed."""

    def cost(points: tuple[Pair, ...]) -> float:
        return round(length_of(points) + survey.path_toll(points), 3)

    points = course.points
    for number in range(1, len(points) - 2):
        before, a, b, after = points[number - 1 : number + 3]
        axis = X if a[X] == b[X] else Y
        ways = [points]
        for at in survey.channels(axis, Rect.bounding((before, a, b, after)).grown(BEND)):
            if all((at - end[axis]) * (a[axis] - end[axis]) > 0 for end in (before, after)):
                leg = (point_on(axis, at, a[1 - axis]), point_on(axis, at, b[1 - axis]))
                ways.append((*points[:number], *leg, *points[number + 2 :]))
        points = min(ways, key=cost)
    saved = cost(course.points) - cost(points)
    return course._replace(cost=course.cost - saved, toll=survey.path_toll(points), points=points)


def _corners(points: Sequence[Pair]) -> tuple[Pair, ...]:
    """Without the points at which it goes straight on. Nothing if it turns back on itself."""
    kept = [points[0]]
    for point in points[1:]:
        if point == kept[-1]:
            continue
        if len(kept) > 1 and (ways := _ways((*kept[-2:], point)))[0] % 2 == ways[1] % 2:
            if ways[0] != ways[1]:
                return ()
            kept.pop()
        kept.append(point)
    return tuple(kept)


def _ways(points: Sequence[Pair]) -> list[Side]:
    """The direction of the first leg, and of the last."""
    legs = ((a, b, X if a[Y] == b[Y] else Y) for a, b in (points[:2], points[-2:]))
    return [Side.facing(axis, b[axis] > a[axis]) for a, b, axis in legs]


def _label_toll(trip: Trip, points: tuple[Pair, ...]) -> float:
    """The cost of having no piece long enough to stand the label beside."""
    if not trip.label_sizes:
        return 0.0
    fits = any(
        abs(end[axis] - start[axis]) >= size[axis] + 4
        for size in trip.label_sizes
        for start, end in pairwise(points)
        for axis in (X, Y)
    )
    return 0.0 if fits else BEND
