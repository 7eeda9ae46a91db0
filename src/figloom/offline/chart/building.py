"""From a complete specification to the chart that the script will draw."""

from figloom.core.chart import ChartSpec, UnsettledChart
from figloom.core.errors import InputError
from figloom.core.words import abridged, listed
from figloom.offline.chart.chart import Chart, Panel
from figloom.offline.chart.columns import Columns, is_sequence, lower_is_better
from figloom.offline.chart.completing import MOST_SERIES, is_nested, is_raw, splitting
from figloom.offline.chart.conditions import clause, rows_of, source_of
from figloom.offline.chart.quantities import is_wide
from figloom.plotting.verification.views import Condition
from figloom.sources.tables.statistics import size_of

_MOST_CATEGORIES = 50
_MOST_LINES = 16
_MOST_PANELS = 12
_MERGING = ("bar", "line", "heatmap")


def build(spec: ChartSpec, columns: Columns) -> Chart:
    source = source_of(spec, columns)
    rows = rows_of(source, spec, columns)
    kind = "bar" if spec.kind in ("stacked", "dot", None) else spec.kind
    chart = Chart(kind, rows, [], spec, x=spec.x, source=source)
    chart.stacked, chart.dots = spec.kind == "stacked", spec.kind == "dot"
    values: list[str] = [str(spec.aggregate)] if spec.aggregate in ("count", "share") else spec.y
    chart.sizes = [
        n
        for n in [*values, spec.x or ""]
        if n in columns.sizes and (n in values or kind in ("line", "scatter"))
    ]
    chart.rows = rows.assign(**{name: rows[name].map(size_of) for name in chart.sizes})
    chart.x_is_date = spec.x in columns.dates
    _assign_keys(chart, spec, values, columns)
    _merge(chart, spec, columns)
    _rank(chart, spec, columns)
    _enforce_limits(chart, spec, columns)
    _arrange(chart, columns)
    return chart


def _assign_keys(chart: Chart, spec: ChartSpec, values: list[str], columns: Columns) -> None:
    rows, by = chart.rows, list(spec.by)
    if len(values) > 1 and len(by) > 1:
        raise InputError("Several --y leave room for only one --by.")
    is_one_quantity = len(values) > 1 and (chart.kind == "heatmap" or is_wide(values, columns))
    is_crowded = chart.kind == "heatmap" or (len(values) > 3 and chart.kind != "box")
    is_crossed = bool(by) and not (chart.x and is_nested(rows, chart.x, by[:1]))
    if len(by) > 1 or (is_one_quantity and is_crowded and is_crossed):
        chart.facet = by.pop()
    chart.hue = next(iter(by), None)
    _assign_colours(chart, len(values), columns)
    if chart.hue or (chart.kind == "box" and chart.x):
        chart.panels = [Panel([value]) for value in values]
    elif is_one_quantity or chart.stacked:
        chart.panels = [Panel(list(values))]
    else:
        chart.panels = [Panel(group) for group in _by_axis(values, columns)]
    chart.transposed = (
        chart.kind == "line"
        and is_sequence(values)
        and chart.x in columns.text
        and chart.x not in columns.times + columns.sizes
        and not chart.hue
    )


def _by_axis(values: list[str], columns: Columns) -> list[list[str]]:
    groups: list[list[str]] = []
    for value in values:
        if group := next((each for each in groups if columns.alike(each[0], value)), None):
            group.append(value)
        else:
            groups.append([value])
    return groups


def _assign_colours(chart: Chart, values: int, columns: Columns) -> None:
    """Names that are too many for colours stand beside their points, or their categories."""
    rows, x, hue = chart.rows, chart.x, chart.hue
    is_many = hue is not None and rows[hue].nunique() > MOST_SERIES
    if hue and chart.kind == "scatter":
        if is_many or (rows[hue].is_unique and hue in columns.text):
            chart.point_names, chart.hue = hue, None
    elif hue and x and chart.kind == "bar" and not chart.stacked:
        pairs, names = len(rows.drop_duplicates([x, hue])), rows[x].nunique()
        is_sparse = pairs < 1.3 * names or (is_many and 2 * pairs < names * rows[hue].nunique())
        chart.nested = is_nested(rows, x, [hue])
        if chart.nested and (values > 1 or is_many or chart.dots):
            chart.hue, chart.nested = None, False
        elif is_sparse and not chart.nested and x in columns.text and pairs == len(rows):
            chart.detail, chart.hue = hue, None
    conditions = (c for c in chart.source.where.values() if isinstance(c, Condition))
    for start in (start for condition in conditions for start in condition.starts_with or ()):
        if chart.kind == "scatter" and not chart.hue:
            family = next((f for f in chart.families if start.lower().startswith(f.lower())), start)
            chart.families.setdefault(family, []).append(start)


def _merge(chart: Chart, spec: ChartSpec, columns: Columns) -> None:
    keys = chart.keys[1:] if chart.kind == "scatter" else chart.keys
    if chart.kind == "scatter" and spec.aggregate:
        chart.declare(by=[*keys, *filter(None, [chart.point_names])], aggregate=spec.aggregate)
    if chart.kind not in _MERGING:
        return
    rows = (
        chart.rows
        if spec.aggregate == "count"
        else chart.rows.dropna(subset=chart.values, how="all")
    )
    if spec.aggregate or (rows.duplicated(keys).any() if keys else len(rows) > 1):
        chart.declare(
            by=keys, aggregate="mean" if spec.aggregate in (None, "share") else spec.aggregate
        )
    if keys and spec.aggregate in ("mean", "median", "sum"):
        _require_same_rows(chart, spec, columns)


def _require_same_rows(chart: Chart, spec: ChartSpec, columns: Columns) -> None:
    """A mean over the easy tasks must not stand beside one over all."""
    merged = splitting(
        chart.rows, chart.keys, columns, chart.values + columns.times * bool(chart.source.last)
    )
    if not merged or is_raw(chart.rows, chart.keys + merged, columns):
        return
    for value in chart.values:
        rows = chart.rows.dropna(subset=[value])
        marks = len(rows.drop_duplicates(chart.keys))
        for key in merged:
            reach = rows.drop_duplicates([*chart.keys, key])[key].value_counts()
            is_crossed = reach.max() > 1 and reach.sum() > marks * len(reach) / 2
            is_gapped = len(rows) < len(chart.rows) and reach.max() > 1
            if (is_crossed or is_gapped) and reach.min() < reach.max():
                partial = reach.index[reach < reach.max()].tolist()
                apart = spec.changed(aggregate=None)
                raise UnsettledChart(
                    f"The {spec.aggregate}s would cover different rows: not "
                    f'every "{chart.keys[0]}" has '
                    f'a "{value}" where "{key}" is {abridged([str(cell) for cell in partial], 4)}.',
                    [apart, spec.changed(where=[*spec.where, clause(key, "!=", partial)])],
                )


def _rank(chart: Chart, spec: ChartSpec, columns: Columns) -> None:
    column = spec.sort_by or chart.values[0]
    chart.order, chart.order_by = spec.sort, column
    if not spec.top:
        return
    chart.order = spec.sort or ("ascending" if lower_is_better(column) else "descending")
    rises, rows = chart.order == "ascending", chart.rows
    key = (chart.hue if chart.kind == "line" and not chart.transposed else None) or chart.x
    is_by_row = (
        not chart.source.aggregate
        and (not chart.hue or chart.nested)
        and chart.kind in ("bar", "heatmap")
        and not chart.facet
    )
    if is_by_row or chart.kind in ("scatter", "histogram") or not key:
        chart.declare(**{"smallest" if rises else "largest": {column: spec.top}})
        chart.rows = (rows.nsmallest if rises else rows.nlargest)(spec.top, column)
        return
    how = chart.source.aggregate or "mean"
    groups = rows.groupby(key, sort=False)
    sizes = groups.size() if column == "count" else groups[column].agg(how.replace("count", "mean"))
    kept = sizes.sort_values(ascending=rises, kind="stable").index[: spec.top].tolist()
    chart.rows = rows[rows[key].isin(kept)]
    chart.declare(where={**chart.source.where, key: kept})
    end = "lowest" if rises else "highest"
    chart.notes.append(
        f'Of {len(sizes):,} values of "{key}", these have the {end} {how} "{column}".'
    )


def _enforce_limits(chart: Chart, spec: ChartSpec, columns: Columns) -> None:
    """Which rows to leave out is the user's choice."""
    panels = chart.rows[chart.facet].nunique() if chart.facet else len(chart.panels)
    if chart.facet and len(chart.panels) > 1:
        raise InputError(f"{listed(chart.values)} cannot share an axis, so the panels are taken.")
    most = {"line": _MOST_LINES, "heatmap": 150}.get(chart.kind, MOST_SERIES)
    few = spec.changed(y=spec.y[:4])
    if panels > _MOST_PANELS:
        raise UnsettledChart(
            f"The chart would have {panels} panels.",
            [few, spec.changed(by=spec.by[:1], aggregate="mean")],
        )
    is_across = (
        chart.kind in ("bar", "box")
        and not chart.hue
        and len(chart.names) <= MOST_SERIES
        and not chart.stacked
    )
    if len(chart.series) > most and not is_across:
        ranked = (
            spec.changed(top=MOST_SERIES) if chart.kind == "line" else spec.changed(kind="heatmap")
        )
        readings = [ranked, spec.changed(by=[], aggregate="mean") if chart.hue else few]
        raise UnsettledChart(f"The chart would have {len(chart.series):,} series.", readings)
    is_listed = (
        chart.kind in ("bar", "box", "heatmap") and not spec.top and chart.x not in columns.numbers
    )
    if is_listed and len(chart.names) > _MOST_CATEGORIES:
        readings = [spec.changed(top=15), spec.changed(kind="histogram", x=None, by=[])]
        raise UnsettledChart(
            f'"{chart.x}" has {len(chart.names):,} values, too many to name in print.', readings
        )


def _arrange(chart: Chart, columns: Columns) -> None:
    if chart.kind == "bar":
        chart.stacked &= len(chart.series) > 1
        across = len(chart.panels) == 1 and not (chart.hue or chart.stacked or chart.detail)
        count, rows = len(chart.values), len(chart.names)
        chart.transposed = across and (not chart.x or (2 < count >= rows and rows <= MOST_SERIES))
        if chart.dots and (len(chart.series) > 1 and not chart.nested):
            raise InputError("A dot plot has one series.", "Use --kind bar.")
    for key in filter(None, (chart.x, chart.hue, chart.facet)):
        present = chart.rows[key].dropna().unique().tolist()
        if key in columns.text and key not in chart.sizes and not (key == chart.x and chart.detail):
            natural = [level for level in columns.levels(key) if level in set(present)]
            chart.levels |= {key: natural} if natural != present else {}
