"""One chart from flags, a caption and tables, or a refusal with the readings that would work."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import pandas as pd

from figloom.core.chart import ChartSpec, UnsettledChart
from figloom.core.errors import InputError
from figloom.offline.chart.building import build
from figloom.offline.chart.caption import read_caption
from figloom.offline.chart.chart import Chart
from figloom.offline.chart.checking import check
from figloom.offline.chart.columns import Columns
from figloom.offline.chart.completing import completed
from figloom.offline.chart.conditions import parts_of
from figloom.offline.chart.finishing import bars_look_alike, finish, spans_decades
from figloom.offline.chart.labels import labels_in
from figloom.offline.chart.request import Change, Request, Wish, with_change

_MOST_READINGS = 4


def plan(
    given: ChartSpec, text: str, frames: list[pd.DataFrame], labels: Mapping[str, str] | None = None
) -> Chart:
    wish, columns = _best_table(given, text, frames)
    try:
        _refuse_doubts(wish, columns)
        chart = _planned(wish, columns, text, labels)
        if isinstance(wish, Request):
            check(wish, chart)
        _refuse_doubts(wish, columns)
        return chart
    except UnsettledChart as error:
        readings = [Wish(reading) for reading in error.readings]
        raise UnsettledChart(error.cause, _workable(readings, columns)) from None


def _refuse_doubts(wish: Wish, columns: Columns) -> None:
    if isinstance(wish, Request) and wish.doubts:
        causes = dict.fromkeys(doubt.cause for doubt in wish.doubts)
        readings = [_changed(wish, change) for change in wish.doubts[0].readings]
        raise UnsettledChart(" ".join(list(causes)[:3]), _workable(readings, columns))


def _best_table(given: ChartSpec, text: str, frames: list[pd.DataFrame]) -> tuple[Wish, Columns]:
    if given.table and given.table > len(frames):
        raise InputError(f"The data has no table {given.table}, only {len(frames)}.")
    read: list[tuple[tuple[bool, int], Wish, Columns]] = []
    errors = []
    for number in [given.table] if given.table else range(1, len(frames) + 1):
        columns = Columns(frames[number - 1])
        try:
            wish = _wish(given.changed(table=number if len(frames) > 1 else None), text, columns)
        except InputError as error:
            errors.append(error)
            continue
        named = len(wish.mentions) if isinstance(wish, Request) else 0
        read.append(((len(columns.frame) > 1, named), wish, columns))
    if not read:
        raise errors[0]
    best = [each[1:] for each in read if each[0] == max(fit for fit, _, _ in read)]
    if len(best) > 1:
        readings = [spec for wish, columns in best for spec in _workable([wish], columns)[:1]]
        raise UnsettledChart(f"{len(best)} tables in the data fit equally well.", readings)
    return best[0]


def _wish(given: ChartSpec, text: str, columns: Columns) -> Wish:
    """Flags overrule the caption, and with `y` or a count they stand alone."""
    for name in filter(None, [given.x, *given.by, *given.y * (given.aggregate != "share")]):
        columns.called(name)
    if given.y or given.aggregate in ("count", "share"):
        return Wish(given)
    request = read_caption(text, columns)
    picked = {parts_of(condition, columns)[0] for condition in given.where}
    where = [c for c in request.spec.where if parts_of(c, columns)[0] not in picked] + given.where
    request.spec = request.spec.changed(
        **{**given.model_dump(exclude_defaults=True), "where": where}
    )
    placed = [columns.called(name) for name in filter(None, [given.x, *given.by])]
    request.spec = request.spec.changed(
        y=[name for name in request.spec.y if name not in placed] or request.spec.y
    )
    if given.aggregate:
        request.over, request.merges_all = None, True
    return request


def _changed(request: Request, change: Change) -> Wish:
    merged = change.get("merged")
    spec = with_change(request.spec, {k: v for k, v in change.items() if k != "merged"})
    keys = [key for key in request.keys if not (isinstance(merged, list) and key in merged)]
    return replace(request, spec=spec, keys=keys, merges_all=bool(merged))


def _planned(wish: Wish, columns: Columns, text: str, labels: Mapping[str, str] | None) -> Chart:
    spec = completed(wish, columns)
    chart = build(spec, columns)
    if not wish.spec.kind and bars_look_alike(chart):
        spec, chart.dots = spec.changed(kind="dot"), True
    if wish.is_log and not spec.log:
        spec = spec.changed(log=_axes_for_log(chart))
    chart.spec = spec
    chart.labels = labels_in(text, spec, columns) if labels is None else dict(labels)
    finish(chart, columns)
    if wish.wants_errors and not chart.has_errors and chart.kind != "box":
        cause = "The caption speaks of error bars, but the table has no errors or repeats to show."
        raise UnsettledChart(cause, [spec.changed(error="none")])
    return chart


def _axes_for_log(chart: Chart) -> str:
    """Where a caption asks for a log scale, and names no axis."""
    if not (chart.has_numbers_along_x and spans_decades(chart.rows[str(chart.x)])):
        return "y"
    first = next(iter(chart.spec.y), None)
    return "xy" if first in chart.rows and spans_decades(chart.rows[first]) else "x"


def _workable(wishes: list[Wish], columns: Columns) -> list[ChartSpec]:
    """Each in full, and only those that would be drawn."""
    found = {str(spec): spec for wish in wishes for spec in _settled(wish, columns, depth=2)}
    return list(found.values())[:_MOST_READINGS]


def _settled(wish: Wish, columns: Columns, depth: int) -> Iterator[ChartSpec]:
    try:
        yield _planned(wish, columns, "", None).spec
    except UnsettledChart as error:
        for reading in error.readings if depth else ():
            yield from _settled(Wish(reading), columns, depth - 1)
    except InputError:
        return
