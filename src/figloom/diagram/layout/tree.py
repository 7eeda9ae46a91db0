"""A document as rows and columns, with its arrows traced through them."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from figloom.core.frozen import frozen
from figloom.core.geometry import X, Y
from figloom.diagram.layout.blocks import Block
from figloom.diagram.layout.measure import Contexts
from figloom.diagram.layout.structure import Break, Builder
from figloom.diagram.layout.wiring import Wiring, end_of, trace_wiring
from figloom.diagram.spec.document import Document, Group, Node, split_reference, walk
from figloom.diagram.spec.edge import Edge

SIZE_AXES = {"width": (X,), "height": (Y,), "size": (X, Y)}


@frozen
class Tree:
    document: Document
    """Only what lies in this tree: the figure without its floating nodes, or one of those."""
    root: Block
    blocks: Mapping[str, Block]
    wiring: Wiring
    breaks: Mapping[str, Break]
    """By the name of the block that is broken."""

    @cached_property
    def twins(self) -> list[tuple[list[Block], int]]:
        """The blocks that each rule gives one size, with the axis."""
        return [
            ([end_of(name, self.blocks).block for name in rule.of], axis)
            for rule in self.document.rules
            for axis in SIZE_AXES.get(rule.same, ())
        ]


def build_tree(contexts: Contexts, breaks: Mapping[str, Break], top: Node | None = None) -> Tree:
    """Of the figure, or of the floating node `top`."""
    document = _layer(contexts.document, top or contexts.document.root)
    builder = Builder(document, contexts.at(), breaks)
    root = builder.block(document.root)
    blocks = {block.node.id: block for block in root.walk() if block.node}
    return Tree(document, root, blocks, trace_wiring(document, blocks), builder.used)


def _layer(document: Document, top: Node) -> Document:
    if not document.floating:
        return document
    root = _grounded(top)
    outside = document.nodes.keys() - {node.id for node in walk(root)}

    def within(*references: str) -> bool:
        return outside.isdisjoint(split_reference(name)[0] for name in references)

    def stays(edge: Edge) -> bool:
        hosts = filter(None, map(document.edges_by_id.get, (edge.source, edge.target)))
        passed = (point.of for point in edge.via)
        return within(edge.source, edge.target, *passed) and all(map(stays, hosts))

    fields: dict[str, Any] = {name: getattr(document, name) for name in Document.model_fields}
    fields |= {
        "root": root,
        "edges": tuple(filter(stays, document.edges)),
        "rules": tuple(rule for rule in document.rules if within(*rule.of)),
        "overlays": tuple(overlay for overlay in document.overlays if within(*overlay.of)),
    }
    return Document.model_construct(**fields)


def _grounded(node: Node) -> Node:
    if not isinstance(node, Group):
        return node
    children = tuple(_grounded(child) for child in node.children if not child.anchor)
    return node.model_copy(update={"children": children})
