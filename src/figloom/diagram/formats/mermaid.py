"""Reads a Mermaid flowchart.

Mermaid's own parser is JavaScript, and the Python ones pass over what they do not know. This one
lists what it leaves out, and refuses a line that it cannot read.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import product

from figloom.core.errors import DescriptionError
from figloom.diagram.formats.flowchart import CHARACTERS, DIRECTIONS, Flowchart, plain
from figloom.diagram.spec.shorthand import JsonObject

# Longer openings come first. A shape in parentheses has no counterpart, and is drawn as the other.
_BRACKETS = [
    ("(((", ")))", "ellipse (double circle)"),
    ("((", "))", "ellipse"),
    ("([", "])", "pill"),
    ("[[", "]]", "rect (subroutine)"),
    ("[(", ")]", "cylinder"),
    ("{{", "}}", "hexagon"),
    ("[/", "\\]", "trapezoid-up"),
    ("[/", "/]", "rect (parallelogram)"),
    ("[\\", "/]", "trapezoid-down"),
    ("[\\", "\\]", "rect (parallelogram)"),
    ("[", "]", "rounded"),
    ("(", ")", "rounded"),
    ("{", "}", "diamond"),
    (">", "]", "rect (flag)"),
]
_NAMED_SHAPES = {
    name: shape
    for shape, names in {
        "rounded": "rect rectangle proc process rounded event",
        "pill": "stadium pill terminal",
        "cylinder": "cyl cylinder db database",
        "ellipse": "circle circ",
        "diamond": "diam diamond decision question",
        "hexagon": "hex hexagon prepare",
        "document": "doc document",
        "trapezoid-up": "trap-b trapezoid trapezoid-bottom priority",
        "trapezoid-down": "trap-t inv-trapezoid trapezoid-top manual",
    }.items()
    for name in names.split()
}
_NAME = r"\w+(?:[-.]\w+)*"
_QUOTED = r'"[^"]*"'
_PREAMBLE = re.compile(r"(?s)\s*---[ \t]*\n.*?\n---[ \t]*\n|\s*%%\{.*?\}%%")
_HEADER = r"(?i:flowchart(?:-elk)?|graph)(?:[ \t]+(?P<direction>(?i:TB|TD|BT|LR|RL)))?"
_END = r"[ \t]*(?:%%[^\n]*)?(?:[;\n]|\Z)"
_REST = r"[ \t]+(?P<rest>[^;\n]+)"
_LINK = (
    rf"\s*(?:{_NAME}@)?(?P<tail>[<ox])?"
    r"(?:(?P<line>--+(?=[>ox])|---+|==+(?=[>ox])|===+|-?\.+-|~~~+)"
    rf"|(?:--|==|-\.)[ \t]*(?P<inline>{_QUOTED}|[^\n]+?)[ \t]*"
    r"(?P<closing>--+(?=[>ox])|---+|==+(?=[>ox])|===+|\.+-))"
    rf"(?P<head>[>ox])?(?:[ \t]*\|(?P<label>[ \t]*{_QUOTED}[ \t]*|[^|\n]*)\|)?\s*"
)


def read_mermaid(text: str) -> Flowchart:
    CHARACTERS.enforce(len(text), "The flowchart")
    return _Reader(text).read()


@dataclass
class _Reader:
    text: str
    at: int = 0
    chart: Flowchart = field(default_factory=Flowchart)
    open_groups: list[tuple[str, list[str]]] = field(default_factory=list)
    styles: dict[str, list[tuple[str, str]]] = field(default_factory=lambda: defaultdict(list))
    """By keyword: each name, with the rest of its line."""
    links: list[JsonObject] = field(default_factory=list)
    """In the order in which linkStyle counts them, which includes the invisible."""

    def read(self) -> Flowchart:
        while self._take(_PREAMBLE.pattern):
            self.chart.losses.add("the title and settings before the flowchart")
        self._skip_blanks()
        if not (header := self._take(_HEADER + r"(?![\w-])")):
            opening = "".join(self.text[self.at :].split()[:1])[:40]
            raise DescriptionError(
                f'Of Mermaid, only flowcharts can be read, and this begins with "{opening}".',
                "Begin with a line such as: flowchart LR",
            )
        self.chart.direction = DIRECTIONS[(header["direction"] or "TB").upper()]
        while self._skip_blanks():
            if not (self._structure() or self._styling()):
                self._chain()
            if not self._take(_END):
                raise self._unreadable()
        if self.open_groups:
            raise DescriptionError(f'The subgraph "{self.open_groups[-1][0]}" has no "end".')
        self._apply_styles()
        return self.chart

    def _take(self, pattern: str) -> re.Match[str] | None:
        match = re.compile(pattern).match(self.text, self.at)
        self.at = match.end() if match else self.at
        return match

    def _skip_blanks(self) -> bool:
        """Whether anything is left."""
        self._take(r"(?:[\s;]+|%%[^\n]*)*+")
        return self.at < len(self.text)

    def _unreadable(self) -> DescriptionError:
        number = self.text.count("\n", 0, min(self.at, len(self.text.rstrip())))
        line = self.text.split("\n")[number].strip()[:100]
        return DescriptionError(
            f"Line {number + 1} of the flowchart cannot be read: {line}",
            'Write links as A --> B, and put a label with brackets in quotes: A["f[x]"]',
        )

    def _structure(self) -> bool:
        if opening := self._take(rf"subgraph[ \t]+(?P<name>{_NAME})[ \t]*(?=\[)"):
            self._open(opening["name"], str(self._bracketed().get("label", "")))
        elif opening := self._take(rf"subgraph(?:[ \t]+(?P<rest>{_QUOTED}|[^;\n%]*)|(?=\n))"):
            title = (opening["rest"] or "").strip()
            self._open(title.strip('"') or f"group {self.at}", self._label(title))
        elif self.open_groups and self._take(rf"end(?={_END})"):
            self.chart.enclose(*self.open_groups.pop())
        elif turn := self._take(r"direction[ \t]+(TB|TD|BT|LR|RL)\b"):
            if self.open_groups:
                self.chart.groups[self.open_groups[-1][0]]["direction"] = DIRECTIONS[turn[1]]
            else:
                self.chart.direction = DIRECTIONS[turn[1]]
        else:
            return False
        return True

    def _open(self, name: str, title: str) -> None:
        self._mention(name)
        self.chart.groups[name] = {"label": title}
        self.open_groups.append((name, []))

    def _styling(self) -> bool:
        if click := self._take(rf"click[ \t]+({_NAME})(?:{_QUOTED}|[^\n])*"):
            self.chart.losses.add("links and tooltips", click[1])
        elif self._take(r"acc(?:Title|Descr)[ \t]*(?::[^\n]*|\{[^}]*\})"):
            self.chart.losses.add("the accessible title and description")
        elif line := self._take(
            rf"(classDef|class|style|linkStyle)[ \t]+(\w[\w.-]*(?:, ?[\w.-]+)*){_REST}"
        ):
            names = re.split(", ?", line[2])
            self.styles[line[1]] += [(name, line["rest"].strip()) for name in names]
        else:
            return False
        return True

    def _chain(self) -> None:
        sources = self._nodes()
        while link := self._take(_LINK):
            targets = self._nodes()
            for source, target in product(sources, targets):
                self._link(source, target, link)
            sources = targets

    def _link(self, source: str, target: str, link: re.Match[str]) -> None:
        line, where = link["line"] or link["closing"], f"{source} to {target}"
        if "~" in line:
            self.chart.losses.add("invisible links", where)
            self.links.append({})
            return
        look: JsonObject = {"label": self._label(link["label"] or link["inline"] or "")}
        look["heads"] = "none" if not link["head"] else "both" if link["tail"] else "end"
        look |= {"dashed": True} if "." in line else {"emphasis": True} if "=" in line else {}
        if link["head"] in ("o", "x"):
            self.chart.losses.add("circle and cross ends (drawn as arrowheads)", where)
        self.chart.join(source, target, look)
        self.links.append(self.chart.edges[-1][2])

    def _nodes(self) -> list[str]:
        names = [self._node()]
        while self._take(r"[ \t]*&[ \t]*"):
            names.append(self._node())
        return names

    def _node(self) -> str:
        if not (found := self._take(rf"(?!end\b){_NAME}")):
            raise self._unreadable()
        name = found[0]
        node = self._mention(name)
        if data := self._take(rf'@\{{((?:{_QUOTED}|[^"}}])*)\}}'):
            node |= self._data(data[1], name)
        elif self._take(r"[ \t]*(?=[\[({>])"):
            node |= self._bracketed(name)
        if named := self._take(rf":::({_NAME})"):
            self.styles["class"].append((name, named[1]))
        return name

    def _mention(self, name: str) -> JsonObject:
        if self.open_groups:
            self.open_groups[-1][1].append(name)
        return self.chart.node(name)

    def _bracketed(self, name: str = "") -> JsonObject:
        for opening, closing, shape in _BRACKETS:
            words = rf"[ \t]*{_QUOTED}[ \t]*|[^{re.escape(closing[-1])}]*?"
            if match := self._take(f"{re.escape(opening)}({words}){re.escape(closing)}"):
                if "\n" in match[1] and re.search(r"--|==|\[", match[1]) and '"' not in match[1]:
                    self.at = match.start()  # The bracket was left open, and a later one closed it.
                    break
                drawn, _, original = shape.partition(" ")
                if original:
                    self.chart.losses.add(f"the {original.strip('()')} shape", name)
                return {"label": self._label(match[1]), "shape": drawn}
        raise self._unreadable()

    def _data(self, text: str, name: str) -> JsonObject:
        node: JsonObject = {}
        for key, value in re.findall(rf"(\w+)\s*:\s*({_QUOTED}|'[^']*'|[^,\n]*)", text):
            value = value.strip().strip("'")
            if key == "label":
                node["label"] = self._label(value)
            elif key == "shape" and value.strip('"') in _NAMED_SHAPES:
                node["shape"] = _NAMED_SHAPES[value.strip('"')]
            else:
                self.chart.losses.add(f"{key} {value}", name)
        return node

    def _label(self, text: str) -> str:
        text = text.strip()
        text = text[1:-1] if re.fullmatch(_QUOTED, text) else text
        for icon in re.findall(r"\bfa[a-z]?:fa-[\w-]+", text):
            self.chart.losses.add("icons", icon)
            text = text.replace(icon, "")
        text = re.sub(r"\$\$\s*(.+?)\s*\$\$", r"$\1$", text)
        text = re.sub(r"(\$[^$]+\$)|\\n", lambda match: match[1] or "\n", text)
        text = re.sub(r"(?<!&)#(\d+|[a-z]+);", lambda m: f"&{'#' * m[1].isdigit()}{m[1]};", text)
        if len(text) > 1 and text[0] == text[-1] == "`":
            return self.chart.from_html(re.sub(r"\b_(\w[^_]*)_\b", r"*\1*", text[1:-1]))
        return self.chart.from_html(plain(text))

    def _apply_styles(self) -> None:
        """After all else, since a style may stand above or below what it applies to."""
        chart, classes = self.chart, defaultdict[str, str](str)
        for name, css in self.styles["classDef"]:
            classes[name] += f",{css}"
        styles = [(name, classes["default"]) for name in chart.nodes if name not in chart.groups]
        styles += [(name, classes[chosen]) for name, chosen in self.styles["class"]]
        for name, css in [*styles, *self.styles["style"]]:
            if (look := chart.groups.get(name, chart.nodes.get(name))) is not None:
                self._style(look, css, "fill", name)
        for name, css in sorted(self.styles["linkStyle"], key=lambda each: each[0] != "default"):
            for number, link in enumerate(self.links):
                if name in ("default", str(number)):
                    self._style(link, css, "stroke", f"link {name}")

    def _style(self, look: JsonObject, css: str, painted: str, where: str) -> None:
        for key, value in re.findall(r"([\w-]+)\s*:\s*((?:\([^)]*\)|[^,])+)", css):
            if key == painted:
                self.chart.paint(look, value.strip(), where)
            elif key == "stroke-dasharray":
                look["dashed"] = bool(re.search("[1-9]", value))
            else:
                self.chart.losses.add("styles that the theme sets", key)
