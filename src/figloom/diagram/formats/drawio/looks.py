"""The styles of shapes and edges."""

import base64
import zlib
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from figloom.core.colors import WHITE, mix
from figloom.diagram.formats.connector import Connector
from figloom.diagram.formats.drawio.units import SCALE, Look, pixels
from figloom.diagram.formats.drawio.words import lettering
from figloom.diagram.formats.pieces import Piece, slope_of, stops_across, visible_dash
from figloom.diagram.scene.outlines import corner_radius, detail, outline
from figloom.diagram.scene.shapes import Gradient, Head, Image, Path, Segment, Style

_TOP_SPACING = 5
"""The pixels that draw.io adds above a label at the top of its shape."""
_HEADS = {"triangle": "block", "dart": "classic", "open": "open"}
_HEADS |= {"bar": "baseDash", "dot": "oval", "diamond": "diamondThin"}
_STENCIL_VERBS = {
    "M": '<move x="{}" y="{}"/>',
    "L": '<line x="{}" y="{}"/>',
    "C": '<curve x1="{}" y1="{}" x2="{}" y2="{}" x3="{}" y3="{}"/>',
    "Z": "<close/>",
}


def paint(style: Style) -> Look:
    look: Look = {"fillColor": style.fill or "none", "strokeColor": style.stroke or "none"}
    if style.stroke:
        look["strokeWidth"] = pixels(style.width)
    if style.stroke and style.dash:
        pattern = " ".join(map(pixels, visible_dash(style)))
        look |= {"dashed": 1, "fixDash": 1, "dashPattern": pattern}
    if style.opacity < 1:
        look |= dict.fromkeys(("fillOpacity", "strokeOpacity"), round(100 * style.opacity))
    return look


def _gradient(gradient: Gradient, piece: Piece) -> Look:
    """draw.io has two colours, and four directions or a round one."""
    stops, direction = list(gradient.stops), "radial"
    if not gradient.radial:
        stops, (across, down) = stops_across(gradient, piece.box), slope_of(gradient)
        is_across = abs(across) >= abs(down)
        direction = ("west", "east")[across > 0] if is_across else ("north", "south")[down > 0]
    first, last = (mix(WHITE, stop.color, stop.opacity) for stop in (stops[0], stops[-1]))
    return {"fillColor": first, "gradientColor": last, "gradientDirection": direction}


def is_simplified(gradient: Gradient) -> bool:
    is_askew = gradient.radial or min(map(abs, slope_of(gradient))) > 1e-6
    return is_askew or len(gradient.stops) > 2 or any(stop.opacity < 1 for stop in gradient.stops)


def look_of(piece: Piece) -> Look:
    look = _shape(piece) | paint(piece.style)
    if piece.style.gradient:
        look |= _gradient(piece.style.gradient, piece)
    if not (text := piece.text):
        return look
    look |= lettering(text)
    if text.tilt:
        look["rotation"] = f"{text.tilt:.4g}"
    if text.turned:
        return look | {"horizontal": 0, "align": "center"}
    across, down = piece.text_offset
    sideways = {
        "start": ("spacingLeft", text.box.left - piece.box.left),
        "center": ("spacingLeft", 2 * across),
        "end": ("spacingRight", piece.box.right - text.box.right),
    }[text.align]
    if piece.has_title:
        look["verticalAlign"] = "top"
    top = text.box.top - piece.box.top - _TOP_SPACING / SCALE if piece.has_title else 2 * down
    spacings = (sideways, ("spacingTop", top))
    return look | {key: pixels(room) for key, room in spacings if pixels(room) != "0"}


def _shape(piece: Piece) -> Look:
    shape = piece.shape
    if shape is None:
        return {"text": ""}
    if isinstance(shape, Image):
        data = base64.b64encode(shape.picture.data).decode()
        # A semicolon would end the style, so draw.io leaves out ";base64".
        source = f"data:{shape.picture.media_type},{data}"
        return {"shape": "image", "imageAspect": 0, "aspect": "fixed", "image": source}
    if isinstance(shape, Path):
        return _stencil(piece, shape.segments)
    radius = corner_radius(shape)
    rounding: Look = {"rounded": int(radius > 0), "absoluteArcSize": 1}
    rounding["arcSize"] = pixels(2 * radius)
    match shape.shape:
        case "rect" | "rounded" | "pill":
            return rounding
        case "ellipse":
            return {"shape": "ellipse", "perimeter": "ellipsePerimeter"}
        case "diamond":
            return {"shape": "rhombus", "perimeter": "rhombusPerimeter"} | rounding
    return _stencil(piece, outline(shape), detail(shape))


def _stencil(piece: Piece, segments: Iterable[Segment], lines: Sequence[Segment] = ()) -> Look:
    """A shape of its own, which can be recoloured, resized and labelled like any other."""
    box, style = piece.box, piece.style

    def path(segments: Iterable[Segment]) -> str:
        steps = (
            _STENCIL_VERBS[verb].format(
                *(pixels(value) for x, y in points for value in (x - box.left, y - box.top))
            )
            for verb, points in segments
        )
        return f"<path>{''.join(steps)}</path>"

    drawing = '<linejoin join="round"/>' * (not style.mitred)
    drawing += f'<linecap cap="{style.cap}"/>' * (not style.dash and style.cap != "butt")
    drawing += path(segments) + "<fillstroke/>"
    if lines:
        drawing += '<strokecolor color="#ffffff"/>' * (style.stroke == style.fill)
        drawing += path(lines) + "<stroke/>"
    xml = (
        f'<shape w="{pixels(box.width)}" h="{pixels(box.height)}" aspect="variable" '
        f'strokewidth="inherit"><foreground>{drawing}</foreground></shape>'
    )
    packed = zlib.compress(quote(xml, safe="").encode(), wbits=-zlib.MAX_WBITS)
    return {"shape": f"stencil({base64.b64encode(packed).decode()})"}


def line_of(connector: Connector) -> Look:
    look: Look = {"edgeStyle": "orthogonalEdgeStyle" if connector.is_square else "none"}
    look |= {"curved": 1} if connector.is_curved else {"rounded": int(connector.radius > 0)}
    look |= {"arcSize": pixels(2 * connector.radius), "jettySize": 0, **paint(connector.style)}
    for end, head in zip(("start", "end"), connector.edge.heads, strict=True):
        look[f"{end}Arrow"] = _HEADS[head.kind] if head else "none"
        if head:
            look[f"{end}Size"] = pixels(max(_head_size(head, connector.style.width), 0.2))
    return look


def _head_size(head: Head, line: float) -> float:
    """A head is larger than its size by the line's width, and is then outlined with that line."""
    if head.kind == "bar":
        return head.width - line - 1 / SCALE
    return head.length - line if head.kind == "dot" else 0.9 * head.length - 2 * line
