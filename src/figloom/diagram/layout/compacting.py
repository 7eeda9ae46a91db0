"""Takes back the room that was kept for arrows which then went another way.

It only lowers what the arrows claim. The network is solved again, so every relation still holds.
"""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from figloom.core.geometry import Index, Rect, Side, X, Y
from figloom.diagram.layout.blocks import Block
from figloom.diagram.layout.room import Trims
from figloom.diagram.layout.sizes import shows
from figloom.diagram.layout.sizing import Sizing
from figloom.diagram.layout.solving import Plan, Solution, constrain, outer, solve_across

_WORTH_IT = 0.985
"""Of its height. A smaller gain does not pay for routing again."""
_BESIDE, _BEYOND = 12.0, 6.0
_HEAD_AND_TAIL = 8.0
_ARROW, _ARROW_IF_TALL = 16.0, 11.5


class Traffic(NamedTuple):
    """What routes, labels and overlays take, with the air around them."""

    level: Index[None]
    """What needs height."""
    upright: Index[None]
    """What needs width."""


def compacted(
    plan: Plan, solution: Solution, traffic: Traffic, is_tall: bool, may_shift: bool
) -> Plan | None:
    """None if nothing is gained. Only with `may_shift` does anything move across the page."""
    sizing = plan.sizing
    arrow = _ARROW_IF_TALL if is_tall else _ARROW * solution.density.rise
    trims = _trims(plan, solution, traffic, arrow)
    shifts = may_shift and any(side % 2 == X for _, side in trims.margins)
    if not shifts and _most_gained(sizing, trims) <= (1 - _WORTH_IT) * sizing.extent(Y):
        return None
    lower = sizing.under(replace(sizing.setting, trims=trims))
    if shifts:
        across = constrain(lower, X, page=plan.width)
        if across.length <= plan.width:
            return solve_across(lower, across, plan.width)
    return replace(plan, sizing=lower) if lower.extent(Y) < _WORTH_IT * sizing.extent(Y) else None


def _most_gained(sizing: Sizing, trims: Trims) -> float:
    room, wired = sizing.room, sizing.tree.wiring.across_gap
    gained = sum(room.margins[block][side] - used for (block, side), used in trims.margins.items())
    for (block, number), used in trims.gaps.items():
        gained += max(0.0, room.for_arrows(wired[block, Y, number], Y, str(block.gap)) - used)
    return gained


def _trims(plan: Plan, solution: Solution, traffic: Traffic, arrow: float) -> Trims:
    sizing = plan.sizing
    margins: dict[tuple[Block, int], float] = {}
    gaps: dict[tuple[Block, int], float] = {}
    reaches: dict[Block, Rect] = {}
    for block in reversed(list(sizing.tree.root.walk())):
        rect = outer(block, solution.sprites, solution.rects[block])
        if block.children and not shows(block, sizing.sizes):
            rect = Rect.around([rect, *(reaches[child] for child in block.children)])
        claims = list(sizing.room.margins.get(block, (0.0,) * 4))
        for side in (side for side in Side if claims[side]):
            if (used := _used_beside(rect, side, claims[side], traffic)) < claims[side]:
                claims[side] = margins[block, side] = used
        reaches[block] = rect.padded(claims)
        is_trimmed = block.axis == Y and block.owner and block.owner.gap != "wide"
        for number, (above, below) in enumerate(pairwise(block.children if is_trimmed else ())):
            if sizing.sizes[block].gaps[Y][number].wired:
                left, right = rect.left - _BESIDE, rect.right + _BESIDE
                strip = Rect(left, reaches[above].bottom, right, reaches[below].top)
                taken = _taken(strip, traffic.level)
                gaps[block, number] = max(
                    arrow * sizing.context.unit, taken + _HEAD_AND_TAIL * bool(taken)
                )
    return Trims(margins, gaps)


def _used_beside(rect: Rect, side: Side, claimed: float, traffic: Traffic) -> float:
    """Width is not scarce, so a lane at the left or right is only given up if it is empty."""
    sides, outwards = list(rect), 1 if side >= 2 else -1
    sides[side.opposite] = rect[side]
    sides[side] += outwards * (claimed + (_BEYOND if side % 2 else 3 * _BESIDE))
    if side % 2 == Y:
        return _taken(Rect(*sides), traffic.level)
    return claimed if traffic.upright.near(Rect(*sides)) else 0.0


def _taken(strip: Rect, used: Index[None]) -> float:
    """How much of a strip's height holds something."""
    taken, reached = 0.0, strip.top
    for top, bottom in sorted((rect.top, rect.bottom) for rect, _ in used.near(strip)):
        taken += max(0.0, min(bottom, strip.bottom) - max(top, reached))
        reached = max(reached, bottom)
    return taken
