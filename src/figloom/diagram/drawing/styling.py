"""The theme, type sizes and classes with which a whole figure is drawn."""

from collections.abc import Mapping
from copy import copy
from functools import cached_property, lru_cache
from pathlib import Path

from figloom.core.colors import COLOR_NAMES, LEAST_CONTRAST, WHITE, legible, mix, spelled
from figloom.core.facts import Scalar
from figloom.core.frozen import frozen
from figloom.diagram.fields import BaseNode, StyleClass, Styled
from figloom.diagram.text.markup import colors_in
from figloom.style.theme import Theme, Tones

NEUTRAL = "grey"
_NO_CLASS = StyleClass()


@frozen(slots=True)
class Paint:
    """A look, after classes and inheritance."""

    color: str | None = None
    """None if nothing chose one."""
    dashed: bool = False
    muted: bool = False
    emphasis: bool = False
    crossed: bool = False


_PLAIN = Paint()


@frozen
class ClassUser:
    """The first thing that has a class, which a legend shows a sample of."""

    look: Styled
    node: BaseNode | None
    """The node that it is or belongs to."""
    inherited: Paint | None


class Styling:
    """Compact sets all type at its least size, with less padding."""

    def __init__(
        self,
        theme: Theme,
        folder: Path,
        classes: Mapping[str, StyleClass],
        macros: Mapping[str, str],
        min_type_size: float,
        compact: bool,
        padding: float,
    ) -> None:
        self.theme = theme
        self.folder = folder
        self.classes = classes
        self.min_type_size = min_type_size
        self.compact = compact
        self.class_users: dict[str | None, ClassUser] = {}
        self.badges: set[str] = set()
        """Those that the figure uses."""
        self.type_size = min_type_size if compact else max(self.theme.type_size, min_type_size)
        self.small_size = max(self.type_size - 1, min_type_size)
        self.title_size = self.type_size + 0.5
        self.unit = self.type_size / 8
        """Lengths are designed for 8 pt type, and scale with it."""
        self.spacing = self.unit * (0.75 if compact else 1)
        """The same, for padding."""
        self.spacing_down = self.unit * (
            min(padding, 0.75) if compact and padding <= 1 else padding
        )
        self.wraps = True
        self.macros = tuple((name.lstrip("\\"), body) for name, body in macros.items())
        self._tones: dict[str, Tones] = {}

    def for_node(self, node: BaseNode) -> "Styling":
        """With the type that its author chose."""
        if node.wrap and not node.type_size:
            return self
        own = copy(self)
        own.wraps = node.wrap
        if size := node.type_size:
            own.type_size = own.title_size = size
            own.min_type_size = min(size, self.min_type_size)
            own.small_size = max(size - 1, own.min_type_size) if node.has_main_words else size
        return own

    def scaled(self, by: float) -> "Styling":
        """Shapes change size, and type does not."""
        own = copy(self)
        own.unit *= by
        return own

    def paint(self, look: Styled, outer: Paint | None = None, whole: bool = False) -> Paint:
        """Colour and muting pass down from what lies around, and the rest only if it is whole."""
        named = self.classes.get(look.style_class or "", _NO_CLASS)
        is_unset = look.dashed is look.muted is look.emphasis is None
        if is_unset and not (outer or look.color or look.style_class):
            return _PLAIN
        outer = outer or _PLAIN
        return Paint(
            color=look.color or named.color or outer.color,
            dashed=_first(look.dashed, named.dashed, whole and outer.dashed),
            muted=_first(look.muted, named.muted, outer.muted),
            emphasis=_first(look.emphasis, named.emphasis, whole and outer.emphasis),
            crossed=named.crossed or (whole and outer.crossed),
        )

    def tones(self, paint: Paint) -> Tones:
        name = paint.color or NEUTRAL
        if name not in self._tones:
            self._tones[name] = self.theme.tones(name)
        return _faded(self._tones[name]) if paint.muted else self._tones[name]

    @cached_property
    def span_colors(self) -> tuple[tuple[str, str], ...]:
        named = {name: name for name in COLOR_NAMES}
        named |= {name: look.color or NEUTRAL for name, look in self.classes.items()}
        return tuple((name, self.theme.color(color)) for name, color in named.items())

    def span_inks(self, markup: str, ground: str) -> tuple[tuple[str, str], ...]:
        inks = {}
        for name in colors_in(markup):
            look = self.classes.get(name)
            color = (look.color or NEUTRAL) if look else spelled(name) if name[0] == "#" else name
            if color.startswith("#"):
                inks[name] = legible(self.theme.color(color), ground, LEAST_CONTRAST)
            elif color in COLOR_NAMES:
                inks[name] = legible(self.theme.color(color), ground)
        return tuple(inks.items())

    def attributes(self, look: Styled, paint: Paint) -> dict[str, Scalar]:
        return {
            "color": self.theme.color_as_drawn(paint.color or NEUTRAL),
            "dashed": paint.dashed,
            "muted": paint.muted,
            "emphasis": paint.emphasis,
            "crossed": paint.crossed,
            "class": look.style_class,
        }


def _first(own: bool | None, named: bool | None, otherwise: bool) -> bool:
    return own if own is not None else named if named is not None else otherwise


@lru_cache(maxsize=256)
def _faded(tones: Tones) -> Tones:
    fill = mix(tones.fill, WHITE, 0.6)
    return Tones(
        ink=legible(mix(tones.ink, WHITE, 0.4), fill),
        solid=mix(tones.solid, WHITE, 0.6),
        base=mix(tones.base, WHITE, 0.42),
        token=mix(tones.token, WHITE, 0.68),
        frame=mix(tones.frame, WHITE, 0.5),
        fill=fill,
        zone=mix(tones.zone, WHITE, 0.5),
    )
