"""A row, column or grid as cells, so that a node comes and goes without shifting the others."""

from collections.abc import Callable, Collection, Sequence
from itertools import count, pairwise
from math import ceil, sqrt
from typing import cast

from figloom.core.errors import DescriptionError
from figloom.diagram.spec.document import Document, Group, Node
from figloom.diagram.spec.shorthand import JsonObject

ALONG = {"row": ("left_of", "right_of"), "column": ("above", "below")}
_STEPS = {"left_of": (0, -1), "right_of": (0, 1), "above": (-1, 0), "below": (1, 0)}
"""In rows and columns."""
_MOST_COLUMNS = 100
_SMALL = ("box", "op", "text", "icon", "tokens", "tensor", "matrix", "image", "plot", "spacer")


def _children(group: JsonObject) -> list[JsonObject]:
    children = group.get("children")
    if not isinstance(children, list | None) or not all(
        isinstance(c, dict) for c in children or ()
    ):
        raise DescriptionError('"children" must be a list of objects')
    return cast(list[JsonObject], children or [])


def _members(group: JsonObject) -> list[JsonObject]:
    return [child for child in _children(group) if "anchor" not in child]


def is_even(line: JsonObject) -> bool:
    """Whether a second line can run along it. Beside one large member there is room as it is."""
    members = _members(line)

    def is_small(node: JsonObject) -> bool:
        if node.get("kind") == line.get("kind") or len(_members(node)) == 1:
            return all(map(is_small, _members(node)))
        return node.get("kind") in _SMALL and "fill" not in (node.get("width"), node.get("height"))

    is_plain = "align" not in line and line.get("gap", "normal") in ("normal", "wide")
    is_line = line.get("kind") in ("row", "column") and len(members) > 1
    return is_line and is_plain and all(map(is_small, members))


class Table:
    def __init__(self, group: JsonObject, is_empty: Callable[[JsonObject], bool]) -> None:
        self._group, self._is_empty, cells = group, is_empty, _members(group)
        columns = {"row": len(cells), "column": 1}.get(str(group["kind"]), group.get("columns"))
        if not isinstance(columns, int) or not 0 < columns <= max(len(cells), _MOST_COLUMNS):
            columns = ceil(sqrt(len(cells))) or 1
        cells += [{"kind": "spacer"} for _ in range(-len(cells) % columns)]
        self._rows = [cells[start : start + columns] for start in range(0, len(cells), columns)]

    def _find(self, name: str) -> tuple[int, int]:
        rows = enumerate(self._rows)
        return next((y, x) for y, row in rows for x, c in enumerate(row) if c.get("id") == name)

    def put(self, node: JsonObject, side: str, anchor: str) -> None:
        """Into the empty place on that side, or else into a new row or column there."""
        rows, (y, x), (down, across) = self._rows, self._find(anchor), _STEPS[side]
        is_inside = 0 <= y + down < len(rows) and 0 <= x + across < len(rows[0])
        if is_inside and self._is_empty(rows[y + down][x + across]):
            y, x = y + down, x + across
        elif down:
            rows.insert(y := y + (down > 0), [{"kind": "spacer"} for _ in rows[0]])
        else:
            x += across > 0
            for row in rows:
                row.insert(x, {"kind": "spacer"})
        rows[y][x] = node

    def is_block(self, names: Sequence[str], kind: object) -> bool:
        """Whether no other stands among these cells, and a group of a kind could run as they do."""
        ys, xs = zip(*map(self._find, names), strict=True)
        cells = (c for row in self._rows[min(ys) : max(ys) + 1] for c in row[min(xs) : max(xs) + 1])
        is_turned = (kind, 1) in (("row", len({*xs})), ("column", len({*ys})))
        return not is_turned and all(c.get("id") in names or self._is_empty(c) for c in cells)

    def close(self, vacated: Collection[str]) -> bool:
        """Drops the rows and columns that have just lost their last node, if there are any."""

        def stays(line: Sequence[JsonObject]) -> bool:
            return not (
                all(map(self._is_empty, line)) and any(str(c.get("id")) in vacated for c in line)
            )

        columns = [stays(column) for column in zip(*self._rows, strict=True)]
        rows, self._rows = self._rows, []
        for row in filter(stays, rows):
            self._rows.append([cell for cell, kept in zip(row, columns, strict=True) if kept])
        return self._rows != rows

    def write(self, taken: Collection[str]) -> None:
        """As a row or column, if it is no more than that."""
        group, rows = self._group, self._rows
        names = (name for n in count(1) if (name := f"{group.get('id')}-space-{n}") not in taken)
        cells = [cell if "id" in cell else {"id": next(names), **cell} for r in rows for cell in r]
        floating = [child for child in _children(group) if "anchor" in child]
        if len(rows) > 1 and len(rows[0]) > 1:
            group |= {"direction": "down"} if group["kind"] == "column" else {}
            group |= {"kind": "grid", "columns": len(rows[0])}
        else:
            group["kind"] = "column" if len(rows) > 1 else "row"
            for key in ("columns", "direction"):
                group.pop(key, None)
        group["children"] = [*cells, *floating]


def lines_of(grid: Group) -> tuple[list[list[Node]], list[list[Node]]]:
    """Its rows and its columns."""
    cells = [child for child in grid.children if not child.anchor]
    columns = grid.columns or ceil(sqrt(len(cells))) or 1
    rows = [cells[start : start + columns] for start in range(0, len(cells), columns)]
    return rows, [cells[start::columns] for start in range(columns)]


def former_cell(name: str, earlier: Document, present: Collection[str]) -> dict[str, str]:
    """The place that brings a node back into its grid, if there is one."""
    if f"{name}-gap" in present and f"{name}-gap" not in earlier.nodes:
        return {"into": f"{name}-gap"}
    grid = earlier.parents.get(name)
    if not grid or grid.kind != "grid":
        return {}
    for lines, (back, on) in zip(lines_of(grid), ALONG.values(), strict=True):
        for first, second in (pair for line in lines for pair in pairwise(line)):
            for own, side, other in ((second, on, first), (first, back, second)):
                if own.id == name and other.id in present and other.kind != "spacer":
                    return {side: other.id}
    return {}
