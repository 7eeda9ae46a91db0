import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise, product
from typing import Annotated, ClassVar, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, model_validator

from figloom.core.facts import Scalar
from figloom.core.geometry import Point, Rect, Side, between, clamp
from figloom.diagram.drawing.arrows import arrow, head_of
from figloom.diagram.drawing.pen import Pen, Sketch
from figloom.diagram.fields import SIZE_FACTORS, Cell, Size, Styled, Words
from figloom.diagram.leaves import graph_layouts
from figloom.diagram.leaves.cells import (
    as_cell,
    cell_text,
    counted,
    crossing_out,
    describe,
    draw_cell,
)
from figloom.diagram.leaves.leaf import Leaf
from figloom.diagram.scene.paths import around, towards
from figloom.diagram.scene.shapes import Body, Shape, Style, Text

MOST_NODES = 64
NODE_SIDE = 8.0
_SCALES = (1, 0.8, 0.65, 0.5)
_JOINT = re.compile(r"\s*(->|--|-|>)\s*")


class Vertex(Cell):
    id: str | None = Field(None, pattern=r"^[A-Za-z0-9_]+$", max_length=40)
    icon: Words = ""
    """It is drawn in place of the disc, over the words."""
    plain: bool = False
    """The words stand with no outline."""
    note: Words = ""
    """Small words beside it, such as a score."""


class Link(Styled):
    path: str = Field(max_length=400)
    label: Words = ""


def _as_link(value: object) -> object:
    return {"path": value} if isinstance(value, str) else value


WrittenVertex = Annotated[Vertex, BeforeValidator(as_cell, json_schema_input_type=Vertex | str)]
Vertices = Annotated[tuple[WrittenVertex, ...], Field(max_length=MOST_NODES)]
WrittenLink = Annotated[Link, BeforeValidator(_as_link, json_schema_input_type=Link | str)]


class _Tie(NamedTuple):
    start: int
    end: int
    directed: bool
    link: Link


class Graph(Leaf):
    """A small graph, tree or neural net. `nodes` is a number, or a list of words and {id, text,
    icon, plain (no outline), note (beside it)}. `links` name nodes by number or id: "1-2-3",
    "1->4,5" or {path, label}. Equal links give equal shapes, to show a graph in several states. A
    tree's root is its first node. `layers`: [3,4,2] is a dense net. Parts: `id.1` or `id.NAME`."""

    is_ragged: ClassVar[bool] = True
    scales: ClassVar[bool] = True

    kind: Literal["graph"]
    nodes: Annotated[Vertices, BeforeValidator(counted, json_schema_input_type=Vertices | int)] = ()
    links: tuple[WrittenLink, ...] = Field((), max_length=200)
    layout: Literal["free", "tree", "tree-right", "ring"] = "free"
    layers: tuple[Annotated[int, Field(ge=1, le=8)], ...] = Field((), max_length=8)
    size: Size = "normal"

    @model_validator(mode="after")
    def _links_join_nodes(self) -> Self:
        if 0 < sum(self.layers) < len(self.nodes):
            raise ValueError(f"its layers hold {sum(self.layers)} of its {len(self.nodes)} nodes")
        if len(self.parts()) < len(self.nodes):
            raise ValueError("two of its nodes have the same id")
        self._ties()
        return self

    def parts(self) -> dict[str, Vertex]:
        count = sum(self.layers) or len(self.nodes) or 7
        vertices = [*self.nodes, *[Vertex()] * count][:count]
        return {vertex.id or str(number): vertex for number, vertex in enumerate(vertices, 1)}

    def part_content(self, name: str) -> dict[str, Scalar]:
        return self.parts()[name].model_dump(include={"icon", "note", "plain"})

    def inner_looks(self) -> tuple[Link, ...]:
        return self.links

    def left_out(self) -> Iterator[str]:
        lone = (link for link in self.links if link.label and not _JOINT.search(link.path))
        return (f'"{link.label}", as the link "{link.path}" has one end' for link in lone)

    def content(self) -> dict[str, Scalar]:
        links = " | ".join(f"{link.path} {link.label}".strip() for link in self.links)
        return super().content() | {"nodes": describe(self.parts().values()), "links": links}

    def _ties(self) -> list[_Tie]:
        names = list(self.parts())
        if not self.links:
            return [_Tie(a, b, False, Link(path="")) for a, b in self._usual_pairs(len(names))]
        places = {str(index + 1): index for index in range(len(names))}
        places |= {name: index for index, name in enumerate(names)}
        ties: list[_Tie] = []
        for link in self.links:
            pieces = _JOINT.split(link.path.strip())
            stops = [[name.strip() for name in stop.split(",")] for stop in pieces[::2]]
            if unknown := [name for stop in stops for name in stop if name not in places]:
                raise ValueError(f'the link "{link.path}" names "{unknown[0]}", which is no node')
            for (starts, ends), joint in zip(pairwise(stops), pieces[1::2], strict=True):
                pairs = ((places[a], places[b]) for a, b in product(starts, ends))
                ties.extend(_Tie(a, b, ">" in joint, link) for a, b in pairs)
            if len(ties) > 500 or any(tie.start == tie.end for tie in ties):
                raise ValueError("it may have 500 links, and none from a node to itself")
        return ties

    def _usual_pairs(self, count: int) -> list[tuple[int, int]]:
        if self.layers:
            layers = [range(*span) for span in pairwise(accumulate(self.layers, initial=0))]
            return [pair for near, far in pairwise(layers) for pair in product(near, far)]
        if self.layout == "ring":
            return [(index, (index + 1) % count) for index in range(count if count > 1 else 0)]
        if self.layout != "free":
            return [((index - 1) // 2, index) for index in range(1, count)]
        # A strip of triangles and squares, which can be drawn without crossings.
        rungs = [(index - 1, index) for index in range(1, count) if index % 3]
        return [*rungs, *((index - 2, index) for index in range(2, count))]

    def apex(self, side: Side) -> str | None:
        if self.layers or side != {"tree": Side.TOP, "tree-right": Side.LEFT}.get(self.layout):
            return None
        children = {tie.end for tie in self._ties()}
        roots = [name for place, name in enumerate(self.parts()) if place not in children]
        return roots[0] if len(roots) == 1 else None

    def sketch(self, pen: Pen, max_width: float | None) -> Sketch:
        for scale in _SCALES:
            sketch = self._sketch_at(scale, pen)
            if max_width is None or sketch.width <= max_width:
                break
        return sketch

    def _sketch_at(self, scale: float, pen: Pen) -> Sketch:
        """Links give up more of their length than nodes do."""
        vertices, ties = list(self.parts().values()), self._ties()
        texts = [_words(vertex, pen) for vertex in vertices]
        side = NODE_SIDE * SIZE_FACTORS[self.size] * pen.unit * (0.75 if self.layers else 1)
        side *= scale**0.45
        has_dots = any(not (vertex.text or vertex.icon) for vertex in vertices)
        sizes = [_size(*each, side, pen, has_dots) for each in zip(vertices, texts, strict=True)]
        notes = [pen.for_part(vertex).text(vertex.note) for vertex in vertices]
        labels = [pen.caption(tie.link.label) if tie.link.label else None for tie in ties]
        reach = 0.75 if self.layout == "tree" else 1.0
        head_room = 6 * pen.unit * any(tie.directed for tie in ties)
        gap = max(
            [
                side * 1.25 * scale,
                head_room,
                *(min(note.box.width, 24) + 3 for note in notes if note.runs),
                *(max(label.box.height + 7, reach * label.box.width) for label in labels if label),
            ]
        )
        centers = self._centers(ties, sizes, gap)
        boxes = [around(*center, *size) for center, size in zip(centers, sizes, strict=True)]
        shapes: list[Shape] = []
        whole = Rect.around(boxes)
        # In a tree, the upper side of a link is the one away from its siblings.
        hub = Point(whole.center_x, whole.bottom + 1e6 if self.layout == "tree" else whole.center_y)
        taken = list(boxes)
        for tie, label in zip(ties, labels, strict=True):
            a, b = _rim(boxes[tie.start], boxes[tie.end]), _rim(boxes[tie.end], boxes[tie.start])
            taken += (around(*between(a, b, n / 8), 1, 1) for n in range(9))
            shapes.extend(self._draw_tie(tie, a, b, pen))
            if label:
                shapes.append(label := _beside(label, a, b, hub))
                taken.append(label.box)
        for vertex, box, text, note in zip(vertices, boxes, texts, notes, strict=True):
            shapes.extend(_draw_vertex(vertex, box, text, pen))
            if note.runs:
                shapes.append(note := _in_the_clear(note, box, taken))
                taken.append(note.box)
        whole = Rect.around([*boxes, *(s.box for s in shapes if isinstance(s, Text))])
        return Sketch.within(whole, shapes, dict(zip(self.parts(), boxes, strict=True)))

    def _centers(self, ties: list[_Tie], sizes: list[Point], gap: float) -> list[Point]:
        pairs = tuple((tie.start, tie.end) for tie in ties)
        if self.layers:
            return graph_layouts.layered(self.layers, sizes, gap)
        if self.layout == "tree":
            return graph_layouts.tree(pairs, sizes, gap)
        if self.layout == "tree-right":
            turned = graph_layouts.tree(pairs, [Point(y, x) for x, y in sizes], 1.4 * gap)
            return [Point(y, x) for x, y in turned]
        if self.layout == "ring":
            return graph_layouts.spaced(graph_layouts.ring(len(sizes)), pairs, sizes, gap)
        return graph_layouts.spaced(graph_layouts.free(len(sizes), pairs), pairs, sizes, gap)

    def _draw_tie(self, tie: _Tie, a: Point, b: Point, pen: Pen) -> tuple[Shape, ...]:
        own = pen.for_part(tie.link)
        is_marked = own.paint.emphasis or own.paint.muted or own.paint.color != pen.paint.color
        color = own.tones.base if is_marked else own.tones.frame if self.layers else own.quiet_ink
        weight = 2.0 if own.paint.emphasis else 0.7 if self.layers else 0.85
        style = replace(own.line_style(color, weight), dash=tuple(0.7 * d for d in own.dash))
        head = head_of("arrow", (2.4 + weight * 0.7) * pen.unit, pen.theme)
        return arrow([a, b], style, (None, head if tie.directed else None))


def _beside(label: Text, a: Point, b: Point, hub: Point) -> Text:
    """At the middle of a link, on the side away from the hub."""
    x, y = (a.x + b.x) / 2, (a.y + b.y) / 2
    nx, ny = towards((0, 0), (b.y - a.y, a.x - b.x), 1)
    reach = abs(nx) * label.box.width / 2 + abs(ny) * label.box.height * 0.4 + 1.2
    if nx * (x - hub.x) + ny * (y - hub.y) < -0.01:
        reach = -reach
    return label.centered(x + nx * reach, y + ny * reach)


def _in_the_clear(note: Text, box: Rect, taken: list[Rect]) -> Text:
    """On that side or corner of a node where it covers least."""
    across, down = (box.width + note.box.width) / 2 + 1, (box.height + note.box.height) / 2
    ways = ((0, -1), (0, 1), (1, 0), (-1, 0), (0.9, -0.8), (-0.9, -0.8), (0.9, 0.8), (-0.9, 0.8))
    spots = [note.centered(box.center_x + x * across, box.center_y + y * down) for x, y in ways]
    return min(spots, key=lambda spot: sum(spot.box.overlaps(r) for r in taken if r != box))


def _words(vertex: Vertex, pen: Pen) -> Text | None:
    if vertex.text and (vertex.icon or vertex.plain):
        own = pen.for_part(vertex)
        return own.text(vertex.text, width=70 * pen.unit, bold=own.paint.emphasis)
    return cell_text(vertex, pen)


def _draw_vertex(vertex: Vertex, box: Rect, text: Text | None, pen: Pen) -> list[Shape]:
    if not (vertex.icon or vertex.plain):
        is_tall = text is not None and len(text.lines) > 1
        return draw_cell(vertex, box, "rounded" if is_tall else "pill", pen, text)
    own, height = pen.for_part(vertex), text.box.height if text else 0
    shapes: list[Shape] = [text.centered(box.center_x, box.bottom - 1 - height / 2)] if text else []
    side = box.height - height - 2
    spot = around(box.center_x, box.top + 1 + side / 2, side, side) if vertex.icon else box
    if vertex.icon:
        shapes.append(own.icon(vertex.icon, spot, own.tones.solid))
    # The dashes and emphasis of a whole graph are not drawn round each of its words.
    look = pen.styling.paint(vertex)
    if look.dashed or (look.emphasis and vertex.icon):
        fill = own.tones.fill if look.emphasis else None
        ring = Style(fill, own.tones.base, 0.8 * pen.theme.stroke, (1.6, 1.3) * look.dashed)
        shapes.insert(0, Body("rounded", box, ring, pen.theme.radius * 0.55))
    if own.paint.crossed:
        shapes.append(crossing_out(spot, own, [] if vertex.icon else [box.center_y]))
    return shapes


def _size(vertex: Vertex, text: Text | None, side: float, pen: Pen, has_dots: bool) -> Point:
    if vertex.icon or (vertex.plain and text):
        width, height = (text.box.width, text.box.height) if text else (0, 0)
        picture = 1.8 * side * bool(vertex.icon)
        return Point(max(width + 4, picture + 2, height + 2), picture + height + 2)
    if text is None:
        return Point(side, side)
    if has_dots and len(text.lines) == 1 and text.box.width < 0.8 * text.box.height:
        # Among blank nodes, a letter gets no more than the ring that it needs.
        side = max(side, math.hypot(text.box.width, 0.56 * text.box.height) + 1.4)
        return Point(side, side)
    height = max(side, text.box.height + 3.6 * pen.unit)
    is_round = text.box.width < 0.8 * height
    return Point(height if is_round else text.box.width + 7 * pen.unit, height)


def _rim(box: Rect, other: Rect) -> Point:
    """Where a link to the other node leaves this one, which is a circle or a pill."""
    radius = min(box.width, box.height) / 2
    if box.height > box.width + 0.01:  # An icon over a word stands upright.
        y, x = _rim(*(Rect(r.top, r.left, r.bottom, r.right) for r in (box, other)))
        return Point(x, y)
    slack = box.width / 2 - radius
    x = box.center_x + clamp((other.center_x - box.center_x) * 0.35, -slack, slack)
    target = other.center
    if abs(target[1] - box.center_y) < radius:
        x = box.center_x + math.copysign(slack, target[0] - box.center_x)
    return towards((x, box.center_y), target, radius)
