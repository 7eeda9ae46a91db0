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
from figloom.diagram.memory.recording import (
    claims_of,
    form_of,
    four,
    gap_name,
    group_around,
    order_of,
)
from figloom.diagram.spec.document import split_reference

ByAxis = tuple[set[Block], set[Block]]
AIR = 3.0
_MOST_CELLS = 60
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
    tables: set[str]
    """The grids, and the lines that were grids, whose own fields are otherwise as they were."""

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
    regridded = {b for b in seats if forms[b] != seats[b].form and _is_regridded(b, seats[b])}
    forms |= {block: seats[block].form for block in regridded}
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
        tables={b.name for b in seats.keys() - across - down if b.slots or b in regridded},
    )
    _note_groups(changes, placement)
    _note_rules(changes, placement.bonds)
    return changes


def _is_regridded(block: Block, seat: Seat) -> bool:
    """Whether it differs only by the rows and columns that it has gained or lost as a grid."""
    node = block.node
    if not (node and block.children and node.kind in ("row", "column", "grid")):
        return False
    counts = (None, *range(1, (len(block.slots) or len(block.children)) + 3))
    shapes = [("grid", count, way) for count in counts for way in ("right", "down")]
    shapes += [(kind, None, "right") for kind in ("row", "column") if block.slots]
    fields = (dict(zip(("kind", "columns", "direction"), each, strict=True)) for each in shapes)
    return any(form_of(node.model_copy(update=each)) == seat.form for each in fields)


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


def _note_groups(changes: Changes, placement: Placement) -> None:
    for block, seat in changes.seats.items():
        is_reordered = order_of(block) != seat.order
        if is_reordered and block.axis == X and order_of(block, changes.heads) == seat.order:
            # A leaf that has gained something above or below keeps its place in the row.
            is_reordered = False
            for wrapper in changes.heads.keys() & block.children:
                changes.strays[X].difference_update((wrapper, changes.heads[wrapper]))
        is_plain = not block.slots and all(child.node for child in block.children)
        for axis in (X, Y):
            is_reformed = block in changes.reformed[axis]
            # With only its own size changed, a frame closes round what stands abreast in it.
            is_respread = block in changes.reformed[1 - axis] or block.runs_along(axis)
            is_shuffled = is_reordered and (axis == block.axis or not is_plain)
            if is_reordered and (block.slots or block.name in changes.tables):
                is_shuffled = not _keeps_its_lines(block, axis, changes, placement)
            if axis == X and (joined := _newly_joined(block, changes, placement)):
                changes.strays[X].add(joined)
                is_shuffled = True
            if block.children and ((is_reformed and is_respread) or is_shuffled):
                changes.loose[axis].add(block)
            if is_reformed and block.span(axis) == "fill" and block.parent:
                _let_go(changes, block, axis)


def _newly_joined(line: Block, changes: Changes, placement: Placement) -> Block | None:
    """In a row of leaves, the end of a new arrow that has too little room. The gaps are then shared
    out anew, or the first arrow would keep all the free room."""
    cells = (cell for member in line.members(X) for cell in member.children or [member])
    if not line.runs_along(X) or line.parent or any(cell.children for cell in cells):
        return None
    for number in range(len(line.members(X)) - 1):
        wires = changes.tree.wiring.across_gap.get((line, X, number), [])
        is_new = gap_name(line, X, number) not in placement.claims
        for wire in (each for each in wires if each.facing and is_new):
            needed = changes.room.for_arrows(wires, X, "normal")
            ends = [changes.seats.get(end.block) for end in (wire.source, wire.target)]
            rects = sorted(seat.rect for seat in ends if seat)
            if rects[1:] and rects[1].left - rects[0].right < needed:
                return wire.target.block
    return None


def _keeps_its_lines(table: Block, axis: int, changes: Changes, placement: Placement) -> bool:
    """Whether a grid has the lines that it had. One cell may have gone to another: it is a stray.

    It may have gained rows. A new column shares the width with the others, as in a row.
    """
    members = table.members(axis) if table.runs_along(axis) else [table]
    lines = [each.children if table.slots or each is table else [each] for each in members]
    old = [
        c for line in lines for c in line if c in changes.seats and c not in changes.strays[axis]
    ]
    homes = {table.name, *(line.name for line in table.children if table.slots)}
    before = [seat.box[axis] for seat in placement.seats.values() if seat.within in homes]
    for moved in (None, *old[:_MOST_CELLS]):
        rects = [[changes.seats[c].rect for c in line if c in old and c != moved] for line in lines]
        spans = [Rect.around(line)[axis::2] for line in rects if line]
        if all(a[1] <= b[0] + PLAY for a, b in pairwise(spans)) and all(
            max(rect[axis] for rect in line) < min(rect[axis + 2] for rect in line)
            for line in filter(None, rects)
        ):
            changes.strays[axis].update([moved] if moved else [])
            has_hole = not all(any(low <= at <= high for low, high in spans) for at in before)
            return not has_hole and (axis == Y or all(rects))
    return False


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
