"""The Matplotlib calls that draw the marks of each kind of chart."""

import math

import numpy as np

from figloom.offline.chart import axes, point_names, room
from figloom.offline.chart.chart import Chart, Panel
from figloom.offline.chart.columns import title_of
from figloom.plotting.script import as_python as py

_WHISKERS = '{"linewidth": 0.7, "capsize": 1.5, "capthick": 0.7, "ecolor": "#222222"}'
_MARKER = 'marker="osD^vPX*"[number % 8]'
_SMALL = 'fontsize=plt.rcParams["xtick.labelsize"]'
_DOTS = ((60, 20, 0.9), (400, 12, 0.7), (5000, 5, 0.5), (np.inf, 2, 0.25))
"""Up to how many points, how large and how opaque."""


def panel(chart: Chart, panel: Panel) -> list[str]:
    drawers = {"bar": _bars, "line": _lines, "scatter": _points}
    drawers |= {"box": _boxes, "histogram": _histogram, "heatmap": _heatmap}
    return (_dots if chart.dots else drawers[chart.kind])(chart, panel)


def _errors(chart: Chart, panel: Panel, picked: str) -> str:
    """The expression for a series' error bars."""
    is_uneven = panel.bounds or (chart.source.aggregate and chart.source.error in ("range", "iqr"))
    return f"[below{picked}, above{picked}]" if is_uneven else f"errors{picked}"


def _label(chart: Chart) -> str:
    """Matplotlib keeps a label that starts with an underscore out of the legend."""
    is_hidden = any(name.startswith("_") for name in chart.series)
    return 'str(name).replace("_", " _", str(name)[0] == "_")' if is_hidden else "str(name)"


def _missing(chart: Chart, panel: Panel, places: str, column: str) -> list[str]:
    """A missing value keeps its place, and does not look like zero."""
    if chart.source.aggregate == "count" or chart.nested or not chart.x:
        return []
    filled = chart.rows.groupby(chart.keys, dropna=False)[panel.values].count()
    cells = math.prod(chart.rows[key].nunique() for key in chart.keys if key != chart.detail)
    if (filled > 0).all(axis=None) and (len(filled) >= cells or len(filled) < 0.7 * cells):
        return []
    horizontal = room.is_horizontal(chart)
    spot, axis = ("0.01, place", "y") if horizontal else ("place, 0.02", "x")
    turn = 'va="center"' if horizontal else 'ha="center", va="bottom", rotation=90'
    return [
        *["ax.set_xlim(-0.55, len(places) - 0.45)"] * (not horizontal),
        f"for place in ({places})[{column}.isna()]:",
        f'    ax.text({spot}, "n/a", transform=ax.get_{axis}axis_transform(),',
        f"            {turn}, {_SMALL})",
    ]


def _bars(chart: Chart, panel: Panel) -> list[str]:
    horizontal = room.is_horizontal(chart)
    call, along = ("ax.barh", "x") if horizontal else ("ax.bar", "y")
    several = bool(chart.hue) or (len(panel.values) > 1 and bool(chart.x))
    label = _label(chart)
    column = "values[name]" if several else "values.iloc[:, 0]"
    errors = ""
    if chart.has_errors_in(panel):
        indent = " " * (len(call) + (5 if several else 8))
        errors = (
            f",\n{indent}{along}err={_errors(chart, panel, column.removeprefix('values'))}, "
            "error_kw=whiskers"
        )
    lines = [f"whiskers = {_WHISKERS}"] if errors else []
    lines.append("places = np.arange(len(values))")
    if chart.stacked and several:
        start = f"{'left' if horizontal else 'bottom'}=starts[name]"
        lines += [
            "gains, losses = values.clip(lower=0).fillna(0), values.clip(upper=0).fillna(0)",
            "starts = gains.cumsum(axis=1).where(values >= 0, losses.cumsum(axis=1)) - values",
            "for name in values:",
            f'    {call}(places, {column}, 0.7, {start}, label={label}, edgecolor="white")',
        ]
    elif chart.nested:
        lines += [
            "for name in values:",
            f"    {call}(places, {column}, 0.7, label={label}{errors})",
        ]
    elif several:
        lines += [
            "step = 0.8 / values.shape[1]",
            "for number, name in enumerate(values):",
            "    offset = (number + 0.5) * step - 0.4",
            f"    {call}(places + offset, {column}, 0.92 * step, label={label}{errors})",
            *(f"    {line}" for line in _missing(chart, panel, "places + offset", column)),
        ]
    else:
        label = py(title_of(panel.values[0]) if chart.x else panel.label)
        lines.append(f"bars = {call}(places, {column}, 0.7, label={label}{errors})")
        lines += _missing(chart, panel, "places", column)
        if horizontal or len(chart.names) <= 8:
            form = py(axes.number_format(chart, panel, 3))
            if axes.cells_of(chart, panel).min() < 0:
                form = f'lambda value: {form}.format(value).replace("-", "−")'
            lines.append(f"ax.bar_label(bars, fmt={form}, padding={3 if errors else 2},")
            lines += [f"             {_SMALL})", f"ax.margins({along}=0.14)"]
            return lines + axes.category_axes(chart, panel, "values.index")
    return [*lines, *axes.category_axes(chart, panel, "values.index"), f'ax.grid(axis="{along}")']


def _dots(chart: Chart, panel: Panel) -> list[str]:
    horizontal = room.is_horizontal(chart)
    spots, along = ("dots, places", "x") if horizontal else ("places, dots", "y")
    lines = ["places, dots = np.arange(len(values)), values.iloc[:, 0]"]
    if chart.has_errors_in(panel):
        lines.append(
            f"ax.errorbar({spots}, {along}err={_errors(chart, panel, '.iloc[:, 0].fillna(0)')}, "
            'fmt="none",'
        )
        lines.append('            ecolor="C0", elinewidth=0.8, capsize=1.5, capthick=0.8)')
    return [
        *lines,
        f"ax.scatter({spots}, s=20, zorder=3, label={py(title_of(panel.values[0]))})",
        *_missing(chart, panel, "places", "dots"),
        f"ax.margins({along}=0.1)",
        *axes.category_axes(chart, panel, "values.index"),
        "ax.grid()",
    ]


def _has_gaps(chart: Chart, panel: Panel) -> bool:
    """A few empty cells break a line. Many mean that it was only measured less often."""
    if chart.source.aggregate == "count" or chart.source.share:
        return False
    filled = chart.rows.groupby(chart.keys)[panel.values].count() > 0
    is_full = len(filled) == math.prod(chart.rows[key].nunique() for key in chart.keys)
    return is_full and not filled.empty and 0.7 < filled.mean().min() < 1


def _lines(chart: Chart, panel: Panel) -> list[str]:
    sparse = chart.is_sparse
    marker = f", {_MARKER}" if sparse else ""
    if len(chart.series) > 8:  # The colours come round again.
        marker += ', linestyle="-" if number < 8 else "--"'
    label = _label(chart) if chart.hue or len(panel.values) > 1 else py(title_of(panel.values[0]))
    lines = [
        "for number, name in enumerate(values):" if marker else "for name in values:",
        "    curve = values[name]" + ".dropna()" * (not _has_gaps(chart, panel)),
    ]
    if chart.transposed or not (chart.x_is_date or chart.has_numbers(chart.x)):
        lines.insert(0, "ax.xaxis.update_units(values.index)")
    if chart.has_errors_in(panel):
        error = _errors(chart, panel, "[name][curve.index].fillna(0)")
        lines.append(f"    error = {error}")
    if chart.has_errors_in(panel) and sparse:
        lines.append(f"    ax.errorbar(curve.index, curve, error, label={label}{marker},")
        lines.append("                elinewidth=0.7, capsize=1.5, capthick=0.7)")
    elif chart.has_errors_in(panel):
        low, high = ("error[0]", "error[1]") if error.startswith("[") else ("error", "error")
        lines.append(f"    (line,) = ax.plot(curve.index, curve, label={label}{marker})")
        lines.append(f"    ax.fill_between(curve.index, curve - {low}, curve + {high},")
        lines.append("                    color=line.get_color(), alpha=0.2, linewidth=0)")
    else:
        lines.append(f"    ax.plot(curve.index, curve, label={label}{marker})")
    return [*lines, *axes.numeric_axes(chart, panel), 'ax.grid(axis="y")']


def _groups(chart: Chart, panel: Panel, key: str | None) -> list[str]:
    """Code that leaves `groups`: for each label, its rows and the column to draw."""
    value = py(panel.values[0])
    if chart.families:
        column = next(k for k, c in chart.source.where.items() if getattr(c, "starts_with", None))
        families = {name: tuple(starts) for name, starts in chart.families.items()}
        return [
            f"families = {families}",
            f"groups = [(name, table[table[{py(column)}].str.startswith(start)], {value})",
            "          for name, start in families.items()]",
        ]
    if key:
        names = "series" if key == chart.hue else "names"
        label = _label(chart) if key == chart.hue else "str(name)"
        return [
            f"groups = [({label}, table[table[{py(key)}] == name], {value}) for name in {names}]"
        ]
    return [f"groups = [{', '.join(f'({py(title_of(v))}, table, {py(v)})' for v in panel.values)}]"]


def _points(chart: Chart, panel: Panel) -> list[str]:
    count, x = len(chart.rows), py(chart.x)
    size, alpha = next((size, alpha) for most, size, alpha in _DOTS if count <= most)
    lines = [
        *_groups(chart, panel, chart.hue),
        "for number, (name, rows, column) in enumerate(groups):",
        f"    ax.scatter(rows[{x}], rows[column], s={size}, alpha={alpha}, linewidths=0,",
        f"               {_MARKER}, label=name{', rasterized=True' * (count > 5000)})",
    ]
    if len(panel.errors + panel.bounds) == 1:
        error = f"rows[{py(panel.errors[0])}].fillna(0)" if panel.errors else ""
        for low, high in panel.bounds:
            error = f"abs(rows[{py([low, high])}].T - rows[column]).fillna(0)"
        lines += [
            f"    ax.errorbar(rows[{x}], rows[column], {error},",
            '                fmt="none", ecolor=f"C{number}", elinewidth=0.7)',
        ]
    if chart.point_names:
        columns = py([chart.point_names, chart.x, panel.values[0]])
        sides = {name: side for name, side in chart.point_sides.items() if side != (0, 1)}
        lines += [
            f"sides = {py(sides)}  # Rightwards and upwards from the point.",
            f"for name, x, y in table[{columns}].dropna().values:",
            "    right, up = sides.get(name, (0, 1))",
            '    ax.annotate(name, (x, y), (4 * right, 4 * up), textcoords="offset points",',
            '                ha=("center", "left", "right")[right],',
            f'                va=("center", "bottom", "top")[up], {_SMALL})',
            f"ax.margins({point_names.MARGIN})",
        ]
    return [*lines, *axes.numeric_axes(chart, panel), "ax.grid()"]


def _boxes(chart: Chart, panel: Panel) -> list[str]:
    orientation = "horizontal" if room.is_horizontal(chart) else "vertical"
    lines = [
        'thin = {"linewidth": 0.7, "color": "#222222"}',
        f'look = dict(orientation="{orientation}", patch_artist=True, whiskerprops=thin,',
        "            capprops=thin, medianprops=thin,",
        '            flierprops={"markersize": 2, "markeredgewidth": 0.4})',
        *_groups(chart, panel, chart.x),
    ]
    if chart.order and not chart.x:
        reverse = ", reverse=True" * (chart.order == "descending")
        lines.append(f"groups.sort(key=lambda group: group[1][group[2]].median(){reverse})")
    lines += ["ticks = [name for name, _, _ in groups]", "places = np.arange(len(ticks))"]
    if chart.hue:
        hue = py(chart.hue)
        lines += [
            "step = 0.8 / len(series)",
            "for number, name in enumerate(series):",
            f"    samples = [rows[rows[{hue}] == name][of].dropna() for _, rows, of in groups]",
            "    ax.boxplot(samples, positions=places + (number + 0.5) * step - 0.4,",
            f"               widths=0.75 * step, label={_label(chart)}, **look,",
            '               boxprops={"facecolor": (f"C{number}", 0.7), "linewidth": 0.7})',
        ]
    else:
        lines += [
            "ax.boxplot([rows[column].dropna() for _, rows, column in groups], positions=places,",
            '           widths=0.55, boxprops={"facecolor": ("C0", '
            '0.55), "linewidth": 0.7}, **look)',
        ]
    grid = f'ax.grid(axis="{"x" if orientation == "horizontal" else "y"}")'
    return [*lines, *axes.category_axes(chart, panel, "ticks"), grid]


def _histogram(chart: Chart, panel: Panel) -> list[str]:
    cells, several = axes.cells_of(chart, panel), len(chart.series) > 1
    bins = int(np.clip(np.sqrt(len(cells)), 6, 40))
    edges = f"np.histogram_bin_edges(cells, {bins})"
    if panel.scale == "log":
        edges = f"np.geomspace(cells.min(), cells.max(), {bins + 1})"
    elif (cells == cells.round()).all() and np.ptp(cells) <= 40:
        edges = "np.arange(cells.min() - 0.5, cells.max() + 1)"
    look = "alpha=0.55" if several else 'edgecolor="white", linewidth=0.4'
    return [
        *_groups(chart, panel, chart.hue),
        f"cells = table[{py(panel.values)}].stack().dropna()",
        f"edges = {edges}",
        "for name, rows, column in groups:",
        f"    ax.hist(rows[column].dropna(), edges, label=name, {look})",
        f'ax.set(xlabel={py(panel.label)}, ylabel="Count")',
        *axes.scale("x", panel.scale, cells),
        "ax.yaxis.get_major_locator().set_params(integer=True)",
        'ax.grid(axis="y")',
    ]


def _heatmap(chart: Chart, panel: Panel) -> list[str]:
    cells = axes.cells_of(chart, panel)
    form = axes.number_format(chart, panel, 2 + bool(cells.max() > 1))
    limit, margin = f"{np.abs(cells).max():.3g}", room.heatmap_margin(chart)
    colors = f', cmap="RdBu_r", vmin=-{limit}, vmax={limit}' * bool(cells.min() < 0 < cells.max())
    if chart.facet and not colors and not chart.source.aggregate:
        colors = f", vmin={cells.min():.6g}, vmax={cells.max():.6g}"
    cell = 0.05 + room.text_width(form.format(end) for end in (cells.min(), cells.max()))
    upright = ['ax.tick_params(axis="x", rotation=90)'] * (len(chart.series) > 16)
    lines = [
        f'image = ax.imshow(values, aspect="auto", interpolation="nearest"{colors})',
        "ax.set_xticks(range(values.shape[1]), values.columns)",
        "ax.set_yticks(range(values.shape[0]), values.index)",
        *(upright or room.slant_when_narrow(margin + room.row_width(chart.series))),
        "ax.tick_params(length=0)",
        "ax.spines[:].set_visible(False)",
        f"fig.colorbar(image, label={py(panel.label)}, pad=0.02).outline.set_visible(False)",
        f"if WIDTH >= {margin + cell * len(chart.series):.1f}:",
        "    for (row, column), cell in np.ma.ndenumerate(image.get_array()):",
        "        is_light = np.dot(image.to_rgba(cell), [0.3, 0.6, 0.1, 0]) > 0.5",
        f'        ax.text(column, row, {py(form)}.format(cell), ha="center", va="center",',
        f'                color="black" if is_light else "white", {_SMALL})',
    ]
    if chart.hue_label:
        lines.append(f"ax.set(xlabel={py(chart.hue_label)}, ylabel={py(chart.x_label)})")
    return lines
