"""When a straight arrow costs more balance than it is worth."""

from figloom.core.geometry import X
from figloom.diagram.layout.blocks import Block
from figloom.diagram.layout.sizes import Sizes, shows

_ALIKE = 0.7
_MOST_PULL_IN_A_PANEL = 0.22
_MOST_PULL_ON_A_BAND = 0.05
"""Both are shares of the longer line."""


def is_lopsided(one: Block, other: Block, within: Block, sizes: Sizes, axis: int) -> bool:
    """Whether lining two blocks up would crowd the line that holds either into one end."""
    if within.slots:
        return False
    depth = len(within.lineage())
    pairs = [(block, block.lineage()[depth]) for block in (one, other)]
    short, long = sorted(sizes[line].size[axis] for _, line in pairs)
    if (axis == X or short < _ALIKE * long) and all(shows(line, sizes) for _, line in pairs):
        first, second = (_offset(block, line, sizes, axis) for block, line in pairs)
        if abs(first - second) > _MOST_PULL_IN_A_PANEL * long:
            return True
    if short < _ALIKE * long:
        return False
    # Bands of like length both fill the page, and an arrow to a panel may bend to allow that.
    if axis != X or not (one.framed or other.framed) or any(a is b for a, b in pairs):
        return False
    first, second = (
        _offset(block, line, sizes, axis) / sizes[line].size[axis] for block, line in pairs
    )
    slide = max(sizes[block].size[axis] / sizes[line].size[axis] for block, line in pairs) / 2
    return abs(first - second) - slide > _MOST_PULL_ON_A_BAND


def _offset(block: Block, outer: Block, sizes: Sizes, axis: int) -> float:
    """From the middle of a group to that of something in it, if nothing pulled at either."""
    parent = block.parent
    if block is outer or not parent:
        return 0.0
    offset = _offset(parent, outer, sizes, axis)
    if parent.axis == axis and not parent.table:
        steps = [sizes[child].size[axis] for child in parent.children]
        gaps = [gap.least for gap in sizes[parent].gaps[axis]]
        before = sum(steps[: block.index]) + sum(gaps[: block.index])
        offset += before + (sizes[block].size[axis] - sum(steps) - sum(gaps)) / 2
    return offset
