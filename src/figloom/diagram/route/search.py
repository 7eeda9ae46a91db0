"""A* over the channels between obstacles, for the arrows that no pattern serves."""

from collections.abc import Iterator
from heapq import heappop, heappush
from math import inf
from typing import NamedTuple

from figloom.core.geometry import Pair, X, Y, point_on
from figloom.diagram.route.patterns import Course
from figloom.diagram.route.ports import Port
from figloom.diagram.route.terrain import BEND, BLOCKED, SHAFT, Survey, least_leg, shortfall

_STAIR = 30.0
_State = tuple[Pair, int, int, int, bool]
"""A point, an axis, a sign, a stage, and whether the leg is long enough to end in a head."""


class _Step(NamedTuple):
    """Ordered by the estimate of the whole route, and then by when it was found."""

    estimate: float
    serial: int
    cost: float
    point: Pair
    axis: int
    sign: int
    corners: tuple[Pair, ...]
    start: Port
    stage: int
    """How many gates it has passed."""
    end: Port | None = None


def _is_stair(step: _Step, sign: int) -> bool:
    """Whether turning this way makes four legs that go right, down, right and down, or the like."""
    if len(step.corners) < 3:
        return False
    (a, b, c), axis = step.corners[-3:], step.axis
    return (b[axis] - a[axis]) * step.sign > 0 and (c[1 - axis] - b[1 - axis]) * sign > 0


class Search:
    """`haste` above 1 trades the shortest route for a quicker answer."""

    def __init__(self, survey: Survey, starts: list[Port], ends: list[Port], haste: float) -> None:
        self._survey = survey
        self._starts = starts
        self._haste = haste
        self._goals = {(end.point, end.axis, -end.sign): end for end in ends}
        self._gates = survey.trip.gates
        stops = [port.point for port in starts + ends]
        # However cluttered the channels are, there is a line from which a head has room.
        stub = max(survey.trip.head_sizes) + SHAFT
        for port in ends:
            along, across = port.point[port.axis], port.point[1 - port.axis]
            stops.append(point_on(port.axis, along + port.sign * stub, across))
        stops += [gate.area.nearest(survey.trip.source.rect.center) for gate in self._gates]
        self._lines = [
            sorted({*survey.channels(axis, survey.window), *(stop[axis] for stop in stops)})
            for axis in (X, Y)
        ]
        self._ranks = [{at: rank for rank, at in enumerate(lines)} for lines in self._lines]
        self._serial = 0
        self._reached: dict[_State, float] = {}
        self._last_leg = least_leg(survey.trip, first=False, last=True) - 0.01

    def best(self, bound: float, most_steps: int) -> Course | None:
        """A route that costs less than the bound, if one is found in so many steps."""
        queue = sorted(
            self._step(port.cost, port.point, port.axis, port.sign, (port.point,), port, 0)
            for port in self._starts
        )
        seen: set[_State] = set()
        while queue and len(seen) < most_steps:
            step = heappop(queue)
            if step.end:
                toll = self._survey.path_toll(points := (*step.corners, step.point))
                return Course(step.cost, toll, points, step.start, step.end)
            is_long = abs(step.point[step.axis] - step.corners[-1][step.axis]) >= self._last_leg
            state = (step.point, step.axis, step.sign, step.stage, is_long)
            if state not in seen:
                seen.add(state)
                for onward in self._onwards(step):
                    if onward.cost + (onward.estimate - onward.cost) / self._haste < bound:
                        heappush(queue, onward)
        return None

    def _onwards(self, step: _Step) -> Iterator[_Step]:
        point, corners, trip, gates = step.point, step.corners, self._survey.trip, self._gates
        run = abs(point[step.axis] - corners[-1][step.axis])
        if step.stage == len(gates) and (end := self._goals.get((point, step.axis, step.sign))):
            cost = step.cost + end.cost + shortfall(trip, run, first=False, last=True)
            yield step._replace(estimate=cost, cost=cost, end=end)
        moves = [(step.axis, step.sign, step.cost, corners)]
        if run:
            turned = step.cost + BEND + shortfall(trip, run, first=len(corners) == 1, last=False)
            moves += [
                (1 - step.axis, sign, turned + _STAIR * _is_stair(step, sign), (*corners, point))
                for sign in (-1, 1)
            ]
        for axis, sign, cost, passed in moves:
            rank = self._ranks[axis][point[axis]] + sign
            if 0 <= rank < len(self._lines[axis]):
                reach, at = self._lines[axis][rank], point[1 - axis]
                toll = self._survey.toll(axis, at, point[axis], reach)
                if toll < BLOCKED / 2:
                    cost += toll + abs(reach - point[axis])
                    onward = (reach, at) if axis == X else (at, reach)
                    stage = step.stage
                    while stage < len(gates) and gates[stage].is_passed(point, onward):
                        stage += 1
                    is_long = abs(reach - passed[-1][axis]) >= self._last_leg
                    if cost < self._reached.get(state := (onward, axis, sign, stage, is_long), inf):
                        self._reached[state] = cost
                        yield self._step(cost, onward, axis, sign, passed, step.start, stage)

    def _step(
        self,
        cost: float,
        point: Pair,
        axis: int,
        sign: int,
        corners: tuple[Pair, ...],
        start: Port,
        stage: int,
    ) -> _Step:
        least, by_gates, last = BLOCKED, 0.0, point
        for gate in self._gates[stage:]:
            stop = gate.area.nearest(last)
            by_gates, last = by_gates + abs(stop[X] - last[X]) + abs(stop[Y] - last[Y]), stop
        for (goal, goal_axis, goal_sign), end in self._goals.items():
            ahead, aside = sign * (goal[axis] - last[axis]), goal[1 - axis] - last[1 - axis]
            if (rest := abs(ahead) + abs(aside) + end.cost) >= least:
                continue
            if last is not point:
                bends = 1
            elif goal_axis != axis:
                bends = 1 if ahead >= 0 and aside * goal_sign > 0 else 3
            elif goal_sign != sign:
                bends = 2
            else:
                bends = 4 if ahead < 0 else 2 if aside else 0
            least = min(least, rest + bends * BEND)
        self._serial += 1
        estimate = cost + self._haste * (by_gates + least)
        return _Step(estimate, self._serial, cost, point, axis, sign, corners, start, stage)
