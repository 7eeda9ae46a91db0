"""Members of a group that only changed their order take one another's places."""

from collections.abc import Mapping
from itertools import pairwise

from figloom.core.geometry import Pair, Rect, X, Y, point_on
from figloom.diagram.layout.blocks import Block
from figloom.diagram.memory.changes import AIR, Changes


def shuffled(changes: Changes, rects: Mapping[Block, Rect]) -> dict[Block, Rect] | None:
    """None if a group has changed in more than its order, or its cells do not fit elsewhere."""
    moved = dict(rects)
    for group in (block for block in rects if any(block in loose for loose in changes.loose)):
        members = [c for line in group.children for c in ([line] if line.node else line.children)]
        if len(members) != changes.populations[group.name] or not rects.keys() >= set(members):
            return None
        outer = {each: rects[each].padded(changes.seats[each].margins) for each in members}
        is_line = members == group.children and not group.slots
        steps = _along(outer, group.axis) if is_line else _by_cell(outer) if group.slots else None
        if steps is None:
            return None
        for member, step in zip(members, steps, strict=True):
            moved |= {each: moved[each].moved(step) for each in member.walk() if each in moved}
    return moved


def _along(outer: Mapping[Block, Rect], axis: int) -> list[Pair] | None:
    """The gaps stay in their order."""
    old = sorted(outer.values(), key=lambda rect: rect[axis])
    gaps = [after[axis] - before[axis + 2] for before, after in pairwise(old)]
    if min(gaps, default=0) < 0:
        return None
    steps, at = [], old[0][axis]
    for rect, gap in zip(outer.values(), (*gaps, 0.0), strict=True):
        steps.append(point_on(axis, at - rect[axis], 0.0))
        at += rect.size(axis) + gap
    return steps


def _by_cell(outer: Mapping[Block, Rect]) -> list[Pair] | None:
    old = sorted(outer.values(), key=lambda rect: (round(rect.center_y), rect.center_x))
    pairs = list(zip(outer.values(), old, strict=True))
    if any(cell.size(axis) > place.size(axis) + AIR for cell, place in pairs for axis in (X, Y)):
        return None
    return [(b.center_x - a.center_x, b.center_y - a.center_y) for a, b in pairs]
