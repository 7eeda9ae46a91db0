"""Braces, regions and zoom callouts, which span nodes wherever those lie."""

from collections.abc import Sequence

from figloom.core.facts import Problem, Scalar
from figloom.core.geometry import Insets, Pair, Rect, SideName, X, Y
from figloom.diagram.drawing.pen import Pen
from figloom.diagram.elements.context import Context
from figloom.diagram.scene.paths import polygon, polyline, rounded_line, side_middle
from figloom.diagram.scene.shapes import Body, Path, SceneNode, Shape, Style, Text
from figloom.diagram.spec.document import Overlay

AIR = 2.2
RING_AIR, FRAME_AIR = 3.5, 8.0
BRACE_DEPTH = 4.5
LABEL_WIDTH = 80


def _pen(overlay: Overlay, context: Context) -> Pen:
    return Pen(context, overlay.id, context.paint(overlay))


def _side(overlay: Overlay) -> SideName:
    return overlay.side or ("bottom" if overlay.kind == "brace" else "top")


def _label(overlay: Overlay, pen: Pen) -> Text | None:
    if not overlay.label:
        return None
    is_beside = _side(overlay) in ("left", "right")
    if _is_frame(overlay):
        return pen.text(overlay.label, size=pen.styling.type_size, bold=True)
    return pen.text(overlay.label, width=LABEL_WIDTH * pen.unit * (0.6 if is_beside else 1))


def _is_frame(overlay: Overlay) -> bool:
    """A solid region round whole nodes is padded like a group, and has its title inside."""
    is_solid = overlay.kind == "region" and overlay.dashed is False and _side(overlay) == "top"
    return is_solid and not any("." in reference for reference in overlay.of)


def _ring_air(overlay: Overlay) -> float:
    """A ring around cells stays close, since their neighbours cannot make way."""
    if _is_frame(overlay):
        return FRAME_AIR
    return AIR if any("." in reference for reference in overlay.of) else RING_AIR


def _label_distance(overlay: Overlay) -> float:
    return AIR + BRACE_DEPTH + 1.2 if overlay.kind == "brace" else _ring_air(overlay) + 3


def overlay_margins(overlay: Overlay, context: Context) -> Insets:
    """The room that it needs around all that it spans."""
    if overlay.kind == "zoom":
        return Insets()
    side, reach = _side(overlay), _label_distance(overlay)
    if label := _label(overlay, _pen(overlay, context)):
        reach += label.box.width + 1 if side in ("left", "right") else label.box.height
    elsewhere = _ring_air(overlay) if overlay.kind == "region" else 0
    return Insets(*(reach if name == side else elsewhere for name in Insets._fields))


def overlay_attributes(overlay: Overlay, context: Context) -> dict[str, Scalar]:
    own: dict[str, Scalar] = {"label": overlay.label, "of": " ".join(overlay.of)}
    own |= {"side": _side(overlay), **context.attributes(overlay, context.paint(overlay))}
    return own | {"dashed": _is_dashed(overlay, _pen(overlay, context))}


def overlay_problems(overlay: Overlay, context: Context) -> list[Problem]:
    pen = _pen(overlay, context)
    _label(overlay, pen)
    return pen.problems


def _is_dashed(overlay: Overlay, pen: Pen) -> bool:
    return pen.paint.dashed or (overlay.kind != "brace" and overlay.dashed is None)


def draw_overlay(
    overlay: Overlay, boxes: Sequence[Rect], context: Context, axis: int | None
) -> SceneNode:
    """`axis` is that along which the groups of a zoom's two ends follow one another."""
    pen, side, span = _pen(overlay, context), _side(overlay), Rect.around(boxes)
    color = pen.tones.base if pen.paint.color or pen.paint.muted else pen.theme.line
    width = pen.theme.stroke * (1.6 if pen.paint.emphasis else 0.9)
    style = Style(None, color, width, (2.2, 1.8) if _is_dashed(overlay, pen) else ())
    label = _label(overlay, pen)
    if overlay.kind == "zoom":
        return _zoom(overlay, boxes[0], boxes[1], style, label, axis)
    if label:
        is_beside = side in ("left", "right")
        half = label.box.width / 2 + 1 if is_beside else label.box.height / 2
        label = label.centered(*_beyond(span, side, 0, _label_distance(overlay) + half))
    if overlay.kind == "region":
        ring = span.grown(_ring_air(overlay))
        if label and _is_frame(overlay):
            ring = ring._replace(top=label.box.top)
            label = label.at(min(span.left, label.box.left), ring.top + FRAME_AIR / 2 + 1)
        body = Body("rounded", ring, style, pen.theme.radius * 1.2)
        return SceneNode(overlay.id, overlay.kind, None, body.box, body, label)
    reach = (span.height if side in ("left", "right") else span.width) / 2 - 0.4
    spine, tip = AIR + BRACE_DEPTH / 2, AIR + BRACE_DEPTH
    halves = [
        [_beyond(span, side, *at) for at in ((end, AIR), (end, spine), (0, spine), (0, tip))]
        for end in (-reach, reach)
    ]
    brace = Path(tuple(piece for half in halves for piece in rounded_line(half, 2.2)), style)
    box = Rect.bounding(point for half in halves for point in half)
    return SceneNode(overlay.id, overlay.kind, None, box, label=label, shapes=(brace,))


def _beyond(box: Rect, side: SideName, along: float, out: float) -> Pair:
    """A point measured from the middle of a side."""
    x, y = side_middle(box.grown(out), side)
    return (x, y + along) if side in ("left", "right") else (x + along, y)


def _zoom(
    overlay: Overlay, small: Rect, large: Rect, style: Style, label: Text | None, axis: int | None
) -> SceneNode:
    """A beam between the sides that face each other. If two pairs do, the groups decide."""
    gaps: dict[tuple[SideName, SideName], float] = {
        ("bottom", "top"): large.top - small.bottom,
        ("top", "bottom"): small.top - large.bottom,
        ("right", "left"): large.left - small.right,
        ("left", "right"): small.left - large.right,
    }
    along = () if axis is None else (("left", "right"), ("top", "bottom"))[axis]
    near, far = max(gaps, key=lambda sides: (sides[0] in along and gaps[sides] > AIR, gaps[sides]))
    across = X if near in ("top", "bottom") else Y
    a, b, c, d = (
        _beyond(box, side, end * (box.size(across) / 2 - 2), 0)
        for box, side in ((small, near), (large, far))
        for end in (-1, 1)
    )
    shapes: tuple[Shape, ...] = (
        Path(polygon([a, b, d, c]), Style(style.stroke, opacity=0.09)),
        Path((*polyline([a, c]), *polyline([b, d])), style),
    )
    box = Rect.bounding((a, b, c, d))
    if label:
        label = label.centered(*(sum(axis) / 4 for axis in zip(a, b, c, d, strict=True)))
    return SceneNode(overlay.id, overlay.kind, None, box, label=label, shapes=shapes)
