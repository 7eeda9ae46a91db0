"""Changes to a document, addressed by id. A patch applies whole or not at all."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from functools import cache, partial
from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, JsonValue, TypeAdapter, ValidationError, model_validator

from figloom.core.errors import DescriptionError
from figloom.core.values import Value, faults_of
from figloom.diagram.artwork.editing import (
    with_element_set,
    with_names_kept,
    with_passage,
    without_element,
)
from figloom.diagram.spec.document import Document, split_reference
from figloom.diagram.spec.draft import Course, Draft, counted_grids, nodes_in, objects_in
from figloom.diagram.spec.notation import document_data, document_from
from figloom.diagram.spec.shorthand import LISTS, JsonObject
from figloom.diagram.spec.validation import nearest

MOST_OPERATIONS = 500
_MERGED_SETTINGS = ("classes", "macros")
_OF_A_REGION = ("id", "label", "title", "color", "class")


class _Placing(Value):
    before: str | None = None
    after: str | None = None
    into: str | None = None
    left_of: str | None = None
    right_of: str | None = None
    above: str | None = None
    below: str | None = None

    @model_validator(mode="after")
    def _has_one_place(self) -> Self:
        if len(self._places()) != 1:
            raise ValueError(f"give exactly one of {', '.join(_Placing.model_fields)}")
        return self

    def _places(self) -> list[tuple[str, str]]:
        return [(name, id) for name in _Placing.model_fields if (id := getattr(self, name))]

    def _place(self, node: JsonObject, draft: Draft) -> None:
        [(relation, anchor)] = self._places()
        draft.put(node, relation, anchor)


class Set(Value):
    """{"op":"set","id":ID or [IDs],"values":{"color":"red","badge":null}} sets fields of nodes,
    edges, rules, overlays or a drawing's parts; null unsets. The id "figure" sets width, theme
    and so on, and merges "classes" and "macros" by name."""

    op: Literal["set"]
    id: str | tuple[str, ...]
    values: dict[str, JsonValue]

    def apply(self, draft: Draft) -> None:
        if fixed := {"id", "root", "children", *LISTS} & set(self.values):
            raise DescriptionError(f"{' and '.join(sorted(fixed))} cannot be set; use another op")
        ids = [self.id] if isinstance(self.id, str) else self.id
        shapes = [split_reference(name)[1] or name for name in ids]
        names = draft.redraw(ids, partial(with_element_set, values=self.values, others=shapes))
        for target in draft.find(names):
            if prongs := draft.prongs_after(target):
                self._set_on_prongs(target, prongs, draft)
            if any(
                self.values[end] != target.get(end) for end in self.values.keys() & {"from", "to"}
            ):
                target.pop("evidence", None)  # It stated another arrow.
            for name, value in deepcopy(self.values).items():
                if target is draft.data and name in _MERGED_SETTINGS:
                    value = _merged(target.get(name), value)
                if name == "markup" and target.get("kind") == "drawing" and isinstance(value, str):
                    value = with_names_kept(str(target.get(name, "")), value)
                _assign(target, "label" if name == "title" else name, value)

    def _set_on_prongs(self, first: JsonObject, prongs: list[JsonObject], draft: Draft) -> None:
        """The first arrow of a fork stands for all of it, and a list of places forks it anew."""
        forked = "to_at" if "to_at" in first else "from_at"
        if isinstance(self.values.get(forked, 0), list | None):
            draft.forget({str(prong.get("id")) for prong in prongs})
        for name in self.values.keys() - {forked, "label", "title"}:
            for prong in prongs:
                _assign(prong, name, deepcopy(self.values[name]))


def _assign(target: JsonObject, name: str, value: JsonValue) -> None:
    target[name] = value
    if value is None:
        del target[name]


def _merged(old: JsonValue, new: JsonValue) -> JsonValue:
    if not isinstance(new, dict):
        return new
    known = old if isinstance(old, dict) else {}
    merged = known | {name: _merged(known.get(name), value) for name, value in new.items()}
    return {name: value for name, value in merged.items() if value is not None}


class Insert(_Placing):
    """{"op":"insert","node":{...},PLACE} adds a node."""

    op: Literal["insert"]
    node: dict[str, JsonValue]

    def apply(self, draft: Draft) -> None:
        self._place(deepcopy(self.node), draft)


class Move(_Placing):
    """{"op":"move","id":ID,PLACE} moves a node, with its edges."""

    op: Literal["move"]
    id: str

    def apply(self, draft: Draft) -> None:
        node = draft.take(self.id)
        if any(inner.get("id") == self._places()[0][1] for inner in nodes_in(node)):
            raise DescriptionError(f'"{self.id}" cannot be placed by itself or by what it holds')
        self._place(node, draft)


class Swap(Value):
    """{"op":"swap","ids":[ID,ID]} exchanges the places of two nodes."""

    op: Literal["swap"]
    ids: tuple[str, str]

    def apply(self, draft: Draft) -> None:
        (_, here, first), (_, there, second) = map(draft.locate, self.ids)
        for outer, inner in ((here[first], there[second]), (there[second], here[first])):
            if any(node is inner for node in nodes_in(outer)):
                raise DescriptionError("a node cannot swap with itself or with what it holds")
        here[first], there[second] = there[second], here[first]


class Remove(Value):
    """{"op":"remove","id":ID or [IDs]} removes anything. A node takes its children with it, and
    the edges, rules, overlays and floating nodes that need them."""

    op: Literal["remove"]
    id: str | tuple[str, ...]

    def apply(self, draft: Draft) -> None:
        shapes = draft.shapes()
        removed = draft.find(draft.redraw(self.id, without_element))
        if any(element is draft.data for element in removed):
            raise DescriptionError("the figure itself cannot be removed")
        gone = {str(node.get("id")) for element in removed for node in nodes_in(element)}
        for group in nodes_in(draft.top):
            for child in list(objects_in(group, "children")):
                if (name := str(child.get("id"))) in gone:
                    draft.take(name)
        draft.forget(gone | (shapes - draft.shapes()))


class Replace(Value):
    """{"op":"replace","id":ID,"node":{...}} puts a node in another's place. Edges stay on the ids
    that remain. With "old" and "new" in place of "node", it replaces one passage of a drawing's
    markup, which suits a small change."""

    op: Literal["replace"]
    id: str
    node: dict[str, JsonValue] | None = None
    old: str = ""
    new: str | None = None

    def _rewrite(self, draft: Draft) -> None:
        if not self.old or self.new is None:
            raise DescriptionError('give "node", or "old" and "new"')
        [node] = draft.find(split_reference(draft.in_full(self.id))[0])
        if not isinstance(markup := node.get("markup"), str):
            raise DescriptionError(f'"{self.id}" has no markup; set its fields')
        try:
            node["markup"] = with_names_kept(markup, with_passage(markup, self.old, self.new))
        except ValueError as error:
            raise DescriptionError(f"{self.id}: {error}") from error

    def apply(self, draft: Draft) -> None:
        if self.node is None:
            self._rewrite(draft)
            return
        _, siblings, index = draft.locate(self.id)
        before = {str(node.get("id")) for node in nodes_in(siblings[index])}
        siblings[index] = {"id": self.id, **deepcopy(self.node)}
        draft.forget(before - set(draft.elements()))


class Wrap(Value):
    """{"op":"wrap","ids":[IDs],"group":{"id":...,"label":...}} gathers nodes into a new group,
    where the first of them was. Neighbours in a grid keep their cells, and get a region."""

    op: Literal["wrap"]
    ids: tuple[str, ...] = Field(min_length=1)
    group: dict[str, JsonValue]

    def _frames_cells(self, grid: JsonObject, draft: Draft) -> bool:
        """Whether a frame is all that the patch wants of the group."""
        group, ids = self.group, {*self.ids}
        cells = {
            str(each.get("id")) for each in objects_in(grid, "children") if "anchor" not in each
        }
        is_seen = group.get("frame", group.get("label") or group.get("title")) not in (None, "none")
        is_simple = group.keys() <= {*_OF_A_REGION, "kind", "frame"}
        is_used = (
            len(re.findall(rf'[" ]{re.escape(str(group.get("id")))}[" ]', draft.course.text)) > 1
        )
        if not (draft.has_cells(grid) and len(ids) > 1 and ids <= cells):
            return False
        is_block = draft.table(grid).is_block(self.ids, group.get("kind"))
        return is_block and is_seen and is_simple and not is_used

    def apply(self, draft: Draft) -> None:
        parent, siblings, index = draft.locate(self.ids[0])
        if self._frames_cells(parent, draft):
            region = {key: self.group[key] for key in _OF_A_REGION if key in self.group}
            region.setdefault("dashed", self.group.get("frame") == "dashed")
            region |= {"label": region.pop("title")} if "title" in region else {}
            Add(op="add", overlays=[region | {"kind": "region", "of": [*self.ids]}]).apply(draft)
            return
        kind = "column" if parent.get("kind") == "column" else "row"
        members: list[JsonValue] = [siblings[index]]
        siblings[index] = group = {"kind": kind, **deepcopy(self.group), "children": []}
        members.extend(draft.take(node_id) for node_id in self.ids[1:])
        if not any(node is group for node in nodes_in(draft.top)):
            raise DescriptionError("a node cannot be wrapped together with what it holds")
        group["children"] = members


class Unwrap(Value):
    """{"op":"unwrap","id":ID} dissolves a group and keeps its children."""

    op: Literal["unwrap"]
    id: str

    def apply(self, draft: Draft) -> None:
        parent, siblings, index = draft.locate(self.id)
        children = objects_in(siblings[index], "children")
        if not children or (parent is draft.top and len(children) > 1):
            raise DescriptionError(f'"{self.id}" has no children, or is the root')
        side = "below" if siblings[index].get("kind") == "column" else "right_of"
        siblings[index : index + 1] = children[:1] if draft.has_cells(parent) else children
        for before, child in pairwise(children if draft.has_cells(parent) else ()):
            draft.put(child, side, str(before.get("id")))
        draft.forget({self.id})


class Add(Value):
    """{"op":"add","edges":[...],"rules":[...],"overlays":[...]} adds any of the three."""

    op: Literal["add"]
    edges: list[JsonValue] = []
    rules: list[JsonValue] = []
    overlays: list[JsonValue] = []

    def apply(self, draft: Draft) -> None:
        for key in LISTS:
            draft.data[key] = [*objects_in(draft.data, key), *deepcopy(getattr(self, key))]


Operation = Set | Insert | Move | Swap | Remove | Replace | Wrap | Unwrap | Add


@cache
def _reader() -> TypeAdapter[Operation]:
    return TypeAdapter(Annotated[Operation, Field(discriminator="op")])


def _past_panels(operation: JsonValue, draft: Draft) -> list[JsonValue]:
    """What an operation asks of a panel's content joins that panel's edits. Returns the rest."""
    if not isinstance(operation, dict):
        return [operation]
    panels = {name: node for name, node in draft.elements().items() if node.get("kind") == "panel"}
    if "in" in operation:
        if (name := str(operation["in"])) not in panels:
            raise DescriptionError(f'no panel has the id "{name}"{nearest(name, panels)}')
        _add_edit(panels[name], {key: value for key, value in operation.items() if key != "in"})
        return []
    given, own = operation.get("id"), []
    inner: dict[str, list[JsonValue]] = {}
    for each in given if isinstance(given, list) else [given]:
        name, part = split_reference(str(each))
        if part and name in panels and operation.get("op") in ("set", "remove"):
            inner.setdefault(name, []).append(part)
        else:
            own.append(each)
    for name, ids in inner.items():
        _add_edit(panels[name], operation | {"id": ids})
    return [operation | {"id": own}] * bool(own) if inner else [operation]


def _add_edit(panel: JsonObject, edit: JsonObject) -> None:
    """A value that is set again is forgotten, so that the list stays as short as the changes."""
    edits, values = objects_in(panel, "edits"), edit.get("values")
    last = edits[-1] if edits and edits[-1] | {"values": 0} == edit | {"values": 0} else {}
    old = last.get("values")
    if (
        isinstance(old, dict)
        and isinstance(values, dict)
        and values.keys().isdisjoint(_MERGED_SETTINGS)
    ):
        edits, edit = edits[:-1], edit | {"values": old | values}
    panel["edits"] = [*edits, deepcopy(edit)]


def apply_patch(document: Document, operations: Sequence[JsonValue]) -> Document:
    if len(operations) > MOST_OPERATIONS:
        raise DescriptionError(f"A patch has at most {MOST_OPERATIONS:,} operations.")
    numbered = dict(enumerate(operations, 1))
    try:
        data = _applied(document_data(document), numbered)
    except DescriptionError:
        # A passage is copied from the markup as it was, which an earlier operation rewrites.
        draft = Draft(document_data(document))
        rest = _passages_first(draft, numbered)
        if rest == numbered:
            raise
        data = _applied(draft.result(), rest)
    if any(node.kind == "drawing" for node in document.nodes.values()):
        data = Draft(data).with_ends_in_full()
    return document_from(data)


def _passages_first(draft: Draft, operations: dict[int, JsonValue]) -> dict[int, JsonValue]:
    """Replaces the passages that the drawings have at the start. Returns the other operations."""
    drawings = {name: node for name, node in draft.elements().items() if "markup" in node}
    before = {name: str(node["markup"]) for name, node in drawings.items()}
    rest, resent = dict(operations), set[str]()
    for number, operation in operations.items():
        with suppress(
            ValueError, KeyError, DescriptionError
        ):  # In its turn, it says what is wrong.
            match _reader().validate_python(operation):
                case Replace(id=name, node=None, old=old, new=str(new)) if old:
                    if (owner := split_reference(draft.in_full(name))[0]) not in resent:
                        node = drawings[owner]
                        node["markup"] = with_passage(str(node["markup"]), old, new)
                        del rest[number]
                case Replace(id=name) | Set(id=str(name), values={"markup": _}):
                    resent.add(name)
    for name, node in drawings.items():
        node["markup"] = with_names_kept(before[name], str(node["markup"]))
    return rest


def _applied(data: JsonValue, operations: dict[int, JsonValue]) -> JsonValue:
    given = list(operations.values())
    course = Course(json.dumps(given, default=str), counted_grids(Draft(data), given))
    for number, operation in operations.items():
        headline = f"Operation {number} of the patch cannot be applied:"
        try:
            draft = Draft(data, course)
            for own in _past_panels(operation, draft):
                _reader().validate_python(own).apply(draft)
            data = draft.result()
        except ValidationError as error:
            raise DescriptionError.listing(headline, faults_of(error)[:5]) from error
        except DescriptionError as error:
            raise DescriptionError.listing(headline, [error.cause]) from error
    return Draft(data, course).closed() if course.vacated else data
