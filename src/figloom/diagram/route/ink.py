"""Where a glyph such as a tree or a drawing really has marks, within its rectangle."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from math import dist

from figloom.core.geometry import Pair, Rect, Side, between, clamp, crossing
from figloom.diagram.layout.layout import Layout
from figloom.diagram.layout.measure import Sprite
from figloom.diagram.leaves.leaf import Leaf
from figloom.diagram.scene.outlines import outline
from figloom.diagram.scene.paths import flattened, rectangle
from figloom.diagram.scene.shapes import Body, Path, Shape

_BARB = 2.5
_GAP = 2.0
"""Kept from the hull, so that an arrow is not taken for one of the glyph's own lines."""
_DEEPEST = 0.45
"""The share of a glyph that an arrow may enter. Deeper in, it would point at a detail."""
_FARTHEST = 60.0
_MOST_SHAPES = 500
"""More make a picture, which is met at its edge."""


class Ink:
    def __init__(self, leaf: Leaf, sprite: Sprite, rect: Rect) -> None:
        self._leaf, self._sprite, self._rect = leaf, sprite, rect
        self._apexes: dict[Side, float | None] = {}
        self._depths: dict[tuple[Side, float], float | None] = {}

    @cached_property
    def _strokes(self) -> list[tuple[Pair, Pair]]:
        node = self._sprite.draw(self._rect, None)
        shapes = (shape for shape in node.painted() if _is_within(shape, self._rect))
        return [step for shape in shapes for line in _lines(shape) for step in pairwise(line)]

    @cached_property
    def _hull(self) -> list[tuple[Pair, Pair]]:
        points = sorted({point for step in self._strokes for point in step})
        return [*pairwise(_half_hull(points)), *pairwise(_half_hull(points[::-1]))]

    def depth(self, side: Side, at: float) -> float | None:
        """How far within a side an arrow stops, or None if it would miss."""
        if (side, at) not in self._depths:
            if at == self.apex(side):
                depth = self._first(self._strokes, side, at, 0.0)
            elif depth := self._first(self._hull, side, at, _BARB):
                depth = max(0.0, depth - _GAP)
            self._depths[side, at] = depth
        return self._depths[side, at]

    def met(self, outer: Pair, inner: Pair) -> Pair | None:
        """Where a line from outside stops, if it meets the hull."""
        shares = [at for step in self._hull if (at := crossing(outer, inner, *step)) is not None]
        if not shares:
            return None
        share = min(shares)
        return between(outer, inner, max(share / 2, share - _GAP / dist(outer, inner)))

    def _first(
        self, steps: Iterable[tuple[Pair, Pair]], side: Side, at: float, reach: float
    ) -> float | None:
        axis, across, edge = side % 2, 1 - side % 2, self._rect[side]
        depths = []
        for a, b in steps:
            start, end = a[across] - at, b[across] - at
            if min(start, end) <= reach and max(start, end) >= -reach:
                shares = (0, 1) if start == end else [clamp(start / (start - end), 0, 1)]
                depths += [abs(between(a, b, share)[axis] - edge) for share in shares]
        deepest = min(_DEEPEST * self._rect.size(axis), _FARTHEST)
        return min((depth for depth in depths if depth <= deepest), default=None)

    def apex(self, side: Side) -> float | None:
        """Where on a side the part lies that stands for the whole, if one does."""
        if side not in self._apexes:
            name = self._leaf.apex(side)
            part = self._sprite.parts[name].moved(self._rect[:2]) if name else None
            self._apexes[side] = part.middle(1 - side % 2) if part else None
        return self._apexes[side]

    def touches(self, rect: Rect) -> bool:
        return any(rect.is_cut_by(*step) for step in self._strokes)

    def cut(self, a: Pair, b: Pair) -> tuple[float, float] | None:
        """How far from a to b, as shares, a line meets the first mark and the last."""
        shares = [at for step in self._strokes if (at := crossing(a, b, *step)) is not None]
        return (min(shares), max(shares)) if shares else None


def ink_of(name: str, layout: Layout) -> Ink | None:
    node = layout.document.nodes[name]
    sprite = layout.sprites[name]
    if isinstance(node, Leaf) and node.is_ragged and len(sprite.sketch.shapes) <= _MOST_SHAPES:
        return Ink(node, sprite, layout.rects[name])
    return None


def _half_hull(points: Iterable[Pair]) -> list[Pair]:
    """Of sorted points, those on one side of their convex hull."""
    kept: list[Pair] = []
    for x, y in points:
        while len(kept) > 1:
            (ax, ay), (bx, by) = kept[-2:]
            if (bx - ax) * (y - ay) > (by - ay) * (x - ax):
                break
            kept.pop()
        kept.append((x, y))
    return kept


def _is_within(shape: Shape, rect: Rect) -> bool:
    """Captions lie outside."""
    return isinstance(shape, Path) or rect.overlaps(shape.box)


def _lines(shape: Shape) -> Iterator[list[Pair]]:
    if isinstance(shape, Body | Path):
        if shape.style.stroke or shape.style.fill not in (None, "#ffffff"):
            yield from flattened(outline(shape) if isinstance(shape, Body) else shape.segments)
    else:
        yield from flattened(rectangle(shape.box))
