"""Finds the cells that a series draws.

A mark matches a cell that has its value and that fits each of its names which the table knows:
its series' label, its panel's title and its ticks. A name picks either rows or a column.
A name that the table does not know may stand for any one group of rows, or for any one column.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from figloom.core.frozen import frozen
from figloom.plotting.runner.messages import Marks, Series
from figloom.plotting.verification.views import Numbers, Rows, View, mentioned, name_key

Flags = NDArray[np.bool_]
# Only the rounding of floating point is forgiven.
_RELATIVE = 1e-7
_OF_THE_LARGEST = 1e-12
_TRIAL_GROUPS = 24
_TRIAL_MARKS = 200
_MOST_GROUPINGS = 12
_MOST_ROWS_SPLIT_TWICE = 50_000


@dataclass
class Match:
    view: View
    total: int = 0
    found: int = 0
    fault: str = ""
    """About the first mark that matches nothing."""
    used: dict[str, list[Rows]] = field(default_factory=dict)
    """The rows that were drawn, by column."""
    position: str | None = None
    errors: set[str] = field(default_factory=set)
    """The columns that its error bars show."""

    @property
    def complete(self) -> bool:
        return self.found == self.total


@frozen
class _Group:
    marks: Marks
    rows: Rows
    column: str | None
    """The column that its names pick, if any."""
    labels: tuple[str, ...] = ()
    """All that it is called in the picture, whether or not the table knows it."""

    def first(self, count: int) -> "_Group":
        marks = self.marks
        shortened = Marks(marks.names, marks.values[:count], marks.positions[:count])
        return _Group(shortened, self.rows, self.column)


def best_match(series: Series, view: View) -> Match:
    groups = list(_groups(series, view))
    if not view.numbers or not groups:
        return Match(view, total=sum(len(marks.values) for marks in series.marks))
    best = Match(view, total=1, found=-1)
    for match in _boxes(groups, view) if series.form == "box" else _readings(series, groups, view):
        best = max(best, match, key=_rank)
        if best.complete:
            break
    return best


def _rank(match: Match) -> tuple[bool, int]:
    return match.position is not None or match.complete, match.found


def _readings(series: Series, groups: list[_Group], view: View) -> Iterator[Match]:
    """As a column, as a row that is drawn across its columns, and as a histogram."""
    trial = [group.first(_TRIAL_MARKS) for group in groups[:_TRIAL_GROUPS]]
    is_free = any(group.column is None for group in groups)
    # None stands for any column.
    columns: list[str | None] = [*view.numbers] if is_free else [None]
    columns += [None] * (is_free and series.mark == "heatmap")
    scores = {column: _values(trial, view, column, None).found for column in columns}
    best = [column for column in columns if scores[column] == max(scores.values())][:4]
    matches = [_values(groups, view, c, _position(trial, view, c)) for c in best]
    yield max(matches, key=_rank)
    if any(match.complete for match in matches):
        return
    if is_free:
        for row in _rows_across(groups, view):
            yield _values([replace(group, rows=row) for group in groups], view, None, None)
    for rows in _selections(groups[0], view) if series.edges and len(groups) == 1 else ():
        yield from _histograms(series, replace(groups[0], rows=rows), view)


def _rows_across(groups: list[_Group], view: View) -> list[Rows]:
    """The rows that may be drawn with a mark for each column."""
    rows = groups[0].rows
    if len(rows) == 1:
        return [rows] * all(np.array_equal(group.rows, rows) for group in groups)
    count = sum(len(group.marks.values) for group in groups)
    if count > len(view.numbers) or not all(np.array_equal(g.rows, rows) for g in groups):
        return []
    holds = [np.isclose(cells[rows], groups[0].marks.values[0]) for cells in view.numbers.values()]
    return list(rows[np.any(holds, axis=0)][:_TRIAL_GROUPS, None])


def _groups(series: Series, view: View) -> Iterator[_Group]:
    slots = zip(*(marks.names for marks in series.marks), strict=False)
    meant = [_meant(list(dict.fromkeys(ticks)), view) for ticks in slots]
    for marks in series.marks:
        ticks = [cells.get(name, "") for name, cells in zip(marks.names, meant, strict=False)]
        rows, column = None, None
        for name in filter(None, [*ticks, series.label, series.panel]):
            picked = _rows_called(name, view)
            # A treatment "N" is not the column "n".
            is_cell = f"={name}" in view.rows_by_name and name not in view.numbers
            if name_key(name) in view.columns_by_name and column is None and not is_cell:
                column = view.columns_by_name[name_key(name)]
            elif picked is not None:
                rows = picked if rows is None else np.intersect1d(rows, picked, True)
        labels = (*marks.names, series.label, series.panel)
        yield _Group(marks, np.arange(len(view.frame)) if rows is None else rows, column, labels)


def _meant(ticks: list[str], view: View) -> dict[str, str]:
    """What the table calls each tick. Ticks that were given new names may by chance hold a cell."""
    known = view.columns_by_name.keys() | view.rows_by_name.keys()
    if 2 * sum(name_key(tick) in known for tick in ticks) > len(ticks):
        return dict(zip(ticks, ticks, strict=True))
    for name, cells in view.groupings.items():
        if name not in view.numbers and 1 < len(ticks) <= len(cells):
            found = [str(cell) for tick in ticks for cell in mentioned(tick, cells)[:1]]
            if len(set(found)) == len(ticks):
                return dict(zip(ticks, found, strict=True))
    return {}


def _rows_called(name: str, view: View) -> Rows | None:
    """A label may join two cells, as `ViT-L (openai)` does."""
    if (rows := view.rows_called(name)) is not None:
        return rows
    first, _, second = name.removesuffix(")").rpartition(" (")
    both = [view.rows_called(piece) for piece in (first, second)]
    return None if both[0] is None or both[1] is None else np.intersect1d(both[0], both[1])


def _codes(drawn: Numbers, cells: Numbers) -> tuple[Rows, Rows]:
    """Equal numbers get equal codes. A number that is drawn but in no cell gets -1."""
    known = np.unique(cells[np.isfinite(cells)])
    if not len(known):
        return np.full(len(drawn), -1), np.full(len(cells), -2)
    slack = _RELATIVE * np.abs(known) + _OF_THE_LARGEST * np.abs(known).max()
    code = np.concatenate([[0], np.cumsum(np.diff(known) > slack[1:] * 1e-4)])
    above = np.searchsorted(known, drawn).clip(0, len(known) - 1)
    below = (above - 1).clip(0)
    nearest = np.where(abs(known[above] - drawn) < abs(known[below] - drawn), above, below)
    own = code[np.searchsorted(known, cells).clip(0, len(known) - 1)]
    return (
        np.where(abs(known[nearest] - drawn) <= slack[nearest], code[nearest], -1),
        np.where(np.isfinite(cells), own, -2),
    )


def _pair(drawn: list[Numbers], cells: list[Numbers]) -> tuple[Flags, Flags]:
    """Which marks are some row, and which rows are some mark."""
    if len(drawn[0]) == 1:
        hits = np.logical_and.reduce(
            [abs(c - d[0]) <= _RELATIVE * abs(c) + 1e-12 for d, c in zip(drawn, cells, strict=True)]
        )
        return hits.any(keepdims=True), hits
    mark_keys, row_keys = np.zeros(len(drawn[0]), np.int64), np.zeros(len(cells[0]), np.int64)
    for values, column in zip(drawn, cells, strict=True):
        marks, rows = _codes(values, column)
        mark_keys = mark_keys * (len(column) + 2) + marks + 2
        row_keys = row_keys * (len(column) + 2) + rows + 2
    return np.isin(mark_keys, row_keys), np.isin(row_keys, mark_keys)


def _position(trial: list[_Group], view: View, column: str | None) -> str | None:
    """The column along the other axis. There is none for jitter or a running index."""
    if not all(group.marks.positions for group in trial):
        return None
    found = {name: _values(trial, view, column, name).found for name in view.positions}
    found.pop(column or "", None)
    best = max(found, key=lambda name: found[name], default=None)
    total = sum(len(group.marks.values) for group in trial)
    if best and 2 * found[best] > total:
        return best
    # Places that are all of one column belong to it, though the values stand at the wrong ones.
    places = np.unique(np.concatenate([group.marks.positions for group in trial]))
    if len(places) < 3 or (np.diff(places) == 1).all():
        return None
    return next((name for name in found if np.isin(places, view.positions[name]).all()), None)


def _values(groups: list[_Group], view: View, column: str | None, position: str | None) -> Match:
    match = Match(view, position=position)
    for group in groups:
        marks, chosen = group.marks, group.column or column
        values = np.array(marks.values)
        matched = np.zeros(len(values), bool)
        fitting = chosen
        for name in [chosen] if chosen else view.numbers:
            drawn, cells = [values], [view.numbers[name][group.rows]]
            if position:
                drawn.append(np.array(marks.positions))
                cells.append(view.positions[position][group.rows])
            hits, rows = _pair(drawn, cells)
            matched |= hits
            if chosen or rows.any():
                match.used.setdefault(name, []).append(group.rows[rows])
                fitting = name if hits.all() else fitting
        if not matched.all():
            match.fault = match.fault or _miss(group, int(matched.argmin()), view, chosen, position)
        elif marks.below and fitting and not (errors := _errors_match(group, match, fitting)).all():
            wrong = int(errors.argmin())
            match.fault = match.fault or (
                f"the error bar of {marks.values[wrong]:.10g}{_where(marks, wrong)} is "
                f"{marks.above[wrong]:.6g} long, which is in no column"
            )
            matched = errors
        match.total += len(values)
        match.found += int(matched.sum())
    return match


def _errors_match(group: _Group, match: Match, column: str) -> Flags:
    """A column holds either the length of each half or where it ends. A bound is no length."""
    view = match.view
    values, cells = np.array(group.marks.values), view.numbers[column][group.rows]
    halves = []
    for sign, lengths in ((-1, np.array(group.marks.below)), (1, np.array(group.marks.above))):
        tries = [
            (name, _pair([values, drawn], [cells, other[group.rows]])[0] | (lengths == 0))
            for name, other in view.numbers.items()
            for drawn in (values + sign * lengths, *[lengths] * (name not in view.bounds))
        ]
        name, hits = max(tries, key=lambda each: np.count_nonzero(each[1]))
        match.errors |= {name} if lengths.any() else set()
        halves.append(hits)
    return np.asarray(halves[0] & halves[1])


def _where(marks: Marks, index: int) -> str:
    if marks.names:
        return " for " + " and ".join(f'"{name}"' for name in marks.names)
    return f" at {marks.positions[index]:.10g}" if marks.positions else ""


def _miss(group: _Group, index: int, view: View, column: str | None, position: str | None) -> str:
    drawn = f"it draws {group.marks.values[index]:.10g}{_where(group.marks, index)}"
    rows = group.rows
    if position:
        rows = rows[np.isclose(view.positions[position][rows], group.marks.positions[index])]
    if column and len(rows) == 1:
        return f'{drawn}, but "{column}" has {view.numbers[column][rows[0]]:.10g}'
    return f"{drawn}, which is not in " + (f'"{column}"' if column else "the table")


def _selections(group: _Group, view: View) -> Iterator[Rows]:
    """Its rows, and then each part of them that has one cell in a column, or in each of two.

    If a label mentions cells of a column, no other cell of it is meant.
    """
    yield group.rows
    frame = view.frame.iloc[group.rows]
    allowed = {
        name: {cell for label in group.labels for cell in mentioned(label, cells)} or set(cells)
        for name, cells in view.groupings.items()
        if 1 < frame[name].nunique() < len(frame)
    }
    names = sorted(allowed, key=lambda name: len(allowed[name]))[:_MOST_GROUPINGS]
    pairs = combinations(names[:5], 2) if len(frame) <= _MOST_ROWS_SPLIT_TWICE else ()
    for keys in (*([name] for name in names), *map(list, pairs)):
        for rows in frame.groupby(keys, sort=False).indices.values():
            if all(frame[name].iat[rows[0]] in allowed[name] for name in keys):
                yield group.rows[rows]


def _quartiles(cells: Numbers) -> Numbers:
    cells = cells[np.isfinite(cells)]
    return np.percentile(cells, [25, 50, 75]) if len(cells) else np.full(3, np.nan)


def _boxes(groups: list[_Group], view: View) -> Iterator[Match]:
    """The likeliest column first, so that a fault is told of that one."""

    def distance(column: str) -> float:
        median = _quartiles(view.numbers[column])[1]
        return float(np.nan_to_num(abs(median - np.median(groups[0].marks.values)), nan=np.inf))

    for column in sorted(view.numbers, key=distance):
        yield _boxes_of(groups, view, column)


def _boxes_of(groups: list[_Group], view: View, column: str) -> Match:
    match = Match(view, total=len(groups))
    # Where each box is a column, its tick may spell that column's name otherwise.
    are_columns = len(groups) > 1 and all(np.array_equal(g.rows, groups[0].rows) for g in groups)
    for number, group in enumerate(groups):
        name = group.column or column
        others = [n for n in view.numbers if n not in match.used] if are_columns else []
        # The search is long, so it is given up on a column that has fitted nothing.
        selections = _selections(group, view) if match.found or number < 2 else [group.rows]
        fitting = (
            (each, rows)
            for rows in selections
            for each in [name, *(others if rows is group.rows and not group.column else [])]
            if len(group.marks.values) == 3
            and np.allclose(group.marks.values, _quartiles(view.numbers[each][rows]), _RELATIVE, 0)
        )
        if found := next(fitting, None):
            match.found += 1
            match.used.setdefault(found[0], []).append(found[1])
        elif not match.fault:
            drawn = ", ".join(f"{quartile:.6g}" for quartile in group.marks.values)
            where = _where(group.marks, 0)
            match.fault = f'the quartiles{where} are {drawn}, which its rows of "{name}" lack'
    return match


def _histograms(series: Series, group: _Group, view: View) -> Iterator[Match]:
    heights, edges = np.array(group.marks.values), np.array(series.edges)
    if len(edges) != len(heights) + 1 or (np.diff(edges) <= 0).any():
        return
    for name in [group.column] if group.column else view.numbers:
        cells = view.numbers[name][group.rows]
        cells = cells[np.isfinite(cells)]
        # The bars' edges are rounded, so a value on an edge may be counted on either side.
        slack = 1e-9 * np.abs(edges).max()
        ordered = np.sort(cells)
        fewest, most = (np.searchsorted(ordered, edges + shift) for shift in (-slack, slack))
        shares = (1, np.diff(edges) * len(cells), len(cells), len(cells) / 100)
        cumulative = np.diff(heights, prepend=0)
        for counts in (each * share for each in (heights, cumulative) for share in shares):
            running = fewest[0] + np.concatenate([[0], np.cumsum(counts)])
            fits = (running >= fewest - 1e-6) & (running <= most + 1e-6)
            fits[-1] &= running[-1] >= most[-1] - 1e-6
            if len(cells) and counts.any() and fits.all():
                inside = abs(view.numbers[name][group.rows] - edges[[0, -1]].mean())
                rows = group.rows[inside <= (edges[-1] - edges[0]) / 2 + slack]
                # Bins that span one group alone count it, whichever group their label names.
                if len(rows) == len(cells) or not _names_others(group, rows, name, view):
                    yield Match(view, len(heights), len(heights), used={name: [rows]})
                return


def _names_others(group: _Group, rows: Rows, counted: str, view: View) -> bool:
    for name, cells in view.groupings.items():
        named = [cell for label in group.labels for cell in mentioned(label, cells)[:1]]
        if named and name != counted and not view.frame[name].iloc[rows].isin(named).any():
            return True
    return False
