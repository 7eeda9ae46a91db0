"""A graph without coordinates, as its readers build it up, and the document that it becomes."""

import html
import re
from dataclasses import dataclass, field
from itertools import cycle

from figloom.core import limits
from figloom.core.colors import nearest_hue
from figloom.core.errors import DescriptionError
from figloom.core.facts import FIGURE_ID
from figloom.diagram.formats.losses import Losses
from figloom.diagram.formats.sheets.colors import color_of
from figloom.diagram.spec.document import Document
from figloom.diagram.spec.notation import document_from
from figloom.diagram.spec.shorthand import JsonObject, fresh_id

CHARACTERS = limits.Limit(100_000, "characters")
DIRECTIONS = {"TB": "down", "TD": "down", "BT": "up", "LR": "right", "RL": "left"}

_TAG = re.compile(r"</?(?P<name>[A-Za-z][A-Za-z0-9]*)(?:\s[^<>]*)?/?>")
_MARKS = {"br": "\n", "b": "**", "strong": "**", "i": "*", "em": "*", "code": "`"}
_LAYOUT_TAGS = ("font", "span", "div", "p", "small", "u", "center", "table", "tr", "td", "img", "a")
_PANEL_HUES = ("green", "orange", "purple", "teal", "pink")
"""For a flowchart that chooses no colours."""


@dataclass
class Flowchart:
    """Nodes and groups go by the names that their file gives them."""

    direction: str = "down"
    nodes: dict[str, JsonObject] = field(default_factory=dict)
    groups: dict[str, JsonObject] = field(default_factory=dict)
    edges: list[tuple[str, str, JsonObject]] = field(default_factory=list)
    levels: list[list[str]] = field(default_factory=list)
    """Nodes that stand level with each other, across the direction of flow."""
    losses: Losses = field(default_factory=Losses)
    _parents: dict[str, str] = field(default_factory=dict)

    def node(self, name: str) -> JsonObject:
        limits.ELEMENTS.enforce(len(self.nodes), "The flowchart", "Split it into several figures.")
        return self.nodes.setdefault(name, {"label": plain(name)})

    def join(self, source: str, target: str, look: JsonObject) -> None:
        limits.ELEMENTS.enforce(len(self.edges), "The flowchart", "Split it into several figures.")
        self.edges.append((source, target, dict(look)))

    def enclose(self, group: str, members: list[str]) -> None:
        """A node stays in the first group that encloses it, so inner groups come first."""
        around, outer = {group}, group
        while outer in self._parents:
            around.add(outer := self._parents[outer])
        self._parents = {name: group for name in members if name not in around} | self._parents

    def paint(self, look: JsonObject, color: str, where: str) -> None:
        """With the theme's nearest hue, so that the figure keeps one palette."""
        if exact := color_of(color, usual=""):
            look["color"] = nearest_hue(exact)
            self.losses.add("exact colours (the theme's nearest are used)")
        elif exact is not None:
            self.losses.add(f"the colour {color}", where)

    def from_html(self, text: str) -> str:
        """A label's markup. What only looks like a tag, such as <eos>, stays as it is."""

        def mark(tag: re.Match[str]) -> str:
            name = tag["name"].lower()
            if name in _LAYOUT_TAGS:
                self.losses.add("HTML in labels", f"<{name}>")
                return {"</td>": " ", "</tr>": "\n", "</p>": "\n"}.get(tag[0].lower(), "")
            return _MARKS.get(name, tag[0])

        text = re.sub(r"(?i)<sub>([\w +-]+)</sub>", r"${}_{\1}$", text)
        text = re.sub(r"(?i)<sup>([\w +-]+)</sup>", r"${}^{\1}$", text)
        lines = html.unescape(_TAG.sub(mark, text)).split("\n")
        return "\n".join(filter(None, (" ".join(line.split()) for line in lines)))

    def document(self) -> Document:
        if not self.nodes:
            raise DescriptionError("The flowchart has no nodes.")
        taken, ids = {FIGURE_ID, "flowchart"}, dict[str, str]()
        for name in self.nodes | self.groups:
            stem = re.sub(r"[^A-Za-z0-9_]+", "-", name).strip("-")[:60]
            ids[name] = fresh_id(stem if stem[:1].isalpha() else f"n{stem}", taken)
            taken.add(ids[name])
        root: JsonObject = {"id": "flowchart", "kind": "flow", "direction": self.direction}
        same = "x" if self.direction in ("left", "right") else "y"
        children = self._children(None, ids, self.direction, 1)
        if not any("color" in look for look in (*self.nodes.values(), *self.groups.values())):
            root["color"] = "blue"
            panels = (child for child in children if "children" in child)
            for panel, hue in zip(panels, cycle(_PANEL_HUES)):
                panel["color"] = hue
        data: JsonObject = {
            "root": root | {"children": list(children)},
            "edges": [{"from": ids[a], "to": ids[b], **look} for a, b, look in self.edges],
            "rules": [{"same": same, "of": [ids[name] for name in each]} for each in self.levels],
        }
        return document_from(data)

    def _children(
        self, parent: str | None, ids: dict[str, str], direction: str, level: int
    ) -> list[JsonObject]:
        limits.LEVELS.enforce(level, "The flowchart's nesting")
        children: list[JsonObject] = []
        for name in (name for name in ids if self._parents.get(name) == parent):
            node: JsonObject = {"id": ids[name], **self.groups.get(name, self.nodes.get(name, {}))}
            if name in self.groups:
                runs = str(node.pop("direction", direction))
                if inner := self._children(name, ids, runs, level + 1):
                    node = {"kind": "flow", "direction": runs, "frame": "panel", **node}
                    node["children"] = list(inner)
            children.append(node)
        return children


def plain(text: str) -> str:
    """Keeps signs from being read as markup, except within a formula."""
    return re.sub(r"(\$[^$]+\$)|([*`]|\{(?=[\w-]+\|))", lambda m: m[1] or f"\\{m[2]}", text)
