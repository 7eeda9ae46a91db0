"""Error bars: from repeats, or from the table's own columns, but never one kind for another."""

from figloom.core.chart import ChartSpec, UnsettledChart
from figloom.core.errors import InputError
from figloom.offline.chart.chart import Chart, Panel
from figloom.offline.chart.columns import Columns, Spreads
from figloom.plotting.verification.views import Given

NAMES = {
    "std": "standard deviation",
    "sem": "standard error",
    "ci95": "95% interval (Student's t)",
    "range": "range",
    "iqr": "interquartile range",
}


def add_errors(chart: Chart, columns: Columns) -> None:
    spec, asked = chart.spec, chart.spec.error
    if asked == "none" or (chart.kind == "box" and asked in ("iqr", "range")):
        return
    bare = spec.changed(error="none")
    if chart.kind not in ("bar", "line", "scatter") or chart.stacked:
        if asked:
            raise UnsettledChart(f"A {spec.kind} chart has no error bars.", [bare])
        return
    if chart.source.aggregate:
        _from_repeats(chart, spec)
        return
    for panel in chart.panels:
        if asked and asked not in NAMES:
            _from_named(panel, asked, columns)
        elif asked or chart.kind != "scatter" or len(chart.rows) <= 40:
            _from_columns(chart, panel, spec, columns)
    if lengths := [f'"{name}"' for panel in chart.panels for name in panel.errors]:
        how = f"are the {NAMES[asked]}, from" if asked and chart.source.given else "reach"
        side = " to either side" * (not chart.source.given)
        chart.notes.append(f"The error bars {how} {', '.join(lengths)}{side}.")
    for low, high in (pair for panel in chart.panels for pair in panel.bounds):
        chart.notes.append(f'The error bars run from "{low}" to "{high}".')


def _from_repeats(chart: Chart, spec: ChartSpec) -> None:
    how = spec.aggregate or "mean"
    fitting = ("range", "iqr", *(("std", "sem", "ci95") if how == "mean" else ()))
    if spec.error and (
        spec.error not in fitting or how not in ("mean", "median") or chart.kind == "scatter"
    ):
        cause = f'The {how} of several rows cannot be drawn here with "{spec.error}" as its error.'
        raise UnsettledChart(cause, [spec.changed(error="iqr"), spec.changed(error="none")])
    if chart.kind != "scatter":
        chart.declare(error=spec.error or ("std" if how == "mean" else None))


def _from_named(panel: Panel, asked: str, columns: Columns) -> None:
    names = (
        [asked] if asked in columns.frame else [columns.called(n.strip()) for n in asked.split(",")]
    )
    if len(names) > 2 or len(panel.values) > 1 or not set(names) <= set(columns.numbers):
        raise InputError("--error names one column of lengths, or two of bounds, for one --y.")
    frame, value = columns.frame, columns.frame[panel.values[0]]
    if len(names) == 1 and (frame[names[0]] < 0).any():
        raise InputError(f'"{names[0]}" has negative numbers, so it holds no lengths.')
    if len(names) == 1:
        panel.errors = names
    elif ((frame[names[0]] > value) | (frame[names[1]] < value)).any():
        raise InputError(
            f'"{panel.values[0]}" is not always between "{names[0]}" and "{names[1]}".'
        )
    else:
        panel.bounds = [(names[0], names[1])]


def _from_columns(chart: Chart, panel: Panel, spec: ChartSpec, columns: Columns) -> None:
    asked = spec.error
    every = [columns.spreads.get(value, {}) for value in panel.values]
    lengths = [_lengths(spreads, asked) for spreads in every]
    bounds = [_bounds(spreads, asked, chart) for spreads in every]
    others = [_convertible(spreads) for spreads in every]
    if all(bounds) and not (asked and all(lengths)):
        panel.bounds = [pair for pair in bounds if pair]
    elif all(lengths):
        panel.errors = lengths
    elif asked in ("std", "sem", "ci95") and all(others):
        given = dict(pair for pair in others if pair)
        panel.errors = list(given)
        chart.declare(error=asked, given=chart.source.given | given)
    elif asked:
        has = [kind for kind in ("std", "sem", "ci95") if kind in every[0]]
        why = (
            f"it has the {NAMES[has[0]]}, but the count is unknown"
            if has
            else "it has no repeats and no such column"
        )
        readings = [spec.changed(error=kind) for kind in (*has, "none")]
        raise UnsettledChart(f"The table cannot give the {NAMES[asked]}: {why}.", readings)


def _lengths(spreads: Spreads, asked: str | None) -> str:
    """A column that is called only ± holds whatever the caption says that it does."""
    if asked in ("range", "iqr"):
        return ""
    kinds = [asked, "error"] if asked else ["std", "sem", "ci95", "error"]
    return next((name for kind in kinds for own, name in spreads.items() if own == kind), "")


def _bounds(spreads: Spreads, asked: str | None, chart: Chart) -> tuple[str, str] | None:
    if "low" in spreads and "high" in spreads:
        is_interval = "ci" in spreads["low"].lower()
        if asked in (None, "ci95") or (asked in ("range", "iqr") and not is_interval):
            return spreads["low"], spreads["high"]
    is_wanted = asked == "range" or (
        not asked and chart.kind == "line" and not _lengths(spreads, None)
    )
    return (spreads["min"], spreads["max"]) if is_wanted and {"min", "max"} <= {*spreads} else None


def _convertible(spreads: Spreads) -> tuple[str, Given] | None:
    for kind in ("std", "sem") if "count" in spreads else ():
        if kind in spreads:
            return spreads[kind], Given(kind=kind, count=spreads["count"])
    return None
