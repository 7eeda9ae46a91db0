"""The pandas calls that take a chart's rows from its table and shape them for drawing."""

import inspect

from figloom.offline.chart.chart import Chart, Panel
from figloom.offline.chart.columns import title_of
from figloom.plotting.script import as_python as py
from figloom.plotting.verification.student import t95
from figloom.plotting.verification.views import Cell, Condition
from figloom.sources.tables.statistics import EXPONENTS


def selection(chart: Chart) -> list[str]:
    """Code that leaves in `table` the rows to draw."""
    source = chart.source
    lines = [
        f"table = table[{test}]"
        for column, condition in source.where.items()
        for test in _tests(f"table[{py(column)}]", condition)
    ]
    if last := source.last:
        runs = f"table.groupby({py(last.within)}, dropna=False)" if last.within else "table"
        end = f"{runs}[{py(last.column)}]" + ('.transform("max")' if last.within else ".max()")
        lines += [f'table = table.dropna(subset={py(last.having)}, how="all")'] * bool(last.having)
        lines.append(f"table = table[table[{py(last.column)}] == {end}]")
    for column, cells in source.share.items():
        lines.append(f"table = table.dropna(subset={py([column])})")
        lines.append(f'table["share"] = 100.0 * table[{py(column)}].isin({py(cells)})')
    for name in chart.sizes:
        lines.append(
            f"table[{py(name)}] = "
            f"table[{py(name)}].replace({py(EXPONENTS)}, regex=True).astype(float)"
        )
    if chart.kind == "scatter" and source.aggregate:
        columns = py([chart.x, *chart.values])
        lines.append(
            f"table = table.groupby({py(source.by)}, "
            f"sort=False)[{columns}].{source.aggregate}().reset_index()"
        )
    lines += [f"table = table.nlargest({n}, {py(by)})" for by, n in source.largest.items()]
    lines += [f"table = table.nsmallest({n}, {py(by)})" for by, n in source.smallest.items()]
    return [*lines, *_conversions(chart), *_names(chart)]


def _tests(column: str, condition: list[Cell] | Condition) -> list[str]:
    if isinstance(condition, list):
        return [f"{column}.isin({py(condition)})"]
    tests = {
        f"~{column}.isin({py(condition.other_than)})": condition.other_than,
        f"{column} >= {py(condition.min)}": condition.min,
        f"{column} <= {py(condition.max)}": condition.max,
        f"{column} > {py(condition.above)}": condition.above,
        f"{column} < {py(condition.below)}": condition.below,
        f"{column}.str.startswith({tuple(condition.starts_with or ())}, na=False)": (
            condition.starts_with
        ),
    }
    return [test for test, setting in tests.items() if setting is not None]


def _conversions(chart: Chart) -> list[str]:
    source, lines = chart.source, []
    for column, given in source.given.items():
        count = f"table[{py(given.count)}]"
        lines += [f"table[{py(column)}] /= {count} ** 0.5"] * (given.kind == "std")
        factor = {"std": f"{count} ** 0.5", "ci95": f"{count}.map(t95)"}.get(source.error or "")
        lines += [f"table[{py(column)}] = table[{py(column)}] * {factor}"] * bool(factor)
    if scaled := [name for name in source.times if name in chart.rows]:
        lines.append(f"table[{py(scaled)}] *= 100")
    if chart.x_is_date and chart.kind in ("line", "scatter"):
        lines.append(
            f'table[{py(chart.x)}] = pd.to_datetime(table[{py(chart.x)}], format="ISO8601")'
        )
    return lines


def _names(chart: Chart) -> list[str]:
    lines, rows = [], chart.rows
    blanks = {k: "(blank)" for k in chart.keys if rows[k].isna().any() and not chart.has_numbers(k)}
    if blanks and not chart.x_is_date:
        lines.append(f"table = table.fillna({py(blanks)})")
    for key, spelled in chart.spellings.items():
        lines += [f"table[{py(key)}] = table[{py(key)}].replace({py(spelled)})"] * bool(spelled)
    if chart.detail:
        name, detail = (f"table[{py(column)}]" for column in (chart.x, chart.detail))
        lines.append(f'{name} = {name} + " (" + {detail}.astype(str) + ")"')
    if chart.x and chart.kind != "scatter" and chart.kind != "histogram":
        lines += _categories(chart)
    if chart.hue:
        lines.append(f"series = {levels(chart, chart.hue)}")
    return lines


def levels(chart: Chart, key: str) -> str:
    """An expression for a column's distinct cells, in the order in which they are drawn."""
    if key in chart.levels:
        return py(chart.levels[key] + ["(blank)"] * bool(chart.rows[key].isna().any()))
    is_ordered = chart.has_numbers(key) or (key == chart.x and chart.x_is_date)
    return (
        f"sorted(table[{py(key)}].dropna().unique())"
        if is_ordered
        else f"table[{py(key)}].unique()"
    )


def _categories(chart: Chart) -> list[str]:
    if not chart.order or (chart.kind == "line" and not chart.transposed):
        return [f"names = {levels(chart, str(chart.x))}"]
    groups = f"table.groupby({py(chart.x)}, sort=False)"
    how = "sum" if chart.stacked else chart.source.aggregate or "mean"
    how = "median" if chart.kind == "box" else how
    sizes = f"{groups}[{py(chart.order_by)}].{how.replace('count', 'mean')}()"
    if chart.order_by == "count" and chart.source.aggregate == "count":
        sizes = f"{groups}.size()"
    elif chart.stacked and not chart.hue and not chart.spec.sort_by:
        sizes = f"{groups}[{py(chart.values)}].sum().sum(axis=1)"
    rises = chart.order == "ascending"
    return [
        f"sizes = {sizes}",
        f'names = sizes.sort_values(ascending={rises}, kind="stable").index',
    ]


def helpers(chart: Chart) -> list[str]:
    if chart.source.error != "ci95":
        return []
    return ["", *inspect.getsource(t95).splitlines(), "", ""]


def shaped(chart: Chart, panel: Panel) -> list[str]:
    """Code that leaves `values`, with a column for each series, and errors of the same shape."""
    source = chart.source
    keys = [key for key in (chart.x, chart.hue) if key]
    grouped = f"table.groupby({py(keys)}, sort=False)" if keys else 'table.groupby(lambda _: "")'
    shape = (
        ".unstack().reindex(index=names, columns=series)"
        if chart.hue
        else ".reindex(names)" * bool(keys)
    )

    def of(columns: list[str], how: str) -> str:
        frame = f"groups[{py(columns[0] if chart.hue else columns)}].{how}{shape}"
        return frame + ".set_axis(values.columns, axis=1)" * (
            columns != panel.values and not chart.hue
        )

    how = {None: "first()", "sum": "sum(min_count=1)"}.get(
        source.aggregate, f"{source.aggregate}()"
    )
    frames = {"values": of(panel.values, how)}
    if source.aggregate == "count":
        frames["values"] = "groups.size()" + '.to_frame("count")' * (not chart.hue) + shape
    elif source.aggregate and source.error in ("range", "iqr"):
        low, high = (
            ("min()", "max()") if source.error == "range" else ("quantile(0.25)", "quantile(0.75)")
        )
        frames["below"] = f"(values - {of(panel.values, low)}).clip(lower=0)"
        frames["above"] = f"({of(panel.values, high)} - values).clip(lower=0)"
    elif source.aggregate and source.error:
        frames["errors"] = of(panel.values, "std()" if source.error == "std" else "sem()")
        if source.error == "ci95":
            frames["errors"] += f"\nerrors *= {of(panel.values, 'count().map(t95)')}"
    elif panel.errors:
        frames["errors"] = of(panel.errors, how)
    elif panel.bounds:
        lows, highs = map(list, zip(*panel.bounds, strict=True))
        frames |= {"below": f"values - {of(lows, how)}", "above": f"{of(highs, how)} - values"}
    lines = [f"groups = {grouped}"]
    lines += [line for name, code in frames.items() for line in f"{name} = {code}".split("\n")]
    is_square = chart.kind == "heatmap" and set(panel.values) & set(chart.names)
    if (
        len(panel.values) > 1
        and not is_square
        and (titles := _titles(panel.values)) != panel.values
    ):
        lines.append(" = ".join([*(f"{name}.columns" for name in frames), py(titles)]))
    return lines + [f"{name} = {name}.T" for name in frames if chart.transposed]


def _titles(columns: list[str]) -> list[str]:
    titles = [title_of(column) for column in columns]
    lower = [title.lower() for title in titles]
    titles = [
        f"Training {t.lower()}"
        if {f"validation {t.lower()}", f"eval {t.lower()}"} & {*lower}
        else t
        for t in titles
    ]
    return titles if len(set(titles)) == len(titles) else columns
