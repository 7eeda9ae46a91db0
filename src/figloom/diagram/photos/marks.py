"""Arrows, labels, enlarged insets and a scale bar on a picture."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, Field, model_validator

from figloom.core.colors import BLACK, WHITE, contrast, mix
from figloom.core.geometry import Pair, Point, Rect, clamp
from figloom.diagram.drawing.arrows import arrow, head_of
from figloom.diagram.drawing.pen import Pen
from figloom.diagram.fields import Cell
from figloom.diagram.photos.files import Photo
from figloom.diagram.scene.paths import around, towards
from figloom.diagram.scene.shapes import Body, Image, Shape, Style

Fraction = Annotated[float, Field(ge=0, le=1)]
Corner = Literal["bottom-right", "bottom-left", "top-right", "top-left"]
_METRES = {"nm": 1e-9, "µm": 1e-6, "mm": 1e-3, "cm": 1e-2, "m": 1.0, "km": 1e3}
_DISTANCE = re.compile(rf"(\d+\.?\d*|\.\d+)\s*({'|'.join(_METRES)})")
_COUNTS = {"arrow": (2, 4), "label": (2,)}
_INSET_SHARE = 0.42
_AIR = 3.0


def metres(written: str) -> float:
    found = _DISTANCE.fullmatch(re.sub("[uμ]m", "µm", written.strip()))
    if not found or not 0 < float(found[1]) < 1e9:
        raise ValueError(f'give a length such as "0.5 µm", in {", ".join(_METRES)}')
    return float(found[1]) * _METRES[found[2]]


def _in_words(length: float) -> str:
    units = [name for name, size in _METRES.items() if name != "cm" and size <= length * 1.001]
    unit = units[-1] if units else "nm"
    return f"{length / _METRES[unit]:g} {unit}"


def _distance(written: str) -> str:
    if written:
        metres(written)
    return re.sub("[uμ]m", "µm", written.strip())


def _rectangle(sides: tuple[float, ...]) -> tuple[float, ...]:
    if min(sides[2] - sides[0], sides[3] - sides[1]) < 1e-3:
        raise ValueError("give left, top, right and bottom, as fractions of the picture")
    return sides


Distance = Annotated[str, Field(max_length=40), AfterValidator(_distance)]
Region = Annotated[tuple[Fraction, Fraction, Fraction, Fraction], AfterValidator(_rectangle)]


class Mark(Cell):
    kind: Literal["arrow", "label", "box", "circle", "zoom"] = "arrow"
    at: tuple[Fraction, ...]
    """In fractions of the whole picture: a point, an arrow's tail and tip, or a rectangle."""
    corner: Corner | None = None
    """Where a zoom's inset goes. By default, far from what it enlarges."""

    @model_validator(mode="after")
    def _has_a_place(self) -> Self:
        if len(self.at) not in (counts := _COUNTS.get(self.kind, (4,))):
            raise ValueError(f'"at" takes {" or ".join(map(str, counts))} numbers here')
        if self.kind not in _COUNTS:
            _rectangle(self.at)
        if self.kind == "label" and not self.text:
            raise ValueError('a label needs "text"')
        return self


@dataclass
class Marking:
    """Collects the shapes over one picture."""

    pen: Pen
    photo: Photo
    window: Rect
    """The fractions of the picture that are shown."""
    area: Rect
    shapes: list[Shape] = field(default_factory=list)
    taken: list[Rect] = field(default_factory=list)

    def add(self, marks: Sequence[Mark]) -> dict[str, Rect]:
        """Returns their boxes. Insets come last, to find the corners that the others left."""
        boxes = {}
        for number, mark in enumerate(marks, 1):
            points = [self._on_page(at) for at in zip(mark.at[::2], mark.at[1::2], strict=True)]
            if self.area.grown(0.5).contains(box := Rect.bounding(points)):
                self.taken.append(self._mark(mark, points))
                boxes[str(number)] = box if mark.kind not in _COUNTS else self.taken[-1]
            else:
                message = f"Mark {number} lies outside the crop, so it is not drawn."
                self.pen.report("hidden_mark", "warning", message)
                boxes[str(number)] = self._inside(around(*box.center, 1, 1))
        for number, mark in enumerate(marks, 1):
            if mark.kind == "zoom" and boxes[str(number)] in self.taken:
                self._inset(mark, boxes[str(number)])
        return boxes

    def scale_bar(self, pixel_size: str, length: str) -> None:
        """Without a length, a round one that is about a fifth of the width."""
        across = metres(pixel_size) * self.photo.size[0] * self.window.width
        if not length:
            power = 10 ** math.floor(math.log10(0.28 * across))
            length = _in_words(max(n * power for n in (1, 2, 5) if n * power <= 0.281 * across))
        width = metres(length) / across * self.area.width
        if not 1 <= width <= self.area.width - 2 * _AIR:
            message = f"A scale bar of {length} does not suit a picture {_in_words(across)} wide."
            self.pen.report("scale_bar", "error", message)
            return
        words = self.pen.text(length).box
        spot = self._in_a_corner(max(width, words.width), words.height + 2.4, None, _AIR)
        ink, ground = self._backed(spot, None)
        text = self.pen.text(length, color=ink, ground=ground)
        bar = around(spot.center_x, spot.bottom - 0.9, width, 1.8)
        self.shapes += [Body("rect", bar, Style(ink))]
        self.shapes += [text.at(spot.center_x - words.width / 2, spot.top)]

    def _mark(self, mark: Mark, points: list[Point]) -> Rect:
        pen, box = self.pen.for_part(mark), Rect.bounding(points)
        chosen = pen.paint.color and pen.theme.color(pen.paint.color)
        if mark.kind == "label":
            return self._label(mark.text, chosen, points[0], (0, 0))
        if mark.kind == "arrow":
            return self._arrow(mark, points, chosen)
        style = replace(self._line(mark, self._ring_color(mark), 0.9), mitred=True)
        self.shapes.append(Body("ellipse" if mark.kind == "circle" else "rect", box, style))
        if mark.text and mark.kind != "zoom":
            is_high = box.top - self.area.top < 1.6 * pen.styling.small_size
            side = Point(box.center_x, box.bottom + 1 if is_high else box.top - 1)
            self.taken.append(self._label(mark.text, chosen, side, (0, 1 if is_high else -1)))
        return box

    def _line(self, mark: Mark, color: str, width: float) -> Style:
        own, dash = self.pen.styling.paint(mark), self.pen.for_part(mark).dash
        width *= 1.8 if own.emphasis else 1
        return Style(None, color, width, dash, opacity=0.55 if own.muted else 1.0)

    def _ring_color(self, mark: Mark) -> str:
        if name := self.pen.paint_of(mark).color:
            return self.pen.theme.color(name)
        is_dark = self._ground(Rect(*mark.at))[0] == WHITE
        if self.pen.theme.greyscale:
            return WHITE if is_dark else BLACK
        return "#ffd60a" if is_dark else "#e3170a"

    def _arrow(self, mark: Mark, points: list[Point], chosen: str | None) -> Rect:
        tail, tip = points[0], points[-1]
        if math.dist(tail, tip) < 1:  # It comes aslant, from where there is room.
            reach = min(10 * self.pen.unit, 0.2 * self.area.height, 0.2 * self.area.width)
            x, y = (math.copysign(reach, self.area.middle(axis) - tip[axis]) for axis in (0, 1))
            tail = Point(tip.x + x, tip.y + y)
        box = Rect.bounding([tail, tip])
        color = chosen or self._ground(self._on_picture(box.grown(1)))[0]
        head = head_of("arrow", 4.6 * self.pen.unit, self.pen.theme)
        paths = arrow([tail, tip], self._line(mark, color, 1.1), (None, head))
        rim = BLACK if contrast(color, BLACK) > contrast(color, WHITE) else WHITE
        self.shapes += [
            replace(path, style=Style(None, rim, path.style.width + 0.7, opacity=0.6))
            for path in paths
        ]
        self.shapes += paths
        if mark.text:
            x, y = towards((0, 0), (tail.x - tip.x, tail.y - tip.y), 1)
            away = (clamp(1.5 * x, -1, 1), clamp(1.5 * y, -1, 1))
            self.taken.append(self._label(mark.text, chosen, tail, away))
        return box.grown(1)

    def _label(self, words: str, chosen: str | None, at: Pair, away: Pair) -> Rect:
        room = self.area.width - 2 * _AIR
        size = self.pen.text(words, width=room).box
        x, y = (at[axis] + away[axis] * (size.size(axis) / 2 + 1.2) for axis in (0, 1))
        box = self._inside(around(x, y, size.width, size.height), _AIR - 0.5)
        ink, ground = self._backed(box, chosen)
        text = self.pen.text(words, color=ink, ground=ground, width=room)
        self.shapes.append(text.at(box.left, box.top))
        return box

    def _backed(self, box: Rect, chosen: str | None) -> tuple[str, str]:
        """The ink and ground of words. Where the picture would swallow them, it is veiled."""
        ink, worst = self._ground(self._on_picture(box))
        if contrast(chosen or ink, worst) >= (4.7 if chosen else 6):
            return chosen or ink, worst
        ink = chosen or ink
        veil = BLACK if contrast(ink, BLACK) > contrast(ink, WHITE) else WHITE
        patch = Rect(box.left - 1.6, box.top - 0.4, box.right + 1.6, box.bottom + 1)
        self.shapes.append(Body("rounded", patch, Style(veil, opacity=0.62), 1))
        return ink, mix(worst, veil, 0.62)

    def _ground(self, window: Rect) -> tuple[str, str]:
        """White or black, whichever shows there, and the grey there on which it shows least."""
        greys = sorted(self.photo.greys(window))
        is_dark, odd = greys[len(greys) // 2] < 140, len(greys) // 12
        return WHITE if is_dark else BLACK, "#" + f"{greys[-1 - odd if is_dark else odd]:02x}" * 3

    def _inset(self, mark: Mark, marked: Rect) -> None:
        scale = _INSET_SHARE * min(self.area.width / marked.width, self.area.height / marked.height)
        box = self._in_a_corner(marked.width * scale, marked.height * scale, mark.corner, 0.45)
        if scale <= 1 or box.overlaps(marked):
            remedy = 'Mark a smaller rectangle, or choose another "corner".'
            fault = "covers what it enlarges" if scale > 1 else "enlarges nothing"
            self.pen.report("inset", "warning", f"The zoom's inset {fault}. {remedy}")
        picture = self.photo.printed(Rect(*mark.at), box, self.pen.theme.greyscale)
        style = Style(None, self._ring_color(mark), 0.9, mitred=True)
        self.shapes += [Image(box, picture), Body("rect", box, style)]
        if mark.text:
            inner = replace(self, window=Rect(*mark.at), area=box)
            inner._label(mark.text, None, (box.left, box.top), (1, 1))

    def _in_a_corner(self, width: float, height: float, wanted: Corner | None, air: float) -> Rect:
        def spot(corner: str) -> Rect:
            x = self.area.left if "left" in corner else self.area.right
            y = self.area.top if "top" in corner else self.area.bottom
            return self._inside(around(x, y, width, height), air)

        spots = map(spot, [wanted] if wanted else get_args(Corner))
        self.taken.append(min(spots, key=lambda box: sum(map(box.grown(2).overlaps, self.taken))))
        return self.taken[-1]

    def _inside(self, box: Rect, air: float = 0.0) -> Rect:
        room = self.area.grown(-air)
        x, y = (max(room[a], min(box[a], room[a + 2] - box.size(a))) for a in (0, 1))
        return Rect.sized(x, y, box.width, box.height)

    def _on_page(self, at: Pair) -> Point:
        return Point(*(_mapped(at[axis], axis, self.window, self.area) for axis in (0, 1)))

    def _on_picture(self, box: Rect) -> Rect:
        return Rect(*(_mapped(at, side % 2, self.area, self.window) for side, at in enumerate(box)))


def _mapped(at: float, axis: int, source: Rect, target: Rect) -> float:
    return target[axis] + (at - source[axis]) * target.size(axis) / source.size(axis)
