"""Finds the panels, rows and columns in shapes that only have places."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from figloom.core.geometry import Index, Rect, X, Y
from figloom.diagram.formats.sheets.parts import offset, size_fields
from figloom.diagram.formats.sheets.sheet import Shape, gap
from figloom.diagram.spec.shorthand import JsonObject

_WITHIN = 0.85
"""The share of a shape that must lie on another to belong to it."""
_OVERLAPPING = 0.2
_UNEVEN = 5.0
_MOST_PANELS_DEEP, _MOST_LINES_DEEP = 5, 12


@dataclass(eq=False)
class Placed:
    node: JsonObject
    box: Rect
    members: list["Placed"] = field(default_factory=list)
    floats: bool = False
    """It is a line or an outline, which lies over other things and takes no room."""

    @property
    def id(self) -> str:
        return str(self.node["id"])


def lies_in(inner: Rect, outer: Rect) -> bool:
    inner = inner.grown(0.1)
    return inner.area < 0.95 * outer.area and inner.shared_area(outer) > _WITHIN * inner.area


def holders(
    shapes: Sequence[Shape], forms: Collection[str] = ("rect", "rounded")
) -> dict[Shape, Shape]:
    """The smallest shape of these forms that shows each other on it."""
    rectangles = Index[int]()
    for place, shape in enumerate(shapes):
        if shape.form in forms:
            rectangles.add(shape.box, place)
    found = {}
    for place, shape in enumerate(shapes):
        near = (n for box, n in rectangles.near(shape.box) if lies_in(shape.box, box))
        if under := [shapes[n] for n in near if n < place or not shapes[n].fill]:
            found[shape] = min(under, key=lambda each: each.box.area)
    return found


def is_too_deep(shape: Shape, held: dict[Shape, Shape]) -> bool:
    for _ in range(_MOST_PANELS_DEEP):
        if shape not in held:
            return False
        shape = held[shape]
    return True


def overlap(one: Rect, other: Rect) -> bool:
    return one.shared_area(other) > _OVERLAPPING * min(one.area, other.area)


class Nester:
    def __init__(self, name: Callable[[str], str]) -> None:
        self._name = name
        self.standing: dict[str, Placed] = {}
        """All that stands in a row or column, and does not float."""

    def fill(self, group: Placed, depth: int = 0) -> None:
        """Its members are from back to front. What overlaps another floats on that."""
        standing, floating = list[Placed](), list[Placed]()
        for each in sorted(group.members, key=lambda each: (not each.members, each.floats)):
            is_over = each.floats or any(overlap(each.box, other.box) for other in standing)
            (floating if is_over and standing and not each.members else standing).append(each)
        group.node |= self._line(standing, depth)
        self.standing[group.id] = group
        if "frame" in group.node:
            inner = Rect.around(each.box for each in standing)
            room = min(inner.left - group.box.left, group.box.right - inner.right)
            group.node["padding"] = round(min(max(room, 1.5), 4), 1)
            group.node |= size_fields(group.box)
        corner = Rect.sized(group.box.left + 4, group.box.top + 3, 6, 4)
        is_covered = any(each.box.overlaps(corner) for each in group.members)
        if is_covered and group.node.get("title_align") == "start":  # As by an icon before it.
            group.node["title_align"] = "center"
        children = group.node["children"]
        assert isinstance(children, list)
        for each in (each for each in group.members if each in floating):
            host = min(standing, key=lambda other: _remoteness(each.box, other.box))
            each.node |= {"anchor": host.id, "offset": offset(each.box.center, host.box.center)}
            children.append(each.node)

    def _line(self, members: Sequence[Placed], depth: int) -> JsonObject:
        axis, slots = _cut(members) if depth < _MOST_LINES_DEEP else _one_by_one(members)
        children = [self._slot(slot, depth + 1) for slot in slots]
        line: JsonObject = {"kind": "column" if axis else "row"}
        boxes = [each.box for each in children]
        if gaps := [after[axis] - before[axis + 2] for before, after in pairwise(boxes)]:
            usual = median(gaps) if max(gaps) - min(gaps) < _UNEVEN else min(gaps)
            line["gap"] = round(min(max(usual, 0), 60), 1)
            line["align"] = _alignment(boxes, 1 - axis)
        return line | {"children": [each.node for each in children]}

    def _slot(self, members: Sequence[Placed], depth: int) -> Placed:
        if len(members) > 1:
            line = self._line(members, depth)
            box = Rect.around(each.box for each in members)
            slot = Placed({"id": self._name(str(line["kind"])), **line}, box)
        elif (slot := members[0]).members:
            self.fill(slot, depth)
        self.standing[slot.id] = slot
        return slot


def _remoteness(box: Rect, host: Rect) -> tuple[float, float]:
    return -box.shared_area(host), gap(box.center, host)


def _one_by_one(members: Sequence[Placed]) -> tuple[int, list[list[Placed]]]:
    whole = Rect.around(each.box for each in members)
    axis = int(whole.height > whole.width)
    return axis, [[each] for each in sorted(members, key=lambda each: each.box.middle(axis))]


def _cut(members: Sequence[Placed]) -> tuple[int, list[list[Placed]]]:
    """At the widest gutters that run right through or, with none, where least is in the way."""
    if len(members) == 1:
        return X, [[*members]]
    ways = []
    for axis in (X, Y):
        order = sorted(members, key=lambda each: each.box.middle(axis))
        ends, starts = [order[0].box[axis + 2]], [order[-1].box[axis]]
        for before, after in zip(order[1:-1], order[-2:0:-1], strict=True):
            ends.append(max(ends[-1], before.box[axis + 2]))
            starts.append(min(starts[-1], after.box[axis]))
        gutters = [start - end for start, end in zip(starts[::-1], ends, strict=True)]
        ways.append((max(gutters), axis, order, gutters))
    widest, axis, order, gutters = max(ways, key=lambda way: way[0])
    least = min(widest, 0.5 * widest if widest > 3 else -0.5)
    slots = [[order[0]]]
    for gutter, each in zip(gutters, order[1:], strict=True):
        slots += [[]] * (gutter >= least)
        slots[-1].append(each)
    return axis, slots


def _alignment(boxes: Sequence[Rect], axis: int) -> str | None:
    """Where they are centred or scattered, the engine lines them up by their arrows."""

    def spread(share: float) -> float:
        places = [box[axis] + share * box.size(axis) for box in boxes]
        return max(places) - min(places)

    start, middle, end = spread(0), spread(0.5), spread(1)
    if min(start, end) > 0.5 * middle - 1:
        return None
    return "start" if start < end else "end"
