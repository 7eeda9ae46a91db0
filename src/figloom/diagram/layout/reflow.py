"""Chooses where to break rows that cannot fit the print width, keeping their reading order."""

from collections.abc import Container
from itertools import pairwise
from math import ceil

from figloom.core.geometry import X, Y
from figloom.diagram.layout.blocks import Block
from figloom.diagram.layout.sizes import Sizes
from figloom.diagram.layout.structure import Break, is_a_hung_row

_MOST_IN_A_COLUMN = 6


def reflow(block: Block, sizes: Sizes, width: float, wired: Container[Block]) -> dict[str, Break]:
    """The next breaks that bring a block towards a width, by the names of the blocks."""
    sized = sizes[block]
    if sized.extent(X) <= width or not block.children:
        return {}
    inner = width - sum(sized.margins[X::2]) - sum(sized.padding[X::2])
    if block.slots and block.owner and block.owner.kind != "lanes" and len(block.slots) > 1:
        if block.owner.wrap and is_a_hung_row(block):
            return {block.name: Break(ceil(len(block.slots) / ceil(sized.size[X] / max(inner, 1))))}
        if not block.owner.wrap or (not block.node and block.owner.kind == "grid"):
            return {}
        if _is_a_table(block, wired):
            return {}
        columns = min(len(block.slots) - 1, int(len(block.slots) * inner / sized.size[X]))
        return {block.name: Break(columns=max(1, columns))}
    if block.slots or block.axis == Y or len(block.children) == 1:
        lines = block.slots if len(block.slots) == 1 else [] if block.slots else [block]
        found = (reflow(child, sizes, inner, wired) for line in lines for child in line.children)
        return {name: each for breaks in found for name, each in breaks.items()}
    inside = _reflow_widest(block, sizes, inner, wired)
    if inside or (block.owner and not block.owner.wrap):
        return inside
    return {block.name: _break_row(block, sizes, inner)}


def room_for(block: Block, sizes: Sizes, width: float) -> float:
    """What the frames around a block, and all that stands beside it, leave of a width."""
    for outer, inner in pairwise(block.lineage()):
        sized = sizes[outer]
        width -= sum(sized.margins[X::2])
        if outer.axis == X:
            width -= sum(sizes[each].size[X] for each in outer.children if each is not inner)
            width -= sized.all_gaps(X)
        width -= sum(sized.padding[X::2])
    return max(width, 0.0)


def _is_a_table(grid: Block, wired: Container[Block]) -> bool:
    """Its author's columns mean something if arrows run between its rows, or a place is empty."""
    if not (grid.owner and grid.owner.kind == "grid" and grid.owner.columns):
        return False
    cells = (cell.node for line in grid.children for cell in line.children)
    return grid in wired or grid.owner.ordered or any(c and c.kind == "spacer" for c in cells)


def _reflow_widest(
    row: Block, sizes: Sizes, inner: float, wired: Container[Block]
) -> dict[str, Break]:
    """A child that takes most of a row gives way, so that the row itself can stay."""
    widest = max(row.children, key=lambda child: sizes[child].extent(X))
    left = inner - (sizes[row].size[X] - sum(sizes[row].padding[X::2]) - sizes[widest].extent(X))
    return reflow(widest, sizes, left, wired) if left > 0.6 * inner else {}


def _break_row(row: Block, sizes: Sizes, inner: float) -> Break:
    widths = [sizes[child].extent(X) for child in row.children]
    count = len(widths)
    if not any(child.children for child in row.children) and max(widths) < 2 * min(widths):
        # Like steps read best in columns, with a little room left to wrap them less.
        columns = ceil(count / max(2, len(_fill_lines(row, sizes, 0.78 * inner))))
        is_grid = columns > 2 or count > _MOST_IN_A_COLUMN
        return Break(columns=columns) if is_grid else Break(lines=(1,) * count)
    lines = _fill_lines(row, sizes, inner)
    # The narrowest limit that needs no more lines gives lines of even length.
    low, high = 0.0, inner
    while high - low > 1:
        limit = (low + high) / 2
        trial = _fill_lines(row, sizes, limit)
        if len(trial) <= len(lines):
            lines, high = trial, limit
        else:
            low = limit
    return Break(lines=tuple(lines) if len(lines) > 1 else (ceil(count / 2), count // 2))


def _fill_lines(row: Block, sizes: Sizes, limit: float) -> list[int]:
    first, *rest = (sizes[child] for child in row.children)
    lines, length = [1], first.margins[X] + first.size[X]
    for child, gap in zip(rest, sizes[row].gaps[X], strict=True):
        length += gap.least + child.size[X]
        if length + child.margins[X + 2] > limit:
            lines.append(0)
            length = child.margins[X] + child.size[X]
        lines[-1] += 1
    return lines
