"""Moving and swapping."""

from functools import partial
from itertools import groupby
from typing import Literal

from pydantic import JsonValue

from figloom.core.geometry import Rect
from figloom.diagram.spec.document import Document, Group
from figloom.diagram.spec.table import lines_of
from figloom.ledger.pins import InsidePin, OrderPin
from figloom.offline.commands.diagram.state import document_of, emptied, new_id, nodes
from figloom.offline.commands.grammar import EditState, Effect, Form, set_fields
from figloom.offline.commands.refusal import NoCommand, Unreadable

Axis = Literal["x", "y"]

SIDES = {
    "left_of": "(?:(?:to|on) the )?left of",
    "right_of": "(?:(?:(?:to|on) the )?right of|next to|beside)",
    "above": "(?:above|on top of)",
    "below": "(?:below|under|underneath|beneath)",
}
_ALONG: dict[Axis, tuple[str, str]] = {"x": ("left_of", "right_of"), "y": ("above", "below")}


def beside(thing: str, side: str, anchor: str) -> OrderPin:
    order = (thing, anchor) if side in ("left_of", "above") else (anchor, thing)
    return OrderPin(of=order, axis="x" if side in _ALONG["x"] else "y")


def axis_of(group: Group) -> Axis:
    """The way in which its children follow each other."""
    if group.kind in ("flow", "lanes"):
        return "x" if (group.direction in ("right", "left")) == (group.kind == "flow") else "y"
    is_upright = group.kind == "column" or (group.kind, group.direction) == ("grid", "down")
    return "y" if is_upright else "x"


def group_named(state: EditState, words: str) -> str:
    known = document_of(state).nodes
    return state.names.among(lambda e: isinstance(known.get(e.id), Group)).one(words).id


def move_beside(state: EditState, thing: str, anchor: str, *, side: str) -> Effect:
    names = nodes(state)
    (moved, *others), fixed = names.many(thing).ids, names.one(anchor).id
    if others:
        raise NoCommand("One thing moves at a time.", "Move each, or group them first.")
    if names.is_within(fixed, moved):
        raise NoCommand("An element cannot be moved beside itself or one of its own parts.")
    operation: JsonValue = {"op": "move", "id": moved, side: fixed}
    return Effect(
        (operation, *emptied(document_of(state), [moved])),
        (moved,),
        (beside(moved, side, fixed),),
    )


def move_in_line(state: EditState, thing: str, anchor: str, *, after: bool) -> Effect:
    """Before and after follow the line that the anchor stands in."""
    parent = document_of(state).parents.get(nodes(state).one(anchor).id)
    if parent is None:
        raise NoCommand("Nothing can go before or after the whole figure.")
    is_backwards = parent.kind == "flow" and parent.direction in ("left", "up")
    return move_beside(state, thing, anchor, side=_ALONG[axis_of(parent)][after != is_backwards])


def move_into(state: EditState, things: str, group: str) -> Effect:
    names, group_id = nodes(state), group_named(state, group)
    ids = names.many(things).ids
    if any(names.is_within(group_id, name) for name in ids):
        raise NoCommand("A group cannot be moved into itself.")
    patch: list[JsonValue] = [{"op": "move", "id": name, "into": group_id} for name in ids]
    patch += emptied(document_of(state), ids, keeping=group_id)
    return Effect(tuple(patch), ids, tuple(InsidePin(of=name, group=group_id) for name in ids))


def move_along(state: EditState, thing: str, *, side: str, to_end: bool) -> Effect:
    """Past its neighbour, or to the end of its row or column."""
    document, moved = document_of(state), nodes(state).one(thing).id
    axis: Axis = "x" if side in _ALONG["x"] else "y"
    parent = document.parents.get(moved)
    is_in_line = parent and parent.kind == ("row" if axis == "x" else "column")
    line = [child.id for child in parent.children] if parent and is_in_line else [moved]
    for cells in lines_of(parent)[axis == "y"] if parent and parent.kind == "grid" else ():
        if document.nodes[moved] in cells:
            line = [cell.id for cell in cells if cell.kind != "spacer" or cell.id == moved]
    line = line[::-1] if side == _ALONG[axis][0] else line
    ahead = line[line.index(moved) + 1 :]
    if not ahead:
        raise NoCommand(
            f"{state.facts.name(moved)} has nothing to move past in its row or column.",
            f"Name what it should be beside, as in: move A {side.replace('_', ' ')} B",
        )
    return move_beside(state, f"#{moved}", f"#{ahead[-1 if to_end else 0]}", side=side)


def swap(state: EditState, first: str, second: str) -> Effect:
    document, names = document_of(state), nodes(state)
    one, other = names.one(first).id, names.one(second).id
    if names.are_nested(one, other):
        raise NoCommand("An element cannot change places with itself or with its own group.")
    flows = {p.id: p for name in (one, other) if (p := document.parents[name]).kind == "flow"}
    patch = [operation for flow in flows.values() for operation in as_lines(state, flow)]
    patch.append({"op": "swap", "ids": [one, other]})
    axis, in_order = _relation(state, document, one, other)
    pin = OrderPin(of=(other, one) if in_order else (one, other), axis=axis)
    return Effect(tuple(patch), (one, other), (pin,))


def swap_both(state: EditState, things: str) -> Effect:
    ids = nodes(state).many(things).ids
    if len(ids) != 2:
        raise Unreadable("It takes exactly two elements to swap.")
    return swap(state, *(f"#{name}" for name in ids))


def _relation(state: EditState, document: Document, one: str, other: str) -> tuple[Axis, bool]:
    """The axis that separates two nodes, and whether they stand in that order along it."""
    shared = set(state.facts.ancestors(other))
    around = document.nodes[next(g for g in state.facts.ancestors(one) if g in shared)]
    assert isinstance(around, Group)
    axis, order = axis_of(around), list(document.nodes)
    a, b = state.facts.by_id[one].box, state.facts.by_id[other].box
    if a is None or b is None:
        return axis, order.index(one) < order.index(other)
    apart = {
        "x": b.left >= a.right or a.left >= b.right,
        "y": b.top >= a.bottom or a.top >= b.bottom,
    }
    if not apart[axis]:
        axis = "x" if axis == "y" else "y"
    return axis, a.center_x < b.center_x if axis == "x" else a.center_y < b.center_y


def as_lines(state: EditState, flow: Group) -> list[JsonValue]:
    """A flow places its children by their arrows, so it must become plain lines to be reordered."""
    axis = axis_of(flow)
    boxes: dict[str, Rect] = {}
    for child in flow.children:
        if (box := state.facts.by_id[child.id].box) is None:
            raise NoCommand("Swap in a message of its own, once the rest has been drawn.")
        boxes[child.id] = (
            box if axis == "x" else Rect.sized(box.top, box.left, box.height, box.width)
        )
    layer_of, reach, layer = {}, float("-inf"), 0
    for name in sorted(boxes, key=lambda name: boxes[name].left):
        layer += boxes[name].left >= reach
        layer_of[name], reach = layer, max(reach, boxes[name].right)
    order = sorted(boxes, key=lambda name: (layer_of[name], boxes[name].top))
    along, across = ("row", "column") if axis == "x" else ("column", "row")
    patch: list[JsonValue] = [set_fields(flow.id, {"kind": along})]
    patch += [{"op": "move", "id": name, "into": flow.id} for name in order]
    for number, names in groupby(order, key=layer_of.__getitem__):
        if len(members := list[JsonValue](names)) > 1:
            line: JsonValue = {"id": new_id(state, f"{flow.id} {number}"), "kind": across}
            patch.append({"op": "wrap", "ids": members, "group": line})
    return patch


_MOVE = "(?:move|put|place)"
_ENDS = {
    "left_of": "(?:far )?left",
    "right_of": "(?:far )?right",
    "above": "top",
    "below": "bottom",
}
FORMS = [
    *(
        Form(f"{opening} {words} {{anchor}}", partial(move_beside, side=side))
        for opening in (f"{_MOVE} {{thing}}", "{thing} (?:should|must|needs to) (?:be|go|sit)")
        for side, words in SIDES.items()
    ),
    *(
        Form(
            f"{_MOVE} {{thing}} (?:to|at|on) the {words}",
            partial(move_along, side=side, to_end=True),
        )
        for side, words in _ENDS.items()
    ),
    *(
        Form(f"move {{thing}} {word}", partial(move_along, side=side, to_end=False))
        for side, word in zip(SIDES, ("left", "right", "up", "down"), strict=True)
    ),
    Form(f"{_MOVE} {{anchor}} and {{thing}} side by side", partial(move_beside, side="right_of")),
    Form(f"{_MOVE} {{thing}} (?:before|ahead of) {{anchor}}", partial(move_in_line, after=False)),
    Form(f"{_MOVE} {{thing}} after {{anchor}}", partial(move_in_line, after=True)),
    Form(f"{_MOVE} {{things}} (?:into|inside|in|to) {{group}}", move_into),
    Form(
        "(?:swap|exchange|switch) (?:the (?:order|positions?|places?) of )?"
        "{first} (?:and|with) {second}",
        swap,
    ),
    Form("swap {things}", swap_both),
]
