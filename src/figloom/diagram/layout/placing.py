"""Chooses, from the root down, where each block stands within the range left open to it."""

from collections.abc import Container
from functools import partial
from math import inf
from typing import NamedTuple

from figloom.core.geometry import X, clamp
from figloom.diagram.layout.axis import Axis
from figloom.diagram.layout.blocks import Block, Gap, Interval
from figloom.diagram.layout.sizes import flush_margins, shows

_BOUNDLESS = 1e6
_ALIKE = 0.65
_LOOKAHEAD = 12
_EFFORTS = (1.0, 0.75, 0.5, 0.25, 0.0)
_WORTH_STRETCHING = 0.45
"""A panel with less than this share of its neighbour's size keeps its own, lest it look empty."""


class _Spot(NamedTuple):
    middle: float
    size: float


def place(bound: Axis, length: float, settled: Container[Block] = ()) -> dict[Block, Interval]:
    """Where every block begins and ends, in a figure of at least this length.

    What is settled has been fixed already, with all that it holds.
    """
    return _Placer(bound, settled).place_all(max(length, bound.length))


def _levelled(gaps: list[Gap], extras: list[float]) -> list[float]:
    """Spare room goes to the shortest arrows first, so that a label does not make gaps uneven."""
    wired = [number for number, gap in enumerate(gaps) if gap.wired and extras[number]]
    wired.sort(key=lambda number: -gaps[number].least)
    total = sum(gaps[number].least + extras[number] for number in wired)
    levelled = list(extras)
    for done, number in enumerate(wired):
        levelled[number] = max(0.0, total / (len(wired) - done) - gaps[number].least)
        total -= gaps[number].least + levelled[number]
    return levelled


def _evened(sizes: list[float], room: float) -> list[float]:
    """Panels of much the same size become equal, if there is room."""
    is_even = min(sizes) >= _ALIKE * max(sizes) and max(sizes) * len(sizes) <= room
    return [max(sizes)] * len(sizes) if is_even else sizes


class _Placer:
    def __init__(self, bound: Axis, settled: Container[Block]) -> None:
        self._bound, self._axis, self._network = bound, bound.axis, bound.network.copy()
        self._sizes, self._size, self._settled = bound.sizes, bound.size, settled
        self._least = partial(bound.least, network=self._network)
        self._placed: dict[Block, Interval] = {}
        self._gives: dict[Block, float] = {}
        self._tiles: dict[Block, bool] = {}

    def place_all(self, length: float) -> dict[Block, Interval]:
        bound, network = self._bound, self._network
        network.close(bound.end, length)
        network.fix(bound.origin, 0.0)
        self._abreast([bound.tree.root], 0.0, length, None)
        return {
            block: (network.earliest(marks.low), network.earliest(marks.high))
            for block, marks in bound.marks.items()
        }

    def _give(self, block: Block) -> float:
        """How much a block can grow and still look full."""
        if block in self._bound.tight or block.span(self._axis):
            return _BOUNDLESS * (block.span(self._axis) == "fill")
        if block not in self._gives:
            gives = [self._give(member) for member in block.members(self._axis)]
            if block.runs_along(self._axis):
                give = sum(gives) + sum(gap.give for gap in self._sizes[block].gaps[self._axis])
            else:
                largest = max((self._size(child) for child in block.children), default=0.0)
                # What fills a column spans something wider in it, and then takes no more room.
                has_rivals = any(each.runs_along(self._axis) for each in block.lineage())
                fullest = (
                    size + give * (not (has_rivals and child.span(self._axis) and size < largest))
                    for child, give in zip(block.children, gives, strict=True)
                    for size in [self._size(child)]
                )
                give = max(fullest, default=0.0) - largest
            self._gives[block] = give + 8 * block.framed
        return self._gives[block]

    def _is_boxed(self, tile: Block) -> bool:
        """A bare heading would come adrift from its content, if its group grew."""
        return tile.framed or not any(self._sizes[tile].padding)

    def _is_tile(self, block: Block) -> bool:
        """Whether it has a frame or a title, or holds only groups that have."""
        if block not in self._tiles:
            parts = [self._is_tile(child) for child in block.children]
            self._tiles[block] = bool(parts) and (shows(block, self._sizes) or all(parts))
        return self._tiles[block]

    def _put(self, block: Block, middle: float, size: float) -> float:
        """Returns where it ends."""
        network, marks = self._network, self._bound.marks[block]
        for twin in self._bound.twins.get(block, ()):
            if twin in self._placed and not marks.rigid:
                size = self._placed[twin][1] - self._placed[twin][0]
        if block in self._bound.tight:
            size = self._least(block)
        earliest = max(network.earliest(marks.low), network.earliest(marks.high) - size)
        latest = min(network.latest(marks.low), network.latest(marks.high) - size)
        middle = clamp(middle, earliest + size / 2, max(earliest, latest) + size / 2)
        pinned = network.fix(marks.middle, middle)
        if not self._is_tile(block) or block in self._bound.twins or block in self._bound.ruled:
            middle = pinned
        if block in self._bound.ruled:
            reach = min(middle - network.earliest(marks.low), network.latest(marks.high) - middle)
            needed = max(middle - network.latest(marks.low), network.earliest(marks.high) - middle)
            size = 2 * max(needed, min(size / 2, reach))
        low = network.fix(marks.low, middle - size / 2)
        high = network.fix(marks.high, max(low + size, middle + size / 2))
        self._placed[block] = (low, high)
        return high

    def _fill(self, block: Block, inner: Interval | None = None) -> None:
        if not block.children or block in self._settled:
            return
        low, high = inner or map(self._network.earliest, self._bound.inner(block))
        if block.runs_along(self._axis):
            self._in_sequence(block, low, high)
        else:
            align = block.align
            is_listed = block.parent and block.parent.axis != X and len(block.children) == 1
            if self._axis == X and is_listed and not self._is_boxed(block):
                align = align or "start"
            elif self._axis == X and align == "end" and block.framed:
                # A title at the left would otherwise stand over nothing.
                widest = max(self._sizes[child].extent(X) for child in block.children)
                high -= (high - low - widest) / 2
            self._abreast(block.children, low, high, align)

    def _is_loose(self, block: Block) -> bool:
        """Whether a group's own edges matter to nothing, so its members may go where they must."""
        bound = self._bound
        matters = self._is_tile(block) or block.slots or block.span(self._axis)
        return bool(block.children) and not (
            matters or block in bound.anchored or block in bound.twins
        )

    def _abreast(self, blocks: list[Block], low: float, high: float, align: str | None) -> None:
        axis = self._axis
        tiles = [block for block in blocks if self._is_tile(block)]
        tile_low, tile_high = self._common_span(tiles, low, high) if tiles else (low, high)
        leaves = [block for block in blocks if not block.children] or blocks
        before, after = (
            max(self._size(leaf) / 2 + self._sizes[leaf].margins[side] for leaf in leaves)
            for side in (axis, axis + 2)
        )
        flush = flush_margins(blocks, self._sizes, axis)
        line = (low + before + high - after) / 2
        for block in sorted(blocks, key=lambda block: -self._size(block)):
            margins = self._sizes[block].margins
            start, end = low + margins[axis], high - margins[axis + 2]
            least = self._least(block)
            size = max(least, min(end - start, least + self._give(block)))
            middle = (start + end) / 2 if block.children else line
            spans = block in tiles and self._should_span(block, tiles, tile_high - tile_low)
            if ends := self._bound.between.get(block):
                places = [self._network.earliest(mark) for mark in ends]
                middle = (min(places) + max(places)) / 2
            elif self._is_stretched(block, align):
                middle, size = (start + end) / 2, max(least, end - start)
            elif align in ("start", "end"):
                size = least
                first, last = (start, end) if block.children else (low + flush[0], high - flush[1])
                middle = first + size / 2 if align == "start" else last - size / 2
            elif self._is_bar(block) and least > 0.55 * (end - start):
                middle, size = (start + end) / 2, max(least, end - start)
            elif spans:
                middle, size = (tile_low + tile_high) / 2, max(least, tile_high - tile_low)
            elif block.framed and axis != X:
                size = least
            if self._is_loose(block):
                self._fill(block, (middle - size / 2, middle + size / 2))
            else:
                self._put(block, middle, size)
                self._fill(block)
                if spans and axis != X and block is max(tiles, key=lambda tile: self._size(tile)):
                    tile_low, tile_high = self._placed[block]

    def _is_stretched(self, block: Block, align: str | None) -> bool:
        is_asked = align == "stretch" or block.is_divider or self._give(block) >= _BOUNDLESS / 2
        return is_asked and not (self._bound.marks[block].rigid or block in self._bound.tight)

    def _is_bar(self, block: Block) -> bool:
        return block in self._bound.bars and block not in self._bound.twins and not block.children

    def _common_span(self, tiles: list[Block], low: float, high: float) -> Interval:
        """Panels match each other in height, but do not grow hollow to match something else."""
        low += max(self._sizes[tile].margins[self._axis] for tile in tiles)
        high -= max(self._sizes[tile].margins[self._axis + 2] for tile in tiles)
        fullest = max(self._least(tile) + self._give(tile) for tile in tiles)
        spare = high - low - fullest
        is_hollow = self._axis != X and spare > 0.2 * fullest
        return (low + spare / 2, high - spare / 2) if is_hollow else (low, high)

    def _should_span(self, tile: Block, tiles: list[Block], room: float) -> bool:
        """Whether a panel takes the whole room, so that its edges line up with its neighbours'."""
        if tile in self._bound.tight:
            return False
        full = self._size(tile) + self._give(tile)
        largest = max(self._size(other) for other in tiles)
        if len(tiles) == 1:
            return full >= 0.6 * room if self._axis == X else largest >= 0.9 * room
        fullest = max(self._size(other) + self._give(other) for other in tiles)
        has_kin = any(other is not tile and self._is_boxed(other) for other in tiles)
        worth = _WORTH_STRETCHING if has_kin or not tile.framed else 0.8
        return fullest >= 0.6 * room and full >= worth * largest

    def _in_sequence(self, block: Block, low: float, high: float) -> None:
        axis, members = self._axis, block.members(self._axis)
        low += self._sizes[members[0]].margins[axis]
        high -= self._sizes[members[-1]].margins[axis + 2]
        least = [self._least(member) for member in members]
        is_tiled = all(self._is_tile(member) for member in members)
        if is_tiled and axis == X and self._bound.tight.isdisjoint(members):
            least = _evened(least, high - low - self._sizes[block].all_gaps(axis))
        # Members that are aligned elsewhere may allow an even spread only if it is smaller.
        plans = (self._spread(block, least, high - low, effort) for effort in _EFFORTS)
        plan = next(plans)
        if not is_tiled and not self._allows(members, plan):
            plan = next((each for each in plans if self._allows(members, each)), plan)
        parent = block.parent
        edge = parent.align if parent and parent.axis != axis else None
        if axis != X and not self._is_boxed(block):
            edge = edge or "start"
        spare = high - low - plan[-1].middle - plan[-1].size / 2
        shift = low + spare * {"start": 0.0, "end": 1.0}.get(edge or "", 0.5)
        for number, (member, spot) in enumerate(zip(members, plan, strict=True)):
            shift += self._drift(members, plan, number, shift)
            end = self._put(member, shift + spot.middle, spot.size)
            shift = end - spot.middle - spot.size / 2
        for member in members:
            self._fill(member)

    def _spread(self, block: Block, sizes: list[float], room: float, effort: float) -> list[_Spot]:
        """Share out spare room among members and gaps, by how much each will take."""
        members, gaps = block.members(self._axis), self._sizes[block].gaps[self._axis]
        slack = max(0.0, room - sum(sizes) - sum(gap.least for gap in gaps))
        gives = [self._give(member) for member in members]
        free = [member not in self._bound.tight for member in members]
        if len(set(sizes)) == 1 and not any(member.span(self._axis) for member in members):
            gives = [sum(gives) / len(gives)] * len(gives)
        gap_gives = [gap.give for gap in gaps]
        is_tiled = all(self._is_tile(member) for member in members)
        if is_tiled:
            # Between panels, room does more good inside them.
            gap_gives = [0.4 * give for give in gap_gives]
        elif block.framed and not block.slots:
            gap_gives = [1.5 * give for give in gap_gives]
        elif members is block.slots and self._is_tile(block):
            gap_gives = [2 * max(gap_gives)] * len(gaps) if gaps else []
        total = sum(gives) + sum(gap_gives)
        share = effort * min(1.0, slack / total) if total else 0.0
        fills = is_tiled and (self._axis == X or all(self._is_boxed(member) for member in members))
        growing = sum(size for size, is_free in zip(sizes, free, strict=True) if is_free)
        growth = (slack - share * total) / growing if fills and growing else 0.0
        extras = _levelled(gaps, [share * give for give in gap_gives])
        spots, start = [], 0.0
        for number, (size, give) in enumerate(zip(sizes, gives, strict=True)):
            start += gaps[number - 1].least + extras[number - 1] if number else 0.0
            size = size * (1 + growth * free[number]) + share * give
            spots.append(_Spot(start + size / 2, size))
            start += size
        return spots

    def _allows(self, members: list[Block], plan: list[_Spot]) -> bool:
        """Whether the members can stand as planned, if they all move together."""
        middles = [self._bound.marks[member].middle for member in members]
        pairs = list(zip(middles, plan, strict=True))
        at_least = max(self._network.earliest(mark) - spot.middle for mark, spot in pairs)
        at_most = min(self._network.latest(mark) - spot.middle for mark, spot in pairs)
        return at_least <= at_most + 0.01

    def _drift(self, members: list[Block], plan: list[_Spot], first: int, shift: float) -> float:
        """This gap's share of the distance by which a later member is held from its place."""
        least, most = -inf, inf
        for number in range(first, min(first + _LOOKAHEAD, len(members))):
            middle, wish = self._bound.marks[members[number]].middle, shift + plan[number].middle
            steps = number - first + 1 if first else 1
            at_least = (self._network.earliest(middle) - wish) / steps
            at_most = (self._network.latest(middle) - wish) / steps
            if at_least > most or at_most < least:
                break
            least, most = max(least, at_least), min(most, at_most)
        return clamp(0.0, least, most)
