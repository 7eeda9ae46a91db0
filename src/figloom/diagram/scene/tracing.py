"""What a reader sees of the drawn arrows: their lengths, bends, sides and crossings."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import dist
from typing import NamedTuple

from figloom.core.geometry import Index, Pair, Rect, SideName, X, Y, between, crossing
from figloom.diagram.scene.paths import along_curve
from figloom.diagram.scene.shapes import SceneEdge

_TOUCHING = 0.6
_SWING = 2.0
_SIDES: tuple[SideName, ...] = ("top", "bottom", "left", "right")


class Meeting(NamedTuple):
    """Two arrows that have no end in common, and yet meet."""

    one: SceneEdge
    other: SceneEdge
    is_merged: bool
    """They run on top of each other, where otherwise they cross."""


def path_of(edge: SceneEdge) -> Sequence[Pair]:
    """As straight steps."""
    return along_curve(edge.points, 10) if edge.route == "curve" else edge.points


def bends_of(edge: SceneEdge) -> int:
    """A curve has one for each way that it turns, and a line one for each corner."""
    if len(edge.points) == 2:
        return 0
    turns = []
    for (a, b), (_, c) in pairwise(pairwise(path_of(edge))):
        turn = (b[X] - a[X]) * (c[Y] - b[Y]) - (b[Y] - a[Y]) * (c[X] - b[X])
        if abs(turn) > 0.005 * dist(a, b) * dist(b, c):
            turns.append(turn > 0)
    if edge.route == "curve" and turns:
        return 1 + sum(a != b for a, b in pairwise(turns))
    return len(turns)


def heading(path: Sequence[Pair]) -> SideName:
    """The side of a shape by which a path leaves it."""
    start = path[0]
    ahead = next((point for point in path if dist(point, start) > 0.3), path[-1])
    across, down = ahead[X] - start[X], ahead[Y] - start[Y]
    if abs(across) >= abs(down):
        return "right" if across > 0 else "left"
    return "bottom" if down > 0 else "top"


def swing_of(path: Sequence[Pair]) -> SideName | None:
    """The side on which a path goes furthest beyond both its ends, if on any."""
    whole, ends = Rect.bounding(path), Rect.spanning(path[0], path[-1])
    swings = {side: abs(getattr(whole, side) - getattr(ends, side)) for side in _SIDES}
    sides = [side for side, swing in swings.items() if swing > _SWING]

    def travelled(side: SideName) -> tuple[float, float]:
        axis, edge = Y if side in ("top", "bottom") else X, getattr(whole, side)
        steps = (s for s in pairwise(path) if all(abs(p[axis] - edge) < _SWING for p in s))
        return sum(dist(*step) for step in steps), swings[side]

    return max(sides, key=travelled, default=None)


def way_of(path: Sequence[Pair]) -> dict[str, SideName | None]:
    ends = {"leaves_by": heading(path), "arrives_by": heading(path[::-1])}
    return {"passes": swing_of(path), **ends}


def meetings(edges: Sequence[SceneEdge]) -> list[Meeting]:
    drawn: Index[tuple[SceneEdge, list[tuple[Pair, Pair]]]] = Index()
    found = []
    for edge in edges:
        path = _trimmed(path_of(edge))
        area, steps = Rect.bounding(path), list(pairwise(path))
        for other_area, (other, other_steps) in drawn.near(area.grown(_TOUCHING)):
            if not _share_an_end(edge, other):
                near = _within(steps, other_area), _within(other_steps, area)
                if ways := set(_ways_of_meeting(*near)):
                    found.append(Meeting(other, edge, is_merged=True in ways))
        drawn.add(area, (edge, steps))
    return found


def crosses(a: Pair, b: Pair, c: Pair, d: Pair) -> bool:
    shares = (crossing(a, b, c, d), crossing(c, d, a, b))
    return all(share is not None and 1e-6 < share < 1 - 1e-6 for share in shares)


def _share_an_end(one: SceneEdge, other: SceneEdge) -> bool:
    """Such arrows may share a trunk."""
    ends = ((one.source, other.source), (one.target, other.target))
    return any(end and end == own for end, own in ends)


def _trimmed(path: Sequence[Pair]) -> list[Pair]:
    """An arrow that ends on another does not cross it."""
    points = list(path)
    for end, before in ((0, 1), (-1, -2)):
        share = _TOUCHING / max(dist(points[end], points[before]), 3 * _TOUCHING)
        points[end] = between(points[end], points[before], share)
    return points


def _within(steps: list[tuple[Pair, Pair]], area: Rect) -> list[tuple[Pair, Pair]]:
    left, top, right, bottom = area.grown(_TOUCHING)
    return [
        (a, b)
        for a, b in steps
        if (a[X] >= left or b[X] >= left)
        and (a[X] <= right or b[X] <= right)
        and (a[Y] >= top or b[Y] >= top)
        and (a[Y] <= bottom or b[Y] <= bottom)
    ]


def _ways_of_meeting(
    steps: list[tuple[Pair, Pair]], others: list[tuple[Pair, Pair]]
) -> Iterator[bool]:
    """True where they run together, and False where they cross."""
    for a, b in steps if others else ():
        span = Rect.spanning(a, b)
        for c, d in _within(others, span):
            if _run_together(span, Rect.spanning(c, d)):
                yield True
            elif crosses(a, b, c, d):
                yield False


def _run_together(one: Rect, other: Rect) -> bool:
    for along, across in ((X, Y), (Y, X)):
        breadth = max(one[across + 2], other[across + 2]) - min(one[across], other[across])
        if breadth < _TOUCHING:
            return min(one[along + 2], other[along + 2]) - max(one[along], other[along]) > 2
    return False
