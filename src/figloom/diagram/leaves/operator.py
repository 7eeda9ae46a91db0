from typing import ClassVar, Literal

from figloom.core.colors import WHITE
from figloom.core.geometry import Pair, Rect
from figloom.diagram.drawing.pen import Marks, Pen, Sketch
from figloom.diagram.leaves.leaf import Leaf
from figloom.diagram.scene.paths import around, polyline
from figloom.diagram.scene.shapes import Body, BodyShape, Path, Style

_PLUS: list[list[Pair]] = [[(-1, 0), (1, 0)], [(0, -1), (0, 1)]]
_TIMES: list[list[Pair]] = [[(-0.75, -0.75), (0.75, 0.75)], [(-0.75, 0.75), (0.75, -0.75)]]
_BARS: list[list[Pair]] = [[(-0.4, -0.9), (-0.4, 0.9)], [(0.4, -0.9), (0.4, 0.9)]]
# Strokes, unlike a font's signs, lie exactly at the centre.
_STROKES = {
    **dict.fromkeys(["", "+", "⊕", r"$\oplus$"], _PLUS),
    **dict.fromkeys(["×", "*", "⊗", r"$\otimes$", r"$\times$"], _TIMES),
    **dict.fromkeys(["-", "−", "⊖"], _PLUS[:1]),
    **dict.fromkeys(["||", "‖", "concat"], _BARS),
}
_DOTS = (".", "·", "⊙", r"$\odot$", r"$\cdot$")


class Operator(Leaf):
    """A small circle whose label is + × − · || or a symbol."""

    holds_label: ClassVar[bool] = True

    kind: Literal["op"]

    def sketch(self, pen: Pen, max_width: float | None) -> Sketch:
        color = pen.tones.ink if pen.paint.color or pen.paint.muted else pen.theme.line
        text = None
        if self.label not in (*_STROKES, *_DOTS):
            text = pen.text(self.label, color=color, ground=WHITE, bold=self.is_bold(False))
        side = max(text.box.height + 3 if text else 0, 10.5 * pen.unit)
        width = max(text.box.width + 4 if text else 0, side)
        shape: BodyShape = "pill" if width > 1.4 * side else "ellipse"
        width, side = (width + 4, side) if shape == "pill" else (width, width)

        def fill(box: Rect) -> Marks:
            x, y, reach = box.center_x, box.center_y, 0.27 * min(box.width, box.height)
            ring = Style(WHITE, color, pen.theme.stroke, pen.dash)
            body = Body(shape, box, ring)
            if text:
                return Marks(body, text.centered(x, y))
            if self.label in _DOTS:
                dot = Body("ellipse", around(x, y, reach, reach), Style(color))
                return Marks(body, None, (dot,))
            strokes = tuple(
                segment
                for stroke in _STROKES[self.label]
                for segment in polyline((x + a * reach, y + b * reach) for a, b in stroke)
            )
            return Marks(body, None, (Path(strokes, pen.line_style(color, 1.2)),))

        slack = 0.0 if text else side / 2
        return Sketch(width, side, fill=fill, shape=shape, slack=(slack, slack))
