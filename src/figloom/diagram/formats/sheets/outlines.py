"""Editors' shapes that no box has, as paths in a unit square, and shapes that are turned."""

import math
from collections.abc import Iterable

from fontTools.misc.transform import Transform

from figloom.core.geometry import Pair, Rect
from figloom.diagram.formats.sheets.sheet import Link, Shape
from figloom.diagram.scene.paths import parse_path
from figloom.diagram.scene.shapes import BodyShape

OUTLINES = {
    "triangle": "M0 1L.5 0L1 1Z",
    "wedge": "M0 0L1 .5L0 1Z",
    "corner": "M0 0L1 1L0 1Z",
    "parallelogram": "M.2 0L1 0L.8 1L0 1Z",
    "chevron": "M0 0L.8 0L1 .5L.8 1L0 1L.2 .5Z",
    "signpost": "M0 0L.8 0L1 .5L.8 1L0 1Z",
    "cube": "M0 .2L.2 0L1 0L1 .8L.8 1L0 1ZM0 .2L.8 .2L1 0M.8 .2L.8 1",
    "plus": "M.4 0L.6 0L.6 .4L1 .4L1 .6L.6 .6L.6 1L.4 1L.4 .6L0 .6L0 .4L.4 .4Z",
    "left brace": "M1 0C0 0 1 .5 0 .5C1 .5 0 1 1 1",
    "right brace": "M0 0C1 0 0 .5 1 .5C0 .5 1 1 0 1",
    "left bracket": "M1 0L0 0L0 1L1 1",
    "right bracket": "M0 0L1 0L1 1L0 1",
    "person": "M.5 0C.85 0 .85 .25 .5 .25C.15 .25 .15 0 .5 0ZM.5 .25L.5 .67M0 .33L1 .33M.5 .67"
    "L0 1M.5 .67L1 1",
    "arrow": "M0 .28L.6 .28L.6 0L1 .5L.6 1L.6 .72L0 .72Z",
    "double arrow": "M0 .5L.3 0L.3 .28L.7 .28L.7 0L1 .5L.7 1L.7 .72L.3 .72L.3 1Z",
    "star4": "M.5 0L.59 .41L1 .5L.59 .59L.5 1L.41 .59L0 .5L.41 .41Z",
    "star5": "M.5 0L.62 .38L1 .38L.69 .62L.81 1L.5 .76L.19 1L.31 .62L0 .38L.38 .38Z",
    "cloud": "M.2 .85C-.05 .85 -.05 .42 .2 .42C.18 .05 .55 0 .63 .26C.8 .14 .92 .3 .85 .48"
    "C1.07 .52 1.03 .85 .82 .85Z",
    "rect": "M0 0L1 0L1 1L0 1Z",
}
_TRAPEZOIDS: tuple[BodyShape, ...] = (
    *("trapezoid-up", "trapezoid-right", "trapezoid-down", "trapezoid-left"),
)
Outline = tuple[tuple[str, tuple[Pair, ...]], ...]


def outline_of(name: str) -> Outline:
    return tuple(parse_path(OUTLINES[name]))


def frame(box: Rect, degrees: float = 0, flips: tuple[bool, bool] = (False, False)) -> Transform:
    """From the unit square to a box that is flipped, and then turned about its centre."""
    width, height = (box.size(axis) * (-1 if flips[axis] else 1) for axis in (0, 1))
    turned = Transform().translate(*box.center).rotate(math.radians(degrees))
    return turned.scale(width, height).translate(-0.5, -0.5)


def through(matrix: Transform, points: Iterable[Pair]) -> tuple[Pair, ...]:
    return tuple(matrix.transformPoints(list(points)))


def set_down(shape: Shape, matrix: Transform) -> None:
    """Gives a shape its box. Boxes stand upright, so only a path keeps a slant."""
    box = Rect.bounding(through(matrix, Rect(0, 0, 1, 1).corners))
    angle = math.degrees(math.atan2(-matrix.yx, matrix.yy))
    quarters = round(angle / 90)
    if abs(angle - 90 * quarters) > 2:
        if shape.form == "rect" and not shape.words:
            shape.form, shape.outline = "path", outline_of("rect")
        if shape.form != "path":
            sides = math.hypot(matrix.xx, matrix.xy), math.hypot(matrix.yx, matrix.yy)
            width, height = sides[::-1] if quarters % 2 else sides
            box = Rect.sized(box.center_x - width / 2, box.center_y - height / 2, width, height)
            shape.traits["rotation"] = f"{angle:.0f}"
    if shape.form in _TRAPEZOIDS:
        shape.form = _TRAPEZOIDS[(_TRAPEZOIDS.index(shape.form) + quarters) % 4]
    unit = Transform().scale(1 / (box.width or 1), 1 / (box.height or 1))
    within = unit.translate(-box.left, -box.top).transform(matrix)
    shape.outline = tuple((verb, through(within, points)) for verb, points in shape.outline)
    shape.box = box


def as_line(shape: Shape, matrix: Transform, heads: tuple[bool, bool]) -> Link:
    """A line or block arrow that an editor keeps as a shape, and that runs from left to right."""
    link = shape.as_link()
    link.points = through(matrix, [(0, 0.5), (1, 0.5)])
    if any(heads):
        link.heads = ("arrow" if heads[0] else None, "arrow" if heads[1] else None)
        link.stroke = shape.fill if shape.fill not in (None, "#ffffff") else shape.stroke
        link.style, link.line_width = "block", math.hypot(matrix.yx, matrix.yy) / 2
        shape.form, shape.outline = "path", outline_of("double arrow" if all(heads) else "arrow")
        set_down(shape, matrix)
        link.body = shape
    return link
