"""Overrides by id, and the two patch operations."""

from typing import Annotated, Literal

from pydantic import Field, JsonValue, TypeAdapter, ValidationError

from figloom.core.colors import Color
from figloom.core.errors import DescriptionError
from figloom.core.facts import FIGURE_ID
from figloom.core.values import Value, faults_of

Position = Literal[
    "best",
    "above",
    "below",
    "right",
    "upper left",
    "upper center",
    "upper right",
    "center left",
    "center right",
    "lower left",
    "lower center",
    "lower right",
]

Dash = Literal["solid", "dashed", "dotted", "dashdot"]
# Matplotlib's names. Markers that are only strokes would vanish where the edge is white.
Marker = Literal[
    "circle", "square", "diamond", "triangle_up", "triangle_down", "star", "plus_filled", "x_filled"
]


class Named(Value):
    color: Color | None = None
    marker: Marker | None = None
    line_style: Dash | None = None


Name = Annotated[str, Field(pattern=r"\S", max_length=200)]


class Settings(Value):
    """The overrides of the figure as a whole."""

    venue: str | None = None
    width: str | None = None
    theme: str | None = None
    height: float | None = Field(None, ge=36, le=1500)
    """In points."""
    min_type_size: float | None = Field(None, ge=3, le=24)
    names: dict[str, Named] | None = None
    """The look of each series or category with that name, unless its own override differs."""
    renamed: list[Annotated[list[Name], Field(min_length=2, max_length=2)]] | None = None
    """Pairs of an old and a new name, replaced in turn in all that the code writes."""


class Override(Value):
    label: str | None = None
    color: Color | None = None
    line_style: Dash | None = None
    line_width: float | None = Field(None, gt=0, le=10)
    marker: Marker | None = None
    marker_size: float | None = Field(None, ge=0, le=30)
    """Both in points."""
    hatch: str | None = Field(None, pattern=r"^[/\\|+xoO.*-]{0,8}$")
    colormap: str | None = None
    scale: Literal["linear", "log", "symlog"] | None = None
    min: float | None = None
    max: float | None = None
    grid: bool | None = None
    rotation: float | None = Field(None, ge=0, le=90)
    sort: Literal["ascending", "descending", "alphabetical"] | list[str] | None = None
    visible: bool | None = None
    position: Position | None = None
    columns: int | None = Field(None, ge=1, le=20)


FIELDS_BY_KIND = {
    "figure": tuple(Settings.model_fields),
    "title": ("label",),
    "panel": ("label",),
    "axis": ("label", "scale", "min", "max", "grid", "rotation", "sort"),
    "series": (
        *("label", "color", "line_style", "line_width"),
        *("marker", "marker_size", "hatch", "colormap"),
    ),
    "category": ("label", "color"),
    "text": ("label", "color"),
    "colorbar": ("label",),
    "legend": ("label", "visible", "position", "columns"),
}

Overrides = dict[str, dict[str, JsonValue]]


class SetOverride(Value):
    op: Literal["set"]
    id: str | list[str]
    values: dict[str, JsonValue]
    """A null removes an override."""


class ReplaceText(Value):
    op: Literal["replace"]
    old: str = Field(min_length=1)
    new: str


Operation = Annotated[SetOverride | ReplaceText, Field(discriminator="op")]


def read_operations(patch: list[JsonValue]) -> list[Operation]:
    try:
        return TypeAdapter(list[Operation]).validate_python(patch)
    except ValidationError as error:
        raise DescriptionError.listing("The patch is invalid:", faults_of(error)) from error


def checked(overrides: object) -> Overrides:
    """The overrides in one spelling, without those that say nothing."""
    if not isinstance(overrides, dict) or not all(isinstance(key, str) for key in overrides):
        raise DescriptionError("OVERRIDES must be a dictionary from ids to dictionaries.")
    clean = {}
    for key, values in overrides.items():
        try:
            valid = (Settings if key == FIGURE_ID else Override).model_validate(values)
        except ValidationError as error:
            headline = f'The override of "{key}" is invalid:'
            raise DescriptionError.listing(headline, faults_of(error)) from error
        clean[key] = valid.model_dump(exclude_none=True)
    return {key: values for key, values in clean.items() if values}
