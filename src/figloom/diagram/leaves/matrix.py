from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from random import Random
from typing import Annotated, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from figloom.core.colors import WHITE, mix
from figloom.core.facts import Scalar
from figloom.core.geometry import Rect, clamp
from figloom.diagram.drawing.pen import Pen, Sketch, squeezed
from figloom.diagram.fields import SIZE_FACTORS, Cell, Size, Words
from figloom.diagram.leaves.cells import as_cell, cell_text, crossing_out, describe, draw_cell
from figloom.diagram.leaves.leaf import Leaf
from figloom.diagram.scene.paths import around, bounds, rectangle
from figloom.diagram.scene.shapes import Body, Gradient, Path, Shape, Stop, Style, Text

MOST_SIDE = 32
Pattern = Literal["random", "plain", "diagonal", "causal", "band", "blocks", "sparse"]


class Entry(Cell):
    level: float | None = Field(None, ge=0, le=1)


def _as_entry(value: object) -> object:
    return {"level": value} if isinstance(value, int | float) else as_cell(value)


WrittenEntry = Annotated[
    Entry, BeforeValidator(_as_entry, json_schema_input_type=Entry | str | float)
]
Row = Annotated[tuple[WrittenEntry, ...], Field(min_length=1, max_length=MOST_SIDE)]


class Block(Entry):
    """One tile in place of the cells between two corners."""

    start: str = Field(alias="from", max_length=8)
    end: str = Field(alias="to", max_length=8)

    def covers(self) -> tuple[range, range]:
        """The numbers of its rows, and of its columns."""
        corners = (map(int, corner.split("-")) for corner in (self.start, self.end))
        rows, columns = (range(min(pair), max(pair) + 1) for pair in zip(*corners, strict=True))
        return rows, columns


class Matrix(Leaf):
    """A heat map or mask of `rows` by `columns` in a pattern, or of `values`: rows of shades from 0
    to 1, words, or {text, level}. Parts: `id.2-3` is row 2, column 3. `blocks`: [{from:"1-1",
    to:"2-3", text}] join cells. `x`, `y` name the axes. `colorbar`: ["low","high"]."""

    scales: ClassVar[bool] = True

    kind: Literal["matrix"]
    rows: int = Field(4, ge=1, le=MOST_SIDE)
    columns: int = Field(4, ge=1, le=MOST_SIDE)
    pattern: Pattern = "random"
    values: tuple[Row, ...] = Field((), max_length=MOST_SIDE)
    row_labels: tuple[Words, ...] = Field((), max_length=MOST_SIDE)
    column_labels: tuple[Words, ...] = Field((), max_length=MOST_SIDE)
    blocks: tuple[Block, ...] = Field((), max_length=64)
    x: Words = ""
    y: Words = ""
    colorbar: tuple[Words, Words] | None = None
    """The words at its pale and its dark end."""
    size: Size = "normal"

    @model_validator(mode="after")
    def _blocks_lie_on_cells(self) -> Self:
        corners = {corner for block in self.blocks for corner in (block.start, block.end)}
        if corners and (unknown := corners - self.parts().keys()):
            raise ValueError(f'a block names "{min(unknown)}", which is no ROW-COLUMN of it')
        covered = [cell for block in self.blocks for cell in product(*block.covers())]
        if len(set(covered)) < len(covered):
            raise ValueError("two of its blocks overlap")
        return self

    def inner_looks(self) -> tuple[Block, ...]:
        return self.blocks

    def left_out(self) -> Iterator[str]:
        entries = self._entries()
        for line, labels, count in (
            ("row", self.row_labels, len(entries)),
            ("column", self.column_labels, max(map(len, entries))),
        ):
            for label in filter(None, labels[count:]):
                yield f'the label "{label}", as its last {line} is {count}'
        cells = self.parts() if self.blocks else {}
        for block in self.blocks:
            for row, column in product(*block.covers()):
                if (cell := cells.get(f"{row}-{column}")) and cell.text not in ("", block.text):
                    yield f'"{cell.text}", which lies under a block'

    def _entries(self) -> tuple[tuple[Entry, ...], ...]:
        return self.values or _patterned(self.id, self.pattern, self.rows, self.columns)

    def parts(self) -> dict[str, Entry]:
        return {
            f"{row}-{column}": entry
            for row, entries in enumerate(self._entries(), 1)
            for column, entry in enumerate(entries, 1)
        }

    def content(self) -> dict[str, Scalar]:
        entries = self._entries()
        return super().content() | {
            "rows": len(entries),
            "columns": max(map(len, entries)),
            "values": describe(entry for row in self.values for entry in row),
            "blocks": describe(self.blocks),
            "colorbar": " | ".join(self.colorbar or ()),
            "row_labels": " | ".join(self.row_labels),
            "column_labels": " | ".join(self.column_labels),
        }

    def sketch(self, pen: Pen, max_width: float | None) -> Sketch:
        entries = self._entries()
        rows, columns = len(entries), max(map(len, entries))
        texts = [[_text(entry, pen) for entry in row] for row in entries]
        lefts = [pen.caption(name) for name in self.row_labels[:rows]]
        tops = [pen.caption(name) for name in self.column_labels[:columns]]
        inner = [text.box for row in texts for text in row if text]
        side = self._least_side(rows, columns, pen, max_width)
        height = max([side, *(box.height + 3.5 for box in inner), *(t.box.height for t in lefts)])
        width = max([height, *(box.width + 5 for box in inner)])
        if any(text.box.width > max(1.5 * width, 15) for text in tops):
            tops = [pen.caption(name, turned=True) for name in self.column_labels[:columns]]
        width = max([width, *(text.box.width + 1 for text in tops)])
        height = height if inner else width
        left = max((text.box.width + 2 for text in lefts), default=0)
        top = max((text.box.height + 1 for text in tops), default=0)
        shapes: list[Shape] = []
        for row, label in enumerate(lefts):
            shapes.append(
                label.centered(left - 2 - label.box.width / 2, top + (row + 0.5) * height)
            )
        for column, label in enumerate(tops):
            x = left + (column + 0.5) * width
            shapes.append(label.centered(x, top - 1 - label.box.height / 2))
        parts, covered = {}, {cell for block in self.blocks for cell in product(*block.covers())}
        for row, cells in enumerate(zip(entries, texts, strict=True)):
            for column, (entry, text) in enumerate(zip(*cells, strict=True)):
                box = Rect.sized(left + column * width, top + row * height, width, height)
                parts[f"{row + 1}-{column + 1}"] = box
                if (row + 1, column + 1) not in covered:
                    shapes.extend(_draw(entry, box, pen, text))
        for block in self.blocks:
            box = Rect.around([parts[block.start], parts[block.end]])
            shapes.extend(_draw(block, box, pen, _text(block, pen)))
        grid = Rect.sized(left, top, columns * width, rows * height)
        more = list(self._axes(grid, pen))
        whole = Rect.around([Rect(0, 0, grid.right, grid.bottom), *map(bounds, more)])
        return Sketch.within(whole, [*shapes, *more], parts)

    def _least_side(self, rows: int, columns: int, pen: Pen, max_width: float | None) -> float:
        """Of a cell, so that each block holds its words."""
        side = clamp(48 / max(rows, columns), 4.0, 8.5) * SIZE_FACTORS[self.size] * pen.unit
        side *= squeezed(columns * side, max_width)
        for block in self.blocks:
            if name := _text(block, pen):
                down, across = map(len, block.covers())
                side = max(side, (name.box.width + 4) / across, (name.box.height + 3) / down)
        return side

    def _axes(self, grid: Rect, pen: Pen) -> Iterator[Text | Path]:
        """An axis is named beyond its labels."""
        if self.x:
            name = pen.caption(self.x)
            yield name.centered(grid.center_x, -1 - name.box.height / 2)
        if self.y:
            name = pen.caption(self.y, turned=True)
            yield name.centered(-1 - name.box.width / 2, grid.center_y)
        if self.colorbar:
            yield from _colorbar(self.colorbar, grid, pen)


@lru_cache(maxsize=64)
def _patterned(
    seed: str, pattern: Pattern, rows: int, columns: int
) -> tuple[tuple[Entry, ...], ...]:
    random = Random(f"{seed} {pattern}")

    def level(row: int, column: int) -> float:
        noise, offset = random.random(), column - round(row * (columns - 1) / max(rows - 1, 1))
        levels: dict[Pattern, float] = {
            "random": 0.1 + 0.85 * noise**1.3,
            "plain": 0.5,
            "diagonal": 1.0 if offset == 0 else 0.25 * noise,
            "causal": 0.7 * (offset <= 0),
            "band": 0.7 * (abs(offset) <= 1),
            "blocks": 0.7 * ((2 * row < rows) == (2 * column < columns)),
            "sparse": 0.9 * (noise < 0.25),
        }
        return levels[pattern]

    return tuple(tuple(Entry(level=level(r, c)) for c in range(columns)) for r in range(rows))


def _colorbar(ends: tuple[str, str], grid: Rect, pen: Pen) -> Iterator[Text | Path]:
    low, high = (pen.caption(words) for words in ends)
    height = max(grid.height - 0.7, low.box.height + high.box.height)
    bar = around(grid.right + 4.5 * pen.unit, grid.center_y, 3.5 * pen.unit, height)
    pale, middle, dark = (_shade(Entry(level=level), pen) for level in (0, 0.5, 1))
    upwards = (0, -bar.height, 1, 0, bar.left, bar.bottom)
    gradient = Gradient((Stop(0, pale), Stop(1, dark)), upwards)
    yield Path(rectangle(bar), Style(middle, gradient=gradient))
    yield high.at(bar.right + 2, bar.top - 1)
    yield low.at(bar.right + 2, bar.bottom + 1 - low.box.height)


def _shade(entry: Entry, pen: Pen) -> str:
    tones = pen.for_part(entry).tones
    return mix(mix(WHITE, tones.base, 0.13), tones.base, entry.level or 0)


def _text(entry: Entry, pen: Pen) -> Text | None:
    if entry.level is None or not entry.text:
        return cell_text(entry, pen)
    return pen.text(
        entry.text, ground=_shade(entry, pen), color=WHITE if entry.level > 0.8 else None
    )


def _draw(entry: Entry, box: Rect, pen: Pen, text: Text | None) -> list[Shape]:
    if entry.level is None:
        return draw_cell(entry, box.grown(-0.75), "rounded", pen, text)
    # The look of a whole matrix goes round it, and not round each shade.
    own, style = pen.styling.paint(entry), Style(_shade(entry, pen))
    if own.dashed or own.emphasis:
        width, dash = pen.theme.stroke * (1.4 if own.emphasis else 0.8), (1.6, 1.4) * own.dashed
        style = Style(style.fill, pen.for_part(entry).tones.ink, width, dash)
    tile = box.grown(-0.35 - style.width / 2)
    shapes: list[Shape] = [Body("rounded", tile, style, pen.theme.radius * 0.3)]
    if own.crossed:
        shapes.append(crossing_out(box, pen, [box.center_y] if text else []))
    return [*shapes, text.centered(*box.center)] if text else shapes
