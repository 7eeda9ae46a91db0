"""A theme turns colour names into paint, and sets type, corners and strokes."""

import json
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError, field_validator

from figloom.core import limits
from figloom.core.colors import (
    BLACK,
    HUES,
    WHITE,
    Hex,
    burnt,
    deepened,
    hls,
    legible,
    mix,
    to_grey,
)
from figloom.core.errors import DescriptionError
from figloom.core.frozen import frozen
from figloom.core.named_files import file_in
from figloom.core.values import Value, faults_of
from figloom.style.venues import find_venue

FONT_FOLDER = Path(__file__).parent / "fonts"
THEME_FOLDER = Path(__file__).parent / "themes"
THEME_NAMES = tuple(sorted(file.stem for file in THEME_FOLDER.glob("*.json")))
DEFAULT_THEME = "soft"
_PALE = 0.82

Typeface = Literal["sans", "serif", "mono", "hand", "arial"]
FONT_FAMILIES: dict[Typeface, str] = {
    "sans": "Source Sans 3",
    "serif": "Source Serif 4",
    "mono": "Source Code Pro",
    "hand": "Comic Neue",
    "arial": "Arimo",
}


@frozen(slots=True)
class Tones:
    """All that is derived from one colour, from strongest to faintest."""

    ink: str
    """For words."""
    solid: str
    """For a strong fill."""
    base: str
    """For outlines and arrows."""
    token: str
    frame: str
    fill: str
    zone: str


class Theme(Value):
    version: Literal[1] = 1
    name: str
    about: str = ""
    """Its look in a few words, by which a model chooses it."""
    palette: dict[str, Hex]
    """A value for each hue."""
    greyscale: bool = False
    font: Typeface = "sans"
    type_size: float = Field(8.0, ge=4, le=24)
    """Of a box's label, in points. Captions are smaller and titles larger."""
    bold_labels: bool = True
    ink: Hex = "#22272e"
    line: Hex = "#4a525c"
    """The colour of plain arrows."""
    radius: float = Field(3.0, ge=0, le=12)
    stroke: float = Field(0.7, ge=0.2, le=3)
    edge_stroke: float = Field(0.8, ge=0.2, le=3)
    arrowhead: Literal["dart", "triangle", "open"] = "dart"
    boxes: Literal["tinted", "outlined", "flat", "solid"] = "tinted"
    """Tinted: pale with a coloured outline. Outlined: an ink outline. Flat and solid: none."""
    panels: Literal["tinted", "outlined", "flat"] = "tinted"
    tint: float = Field(0.2, ge=0, le=0.6)
    """How much of its colour fills a box."""
    wobble: float = Field(0.0, ge=0, le=1.5)
    """How far a line may stray, across and down, as if drawn by hand. In points."""

    @field_validator("palette")
    @classmethod
    def _has_each_hue(cls, palette: dict[str, str]) -> dict[str, str]:
        if odd := set(palette) ^ set(HUES):
            raise ValueError(f"{', '.join(sorted(odd))}: the hues are {', '.join(HUES)}")
        return palette

    @property
    def font_family(self) -> str:
        """Its files are in FONT_FOLDER."""
        return FONT_FAMILIES[self.font]

    def color(self, name: str) -> str:
        """The #rrggbb value of one of COLOR_NAMES, or of a value given outright."""
        shade, _, hue = name.rpartition("-")
        value = self.palette.get(hue) or {"black": self.ink, "white": WHITE}.get(name, name)
        if name == "dark-orange" and not self.greyscale:
            value = burnt(value)
        elif shade:
            value = mix(value, WHITE, 0.4) if shade == "light" else mix(value, BLACK, 0.35)
        return to_grey(value) if self.greyscale else value

    def color_as_drawn(self, name: str) -> str:
        """What a reader would call the colour. In greyscale that is a grey."""
        is_neutral = name.rpartition("-")[2] in ("grey", "black", "white")
        return self.color(name) if self.greyscale and not is_neutral else name

    def tones(self, name: str) -> Tones:
        value = self.color(name)
        if name == "white":
            grey = self.tones("grey").base
            return Tones(self.ink, WHITE, grey, WHITE, mix(grey, WHITE, 0.5), WHITE, WHITE)
        tint = self.tint * (1.7 if name.startswith("dark-") else 1)
        # A pale colour that is given outright is meant as the fill, and not to be thinned again.
        is_pale = name.startswith("#") and hls(value)[1] >= _PALE
        fill = value if is_pale else mix(WHITE, value, tint)
        # Greys tell fills apart by lightness alone, so the lightest need darker lines.
        base = mix(value, self.ink, 0.5) if self.greyscale else value
        return Tones(
            ink=legible(mix(base, self.ink, 0.5), fill, 6),
            solid=mix(base, self.ink, 0.5) if self.greyscale else deepened(value),
            base=base,
            token=value if is_pale else mix(WHITE, value, min(1.0, tint + 0.3)),
            frame=mix(WHITE, base, 0.45),
            fill=fill,
            zone=value if is_pale else mix(WHITE, base, 0.075),
        )


def theme_files(name_or_file: str | None) -> list[str]:
    return [name_or_file] if name_or_file and name_or_file not in THEME_NAMES else []


def load_theme(name_or_file: str | None, folder: Path, venue: str | None = None) -> Theme:
    """A built-in theme, or a theme file in the figure's folder.

    The font that a venue asks for takes the place of the usual one, but not of a chosen one.
    """
    name = name_or_file or DEFAULT_THEME
    font: Typeface = "arial" if find_venue(venue).asks_for_arial else "sans"
    if name in THEME_NAMES:
        return _built_in(name, font)
    if not name.lower().endswith(".json"):
        raise DescriptionError(
            f'There is no theme "{name}".', f"Use {', '.join(THEME_NAMES)} or a .json theme file."
        )
    return _parse_theme(limits.read_text(file_in(folder, name)), name, font)


@cache
def _built_in(name: str, font: Typeface) -> Theme:
    settings = json.loads((THEME_FOLDER / f"{name}.json").read_bytes())
    return Theme.model_validate({"font": font} | settings)


def _parse_theme(text: str, name: str, font: Typeface) -> Theme:
    """A user's file gives only what differs from its base."""
    try:
        settings = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise DescriptionError(f"The theme {name} is not valid JSON: {error}.") from error
    if not isinstance(settings, dict):
        raise DescriptionError(f"The theme {name} must be a JSON object.")
    base_name = settings.pop("base", DEFAULT_THEME)
    if base_name not in THEME_NAMES:
        raise DescriptionError(f"The base of {name} must be one of {', '.join(THEME_NAMES)}.")
    base = _built_in(base_name, font)
    if isinstance(settings.get("palette"), dict):
        settings["palette"] = base.palette | settings["palette"]
    try:
        return Theme.model_validate(base.model_dump() | {"name": name} | settings)
    except ValidationError as error:
        raise DescriptionError.listing(f"The theme {name} is invalid:", faults_of(error)) from error
