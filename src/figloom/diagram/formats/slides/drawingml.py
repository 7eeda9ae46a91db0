"""The DrawingML for a shape's place, form, paint and text."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from figloom.core.geometry import Rect, SideName
from figloom.diagram.formats.pieces import Piece, slope_of, stops_across, visible_dash
from figloom.diagram.formats.slides.formulas import Glyphs, as_text
from figloom.diagram.scene.outlines import corner_radius, detail, lid, outline, slant
from figloom.diagram.scene.shapes import Body, Gradient, Heads, Path, Run, Segment, Style
from figloom.style.theme import FONT_FAMILIES

WHOLE = 100_000
"""DrawingML counts shares in parts of this."""
HEADS = {"triangle": "triangle", "dart": "triangle", "open": "arrow"}
HEADS |= {"dot": "oval", "diamond": "diamond"}
"""Office has no bar."""
SIDES: tuple[SideName, ...] = ("top", "left", "bottom", "right")
"""In the order of a rectangle's connection sites."""
_SITES = (("3cd4", "hc", "t"), ("cd2", "l", "vc"), ("cd4", "hc", "b"), ("0", "r", "vc"))
# Office has these everywhere, and they run about as wide as the drawn fonts.
_FONTS = {
    FONT_FAMILIES["sans"]: "Calibri",
    FONT_FAMILIES["serif"]: "Cambria",
    FONT_FAMILIES["mono"]: "Consolas",
    FONT_FAMILIES["hand"]: "Comic Sans MS",
    FONT_FAMILIES["arial"]: "Arial",
}
_SCALES = {FONT_FAMILIES["hand"]: 0.9}
"""For a stand-in that runs wider."""
_MATH_SCALE = 1.1
"""Brings the lower case of Times up to that of the words."""
_CAPS = {"round": "rnd", "butt": "flat", "square": "sq"}
_VERBS = {"M": "moveTo", "L": "lnTo", "C": "cubicBezTo", "Z": "close"}


def emu(points: float) -> int:
    return round(points * 12700)


def place(box: Rect, offset: str = "off", extent: str = "ext") -> str:
    return (
        f'<a:{offset} x="{emu(box.left)}" y="{emu(box.top)}"/>'
        f'<a:{extent} cx="{emu(box.width)}" cy="{emu(box.height)}"/>'
    )


def preset(name: str, **shares: float) -> str:
    guides = (f'<a:gd name="{key}" fmla="val {round(v * WHOLE)}"/>' for key, v in shares.items())
    return f'<a:prstGeom prst="{name}"><a:avLst>{"".join(guides)}</a:avLst></a:prstGeom>'


def geometry(piece: Piece) -> str:
    shape, box = piece.shape, piece.box
    if isinstance(shape, Path):
        return _freeform(box, shape.segments)
    if not isinstance(shape, Body):
        return preset("rect")
    short = min(box.width, box.height) or 1
    match shape.shape:
        case "rect" | "rounded" | "pill":
            radius = corner_radius(shape)
            return preset("roundRect", adj=radius / short) if radius else preset("rect")
        case "ellipse" | "diamond":
            return preset(shape.shape)
        case "cylinder":
            return preset("can", adj=2 * lid(box) / short)
        case "hexagon":
            return preset("hexagon", adj=slant(box.height, box.width) / short, vf=1.1547)
        case "chevron":
            return preset("chevron", adj=slant(box.height, box.width) / short)
        case "trapezoid-up":
            return preset("trapezoid", adj=slant(box.height, box.width) / short)
    # Turning or flipping the preset trapezoid would turn its text too.
    return _freeform(box, outline(shape), detail(shape))


def site(piece: Piece, side: SideName) -> int | None:
    """The index of the connection site at the middle of that side of the piece's box."""
    if not isinstance(piece.shape, Body):
        return None
    index = SIDES.index(side)
    match piece.shape.shape:
        case "ellipse":
            return 2 * index
        case "cylinder":
            return None  # Programs disagree on how its sites are numbered.
        case "hexagon":
            return {"right": 0, "left": 3}.get(side)
        case "chevron" if side in ("top", "bottom", "left"):
            return None
        case "trapezoid-up" if side in ("left", "right"):
            return None
    return index


def _freeform(box: Rect, segments: Iterable[Segment], lines: Sequence[Segment] = ()) -> str:
    def path(segments: Iterable[Segment], paint: str) -> str:
        steps = "".join(
            f"<a:{_VERBS[verb]}>"
            + "".join(f'<a:pt x="{emu(x - box.left)}" y="{emu(y - box.top)}"/>' for x, y in points)
            + f"</a:{_VERBS[verb]}>"
            for verb, points in segments
        )
        return f'<a:path w="{emu(box.width)}" h="{emu(box.height)}"{paint}>{steps}</a:path>'

    sites = "".join(f'<a:cxn ang="{way}"><a:pos x="{x}" y="{y}"/></a:cxn>' for way, x, y in _SITES)
    paths = path(segments, "") + (path(lines, ' fill="none"') if lines else "")
    return (
        f"<a:custGeom><a:avLst/><a:gdLst/><a:ahLst/><a:cxnLst>{sites}</a:cxnLst>"
        f'<a:rect l="l" t="t" r="r" b="b"/><a:pathLst>{paths}</a:pathLst></a:custGeom>'
    )


def angle(degrees: float) -> int:
    return round(degrees * 60_000) % (360 * 60_000)


def _color(color: str, opacity: float) -> str:
    alpha = f'<a:alpha val="{round(opacity * WHOLE)}"/>' if opacity < 1 else ""
    return f'<a:srgbClr val="{color[1:].upper()}">{alpha}</a:srgbClr>'


def _fill(color: str | None, opacity: float = 1) -> str:
    return f"<a:solidFill>{_color(color, opacity)}</a:solidFill>" if color else "<a:noFill/>"


def _gradient(gradient: Gradient, opacity: float, box: Rect) -> str:
    if gradient.radial:
        x, y = ((gradient.matrix[4 + axis] - box[axis]) / box.size(axis) for axis in (0, 1))
        sides = zip("ltrb", (x, y, 1 - x, 1 - y), strict=True)
        middle = " ".join(f'{side}="{round(share * WHOLE)}"' for side, share in sides)
        stops = list(gradient.stops)
        way = f'<a:path path="circle"><a:fillToRect {middle}/></a:path>'
    else:
        heading = angle(math.degrees(math.atan2(*slope_of(gradient)[::-1])))
        stops, way = stops_across(gradient, box), f'<a:lin ang="{heading}" scaled="0"/>'
    listed = "".join(
        f'<a:gs pos="{round(share * WHOLE)}">{_color(color, own * opacity)}</a:gs>'
        for share, color, own in stops
    )
    return f"<a:gradFill><a:gsLst>{listed}</a:gsLst>{way}</a:gradFill>"


def paint(style: Style, heads: Heads = (None, None), box: Rect | None = None) -> str:
    fill = _fill(style.fill, style.opacity)
    if style.gradient and box:
        fill = _gradient(style.gradient, style.opacity, box)
    if not style.stroke or not style.width:
        return f"{fill}<a:ln><a:noFill/></a:ln>"
    line = _fill(style.stroke, style.opacity)
    if style.dash:
        steps = [round(WHOLE * step / style.width) for step in visible_dash(style) * 2]
        line += f'<a:custDash><a:ds d="{steps[0]}" sp="{steps[1]}"/></a:custDash>'
    line += '<a:miter lim="400000"/>' if style.mitred else "<a:round/>"
    for tag, head in zip(("headEnd", "tailEnd"), heads, strict=True):
        if head and head.kind in HEADS:
            # Office sizes a head by its line, but never by less than two points.
            unit = max(style.width, 2)
            wide, long = (
                "sm" if side < 2.5 * unit else "med" for side in (head.width, head.length)
            )
            line += f'<a:{tag} type="{HEADS[head.kind]}" w="{wide}" len="{long}"/>'
    cap = "flat" if style.dash or any(heads) else _CAPS[style.cap]
    return f'{fill}<a:ln w="{emu(style.width)}" cap="{cap}">{line}</a:ln>'


def _text_area(piece: Piece) -> Rect:
    """The part of a preset shape in which Office sets its text."""
    box, shape = piece.box, piece.shape
    side = top = bottom = 0.0
    match shape.shape if isinstance(shape, Body) else None:
        case "rounded" | "pill" if isinstance(shape, Body):
            side = top = bottom = 0.29289 * corner_radius(shape)
        case "chevron":
            side = slant(box.height, box.width)
        case "cylinder":
            top, bottom = 2 * lid(box), lid(box)
        case "trapezoid-up":
            top = box.height * slant(box.height, box.width) / (1.5 * box.width)
    return box.padded((-side, -top, -side, -bottom))


def text_body(piece: Piece) -> str:
    if not (text := piece.text):
        return (
            '<p:txBody><a:bodyPr wrap="none" lIns="0" tIns="0" rIns="0" bIns="0" anchor="ctr"/>'
            '<a:lstStyle/><a:p><a:pPr algn="ctr"/><a:endParaRPr sz="800"/></a:p></p:txBody>'
        )
    area, box = _text_area(piece), text.box
    across, down = 2 * (box.center_x - area.center_x), 2 * (box.center_y - area.center_y)
    left, right = {
        "start": (box.left - area.left, 0),
        "center": (across, -across),
        "end": (0, area.right - box.right),
    }["center" if text.turned else text.align]
    top, bottom = (box.top - area.top, 0) if piece.has_title else (down, -down)
    sides = zip("ltrb", (left, top, right, bottom), strict=True)
    insets = " ".join(f'{side}Ins="{emu(max(room, 0))}"' for side, room in sides)
    turn = ' vert="vert270"' if text.turned else ""
    align = {"start": "l", "center": "ctr", "end": "r"}[text.align]
    paragraphs = "".join(
        f'<a:p><a:pPr algn="{align}"/>{"".join(xml for run in line.runs for xml in _runs(run))}'
        f'<a:endParaRPr sz="{round(100 * (line.runs or text.runs)[-1].size)}"/></a:p>'
        for line in text.lines
    )
    return (
        f'<p:txBody><a:bodyPr{turn} wrap="none" {insets} '
        f'anchor="{"t" if piece.has_title else "ctr"}"><a:noAutofit/></a:bodyPr><a:lstStyle/>'
        f"{paragraphs}</p:txBody>"
    )


def _runs(run: Run) -> Iterator[str]:
    if font := run.font:
        # Office reads _x0041_ as the letter A, unless it is split between runs.
        parts = re.split("(?<=_)(?=x[0-9A-Fa-f]{4}_)", run.text)
        stretches = [Glyphs(part, 0, font.italic, font.bold) for part in parts]
    else:
        stretches = list(as_text(run.text) or ())
    for text, level, italic, bold in stretches:
        is_plain = all(ord(character) < 0x2100 for character in text)
        family = "Times New Roman" if is_plain else "Cambria Math"
        if font:
            family = _FONTS.get(font.family, _FONTS[FONT_FAMILIES["sans"]])
        size = run.size * (_SCALES.get(font.family, 1) if font else _MATH_SCALE)
        baseline = {-1: -25000, 0: 0, 1: 30000}[level]
        yield (
            f'<a:r><a:rPr sz="{round(100 * size)}" b="{bold:d}" i="{italic:d}" '
            f'baseline="{baseline}" noProof="1">{_fill(run.color)}'
            f'<a:latin typeface="{family}"/></a:rPr><a:t>{escape(text, quote=False)}</a:t></a:r>'
        )
