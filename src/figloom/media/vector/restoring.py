"""The patch that brings parts of an earlier document back."""

from collections.abc import Iterator, Sequence

from pydantic import BaseModel, JsonValue

from figloom.diagram.spec.document import Document, Node, split_reference, walk
from figloom.diagram.spec.notation import parse_document
from figloom.diagram.spec.table import former_cell


def restoring(ids: Sequence[str], earlier: str, description: str) -> list[JsonValue]:
    """Each beside its old neighbour, with the arrows and overlays that can come back with it."""
    old, now = parse_document(earlier), parse_document(description)
    had = {*now.nodes, *(edge.id for edge in now.edges), *(each.id for each in now.overlays)}
    present = set(had)
    patch: list[JsonValue] = []
    for node in old.nodes.values():
        if node.id in ids and node.id not in present:
            place = former_cell(node.id, old, present)
            place = place or next(_places(node.id, old, present), {"into": now.root.id})
            patch.append({"op": "insert", "node": _without(node, present), **place})
            present |= {inner.id for inner in walk(node)}
    returned = present - had

    def comes_back(name: str, *ends: str) -> bool:
        needed = {split_reference(end)[0] for end in ends}
        return name not in had and needed <= present and (name in ids or bool(needed & returned))

    edges = [_data(edge) for edge in old.edges if comes_back(edge.id, *old.ends_of(edge))]
    overlays = [_data(each) for each in old.overlays if comes_back(each.id, *each.of)]
    if edges or overlays:
        patch.append({"op": "add", "edges": [*edges], "overlays": [*overlays]})
    if lost := {name: _data(look) for name, look in old.classes.items() if name not in now.classes}:
        patch.insert(0, {"op": "set", "id": "figure", "values": {"classes": {**lost}}})
    return patch


def _places(name: str, old: Document, present: set[str]) -> Iterator[dict[str, str]]:
    """The nearest first."""
    while parent := old.parents.get(name):
        line = [child.id for child in parent.children]
        at = line.index(name)
        yield from ({"after": each} for each in reversed(line[:at]) if each in present)
        yield from ({"before": each} for each in line[at + 1 :] if each in present)
        if parent.id in present:
            yield {"into": parent.id}
        name = parent.id


def _without(node: Node, present: set[str]) -> dict[str, JsonValue]:
    """What was moved out of a group before it went stays where it is."""
    data = _data(node)
    if children := getattr(node, "children", ()):
        data["children"] = [_without(each, present) for each in children if each.id not in present]
    return data


def _data(model: BaseModel) -> dict[str, JsonValue]:
    return model.model_dump(mode="json", by_alias=True, exclude_defaults=True)
