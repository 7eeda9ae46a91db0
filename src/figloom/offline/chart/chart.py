"""Everything about a chart that its script needs."""

from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd

from figloom.core.chart import ChartSpec, Kind
from figloom.plotting.verification.views import Source


@dataclass
class Panel:
    values: list[str]
    """Columns that share an axis."""
    label: str = ""
    errors: list[str] = field(default_factory=list)
    """For each, the column of its error bars' lengths, or else those of their ends."""
    bounds: list[tuple[str, str]] = field(default_factory=list)
    scale: str = "linear"


@dataclass
class Chart:
    kind: Kind
    rows: pd.DataFrame
    """Those that will be drawn, by which room is reckoned."""
    panels: list[Panel]
    spec: ChartSpec
    labels: dict[str, str] = field(default_factory=dict)
    x: str | None = None
    x_label: str = ""
    x_scale: str = "linear"
    x_is_date: bool = False
    detail: str | None = None
    """A column that tells apart the rows of one name."""
    hue: str | None = None
    hue_label: str = ""
    nested: bool = False
    """Each category has only one colour."""
    facet: str | None = None
    """The column whose values have a panel each."""
    facet_label: str = ""
    sizes: list[str] = field(default_factory=list)
    """Columns of names such as 7B that are drawn as numbers."""
    levels: dict[str, list[Any]] = field(default_factory=dict)
    """By column, the order of its cells, where that is not the table's."""
    families: dict[str, list[str]] = field(default_factory=dict)
    spellings: dict[str, dict[str, str]] = field(default_factory=dict)
    """By column, how the caption writes its cells."""
    point_names: str | None = None
    point_sides: dict[str, tuple[int, int]] = field(default_factory=dict)
    source: Source = field(default_factory=Source)
    order: Literal["ascending", "descending"] | None = None
    order_by: str | None = None
    stacked: bool = False
    dots: bool = False
    """In place of bars that would all look equally long."""
    transposed: bool = False
    """The columns are the categories, and the rows the series."""
    notes: list[str] = field(default_factory=list)

    def declare(self, **steps: object) -> None:
        self.source = self.source.model_copy(update=steps)

    def has_numbers(self, column: str | None) -> bool:
        return column is not None and self.rows[column].dtype.kind in "if"

    @property
    def has_numbers_along_x(self) -> bool:
        return self.kind in ("line", "scatter") and not self.transposed and self.has_numbers(self.x)

    @property
    def keys(self) -> list[str]:
        return [key for key in (self.x, self.detail, self.hue, self.facet) if key]

    @property
    def values(self) -> list[str]:
        return [value for panel in self.panels for value in panel.values]

    def has_errors_in(self, panel: Panel) -> bool:
        return bool(self.source.error or panel.errors or panel.bounds)

    @property
    def has_errors(self) -> bool:
        return any(map(self.has_errors_in, self.panels))

    @property
    def is_sparse(self) -> bool:
        """Whether a line has room for markers and error bars. If not, its errors are a band."""
        is_busy = self.has_errors or len(self.panels) > 1 or self.facet
        return len(self.names) <= (10 if is_busy else 20)

    @property
    def names(self) -> list[str]:
        """The labels of the categories."""
        if self.transposed or not self.x:
            return self.panels[0].values
        keys = self.rows[[self.x, *filter(None, [self.detail])]].dropna().drop_duplicates()
        return ["   ".join(map(str, key)) for key in keys.itertuples(index=False)]

    @property
    def series(self) -> list[str]:
        if self.families:
            return list(self.families)
        column = self.x if self.transposed else self.hue
        if column:
            return [str(name) for name in self.rows[column].dropna().unique()]
        return self.panels[0].values
