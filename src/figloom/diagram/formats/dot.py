"""Reads a Graphviz graph."""

import re
import threading
from collections.abc import Hashable, Iterator, Mapping
from itertools import accumulate, product
from typing import Any

from pydot.dot_parser import GraphParser
from pyparsing import ParseBaseException

from figloom.core import limits
from figloom.core.errors import DescriptionError
from figloom.diagram.formats.flowchart import CHARACTERS, DIRECTIONS, Flowchart, plain
from figloom.diagram.spec.shorthand import JsonObject

Attributes = dict[str, str]
Statement = Mapping[str, Any]
"""A graph, node or edge as pydot holds it."""

_NESTING = limits.Limit(6, "levels")
"""pydot's time doubles with each level."""
_PARSING = threading.Lock()
_SHAPES = {
    **dict.fromkeys(("box", "rect", "rectangle", "square", "record", "mrecord"), "rounded"),
    **dict.fromkeys(("ellipse", "oval", "circle"), "ellipse"),
    **{name: name for name in ("diamond", "hexagon", "cylinder")},
    "note": "document",
    "trapezium": "trapezoid-up",
    "invtrapezium": "trapezoid-down",
}
_BARE = ("plaintext", "plain", "none")
_STRING = r'"(?:\\.|[^"\\])*"'


def read_dot(text: str) -> Flowchart:
    CHARACTERS.enforce(len(text), "The graph")
    text = text.replace("\N{NO-BREAK SPACE}", " ")  # As pasted from a web page.
    braces = re.findall(rf"{_STRING}|//[^\n]*|[{{}}]", text)
    depths = accumulate({"{": 1, "}": -1}.get(brace, 0) for brace in braces)
    _NESTING.enforce(max(depths, default=0), "The graph's nesting")
    try:
        with _PARSING:
            first, *others = GraphParser.parser.parse_string(text, parse_all=True)
    except ParseBaseException as error:
        raise DescriptionError(
            f"The graph cannot be read at line {error.lineno}: {error.line.strip()[:100]}",
            "Write it as in: digraph { a -> b }",
        ) from error
    reader = _Reader(first.obj_dict)
    if others:
        reader.chart.losses.add("the graphs after the first")
    return reader.read()


class _Reader:
    def __init__(self, graph: Statement) -> None:
        self.chart = Flowchart()
        self._graph = graph
        self._nodes: dict[str, Attributes] = {}
        self._edges: dict[Hashable, tuple[str, str, Attributes]] = {}

    def read(self) -> Flowchart:
        _, settings = self._walk(self._graph, {"node": {}, "edge": {}})
        self.chart.direction = DIRECTIONS.get(_text(settings.pop("rankdir", "")).upper(), "down")
        if title := settings.pop("label", ""):
            self.chart.losses.add("the graph's title, which belongs in the caption", _text(title))
        settings.pop("compound", "")
        self._lose(settings)
        hidden = {name for name, given in self._nodes.items() if "invis" in given.get("style", "")}
        for name, attributes in self._nodes.items():
            if name in hidden:
                self.chart.losses.add("invisible nodes and their edges", name)
                del self.chart.nodes[name]
            else:
                self.chart.nodes[name] = self._node(name, attributes)
        levels = ([name for name in level if name not in hidden] for level in self.chart.levels)
        self.chart.levels = [level for level in levels if len(level) > 1]
        for source, target, attributes in self._edges.values():
            if hidden.isdisjoint((source, target)):
                self._edge(source, target, attributes)
        return self.chart

    def _walk(self, graph: Statement, outer: dict[str, Attributes]) -> tuple[list[str], Attributes]:
        """The nodes and clusters in it, and its own settings. Defaults hold for what follows."""
        defaults = {kind: dict(given) for kind, given in outer.items()}
        defaults["graph"], members = _attributes(graph), []
        for statement in _statements(graph):
            if statement["type"] == "edge":
                sources, targets = (self._end(end, defaults) for end in statement["points"])
                members += [*sources, *targets]
                for ends in product(sources, targets):
                    self._edge_between(ends, defaults["edge"]).update(_attributes(statement))
            elif statement["type"] != "node":
                members += self._subgraph(statement, defaults)
            elif statement["name"].lower() in defaults:
                defaults[statement["name"].lower()] |= _attributes(statement)
            else:
                members += self._end(statement["name"], defaults)
                self._nodes[members[-1]] |= _attributes(statement)
        return list(dict.fromkeys(members)), defaults["graph"]

    def _edge_between(self, ends: tuple[str, str], defaults: Attributes) -> Attributes:
        """In a strict graph, an edge that is named again is the same edge."""
        key: Hashable = len(self._edges)
        if self._graph.get("strict"):
            key = ends if self._graph["type"] == "digraph" else frozenset(ends)
        _, _, attributes = self._edges.setdefault(key, (*ends, dict(defaults)))
        limits.ELEMENTS.enforce(len(self._edges), "The graph")
        return attributes

    def _end(self, end: str | Statement, defaults: dict[str, Attributes]) -> list[str]:
        if not isinstance(end, str):
            return [name for name in self._subgraph(end, defaults) if name in self._nodes]
        written = re.match(rf"(?s){_STRING}|<.*>|[^:]*", end)
        name = _text(written[0] if written else end)
        if written and written.end() < len(end):
            self.chart.losses.add("ports", end)
        self.chart.node(name)
        self._nodes.setdefault(name, dict(defaults["node"]))
        return [name]

    def _subgraph(self, graph: Statement, defaults: dict[str, Attributes]) -> list[str]:
        members, settings = self._walk(graph, defaults)
        name = _text(graph["name"])
        if rank := _text(settings.pop("rank", "")):
            self.chart.levels.append([each for each in members if each in self._nodes])
            if rank != "same":
                self.chart.losses.add(f"rank={rank}", ", ".join(members))
        if not name.lower().startswith("cluster") and _text(settings.pop("cluster", "")) != "true":
            self._lose(settings)
            return members
        label = self._label(settings.pop("label", ""), name)
        group = self.chart.groups.setdefault(name, {})
        group |= ({"label": label} if label else {}) | self._look(settings, name)
        self.chart.enclose(name, members)
        return [name, *members]

    def _node(self, name: str, attributes: Attributes) -> JsonObject:
        shape, label = _text(attributes.pop("shape", "")).lower(), attributes.pop("label", r'"\N"')
        if shape.endswith("record") and re.search(r"[|{<]", label) and label[0] != "<":
            self.chart.losses.add("the fields of records (set as lines)", name)
            label = re.sub(r"(?<!\\)(?:<\w+>|[{}])", "", re.sub(r"(?<!\\)\|", r"\\n", label))
            label = re.sub(r"\\([|{}<>])", r"\1", label)
        node: JsonObject = {"label": self._label(label, name)}
        if shape in _BARE and node["label"]:
            node["kind"] = "text"
        elif shape in _SHAPES:
            node["shape"] = _SHAPES[shape]
        elif shape:
            self.chart.losses.add(f"the {shape} shape", name)
        if beside := attributes.pop("xlabel", ""):
            node["below"] = self._label(beside, name)
        return node | self._look(attributes, name)

    def _edge(self, source: str, target: str, attributes: Attributes) -> None:
        where = f"{source} to {target}"
        if "invis" in attributes.get("style", ""):
            self.chart.losses.add("invisible edges", where)
            return
        ends = [
            cluster if (cluster := _text(attributes.pop(key, ""))) in self.chart.groups else end
            for key, end in (("ltail", source), ("lhead", target))
        ]
        usual = "forward" if self._graph["type"] == "digraph" else "none"
        direction = _text(attributes.pop("dir", usual))
        tips = {key: _text(attributes.pop(key, "normal")) for key in ("arrowhead", "arrowtail")}
        for tip in sorted(set(tips.values()) - {"normal", "none"}):
            self.chart.losses.add(f"{tip} arrowheads", where)
        forward = direction in ("forward", "both") and tips["arrowhead"] != "none"
        back = direction in ("back", "both") and tips["arrowtail"] != "none"
        label = attributes.pop("label", "") or attributes.pop("xlabel", "")
        look: JsonObject = {"label": self._label(label, where)}
        look["heads"] = ("none", "end", "both")[forward + back]
        source, target = reversed(ends) if back and not forward else ends
        self.chart.join(source, target, look | self._look(attributes, where))

    def _look(self, attributes: Attributes, where: str) -> JsonObject:
        look: JsonObject = {}
        styles = re.findall(r"\w+", attributes.pop("style", ""))
        look |= {"dashed": True} if {"dashed", "dotted"} & set(styles) else {}
        look |= {"emphasis": True} if "bold" in styles else {}
        colors = [_text(attributes.pop(key, "")) for key in ("fillcolor", "bgcolor", "color")]
        if color := next(filter(None, colors), ""):
            self.chart.paint(look, re.sub(r"^([A-Za-z]+)\d+$", r"\1", color), where)
        self._lose(attributes)
        return look

    def _lose(self, attributes: Attributes) -> None:
        for key, value in attributes.items():
            if key.endswith("label"):
                self.chart.losses.add(key, _text(value))
            else:
                self.chart.losses.add("settings that the theme and the layout make", key)

    def _label(self, written: str, name: str) -> str:
        if written.startswith("<"):
            return self.chart.from_html(plain(" ".join(written[1:-1].split())))
        escapes = {"n": "\n", "l": "\n", "r": "\n", "N": name, "G": name, "\\": "\\"}
        text = re.sub(
            r"(\$[^$]+\$)|\\([nlrNG\\])",
            lambda match: match[1].replace("\\\\", "\\") if match[1] else escapes[match[2]],
            _text(written),
        )
        return "\n".join(" ".join(line.split()) for line in plain(text).strip().split("\n"))


def _statements(graph: Statement) -> Iterator[Statement]:
    """In the order of the file."""
    kinds = (graph[kind].values() for kind in ("nodes", "edges", "subgraphs"))
    statements = (each for kind in kinds for alike in kind for each in alike)
    yield from sorted(statements, key=lambda statement: statement["sequence"])


def _attributes(statement: Statement) -> Attributes:
    return {_text(key): str(value or "true") for key, value in statement["attributes"].items()}


def _text(written: str) -> str:
    return written[1:-1].replace('\\"', '"') if written.startswith('"') else written
