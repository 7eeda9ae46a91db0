"""Draws an edge along the points that routing chose."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

from figloom.core.facts import Problem, Scalar
from figloom.core.geometry import Point
from figloom.diagram.drawing.arrows import EdgeLook, arrow, block_arrow, block_heads, head_of
from figloom.diagram.drawing.pen import Pen
from figloom.diagram.elements.context import Context
from figloom.diagram.fields import Styled
from figloom.diagram.leaves.leaf import Leaf
from figloom.diagram.scene.clipping import united
from figloom.diagram.scene.paths import rounded_line, towards
from figloom.diagram.scene.shapes import Path, SceneEdge, Shape, Style, Text
from figloom.diagram.spec.document import split_reference
from figloom.diagram.spec.edge import Edge

LABEL_WIDTH = 64
CURVE_RADIUS = 26
GLYPH_AIR = 1.3
_LOOK_FIELDS = attrgetter(*Styled.model_fields, "style", "width", "heads", "head", "tail")


def _pen(edge: Edge, context: Context) -> Pen:
    return Pen(context, edge.id, context.paint(edge))


def edge_label(edge: Edge, context: Context, max_width: float) -> Text | None:
    if edge.label and (edge.id, max_width) not in context.edge_labels:
        context.edge_labels[edge.id, max_width] = _label(edge, _pen(edge, context), max_width)
    return context.edge_labels.get((edge.id, max_width))


def _label(edge: Edge, pen: Pen, width: float) -> Text:
    return pen.text(edge.label, color=pen.ink if pen.paint.color else pen.quiet_ink, width=width)


def edge_look(edge: Edge, context: Context) -> EdgeLook:
    """Most arrows of a figure look alike, so each look is worked out once."""
    if (key := _LOOK_FIELDS(edge)) not in context.edge_looks:
        context.edge_looks[key] = _look(edge, context)
    return context.edge_looks[key]


def _look(edge: Edge, context: Context) -> EdgeLook:
    pen = _pen(edge, context)
    style = pen.edge_style(edge.width)
    if edge.style == "block":
        thickness = 2 * edge.width if edge.width else 10 * context.unit
        heads = block_heads(edge.head_shapes, thickness)
    else:
        thickness = style.width
        size = max((2.9 + 1.4 * thickness) * context.unit, 2.8 * thickness)
        start, end = (head_of(shape, size, context.theme) for shape in edge.head_shapes)
        heads = (start, end)
    own: dict[str, Scalar] = {"heads": edge.heads, "style": edge.style, "width": edge.width}
    own |= {"head": None if edge.head == "arrow" else edge.head, "tail": edge.tail}
    return EdgeLook(style, heads, thickness, own | context.attributes(edge, pen.paint))


def edge_hints(edge: Edge) -> dict[str, Scalar]:
    """What the document says of its way."""
    return {
        "from_side": edge.from_side,
        "to_side": edge.to_side,
        "from_at": edge.from_at,
        "to_at": edge.to_at,
        "around": edge.around,
        "via": "; ".join(map(str, edge.via)) or None,
    }


def edge_problems(edge: Edge, context: Context) -> list[Problem]:
    if not edge.label:
        return []
    pen = _pen(edge, context)
    _label(edge, pen, LABEL_WIDTH * pen.unit)
    return pen.problems


def shortest_length(edge: Edge, context: Context) -> float:
    """The length at which a line still shows beside its heads."""
    return 5 + sum(head.length for head in edge_look(edge, context).heads if head)


def draw_edge(
    edge: Edge, points: Sequence[Point], label: Text | None, context: Context, curved: bool
) -> SceneEdge:
    """Curved points are a start and three for each cubic piece. Others are a polyline."""
    line = [Point(*point) for point in points]
    if not curved:
        line = [point for point, _ in groupby(line)]
        line = line if len(line) > 1 else line * 2
    if edge.style == "curve" and not curved:
        line, curved = _smoothed(line, CURVE_RADIUS * context.unit), True
    look = edge_look(edge, context)
    style, heads = look.style, look.heads
    shapes: tuple[Shape, ...]
    if edge.style == "block" and not curved:
        paint = _pen(edge, context).block_style()
        shapes = (block_arrow(line, paint, heads, look.thickness, context.theme.wobble),)
    else:
        radius = min(context.theme.radius * 1.2, 4)
        shapes = arrow(_aired(line, edge, look, context), style, heads, radius, curved)
    source, target = (split_reference(end or "")[0] for end in (edge.start, edge.end))
    route = "curve" if curved else edge.style
    return SceneEdge(edge.id, source, target, tuple(line), route, style, heads, label, shapes)


def with_trunks_joined(edges: Sequence[SceneEdge]) -> tuple[SceneEdge, ...]:
    """Block arrows that start or end together get one outline, over the seams of their own."""
    trunks: defaultdict[tuple[Point, Style], list[int]] = defaultdict(list)
    outlines, joined = {}, list(edges)
    for at, edge in enumerate(edges):
        if edge.route == "block" and isinstance(own := edge.shapes[0], Path):
            outlines[at] = own.segments
            for x, y in (edge.points[0], edge.points[-1]):
                trunks[Point(round(x, 1), round(y, 1)), own.style].append(at)
    for (_, style), members in trunks.items():
        if len(members) > 1 and style.stroke != style.fill:
            whole = Path(united([step for at in members for step in outlines[at]]), style)
            last = joined[members[-1]]
            joined[members[-1]] = replace(last, shapes=(*last.shapes, whole))
    return tuple(joined)


def _aired(line: Sequence[Point], edge: Edge, look: EdgeLook, context: Context) -> list[Point]:
    """An arrow touches a box, but stops a little short of a glyph, which has no padding."""
    aired, heads = list(line), look.heads
    for end, before, reference in ((0, 1, edge.start), (-1, -2, edge.end)):
        node, head = context.document.nodes.get(split_reference(reference or "")[0]), heads[end]
        is_glyph = isinstance(node, Leaf) and not node.holds_label
        air = GLYPH_AIR if is_glyph or (head and head.kind == "bar") else 0.0
        air = min(air, math.dist(line[end], line[before]) / 6)
        if head and head.kind == "dot" and reference and not node:
            air = -0.5 - head.length / 2  # The dot of a junction lies on the other arrow.
        elif not head and node:
            air += max(0.0, look.thickness / 2 - 1)  # A round end overshoots its point.
        if air:
            aired[end] = towards(line[end], line[before], air)
    return aired


def _smoothed(line: Sequence[Point], radius: float) -> list[Point]:
    """The control points of a curve that cuts the polyline's corners."""
    controls = [line[0]]
    for verb, points in rounded_line(line, radius)[1:]:
        start, end = controls[-1], points[-1]
        third = math.dist(start, end) / 3
        if verb == "C":
            controls.extend(points)
        elif third > 0.01 or len(line) == 2:
            controls.extend((towards(start, end, third), towards(end, start, third), end))
    return controls
