"""Arrows that are not elbowed: diagonals, arcs and loops."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from math import dist

from figloom.core.geometry import Pair, Side, X, Y, between, point_on
from figloom.diagram.route.gates import missed
from figloom.diagram.route.ports import landing, meet_outline, middle, port_at, span
from figloom.diagram.route.terrain import Survey, Terrain
from figloom.diagram.route.trips import Route, Terminal, Trip
from figloom.diagram.scene.paths import points_of, smooth_line, towards

_CIRCULAR = 0.56
"""How far towards a corner the handles of a quarter circle reach."""
_SHORTEST_BOW = 24.0
_LOOP_REACH = 17.0


def diagonal(terrain: Terrain, trip: Trip, offset: float, is_fussy: bool) -> Route | None:
    """A clear line at any angle, `offset` aside. If fussy, only the best line will do."""
    source, target = trip.source, trip.target
    if source.rect.overlaps(target.rect):
        return None
    first, second = sorted((source.rect.center, target.rect.center))
    aside = towards((0, 0), (first[Y] - second[Y], second[X] - first[X]), offset)
    aims = product(*(enumerate(_aims(end, aside)) for end in (source, target)))
    ranked = sorted(aims, key=lambda pair: pair[0][0] + pair[1][0])
    for (_, a), (_, b) in ranked[:1] if is_fussy else ranked:
        points = (_met(source, b, a), _met(target, a, b))
        if _is_clear(terrain, trip, points):
            return Route(points)
    return None


def through(terrain: Terrain, trip: Trip) -> Route | None:
    """Straight lines, or one curve, by way of the points that an arrow must pass."""
    if any(gate.axis is not None for gate in trip.gates):
        return None
    stops = [gate.area.center for gate in trip.gates]
    start, end = (
        _met(terminal, stop, _aims(terminal, (0, 0))[0])
        for terminal, stop in ((trip.source, stops[0]), (trip.target, stops[-1]))
    )
    route = Route((start, *stops, end))
    if trip.shape == "curve":
        route = Route(tuple(points_of(smooth_line(route.points))), curved=True)
    return route if terrain.is_clear(trip, route.flattened()) else None


def _aims(terminal: Terminal, aside: Pair) -> list[Pair]:
    """The points that a slanting line may head for, the best first."""
    rect = terminal.rect
    if terminal.side is not None:
        places = (middle(terminal, terminal.side), *span(terminal, terminal.side))
        return [landing(terminal, port_at(terminal, terminal.side, at)) for at in places]
    ports = [landing(terminal, port_at(terminal, side, middle(terminal, side))) for side in Side]
    return ports if terminal.at is not None else [rect.moved(aside).center, *ports]


def _met(terminal: Terminal, outer: Pair, aim: Pair) -> Pair:
    """An aim on the outline is met as it is, and one within it where the line first touches."""
    is_within = terminal.side is None and terminal.at is None
    is_within = is_within and (not terminal.rect.area or terminal.rect.holds(aim))
    met = meet_outline(terminal, outer, aim) if is_within else aim
    # Rounding can put an aim a hair outside the outline, so that the line never crosses it.
    return aim if met == outer and not terminal.rect.holds(outer) else met


def _is_clear(terrain: Terrain, trip: Trip, points: Sequence[Pair]) -> bool:
    """Of other things, and of the bodies of its own ends."""
    ends = (end for end in (trip.source, trip.target) if not end.ink)
    bodies = [end.rect.grown(-max(2.5, _inset(end))) for end in ends]
    cuts_own = any(body.is_cut_by(a, b) for body in bodies for a, b in pairwise(points))
    return not cuts_own and terrain.is_clear(trip, points)


def _inset(terminal: Terminal) -> float:
    """How far within its rectangle an outline may lie."""
    return 0.42 * min(terminal.rect.width, terminal.rect.height) if terminal.outline else 0.0


def smoothed(terrain: Terrain, trip: Trip, corners: tuple[Pair, ...]) -> Route:
    """The freest curve that follows an elbowed route and stays clear."""
    for curve in _curves(trip, corners):
        steps = curve.flattened()
        if _is_clear(terrain, trip, steps) and not missed(trip.gates, steps):
            return curve
    return _rounded(corners, 3.0)


def _curves(trip: Trip, corners: tuple[Pair, ...]) -> Iterator[Route]:
    if len(corners) == 2:
        if dist(*corners) > _SHORTEST_BOW and not trip.in_fan:
            yield _bow(*corners)
        return
    if len(corners) == 4:
        a, b, c, d = corners
        if (b[X] - a[X]) * (d[X] - c[X]) + (b[Y] - a[Y]) * (d[Y] - c[Y]) > 0:
            yield Route(corners, curved=True)
        else:
            yield Route((a, between(a, b, 1.5), between(d, c, 1.5), d), curved=True)
    for radius in (1000.0, 30.0, 14.0):
        yield _rounded(corners, radius)


def _bow(start: Pair, end: Pair) -> Route:
    """Bends to its left, so that two arrows in opposite directions part."""
    sag = min(0.16, 14 / max(dist(start, end), 1.0))
    aside = ((end[Y] - start[Y]) * sag, (start[X] - end[X]) * sag)
    first, second = (
        (x + aside[X], y + aside[Y]) for x, y in (between(start, end, t) for t in (0.3, 0.7))
    )
    return Route((start, first, second, end), curved=True)


def _rounded(corners: tuple[Pair, ...], radius: float) -> Route:
    points, last = [corners[0]], len(corners) - 2
    for number in range(1, last + 1):
        before, corner, after = corners[number - 1 : number + 2]
        enter = _towards(corner, before, radius, 1.0 if number == 1 else 0.5)
        leave = _towards(corner, after, radius, 1.0 if number == last else 0.5)
        points += _line_to(points[-1], enter)
        points += (between(enter, corner, _CIRCULAR), between(leave, corner, _CIRCULAR), leave)
    return Route((*points, *_line_to(points[-1], corners[-1])), curved=True)


def _towards(corner: Pair, other: Pair, radius: float, most: float) -> Pair:
    return between(corner, other, min(most, radius / max(dist(corner, other), 0.01)))


def _line_to(start: Pair, end: Pair) -> tuple[Pair, ...]:
    if dist(start, end) < 0.01:
        return ()
    return between(start, end, 1 / 3), between(start, end, 2 / 3), end


def self_loop(terrain: Terrain, trip: Trip) -> Route:
    """A loop on the side where there is most room."""
    terminal, survey = trip.source, Survey(terrain, trip, 2 * _LOOP_REACH)
    asked = [side for side in (terminal.side, trip.target.side) if side is not None]
    loops: list[tuple[int, int, Route]] = []
    for side in asked[:1] or (Side.TOP, Side.BOTTOM, Side.RIGHT, Side.LEFT):
        axis = side % 2
        low, high = span(terminal._replace(at=None, ink=None), side)
        half = min(6.0, (high - low) / 2)
        told = [middle(terminal, side)] if terminal.at is not None else []
        for center in told or ((low + high) / 2, high - half, low + half):
            start, end = (port_at(terminal, side, center + offset) for offset in (-half, half))
            reach = start.point[axis] + start.sign * _LOOP_REACH
            turns = [point_on(axis, reach, center + offset) for offset in (-half - 5, half + 5)]
            loop = Route((landing(terminal, start), *turns, landing(terminal, end)), curved=True)
            tip = start.point[axis] + start.sign * _LOOP_REACH * 0.75
            elbows = [point_on(axis, tip, port.point[1 - axis]) for port in (start, end)]
            cost = survey.path_toll((start.point, *elbows, end.point)) + start.cost + end.cost
            cost += survey.toll(axis, center, start.point[axis], tip)
            loops.append((round(cost), len(loops), loop))
    return min(loops)[-1]
