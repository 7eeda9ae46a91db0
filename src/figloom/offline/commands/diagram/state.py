"""The document and its facts, as they stand between the clauses of a message."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from pydantic import JsonValue

from figloom.core.errors import DescriptionError
from figloom.core.facts import FIGURE_ID, Element, Facts, Scalar
from figloom.diagram.spec.document import Document, Group, Node, Overlay
from figloom.diagram.spec.edge import Edge
from figloom.diagram.spec.notation import dump_document, parse_document
from figloom.diagram.spec.patch import apply_patch
from figloom.diagram.spec.shorthand import fresh_id
from figloom.ledger.pins import AttributePin
from figloom.offline.commands.grammar import EditState, Effect, set_fields, with_pinned_attributes
from figloom.offline.commands.names import Named, Names, key
from figloom.offline.commands.refusal import NoCommand

EDGE_KIND = "edge"


def document_of(state: EditState) -> Document:
    return parse_document(state.description)


def items_of(document: Document) -> dict[str, Node | Edge | Overlay]:
    edges = {edge.id: edge for edge in document.edges}
    return {**document.nodes, **edges, **{overlay.id: overlay for overlay in document.overlays}}


def nodes(state: EditState) -> Names:
    """Names for a slot that takes no arrow."""
    known = document_of(state).nodes
    return state.names.among(lambda element: element.id in known)


def with_shapes(state: EditState, words: str, names: Names | None = None) -> Named:
    """The elements that words name or, failing that, shapes of drawings."""
    try:
        return (names or state.names).many(words)
    except NoCommand:
        drawings = {element.id for element in state.facts.elements if element.kind == "drawing"}
        shapes = replace(state.names, are_parts=True).among(lambda part: part.parent in drawings)
        try:
            return shapes.many(words)
        except NoCommand as refusal:
            if "could mean" in refusal.cause:
                raise
        raise


def new_id(state: EditState, words: str, *also_taken: str) -> str:
    document = document_of(state)
    stem = "-".join(word for word in key(words).split() if word.isascii() and word.isalnum())
    taken = {FIGURE_ID, *state.facts.by_id, *(rule.id for rule in document.rules), *also_taken}
    return fresh_id(stem.lstrip("0123456789-")[:60] or "box", taken)


def setting(named: Named, **values: Scalar) -> Effect:
    """Set fields that the facts report under the same names."""
    operation = set_fields(named.ids, values)
    pins = tuple(
        AttributePin(of=subject, name=name, value=value)
        for subject in named.subjects
        for name, value in values.items()
    )
    return Effect((operation,), named.ids, pins)


def is_plain_group(group: Group) -> bool:
    return not group.label and group.frame in (None, "none")


def emptied(
    document: Document, leaving: Collection[str], keeping: str = ""
) -> tuple[JsonValue, ...]:
    """Operations that remove the invisible groups in which nothing will be left."""
    gone, empty = set(leaving), list[JsonValue]()
    for node in reversed(document.nodes.values()):
        is_spare = isinstance(node, Group) and is_plain_group(node) and node.id != keeping
        children = {each.id for each in getattr(node, "children", ()) if each.kind != "spacer"}
        if is_spare and node.id not in gone and children and children <= gone:
            gone.add(node.id)
            empty.append(node.id)
    return ({"op": "remove", "id": empty},) if empty else ()


def advance(state: EditState, edit: Effect) -> EditState:
    """Nothing is laid out here, so an element that was placed has no box until it is drawn."""
    if not edit.patch:
        return state
    before = document_of(state)
    try:
        document = apply_patch(before, edit.patch)
    except DescriptionError as error:
        raise NoCommand(error.cause, error.remedy) from error
    stays = {name: group.children for name, group in before.parents.items()}
    elements = [
        element
        for element in state.facts.elements
        if element.id == FIGURE_ID or (element.kind == "part" and element.parent in document.nodes)
    ]
    for element in _elements(document):
        if known := state.facts.by_id.get(element.id):
            parent = document.parents.get(element.id)
            siblings = [child.id for child in parent.children] if parent else []
            has_moved = siblings != [child.id for child in stays.get(element.id, ())]
            attributes = known.attributes | element.attributes
            box = None if has_moved else known.box
            element = element.model_copy(update={"attributes": attributes, "box": box})
        elements.append(element)
    names = replace(state.names, facts=Facts(elements=tuple(elements)))
    return with_pinned_attributes(EditState(dump_document(document), names), edit)


def _elements(document: Document) -> Iterator[Element]:
    for node in document.nodes.values():
        parent = document.parents.get(node.id)
        yield Element(
            id=node.id,
            kind=node.kind,
            parent=parent and parent.id,
            attributes={"label": node.label},
        )
    for edge in document.edges:
        yield Element(
            id=edge.id,
            kind=EDGE_KIND,
            attributes={"label": edge.label},
            source=edge.start or "",
            target=edge.end or "",
        )
    for overlay in document.overlays:
        yield Element(id=overlay.id, kind=overlay.kind, attributes={"label": overlay.label})
