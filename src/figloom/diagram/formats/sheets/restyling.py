"""Changes to the words and the paint of an exported shape."""

from collections.abc import Sequence
from typing import get_args

from figloom.core.colors import WHITE, channels, nearest_hue
from figloom.core.geometry import clamp
from figloom.diagram.formats.sheets.colors import exact_fill, exact_line, is_ink
from figloom.diagram.formats.sheets.edits import Edits
from figloom.diagram.formats.sheets.labels import reword
from figloom.diagram.formats.sheets.matching import is_at
from figloom.diagram.formats.sheets.parts import LEAST_TYPE, MOST_TYPE
from figloom.diagram.formats.sheets.rewording import MATH_FONTS, prose_of, wording
from figloom.diagram.formats.sheets.sheet import Item, Phrase, Shape
from figloom.diagram.scene.shapes import BodyShape
from figloom.diagram.spec.document import Group


def differs(one: str | None, other: str | None) -> bool:
    if one is None or other is None:
        return one != other
    return not is_at(channels(one), channels(other), 2)


def carry_words(edits: Edits, name: str, old: Item, new: Item, is_main: bool) -> None:
    was, now, node = prose_of(old), prose_of(new), edits.document.nodes.get(name)
    is_own = node is not None and is_main
    # On a part that is painted anew, the words take the colour that can be read on it.
    recolors = not (differs(old.fill, new.fill) or differs(old.stroke, new.stroke))
    inks = {each.color for each in now}
    if node and node.kind == "text" and len(inks) == 1 and inks.isdisjoint(e.color for e in was):
        edits.values[name]["color"], recolors = _line_color(inks.pop(), edits), False
    if wording(old) != wording(new):
        reword(edits, name, old, new, is_main, recolors)
    if not (was and now):
        return
    ratio = max(each.size for each in now) / (max(each.size for each in was) or 1)
    if abs(ratio - 1) > 0.04 and (was[0].font in MATH_FONTS) == (now[0].font in MATH_FONTS):
        drawn = edits.facts.by_id[name].attributes.get("type_size")
        if is_own and isinstance(drawn, int | float):
            edits.values[name]["type_size"] = round(clamp(drawn * ratio, LEAST_TYPE, MOST_TYPE), 1)
        else:
            edits.lose("the size of a caption, a cell's words or an arrow's label", name)
    elif old.text == new.text and _sizes(was) != _sizes(now):
        edits.lose("the size of single words", name)
    if was[0].bold and not now[0].bold and is_own:
        edits.values[name]["bold"] = False
    if {each.font for each in now} - {"", *MATH_FONTS, *(each.font for each in old.words)}:
        edits.lose("the font", name)
    if isinstance(old, Shape) and isinstance(new, Shape):
        _carry_setting(edits, name, old, new, is_own)


def _sizes(words: Sequence[Phrase]) -> int:
    return len({round(each.size) for each in words})


def _carry_setting(edits: Edits, name: str, old: Shape, new: Shape, is_own: bool) -> None:
    fields = edits.fields(name) if is_own else {}
    if old.turned != new.turned:
        if "vertical" in fields:
            edits.values[name]["vertical"] = new.turned
        else:
            edits.lose("the direction of words", name)
    key = "title_align" if "title_align" in fields else "align" if "align" in fields else None
    if old.align != new.align and key:
        edits.values[name][key] = new.align
    if (old.align != new.align and not key) or old.rise != new.rise or new.caption_side:
        edits.lose("the place of words in their shape", name)


def _line_color(color: str | None, edits: Edits) -> str:
    return "black" if color in (None, "#000000") else exact_line(color or "", edits.context.theme)


def carry_body(edits: Edits, name: str, old: Shape, new: Shape) -> None:
    node, values = edits.document.nodes.get(name), edits.values[name]
    if old.form != new.form and "special shape" not in new.traits:
        if node and node.kind == "box" and new.form in get_args(BodyShape):
            values["shape"] = new.form
        elif new.form in ("text", "unseen") and isinstance(node, Group):
            values["frame"] = "none"
            return
        elif old.form != "text":
            edits.lose("a change of shape", name)
    if old.dashed != new.dashed and new.stroke:
        values["dashed"] = new.dashed
    is_white = old.fill in (None, WHITE) and not (node and node.kind == "box")
    if differs(old.fill, new.fill) and node and node.kind in ("text", "op"):
        edits.lose("a fill behind words or a sign", name)
    elif differs(old.fill, new.fill):
        _repaint(edits, name, new.fill or WHITE)
        hues = {nearest_hue(each) for each in (new.fill, new.stroke) if each and not is_ink(each)}
        if differs(old.stroke, new.stroke) and len(hues) > 1:
            edits.lose("an outline's own colour, which follows the fill", name)
    elif differs(old.stroke, new.stroke) and is_white and new.stroke and old.form != "text":
        _set_color(edits, name, _line_color(new.stroke, edits))
    elif differs(old.stroke, new.stroke):
        edits.lose("an outline's own colour, which follows the fill", name)
    if old.stroke and new.stroke and abs(old.line_width - new.line_width) > 0.1:
        edits.lose("the width of an outline", name)


def _repaint(edits: Edits, name: str, fill: str) -> None:
    look, node = exact_fill(fill, edits.context.theme), edits.document.nodes.get(name)
    _set_color(edits, name, str(look["color"]))
    attributes = edits.facts.by_id[name].attributes
    if isinstance(node, Group):
        if attributes.get("frame") in ("panel", "outline", "dashed") and fill != WHITE:
            kept = {
                "title_align": node.title_align or "start",
                "dashed": attributes["dashed"] or None,
            }
            edits.values[name] = {"frame": "block", **kept} | edits.values[name]
    elif look["emphasis"] != attributes.get("emphasis"):
        edits.values[name]["emphasis"] = look["emphasis"]
    if attributes.get("muted"):
        edits.values[name]["muted"] = False


def _set_color(edits: Edits, name: str, color: str) -> None:
    """What took its colour from a panel keeps the one that the file shows."""
    edits.values[name]["color"] = color
    node, context = edits.document.nodes.get(name), edits.context
    for child in node.children if isinstance(node, Group) else ():
        if not context.paint(child).color and child.kind != "spacer":
            edits.values[child.id].setdefault("color", context.paints[child.id].color or "grey")


def carry_cells(edits: Edits, name: str, pairs: Sequence[tuple[Shape, Shape]]) -> None:
    """The paint of the shapes that an element has besides its body."""
    painted = [(old, new) for old, new in pairs if old.fill or old.stroke]
    changed = [(a, b) for a, b in painted if differs(a.fill or a.stroke, b.fill or b.stroke)]
    colors = {new.fill or new.stroke or WHITE for _, new in changed}
    cells = [edits.cell_at(name, old.box) for old, _ in changed]
    is_whole = len(colors) == 1 and len(changed) > len(painted) / 2 and not all(cells)
    if is_whole and name in edits.document.nodes and edits.facts.by_id[name].kind != "box":
        _set_color(edits, name, str(exact_fill(colors.pop(), edits.context.theme)["color"]))
        changed, cells = [], []
    for (_, new), cell in zip(changed, cells, strict=True):
        if cell and new.fill:
            for key, value in exact_fill(new.fill, edits.context.theme).items():
                edits.put(name, (*cell, key), value or None)
        else:
            edits.lose("the colour of a detail", name)
    for old, new in painted:
        is_relined = (
            differs(old.stroke, new.stroke) and old.fill and not differs(old.fill, new.fill)
        )
        if old.dashed != new.dashed and (cell := edits.cell_at(name, old.box)):
            edits.put(name, (*cell, "dashed"), new.dashed)
        elif old.dashed != new.dashed or is_relined or old.form != new.form:
            edits.lose("the outline of a detail", name)


def note_traits(edits: Edits, name: str, old: Item, new: Item) -> None:
    for trait in sorted(old.traits.keys() | new.traits.keys()):
        if old.traits.get(trait) != new.traits.get(trait) and (old.words or "label" not in trait):
            edits.lose(trait, name)
