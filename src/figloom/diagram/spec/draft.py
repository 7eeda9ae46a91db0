"""A document while a patch changes it: finding, placing and dropping its elements."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import cast, get_args

from pydantic import JsonValue

from figloom.core.errors import DescriptionError
from figloom.core.facts import FIGURE_ID
from figloom.diagram.artwork.survey import survey_of
from figloom.diagram.spec.document import GroupKind, split_reference
from figloom.diagram.spec.shorthand import LISTS, JsonObject, fresh_id, write_out
from figloom.diagram.spec.table import ALONG, Table, is_even
from figloom.diagram.spec.validation import nearest

_IN_ORDER = ("before", "after")


def objects_in(holder: JsonObject, key: str) -> list[JsonObject]:
    """The list itself, so that it can be changed."""
    items = holder.get(key, [])
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise DescriptionError(f'"{key}" must be a list of objects')
    return cast(list[JsonObject], items)


def nodes_in(node: JsonObject) -> Iterator[JsonObject]:
    yield node
    children = node.get("children")
    for child in children if isinstance(children, list) else ():
        if isinstance(child, dict):
            yield from nodes_in(child)


@dataclass
class Course:
    """What the operations of one patch share."""

    text: str = ""
    counted: set[str] = field(default_factory=set)
    """Grids in which the patch counts places itself. Their children close up as in any list."""
    widened: dict[str, str] = field(default_factory=dict)
    """The kinds of the lines that it has made into grids."""
    vacated: set[str] = field(default_factory=set)


class Draft:
    """A document as JSON data, while it is being changed."""

    def __init__(self, data: JsonValue, course: "Course | None" = None) -> None:
        self.data, self.course = write_out(data), course or Course()
        # With a holder above it, the root can be wrapped or replaced like any other node.
        self.top: JsonObject = {"children": [self.data.get("root")]}

    def result(self) -> JsonObject:
        roots = objects_in(self.top, "children")
        if not roots:
            raise DescriptionError("the root cannot be removed; replace it")
        return self.data | {"root": roots[0]}

    def elements(self) -> dict[str, JsonObject]:
        nodes = (node for root in objects_in(self.top, "children") for node in nodes_in(root))
        others = (item for key in LISTS for item in objects_in(self.data, key))
        return {str(item.get("id")): item for item in (*nodes, *others)}

    def find(self, ids: str | Sequence[str]) -> list[JsonObject]:
        known = self.elements() | {FIGURE_ID: self.data}
        names = [ids] if isinstance(ids, str) else ids
        for name in names:
            if name not in known:
                hint = " (set its glyph's whole list)" if "." in name else nearest(name, known)
                raise DescriptionError(f'nothing has the id "{name}"{hint}')
        return [known[name] for name in names]

    def prongs_after(self, edge: JsonObject) -> list[JsonObject]:
        """If an arrow is the first of several that fork from one trunk, the others."""
        if ("from_at" in edge) == ("to_at" in edge) or edge not in objects_in(self.data, "edges"):
            return []
        trunk = ("from", "to", "from_side", "to_side", "to_at" if "from_at" in edge else "from_at")
        first, *others = (
            other
            for other in objects_in(self.data, "edges")
            if other.keys() & {"from_at", "to_at"}
            and all(other.get(k) == edge.get(k) for k in trunk)
        )
        return others if first is edge else []

    def shapes(self) -> set[str]:
        """The references to the shapes of drawings."""
        found = set()
        for owner, node in self.elements().items():
            if node.get("kind") == "drawing":
                with suppress(ValueError):  # The document's validation says what is wrong.
                    parts = survey_of(str(node.get("markup", ""))).parts
                    found |= {f"{owner}.{name}" for name in parts}
        return found

    def in_full(self, name: str) -> str:
        """A shape may go without its drawing's id, if nothing else is called so."""
        if "." in name or name == FIGURE_ID or name in self.elements():
            return name
        found = sorted(each for each in self.shapes() if split_reference(each)[1] == name)
        if len(found) > 1:
            raise DescriptionError(f'"{name}" could be {" or ".join(found)}')
        return found[0] if found else name

    def with_ends_in_full(self) -> JsonObject:
        known = self.elements()
        for edge in objects_in(self.data, "edges"):
            for end in ("from", "to"):
                if isinstance(name := edge.get(end), str) and name not in known:
                    edge[end] = self.in_full(name)
        return self.result()

    def redraw(self, ids: str | Sequence[str], change: Callable[[str, str], str]) -> list[str]:
        """Changes the markup for each id that is a shape of a drawing, and returns the others."""
        known, others = self.elements(), []
        for name in [self.in_full(each) for each in ([ids] if isinstance(ids, str) else ids)]:
            owner, part = split_reference(name)
            if not part or known.get(owner, {}).get("kind") != "drawing":
                others.append(name)
                continue
            try:
                known[owner]["markup"] = change(str(known[owner].get("markup", "")), part)
            except ValueError as error:
                raise DescriptionError(f"{name}: {error}") from error
        return others

    def locate(self, node_id: str) -> tuple[JsonObject, list[JsonObject], int]:
        """A node's group, that group's children, and its place among them."""
        for group in nodes_in(self.top):
            for index, child in enumerate(children := objects_in(group, "children")):
                if child.get("id") == node_id:
                    return group, children, index
        self.find(node_id)
        raise DescriptionError(f'"{node_id}" is not a node')

    def has_cells(self, group: JsonObject) -> bool:
        return group.get("kind") == "grid" and str(group.get("id")) not in self.course.counted

    def table(self, group: JsonObject) -> Table:
        links = json.dumps([self.data.get(key) for key in LISTS])

        def is_empty(cell: JsonObject) -> bool:
            is_bare = cell.get("kind") == "spacer" and cell.keys() <= {"id", "kind"}
            return is_bare and ("id" not in cell or f'"{cell["id"]}"' not in links)

        return Table(group, is_empty)

    def take(self, node_id: str) -> JsonObject:
        """In a grid its place stays open, or the later cells would all move up."""
        group, siblings, index = self.locate(node_id)
        node = siblings.pop(index)
        if self.has_cells(group) and node.get("kind") != "spacer" and "anchor" not in node:
            self.course.vacated.add(name := fresh_id(f"{node_id}-gap", {*self.elements()}))
            siblings.insert(index, {"id": name, "kind": "spacer"})
        return node

    def put(self, node: JsonObject, relation: str, anchor: str) -> None:
        group, siblings, index = self.locate(anchor)
        old, name = siblings[index], str(group.get("id"))
        if relation == "into":
            if old.get("kind") == "spacer":
                siblings[index] = node
                self.forget({anchor})
            elif old.get("kind") in get_args(GroupKind):
                old["children"] = [*objects_in(old, "children"), node]
            else:
                raise DescriptionError(f'"{anchor}" is no group; wrap it first')
            return
        if relation in _IN_ORDER and name in self.course.widened:
            relation = ALONG[self.course.widened[name]][relation == "after"]
        kind = next((kind for kind, sides in ALONG.items() if relation in sides), None)
        goes_first, taken = relation in ("before", "left_of", "above"), {*self.elements()}
        taken |= {str(inner.get("id")) for inner in nodes_in(node)}
        takes_cells = kind and "anchor" not in node | old and "id" in node
        if group is not self.top and kind in (None, group.get("kind")):
            siblings.insert(index if goes_first else index + 1, node)
        elif takes_cells and (group.get("kind") == "grid" or is_even(group)):
            if group["kind"] != "grid":
                self.course.widened[name] = str(group["kind"])
            (table := self.table(group)).put(node, relation, anchor)
            table.write(taken)
        else:
            wrapper = fresh_id(f"{anchor}-{kind or 'row'}", taken)
            pair: list[JsonValue] = [node, old] if goes_first else [old, node]
            siblings[index] = {"id": wrapper, "kind": kind or "row", "children": pair}

    def closed(self) -> JsonObject:
        """Without the rows and columns of grids that the patch has emptied."""
        for group in list(nodes_in(self.top)):
            if self.has_cells(group) and (table := self.table(group)).close(self.course.vacated):
                table.write(self.elements())
        return self.result()

    def forget(self, gone: set[str]) -> None:
        """Drop these edges, rules and overlays, and all that depends on these nodes."""

        def is_gone(reference: JsonValue) -> bool:
            return str(reference) in gone or split_reference(str(reference))[0] in gone

        def survives(item: JsonObject) -> bool:
            if isinstance(spanned := item.get("of"), list):
                item["of"] = kept = [name for name in spanned if not is_gone(name)]
                needed = 1 if item.get("kind") in ("brace", "region") else 2
                if len(kept) < min(len(spanned), needed):
                    return False
            if isinstance(via := item.get("via"), list):
                item["via"] = [
                    at for at in via if not (isinstance(at, dict) and is_gone(at.get("of")))
                ]
            return not any(is_gone(item[key]) for key in ("id", "from", "to") if key in item)

        for group in nodes_in(self.top):
            for child in list(children := objects_in(group, "children")):
                if child in children and "anchor" in child and is_gone(child["anchor"]):
                    children.remove(child)
                    self.forget(gone | {str(node.get("id")) for node in nodes_in(child)})
        edges = {str(edge.get("id")) for edge in objects_in(self.data, "edges")}
        for key in LISTS:
            self.data[key] = [item for item in objects_in(self.data, key) if survives(item)]
        # An arrow takes those that end on it along.
        if lost := edges - gone - {str(edge.get("id")) for edge in objects_in(self.data, "edges")}:
            self.forget(lost)


def counted_grids(draft: Draft, operations: Sequence[JsonValue]) -> set[str]:
    """The grids that are given `columns`, or a child by its order."""
    given = [each for each in operations if isinstance(each, dict)]
    beside = [each.get(key) for each in given for key in _IN_ORDER]
    named = [each.get("into") for each in given]
    for each in given:
        if isinstance(values := each.get("values"), dict) and "columns" in values:
            named += ids if isinstance(ids := each.get("id"), list) else [ids]
    return {
        name
        for name, node in draft.elements().items()
        if node.get("kind") == "grid"
        if name in named or any(cell.get("id") in beside for cell in objects_in(node, "children"))
    }
