"""The ends of arrows as the router sees them: nodes, parts, other arrows and free points."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import dist

from figloom.core.geometry import Pair, Rect, Side, between, point_on
from figloom.diagram.elements.connectors import shortest_length
from figloom.diagram.layout.layout import Layout
from figloom.diagram.layout.stubs import STUB_LENGTH
from figloom.diagram.layout.wiring import SIDES, End, Wire
from figloom.diagram.route.ink import ink_of
from figloom.diagram.route.ports import middle, port_at
from figloom.diagram.route.trips import Route, Terminal
from figloom.diagram.scene.outlines import hull
from figloom.diagram.scene.paths import point_along
from figloom.diagram.spec.document import split_reference
from figloom.diagram.spec.edge import Edge

_CLEAR_OF_HEAD = 5.0
_CLEAR_OF_FRAME = 3.0


class Terminals:
    """`routes` are those found so far. An arrow that ends on another must wait for its route."""

    def __init__(self, layout: Layout, routes: Mapping[str, Route]) -> None:
        self._document, self._layout, self._routes = layout.document, layout, routes
        self._nodes: dict[str, Terminal] = {}
        self._insides: dict[str, frozenset[str]] = {}
        self._regions: defaultdict[str, list[str]] = defaultdict(list)
        for overlay in layout.document.overlays:
            for reference in overlay.of if overlay.kind == "region" else ():
                self._regions[split_reference(reference)[0]].append(overlay.id)
        self._stubs: defaultdict[tuple[str, Side], list[str]] = defaultdict(list)
        for name, side in layout.wiring.stubs.items():
            self._stubs[layout.document.edges_by_id[name].source, side].append(name)

    def of(self, edge: Edge, free_point: Pair | None = None) -> tuple[Terminal, Terminal]:
        """A free end lies at `free_point` or, without one, a little way from the other end."""
        if edge.has_free_end:
            held = self._end(edge, is_target=not edge.start)
            if free_point is None:
                held, free_point = self._stub(edge, held)
            spot, groups = Rect.at(free_point), self._groups_at(free_point, held.groups)
            free = Terminal(f"{edge.id} free", spot, spot, groups=groups)
            return (held, free) if edge.start else (free, held)
        return self._end(edge, is_target=False), self._end(edge, is_target=True)

    def _end(self, edge: Edge, is_target: bool) -> Terminal:
        reference = edge.target if is_target else edge.source
        asked, at = (edge.to_side, edge.to_at) if is_target else (edge.from_side, edge.from_at)
        side = SIDES[asked] if asked else None
        if host := self._document.edges_by_id.get(reference):
            other = self._node(self._document.ends_of(edge)[not is_target])
            met_at = edge.from_side if is_target else edge.to_side
            return self._junction(host, side, at, other._replace(side=SIDES.get(met_at or "")))
        wire = self._layout.wiring.wires.get(edge.id)
        is_told = edge.via and not edge.around
        preferred = _preferred_side(wire, is_target, self._layout) if wire and not is_told else None
        terminal = self._node(reference)
        if side is None and preferred is None and at is None and edge.style != "block":
            return terminal
        ink = None if edge.style == "block" else terminal.ink
        return terminal._replace(side=side, preferred=preferred, at=at, ink=ink)

    def _node(self, reference: str) -> Terminal:
        if reference not in self._nodes:
            layout, (name, part) = self._layout, split_reference(reference)
            sprite, shell = layout.sprites[name], layout.rects[name]
            keys = (*(sprite.sketch.outlines or sprite.parts), part) if part else ()
            parts = {key: layout.rect_of(f"{name}.{key}") for key in keys}
            self._nodes[reference] = Terminal(
                reference,
                parts.pop(part) if part else shell,
                shell,
                outline=_part_outline(layout, name, part) if part else _outline(layout, name),
                captions=tuple(sprite.captions(shell).values()),
                siblings=tuple(parts.values()),
                groups=self._groups(name),
                ink=None if part else ink_of(name, layout),
            )
        return self._nodes[reference]

    def _groups(self, name: str) -> frozenset[str]:
        """The groups and regions around a node."""
        own, parent = self._regions.get(name, ()), self._document.parents.get(name)
        if parent and parent.id not in self._insides:
            self._insides[parent.id] = self._groups(parent.id) | {parent.id}
        return self._insides[parent.id].union(own) if parent else frozenset(own)

    def _stub(self, edge: Edge, held: Terminal) -> tuple[Terminal, Pair]:
        """Several on one side stand evenly along it."""
        side = self._layout.wiring.stubs.get(edge.id)
        if side is None:
            across = Side.RIGHT if held.rect.height else Side.BOTTOM
            side = held.side if held.side is not None else across if edge.start else across.opposite
        if held.at is None and len(row := self._stubs[edge.source, side]) > 1:
            held = held._replace(at=(row.index(edge.id) + 0.5) / len(row))
        held, context = held._replace(side=side), self._layout.context
        port = port_at(held, side, middle(held, side))
        length = max(STUB_LENGTH * context.unit, shortest_length(edge, context))
        along, across_at = port.point[port.axis] + port.sign * length, port.point[1 - port.axis]
        return held, point_on(port.axis, along, across_at)

    def _junction(
        self, host: Edge, side: Side | None, at: float | None, other: Terminal
    ) -> Terminal:
        """The leg of the host that is nearest, or one point if it is told or slants."""
        points = self._routes[host.id].flattened()
        if at is None and all(not Rect.spanning(*step).area for step in pairwise(points)):
            legs = [Rect.spanning(*step) for step in pairwise(self._shaft(host))]
            rect = min(legs, key=lambda leg: _remoteness(leg, other, side))
            # Where the host enters the other end's frame, the branch stays inside it.
            for name in sorted(other.groups & self._layout.rects.keys()):
                if self._layout.sprites[name].framed:
                    inner = rect.clipped(self._layout.rects[name].grown(-_CLEAR_OF_FRAME))
                    rect = inner if inner.width >= 0 and inner.height >= 0 else rect
        else:
            rect = Rect.at(point_along(points, 0.5 if at is None else at))
        ends = (self._node(end).groups for end in self._document.ends_of(host))
        groups = self._groups_at(rect.center, frozenset().union(*ends))
        return Terminal(host.id, rect, rect, groups=groups, side=side, is_junction=True)

    def _shaft(self, host: Edge) -> Sequence[Pair]:
        """The route of an arrow, short of its head and of any fork into prongs."""
        family = self._layout.wiring.prongs.get(host.id, (host.id,))
        points = max((self._routes[name].points for name in family), key=len)
        if len(family) > 1 and len(points) > 3:
            return points[:-2] if host.to_at is not None else points[2:]
        length = dist(*points[-2:])
        if host.heads == "none" or length < 2 * _CLEAR_OF_HEAD:
            return points
        return (*points[:-1], between(points[-1], points[-2], _CLEAR_OF_HEAD / length))

    def _groups_at(self, point: Pair, groups: frozenset[str]) -> frozenset[str]:
        """A region has no rectangle in the layout, and is kept."""
        rects = self._layout.rects
        return frozenset(name for name in groups if name not in rects or rects[name].holds(point))


def _remoteness(leg: Rect, other: Terminal, side: Side | None) -> float:
    """A short leg is a poor place for a branch, and so is one that runs the way it must go."""
    goal = other.rect.center
    gaps = (abs(a - b) for a, b in zip(goal, leg.nearest(goal), strict=True))
    leaves, arrives = (way is not None and leg.size(way % 2) > 0 for way in (side, other.side))
    return sum(gaps) + 10 * max(0.0, 10 - leg.width - leg.height) + 1000 * leaves + 40 * arrives


def _preferred_side(wire: Wire, is_target: bool, layout: Layout) -> Side | None:
    end = wire.target if is_target else wire.source
    if wire.lane is not None:
        return None if wire.sets_off[is_target] or wire.walled_in[is_target] else wire.lane
    if not wire.open_ends[is_target]:
        # Between the steps of a stack, the room that was kept is the only good way.
        parent = end.block.parent
        return wire.bypass if parent and parent.axis != wire.axis else None
    if (wire.facing and not wire.in_fan) or not _has_front(end, layout):
        return None
    return Side.facing(wire.axis, wire.forwards != is_target)


def _has_front(end: End, layout: Layout) -> bool:
    """Circles and diamonds take arrows on every side alike, unless a caption is in the way."""
    sprite = layout.sprites[end.block.node.id] if end.block.node else None
    if not sprite or sprite.trim.captions.keys() & {"top", "bottom"}:
        return True
    return sprite.sketch.shape not in ("ellipse", "diamond")


def _outline(layout: Layout, name: str) -> tuple[Pair, ...]:
    shape = layout.sprites[name].sketch.shape
    if shape in ("rounded", "rect", "bubble"):
        return ()
    return tuple(hull(shape, layout.rects[name]))


def _part_outline(layout: Layout, name: str, part: str) -> tuple[Pair, ...]:
    x, y, width, height = layout.rect_of(f"{name}.{part}").corner_and_size
    shares = layout.sprites[name].sketch.outlines.get(part, ())
    return tuple((x + across * width, y + down * height) for across, down in shares)
