"""Draws plots, pictures and the like larger where their panels have room to spare."""

from dataclasses import replace

from figloom.core.geometry import X, Y
from figloom.diagram.layout.blocks import Block
from figloom.diagram.layout.sizes import Sizes
from figloom.diagram.layout.solving import Plan, Solution, constrain, solve_across, solve_down
from figloom.diagram.leaves.leaf import Leaf

_LEAST, _MOST = 1.12, 1.45
_SHARES = (0.55, 0.85)
"""Of the spare width and height, how much the glyphs may take."""


def with_glyphs_grown(plan: Plan, solution: Solution) -> tuple[Plan, Solution]:
    """No panel grows higher by it, and glyphs that were alike stay so."""
    sizing = plan.sizing
    if solution.density.wrap or solution.density.rise < 1:
        return plan, solution
    glyphs = [block for block in sizing.tree.blocks.values() if _scales(block)]
    kin = {block: (type(block.node), getattr(block.node, "size", "")) for block in glyphs}
    scales: dict[tuple[type, str], float] = {}
    for block in glyphs:
        most = min(1 + _growth(block, sizing.sizes, solution, axis) for axis in (X, Y))
        scales[kin[block]] = min(most, scales.get(kin[block], _MOST))
    cuts = {
        block: solution.sprites[block.name].cut._replace(scale=round(scales[kin[block]], 2))
        for block in glyphs
        if scales[kin[block]] >= _LEAST
    }
    if not cuts:
        return plan, solution
    larger = sizing.under(replace(sizing.setting, cuts=cuts))
    across = constrain(larger, X, page=plan.width)
    if across.length > plan.width:
        return plan, solution
    wider = solve_across(larger, across, plan.width)
    grown = solve_down(wider)
    panels = (block for block in grown.rects if block.framed or not block.parent)
    is_no_higher = all(grown.rects[b].height <= solution.rects[b].height + 0.5 for b in panels)
    return (wider, grown) if is_no_higher else (plan, solution)


def _scales(block: Block) -> bool:
    node = block.node
    return isinstance(node, Leaf) and node.scales and not (node.width or node.height)


def _growth(glyph: Block, sizes: Sizes, solution: Solution, axis: int) -> float:
    """As a share of its size."""
    block, spare = glyph, 0.0
    while block.parent and not block.framed:
        parent = block.parent
        if not parent.runs_along(axis) and not parent.table:
            inner = sizes[parent].size[axis] - sum(sizes[parent].padding[axis::2])
            spare += inner - sizes[block].extent(axis)
        block = parent
    if not block.framed:
        return 0.0
    spare += solution.rects[block].size(axis) - sizes[block].size[axis]
    return _SHARES[axis] * spare / _glyph_length(block, sizes, axis)


def _glyph_length(block: Block, sizes: Sizes, axis: int) -> float:
    if not block.children:
        return sizes[block].size[axis] if _scales(block) else 0.0
    lengths = [_glyph_length(member, sizes, axis) for member in block.members(axis)]
    return sum(lengths) if block.runs_along(axis) else max(lengths)
