"""Lowers what each block needs to what it had, so that only a change can push."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

from figloom.core.frozen import frozen
from figloom.core.geometry import X
from figloom.diagram.layout.blocks import Block, Interval
from figloom.diagram.layout.network import PLAY
from figloom.diagram.layout.sizes import Sized, insets, shows
from figloom.diagram.layout.sizing import Sizing
from figloom.diagram.memory.changes import AIR, Changes
from figloom.diagram.memory.placement import NO_SIDES
from figloom.diagram.memory.recording import gap_name
from figloom.diagram.memory.refitting import Refit

_UNSEEN_PADDING = 2.0
"""A frame that gains a title would like a little more, which is not worth a push."""


@frozen
class Eased:
    sizing: Sizing
    former: Mapping[Block, Interval]
    """Where blocks were. A group that shows nothing reaches round its members' margins."""
    strained: frozenset[Block]
    """Blocks that need other room than they did, and groups whose gaps do."""


def ease(sizing: Sizing, changes: Changes, refit: Refit, axis: int) -> Eased:
    easer = _Easer(sizing, changes, refit, axis)
    easer.ease(sizing.tree.root)
    easer.match_twins()
    return Eased(replace(sizing, sizes=easer.sizes), easer.former, frozenset(easer.strained))


class _Easer:
    def __init__(self, sizing: Sizing, changes: Changes, refit: Refit, axis: int) -> None:
        self._natural, self._changes, self._refit, self._axis = sizing.sizes, changes, refit, axis
        self.sizes = {
            block: Sized(s.sprite, list(s.size), list(s.margins), s.padding, list(s.gaps))
            for block, s in sizing.sizes.items()
        }
        self.former: dict[Block, Interval] = {}
        self.strained = set(refit.pushing)
        self._displaced = set(changes.strays[axis])
        self._drawn_along = {each for b in changes.followers[axis] for each in b.lineage()}

    def ease(self, block: Block) -> None:
        axis, members = self._axis, block.members(self._axis)
        for member in members:
            self.ease(member)
        known = [each for each in members if self._is_in_place(each)]
        before, after = insets(block, self._natural, axis) if members else (0.0, 0.0)
        is_own = not members or shows(block, self._natural) or block.span(axis)
        rect = self._refit.rects.get(block)
        if is_new := bool(block.node and known and not rect and block not in self._displaced):
            self.strained.add(block)  # Its frame has yet to get its room.
        group = block.owner and self._changes.tree.blocks[block.owner.id]
        is_rebuilt = not block.node and group in self._changes.loose[axis]
        if members and not is_own and (is_rebuilt or not known):
            self._displaced.add(block)  # What it holds now was not together before.
        if members is block.slots and any(shows(line, self._natural) for line in block.children):
            is_own = True  # Its lines' frames show how far it reaches.
        if is_own and rect:
            self.former[block] = (rect[axis], rect[axis + 2])
        elif known := known or [each for each in members if each in self.former]:
            low = min(self.former[each][0] - self._margin_was(each, axis) for each in known)
            high = max(self.former[each][1] + self._margin_was(each, axis + 2) for each in known)
            self.former[block] = (low, high) if is_new else (low - before, high + after)
        if members and block in self.former and block not in self._changes.reformed[axis]:
            if block.runs_along(axis):
                self._ease_gaps(block)
            for member in filter(self._is_in_place, members if is_own and not is_new else ()):
                self._ease_margins(member, block, before, after)
        if members:
            self._resize(block, before + after)
        if not block.parent and not block.is_slot and block in self.former:
            margins = self.sizes[block].margins
            margins[axis] = min(margins[axis], self.former[block][0] + self._more(block, axis))

    def match_twins(self) -> None:
        axis = self._axis
        for twins in (twins for twins, own in self._changes.tree.twins if own == axis):
            rect = self._refit.rects.get(twins[0])
            low, high = rect[axis::2] if rect else self.former.get(twins[0], (0.0, 0.0))
            most = max(high - low, *(self.sizes[twin].size[axis] for twin in twins))
            for twin in twins:
                if self.sizes[twin].stretches and not twin.is_tight(axis):
                    self.sizes[twin].size[axis] = most

    def _is_in_place(self, block: Block) -> bool:
        return block in self.former and block not in self._displaced

    def _more(self, block: Block, side: int) -> float:
        """How much more margin it needs than before."""
        more = self._changes.claims.get(block.name, NO_SIDES)[side]
        sprite = self._natural[block].sprite
        if block in self._refit.pushing and sprite:
            more += sprite.margins[side] - self._changes.seats[block].margins[side]
        if abs(more) > PLAY:
            self.strained.add(block)
        return more

    def _margin_was(self, block: Block, side: int) -> float:
        return self._natural[block].margins[side] - self._more(block, side)

    def _ease_gaps(self, group: Block) -> None:
        axis, gaps = self._axis, list(self.sizes[group].gaps[self._axis])
        is_reordered = group in self._changes.loose[axis]
        is_exact = not isinstance(group.gap, str)
        for number, (before, after) in enumerate(pairwise(group.members(axis))):
            if self._is_in_place(before) and self._is_in_place(after):
                was, gap = self.former[after][0] - self.former[before][1], gaps[number]
                arrows = self._changes.claims.get(gap_name(group, axis, number), NO_SIDES)[0]
                more = self._more(before, axis + 2) + self._more(after, axis) + max(0.0, arrows)
                if arrows:
                    self.strained.add(group)
                if not is_reordered or was > 0.4 * gap.least:
                    gaps[number] = replace(gap, least=min(gap.least, was + max(0.0, more)))
            if not is_exact and axis == X and (inset := self._inset(before) + self._inset(after)):
                gaps[number] = replace(gaps[number], least=max(AIR, gaps[number].least - inset))
            if not is_exact and not self._drawn_along.isdisjoint((before, after)):
                least = min(gaps[number].least, self._tightest(group, number))
                if before in self.former and after in self.former and not is_reordered:
                    least = min(least, max(AIR, self.former[after][0] - self.former[before][1]))
                gaps[number] = replace(gaps[number], least=least)
        self.sizes[group].gaps[axis] = gaps

    def _inset(self, wrapper: Block) -> float:
        """An arrow to a leaf has the room over what has just been put under that."""
        head = self._changes.heads.get(wrapper)
        if not head or wrapper.axis == X or wrapper.align not in (None, "center"):
            return 0.0
        return max(0.0, self.sizes[wrapper].size[X] - self.sizes[head].extent(X)) / 2

    def _tightest(self, group: Block, number: int) -> float:
        """What a rule brings into line uses up the gap beside it before it pushes."""
        axis, between = self._axis, self._changes.least_gap(group, self._axis, number)
        before, after = (self._natural[each] for each in group.members(axis)[number : number + 2])
        return before.margins[axis + 2] + between + after.margins[axis]

    def _ease_margins(self, member: Block, group: Block, before: float, after: float) -> None:
        axis, margins = self._axis, self.sizes[member].margins
        (low, high), (start, end) = self.former[group], self.former[member]
        seat = self._changes.seats.get(group)
        for side, free in ((axis, start - low - before), (axis + 2, high - end - after)):
            padded = self._natural[group].padding[side] - seat.padding[side] if seat else 0.0
            more = max(0.0, self._more(member, side)) + padded * (padded > _UNSEEN_PADDING)
            margins[side] = min(margins[side], free + more)

    def _resize(self, group: Block, inset: float) -> None:
        axis, sized = self._axis, self.sizes[group]
        members = [self.sizes[member] for member in group.members(axis)]
        if group.runs_along(axis):
            length = sum(each.size[axis] for each in members) + sized.all_gaps(axis)
            length += members[0].margins[axis] + members[-1].margins[axis + 2]
        else:
            length = max(each.extent(axis) for each in members)
        title = (sized.sprite.width, sized.sprite.height)[axis] if sized.sprite else 0.0
        sized.size[axis] = max(length + inset, title, group.node.length(axis) if group.node else 0)
