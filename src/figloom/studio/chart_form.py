"""The chart's explicit choices, as the plot form and its messages name them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from figloom.core.chart import Aggregate, ChartSpec, Kind, Log, Sort

Offered = Literal["tables", "columns", "numbers", "conditions", "count"]


@dataclass(frozen=True)
class ChartField:
    label: str
    words: Sequence[str] = ()
    offers: Offered | None = None
    """What the tables add to the words."""
    most: int = 1
    is_usual: bool = False


CHART_FIELDS = {
    "table": ChartField("Table", offers="tables", is_usual=True),
    "y": ChartField("Values", offers="numbers", most=12, is_usual=True),
    "x": ChartField("Along x", offers="columns", is_usual=True),
    "by": ChartField("Series, then panels", offers="columns", most=2, is_usual=True),
    "kind": ChartField("Kind", get_args(Kind), is_usual=True),
    "where": ChartField("Only rows", offers="conditions", most=12, is_usual=True),
    "aggregate": ChartField("Merge rows", get_args(Aggregate)),
    "error": ChartField("Error bars", ("std", "sem", "ci95", "range", "iqr", "none"), "numbers", 2),
    "sort": ChartField("Sort", get_args(Sort)),
    "sort_by": ChartField("Sort by", offers="numbers"),
    "top": ChartField("Keep the top", offers="count"),
    "log": ChartField("Log scale", get_args(Log)),
    "horizontal": ChartField("Horizontal", ("yes", "no")),
    "percent": ChartField("As percentages", ("yes",)),
}


@dataclass(frozen=True)
class Reading:
    words: str
    chart: ChartSpec | None = None
    message: str | None = None
    """The whole message, with these words in place of the unclear ones."""


def readings_of(charts: Sequence[ChartSpec]) -> list[Reading]:
    """Each is called by what sets it apart."""
    given = [chart.model_dump(exclude_defaults=True) for chart in charts]
    differing = [n for n in CHART_FIELDS if any(e.get(n) != given[0].get(n) for e in given)]

    def words(fields: dict[str, object]) -> str:
        names = [name for name in differing or CHART_FIELDS if name in fields]
        told = (f"{CHART_FIELDS[n].label.partition(',')[0]}: {_said(fields[n])}" for n in names)
        return " · ".join(told) or "None of these"

    return [Reading(words(fields), chart) for fields, chart in zip(given, charts, strict=True)]


def _said(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(value) if isinstance(value, list) else str(value)
