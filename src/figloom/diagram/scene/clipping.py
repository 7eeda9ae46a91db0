"""Cuts shapes to an outline.

What is left is ordinary shapes. So formats that cannot clip show the same picture, checks see what
a reader sees, and no file holds what was cut away.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import pyclipper

from figloom.core.geometry import Pair, Rect
from figloom.core.pictures import Picture
from figloom.diagram.scene.outlines import outline
from figloom.diagram.scene.paths import flattened, points_of, polygon, polyline
from figloom.diagram.scene.shapes import Body, Image, Path, Segment, Shape, Style, Text

_GRID = 1000
"""Clipper counts in whole numbers, this many to a point."""
_STEPS = 24
_SPILL = 0.05
_THICK = 2.0
"""A line at least this wide is cut as an area. Of a thinner one, the ends are not noticed."""
_CAPS = {
    "round": pyclipper.ET_OPENROUND,
    "butt": pyclipper.ET_OPENBUTT,
    "square": pyclipper.ET_OPENSQUARE,
}
_Lines = list[list[tuple[int, int]]]


class Window:
    def __init__(self, segments: Sequence[Segment]) -> None:
        self._areas: _Lines = pyclipper.SimplifyPolygons(_lines(segments), pyclipper.PFT_NONZERO)
        self._box = Rect.bounding([p for area in self._areas for p in _points(area)] or [(0, 0)])
        filled = abs(sum(map(pyclipper.Area, self._areas))) / _GRID**2
        self._is_box = filled > 0.9999 * self._box.area

    def cut(self, shapes: Iterable[Shape]) -> list[Shape]:
        """A shape that lies inside stays as it is. Words stay whole if their middle is inside."""
        return [piece for shape in shapes for piece in self._pieces(shape)] if self._areas else []

    def _pieces(self, shape: Shape) -> Iterator[Shape]:
        if isinstance(shape, Text):
            x, y = shape.box.center
            if self._left_of([[(round(x * _GRID) + n, round(y * _GRID)) for n in (0, 9)]], False):
                yield shape
            return
        if isinstance(shape, Image):
            yield from self._picture(shape)
            return
        segments, style = outline(shape) if isinstance(shape, Body) else shape.segments, shape.style
        reach = Rect.bounding(points_of(segments))
        is_thick = bool(style.stroke) and style.width >= _THICK and not style.dash
        if self._is_box and self._box.grown(_SPILL - is_thick * style.width / 2).contains(reach):
            yield shape
        elif self._box.grown(style.width / 2 + _SPILL).overlaps(reach):
            lines = _lines(segments)
            band = _band(lines, style) if is_thick else []
            spilt = (
                style.fill and self._left_of(lines, True, pyclipper.CT_DIFFERENCE)
            ) or self._left_of(band or lines, bool(band), pyclipper.CT_DIFFERENCE)
            yield from self._remains(lines, band, style) if spilt else [shape]

    def _remains(self, lines: _Lines, band: _Lines, style: Style) -> Iterator[Path]:
        if style.fill and (areas := self._left_of(lines, True)):
            yield Path(_filled(areas), replace(style, stroke=None, width=0.0))
        if band and (areas := self._left_of(band, True)):
            yield Path(_filled(areas), Style(style.stroke, opacity=style.opacity))
        elif style.stroke and not band and (strokes := self._left_of(lines, False)):
            segments = tuple(step for line in strokes for step in polyline(_points(line)))
            yield Path(segments, replace(style, fill=None, gradient=None))

    def _left_of(
        self, lines: _Lines, are_areas: bool, operation: int = pyclipper.CT_INTERSECTION
    ) -> _Lines:
        clipper = pyclipper.Pyclipper()
        clipper.AddPaths(self._areas, pyclipper.PT_CLIP, True)
        try:
            clipper.AddPaths(lines, pyclipper.PT_SUBJECT, are_areas)
        except pyclipper.ClipperException:  # None of them has any extent.
            return []
        tree = clipper.Execute2(operation, pyclipper.PFT_NONZERO, pyclipper.PFT_NONZERO)
        return list(pyclipper.PolyTreeToPaths(tree))

    def _picture(self, image: Image) -> Iterator[Image]:
        from PIL import Image as Bitmap
        from PIL import ImageChops, ImageDraw

        box = image.box
        if self._is_box and self._box.grown(0.5).contains(box):
            yield image
            return
        kept = box.clipped(self._box)
        if min(kept.width, kept.height) <= 0:
            return
        bitmap = image.picture.open()
        across, down = bitmap.width / box.width, bitmap.height / box.height
        left, top, right, bottom = kept.moved((-box.left, -box.top))
        size = (max(round(kept.width * across), 1), max(round(kept.height * down), 1))
        crop = (left * across, top * down, right * across, bottom * down)
        bitmap = bitmap.convert("RGBA").transform(size, Bitmap.Transform.EXTENT, crop)
        if not self._is_box:
            mask = Bitmap.new("L", size)
            for area in sorted(self._areas, key=lambda area: -abs(pyclipper.Area(area))):
                corners = [
                    ((x - kept.left) * across, (y - kept.top) * down) for x, y in _points(area)
                ]
                ImageDraw.Draw(mask).polygon(corners, fill=255 * pyclipper.Orientation(area))
            bitmap.putalpha(ImageChops.multiply(bitmap.getchannel("A"), mask))
        yield Image(kept, Picture.encode(bitmap))


def without_overlaps(segments: Sequence[Segment]) -> tuple[Segment, ...]:
    """What the even-odd rule fills, as an outline that every rule fills alike."""
    return _filled(pyclipper.SimplifyPolygons(_lines(segments), pyclipper.PFT_EVENODD))


def united(segments: Sequence[Segment]) -> tuple[Segment, ...]:
    """One outline around several that overlap."""
    areas = [line if pyclipper.Orientation(line) else line[::-1] for line in _lines(segments)]
    return _filled(pyclipper.SimplifyPolygons(areas, pyclipper.PFT_NONZERO))


def _band(lines: _Lines, style: Style) -> _Lines:
    widener = pyclipper.PyclipperOffset(4, _GRID / 50)
    join = pyclipper.JT_MITER if style.mitred else pyclipper.JT_ROUND
    for line in lines:
        widener.AddPath(
            line, join, pyclipper.ET_CLOSEDLINE if line[0] == line[-1] else _CAPS[style.cap]
        )
    return list(widener.Execute(style.width / 2 * _GRID))


def _lines(segments: Sequence[Segment]) -> _Lines:
    lines = flattened(segments, _STEPS)
    return [[(round(x * _GRID), round(y * _GRID)) for x, y in line] for line in lines if line]


def _points(line: Iterable[tuple[int, int]]) -> list[Pair]:
    return [(x / _GRID, y / _GRID) for x, y in line]


def _filled(areas: _Lines) -> tuple[Segment, ...]:
    return tuple(segment for area in areas for segment in polygon(_points(area)))
