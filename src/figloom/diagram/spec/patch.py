"""Changes to a document, addressed by id. A patch applies whole or not at all."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import cache, partial
from typing import Annotated, Literal, Self, cast, get_args

from pydantic import Field, JsonValue, TypeAdapter, ValidationError, model_validator

from figloom.core.errors import DescriptionError
from figloom.core.facts import FIGURE_ID
from figloom.core.values import Value, faults_of
from figloom.diagram.artwork.editing import (
    with_element_set,
    with_names_kept,
    with_passage,
    without_element,
)
from figloom.diagram.artwork.survey import survey_of
from figloom.diagram.spec.document import Document, GroupKind, split_reference
from figloom.diagram.spec.notation import document_data, document_from
from figloom.diagram.spec.shorthand import LISTS, JsonObject, fresh_id, write_out
from figloom.diagram.spec.validation import nearest

MOST_OPERATIONS = 500
_MERGED_SETTINGS = ("classes", "macros")
_BESIDE = {"left_of": "row", "right_of": "row", "above": "column", "below": "column"}


def _objects(holder: JsonObject, key: str) -> list[JsonObject]:
    """The list itself, so that it can be changed."""
    items = holder.get(key, [])
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise DescriptionError(f'"{key}" must be a list of objects')
    return cast(list[JsonObject], items)


def _walk(node: JsonObject) -> Iterator[JsonObject]:
    yield node
    children = node.get("children")
    for child in children if isinstance(children, list) else ():
        if isinstance(child, dict):
            yield from _walk(child)


class _Draft:
    """A document as JSON data, while it is being changed."""

    def __init__(self, data: JsonValue) -> None:
        self.data = write_out(data)
        # With a holder above it, the root can be wrapped or replaced like any other node.
        self.top: JsonObject = {"children": [self.data.get("root")]}

    def result(self) -> JsonObject:
        roots = _objects(self.top, "children")
        if not roots:
            raise DescriptionError("the root cannot be removed; replace it")
        return self.data | {"root": roots[0]}

    def elements(self) -> dict[str, JsonObject]:
        nodes = (node for root in _objects(self.top, "children") for node in _walk(root))
        others = (item for key in LISTS for item in _objects(self.data, key))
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
        if ("from_at" in edge) == ("to_at" in edge) or edge not in _objects(self.data, "edges"):
            return []
        trunk = ("from", "to", "from_side", "to_side", "to_at" if "from_at" in edge else "from_at")
        first, *others = (
            other
            for other in _objects(self.data, "edges")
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
        for edge in _objects(self.data, "edges"):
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
        for group in _walk(self.top):
            for index, child in enumerate(children := _objects(group, "children")):
                if child.get("id") == node_id:
                    return group, children, index
        self.find(node_id)
        raise DescriptionError(f'"{node_id}" is not a node')

    def take(self, node_id: str) -> JsonObject:
        _, siblings, index = self.locate(node_id)
        return siblings.pop(index)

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

        for group in _walk(self.top):
            for child in list(children := _objects(group, "children")):
                if child in children and "anchor" in child and is_gone(child["anchor"]):
                    children.remove(child)
                    self.forget(gone | {str(node.get("id")) for node in _walk(child)})
        edges = {str(edge.get("id")) for edge in _objects(self.data, "edges")}
        for key in LISTS:
            self.data[key] = [item for item in _objects(self.data, key) if survives(item)]
        # An arrow takes those that end on it along.
        if lost := edges - gone - {str(edge.get("id")) for edge in _objects(self.data, "edges")}:
            self.forget(lost)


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

    def _place(self, node: JsonObject, draft: _Draft) -> None:
        [(relation, anchor)] = self._places()
        group, siblings, index = draft.locate(anchor)
        if relation == "into":
            if siblings[index].get("kind") not in get_args(GroupKind):
                raise DescriptionError(f'"{anchor}" is no group; wrap it first')
            siblings[index]["children"] = [*_objects(siblings[index], "children"), node]
            return
        goes_first = relation in ("before", "left_of", "above")
        kind = _BESIDE.get(relation)
        if group is draft.top or kind not in (None, group.get("kind")):
            kind = kind or "row"
            wrapper_id = fresh_id(f"{anchor}-{kind}", {*draft.elements(), str(node.get("id"))})
            old = siblings[index]
            pair: list[JsonValue] = [node, old] if goes_first else [old, node]
            siblings[index] = {"id": wrapper_id, "kind": kind, "children": pair}
        else:
            siblings.insert(index if goes_first else index + 1, node)


class Set(Value):
    """{"op":"set","id":ID or [IDs],"values":{"color":"red","badge":null}} sets fields of nodes,
    edges, rules, overlays or a drawing's parts; null unsets. The id "figure" sets width, theme
    and so on, and merges "classes" and "macros" by name."""

    op: Literal["set"]
    id: str | tuple[str, ...]
    values: dict[str, JsonValue]

    def apply(self, draft: _Draft) -> None:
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

    def _set_on_prongs(self, first: JsonObject, prongs: list[JsonObject], draft: _Draft) -> None:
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

    def apply(self, draft: _Draft) -> None:
        self._place(deepcopy(self.node), draft)


class Move(_Placing):
    """{"op":"move","id":ID,PLACE} moves a node, with its edges."""

    op: Literal["move"]
    id: str

    def apply(self, draft: _Draft) -> None:
        node = draft.take(self.id)
        if any(inner.get("id") == self._places()[0][1] for inner in _walk(node)):
            raise DescriptionError(f'"{self.id}" cannot be placed by itself or by what it holds')
        self._place(node, draft)


class Swap(Value):
    """{"op":"swap","ids":[ID,ID]} exchanges the places of two nodes."""

    op: Literal["swap"]
    ids: tuple[str, str]

    def apply(self, draft: _Draft) -> None:
        (_, here, first), (_, there, second) = map(draft.locate, self.ids)
        for outer, inner in ((here[first], there[second]), (there[second], here[first])):
            if any(node is inner for node in _walk(outer)):
                raise DescriptionError("a node cannot swap with itself or with what it holds")
        here[first], there[second] = there[second], here[first]


class Remove(Value):
    """{"op":"remove","id":ID or [IDs]} removes anything. A node takes its children with it, and
    the edges, rules, overlays and floating nodes that need them."""

    op: Literal["remove"]
    id: str | tuple[str, ...]

    def apply(self, draft: _Draft) -> None:
        shapes = draft.shapes()
        removed = draft.find(draft.redraw(self.id, without_element))
        if any(element is draft.data for element in removed):
            raise DescriptionError("the figure itself cannot be removed")
        gone = {str(node.get("id")) for element in removed for node in _walk(element)}
        for group in _walk(draft.top):
            children = _objects(group, "children")
            children[:] = [child for child in children if str(child.get("id")) not in gone]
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

    def _rewrite(self, draft: _Draft) -> None:
        if not self.old or self.new is None:
            raise DescriptionError('give "node", or "old" and "new"')
        [node] = draft.find(split_reference(draft.in_full(self.id))[0])
        if not isinstance(markup := node.get("markup"), str):
            raise DescriptionError(f'"{self.id}" has no markup; set its fields')
        try:
            node["markup"] = with_names_kept(markup, with_passage(markup, self.old, self.new))
        except ValueError as error:
            raise DescriptionError(f"{self.id}: {error}") from error

    def apply(self, draft: _Draft) -> None:
        if self.node is None:
            self._rewrite(draft)
            return
        _, siblings, index = draft.locate(self.id)
        before = {str(node.get("id")) for node in _walk(siblings[index])}
        siblings[index] = {"id": self.id, **deepcopy(self.node)}
        draft.forget(before - set(draft.elements()))


class Wrap(Value):
    """{"op":"wrap","ids":[IDs],"group":{"id":...,"label":...}} gathers nodes into a new group,
    where the first of them was."""

    op: Literal["wrap"]
    ids: tuple[str, ...] = Field(min_length=1)
    group: dict[str, JsonValue]

    def apply(self, draft: _Draft) -> None:
        parent, siblings, index = draft.locate(self.ids[0])
        kind = "column" if parent.get("kind") == "column" else "row"
        members: list[JsonValue] = [siblings[index]]
        siblings[index] = group = {"kind": kind, **deepcopy(self.group), "children": []}
        members.extend(draft.take(node_id) for node_id in self.ids[1:])
        if not any(node is group for node in _walk(draft.top)):
            raise DescriptionError("a node cannot be wrapped together with what it holds")
        group["children"] = members


class Unwrap(Value):
    """{"op":"unwrap","id":ID} dissolves a group and keeps its children."""

    op: Literal["unwrap"]
    id: str

    def apply(self, draft: _Draft) -> None:
        parent, siblings, index = draft.locate(self.id)
        children = _objects(siblings[index], "children")
        if not children or (parent is draft.top and len(children) > 1):
            raise DescriptionError(f'"{self.id}" has no children, or is the root')
        siblings[index : index + 1] = children
        draft.forget({self.id})


class Add(Value):
    """{"op":"add","edges":[...],"rules":[...],"overlays":[...]} adds any of the three."""

    op: Literal["add"]
    edges: list[JsonValue] = []
    rules: list[JsonValue] = []
    overlays: list[JsonValue] = []

    def apply(self, draft: _Draft) -> None:
        for key in LISTS:
            draft.data[key] = [*_objects(draft.data, key), *deepcopy(getattr(self, key))]


Operation = Set | Insert | Move | Swap | Remove | Replace | Wrap | Unwrap | Add


@cache
def _reader() -> TypeAdapter[Operation]:
    return TypeAdapter(Annotated[Operation, Field(discriminator="op")])


def _past_panels(operation: JsonValue, draft: _Draft) -> list[JsonValue]:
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
    edits, values = _objects(panel, "edits"), edit.get("values")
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
        draft = _Draft(document_data(document))
        rest = _passages_first(draft, numbered)
        if rest == numbered:
            raise
        data = _applied(draft.result(), rest)
    if any(node.kind == "drawing" for node in document.nodes.values()):
        data = _Draft(data).with_ends_in_full()
    return document_from(data)


def _passages_first(draft: _Draft, operations: dict[int, JsonValue]) -> dict[int, JsonValue]:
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
    for number, operation in operations.items():
        headline = f"Operation {number} of the patch cannot be applied:"
        try:
            draft = _Draft(data)
            for own in _past_panels(operation, draft):
                _reader().validate_python(own).apply(draft)
            data = draft.result()
        except ValidationError as error:
            raise DescriptionError.listing(headline, faults_of(error)[:5]) from error
        except DescriptionError as error:
            raise DescriptionError.listing(headline, [error.cause]) from error
    return data
