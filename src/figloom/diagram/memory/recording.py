"""Writes down a solution, with enough of its causes to tell later what has changed."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict

from figloom.core.geometry import X, Y
from figloom.diagram.elements.context import Context
from figloom.diagram.layout.blocks import Block
from figloom.diagram.layout.measure import Density
from figloom.diagram.layout.room import Room, Trims
from figloom.diagram.layout.solving import Solution
from figloom.diagram.layout.tree import Tree
from figloom.diagram.memory.placement import (
    NO_SIDES,
    Bond,
    Fold,
    Page,
    Placement,
    Reserve,
    Seat,
    Sides,
    digest,
)
from figloom.diagram.spec.document import Group, Node

_GROUP_FORM = ("kind", "gap", "align", "padding", "direction", "columns")
_LEAF_FORM = ("kind", "shape", "size", "vertical", "type_size", "wrap")


def record(
    solution: Solution, width: float, left: float, height: float, routes: Mapping[str, str]
) -> Placement:
    """`width` is the print width, and `height` the height as drawn."""
    tree, context = solution.tree, solution.contexts.at(solution.density)
    page = Page(
        settings=settings_of(solution.contexts.at(), width),
        width=round(solution.width, 3),
        left=left,
        height=round(height, 2),
        budget=tree.document.height,
        aspect=tree.document.aspect,
        **asdict(solution.density),
    )
    claims = claims_of(tree, untrimmed_room(tree, context, solution.density))
    return Placement(
        page,
        {name: _seat(block, solution) for name, block in tree.blocks.items()},
        {name: Reserve(sides=sides) for name, sides in claims.items()},
        {rule.id: Bond(same=rule.same, of=rule.of) for rule in tree.document.rules},
        {name: Fold(**each._asdict()) for name, each in tree.breaks.items()},
        routes,
    )


def settings_of(context: Context, width: float) -> str:
    return digest(round(width, 2), context.type_size, context.document.min_type_size)


def untrimmed_room(tree: Tree, context: Context, density: Density) -> Room:
    return Room(tree, context, density, frozenset(), Trims())


def claims_of(tree: Tree, room: Room) -> dict[str, Sides]:
    claims = {}
    for block in {**room.margins, **room.reach}:
        left, top, right, bottom = room.margins.get(block, (0.0,) * 4)
        claims[block.name] = four((left, top, right + room.reach.get(block, 0.0), bottom))
    for (group, axis, number), wires in tree.wiring.across_gap.items():
        if wires and 0 <= number < len(group.members(axis)) - 1:
            needed = room.for_arrows(wires, axis, "tight")
            claims[gap_name(group, axis, number)] = four((needed, 0.0, 0.0, 0.0))
    return {name: sides for name, sides in claims.items() if any(sides)}


def gap_name(group: Block, axis: int, number: int) -> str:
    pair = group.members(axis)[number : number + 2]
    return ">".join((each.children[0] if each.is_slot else each).name for each in pair)


def four(values: Iterable[float]) -> Sides:
    a, b, c, d = values
    if not (a or b or c or d):
        return NO_SIDES
    return round(a, 3) + 0.0, round(b, 3) + 0.0, round(c, 3) + 0.0, round(d, 3) + 0.0


def form_of(node: Node) -> tuple[str, str]:
    names = _GROUP_FORM if isinstance(node, Group) else _LEAF_FORM
    shared = [getattr(node, name, None) for name in names]
    return digest(shared, node.span(X))[:5], digest(shared, node.span(Y))[:5]


def order_of(block: Block, stand_ins: Mapping[Block, Block] | None = None) -> str:
    def arrangement(group: Block) -> list[object]:
        children = ((stand_ins or {}).get(each, each) for each in group.children)
        members = [each.name if each.node else arrangement(each) for each in children]
        return [group.axis, members, [[cell.name for cell in s.children] for s in group.slots]]

    return digest(arrangement(block)) if block.children else ""


def group_around(block: Block) -> Block | None:
    return next((each for each in reversed(block.lineage()[:-1]) if each.node), None)


def _seat(block: Block, solution: Solution) -> Seat:
    assert block.node
    sprite, rect, group = solution.sprites[block.name], solution.rects[block], group_around(block)
    return Seat(
        box=four((*rect.center, rect.width, rect.height)),
        within=group.name if group else "",
        natural=(round(sprite.width, 2), round(sprite.height, 2)),
        margins=four(sprite.margins),
        padding=four(sprite.padding),
        cut=sprite.cut,
        form=form_of(block.node),
        order=order_of(block),
    )
