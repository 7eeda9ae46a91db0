"""What a script says that it draws, and the numbers that follow from that."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import combinations
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pydantic import Field, ValidationError

from figloom.core.errors import DescriptionError
from figloom.core.frozen import frozen
from figloom.core.values import Value, faults_of
from figloom.core.words import abridged, listed
from figloom.plotting.data import MAIN_TABLE, Reading
from figloom.plotting.script import literal
from figloom.plotting.verification.student import t95
from figloom.sources.tables.statistics import are_sizes, size_of, statistic_of

Numbers = NDArray[np.float64]
Rows = NDArray[np.intp]
Cell = str | float | bool
_MOST_NAMES = 200


class Condition(Value):
    min: float | None = None
    max: float | None = None
    above: float | None = None
    below: float | None = None
    starts_with: list[str] | None = None
    contains: str | None = None
    other_than: list[Cell] | None = None


class Last(Value):
    """Of each run, its last row."""

    column: str
    within: list[str] = []
    """The columns that tell runs apart."""
    having: list[str] = []
    """Only rows with a value in one of these count."""


class Given(Value):
    """A column of errors that is to be turned into the source's kind of error."""

    kind: Literal["std", "sem"]
    count: str


class Source(Value):
    """Its steps are taken in the order of its fields."""

    table: str = MAIN_TABLE
    """By default the first."""
    where: dict[str, list[Cell] | Condition] = {}
    last: Last | None = None
    share: dict[str, list[Cell]] = Field({}, max_length=1)
    """Adds the column `share`: 100 in the rows that have one of these cells, else 0."""
    by: list[str] = []
    aggregate: Literal["mean", "median", "sum", "min", "max", "count"] | None = None
    error: Literal["std", "sem", "ci95", "range", "iqr"] | None = None
    given: dict[str, Given] = {}
    largest: dict[str, int] = Field({}, max_length=1)
    smallest: dict[str, int] = Field({}, max_length=1)
    times: dict[str, float] = {}


class Declarations(Value):
    SOURCES: list[Source] = []
    SUBSETS: list[str] = []
    COMPUTED: list[str] = []
    NOTES: list[str] = []

    @classmethod
    def read(cls, tree: ast.Module) -> "Declarations":
        given = {name: literal(tree, name) for name in cls.model_fields}
        try:
            return cls.model_validate({k: v for k, v in given.items() if v is not None})
        except ValidationError as error:
            headline = "The script's declarations are invalid:"
            raise DescriptionError.listing(headline, faults_of(error)) from error


def name_key(name: object) -> str:
    """A label and a cell are the same name whatever their case, spacing and dashes."""
    if isinstance(name, float):
        return f"{name:.10g}"
    text = str(name).casefold().strip()
    try:
        return f"{float(text):.10g}"
    except ValueError:
        return "".join(text.replace("_", " ").replace("-", " ").split())


def words_of(name: object) -> tuple[str, ...]:
    """Without the signs between them, so that `ours_small` is found in "Ours (small)"."""
    text = name_key(name) if isinstance(name, float) else str(name)
    return tuple(re.findall(r"\d+(?:\.\d+)?(?:e[+-]?\d+)?|[^\W\d_]+", text.casefold()))


def mentioned(label: str, cells: Iterable[object]) -> list[object]:
    """The cells whose words stand in a label such as "224 (n=510)", the longest first."""
    words = [name_key(word) for word in words_of(label)[:40]]
    runs = {"".join(words[start:end]) for start, end in combinations(range(len(words) + 1), 2)}
    keys = {cell: "".join(map(name_key, words_of(cell))) for cell in cells}
    return sorted((cell for cell in keys if keys[cell] in runs), key=lambda c: -len(keys[c]))


@frozen
class View:
    """A table, or what a declared source makes of one."""

    frame: pd.DataFrame
    description: str
    whole: pd.DataFrame
    """The table before any step."""
    omitted: tuple[str, ...] = ()
    """What reading the file and taking the steps left out."""
    used: frozenset[str] = frozenset()
    """The columns that the steps turn on."""

    @cached_property
    def numbers(self) -> dict[str, Numbers]:
        numeric = self.frame.select_dtypes(["number", "bool"])
        found = {str(name): column.to_numpy(float) for name, column in numeric.items()}
        for name, column in self.frame.items():
            if name not in found and are_sizes(column.dropna().unique()[:100]):
                found[str(name)] = column.map(size_of).to_numpy(float, na_value=np.nan)
        return found

    @cached_property
    def bounds(self) -> set[str]:
        """The columns that hold where an interval ends, and so never how long it is."""
        ends = {name: statistic_of(name) for name in self.numbers}
        lows = {rest: name for name, (end, rest) in ends.items() if end in ("low", "min")}
        return {
            end
            for high, (kind, rest) in ends.items()
            if kind in ("high", "max")
            and rest in lows
            and not (self.numbers[lows[rest]] > self.numbers[high]).any()
            and "err" not in rest
            for end in (lows[rest], high)
        }

    @cached_property
    def positions(self) -> dict[str, Numbers]:
        """What may lie along an axis: numbers, and dates as Matplotlib counts them."""
        found = dict(self.numbers)
        for name, column in self.frame.select_dtypes(exclude=["number", "bool"]).items():
            if column.dropna().head(5).astype(str).str.match(r"\d{4}-\d\d").all():
                dates = pd.to_datetime(column, errors="coerce", format="ISO8601", utc=True)
                days = (dates - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)
                found[str(name)] = np.asarray(days, np.float64)
        return found

    @cached_property
    def columns_by_name(self) -> dict[str, str]:
        return {name_key(name): name for name in self.numbers}

    @cached_property
    def rows_by_name(self) -> dict[str, Rows]:
        """The rows in which each name stands. Numbers are names only in a column of few."""
        found: dict[str, Rows] = {}
        for name, column in self.frame.items():
            if name in self.numbers and column.nunique() > _MOST_NAMES:
                continue
            for cell, rows in column.groupby(column, sort=False).indices.items():
                # As text, 3.10 is not 3.1.
                for key in {name_key(cell), f"={cell}" if isinstance(cell, str) else ""} - {""}:
                    found[key] = np.union1d(found[key], rows) if key in found else np.asarray(rows)
        return found

    def rows_called(self, name: str) -> Rows | None:
        exact = self.rows_by_name.get(f"={name.strip()}")
        return self.rows_by_name.get(name_key(name)) if exact is None else exact

    @cached_property
    def groupings(self) -> dict[str, list[object]]:
        """The cells of each column that has few enough to name series or ticks."""
        cells = {str(name): column.dropna().unique() for name, column in self.frame.items()}
        return {name: own.tolist() for name, own in cells.items() if 1 < len(own) <= _MOST_NAMES}

    def row_name(self, row: int) -> str:
        texts = self.frame.select_dtypes(exclude="number")
        return " / ".join(map(str, (texts if texts.shape[1] else self.frame).iloc[row, :2]))


def view_of(
    source: Source, tables: Mapping[str, pd.DataFrame], readings: Mapping[str, Reading]
) -> View:
    name = source.table if "table" in source.model_fields_set else next(iter(tables))
    if name not in tables:
        raise DescriptionError(f'SOURCES names "{name}", but the tables are {[*tables]}.')
    whole, reading = tables[name], readings.get(name, Reading(origin=name))
    try:
        rows = selected(whole, source)
        frame = aggregated(rows, source) if source.aggregate else _converted(rows, source)
        groups = len(frame)
        for column, count in source.largest.items():
            frame = frame.nlargest(count, column)
        for column, count in source.smallest.items():
            frame = frame.nsmallest(count, column)
        frame = frame.assign(**{name: frame[name] * by for name, by in source.times.items()})
    except KeyError as error:
        raise DescriptionError(f"SOURCES names a column that is not there: {error}.") from error
    except (TypeError, ValueError) as error:
        raise DescriptionError(f"SOURCES cannot be applied to {name}: {error}") from error
    kept = len(rows if source.aggregate else frame)
    words = f"{kept:,} of the {len(whole):,} rows of " * (kept < len(whole)) + reading.origin
    if source.aggregate:
        words = f"the {source.aggregate}{' by ' * bool(source.by)}{listed(source.by)} of {words}"
        words += f" ({len(frame)} of {groups} groups)" * (len(frame) < groups)
    used = {*source.where, *source.by, *source.share, *source.largest, *source.smallest}
    used |= {*source.given, *(given.count for given in source.given.values())}
    used |= {source.last.column} if source.last else set()
    omitted = (*reading.remarks, *_unselected(whole, source))
    return View(frame.reset_index(drop=True), words, whole, omitted, frozenset(used))


def _unselected(whole: pd.DataFrame, source: Source) -> Iterator[str]:
    for column, condition in source.where.items():
        cells = whole[column][~_meets(whole[column], condition)].dropna().unique()
        if len(cells):
            names = abridged([str(cell).removesuffix(".0") for cell in cells], 3)
            yield f'Left out: the rows whose "{column}" is {names}.'


def selected(frame: pd.DataFrame, source: Source) -> pd.DataFrame:
    """The rows after the steps that come before any aggregation."""
    frame = rows_where(frame, source.where)
    if last := source.last:
        frame = frame.dropna(subset=last.having, how="all") if last.having else frame
        ends = frame[last.column].max()
        if last.within:
            ends = frame.groupby(last.within, dropna=False)[last.column].transform("max")
        frame = frame[frame[last.column] == ends]
    for column, cells in source.share.items():
        frame = frame.dropna(subset=[column])
        frame = frame.assign(share=100.0 * frame[column].isin(cells))
    return frame


def rows_where(frame: pd.DataFrame, where: Mapping[str, list[Cell] | Condition]) -> pd.DataFrame:
    for column, condition in where.items():
        frame = frame[_meets(frame[column], condition)]
    return frame


def _meets(column: "pd.Series[float]", condition: list[Cell] | Condition) -> "pd.Series[bool]":
    if isinstance(condition, list):
        return column.isin(condition)
    kept = ~column.isin(condition.other_than or [])
    if condition.min is not None:
        kept &= column >= condition.min
    if condition.max is not None:
        kept &= column <= condition.max
    if condition.above is not None:
        kept &= column > condition.above
    if condition.below is not None:
        kept &= column < condition.below
    if condition.starts_with is not None:
        kept &= column.astype(str).str.startswith(tuple(condition.starts_with), na=False)
    if condition.contains is not None:
        kept &= column.astype(str).str.contains(condition.contains, regex=False, na=False)
    return kept


def aggregated(frame: pd.DataFrame, source: Source) -> pd.DataFrame:
    keys = [frame[name] for name in source.by] or [pd.Series("all", frame.index, name="rows")]
    numbers = frame.drop(columns=source.by).select_dtypes(["number", "bool"]).astype(float)
    groups = numbers.groupby(keys, sort=False, dropna=False)
    if source.aggregate == "count":
        return groups.size().rename("count").reset_index()
    result = groups.sum(min_count=1) if source.aggregate == "sum" else groups.agg(source.aggregate)
    if source.error in ("range", "iqr"):
        share = 0.25 * (source.error == "iqr")
        spreads = {"low": groups.quantile(share), "high": groups.quantile(1 - share)}
    elif source.error == "ci95":
        spreads = {"ci95": groups.sem() * groups.count().map(t95)}
    else:
        spreads = {source.error: groups.agg(source.error)} if source.error else {}
    for suffix, spread in spreads.items():
        added = spread.add_suffix(f" {suffix}")
        result = result.drop(columns=added.columns, errors="ignore")
        result = pd.concat([result, added], axis=1)
    return result.reset_index()


def _converted(frame: pd.DataFrame, source: Source) -> pd.DataFrame:
    """Each column of `given` is replaced, so that it cannot pass for the error it is not."""
    for column, given in source.given.items():
        count = frame[given.count]
        sem = frame[column] / count**0.5 if given.kind == "std" else frame[column]
        factor = count**0.5 if source.error == "std" else 1
        frame = frame.assign(
            **{column: sem * (count.map(t95) if source.error == "ci95" else factor)}
        )
    return frame
