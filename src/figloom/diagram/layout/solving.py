"""From sizes to places: each axis is constrained, then solved."""

from collections.abc import Mapping
from dataclasses import replace
from math import dist, inf

from figloom.core.frozen import frozen
from figloom.core.geometry import Rect, X, Y
from figloom.diagram.layout.aligning import align
from figloom.diagram.layout.axis import Axis
from figloom.diagram.layout.blocks import Block, Interval
from figloom.diagram.layout.measure import Contexts, Cut, Density, Sprite, measure
from figloom.diagram.layout.network import PLAY
from figloom.diagram.layout.placing import place
from figloom.diagram.layout.relations import impose, relations
from figloom.diagram.layout.sizing import Sizing
from figloom.diagram.layout.tree import Tree
from figloom.diagram.scene.paths import around
from figloom.diagram.spec.document import Group

Places = Mapping[Block, Interval]
_LEAST_OVERLAP = 8.0


@frozen
class Plan:
    """A tree that has been placed across the page, and sized for being placed down it."""

    sizing: Sizing
    xs: Places
    width: float
    """More than was asked for, if the figure does not fit."""


@frozen
class Solution:
    """Where one tree's blocks stand, before any offset."""

    tree: Tree
    contexts: Contexts
    density: Density
    sprites: Mapping[str, Sprite]
    rects: Mapping[Block, Rect]
    width: float

    def cuts(self) -> dict[Block, Cut]:
        return {block: self.sprites[name].cut for name, block in self.tree.blocks.items()}


def constrain(sizing: Sizing, axis: int, limit: float = inf, page: float = 0.0) -> Axis:
    wanted, draft = relations(sizing.tree, axis), {}
    if any(relation.kind == "spread" for relation in wanted):
        bound = Axis(sizing, axis)
        impose(bound, [relation for relation in wanted if relation.kind != "spread"], {})
        draft = place(bound, page or (limit if limit < inf else 0.0))
    bound = Axis(sizing, axis)
    impose(bound, wanted, draft)
    align(bound, limit, page)
    return bound


def solve_across(sizing: Sizing, across: Axis, width: float) -> Plan:
    xs = place(across, width)
    return Plan(suited(sizing, xs), xs, max(width, across.length))


def solve_down(plan: Plan, spare: float = 0.0) -> Solution:
    """Gaps and panels share out as much of the spare height as they can take."""
    down = constrain(plan.sizing, Y)
    return solution_of(plan, place(down, down.length + spare))


def solution_of(plan: Plan, ys: Places) -> Solution:
    sizing, xs = plan.sizing, plan.xs
    tree, sprites = sizing.tree, {}
    rects = {b: Rect(xs[b][0], ys[b][0], xs[b][1], ys[b][1]) for b in tree.root.walk()}
    for name, block in tree.blocks.items():
        sprite = sizing.sizes[block].sprite
        assert sprite and block.node
        if block.span(Y) == "fill" and not sprite.sketch.stretches:
            width, height = (round(rects[block].size(axis), 2) for axis in (X, Y))
            sprite = measure(block.node, sizing.context, Cut(width=width, height=height))
        sprites[name] = sprite
    density = sizing.setting.density
    return Solution(
        tree, sizing.contexts, density, sprites, hugged(tree, sprites, rects), plan.width
    )


def suited(sizing: Sizing, xs: Places) -> Sizing:
    """Sized again, for what only shows once widths are known."""
    setting = sizing.setting
    cuts = {**setting.cuts, **_unfolded(sizing, xs)}
    cuts |= _level_titles(sizing, cuts)
    askew = frozenset(
        name
        for name, wire in sizing.tree.wiring.wires.items()
        if wire.axis == Y and wire.edge.style != "straight" and wire.facing and not wire.in_fan
        if _overlap(xs[wire.source.block], xs[wire.target.block]) < _LEAST_OVERLAP
    )
    is_same = cuts == setting.cuts and askew == setting.askew
    return sizing if is_same else sizing.under(replace(setting, cuts=cuts, askew=askew))


def _overlap(one: Interval, other: Interval) -> float:
    return min(one[1], other[1]) - max(one[0], other[0])


def _unfolded(sizing: Sizing, xs: Places) -> dict[Block, Cut]:
    """Titles that take fewer lines in their frames' width, and leaves that fill theirs."""
    cuts, context = {}, sizing.context
    for block in sizing.tree.blocks.values():
        sprite, width = sizing.sizes[block].sprite, round(xs[block][1] - xs[block][0], 2)
        assert sprite and block.node
        if not isinstance(block.node, Group):
            if block.span(X) == "fill" and block not in sizing.setting.boxes:
                cuts[block] = Cut(width) if sprite.sketch.stretches else Cut(width=width)
        elif sprite.height > 3 * context.type_size and block not in sizing.setting.cuts:
            wider = measure(block.node, context, Cut(width))
            if wider.height < sprite.height and wider.width <= width:
                cuts[block] = wider.cut
    return cuts


def _level_titles(sizing: Sizing, cuts: Mapping[Block, Cut]) -> dict[Block, Cut]:
    """Header bands that stand side by side are equally high."""
    levelled, context = {}, sizing.context
    for row in sizing.tree.root.walk():
        headed = {
            block: measure(block.node, context, cuts.get(block, sprite.cut))
            for block in (row.children if row.axis == X else ())
            if block.framed and block.node and (sprite := sizing.sizes[block].sprite)
            if sprite.sketch.band
        }
        band = round(max((sprite.sketch.band for sprite in headed.values()), default=0.0), 2)
        for block, sprite in headed.items():
            if sprite.sketch.band < band - 0.1:
                levelled[block] = sprite.cut._replace(title=band)
    return levelled


def hugged(
    tree: Tree, sprites: Mapping[str, Sprite], rects: Mapping[Block, Rect]
) -> dict[Block, Rect]:
    """Rounded as they are stored. A group that shows nothing is as large as what it holds."""
    sized = {(block, axis) for twins, axis in tree.twins for block in twins}
    result: dict[Block, Rect] = {}
    for block in reversed(list(tree.root.walk())):
        sprite = sprites[block.node.id] if block.node else None
        if not block.children or block.framed or (sprite and any(sprite.padding)):
            result[block] = snapped(rects[block], sprite)
            continue
        sides = list(Rect.around(outer(child, sprites, result[child]) for child in block.children))
        for axis in (X, Y) if block.node and block in rects else ():
            if block.span(axis) not in (None, "hug") or (block, axis) in sized:
                sides[axis::2] = rects[block][axis::2]
        result[block] = snapped(Rect(*sides))
    return result


def outer(block: Block, sprites: Mapping[str, Sprite], rect: Rect) -> Rect:
    """With its captions and badge."""
    return rect.padded(sprites[block.node.id].margins) if block.node else rect


def snapped(rect: Rect, sprite: Sprite | None = None) -> Rect:
    """By its centre and size, so that what was centred or equal stays exactly so."""
    x, y, width, height = (round(n, 3) + 0.0 for n in (*rect.center, rect.width, rect.height))
    is_rigid = sprite and not sprite.sketch.stretches
    if sprite and is_rigid and dist((width, height), (sprite.width, sprite.height)) < PLAY:
        width, height = sprite.width, sprite.height
    return around(x, y, width, height)
