"""The room that arrows, their labels and overlays claim before anything is placed."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import field
from itertools import pairwise

from figloom.core.frozen import frozen
from figloom.core.geometry import Pair, Side, X, Y, clamp
from figloom.diagram.elements.connectors import edge_label, edge_look, shortest_length
from figloom.diagram.elements.context import Context
from figloom.diagram.elements.overlays import overlay_margins
from figloom.diagram.layout.blocks import Block, Gap
from figloom.diagram.layout.measure import Density
from figloom.diagram.layout.sizes import Sized, Sizes
from figloom.diagram.layout.stubs import STUB_LENGTH
from figloom.diagram.layout.tree import Tree
from figloom.diagram.layout.wiring import SIDES, Wire, end_of
from figloom.diagram.spec.document import Group, Overlay
from figloom.diagram.spec.edge import Edge

_PLAIN_GAPS = {"none": 0.0, "tight": 3.5, "normal": 8.0, "wide": 18.0}
_SHORTEST_ARROW, _HEAD_ALONE = 10.5, 6.5
_LEAST_GAP = 2.5
_TURN = 5.5
_LANE = 6.5
_MOST_LANES = 6
_FORK = 9.0
_LOOP = 14.0


@frozen
class Trims:
    """The heights that arrows turned out to use, where that is less than they claimed."""

    margins: Mapping[tuple[Block, int], float] = field(default_factory=dict)
    """By side."""
    gaps: Mapping[tuple[Block, int], float] = field(default_factory=dict)
    """By the number of the gap."""


def label_width(density: Density, context: Context) -> float:
    return (1.5 if density.flat else 1) * (70, 56, 46, 38, 32, 24)[density.wrap] * context.unit


class Room:
    def __init__(
        self, tree: Tree, context: Context, density: Density, askew: frozenset[str], trims: Trims
    ) -> None:
        document, wiring = tree.document, tree.wiring
        self._blocks, self._wiring = tree.blocks, wiring
        self._context, self._density, self._askew, self._trims = context, density, askew, trims
        self.margins: defaultdict[Block, list[float]] = defaultdict(lambda: [0.0] * 4)
        """What must stay free around a block, beyond its captions."""
        self.reach: defaultdict[Block, float] = defaultdict(float)
        """How far right of a block's middle the label of an upright arrow extends."""
        self._claim_lanes()
        for edge in document.edges:
            if edge.label or edge.id not in wiring.wires or wiring.prongs or wiring.hosts:
                self._claim_beside(edge)
        for overlay in document.overlays:
            self._claim_around(overlay)
        for (block, side), used in trims.margins.items():
            self.margins[block][side] = used

    def gaps(self, block: Block, sizes: Sizes, axis: int) -> list[Gap]:
        wanted, abut, gaps = block.gap, _are_lanes(block, axis), []
        for number, (before, after) in enumerate(pairwise(block.members(axis))):
            margins = sizes[before].margins[axis + 2] + sizes[after].margins[axis]
            wires = self._wiring.across_gap.get((block, axis, number))
            if not isinstance(wanted, str):
                needed = 0.0 if abut else self.for_labels(wires or [], axis)
                for member, side in ((before, axis + 2), (after, axis)) if needed else ():
                    needed += _caption(member, sizes[member], side)
                gaps.append(Gap(max(margins + wanted, needed), 0.0))
                continue
            plain = _PLAIN_GAPS[wanted] * self._scale(axis) / (2 if abut else 1)
            plain = max(plain, min(_PLAIN_GAPS[wanted], _LEAST_GAP) * (self._density.rise < 1))
            if abut or not wires:
                is_free = wanted in ("normal", "wide") and not abut
                gaps.append(Gap(margins + plain, 0.6 * plain if is_free else 0.0))
                continue
            needed = self.for_arrows(wires, axis, wanted)
            if axis == Y:
                needed = min(needed, self._trims.gaps.get((block, number), needed))
            for member, side in ((before, axis + 2), (after, axis)):
                needed += self.margins[member][side] + _caption(member, sizes[member], side)
            give = (32 if axis == X else 14) * self._context.unit * (wanted in ("normal", "wide"))
            gaps.append(Gap(max(margins + min(plain, 5.0), needed), give, wired=True))
        return gaps

    def _scale(self, axis: int) -> float:
        spacing, rise = self._density.spacing, self._density.rise
        return self._context.unit * (min(spacing, 1) * rise if axis == Y and rise != 1 else spacing)

    def for_arrows(self, wires: list[Wire], axis: int, wanted: str) -> float:
        """The gap that these arrows need to run, turn and be labelled in."""
        rise, unit = self._density.rise if axis == Y else 1.0, max(1.0, self._context.unit)
        usual = (17 if axis == X else 14) * {"normal": 1, "wide": 1.6}.get(wanted, 0)
        shortest = _HEAD_ALONE + (_SHORTEST_ARROW - _HEAD_ALONE) * rise * (wanted != "none")
        arrow = max(shortest * unit, usual * self._scale(axis))
        trunks = {
            wire.source if wire.fans_out else wire.target
            for wire in wires
            if wire.edge.style != "straight"
            and not wire.is_beam
            and (wire.in_fan or wire.edge.id in self._askew or not wire.facing)
        }
        turning = _TURN * min(len(trunks), _MOST_LANES)
        needed = max(arrow, _SHORTEST_ARROW - 2 if trunks else 0) + turning
        for wire in wires:
            if wire.edge.style == "block":
                needed = max(needed, 20 * self._context.unit * clamp(self._density.spacing, 0.7, 1))
            elif wire.edge.style != "elbow" and wire.in_fan:
                needed = max(needed, (1.3 if axis == X else 1.1) * (arrow + _TURN))
            if all(wire.edge.head_shapes):
                needed = max(needed, arrow + 5)
            needed = max(needed, shortest_length(wire.edge, self._context) + turning)
            if wire.edge.id in self._wiring.hosts:
                needed = max(needed, arrow + _TURN + turning)
            if wire.edge.label:
                needed = max(needed, self._label(wire.edge)[axis] + 3 + 5 * rise + 1.4 * turning)
        return needed

    def for_labels(self, wires: list[Wire], axis: int) -> float:
        """The least gap in which the labels of straight arrows cover neither end."""
        edges = (wire.edge for wire in wires if wire.facing and wire.edge.label)
        return max((self._label(edge)[axis] + (6, 2)[axis] for edge in edges), default=0.0)

    def _label(self, edge: Edge) -> Pair:
        label = edge_label(edge, self._context, label_width(self._density, self._context))
        return (label.box.width, label.box.height) if label else (0.0, 0.0)

    def _claim(self, block: Block, side: Side, needed: float) -> None:
        self.margins[block][side] = max(self.margins[block][side], needed)

    def _claim_lanes(self) -> None:
        lanes: defaultdict[tuple[Block, Side], dict[str, float]] = defaultdict(dict)
        for passage in self._wiring.passages:
            edge = passage.wire.edge
            width = _LANE + edge_look(edge, self._context).thickness - 1
            width += 6 * (edge.style == "curve")
            if edge.label and passage.wire.lane is not None:
                width += self._label(edge)[passage.side % 2] + 2
            for block in passage.blocks:
                lanes[block, passage.side][edge.id] = width
        for (block, side), widths in lanes.items():
            self.margins[block][side] += 2 + sum(sorted(widths.values())[-_MOST_LANES:])

    def _claim_beside(self, edge: Edge) -> None:
        ends = self._context.document.ends_of(edge)
        source, target = (end_of(end, self._blocks) for end in ends)
        wire = self._wiring.wires.get(edge.id)
        if (side := self._wiring.stubs.get(edge.id)) is not None:
            length = max(STUB_LENGTH * self._context.unit, shortest_length(edge, self._context))
            self._claim(source.block, side, length + 2 + self._label(edge)[side % 2])
        elif source.block is target.block and ends == (edge.start, edge.end):
            asked = edge.from_side or edge.to_side
            in_column = source.block.parent and source.block.parent.axis == Y and not source.part
            side = SIDES[asked] if asked else Side.RIGHT if in_column else Side.TOP
            self._claim(source.block, side, _LOOP + self._label(edge)[side % 2])
        if wire and (edge.id in self._wiring.prongs or edge.id in self._wiring.hosts):
            self._claim_fork(wire)
        if wire and edge.label and wire.lane is None and _are_lanes(wire.within, wire.axis):
            side = Side.facing(wire.axis, wire.forwards)
            self._claim(source.block, side, self._label(edge)[wire.axis])
        if wire and wire.facing and wire.axis == Y and edge.label:
            block = target.block if wire.fans_out else source.block
            self.reach[block] = max(self.reach[block], self._label(edge)[X] + 4)

    def _claim_fork(self, wire: Wire) -> None:
        """Prongs part, and a residual branches off, inside the frame of the node that they feed."""
        edge, wiring = wire.edge, self._wiring
        is_target = edge.from_at is None or edge.id not in wiring.prongs
        block = (wire.target if is_target else wire.source).block
        around = block.lineage()[len(wire.within.lineage()) : -1]
        is_framed = any(group.framed for group in around)
        asked = edge.to_side if is_target else edge.from_side
        if asked or (wire.facing and is_framed):
            side = SIDES[asked] if asked else Side.facing(wire.axis, wire.forwards != is_target)
            family = wiring.prongs.get(edge.id, (edge.id,))
            # A slightly thicker prong has a shorter shaft, and moves nothing.
            needed = max(_FORK * self._context.unit, shortest_length(edge, self._context) - 2)
            needed += _LANE * (len(family) > 1 and not wiring.hosts.isdisjoint(family))
            self._claim(block, side, needed)

    def _claim_around(self, overlay: Overlay) -> None:
        needed = overlay_margins(overlay, self._context)
        spanned = overlay.of[:1] if overlay.kind == "zoom" else overlay.of
        members = list(dict.fromkeys(end_of(name, self._blocks).block for name in spanned))
        lineages = [member.lineage() for member in members]
        forks = (level for level in zip(*lineages, strict=False) if len(set(level)) > 1)
        fork = next(forks, None)
        for number, member in enumerate(members):
            for side in Side:
                if fork and fork[0].parent and fork[0].parent.axis == side % 2:
                    outermost = (max if side >= 2 else min)(block.index for block in fork)
                    if fork[number].index != outermost:
                        continue
                self._claim(member, side, needed[side])


def _are_lanes(block: Block, axis: int) -> bool:
    """Framed lanes stand close, and arrows and labels find their room inside them."""
    is_lanes = isinstance(block.node, Group) and block.node.kind == "lanes" and axis == block.axis
    return is_lanes and all(lane.framed for lane in block.children)


def _caption(block: Block, sized: Sized, side: int) -> float:
    """The part of a margin that an arrow cannot run through. Overhanging captions are no bar."""
    node = block.node
    if not node or not sized.sprite or (side % 2 == X and not (node.left, "", node.right)[side]):
        return 0.0
    return sized.sprite.margins[side]
