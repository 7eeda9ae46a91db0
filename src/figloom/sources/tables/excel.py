"""Excel workbooks: one grid for each visible sheet that holds anything."""

import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from functools import cache
from pathlib import Path

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils import get_column_letter, range_boundaries
from openpyxl.worksheet._read_only import ReadOnlyWorksheet

from figloom.core import limits
from figloom.core.errors import InputError
from figloom.core.words import abridged
from figloom.sources.tables.table import Exact, Grid, enforce_cell_limit

# A ParseError of XML is a SyntaxError.
_DAMAGE = (zipfile.BadZipFile, zlib.error, KeyError, ValueError, OSError, SyntaxError)
_MERGED = re.compile(r"""<(?:\w+:)?mergeCell ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_HIDDEN = re.compile(r"""<(?:\w+:)?(row|col)( [^>]*\bhidden=["'](?:1|true)["'][^>]*)>""")


def grids(path: Path) -> list[Grid]:
    data = limits.read_bytes(path)
    try:
        _enforce_limits(zipfile.ZipFile(io.BytesIO(data)), path)
        with warnings.catch_warnings(action="ignore"):
            values = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            formulas = cache(lambda: openpyxl.load_workbook(io.BytesIO(data), read_only=True))
            sheets = [sheet for sheet in values.worksheets if sheet.sheet_state == "visible"]
            hidden = tuple(
                f'The hidden sheet "{sheet.title}" was left out.'
                for sheet in values.worksheets
                if sheet not in sheets
            )
            return [_as_shown(_grid(path, sheet, formulas), sheet, hidden) for sheet in sheets]
    except _DAMAGE as error:
        raise InputError(
            f"{path} is not an Excel workbook that can be read.",
            "Save it as .xlsx without a password, or as CSV.",
        ) from error


def _enforce_limits(archive: zipfile.ZipFile, path: Path) -> None:
    unpacked = sum(member.file_size for member in archive.infolist())
    limits.FILE_BYTES.enforce(unpacked, f"{path}, unpacked,")
    sheets = (archive.read(name) for name in archive.namelist() if "worksheets/" in name)
    enforce_cell_limit(sum(sheet.count(b"</c>") for sheet in sheets), str(path))


def _grid(path: Path, sheet: ReadOnlyWorksheet, formulas: Callable[[], openpyxl.Workbook]) -> Grid:
    origin = f'{path}, sheet "{sheet.title}"'
    # Some programs store a wrong size, which would cut the table short.
    sheet.reset_dimensions()
    rows, cells, blanks = [], 0, set()
    for row in sheet.iter_rows():
        cells += len(row)
        enforce_cell_limit(cells, origin)
        rows.append(tuple(map(_text, row)))
        stored = (cell for cell in row if isinstance(cell, ReadOnlyCell))
        blanks |= {c.coordinate for c in stored if c.value is None and c.data_type == "n"}
    if blanks:
        _refuse_uncomputed(origin, formulas()[sheet.title], blanks)
    width = max(map(len, rows), default=0)
    rows = [row + ("",) * (width - len(row)) for row in rows]
    return Grid(origin, rows, range(1, len(rows) + 1), sheet.title, "row", merged_cells=True)


def _as_shown(grid: Grid, sheet: ReadOnlyWorksheet, remarks: tuple[str, ...]) -> Grid:
    """With merged cells filled downwards, and without hidden rows and columns."""
    # In its quick mode, openpyxl tells nothing of either.
    with sheet._get_source() as source:
        xml = source.read().decode(errors="replace")
    rows, spanning = [list(row) for row in grid.rows], set()
    for reference in _MERGED.findall(xml):
        left, top, right, bottom = (int(end or 1) for end in range_boundaries(reference))
        spanning |= {top} if right > left else set()
        for row in rows[top:bottom] if rows and left <= len(rows[0]) else []:
            row[left - 1] = rows[top - 1][left - 1]
    lines, columns = set(), set()
    for tag, attributes in _HIDDEN.findall(xml):
        at = {name: int(n) for name, n in re.findall(r"""\b(r|min|max)=["'](\d+)""", attributes)}
        if tag == "row" and 0 < at.get("r", 0) <= len(rows):
            lines.add(at["r"])
        elif tag == "col" and rows:
            columns |= set(range(at["min"] - 1, min(at["max"], len(rows[0]))))
    gone = [f"row {line}" for line in sorted(lines) if any(rows[line - 1])]
    gone += [
        f"column {get_column_letter(n + 1)}" for n in sorted(columns) if any(r[n] for r in rows)
    ]
    if gone:
        remarks = (
            f'Hidden in the sheet "{grid.name}", and left out: {abridged(gone, 8)}.',
            *remarks,
        )
    shown = [line for line in grid.lines if line not in lines]
    cells = [tuple(c for n, c in enumerate(rows[line - 1]) if n not in columns) for line in shown]
    return replace(grid, rows=cells, lines=shown, spanning=frozenset(spanning), remarks=remarks)


def _refuse_uncomputed(origin: str, formulas: ReadOnlyWorksheet, blanks: set[str]) -> None:
    for row in formulas.iter_rows():
        for cell in row:
            if cell.data_type == "f" and cell.coordinate in blanks:
                raise InputError(
                    f"{origin}, cell {cell.coordinate}: {cell.value} has no saved result.",
                    "Open the workbook in a spreadsheet program and save it.",
                )


def _text(cell: ReadOnlyCell) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value).strip()
    shown_as = cell.number_format or ""
    if "%" in shown_as and "%" in re.sub(r'"[^"]*"|\\.', "", shown_as):
        return Exact(f"{Decimal(repr(value)).scaleb(2):f}%")
    # A format such as 000 shows a code, whose zeros belong to it.
    is_code = isinstance(value, int) and re.fullmatch("0{3,}", shown_as)
    return f"{value:0{len(shown_as)}}" if is_code else Exact(repr(value))
