"""Which of the author's sizes and rules were not met, by how much, and why."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from figloom.core.geometry import Rect, X, Y
from figloom.diagram.layout.blocks import Block
from figloom.diagram.layout.relations import Relation, obstacle, relations
from figloom.diagram.layout.sizing import Setting, size_tree
from figloom.diagram.layout.solving import Solution, outer
from figloom.diagram.layout.wiring import End

VISIBLE = 2.0
"""A smaller miss, in points, cannot be seen in print."""


class Refusal(NamedTuple):
    relation: Relation
    axis: int
    miss: float
    obstacle: str | None
    """The id of the earlier rule or size in its way, or its own if the tree forbids it."""


def refusals(solution: Solution) -> Iterator[Refusal]:
    """Offsets are left out, since whoever gives one overrules all else."""
    tree = solution.tree
    for axis in (X, Y):
        for relation in relations(tree, axis):
            if (miss := _miss(relation, solution, axis)) > VISIBLE:
                setting = Setting(solution.density, cuts=solution.cuts())
                sizing = size_tree(tree, solution.contexts, setting)
                yield Refusal(relation, axis, miss, obstacle(sizing, axis, relation))


def _miss(relation: Relation, solution: Solution, axis: int) -> float:
    rects, node = [_rect(end, solution) for end in relation.ends], relation.ends[0].block.node
    match relation.kind:
        case "gap":
            return 0.0
        case "extent":
            return abs(rects[0].size(axis) - node.length(axis)) if node and node.length(axis) else 0
        case "spread":
            rects.sort(key=lambda rect: rect.middle(axis))
            values = [b[axis] - a[axis + 2] for a, b in pairwise(rects)]
        case "size":
            values = [rect.size(axis) for rect in rects]
        case _:
            share = {"low": 0.0, "middle": 0.5, "high": 1.0}[relation.kind]
            values = [rect[axis] + share * rect.size(axis) for rect in rects]
    return max(values) - min(values)


def _rect(end: End, solution: Solution) -> Rect:
    rect = solution.rects[end.block]
    return solution.sprites[end.block.name].parts[end.part].moved(rect[:2]) if end.part else rect


def highest_stack(solution: Solution) -> list[tuple[str, float]]:
    """The parts that stand one above another where the figure is highest, with their heights."""

    def height(block: Block) -> float:
        return outer(block, solution.sprites, solution.rects[block]).height

    def content(block: Block) -> float:
        inner = [solution.rects[child] for child in block.children]
        return Rect.around(inner).height if inner else height(block)

    def stack(block: Block, may_stop: bool) -> list[Block]:
        if not block.children or (block.framed and may_stop):
            return [block]
        if block.axis == Y and len(block.children) > 1:
            return [each for child in block.children for each in stack(child, True)]
        return stack(max(block.children, key=content), may_stop)

    return [(block.name, height(block)) for block in stack(solution.tree.root, False)]
