"""Measures blocks from the leaves up, and makes siblings match."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import field, replace
from math import ceil, inf

from figloom.core.frozen import frozen
from figloom.core.geometry import Pair, X, Y
from figloom.diagram.layout.blocks import Block
from figloom.diagram.layout.measure import (
    NATURAL,
    Contexts,
    Cut,
    Density,
    MeasuringContext,
    Sprite,
    measure,
)
from figloom.diagram.layout.network import PLAY
from figloom.diagram.layout.room import Room, Trims
from figloom.diagram.layout.sizes import Sized, Sizes, abreast, line_insets
from figloom.diagram.layout.tree import Tree
from figloom.diagram.leaves.box import BoxNode
from figloom.diagram.leaves.leaf import LONGEST_LINE, Leaf
from figloom.diagram.spec.document import Node

_WRAPS = ((72, 0.8), (56, 0.65), (44, 0.52), (32, 0.42), (0, 0.3))
"""From wrap 1 on: the width to wrap to, but no less than this share of the natural width."""
HARDEST_WRAP = len(_WRAPS)
_HIGH_SHAPES = {"trapezoid-left": "funnel", "trapezoid-right": "funnel", "cylinder": "store"}
_LONG_BOX = 114.0
_WIDTH_STEP = 6.0
"""Where there is room, box widths are multiples of this, so that many come out equal."""


@frozen
class Setting:
    """All that a tree's sizes follow from. The search for a fit varies this, and nothing else."""

    density: Density
    wraps: Mapping[Block, int] = field(default_factory=dict)
    """Where words are wrapped otherwise than the density says."""
    cuts: Mapping[Block, Cut] = field(default_factory=dict)
    boxes: Mapping[Block, Pair] = field(default_factory=dict)
    """Leaves whose size is settled."""
    floors: Mapping[tuple[Block, int], float] = field(default_factory=dict)
    """Least sizes, by axis."""
    askew: frozenset[str] = frozenset()
    """Arrows whose ends face each other, but turned out not to line up."""
    trims: Trims = field(default_factory=Trims)


@frozen
class Sizing:
    tree: Tree
    contexts: Contexts
    setting: Setting
    sizes: Sizes
    room: Room

    @property
    def context(self) -> MeasuringContext:
        return self.contexts.at(self.setting.density)

    def extent(self, axis: int) -> float:
        return self.sizes[self.tree.root].extent(axis)

    def under(self, setting: Setting) -> "Sizing":
        return size_tree(self.tree, self.contexts, setting)


def size_tree(tree: Tree, contexts: Contexts, setting: Setting) -> Sizing:
    sizer = _Sizer(tree, contexts, setting)
    sizer.size_all()
    return Sizing(tree, contexts, replace(setting, wraps=sizer.wraps), sizer.sizes, sizer.room)


def relaxed(sizing: Sizing, groups_too: bool) -> Sizing:
    """With the wrapping undone wherever it saves no width, because something else is wider."""
    sizer, root = _Sizer(sizing.tree, sizing.contexts, sizing.setting), sizing.tree.root
    sizer.size_all()
    sizer.relax(root, sizer.sizes[root].size[X], groups_too)
    return sizing.under(replace(sizing.setting, wraps=sizer.wraps))


def is_cramped(sizing: Sizing) -> bool:
    """Whether wrapping has squeezed some label into a tower of single words."""
    context = sizing.context
    return any(
        sprite.height > sprite.width
        and sprite.height - measure(block.node, context).height > 2.5 * context.type_size
        for block, sized in sizing.sizes.items()
        if block.node and (sprite := sized.sprite) and is_plain_box(block, sized)
    )


class _Sizer:
    def __init__(self, tree: Tree, contexts: Contexts, setting: Setting) -> None:
        self._tree, self._setting, self._density = tree, setting, setting.density
        self._context = contexts.at(setting.density)
        self.room = Room(tree, self._context, setting.density, setting.askew, setting.trims)
        self.sizes: dict[Block, Sized] = {}
        self.wraps = dict(setting.wraps)
        self._floors = dict(setting.floors)
        self._exact: set[tuple[Block, int]] = set()

    def size_all(self) -> None:
        self._size(self._tree.root)
        for twins, axis in self._tree.twins:
            keys = [(block, axis) for block in twins]
            sizes = [max(self.sizes[b].size[axis], self._floors.get((b, axis), 0)) for b in twins]
            given = [self.sizes[b].size[axis] for b in twins if b.node and b.node.length(axis)]
            self._floors.update(dict.fromkeys(keys, given[0] if given else max(sizes)))
            self._exact.update(keys if given else ())
        if self._tree.twins:
            self._size(self._tree.root)

    def relax(self, block: Block, width: float, groups_too: bool) -> None:
        inner = width - sum(self.sizes[block].padding[X::2])
        for child in block.children:
            if block.runs_along(X) or (child.children and not groups_too):
                self.relax(child, self.sizes[child].size[X], groups_too)
                continue
            for wrap in range(self._wrap(child) + 1):
                self.wraps.update(dict.fromkeys(child.walk(), wrap))
                self._size(child)
                beside = [child] if child.children else block.children
                if abreast(beside, self.sizes, X) <= inner + 0.01:
                    break
            if wrap:
                self.relax(child, inner - sum(self.sizes[child].margins[X::2]), groups_too)

    def _size(self, block: Block) -> None:
        if block.children:
            self._size_group(block)
        elif block.node:
            self._size_leaf(block, block.node)
        sized = self.sizes[block]
        for axis in (X, Y) if self._floors or block.span(X) or block.span(Y) else ():
            if sized.stretches and not block.is_tight(axis):
                sized.size[axis] = max(sized.size[axis], self._floors.get((block, axis), 0.0))
            elif block.node and sized.stretches:
                sized.size[axis] = max(sized.size[axis], block.node.length(axis))
        if block in self.room.reach:
            # Over or under a row, the label may reach to the middle of the next in that row.
            row = block.parent
            has_next = row is not None and row.axis == X and block is not row.children[-1]
            overhang = self.room.reach[block] - sized.size[X] * (0.9 if has_next else 0.5)
            sized.margins[X + 2] = max(sized.margins[X + 2], overhang)

    def _size_group(self, block: Block) -> None:
        """One that was given a width wraps its words harder, until it fits."""
        width = block.node.length(X) if block.node else 0.0
        while True:
            for child in block.children:
                self._size(child)
            for line in block.slots or [block]:
                self._match(line)
            self._enclose(block)
            wrap = self._wrap(block) + 1
            if not width or self.sizes[block].size[X] <= width or wrap > HARDEST_WRAP:
                return
            self.wraps.update({inner: max(wrap, self._wrap(inner)) for inner in block.walk()})

    def _size_leaf(self, block: Block, node: Node) -> None:
        cut = self._setting.cuts.get(block)
        sprite = self._chosen(block, node) if cut is None else measure(node, self._context, cut)
        box = list(self._setting.boxes.get(block, ()))
        sized = self._dress(block, sprite)
        if box:
            sized.size = box
        elif self._is_even(block, X) and self._density.spacing >= 1 and not self._wrap(block):
            is_large = getattr(node, "size", "") == "large"
            breadth = 0.0 if is_large else min(self._density.breadth, 0.4 * sprite.width)
            sized.size[X] = ceil((sprite.width + breadth) / _WIDTH_STEP) * _WIDTH_STEP
        if self._floors:
            ruled = [self._ruled(block, axis) for axis in (X, Y)]
            if any(ruled[axis] and abs(ruled[axis] - sized.size[axis]) > PLAY for axis in (X, Y)):
                cut = sprite.cut._replace(width=ruled[X], height=ruled[Y])
                self._dress(block, measure(node, self._context, cut))

    def _ruled(self, block: Block, axis: int) -> float:
        """The size to draw a leaf at for a rule's sake, if stretching it will not do."""
        must_be_drawn = (block, axis) in self._exact or not self.sizes[block].stretches
        is_free = must_be_drawn and not block.is_tight(axis)
        return round(self._floors.get((block, axis), 0.0), 2) if is_free else 0.0

    def _chosen(self, block: Block, node: Node) -> Sprite:
        context, density, wrap = self._context, self._density, self._wrap(block)
        scales = isinstance(node, Leaf) and node.scales
        cut = Cut(scale=density.glyphs) if scales and density.glyphs != 1 else NATURAL
        natural = measure(node, context, cut)
        if wrap:
            width, share = _WRAPS[wrap - 1]
            breadth = natural.width + natural.margins.left + natural.margins.right
            limit = round(max(width * context.unit, share * breadth), 2)
            return natural if breadth <= limit else measure(node, context, cut._replace(wrap=limit))
        in_column = block.parent is not None and block.parent.axis == Y
        is_listed = density.unwrap and in_column and isinstance(node, BoxNode)
        if _outer_height(natural) > 2 * context.type_size and (is_listed or density.flat):
            longest = round(LONGEST_LINE * context.unit, 2)
            cut = cut._replace(wrap=longest, caption=0.6 * longest * density.flat)
            if _outer_height(wide := measure(node, context, cut)) < _outer_height(natural):
                return wide
        return natural

    def _dress(self, block: Block, sprite: Sprite | None) -> Sized:
        if sprite:
            size, margins = [sprite.width, sprite.height], list(sprite.margins)
            sized = Sized(sprite, size, margins, list(sprite.padding), [[], []])
        else:
            sized = Sized(None, [0.0, 0.0], [0.0] * 4, [0.0] * 4, [[], []])
        for side, claimed in enumerate(self.room.margins.get(block, ())):
            sized.margins[side] += claimed
        self.sizes[block] = sized
        return sized

    def _enclose(self, block: Block) -> None:
        for slot in block.slots:
            across = 1 - block.axis
            self._dress(slot, None).size[across] = abreast(slot.children, self.sizes, across)
        gaps = [
            self.room.gaps(block, self.sizes, axis) if block.runs_along(axis) else []
            for axis in (X, Y)
        ]
        inner = [
            self._content(block, axis, sum(gap.least for gap in gaps[axis])) for axis in (X, Y)
        ]
        sized = self._dress(block, self._frame(block, block.node, inner[X]) if block.node else None)
        sized.gaps = gaps
        for axis in (X, Y):
            padded = sized.padding[axis] + inner[axis] + sized.padding[axis + 2]
            sized.size[axis] = max(sized.size[axis], padded)

    def _frame(self, block: Block, node: Node, inner: float) -> Sprite:
        if block in self._setting.cuts:
            return measure(node, self._context, self._setting.cuts[block])
        sprite = measure(node, self._context)
        if sprite.width > inner + 20:
            # A long title wraps before it widens its frame much.
            share = (1, 0.8, 0.7, 0.6, 0.5, 0.4)[self._wrap(block)]
            inner = max(inner + 20, sprite.width * share) + 0.01
        elif sprite.width >= inner - 20 or sprite.height < 4 * self._context.type_size:
            return sprite
        return measure(node, self._context, Cut(round(inner, 2)))

    def _wrap(self, block: Block) -> int:
        return self.wraps.get(block, self._density.wrap)

    def _content(self, block: Block, axis: int, gaps: float) -> float:
        members, sizes = block.members(axis), self.sizes
        if not block.runs_along(axis):
            return abreast(members, sizes, axis, block.align)
        length = sum(sizes[member].size[axis] for member in members) + gaps
        length += sizes[members[0]].margins[axis] + sizes[members[-1]].margins[axis + 2]
        if members is block.slots:
            length += sum(line_insets(block, sizes, axis))
            length = max(length, *(sizes[line].extent(axis) for line in block.children))
        return length

    def _is_even(self, block: Block, axis: int) -> bool:
        """Whether it is a box that takes its size from those around it."""
        return is_plain_box(block, self.sizes[block]) and not block.is_tight(axis)

    def _match(self, block: Block) -> None:
        is_roomy = block.axis == X and self._density.spacing >= 1
        if is_roomy:
            self._level([child for child in block.children if child.framed], X, 0.7)
        boxes = [child for child in block.children if is_plain_box(child, self.sizes[child])]
        if len(boxes) < 2:
            return
        if block.axis == Y:
            self._rein_in(boxes)
            self._level(boxes, X, 0.45)
        else:
            for kin in _by_build(boxes):
                self._level(kin, Y, 0.6)
        if block.axis == Y and boxes[0].parent is block and self._density.rise >= 1:
            self._level(boxes, Y, 0.8)
        elif is_roomy:
            self._level(boxes, X, 0.78)

    def _rein_in(self, boxes: list[Block]) -> None:
        """One long label takes a second line before it widens all the boxes in its column."""
        *_, second, widest = sorted(boxes, key=lambda box: self.sizes[box].size[X])
        width, (own, height) = self.sizes[second].size[X], self.sizes[widest].size
        is_long = not self._density.breadth or own > _LONG_BOX * self._context.unit
        is_free = not (widest in self._setting.cuts or self._density.flat or widest.span(X))
        if widest.node and is_free and is_long and own > width + 3 * _WIDTH_STEP:
            narrower = measure(widest.node, self._context, Cut(round(width, 2)))
            taller = narrower.height - height
            fits = narrower.width <= width and taller < 1.5 * self._context.type_size
            if fits and (widest, X) not in self._floors:
                self._dress(widest, narrower)

    def _level(self, boxes: list[Block], axis: int, share: float) -> None:
        """Each box grows to the size of the largest of which it is at least this share."""
        level = inf
        free = (box for box in boxes if not box.is_tight(axis) and (box, axis) not in self._exact)
        for box in sorted(free, key=lambda box: -self.sizes[box].size[axis]):
            size = self.sizes[box].size
            if size[axis] < share * level:
                level = size[axis]
            if box not in self._setting.boxes:
                size[axis] = level


def is_plain_box(block: Block, sized: Sized) -> bool:
    node = block.node
    is_upright = isinstance(node, BoxNode) and not node.vertical and node.size != "small"
    return is_upright and sized.stretches


def _outer_height(sprite: Sprite) -> float:
    return sprite.margins.top + sprite.height + sprite.margins.bottom


def _by_build(boxes: list[Block]) -> list[list[Block]]:
    """Funnels, stores and large boxes are high by design, which is no measure for others."""
    kin: defaultdict[str, list[Block]] = defaultdict(list)
    for box in boxes:
        if isinstance(box.node, BoxNode):
            kin[_HIGH_SHAPES.get(box.node.shape, box.node.size)].append(box)
    return list(kin.values())
