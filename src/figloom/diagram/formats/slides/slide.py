"""Writes a scene as one PowerPoint slide of native shapes, groups and glued connectors."""

import io
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from html import escape
from itertools import count, pairwise

from pptx import Presentation
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.presentation import Presentation as Deck
from pptx.slide import Slide
from pptx.util import Emu

from figloom.core.drawing import Exported
from figloom.core.errors import InputError
from figloom.core.geometry import Point, Rect
from figloom.diagram.formats.connector import Attachment, Connector, connector_of
from figloom.diagram.formats.pieces import NEAR, Assembly, Cutter, Piece, box_of, shaded
from figloom.diagram.formats.slides import drawingml
from figloom.diagram.formats.slides.connectors import clearances, connector_geometry, stretches
from figloom.diagram.formats.slides.drawingml import SIDES, emu, paint, place
from figloom.diagram.formats.slides.formulas import as_text
from figloom.diagram.scene.paths import around, curve, polyline, side_middle
from figloom.diagram.scene.shapes import Image, Path, Scene, SceneEdge, Style
from figloom.diagram.scene.tracing import heading

_SHORTEST_SIDE, _LONGEST_SIDE = 72, 56 * 72
_PORT_SIDE = 1.0

_Glue = tuple[Piece, int]
"""A piece and one of its connection sites."""


def to_pptx(scene: Scene) -> Exported:
    if max(scene.width, scene.height) > _LONGEST_SIDE:
        raise InputError("The figure is larger than a slide's 56 inches.", "Export it as .svg.")
    deck = _empty_deck(scene)
    notes = _fill(deck.slides.add_slide(deck.slide_layouts[0]), scene)
    file = io.BytesIO()
    deck.save(file)
    return Exported(file.getvalue(), notes)


def _empty_deck(scene: Scene) -> Deck:
    """The library's template at the figure's size, without its author, thumbnail and layouts."""
    deck = Presentation()
    deck.slide_width, deck.slide_height = (
        Emu(emu(max(side, _SHORTEST_SIDE))) for side in (scene.width, scene.height)
    )
    del deck.element.sldSz.attrib["type"]
    for layout in [each for each in deck.slide_layouts if each.name != "Blank"]:
        deck.slide_layouts.remove(layout)
    about = deck.core_properties
    about.title = about.last_modified_by = about.comments = ""
    about.created = about.modified = datetime.now(UTC)
    package = deck.part.package
    for relation in list(package.iter_rels()):
        if relation.reltype == RELATIONSHIP_TYPE.THUMBNAIL:
            package.drop_rel(relation.rId)
    return deck


def _fill(slide: Slide, scene: Scene) -> tuple[str, ...]:
    cutter = Cutter(lambda run: bool(run.font or as_text(run.text)))
    elements = cutter.elements(scene)
    writer = _Writer(slide)
    lines: list[str] = []  # First, since a connector may add a port to an element.
    for edge in scene.edges:
        lines.extend(writer.connector(connector_of(edge, elements)))
        lines.extend(map(writer.piece, cutter.label(edge)))
    shapes = [writer.element(element)[0] for element in elements.values() if not element.parent]
    tree = parse_xml(f"<p:spTree {nsdecls('p', 'a', 'r')}>{''.join(shapes + lines)}</p:spTree>")
    slide.shapes.element.extend(list(tree))
    notes = cutter.notes("Slide text holds only math with letters, signs and one level of scripts")
    if names := shaded(scene, lambda gradient: gradient.radial):
        notes += (f"A round gradient runs to the corners of its shape here: {names}",)
    if writer.loose:
        names = ", ".join(writer.loose)
        notes += (f"No connector bends like these arrows, so they are free curves: {names}",)
    if writer.barred:
        names = ", ".join(writer.barred)
        notes += (f"No connector ends in a bar, so these bars must be moved by hand: {names}",)
    return notes


class _Writer:
    def __init__(self, slide: Slide) -> None:
        self._slide = slide
        self._ids: dict[object, int] = defaultdict(count(2).__next__)
        self.loose: list[str] = []
        self.barred: dict[str, None] = {}

    def element(self, element: Assembly) -> tuple[str, Rect]:
        parts = [(self.piece(piece), piece.box) for piece in element.pieces]
        parts.extend(map(self.element, element.children))
        if len(parts) == 1:
            return parts[0]
        box = Rect.around([box for _, box in parts] or [element.node.box])
        frame = place(box) + place(box, "chOff", "chExt")
        return (
            f"<p:grpSp><p:nvGrpSpPr>{self._name(element, element.node.id)}<p:cNvGrpSpPr/><p:nvPr/>"
            f"</p:nvGrpSpPr><p:grpSpPr><a:xfrm>{frame}</a:xfrm></p:grpSpPr>"
            f"{''.join(xml for xml, _ in parts)}</p:grpSp>"
        ), box

    def piece(self, piece: Piece, painted: str = "") -> str:
        name = self._name(piece, piece.name)
        tilt = piece.text.tilt if piece.text else 0
        turn = f' rot="{drawingml.angle(tilt)}"' if tilt else ""
        form = f"<a:xfrm{turn}>{place(piece.box)}</a:xfrm>{drawingml.geometry(piece)}"
        if isinstance(piece.shape, Image):
            _, key = self._slide.part.get_or_add_image_part(io.BytesIO(piece.shape.picture.data))
            return (
                f"<p:pic><p:nvPicPr>{name}<p:cNvPicPr/><p:nvPr/></p:nvPicPr><p:blipFill>"
                f'<a:blip r:embed="{key}"/><a:stretch><a:fillRect/></a:stretch></p:blipFill>'
                f"<p:spPr>{form}</p:spPr></p:pic>"
            )
        kind = ' txBox="1"' if piece.text and not piece.shape else ""
        text = drawingml.text_body(piece) if piece.text or piece.style.fill else ""
        return (
            f"<p:sp><p:nvSpPr>{name}<p:cNvSpPr{kind}/><p:nvPr/></p:nvSpPr>"
            f"<p:spPr>{form}{painted or paint(piece.style, box=piece.box)}</p:spPr>{text}</p:sp>"
        )

    def connector(self, connector: Connector) -> Iterator[str]:
        name, (tail, head) = connector.edge.id, connector.edge.heads
        yield from self._bars(connector.edge)
        routes = stretches(connector)
        if not routes:
            self.loose.append(name)
            free = Path(curve(connector.points), connector.style)
            yield self.piece(Piece(name, box_of(free), free), paint(free.style, (tail, head)))
            return
        start, end = clearances(routes[0])[0], clearances(routes[-1])[1]
        glues = [_glue(connector.source, () if connector.is_curved else start)]
        for before, after in pairwise(routes):
            cover = [*clearances(before)[1], *clearances(after)[0]]
            joint = _unseen(f"{name} joint", around(*after[0], NEAR, NEAR), cover)
            glues += [(joint, SIDES.index(heading(route))) for route in (before[::-1], after)]
            yield self.piece(joint)
        glues.append(_glue(connector.target, () if connector.is_curved else end))
        for attachment, (port, _) in ((connector.source, glues[0]), (connector.target, glues[-1])):
            if attachment.element is None:
                yield self.piece(port)
        for index, corners in enumerate(routes):
            ends = "".join(
                f'<a:{tag} id="{self._ids[glue[0]]}" idx="{glue[1]}"/>'
                for tag, glue in zip(("stCxn", "endCxn"), glues[2 * index :], strict=False)
            )
            form = connector_geometry(corners, connector.is_curved)
            heads = (tail if index == 0 else None, head if index == len(routes) - 1 else None)
            line = paint(connector.style, heads)
            yield (
                f"<p:cxnSp><p:nvCxnSpPr>{self._name((name, index), name)}"
                f"<p:cNvCxnSpPr>{ends}</p:cNvCxnSpPr><p:nvPr/></p:nvCxnSpPr>"
                f"<p:spPr>{form}{line}</p:spPr></p:cxnSp>"
            )

    def _bars(self, edge: SceneEdge) -> Iterator[str]:
        """The heads that no connector has, as shapes."""
        heads = filter(None, edge.heads[::-1])
        for head, shape in zip(heads, edge.shapes[1:], strict=False):
            if head.kind not in drawingml.HEADS and isinstance(shape, Path):
                self.barred[edge.id] = None
                yield self.piece(Piece(f"{edge.id} bar", box_of(shape), shape))

    def _name(self, key: object, name: str) -> str:
        return f'<p:cNvPr id="{self._ids[key]}" name="{escape(name)}"/>'


def _glue(end: Attachment, clearance: Sequence[Point]) -> _Glue:
    """The shape's own site or, where that will not do, an unseen port in the element's group."""
    pieces = end.element.pieces if end.element else []
    for piece in pieces[::-1] if end.piece is None else [end.piece]:
        site = drawingml.site(piece, end.side)
        is_there = math.dist(end.point, side_middle(piece.box, end.side)) < NEAR
        if site is not None and is_there and not clearance:
            return piece, site
    box = around(*end.point, _PORT_SIDE, _PORT_SIDE)
    x, y = side_middle(box, end.side)
    box = box.moved((end.point.x - x, end.point.y - y))
    port = _unseen(f"{end.element.node.id if end.element else 'loose'} port", box, clearance)
    pieces.append(port)
    return port, SIDES.index(end.side)


def _unseen(name: str, box: Rect, cover: Sequence[Point]) -> Piece:
    return Piece(name, box, Path(polyline(cover), Style()) if cover else None)
