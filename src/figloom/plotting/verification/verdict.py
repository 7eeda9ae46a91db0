"""Which series agree with the data, which do not, and which cannot be told."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from figloom.core.facts import Element, Problem
from figloom.core.words import abridged
from figloom.plotting.data import Reading
from figloom.plotting.process import printable
from figloom.plotting.runner.messages import Series
from figloom.plotting.verification.matching import Match, best_match
from figloom.plotting.verification.views import (
    Declarations,
    Rows,
    Source,
    View,
    mentioned,
    name_key,
    view_of,
    words_of,
)
from figloom.sources.tables.statistics import is_repeat

Matched = list[tuple[Series, Match]]
_DECLARE = (
    "Draw the table's values as they are, declare the filter or aggregation in SOURCES, "
    "or list a derived series in COMPUTED."
)


@dataclass
class Verdict:
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def verify(
    drawn: Sequence[Series],
    declared: Declarations,
    tables: Mapping[str, pd.DataFrame],
    readings: Mapping[str, Reading],
    typed: Sequence[Element],
) -> Verdict:
    """`typed` holds the texts whose words stand in the script as they are."""
    if not tables:
        return Verdict(notes=["No value was verified, since the figure has no table."])
    sources = [*declared.SOURCES, *(Source(table=name) for name in tables)]
    views = [view_of(source, tables, readings) for source in sources]
    verdict = Verdict()
    verified: Matched = []
    subsets: Matched = []
    unverified: dict[str, list[str]] = {}
    strays: Matched = []
    for series in drawn:
        if series.form == "other":
            unverified.setdefault("no values can be read from it", []).append(_name(series))
        elif _is_among(series, declared.COMPUTED):
            unverified.setdefault("computed by the script", []).append(_name(series))
        elif _is_among(series, declared.SUBSETS):
            if (match := _as_rows(series, views)).complete:
                subsets.append((series, match))
            else:
                verdict.problems.append(_mismatch(series, match))
        elif any(marks.values for marks in series.marks):
            match = _first_complete(series, views)
            if match.complete:
                verified.append((series, match))
            elif _must_match(series, match):
                verdict.problems.append(_mismatch(series, _explained(series, match)))
            else:
                strays.append((series, match))
                unverified.setdefault("not in the table", []).append(_name(series))
    if strays and not (verified or subsets) and not verdict.problems:
        verdict.problems.append(_mismatch(*strays[0]))
    verdict.problems += _mistyped(
        [t for t in typed if not _is_among(t, declared.COMPUTED)], drawn, views
    )
    if not verdict.problems:
        # A subset with nothing beside it is a selection that was not declared.
        verdict.problems += _omissions(verified or subsets)
    verdict.notes += [] if verdict.problems else _account(verified, subsets)
    verdict.notes += [
        f"Not verified ({why}): {_listed(names)}." for why, names in unverified.items()
    ]
    return verdict


def _account(verified: Matched, subsets: Matched) -> Iterator[str]:
    yield from _verified_notes("against", verified)
    yield from _verified_notes("as a subset of", subsets)
    yield from dict.fromkeys(_left_out(verified))


def _is_among(part: Series | Element, names: list[str]) -> bool:
    return bool({name_key(part.id), name_key(part.label)} & set(map(name_key, names)))


def _as_rows(series: Series, views: list[View]) -> Match:
    """A few values may be in a column by chance, so their places must be in one too."""
    match = _first_complete(series, views)
    if match.complete and not match.position and any(marks.positions for marks in series.marks):
        return replace(match, found=0, fault="no rows have these values at these positions")
    return match


def _first_complete(series: Series, views: list[View]) -> Match:
    matches = []
    for view in views:
        for reading in _readings(series, view):
            matches.append(best_match(reading, view))
            if matches[-1].complete:
                return matches[-1]
    return max(matches, key=lambda match: match.found)


def _readings(series: Series, view: View) -> Iterator[Series]:
    yield series
    # Where rows and columns have the same names, either may lie across.
    if series.mark == "heatmap":
        yield replace(series, marks=[replace(m, names=m.names[::-1]) for m in series.marks])
    elif name_key(series.label) in view.columns_by_name.keys() & view.rows_by_name.keys():
        marks = [replace(m, names=[series.label, *m.names]) for m in series.marks]
        yield replace(series, label="", marks=marks)
    # Under the title "Loss", a series may be the column `val_loss`.
    if series.label and name_key(series.panel) in view.columns_by_name:
        kin = (name for name in view.numbers if mentioned(name, [series.panel]))
        yield from (replace(series, panel=name) for name in kin)
    # Under the title "Validation", so may the series "Loss". With no such word it is mislabelled.
    if series.panel and name_key(series.label) in view.columns_by_name:
        said = words_of(f"{series.panel} {series.label}")
        for name in view.numbers:
            is_told = all(any(w.startswith(word) for w in said) for word in words_of(name))
            if is_told and mentioned(name, [series.label]):
                yield replace(series, label=name)
    # A name may be that of the column along the other axis.
    places = [place for marks in series.marks for place in marks.positions[:200]]
    for name, unnamed in (
        (series.label, replace(series, label="")),
        (series.panel, replace(series, panel="")),
    ):
        column = view.columns_by_name.get(name_key(name))
        if column and places and np.isin(places, view.numbers[column]).all():
            yield unnamed


def _explained(series: Series, match: Match) -> Match:
    """Where the values are right and the label names another column, the label is the fault."""
    if named := match.view.columns_by_name.get(name_key(series.label)):
        unnamed = best_match(replace(series, label=""), match.view)
        if unnamed.complete and len(unnamed.used) == 1 and named not in unnamed.used:
            fault = f'its label names "{named}" and it draws "{min(unnamed.used)}", so relabel it'
            return replace(match, fault=fault)
    return match


def _must_match(series: Series, match: Match) -> bool:
    """An unlabelled line or band that has little to do with the table is a guide for the eye."""
    if series.mark == "band":
        return 2 * match.found > match.total
    is_data = series.mark in ("bars", "boxes", "heatmap") or series.label
    return bool(is_data) or (match.total > 2 and 2 * match.found > match.total)


def _name(series: Series) -> str:
    return printable(f'"{series.label}"' if series.label else series.id)


def _listed(names: list[str]) -> str:
    return abridged(list(dict.fromkeys(names)), 12)


def _mismatch(series: Series, match: Match) -> Problem:
    return Problem(
        kind="data_mismatch",
        severity="error",
        ids=(series.id,),
        message=f"{match.total - match.found:,} of the {match.total:,} values of {_name(series)} "
        f"differ from {match.view.description}: {printable(match.fault) or 'it has no numbers'}. "
        + _DECLARE,
    )


def _mistyped(
    texts: list[Element], drawn: Sequence[Series], views: list[View]
) -> Iterator[Problem]:
    """A label that is a bare decimal number states a value, which a mark or a cell must have."""
    for text in texts:
        if number := re.fullmatch(r"(-?\d+\.(\d+)) ?(%?)", text.label):
            values = [np.array(marks.values) for series in drawn for marks in series.marks]
            values += [cells for view in views for cells in view.numbers.values()]
            known = np.concatenate([[], *values])
            known = np.append(known, 100 * known) if number[3] else known
            if not (abs(known - float(number[1])) <= 0.501 * 0.1 ** len(number[2])).any():
                message = f'The label "{text.label}" is typed, and is no value of the data. '
                remedy = "Format it from the table, or list its gid in COMPUTED."
                yield Problem(
                    kind="data_mismatch", severity="error", ids=(text.id,), message=message + remedy
                )


def _omissions(verified: Matched) -> Iterator[Problem]:
    """Rows that are left out without a word mislead as much as a wrong value."""
    for view in {id(match.view): match.view for _, match in verified}.values():
        own = [(series, match) for series, match in verified if match.view is view]
        used: list[Rows] = [rows for _, m in own for lists in m.used.values() for rows in lists]
        missing = np.zeros(len(view.frame), bool)
        for _, match in own:
            placed = np.isfinite(view.positions[match.position]) if match.position else True
            for column in match.used:
                missing |= np.isfinite(view.numbers[column]) & placed
        missing[np.concatenate(used)] = False
        if missing.any():
            last = int(np.flatnonzero(missing)[-1])
            yield Problem(
                kind="data_omitted",
                severity="error",
                ids=tuple(dict.fromkeys(series.id for series, _ in own)),
                message=f"The plot leaves out {int(missing.sum()):,} of the {len(view.frame):,} "
                f'rows of {view.description}, such as "{view.row_name(last)}". Draw them all, or '
                "declare the selection in SOURCES.",
            )


def _left_out(verified: Matched) -> Iterator[str]:
    """What the user's file holds and the plot does not."""
    for whole in {id(match.view.whole): match.view.whole for _, match in verified}.values():
        own = [(series, match) for series, match in verified if match.view.whole is whole]
        yield from (remark for _, match in own for remark in match.view.omitted)
        drawn = {column for _, match in own for column in match.used}
        shown = drawn.union(*(m.view.used | m.errors | {m.position or ""} for _, m in own))
        numeric = whole.select_dtypes("number")
        names = {name_key(name) for s, _ in own for m in s.marks[:50] for name in m.names}
        names |= {name_key(name) for series, _ in own for name in (series.label, series.panel)}
        others = [
            f'"{name}"'
            for name, cells in numeric.items()
            if name not in shown
            and not is_repeat(str(name))
            and not {name_key(cell) for cell in cells.dropna().unique()[:50].tolist()} <= names
        ]
        if others:
            yield f"Not drawn: the column{'s' * (len(others) > 1)} {abridged(others, 6)}."
        gaps = {name: int(cells.isna().sum()) for name, cells in numeric.items() if name in drawn}
        if said := [f'{count:,} in "{name}"' for name, count in gaps.items() if count]:
            yield f"Cells with no value: {abridged(said, 6)}."


def _verified_notes(how: str, verified: Matched) -> Iterator[str]:
    for description in dict.fromkeys(match.view.description for _, match in verified):
        own = [
            (series, match) for series, match in verified if match.view.description == description
        ]
        count = sum(match.total for _, match in own)
        names = _listed([_name(series) for series, _ in own])
        yield f"Verified {how} {description}: {names} ({count:,} mark{'s' * (count != 1)})."
