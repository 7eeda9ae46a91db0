import math
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, model_validator

from figloom.core.colors import mix
from figloom.core.facts import Scalar
from figloom.core.geometry import Point, Rect
from figloom.diagram.drawing.arrows import arrow, head_of
from figloom.diagram.drawing.pen import Pen, Sketch
from figloom.diagram.fields import Cell, Number, Words
from figloom.diagram.leaves.cells import cell_text, describe, draw_cell, overwritten
from figloom.diagram.leaves.leaf import Leaf
from figloom.diagram.scene.paths import around, moved, polyline
from figloom.diagram.scene.shapes import Path, Shape, Style, Text

LENGTHS = (150.0, 300.0)
"""The least and most that its axis takes unasked."""


class Period(Cell):
    start: Number = Field(alias="from")
    end: Number | None = Field(None, alias="to")
    """Without one it is a moment."""

    @model_validator(mode="after")
    def _runs_forwards(self) -> Self:
        if self.end is not None and self.end <= self.start:
            raise ValueError('"to" must be later than "from". For a moment, leave it out')
        return self


def _as_period(value: object) -> object:
    if isinstance(value, list) and len(value) <= 3:
        return dict(zip(("from", "to", "text"), value, strict=False))
    return value


WrittenPeriod = Annotated[
    Period, BeforeValidator(_as_period, json_schema_input_type=Period | list[float | str | None])
]
Lane = Annotated[tuple[WrittenPeriod, ...], Field(max_length=64)]
_SAMPLE = ((Period.model_validate({"from": 0, "to": 1}),),)


class _Bar(NamedTuple):
    period: Period
    box: Rect
    """At the top of its lane."""
    inside: Text | None
    beside: Text | None


class Timeline(Leaf):
    """A schedule: `rows` of [from,to,"text"] or {from, to, text} on the time axis `x`; a moment has
    no `to`. `ticks`: [[0,"start"]]. Parts as in a matrix."""

    kind: Literal["timeline"]
    rows: tuple[Lane, ...] = Field(_SAMPLE, min_length=1, max_length=24)
    row_labels: tuple[Words, ...] = Field((), max_length=24)
    ticks: tuple[tuple[Number, Words], ...] | None = Field(None, max_length=40)
    """Times with their words. By default, round numbers."""
    x: Words = ""

    def parts(self) -> dict[str, Period]:
        return {
            f"{row}-{number}": period
            for row, lane in enumerate(self.rows, 1)
            for number, period in enumerate(lane, 1)
        }

    def content(self) -> dict[str, Scalar]:
        return super().content() | {
            "rows": "\n".join(map(describe, self.rows)),
            "row_labels": " | ".join(self.row_labels),
            "ticks": " | ".join(f"{time:g} {words}" for time, words in self.ticks or ()),
        }

    def left_out(self) -> Iterator[str]:
        return overwritten(self.ticks or ())

    def sketch(self, pen: Pen, max_width: float | None) -> Sketch:
        low, high = self._limits()
        needed = (
            (text.box.width + 6) * (high - low) / (period.end - period.start)
            for period in self.parts().values()
            if period.end is not None and (text := cell_text(period, pen, math.inf))
        )
        least, most = (length * pen.unit for length in LENGTHS)
        sketch = self._drawn(pen, min(max([least, *needed]), most))
        if max_width is not None and sketch.width > max_width:
            return self._as_wide_as(pen, max(max_width, least))
        return sketch

    def sketch_at(self, pen: Pen, max_width: float | None, width: float, height: float) -> Sketch:
        sketch = self._as_wide_as(pen, width) if width else self.sketch(pen, max_width)
        return self._in_box(sketch, width, height)

    def _as_wide_as(self, pen: Pen, width: float) -> Sketch:
        length, sketch = width, self._drawn(pen, width)
        for _ in range(4):  # Words may move out of their bars as these shorten.
            if sketch.width > width + 0.01:
                length = max(length - (sketch.width - width), 20)
                sketch = self._drawn(pen, length)
        return sketch

    def _limits(self) -> tuple[float, float]:
        ends = (time for period in self.parts().values() for time in (period.start, period.end))
        times = [*(time for time in ends if time is not None), *dict(self.ticks or ())] or [0.0]
        return min(times), max(times) if max(times) - min(times) > 1e-9 else min(times) + 1

    def _drawn(self, pen: Pen, length: float) -> Sketch:
        low, high = self._limits()
        scale, height = length / (high - low), 1.18 * pen.styling.small_size + 3.4 * pen.unit
        shapes: list[Shape] = []
        boxes: list[Rect] = []
        y, air = 0.0, 2.5 * pen.unit
        for lane, name in zip_longest(self.rows, self.row_labels):
            bars = [_bar(period, low, scale, height, pen) for period in lane or ()]
            rows = _rows(bars)
            for bar, row in zip(bars, rows, strict=True):
                top = y + row * (height + 1)
                boxes.append(bar.box.moved((0, top)))
                shapes.extend(moved(shape, 0, top) for shape in _draw(bar, pen))
            title = pen.text(name or "", width=70 * pen.unit, align="end")
            depth = max(max(rows, default=0) * (height + 1) + height, title.box.height)
            shapes.append(title.centered(-6 * pen.unit - title.box.width / 2, y + depth / 2))
            y += depth + air
        ticks = _round_numbers(low, high, length) if self.ticks is None else dict(self.ticks)
        places = {(time - low) * scale: words for time, words in ticks.items()}
        shapes = [*self._axis(places, Rect(0, 0, length, y), pen), *shapes]
        words = (shape.box for shape in shapes if isinstance(shape, Text))
        whole = Rect.around([Rect(0, 0, length + 7, y + 2), *boxes, *words])
        return Sketch.within(whole, shapes, dict(zip(self.parts(), boxes, strict=True)))

    def _axis(self, ticks: dict[float, str], area: Rect, pen: Pen) -> Iterator[Shape]:
        line, y = pen.line_style(pen.quiet_ink, 0.75), area.bottom
        faint = Style(stroke=mix(pen.ground, pen.theme.line, 0.2), width=0.4)
        taken: list[Rect] = []
        for x, words in sorted(ticks.items()):
            yield Path(polyline([(x, 0), (x, y)]), faint)
            yield Path(polyline([(x, y), (x, y + 2)]), line)
            text = pen.caption(words)
            text = text.at(x - text.box.width / 2, y + 2.5)
            while any(text.box.overlaps(box) for box in taken):
                text = text.at(text.box.left, text.box.bottom + 0.1)
            taken.append(text.box)
            yield text
        ends = [Point(0, y), Point(area.right + 7, y)]
        yield from arrow(ends, line, (None, head_of("arrow", 3.2, pen.theme)))
        if self.x:
            name = pen.caption(self.x)
            below = max((box.bottom for box in taken), default=y + 2)
            yield name.at(area.center_x - name.box.width / 2, below)


def _bar(period: Period, low: float, scale: float, height: float, pen: Pen) -> _Bar:
    """Words that its length has no room for stand at its right."""
    left, text = (period.start - low) * scale, cell_text(period, pen, math.inf)
    if period.end is None:
        box = around(left, height / 2, 0.62 * height, 0.62 * height)
    else:
        box = Rect(left, 0, (period.end - low) * scale, height)
    if not text or (period.end is not None and text.box.width + 2 <= box.width):
        return _Bar(period, box, text, None)
    text = pen.for_part(period).text(period.text)
    return _Bar(period, box, None, text.at(box.right + 2, (height - text.box.height) / 2))


def _draw(bar: _Bar, pen: Pen) -> list[Shape]:
    """Bars are as pale as those with words on them, so that one class has one colour."""
    look = bar.period.model_copy(update={"text": "" if bar.period.end is None else " "})
    if bar.period.end is None:
        shapes = draw_cell(look, bar.box, "diamond", pen, None)
    else:
        box = bar.box.grown(-min(0.4, bar.box.width / 4))
        shapes = draw_cell(look, box, "rounded", pen, bar.inside)
    return [*shapes, bar.beside] if bar.beside else shapes


def _rows(bars: Sequence[_Bar]) -> list[int]:
    """What would overlap in a lane goes one row down."""
    ends: list[float] = []
    rows = [0] * len(bars)
    for index, bar in sorted(enumerate(bars), key=lambda each: each[1].box.left):
        row = next((r for r, end in enumerate(ends) if end <= bar.box.left + 0.01), len(ends))
        ends[row : row + 1] = [(bar.beside or bar).box.right]
        rows[index] = row
    return rows


def _round_numbers(low: float, high: float, length: float) -> dict[float, str]:
    least = (high - low) * 22 / length
    power = 10 ** math.floor(math.log10(least))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
    steps = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return {n * step: f"{n * step:.10g}".replace("-", "−") for n in steps}
