"""Goes through an export's elements, and finds what was done to each."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from figloom.core.errors import InputError
from figloom.core.geometry import Index, Rect
from figloom.core.pictures import Picture
from figloom.diagram.formats.sheets.edits import Edits
from figloom.diagram.formats.sheets.matching import NEAR, Match, is_at, shift_of
from figloom.diagram.formats.sheets.nesting import lies_in, overlap
from figloom.diagram.formats.sheets.parts import apart, length, line_shape, offset, size_fields
from figloom.diagram.formats.sheets.restyling import (
    carry_body,
    carry_cells,
    carry_words,
    note_traits,
)
from figloom.diagram.formats.sheets.rewiring import Rewiring
from figloom.diagram.formats.sheets.sheet import Link, Shape, called, gap
from figloom.diagram.spec.document import Group, walk
from figloom.diagram.spec.shorthand import JsonObject

INSIDE_A_PANEL = "edits inside a panel (merge an export of its own figure, and update this one)"
_BODIED = ("box", "text", "op", "card")


def find_edits(edits: Edits, match: Match) -> None:
    pieces, links = defaultdict[str, list[Shape]](list), defaultdict[str, list[Link]](list)
    for shape in match.exported.seen:
        pieces[edits.owner(shape) or ""].append(shape)
    for link in match.exported.links:
        links[edits.owner(link) or ""].append(link)
    pieces.pop("", None)
    edits.pieces |= pieces
    edges = edits.document.edges_by_id
    for name, own in pieces.items():
        _element(edits, match, name, own, has_link=name in links and name in edges)
    _keep_what_remains(edits)
    _rehome(edits)
    known = {*match.shapes.values(), *match.links.values()}
    added = _add_shapes(edits, [each for each in match.edited.seen if each not in known])
    rewiring = Rewiring(edits, match, added)
    for name, own_links in links.items():
        kept = [each for each in own_links if each in match.links]
        if name not in edges:
            if name not in edits.removed and not all(_is_same(each, match) for each in own_links):
                edits.lose(INSIDE_A_PANEL, name)
        elif kept:
            rewiring.carry(name, kept[0], match.links[kept[0]])
        else:
            edits.removed.append(name)
            edits.values.pop(name, None)
    for link in (each for each in match.edited.links if each not in known):
        if not rewiring.add(link):
            _add_shapes(edits, [line_shape(link)])
            if link.words:
                edits.parts.losses.add("the label of a line that joins nothing", called(link))
    _hold_room(edits)
    _note_order(edits, match)
    _note_unseen(edits, match)


def _is_same(old: Link, match: Match) -> bool:
    if not (new := match.links.get(old)):
        return False
    reaches = [Rect.spanning(each.points[0], each.points[-1]) for each in (old, new)]
    looks = [(each.text, each.stroke, each.dashed, each.heads) for each in (old, new)]
    return looks[0] == looks[1] and _is_as_large(reaches[0], reaches[1], 2)


def _is_as_large(one: Rect, other: Rect, near: float) -> bool:
    return is_at((one.width, one.height), (other.width, other.height), near)


def _is_same_picture(one: bytes, other: bytes) -> bool:
    """Programs compress pictures anew."""
    try:
        pictures = [Picture.decode(each, "A picture") for each in (one, other) if one != other]
    except InputError:
        return False
    small = [each.as_printed().resize((16, 16)).tobytes() for each in pictures]
    return not small or is_at(small[0], small[1], 12)


def _main(name: str, pieces: Sequence[Shape], edits: Edits) -> Shape | None:
    """Its body or, if it has only words, those."""
    bodies = (each for each in pieces if each.name.partition(" ")[2] in ("", "body"))
    bodies = (each for each in bodies if edits.named(each) == name)
    is_alone = len(pieces) == 1 and name not in edits.document.edges_by_id
    return next(bodies, pieces[0] if is_alone else None)


def _element(edits: Edits, match: Match, name: str, pieces: list[Shape], has_link: bool) -> None:
    main, node = _main(name, pieces, edits), edits.document.nodes.get(name)
    pairs = [(each, match.shapes[each]) for each in pieces if each in match.shapes]
    if not has_link and (not pairs or (main and main not in match.shapes)):
        edits.removed.append(name)
        for _, new in pairs if not isinstance(node, Group) else ():
            edits.parts.losses.add("what was left of a removed part", called(new))
        return
    if node and node.kind == "panel":
        _place(edits, name, pairs, None)
        looks = ([(each.text, each.fill, each.dashed) for each in pair] for pair in pairs)
        if len(pairs) < len(pieces) or any(was != now for was, now in looks):
            edits.lose(INSIDE_A_PANEL, name)
        return
    body = main if node is None or node.kind in _BODIED or isinstance(node, Group) else None
    for old, new in pairs:
        is_label = old is main or (not (main and main.words) and _is_on(old, name, edits))
        carry_words(edits, name, old, new, is_label)
        note_traits(edits, name, old, new)
        if not _is_same_picture(old.picture, new.picture):
            edits.lose("another picture, or its cropping", name)
        if old is body:
            carry_body(edits, name, old, new)
    carry_cells(edits, name, [(old, new) for old, new in pairs if old is not body])
    _lost_pieces(edits, name, [each for each in pieces if each not in match.shapes])
    if node:
        _place(edits, name, pairs, main)
    elif any(not is_at(old.box.center, new.box.center, 2) for old, new in pairs):
        edits.lose("the place of an arrow's label, a brace or a region", name)


def _is_on(piece: Shape, name: str, edits: Edits) -> bool:
    box = edits.facts.by_id[name].box
    return bool(box and piece.form == "text" and box.grown(1).contains(piece.box))


def _lost_pieces(edits: Edits, name: str, pieces: Sequence[Shape]) -> None:
    fields, box = edits.fields(name), edits.facts.by_id[name].box
    for piece in pieces:
        is_inside = bool(box and box.contains(piece.box))
        if piece.words and not edits.part_at(name, piece.box):
            carry_words(edits, name, piece, replace(piece, words=()), is_main=False)
        elif fields.get(key := "icon" if is_inside else "badge") and fields.get("kind") != "icon":
            edits.values[name][key] = None
        else:
            edits.lose("the removal of a cell or a detail", name)


def _place(
    edits: Edits, name: str, pairs: Sequence[tuple[Shape, Shape]], main: Shape | None
) -> None:
    box = edits.facts.by_id[name].box
    assert box
    inner = [pair for pair in pairs if box.grown(1).contains(pair[0].box)] or list(pairs)
    lead = [pair for pair in pairs if pair[0] is main] or inner
    was, now = (Rect.around(pair[side].box for pair in lead) for side in (0, 1))
    shifts = Counter(tuple(map(round, shift_of(old.box, new.box))) for old, new in lead)
    is_sized = not _is_as_large(was, now, NEAR)
    is_sized &= not all(_is_as_large(old.box, new.box, 0.1) for old, new in lead)
    if not is_sized:  # Cells that were dragged out of line do not move the whole.
        usual = max(shifts, key=lambda each: (shifts[each], not any(each)))
        old, new = next(p for p in lead if tuple(map(round, shift_of(p[0].box, p[1].box))) == usual)
        now = was.moved(shift_of(old.box, new.box))
    if is_sized and all(old.form == "text" for old, _ in lead):
        is_sized, now = False, was.moved(_shift_of_words(*lead[0]))  # Its frame cannot be seen.
    edits.places[name] = Rect(*(side + b - a for side, a, b in zip(box, was, now, strict=True)))
    if not is_at(was, now):
        edits.placed.add(name)
    for axis, key in enumerate(("width", "height")) if is_sized else ():
        if abs(was.size(axis) - now.size(axis)) > NEAR:
            edits.values[name][key] = length(edits.places[name].size(axis))
    followed = (shift_of(was, now), (0.0, 0.0))
    for old, new in pairs if not is_sized else ():
        shift = _shift_of_words(old, new) if old.form == "text" else shift_of(old.box, new.box)
        is_resized = (
            old.form != "text" and abs(old.box.area - new.box.area) > 0.2 * old.box.area + 2
        )
        if is_resized or not any(is_at(shift, each, 2) for each in followed):
            edits.lose("the place or size of a caption, a cell or a detail", name)


def _shift_of_words(old: Shape, new: Shape) -> tuple[float, float]:
    across = {"start": new.box.left - old.box.left, "end": new.box.right - old.box.right}
    x, y = shift_of(old.box, new.box)
    return across.get(new.align, x), y


def _keep_what_remains(edits: Edits) -> None:
    """A panel whose frame was deleted still holds what was in it."""
    for name in list(edits.removed):
        node = edits.document.nodes.get(name)
        if isinstance(node, Group) and any(each.id in edits.places for each in walk(node)):
            edits.removed.remove(name)
            blank = ("label", "note", "icon", "repeat", "badge", "dashed")
            edits.values[name] |= {"frame": "none", **dict.fromkeys(blank)}


def _is_panel(edits: Edits, name: str) -> bool:
    node = edits.document.nodes.get(name)
    return isinstance(node, Group) and edits.context.frame_style(node) != "none"


def _panel_at(edits: Edits, box: Rect, but: str) -> str | None:
    panels = [
        name
        for name, place in edits.places.items()
        if name != but and _is_panel(edits, name) and place.holds(box.center)
        if place.area > box.area and but not in edits.facts.ancestors(name)
    ]
    return min(panels, key=lambda name: edits.places[name].area, default=None)


def _afloat(edits: Edits, box: Rect, but: str = "") -> tuple[JsonObject, JsonObject]:
    """Where in the tree something goes that lies at this box, and what it floats by."""
    document, panel = edits.document, _panel_at(edits, box, but)
    firm = [
        name
        for name in edits.places
        if name in document.nodes and name not in document.floating and name != but
        if but not in edits.facts.ancestors(name) and "anchor" not in edits.values.get(name, {})
    ]
    near = [name for name in firm if panel in (None, name, *edits.facts.ancestors(name))] or firm
    leaves = [name for name in near if not isinstance(document.nodes[name], Group)] or near
    host = min(leaves, key=lambda name: gap(box.center, edits.places[name]), default=None)
    root, center = document.root, edits.places[host].center if host else box.center
    home: JsonObject = {"into": panel or root.id} if isinstance(root, Group) else {"after": root.id}
    return home, {"anchor": host, "at": "center", "offset": offset(box.center, center)}


def _rehome(edits: Edits) -> None:
    """What was dragged out of its panel, or into one, belongs where it now lies."""
    for name in [each for each in edits.document.nodes if each in edits.placed]:
        around = (each for each in edits.facts.ancestors(name) if each in edits.places)
        framed = (each for each in around if _is_panel(edits, each))
        is_free = name in edits.document.floating or name == edits.document.root.id
        if not is_free and next(framed, None) != _panel_at(edits, edits.places[name], name):
            home, floating = _afloat(edits, edits.places[name], name)
            edits.additions.append({"op": "move", "id": name, **home})
            color = edits.context.paints[name].color or "grey"
            size = (
                size_fields(edits.places[name]) if edits.document.nodes[name].kind == "box" else {}
            )
            edits.values[name] = {"color": color, **size} | edits.values[name] | floating


def _add_shapes(edits: Edits, shapes: Sequence[Shape]) -> dict[Shape, str]:
    """Each floats where it was drawn. A frame around other parts becomes a region."""
    added, frames = dict[Shape, str](), []
    for whole in shapes:
        others = (each.box for each in shapes if each.form != "text")
        is_frame = any(lies_in(box, whole.box) for box in (*edits.places.values(), *others))
        if is_frame and whole.form in ("rect", "rounded"):
            frames.append(whole)
            continue
        for shape in apart(replace(whole)) if whole.form in ("path", "picture") else [whole]:
            node = edits.parts.leaf(shape)
            box = edits.parts.hug(node, shape).box if shape.form == "text" else shape.box
            home, floating = _afloat(edits, box)
            edits.additions.append({"op": "insert", "node": node | floating, **home})
            added.setdefault(whole, name := str(node["id"]))
            edits.places[name] = box
            edits.placed.add(name)
    for shape in frames:
        look = edits.parts.frame(shape)
        held = [name for name, box in edits.places.items() if lies_in(box, shape.box)]
        region: JsonObject = {key: look[key] for key in ("id", "label", "color") if key in look}
        region |= {"kind": "region", "of": [*held], "dashed": shape.dashed}
        edits.additions.append({"op": "add", "overlays": [region]})
        edits.parts.losses.add("a new frame's exact size and fill", called(shape))
    return added


def _hold_room(edits: Edits) -> None:
    """The hole that a part leaves would close, and put its neighbour under what took its place."""
    document = edits.document
    left = [str(each["id"]) for each in edits.additions if each["op"] == "move"]
    for name in (*edits.removed, *left):
        box = edits.facts.by_id[name].box
        is_standing = name in document.parents and name not in document.floating
        if not (box and is_standing) or {*edits.removed} & {*edits.facts.ancestors(name)}:
            continue
        newcomers = (edits.places[each] for each in edits.placed if each not in document.nodes)
        if name in left or any(overlap(box, each) for each in newcomers):
            spacer = {"id": edits.parts.name("", "space"), "kind": "spacer", **size_fields(box)}
            edits.additions.insert(0, {"op": "insert", "node": spacer, "after": name})


def _note_unseen(edits: Edits, match: Match) -> None:
    for old, new in match.shapes.items():
        if old.form == "unseen" != new.form:
            edits.lose("words or paint on the unseen group around a part", edits.owner(old) or "")


def _note_order(edits: Edits, match: Match) -> None:
    depths = {shape: depth for depth, shape in enumerate(match.edited.shapes)}
    behind = Index[tuple[Shape, Shape]]()
    for old in (each for each in match.exported.seen if each in match.shapes):
        new = match.shapes[old]
        for box, (under, twin) in behind.near(old.box):
            is_covered = twin.fill and depths[twin] > depths[new] and overlap(twin.box, new.box)
            if is_covered and overlap(box, old.box):
                edits.lose("what lies in front", edits.owner(under) or "")
        behind.add(old.box, (old, new))
