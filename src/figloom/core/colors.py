"""Colour names, and arithmetic on #rrggbb values."""

import colorsys
from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

HUES = (
    *("blue", "orange", "green", "purple", "teal", "red"),
    *("yellow", "pink", "brown", "indigo", "grey"),
)
COLOR_NAMES = (
    *HUES,
    "black",
    "white",
    *(f"{shade}-{hue}" for shade in ("light", "dark") for hue in HUES),
)
WHITE = "#ffffff"
BLACK = "#000000"
LEAST_CONTRAST = 3.0
"""Words in a colour that was given outright keep it down to this."""
_HUE_ANGLES = {"red": 0, "orange": 30, "yellow": 52, "green": 120, "teal": 178, "blue": 208}
_HUE_ANGLES |= {"indigo": 240, "purple": 278, "pink": 322}
_HEX_DIGITS = frozenset("0123456789abcdef")


def _respell(color: object) -> object:
    return spelled(color) if isinstance(color, str) else color


def spelled(color: str) -> str:
    color = "-".join(color.lower().replace("_", " ").split()).replace("gray", "grey")
    is_short_hex = len(color) == 4 and color.startswith("#")
    return "#" + "".join(2 * digit for digit in color[1:]) if is_short_hex else color


def is_hex(color: str) -> bool:
    return len(color) == 7 and color.startswith("#") and set(color[1:]) <= _HEX_DIGITS


def _known(color: str) -> str:
    if not is_hex(color) and color not in COLOR_NAMES:
        raise ValueError(
            f'"{color}" is no colour. Use {", ".join(HUES)} (each also with light- or dark- '
            "before it), black, white or #rrggbb"
        )
    return color


Color = Annotated[str, BeforeValidator(_respell), AfterValidator(_known)]
Hex = Annotated[str, Field(pattern=r"^#[0-9a-f]{6}$"), BeforeValidator(_respell)]


def channels(color: str) -> tuple[int, int, int]:
    return int(color[1:3], 16), int(color[3:5], 16), int(color[5:7], 16)


def hex_of(levels: Iterable[float]) -> str:
    """From red, green and blue, each from 0 to 255."""
    return "#" + "".join(f"{round(level):02x}" for level in levels)


def hls(color: str) -> tuple[float, float, float]:
    return colorsys.rgb_to_hls(*(level / 255 for level in channels(color)))


def nearest_hue(color: str) -> str:
    hue, lightness, saturation = hls(color)
    if lightness > 0.99:
        return "white"
    # Near white, the faintest cast counts as a high saturation.
    if saturation < 0.12 or max(channels(color)) - min(channels(color)) <= 6:
        return "grey"
    gaps = {name: (360 * hue - angle) % 360 for name, angle in _HUE_ANGLES.items()}
    return min(gaps, key=lambda name: min(gaps[name], 360 - gaps[name]))


@lru_cache(maxsize=4096)
def mix(color: str, other: str, share: float) -> str:
    """The colour, with this share of the other."""
    pairs = zip(channels(color), channels(other), strict=True)
    return hex_of(a + (b - a) * share for a, b in pairs)


@lru_cache(maxsize=4096)
def luminance(color: str) -> float:
    red, green, blue = (
        level / 12.92 if level <= 0.04045 else ((level + 0.055) / 1.055) ** 2.4
        for level in (channel / 255 for channel in channels(color))
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


@lru_cache(maxsize=1024)
def contrast(color: str, other: str) -> float:
    """The WCAG ratio, from 1 to 21."""
    darker, lighter = sorted((luminance(color), luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


@lru_cache(maxsize=1024)
def legible(color: str, ground: str, ratio: float = 4.6) -> str:
    """The colour, darkened or lightened just enough to be read on the ground."""
    extreme = max((BLACK, WHITE), key=lambda end: contrast(end, ground))
    steps = (mix(color, extreme, step / 20) for step in range(21))
    return next((step for step in steps if contrast(step, ground) >= ratio), extreme)


@lru_cache(maxsize=256)
def deepened(color: str) -> str:
    """Dark enough for white words. A light colour would lose its character, so it stays."""
    if contrast(color, WHITE) < 3:
        return color
    hue, lightness, saturation = hls(color)
    while contrast(color, WHITE) < 4.6:
        levels = colorsys.hls_to_rgb(hue, lightness, saturation)
        color = hex_of(255 * level for level in levels)
        lightness -= 0.01
    return color


def burnt(orange: str) -> str:
    """A dark orange. Mixed with black it would be brown, so it turns towards red."""
    hue, lightness, saturation = hls(orange)
    levels = colorsys.hls_to_rgb((hue - 0.022) % 1, 0.74 * lightness, min(1.0, 1.2 * saturation))
    return hex_of(255 * level for level in levels)


def to_grey(color: str) -> str:
    return hex_of([255 * luminance(color) ** (1 / 2.2)] * 3)
