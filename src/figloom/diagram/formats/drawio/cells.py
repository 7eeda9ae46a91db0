"""Writes a scene as a draw.io file: containers, shapes with their labels, and attached edges."""

import math
from collections.abc import Sequence
from xml.etree import ElementTree

from figloom.core.drawing import Exported
from figloom.core.geometry import Rect, clamp
from figloom.diagram.formats.connector import Attachment, Connector, connector_of
from figloom.diagram.formats.drawio.looks import is_simplified, line_of, look_of, paint
from figloom.diagram.formats.drawio.units import SCALE, Look, pixels
from figloom.diagram.formats.drawio.words import html_of, lettering
from figloom.diagram.formats.pieces import Assembly, Cutter, Piece, shaded
from figloom.diagram.formats.safe_math import safe_math
from figloom.diagram.scene.paths import along_curve, point_along
from figloom.diagram.scene.shapes import Body, Scene, Style, Text

_LAYER = "1"


def to_drawio(scene: Scene) -> Exported:
    cutter = Cutter(lambda run: bool(run.font or safe_math(run.text)))
    elements = cutter.elements(scene)
    cells = _Cells()
    for element in elements.values():
        cells.element(element)
    for edge in scene.edges:
        cells.connector(connector_of(edge, elements), cutter.label(edge))
    file = ElementTree.Element("mxfile", host="figloom")
    model = ElementTree.SubElement(
        ElementTree.SubElement(file, "diagram", id="figure", name="Figure"),
        "mxGraphModel",
        grid="0",
        page="1",
        pageWidth=str(math.ceil(scene.width * SCALE)),
        pageHeight=str(math.ceil(scene.height * SCALE)),
        background=scene.background,
        math="1",
    )
    model.append(cells.root)
    ElementTree.indent(file)
    notes = cutter.notes("Only common math commands are passed to draw.io")
    if names := shaded(scene, is_simplified):
        notes += (f"A gradient keeps only its first and last colour, and loses its slant: {names}",)
    return Exported(ElementTree.tostring(file, encoding="unicode").encode() + b"\n", notes)


def _id(name: str) -> str:
    # Bare ids such as "filter" or "map" collide with the members of a JavaScript array.
    return f"fig-{name}"


def _frame(element: Assembly) -> Piece | None:
    """The piece that stands for the whole element. A cell is always behind its children."""
    return element.body if element.pieces and element.pieces[0] is element.body else None


def _cell_of(element: Assembly, piece: Piece | None = None) -> tuple[str, Rect]:
    frame = _frame(element)
    if piece and piece is not frame:
        return _id(f"{piece.name} body" if piece is element.body else piece.name), piece.box
    return _id(element.node.id), frame.box if frame else element.node.box


def _home(element: Assembly | None) -> tuple[str, Rect]:
    return _cell_of(element) if element else (_LAYER, Rect.sized(0, 0, 0, 0))


class _Cells:
    def __init__(self) -> None:
        self.root = ElementTree.Element("root")
        ElementTree.SubElement(self.root, "mxCell", id="0")
        ElementTree.SubElement(self.root, "mxCell", {"id": _LAYER, "parent": "0"})

    def element(self, element: Assembly) -> None:
        frame, (name, box) = _frame(element), _cell_of(element)
        look = look_of(frame) if frame else {"group": "", **paint(Style()), "pointerEvents": 0}
        if element.children:
            look |= {"container": 1, "collapsible": 0}
        self._vertex(name, box, look, frame.text if frame else None, element.parent)
        for piece in element.pieces:
            if piece is not frame:
                look = look_of(piece)
                if not isinstance(piece.shape, Body):
                    look["connectable"] = 0
                self._vertex(*_cell_of(element, piece), look, piece.text, element)

    def connector(self, connector: Connector, label: Sequence[Piece]) -> None:
        # In the container of both ends, its waypoints move with them.
        ends = (connector.source, connector.target)
        homes = [end.element.ancestors() for end in ends if end.element]
        parent = next((e for e in homes[0] if e in homes[-1]), None) if homes else None
        home, origin = _home(parent)
        text = label[0].text if len(label) == 1 else None
        look = line_of(connector) | _attachment(ends[0], "exit") | _attachment(ends[1], "entry")
        if text:
            look |= lettering(text) | {"align": "center", "labelBackgroundColor": "none"}
        cell = self._cell(_id(connector.edge.id), home, look, text)
        geometry = ElementTree.SubElement(cell, "mxGeometry", {"relative": "1", "as": "geometry"})
        cell.set("edge", "1")
        for name, end in zip(("source", "target"), ends, strict=True):
            if end.element:
                cell.set(name, _cell_of(end.element, end.piece)[0])
            else:
                x, y = end.point.x - origin.left, end.point.y - origin.top
                _add_point(geometry, x, y).set("as", f"{name}Point")
        points = along_curve(connector.points, 6) if connector.is_curved else connector.points
        waypoints = ElementTree.SubElement(geometry, "Array", {"as": "points"})
        for x, y in points[1:-1]:
            _add_point(waypoints, x - origin.left, y - origin.top)
        if text:
            x, y = point_along(points, 0.5)
            _add_point(geometry, text.box.center_x - x, text.box.center_y - y).set("as", "offset")
        else:
            for piece in label:
                self._vertex(_id(piece.name), piece.box, look_of(piece), piece.text, parent)

    def _vertex(
        self, name: str, box: Rect, look: Look, text: Text | None, parent: Assembly | None
    ) -> None:
        home, origin = _home(parent)
        cell = self._cell(name, home, look, text)
        cell.set("vertex", "1")
        x, y, width, height = map(pixels, box.moved((-origin.left, -origin.top)).corner_and_size)
        place = {"x": x, "y": y, "width": width, "height": height}
        ElementTree.SubElement(cell, "mxGeometry", place | {"as": "geometry"})

    def _cell(self, name: str, parent: str, look: Look, text: Text | None) -> ElementTree.Element:
        style = "".join(
            f"{key};" if value == "" else f"{key}={value};" for key, value in look.items()
        )
        about = {"id": name, "value": html_of(text) if text else "", "parent": parent}
        return ElementTree.SubElement(self.root, "mxCell", about, style=style)


def _add_point(parent: ElementTree.Element, x: float, y: float) -> ElementTree.Element:
    return ElementTree.SubElement(parent, "mxPoint", x=pixels(x), y=pixels(y))


def _attachment(end: Attachment, prefix: str) -> Look:
    """As shares of the cell's size, and pixels for whatever lies beyond it."""
    if end.element is None:
        return {}
    box = _cell_of(end.element, end.piece)[1]
    look: Look = {f"{prefix}Perimeter": 0}
    for axis, at, size in (
        ("X", end.point.x - box.left, box.width),
        ("Y", end.point.y - box.top, box.height),
    ):
        within = clamp(at, 0, size)
        look[prefix + axis] = f"{within / (size or 1):.4g}"
        look[f"{prefix}D{axis.lower()}"] = pixels(at - within)
    return look
