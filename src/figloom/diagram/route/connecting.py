"""Describes a laid-out document to the router, and gathers its answers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from figloom.core.frozen import frozen
from figloom.core.geometry import Rect
from figloom.diagram.elements.connectors import edge_hints, edge_label, edge_look
from figloom.diagram.fields import OPEN_KINDS
from figloom.diagram.layout.layout import Layout
from figloom.diagram.layout.measure import STACK_STEP
from figloom.diagram.layout.room import label_width
from figloom.diagram.layout.wiring import Wire
from figloom.diagram.route.beams import beam_lines
from figloom.diagram.route.gates import gates_of
from figloom.diagram.route.inner import inner_routes
from figloom.diagram.route.memos import Memo, memo_of, recall
from figloom.diagram.route.router import Router
from figloom.diagram.route.terminals import Terminals
from figloom.diagram.route.terrain import Terrain
from figloom.diagram.route.trips import Route, Terminal, Trip
from figloom.diagram.scene.shapes import SceneNode, Text
from figloom.diagram.spec.document import Document, Group
from figloom.diagram.spec.edge import Edge


@frozen
class Connection:
    edge: Edge
    route: Route
    label: Text | None
    memo: str
    """Handed back to `connect`, it keeps the route for as long as that is clear."""

    @property
    def bounds(self) -> Rect:
        line = Rect.bounding(self.route.flattened()).grown(max(2, self.edge.width or 0))
        return Rect.around([line, self.label.box]) if self.label else line

    def with_offset(self) -> "Connection":
        """The memo keeps the router's own place for the label, so the offset is added once."""
        if not (self.label and self.edge.label_offset):
            return self
        return replace(self, label=self.label.at(*self.label.box.moved(self.edge.label_offset)[:2]))


def connect(
    layout: Layout, overlays: Sequence[SceneNode], memos: Mapping[str, str]
) -> list[Connection]:
    """`memos` are those of an earlier drawing, by the id of the edge."""
    document, terrain = layout.document, _terrain(layout, overlays)
    router, branching = Router(terrain), _branching(layout)
    terminals = Terminals(layout, router.routes)
    labels = {edge.id: _wrappings(edge, layout) for edge in document.edges}
    trips: dict[str, Trip] = {}
    kept: dict[str, Memo] = {}
    for wave in _waves(document):
        for edge in wave:
            trips[edge.id] = _trip(edge, layout, terminals, labels[edge.id], edge.id in branching)
        for trip, route, place in inner_routes((trips[edge.id] for edge in wave), layout, terrain):
            router.keep(trip, route, place)
        wave = [edge for edge in wave if edge.id not in router.routes]
        for trip, memo in _recalled(terrain, [trips[edge.id] for edge in wave], memos):
            router.keep(trip, memo.route_from(trip), memo.label_from(trip))
            if memo.label or not trip.label_sizes:
                kept[trip.id] = memo
        if unsettled := [trips[edge.id] for edge in wave if edge.id not in kept]:
            router.route(unsettled, [trips[edge.id] for edge in wave])
    router.label(trips.values())
    connections = []
    for edge in document.edges:
        trip, route = trips[edge.id], router.routes[edge.id]
        memo = kept.get(edge.id) or memo_of(terrain, trip, route, router.labels.get(edge.id))
        place = memo.label_from(trip)
        label = labels[edge.id][place.wrapping].at(*place.rect[:2]) if place else None
        connections.append(Connection(edge, memo.route_from(trip), label, memo.text))
    return connections


def _recalled(
    terrain: Terrain, trips: Sequence[Trip], memos: Mapping[str, str]
) -> list[tuple[Trip, Memo]]:
    """Prongs share a trunk, so they stay together or not at all."""
    found = {trip.id: recall(terrain, trip, memos[trip.id]) for trip in trips if trip.id in memos}
    return [
        (trip, memo)
        for trip in trips
        if (memo := found.get(trip.id)) and all(found.get(n) or n not in memos for n in trip.prongs)
    ]


def _waves(document: Document) -> Iterator[list[Edge]]:
    """An arrow that starts or ends on another comes in a later wave than that."""
    waiting = document.edges_by_id
    while waiting:
        yield [e for e in waiting.values() if e.source not in waiting and e.target not in waiting]
        waiting = {name: e for name, e in waiting.items() if waiting.keys() & {e.source, e.target}}


def _terrain(layout: Layout, overlays: Sequence[SceneNode]) -> Terrain:
    terrain = Terrain((0.0, layout.width))
    for name, node in layout.document.nodes.items():
        sprite, rect = layout.sprites[name], layout.rects[name]
        if isinstance(node, Group):
            if sprite.framed:
                terrain.frames.add(rect, name)
                if node.repeat or node.pile:
                    back = rect.moved((2 * STACK_STEP, -2 * STACK_STEP))
                    terrain.frames.add(back._replace(left=rect.right), name)
                    terrain.frames.add(back._replace(bottom=rect.top), name)
        elif node.kind not in OPEN_KINDS:
            terrain.solids.add(rect, name)
        for box in layout.obstacles[name]:
            terrain.solids.add(box, name)
    for overlay in overlays:
        if overlay.kind == "region":
            terrain.frames.add(overlay.box, overlay.id)
        beam = Terminal(overlay.id, overlay.box, overlay.box)
        for line in beam_lines(overlay):
            terrain.add_path(Trip(overlay.id, beam, beam), line)
        for text in overlay.texts:
            terrain.solids.add(text.box, overlay.id)
    return terrain


def _branching(layout: Layout) -> set[str]:
    """The edges of each fan that spreads wider than the leaf at its hub."""
    fans: defaultdict[tuple[str, bool, int, bool], dict[str, bool]] = defaultdict(dict)
    for name, wire in layout.wiring.wires.items():
        edge, across = wire.edge, 1 - wire.axis
        hub, spoke = (edge.source, edge.target) if wire.fans_out else (edge.target, edge.source)
        hub_end = wire.source if wire.fans_out else wire.target
        if wire.fans_out != wire.fans_in and not hub_end.block.children:
            side, at = layout.rect_of(hub), layout.rect_of(spoke).middle(across)
            is_beyond = not side[across] < at < side[across + 2]
            fans[hub, wire.fans_out, wire.axis, wire.forwards][name] = is_beyond
    return {name for fan in fans.values() if any(fan.values()) for name in fan}


def _wrappings(edge: Edge, layout: Layout) -> list[Text]:
    """The label on few lines, then as layout made room for it, then as narrow as it goes."""
    if not edge.label:
        return []
    planned = label_width(layout.density, layout.context)
    texts = (edge_label(edge, layout.context, share * planned) for share in (2.5, 1.0, 0.6))
    return list({text.box: text for text in texts if text}.values())


def _trip(
    edge: Edge, layout: Layout, terminals: Terminals, labels: Iterable[Text], on_trunk: bool
) -> Trip:
    context, wire = layout.context, layout.wiring.wires.get(edge.id)
    gates, free_point = gates_of(edge, layout), None
    if edge.has_free_end and edge.via and edge.via[-1 if edge.start else 0].offset:
        # The outermost waypoint is where it ends.
        free_point = gates[-1 if edge.start else 0].area.center
        gates = gates[:-1] if edge.start else gates[1:]
    look = edge_look(edge, context)
    tail, head = look.heads
    asked = (edge.start, edge.end, edge.style, *edge_hints(edge).values())
    return Trip(
        edge.id,
        *terminals.of(edge, free_point),
        "elbow" if edge.style == "block" else edge.style,
        style=(look.style, look.heads, edge.style),
        label_sizes=tuple((text.box.width, text.box.height) for text in labels),
        trunk=_trunk(wire),
        in_fan=bool(wire and wire.in_fan),
        on_trunk=on_trunk,
        lane=wire.lane if wire else None,
        detour=not (wire.facing if wire else edge.has_free_end) or bool(gates),
        thickness=look.thickness,
        head_sizes=(tail.length if tail else 0.0, head.length if head else 0.0),
        breadth=max(tail.width if tail else 0.0, head.width if head else 0.0),
        gates=gates,
        prongs=layout.wiring.prongs.get(edge.id, ()),
        is_host=edge.id in layout.wiring.hosts,
        free_end=None if not edge.has_free_end else -1 if edge.start else 0,
        wishes=repr(asked),
    )


def _trunk(wire: Wire | None) -> float:
    """A fan with labels branches near its hub, which leaves each label a branch of its own."""
    if wire and wire.edge.label and wire.fans_out != wire.fans_in:
        return 0.15 if wire.fans_out else 0.8
    return 0.45
