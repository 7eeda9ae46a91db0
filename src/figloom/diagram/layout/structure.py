"""Turns grids, lanes and flows into rows and columns."""

from bisect import bisect_right, insort
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from math import ceil, sqrt
from statistics import fmean
from typing import NamedTuple

from figloom.core.geometry import X, Y
from figloom.diagram.elements.context import Context
from figloom.diagram.layout.blocks import Block
from figloom.diagram.layout.network import Network
from figloom.diagram.spec.document import Document, Group, Node, split_reference, walk

Join = tuple[int, int]


class Break(NamedTuple):
    """How a row that is too wide is broken: into a grid, or into lines of so many children."""

    columns: int = 0
    lines: tuple[int, ...] = ()


class Builder:
    def __init__(self, document: Document, context: Context, breaks: Mapping[str, Break]) -> None:
        self._document, self._context, self._breaks = document, context, breaks
        self.used: dict[str, Break] = {}

    def block(self, node: Node) -> Block:
        if not isinstance(node, Group):
            return Block(node)
        children = [self.block(child) for child in node.children]
        if node.kind == "row" or not children:
            block = Block(node, node, X, children)
        elif node.kind == "column":
            block = Block(node, node, Y, children)
        elif node.kind == "grid":
            block = _grid(node, node, children, node.columns or ceil(sqrt(len(children))))
        else:
            block = (_lanes if node.kind == "lanes" else _flow)(node, children, self._document)
        framed = bool(children) and self._context.frame_style(node) != "none"
        return replace(self._broken(block, node.id), framed=framed)

    def _broken(self, block: Block, name: str) -> Block:
        owner, cells = block.owner, block.children
        if not (self._breaks and owner and cells) or owner.kind == "lanes" or not owner.wrap:
            return block
        if block.slots:
            cells = [cell for row in cells for cell in row.children]
        wanted = self._breaks.get(name, Break())
        if block.slots and is_a_hung_row(block) and any(wanted):
            self.used[name], count = wanted, wanted.columns or wanted.lines[0]
            bands = (
                [cell for row in block.children for cell in row.children[start : start + count]]
                for start in range(0, len(block.slots), count)
            )
            grids = [_grid(None, owner, band, len(band) // len(block.children)) for band in bands]
            return Block(block.node, owner, Y, grids)
        if wanted.columns and (block.slots or block.axis == X):
            self.used[name] = wanted
            return _grid(block.node, owner, cells, wanted.columns)
        if block.slots:
            return block
        if wanted.lines and block.axis == X:
            self.used[name] = wanted
            ends = pairwise([0, *accumulate(wanted.lines[:-1]), len(cells)])
            lines = (cells[start:stop] for start, stop in ends)
            rows = [Block(None, owner, X, line) if line[1:] else line[0] for line in lines if line]
            block = Block(block.node, owner, Y, rows)
        inner = [
            child if child.node else self._broken(child, f"{name}/{index}")
            for index, child in enumerate(block.children)
        ]
        return replace(block, children=inner)


def is_a_hung_row(grid: Block) -> bool:
    """One long row with a few things above and below it, which fold along with it."""
    *others, full = sorted(
        sum(not cell.node or cell.node.kind != "spacer" for cell in row.children)
        for row in grid.children
    )
    is_whole = len({len(row.children) for row in grid.children}) == 1
    return bool(grid.node and others and is_whole) and full > 3 and 2 * others[-1] <= full


def _grid(node: Node | None, group: Group, cells: list[Block], columns: int) -> Block:
    starts = range(0, len(cells), columns)
    rows = [Block(None, group, X, cells[start : start + columns]) for start in starts]
    filled = range(min(columns, len(cells)))
    slots = [Block(None, group, Y, cells[n::columns], is_slot=True) for n in filled]
    return Block(node, group, Y, rows, slots)


def _direction(group: Group) -> tuple[int, bool]:
    """The axis, and whether it is followed backwards."""
    return X if group.direction in ("right", "left") else Y, group.direction in ("left", "up")


def _joins(blocks: Sequence[Block], document: Document) -> list[Join]:
    """The edges between different blocks, by the blocks' numbers."""
    number = {
        node.id: index
        for index, block in enumerate(blocks)
        if block.node
        for node in walk(block.node)
    }
    ends = (
        [number.get(split_reference(end)[0]) for end in document.ends_of(edge)]
        for edge in document.edges
    )
    joins = ((a, b) for a, b in ends if a is not None and b is not None and a != b)
    return list(dict.fromkeys(joins))


def _lanes(group: Group, children: list[Block], document: Document) -> Block:
    """Each step comes no earlier than those that lead to it."""
    axis, backwards = _direction(group)
    lanes = [
        child if child.children and _is_plain(child) else Block(None, group, axis, [child])
        for child in children
    ]
    cells = [cell for lane in lanes for cell in lane.children]
    lane_of = [number for number, lane in enumerate(lanes) for _ in lane.children]
    network = Network()
    marks = [network.mark() for _ in cells]
    for a, b in pairwise(range(len(cells))):
        if lane_of[a] == lane_of[b]:
            network.require(marks[a], marks[b], 1)
    network.settle()
    kept = [
        (a, b) for a, b in _joins(cells, document) if network.attempt([(marks[a], marks[b], 0)])
    ]
    # A side input stands level with what it feeds, if that takes no extra step.
    last, fed = max(map(network.earliest, marks)), {b for _, b in kept}
    ceilings = {mark.position: last for mark in marks}
    for a, b in kept:
        if a not in fed:
            network.attempt([(marks[b], marks[a], 0)], ceilings)
    for a, b in kept:
        step, (top, bottom) = network.earliest(marks[a]), sorted((lane_of[a], lane_of[b]))
        passed = (mark for mark, lane in zip(marks, lane_of, strict=True) if top < lane < bottom)
        if any(network.earliest(mark) == step for mark in passed):
            network.attempt([(marks[a], marks[b], 1)])
    steps = defaultdict(list)
    for cell, mark in zip(cells, marks, strict=True):
        steps[network.earliest(mark)].append(cell)
    order = -1 if backwards else 1
    lanes = [replace(lane, axis=axis, children=lane.children[::order]) for lane in lanes]
    slots = [Block(None, group, 1 - axis, steps[n], is_slot=True) for n in sorted(steps)[::order]]
    return Block(group, group, 1 - axis, lanes, slots)


def _is_plain(block: Block) -> bool:
    return block.owner is not None and block.owner.kind in ("row", "column")


def _flow(group: Group, children: list[Block], document: Document) -> Block:
    axis, backwards = _direction(group)
    joins = _joins(children, document)
    layers = _layers(len(children), joins)
    if not group.ordered:
        layers = _untangled(layers, joins)
    blocks = [
        Block(None, group, 1 - axis, [children[number] for number in layer])
        if len(layer) > 1
        else children[layer[0]]
        for layer in layers
    ]
    return Block(group, group, axis, blocks[::-1] if backwards else blocks)


def _layers(count: int, joins: list[Join]) -> list[list[int]]:
    """An edge that would close a cycle is feedback, and the document's order says which."""
    if not joins:
        return [[number] for number in range(count)]
    network = Network()
    marks = [network.mark() for _ in range(count)]
    onward = defaultdict(list)
    for a, b in sorted(joins, key=lambda join: (join[0] > join[1], abs(join[0] - join[1]))):
        if network.attempt([(marks[a], marks[b], 1)]):
            onward[a].append(b)
    rank = [round(network.earliest(mark)) for mark in marks]
    reached = {b for targets in onward.values() for b in targets}
    # A side input stands next to what it feeds, not at the very start.
    for number in sorted(onward, key=lambda number: -rank[number]):
        if number not in reached:
            rank[number] = min(rank[b] for b in onward[number]) - 1
    last, layers = max(rank), defaultdict(list)
    for number in range(count):
        joined = number in reached or number in onward
        layers[rank[number] if joined else last + 1].append(number)
    return [layers[key] for key in sorted(layers)]


def _untangled(layers: list[list[int]], joins: list[Join]) -> list[list[int]]:
    """Sort each layer by where its neighbours stand, if that saves a crossing."""
    neighbours = defaultdict(list)
    for a, b in joins:
        neighbours[a].append(b)
        neighbours[b].append(a)
    trials = [[list(layer) for layer in layers]]
    for sweep in (layers, layers[::-1], layers):
        for settled, layer in pairwise(sweep):
            place = {number: (at + 0.5) / len(settled) for at, number in enumerate(settled)}
            wishes = {
                number: fmean(
                    [place[other] for other in neighbours[number] if other in place]
                    or [(at + 0.5) / len(layer)]
                )
                for at, number in enumerate(layer)
            }
            layer.sort(key=wishes.__getitem__)
        trials.append([list(layer) for layer in layers])
    return min(trials, key=lambda trial: _crossings(trial, neighbours))


def _crossings(layers: list[list[int]], neighbours: Mapping[int, list[int]]) -> int:
    count = 0
    for layer, following in pairwise(layers):
        place = {number: at for at, number in enumerate(following)}
        reached: list[int] = []
        for number in layer:
            for at in sorted(place[other] for other in neighbours[number] if other in place):
                count += len(reached) - bisect_right(reached, at)
                insort(reached, at)
    return count
