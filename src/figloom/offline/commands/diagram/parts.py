"""Adding, removing and grouping elements."""

import re
from contextlib import suppress
from functools import partial

from pydantic import JsonValue

from figloom.diagram.spec.document import Document, Group, split_reference, walk
from figloom.diagram.spec.edge import Edge
from figloom.diagram.spec.table import ALONG, lines_of
from figloom.ledger.pins import AttributePin, CountPin, EdgePin, GonePin, InsidePin, Pin
from figloom.ledger.subjects import Selector
from figloom.offline.commands.diagram.arrows import new_arrow, remove_arrows
from figloom.offline.commands.diagram.places import SIDES, beside, group_named
from figloom.offline.commands.diagram.state import (
    document_of,
    emptied,
    is_plain_group,
    new_id,
    nodes,
    with_shapes,
)
from figloom.offline.commands.diagram.styles import is_style
from figloom.offline.commands.grammar import EditState, Effect, Form, set_fields
from figloom.offline.commands.names import ABOUT_THE_PICTURE, UnknownName
from figloom.offline.commands.refusal import NoCommand, Unreadable
from figloom.offline.commands.renaming import REMOVE
from figloom.offline.commands.wording import NUMBER, mask, text_of

# Unquoted, these ask for something other than one box with those words on it.
_NOT_A_NAME = re.compile(
    rf"{ABOUT_THE_PICTURE.pattern}|{NUMBER}|(?-i:[a-z]\w*[^su]s)|another|second|new|extra|little|few|tiny|room"
    r"|spacing|gap|padding|margin|\w*space|divider|separator|connection|link|loop|dot|ellipsis|brace"
    r"|bracket|note|equation|formula|example|picture|photo|plot|chart|illustration|emoji|symbol|sign"
    r"|snowflake|flame|fire|badge|detail|copy|duplicate|row|column|group|panel|circle|square|dotted",
    re.IGNORECASE,
)


def _label_of(words: str, *, needs_capital: bool) -> str:
    match = re.fullmatch(
        r"(?:an? )?(?:(?:new )?(?:box|node|block|step|module) "
        r"(?:called |named |labell?ed |saying )?)?"
        r"(?P<name>.+?)(?P<noun> box| node)?",
        mask(words),
        re.IGNORECASE,
    )
    name = words[slice(*match.span("name"))] if match else words
    if mask(name).strip("\ue000"):
        is_other = any(_NOT_A_NAME.fullmatch(word) or is_style(word) for word in name.split())
        if is_other or (needs_capital and not name[0].isupper()):
            raise Unreadable(f"“{name}” may not be a label.")
        if name.split()[0].islower() and name[0].isascii():
            name = name[0].upper() + name[1:]
    return text_of(name)


def _insertion(state: EditState, label: str, place: dict[str, str]) -> tuple[str, Effect]:
    """The box takes on a colour that all other boxes have been given."""
    node_id = new_id(state, label)
    colors = [node.color for node in document_of(state).nodes.values() if node.kind == "box"]
    node: JsonValue = {
        "id": node_id,
        "label": label,
        "color": colors[0] if len(set(colors)) == 1 else None,
    }
    pin = AttributePin(of=node_id, name="label", value=label)
    return node_id, Effect(
        ({"op": "insert", "node": node, **place},), (node_id,), (pin,), (node_id,)
    )


def add_between(state: EditState, text: str, first: str, second: str) -> Effect:
    label = _label_of(text, needs_capital=False)
    document, names = document_of(state), nodes(state)
    start, end = names.one(first).id, names.one(second).id
    if names.are_nested(start, end):
        raise NoCommand("Nothing can go between an element and itself or its own group.")
    node_id, edit = _insertion(state, label, _place_towards(document, start, end))
    joins = [
        edge
        for edge in document.edges
        for a, b in ((start, end), (end, start))
        if names.is_within(_node(edge.source), a) and names.is_within(_node(edge.target), b)
    ]
    if len(joins) > 1:
        raise NoCommand("Several arrows run between those two.", "Remove all but one first.")
    if joins:
        return edit + _splice(state, node_id, joins, _node(joins[0].source), outgoing=True)
    if document.parents[start] is not document.parents[end]:
        raise NoCommand(
            "No arrow joins those two, and they are not side by side.",
            f'Say where it goes, as in: add "{label}" after {state.facts.name(start)}',
        )
    return edit


def add_in_line(state: EditState, text: str, anchor: str, *, after: bool) -> Effect:
    """The new box takes over the arrows that leave the anchor, or that reach it."""
    label = _label_of(text, needs_capital=False)
    document, anchor_id = document_of(state), nodes(state).one(anchor).id
    if anchor_id not in document.parents:
        raise NoCommand("Nothing can go before or after the whole figure.")
    ends = {edge: {_node(edge.source), _node(edge.target)} for edge in document.edges}
    edges = [edge for edge, pair in ends.items() if len(pair & document.nodes.keys()) == 2]
    leaving = [edge for edge in edges if _node(edge.source) == anchor_id]
    reaching = [edge for edge in edges if _node(edge.target) == anchor_id]
    taken, others = (leaving, reaching) if after else (reaching, leaving)
    # A skip connection or a gradient stays where it is, if a plain arrow carries the flow.
    marks = {edge.id: state.facts.by_id[edge.id].attributes.get("dashed") for edge in taken}
    taken = [edge for edge in taken if not (edge.label or marks[edge.id])] or taken
    place = _in_line(document, anchor_id, "after" if after else "before")
    if taken or others:
        edge = (taken or others)[0]
        neighbour = ({_node(edge.source), _node(edge.target)} - {anchor_id}).pop()
        place = _place_towards(document, anchor_id, neighbour, away=not taken)
    node_id, edit = _insertion(state, label, place)
    return edit + _splice(state, node_id, taken, anchor_id, outgoing=after)


def _splice(
    state: EditState, node_id: str, edges: list[Edge], anchor: str, *, outgoing: bool
) -> Effect:
    """Move the edges from the anchor to the new node, and join the two."""
    edit = new_arrow(state, *((anchor, node_id) if outgoing else (node_id, anchor)))
    for edge in edges:
        source, target = _node(edge.source), _node(edge.target)
        end = "from" if outgoing else "to"
        pins = (
            EdgePin(source=node_id, target=target)
            if outgoing
            else EdgePin(source=source, target=node_id),
            EdgePin(source=source, target=target, present=False),
        )
        values: dict[str, JsonValue] = {end: node_id, f"{end}_side": None, f"{end}_at": None}
        edit += Effect((set_fields(edge.id, values),), (edge.id,), pins)
    return edit


def _place_towards(
    document: Document, anchor: str, other: str, *, away: bool = False
) -> dict[str, str]:
    """Next to the anchor, in the line that runs between it and the other."""
    order = list(document.nodes)
    side = "after" if (order.index(anchor) < order.index(other)) != away else "before"
    parent = document.parents[anchor]
    while parent.id in document.parents and is_plain_group(parent):
        if any(node.id == other for node in walk(parent)):
            break
        anchor, parent = parent.id, document.parents[parent.id]
    return _in_line(document, anchor, side, other)


def _in_line(document: Document, anchor: str, side: str, other: str = "") -> dict[str, str]:
    """In a grid it goes by a side, so that the other cells keep their places."""
    if (parent := document.parents[anchor]).kind == "grid":
        is_down = any({anchor, other} <= {c.id for c in line} for line in lines_of(parent)[1])
        is_down = is_down if other else parent.direction == "down"
        return {ALONG["column" if is_down else "row"][side == "after"]: anchor}
    return {side: anchor}


def _node(reference: str) -> str:
    return split_reference(reference)[0]


def add_beside(state: EditState, text: str, anchor: str, *, side: str) -> Effect:
    label, anchor_id = _label_of(text, needs_capital=True), nodes(state).one(anchor).id
    node_id, edit = _insertion(state, label, {side: anchor_id})
    return edit + Effect(pins=(beside(node_id, side, anchor_id),))


def add_into(state: EditState, text: str, group: str) -> Effect:
    label = _label_of(text, needs_capital=True)
    try:
        group_id = group_named(state, group)
    except UnknownName:
        name = state.facts.name(nodes(state).one(group).id)
        raise NoCommand(
            f"{name} is a single element, not a group, so nothing can go inside it.",
            f'To write on it: add a note "{label}" to {name}\n'
            f'For a new box: add "{label}" after {name}',
        ) from None
    node_id, edit = _insertion(state, label, {"into": group_id})
    return edit + Effect(pins=(InsidePin(of=node_id, group=group_id),))


def remove(state: EditState, things: str) -> Effect:
    named, document = with_shapes(state, things), document_of(state)
    arrows = [element for element in named.elements if element.is_edge]
    edit = remove_arrows(state, arrows) if arrows else Effect()
    others = [element.id for element in named.elements if not element.is_edge]
    gone = {
        node.id for name in others if name in document.nodes for node in walk(document.nodes[name])
    }
    if all(node.id in gone or isinstance(node, Group) for node in document.nodes.values()):
        raise NoCommand("That would leave the figure empty.")
    if others:
        outermost = [name for name in others if gone.isdisjoint(state.facts.ancestors(name))]
        gone_pins = (GonePin(of=tuple(others)),)
        operation: JsonValue = {"op": "remove", "id": list(outermost)}
        edit += Effect(
            (operation, *emptied(document, gone)),
            tuple(others),
            gone_pins,
        )
        edit += _bridge(state, gone, {arrow.id for arrow in arrows})
    pins = (CountPin(of=named.selector, count=0),) if named.selector else edit.pins
    return Effect(edit.patch, edit.elements, pins, focus=())


def _bridge(state: EditState, gone: set[str], removed_arrows: set[str]) -> Effect:
    """Taking a link out of a plain chain closes the gap."""
    edges = (edge for edge in document_of(state).edges if edge.id not in removed_arrows)
    joins = [(_node(edge.source), _node(edge.target)) for edge in edges]
    sources = [source for source, target in joins if target in gone]
    targets = [target for source, target in joins if source in gone]
    match sources, targets:
        case [source], [target] if (
            len(gone) == 1 and source != target and (source, target) not in joins
        ):
            bridge = new_arrow(state, source, target)
            return Effect(bridge.patch, bridge.elements)
    return Effect()


def add_legend(state: EditState) -> Effect:
    document = document_of(state)
    pin = CountPin(of=Selector(kind="legend"), count=1, relation="at_least")
    if present := [node.id for node in document.nodes.values() if node.kind == "legend"]:
        return Effect(elements=tuple(present), pins=(pin,))
    has_badges = any(node.badge in ("frozen", "trained") for node in document.nodes.values())
    if not has_badges and not any(look.label for look in document.classes.values()):
        raise NoCommand(
            "A legend would be empty: the figure has no labelled classes and no badges.",
            "Mark something as frozen or trained first.",
        )
    node_id = new_id(state, "legend")
    node: JsonValue = {"id": node_id, "kind": "legend"}
    root = document.root
    has_room = isinstance(root, Group) and root.kind == "column" and is_plain_group(root)
    place = "into" if has_room else "below"
    return Effect(({"op": "insert", "node": node, place: root.id},), (node_id,), (pin,))


def group(state: EditState, things: str, text: str = "") -> Effect:
    label, document = text_of(text) if text else "", document_of(state)
    ids = nodes(state).many(things).ids
    parents = {parent.id: parent for name in ids if (parent := document.parents.get(name))}
    if len(parents) != 1 or document.root.id in ids:
        raise NoCommand(
            "Only elements of one row or column can be grouped.", "Move them together first."
        )
    [parent] = parents.values()
    group_id = new_id(state, label or "group")
    runs_down = parent.kind == "column" or (parent.kind == "flow" and parent.direction == "down")
    if parent.kind == "grid":
        runs_down = any({*ids} <= {cell.id for cell in line} for line in lines_of(parent)[1])
    frame: JsonValue = {
        "id": group_id,
        "kind": "column" if runs_down else "row",
        "label": label,
        "frame": "dashed",
    }
    members: list[JsonValue] = [child.id for child in parent.children if child.id in ids]
    pins: list[Pin] = [InsidePin(of=name, group=group_id) for name in ids]
    pins += [AttributePin(of=group_id, name="label", value=label)] if label else []
    return Effect(
        ({"op": "wrap", "ids": members, "group": frame},),
        (group_id, *ids),
        tuple(pins),
        (group_id,),
    )


def ungroup(state: EditState, thing: str) -> Effect:
    regions = {each.id for each in document_of(state).overlays if each.kind == "region"}
    with suppress(NoCommand):
        name = state.names.among(lambda each: each.id in regions).one(thing).id
        return Effect(({"op": "remove", "id": name},), (name,), (GonePin(of=(name,)),), focus=())
    group_id = group_named(state, thing)
    if any(group_id in (edge.source, edge.target) for edge in document_of(state).edges):
        raise NoCommand("An arrow ends at that group.", "Remove the arrow first.")
    operation: JsonValue = {"op": "unwrap", "id": group_id}
    return Effect((operation,), (group_id,), (GonePin(of=(group_id,)),), focus=())


def add_nowhere(state: EditState, text: str) -> Effect:
    label = _label_of(text, needs_capital=True)
    raise NoCommand(f"It is not clear where “{label}” goes.", f'Say: add "{label}" after A')


_ADD = "(?:add|insert)"
FORMS = [
    Form(f"{_ADD} {{text}} (?:in )?between {{first}} and {{second}}", add_between),
    Form(f"{_ADD} {{text}} (?:right |just )?after {{anchor}}", partial(add_in_line, after=True)),
    Form(f"{_ADD} {{text}} (?:right |just )?before {{anchor}}", partial(add_in_line, after=False)),
    *(
        Form(f"{_ADD} {{text}} {words} {{anchor}}", partial(add_beside, side=side))
        for side, words in SIDES.items()
    ),
    Form(f"{_ADD} {{text}} (?:to|in|into|inside) {{group}}", add_into),
    Form("(?:add|include|show) (?:a |the )?legend", add_legend),
    Form(f"{REMOVE} {{things}}", remove),
    Form("take {things} out", remove),
    Form("group {things}(?: together)?", group),
    Form("group {things} (?:as|into|under) {text}", group),
    Form(
        "put {things} (?:in|into) a (?:group|frame|panel) (?:called|named|labell?ed) {text}", group
    ),
    Form("(?:put|draw|add) a (?:dashed )?(?:frame|box) around {things}", group),
    Form("ungroup {thing}", ungroup),
    Form(f"{_ADD} {{text}}", add_nowhere),
]
