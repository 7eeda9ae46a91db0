from collections.abc import Iterator
from itertools import accumulate
from typing import Annotated, Literal

from pydantic import Field

from figloom.core.facts import Scalar
from figloom.core.geometry import Rect
from figloom.diagram.drawing.pen import Pen, Sketch
from figloom.diagram.fields import Cell, Words
from figloom.diagram.leaves.leaf import Leaf
from figloom.diagram.scene.paths import polyline
from figloom.diagram.scene.shapes import Body, Path, Shape, Style

CELL_WIDTH = 80
Row = Annotated[tuple[Words, ...], Field(min_length=1, max_length=12)]


class Table(Leaf):
    """A few records. `rows` is a list of lists of words, the header first. `highlight` lists row
    numbers. Parts: `id.1` is the first row under the header."""

    kind: Literal["table"]
    rows: tuple[Row, ...] = Field((("", ""),) * 3, min_length=1, max_length=30)
    highlight: tuple[int, ...] = ()

    def parts(self) -> dict[str, Cell]:
        return {
            str(number): Cell.model_construct(
                text=" | ".join(row), emphasis=number in self.highlight
            )
            for number, row in enumerate(self.rows[1:], 1)
        }

    def content(self) -> dict[str, Scalar]:
        return super().content() | {"rows": "\n".join(" | ".join(row) for row in self.rows)}

    def left_out(self) -> Iterator[str]:
        for number in sorted(set(self.highlight).difference(range(len(self.rows)))):
            yield f"the highlight {number}, as its last row is {len(self.rows) - 1}"

    def sketch(self, pen: Pen, max_width: float | None) -> Sketch:
        pad = 3.5 * pen.styling.spacing
        texts = [
            [
                pen.text(
                    words,
                    color=pen.theme.ink if number else None,
                    ground=pen.tones.fill if number in self.highlight else None,
                    width=CELL_WIDTH * pen.unit,
                    align="start",
                    bold=number == 0,
                )
                for words in row
            ]
            for number, row in enumerate(self.rows)
        ]
        widths = [
            max(row[column].box.width for row in texts if column < len(row)) + 2 * pad
            for column in range(max(map(len, texts)))
        ]
        lefts = list(accumulate(widths, initial=0.0))
        heights = [max(text.box.height for text in row) + 0.7 * pad for row in texts]
        tops = list(accumulate(heights, initial=0.0))
        bands = [
            Rect.sized(0, top, lefts[-1], height)
            for top, height in zip(tops, heights, strict=False)
        ]
        shapes: list[Shape] = []
        for number, (row, band) in enumerate(zip(texts, bands, strict=True)):
            if number in self.highlight:
                shapes.append(Body("rect", band, Style(pen.tones.fill)))
            shapes.extend(
                text.at(left + pad, band.center_y - text.box.height / 2)
                for text, left in zip(row, lefts, strict=False)
            )
        for y, weight in ((0, 1.0), (tops[1], 0.6), (tops[-1], 1.0)):
            rule = polyline([(0, y), (lefts[-1], y)])
            shapes.append(Path(rule, pen.line_style(pen.tones.base, weight)))
        parts = dict(zip(self.parts(), bands[1:], strict=True))
        return Sketch(lefts[-1], tops[-1], tuple(shapes), parts)
