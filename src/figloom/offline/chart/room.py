"""How large a chart is, which way its bars lie, and where its legend goes. Lengths are in inches.

What depends on the width is left to the script, so that the figure can change its width later.
"""

import math
import textwrap
from collections.abc import Iterable
from unicodedata import east_asian_width

from figloom.offline.chart import frames
from figloom.offline.chart.chart import Chart
from figloom.plotting.script import as_python as py

COLUMN = 3.25
"""The narrowest width for which a chart is planned."""
LINE_CHARACTERS = 28
_CHARACTER = 0.05


def text_width(texts: Iterable[str]) -> float:
    """Of the widest, at the size of tick labels."""
    lengths = (sum(1 + (east_asian_width(c) == "W") for c in text) for text in texts)
    return _CHARACTER * max(lengths, default=0)


def row_width(names: list[str]) -> float:
    """For the names to stand side by side."""
    return len(names) * (0.04 + text_width(names))


def _grid(chart: Chart) -> tuple[int, int]:
    """The rows and columns of panels."""
    count = chart.rows[chart.facet].nunique(dropna=False) if chart.facet else len(chart.panels)
    across = 2 if count == 4 else min(count, 3)
    return math.ceil(count / across), across


def needed_width(chart: Chart) -> float:
    return _grid(chart)[1] * (0.55 + row_width(chart.names))


def is_horizontal(chart: Chart) -> bool:
    if chart.kind not in ("bar", "box"):
        return False
    if chart.spec.horizontal is not None:
        return chart.spec.horizontal
    if not chart.transposed and chart.has_numbers(chart.x):
        return False
    if chart.dots:
        return True
    marks = len(chart.names) * _marks_a_name(chart)
    return marks <= 3 or needed_width(chart) > (5.5 if marks > 2 * len(chart.names) else COLUMN)


def _marks_a_name(chart: Chart) -> int:
    is_single = chart.stacked or chart.nested or (chart.kind == "box" and not chart.hue)
    return 1 if is_single else len(chart.series)


def name_lines(chart: Chart) -> int:
    """How many lines the longest name takes beside a horizontal bar."""
    return max(len(wrapped(name)) for name in chart.names)


def wrapped(name: str) -> list[str]:
    """A name with math, or one that is an identifier and a word, stays whole."""
    is_prose = len(name.split()) > 2 and "$" not in name
    return textwrap.wrap(name, LINE_CHARACTERS, break_long_words=False) if is_prose else [name]


def slant_when_narrow(needed: float) -> list[str]:
    slant = 'plt.setp(ax.get_xticklabels(), rotation=40, ha="right", rotation_mode="anchor")'
    return [f"if WIDTH < {needed:.1f}:", f"    {slant}"] if needed > 2.5 else []


def heatmap_margin(chart: Chart) -> float:
    return 0.9 + text_width(chart.names)


def figure(chart: Chart) -> list[str]:
    (down, across), height = _grid(chart), _height(chart)
    if down * across == 1 and not chart.facet:
        return [f"fig, ax = plt.subplots(figsize=(WIDTH, {height}))"]
    size = f"figsize=(WIDTH, {height if down == 1 else f'{0.8 * down:.1f} * {height}'})"
    shared = ", sharey=True" * bool(is_horizontal(chart) or chart.facet)
    shared += ", sharex=True" * bool(chart.facet and is_horizontal(chart))
    count = "len(titles)" if chart.facet else len(chart.panels)
    lines = [f"titles = {frames.levels(chart, chart.facet)}"] if chart.facet else []
    lines.append(f"fig, panels = plt.subplots({down}, {across}, {size}{shared}, squeeze=False)")
    lines.append("panels = panels.ravel()")
    if down > 1:
        lines += [f"for spare in panels[{count}:]:", "    spare.remove()"]
    return lines


def inner_labels(chart: Chart) -> list[str]:
    """Panels that share their y axis name it once in each row."""
    return ["if not ax.get_subplotspec().is_first_col():", '    ax.set_ylabel("")']


def _height(chart: Chart) -> str:
    rows = len(chart.names)
    if chart.kind == "heatmap":
        is_slanted = heatmap_margin(chart) + row_width(chart.series) > COLUMN
        below = 0.55 + (0.7 * text_width(chart.series) if is_slanted else 0.1)
        return f"{below + rows * (0.28 if rows <= 6 else 0.2 if rows <= 12 else 0.15):.2f}"
    if is_horizontal(chart):
        mark = 0.16 if chart.kind == "box" else 0.09
        row = max(0.15 if rows > 8 else 0.22, mark * _marks_a_name(chart) + 0.06)
        row = max(row, 0.13 * name_lines(chart))
        return f"{0.55 + 0.25 * _has_legend(chart) + 0.2 * bool(chart.facet) + row * rows:.2f}"
    if chart.kind in ("bar", "box", "histogram") or len(chart.panels) > 1 or chart.facet:
        return "2.2"
    return "min(2.6, 0.9 + 0.38 * WIDTH)"


def _has_legend(chart: Chart) -> bool:
    if chart.kind in ("heatmap", "box"):
        return chart.kind == "box" and bool(chart.hue)
    if chart.transposed:
        return len(chart.series) > 1 and bool(chart.x)
    return len(chart.series) > 1 or any(len(panel.values) > 1 for panel in chart.panels)


def legend(chart: Chart) -> list[str]:
    if not _has_legend(chart):
        return []
    if not chart.hue and len(chart.panels) > 1:
        return [
            f'panels[{number}].legend(loc="lower left", bbox_to_anchor=(0, 1), borderaxespad=0)'
            for number, panel in enumerate(chart.panels)
            if len(panel.values) > 1
        ]
    count, entry = len(chart.series), 0.35 + 1.07 * text_width(chart.series)
    is_bare = chart.hue and chart.rows[chart.hue].dtype.kind in "ifb"
    title = f", title={py(chart.hue_label)}" if is_bare else ""
    first = "panels[0]" if len(chart.panels) > 1 or chart.facet else "ax"
    return [
        "",
        f"legend_rows = np.ceil({count} / max(1, WIDTH // {entry:.2f}))",
        f'fig.legend(*{first}.get_legend_handles_labels(), loc="outside upper center",',
        f"           ncols=int(np.ceil({count} / legend_rows)){title})",
    ]
