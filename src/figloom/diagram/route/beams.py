"""Overlays in their places. A zoom's lines run where they must, behind what is in their way."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import dist

from figloom.core.geometry import Pair, Rect, between
from figloom.diagram.elements.overlays import draw_overlay
from figloom.diagram.fields import OPEN_KINDS
from figloom.diagram.layout.layout import Layout
from figloom.diagram.route.ink import Ink, ink_of
from figloom.diagram.scene.paths import polyline
from figloom.diagram.scene.shapes import Path, SceneEdge, SceneNode, Shape, Text
from figloom.diagram.spec.document import Group

_AIR = 1.0
_Obstacle = tuple[Rect, Ink | None]


def draw_overlays(layout: Layout) -> tuple[SceneNode, ...]:
    drawn = []
    for overlay in layout.document.overlays:
        if overlay.kind == "zoom":
            small, large = overlay.of
            rects = [_facing(layout, small, large), _facing(layout, large, small)]
        else:
            rects = [layout.outer_rect(reference) for reference in overlay.of]
        wire = layout.wiring.wires.get(overlay.id)
        drawn.append(draw_overlay(overlay, rects, layout.context, wire.axis if wire else None))
    return tuple(drawn)


def _facing(layout: Layout, reference: str, other: str) -> Rect:
    """A body, with any caption that lies between it and the other, for a beam to start beyond."""
    body, goal = layout.rect_of(reference), layout.rect_of(other)
    sprite = layout.sprites.get(reference)
    captions = sprite.captions(body) if sprite else {}
    if "bottom" in captions and goal.top > body.bottom:
        return body._replace(bottom=captions["bottom"].bottom)
    if "top" in captions and goal.bottom < body.top:
        return body._replace(top=captions["top"].top)
    return body


def beam_lines(overlay: SceneNode) -> list[tuple[Pair, Pair]]:
    if overlay.kind != "zoom":
        return []
    return [line for shape in overlay.shapes for line in _lines(shape)]


def behind(
    overlays: Sequence[SceneNode],
    layout: Layout,
    nodes: Sequence[SceneNode],
    edges: Sequence[SceneEdge],
) -> tuple[SceneNode, ...]:
    """With the lines of each zoom broken where they pass a leaf or words."""
    if not any(overlay.kind == "zoom" for overlay in overlays):
        return tuple(overlays)
    described = layout.document.nodes
    leaves = (node for node in nodes if not isinstance(described[node.id], Group))
    solids = (node for node in leaves if node.kind not in (*OPEN_KINDS, "text"))
    bodies = [(node.box, ink_of(node.id, layout)) for node in solids]
    words = [
        *(_lettered(text) for node in nodes for text in node.texts),
        *(node.badge for node in nodes if node.badge),
        *(_lettered(edge.label) for edge in edges if edge.label),
    ]
    obstacles: list[_Obstacle] = [*bodies, *((box, None) for box in words)]
    return tuple(_broken(each, obstacles) if each.kind == "zoom" else each for each in overlays)


def _lettered(text: Text) -> Rect:
    """A line that only grazes the air around words would seem broken for no reason."""
    return Rect.around(text.inks).grown(_AIR) if text.inks and not text.tilt else text.reach


def _broken(overlay: SceneNode, obstacles: Sequence[_Obstacle]) -> SceneNode:
    shapes = []
    for shape in overlay.shapes:
        if isinstance(shape, Path) and (lines := _lines(shape)):
            seen = (piece for a, b in lines for piece in _visible(a, b, obstacles))
            shape = replace(shape, segments=tuple(s for piece in seen for s in polyline(piece)))
        if not isinstance(shape, Path) or shape.segments:
            shapes.append(shape)
    return replace(overlay, shapes=tuple(shapes))


def _lines(shape: Shape) -> list[tuple[Pair, Pair]]:
    if not isinstance(shape, Path) or not shape.style.stroke:
        return []
    ends = [points[-1] for _, points in shape.segments]
    return list(zip(ends[::2], ends[1::2], strict=True))


def _visible(a: Pair, b: Pair, obstacles: Sequence[_Obstacle]) -> Iterator[list[Pair]]:
    hidden, air = [], 2 * _AIR / (dist(a, b) or 1)
    for rect, ink in obstacles:
        if not rect.grown(-0.1).is_cut_by(a, b):
            continue
        if ink is None:
            hidden.append(rect.grown(_AIR).cut(a, b))
        elif shares := ink.cut(a, b):
            hidden.append((shares[0] - air, shares[1] + air))
    reached = 0.0
    for enter, leave in (*sorted(hidden), (1.0, 1.0)):
        if enter > reached:
            yield [between(a, b, reached), between(a, b, enter)]
        reached = max(reached, leave)
