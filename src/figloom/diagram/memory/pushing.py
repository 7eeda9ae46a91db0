"""Solves one axis again, with the old places as wishes that rank above taste."""

from collections.abc import Iterator
from itertools import pairwise

from figloom.core.geometry import Y
from figloom.diagram.layout.aligning import align
from figloom.diagram.layout.axis import Axis
from figloom.diagram.layout.blocks import Block, Interval
from figloom.diagram.layout.network import PLAY, Mark, Spacing, apart, coincide
from figloom.diagram.layout.placing import place
from figloom.diagram.layout.relations import impose, relations
from figloom.diagram.layout.sizes import shows
from figloom.diagram.layout.wiring import Wire
from figloom.diagram.memory.changes import Changes
from figloom.diagram.memory.easing import Eased

_HOLLOW = 0.62
_CORNER = 4.0


def adrift(eased: Eased, changes: Changes, axis: int) -> set[Block]:
    """The blocks that have no old place on this axis."""
    tops = [*changes.strays[axis], *(c for group in changes.loose[axis] for c in group.children)]
    for group in changes.loose[axis]:
        tops += group.members(axis)
        low, high = eased.former.get(group, (0.0, 0.0))
        is_hollow = eased.sizing.sizes[group].size[axis] < _HOLLOW * (high - low)
        was_thinned = is_hollow and group not in changes.reformed[axis] and group.framed
        if was_thinned and group.parent and group.parent.runs_along(axis):
            tops += group.parent.children
    return {block for top in tops for each in top.walk() for block in (each, *each.slots)}


def push(eased: Eased, changes: Changes, axis: int, page: float) -> dict[Block, Interval] | None:
    """`page` is the width, or 0 down the page. None if it does not fit."""
    return _Pusher(eased, changes, axis, page).solve()


class _Pusher:
    def __init__(self, eased: Eased, changes: Changes, axis: int, page: float) -> None:
        self._changes, self._axis, self._page, self._former = changes, axis, page, eased.former
        self._bound = Axis(eased.sizing, axis)
        self._network, self._marks = self._bound.network, self._bound.marks
        self._adrift = adrift(eased, changes, axis)
        self._touched = {*eased.strained, *changes.strays[axis], *changes.loose[axis]}
        self._touched |= changes.resized
        self._disturbed = {each for block in self._touched for each in block.lineage()}
        self._blocks = list(_members_first(changes.tree.root, axis))
        self._disturbed |= {b for b in self._blocks if not self._disturbed.isdisjoint(b.children)}
        self._closes = axis == Y and bool(any(changes.loose) or self._has_shrunk(eased))

    def solve(self) -> dict[Block, Interval] | None:
        bound, root = self._bound, self._changes.tree.root
        impose(bound, relations(bound.tree, self._axis), self._former)
        if self._page and bound.length > self._page + 3 * PLAY:
            return None
        for twin in bound.twins:
            self._attempt(apart(self._marks[twin].low, self._marks[twin].high, bound.size(twin)))
        for spacings in self._ties():
            self._attempt(spacings)
        if self._axis == Y:
            self._hold_shapes()
        was = self._former[root][1] + bound.sizes[root].margins[self._axis + 2]
        keeps_length = not self._closes or was < bound.length + 0.5
        length = max(bound.length, self._page or (was if keeps_length else 0.0))
        self._network.close(bound.end, length)
        self._network.fix(bound.origin, 0.0)
        settled = self._grant_wishes()
        if root not in settled:
            align(bound, length, self._page, settled)
        return place(bound, length, settled)

    def _has_shrunk(self, eased: Eased) -> bool:
        seats, claims = self._changes.seats, self._changes.claims
        leaves = (block for block in eased.strained if block in seats and not block.children)
        lower = any(self._bound.size(leaf) < seats[leaf].box[3] - PLAY for leaf in leaves)
        return lower or any(min(sides[Y::2]) < 0 for sides in claims.values())

    def _attempt(self, spacings: list[Spacing]) -> bool:
        ceilings = {self._bound.end.position: max(self._page, self._bound.length)}
        return self._network.attempt(spacings, ceilings if self._page else {})

    def _has_place(self, block: Block) -> bool:
        return block in self._former and block not in self._adrift

    def _shows(self, block: Block) -> bool:
        return bool(block.children) and shows(block, self._bound.sizes)

    def _ties(self) -> Iterator[list[Spacing]]:
        """What was in line stays so, and a new leaf falls in with its neighbours."""
        heads = self._changes.heads
        for group in self._blocks:
            if group.children and not group.runs_along(self._axis):
                flush = {"start": 0, "end": 2}.get(group.align or "", 1)
                placed = list(filter(self._has_place, group.children))
                panels = filter(self._shows, placed)
                leaves = [each for each in placed if not each.children]
                in_line = leaves if flush == 1 else placed
                if flush == 1 and group.owner and group.owner.id in self._changes.tables:
                    yield from self._in_line([c for c in group.children if not c.children])
                for a, b in pairwise(panels):
                    yield from (tie for mark in (0, 2) if (tie := self._tie(a, b, mark)))
                yield from (tie for a, b in pairwise(in_line) if (tie := self._tie(a, b, flush)))
                for head in (heads[each] for each in group.children if each in heads):
                    yield from (tie for each in leaves if (tie := self._tie(each, head, flush)))
                for each in group.children if leaves else ():
                    if not each.children and each not in self._changes.seats:
                        yield coincide(self._marks[each][flush], self._marks[leaves[0]][flush])
        for wire in self._bound.wires:
            a, b = wire.source.block, wire.target.block
            if not (a.children or b.children) and self._has_place(a) and self._has_place(b):
                yield self._tie(a, b, 1) or self._still_opposite(a, b)
            elif self._stays(a) and self._stays(b) and (tie := self._tie(a, b, 1)):
                yield tie
            elif self._falls_in(wire):
                source, target = map(self._bound.marks_of, (wire.source, wire.target))
                yield coincide(source.middle, target.middle)

    def _in_line(self, cells: list[Block]) -> Iterator[list[Spacing]]:
        """A grid's line holds together even where its lines are spread anew."""
        strays = self._changes.strays[self._axis]
        kept = [cell for cell in cells if cell in self._former and cell not in strays]
        yield from (tie for a, b in pairwise(kept) if (tie := self._tie(a, b, 1)))
        for cell in (cell for cell in cells if kept and cell in strays):
            yield coincide(self._marks[cell].middle, self._marks[kept[0]].middle)

    def _stays(self, block: Block) -> bool:
        """Whether it is a leaf in its place, or one that has only been given a new neighbour."""
        changes, line = self._changes, block.parent
        if block.children or block not in self._former or block in changes.followers[self._axis]:
            return False
        has_grown = line and line.node and len(line.children) > changes.populations[line.name] > 0
        makes_room = has_grown and block not in changes.strays[self._axis]
        return bool(makes_room) or self._has_place(block) or block in changes.heads.values()

    def _still_opposite(self, a: Block, b: Block) -> list[Spacing]:
        """Ends that were near enough in line for a straight arrow drift no further apart."""
        off = abs(self._was(b)[1] - self._was(a)[1])
        if off > max(map(self._bound.size, (a, b))) / 2 - _CORNER:
            return []
        return apart(self._marks[a].middle, self._marks[b].middle, 0.0, off)

    def _falls_in(self, wire: Wire) -> bool:
        """Whether it joins two steps of a line, of which one has yet to find its place.

        Left to taste, they would be squeezed into the old room, each as its captions allow.
        """
        ends, line = (wire.source.block, wire.target.block), wire.within
        if wire.hops or wire.in_fan or line.slots or not line.owner or line.owner.align:
            return False
        is_held = any(self._shows(e) or e in self._changes.followers[self._axis] for e in ends)
        return not is_held and not all(map(self._has_place, ends))

    def _was(self, block: Block) -> tuple[float, float, float]:
        low, high = self._former[block]
        return low, (low + high) / 2, high

    def _tie(self, a: Block, b: Block, mark: int) -> list[Spacing]:
        off = self._was(b)[mark] - self._was(a)[mark]
        return apart(self._marks[a][mark], self._marks[b][mark], off) if abs(off) < PLAY else []

    def _hold_shapes(self) -> None:
        """Groups that nothing touched move as wholes, and only a hole is closed."""
        last = []
        for group in self._blocks:
            members = group.members(Y)
            if not members or not all(each in self._former for each in (group, *members)):
                continue
            if group not in self._disturbed:
                last.append(self._hold_shape(group))
            elif self._closes and group.runs_along(Y) and group not in self._changes.loose[Y]:
                for a, b in pairwise(members):
                    if self._touched.isdisjoint((a, b)) and all(map(self._has_place, (a, b))):
                        self._attempt([(self._marks[a].high, self._marks[b].low, self._gap(a, b))])
        for spacing in last:
            self._attempt([spacing])

    def _gap(self, a: Block, b: Block) -> float:
        """As it was seen. What has left a group, or moves within it, was no part of the gap."""
        seats, between = self._changes.seats, self._former[b][0] - self._former[a][1]
        is_known = a in seats and b in seats
        return min(between, seats[b].rect.top - seats[a].rect.bottom) if is_known else between

    def _hold_shape(self, group: Block) -> Spacing:
        """Returns what keeps it from growing, which gives way to all the rest."""
        members, marks = group.members(Y), self._marks[group]
        first, start = self._marks[members[0]].low, self._former[members[0]][0]
        places = [(self._marks[each][n], self._was(each)[n]) for each in members for n in range(3)]
        for play in (0.0, PLAY):
            held = (apart(first, mark, at - start, play) for mark, at in places)
            if self._attempt([spacing for pair in held for spacing in pair]):
                break
        low, high = self._former[group]
        after_top, near_top = apart(marks.low, first, start - low)
        before_end, near_end = apart(first, marks.high, high - start)
        may_shrink = self._closes and self._shows(group) and group.parent in self._disturbed
        for spacing in (near_top,) if may_shrink else (near_top, after_top, before_end):
            self._attempt([spacing])
        return near_end

    def _grant_wishes(self) -> set[Block]:
        """From far to near, so that only the nearest neighbours give way."""
        focus = [self._was(each)[1] for each in self._touched if each in self._former] or [0.0]

        def rank(block: Block) -> tuple[bool, bool, float]:
            distance = min(abs(self._was(block)[1] - at) for at in focus[:20])
            return block not in self._changes.leaders, bool(block.children), -distance

        settled: set[Block] = set()
        open_ended: set[Block] = set()
        for block in self._blocks:
            members = block.members(self._axis)
            if self._has_place(block) and all(each in settled for each in members):
                settled.add(block)
            is_loose = block in self._changes.loose[self._axis]
            is_resized = block in self._changes.reformed[self._axis] and block.span(self._axis)
            if is_resized or (not self._shows(block) and (is_loose or open_ended & set(members))):
                open_ended.add(block)
        pinned = [each for each in self._blocks if self._has_place(each) and each not in open_ended]
        for block in sorted(pinned, key=rank):
            for mark, wish in self._wishes(block, is_whole=block in settled):
                self._network.fix(mark, wish)
        for block in self._blocks:
            if block in open_ended and self._has_place(block) and block.is_tight(self._axis):
                self._network.fix(self._marks[block].middle, self._was(block)[1])
        self._bound.anchored.update(pinned)
        return settled - {each for block in open_ended for each in block.lineage()}

    def _wishes(self, block: Block, is_whole: bool) -> Iterator[tuple[Mark, float]]:
        marks, network, (low, middle, high) = self._marks[block], self._network, self._was(block)
        is_resized = block in self._changes.resized
        if not block.children or is_resized or not (is_whole or self._shows(block)):
            yield marks.middle, middle
            half = max(self._bound.size(block), 0.0 if is_resized else high - low) / 2
            low, high = (network.earliest(marks.middle) + step for step in (-half, half))
        if not marks.rigid:
            yield marks.low, low
            yield marks.high, high
            yield marks.middle, (network.earliest(marks.low) + network.earliest(marks.high)) / 2


def _members_first(block: Block, axis: int) -> Iterator[Block]:
    for member in block.members(axis):
        yield from _members_first(member, axis)
    yield block
