"""The blocks on one axis as a network, bound by nesting and order alone."""

from itertools import pairwise
from typing import NamedTuple

from figloom.diagram.layout.blocks import Block
from figloom.diagram.layout.fans import find_fans, is_bar
from figloom.diagram.layout.network import Mark, Network
from figloom.diagram.layout.sizes import insets
from figloom.diagram.layout.sizing import Sizing
from figloom.diagram.layout.wiring import End
from figloom.diagram.leaves.box import BoxNode


class Marks(NamedTuple):
    low: Mark
    middle: Mark
    high: Mark

    @property
    def rigid(self) -> bool:
        return self.low.position == self.high.position


class Axis:
    """Relations, memory and taste are added to it in that order, and then it is placed."""

    def __init__(self, sizing: Sizing, axis: int) -> None:
        self.axis, self.tree, self.sizes = axis, sizing.tree, sizing.sizes
        self.network = Network()
        self.marks: dict[Block, Marks] = {}
        self.twins: dict[Block, list[Block]] = {}
        """Blocks that a rule gives the same size."""
        self.anchored: set[Block] = set()
        """Blocks with which something else was aligned."""
        self.ruled: set[Block] = set()
        """Blocks whose middle must be where its mark is."""
        self.tight: set[Block] = set()
        """Blocks that are held to their least size."""
        self.between: dict[Block, list[Mark]] = {}
        """The steps of loops, each with the marks that it should stand midway between."""
        wires = self.tree.wiring.wires.values()
        self.wires = [wire for wire in wires if wire.facing and wire.axis != axis]
        """Those that are straight if their ends line up on this axis."""
        self.fans = find_fans(self.wires)
        self.bars = {fan.hub.block for fan in self.fans if is_bar(fan, self.sizes, axis)}
        """Boxes that grow to span their arrows, or to match a group or glyph."""
        self._find_twins()
        self._bind(self.tree.root)
        self.origin, self.end = self.network.mark(), self.network.mark()
        self._contain(self.origin, self.end, self.tree.root)
        self.network.settle()

    @property
    def length(self) -> float:
        return self.network.earliest(self.end)

    def size(self, block: Block) -> float:
        return self.sizes[block].size[self.axis]

    def least(self, block: Block, network: Network | None = None) -> float:
        """Its size, or more if what it holds is bound further apart."""
        marks = self.marks[block]
        if marks.rigid:
            return self.size(block)
        return (network or self.network).least_distance(marks.low, marks.high, self.size(block))

    def inner(self, block: Block) -> tuple[Mark, Mark]:
        """Where a group's members may begin and end."""
        before, after = insets(block, self.sizes, self.axis)
        return self.marks[block].low.shifted(before), self.marks[block].high.shifted(-after)

    def marks_of(self, end: End) -> Marks:
        """Of a block, or of one of its parts."""
        block, sprite = end.block, self.sizes[end.block].sprite
        self.anchored.add(block)
        if not end.part or not sprite:
            return self.marks[block]
        part = sprite.parts[end.part]
        start = self.marks[block].middle.shifted(-self.size(block) / 2)
        places = (part[self.axis], part.middle(self.axis), part[self.axis + 2])
        return Marks(*map(start.shifted, places))

    def _find_twins(self) -> None:
        for twins, axis in self.tree.twins:
            if axis == self.axis:
                self.twins.update(dict.fromkeys(twins, twins))
        for block, twins in self.twins.items():
            if all(isinstance(twin.node, BoxNode) for twin in twins):
                if not self.bars.issuperset(twins):
                    self.bars.discard(block)
            elif not block.children and self.sizes[block].stretches:
                self.bars.add(block)

    def _is_elastic(self, block: Block, is_stretched: bool) -> bool:
        if block.children or block.span(self.axis):
            return bool(block.children) or not block.is_tight(self.axis)
        is_asked = is_stretched or block in self.bars or block in self.twins
        return is_asked and self.sizes[block].stretches

    def _bind(self, block: Block, is_stretched: bool = False) -> Marks:
        axis, network, sized = self.axis, self.network, self.sizes[block]
        middle, half = network.mark(), sized.size[axis] / 2
        if not self._is_elastic(block, is_stretched):
            marks = self.marks[block] = Marks(middle.shifted(-half), middle, middle.shifted(half))
            return marks
        marks = self.marks[block] = Marks(network.mark(), middle, network.mark())
        network.require(marks.low, middle, half)
        network.require(middle, marks.high, half)
        if not (members := block.members(axis)):
            return marks
        low, high = self.inner(block)
        in_sequence = block.runs_along(axis)
        fills = block.align == "stretch"
        bound = [self._bind(m, (fills or m.is_divider) and not in_sequence) for m in members]
        for member in dict.fromkeys((members[0], members[-1])) if in_sequence else members:
            self._contain(low, high, member)
        if in_sequence:
            for (before, after), gap in zip(pairwise(bound), sized.gaps[axis], strict=True):
                network.require(before.high, after.low, gap.least)
        for line in block.children if members is block.slots else ():
            margins = self.sizes[line].margins
            start = marks.low.shifted(sized.padding[axis] + margins[axis])
            end = marks.high.shifted(-sized.padding[axis + 2] - margins[axis + 2])
            self.marks[line] = Marks(start, middle, end)
        return marks

    def _contain(self, low: Mark, high: Mark, block: Block) -> None:
        marks, margins = self.marks[block], self.sizes[block].margins
        self.network.require(low, marks.low, margins[self.axis])
        self.network.require(marks.high, high, margins[self.axis + 2])
