"""From the paint that an editor shows to the colour that a document names."""

import re
from collections import Counter
from collections.abc import Iterable

from PIL import ImageColor

from figloom.core.colors import HUES, WHITE, channels, contrast, hex_of, nearest_hue
from figloom.diagram.spec.shorthand import JsonObject
from figloom.style.theme import Theme

_PALE = 1.7
"""The contrast with white under which a fill counts as a tint."""


def color_of(value: str | None, usual: str | None) -> str | None:
    """As CSS spells it. None for no paint, and `usual` for what cannot be read."""
    value = (value or "").strip()
    if light := re.match(r"light-dark\(\s*(rgba?\([^)]*\)|[^,]*)", value):
        value = light[1]
    if value.lower() in ("none", "transparent"):
        return None
    try:
        return hex_of(min(level, 255) for level in ImageColor.getrgb(value)[:3])
    except ValueError:
        return usual


def is_ink(color: str | None) -> bool:
    """Whether it is the black or dark grey of plain words and lines."""
    if color is None:
        return True
    return max(channels(color)) - min(channels(color)) < 30 and contrast(color, WHITE) > 5


def exact_line(color: str, theme: Theme) -> str:
    """By its name if it is one of the theme's, so that it follows a change of theme."""
    tones = {name: theme.tones(name) for name in HUES}
    return next((name for name, own in tones.items() if color in (own.base, own.ink)), color)


def exact_fill(fill: str, theme: Theme) -> JsonObject:
    """The look that gives a box this fill, as nearly as the theme can."""
    if fill == WHITE:
        return {"color": "white", "emphasis": False}
    for name in HUES:
        tones = theme.tones(name)
        if fill in (tones.fill, tones.zone, tones.token, tones.solid):
            return {"color": name, "emphasis": fill == tones.solid and theme.boxes != "solid"}
    depth = 255 - min(channels(fill))
    if theme.boxes == "solid" or depth > 1.6 * 255 * max(theme.tint, 0.2):
        return {"color": fill, "emphasis": theme.boxes != "solid"}
    strength = min(1 / max(theme.tint, 0.05), 255 / depth)
    color = hex_of(255 - (255 - level) * strength for level in channels(fill))
    return {"color": color, "emphasis": False}


class Hues:
    """Names the commonest colour of each hue, for the theme to repaint. The others stay exact,
    since two shades may mean two things."""

    def __init__(self, fills: Iterable[str], theme: Theme) -> None:
        self._theme, self._named = theme, dict[tuple[str, bool], str]()
        for fill, _ in Counter(fills).most_common():
            self._named.setdefault(self._kind(fill), fill)

    @staticmethod
    def _kind(fill: str) -> tuple[str, bool]:
        return nearest_hue(fill), contrast(fill, WHITE) > _PALE

    def fill(self, fill: str) -> JsonObject:
        hue, is_strong = self._kind(fill)
        if self._named.get((hue, is_strong)) != fill or contrast(fill, WHITE) > 12:
            return exact_fill(fill, self._theme)
        return {"color": hue, "emphasis": is_strong}

    def line(self, color: str) -> str:
        return nearest_hue(color) if self._named else exact_line(color, self._theme)
