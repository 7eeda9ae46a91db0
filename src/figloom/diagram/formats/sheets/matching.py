"""Tells which shape of an edited sheet is which of the export, even if all were renamed."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from statistics import median
from typing import TypeVar

from figloom.core.frozen import frozen
from figloom.core.geometry import Pair, Rect
from figloom.diagram.formats.sheets.sheet import Item, Link, Shape, Sheet

NEAR = 0.6
"""In points. Programs round places when they save."""
_MOST_PAIRS = 250_000
_Item = TypeVar("_Item", bound=Item)


@frozen
class Match:
    exported: Sheet
    edited: Sheet
    """Moved and scaled back to the export's place."""
    shapes: dict[Shape, Shape]
    """What each exported one has become."""
    links: dict[Link, Link]

    @property
    def likeness(self) -> float:
        """The share of the export's words that are as they were or, with few, of its shapes."""
        worded = [each for each in self.exported.seen if each.words]
        counted = worded if len(worded) > 3 else self.exported.seen
        twins = ((each, self.shapes.get(each)) for each in counted)
        alike = sum(
            bool(new and (new.text == old.text or new.name == old.name)) for old, new in twins
        )
        return alike / max(len(counted), 1)

    @property
    def distance(self) -> float:
        """How much editing it takes to get from the export to the file."""
        items = (*self.exported.seen, *self.edited.seen, *self.exported.links, *self.edited.links)
        pairs: list[tuple[Item, Item]] = [*self.shapes.items(), *self.links.items()]
        paired = {each for pair in pairs for each in pair}
        edits = sum(each not in paired for each in items)
        edits += sum(
            (a.text != b.text) + (a.fill != b.fill) + (a.stroke != b.stroke) for a, b in pairs
        )
        return edits + 0.2 * sum(not is_at(a.box, b.box) for a, b in self.shapes.items())


def is_at(one: Sequence[float], other: Sequence[float], near: float = NEAR) -> bool:
    return all(abs(a - b) <= near for a, b in zip(one, other, strict=True))


def shift_of(old: Rect, new: Rect) -> Pair:
    return new.center_x - old.center_x, new.center_y - old.center_y


def match(exported: Sheet, edited: Sheet) -> Match:
    edited = _put_back(exported, edited)
    shapes = _paired(
        exported.shapes,
        edited.shapes,
        lambda a, b: 50 * (a.text != b.text) + math.dist(a.box, b.box),
        lambda each: each.name or None,
        lambda each: (each.text, each.form, _rounded(each.box)),
        lambda each: (each.text, each.form) if each.words else None,
        lambda each: _rounded(each.box),
        lambda each: (
            None if each.words else (each.form, each.fill, _rounded(each.box.corner_and_size[2:]))
        ),
    )
    keys = {new.key: old.key for old, new in shapes.items()}
    old_links = set(exported.links)

    def ends(link: Link) -> Hashable:
        named = link.ends if link in old_links else tuple(keys.get(key or "") for key in link.ends)
        return named if all(named) else None

    links = _paired(
        exported.links,
        edited.links,
        lambda a, b: math.dist(a.points[0], b.points[0]) + math.dist(a.points[-1], b.points[-1]),
        lambda each: each.name or None,
        ends,
        lambda each: _rounded((*each.points[0], *each.points[-1])),
        lambda each: (each.text or None) and (each.text, each.heads),
    )
    return Match(exported, edited, shapes, links)


def _rounded(sides: Sequence[float]) -> tuple[int, ...]:
    return tuple(round(each / 2) for each in sides)


def _paired(
    old: Sequence[_Item],
    new: Sequence[_Item],
    cost: Callable[[_Item, _Item], float],
    *marks: Callable[[_Item], Hashable],
) -> dict[_Item, _Item]:
    """By each mark in turn. Among those that share one, as copies do, the nearest pair off."""
    pairs: dict[_Item, _Item] = {}
    used: set[_Item] = set()
    for mark in marks:
        alike = defaultdict[Hashable, tuple[list[_Item], list[_Item]]](lambda: ([], []))
        for side, items in enumerate((old, new)):
            for each in items:
                if each not in pairs and each not in used and (key := mark(each)) is not None:
                    alike[key][side].append(each)
        for olds, news in alike.values():
            tried = [(a, b) for a in olds for b in news[: _MOST_PAIRS // len(olds)]]
            for a, b in sorted(tried, key=lambda pair: cost(*pair)):
                if a not in pairs and b not in used:
                    pairs[a] = b
                    used.add(b)
    return pairs


def _put_back(exported: Sheet, edited: Sheet) -> Sheet:
    """Moving or scaling the whole drawing, as on pasting it into another deck, is no edit."""
    sure: dict[Shape, Shape] = {}
    for mark in (lambda each: each.text, lambda each: each.name):
        olds, news = (_unique(sheet.seen, mark) for sheet in (exported, edited))
        sure |= {shape: news[key] for key, shape in olds.items() if key in news}
    pairs = [(a.box, b.box) for a, b in sure.items() if min(a.box.width, b.box.width) > 1]
    if len(pairs) < 2:
        return edited
    scale = median(a.width / b.width for a, b in pairs)
    spreads = [Rect.bounding(pair[side].center for pair in pairs) for side in (0, 1)]
    before, after = (each.width + each.height for each in spreads)
    is_whole = abs(scale - 1) > 0.005 and abs(scale * after - before) < 0.3 * abs(after - before)
    scale = scale if is_whole else 1.0
    shifts = [(a.left - scale * b.left, a.top - scale * b.top) for a, b in pairs]
    if not is_whole and sum(is_at(each, (0, 0)) for each in shifts) > 0.15 * len(shifts):
        return edited
    usual = Counter(map(_rounded, shifts)).most_common(1)[0][0]
    x, y = zip(*(each for each in shifts if _rounded(each) == usual), strict=True)
    moved = edited.transformed(scale, (median(x), median(y)))
    # Editors differ in whether type and lines scale with the shapes.
    twins = list(zip((*edited.shapes, *edited.links), (*moved.shapes, *moved.links), strict=True))
    sizes = [(a.lettering.size, b.lettering.size) for a, b in sure.items() if a.words and b.words]
    if sum(abs(a - b) < 0.1 for a, b in sizes) > len(sizes) / 2:
        for old, new in twins:
            new.words = old.words
    if sum(abs(a.line_width - b.line_width) < 0.05 for a, b in sure.items()) > len(sure) / 2:
        for old, new in twins:
            new.line_width = old.line_width
    return moved


def _unique(shapes: Sequence[Shape], mark: Callable[[Shape], str]) -> dict[str, Shape]:
    counts = Counter(map(mark, shapes))
    return {key: each for each in shapes if (key := mark(each)) and counts[key] == 1}
