"""The sizes, gaps and rules that an author asked for, as data, and what comes of each."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from statistics import fmean
from typing import Literal, NamedTuple

from figloom.core.geometry import X, Y
from figloom.diagram.layout.axis import Axis
from figloom.diagram.layout.blocks import Block, Interval
from figloom.diagram.layout.network import Spacing, apart, coincide
from figloom.diagram.layout.sizing import Sizing
from figloom.diagram.layout.tree import SIZE_AXES, Tree
from figloom.diagram.layout.wiring import End, end_of

Kind = Literal["low", "middle", "high", "size", "spread", "extent", "gap"]
_KINDS: dict[tuple[str, int], Kind] = {
    **{(same, axis): "size" for same, axes in SIZE_AXES.items() for axis in axes},
    ("left", X): "low",
    ("x", X): "middle",
    ("right", X): "high",
    ("x-gap", X): "spread",
    ("top", Y): "low",
    ("y", Y): "middle",
    ("bottom", Y): "high",
    ("y-gap", Y): "spread",
}
_GAP_STEP, _GAP_TRIES = 1.0, 120


class Relation(NamedTuple):
    id: str
    """Of the rule, or of the node whose size or gap it is."""
    kind: Kind
    ends: tuple[End, ...]


def relations(tree: Tree, axis: int) -> list[Relation]:
    """In order of priority: gaps and sizes from the inside out, then rules as they are listed."""
    found = []
    for block in reversed(list(tree.root.walk())):
        has_exact_gaps = not isinstance(block.gap, str) and block.runs_along(axis)
        if block.owner and has_exact_gaps and not block.table:
            found.append(Relation(block.owner.id, "gap", (End(block),)))
        if block.node and block.is_tight(axis):
            found.append(Relation(block.node.id, "extent", (End(block),)))
    for rule in tree.document.rules:
        if kind := _KINDS.get((rule.same, axis)):
            ends = dict.fromkeys(end_of(name, tree.blocks) for name in rule.of)
            found.append(Relation(rule.id, kind, tuple(ends)))
    return found


def impose(bound: Axis, wanted: Sequence[Relation], draft: Mapping[Block, Interval]) -> list[bool]:
    """Whether each was granted whole. Equal gaps start from the mean gap in an earlier draft."""
    return [_grant(bound, relation, draft) for relation in wanted]


def obstacle(sizing: Sizing, axis: int, refused: Relation) -> str | None:
    """The id of the earlier relation that it founders on, its own if the tree forbids it."""
    wanted = relations(sizing.tree, axis)
    for count in range(wanted.index(refused) + 1):
        if not impose(Axis(sizing, axis), [*wanted[:count], refused], {})[-1]:
            return wanted[count - 1].id if count else refused.id
    return None


def _grant(bound: Axis, relation: Relation, draft: Mapping[Block, Interval]) -> bool:
    blocks = [end.block for end in relation.ends]
    if relation.kind == "gap":
        return _each(bound.network.attempt(each) for each in _exact_gaps(bound, blocks[0]))
    if relation.kind == "extent":
        return _hold(bound, blocks[0], bound.least(blocks[0]))
    if relation.kind == "size":
        is_set = any(block in bound.tight or bound.marks[block].rigid for block in blocks)
        return _each(_hold(bound, block, bound.size(block)) for block in blocks if is_set)
    bound.ruled.update(blocks)
    for block in blocks:
        # The edges of a group that shows none are those of its content.
        if relation.kind != "middle" and block.children and not block.framed:
            _hold(bound, block, bound.least(block))
    if relation.kind == "spread":
        return _distribute(bound, relation.ends, draft)
    marks = [getattr(bound.marks_of(end), relation.kind) for end in relation.ends]
    return _each(bound.network.attempt(coincide(marks[0], mark)) for mark in marks[1:])


def _each(attempts: Iterable[bool]) -> bool:
    """One that fails does not stop the rest."""
    return all(list(attempts))


def _hold(bound: Axis, block: Block, size: float) -> bool:
    bound.tight.add(block)
    bound.anchored.add(block)
    marks = bound.marks[block]
    return marks.rigid or bound.network.attempt(apart(marks.low, marks.high, size))


def _exact_gaps(bound: Axis, group: Block) -> Iterator[list[Spacing]]:
    members, gaps = group.members(bound.axis), bound.sizes[group].gaps[bound.axis]
    for (before, after), gap in zip(pairwise(members), gaps, strict=True):
        yield apart(bound.marks[before].high, bound.marks[after].low, gap.least)


def _distribute(bound: Axis, ends: Sequence[End], draft: Mapping[Block, Interval]) -> bool:
    """Equal gaps are no difference constraint, so one shared gap is searched for."""
    network, usual = bound.network, 8.0
    if all(end.block in draft and not end.part for end in ends):
        ends = sorted(ends, key=lambda end: sum(draft[end.block]))
        usual = fmean(draft[b.block][0] - draft[a.block][1] for a, b in pairwise(ends))
    else:
        ends = sorted(ends, key=lambda end: network.earliest(bound.marks_of(end).middle))
    marks = [bound.marks_of(end) for end in ends]
    length = max([bound.length, *(high for _, high in draft.values())])
    for ceilings in ({bound.end.position: length}, {}):
        for step in range(2 * _GAP_TRIES):
            gap = usual + _GAP_STEP * (step + 1) // 2 * (-1) ** step
            spacings = [each for a, b in pairwise(marks) for each in apart(a.high, b.low, gap)]
            if gap >= min(usual, 0) and network.attempt(spacings, ceilings):
                return True
    return False
