"""A sheet as a document of panels, rows and columns, and the box that each node had."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import combinations, pairwise
from statistics import median
from typing import get_args

from figloom.core import limits
from figloom.core.errors import InputError
from figloom.core.frozen import frozen
from figloom.core.geometry import Pair, Rect, SideName, between
from figloom.diagram.drawing.styling import Styling
from figloom.diagram.formats.sheets.colors import Hues
from figloom.diagram.formats.sheets.nesting import (
    Nester,
    Placed,
    holders,
    is_too_deep,
    lies_in,
    overlap,
)
from figloom.diagram.formats.sheets.outlines import outline_of
from figloom.diagram.formats.sheets.parts import (
    LEAST_TYPE,
    MOST_TYPE,
    Parts,
    apart,
    line_shape,
    port_fields,
    waypoints,
)
from figloom.diagram.formats.sheets.sheet import Link, Shape, Sheet, gap, side_of, touched
from figloom.diagram.scene.shapes import ALIGN_SHARES, BodyShape
from figloom.diagram.spec.shorthand import JsonObject

_MARGIN = 4.0
_USUAL_SIDE = 30.0
"""Of a shape in a drawing that has no words to be scaled by."""
_STUB = 12.0
"""A block arrow that is shorter would be all head."""
_SPLIT = "Split it into several figures."


@frozen
class Import:
    data: JsonObject
    standing: Mapping[str, Placed]
    files: Mapping[str, bytes]
    notes: tuple[str, ...]


def imported(sheet: Sheet, styling: Styling, width: float, height: float) -> Import:
    if not (sheet.seen or sheet.links):
        raise InputError(f"{sheet.title} has nothing drawn on that page.")
    limits.ELEMENTS.enforce(len(sheet.seen) + len(sheet.links), sheet.title, _SPLIT)
    sheet = _at_print_size(sheet, styling, width, height)
    hues = Hues((each.fill for each in sheet.seen if each.fill), styling.theme)
    parts = Parts(styling, hues, sheet.losses, ["drawing"])
    shapes, links = _attached(sheet)
    shapes, held = _panels(_with_labels(shapes, links))
    placed = _placed(shapes, held, parts)
    root = Placed({"id": "drawing"}, Rect.around(each.box for each in placed.values()))
    for shape in shapes:
        (placed[held[shape].key] if shape in held else root).members.append(placed[shape.key])
    nester = Nester(lambda kind: parts.name("", kind))
    nester.fill(root)
    data: JsonObject = {"root": root.node, "edges": [*_edges(links, placed, parts)]}
    return Import(data, nester.standing, parts.files, sheet.losses.notes())


def _at_print_size(sheet: Sheet, styling: Styling, width: float, height: float) -> Sheet:
    """As large as the page, unless its type would then be larger than the theme's."""
    lines = (Rect.bounding(link.points) for link in sheet.links)
    whole = Rect.around([*map(_inked, sheet.seen), *lines])
    sizes = [each.lettering.size for each in sheet.seen if each.words]
    sides = [max(each.box.width, each.box.height) for each in sheet.seen] or [whole.width]
    largest = styling.type_size / max(median(sizes), 0.1) if sizes else math.inf
    largest = largest if sizes else _USUAL_SIDE / max(median(sides), 0.1)
    scale = min(
        (width - 2 * _MARGIN) / max(whole.width, 1),
        largest,
        (height - 2 * _MARGIN) / max(whole.height, 1),
    )
    return sheet.transformed(scale, (width / 2 - scale * whole.center_x, -scale * whole.top))


def _inked(shape: Shape) -> Rect:
    """About where its words are, if that is all that it shows."""
    if shape.form != "text" or shape.turned:
        return shape.box
    lines = "".join(each.text for each in shape.words).split("\n")
    width = 0.55 * shape.lettering.size * max(map(len, lines))
    width = min(width, shape.box.width) if shape.wraps else width
    left = shape.box.left + ALIGN_SHARES[shape.align] * (shape.box.width - width)
    return shape.box._replace(left=left, right=left + width)


def _attached(sheet: Sheet) -> tuple[list[Shape], list[Link]]:
    """Loose ends take the shape that they touch. What then joins nothing becomes a shape."""
    seen, uses = sheet.seen, Counter(key for link in sheet.links for key in link.ends)
    shapes = [
        each
        for each in sheet.shapes
        if each.form != "unseen"
        or (uses[each.key] > 1 and not any(overlap(each.box, other.box) for other in seen))
    ]
    keys, links = {each.key for each in shapes}, []
    hosts = {each.key for each in sheet.links if keys.issuperset(each.ends)}
    for link in (each.forwards() for each in sheet.links):
        glued = [key if key in keys or key in hosts else None for key in link.ends]
        reach = 7 if link.style == "block" else 3.5
        near = [touched(link.points[end], seen, reach) for end in (0, -1)]
        ends = [
            key or (shape.key if shape else None) for key, shape in zip(glued, near, strict=True)
        ]
        is_stub = link.style == "block" and math.dist(link.points[0], link.points[-1]) < _STUB
        is_plain = link.style == "block" or not any(link.heads)
        if ends[0] == ends[1] or is_stub or (is_plain and not all(ends)):
            ends = glued
        link.ends = ends[0], ends[1]
        if keys.intersection(ends) or all(ends):
            links.append(link)
            continue
        shapes.append(line_shape(link))
        if link.words:
            spot = Rect.at(_middle(link)).moved((0, -0.6 * link.lettering.size))
            shapes.append(
                Shape(f"{link.key} words", "", link.words, box=spot, form="text", wraps=False)
            )
    return shapes, links


def _middle(link: Link) -> Pair:
    return between(*max(pairwise(link.points), key=lambda leg: math.dist(*leg)), 0.5)


def _with_labels(shapes: list[Shape], links: list[Link]) -> list[Shape]:
    """Words that lie on an empty box become its label, and words on a drawing become text."""
    contents, gone = defaultdict[Shape, list[Shape]](list), dict[str, str]()
    for shape, holder in holders(shapes, get_args(BodyShape)).items():
        contents[holder].append(shape)
    for holder, (text, *others) in contents.items():
        is_central = gap(holder.box.center, _inked(text)) < 2
        if text.form == "text" and is_central and not (others or holder.words):
            holder.words, holder.turned, holder.rise = text.words, text.turned, "center"
            holder.wraps, gone[text.key] = text.wraps, holder.key
    for link in links:
        first, last = (gone.get(key or "", key) for key in link.ends)
        link.ends = first, last
    kept = []
    for shape in (each for each in shapes if each.key not in gone):
        is_drawing = shape.form in ("path", "picture") and not shape.caption_side
        kept += apart(shape) if is_drawing else [shape]
    return kept


def _panels(shapes: list[Shape]) -> tuple[list[Shape], dict[Shape, Shape]]:
    """Gives the panel that each shape stands in. A box that merely bears an icon is none."""
    counts = Counter(holders(shapes).values())
    panels = [
        each
        for each, count in counts.items()
        if count > 2 or not each.words or each.rise != "center" or each.turned
    ]
    for one, other in combinations(sorted(panels, key=lambda each: each.box.area), 2):
        if other.form != "path" and overlap(one.box, other.box) and not lies_in(one.box, other.box):
            one.form, one.outline = "path", outline_of("rect")
            one.fill, one.stroke = None, one.stroke or one.fill
    result = []
    for shape in shapes:
        is_titled = shape.form != "path" and (shape.rise != "center" or shape.turned)
        result += apart(shape) if shape in panels and not is_titled else [shape]
    held = holders(result)
    while skipped := [s for s, h in held.items() if h not in panels or is_too_deep(h, held)]:
        for shape in skipped:
            if (outer := held.get(held.pop(shape))) is not None:
                held[shape] = outer
    return result, held


def _placed(shapes: list[Shape], held: Mapping[Shape, Shape], parts: Parts) -> dict[str, Placed]:
    panels = set(held.values())
    nodes = {each: (parts.frame if each in panels else parts.leaf)(each) for each in shapes}
    _fit_type({s: n for s, n in nodes.items() if s.words}, parts)
    placed = {}
    for shape, node in nodes.items():
        box = parts.hug(node, shape).box if shape.form == "text" else shape.box
        placed[shape.key] = Placed(node, box, floats=shape.form == "path" and not shape.fill)
    return placed


def _fit_type(nodes: Mapping[Shape, JsonObject], parts: Parts) -> None:
    """Type that was alike stays alike. It grows towards legibility where the boxes have room."""
    styling, alike = parts.styling, defaultdict[float, list[Shape]](list)
    for shape in nodes:
        alike[max(round(2 * shape.lettering.size) / 2, LEAST_TYPE)].append(shape)

    def largest(shape: Shape, size: float) -> float:
        node = nodes[shape]
        while size > LEAST_TYPE and node.get("kind") in ("box", "text") and "label" in node:
            sketch = parts.sketch(node | {"type_size": size})
            is_fitting = sketch.width < shape.box.width + 1 and sketch.height < shape.box.height + 1
            if is_fitting or (shape.form == "text" and size <= shape.lettering.size):
                break
            size -= 0.5
        return size

    for size, shapes in alike.items():
        size = min(size, MOST_TYPE)
        limit = max(size, min(styling.min_type_size, round(2.6 * size) / 2))
        fits = {shape: largest(shape, limit) for shape in shapes}
        common = max(size, sorted(fits.values())[len(fits) // 8])
        for shape in shapes:
            own = min(common, fits[shape])
            is_usual = own == styling.type_size and "kind" in nodes[shape]
            nodes[shape]["type_size"] = None if is_usual else own


def _edges(links: list[Link], placed: Mapping[str, Placed], parts: Parts) -> list[JsonObject]:
    def stem(key: str | None) -> str:
        return placed[key].id if key and key in placed else ""

    ids = {each.key: parts.edge_name(*map(stem, each.ends)) for each in links}
    edges = []
    for link in links:
        edge = {"id": ids[link.key], **parts.edge(link)}
        points = link.points[0], link.points[-1]
        extent = Rect.spanning(*points)
        is_slanted = link.style == "straight" and min(extent.width, extent.height) > 2
        for end, key, side, point in zip(
            ("from", "to"), link.ends, link.sides, points, strict=True
        ):
            if key and key in placed:
                edge[end] = placed[key].id
                edge |= _port(end, side, point, placed[key], is_slanted)
            elif key:
                edge[end] = ids[key]
            else:
                held = placed[link.ends[0] or link.ends[1] or ""]
                way = link.points[1:] if link.ends[0] else link.points[:-1]
                way = way if len(way) < 5 else (point,)
                edge["via"] = waypoints(way, held.id, held.box.center)
        edges.append(edge)
    return edges


def _port(end: str, side: SideName | None, point: Pair, at: Placed, is_slanted: bool) -> JsonObject:
    """A slanted line is left to find its own ends, or it might have to bend to reach these."""
    box, is_text = at.box, at.node.get("kind") == "text"
    is_inside = box.grown(-min(box.width, box.height) / 4).holds(point)
    side = side or (None if is_inside or is_text else side_of(point, box))
    return {} if is_slanted else port_fields(end, side, box.center if is_text else point, box)
