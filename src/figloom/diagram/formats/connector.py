"""A scene's edges as editors see them: lines with heads, attached at their ends."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from figloom.core.frozen import frozen
from figloom.core.geometry import Point, Rect, SideName
from figloom.diagram.formats.pieces import NEAR, Assembly, Piece
from figloom.diagram.scene.paths import points_of, side_middle, towards
from figloom.diagram.scene.shapes import Body, Path, SceneEdge, Style
from figloom.diagram.scene.tracing import heading

_BAR_AIR = 2.0
"""A bar that touches the edge of a box cannot be told from it."""


class Attachment(NamedTuple):
    element: Assembly | None
    """None for a free end, or one on another arrow."""
    piece: Piece | None
    """The body or cell that it meets. Without one, it meets the element as a whole."""
    point: Point
    side: SideName

    @property
    def box(self) -> Rect:
        """What it is attached to."""
        if self.piece:
            return self.piece.box
        return self.element.node.box if self.element else Rect.at(self.point)


@frozen
class Connector:
    edge: SceneEdge
    source: Attachment
    target: Attachment
    points: tuple[Point, ...]
    style: Style

    @property
    def is_curved(self) -> bool:
        return self.edge.route == "curve"

    @property
    def is_square(self) -> bool:
        """Whether it runs only across and down."""
        steps = (min(abs(a.x - b.x), abs(a.y - b.y)) for a, b in pairwise(self.points))
        return not self.is_curved and max(steps) < NEAR

    @property
    def radius(self) -> float:
        """Of its bends."""
        line = self.edge.shapes[0]
        if self.is_curved or not isinstance(line, Path):
            return 0
        bends = (
            math.dist(before.points[-1], bend.points[-1]) / math.sqrt(2)
            for before, bend in pairwise(line.segments)
            if bend.verb == "C"
        )
        return max(bends, default=0)


def connector_of(edge: SceneEdge, elements: Mapping[str, Assembly]) -> Connector:
    points = list(edge.points) if edge.route == "curve" else _corners(edge.points)
    style = edge.style
    if edge.route == "block" and isinstance(outline := edge.shapes[0], Path):
        points, style = _as_thick_line(points, outline, edge)
    for head, end, before in zip(edge.heads, (0, -1), (1, -2), strict=True):
        if head and head.kind == "bar":
            points[end] = towards(points[end], points[before], _BAR_AIR)
    source = _end(elements.get(edge.source), points)
    target = _end(elements.get(edge.target), points[::-1])
    return Connector(edge, source, target, tuple(points), style)


def _corners(points: Sequence[Point]) -> list[Point]:
    kept = [points[0]]
    for point, after in pairwise(points[1:]):
        detour = math.dist(kept[-1], point) + math.dist(point, after) - math.dist(kept[-1], after)
        if detour > 1e-3:
            kept.append(point)
    return [*kept, points[-1]]


def _as_thick_line(
    points: Sequence[Point], outline: Path, edge: SceneEdge
) -> tuple[list[Point], Style]:
    """Editors attach lines, not outlines, so a block arrow becomes a line as wide as its shaft."""
    vertices, line = points_of(outline.segments), list(points)
    for end, before in ((0, 1), (-1, -2)):
        x, y = points[end]
        unit = towards((0, 0), (points[before].x - x, points[before].y - y), 1)
        air = min(abs((vertex.x - x) * unit.x + (vertex.y - y) * unit.y) for vertex in vertices)
        line[end] = towards(points[end], points[before], air)
    # The outline starts on one side of the shaft, and comes back along the other.
    shaft = math.dist(vertices[0], vertices[-4 if edge.heads[0] else -1])
    return line, Style(None, outline.style.fill, shaft, outline.style.dash)


def _end(element: Assembly | None, points: Sequence[Point]) -> Attachment:
    point, side = points[0], heading(points)
    if element is None:
        return Attachment(None, None, point, side)
    if element.body or math.dist(point, side_middle(element.node.box, side)) < NEAR:
        return Attachment(element, element.body, point, side)
    cells = (
        piece
        for piece in element.pieces
        if isinstance(piece.shape, Body)
        and piece.box in element.node.parts.values()
        and piece.box.grown(NEAR).holds(point)
    )
    return Attachment(element, next(cells, None), point, side)
