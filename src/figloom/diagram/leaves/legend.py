from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from pydantic import Field

from figloom.core.geometry import Point, Rect
from figloom.diagram.drawing.arrows import arrow, block_arrow, block_heads, head_of
from figloom.diagram.drawing.badges import sketch_badge
from figloom.diagram.drawing.pen import Pen, Sketch
from figloom.diagram.fields import Cell, Id
from figloom.diagram.leaves.box import BoxNode
from figloom.diagram.leaves.cells import draw_cell
from figloom.diagram.leaves.drawing import FreeDrawing
from figloom.diagram.leaves.graph import Link, Vertex
from figloom.diagram.leaves.icon import Icon
from figloom.diagram.leaves.leaf import Leaf
from figloom.diagram.leaves.timeline import Period
from figloom.diagram.scene.paths import moved
from figloom.diagram.scene.shapes import Body, BodyShape, HeadShape, Shape, Style

_BADGE_MEANINGS = {"frozen": "Frozen", "trained": "Trainable"}
ROW_WIDTH = 380


class Legend(Leaf):
    """Fills itself with each labelled class in use, and the frozen and trained badges. `of` picks
    some."""

    kind: Literal["legend"]
    of: tuple[Id, ...] = ()
    columns: int | None = Field(None, ge=1, le=12)
    vertical: bool = False

    def sketch_at(self, pen: Pen, max_width: float | None, width: float, height: float) -> Sketch:
        return self._in_box(self.sketch(pen, width or max_width), width, height)

    def sketch(self, pen: Pen, max_width: float | None) -> Sketch:
        entries = list(self._entries(pen))
        if not entries:
            remedy = 'Give a class a "label", and give elements that class.'
            pen.report("empty_legend", "error", f"The legend has nothing to explain. {remedy}")
        keys = [key for key, _ in entries]
        texts = [
            pen.text(words, color=pen.quiet_ink, width=110 * pen.unit, align="start")
            for _, words in entries
        ]
        columns, gap = self.columns or int(self.vertical), 9 * pen.styling.spacing
        indents = _widest([key.width + 3 for key in keys], columns)
        lengths = _widest([text.box.width for text in texts], columns)
        room = ROW_WIDTH * pen.unit if max_width is None else max_width
        shapes: list[Shape] = []
        x = y = width = line = 0.0
        for index, (key, text) in enumerate(zip(keys, texts, strict=True)):
            indent, length = indents[index], indents[index] + lengths[index]
            if x and (index % columns == 0 if columns else x + length > room):
                x, y, line = 0, y + line + 1.5, 0
            height = max(text.box.height, 9.6 * pen.unit)
            corner = (x + (indent - 3 - key.width) / 2, y + (height - key.height) / 2)
            shapes.extend(moved(shape, *corner) for shape in key.shapes)
            shapes.append(text.at(x + indent, y + (height - text.box.height) / 2))
            width, line = max(width, x + length), max(line, height)
            x += length + gap
        listed = " | ".join(words for _, words in entries)
        return Sketch(
            max(width, 1), max(y + line, 1), tuple(shapes), attributes={"entries": listed}
        )

    def _entries(self, pen: Pen) -> Iterator[tuple[Sketch, str]]:
        styling = pen.styling
        for name in self.of or dict.fromkeys([*styling.classes, *_BADGE_MEANINGS]):
            label = styling.classes[name].label if name in styling.classes else ""
            if name in styling.class_users and (label or self.of):
                yield _key(name, pen), label or name
            elif name in styling.badges and (label or name in _BADGE_MEANINGS):
                yield sketch_badge(name, pen), label or _BADGE_MEANINGS[name]


def _widest(widths: list[float], columns: int) -> list[float]:
    """Each as wide as the widest of its column, if there are columns."""
    return [max(widths[i % columns :: columns]) for i in range(len(widths))] if columns else widths


def _key(name: str, pen: Pen) -> Sketch:
    """A sample in the form of the first thing that has the class."""
    styling, side = pen.styling, 7.5 * pen.unit
    first = styling.class_users[name]
    user, node = first.look, first.node
    cells = node.parts().values() if node is user and isinstance(node, Leaf) else [user]
    is_worded = any(isinstance(cell, Cell) and cell.text for cell in cells)
    sample = Cell.model_validate({"class": name, "text": " " * is_worded})
    own = Pen(styling, pen.owner, styling.paint(sample, first.inherited), pen.ground)
    if isinstance(node, FreeDrawing) and (key := node.key(name, own, side)):
        return key
    kind = getattr(node or user, "kind", "edge")
    if kind == "edge" or isinstance(user, Link) or getattr(node, "plot", "") == "line":
        ends = [Point(0, side / 2), Point(2 * side, side / 2)]
        usual: HeadShape | None = "arrow" if isinstance(user, Link) and ">" in user.path else None
        shapes: Sequence[HeadShape | None] = getattr(user, "head_shapes", (None, usual))
        if getattr(user, "style", "") == "block":
            block = block_arrow(ends, own.block_style(), block_heads(shapes, side), side)
            return Sketch(2 * side, side, (block,))
        start, end = (head_of(shape, 3.6, pen.theme) for shape in shapes)
        return Sketch(2 * side, side, arrow(ends, own.edge_style(), (start, end)))
    box = Rect.sized(0, 0, side, side)
    if kind in ("icon", "op") and isinstance(node, Leaf):
        return _shrunk(node, own, 1.25 * side)
    if icon := isinstance(user, Vertex) and user.icon:
        return Sketch(side, side, (own.icon(icon, box, own.tones.solid),))
    if kind == "box" or not isinstance(node, Leaf):
        style = own.box_style()
        if kind != "box":  # A group or an overlay.
            dash = (1.6, 1.4) if own.paint.dashed or kind in ("region", "zoom") else ()
            style = Style(own.tones.zone, own.tones.base, style.width, dash)
        form: BodyShape = node.shape if isinstance(node, BoxNode) else "rounded"
        if not getattr(node, "border", True):
            style = replace(style, stroke=None)
        # A cylinder's lid and a page's fold need the height.
        wide = Rect.sized(0, 0, 1.4 * side, side * (1.2 if form in ("cylinder", "document") else 1))
        body = Body("rounded" if form == "bubble" else form, wide, style, pen.theme.radius / 2)
        return Sketch(wide.width, wide.height, (body,))
    is_round = kind == "graph" or getattr(node, "shape", "") == "circle"
    shape: BodyShape = "pill" if is_round else "rounded"
    if isinstance(user, Period):
        shape = "diamond" if user.end is None else shape
        sample = sample.model_copy(update={"text": "" if user.end is None else " "})
    return Sketch(side, side, tuple(draw_cell(sample, box, shape, own, None)))


def _shrunk(leaf: Leaf, pen: Pen, side: float) -> Sketch:
    """The leaf itself, as its own key."""
    if isinstance(leaf, Icon):
        leaf = leaf.model_copy(update={"plain": True})
    sketch = leaf.sketch_at(pen, None, side, side)
    marks = sketch.marks()
    shapes = (marks.body, *marks.shapes, *sketch.shapes, marks.label)
    return Sketch(sketch.width, sketch.height, tuple(shape for shape in shapes if shape))
