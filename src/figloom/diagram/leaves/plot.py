import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise
from random import Random
from typing import Annotated, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from figloom.core.colors import HUES
from figloom.core.facts import Scalar
from figloom.core.geometry import Pair, Rect, between
from figloom.diagram.drawing.pen import Pen, Sketch, squeezed
from figloom.diagram.fields import SIZE_FACTORS, Cell, Number, Size, Words
from figloom.diagram.leaves.cells import describe, overwritten
from figloom.diagram.leaves.leaf import Leaf
from figloom.diagram.scene.paths import CLOSE, around, line_to, polyline, smooth_line
from figloom.diagram.scene.shapes import Body, Path, Segment, Shape, Style, Text

WIDTH, HEIGHT = 46, 28
_BAR_SHARE = 0.74
Trend = Literal["rise", "fall", "bell", "bimodal", "valley", "sigmoid", "wave", "flat", "noise"]
_TRENDS: dict[Trend, Callable[[float], float]] = {
    "rise": lambda x: 1 - 0.94 * math.exp(-3.2 * x),
    "fall": lambda x: 0.07 + 0.93 * math.exp(-3.6 * x),
    "bell": lambda x: math.exp(-(((x - 0.5) / 0.2) ** 2)),
    "bimodal": lambda x: sum(
        h * math.exp(-(((x - m) / 0.13) ** 2)) for m, h in ((0.28, 1), (0.72, 0.7))
    ),
    "valley": lambda x: 0.12 + 3.5 * (x - 0.5) ** 2,
    "sigmoid": lambda x: 0.04 + 0.96 / (1 + math.exp(6 - 12 * x)),
    "wave": lambda x: 0.52 + 0.42 * math.sin(4 * math.pi * x),
    "flat": lambda x: 0.5,
    "noise": lambda x: 0.52 + sum(0.15 * math.sin(k * x + k) for k in (11, 29, 47)),
}


class Series(Cell):
    trend: Trend = "rise"
    values: tuple[Number, ...] = Field((), max_length=200)
    marks: tuple[tuple[Number, Words], ...] = Field((), max_length=24)
    """Words by a value's number or, on a trend, by how far along it they lie, from 0 to 1."""

    @model_validator(mode="after")
    def _marks_lie_on_it(self) -> Self:
        for place, _ in self.marks:
            if self.values and place not in range(1, len(self.values) + 1):
                raise ValueError(
                    f"a mark names a value from 1 to {len(self.values)}, not {place:g}"
                )
            if not self.values and not 0 <= place <= 1:
                raise ValueError(f"a mark on a trend lies from 0 to 1, not at {place:g}")
        return self


def _as_series(value: object) -> object:
    if isinstance(value, list):
        return {"values": value}
    return {"trend": value} if isinstance(value, str) else value


WrittenSeries = Annotated[
    Series, BeforeValidator(_as_series, json_schema_input_type=Series | Trend | list[float])
]


def _spelt(value: float) -> str:
    return f"{value:.10g}".replace("-", "−")


def _dot(points: list[Pair], index: int, words: str, area: Rect, pen: Pen) -> Iterator[Shape]:
    """A marked point, with its words where they cover least of the curve and the axes."""
    x, y = points[index]
    yield Body("ellipse", around(x, y, 3.4, 3.4), Style(pen.tones.solid, pen.ground, 0.5))
    if words:
        text = pen.text(words)
        across, down = text.box.width / 2 + 1.5, text.box.height / 2 + 1.5
        ways = ((0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1), (1, -1.7), (-1, -1.7))
        spots = [text.centered(x + dx * across, y + dy * down) for dx, dy in ways]
        steps = (between(a, b, n / 6) for a, b in pairwise(points) for n in range(6))
        lines = [around(*step, 0.1, 0.1) for step in steps]
        axes = [Rect(-math.inf, -math.inf, area.left, math.inf), area.moved((0, area.height))]
        yield min(spots, key=lambda spot: sum(map(spot.box.overlaps, lines + axes * 9)))


def _solid_style(series: Series, pen: Pen, is_strong: bool = True) -> Style:
    """Of a bar or a dot. The dashes and emphasis of a whole plot go round it, and not here."""
    tones, own = pen.for_part(series).tones, pen.styling.paint(series)
    if own.dashed:
        return Style(tones.fill, tones.base, 0.6, (1.2, 1.2))
    color = tones.ink if own.emphasis else tones.base
    return Style(color if is_strong else tones.frame)


class Plot(Leaf):
    """A thumbnail chart. Each of `series` is a list of numbers, a trend (rise, fall, bell, bimodal,
    valley, sigmoid, wave, flat, noise) or {values or trend, marks: [[3,"best"]] by value's number,
    or 0 to 1 along a trend}. In a scatter each is a cluster. `x`, `y` name the axes, `ticks` the
    bars; `highlight` lists bar numbers. `numbers`: true prints the values. Give plots that are
    compared one `range` [low,high]."""

    scales: ClassVar[bool] = True

    kind: Literal["plot"]
    plot: Literal["line", "area", "bars", "scatter", "waveform"] = "line"
    series: tuple[WrittenSeries, ...] = Field((), max_length=6)
    x: Words = ""
    y: Words = ""
    ticks: tuple[Words, ...] = Field((), max_length=24)
    highlight: tuple[int, ...] = ()
    range: tuple[Number, Number] | None = None
    """The ends of its scale, by which several can be compared."""
    numbers: bool = False
    """Whether the values are printed."""
    size: Size = "normal"

    @model_validator(mode="after")
    def _is_within_its_range(self) -> Self:
        values = [value for series in self.series for value in series.values]
        low, high = self.range or (-math.inf, math.inf)
        if low >= high:
            raise ValueError("a range runs from low to high")
        if beyond := [value for value in values if not low <= value <= high]:
            raise ValueError(f"the value {beyond[0]:g} lies outside its range")
        if self.plot == "bars" and not low <= 0 <= high:
            raise ValueError("the range of bars must include 0, or their lengths mislead")
        if self.numbers and not values:
            raise ValueError('"numbers" needs a series with values')
        is_marked = self.numbers or any(series.marks for series in self.series)
        if is_marked and self.plot in ("scatter", "waveform"):
            raise ValueError(f"a {self.plot} has no marks or numbers")
        return self

    def inner_looks(self) -> tuple[Series, ...]:
        return self.series

    def left_out(self) -> Iterator[str]:
        for series in self.series:
            yield from overwritten(series.marks)
            if series.text:
                yield f'"{series.text}", as a series is named by its class and a legend'
        if self.plot == "scatter" and any(series.values for series in self.series):
            yield "its values, as a scatter only sketches clusters"
        if self.plot == "waveform" and (self.x or self.y or self.ticks or self.series[1:]):
            yield "axes and further series, as a waveform has none"
        bars = self._bar_count() if self.plot == "bars" else 0
        for number in sorted(set(self.highlight).difference(range(1, bars + 1))):
            yield f"the highlight {number}, as it has no such bar"
        # Ticks may name equal runs of bars. Any other shortage would set them under wrong ones.
        if bars and self.ticks and bars % len(self.ticks):
            yield f"a tick for each bar, as it has {bars} bars and {len(self.ticks)} ticks"

    def _bar_count(self) -> int:
        usual = len(self.ticks) or 7
        counts = [len(series.values) or usual for series in self.series] or [usual]
        return max(len(self.ticks), *counts)

    def content(self) -> dict[str, Scalar]:
        return super().content() | {
            "series": describe(self.series),
            "ticks": " | ".join(self.ticks),
            "range": self.range and "{:g} to {:g}".format(*self.range),
        }

    def sketch(self, pen: Pen, max_width: float | None) -> Sketch:
        scale = SIZE_FACTORS[self.size] * pen.unit
        squeeze = squeezed(WIDTH * scale, max_width)
        # Plots of one range must keep one height, however narrow they are made.
        flatness = (0.62 if self.plot == "waveform" else 1.0) * (1 if self.range else squeeze)
        return self._drawn(pen, WIDTH * scale * squeeze, flatness * HEIGHT * scale)

    def sketch_at(self, pen: Pen, max_width: float | None, width: float, height: float) -> Sketch:
        if not (width and height):
            return super().sketch_at(pen, max_width, width, height)
        whole = self._drawn(pen, width, height)
        return self._drawn(pen, max(2 * width - whole.width, 4), max(2 * height - whole.height, 4))

    def _drawn(self, pen: Pen, width: float, height: float) -> Sketch:
        """With axes of this size, and its words around them."""
        if self.plot == "waveform":
            return Sketch(width, height, (self._waveform(Rect(0, 0, width, height), pen),))
        ticks = [pen.caption(tick) for tick in self.ticks]
        across = pen.caption(self.x)
        up = pen.caption(self.y, turned=True)
        slot = max((tick.box.width + 2 for tick in ticks), default=0)
        width = max(width, across.box.width, slot * len(ticks), self._room_for_numbers(pen))
        limits = self.range if self.range and self.y else ()
        ends = [pen.caption(_spelt(end)) for end in limits]
        left = max((end.box.width + 2 for end in ends), default=0)
        left += up.box.width + 1 if self.y else 0
        area = Rect.sized(left, 0, width, height if self.range else max(height, up.box.height))
        marks = {"bars": self._bars, "scatter": self._clusters}.get(self.plot, self._curves)
        shapes: list[Shape] = list(marks(area, pen))
        shapes.append(Path(self._axes(area), pen.line_style(pen.quiet_ink, 0.75)))
        words = [shape.box for shape in shapes if isinstance(shape, Text)]
        if self.range and self.numbers:  # The same room in each, so that their axes are level.
            line, foot = across.box.height, self.range[0] < 0
            words.append(area._replace(top=-line, bottom=area.bottom + line * foot))
        bottom = Rect.around([area, *words]).bottom + (1 if ticks or self.x else 0)
        for index, tick in enumerate(ticks):
            middle = area.left + (index + 0.5) * width / len(ticks)
            shapes.append(tick.at(middle - tick.box.width / 2, bottom))
        bottom += max((tick.box.height for tick in ticks), default=0)
        if self.x:
            shapes.append(across.at(area.center_x - across.box.width / 2, bottom))
            bottom += across.box.height
        if self.y:
            shapes.append(up := up.centered(up.box.width / 2, area.center_y))
            words.append(up.box)
        for end, y in zip(ends, (area.bottom - 1, 1.5), strict=False):
            shapes.append(placed := end.centered(left - 2 - end.box.width / 2, y))
            words.append(placed.box)
        return Sketch.within(Rect.around([Rect(0, 0, area.right, bottom), *words]), shapes)

    def _room_for_numbers(self, pen: Pen) -> float:
        values = [value for series in self.series for value in series.values if self.numbers]
        widest = max((pen.text(_spelt(value)).box.width for value in values), default=0)
        return (widest + 1) * len(values) / (_BAR_SHARE if self.series[1:] else 0.9)

    def _marks(self, series: Series, count: int) -> dict[int, str]:
        """The words for each of its points that has any, by the point's index."""
        words = dict(enumerate(map(_spelt, series.values))) if self.numbers else {}
        return words | {
            int(place) - 1 if series.values else round(place * (count - 1)): text
            for place, text in series.marks
        }

    def _axes(self, area: Rect) -> tuple[Segment, ...]:
        low, spread = self._scale()
        y = area.bottom + (low / spread * (area.height - 1) if self.plot == "bars" else 0)
        has_upright = bool(self.y) or self.plot != "area"
        upright = [(area.left, area.top), (area.left, area.bottom)] if has_upright else []
        return (*polyline(upright), *polyline([(area.left, y), (area.right, y)]))

    def _told_apart(self, pen: Pen) -> list[Series]:
        """If none has a look of its own, each after the first gets another hue."""
        if any(s.color or s.style_class or s.dashed or s.muted or s.emphasis for s in self.series):
            return list(self.series)
        hues = [None, *(hue for hue in HUES if hue != pen.paint.color)]
        pairs = zip(self.series, hues, strict=False)
        return [series.model_copy(update={"color": hue}) for series, hue in pairs]

    def _scale(self) -> tuple[float, float]:
        """The foot and length of the scale that given values share. It includes zero."""
        given = self.range or (0.0, *(value for series in self.series for value in series.values))
        return min(given), max(given) - min(given) or 1

    def _levels(self, samples: int, trend: Trend, pen: Pen) -> list[tuple[Series, list[float]]]:
        """Heights from 0 to 1."""
        low, spread = self._scale()
        levels = []
        seen: list[Trend] = []
        for series in self._told_apart(pen) or [Series(trend=trend)]:
            # A repeated trend is drawn lower, so that both show.
            damping = 0.68 ** seen.count(series.trend)
            seen.append(series.trend)
            steps = (step / max(samples - 1, 1) for step in range(samples))
            heights = [(value - low) / spread for value in series.values]
            levels.append((series, heights or [_TRENDS[series.trend](x) * damping for x in steps]))
        return levels

    def _curves(self, area: Rect, pen: Pen) -> Iterator[Shape]:
        is_ticked = len(self.ticks) == max((len(each.values) for each in self.series), default=0)
        for series, levels in self._levels(25, "bell" if self.plot == "area" else "rise", pen):
            own, levels = pen.for_part(series), levels if len(levels) > 1 else levels * 2
            inset, step = 0.5, (area.width - 1) / (len(levels) - 1)
            # A value stands over its tick, so a shorter series ends early.
            if len(self.ticks) == len(levels) or (is_ticked and len(series.values) > 1):
                step = area.width / len(self.ticks)
                inset = step / 2
            points = [
                (area.left + inset + index * step, area.bottom - level * (area.height - 2) - 0.4)
                for index, level in enumerate(levels)
            ]
            curve = polyline(points) if series.values else smooth_line(points)
            if self.plot == "area":
                feet = [line_to((points[end][0], area.bottom)) for end in (-1, 0)]
                yield Path((*curve, *feet, CLOSE), Style(own.tones.base, opacity=0.28))
            weight = 2.2 if own.paint.emphasis else 1.5
            yield Path(curve, replace(own.line_style(own.tones.base, weight), dash=own.dash))
            for index, words in self._marks(series, len(points)).items():
                yield from _dot(points, index, words, area, own)

    def _bars(self, area: Rect, pen: Pen) -> Iterator[Shape]:
        groups = self._levels(len(self.ticks) or 7, "noise", pen)
        slot = area.width / self._bar_count()
        width = _BAR_SHARE * min(slot, max(area.width / 2.5, slot / 2)) / len(groups)
        low, spread = self._scale()
        zero = -low / spread
        for place, (series, levels) in enumerate(groups):
            marks = self._marks(series, len(levels))
            for index, level in enumerate(levels):
                height = max(abs(level - zero) * (area.height - 1), 0.5)
                top = area.bottom - min(level, zero) * (area.height - 1) - height
                x = area.left + (index + 0.5) * slot + (place - len(groups) / 2) * width
                style = _solid_style(series, pen, index + 1 in self.highlight or not self.highlight)
                yield Body("rect", Rect.sized(x, top, width, height), style)
                if words := marks.get(index):
                    text = pen.text(words, color=pen.quiet_ink, bold=index + 1 in self.highlight)
                    y = top + height if level < zero else top - text.box.height
                    yield text.at(x + (width - text.box.width) / 2, y)

    def _clusters(self, area: Rect, pen: Pen) -> Iterator[Shape]:
        clusters = self._told_apart(pen) or [Series()]
        spread, dot = 0.34 / len(clusters) ** 0.62, 2.3 * pen.unit
        for index, series in enumerate(clusters):
            style, random = _solid_style(series, pen), Random(index)
            rim = Style(style.fill, style.stroke or pen.ground, style.width or 0.25)
            turn = 2 * math.pi * index / len(clusters) + 2.6
            away = 0.25 * (len(clusters) > 1)
            for number in range(12):
                # A jittered sunflower looks random, but its dots do not pile up.
                radius = spread * math.sqrt((number + random.random()) / 12)
                angle = 2.4 * number + random.random()
                x = 0.52 + away * math.cos(turn) + radius * math.cos(angle)
                y = 0.48 + away * math.sin(turn) + radius * math.sin(angle) * 1.1
                spot = around(area.left + x * area.width, y * area.height, dot, dot)
                yield Body("ellipse", spot, rim)

    def _waveform(self, area: Rect, pen: Pen) -> Shape:
        random, count = Random(self.id), round(area.width / 2.1)
        series, levels = self._levels(count, "noise", pen)[0]
        if not self.series:
            swells = (abs(math.sin(2.6 * math.pi * (i + 0.5) / count)) for i in range(count))
            levels = [0.12 + 0.88 * swell * (0.35 + 0.65 * random.random()) for swell in swells]
        strokes: list[Segment] = []
        for index, level in enumerate(levels):
            x, reach = (index + 0.5) * area.width / len(levels), level * area.height / 2
            strokes.extend(polyline([(x, area.center_y - reach), (x, area.center_y + reach)]))
        tones, own = pen.for_part(series).tones, pen.styling.paint(series)
        color, width = (tones.ink, 1.5) if own.emphasis else (tones.base, 1.1)
        return Path(tuple(strokes), Style(None, color, width, (0.4, 1.4 * width) * own.dashed))
