"""The cell, from which token rows, matrices and small graphs are made."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Annotated

from pydantic import BeforeValidator, Field

from figloom.core.colors import mix
from figloom.core.geometry import Rect
from figloom.diagram.drawing.pen import Pen
from figloom.diagram.fields import Cell
from figloom.diagram.scene.paths import around, polyline
from figloom.diagram.scene.shapes import Body, BodyShape, Path, Shape, Style, Text


def as_cell(value: object) -> object:
    return {"text": value} if isinstance(value, str | int | float) else value


def counted(value: object) -> object:
    """A number stands for that many plain cells. A list's own limit refuses too many."""
    return [{}] * min(value, 1000) if isinstance(value, int) else value


class CellRun(Cell):
    count: int = Field(1, ge=1, le=64)


WrittenRun = Annotated[CellRun, BeforeValidator(as_cell, json_schema_input_type=CellRun | str)]


def describe(cells: Iterable[Cell]) -> str:
    """The cells' words, classes and colours as one attribute, so that a change shows."""
    words = (cell.model_dump(exclude_defaults=True, exclude={"count"}).values() for cell in cells)
    return " | ".join(" ".join(map(str, values)) for values in words)


def overwritten(marks: Sequence[tuple[float, str]]) -> Iterator[str]:
    for place, words in marks:
        if words not in ("", last := dict(marks)[place]):
            yield f'"{words}", as "{last}" has its place'


def cell_text(cell: Cell, pen: Pen, width: float = 70) -> Text | None:
    if not cell.text or cell.is_gap:
        return None
    own = pen.for_part(cell)
    ground = own.cell_style(has_text=True).fill
    return own.text(cell.text, color=own.ink_on(ground), ground=ground, width=width * pen.unit)


def crossing_out(box: Rect, pen: Pen, lines: Iterable[float]) -> Path:
    """A stroke through each line of words, at these heights, or else a cross."""
    left, top, right, bottom = box.grown(-0.26 * min(box.width, box.height))
    strokes = [[(box.left + 1.5, y), (box.right - 1.5, y)] for y in lines]
    strokes = strokes or [[(left, top), (right, bottom)], [(left, bottom), (right, top)]]
    style = pen.line_style(pen.theme.tones("red").solid, 1.2)
    return Path(tuple(piece for stroke in strokes for piece in polyline(stroke)), style)


def draw_cell(
    cell: Cell, box: Rect, shape: BodyShape, pen: Pen, text: Text | None, upright: bool = False
) -> list[Shape]:
    """A gap's dots run down if it is upright."""
    own = pen.for_part(cell)
    if cell.is_gap:
        step, dot = 2.4 * pen.unit, 1.15 * pen.unit
        offsets = [(0.0, n * step) if upright else (n * step, 0.0) for n in (-1, 0, 1)]
        spots = (around(box.center_x + x, box.center_y + y, dot, dot) for x, y in offsets)
        return [Body("ellipse", spot, Style(pen.quiet_ink)) for spot in spots]
    radius = pen.theme.radius * (0.15 if shape == "diamond" else 0.55)
    style = own.cell_style(bool(cell.text))
    if shape == "rect" and style.stroke == style.fill:  # Joined cells would run together.
        is_outlined = pen.theme.boxes == "tinted"
        style = replace(
            style, stroke=mix(own.tones.base, own.tones.ink, 0.5) if is_outlined else pen.ground
        )
    shapes: list[Shape] = [Body(shape, box, style, radius)]
    if own.paint.crossed:
        shapes.append(crossing_out(box, own, [box.center_y] if text else []))
    if text:
        shapes.append(text.centered(*box.center))
    return shapes
