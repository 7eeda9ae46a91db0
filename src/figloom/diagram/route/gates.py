"""What `around` and `via` ask of a route, as places that it must pass."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from figloom.core.geometry import Pair, Rect, Side, clamp, point_on
from figloom.diagram.fields import OPEN_KINDS
from figloom.diagram.layout.layout import Layout
from figloom.diagram.layout.wiring import SIDES
from figloom.diagram.route.trips import Gate
from figloom.diagram.spec.document import Document, Group, split_reference
from figloom.diagram.spec.edge import Edge, Waypoint

_FAR = 1e5
_AIR = 5.0


def gates_of(edge: Edge, layout: Layout) -> tuple[Gate, ...]:
    if not (edge.via or edge.around):
        return ()
    ends = [layout.rect_of(end) for end in layout.document.ends_of(edge)]
    gates = [_gate(waypoint, ends, layout) for waypoint in edge.via]
    if edge.around and not edge.has_free_end:
        wire = layout.wiring.wires.get(edge.id)
        side = wire.around if wire and wire.around is not None else SIDES.get(edge.around, Side.TOP)
        passed = Rect.around([*ends, *_between(edge, side, Rect.around(ends), layout)])
        # It comes at the middle of the way, so among waypoints it goes where it lengthens least.
        gate, stops = _beyond(passed, side, ends), [ends[0].center, ends[1].center]
        stops[1:1] = [each.area.nearest(stops[0]) for each in gates]
        lengths = [_added_length(gate, a, b) for a, b in pairwise(stops)]
        gates.insert(lengths.index(min(lengths)), gate)
    return tuple(gates)


def missed(gates: Sequence[Gate], points: Sequence[Pair]) -> int:
    return sum(not any(gate.is_passed(*step) for step in pairwise(points)) for gate in gates)


def _added_length(gate: Gate, a: Pair, b: Pair) -> float:
    by = gate.area.nearest(a)
    return sum(abs(by[i] - a[i]) + abs(b[i] - by[i]) - abs(b[i] - a[i]) for i in (0, 1))


def _gate(waypoint: Waypoint, ends: Sequence[Rect], layout: Layout) -> Gate:
    if waypoint.side:
        rect = layout.outer_rect(waypoint.of)
        side = SIDES[waypoint.side]
        holds_an_end = any(rect.overlaps(end) for end in ends)
        return _beyond(rect, side, ends if holds_an_end else [rect, rect])
    return Gate(Rect.at(layout.rect_of(waypoint.of).center).moved(waypoint.offset or (0, 0)))


def _beyond(rect: Rect, side: Side, ends: Sequence[Rect]) -> Gate:
    """A line from a side outwards, midway between the ends, which the route must cross."""
    axis, along, sign = side % 2, 1 - side % 2, 1 if side >= 2 else -1
    first, second = sorted(ends, key=lambda end: end.middle(along))
    low = high = clamp((first[along + 2] + second[along]) / 2, rect[along], rect[along + 2])
    if first != second and first[along + 2] > second[along]:
        low, high = -_FAR, _FAR  # One is in front of the other, so there is no midway.
    near = point_on(axis, rect[side] + sign * _AIR, low)
    return Gate(Rect.spanning(near, point_on(axis, sign * _FAR, high)), along)


def _between(edge: Edge, side: Side, span: Rect, layout: Layout) -> Iterator[Rect]:
    """What an arrow goes round: the members of its group between its ends, or their frame."""
    one, other = (_groups_around(end, layout.document) for end in layout.document.ends_of(edge))
    shared = [group for group in one if any(group is each for each in other)]
    if not shared:
        return
    if edge.around == "outside":
        framed = (group for group in shared if layout.sprites[group.id].framed)
        yield layout.outer_rect(next(framed, shared[0]).id)
        return
    along, far_side = 1 - side % 2, side.opposite
    # An end that is met from the far side is reached round its own group, which is not passed.
    met = zip((one, other), (edge.from_side, edge.to_side), strict=True)
    reached = {g.id for groups, at in met if at and SIDES[at] == far_side for g in groups}
    for child in (child for child in shared[0].children if child.id not in reached):
        rect = layout.outer_rect(child.id)
        is_between = rect[along] < span[along + 2] and span[along] < rect[along + 2]
        if is_between and child.kind not in (*OPEN_KINDS, "legend"):
            yield rect


def _groups_around(reference: str, document: Document) -> list[Group]:
    """Innermost first."""
    groups, name = [], split_reference(reference)[0]
    while group := document.parents.get(name):
        groups.append(group)
        name = group.id
    return groups
