"""The rows that `--where` keeps, in the terms of a script's SOURCES."""

import re
from collections.abc import Iterable
from typing import Any

import pandas as pd

from figloom.core.chart import ChartSpec
from figloom.core.errors import InputError
from figloom.core.words import abridged, listed
from figloom.offline.chart.columns import Columns, unit_of
from figloom.plotting.verification.views import Cell, Condition, Last, Source, selected
from figloom.sources.tables.statistics import EXPONENTS

_OPERATOR = re.compile(r"!=|<=|>=|==?|<|>")
_BOUNDS = {">=": "min", "<=": "max", ">": "above", "<": "below"}


def clause(column: str, operator: str, cells: Iterable[object]) -> str:
    spelled = (f"{cell:.12g}" if isinstance(cell, float) else str(cell) for cell in cells)
    return column + operator + ",".join(cell.replace(",", "\\,") for cell in spelled)


def parts_of(text: str, columns: Columns) -> tuple[str, str, list[str]]:
    """The column, the operator and the values. A column's name may itself hold an operator."""
    found = list(_OPERATOR.finditer(text))
    if not found:
        raise InputError(f'"{text}" is no condition.', "Write it as COLUMN=VALUE.")
    at = next((m for m in found if text[: m.start()].strip() in columns.frame), found[0])
    column, said = columns.called(text[: at.start()].strip()), text[at.end() :].strip()
    is_whole = column in columns.text and bool((columns.frame[column] == said).any())
    values = [said] if is_whole else re.split(r"(?<!\\),", said)
    return column, at[0].replace("==", "="), [v.strip().replace("\\,", ",") for v in values]


def source_of(spec: ChartSpec, columns: Columns) -> Source:
    """With the steps that select rows."""
    where: dict[str, list[Cell] | Condition] = {}
    last = None
    for column in dict.fromkeys(parts_of(text, columns)[0] for text in spec.where):
        tests = [part[1:] for text in spec.where if (part := parts_of(text, columns))[0] == column]
        if ("=", ["last"]) in tests and column in columns.numbers + columns.dates:
            tests.remove(("=", ["last"]))
            runs = [n for n in columns.keys + columns.repeats if _tells_runs(n, column, columns)]
            last = Last(
                column=column, within=runs, having=[y for y in spec.y if y in columns.frame]
            )
        if tests:
            where[column] = _condition(column, tests, columns)
    share = {}
    if spec.aggregate == "share":
        column, _, values = parts_of(spec.y[0] if spec.y else "--y", columns)
        share[column] = [_cell(column, value, columns) for value in values]
    return Source(where=where, last=last, share=share)


def _tells_runs(name: str, time: str, columns: Columns) -> bool:
    """A learning rate that follows a schedule does not."""
    frame = columns.frame
    return name not in (time, *columns.times) and frame.groupby(time)[name].nunique().max() > 1


def rows_of(source: Source, spec: ChartSpec, columns: Columns) -> pd.DataFrame:
    rows = selected(columns.frame, source)
    if rows.empty:
        raise InputError(f"No row fits {listed(spec.where)}.", "Name fewer things.")
    return rows


def _condition(
    column: str, tests: list[tuple[str, list[str]]], columns: Columns
) -> list[Cell] | Condition:
    kept = [value for operator, values in tests if operator == "=" for value in values]
    fields: dict[str, Any] = {}
    for operator, values in tests:
        if operator == "!=":
            cells = [cell for value in values for cell in _cells(column, value, columns)]
            fields["other_than"] = fields.get("other_than", []) + cells
        elif operator in _BOUNDS:
            if column not in columns.numbers or len(values) > 1:
                raise InputError(
                    f'{operator} needs a column of numbers and one number, not "{column}".'
                )
            bound, stricter = number_in(column, values[0]), max if ">" in operator else min
            fields[_BOUNDS[operator]] = stricter(bound, fields.get(_BOUNDS[operator], bound))
    cells = [cell for value in kept for cell in _cells(column, value, columns)]
    if kept and all(value.endswith("*") and value not in cells for value in kept):
        return Condition(starts_with=[value[:-1] for value in kept], **fields)
    if kept and fields:
        others = [cell for cell in columns.levels(column) if cell not in cells]
        fields["other_than"] = fields.get("other_than", []) + others
    return Condition(**fields) if fields else cells


def _cells(column: str, value: str, columns: Columns) -> list[Cell]:
    levels = columns.levels(column)
    starting = [cell for cell in levels if str(cell).startswith(value[:-1])]
    is_pattern = value.endswith("*") and value not in levels and starting
    return starting if is_pattern else [_cell(column, value, columns)]


def _cell(column: str, value: str, columns: Columns) -> Cell:
    levels = columns.levels(column)
    if column in columns.numbers:
        number = number_in(column, value)
        fitting = [cell for cell in levels if abs(cell - number) <= 1e-11 * abs(number)]
    else:
        fitting = [cell for cell in levels if str(cell) == value]
        fitting = fitting or [cell for cell in levels if str(cell).casefold() == value.casefold()]
    if len(fitting) != 1:
        names = abridged([str(cell) for cell in levels], 20)
        raise InputError(f'No row has "{value}" as its "{column}".', f"The column holds {names}.")
    cell: Cell = fitting[0]
    return cell


def number_in(column: str, said: str) -> float:
    """In the column's unit, which may be millions."""
    size, unit = EXPONENTS.get(said[-1:], ""), EXPONENTS.get(unit_of(column), "")
    try:
        number = float(said[:-1] + size if size else said)
    except ValueError:
        raise InputError(f'"{column}" holds numbers, and "{said}" is none.') from None
    return number / float(f"1{unit}") if size else number
