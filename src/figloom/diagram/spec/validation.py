"""Says what is wrong with a document, by path and id, so that its author can mend it."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches
from graphlib import CycleError, TopologicalSorter
from itertools import islice
from typing import get_args

from pydantic import JsonValue, ValidationError

from figloom.core.errors import DescriptionError
from figloom.core.facts import FIGURE_ID
from figloom.core.words import first_few
from figloom.diagram.leaves import LEAF_KINDS
from figloom.diagram.leaves.leaf import Leaf
from figloom.diagram.spec.document import Document, Group, GroupKind, split_reference, walk

MOST_FAULTS = 12
MOST_PARTS = 20_000
MOST_TEXT = 250_000
_KINDS = dict.fromkeys(get_args(GroupKind), Group) | LEAF_KINDS


def refusal(faults: Sequence[str]) -> DescriptionError:
    return DescriptionError.listing("The document is invalid:", first_few(faults, MOST_FAULTS))


def nearest(name: str, known: Collection[str]) -> str:
    """A suggestion to append to a message, or nothing."""
    matches = get_close_matches(name, sorted(known), n=3)
    return f" (did you mean {' or '.join(matches)}?)" if matches else ""


def explain(error: ValidationError, data: JsonValue) -> list[str]:
    faults = []
    for fault in error.errors():
        path, owner = _locate(fault["loc"], data)
        message = fault["msg"].removeprefix("Value error, ")
        if fault["loc"][0] == "edges" and fault["loc"][2:] == ("path",):
            message = 'write an edge as "a -> b"'
        elif fault["type"] == "extra_forbidden":
            message = "there is no such field" + _fields_of(fault["loc"][-2:])
        elif fault["type"] == "string_pattern_mismatch" and "A-Za-z" in message:
            message = f"{fault['input']!r} is no id. Use a letter, then letters, digits, _ or -"
        elif fault["type"] == "union_tag_invalid":
            message = f"the kind must be one of {', '.join(_KINDS)}"
        faults.append(f"{path}{f' (in {owner})' if owner else ''}: {message}")
    return faults


def _fields_of(location: tuple[int | str, ...]) -> str:
    if (model := _KINDS.get(location[0])) is None:
        return ""
    names = [field.alias or name for name, field in model.model_fields.items()]
    return f". A {location[0]} has {', '.join(names)}"


def _locate(location: tuple[int | str, ...], data: JsonValue) -> tuple[str, str | None]:
    """The path as its author wrote it, and the id of the innermost element on it."""
    path, owner, tagged = "", None, False
    for step in location:
        if isinstance(data, dict) and data.get("kind") == step and not tagged:
            tagged = True
            continue
        tagged = False
        path += f"[{step}]" if isinstance(step, int) else f".{step}"
        if isinstance(data, dict):
            data = data.get(str(step))
        elif isinstance(data, list) and isinstance(step, int) and step < len(data):
            data = data[step]
        else:
            data = None
        if isinstance(data, dict) and isinstance(name := data.get("id"), str):
            owner = name
    return path.lstrip(".") or "the top level", owner


def broken_references(document: Document) -> list[str]:
    ids = Counter(node.id for node in walk(document.root))
    for items in (document.edges, document.rules, document.overlays):
        ids.update(item.id for item in items)
    faults = [f'the id "{name}" is used {uses} times' for name, uses in ids.items() if uses > 1]
    if FIGURE_ID in ids:
        faults.append(f'the id "{FIGURE_ID}" stands for the whole figure; choose another')
    if next(islice(document.looks(), MOST_PARTS, None), None):
        return [f"it is over the limit of {MOST_PARTS:,} cells and other parts"]
    if _characters(document.model_dump(mode="json", exclude_defaults=True)) > MOST_TEXT:
        return [f"its text is over the limit of {MOST_TEXT:,} characters"]
    for place, reference in _references(document):
        if fault := _missing(reference, document):
            faults.append(f"{place}: {fault}")
    for owner, look in document.looks():
        if (name := look.style_class) and name not in document.classes:
            faults.append(f'{owner}: "classes" has no "{name}"{nearest(name, document.classes)}')
    faults.extend(
        f"overlays[{index}].of (in {overlay.id}): a zoom takes two ids, the small thing first"
        for index, overlay in enumerate(document.overlays)
        if overlay.kind == "zoom" and len(overlay.of) != 2
    )
    faults = faults or list(_misplaced(document))
    return list(dict.fromkeys([*faults, *_unfounded_junctions(document)]))


def _unfounded_junctions(document: Document) -> Iterator[str]:
    edges = document.edges_by_id
    hosts = {edge.id: {edge.source, edge.target} & edges.keys() for edge in document.edges}
    try:
        TopologicalSorter(hosts).prepare()
    except CycleError as error:
        circle = " and ".join(sorted(set(error.args[1])))
        yield f"{circle}: an edge cannot end on itself, or on an edge that ends on it"


def _misplaced(document: Document) -> Iterator[str]:
    """What no layout could make sense of."""
    floating = document.floating
    if document.root.anchor:
        yield f"{document.root.id}: the root cannot float"
        return
    for name in dict.fromkeys(floating.values()):
        carrier, passed = floating.get(name), set()
        while carrier and carrier not in passed:
            passed.add(carrier)
            carrier = floating.get(split_reference(document.nodes[carrier].anchor or "")[0])
        if carrier:
            yield f"{name}: its anchor leads back to {carrier}; anchor it to another node"
    for rule in document.rules:
        if len({floating.get(split_reference(name)[0]) for name in rule.of}) > 1:
            yield f'{rule.id}: a floating node is placed by "at" and "offset", and not by a rule'
        if rule.same.endswith("gap") and len(set(rule.of)) < 3:
            yield f"{rule.id}: equal gaps need three ids or more"


def _characters(value: JsonValue) -> int:
    if isinstance(value, dict | list):
        return sum(map(_characters, value.values() if isinstance(value, dict) else value))
    return len(value) if isinstance(value, str) else 0


def _references(document: Document) -> Iterator[tuple[str, str]]:
    for index, edge in enumerate(document.edges):
        for key, end in (("from", edge.start), ("to", edge.end)):
            if end and end not in document.edges_by_id:
                yield f"edges[{index}].{key} (in {edge.id})", end
        yield from ((f"edges[{index}].via (in {edge.id})", point.of) for point in edge.via)
    anchored = (node for node in document.nodes.values() if node.anchor)
    yield from ((f"the anchor of {node.id}", node.anchor or "") for node in anchored)
    for index, rule in enumerate(document.rules):
        yield from ((f"rules[{index}].of (in {rule.id})", name) for name in rule.of)
    for index, overlay in enumerate(document.overlays):
        yield from ((f"overlays[{index}].of (in {overlay.id})", name) for name in overlay.of)


def _missing(reference: str, document: Document) -> str | None:
    node_id, part = split_reference(reference)
    if (node := document.nodes.get(node_id)) is None:
        return f'no node has the id "{node_id}"{nearest(node_id, document.nodes)}'
    if part is None:
        return None
    parts = list(node.nameable()) if isinstance(node, Leaf) else []
    if part in parts:
        return None
    listed = parts if len(parts) <= 8 else [*parts[:4], "...", parts[-1]]
    return f'{node_id} has no part "{part}". Its parts are: {", ".join(listed) or "none"}'
