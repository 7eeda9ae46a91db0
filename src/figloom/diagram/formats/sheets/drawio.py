"""Reads a draw.io file, compressed or not, as one sheet for each page."""

import base64
import re
import zlib
from collections.abc import Callable
from functools import partial
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from fontTools.misc.transform import Transform

from figloom.core.colors import BLACK, WHITE
from figloom.core.errors import InputError
from figloom.core.geometry import Pair, Rect, SideName, between
from figloom.diagram.formats.drawio.units import SCALE
from figloom.diagram.formats.sheets.colors import color_of
from figloom.diagram.formats.sheets.drawio_words import family_of, label_of
from figloom.diagram.formats.sheets.outlines import (
    OUTLINES,
    Outline,
    as_line,
    frame,
    outline_of,
    set_down,
    through,
)
from figloom.diagram.formats.sheets.sheet import (
    NESTING,
    SHAPES,
    XML_BYTES,
    Form,
    Item,
    Link,
    Phrase,
    Shape,
    Sheet,
    called,
    number,
    parse_xml,
    side_of,
)
from figloom.diagram.scene.shapes import Align, HeadShape

_FORMS: dict[str, Form] = {
    **dict.fromkeys(("", "rect", "rectangle", "label", "process", "swimlane", "table"), "rect"),
    **dict.fromkeys(("tablerow", "partialrectangle", "ext", "umlframe", "html"), "rect"),
    **dict.fromkeys(("ellipse", "doubleellipse", "start_2", "on-page_reference"), "ellipse"),
    **dict.fromkeys(("cylinder", "cylinder2", "cylinder3", "datastore", "database"), "cylinder"),
    **dict.fromkeys(("document", "note", "note2", "card", "document2"), "document"),
    **dict.fromkeys(("rhombus", "decision"), "diamond"),
    **dict.fromkeys(("terminator", "start_1"), "pill"),
    **dict.fromkeys(("group", "waypoint"), "unseen"),
    **dict.fromkeys(("text", "edgelabel"), "rect"),
    **dict.fromkeys(("summation_point", "summing_function", "sumellipse", "orellipse"), "ellipse"),
    "hexagon": "hexagon",
    "callout": "bubble",
    "trapezoid": "trapezoid-up",
    "image": "picture",
}
_PATHS = {name: name for name in OUTLINES} | {"triangle": "wedge", "step": "chevron"}
_PATHS |= {"curlybracket": "left brace", "umlactor": "person", "cross": "plus"}
_PATHS |= {"curlybrace": "left brace"}
_SIGNS = {"summation_point": "+", "orellipse": "+", "summing_function": "×", "sumellipse": "×"}
_LINES = {"line": (False, False), "singlearrow": (False, True), "doublearrow": (True, True)}
_LINES |= {"arrow": (False, True)}
_HEADS: dict[str, HeadShape | None] = {"none": None, "": None, "open": "open", "openThin": "open"}
_HEADS |= {"oval": "dot", "diamond": "diamond", "diamondThin": "diamond", "baseDash": "bar"}
_ALIGNS: dict[str, Align] = {"left": "start", "top": "start", "right": "end", "bottom": "end"}
_SIDES: dict[str, SideName] = {side: side for side in ("left", "right", "top", "bottom")}
_TURNS = {"south": 90, "west": 180, "north": 270}
_TRAITS = {"shadow": "shadow", "opacity": "transparency", "fillOpacity": "transparency"}
_TRAITS |= {"gradientColor": "gradient", "sketch": "sketched look", "glass": "gloss"}
_TRAITS |= {"labelBackgroundColor": "label background", "labelBorderColor": "label border"}
_TRAITS |= {"textOpacity": "transparency", "jumpStyle": "line jumps", "fillStyle": "hatching"}
_PLAIN = ("none", "100", "default", "auto", "solid", WHITE)


def read_drawio(data: bytes, name: str) -> dict[str, Callable[[], Sheet]]:
    """By each page's name, in order."""
    root = parse_xml(data.lstrip(), name)
    pages = [root] if root.tag == "mxGraphModel" else root.findall("diagram")
    if not pages:
        raise InputError(f"{name} holds no draw.io diagram.", "Save it from draw.io as .drawio.")
    found: dict[str, Callable[[], Sheet]] = {}
    for place, page in enumerate(pages, 1):
        title = page.get("name") or str(place)
        found[f"{title} ({place})" if title in found else title] = partial(_sheet, page, name)
    return found


def _inflated(text: str, name: str) -> str:
    try:
        inflater = zlib.decompressobj(-zlib.MAX_WBITS)
        data = inflater.decompress(base64.b64decode(text), XML_BYTES.most + 1)
    except (ValueError, zlib.error) as error:
        raise InputError(f"{name} has a damaged diagram: {error}.", "Save it again.") from error
    XML_BYTES.enforce(len(data), f"{name}, unpacked,")
    return unquote(data.decode(errors="replace"))


def _sheet(page: Element, name: str) -> Sheet:
    model = page if page.tag == "mxGraphModel" else page.find("mxGraphModel")
    if model is None and (packed := (page.text or "").strip()):
        model = parse_xml(packed if packed.startswith("<") else _inflated(packed, name), name)
    return Sheet(name) if model is None else _Page(model, name).read()


def _length(element: Element | None, key: str) -> float:
    return 0.0 if element is None else number(element.get(key), unit=1 / SCALE)


def _point(element: Element | None, origin: Pair = (0, 0)) -> Pair:
    return origin[0] + _length(element, "x"), origin[1] + _length(element, "y")


class _Cell:
    def __init__(self, holder: Element, cell: Element, key: str) -> None:
        self.key, self.get, self.geometry = key, cell.get, cell.find("mxGeometry")
        self.value = cell.get("value", "") if holder is cell else holder.get("label", "")
        if holder.get("placeholders") == "1":
            self.value = re.sub(r"%(\w+)%", lambda m: holder.get(m[1], m[0]), self.value)
        rules = [rule.partition("=") for rule in cell.get("style", "").split(";") if rule]
        self.style = {key: value for key, sign, value in rules if sign}
        self.names = [key for key, sign, _ in rules if not sign]
        self.is_edge, self.is_vertex = cell.get("edge") == "1", cell.get("vertex") == "1"

    def is_set(self, key: str) -> bool:
        return self.style.get(key) == "1"

    def place(self, role: str) -> Element | None:
        return None if self.geometry is None else self.geometry.find(f"*[@as='{role}']")


class _Page:
    def __init__(self, model: Element, name: str) -> None:
        self.sheet, self.has_math = Sheet(name), model.get("math") == "1"
        self.cells: dict[str, _Cell] = {}
        self.children: dict[str | None, list[_Cell]] = {}
        self.frames: dict[str, Transform] = {}
        holders = model.findall("root/*")
        SHAPES.enforce(len(holders), name, "Split it.")
        for place, holder in enumerate(holders):
            if (cell := holder if holder.tag == "mxCell" else holder.find("mxCell")) is not None:
                key = holder.get("id") or f"#{place}"
                key += f" #{place}" * (key in self.cells)
                self.cells[key] = _Cell(holder, cell, key)
        self.glued = {each.get(end) for each in self.cells.values() for end in ("source", "target")}
        for each in self.cells.values():
            parent = each.get("parent")
            self.children.setdefault(parent if parent in self.cells else None, []).append(each)
        if color_of(model.get("background"), None) not in (None, WHITE):
            self.sheet.losses.add("the page's background")

    def read(self) -> Sheet:
        edges: list[tuple[_Cell, Pair]] = []
        self._visit(None, Rect(0, 0, 0, 0), edges, 0)
        for cell, origin in edges:
            self._edge(cell, origin)
        return self.sheet

    def _visit(
        self, parent: str | None, home: Rect, edges: list[tuple[_Cell, Pair]], depth: int
    ) -> None:
        NESTING.enforce(depth, f"The nesting of {self.sheet.title}")
        for cell in self.children.get(parent, ()):
            if cell.get("visible") == "0":
                self.sheet.losses.add("hidden layers and shapes")
            elif cell.is_edge:
                edges.append((cell, home[:2]))
            elif cell.is_vertex and cell.geometry is not None:
                corner = _point(cell.geometry, home[:2])
                if cell.geometry.get("relative") == "1":
                    x, y = (number(cell.geometry.get(axis)) for axis in "xy")
                    spot = home.left + x * home.width, home.top + y * home.height
                    corner = _point(cell.place("offset"), spot)
                sides = (abs(_length(cell.geometry, key)) for key in ("width", "height"))
                self._vertex(cell, box := Rect.sized(*corner, *sides))
                if cell.get("collapsed") == "1":
                    self.sheet.losses.add("the contents of collapsed containers")
                else:
                    self._visit(cell.key, box, edges, depth + 1)
            else:
                self._visit(cell.key, home, edges, depth + 1)

    def _dress(self, item: Item, cell: _Cell, fill: str | None, stroke: str | None) -> None:
        style = cell.style
        flags = int(number(style.get("fontStyle"), "swimlane" in cell.names))
        usual = Phrase("", bool(flags & 1), bool(flags & 2))._replace(
            color=color_of(style.get("fontColor"), BLACK),
            size=number(style.get("fontSize"), 12) / SCALE,
            font=family_of(style.get("fontFamily", "")),
        )
        if not cell.is_set("noLabel"):
            item.words, others = label_of(cell.value, usual, cell.is_set("html"), self.has_math)
            item.traits = dict.fromkeys(sorted(others) + ["underlining"] * bool(flags & 4), "1")
        item.fill = color_of(style.get("fillColor"), fill)
        item.stroke = color_of(style.get("strokeColor"), stroke)
        item.line_width = number(style.get("strokeWidth"), 1) / SCALE
        item.dashed = cell.is_set("dashed")
        for key, trait in _TRAITS.items():
            value = style.get(key, "none").lower()
            if value not in _PLAIN and (value != "0" or trait == "transparency"):
                item.traits[trait] = style[key]

    def _vertex(self, cell: _Cell, box: Rect) -> None:
        style, shape = cell.style, Shape(cell.key, cell.key.removeprefix("fig-"))
        is_bare = not {"text", "edgeLabel", "group", "image"}.isdisjoint(cell.names)
        self._dress(shape, cell, *((None, None) if is_bare else (WHITE, BLACK)))
        known = (name for name in cell.names if name.lower() in {*_FORMS, *_PATHS, *_LINES})
        whole = style.get("shape") or next(known, "")
        kind = whole.rpartition(".")[2].lower()
        self._form(shape, cell, whole, kind)
        shape.align = _ALIGNS.get(style.get("align", "left" * ("text" in cell.names)), "center")
        is_headed = kind in ("swimlane", "table", "umlframe") or "text" in cell.names
        shape.rise = _ALIGNS.get(style.get("verticalAlign", "top" * is_headed), "center")
        places = (style.get(key, "") for key in ("verticalLabelPosition", "labelPosition"))
        shape.caption_side = next((_SIDES[each] for each in places if each in _SIDES), None)
        shape.caption_side = None if kind in _SIGNS and not cell.value else shape.caption_side
        shape.wraps = style.get("whiteSpace") == "wrap"
        degrees, turn = number(style.get("rotation")), _TURNS.get(style.get("direction", ""), 0)
        shape.turned = (style.get("horizontal") == "0") != (round(degrees / 90) % 2 == 1)
        matrix = frame(box, degrees, (cell.is_set("flipH"), cell.is_set("flipV")))
        matrix = self.frames[cell.key] = matrix.transform(frame(Rect(0, 0, 1, 1), turn))
        if kind in _LINES:
            line = as_line(shape, matrix, _LINES[kind])
            self.sheet.add(line.body if line.body and cell.key in self.glued else line)
        else:
            set_down(shape, matrix)
            self.sheet.add(shape)

    def _form(self, shape: Shape, cell: _Cell, whole: str, kind: str) -> None:
        shape.form = _FORMS.get(kind, "rect")
        if shape.form == "picture":
            self._picture(shape, cell.style.get("image", ""))
        elif whole.startswith("stencil("):
            shape.form, shape.outline = "path", self._stencil(whole[8:-1])
        elif kind not in _FORMS and kind in _PATHS:
            shape.form, shape.outline = "path", outline_of(_PATHS[kind])
        elif kind not in _FORMS and kind not in _LINES:
            shape.traits["special shape"] = kind
            shape.stroke = shape.stroke or (None if shape.fill else BLACK)
        elif not (shape.fill or shape.stroke) or shape.form == "unseen":
            is_seen = shape.form == "unseen" and kind == "group" and (shape.fill or shape.stroke)
            shape.form = "rect" if is_seen else "text" if shape.words else "unseen"
        if kind in _SIGNS and not shape.words:
            shape.words = (Phrase(_SIGNS[kind], size=0.6 * _length(cell.geometry, "height")),)
        if shape.form == "rect" and cell.is_set("rounded"):
            shape.form = "rounded"

    def _picture(self, shape: Shape, address: str) -> None:
        """One that is only linked to is never fetched."""
        head, _, body = address.partition(",")
        try:
            shape.picture = base64.b64decode(unquote(body)) if head.startswith("data:") else b""
        except ValueError:
            shape.picture = b""

    def _stencil(self, packed: str) -> Outline:
        try:
            stencil = parse_xml(_inflated(packed[:200_000], "A shape"), "A shape")
        except InputError:
            return outline_of("rect")
        width, height = (number(stencil.get(key)) or 100 for key in "wh")
        verbs = {"move": ("M", [""]), "line": ("L", [""]), "curve": ("C", ["1", "2", "3"])}
        verbs |= {"close": ("Z", []), "arc": ("L", [""]), "quad": ("C", ["1", "1", "2"])}

        def point(step: Element, n: str) -> Pair:
            return number(step.get(f"x{n}")) / width, number(step.get(f"y{n}")) / height

        steps = ((each, *verbs[each.tag]) for each in stencil.iter() if each.tag in verbs)
        outline = tuple((verb, tuple(point(each, n) for n in ns)) for each, verb, ns in steps)
        return outline or outline_of("rect")

    def _edge(self, cell: _Cell, origin: Pair) -> None:
        link, style = Link(cell.key, cell.key.removeprefix("fig-")), cell.style
        self._dress(link, cell, None, BLACK)
        for child in self.children.get(cell.key, ()):
            self._dress(label := Item("", ""), child, None, None)
            link.words += (Phrase("\n"),) * bool(link.words and label.words) + label.words
        array = cell.place("points")
        bends = [_point(each, origin) for each in (() if array is None else array)]
        ends = [self._end(cell, origin, *n) for n in (("source", "exit"), ("target", "entry"))]
        if ends[0] is None or ends[1] is None:
            self.sheet.losses.add("arrows to what is not drawn", called(link))
            return
        link.ends, link.sides = (ends[0][0], ends[1][0]), (ends[0][2], ends[1][2])
        link.points = (ends[0][1], *bends, ends[1][1])
        tail, head = style.get("startArrow", "none"), style.get("endArrow", "classic")
        link.heads = (_HEADS.get(tail, "arrow"), _HEADS.get(head, "arrow"))
        if style.get("shape") in ("flexArrow", "arrow"):
            link.style, link.line_width = "block", number(style.get("width"), 10) / SCALE
            link.stroke = link.fill if link.fill not in (None, WHITE) else link.stroke
        elif cell.is_set("curved"):
            link.style = "curve"
        elif style.get("edgeStyle", "none") != "none" or bends:
            link.style = "elbow"
        if link.words and cell.geometry is not None:
            place = (*_point(cell.geometry), *_point(cell.place("offset")))
            link.traits["label's place"] = " ".join(f"{each:.1f}" for each in place)
        self.sheet.add(link)

    def _end(
        self, cell: _Cell, origin: Pair, role: str, prefix: str
    ) -> tuple[str | None, Pair, SideName | None] | None:
        key, loose = cell.get(role, ""), cell.place(f"{role}Point")
        if (matrix := self.frames.get(key)) is None:
            if key in self.cells and self.cells[key].is_edge:
                return (
                    key,
                    self._along(self.cells[key]) if loose is None else _point(loose, origin),
                    None,
                )
            return None if loose is None else (None, _point(loose, origin), None)
        if f"{prefix}X" not in cell.style:
            return key, matrix.transformPoint((0.5, 0.5)), None
        x, y, dx, dy = (number(cell.style.get(prefix + each)) for each in ("X", "Y", "Dx", "Dy"))
        x, y = matrix.transformPoint((x, y))
        point = x + dx / SCALE, y + dy / SCALE
        return key, point, side_of(point, Rect.bounding(through(matrix, [(0, 0), (1, 1)])))

    def _along(self, host: _Cell) -> Pair:
        ends = (self.frames.get(host.get(role, ""), Transform()) for role in ("source", "target"))
        first, last = (each.transformPoint((0.5, 0.5)) for each in ends)
        return between(first, last, 0.5)
