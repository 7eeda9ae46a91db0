"""Colour words."""

import re

from figloom.core.colors import COLOR_NAMES, hex_of
from figloom.offline.commands.refusal import Unreadable

_SHADES = {"pale": "light", "pastel": "light", "deep": "dark"}


def color_of(words: str) -> str:
    """One of the theme's colour names, or else `#rrggbb` for a hex code or a CSS colour name."""
    parts = words.lower().replace("gray", "grey").replace("-", " ").split()
    name = "-".join(_SHADES.get(part, part) for part in parts)
    if name in COLOR_NAMES:
        return name
    from PIL import ImageColor

    css_name = "".join(parts).replace("navyblue", "navy")
    if re.fullmatch(r"#(?:[0-9a-f]{3}){1,2}", name) or css_name in ImageColor.colormap:
        return hex_of(ImageColor.getrgb(css_name))
    raise Unreadable(f"“{words}” is not a colour.")


def is_color(words: str) -> bool:
    try:
        return bool(color_of(words))
    except Unreadable:
        return False


def is_plain_color(words: str) -> bool:
    """As opposed to "salmon" or "wheat", which could as well be a name."""
    plain = "gold|navy|cyan|magenta|violet|maroon|crimson|beige|turquoise|indigo|#.*"
    return not color_of(words).startswith("#") or bool(re.fullmatch(plain, words.lower()))
