from typing import ClassVar, Literal

from figloom.core.geometry import Rect
from figloom.diagram.drawing.pen import Marks, Pen, Sketch
from figloom.diagram.fields import Size
from figloom.diagram.leaves.leaf import Leaf
from figloom.diagram.scene.shapes import ALIGN_SHARES, Align

TEXT_WIDTH = 120


class TextNode(Leaf):
    """Words or a formula with no box: an input, an output, a heading, "…"."""

    has_main_words: ClassVar[bool] = True
    holds_label: ClassVar[bool] = True

    kind: Literal["text"]
    size: Size = "normal"
    align: Align = "center"
    vertical: bool = False

    def sketch(self, pen: Pen, max_width: float | None) -> Sketch:
        styling = pen.styling
        sizes = {"small": styling.small_size, "large": styling.type_size + 2}
        size = self.type_size or sizes.get(self.size, styling.type_size)
        pad = 1.5 * pen.unit
        is_free = max_width is None or self.vertical
        text = pen.text(
            self.label,
            size=size,
            width=TEXT_WIDTH * pen.unit if is_free else (max_width or 0) - 2 * pad,
            align=self.align,
            bold=self.is_bold(pen.paint.emphasis),
            turned=self.vertical,
            exact=True,
        )

        def fill(box: Rect) -> Marks:
            spare = (box.width - width) * (ALIGN_SHARES[self.align] - 0.5)
            return Marks(label=text.centered(box.center_x + spare, box.center_y))

        width, height = text.box.width + 2 * pad, text.box.height + pad
        return Sketch(width, height, fill=fill, attributes={"type_size": size})
