"""Labels and scales, and the account that the user is given of the chart."""

import re

import numpy as np
import pandas as pd

from figloom.core.words import abridged
from figloom.offline.chart import spreads
from figloom.offline.chart.axes import cells_of
from figloom.offline.chart.chart import Chart
from figloom.offline.chart.columns import Columns
from figloom.offline.chart.completing import MOST_SERIES
from figloom.offline.chart.labels import UNNAMED, label_of, lowered, shared_label
from figloom.offline.chart.point_names import sides_for
from figloom.plotting.verification.views import aggregated

_STATISTICS = {"sum": "Total", "median": "Median", "max": "Maximum", "min": "Minimum"}


def finish(chart: Chart, columns: Columns) -> None:
    spreads.add_errors(chart, columns)
    _label(chart)
    _turn_into_percent(chart)
    _choose_scales(chart)
    _account(chart, columns)
    _name_points(chart, columns)


def _label(chart: Chart) -> None:
    spec, labels = chart.spec, chart.labels
    chart.x_label = label_of(chart.x, labels) if chart.x and not chart.transposed else ""
    chart.hue_label = label_of(chart.hue, labels) if chart.hue else ""
    chart.facet_label = label_of(chart.facet, labels) if chart.facet else ""
    for panel in chart.panels:
        panel.label = shared_label(panel.values, chart.rows, labels)
        statistic = _STATISTICS.get(spec.aggregate or "")
        if statistic and not re.match("(?i)total|med|max|min", panel.label):
            panel.label = f"{statistic} {lowered(panel.label)}"
        if spec.aggregate == "share":
            column, _, cells = spec.y[0].partition("=")
            said = "" if cells in ("1", "True") else f": {cells}"
            panel.label = f"{label_of(column, {})}{said} (%)"
    chart.families = {labels.get(name, name): starts for name, starts in chart.families.items()}
    for key in chart.keys:
        names = chart.rows[key].dropna().unique()[:50].tolist()
        chart.spellings[key] = {
            c: labels[c]
            for c in names
            if c and c in labels and c not in chart.rows and key not in chart.levels
        }
    # Only the table can tell which way round a confusion matrix is.
    if (
        chart.kind == "heatmap"
        and not chart.hue
        and (side := re.match("(?i)(true|actual|gold)|predict", chart.x_label))
    ):
        chart.hue_label, panel = "Predicted" if side[1] else "True", chart.panels[0]
        if panel.label == UNNAMED and (chart.rows[panel.values].fillna(0) % 1 == 0).all(axis=None):
            panel.label = "Count"


def _turn_into_percent(chart: Chart) -> None:
    if not chart.spec.percent or chart.spec.aggregate in ("count", "share"):
        return
    error = chart.source.error if chart.source.aggregate else None
    suffixes = ["low", "high"] if error in ("range", "iqr") else [error] if error else []
    factors: dict[str, float] = {}
    for panel in chart.panels:
        made = [f"{name} {suffix}" for name in panel.values for suffix in suffixes]
        ends = [name for pair in panel.bounds for name in pair]
        factors |= dict.fromkeys(panel.values + panel.errors + ends + made, 100)
        panel.label += " (%)" * (not panel.label.endswith("(%)"))
    chart.declare(times=factors)


def _choose_scales(chart: Chart) -> None:
    has_x, asked = chart.has_numbers_along_x, chart.spec.log or ""
    if has_x and ("x" in asked or (not asked and spans_decades(chart.rows[str(chart.x)]))):
        chart.x_scale = _log_for(chart.rows[str(chart.x)])
    for panel in chart.panels if chart.kind != "heatmap" else []:
        cells = pd.Series(cells_of(chart, panel))
        # A log scale would change a histogram's bins, and so the shape that it shows.
        may_choose = not asked and chart.kind not in ("bar", "histogram")
        wide = may_choose and spans_decades(cells) and cells.min() > 0
        if "y" in asked or ("x" in asked and not has_x) or wide:
            panel.scale = _log_for(cells)
    scales = {chart.x_label: chart.x_scale} | {panel.label: panel.scale for panel in chart.panels}
    chart.notes += [
        f'The "{label}" axis is symlog: logarithmic, but linear near zero, which it includes.'
        for label, scale in scales.items()
        if scale == "symlog"
    ]


def spans_decades(cells: "pd.Series[float]") -> bool:
    """Whether a linear axis would crowd most of the values into its first tenth."""
    levels = np.unique(cells.dropna())
    positive = levels[levels > 0]
    if len(positive) < 3 or len(levels) - len(positive) > (levels[0] == 0):
        return False
    return bool(positive[-1] >= 30 * positive[0] and np.median(positive) < positive[-1] / 7)


def _log_for(cells: "pd.Series[float]") -> str:
    return "log" if cells.min() > 0 else "symlog"


def bars_look_alike(chart: Chart) -> bool:
    """Bars must start at zero. Dots need not, and so can show small differences."""
    if chart.kind != "bar" or len(chart.series) > 1 or len(chart.panels) > 1 or not chart.x:
        return False
    if chart.source.aggregate not in (None, "mean", "median") or len(chart.names) < 4:
        return False
    cells = chart.rows[chart.values[0]]
    return bool(0.9 * cells.max() < cells.min() < cells.max()) and not chart.facet


def _name_points(chart: Chart, columns: Columns) -> None:
    """Names stand beside their points if there is room, and else in a legend if they are few."""
    rows = chart.rows
    names = chart.point_names or next(
        (name for name in columns.text if name in columns.keys and name != chart.x), None
    )
    chart.point_names = None
    if chart.kind == "scatter" and chart.source.aggregate:  # Each group is then one point.
        rows = chart.rows = aggregated(rows, chart.source)
        names = names if names in rows else None
    if chart.kind != "scatter" or not names or len(rows) > 20 or not rows[names].is_unique:
        return
    if len(chart.values) > 1 or chart.x_is_date or chart.facet:
        return
    if rows[[names, chart.x, *chart.values]].dropna().empty:
        return
    if sides := sides_for(chart, names):
        chart.point_names, chart.point_sides = names, sides
    elif not chart.hue and not chart.families and len(rows) <= MOST_SERIES:
        chart.hue = names


def _account(chart: Chart, columns: Columns) -> None:
    source, rows = chart.source, chart.rows
    if source.aggregate not in (None, "count"):
        chart.notes.append(_merging(chart, columns))
    if source.last:
        chart.notes += _early_ends(rows, source.last.column, source.last.within)
    elif chart.kind == "line" and chart.x in columns.times and chart.has_numbers_along_x:
        runs = [name for name in chart.keys[1:] + columns.repeats if not rows[name].is_unique]
        chart.notes += _early_ends(rows.dropna(subset=chart.values, how="all"), str(chart.x), runs)
    for key in chart.keys if source.where else ():
        gone = [
            str(c)
            for c in columns.levels(key)
            if key not in source.where and key in columns.text and c not in set(rows[key])
        ]
        if gone and not chart.spec.top and key not in chart.sizes:
            chart.notes.append(f'No row that is asked for has "{key}" {abridged(gone, 6)}.')
    if any(panel.label == UNNAMED for panel in chart.panels):
        chart.notes.append(f'Nothing names the quantity. Say: rename "{UNNAMED}" to "…"')


def _merging(chart: Chart, columns: Columns) -> str:
    source, rows = chart.source, chart.rows
    counts = (rows.groupby(source.by) if source.by else rows)[chart.values].count()
    sizes = counts.to_numpy()[counts.to_numpy() > 0]
    count = f"{sizes.min():,}" + f" to {sizes.max():,}" * bool(sizes.max() > sizes.min())
    over = [
        f'"{name}"'
        for name in columns.keys + columns.repeats
        if name not in source.by + chart.values + [*source.share]
        and len(rows.drop_duplicates([*source.by, name])) > len(counts)
    ]
    spread = f", and its error bar the {spreads.NAMES[source.error]}" if source.error else ""
    across = f" (over {abridged(over, 4)})" if over and source.by else ""
    return f"Each mark is the {chart.spec.aggregate or 'mean'} of {count} rows{across}{spread}."


def _early_ends(rows: pd.DataFrame, time: str, runs: list[str]) -> list[str]:
    if not runs:
        return []
    ends = rows.groupby(list(dict.fromkeys(runs)), sort=False)[time].max()
    early = [
        f"{' '.join(map(str, run if isinstance(run, tuple) else [run]))} at {end}"
        for run, end in ends[ends < ends.max()].items()
    ]
    return [f'Ending earlier than "{time}" {ends.max()}: {abridged(early, 6)}.'] * bool(early)
