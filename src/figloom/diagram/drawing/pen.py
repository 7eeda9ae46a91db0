"""What an element draws with, and what it hands back."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import field, replace
from typing import Literal

from figloom.core.colors import LEAST_CONTRAST, WHITE, contrast, legible, mix
from figloom.core.facts import Problem, Scalar
from figloom.core.frozen import frozen
from figloom.core.geometry import Insets, Pair, Rect
from figloom.diagram.drawing.icons import GRID, find_icon, icon_outline, is_filled
from figloom.diagram.drawing.styling import Paint, Styling
from figloom.diagram.fields import Styled
from figloom.diagram.scene.paths import moved, placed
from figloom.diagram.scene.shapes import Align, Body, BodyShape, Contents, Path, Shape, Style, Text

SCRIPT = 0.75
"""The share of the least type size that a subscript or superscript must have."""


@frozen
class Marks:
    """What fills a box whose size layout chose."""

    body: Body | None = None
    label: Text | None = None
    shapes: tuple[Shape, ...] = ()
    obstacles: tuple[Rect, ...] = ()


@frozen
class Sketch:
    """An element at its natural size. It has fixed shapes, or can fill any larger box."""

    width: float
    height: float
    shapes: tuple[Shape, ...] = ()
    """From the top left, as are the parts."""
    parts: Mapping[str, Rect] = field(default_factory=dict)
    fill: Callable[[Rect], Marks] | None = None
    stretches: bool = False
    """Whether it looks right in a larger box that nobody asked for."""
    slack: Pair = (0.0, 0.0)
    """How much of its size is padding that it can do without."""
    shape: BodyShape = "rect"
    """The outline that arrows meet."""
    overhang: Insets = field(default_factory=Insets)
    padding: Insets = field(default_factory=Insets)
    band: float = 0.0
    """The height of the title in a frame's header."""
    attributes: Mapping[str, Scalar] = field(default_factory=dict)
    """Those that only drawing settles."""
    outlines: Mapping[str, tuple[Pair, ...]] = field(default_factory=dict)
    """If arrows may run between its parts, the corners of each as shares of its box, or none."""
    contents: Contents | None = field(default=None, compare=False, repr=False)

    @classmethod
    def within(
        cls, whole: Rect, shapes: Iterable[Shape], parts: Mapping[str, Rect] | None = None
    ) -> "Sketch":
        """Of what was drawn from any origin."""
        drawn = cls(whole.width, whole.height, tuple(shapes), parts or {})
        return drawn._moved(-whole.left, -whole.top)

    def grown(self, across: float, down: float) -> "Sketch":
        """With its shapes and parts in the middle."""
        larger = replace(self, width=self.width + across, height=self.height + down)
        return larger._moved(across / 2, down / 2)

    def _moved(self, x: float, y: float) -> "Sketch":
        if not (x or y):
            return self
        parts = {name: part.moved((x, y)) for name, part in self.parts.items()}
        return replace(self, shapes=tuple(moved(shape, x, y) for shape in self.shapes), parts=parts)

    def marks(self, box: Rect | None = None) -> Marks:
        """By default, in a box of its own size."""
        return self.fill(box or Rect(0, 0, self.width, self.height)) if self.fill else Marks()


def squeezed(width: float, max_width: float | None) -> float:
    """The scale at which a glyph of this width fits, or the least at which it still reads."""
    return 1 if max_width is None else min(max(max_width / width, 0.7), 1)


class Pen:
    """Draws one element in its colours, and collects what went wrong."""

    def __init__(self, styling: Styling, owner: str, paint: Paint, ground: str = WHITE) -> None:
        self.styling = styling
        self.owner = owner
        self.paint = paint
        self.ground = ground
        self.theme = styling.theme
        self.unit = styling.unit
        self.tones = styling.tones(paint)
        self.problems: list[Problem] = []

    @property
    def ink(self) -> str:
        return self.tones.ink if self.paint.color or self.paint.muted else self.theme.ink

    @property
    def quiet_ink(self) -> str:
        """For captions and axes."""
        return mix(self.theme.line, WHITE, 0.3) if self.paint.muted else self.theme.line

    @property
    def dash(self) -> tuple[float, ...]:
        return (2.4 * self.unit, 2.0 * self.unit) if self.paint.dashed else ()

    def paint_of(self, part: Styled) -> Paint:
        """A glyph is its parts, so they take its dashes and emphasis too."""
        return self.styling.paint(part, self.paint, whole=True)

    def for_part(self, part: Styled) -> "Pen":
        pen = Pen(self.styling, self.owner, self.paint_of(part), self.ground)
        pen.problems = self.problems
        return pen

    def scaled(self, by: float) -> "Pen":
        pen = Pen(self.styling.scaled(by), self.owner, self.paint, self.ground)
        pen.problems = self.problems
        return pen

    def report(self, kind: str, severity: Literal["error", "warning"], message: str) -> None:
        problem = Problem(
            kind=kind, severity=severity, ids=(self.owner,), message=f"{self.owner}: {message}"
        )
        if problem not in self.problems:
            self.problems.append(problem)

    def text(
        self,
        markup: str,
        *,
        size: float | None = None,
        color: str | None = None,
        ground: str | None = None,
        width: float = math.inf,
        align: Align = "center",
        bold: bool = False,
        italic: bool = False,
        code: bool = False,
        verbatim: bool = False,
        script: bool = False,
        turned: bool = False,
        exact: bool = False,
    ) -> Text:
        """A block at the origin, in small type unless told, and always legible on its ground."""
        from figloom.diagram.text.typesetting import Lettering, typeset

        ground = ground or self.ground
        lettering = Lettering(
            size=max(
                size or self.styling.small_size,
                self.styling.min_type_size * (SCRIPT if script else 1),
            ),
            color=(exact and self._exact_ink(ground)) or legible(color or self.ink, ground),
            ground=ground,
            typeface="mono" if code else self.theme.font,
            bold=bold,
            italic=italic,
            align=align,
            verbatim=code or verbatim,
            colors=self.styling.span_inks(markup, ground) if "|" in markup else (),
            macros=self.styling.macros if "$" in markup else (),
        )
        block, faults = typeset(markup, lettering, width if self.styling.wraps else math.inf)
        for fault in faults:
            self.report(fault.kind, "error", fault.message)
        if not turned:
            return block
        return replace(block, box=Rect(0, 0, block.box.height, block.box.width), turned=True)

    def caption(self, markup: str, width: float = math.inf, turned: bool = False) -> Text:
        return self.text(markup, color=self.quiet_ink, width=width, turned=turned)

    def _exact_ink(self, ground: str) -> str | None:
        """A colour that was given outright, unless it is too near the ground's to be for words."""
        name = self.paint.color or ""
        if not name.startswith("#") or self.paint.muted:
            return None
        value = self.theme.color(name)
        return legible(value, ground, LEAST_CONTRAST) if contrast(value, ground) >= 2 else None

    def find_icon(self, query: str) -> str:
        name = find_icon(query)
        if name is None:
            self.report("unknown_icon", "warning", f'No icon matches "{query}". Try another word.')
        return name or "circle-dashed"

    def icon(self, query: str, box: Rect, color: str) -> Path:
        scale, name = box.width / GRID, self.find_icon(query)
        outline = placed(icon_outline(name), box.left, box.top, scale)
        weight = min(2.1 * scale, 0.55 + 0.6 * scale)
        if is_filled(name):  # Its lines are one unit wide, and so a little light beside the others.
            more = min(weight - scale, 0.3 * scale)
            return Path(outline, Style(color, color, more) if more > 0.05 else Style(color))
        return Path(outline, Style(stroke=color, width=weight))

    def box_style(self) -> Style:
        theme, tones = self.theme, self.tones
        is_solid = self.paint.emphasis or (theme.boxes == "solid" and self.paint.color is not None)
        fill = tones.solid if is_solid else tones.fill
        if fill == self.ground:
            fill = WHITE
        if theme.boxes == "solid" and self.paint.emphasis:
            return Style(fill, theme.ink, theme.stroke * 1.8, self.dash)
        if theme.boxes == "outlined":
            stroke = tones.base if self.paint.muted else theme.ink
        elif self.paint.dashed or fill == WHITE:
            stroke = tones.ink if is_solid else tones.base
        elif theme.boxes == "tinted":
            stroke = mix(fill, tones.ink, 0.3) if is_solid else tones.base
        else:
            stroke = fill
        return Style(fill, stroke, theme.stroke, self.dash)

    def cell_style(self, has_text: bool = False) -> Style:
        """A cell is stronger than a box, since it is small, unless words must be read on it."""
        tones = self.tones
        is_pale = has_text and self.theme.boxes != "solid"
        fill = tones.fill if is_pale else tones.token
        if self.paint.dashed:
            fill = WHITE
        if self.paint.emphasis:
            fill = tones.solid if has_text else tones.base
        stroke = tones.base
        if self.theme.boxes == "outlined" and not self.paint.muted:
            stroke = self.theme.ink
        elif self.theme.boxes in ("flat", "solid") and fill not in (WHITE, self.ground):
            stroke = fill
        dash = tuple(length * 0.65 for length in self.dash)
        return Style(fill, stroke, self.theme.stroke * 0.8, dash)

    def ink_on(self, fill: str | None) -> str:
        if fill and contrast(fill, WHITE) >= 4.5:
            return WHITE
        is_plain = not self.paint.muted and (
            self.theme.boxes == "outlined" or fill == self.tones.solid
        )
        return legible(self.theme.ink if is_plain else self.ink, fill or self.ground)

    def title_ink(self, fill: str | None) -> str:
        """Where frames are tinted, a title has its frame's hue, even if boxes have black words."""
        ink = self.ink_on(fill)
        is_hued = self.theme.panels != "outlined" and fill != self.tones.solid and ink != WHITE
        return legible(self.ink, fill or self.ground) if is_hued else ink

    def line_style(self, color: str, weight: float = 1.0) -> Style:
        return Style(stroke=color, width=self.theme.stroke * weight)

    def block_style(self) -> Style:
        fill = self.tones.base if self.paint.emphasis else self.tones.frame
        if self.theme.wobble and not self.paint.muted:  # Drawn by hand, it is an outline first.
            return Style(fill, self.theme.ink, self.theme.stroke, self.dash)
        return Style(fill, self.tones.base if self.dash else fill, 0.6, self.dash)

    def edge_style(self, width: float | None = None) -> Style:
        color = self.theme.line
        if self.paint.muted:
            color = self.tones.base
        elif self.paint.color:
            color = legible(self.tones.base, WHITE, 2.6)
        width = width or self.theme.edge_stroke * (2 if self.paint.emphasis else 1)
        stretch = max(1.0, width / 1.8)  # Round ends would close the gaps of a thick line.
        return Style(None, color, width, tuple((step + width / 4) * stretch for step in self.dash))
