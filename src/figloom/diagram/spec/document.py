"""The figure document: what to draw and how it is grouped, with no coordinates."""

from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from figloom.core.geometry import SideName
from figloom.core.values import Value
from figloom.diagram.fields import BaseNode, Id, Reference, StyleClass, Styled, Words, length_from
from figloom.diagram.leaves import AnyLeaf
from figloom.diagram.leaves.leaf import Leaf
from figloom.diagram.scene.shapes import Align
from figloom.diagram.spec.edge import Edge

GroupKind = Literal["row", "column", "grid", "lanes", "flow"]
FrameStyle = Literal["none", "panel", "dashed", "outline", "header", "block"]
GAPS = ("none", "tight", "normal", "wide")
Same = Literal[
    "x", "y", "left", "right", "top", "bottom", "width", "height", "size", "x-gap", "y-gap"
]


class Group(BaseNode):
    kind: GroupKind
    """A flow is arranged from its edges. Each child of lanes is one lane, with steps aligned."""
    children: tuple["Node", ...] = ()
    frame: FrameStyle | None = None
    """By default a panel if the group has a label, and otherwise none."""
    border: bool = True
    note: Words = ""
    """Small words beside the title."""
    icon: Words = ""
    repeat: Words = ""
    """Draws it as a stack, marked ×N."""
    gap: Annotated[Literal["none", "tight", "normal", "wide"] | float, length_from(0, *GAPS)] = (
        "normal"
    )
    padding: Annotated[float, length_from(0)] | None = None
    """Between its frame and its children."""
    title_side: SideName | None = None
    title_align: Align | None = None
    align: Literal["start", "center", "end", "stretch"] | None = None
    """Across the direction in which it runs. By default the engine chooses."""
    columns: int | None = Field(None, ge=1, le=100)
    """For a grid."""
    direction: Literal["right", "down", "left", "up"] = "right"
    """For a flow or lanes."""
    ordered: bool = False
    """The order of the children means something, and must not be changed to tidy up."""


Node = Annotated[Group | AnyLeaf, Field(discriminator="kind")]


class Rule(Value):
    id: Id
    same: Same
    """With x, the centres lie in one column, and with y in one row. x-gap and y-gap distribute."""
    of: tuple[Reference, ...] = Field(min_length=2)


class Overlay(Styled):
    id: Id
    kind: Literal["brace", "region", "zoom"]
    of: tuple[Reference, ...] = Field(min_length=1)
    """What it spans. A zoom has two: the small thing, and the node that shows it enlarged."""
    label: Words = ""
    side: SideName | None = None
    """Where a brace, or a region's label, goes."""


def _with_unit(width: object) -> object:
    """A bare number is in points, like every other length."""
    return f"{width:g}pt" if type(width) in (int, float) else width


class Document(Value):
    version: Literal[1] = 1
    venue: str | None = None
    width: Annotated[str | None, BeforeValidator(_with_unit)] = None
    """column, page, or a length such as 85mm."""
    theme: str | None = None
    min_type_size: float = Field(7.0, ge=3, le=24)
    """In points at print size."""
    height: Annotated[float, length_from(18)] | None = None
    """The most that it may be high. It overrules the aspect."""
    aspect: float | None = Field(None, ge=0.1, le=10)
    """The wanted width over height."""
    macros: dict[str, str] = {}
    """The paper's math macros: the name without its backslash, and the body, with #1 to #9."""
    classes: dict[Id, StyleClass] = {}
    root: Node
    edges: tuple[Edge, ...] = ()
    rules: tuple[Rule, ...] = ()
    overlays: tuple[Overlay, ...] = ()

    @cached_property
    def nodes(self) -> dict[str, Node]:
        """By id, in reading order."""
        return {node.id: node for node in walk(self.root)}

    @cached_property
    def parents(self) -> dict[str, Group]:
        groups = (node for node in self.nodes.values() if isinstance(node, Group))
        return {child.id: group for group in groups for child in group.children}

    @cached_property
    def edges_by_id(self) -> dict[str, Edge]:
        return {edge.id: edge for edge in self.edges}

    @cached_property
    def elements(self) -> dict[str, Styled]:
        """The nodes, edges and overlays, by id."""
        return {**self.nodes, **self.edges_by_id, **{each.id: each for each in self.overlays}}

    def ends_of(self, edge: Edge) -> tuple[str, str]:
        """The nodes or parts that an arrow joins. A junction leads on to its own arrow's end."""
        source, target = edge.source, edge.target
        while source in self.edges_by_id:
            source = self.edges_by_id[source].source
        while target in self.edges_by_id:
            target = self.edges_by_id[target].target
        return source, target

    @cached_property
    def floating(self) -> dict[str, str]:
        """Each node of the floating layer, with the anchored node that it is or lies in."""
        anchored = (node for node in self.nodes.values() if node.anchor)
        return {inner.id: node.id for node in anchored for inner in walk(node)}

    def looks(self) -> Iterator[tuple[str, Styled]]:
        """Everything that may have a class, with the id of the element that it belongs to."""
        for node in self.nodes.values():
            for look in node.looks() if isinstance(node, Leaf) else [node]:
                yield node.id, look
        yield from ((edge.id, edge) for edge in self.edges)
        yield from ((overlay.id, overlay) for overlay in self.overlays)


def walk(node: Node) -> Iterator[Node]:
    yield node
    if isinstance(node, Group):
        for child in node.children:
            yield from walk(child)


def split_reference(reference: str) -> tuple[str, str | None]:
    """The node's id and the part, if any."""
    node_id, _, part = reference.partition(".")
    return node_id, part or None
