"""What all elements of a document share."""

import re
from typing import Annotated, ClassVar, Literal

from pydantic import ConfigDict, Field, GetPydanticSchema, WithJsonSchema
from pydantic_core import core_schema

from figloom.core.colors import Color
from figloom.core.values import Value
from figloom.style.venues import INCH, MILLIMETRE

MOST_CHARACTERS = 2000
NAME_PATTERN = r"[A-Za-z][A-Za-z0-9_-]*"
_CUT_COMMAND = re.compile(r"\$[^$\n]*\n(abla|eq|eg|otin|u)(?![A-Za-z])[^$]*\$")
_LENGTH = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+))\s*(pt|mm|cm|in|inch|inches|)")
_UNITS = {"mm": MILLIMETRE, "cm": 10 * MILLIMETRE, "in": INCH}
_LONGEST = 60 * INCH
_ELLIPSES = ("...", "…", "⋯", "⋮", r"$\cdots$", r"$\dots$", r"$\ldots$", r"$\vdots$")


def _points(value: object, least: float, words: tuple[str, ...]) -> object:
    if isinstance(value, str):
        written = value.strip().lower()
        if written in words:
            return written
        if length := _LENGTH.fullmatch(written):
            value = float(length[1]) * _UNITS.get(length[2][:2], 1.0)
    if isinstance(value, bool) or not isinstance(value, int | float):
        others = f", or one of {', '.join(words)}" if words else ""
        raise ValueError(f'give a number of points, or a length such as "2mm"{others}')
    if not least <= value <= _LONGEST:
        raise ValueError(f"the length must lie between {least:g} and {_LONGEST:g} points")
    return round(value, 2)


def length_from(least: float, *words: str) -> GetPydanticSchema:
    """Reads a length, or one of some words. Lengths are kept in points."""
    written = core_schema.union_schema([core_schema.float_schema(), core_schema.str_schema()])
    return GetPydanticSchema(
        lambda source, schema_of: core_schema.no_info_before_validator_function(
            lambda value: _points(value, least, words),
            schema_of(source),
            json_schema_input_schema=written,
        )
    )


def _spell_number(value: object) -> object:
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return str(value) if is_number else value


def _printable(text: str) -> str:
    for character in text:
        code = ord(character)
        if (code < 32 and character != "\n") or 0xD800 <= code < 0xE000 or code in (0xFFFE, 0xFFFF):
            raise ValueError(
                f"the text holds the control character U+{code:04X}. In JSON, double each "
                "backslash of LaTeX, and indent with spaces"
            )
    if cut := _CUT_COMMAND.search(text):
        raise ValueError(f"in JSON, double the backslash of \\n{cut[1]}, or it is a line break")
    return text


def _words_schema(*_: object) -> core_schema.CoreSchema:
    """Written out, as pydantic would derive it anew for each of some 200 fields at start-up."""
    text = core_schema.str_schema(max_length=MOST_CHARACTERS)
    spelt = core_schema.no_info_before_validator_function(_spell_number, text)
    return core_schema.no_info_after_validator_function(_printable, spelt)


Id = Annotated[str, Field(pattern=f"^{NAME_PATTERN}$", max_length=160)]
Reference = Annotated[str, Field(pattern=rf"^{NAME_PATTERN}(\.[A-Za-z0-9_-]+)?$")]
"""A node's id, or an id, a dot and one of its parts."""
Words = Annotated[
    str,
    GetPydanticSchema(_words_schema),
    WithJsonSchema({"type": ["string", "number"], "maxLength": MOST_CHARACTERS}),
]
"""Text with $math$, **bold**, *italic*, `code` and {red|coloured} spans."""
Number = Annotated[float, Field(ge=-1e12, le=1e12)]
Shift = Annotated[float, length_from(-_LONGEST)]
Span = Annotated[float | Literal["hug", "fill"], length_from(0.5, "hug", "fill")]
Spot = Literal[
    "center",
    "top",
    "bottom",
    "left",
    "right",
    "top-left",
    "top-right",
    "bottom-left",
    "bottom-right",
    "above",
    "below",
    "left-of",
    "right-of",
]
OPEN_KINDS = ("spacer", "divider")
"""Leaves that arrows may cross."""
Size = Literal["small", "normal", "large"]
SIZE_FACTORS: dict[Size, float] = {"small": 0.7, "normal": 1.0, "large": 1.45}


class Look(Value):
    """How something is painted. What is left unset comes from its class, then from its group."""

    model_config = ConfigDict(serialize_by_alias=True)

    color: Color | None = None
    dashed: bool | None = None
    muted: bool | None = None
    emphasis: bool | None = None


class StyleClass(Look):
    """A named look. With a label it appears in legends."""

    label: Words = ""
    crossed: bool = False
    """Boxes, cells and graph nodes of this class are struck out."""


class Styled(Look):
    style_class: Id | None = Field(None, alias="class")


class Cell(Styled):
    """One part of a glyph, such as a token or a graph's node."""

    text: Words = ""

    @property
    def is_gap(self) -> bool:
        return self.text in _ELLIPSES


class BaseNode(Styled):
    has_main_words: ClassVar[bool] = True
    """Whether its label is set larger than its other words."""

    id: Id
    label: Words = ""
    """A box's words, a group's title, or the name under a glyph."""
    above: Words = ""
    below: Words = ""
    left: Words = ""
    right: Words = ""
    badge: Words = ""
    """frozen, trained, check, cross, an icon's name, or up to three characters."""
    pile: bool = False
    """Copies lie behind it, with no count."""
    example: bool = False
    """Its values are illustrative, and not from the paper."""
    evidence: Words = ""
    """The paper's words that it came from. They are not drawn."""
    offset: tuple[Shift, Shift] | None = None
    """Moves it right and down from where layout put it, and pushes nothing."""
    width: Span | None = None
    """A length, hug (no more than its content needs) or fill (all the room there is)."""
    height: Span | None = None
    wrap: bool = True
    """If false, its words break only where they have a line break, and a group never folds."""
    type_size: float | None = Field(None, ge=3, le=72)
    """In points."""
    bold: bool | None = None
    anchor: Reference | None = None
    """It floats over the figure by this node, takes no room, and may overlap."""
    at: Spot = "center"
    """The point of its anchor that it is centred on, or the side that it stands beside."""

    def span(self, axis: int) -> float | str | None:
        return self.height if axis else self.width

    def length(self, axis: int) -> float:
        """Its width or height if that is given as a length, and otherwise 0."""
        span = self.span(axis)
        return span if isinstance(span, int | float) else 0.0
