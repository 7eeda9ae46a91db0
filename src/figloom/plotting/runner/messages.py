"""What the two processes tell each other, as JSON. The answer is validated before any use."""

from dataclasses import dataclass, field
from typing import Literal

JOB_FILE = "job.json"
REPORT_FILE = "report.json"
SCRIPT_FILE = "plot.py"
STYLE_MODULE = "figloom_style"

Scalar = bool | int | float | str | None


@dataclass
class Fit:
    """The place of a plot that is a panel. Lengths are in points."""

    width: float
    height: float
    type_sizes: list[float]
    """Of ticks, of labels and of titles."""
    margins: list[float]
    """The least room around its axes: left, top, right and bottom."""
    legend_width: float = 0
    """If given, the legend is drawn apart, and no wider."""


@dataclass
class Fitted:
    margins: list[float] = field(default_factory=list)
    """Those that it needs itself. None, if its axes cannot be stretched."""
    entries: dict[str, dict[str, Scalar]] = field(default_factory=dict)
    """The look of each entry of its legend."""
    across: int = 1
    """How many axes stand side by side."""
    names: int = 0
    """How many lines of words its axes need from top to bottom."""
    bitmaps: bool = False


@dataclass
class Job:
    overrides: dict[str, dict[str, Scalar | list[str]]]
    settings_code: str
    """What runs before the script, and gives it its names."""
    width: float
    """In inches."""
    min_type_size: float
    formats: list[str]
    fonts: list[str]
    confined: bool
    seconds: int
    memory: int
    dpi: int = 300
    transparent: bool = False
    outline_text: bool = False
    outline_pdf: bool = False
    fit: Fit | None = None


@dataclass
class Marks:
    """The marks of one series that go by the same names."""

    names: list[str]
    """The labels of their ticks."""
    values: list[float]
    positions: list[float] = field(default_factory=list)
    """Along the other axis, if it is numeric."""
    below: list[float] = field(default_factory=list)
    """The lengths of their error bars, downwards and upwards."""
    above: list[float] = field(default_factory=list)


@dataclass
class Series:
    id: str
    label: str
    form: Literal["values", "box", "other"]
    """A box's values are its quartiles. Of other forms no values can be read."""
    mark: str
    panel: str = ""
    """The title above it, which often names its rows."""
    marks: list[Marks] = field(default_factory=list)
    edges: list[float] = field(default_factory=list)
    """Those of its bins, if its bars may be a histogram."""
    place: str = ""
    """What a reader would call its panel."""
    dated: bool = False
    """Its positions are days since 1970."""


@dataclass
class Shown:
    id: str
    kind: str
    parent: str | None
    attributes: dict[str, Scalar]
    box: tuple[float, float, float, float] | None


@dataclass
class Finding:
    kind: str
    severity: Literal["error", "warning"]
    ids: list[str]
    message: str


@dataclass
class Report:
    failure: str = ""
    missing_glyphs: str = ""
    elements: list[Shown] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    series: list[Series] = field(default_factory=list)
    unused_overrides: list[str] = field(default_factory=list)
    fitted: Fitted | None = None
