"""A group's frame and title."""

import re
from dataclasses import replace

from figloom.core.colors import WHITE
from figloom.core.frozen import frozen
from figloom.core.geometry import Insets, Rect, SideName
from figloom.diagram.drawing.pen import Marks, Pen, Sketch
from figloom.diagram.elements.context import Context
from figloom.diagram.scene.paths import CLOSE, around, rounded_line
from figloom.diagram.scene.shapes import ALIGN_SHARES, Align, Body, Path, Shape, Style, Text
from figloom.diagram.spec.document import FrameStyle, Group

TITLE_WIDTH = 190
LANE_TITLE_LENGTH = 48
_TAG = re.compile(r"\W*(\w|\d\d|[ivx]{2,4}|[IVX]{2,4})\W*")
_CENTERED = ("header", "block")


@frozen
class _Title:
    """An icon, a label and a note. The note goes under the label if there is no room beside it."""

    pen: Pen
    icon: str
    label: Text
    note: Text | None
    stacked: bool

    @property
    def indent(self) -> float:
        return 12 * self.pen.unit if self.icon else 0

    @property
    def width(self) -> float:
        label, note = self.label.box.width, self.note.box.width if self.note else 0
        beside = label + note + (5 * self.pen.unit if note else 0)
        return self.indent + (max(label, note) if self.stacked else beside)

    @property
    def height(self) -> float:
        below = self.note.box.height if self.note and self.stacked else 0
        return self.label.box.height + below

    def _inset(self, text: Text) -> float:
        is_centered = self.stacked and text.align == "center"
        return (self.width - text.box.width) / 2 if is_centered else self.indent

    def marks(self, x: float, y: float) -> Marks:
        label = self.label.at(x + self._inset(self.label), y)
        shapes: list[Shape] = []
        if self.icon:
            side = 9.5 * self.pen.unit
            spot = around(x + side / 2, y + 5 * self.pen.unit, side, side)
            shapes.append(self.pen.icon(self.icon, spot, self.pen.title_ink(label.ground)))
        if self.note and self.stacked:
            shapes.append(self.note.at(x + self._inset(self.note), label.box.bottom))
        elif self.note:
            drop = label.lines[0].baseline - self.note.lines[0].baseline
            shapes.append(self.note.at(label.box.right + 5 * self.pen.unit, y + drop))
        return Marks(None, label, tuple(shapes), (Rect.sized(x, y, self.width, self.height),))


def sketch_frame(
    group: Group, context: Context, pen: Pen, max_width: float | None, least_title: float
) -> Sketch:
    """The title takes at least the height `least_title`, to match its neighbours'."""
    frame = context.frame_style(group)
    parent = context.document.parents.get(group.id)
    lanes = parent if parent and parent.kind == "lanes" and frame != "none" else None
    frame = "header" if lanes and group.label else frame
    side = group.title_side or ("left" if lanes and lanes.direction in ("right", "left") else "top")
    usual = 0 if frame == "none" else (6 if group.label else 4.5) * context.spacing
    pad = usual if group.padding is None else group.padding
    if side in ("left", "right") and group.label:
        return _titled_beside(group, context, pen, frame, side, pad)
    room = TITLE_WIDTH if max_width is None else max_width - 2 * usual
    title = _title(group, context, pen, frame, room)
    lead = 0 if frame == "none" else (2.5 if frame == "header" else 4) * context.spacing_down
    far = pad * context.spacing_down / context.spacing if group.padding is None else pad
    band = max(title.height, least_title) + 2 * lead if title else 0
    near = band + (far if frame in ("header", "none") else 0.5 + max(0, pad - usual))
    near = near + 4 * context.spacing_down * (frame == "none") if title else far
    inset = max(pad, usual / 2)

    def fill(box: Rect) -> Marks:
        body = _body(group, context, pen, box)
        if not title:
            return Marks(body)
        top = box.bottom - band if side == "bottom" else box.top
        slack = (box.width - 2 * inset - title.width) * ALIGN_SHARES[_alignment(group, frame)]
        marks = title.marks(box.left + inset + slack, top + (band - title.height) / 2)
        if frame == "header" and body:
            edge, rule = (box.bottom, top) if side == "bottom" else (top, top + band)
            corners = [(box.left, rule), (box.left, edge), (box.right, edge), (box.right, rule)]
            marks = replace(marks, shapes=(*_band(corners, body, pen), *marks.shapes))
        return replace(marks, body=body)

    width = title.width + 2 * inset if title else 2 * pad
    padding = Insets(pad, far, pad, near) if side == "bottom" else Insets(pad, near, pad, far)
    header = band - 2 * lead if title and frame == "header" else 0.0
    return Sketch(width, near + far, fill=fill, stretches=True, padding=padding, band=header)


def _alignment(group: Group, frame: FrameStyle) -> Align:
    is_centered = frame in _CENTERED or group.title_side == "bottom"
    return group.title_align or ("center" if is_centered else "start")


def _title(
    group: Group, context: Context, pen: Pen, frame: FrameStyle, room: float
) -> _Title | None:
    if not (group.label or group.note or group.icon):
        return None
    ground = _band_fill(pen) if frame == "header" else context.frame_fill(group)
    room -= 12 * pen.unit if group.icon else 0
    ink = pen.title_ink(ground)
    size, bold = pen.styling.title_size, group.bold is not False
    align: Align = "start" if group.icon else _alignment(group, frame)
    label = pen.text(
        group.label, size=size, color=ink, ground=ground, width=room, align=align, bold=bold
    )
    if not group.note:
        return _Title(pen, group.icon, label, None, stacked=False)
    quiet = WHITE if ink == WHITE else pen.quiet_ink
    note = pen.text(group.note, color=quiet, ground=ground, width=room, align=align)
    stacked = label.box.width + note.box.width + 5 * pen.unit > room or len(note.lines) > 1
    return _Title(pen, group.icon, label, note, stacked)


def _titled_beside(
    group: Group, context: Context, pen: Pen, frame: FrameStyle, side: SideName, pad: float
) -> Sketch:
    """The title is turned to read upwards, unless it is a mere tag such as (a)."""
    has_band, air = frame == "header", 6 * context.spacing
    ground = _band_fill(pen) if has_band else context.frame_fill(group)
    is_tag = bool(group.title_side) and not group.note and bool(_TAG.fullmatch(group.label))
    name = group.label if group.bold is False else f"**{group.label}**"
    label = pen.text(
        name + (f"\n{group.note}" if group.note else ""),
        size=pen.styling.type_size,
        color=pen.title_ink(ground),
        ground=ground,
        width=LANE_TITLE_LENGTH * pen.unit * (2 if group.title_side else 1),
        turned=not is_tag,
    )
    band = label.box.width + air

    def fill(box: Rect) -> Marks:
        body = _body(group, context, pen, box)
        edge, rule = (
            (box.left, box.left + band) if side == "left" else (box.right, box.right - band)
        )
        corners = [(rule, box.top), (edge, box.top), (edge, box.bottom), (rule, box.bottom)]
        share = ALIGN_SHARES[group.title_align or ("start" if is_tag else "center")] - 0.5
        down = box.center_y + share * (box.height - label.box.height - air)
        title = label.centered((edge + rule) / 2, down)
        if body and has_band:
            return Marks(body, title, _band(corners, body, pen), (Rect.spanning(*corners[::2]),))
        return Marks(body, title, (), (title.box,))

    near = band + (pad if has_band else max(0, pad - air))
    padding = Insets(near, pad, pad, pad) if side == "left" else Insets(pad, pad, near, pad)
    return Sketch(near + pad, label.box.height + air, fill=fill, stretches=True, padding=padding)


def _band_fill(pen: Pen) -> str:
    is_solid = pen.paint.emphasis or pen.theme.boxes == "solid"
    return pen.tones.solid if is_solid else pen.tones.fill


def _band(corners: list[tuple[float, float]], body: Body, pen: Pen) -> tuple[Shape, ...]:
    """A title's band, and the frame's outline again on top of it."""
    band = Path((*rounded_line(corners, body.radius), CLOSE), Style(_band_fill(pen)))
    if not body.style.stroke:
        return (band,)
    return band, replace(body, style=replace(body.style, fill=None))


def _body(group: Group, context: Context, pen: Pen, box: Rect) -> Body | None:
    frame, fill = context.frame_style(group), context.frame_fill(group)
    if frame == "none":
        return None
    theme, tones = pen.theme, pen.tones
    is_dashed = frame == "dashed" or pen.paint.dashed
    is_strong = is_dashed or frame == "block" or pen.paint.emphasis or theme.panels == "outlined"
    stroke: str | None = tones.base if is_strong else tones.frame
    is_flat = theme.panels == "flat" and fill not in (None, pen.ground) and not is_strong
    if is_flat or not group.border:
        stroke = None
    width = theme.stroke * (1.6 if pen.paint.emphasis else 0.8)
    dash = (2.6 * pen.unit, 2.0 * pen.unit) if is_dashed else ()
    return Body("rounded", box, Style(fill, stroke, width, dash), theme.radius * 1.5)
