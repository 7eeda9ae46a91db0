"""Carries parts of one version of a diagram over to another."""

import re
from collections.abc import Iterator

from pydantic import JsonValue

from figloom.core.drawing import Drawing
from figloom.core.facts import FIGURE_ID
from figloom.diagram.spec.document import Document, Group, Overlay, split_reference, walk
from figloom.diagram.spec.edge import Edge
from figloom.diagram.spec.table import former_cell
from figloom.ledger.pins import AttributePin, CountPin, EdgePin, Pin
from figloom.ledger.proposal import Claim, Proposal
from figloom.ledger.subjects import same_value
from figloom.offline.commands.diagram.forms import NOUNS
from figloom.offline.commands.diagram.places import axis_of
from figloom.offline.commands.diagram.state import advance, document_of, items_of
from figloom.offline.commands.grammar import EditState, Effect, set_fields
from figloom.offline.commands.names import Names, UnknownName
from figloom.offline.commands.refusal import NoCommand
from figloom.offline.commands.wording import split_list

_FIELDS = {
    **dict.fromkeys(("color", "colour"), "color"),
    **dict.fromkeys(("label", "name", "wording"), "label"),
    "shape": "shape",
    "badge": "badge",
}
_SETTINGS = {"width": "width", "theme": "theme", "type size": "min_type_size"}
_FIELD = f"(?P<field>{'|'.join(_FIELDS)})s?"
_FIELD_FORMS = [
    re.compile(rf"(?:the |all )?{_FIELD}(?: (?:of|on|for) (?P<owner>.+))?", re.IGNORECASE),
    re.compile(rf"(?P<owner>.+?)(?:['’]s)? {_FIELD}", re.IGNORECASE),
]
_PINNED = ("label", "color", "dashed", "shape", "badge", "note", "emphasis", "muted")


def carry_over(words: str, source: Drawing, target: Drawing) -> Proposal:
    # What lies within a panel is no part of this document, and is kept only with its panel.
    own = Names(source.facts, NOUNS).among(lambda element: "." not in element.id)
    origin = EditState(source.description, own)
    state = EditState(target.description, Names(target.facts, NOUNS))
    wanted = re.sub(r"(?i)\b(the|['’]s|my) (?:new|current|latest) ", r"\1 ", words)
    try:
        edit = _carry(wanted, origin, state)
    except UnknownName:
        edit = Effect()
        for member in split_list(wanted):
            carried = _carry(member, origin, state)
            edit, state = edit + carried, advance(state, carried)
    advance(EditState(target.description, Names(target.facts, NOUNS)), edit)  # It must apply.
    if not edit.pins:
        raise NoCommand(f"“{words}” is no different in that version.", "Just go back to it.")
    claim = Claim(text=f"keep {words}", elements=edit.elements, pins=edit.pins)
    return Proposal(requests=(claim,), patch=edit.patch)


def _carry(words: str, origin: EditState, state: EditState) -> Effect:
    if setting := _SETTINGS.get(words.lower().removeprefix("the ")):
        return _carry_field([FIGURE_ID], setting, origin, state)
    for form in _FIELD_FORMS:
        if match := form.fullmatch(words):
            owners = (
                origin.names.many(match["owner"]).ids
                if match["owner"]
                else items_of(document_of(origin))
            )
            return _carry_field(list(owners), _FIELDS[match["field"].lower()], origin, state)
    edit = Effect()
    for element in origin.names.many(words).elements:
        carried = _carry_element(element.id, origin, state)
        edit, state = edit + carried, advance(state, carried)
    return edit


def _carry_field(ids: list[str], field: str, origin: EditState, state: EditState) -> Effect:
    source, target = document_of(origin), document_of(state)
    new, old = ({FIGURE_ID: each, **items_of(each)} for each in (source, target))
    edit = Effect()
    for name in ids:
        if name in old and getattr(new[name], field, None) != getattr(old[name], field, None):
            values: dict[str, JsonValue] = {field: getattr(new[name], field, None)}
            pin = AttributePin(
                of=name, name=field, value=origin.facts.by_id[name].attributes.get(field)
            )
            edit += Effect((set_fields(name, values),), (name,), (pin,))
    return edit


def _carry_element(name: str, origin: EditState, state: EditState) -> Effect:
    source, target = document_of(origin), document_of(state)
    item, present = items_of(source)[name], items_of(target)
    if present.get(name) == item:
        return Effect()
    data = item.model_dump(mode="json", by_alias=True, exclude_defaults=True)
    classes = {key: look.model_dump(mode="json") for key, look in source.classes.items()}
    needed = (
        classes
        if "legend" in str(data.get("kind"))
        else {k: v for k, v in classes.items() if k not in target.classes}
    )
    patch: list[JsonValue] = [set_fields(FIGURE_ID, {"classes": dict(needed)})]
    pins: list[Pin] = [*_differences(name, origin, state)]
    if isinstance(item, Edge | Overlay):
        patch += [{"op": "remove", "id": name}] if name in present else []
        patch.append({"op": "add", "edges" if isinstance(item, Edge) else "overlays": [data]})
        if isinstance(item, Edge) and item.start and item.end:
            pins.append(EdgePin(source=item.start, target=item.end))
        return Effect(tuple(patch), (name,), tuple(pins))
    if name in present:
        patch.append({"op": "replace", "id": name, "node": data})
    else:
        patch.append({"op": "insert", "node": data, **_place(name, source, target)})
    inside = [node.id for node in walk(item)]
    panels = tuple(f"{node.id}." for node in walk(item) if node.kind == "panel")
    held = [*inside[1:], *(each for each in origin.facts.by_id if each.startswith(panels))]
    pins += [pin for inner in held for pin in _differences(inner, origin, state)]
    patch += _rewiring(set(inside) - present.keys(), source, target)
    return Effect(tuple(patch), tuple(inside), tuple(pins))


def _differences(name: str, origin: EditState, state: EditState) -> Iterator[Pin]:
    new, old = origin.facts.by_id[name], state.facts.by_id.get(name)
    if old is None:
        yield CountPin(of=name, count=1)
    pinned = new.attributes if "." in name else _PINNED  # A plot's parts have other attributes.
    for attribute in pinned if old else ("label",):
        value = new.attributes.get(attribute)
        if not same_value(value, old.attributes.get(attribute) if old else None):
            yield AttributePin(of=name, name=attribute, value=value)


def _place(name: str, source: Document, target: Document) -> dict[str, str]:
    """Beside its nearest neighbour that the other version has too."""
    if cell := former_cell(name, source, target.nodes):
        return cell
    while parent := source.parents.get(name):
        siblings = [child.id for child in parent.children]
        index = siblings.index(name)
        sides = ("left_of", "right_of") if axis_of(parent) == "x" else ("above", "below")
        for other in sorted(range(len(siblings)), key=lambda other: abs(other - index)):
            if other != index and siblings[other] in target.nodes:
                line = target.parents.get(siblings[other])
                is_same_line = bool(line and line.id == parent.id and line.kind != "grid")
                return {
                    (("before", "after") if is_same_line else sides)[other < index]: siblings[other]
                }
        if isinstance(target.nodes.get(parent.id), Group):
            return {"into": parent.id}
        name = parent.id
    return {"below": target.root.id}


def _rewiring(added: set[str], source: Document, target: Document) -> list[JsonValue]:
    """The arrows of the added nodes, in place of those that they were put into."""

    def ends(edge: Edge) -> tuple[str, str]:
        return split_reference(edge.source)[0], split_reference(edge.target)[0]

    known = added | target.nodes.keys()
    edges = [edge for edge in source.edges if added & set(ends(edge)) and known >= set(ends(edge))]
    bypassed = {
        (a, d) for a, b in map(ends, edges) for c, d in map(ends, edges) if b == c and b in added
    }
    bypassed -= set(map(ends, source.edges))
    stale: list[JsonValue] = [
        edge.id
        for edge in target.edges
        if ends(edge) in bypassed or any(edge.id == e.id for e in edges)
    ]
    data: list[JsonValue] = [
        edge.model_dump(mode="json", by_alias=True, exclude_defaults=True) for edge in edges
    ]
    return [{"op": "remove", "id": stale}, {"op": "add", "edges": data}]
