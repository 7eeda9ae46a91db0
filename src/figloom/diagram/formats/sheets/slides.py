"""Reads a PowerPoint deck, as one sheet for each slide."""

import math
import posixpath
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from xml.etree.ElementTree import Element

from fontTools.misc.transform import Transform

from figloom.core.colors import WHITE
from figloom.core.errors import InputError
from figloom.core.geometry import Pair, Rect
from figloom.core.pictures import Picture
from figloom.diagram.formats.sheets.outlines import as_line, frame, outline_of, set_down, through
from figloom.diagram.formats.sheets.sheet import (
    NESTING,
    Form,
    Link,
    Shape,
    Sheet,
    number,
    parse_xml,
)
from figloom.diagram.formats.sheets.slide_looks import (
    DEGREE,
    NOTHING,
    POINT,
    SHARE,
    Palette,
    child,
    freeform,
    is_on,
)
from figloom.diagram.scene.shapes import Align, HeadShape
from figloom.diagram.scene.tracing import heading
from figloom.sources.archives import unzip
from figloom.sources.word.equations import latex_of

_FORMS: dict[str, Form] = {
    **dict.fromkeys(
        ("rect", "flowChartProcess", "flowChartPredefinedProcess", "snip1Rect"), "rect"
    ),
    **dict.fromkeys(("roundRect", "flowChartAlternateProcess", "round2SameRect"), "rounded"),
    **dict.fromkeys(("ellipse", "flowChartConnector"), "ellipse"),
    **dict.fromkeys(("diamond", "flowChartDecision"), "diamond"),
    **dict.fromkeys(("hexagon", "flowChartPreparation"), "hexagon"),
    **dict.fromkeys(("can", "flowChartMagneticDisk"), "cylinder"),
    **dict.fromkeys(("foldedCorner", "flowChartDocument", "flowChartMultidocument"), "document"),
    **dict.fromkeys(("wedgeRectCallout", "wedgeRoundRectCallout", "wedgeEllipseCallout"), "bubble"),
    "flowChartTerminator": "pill",
    "trapezoid": "trapezoid-up",
    "flowChartManualOperation": "trapezoid-down",
}
_PATHS = {name: name for name in ("triangle", "parallelogram", "chevron", "cube", "plus")}
_PATHS |= {"rtTriangle": "corner", "homePlate": "signpost", "flowChartInputOutput": "parallelogram"}
_PATHS |= {"leftBrace": "left brace", "rightBrace": "right brace", "mathPlus": "plus"}
_PATHS |= {name: name for name in ("star4", "star5", "cloud")}
_PATHS |= {"leftBracket": "left bracket", "rightBracket": "right bracket"}
_ARROWS = {"rightArrow": 0, "downArrow": 90, "leftArrow": 180, "upArrow": 270}
_ARROWS |= {"leftRightArrow": 0, "upDownArrow": 90, "notchedRightArrow": 0, "stripedRightArrow": 0}
_HEADS: dict[str, HeadShape | None] = {"none": None, "arrow": "open", "oval": "dot"}
_HEADS |= {"diamond": "diamond"}
_ALIGNS: dict[str, Align] = {"ctr": "center", "r": "end", "b": "end"}
_FURNITURE = ("sldNum", "dt", "ftr", "hdr")


def read_slides(data: bytes, name: str) -> dict[str, Callable[[], Sheet]]:
    """By each slide's number."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name} is encrypted, or in the old .ppt format.", "Save it as .pptx.")
    deck = _Deck(unzip(data, name), name)
    main = deck.related("", "officeDocument")
    links = deck.links(main)
    listed = deck.xml(main).iterfind("sldIdLst/sldId")
    parts = [links[key][1] for each in listed if (key := each.get("link", "")) in links]
    if not parts:
        raise InputError(f"{name} holds no slide.", "Save it from PowerPoint as .pptx.")
    return {str(place): partial(deck.sheet, part) for place, part in enumerate(parts, 1)}


class _Deck:
    def __init__(self, files: dict[str, bytes], name: str) -> None:
        self.files, self.name = files, name
        self._parsed: dict[str, Element] = {}

    def xml(self, part: str) -> Element:
        """Without namespaces, which differ between the strict format and the usual one."""
        if part in self.files and part not in self._parsed:
            root = self._parsed[part] = parse_xml(self.files[part], f"{part} in {self.name}")
            for each in root.iter():
                each.tag = each.tag.rpartition("}")[2]
                for key in [key for key in each.attrib if key.endswith(("}id", "}embed"))]:
                    each.set("link", each.attrib[key])
                if each.tag == "m" and len(each) and "oMath" in each[0].tag:
                    each.set("tex", " ".join(latex_of(each[0]).split()).strip("$ "))
        return self._parsed.get(part, NOTHING)

    def links(self, part: str) -> dict[str, tuple[str, str]]:
        """The kind and the part of each. Nothing outside the deck is opened."""
        folder, name = posixpath.split(part)
        return {
            each.get("Id", ""): (
                each.get("Type", "").rpartition("/")[2],
                posixpath.normpath(posixpath.join(folder, each.get("Target", ""))).lstrip("/"),
            )
            for each in self.xml(posixpath.join(folder, "_rels", f"{name}.rels"))
        }

    def related(self, part: str, kind: str) -> str:
        return next((target for own, target in self.links(part).values() if own == kind), "?")

    def sheet(self, part: str) -> Sheet:
        if part not in self.files:
            raise InputError(f"{self.name} has lost {part}.", "Save it again.")
        slide = _Slide(self, part)
        slide.visit(child(self.xml(part), "cSld/spTree"), Transform(), None, 0)
        sheet, program = slide.sheet, self.xml("docProps/app.xml").findtext("Application", "")
        sheet.keeps_bends = "PowerPoint" in program or not program
        if any(kind == "comments" for kind, _ in self.links(part).values()):
            sheet.losses.add("the slide's comments")
        notes = self.xml(self.related(part, "notesSlide"))
        if any(each.text for each in notes.iterfind(".//r/t")):
            sheet.losses.add("the speaker's notes")
        ground = slide.palette.color(child(self.xml(part), "cSld/bg/bgPr/solidFill"))
        if ground not in (None, WHITE):
            sheet.losses.add("the slide's background")
        _join_stretches(sheet)
        return sheet


def _box(form: Element, corner: str = "off", extent: str = "ext") -> Rect:
    off, ext = child(form, corner), child(form, extent)
    sides = (abs(number(ext.get(key), unit=POINT)) for key in ("cx", "cy"))
    return Rect.sized(number(off.get("x"), unit=POINT), number(off.get("y"), unit=POINT), *sides)


def _frame(form: Element, outer: Transform, least: float = 0.0) -> Transform:
    box = _box(form)
    box = Rect.sized(box.left, box.top, max(box.width, least), max(box.height, least))
    flips = is_on(form, "flipH"), is_on(form, "flipV")
    degrees = number(form.get("rot"), unit=DEGREE)
    if round(degrees / 90) % 2 or not degrees % 180:
        return outer.transform(frame(box, degrees, flips))
    # A group's stretching changes the size of a slanted shape, and does not shear it.
    across, down = math.hypot(outer.xx, outer.xy) or 1, math.hypot(outer.yx, outer.yy) or 1
    box = Rect(box.left * across, box.top * down, box.right * across, box.bottom * down)
    return outer.scale(1 / across, 1 / down).transform(frame(box, degrees, flips))


class _Slide:
    def __init__(self, deck: _Deck, part: str) -> None:
        self.deck, self.links, self.sheet = deck, deck.links(part), Sheet(deck.name)
        layout = deck.related(part, "slideLayout")
        master = deck.related(layout, "slideMaster")
        self.layout, self.master = deck.xml(layout), deck.xml(master)
        theme = deck.xml(deck.related(master, "theme"))
        scheme = child(theme, ".//clrScheme")
        colors = {each.tag: color for each in scheme if (color := Palette({}).color(each))}
        roles = child(self.master, "clrMap").attrib.items()
        colors |= {role: colors[own] for role, own in roles if own in colors}
        self.palette = Palette(colors, list(child(theme, ".//fillStyleLst")))
        self.keys: set[str] = set()

    def visit(self, group: Element, outer: Transform, fill: str | None, depth: int) -> None:
        NESTING.enforce(depth, f"The nesting of {self.sheet.title}")
        for each in group:
            if is_on(child(each, "*/cNvPr"), "hidden"):
                self.sheet.losses.add("hidden shapes")
            elif each.tag == "AlternateContent":
                has_math = each.find("Choice//m") is not None
                choice = child(each, "Choice" if has_math else "Fallback", "Choice")
                self.visit(choice, outer, fill, depth + 1)
            elif each.tag == "grpSp":
                form, inner = child(each, "grpSpPr/xfrm"), outer
                if (own := _box(form, "chOff", "chExt")).width or own.height:
                    inner = _frame(form, outer, POINT)
                    inner = inner.scale(1 / (own.width or POINT), 1 / (own.height or POINT))
                    inner = inner.translate(-own.left, -own.top)
                paint = self.palette.paint(child(each, "grpSpPr"), NOTHING, fill)
                self.visit(each, inner, paint, depth + 1)
            elif each.tag in ("sp", "cxnSp", "pic", "graphicFrame"):
                if child(each, "*/nvPr/ph").get("type") not in _FURNITURE:
                    self._shape(each, outer, fill)
            elif each.tag == "contentPart":
                self.sheet.losses.add("handwriting")

    def _inherited(self, element: Element) -> list[Element]:
        """The placeholders of the layout and the master that it stands for."""
        own = child(element, "*/nvPr/ph")
        if own is NOTHING:
            return []
        kind = own.get("type", "body").replace("ctrTitle", "title")
        wanted = ((self.layout, "idx", own.get("idx")), (self.master, "type", kind))
        return [
            each
            for home, key, value in wanted
            for each in home.iterfind("cSld/spTree/sp")
            if (other := child(each, "*/nvPr/ph")) is not NOTHING and other.get(key) == value
        ]

    def _shape(self, element: Element, outer: Transform, fill: str | None) -> None:
        about, chain = child(element, "*/cNvPr"), [element, *self._inherited(element)]
        key = about.get("id", "")
        key += f" #{len(self.keys)}" * (key in self.keys)
        self.keys.add(key)
        shape = Shape(key, about.get("name", ""))
        forms = (child(each, "spPr/xfrm", "xfrm") for each in chain)
        form = next((each for each in forms if each is not NOTHING), NOTHING)
        matrix = _frame(form, outer)
        self.palette.dress(shape, element, fill)
        self._letter(shape, chain, matrix)
        geometry = child(element, "spPr/prstGeom", "spPr/custGeom")
        preset = geometry.get("prst", "" if geometry.tag == "custGeom" else "rect")
        if not preset:
            shape.outline = freeform(geometry, child(form, "ext"))
        ends = (child(element, f"spPr/ln/{tag}End").get("type", "none") for tag in ("head", "tail"))
        tail, head = (_HEADS.get(each, "arrow") for each in ends)
        is_open = shape.outline and shape.outline[-1][0] != "Z" and (tail or head)
        is_line = preset == "line" or ("Connector" in preset and "flowChart" not in preset)
        if element.tag == "cxnSp" or is_open or is_line:
            self._link(shape, element, geometry, matrix).heads = tail, head
        elif preset in _ARROWS:
            turned = matrix.transform(frame(Rect(0, 0, 1, 1), _ARROWS[preset]))
            both = preset in ("leftRightArrow", "upDownArrow")
            self.sheet.add(as_line(shape, turned, (both, True)))
        else:
            self._form(shape, element, preset)
            set_down(shape, matrix)
            self.sheet.add(shape)

    def _letter(self, shape: Shape, chain: list[Element], matrix: Transform) -> None:
        element, kind = chain[0], child(chain[0], "*/nvPr/ph")
        usual = [child(each, "txBody/lstStyle/lvl1pPr") for each in chain[1:]]
        if kind is not NOTHING:
            style = "title" if kind.get("type") in ("title", "ctrTitle") else "body"
            usual.append(child(self.master, f"txStyles/{style}Style/lvl1pPr"))
        ink = self.palette.color(child(element, "style/fontRef"))
        body, layout = child(element, "txBody"), child(element, "txBody/bodyPr")
        shape.words = self.palette.words(body, ink, [child(each, "defRPr") for each in usual])
        paragraphs = [child(body, "p/pPr"), child(body, "lstStyle/lvl1pPr"), *usual]
        align = next((each.attrib["algn"] for each in paragraphs if "algn" in each.attrib), "l")
        shape.align = _ALIGNS.get(align, "start")
        shape.rise = _ALIGNS.get(layout.get("anchor", ""), "start")
        shape.wraps = layout.get("wrap") != "none"
        is_turned = layout.get("vert", "horz") != "horz"
        is_turned |= round(number(layout.get("rot"), unit=DEGREE) / 90) % 2 == 1
        shape.turned = is_turned != (abs(matrix.xy) > abs(matrix.xx))

    def _form(self, shape: Shape, element: Element, preset: str) -> None:
        shape.form = _FORMS.get(preset, "rect")
        if (table := element.find(".//tbl")) is not None:
            cells = (row.iterfind("tc/txBody") for row in table.iterfind("tr"))
            shape.rows = tuple(tuple(self.palette.words(c, None, ()) for c in row) for row in cells)
            shape.form = "table"
        elif element.tag != "sp":
            shape.form, shape.picture = "picture", self._picture(child(element, ".//blipFill"))
        elif not (shape.fill or shape.stroke or "picture fill" in shape.traits):
            shape.form = "text" if shape.words else "unseen"
        elif not preset or preset in _PATHS:
            shape.form = "path"
            shape.outline = shape.outline or outline_of(_PATHS.get(preset, "rect"))
        elif preset not in _FORMS:
            shape.traits["special shape"] = preset

    def _picture(self, fill: Element) -> bytes:
        _, part = self.links.get(child(fill, "blip").get("link", ""), ("", ""))
        data = self.deck.files.get(part, b"")
        cuts = [max(number(child(fill, "srcRect").get(key), unit=SHARE), 0) for key in "ltrb"]
        if not any(cuts) or max(cuts[0] + cuts[2], cuts[1] + cuts[3]) > 0.99:
            return data
        try:
            whole = Picture.decode(data, part).open().convert("RGBA")
        except InputError:
            return data
        (width, height), (left, top, right, bottom) = whole.size, cuts
        right, bottom = math.ceil(width * (1 - right)), math.ceil(height * (1 - bottom))
        kept = whole.crop((int(left * width), int(top * height), right, bottom))
        return Picture.encode(kept, compress_level=1).data

    def _link(self, shape: Shape, element: Element, geometry: Element, matrix: Transform) -> Link:
        link, preset = shape.as_link(), geometry.get("prst", "")
        link.traits = shape.traits
        stops = [points[-1] for _, points in shape.outline if points]
        link.points = through(matrix, stops if len(stops) > 1 else _corners(geometry))
        if "curved" in preset or any(verb == "C" for verb, _ in shape.outline):
            link.style = "curve"
        elif len(link.points) > 2:
            link.style = "elbow"
        first, last = (child(element, f".//{tag}Cxn").get("id") for tag in ("st", "end"))
        link.ends = first, last
        if link.style != "straight":
            link.sides = heading(link.points), heading(link.points[::-1])
        self.sheet.add(link)
        return link


def _corners(geometry: Element) -> list[Pair]:
    """Of a preset connector, which starts to the right and then takes turns."""
    preset = geometry.get("prst", "")
    legs = int(preset[-1]) if preset.endswith(("2", "3", "4", "5")) else 1
    if legs == 1:
        return [(0, 0), (1, 1)]
    given = {each.get("name"): each.get("fmla", "")[4:] for each in geometry.iterfind("avLst/gd")}
    stops = [number(given.get(f"adj{leg}"), 0.5, SHARE) for leg in range(1, legs - 1)]
    points: list[Pair] = [(0, 0)]
    for leg, stop in enumerate([*stops, 1, 1]):
        points.append((points[-1][0], stop) if leg % 2 else (stop, points[-1][1]))
    return points


def _join_stretches(sheet: Sheet) -> None:
    """An export writes a winding arrow as several connectors, glued to unseen joints."""
    joints = {each.key for each in sheet.shapes if each.form == "unseen" and each.box.area < 1}
    starting = defaultdict[str | None, list[Link]](list)
    for link in sheet.links:
        starting[link.ends[0]].append(link)
    joined: set[Link] = set()
    for link in sheet.links:
        while link not in joined and link.ends[1] in joints and starting[link.ends[1]]:
            if (rest := starting[link.ends[1]].pop()) is link:
                break
            joined.add(rest)
            link.points, link.style = link.points[:-1] + rest.points[1:], "elbow"
            link.ends, link.sides = (link.ends[0], rest.ends[1]), (link.sides[0], rest.sides[1])
            link.heads = link.heads[0], rest.heads[1]
    sheet.links = [link for link in sheet.links if link not in joined]
