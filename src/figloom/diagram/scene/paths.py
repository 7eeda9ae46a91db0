"""Building and moving the shapes of a scene."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar, cast

from fontTools.misc.transform import Transform
from fontTools.pens.basePen import BasePen

from figloom.core.geometry import Pair, Point, Rect, SideName, between
from figloom.diagram.scene.shapes import Body, Image, Path, Segment, Shape, Text

AnyShape = TypeVar("AnyShape", bound=Shape)
AnyPair = TypeVar("AnyPair", bound=Pair)

ARC_HANDLE = 0.5523
"""The length of the handles with which a cubic curve follows a quarter circle of radius 1."""
CLOSE = Segment("Z")


class SegmentPen(BasePen):  # type: ignore[misc]
    """Collects what fontTools or HarfBuzz draws."""

    def __init__(self) -> None:
        super().__init__()
        self.segments: list[Segment] = []

    def _moveTo(self, point: Pair) -> None:
        self.segments.append(Segment("M", (Point(*point),)))

    def _lineTo(self, point: Pair) -> None:
        self.segments.append(line_to(point))

    def _curveToOne(self, *points: Pair) -> None:
        self.segments.append(Segment("C", tuple(Point(*point) for point in points)))

    def _closePath(self) -> None:
        self.segments.append(CLOSE)


def parse_path(data: str) -> tuple[Segment, ...]:
    from fontTools.svgLib.path import parse_path as draw_path

    pen = SegmentPen()
    draw_path(data, pen)
    return tuple(pen.segments)


def line_to(point: Pair) -> Segment:
    return Segment("L", (Point(*point),))


def polyline(points: Iterable[Pair]) -> tuple[Segment, ...]:
    return tuple(
        Segment("L" if index else "M", (Point(*point),)) for index, point in enumerate(points)
    )


def polygon(points: Iterable[Pair]) -> tuple[Segment, ...]:
    return (*polyline(points), CLOSE)


def curve(controls: Sequence[Point]) -> tuple[Segment, ...]:
    """From a start, and three points for each cubic piece."""
    pieces = (Segment("C", tuple(piece[1:])) for piece in cubics(controls))
    return (*polyline(controls[:1]), *pieces)


def points_of(segments: Iterable[Segment]) -> list[Point]:
    """With the handles of its curves."""
    return [point for _, points in segments for point in points]


def length_of(line: Sequence[Pair]) -> float:
    return sum(map(math.dist, line, line[1:]))


def point_along(line: Sequence[Pair], share: float) -> Pair:
    left = share * length_of(line)
    for a, b in pairwise(line):
        if left <= (length := math.dist(a, b)):
            return between(a, b, left / (length or 1))
        left -= length
    return line[-1]


def towards(start: Pair, end: Pair, distance: float) -> Point:
    share = distance / (math.dist(start, end) or 1)
    return Point(start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share)


def rounded_line(points: Sequence[Pair], radius: float) -> tuple[Segment, ...]:
    """A polyline whose bends are rounded. Neighbouring bends share the piece between them."""
    segments = [Segment("M", (Point(*points[0]),))]
    for index in range(1, len(points) - 1):
        before, corner, after = points[index - 1 : index + 2]
        room_before = math.dist(before, corner) / (1 if index == 1 else 2)
        room_after = math.dist(corner, after) / (1 if index == len(points) - 2 else 2)
        reach = min(radius, room_before, room_after)
        handle = reach * (1 - ARC_HANDLE)
        handles = (towards(corner, before, handle), towards(corner, after, handle))
        segments.append(Segment("L", (towards(corner, before, reach),)))
        segments.append(Segment("C", (*handles, towards(corner, after, reach))))
    return (*segments, line_to(points[-1]))


def rounded_polygon(points: Sequence[Pair], radius: float) -> tuple[Segment, ...]:
    if not radius:
        return polygon(points)
    seam = towards(points[-1], points[0], math.dist(points[-1], points[0]) / 2)
    return (*rounded_line([seam, *points, seam], radius), CLOSE)


def smooth_line(points: Sequence[Pair]) -> tuple[Segment, ...]:
    """A Catmull-Rom curve through the points."""
    padded = [points[0], *points, points[-1]]
    segments = [Segment("M", (Point(*points[0]),))]
    for a, b, c, d in zip(padded, padded[1:], padded[2:], padded[3:], strict=False):
        leaving = Point(b[0] + (c[0] - a[0]) / 6, b[1] + (c[1] - a[1]) / 6)
        arriving = Point(c[0] - (d[0] - b[0]) / 6, c[1] - (d[1] - b[1]) / 6)
        segments.append(Segment("C", (leaving, arriving, Point(*c))))
    return tuple(segments)


def along_cubic(a: Pair, b: Pair, c: Pair, d: Pair, steps: int) -> list[Point]:
    """Points on a curve, without its start."""
    points = []
    for t in (step / steps for step in range(1, steps + 1)):
        wa, wb, wc, wd = (1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3
        x = wa * a[0] + wb * b[0] + wc * c[0] + wd * d[0]
        points.append(Point(x, wa * a[1] + wb * b[1] + wc * c[1] + wd * d[1]))
    return points


def cubics(controls: Sequence[AnyPair]) -> list[Sequence[AnyPair]]:
    """The four points of each piece, from a start and three for each."""
    return [controls[at : at + 4] for at in range(0, len(controls) - 1, 3)]


def along_curve(controls: Sequence[Pair], steps: int) -> list[Point]:
    """Points on a curve, with this many steps to each of its cubic pieces."""
    pieces = (along_cubic(a, b, c, d, steps) for a, b, c, d in cubics(controls))
    return [Point(*controls[0]), *(point for piece in pieces for point in piece)]


def flattened(segments: Iterable[Segment], steps: int = 10) -> list[list[Pair]]:
    """Each stroke of a path as short straight steps, with this many to a curve."""
    lines: list[list[Pair]] = []
    for verb, points in segments:
        if verb == "M" or not lines:
            lines.append([*points[-1:]])
        elif verb == "C":
            lines[-1] += along_cubic(lines[-1][-1], points[0], points[1], points[2], steps)
        else:
            lines[-1] += points or lines[-1][:1]
    return lines


def placed(
    segments: Iterable[Segment], x: float, y: float, scale: float = 1.0, y_scale: float = 0.0
) -> tuple[Segment, ...]:
    y_scale = y_scale or scale
    return tuple(
        Segment(verb, tuple([Point(x + px * scale, y + py * y_scale) for px, py in points]))
        for verb, points in segments
    )


def transformed(segments: Iterable[Segment], transform: Transform) -> tuple[Segment, ...]:
    a, b, c, d, e, f = transform
    return tuple(
        Segment(verb, tuple([Point(a * x + c * y + e, b * x + d * y + f) for x, y in points]))
        for verb, points in segments
    )


def rectangle(box: Rect) -> tuple[Segment, ...]:
    return polygon(box.corners)


def bounds(shape: Shape) -> Rect:
    """Without the width of its line."""
    if not isinstance(shape, Path):
        return shape.reach if isinstance(shape, Text) else shape.box
    ends = Rect.bounding([points[-1] for _, points in shape.segments if points])
    left, top, right, bottom = ends.grown(1e-4)
    handles = (point for _, points in shape.segments for point in points[:-1])
    if all(left <= x <= right and top <= y <= bottom for x, y in handles):  # As a circle's are.
        return ends
    return Rect.bounding([point for line in flattened(shape.segments) for point in line])


def around(x: float, y: float, width: float, height: float) -> Rect:
    return Rect(x - width / 2, y - height / 2, x + width / 2, y + height / 2)


def side_middle(box: Rect, side: SideName) -> Point:
    x = {"left": box.left, "right": box.right}.get(side, box.center_x)
    return Point(x, {"top": box.top, "bottom": box.bottom}.get(side, box.center_y))


def moved(shape: AnyShape, x: float, y: float) -> AnyShape:
    result: Shape
    if isinstance(shape, Body):
        result = Body(shape.shape, shape.box.moved((x, y)), shape.style, shape.radius)
    elif isinstance(shape, Path):
        style = shape.style
        if gradient := style.gradient:
            *linear, across, down = gradient.matrix
            gradient = gradient._replace(matrix=(*linear, across + x, down + y))
            style = replace(style, gradient=gradient)
        result = Path(placed(shape.segments, x, y), style)
    elif isinstance(shape, Text):
        result = shape.at(shape.box.left + x, shape.box.top + y)
    else:
        result = Image(shape.box.moved((x, y)), shape.picture)
    return cast(AnyShape, result)
