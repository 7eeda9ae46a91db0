import math
from dataclasses import replace
from typing import ClassVar, Literal

from figloom.core.frozen import frozen
from figloom.core.geometry import Insets, Rect
from figloom.diagram.drawing.pen import Marks, Pen, Sketch
from figloom.diagram.fields import Size, Words
from figloom.diagram.leaves.cells import crossing_out
from figloom.diagram.leaves.leaf import Leaf
from figloom.diagram.scene.outlines import BUBBLE_TAIL, lid, slant
from figloom.diagram.scene.paths import around
from figloom.diagram.scene.shapes import ALIGN_SHARES, Align, Body, BodyShape, Shape, Text
from figloom.diagram.text.markup import is_list

LABEL_WIDTH = 84
BADGE_ROOM = 5.5
_PADDING: dict[Size, tuple[float, float]] = {"small": (4, 2), "normal": (6, 4.2), "large": (9, 9)}
_RIGID_SHAPES = ("diamond", "ellipse", "cylinder")
_WORD_SHARES = {"ellipse": 0.8, "diamond": 0.6, "hexagon": 0.8, "cylinder": 0.8}
"""How much of each side words may take up, in a shape whose size is given."""


@frozen
class _Content:
    """A label over a note, with an icon above both or at their left."""

    label: Text
    note: Text | None
    icon_side: float
    icon_above: bool
    gap: float
    align: Align

    @property
    def words(self) -> tuple[float, float]:
        boxes = [text.box for text in (self.label, self.note) if text and text.runs]
        return max((box.width for box in boxes), default=0), sum(box.height for box in boxes)

    @property
    def size(self) -> tuple[float, float]:
        width, height = self.words
        taken = self.icon_side + (self.gap if self.icon_side and width else 0)
        if self.icon_above:
            return max(width, self.icon_side), height + taken
        return width + taken, max(height, self.icon_side)

    def arrange(self, x: float, y: float, spare: float) -> tuple[Text, Text | None, Rect]:
        """Around a centre, in a box that is wider than it needs by `spare`."""
        share, side = ALIGN_SHARES[self.align], self.icon_side
        whole = around(x + spare * (share - 0.5), y, *self.size)
        width, height = self.words
        if self.icon_above:
            icon = Rect.sized(whole.left + share * (whole.width - side), whole.top, side, side)
            width, top = whole.width, whole.bottom - height
        else:
            icon, top = around(whole.left + side / 2, y, side, side), y - height / 2

        def placed(text: Text, down: float) -> Text:
            return text.at(whole.right - width + share * (width - text.box.width), top + down)

        note = self.note and placed(self.note, height - self.note.box.height)
        return placed(self.label, 0), note, icon


def _struck(label: Text, box: Rect, pen: Pen) -> Shape:
    if not label.runs or label.turned:
        return crossing_out(box, pen, [])
    rise = 0.3 * label.runs[0].size
    heights = [label.box.top + line.baseline - rise for line in label.lines]
    return crossing_out(label.box.grown(3), pen, heights)


class BoxNode(Leaf):
    """A module or step; the default kind. `note` is a quieter second line. A trapezoid narrows the
    way it names. `vertical` makes a slim layer. `repeat`: "N" draws a stack marked ×N. `border` may
    be false. A large box has its `icon` on top."""

    has_main_words: ClassVar[bool] = True
    holds_label: ClassVar[bool] = True

    kind: Literal["box"]
    note: Words = ""
    icon: Words = ""
    shape: BodyShape = "rounded"
    align: Align = "center"
    border: bool = True
    size: Size = "normal"
    vertical: bool = False
    repeat: Words = ""

    def sketch(self, pen: Pen, max_width: float | None) -> Sketch:
        return self._with_lines(pen, None if self.vertical else max_width)

    def sketch_at(self, pen: Pen, max_width: float | None, width: float, height: float) -> Sketch:
        if self.vertical:
            return self._in_box(self._with_lines(pen, height or None), width, height)
        sketch = super().sketch_at(pen, max_width, width, height)
        if width and height and (sketch.width > width or sketch.height > height):
            return self._tight(pen, width, height) or sketch
        return sketch

    def _tight(self, pen: Pen, width: float, height: float) -> Sketch | None:
        """At the size that was asked for, if nothing but padding stands in the way."""
        share = _WORD_SHARES.get(self.shape, 0.0 if self.label or self.note or self.icon else 1.0)
        pad = _PADDING[self.size][0] * pen.styling.spacing
        room = share * width + 2 * pad
        content = self._content(pen, room, pad)
        across, down = content.size
        if self.badge or across > share * width or down > share * height:
            return None
        return replace(self._with_lines(pen, room), width=width, height=height, slack=(0.0, 0.0))

    def _with_lines(self, pen: Pen, max_width: float | None) -> Sketch:
        """The width is measured along the words, whichever way they run."""
        style = pen.box_style()
        if not self.border:
            style = replace(style, stroke=None, dash=())
        across, down = _PADDING[self.size]
        pad_x, pad_y = across * pen.styling.spacing, down * pen.styling.spacing_down
        if self.badge:
            pad_x = max(pad_x, BADGE_ROOM * pen.unit)
        content = self._content(pen, max_width, pad_x)
        if self.vertical:
            pad_x, pad_y = pad_y, pad_x * 1.3
        width, height = self._outer_size(*content.size, pad_x, pad_y)
        radius = pen.theme.radius * (1 if self.shape in ("rounded", "bubble") else 0.5)

        def fill(box: Rect) -> Marks:
            drop = lid(box) / 2 if self.shape == "cylinder" else 0
            spare = max(box.width - width, 0)
            label, note, spot = content.arrange(box.center_x, box.center_y + drop, spare)
            shapes: list[Shape] = [note] if note else []
            if self.icon:
                shapes.append(pen.icon(self.icon, spot, pen.ink_on(style.fill)))
            if pen.paint.crossed:
                shapes.append(_struck(label, box, pen))
            body = Body(self.shape, box, style, 0 if self.shape == "document" else radius)
            return Marks(body, label if label.runs else None, tuple(shapes))

        return Sketch(
            width,
            height,
            fill=fill,
            stretches=self.shape not in _RIGID_SHAPES,
            slack=(0.0 if self.badge else 0.8 * pad_x, 0.7 * pad_y),
            shape=self.shape,
            overhang=Insets(bottom=BUBBLE_TAIL if self.shape == "bubble" else 0),
            attributes={"type_size": self._type_size(pen)},
        )

    def _type_size(self, pen: Pen) -> float:
        styling = pen.styling
        sizes = {"small": styling.small_size, "large": styling.type_size + 1}
        return self.type_size or sizes.get(self.size, styling.type_size)

    def _content(self, pen: Pen, max_width: float | None, pad_x: float) -> _Content:
        ground = pen.box_style().fill
        ink = pen.ink_on(ground)
        is_narrow = max_width is not None and max_width < 60 * pen.unit
        icon_above = self.size == "large" or self.vertical or is_narrow
        side = (17 if self.size == "large" else 10.5) * pen.unit if self.icon else 0
        room = LABEL_WIDTH * pen.unit * (0.68 if self.shape == "diamond" else 1)
        if max_width is None and ("\n" in self.label or is_list(self.note)):
            room *= 1.6  # The author has chosen the breaks.
        if max_width is not None:
            room = min(room, max_width) if self.shape == "diamond" else max_width
            room -= 2 * pad_x + (side + 3 if side and not icon_above else 0)
        words = f"{self.label}\n{self.note}" if self.vertical and self.note else self.label
        label = pen.text(
            words,
            size=self._type_size(pen),
            color=ink,
            ground=ground,
            width=room,
            align=self.align,
            bold=self.is_bold(
                pen.theme.bold_labels
                and not (self.shape == "bubble" or self.size == "small" or is_list(self.label))
            ),
            turned=self.vertical,
        )
        note = None
        if self.note and not self.vertical:
            room = max(room, label.box.width)
            note = pen.text(self.note, color=ink, ground=ground, width=room, align=self.align)
        align = "start" if is_list(self.label) or is_list(self.note) else self.align
        align = "center" if self.vertical else align
        return _Content(label, note, side, icon_above, 2.6 * pen.unit, align)

    def _outer_size(
        self, inner_width: float, inner_height: float, pad_x: float, pad_y: float
    ) -> tuple[float, float]:
        width, height = max(inner_width, 4) + 2 * pad_x, max(inner_height, 6) + 2 * pad_y
        match self.shape:
            case "diamond":
                height = inner_height + 0.62 * inner_width + pad_y
                return height / 0.62, height
            case "ellipse":
                width, height = (
                    side * math.sqrt(2) + pad_y for side in (inner_width, inner_height)
                )
                return max(width, height), height if width > 1.5 * height else max(width, height)
            case "cylinder":
                return width, height + 2.4 * lid(Rect.sized(0, 0, width, height))
            case "pill" | "document":
                return width + 3, height
            case "hexagon" | "chevron" | "trapezoid-up" | "trapezoid-down":
                return width + 1.5 * slant(height, width), height
            case "trapezoid-left" | "trapezoid-right":
                return width, height + 2 * slant(width, height + 14)
        return width, height
