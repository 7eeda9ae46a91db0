"""Arranges a stage's parts along their arrows, in lines that later edits can rely on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil
from statistics import fmean
from typing import TypeVar

from figloom.offline.outline.outline import Arrow, Outline, Part, Stage

T = TypeVar("T")
Layer = list[Part]
Strand = list[Layer]
"""Parts that arrows join, layer by layer along the flow."""
Shelf = list[Strand]
"""Strands that run side by side."""
Join = tuple[Part, Part]

# Rough sizes in points, with their gaps. They only choose between arrangements.
_PART_WIDTH = 62
_PART_HEIGHT = 36
_MAP_COLUMN = 105
_FRAME = 24
_MOST_ABREAST = 3


@dataclass(frozen=True)
class Arrangement:
    side_by_side: bool
    shelves: dict[Stage, list[Shelf]]
    bands: frozenset[Stage] = frozenset()
    """The stages that run from left to right."""

    def runs_down(self, stage: Stage) -> bool:
        return stage not in self.bands

    @property
    def height(self) -> float:
        heights = [
            _FRAME + _PART_HEIGHT * (_length if self.runs_down(stage) else _breadth)(shelves)
            for stage, shelves in self.shelves.items()
        ]
        return max(heights) if self.side_by_side else sum(heights)


def arrange(outline: Outline, width: float) -> Arrangement:
    """Stages side by side, or one below the other if that takes much less height."""
    stacked = _stacked(outline, width)
    lanes = int((width - _FRAME * (len(outline.stages) - 1) / 2) // _PART_WIDTH)
    if 1 < len(outline.stages) <= lanes:
        abreast = _side_by_side(outline, lanes)
        lengths = [_length(shelves) for shelves in abreast.shelves.values()]
        is_even = 2 * min(lengths) >= max(lengths)  # Otherwise a panel would be mostly empty.
        return abreast if (0.8 if is_even else 1.15) * abreast.height < stacked.height else stacked
    return stacked


def tiers(outline: Outline, width: float) -> list[list[Stage]]:
    """Each stage with arrows has a tier to itself. Below them, the others share tiers evenly."""
    joined = {end for arrow in outline.arrows for end in (arrow.source, arrow.target)}
    loose = [stage for stage in outline.stages if joined.isdisjoint(stage.parts)]
    most = max(1, min(int(width // _MAP_COLUMN), _MOST_ABREAST))
    count = ceil(len(loose) / most)
    cuts = [ceil(len(loose) * number / count) for number in range(1, count + 1)]
    shared = [loose[start:end] for start, end in pairwise([0, *cuts])]
    return [*([stage] for stage in outline.stages if stage not in loose), *shared]


def shelved(stage: Stage, arrows: Sequence[Arrow], width: float) -> tuple[list[Shelf], bool]:
    """A stage of a map in the width that it has, and whether it runs down."""
    lanes = max(1, int(width // _MAP_COLUMN))
    joined = {end for arrow in arrows for end in (arrow.source, arrow.target)}
    across = _shelves(stage, arrows, 2)
    if not joined.isdisjoint(stage.parts) and _length(across) <= width // _PART_WIDTH - 1:
        return across, False
    return _shelves(stage, arrows, lanes), True


def _side_by_side(outline: Outline, lanes: int) -> Arrangement:
    """Each spare lane goes to the longest stage that can use it."""
    abreast = dict.fromkeys(outline.stages, 1)

    def length(stage: Stage, extra: int = 0) -> int:
        return _length(_shelves(stage, outline.arrows, abreast[stage] + extra))

    for _ in range(lanes - len(abreast)):
        if gaining := [
            s for s in abreast if abreast[s] < _MOST_ABREAST and length(s, 1) < length(s)
        ]:
            abreast[max(gaining, key=length)] += 1
    return Arrangement(True, {s: _shelves(s, outline.arrows, n) for s, n in abreast.items()})


def _stacked(outline: Outline, width: float) -> Arrangement:
    """A stage runs across if it fits, and otherwise down."""
    lanes = max(1, int(width // _PART_WIDTH))
    longest = lanes + (len(outline.stages) == 1)  # No other stage competes for the width.
    shelves, bands = {}, set()
    for stage in outline.stages:
        least = max(2 if len(stage.parts) > lanes else 1, _breadth_needed(stage, outline.arrows))
        options = (_shelves(stage, outline.arrows, n) for n in range(least, _MOST_ABREAST + 1))
        if band := next((option for option in options if _length(option) <= longest), None):
            bands.add(stage)
        shelves[stage] = band or _shelves(stage, outline.arrows, min(lanes, _MOST_ABREAST + 1))
    return Arrangement(False, shelves, frozenset(bands))


def _breadth_needed(stage: Stage, arrows: Sequence[Arrow]) -> int:
    strands = (strand for shelf in _shelves(stage, arrows, _MOST_ABREAST) for strand in shelf)
    return max((len(layer) for strand in strands for layer in strand), default=1)


def _length(shelves: Sequence[Shelf]) -> int:
    return sum(max(map(len, shelf)) for shelf in shelves)


def _breadth(shelves: Sequence[Shelf]) -> int:
    return max((sum(max(map(len, strand)) for strand in shelf) for shelf in shelves), default=0)


def _shelves(stage: Stage, arrows: Sequence[Arrow], abreast: int) -> list[Shelf]:
    """At most `abreast` parts stand side by side."""
    joins = [(a.source, a.target) for a in arrows if {a.source, a.target} <= {*stage.parts}]
    strands = [_layered(parts, joins, abreast) for parts in connected(stage.parts, joins)]
    ends = {end for arrow in arrows for end in (arrow.source, arrow.target)}
    leaving = {arrow.source for arrow in arrows}
    shelves: list[Shelf] = []
    joined = [strand for strand in strands if strand[0][0] in ends]
    for strand in sorted(joined, key=lambda strand: len(strand) == 1 and strand[0][0] in leaving):
        if shelves and _breadth([[*shelves[-1], strand]]) <= abreast:
            shelves[-1].append(strand)
        else:
            shelves.append([strand])
    alone = [part for part in stage.parts if part not in ends]
    return [*shelves, *_tiled(alone, abreast)]


def _tiled(parts: Sequence[Part], abreast: int) -> list[Shelf]:
    """In full lines, if four lines or fewer allow it."""
    even = (n for n in range(abreast, 0, -1) if len(parts) % n == 0 and len(parts) <= 4 * n)
    width = next(even, abreast)
    return [[[[part]] for part in parts[i : i + width]] for i in range(0, len(parts), width)]


def connected(parts: Sequence[T], joins: Sequence[tuple[T, T]]) -> Iterator[list[T]]:
    groups = {part: {part} for part in parts}
    for source, target in joins:
        merged = groups[source] | groups[target]
        groups |= dict.fromkeys(merged, merged)
    for part in parts:
        members = [other for other in parts if other in groups[part]]
        if members[0] is part:
            yield members


def _layered(parts: Sequence[Part], joins: Sequence[Join], abreast: int) -> Strand:
    onward: list[Join] = []
    for source, target in joins:
        if source in parts and source not in _reachable(target, onward):
            onward.append((source, target))
    depth = dict.fromkeys(parts, 0)
    for _ in parts:
        for source, target in onward:
            depth[target] = max(depth[target], depth[source] + 1)
    for part in sorted(parts, key=depth.__getitem__, reverse=True):
        # A side branch stands next to what it feeds.
        if fed := [depth[b] for a, b in onward if a is part]:
            depth[part] = min(fed) - 1
    layers = [[p for p in parts if depth[p] == level] for level in sorted(set(depth.values()))]
    for settled, layer in pairwise(layers):
        feeders = {p: [i for i, s in enumerate(settled) if (s, p) in onward] for p in layer}
        layer.sort(key={p: fmean(feeders[p] or [len(parts)]) for p in layer}.__getitem__)
    if abreast == 1:
        return [[part] for part in _branch_by_branch(layers, onward)]
    return [layer[i : i + abreast] for layer in layers for i in range(0, len(layer), abreast)]


def _branch_by_branch(layers: Strand, onward: Sequence[Join]) -> list[Part]:
    """In single file, branches taken layer by layer would interleave, and their arrows cross."""
    parts = [part for layer in layers for part in layer]
    placed: list[Part] = []

    def place(part: Part) -> None:
        for feeder in parts:
            if (feeder, part) in onward and feeder not in placed:
                place(feeder)
        placed.append(part)

    for part in parts:
        if not any(source is part for source, _ in onward):
            place(part)
    return placed


def _reachable(start: Part, joins: Sequence[Join]) -> set[Part]:
    found = {start}
    for _ in joins:
        found |= {target for source, target in joins if source in found}
    return found
