"""The calls that set a chart's scales, ticks and labels."""

import re

import numpy as np

from figloom.offline.chart import room
from figloom.offline.chart.chart import Chart, Panel
from figloom.plotting.script import as_python as py
from figloom.plotting.verification.views import Numbers

_BARE = re.compile(r"[<>≤≥(\[]?[-–\d.e, ]+[kMB]?[+)\]]?|(?i:true|false|yes|no)")
"""A category that says nothing without its column's name."""
_SIZES = ((1e9, "B"), (1e6, "M"), (1e3, "k"))


def cells_of(chart: Chart, panel: Panel) -> Numbers:
    if chart.source.aggregate == "count":
        return np.asarray(chart.rows.groupby(chart.source.by).size(), np.float64)
    factor = chart.source.times.get(panel.values[0], 1)
    cells: Numbers = chart.rows[panel.values].to_numpy(float).ravel() * factor
    return cells[np.isfinite(cells)]


def category_axes(chart: Chart, panel: Panel, names: str) -> list[str]:
    """`names` is the script's expression for the categories."""
    along, across = ("x", "y") if room.is_horizontal(chart) else ("y", "x")
    labels = names
    if along == "x" and room.name_lines(chart) > 1:
        wrap = f"textwrap.fill(str(name), {room.LINE_CHARACTERS}, break_long_words=False)"
        labels = f"[\n    {wrap} for name in {names}\n]"
    lines = [f"ax.set_{across}ticks(range(len({names})), {labels})"]
    if along == "x":
        lines.append(f"ax.set_ylim(len({names}) - 0.4, -0.6)")
    else:
        lines += room.slant_when_narrow(room.needed_width(chart))
    are_bare = 2 * sum(bool(_BARE.fullmatch(name)) for name in chart.names) > len(chart.names)
    if chart.x and not chart.transposed and are_bare:
        lines.append(f"ax.set_{across}label({py(chart.x_label)})")
    cells = cells_of(chart, panel)
    if chart.kind == "bar" and cells.min() < 0:
        rule = "axvline" if along == "x" else "axhline"
        lines.append(f'ax.{rule}(0, color=plt.rcParams["axes.edgecolor"], linewidth=0.6, ls="-")')
    return [
        *lines,
        f'ax.tick_params(axis="{across}", length=0)',
        f"ax.set_{along}label({py(panel.label)}{', wrap=True' * (len(panel.label) > 20)})",
        *scale(along, panel.scale, cells),
    ]


def numeric_axes(chart: Chart, panel: Panel) -> list[str]:
    lines = [f"ax.set(xlabel={py(chart.x_label)}, ylabel={py(panel.label)})"]
    along = chart.rows[str(chart.x)].dropna()
    if chart.x_is_date:
        lines += [
            "locator = dates.AutoDateLocator(minticks=3, maxticks=7)",
            "ax.xaxis.set(major_locator=locator, "
            "major_formatter=dates.ConciseDateFormatter(locator))",
        ]
    elif chart.transposed or along.dtype.kind not in "if":
        lines += room.slant_when_narrow(room.needed_width(chart))
    else:
        lines += _numbers_along_x(chart, np.unique(along.to_numpy(float)))
    return lines + scale("y", panel.scale, cells_of(chart, panel))


def _numbers_along_x(chart: Chart, levels: Numbers) -> list[str]:
    lines = scale("x", chart.x_scale, levels)
    if len(levels) < 2:
        return lines
    if chart.x_scale == "symlog" and levels[0] == 0:
        lines.append(f"ax.set_xlim({-0.2 * levels[1]:.3g}, {1.3 * levels[-1]:.3g})")
    sizes = np.abs(levels)
    spots = levels if chart.x_scale == "linear" else np.log(sizes + sizes[sizes > 0].min() / 3)
    if chart.kind == "line" and len(levels) <= 8 and np.diff(spots).min() > np.ptp(spots) / 12:
        lines = [line for line in lines if "formatter" not in line and "locator" not in line]
        lines.append(f"ax.set_xticks({py(levels.tolist())}, {py(_short(levels))})")
        lines.append("ax.set_xticks([], minor=True)")
    elif chart.x_scale == "linear" and (levels == levels.round()).all():
        lines.append("ax.xaxis.get_major_locator().set_params(integer=True)")
    return lines


def _short(levels: Numbers) -> list[str]:
    """As 1.3B or 20k where that is exact. Years keep their digits."""

    def spelled(number: float) -> str:
        for size, letter in _SIZES if np.abs(levels).max() >= 3000 else ():
            if abs(number) >= size and number % (size / 10) == 0:
                return f"{number / size:g}{letter}"
        if 0 < levels.min() < 1e-3 and number < 1 and float(f"{number:.0e}") == number:
            return f"{number:.0e}".replace("e-0", "e-")
        return f"{number:.0f}" if 1e6 <= number < 1e10 else f"{number:g}"

    return [spelled(level) for level in levels]


def scale(axis: str, name: str, cells: Numbers) -> list[str]:
    sizes = np.abs(cells[cells != 0])
    if not len(sizes):
        return []
    formatter = f"ax.{axis}axis.set_major_formatter"
    if name == "linear":
        for size, letter in _SIZES:
            if max(1e4, size) <= sizes.max() < 1e12:
                tick = f'f"{{tick / {size:.0e}:g}}{letter}" if tick else "0"'.replace("+0", "")
                return [f"{formatter}(lambda tick, _: {tick})"]
        return []
    if name == "symlog":
        return [f'ax.set_{axis}scale("symlog", linthresh={sizes.min():.3g}, linscale=0.5)']
    lines = [f'ax.set_{axis}scale("log")']
    if sizes.min() >= 1e-3 and sizes.max() < 9e5:
        if (span := sizes.max() / sizes.min()) <= 4:
            lines.append(f"ax.{axis}axis.set_major_locator(plt.MaxNLocator(5, steps=[1, 2, 5]))")
        elif span < 600:
            steps = [1, 3] if span > 60 else [1, 2, 5]
            lines.append(f"ax.{axis}axis.get_major_locator().set_params(subs={steps})")
        lines += [f'{formatter}("{{x:,g}}")', f'ax.{axis}axis.set_minor_formatter("")']
    return lines


def number_format(chart: Chart, panel: Panel, digits: int) -> str:
    """For values that are printed on their marks."""
    cells = cells_of(chart, panel)
    if (cells == cells.round()).all() and chart.source.aggregate not in ("mean", "median"):
        return "{:,.0f}"
    largest = float(np.abs(cells).max()) or 1
    if largest < 0.01:
        return "{:.2g}"
    magnitude = max(int(np.floor(np.log10(largest * 0.999))), -1 - (largest < 0.1))
    places = max(0, digits - 1 - magnitude)
    # One more digit where the first ones are all alike, and none that the table does not have.
    places += bool(digits > 2 and np.ptp(cells) < largest / 30)
    exact = (n for n in range(places) if np.allclose(cells, cells.round(n), 0, 1e-9))
    return f"{{:,.{places if chart.source.aggregate else next(exact, places)}f}}"
