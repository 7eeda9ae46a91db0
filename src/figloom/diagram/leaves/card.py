from typing import ClassVar, Literal

from figloom.core.colors import WHITE
from figloom.core.geometry import Rect
from figloom.diagram.drawing.pen import Marks, Pen, Sketch
from figloom.diagram.fields import Words
from figloom.diagram.leaves.leaf import Leaf
from figloom.diagram.scene.paths import around, polyline
from figloom.diagram.scene.shapes import Body, Path, Shape, Style

TEXT_WIDTH = 104
CODE_WIDTH = 190


class Card(Leaf):
    """A prompt, sample or listing: `text` under the heading `label`. With `code` it is monospaced
    and has no markup."""

    holds_label: ClassVar[bool] = True

    kind: Literal["card"]
    text: Words = ""
    icon: Words = ""
    code: bool = False

    def sketch(self, pen: Pen, max_width: float | None) -> Sketch:
        pad, side = 4.5 * pen.styling.spacing, 8.5 * pen.unit
        room = (TEXT_WIDTH * pen.unit if max_width is None else max_width) - 2 * pad
        ground = pen.tones.zone if pen.ground == WHITE else WHITE
        words = pen.text(
            self.text,
            bold=self.is_bold(False),
            color=pen.quiet_ink if pen.paint.muted else pen.theme.ink,
            ground=ground,
            width=CODE_WIDTH * pen.unit if self.code else room,
            align="start",
            code=self.code,
        )
        indent = side + 2.5 if self.icon else 0
        room = max(room, words.box.width) - indent
        heading = pen.text(
            self.label, ground=ground, width=room, align="start", bold=self.is_bold(True)
        )
        band = heading.box.height + pad if self.label or self.icon else 0
        edge = pen.tones.base if pen.paint.emphasis or pen.paint.dashed else pen.tones.frame
        style = Style(
            ground, edge, pen.theme.stroke * (1.6 if pen.paint.emphasis else 0.85), pen.dash
        )

        def fill(box: Rect) -> Marks:
            x, y = box.left + pad, box.top + band
            body = Body("rounded", box, style, pen.theme.radius * 0.8)
            text = words.at(x, y + (box.height - band - words.box.height) / 2)
            if not band:
                return Marks(body, text)
            rule = Path(polyline([(x, y), (box.right - pad, y)]), Style(None, pen.tones.frame, 0.4))
            shapes: list[Shape] = [rule, words.at(x, y + 0.65 * pad)]
            if self.icon:
                spot = around(x + side / 2, box.top + band / 2 + 0.3, side, side)
                shapes.append(pen.icon(self.icon, spot, pen.ink))
            return Marks(body, heading.at(x + indent, box.top + pad / 2 + 0.3), tuple(shapes))

        width = max(words.box.width, heading.box.width + indent) + 2 * pad
        height = band + words.box.height + 1.4 * pad
        return Sketch(width, height, fill=fill, stretches=True, slack=(0.0, 0.3 * pad))
