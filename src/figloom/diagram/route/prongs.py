"""Arrows that share a trunk, and part just before they meet one side at several places."""

from math import dist

from figloom.core.geometry import Pair, Side, X, Y, point_on
from figloom.diagram.route.ports import landing, middle, port_at
from figloom.diagram.route.terrain import BLOCKED, SHAFT, Survey, Terrain
from figloom.diagram.route.trips import Route, Trip

_LEAST_TRUNK = 4.0


def fork_depth(trip: Trip) -> float:
    return trip.head_sizes[trip.target.at is not None] + SHAFT


def eccentricity(trip: Trip) -> float:
    """The prong that is most nearly in line with the other end lays the trunk."""
    forked, other = (trip.source, trip.target)[:: 1 if trip.target.at is None else -1]
    if forked.side is not None:
        side = forked.side
    else:
        gaps = (other.rect[axis] - forked.rect[axis + 2] for axis in (X, Y))
        backs = (forked.rect[axis] - other.rect[axis + 2] for axis in (X, Y))
        apart = [max(pair) for pair in zip(gaps, backs, strict=True)]
        side = Side(apart.index(max(apart)))
    return abs(middle(forked, side) - other.rect.middle(1 - side % 2))


def forked_from(terrain: Terrain, trip: Trip, lead: Route) -> Route | None:
    """The lead's route as far as the fork, and from there to this arrow's own port."""
    at_target = trip.target.at is not None
    terminal = trip.target if at_target else trip.source
    *trunk, turn, tip = lead.points if at_target else lead.points[::-1]
    axis = X if abs(turn[Y] - tip[Y]) < abs(turn[X] - tip[X]) else Y
    side = Side.facing(axis, turn[axis] > tip[axis])
    port = port_at(terminal, side, middle(terminal, side))
    depth = fork_depth(trip)
    if not trunk or abs(turn[axis] - port.point[axis]) > depth + 2 * _LEAST_TRUNK:
        # The trunk comes head-on.
        depth = min(depth, max(dist(turn, tip) - _LEAST_TRUNK, dist(turn, tip) / 2))
        trunk += [turn, point_on(axis, port.point[axis] + port.sign * depth, tip[1 - axis])]
    corner = point_on(axis, trunk[-1][axis], port.point[1 - axis])
    if Survey(terrain, trip, depth).path_toll((trunk[-1], corner, port.point)) > BLOCKED / 2:
        return None
    points: tuple[Pair, ...] = (*trunk, corner, landing(terminal, port))
    return Route(points if at_target else points[::-1])
