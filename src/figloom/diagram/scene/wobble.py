"""Redraws a scene's outlines as a hand would. Words, pictures and boxes stay where they are.

All of an element is bent by one smooth field, so what met before still meets: a line and its head,
a panel and its title band.
"""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from fontTools.misc.bezierTools import splitCubicAtT

from figloom.core.geometry import Pair, Point, between
from figloom.diagram.scene.outlines import detail_path, outline
from figloom.diagram.scene.paths import CLOSE, length_of
from figloom.diagram.scene.shapes import Body, Path, Scene, SceneNode, Segment, Shape

_WAVES = ((120.0, 0.56), (50.0, 0.35), (21.0, 0.09))
"""Length in points and share of the wobble. Long ones dominate, since short ones look shaky."""
_PIECE = 8.0
"""The longest curve that can follow the shortest wave."""
_MOST_PIECES = 200
_STEADIER = 0.4
"""The share of the wobble for arrows and overlays, which must still meet or clear their nodes."""


class _Hand:
    def __init__(self, seed: str, origin: Point, wobble: float) -> None:
        """The field starts at the origin, so an element that only moves keeps its look."""
        chance = random.Random(seed).random
        self.origin = origin
        self.waves = [
            [
                (math.tau / length / (0.8 + 0.4 * chance()), math.tau * chance(), wobble * share)
                for length, share in _WAVES
            ]
            for _axis in "xy"
        ]

    def _bent(self, point: Sequence[float]) -> Point:
        x, y = point[0] - self.origin.x, point[1] - self.origin.y
        # The waves run askew, so that opposite sides of a box do not bend alike.
        dx, dy = (
            sum([reach * math.sin(rate * along + phase) for rate, phase, reach in waves])
            for waves, along in zip(self.waves, (y + 0.6 * x, x - 0.6 * y), strict=True)
        )
        return Point(point[0] + dx, point[1] + dy)

    def _handle(self, anchor: Sequence[float], handle: Sequence[float]) -> Point:
        """Along the bent tangent, so that pieces join without a kink."""
        near = [a + (h - a) / 100 for a, h in zip(anchor, handle, strict=True)]
        (x, y), (near_x, near_y) = self._bent(anchor), self._bent(near)
        return Point(x + (near_x - x) * 100, y + (near_y - y) * 100)

    def _curve(self, *points: Pair) -> Iterator[Segment]:
        count = min(math.ceil(length_of(points) / _PIECE), _MOST_PIECES)
        for a, b, c, d in splitCubicAtT(*points, *(step / count for step in range(1, count))):
            yield Segment("C", (self._handle(a, b), self._handle(d, c), self._bent(d)))

    def redrawn(self, shape: Shape) -> Shape:
        return self._path(shape) if isinstance(shape, Path) else shape

    def _path(self, path: Path) -> Path:
        segments: list[Segment] = []
        start = here = self.origin
        for verb, points in path.segments:
            end = points[-1] if points else start
            if verb == "M":
                start = end
                segments.append(Segment("M", (self._bent(end),)))
            else:
                handles = points[:2] if verb == "C" else [between(here, end, n / 3) for n in (1, 2)]
                segments.extend(self._curve(here, *handles, end))
            if verb == "Z":
                segments.append(CLOSE)
            here = end
        return Path(tuple(segments), path.style)


def hand_drawn(scene: Scene) -> Scene:
    """For painting only: its bodies have become paths."""
    if not scene.wobble:
        return scene
    # Arrows share a field, or those that share a trunk would split it.
    arrows = _Hand("arrows", Point(0, 0), _STEADIER * scene.wobble)
    return replace(
        scene,
        nodes=tuple(_node(node, scene.wobble) for node in scene.nodes),
        overlays=tuple(_node(node, _STEADIER * scene.wobble) for node in scene.overlays),
        edges=tuple(
            replace(edge, shapes=tuple(map(arrows.redrawn, edge.shapes))) for edge in scene.edges
        ),
        wobble=0.0,
    )


def _node(node: SceneNode, wobble: float) -> SceneNode:
    if node.kind == "panel":  # A plot's lines are data.
        return node
    hand = _Hand(node.id, Point(node.box.left, node.box.top), wobble)
    shapes: list[Shape] = []
    for shape in node.painted():
        if not isinstance(shape, Body):
            shapes.append(hand.redrawn(shape))
            continue
        shapes.append(hand.redrawn(Path(outline(shape), shape.style)))
        if lines := detail_path(shape):
            shapes.append(hand.redrawn(lines))
    return replace(node, behind=(), body=None, shapes=tuple(shapes), label=None)
