"""One shape as a document's node, and one connector as its edge."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from hashlib import sha256

from pydantic import JsonValue

from figloom.core.colors import WHITE
from figloom.core.errors import InputError
from figloom.core.facts import FIGURE_ID
from figloom.core.geometry import Pair, Rect, SideName, clamp
from figloom.core.pictures import Picture
from figloom.diagram.drawing.pen import Pen, Sketch
from figloom.diagram.drawing.styling import Paint, Styling
from figloom.diagram.fields import MOST_CHARACTERS
from figloom.diagram.formats.losses import Losses
from figloom.diagram.formats.sheets.colors import Hues, is_ink
from figloom.diagram.formats.sheets.sheet import Item, Link, Phrase, Shape, called
from figloom.diagram.formats.sheets.words import markup_of
from figloom.diagram.leaves import LEAF_KINDS
from figloom.diagram.scene.shapes import ALIGN_SHARES
from figloom.diagram.spec.shorthand import JsonObject, fresh_id

CAPTIONS: dict[SideName, str] = {"top": "above", "bottom": "below", "left": "left"}
CAPTIONS |= {"right": "right"}
LEAST_TYPE, MOST_TYPE = 3.0, 72.0
_FOREIGN_PICTURE = "pictures that are linked, or are no bitmaps (a placeholder stands in)"


def length(points: float) -> float:
    return round(clamp(points, 0.5, 4000), 1)


def size_fields(box: Rect) -> JsonObject:
    return {"width": length(box.width), "height": length(box.height)}


def offset(point: Pair, origin: Pair) -> list[JsonValue]:
    return [round(clamp(point[axis] - origin[axis], -2000, 2000), 1) for axis in (0, 1)]


def head_fields(link: Link) -> JsonObject:
    tail, head = link.heads
    is_both = bool(tail and tail == head)
    return {
        "heads": "both" if is_both else "end" if head else "none",
        "head": head or "arrow",
        "tail": None if is_both else tail,
    }


def port_fields(end: str, side: SideName | None, point: Pair, box: Rect) -> JsonObject:
    axis = int(side in ("left", "right"))
    share = round(clamp((point[axis] - box[axis]) / (box.size(axis) or 1), 0, 1), 2)
    return {f"{end}_side": side, f"{end}_at": share if side and abs(share - 0.5) > 0.06 else None}


def line_shape(link: Link) -> Shape:
    """A connector that joins nothing is a drawing."""
    if link.body:
        return link.body
    box = Rect.bounding(link.points)
    shares = [
        ((x - box.left) / (box.width or 1), (y - box.top) / (box.height or 1))
        for x, y in link.points
    ]
    width = link.line_width / (2 if link.style == "block" else 1)
    line = Shape(link.key, link.name, (), None, link.stroke, width, link.dashed)
    line.box, line.form, line.heads = box, "path", link.heads
    line.outline = tuple(("L" if place else "M", (each,)) for place, each in enumerate(shares))
    return line


def apart(shape: Shape) -> list[Shape]:
    """A shape without its words, and then those."""
    if not shape.words or shape.caption_side:
        return [shape]
    words = replace(shape, key=f"{shape.key} words", form="text", traits={}, dashed=False)
    shape.words = ()
    return [shape, words]


class Parts:
    """Gathers the ids, picture files and losses of the parts that it makes."""

    def __init__(self, styling: Styling, hues: Hues, losses: Losses, taken: Iterable[str]) -> None:
        self.styling, self.hues, self.losses = styling, hues, losses
        self.files: dict[str, bytes] = {}
        self._taken = {FIGURE_ID, *taken}

    def name(self, words: str, otherwise: str) -> str:
        stem = "-".join(re.findall("[a-z0-9]+", re.sub(r"\\\w+", "", words.lower()))[:3])[:30]
        return self._fresh(stem if stem[:1].isalpha() else f"{otherwise}-{stem}".rstrip("-"))

    def edge_name(self, source: str, target: str) -> str:
        return self._fresh("-".join(filter(None, (source, "to", target))).replace(".", "_")[:150])

    def _fresh(self, stem: str) -> str:
        self._taken.add(name := fresh_id(stem, self._taken))
        return name

    def label(self, item: Item, usual: Phrase | None = None) -> str:
        usual = usual or item.lettering
        if len(markup := markup_of(item.words, usual)) > MOST_CHARACTERS:
            self.losses.add(f"words past a label's {MOST_CHARACTERS:,} characters", called(item))
        if len({each.color for each in item.words if each.text.strip()}) > 1:
            self.losses.add("colours within a label", called(item))
        return markup[:MOST_CHARACTERS].strip()

    def leaf(self, shape: Shape) -> JsonObject:
        for trait, value in shape.traits.items():
            self.losses.add(trait, value if trait == "special shape" else called(shape))
        node = self._kind(shape) | self._look(shape)
        node["id"] = self.name(shape.text, str(node["kind"]))
        if shape.words:
            is_inside = node["kind"] in ("box", "text") and not shape.caption_side
            field = "label" if is_inside else CAPTIONS[shape.caption_side or "bottom"]
            node[field] = self.label(shape, None if is_inside else Phrase(""))
            size = round(clamp(shape.lettering.size, LEAST_TYPE, MOST_TYPE), 1)
            node |= {"type_size": size, "wrap": shape.wraps or node["kind"] == "box"}
            node |= {"bold": shape.lettering.bold, "vertical": shape.turned} if is_inside else {}
        if node["kind"] not in ("drawing", "table"):
            node |= size_fields(shape.box)
        return node

    def _kind(self, shape: Shape) -> JsonObject:
        match shape.form:
            case "text":
                return {"kind": "text", "align": shape.align}
            case "unseen":
                return {"kind": "spacer"}
            case "path":
                return {"kind": "drawing", "markup": _markup(shape)}
            case "picture":
                return {"kind": "image", "file": self._file(shape)}
            case "table":
                return self._table(shape)
        return {"kind": "box", "shape": shape.form}

    def _table(self, shape: Shape) -> JsonObject:
        rows = [row for row in shape.rows if row] or [((),)]
        if len(rows) > 30 or max(map(len, rows)) > 12:
            self.losses.add("a table's cells past 30 rows or 12 columns", called(shape))
        cells = [[self.label(Item("", "", cell)) for cell in row[:12]] for row in rows[:30]]
        size = max(Item("", "", cell).lettering.size for row in rows for cell in row)
        size = round(clamp(size, LEAST_TYPE, self.styling.type_size), 1)
        return {"kind": "table", "rows": [[*row] for row in cells], "type_size": size}

    def _file(self, shape: Shape) -> str:
        try:
            picture = Picture.decode(shape.picture, called(shape))
        except InputError:
            self.losses.add(_FOREIGN_PICTURE, called(shape))
            return ""
        suffix = "png" if picture.media_type == "image/png" else "jpg"
        name = f"assets/{sha256(picture.data).hexdigest()[:16]}.{suffix}"
        self.files[name] = picture.data
        return name

    def _look(self, shape: Shape) -> JsonObject:
        look: JsonObject = {"dashed": True} if shape.dashed and shape.stroke else {}
        if shape.form in ("picture", "table", "unseen"):
            return {}
        if shape.form == "text" or (shape.form == "path" and not shape.fill):
            ink = shape.lettering.color if shape.form == "text" else shape.stroke
            return look | {"color": self.hues.line(ink) if ink and not is_ink(ink) else "black"}
        paint = self.hues.fill(shape.fill or WHITE)
        return look | {key: value for key, value in paint.items() if value}

    def frame(self, shape: Shape) -> JsonObject:
        """Of a shape that holds others."""
        node = self.leaf(shape)
        kept = ("id", "label", "type_size", "bold", "wrap", "color", "dashed", *CAPTIONS.values())
        group = {key: value for key, value in node.items() if key in kept}
        if shape.fill in (None, WHITE):
            group["frame"] = "dashed" if shape.dashed else "outline"
            line = shape.stroke
            group["color"] = self.hues.line(line) if line and not is_ink(line) else "grey"
        else:
            group["frame"] = "block"
        if "label" in group and shape.turned:
            group["title_side"] = "left"
        elif "label" in group:
            side = "bottom" if shape.rise == "end" else "top"
            group |= {"title_side": side, "title_align": shape.align}
        return group

    def edge(self, link: Link) -> JsonObject:
        """Without its id and its ends."""
        for trait in sorted(link.traits.keys() - {"label's place"}):
            self.losses.add(trait, called(link))
        edge = head_fields(link) | {"style": link.style, "label": self.label(link, Phrase(""))}
        if link.stroke and not is_ink(link.stroke):
            edge["color"] = self.hues.line(link.stroke)
        if link.line_width > 1.3 or link.style == "block":
            edge["width"] = line_width(link.line_width / (2 if link.style == "block" else 1))
        return edge | {"dashed": link.dashed or None}

    def sketch(self, node: JsonObject) -> Sketch:
        leaf = LEAF_KINDS[str(node["kind"])].model_validate(node)
        pen = Pen(self.styling.for_node(leaf), leaf.id, Paint())
        return leaf.sketch_at(pen, None, leaf.length(0), leaf.length(1))

    def hug(self, node: JsonObject, shape: Shape) -> Shape:
        """A text box is often far larger than its words. Gives it as large as they are."""
        leaf = LEAF_KINDS["text"].model_validate(node)
        pen = Pen(self.styling.for_node(leaf), leaf.id, Paint())
        words, box = leaf.sketch(pen, shape.box.width + 3), shape.box
        del node["height"], node["width"]
        if leaf.sketch(pen, 1e4).height < words.height:
            node["width"] = length(words.width + 0.2)
        else:
            node["wrap"] = False
        shares = (
            (0.5, 0.5) if shape.turned else (ALIGN_SHARES[shape.align], ALIGN_SHARES[shape.rise])
        )
        inset = 0.3 * shape.lettering.size
        x, y = (
            box[axis] + inset + share * (box.size(axis) - size - 2 * inset)
            for axis, share, size in zip((0, 1), shares, (words.width, words.height), strict=True)
        )
        return replace(shape, box=Rect.sized(x, y, words.width, words.height))


def line_width(points: float) -> float:
    return round(clamp(points, 0.2, 12), 2)


def waypoints(points: Sequence[Pair], node: str, center: Pair) -> list[JsonValue]:
    return [{"of": node, "offset": offset(point, center)} for point in points[:12]]


def _markup(shape: Shape) -> str:
    box = shape.box
    steps = "".join(
        verb + " ".join(f"{x * box.width:.1f},{y * box.height:.1f}" for x, y in points)
        for verb, points in shape.outline[:2000]
    )
    paint = ""
    if not shape.fill:
        paint = f" fill='none' stroke='currentColor' stroke-width='{line_width(shape.line_width)}'"
    for end, head in zip(("tail", "head"), shape.heads, strict=True):
        paint += f" {end}='{head}'" * bool(head)
    return f"<path d='{steps if steps.startswith('M') else f'M0,0{steps}'}'{paint}/>"
