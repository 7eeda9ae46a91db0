"""Finds the table in a grid: its header, its rows, and the titles and notes around it."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import pandas as pd

from figloom.core.errors import InputError
from figloom.sources.tables.blocks import BLOCK, headings_as_column, with_merged_names
from figloom.sources.tables.cells import Column, frame_of, is_missing, is_unit, spelled
from figloom.sources.tables.table import Grid, Row, Table, enforce_cell_limit

_SAMPLE = 50
_MOST_HEADER_ROWS = 3
_TOTAL = re.compile(r"(grand )?totals?:?|sum", re.IGNORECASE)


def table_in(grid: Grid) -> Table:
    rows = [row for row in map(Row, grid.lines, grid.rows) if row.filled]
    if len(rows) < 2:
        raise InputError(f"{grid.origin} holds no table.", "Give a header and at least one row.")
    enforce_cell_limit((len(rows) - 1) * max(len(row.cells) for row in rows), grid.origin)
    rows, beside = _without_titles_and_notes(rows)
    remarks = list(grid.remarks)
    names, body = _split_header(grid, rows)
    body = [row for row in body if row.cells != rows[0].cells and not _is_rule(row)]
    if not body:
        raise InputError(f"{grid.origin} has a header but no rows.")
    names, body = headings_as_column(grid, names, body)
    frame = frame_of(_columns(grid, names, body), points_are_decimal=not grid.semicolons)
    if _ends_in_total(frame):
        frame = frame.iloc[:-1]
        remarks.append(f"The row of totals ({grid.place(body[-1].line)}) was left out.")
    return Table(grid.name, frame, tuple(remarks), tuple(beside))


def _without_titles_and_notes(rows: list[Row]) -> tuple[list[Row], list[str]]:
    counts = Counter(row.filled for row in rows[:_SAMPLE])
    usual = max(counts, key=lambda filled: counts[filled] * filled**2)
    # A header may lack its corner, so only a row well short of the others is a title.
    least = 1 if usual == 1 else max(2, usual // 2 + 1)
    start = next(i for i, row in enumerate(rows) if row.filled >= least or _heads(rows, i, usual))
    end = len(rows)
    while usual > 1 and end > start + 2 and _is_note(rows[end - 1], rows[end - 2]):
        end -= 1
    beside = [row.text for row in rows[:start] + rows[end:]]
    kept = [row for row in rows[start + 1 : end] if not _is_comment(row, usual)]
    return [rows[start], *kept], beside


def _heads(rows: list[Row], index: int, usual: int) -> bool:
    """Whether a sparse row is a header all the same, or the upper half of one."""
    row = rows[index]
    if row.cells[0] and row.filled == 1:
        return False
    if row.cells[0] and row.cells[1]:  # Each name may stand above several columns.
        gaps = {b - a for a, b in pairwise([*(n for n, c in enumerate(row.cells) if c), usual][1:])}
        return row.filled > 2 and len(gaps) == 1
    below = rows[index + 1].cells if index + 1 < len(rows) else ()
    spread = row.filled > 1 and "" in row.cells[_first_filled(row) :][: row.filled]
    # pandas and LaTeX leave the corner above the names of the rows empty.
    first = _first_filled(row)
    is_to_the_end = len(row.cells) == usual and first + row.filled == usual
    spread |= first > 0 and (
        is_to_the_end or (len(below) == usual and not below[0] and any(below[first + 1 :]))
    )
    return (spread and index + 1 < len(rows) and row.line + 1 == rows[index + 1].line) or (
        usual == 2 and any(map(spelled, below))
    )


def _first_filled(row: Row) -> int:
    return next(position for position, cell in enumerate(row.cells) if cell)


def _is_rule(row: Row) -> bool:
    return not "".join(row.cells).strip("-–—=:+")


def _is_comment(row: Row, usual: int) -> bool:
    return row.cells[0].startswith("# ") and row.filled < usual


def _is_note(row: Row, above: Row) -> bool:
    apart = row.line > above.line + 1 or above.filled == 1
    labelled = re.match(r"(?i)(notes?|source|generated|exported)\b|[*†#]|\(\d+ rows", row.text)
    return row.filled == 1 and not spelled(row.text) and bool(apart or labelled)


def _split_header(grid: Grid, rows: list[Row]) -> tuple[list[str], list[Row]]:
    header, *body = rows
    numbers = [cell for cell in header.cells if spelled(cell)]
    if numbers and _is_data(header, numbers, rows[-1]):
        raise InputError(
            f'{grid.place(header.line)}: "{numbers[0]}" is a number, not a column\'s name.',
            "Add a first row that names the columns.",
        )
    names = list(header.cells)
    for _ in range(_MOST_HEADER_ROWS - 1):
        if len(body) > 1 and _continues_header(body[0], body[1:_SAMPLE]):
            names, body = _joined(names, body[0].cells), body[1:]
    if len(body) > 1 and _names_the_index(names, body[0], len(rows) - len(body) > 1):
        return [*body[0].cells[: body[0].filled], *names[body[0].filled :]], body[1:]
    return _with_replicates(names, body), body


def _names_the_index(names: list[str], row: Row, is_joined: bool) -> bool:
    """Below a header of several rows, pandas gives the names of its index a row of their own."""
    count = row.filled
    return is_joined and all(row.cells[:count]) and not any(names[:count]) and count < len(names)


def _with_replicates(names: list[str], body: list[Row]) -> list[str]:
    """Prism names a group once, above the first of its equally many columns."""
    starts = [position for position, name in enumerate(names) if name and position]
    widths = {end - start for start, end in pairwise([*starts, len(names)])}
    is_numeric = bool(starts) and all(
        any(spelled(row.cells[position]) for row in body[:_SAMPLE] if position < len(row.cells))
        for position in range(starts[0], len(names))
    )
    if len(starts) < 2 or len(widths) > 1 or not is_numeric:
        return names
    return names[: starts[0]] + [names[start] for start in starts for _ in range(min(widths))]


def _is_data(header: Row, numbers: list[str], below: Row) -> bool:
    """Numbers can name columns, as years or learning rates do, but then they come in order."""
    if header.filled > len(numbers) + 1 and all(map(str.isdigit, numbers)):
        return False
    if header.filled == len(numbers) and header.cells[0]:
        return True
    units = {re.sub(r"^[\d.]+ ?", "", cell) for cell in numbers}
    if all(map(str.isalpha, units)) and 1 < len(set(numbers)) == len(numbers) == header.filled - 1:
        # Below `0h, 2h, 6h` stand bare numbers. A row of data would have its units there too.
        return any(cell[-1:].isalpha() and spelled(cell) for cell in below.cells)
    sizes = [float(re.sub(r"[^\d.]", "", cell).partition(".")[0] or 0) for cell in numbers]
    in_order = sizes in (sorted(sizes), sorted(sizes, reverse=True))
    rounded = all(len(re.sub(r"\D", "", cell).strip("0")) < 2 or cell.isdigit() for cell in numbers)
    return not (in_order and rounded)


def _continues_header(row: Row, below: list[Row]) -> bool:
    """Words stand where every row below has numbers."""
    numeric = [
        cell
        for position, cell in enumerate(row.cells)
        if not is_missing(cell)
        and any(spelled(other.cells[position]) for other in below if position < len(other.cells))
    ]
    units = all(cell[0] in "([" or cell == "mean" or is_unit(cell) for cell in numeric)
    units &= row.filled > 1 or not row.cells[0]
    return bool(numeric) and (len(numeric) > 1 or units) and not any(map(spelled, row.cells))


def _joined(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    names, spanning = [], ""
    for position in range(max(len(upper), len(lower))):
        above, below = (row[position] if position < len(row) else "" for row in (upper, lower))
        if below in ("-", "–", "—"):
            below = ""
        elif above and is_unit(below):
            below = f"({below})"
        spanning = above or (spanning if below else "")
        names.append(spanning if below == spanning else f"{spanning} {below}".strip())
    return names


def _columns(grid: Grid, names: list[str], body: list[Row]) -> list[Column]:
    width = len(names)
    for row in body:
        if any(row.cells[width:]):
            raise InputError(
                f"{grid.place(row.line)} has {len(row.cells)} cells, but the header has {width}: "
                f"{' | '.join(row.cells)[:80]}",
                "Name every column, and put quotes around a value that holds the separator.",
            )
    padded = (c if len(c) == width else (*c, *[""] * width)[:width] for _, c in body)
    columns: list[Column] = []
    for name, cells in zip(
        names, with_merged_names(grid, [*zip(*padded, strict=True)]), strict=True
    ):
        if not any(cells) or (not name and not columns and _counts_rows(cells) and width > 2):
            continue
        columns.append(
            Column(
                name or ("" if columns else "name"),
                cells,
                lambda position: grid.place(body[position].line),
                may_be_names=not columns or (len(columns) == 1 and names[0] == BLOCK),
                leads=not columns,
            )
        )
    return columns


def _counts_rows(cells: Sequence[str]) -> bool:
    return any(all(cell == str(n) for n, cell in enumerate(cells, start)) for start in (0, 1))


def _ends_in_total(frame: pd.DataFrame) -> bool:
    if len(frame) < 3 or not any(_TOTAL.fullmatch(str(cell)) for cell in frame.iloc[-1]):
        return False
    return any(
        math.isclose(column.iloc[:-1].sum(), column.iloc[-1], rel_tol=0.01)
        for _, column in frame.select_dtypes("number").items()
    )
