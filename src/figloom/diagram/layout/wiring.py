"""How each edge lies in the tree, which tells what room it needs before anything is placed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from figloom.core.frozen import frozen
from figloom.core.geometry import Side, X
from figloom.diagram.layout.blocks import Block
from figloom.diagram.layout.stubs import has_caption, stub_side
from figloom.diagram.leaves.leaf import Leaf
from figloom.diagram.spec.document import Document, split_reference
from figloom.diagram.spec.edge import Edge

SIDES = {side.name.lower(): side for side in Side}


@frozen
class End:
    block: Block
    part: str | None = None


@dataclass(eq=False)
class Wire:
    """An edge between two blocks of which neither holds the other."""

    edge: Edge
    source: End
    target: End
    within: Block
    """The innermost block around both ends."""
    axis: int
    start: int
    """The number of the member of `within` that holds the source."""
    stop: int
    hops: int
    """How many groups it leaves and enters."""
    open_ends: tuple[bool, bool] = (False, False)
    """For the source and the target, whether nothing in its own groups stands in the way."""
    facing: bool = False
    """Both ends are open, and nothing lies between their groups."""
    lane: Side | None = None
    """For feedback and skip edges, the side on which it passes what lies between."""
    fans_out: bool = False
    fans_in: bool = False
    sets_off: tuple[bool, bool] = (False, False)
    """For a skip edge, whether each end stands in a stack that it can leave by the front."""
    walled_in: tuple[bool, bool] = (False, False)
    """Whether something stands between each end and the lane."""
    is_beam: bool = False
    """It stands for a zoom, which needs its gap but may slant."""
    around: Side | None = None
    """The side on which the document sends it round."""

    @property
    def forwards(self) -> bool:
        return self.stop > self.start

    @property
    def bypass(self) -> Side:
        """Where room is kept for an end that is not open to get round its neighbours."""
        return Side.facing(1 - self.axis, forwards=True)

    @property
    def in_fan(self) -> bool:
        return self.fans_out or self.fans_in


@frozen
class Passage:
    """A run of blocks along whose side an edge must travel."""

    wire: Wire
    blocks: list[Block]
    side: Side


@dataclass
class Wiring:
    wires: dict[str, Wire] = field(default_factory=dict)
    """By the id of the edge."""
    across_gap: defaultdict[tuple[Block, int, int], list[Wire]] = field(
        default_factory=lambda: defaultdict(list)
    )
    """By the block, the axis and the number of the gap."""
    passages: list[Passage] = field(default_factory=list)
    stubs: dict[str, Side] = field(default_factory=dict)
    """For each edge with a free end, the side of its node on which it stands."""
    prongs: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """For each of the edges that fork from one trunk to several places on a side, all of them."""
    hosts: set[str] = field(default_factory=set)
    """The edges on which others start or end."""


def end_of(reference: str, blocks: Mapping[str, Block]) -> End:
    node_id, part = split_reference(reference)
    return End(blocks[node_id], part)


def trace_wiring(document: Document, blocks: Mapping[str, Block]) -> Wiring:
    wiring = Wiring(prongs=dict(_prongs(document)))
    zooms = [
        Edge.model_validate({"id": zoom.id, "from": zoom.of[0], "to": zoom.of[1], "style": "block"})
        for zoom in document.overlays
        if zoom.kind == "zoom"
    ]
    for edge in (*document.edges, *zooms):
        hosts = {edge.source, edge.target} & document.edges_by_id.keys()
        wiring.hosts |= hosts
        source, target = (end_of(end, blocks) for end in document.ends_of(edge))
        if wire := _branch(edge, document, blocks) if hosts else _wire(edge, source, target):
            wiring.passages.extend(_asked_passages(wire, blocks))
            wiring.wires[edge.id] = wire
            if edge in zooms:
                wire.is_beam, wire.facing = True, False
            else:
                wiring.passages.extend(_passages(wire))
            if wire.lane is None:
                for gap in {wire.start - (not wire.forwards), wire.stop - wire.forwards}:
                    wiring.across_gap[wire.within, wire.axis, gap].append(wire)
    direct = [wire for wire in wiring.wires.values() if wire.facing]
    leaving = Counter((wire.source, wire.axis, wire.forwards) for wire in direct)
    arriving = Counter((wire.target, wire.axis, wire.forwards) for wire in direct)
    for wire in direct:
        wire.fans_out = leaving[wire.source, wire.axis, wire.forwards] > 1
        wire.fans_in = arriving[wire.target, wire.axis, wire.forwards] > 1
    wiring.stubs.update(_stubs(document, blocks, wiring))
    return wiring


def _stubs(
    document: Document, blocks: Mapping[str, Block], wiring: Wiring
) -> Iterator[tuple[str, Side]]:
    stubs = [e for e in document.edges if e.has_free_end and e.source not in document.edges_by_id]
    used: defaultdict[Block, dict[Side, bool]] = defaultdict(dict)
    for wire in wiring.wires.values() if stubs else ():
        for end, leaves in ((wire.source, True), (wire.target, False)):
            ahead = Side.facing(wire.axis, wire.forwards == leaves)
            used[end.block].setdefault(ahead if wire.lane is None else wire.lane, leaves)
    for edge in stubs:
        block, asked = end_of(edge.source, blocks).block, edge.from_side or edge.to_side
        yield edge.id, SIDES[asked] if asked else stub_side(block, bool(edge.start), used[block])


def _prongs(document: Document) -> Iterator[tuple[str, tuple[str, ...]]]:
    families = defaultdict(list)
    for edge in document.edges:
        if (edge.from_at is None) != (edge.to_at is None) and edge.style in ("elbow", "block"):
            way = (edge.from_side, edge.to_side, edge.around, edge.via, edge.to_at is None)
            if not edge.has_free_end:
                families[edge.source, edge.target, way].append(edge.id)
    for family in families.values():
        yield from ((name, tuple(family)) for name in family if len(family) > 1)


def _branch(edge: Edge, document: Document, blocks: Mapping[str, Block]) -> Wire | None:
    """An arrow at a junction has no say in where nodes go, unless it needs a lane past some.

    A residual leaves the arrow into a block, and then runs beside that block.
    """
    edges, far = document.edges_by_id, document.ends_of(edge)
    near = [
        document.ends_of(edges[end])[1 - place] if end in edges else end
        for place, end in enumerate((edge.source, edge.target))
    ]
    whole = _wire(edge, end_of(far[0], blocks), end_of(far[1], blocks))
    if not whole or whole.facing:
        return None
    beside = _wire(edge, end_of(near[0], blocks), end_of(near[1], blocks), in_lane=True)
    if beside and (beside.axis, beside.forwards) == (whole.axis, whole.forwards):
        return beside
    return whole if whole.lane is not None else None


def _at_apex(end: End, side: Side) -> End:
    node = end.block.node
    return End(end.block, node.apex(side)) if isinstance(node, Leaf) and not end.part else end


def _wire(edge: Edge, source: End, target: End, in_lane: bool = False) -> Wire | None:
    one, other = source.block.lineage(), target.block.lineage()
    depth = next((n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a is not b), None)
    if depth is None:
        return None
    within = one[depth - 1]
    axis, start, stop = within.axis, one[depth].index, other[depth].index
    hops = len(one) + len(other) - 2 * depth - 2
    if within.table:
        # Within a line of a grid or lanes, distance is counted in slots.
        within = within.table
        start, stop = within.slot_number(one[depth]), within.slot_number(other[depth])
    wire = Wire(edge, source, target, within, axis, start, stop, hops)
    asked = [SIDES[side] if side else None for side in (edge.from_side, edge.to_side)]
    leave = Side.facing(axis, wire.forwards)
    neighbours = abs(one[depth].index - other[depth].index) == 1
    passed = [SIDES.get(side or "") for side in (edge.around, *(at.side for at in edge.via))]
    sideways = [side for side in (*passed, *asked) if side is not None and side % 2 != axis]
    if passed[0] is not None and passed[0] % 2 == axis:
        wire.around = passed[0]
    elif asked[0] == asked[1] and asked[0] in sideways and not edge.around:
        wire.lane = asked[0]
    elif in_lane or edge.around or not (neighbours or (within.slots and axis == within.axis)):
        wire.lane = sideways[0] if sideways else _lane_side(wire, one[depth:], other[depth:])
        wire.around = wire.lane if edge.around else None
        source_walled, target_walled = (
            any(_in_the_way(end[depth:], 1 - axis, wire.lane >= 2)) for end in (one, other)
        )
        wire.walled_in = (source_walled, target_walled)
        if wire.forwards and not in_lane and not any(side is not None for side in asked):
            wire.sets_off = (
                _sets_off(one[depth:], axis, True),
                _sets_off(other[depth:], axis, False),
            )
    else:
        wire.open_ends = (
            asked[0] in (None, leave) and not any(_in_the_way(one[depth:], axis, wire.forwards)),
            asked[1] in (None, leave.opposite)
            and not any(_in_the_way(other[depth:], axis, not wire.forwards)),
        )
        wire.facing = neighbours and all(wire.open_ends)
        wire.source, wire.target = _at_apex(source, leave), _at_apex(target, leave.opposite)
    return wire


def _sets_off(lineage: list[Block], axis: int, forwards: bool) -> bool:
    is_stacked = len(lineage) > 1 and not lineage[0].framed
    return is_stacked and not any(_in_the_way(lineage, axis, forwards))


def _in_the_way(lineage: list[Block], axis: int, forwards: bool) -> Iterator[list[Block]]:
    """At each level, the siblings that lie ahead of an end on its way out."""
    for block in lineage[1:]:
        assert block.parent
        siblings = block.parent.children
        ahead = siblings[block.index + 1 :] if forwards else siblings[: block.index]
        if block.parent.axis == axis and ahead:
            yield ahead


def _lane_side(wire: Wire, one: list[Block], other: list[Block]) -> Side:
    """Where the ends can get out. Failing that, skips go above or left, and feedback opposite."""
    across = 1 - wire.axis

    def hindrance(high: bool) -> tuple[int, int]:
        walls = sum(len(ahead) for end in (one, other) for ahead in _in_the_way(end, across, high))
        return walls, sum(has_caption(end[-1], Side.facing(across, high)) for end in (one, other))

    return Side.facing(across, min((not wire.forwards, wire.forwards), key=hindrance))


def _passages(wire: Wire) -> Iterator[Passage]:
    lineages = [end.block.lineage() for end in (wire.source, wire.target)]
    depth = next(n for n, (a, b) in enumerate(zip(*lineages, strict=False)) if a is not b)
    if wire.lane is not None:
        low, high = sorted(lineage[depth].index for lineage in lineages)
        low, high = low + wire.sets_off[0], high - wire.sets_off[1]
        yield Passage(wire, lineages[0][depth - 1].children[low : high + 1], wire.lane)
    elif not wire.facing:
        side = wire.bypass
        for lineage, forwards in zip(lineages, (wire.forwards, not wire.forwards), strict=True):
            for ahead in _in_the_way(lineage[depth:], wire.axis, forwards):
                # A bare column can be crossed between its members.
                solid = [block for block in ahead if not _is_porous(block, wire.axis)]
                yield Passage(wire, solid if solid == ahead else [*solid, lineage[-1]], side)


def _asked_passages(wire: Wire, blocks: Mapping[str, Block]) -> Iterator[Passage]:
    """Room for the ways that the document asks for."""
    for waypoint in wire.edge.via:
        if waypoint.side and SIDES[waypoint.side] != wire.lane:
            yield Passage(wire, [end_of(waypoint.of, blocks).block], SIDES[waypoint.side])
    for end, name in ((wire.source, wire.edge.from_side), (wire.target, wire.edge.to_side)):
        # At the edge of the page, there is no gap in which to turn.
        if name in ("left", "right") and SIDES[name] != wire.lane and not wire.facing:
            is_inner = any(_in_the_way(end.block.lineage(), X, name == "right"))
            yield from () if is_inner else [Passage(wire, [end.block], SIDES[name])]
    if wire.around is not None and (wire.lane is None or wire.edge.around == "outside"):
        yield Passage(wire, [wire.within], wire.around)


def _is_porous(block: Block, axis: int) -> bool:
    is_bare = block.node is None or not block.node.label
    return is_bare and len(block.children) > 1 and block.axis != axis
