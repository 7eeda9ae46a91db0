"""What a medium drew, in terms that pins, edits and diffs can use without knowing the medium."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal

from figloom.core.geometry import StoredRect
from figloom.core.values import Value

Scalar = bool | int | float | str | None

FIGURE_ID = "figure"
"""The element that stands for the whole figure, with attributes such as width and theme."""


class Element(Value):
    """One addressable part of a figure."""

    id: str
    kind: str
    parent: str | None = None
    attributes: dict[str, Scalar] = {}
    """Content and style as drawn, after defaults and inheritance. Never positions."""
    box: StoredRect | None = None
    source: str | None = None
    """For an arrow, the element it leaves, which may be another arrow. A free end is empty."""
    target: str | None = None
    evidence: str = ""
    """The source's words that it came from."""

    @property
    def label(self) -> str:
        return str(self.attributes.get("label") or "")

    @property
    def is_edge(self) -> bool:
        return self.source is not None


class Facts(Value):
    """Every element in reading order. A raster figure has none."""

    elements: tuple[Element, ...] = ()

    @cached_property
    def by_id(self) -> dict[str, Element]:
        return {element.id: element for element in self.elements}

    @property
    def settings(self) -> dict[str, Scalar]:
        """The attributes of the whole figure."""
        return self.by_id[FIGURE_ID].attributes if FIGURE_ID in self.by_id else {}

    @property
    def edges(self) -> list[Element]:
        return [element for element in self.elements if element.is_edge]

    @cached_property
    def unnamed(self) -> frozenset[str]:
        """The parts that were found in drawings, and to which their markup gives no id."""
        given = {
            each.id: set(re.findall(r"""\sid\s*=\s*['"]([\w-]+)""", str(markup)))
            for each in self.elements
            if each.kind == "drawing" and (markup := each.attributes.get("markup"))
        }
        parts = (each for each in self.elements if each.kind == "part" and each.parent in given)
        return frozenset(
            each.id for each in parts if each.id.rpartition(".")[2] not in given[each.parent or ""]
        )

    def ancestors(self, element_id: str) -> Iterator[str]:
        """The ids of the groups around an element, innermost first."""
        element = self.by_id.get(element_id)
        while element and element.parent:
            yield element.parent
            element = self.by_id.get(element.parent)

    @cached_property
    def _namesakes(self) -> set[str]:
        """The arrows that share their ends' labels with an arrow between other elements."""
        alike: dict[tuple[str, ...], list[Element]] = {}
        for edge in self.edges:
            ends = (self.by_id.get(end or "") for end in (edge.source, edge.target))
            alike.setdefault(tuple(end.label or end.id for end in ends if end), []).append(edge)
        groups = (
            edges for edges in alike.values() if len({(e.source, e.target) for e in edges}) > 1
        )
        return {edge.id for edges in groups for edge in edges}

    def name(self, element_id: str) -> str:
        """How to call an element when speaking to the user."""
        element = self.by_id.get(element_id)
        if element_id == FIGURE_ID:
            return "the figure"
        if element and element.kind == "legend":
            return "the legend"
        if element and element.is_edge:
            ends = (("from", element.source), ("to", element.target))
            joined = {e for _, e in ends if e and e in self.by_id and self.by_id[e].is_edge}
            # An end on another arrow is left out, or the name would hold that arrow's whole name.
            told = [f"{word} {self.name(e)}" for word, e in ends if e and e not in joined]
            name = " ".join(["the branch" if joined else "the arrow", *told])
            return f"{name} ({element_id})" if element_id in self._namesakes else name
        if not (element and element.label):
            return element_id
        panel = self.by_id.get(element_id.partition(".")[0])
        is_inner = panel and panel is not element and "medium" in panel.attributes
        name = f'"{" ".join(element.label.replace("**", "").split())}"'
        return f"{name} in {panel.id}" if panel and is_inner else name


NO_FACTS = Facts()


class Problem(Value):
    """A fault that code found in a figure."""

    kind: str
    severity: Literal["error", "warning"]
    ids: tuple[str, ...] = ()
    message: str
    """What is wrong, and a remedy."""

    @classmethod
    def error(cls, kind: str, message: str) -> "Problem":
        return cls(kind=kind, severity="error", message=message)

    @classmethod
    def warning(cls, kind: str, message: str) -> "Problem":
        return cls(kind=kind, severity="warning", message=message)

    def about(self, subject: object) -> "Problem":
        """For a list in which the problems of several files stand together."""
        return self.model_copy(update={"message": f"{subject}: {self.message}"})


def misstates_data(problems: Iterable[Problem]) -> bool:
    """Whether a plot shows other values than its tables, or leaves rows out unannounced."""
    return any(problem.kind in ("data_mismatch", "data_omitted") for problem in problems)
