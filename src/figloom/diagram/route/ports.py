"""Where an arrow may meet its terminals. Ports slide along a side, but prefer its middle."""

from collections.abc import Iterator
from typing import NamedTuple

from figloom.core.geometry import Pair, Rect, Side, between, clamp, crossing, point_on
from figloom.diagram.route.terrain import BLOCKED, Survey
from figloom.diagram.route.trips import Terminal, Trip

_SIDES = tuple(Side)
_CORNER = 4.0
_SPACING = 7.0
_STUB = 3.0
_OFF_CENTER = 12.0
_OTHER_SIDE = 34.0
_SHARED_SIDE = 16.0
_SECOND_TRUNK = 50.0
_PAST_CAPTION = 22.0
_PAST_SIBLING = 150.0
_SHORT_OF_PART = 140.0
_IN_THE_AIR = 30.0


class Port(NamedTuple):
    point: Pair
    axis: int
    """The axis along which the arrow leaves."""
    sign: int
    cost: float
    touches: bool = True
    """False if the arrow stops at a caption, short of the terminal itself."""
    trespass: float = 0.0
    """The part of the cost that is for running over other parts of the same node."""


def sides_of(terminal: Terminal) -> tuple[Side, ...]:
    if terminal.side is not None:
        return (terminal.side,)
    if terminal.is_junction:
        return tuple(side for side in _SIDES if not terminal.rect.size(side % 2))
    return _SIDES


def _fixed(terminal: Terminal, side: Side) -> float | None:
    across = 1 - side % 2
    if terminal.at is not None:
        return terminal.rect[across] + terminal.at * terminal.rect.size(across)
    return terminal.ink.apex(side) if terminal.ink else None


def middle(terminal: Terminal, side: Side) -> float:
    """Where on a side the terminal would best be met."""
    fixed = _fixed(terminal, side)
    return terminal.rect.middle(1 - side % 2) if fixed is None else fixed


def span(terminal: Terminal, side: Side) -> tuple[float, float]:
    """The positions on a side at which the terminal can be met."""
    if (fixed := _fixed(terminal, side)) is not None:
        return fixed, fixed
    across = 1 - side % 2
    low, high = terminal.rect[across], terminal.rect[across + 2]
    half, corner = (high - low) / 2, _CORNER * (3 if terminal.is_junction else 1)
    inset = half * 0.4 if terminal.outline else min(corner, half * 0.5)
    return low + inset, high - inset


def port_at(terminal: Terminal, side: Side, at: float) -> Port:
    axis, sign = side % 2, 1 if side >= 2 else -1
    across, rect = 1 - axis, terminal.rect
    offset = abs(at - middle(terminal, side))
    cost = min(_OFF_CENTER, 2 * offset) + offset * (1.5 if terminal.outline else 0.5)
    if terminal.preferred not in (None, side):
        # The far end of a long terminal is nearer the goal, but no better a place for that.
        cost += _OTHER_SIDE + max(0.0, rect.size(axis) - rect.size(across)) / 4
    edge, touches = terminal.shell[side], True
    for caption in terminal.captions:
        if caption[across] - 2 < at < caption[across + 2] + 2 and sign * (caption[side] - edge) > 0:
            edge, touches = caption[side] + sign * 1.2, False
    if not touches:
        cost += _PAST_CAPTION / (3 if side == terminal.preferred else 1)
        cost += abs(edge - terminal.shell[side]) * (side != terminal.preferred)
    trespass = 0.0
    if terminal.shell != rect:
        inner, outer = point_on(axis, rect[side], at), point_on(axis, terminal.shell[side], at)
        cost += abs(rect[side] - terminal.shell[side])
        trespass = _PAST_SIBLING * sum(part.is_cut_by(inner, outer) for part in terminal.siblings)
        # Ending at the caption, it would point at the whole node.
        trespass += _SHORT_OF_PART * (not touches)
    if terminal.ink and touches and terminal.ink.depth(side, at) is None:
        cost += _IN_THE_AIR
    return Port(point_on(axis, edge, at), axis, sign, cost + trespass, touches, trespass)


class Ports:
    """The ports of a terminal that are cheapest to leave by. A side is surveyed when asked for."""

    def __init__(self, survey: Survey, is_target: bool, per_side: int) -> None:
        ends = (survey.trip.source, survey.trip.target)
        self.terminal, self._other = ends[::-1] if is_target else ends
        self._survey, self._per_side = survey, per_side
        self._gates = survey.trip.gates[-1:] if is_target else survey.trip.gates[:1]
        self._found: dict[Side, list[Port]] = {}

    def on(self, side: Side) -> list[Port]:
        if side not in self._found:
            terminal, (low, high) = self.terminal, span(self.terminal, side)
            ports = _open_ports(self._survey, terminal, self._other, side, self._per_side)
            # In line with a waypoint, it needs no bend to get there.
            for at in (gate.area[1 - side % 2] for gate in self._gates if gate.axis is None):
                if low <= at <= high:
                    port = port_at(terminal, side, at)
                    ports.append(port._replace(cost=port.cost + _inner_length(terminal, side)))
            self._found[side] = ports
        return self._found[side]

    def everywhere(self) -> list[Port]:
        """If all are blocked, the middles of the sides."""
        terminal, sides = self.terminal, sides_of(self.terminal)
        ports = [port for side in sides for port in self.on(side)]
        return ports or [port_at(terminal, side, middle(terminal, side)) for side in sides]

    def least_cost(self, side: Side) -> float:
        is_preferred = self.terminal.preferred in (None, side)
        return _inner_length(self.terminal, side) + (0.0 if is_preferred else _OTHER_SIDE)


def ports_of(survey: Survey, per_side: int) -> tuple[Ports, Ports]:
    """Of the source, and of the target."""
    return Ports(survey, False, per_side), Ports(survey, True, per_side)


def _inner_length(terminal: Terminal, side: Side) -> float:
    """Counting length from inside lets the route with fewer bends win, not the nearer side."""
    return min(0.35 * terminal.shell.size(side % 2), 2 * _OFF_CENTER)


def _open_ports(
    survey: Survey, terminal: Terminal, other: Terminal, side: Side, most: int
) -> list[Port]:
    axis, shell = side % 2, terminal.shell
    ends = [point_on(axis, shell[side], terminal.rect[end]) for end in (1 - axis, 3 - axis)]
    extra = _SHARED_SIDE * survey.is_taken(Rect.spanning(*ends).grown(0.1))
    extra += _inner_length(terminal, side)
    if survey.has_trunk(shell) and not survey.has_trunk(Rect.spanning(*ends)):
        extra += _SECOND_TRUNK
    ranked: dict[Port, float] = {}
    free = 0
    for at in _positions(survey, terminal, other, side):
        port = port_at(terminal, side, at)
        port, start = port._replace(cost=port.cost + extra), port.point[axis]
        toll = survey.toll(axis, at, start, start + port.sign * _STUB)
        if toll < BLOCKED and port not in ranked:
            ranked[port] = round(port.cost + 2 * toll, 3)
            free += toll < 1 and port.touches
            if free == most:
                break
    return sorted(ranked, key=ranked.__getitem__)[:most]


def _positions(survey: Survey, terminal: Terminal, other: Terminal, side: Side) -> Iterator[float]:
    across = 1 - side % 2
    low, high = span(terminal, side)
    best, goal = middle(terminal, side), other.rect.middle(across)
    yield best
    if low == high:
        return
    yield from (at for at in survey.trunks_at(terminal.rect, side % 2) if low <= at <= high)
    # The side nearer the other end comes first, so that neighbours do not cross.
    step = max(spacing(survey.trip), (high - low) / 5) * (1 if goal > best else -1)
    for steps in (1, -1, 2, -2, 3, -3):
        yield clamp(best + steps * step, low, high)


def spacing(trip: Trip) -> float:
    """How far apart arrows stand on one side, so that their heads do not touch."""
    return max(_SPACING, trip.breadth + 3)


def landing(terminal: Terminal, port: Port) -> Pair:
    """Where the arrow really ends: on the outline, which may lie inside the port."""
    if not port.touches:
        return port.point
    at = port.point[1 - port.axis]
    on_rect = point_on(port.axis, terminal.rect[port.axis + port.sign + 1], at)
    inner = point_on(port.axis, terminal.rect.middle(port.axis), at)
    if terminal.ink:
        depth = terminal.ink.depth(Side.facing(port.axis, port.sign > 0), at) or 0.0
        return point_on(port.axis, on_rect[port.axis] - port.sign * depth, at)
    if not terminal.outline:
        return on_rect
    return point_on(port.axis, meet_outline(terminal, on_rect, inner)[port.axis], at)


def meet_outline(terminal: Terminal, outer: Pair, inner: Pair) -> Pair:
    """Where a line from outside first meets the terminal."""
    if not terminal.rect.area:
        return inner
    if terminal.ink and (met := terminal.ink.met(outer, inner)):
        return met
    corners = terminal.outline or terminal.rect.corners
    shares = [
        share
        for a, b in zip(corners, (*corners[1:], corners[0]), strict=True)
        if (share := crossing(outer, inner, a, b)) is not None
    ]
    return between(outer, inner, min(shares, default=0.0))
