import hashlib
from collections.abc import Mapping
from typing import ClassVar, Literal, Self

from pydantic import Field, model_validator

from figloom.core.colors import WHITE
from figloom.core.facts import Scalar
from figloom.core.geometry import Rect, clamp
from figloom.core.named_files import file_in
from figloom.diagram.drawing.pen import Marks, Pen, Sketch, squeezed
from figloom.diagram.fields import SIZE_FACTORS, Cell, Size, Words
from figloom.diagram.leaves.leaf import Leaf
from figloom.diagram.photos.files import Photo, PhotoFile, photo_in
from figloom.diagram.photos.marks import Distance, Mark, Marking, Region
from figloom.diagram.scene.paths import around, moved, polygon
from figloom.diagram.scene.shapes import Body, Image, Path, Shape, Style
from figloom.style.venues import INCH, MILLIMETRE

SIDE = 36
"""Of a square with the same area, at the normal size."""
USUAL_ASPECT = 4 / 3
_COARSE_DPI, _PRINT_DPI = 150, 300


class ImageNode(Leaf):
    """A picture: the user's `file`, a `prompt` for an image model, or else a pictogram. `frames`: 3
    makes a film strip. In fractions of it: crop [left,top,right,bottom], marks [{kind:
    arrow|label|box|circle|zoom, at, text}]. pixel_size "2 µm" adds a scale bar.
    `border` may be false."""

    scales: ClassVar[bool] = True

    kind: Literal["image"]
    file: str = Field("", max_length=400)
    prompt: Words = ""
    aspect: float | None = Field(None, ge=0.2, le=8)
    frames: int = Field(1, ge=1, le=8)
    size: Size = "normal"
    border: bool | None = None
    """By default it has one, unless some of it is transparent."""
    crop: Region | None = None
    """Left, top, right and bottom, as fractions of the upright picture."""
    marks: tuple[Mark, ...] = Field((), max_length=200)
    pixel_size: Distance = ""
    """What one pixel of the file spans, such as 0.32 µm. It brings a scale bar."""
    scale_bar: Distance = ""
    """The bar's length. By default, a round one."""
    levels: tuple[float, float] | None = None
    """The values in the file that print as black and as white."""

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        if self.scale_bar and not self.pixel_size:
            raise ValueError('a scale bar needs "pixel_size", such as "0.32 µm"')
        if self.levels and self.levels[0] >= self.levels[1]:
            raise ValueError('"levels" are black, and then white, which is higher')
        if (self.crop or self.marks or self.pixel_size) and not (self.file or self.prompt):
            raise ValueError('a crop, marks and a scale bar need a "file"')
        return self

    @property
    def painted_file(self) -> str:
        """Where the picture for its prompt is kept, so that it is painted only once."""
        digest = hashlib.sha256(self.prompt.encode()).hexdigest()
        return f"assets/{digest[:16]}.png"

    @property
    def turns_captions(self) -> bool:
        return bool(self.file and self.width)

    def parts(self) -> Mapping[str, Cell]:
        return {str(number): mark for number, mark in enumerate(self.marks, 1)}

    def part_content(self, name: str) -> dict[str, Scalar]:
        return {"corner": self.marks[int(name) - 1].corner}

    def content(self) -> dict[str, Scalar]:
        marks = "; ".join(f"{mark.kind} {_numbers(mark.at)}" for mark in self.marks)
        return super().content() | {"crop": _numbers(self.crop or ()), "marks": marks}

    def sketch(self, pen: Pen, max_width: float | None) -> Sketch:
        aspect = self._aspect(self._photo(pen))
        side = SIDE * SIZE_FACTORS[self.size] ** 1.5 * pen.unit * (0.6 if self.frames > 1 else 1)
        side *= squeezed(side * aspect**0.5 * self.frames, max_width)
        return self._drawn(pen, side * aspect**0.5 * self.frames, side / aspect**0.5)

    def sketch_at(self, pen: Pen, max_width: float | None, width: float, height: float) -> Sketch:
        """Given both sides, the picture is cropped to them."""
        (bar, rim), aspect = self._rims(pen), self._aspect(self._photo(pen)) * self.frames
        across, down = max(width - 2 * bar, 0.5), max(height - 2 * rim, 0.5)
        return self._drawn(
            pen, across if width else down * aspect, down if height else across / aspect
        )

    def _photo(self, pen: Pen) -> Photo | None:
        name, folder = self.file, pen.styling.folder
        if self.prompt and not name and (folder / self.painted_file).exists():
            name = self.painted_file
        if not name:
            return None
        path = file_in(folder, name)
        return photo_in(PhotoFile(path, path.stat().st_mtime_ns, self.levels))

    def _aspect(self, photo: Photo | None) -> float:
        """Of one frame."""
        if self.aspect or self.frames > 1 or not photo:
            return self.aspect or USUAL_ASPECT
        crop = Rect(*(self.crop or (0, 0, 1, 1)))
        aspect = photo.size[0] * crop.width / (photo.size[1] * crop.height)
        return aspect if self.width or self.height or self.crop else clamp(aspect, 0.2, 8)

    def _rims(self, pen: Pen) -> tuple[float, float]:
        return (1.2, 3.6 * pen.unit) if self.frames > 1 else (0, 0)

    def _drawn(self, pen: Pen, width: float, height: float) -> Sketch:
        photo, (bar, rim), step = self._photo(pen), self._rims(pen), width / self.frames
        area = Rect.sized(bar, rim, width, height)
        frames = [Rect.sized(bar + n * step, rim, step, height) for n in range(self.frames)]
        edge = pen.tones.base if pen.paint.color else pen.tones.frame
        under: list[Shape] = []
        over: list[Shape] = [Body("rect", area, Style(None, edge, pen.theme.stroke, pen.dash))]
        if self.frames > 1:
            under, over = _film(frames, rim, bar, pen)
        elif not self._has_border(pen, photo):
            over = []
        elif photo and (self.width or self.height) and not (pen.paint.color or pen.dash):
            over = [Body("rect", area, Style(None, edge, 0.3, mitred=True))]
        size = (area.right + bar, area.bottom + rim)
        if not photo:
            if self.prompt:
                remedy = 'Give it a "file", or name an image model to paint its prompt.'
                message = f"A placeholder stands in for its picture. {remedy}"
                pen.report("empty_slot", "warning", message)
            shapes = (*under, *_scenery(frames, pen), *over)
            return Sketch(*size, shapes, dict.fromkeys(self.parts(), area))
        window = self._window(photo, area)
        marking = Marking(pen, photo, window, area)
        parts = marking.add(self.marks)
        if self.pixel_size:
            marking.scale_bar(self.pixel_size, self.scale_bar)
        self._check(pen, photo, photo.size[0] * window.width, width)

        def fill(box: Rect) -> Marks:
            """Only now, since layout tries many sizes."""
            x, y = box.center_x - size[0] / 2, box.center_y - size[1] / 2
            picture = Image(area, photo.printed(window, area, pen.theme.greyscale))
            return Marks(shapes=tuple(moved(shape, x, y) for shape in (*under, picture)))

        attributes = {"shown": _numbers(window), "levels": _numbers(photo.levels or ())}
        return Sketch(*size, (*over, *marking.shapes), parts, fill, attributes=attributes)

    def _has_border(self, pen: Pen, photo: Photo | None) -> bool:
        if self.border is not None:
            return self.border
        return bool(self.color or self.style_class or pen.dash) or not (photo and photo.is_cut_out)

    def _window(self, photo: Photo, area: Rect) -> Rect:
        """The middle of the crop, in the proportions of the area."""
        crop = Rect(*(self.crop or (0, 0, 1, 1)))
        wide = area.width / area.height * photo.size[1] / photo.size[0]
        width, height = min(crop.width, crop.height * wide), min(crop.height, crop.width / wide)
        return Rect(*(clamp(side, 0, 1) for side in around(*crop.center, width, height)))

    def _check(self, pen: Pen, photo: Photo, pixels: float, width: float) -> None:
        if (dpi := pixels / width * INCH) < _COARSE_DPI and width > 1.5 * SIDE:
            sharp = pixels / _PRINT_DPI * INCH / MILLIMETRE
            pen.report(
                "low_resolution",
                "warning",
                f"It prints at {dpi:.0f} dpi, and journals ask for {_PRINT_DPI}. Use a finer file, "
                f"or make it {sharp:.0f} mm wide.",
            )
        if photo.pages > 1:
            message = f"Only the first of the {photo.pages} pages of {self.file} is shown."
            pen.report("lost_pages", "warning", f"{message} Save the one that you mean.")


def _numbers(values: tuple[float, ...]) -> str:
    return " ".join(f"{round(value, 3) + 0:g}" for value in values)


def _scenery(frames: list[Rect], pen: Pen) -> list[Shape]:
    """Hills, under a sun that moves on from frame to frame."""
    shapes: list[Shape] = []
    hills = {
        pen.tones.token: [(0.3, 1), (0.68, 0.42), (1, 0.8), (1, 1)],
        pen.tones.base: [(0, 1), (0, 0.85), (0.3, 0.54), (0.72, 1)],
    }
    for index, frame in enumerate(frames):
        x, y, width, height = frame.corner_and_size
        sun, along = 0.2 * min(width, height), 0.24 + 0.6 * index / len(frames)
        shapes.append(Body("rect", frame, Style(pen.tones.fill)))
        disc = around(x + along * width, y + 0.25 * height, sun, sun)
        shapes.append(Body("ellipse", disc, Style(WHITE)))
        for color, corners in hills.items():
            outline = polygon((x + a * width, y + b * height) for a, b in corners)
            shapes.append(Path(outline, Style(color)))
    return shapes


def _film(frames: list[Rect], rim: float, bar: float, pen: Pen) -> tuple[list[Shape], list[Shape]]:
    """What lies under the pictures, and what over them."""
    dark = Style(pen.theme.line)
    strip = Rect.sized(0, 0, frames[-1].right + bar, frames[-1].bottom + rim)
    bars = [Body("rect", around(f.left, f.center_y, bar, f.height + 1), dark) for f in frames[1:]]
    count = round(strip.width / 4)
    holes = [
        Body("rect", around((index + 0.5) * strip.width / count, y, 1.8, 0.42 * rim), Style(WHITE))
        for index in range(count)
        for y in (rim / 2, strip.bottom - rim / 2)
    ]
    return [Body("rounded", strip, dark, 1)], [*bars, *holes]
