"""Fits a changed node into its old box or, failing that, into the free room around it."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import takewhile
from math import inf
from typing import NamedTuple

from figloom.core.frozen import frozen
from figloom.core.geometry import Rect, X, Y, clamp
from figloom.diagram.layout.blocks import Block, Interval
from figloom.diagram.layout.measure import Sprite, measure
from figloom.diagram.layout.network import PLAY
from figloom.diagram.leaves.leaf import LONGEST_LINE, Leaf
from figloom.diagram.memory.changes import AIR, Changes
from figloom.diagram.spec.document import split_reference

_LOOSE_FIT = (14.0, 6.0)
"""A box whose words have shrunk by this much shrinks with them."""
_CLOSES = 8.0


@frozen
class Refit:
    sprites: Mapping[Block, Sprite]
    rects: Mapping[Block, Rect]
    """Where each node stands, grown as far as there is room for."""
    sizes: Mapping[Block, tuple[float, float]]
    """Of the leaves."""
    pushing: frozenset[Block]
    """Those for which that is not enough, or which have left a hole."""


class _Option(NamedTuple):
    overflow: float
    cost: float
    sprite: Sprite
    rect: Rect
    size: tuple[float, float]


def refit(changes: Changes, width: float, spill: int) -> Refit:
    """What does not fit grows along the axis `spill`, if it can."""
    fitter = _Refitter(changes, width, spill)
    for block in changes.altered:
        (fitter.refit_frame if block.children else fitter.refit_leaf)(block)
    for twins, axis in changes.tree.twins:
        fitter.match_twins([each for each in twins if each in fitter.rects], axis)
    return Refit(fitter.sprites, fitter.rects, fitter.sizes, frozenset(fitter.pushing))


class _Refitter:
    def __init__(self, changes: Changes, width: float, spill: int) -> None:
        self._changes, self._spill, seats = changes, spill, changes.seats
        self.sprites = dict(changes.sprites)
        self.rects = {block: seat.rect for block, seat in seats.items()}
        self.sizes = {b: (seat.box[2], seat.box[3]) for b, seat in seats.items() if not b.children}
        self.pushing: set[Block] = set()
        self._margins = {block: list(seat.margins) for block, seat in seats.items()}
        whole = Rect.around(map(self._outer, seats))
        self._page = Rect(0.0, whole.top, width, whole.bottom)
        rules = changes.tree.document.rules
        self._ruled = {split_reference(name)[0] for rule in rules for name in rule.of}

    def refit_frame(self, block: Block) -> None:
        assert block.node
        seat, sprite = self._changes.seats[block], self.sprites[block]
        context, width = self._changes.context, seat.box[2]
        unwrapped = measure(block.node, context, sprite.cut._replace(wrap=max(width, LONGEST_LINE)))
        # A title takes a second line to stay within its frame, but makes no tower for that.
        for wrap in (width, 0.6 * unwrapped.width, unwrapped.width + 1):
            other = measure(block.node, context, sprite.cut._replace(wrap=round(wrap, 2)))
            if other.height < max(unwrapped.height + 1.5 * context.type_size, sprite.height + 0.1):
                break
        if other.height < sprite.height or width < sprite.width:
            sprite = self.sprites[block] = other
        now = (*sprite.margins, *sprite.padding)
        steps = [abs(a - b) for a, b in zip(now, (*seat.margins, *seat.padding), strict=True)]
        if max(steps) > PLAY or sprite.width > seat.box[2] + PLAY:
            self.pushing.add(block)

    def refit_leaf(self, block: Block) -> None:
        options = [self._option(block, sprite) for sprite in _distinct(self._ways_to_draw(block))]
        best = min(options, key=lambda option: (round(option.overflow, 2), round(option.cost, 2)))
        old, before = self.sizes[block], self._outer(block)
        self.sprites[block], self.rects[block], self.sizes[block] = best[2:]
        self._margins[block] = list(best.sprite.margins)
        is_resized = any(abs(a - b) > PLAY for a, b in zip(old, best.size, strict=True))
        leaves_hole = self._outer(block).height < before.height - _CLOSES
        if best.overflow > PLAY or leaves_hole or (is_resized and block.name in self._ruled):
            self.pushing.add(block)
        for axis in (X, Y):
            if best.size[axis] > old[axis] + PLAY and block not in self._changes.reformed[axis]:
                self._match_kin(block, axis, old[axis])

    def match_twins(self, twins: list[Block], axis: int) -> None:
        """A box that a new rule enlarges takes the free room first."""
        for twin in self._changes.followers[axis].intersection(twins):
            if not twin.children and self.sprites[twin].sketch.stretches and not twin.span(axis):
                length = max(self.rects[each].size(axis) for each in twins)
                self.rects[twin] = self._grown(twin, axis, length)

    def _grown(self, block: Block, axis: int, length: float) -> Rect:
        """Towards a length, as far as there is room."""
        outer, margins, rect = self._outer(block), self._margins[block], self.rects[block]
        low, high = self._room(block, axis, (outer[1 - axis], outer[3 - axis]), False)
        share, fixed = self._pivot(block, axis)
        share = 0.5 if share is None else share
        free = _longest(fixed, share, low + margins[axis], high - margins[axis + 2])
        sides, shown = list(rect), clamp(free, rect.size(axis), length)
        sides[axis::2] = fixed - share * shown, fixed + (1 - share) * shown
        return Rect(*sides)

    def _ways_to_draw(self, block: Block) -> Iterator[Sprite]:
        node, context, first = block.node, self._changes.context, self.sprites[block]
        assert node
        if any(block in reformed for reformed in self._changes.reformed):
            yield measure(node, context, first.cut._replace(wrap=0.0, width=0.0, height=0.0))
            if not isinstance(node, Leaf) or not node.holds_label or not node.wrap:
                return
        yield first
        if getattr(node, "vertical", False) and first.sketch.stretches:
            yield measure(node, context, first.cut._replace(height=round(self.sizes[block][Y], 2)))
        if node.length(X):
            return
        old = self._outer(block)
        low, high = self._room(block, X, (old.top, old.bottom), is_caption=False)
        longest = LONGEST_LINE * context.unit
        if isinstance(node, Leaf) and node.holds_label:
            around = 2 * min(old.center_x - low, high - old.center_x)
            widths = (self.sizes[block][X], around, high - low, longest)
            for width in (each + more for each in widths for more in (0.0, first.sketch.slack[X])):
                yield measure(node, context, first.cut._replace(wrap=round(min(width, 400), 2)))
        else:
            for width in (old.width, min(high - low, longest), 0.6 * longest):
                yield measure(node, context, first.cut._replace(caption=round(width, 2)))

    def _option(self, block: Block, sprite: Sprite) -> _Option:
        old, margins = self._outer(block), sprite.margins
        sides, size, overflow, cost = list(self.rects[block]), [], 0.0, 0.0
        for axis in (X, Y):
            natural, usual = (sprite.width, sprite.height)[axis], self._usual(block, sprite, axis)
            least = natural - sprite.sketch.slack[axis] * sprite.sketch.stretches
            keeps = abs(usual - self.sizes[block][axis]) < PLAY
            reach = Rect(*sides).padded(margins)[1 - axis :: 2]
            if axis == X:
                has_flanks = bool(sprite.trim.captions.keys() & {"left", "right"})
                is_caption = keeps and not sprite.sketch.fill and not has_flanks
            else:  # A badge lies at a corner, where no arrow comes.
                has_captions = bool(sprite.trim.captions.keys() & {"top", "bottom"})
                is_caption = keeps and least <= usual and not has_captions
            low, high = self._room(block, axis, (reach[0], reach[1]), is_caption)
            low, high = low + margins[axis], high - margins[axis + 2]
            share, fixed = self._pivot(block, axis)
            free = high - low if share is None else _longest(fixed, share, low, high)
            length = usual if least <= usual + PLAY else clamp(free, least, natural)
            shown = length
            if length > free + PLAY:
                shown = max(free, min(length, self.sizes[block][axis]))
            start = fixed - (0.5 if share is None else share) * shown
            if share is None and free >= shown:
                start = clamp(start, low, max(low, high - shown))
            sides[axis::2] = start, start + shown
            over = max(0.0, length - free)
            size.append(max(length, natural) if over > PLAY else length)
            overflow += over * (1 if axis == self._spill else 20)
            growth = max(0.0, length + sum(margins[axis::2]) - old.size(axis))
            cost += growth * old.size(1 - axis) * (1 + axis / 2) + 3 * max(0.0, natural - length)
        cost += sprite.height + sprite.margins.top + sprite.margins.bottom
        return _Option(overflow, cost, sprite, Rect(*sides), (size[X], size[Y]))

    def _usual(self, block: Block, sprite: Sprite, axis: int) -> float:
        """The size that it has, unless that no longer suits it."""
        natural, old = (sprite.width, sprite.height)[axis], self.sizes[block][axis]
        is_rigid = not sprite.sketch.stretches or block.is_tight(axis)
        if is_rigid or block in self._changes.reformed[axis]:
            return natural
        was = self._changes.seats[block].natural[axis]
        is_own = old - was < 20 and not any(self._kin(block, axis, old))
        return natural + max(0.0, old - was) if is_own and was - natural > _LOOSE_FIT[axis] else old

    def _pivot(self, block: Block, axis: int) -> tuple[float | None, float]:
        """The share of its size at which it is held, if it is in line with others, and where."""
        parent, rect = block.parent, self.rects[block]
        if (
            parent
            and parent.runs_along(axis)
            and not parent.table
            and block.name not in self._ruled
        ):
            return None, rect.middle(axis)
        align = parent.align if parent else None
        share = {"start": 0.0, "end": 1.0}.get(align or "", 0.5)
        return share, rect[axis] + share * rect.size(axis)

    def _kin(self, block: Block, axis: int, size: float) -> list[Block]:
        """The boxes that stand abreast of it with no group between, and have this size."""
        parent = block.parent
        line = parent.children if parent and parent.axis != axis else []
        ways = (line[: block.index][::-1], line[block.index + 1 :])
        return [
            other
            for way in ways
            for other in takewhile(lambda each: not each.children, way)
            if other in self.sizes and not other.is_tight(axis)
            if self.sprites[other].sketch.stretches and abs(self.sizes[other][axis] - size) < PLAY
        ]

    def _match_kin(self, block: Block, axis: int, old: float) -> None:
        """Boxes that were equal stay so, unless only that would push something."""
        length, grown = self.sizes[block][axis], {}
        for other in self._kin(block, axis, old) if self.sprites[block].sketch.stretches else ():
            grown[other] = self._grown(other, axis, length)
            is_short = grown[other].size(axis) < length - PLAY
            if (is_short or other.name in self._ruled) and block not in self.pushing:
                return
        for other, rect in grown.items():
            width, height = self.sizes[other]
            self.rects[other] = rect
            self.sizes[other] = (length, height) if axis == X else (width, length)

    def _outer(self, block: Block) -> Rect:
        return self.rects[block].padded(self._margins[block])

    def _shows(self, block: Block) -> bool:
        return block in self.rects and (block.framed or any(self.sprites[block].padding))

    def _solids(self, block: Block) -> Iterator[Rect]:
        """With the room that arrows and overlays claim beside them."""
        claimed = self._changes.room.margins.get(block, [0.0] * 4)
        if block in self.rects and (not block.children or self._shows(block)):
            yield self._outer(block).padded(claimed)
        else:
            yield from (r.padded(claimed) for each in block.children for r in self._solids(each))

    def _room(self, block: Block, axis: int, across: Interval, is_caption: bool) -> Interval:
        """How far its captions and body may reach. An arrow may pass over a caption's end."""
        own, limits, inner = self._outer(block), list(self._page[axis::2]), block
        lanes = [0.0, 0.0]
        while parent := inner.parent:
            claimed = self._changes.room.margins.get(inner, [0.0] * 4)
            for end, sign in ((0, 1), (1, -1)):
                lanes[end] += claimed[axis + 2 * end]
                clear = AIR if is_caption else self._clearance(inner, axis, end)
                edge = self._nearest(inner, axis, end, own, across if clear < 12 else (-inf, inf))
                edges = [sign * limits[end], sign * edge + clear + lanes[end]]
                if self._shows(parent):
                    padding = self.sprites[parent].padding[axis + 2 * end]
                    inset = max(min(padding, AIR), padding - 2)
                    edges.append(sign * self.rects[parent][axis + 2 * end] + inset + lanes[end])
                elif not parent.parent:
                    edges.append(sign * self._page[axis + 2 * end] + lanes[end] * (axis == X))
                limits[end] = sign * max(edges)
            if self._shows(parent):
                break
            inner = parent
        return min(limits[0], own[axis]), max(limits[1], own[axis + 2])

    def _nearest(self, inner: Block, axis: int, end: int, own: Rect, across: Interval) -> float:
        """The facing edge of the nearest thing among a block's siblings, before it or after."""
        assert inner.parent
        solids = (
            rect
            for other in inner.parent.children
            if other is not inner
            for rect in self._solids(other)
            if rect[1 - axis] < across[1] + 1 and across[0] - 1 < rect[3 - axis]
        )
        middle = own.middle(axis)
        if end:
            return min((rect[axis] for rect in solids if rect.middle(axis) > middle), default=inf)
        return max((rect[axis + 2] for rect in solids if rect.middle(axis) < middle), default=-inf)

    def _clearance(self, inner: Block, axis: int, end: int) -> float:
        group, number = inner.parent, inner.index
        assert group
        if group.axis != axis:
            return AIR
        if table := group.table:
            group, number = table, table.slot_number(inner)
        return self._changes.least_gap(group, axis, number - 1 + end)


def _distinct(sprites: Iterable[Sprite]) -> Iterable[Sprite]:
    first: dict[object, Sprite] = {}
    for sprite in sprites:
        first.setdefault((sprite.width, sprite.height, sprite.margins), sprite)
    return first.values()


def _longest(at: float, share: float, low: float, high: float) -> float:
    """The longest that fits between two limits, with a share of it before a given place."""
    before = (at - low) / share if share else inf
    return min(before, (high - at) / (1 - share) if share < 1 else inf)
