"""Shapes of a drawing that lack room, or that narrowly miss each other."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from math import ceil
from typing import NamedTuple

from figloom.core.geometry import Rect, X, Y
from figloom.diagram.scene.paths import length_of
from figloom.diagram.scene.shapes import Drawn, Text
from figloom.diagram.scene.tracing import path_of

_MOST_COMPARED = 150
_LEAST_PADDING, _PADDING = (2.8, 2.2), (4.0, 3.0)
"""Beside letters, and over or under them: what is too little, and what would do."""
_LEAST_GAP, _GAP = 2.8, 5.0
_FLUSH = 0.3
_LEAST_MISS, _MOST_MISS = 1.0, 4.0
_LONGEST_CELL, _LOWEST_BOX = 20.0, 9.0
_NEIGHBOURLY = 30.0
_TAG_SHARE = 0.15
_LEAST_STEM, _STEM = 3.5, 6.0
_LEAST_RUN = 8
"""An arrow that runs this many times as far as it strays was meant to be level."""
_SIDES = ("left", "top", "right", "bottom")
_WAYS = ("left", "up", "right", "down")
_SIZES = ("width", "height")


class Flaw(NamedTuple):
    kind: str
    told: str
    """The miss as it was measured, and what would mend it."""


_Found = Iterator[tuple[Drawn, Flaw]]


def flaws_of(things: Sequence[Drawn]) -> dict[Flaw, list[Drawn]]:
    """Each with all that have it. Only words, arrows and shapes that hold words are judged."""
    worded = {holder for each in things if each.sort == "words" for holder in _holders(each)}
    blocks = [each for each in things if each in worded][:_MOST_COMPARED]
    boxes = [each for each in blocks if each.sort == "box" and not _is_cell(each.box)]
    flaws: defaultdict[Flaw, list[Drawn]] = defaultdict(list)
    for thing, flaw in (
        *_ill_set_words(things),
        *_pressed_to_frames(blocks),
        *_crowded(boxes),
        *_ill_drawn_arrows(things),
        *_out_of_line(boxes, X),
        *_out_of_line(boxes, Y),
    ):
        flaws[flaw].append(thing)
    return flaws


def name_of(thing: Drawn) -> str:
    if thing.sort == "words":
        runs = (run for text in thing.shapes if isinstance(text, Text) for run in text.runs)
        return f'"{"".join(run.text for run in runs)[:30]}"'
    x, y = thing.edge.points[-1] if thing.edge else thing.box[:2]
    return thing.name or f"the {'arrow to' if thing.edge else 'shape at'} ({x:.0f}, {y:.0f})"


def _holders(thing: Drawn) -> Iterator[Drawn]:
    while thing.holder:
        yield (thing := thing.holder)


def _is_cell(box: Rect) -> bool:
    """Tokens and the cells of a table are tight on purpose."""
    return min(box.width, box.height) < _LOWEST_BOX or max(box.width, box.height) < _LONGEST_CELL


def _is_near_miss(miss: float) -> bool:
    return _LEAST_MISS <= round(abs(miss), 1) <= _MOST_MISS


def _gap(one: Rect, other: Rect, axis: int) -> float:
    """Negative where they overlap on that axis."""
    return max(one[axis] - other[axis + 2], other[axis] - one[axis + 2])


def _move(by: float, axis: int) -> str:
    return f"move {round(abs(by), 1):g} pt {_WAYS[axis + 2 * (by > 0)]}"


def _pressed(
    inner: Rect, holder: Drawn, least: Sequence[float], wanted: Sequence[float]
) -> Flaw | None:
    """If it is too near to a side of its holder. The margins are by axis."""
    margins = [round(inner[s] - holder.box[s], 1) * (1 if s < 2 else -1) for s in range(4)]
    side = min(range(4), key=lambda side: margins[side] - least[side % 2])
    margin, axis = margins[side], side % 2
    if margin >= least[axis]:
        return None
    lack, spare = wanted[axis] - margin, margins[side - 2] - wanted[axis]
    remedy = f"add {ceil(lack - spare)} pt to the box's {_SIZES[axis]}"
    if spare >= lack:
        remedy = _move(ceil(lack) * (1 if side < 2 else -1), axis)
    where = f"{abs(margin):.1f} pt {'from' if margin >= 0 else 'over'} the {_SIDES[side]} edge"
    return Flaw("padding", f"{where} of its box, so {remedy}")


def _ill_set_words(things: Sequence[Drawn]) -> _Found:
    held = Counter(each.holder for each in things)
    for each in things:
        texts = [shape for shape in each.shapes if isinstance(shape, Text) and not shape.tilt]
        inks = [ink for text in texts for ink in text.inks]
        if not (inks and each.sort == "words" and (holder := each.holder) and holder.sort == "box"):
            continue
        least = [side / 2 for side in _LEAST_PADDING] if _is_cell(holder.box) else _LEAST_PADDING
        miss = holder.box.center_x - each.box.center_x
        if flaw := _pressed(Rect.around(inks), holder, least, _PADDING):
            yield each, flaw
        elif held[holder] == 1 and _is_near_miss(miss) and abs(miss) > 0.03 * holder.box.width:
            yield each, Flaw("near_miss", f"off the middle of its box, so {_move(miss, X)}")


def _pressed_to_frames(blocks: Sequence[Drawn]) -> _Found:
    for each in blocks:
        if not ((frame := each.holder) and frame.sort == "box"):
            continue
        is_band = sum(abs(a - b) < _FLUSH for a, b in zip(each.box, frame.box, strict=True)) > 1
        if not is_band and (flaw := _pressed(each.box, frame, [_LEAST_GAP] * 2, [_GAP] * 2)):
            yield each, flaw


def _crowded(boxes: Sequence[Drawn]) -> _Found:
    frames = {each.holder for each in boxes}
    for one, other in combinations(boxes, 2):
        a, b = one.box, other.box
        gap, axis = max((_gap(a, b, axis), axis) for axis in (X, Y))
        if gap >= _LEAST_GAP or _gap(a, b, 1 - axis) > -_GAP:
            continue
        is_nested = a.grown(1).contains(b) or b.grown(1).contains(a)
        # Frames may cross, a tag may sit astride an edge, and the boxes of a strip may abut.
        is_tag = min(a.area, b.area) < _TAG_SHARE * max(a.area, b.area)
        is_astride = gap < -_LEAST_GAP and (is_tag or not frames.isdisjoint((one, other)))
        is_strip = gap > -1.5 and all(abs(a[s] - b[s]) < _FLUSH for s in (1 - axis, 3 - axis))
        if not (is_nested or is_astride or is_strip):
            how = f"{-gap:.1f} pt into" if gap < 0 else f"{gap:.1f} pt from"
            remedy = _move(ceil(_GAP - gap) * (1 if b[axis] > a[axis] else -1), axis)
            yield other, Flaw("crowding", f"{how} {name_of(one)}, so {remedy}")


def _ill_drawn_arrows(things: Sequence[Drawn]) -> _Found:
    for each in things:
        if not (edge := each.edge):
            continue
        heads = sum(h.length for h in edge.heads if h and h.kind in ("triangle", "dart", "open"))
        stray, run = sorted(Rect.bounding(edge.points).corner_and_size[2:])
        if heads and (length := length_of(path_of(edge))) < heads + _LEAST_STEM:
            wanted = round(heads + _STEM)
            yield each, Flaw("short_arrow", f"{length:.0f} pt long, so make room for {wanted} pt")
        elif len(edge.points) == 2 and _is_near_miss(stray) and run > _LEAST_RUN * stray:
            yield each, Flaw("near_miss", f"aslant by {stray:.1f} pt, so line up the ends")


def _out_of_line(boxes: Sequence[Drawn], axis: int) -> _Found:
    """In rows, or in columns. What is to be mended is no measure for another."""
    across, mended = 1 - axis, set[Drawn]()
    following = {one: other for one in boxes if (other := _next_to(one, boxes, axis))}
    lanes = Counter(each.box[across::2] for each in boxes)
    for one, other in following.items():
        if mended & {one, other}:
            continue
        usual, odd = sorted((one, other), key=lambda each: -lanes[each.box[across::2]])
        third = following.get(other)
        if told := _misfit(usual, odd.box, across):
            mended.add(odd)
            yield odd, Flaw("near_miss", told)
        elif third and (told := _uneven([one.box, other.box, third.box], axis)):
            mended.add(other)
            yield other, Flaw("near_miss", told)


def _next_to(one: Drawn, boxes: Sequence[Drawn], axis: int) -> Drawn | None:
    """The nearest after it on the same ground, if they face each other for the most part."""
    own, across = one.box, 1 - axis
    facing = (
        other
        for other in boxes
        if other.holder is one.holder and 0 <= other.box[axis] - own[axis + 2] <= _NEIGHBOURLY
        if -_gap(own, other.box, across) > 0.6 * max(own.size(across), other.box.size(across))
    )
    return min(facing, key=lambda other: other.box[axis], default=None)


def _misfit(usual: Drawn, odd: Rect, axis: int) -> str:
    """If both its edges are nearly those of its neighbour."""
    start, end = (usual.box[side] - odd[side] for side in (axis, axis + 2))
    if not _is_near_miss(miss := max(abs(start), abs(end))):
        return ""
    mends = [_move(start, axis)] * (abs(start) >= _FLUSH)
    mends += [f"make the {_SIZES[axis]} {usual.box.size(axis):.4g}"] * (abs(start - end) >= _FLUSH)
    return f"{miss:.1f} pt out of line with {name_of(usual)}, so {' and '.join(mends)}"


def _uneven(three: Sequence[Rect], axis: int) -> str:
    """If they are of one size, and the gaps between them are nearly so."""
    first, second = (_gap(one, other, axis) for one, other in pairwise(three))
    are_alike = len({(round(each.width), round(each.height)) for each in three}) == 1
    if are_alike and _is_near_miss(miss := second - first) and abs(miss) > max(first, second) / 6:
        return f"between gaps of {first:.1f} and {second:.1f} pt, so {_move(miss / 2, axis)}"
    return ""
