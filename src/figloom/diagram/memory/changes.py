"""How a document differs from the one that a placement was made for."""

from collections import Counter
from collections.abc import Mapping
from itertools import pairwise

from figloom.core.frozen import frozen
from figloom.core.geometry import Rect, X, Y
from figloom.diagram.layout.blocks import Block
from figloom.diagram.layout.measure import Cut, MeasuringContext, Sprite, measure
from figloom.diagram.layout.network import PLAY
from figloom.diagram.layout.relations import relations
from figloom.diagram.layout.room import Room
from figloom.diagram.layout.tree import SIZE_AXES, Tree
from figloom.diagram.memory.placement import NO_SIDES, Bond, Placement, Seat, Sides
from figloom.diagram.memory.recording import claims_of, form_of, four, group_around, order_of
from figloom.diagram.spec.document import split_reference

ByAxis = tuple[set[Block], set[Block]]
AIR = 3.0
_DOWN = ("y", "top", "bottom", "y-gap")


@frozen
class Changes:
    tree: Tree
    context: MeasuringContext
    room: Room
    seats: Mapping[Block, Seat]
    """Of the nodes that were there before."""
    sprites: Mapping[Block, Sprite]
    """The same nodes, measured as they were then."""
    altered: list[Block]
    """Those whose measures or forms have changed."""
    loose: ByAxis
    """Groups whose members are to be placed afresh."""
    reformed: ByAxis
    """Nodes whose own fields have changed."""
    strays: ByAxis
    """Nodes that are new, have a new group, or have a new rule to obey."""
    resized: set[Block]
    """Nodes that a rule of size has begun or ceased to hold."""
    leaders: set[Block]
    """The first nodes of new rules, to which the others come."""
    followers: ByAxis
    """Those others."""
    claims: Mapping[str, Sides]
    """By how much arrows ask for more room than before, or for less."""
    populations: Counter[str]
    """How many children each group had."""
    heads: Mapping[Block, Block]
    """By new group, the leaf that it was put round in order to hold something beside that."""

    @property
    def is_structural(self) -> bool:
        """Whether more has changed than the order within groups."""
        groups = (block for blocks in self.reformed for block in blocks if block.children)
        return any((*self.strays, self.resized, list(groups)))

    @property
    def asks_for_room(self) -> bool:
        return any(max(sides) > 0 for sides in self.claims.values())

    def least_gap(self, group: Block, axis: int, number: int) -> float:
        wires = self.tree.wiring.across_gap.get((group, axis, number))
        return self.room.for_arrows(wires, axis, "tight") if wires else AIR


def compare(tree: Tree, context: MeasuringContext, room: Room, placement: Placement) -> Changes:
    known = {name: block for name, block in tree.blocks.items() if name in placement.seats}
    seats = {block: placement.seats[name] for name, block in known.items()}
    sprites = {b: measure(b.node, context, Cut(*seat.cut)) for b, seat in seats.items() if b.node}
    new = {block for block in tree.blocks.values() if block not in seats}
    new |= {
        b for b, seat in seats.items() if (group := group_around(b)) and group.name != seat.within
    }
    for wrapper in [block for block in new if _only_wraps(block, seats)]:
        new -= {wrapper, *wrapper.children}
    forms = {block: form_of(block.node) for block in seats if block.node}
    across, down = ({b for b in seats if forms[b][axis] != seats[b].form[axis]} for axis in (X, Y))
    altered = [
        b for b in seats if b in across or b in down or not _is_as_it_was(sprites[b], seats[b])
    ]
    changes = Changes(
        *(tree, context, room, seats, sprites, altered),
        loose=(set(), set()),
        reformed=(across, down),
        strays=(set(new), set(new)),
        resized=set(),
        leaders=set(),
        followers=(set(), set()),
        claims=_more_claimed(claims_of(tree, room), placement),
        populations=Counter(seat.within for seat in placement.seats.values()),
        heads={block: head for block in new if (head := _head_of(block, seats))},
    )
    _note_groups(changes)
    _note_rules(changes, placement.bonds)
    return changes


def _only_wraps(block: Block, seats: Mapping[Block, Seat]) -> bool:
    """Whether a new group stands round members of a line, which still run the same way."""
    line = block.parent
    if block in seats or not (block.children and line in seats) or not line or block.slots:
        return False
    is_in_line = block.axis == line.axis or len(block.children) == 1
    return is_in_line and all(c in seats and seats[c].within == line.name for c in block.children)


def _head_of(wrapper: Block, seats: Mapping[Block, Seat]) -> Block | None:
    """A patch that puts a node beside a leaf, across its line, names their group after it."""
    line = group_around(wrapper)
    if wrapper in seats or not line:
        return None
    old = (c for c in wrapper.children if c in seats and seats[c].within == line.name)
    return next((c for c in old if not c.children and wrapper.name.startswith(f"{c.name}-")), None)


def _is_as_it_was(sprite: Sprite, seat: Seat) -> bool:
    now = (sprite.width, sprite.height, *sprite.margins, *sprite.padding)
    then = (*seat.natural, *seat.margins, *seat.padding)
    return all(abs(a - b) < PLAY for a, b in zip(now, then, strict=True))


def _more_claimed(claims: Mapping[str, Sides], placement: Placement) -> dict[str, Sides]:
    before = {name: claim.sides for name, claim in placement.claims.items()}
    return {
        name: four(a - b for a, b in zip(now, then, strict=True))
        for name in {**claims, **before}
        if (now := claims.get(name, NO_SIDES)) != (then := before.get(name, NO_SIDES))
    }


def _note_groups(changes: Changes) -> None:
    for block, seat in changes.seats.items():
        is_reordered = order_of(block) != seat.order
        is_plain = not block.slots and all(child.node for child in block.children)
        for axis in (X, Y):
            is_reformed = block in changes.reformed[axis]
            # With only its own size changed, a frame closes round what stands abreast in it.
            is_respread = block in changes.reformed[1 - axis] or block.runs_along(axis)
            is_shuffled = is_reordered and (axis == block.axis or not is_plain)
            if block.slots and is_shuffled:
                is_shuffled = not _keeps_its_lines(block, axis, changes)
            if block.children and ((is_reformed and is_respread) or is_shuffled):
                changes.loose[axis].add(block)
            if is_reformed and block.span(axis) == "fill" and block.parent:
                _let_go(changes, block, axis)


def _keeps_its_lines(table: Block, axis: int, changes: Changes) -> bool:
    """Whether a grid has the cells that it had, each in the same line as before."""
    lines = [line.children for line in table.members(axis)]
    cells = [cell for line in lines for cell in line]
    is_new = any(cell in changes.strays[axis] or cell not in changes.seats for cell in cells)
    if is_new or len(cells) != changes.populations[table.name]:
        return False
    spans = (Rect.around(changes.seats[cell].rect for cell in line) for line in lines)
    return all(a[axis + 2] <= b[axis] + PLAY for a, b in pairwise(spans))


def _let_go(changes: Changes, block: Block, axis: int) -> None:
    """A node gives up its place, and in a sequence so do its neighbours."""
    changes.strays[axis].add(block)
    if block.parent and block.parent.runs_along(axis):
        changes.loose[axis].add(block.parent)


def _note_rules(changes: Changes, before: Mapping[str, Bond]) -> None:
    tree = changes.tree
    now = {rule.id: Bond(same=rule.same, of=rule.of) for rule in tree.document.rules}
    for axis in (X, Y) if now != before else ():
        for relation in relations(tree, axis):
            if relation.id in now and now[relation.id] != before.get(relation.id):
                first, *others = (end.block for end in relation.ends)
                changes.leaders.add(first)
                changes.followers[axis].update(others)
                moved = changes.resized if relation.kind == "size" else changes.strays[axis]
                moved.update(others)
    for name, bond in before.items():
        names = (split_reference(each)[0] for each in (bond.of[1:] if name not in now else ()))
        for block in (tree.blocks[each] for each in names if each in tree.blocks):
            for axis in SIZE_AXES.get(bond.same, (Y if bond.same in _DOWN else X,)):
                _let_go(changes, block, axis)
                changes.resized.update([block] if bond.same in SIZE_AXES else [])
