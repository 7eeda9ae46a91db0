"""What was done to an export, in the terms of the document that it was made from."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from pydantic import JsonValue

from figloom.core.facts import FIGURE_ID, Facts
from figloom.core.geometry import Rect
from figloom.diagram.elements.context import Context
from figloom.diagram.formats.sheets.parts import Parts
from figloom.diagram.formats.sheets.sheet import Item, Shape
from figloom.diagram.leaves.leaf import Leaf
from figloom.diagram.spec.document import Document
from figloom.diagram.spec.shorthand import JsonObject

Path = tuple[str | int, ...]
"""To a value within an element."""
_CELL_LISTS = {"tokens": "cells", "graph": "nodes"}


def fields_of(document: Document, name: str) -> JsonObject | None:
    """An element's own fields, with their defaults."""
    if name == FIGURE_ID:
        return document.model_dump(mode="json", by_alias=True, include={"classes"})
    element = document.elements.get(name)
    return element.model_dump(mode="json", by_alias=True, exclude={"children"}) if element else None


@dataclass
class Edits:
    context: Context
    facts: Facts
    parts: Parts
    ids: Mapping[str, str]
    """By the names that the export has for them."""
    pieces: dict[str, list[Shape]] = field(default_factory=dict)
    """The exported shapes of each element."""
    values: defaultdict[str, JsonObject] = field(default_factory=lambda: defaultdict(dict))
    additions: list[JsonObject] = field(default_factory=list)
    """Operations that insert, move, replace and add, in order."""
    removed: list[str] = field(default_factory=list)
    places: dict[str, Rect] = field(default_factory=dict)
    """Where the file has each node."""
    placed: set[str] = field(default_factory=set)
    """The nodes that were moved, resized or added."""
    rerouted: list[str] = field(default_factory=list)
    """The arrows whose bends differ in the file, where a program may have moved them."""

    @property
    def document(self) -> Document:
        return self.context.document

    def owner(self, item: Item) -> str | None:
        """The element that a shape or connector of the export belongs to."""
        name = self.named(item).partition(".")[0]  # All that a panel shows belongs to the panel.
        return name if name in self.facts.by_id else None

    def named(self, item: Item) -> str:
        name = item.name.partition(" ")[0]
        return self.ids.get(name, name)

    def lose(self, what: str, name: str) -> None:
        self.parts.losses.add(what, self.facts.name(name))

    def fields(self, name: str) -> JsonObject:
        """As edited so far."""
        return self.exported_fields(name) | self.values.get(name, {})

    def exported_fields(self, name: str) -> JsonObject:
        """With each cell of a glyph written out."""
        fields, node = fields_of(self.document, name) or {}, self.document.nodes.get(name)
        if isinstance(node, Leaf) and node.kind in _CELL_LISTS:
            options: dict[str, Any] = {"by_alias": True, "exclude_defaults": True}
            cells = (
                each.model_dump(exclude={"count"}, **options) for each in node.parts().values()
            )
            fields[_CELL_LISTS[node.kind]] = [*cells]
        return fields

    def put(self, name: str, path: Path, value: JsonValue) -> None:
        holder: Any = (fields := deepcopy(self.fields(name)))
        for step in path[:-1]:
            holder = holder[step]
        holder[path[-1]] = value
        self.values[name][str(path[0])] = fields[str(path[0])]

    def part_at(self, name: str, box: Rect) -> str | None:
        """The cell of a glyph that an exported shape is, or lies on."""
        node = self.document.nodes.get(name)
        for part in node.parts() if isinstance(node, Leaf) else ():
            element = self.facts.by_id.get(f"{name}.{part}")
            if element and element.box and element.box.grown(1).contains(box):
                return part
        return None

    def cell_at(self, name: str, box: Rect) -> Path | None:
        """Where the document has that cell, if it is written out."""
        node, part = self.document.nodes.get(name), self.part_at(name, box)
        if part is None or not isinstance(node, Leaf):
            return None
        if node.kind in _CELL_LISTS:
            return _CELL_LISTS[node.kind], list(node.parts()).index(part)
        if node.kind == "matrix" and node.values:
            row, column = (int(each) - 1 for each in part.split("-"))
            is_given = row < len(node.values) and column < len(node.values[row])
            return ("values", row, column) if is_given else None
        return None


def strings(value: JsonValue, path: Path = ()) -> Iterator[tuple[Path, str]]:
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict | list):
        steps: Sequence[Any] = list(value) if isinstance(value, dict) else range(len(value))
        for step in steps:
            yield from strings(value[step], (*path, step))
