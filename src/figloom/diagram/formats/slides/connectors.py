"""Office's preset connectors, adjusted to follow a route."""

import math
from collections.abc import Sequence
from itertools import pairwise

from figloom.core.geometry import Point
from figloom.diagram.formats.connector import Connector
from figloom.diagram.formats.slides.drawingml import place, preset
from figloom.diagram.scene.paths import along_curve, around, towards
from figloom.diagram.scene.tracing import heading

_LEAST_EXTENT = 0.1
"""Bends are shares of the extent, which therefore cannot be zero."""
_CURVE_TOLERANCE = 4.0
_FLATTEST_CURVE = 3
"""The longest leg over the shortest. LibreOffice swings a flatter connector far off its route."""
_GAP = 2.0


def stretches(connector: Connector) -> list[Sequence[Point]]:
    """The corners of one connector or, for a long route, of several that join end to end.

    There are none for a curve that no connector follows.
    """
    if connector.is_curved:
        corners = _curve_corners(connector.points)
        return [corners] if corners else []
    points = list(connector.points)
    if not connector.is_square:
        return [points[at : at + 2] for at in range(len(points) - 1)]
    if len(points) == 5 and len(_crossings(points)) == 1:
        return [points]
    # Office has elbows of five legs, but LibreOffice would take a short cut through other shapes.
    found: list[Sequence[Point]] = []
    while len(points) > 4:
        joint = _between(points[2], points[3])
        found.append([*points[:3], joint])
        points = [joint, *points[3:]]
    return [*found, points]


def _crossings(corners: Sequence[Point]) -> list[int]:
    """The legs after which the route goes on as it did before."""
    inner = range(1, len(corners) - 2)
    return [at for at in inner if heading(corners[at - 1 :]) == heading(corners[at + 1 :])]


def clearances(corners: Sequence[Point]) -> tuple[list[Point], list[Point]]:
    """What each end must seem to cover, for a program that routes elbows itself.

    LibreOffice 7.4 ignores the bends in the file. It skirts what a connector is glued to, and
    crosses a gap at its middle.
    """
    if len(corners) < 4:
        return [], []
    if not (crossings := _crossings(corners)):
        return list(corners[:2]), []
    if len(corners) == 4 and abs(math.dist(*corners[:2]) - math.dist(*corners[2:])) < 1:
        return [], []
    at = crossings[0]
    halves = corners[: at + 1], corners[:at:-1]
    start, end = ([*half[:-1], towards(half[-1], half[-2], _GAP / 2)] for half in halves)
    return start, end


def connector_geometry(corners: Sequence[Point], curved: bool) -> str:
    """A preset starts to the right and ends below. Flips and a quarter turn give the rest."""
    start, end, legs = corners[0], corners[-1], len(corners) - 1
    is_turned = legs > 1 and abs(corners[1].y - start.y) > abs(corners[1].x - start.x)
    local = [
        (y - start.y, start.x - x) if is_turned else (x - start.x, y - start.y) for x, y in corners
    ]
    least = _LEAST_EXTENT if legs > 1 else 0
    extent = [math.copysign(max(abs(side), least), side) for side in local[-1]]
    bends = {
        f"adj{leg}": local[leg][1 - leg % 2] / extent[1 - leg % 2] for leg in range(1, legs - 1)
    }
    name = f"{'curved' if curved else 'bent'}Connector{legs}" if legs > 1 else "straightConnector1"
    turns = ' rot="5400000"' * is_turned
    turns += ' flipH="1"' * (extent[0] < 0) + ' flipV="1"' * (extent[1] < 0)
    box = around(*_between(start, end), abs(extent[0]), abs(extent[1]))
    return f"<a:xfrm{turns}>{place(box)}</a:xfrm>{preset(name, **bends)}"


def _between(a: Point, b: Point) -> Point:
    return Point((a.x + b.x) / 2, (a.y + b.y) / 2)


def _curve_corners(controls: Sequence[Point]) -> list[Point] | None:
    drawn = along_curve(controls, 60)
    start, end = drawn[0], drawn[-1]
    leaves_across, arrives_across = (
        heading(way) in ("left", "right") for way in (controls, controls[::-1])
    )
    candidates = [[start, end]]
    if leaves_across != arrives_across:
        candidates.append(
            [start, Point(end.x, start.y) if leaves_across else Point(start.x, end.y), end]
        )
    elif leaves_across:
        x = min(drawn, key=lambda point: abs(point.y - (start.y + end.y) / 2)).x
        candidates.append([start, Point(x, start.y), Point(x, end.y), end])
    else:
        y = min(drawn, key=lambda point: abs(point.x - (start.x + end.x) / 2)).y
        candidates.append([start, Point(start.x, y), Point(end.x, y), end])

    def strays(corners: list[Point]) -> float:
        return max(min(math.dist(a, b) for b in drawn) for a in _preset_curve(corners))

    best = min(candidates, key=strays)
    legs = [math.dist(*leg) for leg in pairwise(best)]
    is_flat = max(legs) > _FLATTEST_CURVE * min(legs)
    return None if is_flat or strays(best) > _CURVE_TOLERANCE else best


def _preset_curve(corners: Sequence[Point]) -> list[Point]:
    """Points on the curve that Office draws within these corners."""
    start, end = corners[0], corners[-1]
    if len(corners) == 2:
        bends = [(start, _between(start, end), end)]
    elif len(corners) == 3:
        bends = [(start, corners[1], end)]
    else:
        middle = _between(corners[1], corners[2])
        bends = [(start, corners[1], middle), (middle, corners[2], end)]
    curves = ([a, _between(a, corner), _between(corner, b), b] for a, corner, b in bends)
    return [point for controls in curves for point in along_curve(controls, 8)]
