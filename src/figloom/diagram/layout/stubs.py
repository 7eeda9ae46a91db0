"""Arrows with a free end: the side of its node on which each stands."""

from collections.abc import Iterator, Mapping

from figloom.core.geometry import Side, X
from figloom.diagram.layout.blocks import Block

STUB_LENGTH = 13.0


def stub_side(block: Block, leaves: bool, used: Mapping[Side, bool]) -> Side:
    """It carries on the flow through its node. `used` tells whether other arrows leave a side."""
    wishes = list(_wishes(block, leaves, used))
    return min(wishes, key=lambda side: (side in used, _is_crowded(block, side)))


def _wishes(block: Block, leaves: bool, used: Mapping[Side, bool]) -> Iterator[Side]:
    yield from (side.opposite for side, way in used.items() if way != leaves)
    axis = block.parent.axis if block.parent else X
    for forwards in (leaves, not leaves):
        yield from (Side.facing(axis, forwards), Side.facing(1 - axis, forwards))


def _is_crowded(block: Block, side: Side) -> bool:
    """Whether a caption or the next in its line stands on that side."""
    if has_caption(block, side):
        return True
    if not block.parent or block.parent.axis != side % 2:
        return False
    return block is not block.parent.children[-1 if side >= 2 else 0]


def has_caption(block: Block, side: Side) -> bool:
    node = block.node
    if node is None:
        return False
    is_named_below = bool(node.label) and not getattr(node, "holds_label", True)
    return bool((node.left, node.above, node.right, node.below or is_named_below)[side])
