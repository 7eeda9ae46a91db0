"""Sizes for layout, and the means to draw each node once it has a place."""

import math
from collections.abc import Mapping
from dataclasses import asdict, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from figloom.core.facts import Problem, Scalar
from figloom.core.frozen import frozen
from figloom.core.geometry import Insets, Rect, SideName, X, Y, between, crossing
from figloom.core.words import abridged
from figloom.diagram.drawing import badges
from figloom.diagram.drawing.pen import Marks, Pen, Sketch
from figloom.diagram.drawing.styling import Paint
from figloom.diagram.elements.context import Context
from figloom.diagram.elements.frames import sketch_frame
from figloom.diagram.leaves.leaf import Leaf
from figloom.diagram.scene.outlines import hull
from figloom.diagram.scene.paths import moved
from figloom.diagram.scene.shapes import Align, Body, BodyShape, SceneNode, Shape, Style, Text
from figloom.diagram.spec.document import Document, Group, Node

CAPTION_GAP = 2.0
CAPTION_WIDTH = 58
STACK_STEP = 2.0
_SHEET_EDGE = "#9aa0a8"
_BESIDE: dict[SideName, Align] = {"left": "end", "right": "start"}
_SQUARE_SHAPES = ("rect", "rounded", "bubble", "document", "cylinder")


@frozen
class Density:
    compact: bool
    """All type is at the smallest size allowed."""
    spacing: float
    wrap: int
    """How hard words are wrapped, from 0."""
    breadth: float = 0.0
    """Added to the width of boxes, in a figure with room to spare."""
    unwrap: bool = False
    """Boxes in columns keep long labels on one line."""
    flat: bool = False
    """All words keep to as few lines as they can, to save height."""
    rise: float = 1.0
    """The share of the usual height that gaps and arrows get."""
    glyphs: float = 1.0
    """The scale of plots, pictures and the like."""

    @property
    def padding(self) -> float:
        return 0.35 + 0.65 * self.rise


class Cut(NamedTuple):
    """What layout chose in measuring a node. 0 leaves a thing as it comes."""

    wrap: float = 0.0
    """Words wrap to keep the body within this width, if they can."""
    scale: float = 0.0
    """Of a glyph's shapes."""
    caption: float = 0.0
    """The width to which captions wrap."""
    title: float = 0.0
    """The least height of a frame's title."""
    width: float = 0.0
    """The size to draw it at, unless its author gave one."""
    height: float = 0.0


NATURAL = Cut()


@frozen
class Sprite:
    """A measured leaf, or a group's frame. Its box is its body, without captions or badge."""

    id: str
    kind: str
    width: float
    """The natural size. For a frame it is the least, which its title needs."""
    height: float
    margins: Insets
    """The room that captions, a badge and stacked copies take outside the box."""
    padding: Insets
    """For a frame, the room between its box and its children, with the title band."""
    cut: Cut
    framed: bool
    """Whether a group has a visible frame."""
    parts: Mapping[str, Rect]
    """From the top left of the box. What has parts never stretches."""
    attributes: Mapping[str, Scalar]
    part_attributes: Mapping[str, Mapping[str, Scalar]]
    problems: tuple[Problem, ...]
    """Missing glyphs, unknown macros and icons, and empty picture slots."""
    sketch: Sketch
    trim: "_Trim"

    def draw(self, box: Rect, parent: str | None) -> SceneNode:
        marks = self.sketch.marks(box)
        x, y = box.center_x - self.width / 2, box.center_y - self.height / 2
        shapes = [*marks.shapes, *(moved(shape, x, y) for shape in self.sketch.shapes)]
        shapes.extend(self.trim.placed_captions(box).values())
        corners = self.trim.placed_badges(box)
        shapes.extend(shape for _, badge in corners for shape in badge)
        return SceneNode(
            self.id,
            self.kind,
            parent,
            box,
            marks.body,
            marks.label,
            behind=_copies(marks.body, box) if self.trim.stacked else (),
            shapes=tuple(shapes),
            parts={name: part.moved((x, y)) for name, part in self.parts.items()},
            badge=corners[0][0] if corners else None,
            contents=self.sketch.contents,
        )

    def captions(self, box: Rect) -> dict[SideName, Rect]:
        return {side: text.box for side, text in self.trim.placed_captions(box).items()}

    def obstacles(self, box: Rect) -> list[Rect]:
        """Captions, the badge, the repeat mark and a frame's title: what arrows must avoid."""
        if not (self.trim.captions or self.trim.corners or any(self.padding)):
            return []
        titles = self.sketch.marks(box).obstacles if any(self.padding) else ()
        corners = (corner for corner, _ in self.trim.placed_badges(box))
        return [*self.captions(box).values(), *corners, *titles]


@frozen
class _Trim:
    """What any node may have around its body."""

    sketch: Sketch
    captions: Mapping[SideName, Text]
    corners: tuple[tuple[SideName, Sketch], ...]
    """Badges, each at the left or right end of the top."""
    stacked: bool
    drop: float = 0.0
    """How much lower than usual the caption below stands, to be level with its neighbours'."""

    def placed_badges(self, box: Rect) -> list[tuple[Rect, list[Shape]]]:
        placed = []
        for side, badge in self.corners:
            outwards = 1 if side == "right" else -1
            if self.sketch.shape in _SQUARE_SHAPES:
                # A glyph has no padding for the badge to lie on.
                inset = 0.5 if self.sketch.stretches else -1.0
                x = box.center_x + outwards * (box.width / 2 - inset)
                x, y = x - outwards * (badge.width - badge.height) / 2, box.top + inset
                y -= 1.5 if badge.width > badge.height else 0
            else:
                x = box.center_x + outwards * max(0.3 * box.width, box.width / 2 - 6)
                y = _top_at(x, self.sketch.shape, box) - 1.5
            placed.append(badges.centered(badge, x, y))
        return placed

    def placed_captions(self, box: Rect) -> dict[SideName, Text]:
        if not self.captions:
            return {}
        clear = self._reach(box, [corner for corner, _ in self.placed_badges(box)])
        foot = box.bottom + clear.bottom + self.drop
        placed: dict[SideName, Text] = {}
        for side, text in self.captions.items():
            across, down = text.box.width / 2, text.box.height / 2
            centers: dict[SideName, tuple[float, float]] = {
                "top": (box.center_x, box.top - max(clear.top, CAPTION_GAP) - down),
                "bottom": (box.center_x, foot + CAPTION_GAP + down),
                "left": (box.left - max(clear.left, 1.5) - CAPTION_GAP - across, box.center_y),
                "right": (box.right + max(clear.right, 1.5) + CAPTION_GAP + across, box.center_y),
            }
            placed[side] = text.centered(*centers[side])
        return placed

    def margins(self) -> Insets:
        if not (self.captions or self.corners or self.stacked):
            return self.sketch.overhang
        box = Rect.sized(0, 0, self.sketch.width, self.sketch.height)
        boxes = [corner for corner, _ in self.placed_badges(box)]
        return self._reach(box, boxes + [text.box for text in self.placed_captions(box).values()])

    def _reach(self, box: Rect, others: list[Rect]) -> Insets:
        stack, overhang = 2 * STACK_STEP * self.stacked, self.sketch.overhang
        return Insets(
            max(0, overhang.left, *(box.left - other.left for other in others)),
            max(stack, overhang.top, *(box.top - other.top for other in others)),
            max(stack, overhang.right, *(other.right - box.right for other in others)),
            max(0, overhang.bottom, *(other.bottom - box.bottom for other in others)),
        )


def _top_at(x: float, shape: BodyShape, box: Rect) -> float:
    upright = (x, box.top - 1), (x, box.bottom + 1)
    shares = (crossing(*upright, *step) for step in pairwise(hull(shape, box)))
    return min((between(*upright, share)[Y] for share in shares if share), default=box.top)


class MeasuringContext(Context):
    """Remembers each measurement, since the search for a fit asks for most of them again."""

    @cached_property
    def sprites(self) -> dict[tuple[str, Cut], Sprite]:
        return {}


class Contexts:
    """One for each size of type and of padding that the search for a fit tries."""

    def __init__(self, document: Document, folder: Path) -> None:
        self.document, self._folder = document, folder
        self._made: dict[tuple[bool, float], MeasuringContext] = {}

    def at(self, density: Density | None = None) -> MeasuringContext:
        key = (density.compact, density.padding) if density else (False, 1.0)
        if key not in self._made:
            self._made[key] = MeasuringContext(self.document, self._folder, *key)
        return self._made[key]


def measure(node: Node, context: MeasuringContext, cut: Cut = NATURAL) -> Sprite:
    """For a group, its frame."""
    key = (node.id, cut)
    if key not in context.sprites:
        context.sprites[key] = _measure(node, context, cut)
    return context.sprites[key]


def _measure(node: Node, context: Context, cut: Cut) -> Sprite:
    styling = context.for_node(node)
    pen = Pen(styling, node.id, context.paints[node.id], context.ground(node.id))
    content: dict[str, Scalar]
    if isinstance(node, Group):
        sketch = sketch_frame(node, context, pen, node.length(X) or cut.wrap or None, cut.title)
        frame = context.frame_style(node)
        content = {name: getattr(node, name) for name in _GROUP_ATTRIBUTES}
        content |= {"frame": frame, "dashed": frame == "dashed" or pen.paint.dashed}
        content |= {"layout": node.kind, "type_size": styling.title_size}
        content["columns"] = node.columns if node.kind == "grid" else None
    else:
        sketch, frame = _sketch_leaf(node, pen, cut), "none"
        content = {"type_size": styling.small_size, **node.content(), **_inner_looks(node, pen)}
        if lost := list(node.left_out()):
            pen.report("left_out", "error", f"It is drawn without {abridged(lost, 3)}.")
    parts = {} if isinstance(node, Group) else _part_attributes(node, pen)
    if len(colors := {part["color"] for part in parts.values()}) == 1 and node.kind != "image":
        content["color"] = colors.pop()  # The cells may all have overruled the glyph's own colour.
    if icon := getattr(node, "icon", ""):
        pen.find_icon(icon)
    trim = _trim(node, pen, sketch, cut)
    shared = {name: getattr(node, name) for name in _SHARED_ATTRIBUTES}
    across, down = node.offset or (None, None)
    shared |= {"offset_x": across, "offset_y": down, "at": node.at if node.anchor else None}
    shared |= {"nowrap": not node.wrap, "own_type_size": node.type_size}
    look = context.attributes(node, pen.paint)
    return Sprite(
        node.id,
        node.kind,
        sketch.width,
        sketch.height,
        trim.margins(),
        sketch.padding,
        cut,
        framed=frame != "none",
        parts=sketch.parts,
        attributes={**shared, **look, **content, **sketch.attributes},
        part_attributes=parts,
        problems=tuple(pen.problems),
        sketch=sketch,
        trim=trim,
    )


_SHARED_ATTRIBUTES = (
    *("label", "above", "below", "left", "right", "badge", "pile", "example"),
    *("width", "height", "bold", "anchor"),
)
_GROUP_ATTRIBUTES = (
    *("note", "icon", "repeat", "gap", "align", "ordered"),
    *("border", "padding", "title_side", "title_align"),
)


def _sketch_leaf(leaf: Leaf, pen: Pen, cut: Cut) -> Sketch:
    """A kind that has no way of its own to show dashes or emphasis gets a ring or a backdrop."""
    size = (leaf.length(X) or cut.width, leaf.length(Y) or cut.height)

    def drawn(pen: Pen, inset: float = 0.0) -> Sketch:
        if any(size):
            width, height = (side and max(side - 2 * inset, 0.5) for side in size)
            return leaf.sketch_at(pen, cut.wrap or None, width, height)
        return leaf.sketch(pen.scaled(cut.scale) if cut.scale else pen, cut.wrap or None)

    def looks_like(paint: Paint) -> bool:
        other = drawn(Pen(pen.styling, leaf.id, paint, pen.ground))
        return other.shapes == sketch.shapes and other.marks() == sketch.marks()

    sketch = drawn(pen)
    ringed = pen.paint.dashed and looks_like(replace(pen.paint, dashed=False))
    backed = pen.paint.emphasis and looks_like(replace(pen.paint, emphasis=False))
    if not (ringed or backed):
        return sketch
    style = Style(pen.tones.zone if backed else None, pen.tones.base, pen.theme.stroke, pen.dash)
    pad = 3 * pen.unit
    sketch = drawn(pen, pad)

    def fill(box: Rect) -> Marks:
        inner = sketch.marks(box.grown(-pad))
        shapes = (*filter(None, [inner.body]), *inner.shapes)
        return Marks(Body("rounded", box, style, pen.theme.radius), inner.label, shapes)

    return replace(sketch.grown(2 * pad, 2 * pad), fill=fill, shape="rounded")


def _inner_looks(leaf: Leaf, pen: Pen) -> dict[str, Scalar]:
    """Those of its links, series or blocks, by their numbers: "2: red dashed"."""
    told = []
    for number, look in enumerate(leaf.inner_looks(), 1):
        paint = {"class": look.style_class, **asdict(pen.styling.paint(look))}
        if words := [key if value is True else value for key, value in paint.items() if value]:
            told.append(f"{number}: {' '.join(words)}")
    return {"looks": " | ".join(told)}


def _part_attributes(leaf: Leaf, pen: Pen) -> dict[str, dict[str, Scalar]]:
    return {
        name: {"label": cell.text, **pen.styling.attributes(cell, pen.paint_of(cell))}
        | leaf.part_content(name)
        for name, cell in leaf.nameable().items()
    }


def _trim(node: Node, pen: Pen, sketch: Sketch, cut: Cut) -> _Trim:
    is_group = isinstance(node, Group)
    name = "" if isinstance(node, Group) or node.holds_label else node.label
    room = cut.caption or min(CAPTION_WIDTH * pen.unit, cut.wrap or math.inf)
    across = max(room, 2 * CAPTION_WIDTH * pen.unit if is_group else sketch.width + 8)
    below = "\n".join(filter(None, (name, node.below)))
    captions: dict[SideName, Text] = {}
    if node.above:
        captions["top"] = pen.caption(node.above, across)
    if below:
        ink, bold = (None, bool(node.bold)) if name else (pen.quiet_ink, False)
        captions["bottom"] = pen.text(below, color=ink, width=across, bold=bold)
    if not cut.wrap and "\n" in node.left + node.right:
        room *= 1.6  # The author has chosen the breaks.
    turned = isinstance(node, Leaf) and node.turns_captions
    for edge, align in _BESIDE.items():
        words = getattr(node, edge)
        if words and turned:
            width = max(room, sketch.height)
            captions[edge] = pen.caption(words, width, turned=True)
        elif words:
            captions[edge] = pen.text(words, color=pen.quiet_ink, width=room, align=align)
    repeat: str = getattr(node, "repeat", "")
    corners: list[tuple[SideName, Sketch]] = []
    if node.badge:
        side: SideName = "left" if repeat or badges.is_numeral(node.badge) else "right"
        corners.append((side, badges.sketch_badge(node.badge, pen)))
    if repeat:
        corners.append(("right", badges.sketch_repeat(repeat, pen)))
    return _Trim(sketch, captions, tuple(corners), stacked=bool(repeat) or node.pile)


def _copies(body: Body | None, box: Rect) -> tuple[Shape, ...]:
    """What has no body of its own lies on sheets of paper."""
    if body is None:
        sheet = Body("rect", box, Style("#ffffff", _SHEET_EDGE, 0.5))
        return (*_copies(sheet, box), sheet)
    if body.style.fill is None:
        return ()
    style = body.style
    if style.stroke in (None, style.fill):
        style = replace(style, stroke="#ffffff")
    copy = replace(body, style=style)
    return tuple(moved(copy, step * STACK_STEP, -step * STACK_STEP) for step in (2, 1))
