"""Rules of taste: grids and like streams stand in step, and arrows run straight."""

from collections.abc import Container, Sequence
from itertools import pairwise

from figloom.core.geometry import X
from figloom.diagram.layout.axis import Axis
from figloom.diagram.layout.balance import is_lopsided
from figloom.diagram.layout.blocks import Block
from figloom.diagram.layout.fans import Fan
from figloom.diagram.layout.network import Mark, Spacing, coincide
from figloom.diagram.layout.sizes import shows
from figloom.diagram.layout.wiring import End

_PORT_INSET = 6.0


def align(bound: Axis, limit: float, page: float, settled: Container[Block] = ()) -> None:
    """Nothing is pushed past `limit`. Wide fans spread towards the `page`."""
    _Aligner(bound, limit, page, settled).align_all()


class _Aligner:
    def __init__(self, bound: Axis, limit: float, page: float, settled: Container[Block]) -> None:
        self._bound, self._limit, self._page, self._settled = bound, limit, page, settled
        self.axis, self.network, self.marks = bound.axis, bound.network, bound.marks
        self._budget = bound.length + max(24.0, (0.2 if self.axis == X else 0.15) * bound.length)
        self._groups = [block for block in bound.tree.root.walk() if block.children]
        self._fullest: dict[Block, float] = {}

    def align_all(self) -> None:
        for twin, (first, *_) in self._bound.twins.items():
            line = twin.parent
            if line and line is first.parent and not line.runs_along(self.axis):
                self._grant(coincide(self.marks[twin].low, self.marks[first].low), line)
        self._line_up_slots()
        self._line_up_streams()
        self._follow_arrows()

    def _middle(self, end: End) -> Mark:
        return self._bound.marks_of(end).middle

    def _largest(self, panel: Block) -> float:
        """The size up to which a panel still looks full."""
        if panel not in self._fullest:
            bound, parent, size = self._bound, panel.parent, self._bound.size(panel)
            most = size * max(1.0, self._page / bound.size(bound.tree.root))
            most += max(12.0, 0.15 * size)
            if parent and not parent.runs_along(self.axis):
                most = max(most, *(bound.size(each) for each in parent.children if each.framed))
            self._fullest[panel] = max(most, bound.least(panel))
        return self._fullest[panel]

    def _grant(self, spacings: Sequence[Spacing], within: Block, *ends: End) -> bool:
        """Alignment may cost a little room, but inflates no panel and makes no stairs of a row."""
        depth = len(within.lineage())
        around = (block for end in ends for block in end.block.lineage()[depth:] if block.framed)
        panels = {panel: self._largest(panel) + 0.01 for panel in around if not within.slots}

        def accept() -> bool:
            return all(self._bound.least(panel) <= most for panel, most in panels.items())

        high = self.marks[within].high
        if within.owner and within.owner.kind == "flow":
            ceilings = {self._bound.end.position: max(self._limit, self._bound.length)}
            granted = self.network.attempt(spacings, ceilings, accept)
            self._budget = max(self._budget, self._bound.length)
            return granted
        start, room = self.network.earliest(self.marks[within].low), self._room(within)
        if self._bound.ruled and self.network.earliest(high) > start + self._bound.size(within):
            # What it holds was pulled along by a rule, which has not made it any larger.
            start = self.network.earliest(high) - self._bound.least(within)
        ceilings = {
            high.position: max(start + room, self.network.earliest(high)) - high.offset,
            self._bound.end.position: max(min(self._limit, self._budget), self._bound.length),
        }
        return self.network.attempt(spacings, ceilings, accept)

    def _room(self, block: Block) -> float:
        """How large a block may grow: a little, or to the size of what stands abreast of it."""
        size = self._bound.size(block)
        room = size + max(20.0, 0.3 * size)
        if block.parent and not block.parent.runs_along(self.axis):
            return max(room, self._bound.size(block.parent))
        return room

    def _line_up_slots(self) -> None:
        for table in self._groups:
            if table.slots and not _is_flush(table):
                for line in table.members(self.axis):
                    cells = [self.marks[cell] for cell in line.children]
                    for a, b in pairwise(cell for cell in cells if cell.rigid):
                        self._grant(coincide(a.middle, b.middle), table)

    def _line_up_streams(self) -> None:
        """Neighbouring rows, or columns, that are built alike stand step by step."""
        for block in self._groups:
            owner = block.owner
            if block.runs_along(self.axis) or not owner or owner.kind == "flow" or _is_flush(block):
                continue
            for one, other in pairwise(block.children):
                if one.axis == other.axis == self.axis and _are_alike(one, other):
                    pairs = zip(one.children, other.children, strict=True)
                    steps = [coincide(self.marks[a].middle, self.marks[b].middle) for a, b in pairs]
                    self._grant([spacing for step in steps for spacing in step], block)

    def _follow_arrows(self) -> None:
        fans = self._bound.fans
        fanned = {wire for fan in fans for wire in fan.wires}
        for wire in sorted(self._bound.wires, key=lambda wire: wire.hops):
            if wire not in fanned and (wire.hops or not _is_flush(wire.within)):
                self._join(wire.source, wire.target, wire.within)
        for fan in fans:
            if all(end.block in self._settled for end in (fan.hub, *fan.spokes)):
                continue
            hub = fan.hub.block
            if hub in self._bound.bars or hub.framed or hub.span(self.axis) == "fill":
                for spoke in fan.spokes:
                    self._grant(self._opposite(spoke, fan.hub), fan.within, spoke, fan.hub)
            elif self._is_return_step(fan):
                self._bound.between[hub] = [self._middle(spoke) for spoke in fan.spokes]
            else:
                self._center(fan)

    def _is_return_step(self, fan: Fan) -> bool:
        """Binding such a step to the ends of its loop would keep them from spreading."""
        hub = fan.hub.block
        if fan.within.slots or any(wire.within is not hub.parent for wire in fan.wires):
            return False
        depth = len(fan.within.lineage())
        lines = [spoke.block.lineage()[depth] for spoke in fan.spokes]
        is_placed_last = all(self._bound.size(line) > self._bound.size(hub) for line in lines)
        return is_placed_last and len({wire.source.block is hub for wire in fan.wires}) > 1

    def _join(self, one: End, other: End, within: Block) -> None:
        is_settled = one.block in self._settled and other.block in self._settled
        if is_settled or is_lopsided(one.block, other.block, within, self._bound.sizes, self.axis):
            return
        small, large = sorted((one, other), key=lambda end: self._bound.size(end.block))
        if small.block in self._bound.bars:
            small, large = large, small
        # A step in a sequence should not be pulled to the middle of a whole panel.
        around = small.block.lineage()[len(within.lineage()) : -1]
        is_step = shows(large.block, self._bound.sizes) and any(
            group.runs_along(self.axis) and len(group.children) > 1 for group in around
        )
        slides = large.block in self._bound.bars or is_step
        centred = coincide(self._middle(small), self._middle(large))
        if slides or not self._grant(centred, within, one, other):
            self._grant(self._opposite(small, large), within, one, other)

    def _opposite(self, small: End, large: End) -> list[Spacing]:
        """The middle of one lies opposite the side of the other, so a port can slide to it."""
        marks, middle = self.marks[large.block], self._middle(small)
        if large.part:
            return coincide(middle, self._middle(large))
        inset = min(_PORT_INSET, self._bound.size(large.block) / 2)
        if large.block in self._bound.bars:
            inset = _PORT_INSET if small.part else self._bound.size(small.block) / 2
        return [(marks.low, middle, inset), (middle, marks.high, inset)]

    def _center(self, fan: Fan) -> None:
        network, hub = self.network, self._middle(fan.hub)
        spokes = sorted((self._middle(spoke) for spoke in fan.spokes), key=network.earliest)
        ends = (fan.hub, *fan.spokes)
        first, last, median = spokes[0], spokes[-1], spokes[len(spokes) // 2]
        if len(spokes) % 2 and self._grant(coincide(hub, median), fan.within, *ends):
            return
        spread = network.earliest(last) - network.earliest(first)
        tries = [network.least_distance(first, last), spread]
        if tries[0] > 0.3 * self._bound.length and self._page > 1.05 * self._bound.length:
            # The distance becomes rigid here, so it takes its share of the spare width now.
            tries.insert(0, tries[0] * min(1.25, self._page / self._bound.length))
        for apart in tries:
            halves = coincide(first.shifted(apart / 2), hub) + coincide(first.shifted(apart), last)
            if apart > 0 and self._grant(halves, fan.within, *ends):
                return
        if not (fan.hub.block.parent and fan.hub.block.parent.framed):
            any(self._grant(coincide(hub, spoke), fan.within, *ends) for spoke in spokes)


def _is_flush(block: Block) -> bool:
    """Whether the document asks for its members to line up by an edge."""
    return block.align in ("start", "end")


def _are_alike(one: Block, other: Block) -> bool:
    if len(one.children) != len(other.children) or len(one.children) < 2 or one.slots:
        return False
    kinds = [
        a.node and b.node and not (a.children or b.children) and a.node.kind == b.node.kind
        for a, b in zip(one.children, other.children, strict=True)
    ]
    return not other.slots and sum(map(bool, kinds)) > len(kinds) / 2
