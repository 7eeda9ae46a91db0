"""Lines with heads, for edges and for the links inside a glyph."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from figloom.core.facts import Scalar
from figloom.core.geometry import Pair, Point
from figloom.diagram.scene.outlines import outline
from figloom.diagram.scene.paths import (
    around,
    curve,
    points_of,
    polygon,
    polyline,
    rounded_line,
    towards,
)
from figloom.diagram.scene.shapes import Body, Head, Heads, HeadShape, Path, Segment, Style
from figloom.style.theme import Theme

_PROPORTIONS = {
    "triangle": (1.0, 0.76),
    "dart": (1.0, 0.76),
    "open": (1.0, 1.0),
    "bar": (0.25, 1.6),
    "dot": (0.85, 0.85),
    "diamond": (1.5, 0.9),
}
"""The length and width of each head, where a plain arrowhead is 1 long."""


class EdgeLook(NamedTuple):
    style: Style
    heads: Heads
    thickness: float
    """For a block arrow, that of its heads."""
    attributes: Mapping[str, Scalar]


def head_of(shape: HeadShape | None, size: float, theme: Theme) -> Head | None:
    if shape is None:
        return None
    kind = theme.arrowhead if shape == "arrow" else shape
    length, width = _PROPORTIONS[kind]
    return Head(kind, length * size, width * size)


def arrow(
    points: Sequence[Point], style: Style, heads: Heads, radius: float = 0.0, curved: bool = False
) -> tuple[Path, ...]:
    """The line, then its heads. Curved points are a start and three for each cubic piece."""
    line, tips = list(points), []
    for head, end, before in ((heads[1], -1, -2), (heads[0], 0, 1)):
        if head:
            is_stroked = head.kind == "open"
            inset = max(0.5, style.width / 2 * is_stroked)
            tips.append(_head(head, towards(line[end], line[before], inset), line[before], style))
            # The line stops inside a closed head, so that it does not blunt the tip.
            cut = inset + 0.3 if is_stroked else 0.75 * head.length
            cut = max(cut, 0.5 + style.width / 2) if head.kind == "bar" else cut
            reach = min(cut, math.dist(line[end], line[before]))
            line[end] = towards(line[end], line[before], reach)
    return (Path(curve(line) if curved else rounded_line(line, radius), style), *tips)


def with_heads(path: Path, heads: Heads) -> tuple[Path, ...]:
    """Any open path as an arrow."""
    segments, tips = list(path.segments), []
    points = points_of(segments)
    for head, index, line in ((heads[1], -1, points[::-1]), (heads[0], 0, points)):
        before = next((point for point in line if math.dist(point, line[0]) > 0.01), None)
        if head and before and segments[index].points:
            shaft, tip = arrow([towards(line[0], before, 99), line[0]], path.style, (None, head))
            cut = min(math.dist(shaft.segments[-1].points[0], line[0]), math.dist(before, line[0]))
            verb, own = segments[index]
            segments[index] = Segment(verb, (*own[:-1], towards(line[0], before, cut)))
            tips.append(Path(tip.segments, replace(tip.style, opacity=path.style.opacity)))
    return (Path(tuple(segments), path.style), *tips)


def _head(head: Head, tip: Point, before: Point, style: Style) -> Path:
    back = towards((0, 0), (before.x - tip.x, before.y - tip.y), 1)

    def at(behind: float, aside: float) -> Pair:
        """In shares of the head's length and width."""
        along, across = behind * head.length, aside * head.width
        return tip.x + back.x * along + back.y * across, tip.y + back.y * along - back.x * across

    solid, barbs = Style(style.stroke, style.stroke, 0.3), [at(1, 0.5), tip, at(1, -0.5)]
    match head.kind:
        case "open":
            return Path(polyline(barbs), replace(style, dash=()))
        case "dot":
            disc = Body("ellipse", around(*at(0.5, 0), head.length, head.length), solid)
            return Path(outline(disc), solid)
        case "bar":
            corners = [at(0, 0.5), at(0, -0.5), at(1, -0.5), at(1, 0.5)]
        case "diamond":
            corners = [at(0.5, 0.5), tip, at(0.5, -0.5), at(1, 0)]
        case _:
            corners = [*barbs, at(0.78, 0)] if head.kind == "dart" else barbs
    return Path(polygon(corners), solid)


def block_heads(shapes: Sequence[HeadShape | None], thickness: float) -> Heads:
    """A block arrow has one form of head."""
    start, end = (shape and Head("triangle", 0.62 * thickness, thickness) for shape in shapes)
    return start, end


def block_arrow(
    points: Sequence[Point], style: Style, heads: Heads, thickness: float, wobble: float = 0.0
) -> Path:
    """One outline around a polyline. The thickness is that of the heads."""
    line = list(points)
    length = math.dist(line[0], line[-1])
    # A straight one marks a step, and would be a heavy bar if it filled a wide gap.
    spare = (length - 2.2 * thickness) / 2 if len(line) == 2 and length < 8 * thickness else 0
    air = max(min(1.5 + 1.2 * wobble, length / 8 + wobble), spare)
    if len(line) == 2:  # In a narrow gap it keeps an arrow's proportions.
        thickness = min(thickness, max(length - 2 * air, 0.4 * thickness))
    line[0], line[-1] = towards(line[0], line[1], air), towards(line[-1], line[-2], air)
    tips = {0: line[0], -1: line[-1]}
    headed = [end for end in (-1, 0) if heads[end]]
    for end in headed:
        before = line[1 if end == 0 else -2]
        head = min(0.62 * thickness, 0.6 * math.dist(line[end], before))
        line[end] = towards(line[end], before, head)
    left, right = _offset(line, thickness / 4), _offset(line, -thickness / 4)
    wide_left, wide_right = _offset(line, thickness / 2), _offset(line, -thickness / 2)
    front = [wide_left[-1], tips[-1], wide_right[-1]] if -1 in headed else []
    back = [wide_right[0], tips[0], wide_left[0]] if 0 in headed else []
    return Path(polygon([*left, *front, *right[::-1], *back]), style)


def _offset(line: Sequence[Point], distance: float) -> list[Point]:
    normals = [towards((0, 0), (b.y - a.y, a.x - b.x), 1) for a, b in pairwise(line)]
    points = []
    for point, (a, b) in zip(line, pairwise([normals[0], *normals, normals[-1]]), strict=True):
        mitre = distance / max(1 + a.x * b.x + a.y * b.y, 0.3)
        points.append(Point(point.x + (a.x + b.x) * mitre, point.y + (a.y + b.y) * mitre))
    return points
