from dataclasses import replace
from typing import Literal

from figloom.core.colors import WHITE, legible
from figloom.core.geometry import Rect
from figloom.diagram.drawing.pen import Marks, Pen, Sketch
from figloom.diagram.fields import SIZE_FACTORS, Size, Words
from figloom.diagram.leaves.leaf import Leaf
from figloom.diagram.scene.shapes import Body

SIDE = 24


class Icon(Leaf):
    """An actor or object. Any `icon` is a plain word: user, database, liver, antibody. `plain`
    leaves out its disc."""

    kind: Literal["icon"]
    icon: Words = ""
    size: Size = "normal"
    plain: bool = False

    def sketch(self, pen: Pen, max_width: float | None) -> Sketch:
        side = SIDE * SIZE_FACTORS[self.size] * pen.unit * (0.8 if self.plain else 1)
        box, query = Rect.sized(0, 0, side, side), self.icon or self.label or self.id
        if self.plain:
            color = legible(pen.tones.solid, pen.ground, 3)
            return Sketch(side, side, (pen.icon(query, box.grown(-0.5), color),))
        style = pen.box_style()
        if pen.theme.boxes == "tinted" and not (pen.paint.dashed or pen.paint.emphasis):
            style = replace(style, stroke=style.fill if pen.ground == WHITE else pen.tones.frame)
        mark = pen.icon(query, box.grown(-0.19 * side), pen.ink_on(style.fill))

        def fill(box: Rect) -> Marks:
            return Marks(Body("ellipse", box, style))

        return Sketch(side, side, (mark,), fill=fill, shape="ellipse")
