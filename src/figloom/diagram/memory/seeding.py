"""A placement for a revision that was stored without one, from the boxes in its facts."""

from collections.abc import Iterator
from dataclasses import replace

from figloom.core.facts import FIGURE_ID, Facts
from figloom.core.geometry import Rect
from figloom.diagram.layout.fitting import THRIFTS, fit
from figloom.diagram.layout.measure import Contexts, Cut, MeasuringContext, Sprite, measure
from figloom.diagram.layout.solving import Solution, hugged
from figloom.diagram.memory.placement import Placement
from figloom.diagram.memory.recording import record
from figloom.diagram.spec.document import Group, Node

_ROUNDING = 0.05


def seed(contexts: Contexts, facts: Facts, width: float, border: float) -> Placement | None:
    """The search for a fit is repeated, to learn the breaks and wrapping that facts lack."""
    boxes = {element.id: element.box for element in facts.elements if element.box}
    if not boxes.keys() >= {FIGURE_ID, *contexts.document.nodes}:
        return None
    compact = _was_compact(contexts, facts)
    sizing = fit(contexts, width - 2 * border, THRIFTS[0]._replace(compact=compact)).sizing
    tree, density = sizing.tree, replace(sizing.setting.density, compact=compact)
    context, sprites = contexts.at(density), {}
    for name, block in tree.blocks.items():
        sprite = sizing.sizes[block].sprite
        assert sprite and block.node
        sprites[name] = _as_drawn(block.node, context, sprite.cut, boxes[name])
    rects = {block: boxes[name].moved((-border, -border)) for name, block in tree.blocks.items()}
    page = boxes[FIGURE_ID]
    room = page.width - 2 * border
    solution = Solution(tree, contexts, density, sprites, hugged(tree, sprites, rects), room)
    return record(solution, width, border, page.height, {})


def _was_compact(contexts: Contexts, facts: Facts) -> bool:
    roomy = contexts.at()
    for name, node in contexts.document.nodes.items():
        was = facts.by_id[name].attributes.get("type_size")
        now = measure(node, roomy).attributes["type_size"]
        if isinstance(was, int | float) and isinstance(now, int | float) and was < now:
            return True
    return False


def _as_drawn(node: Node, context: MeasuringContext, first: Cut, box: Rect) -> Sprite:
    def misfit(sprite: Sprite) -> float:
        across, down = sprite.width - box.width, sprite.height - box.height
        if sprite.sketch.stretches:
            return max(0.0, across) + max(0.0, down)
        return abs(across) + abs(down)

    best = measure(node, context, first)
    for cut in _other_cuts(box, isinstance(node, Group)):
        if misfit(best) <= _ROUNDING:
            break
        best = min(best, measure(node, context, cut), key=misfit)
    return best


def _other_cuts(box: Rect, is_group: bool) -> Iterator[Cut]:
    yield Cut()
    yield Cut(round(box.width + 0.01, 2))
    if not is_group:
        yield Cut(width=round(box.width, 2), height=round(box.height, 2))
