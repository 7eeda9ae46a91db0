"""The stages from a tree to routed arrows, and the search for a height that repeats them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise
from math import inf

from figloom.core.frozen import frozen
from figloom.core.geometry import Index, Rect, X, Y
from figloom.diagram.layout.compacting import Traffic, compacted
from figloom.diagram.layout.fitting import LAVISH, RESTACKINGS, THRIFTS, Thrift, fit, restacked
from figloom.diagram.layout.growing import with_glyphs_grown
from figloom.diagram.layout.layers import lay_out
from figloom.diagram.layout.layout import Layout
from figloom.diagram.layout.measure import Contexts, Sprite
from figloom.diagram.layout.solving import Plan, Solution, solve_down
from figloom.diagram.route.beams import draw_overlays
from figloom.diagram.route.connecting import Connection, connect
from figloom.diagram.scene.paths import length_of
from figloom.diagram.scene.shapes import SceneNode

BORDER = 2.0
"""Keeps the outermost strokes on the page."""
_SQUAREST = 1.6
"""Under this aspect, a figure's arrows are shortened to save room on the page."""
_MOST_HEIGHTENING = 0.25
_THRIFTS_FOR_AN_ASPECT, _LAVISH_FOR_AN_ASPECT = 5, 1
_NEAR_AN_ASPECT = 1.04
_NUDGE = 12.0
_AROUND_LINES = 5.0
_CLOSE, _STUBBY = 3.0, 9.0


@frozen
class Arrangement:
    layout: Layout
    connections: Sequence[Connection]
    overlays: Sequence[SceneNode]
    ink: Rect
    middle: float
    """Of its width, without what floats."""

    @property
    def height(self) -> float:
        return self.ink.height + 2 * BORDER

    @property
    def memos(self) -> dict[str, str]:
        return {each.edge.id: each.memo for each in self.connections}


def route(solution: Solution, memos: Mapping[str, str], with_offsets: bool = False) -> Arrangement:
    document, layout = solution.contexts.document, lay_out(solution, with_offsets)
    overlays = draw_overlays(layout)
    connections = connect(layout, overlays, memos)
    if with_offsets:
        connections = [each.with_offset() for each in connections]
    nodes = Rect.around(map(layout.outer_rect, solution.sprites))
    marks = [
        _without_blanks(nodes, layout) if with_offsets else nodes,
        *(connection.bounds for connection in connections),
        *(overlay.box for overlay in overlays),
        *(text.box for overlay in overlays for text in overlay.texts),
    ]
    grounded = Rect.around(marks)
    ink = Rect.around([grounded, *map(layout.outer_rect, document.floating)])
    return Arrangement(layout, connections, overlays, ink, grounded.center_x)


def _without_blanks(nodes: Rect, layout: Layout) -> Rect:
    """Offsets leave unseen groups behind. A nudge keeps the page, and a far move cuts it down."""
    seen = Rect.around(
        layout.outer_rect(name)
        for name, block in layout.solution.tree.blocks.items()
        if not block.children or block.span(X) or block.span(Y) or _shows(layout.sprites[name])
    )
    top = nodes.top if seen.top - nodes.top < _NUDGE else seen.top
    bottom = nodes.bottom if nodes.bottom - seen.bottom < _NUDGE else seen.bottom
    return seen._replace(top=top, bottom=bottom)


def _shows(group: Sprite) -> bool:
    return group.framed or any(group.padding) or any(group.margins)


Attempt = Callable[[Thrift], tuple[Plan, Arrangement]]


def arrange(contexts: Contexts, width: float, height: float | None) -> Arrangement:
    """The most comfortable arrangement within the height or, if there is none, the lowest."""
    thrifts = THRIFTS if height else THRIFTS[:_THRIFTS_FOR_AN_ASPECT]
    attempt = partial(arrange_at, contexts, width)
    return _search(attempt, thrifts, width, height, contexts.document.aspect)


def rearrange(solution: Solution, width: float, height: float | None) -> Arrangement | None:
    """For another height, with nothing moved across the page. None if that is not enough."""

    def attempt(thrift: Thrift) -> tuple[Plan, Arrangement]:
        plan = restacked(solution, thrift)
        return _trimmed(plan, solve_down(plan), may_shift=False)

    aspect = solution.contexts.document.aspect
    found = _search(attempt, RESTACKINGS, width, height, aspect)
    return found if found.height <= _ceiling(width, height, aspect) else None


def _ceiling(width: float, height: float | None, aspect: float | None) -> float:
    return (height or (_NEAR_AN_ASPECT * width / aspect if aspect else inf)) + 0.01


def _search(
    attempt: Attempt,
    thrifts: Sequence[Thrift],
    width: float,
    height: float | None,
    aspect: float | None,
) -> Arrangement:
    shaped = width / aspect if aspect else 0.0
    tried: list[Arrangement] = []
    for thrift in thrifts:
        plan, found = attempt(thrift)
        if tried and found.ink.width > max(width, tried[0].ink.width):
            continue
        if found.height > _ceiling(width, height, aspect):
            tried.append(found)
        elif tried:
            return _spread(plan, found, height or shaped)
        else:
            lavish = LAVISH if height else LAVISH[:_LAVISH_FOR_AN_ASPECT]
            return _heightened(plan, found, min(height or inf, shaped), map(attempt, lavish))
    # Smaller type is not worth it for a shape that stays out of reach.
    return min(tried if height else tried[:2], key=lambda each: round(each.height))


def arrange_at(contexts: Contexts, width: float, thrift: Thrift) -> tuple[Plan, Arrangement]:
    """If an arrow or a label spills over the side, it is tried once more, narrower."""
    room = width - 2 * BORDER
    plan, first = _stages(contexts, room, thrift)
    spill = first.ink.width - room
    if spill <= BORDER or plan.width > room:
        return plan, first
    second = _stages(contexts, room - spill - BORDER, thrift)
    return min((plan, first), second, key=lambda each: each[1].ink.width)


def _stages(contexts: Contexts, room: float, thrift: Thrift) -> tuple[Plan, Arrangement]:
    plan = fit(contexts, room, thrift)
    return _trimmed(*with_glyphs_grown(plan, solve_down(plan)), may_shift=True)


def _trimmed(plan: Plan, solution: Solution, may_shift: bool) -> tuple[Plan, Arrangement]:
    routed, aspect = route(solution, {}), solution.contexts.document.aspect or _SQUAREST
    rise = solution.density.rise
    is_tall = rise < 1 or (rise == 1 and routed.ink.height > plan.width / aspect)
    # A label may find another place, so a tall figure is first tried with no room kept for them.
    are_free = is_tall and any(e.label and len(e.route.points) > 2 for e in routed.connections)
    for with_labels in (False, True) if are_free else (True,):
        traffic = _traffic(routed, with_labels)
        if not (lower := compacted(plan, solution, traffic, is_tall, may_shift)):
            break
        # What goes round the outside must close in with what it goes round.
        inner = {each.edge.id: each.memo for each in routed.connections if not each.edge.around}
        rerouted = route(solve_down(lower), inner)
        if _is_no_worse(rerouted, routed):
            return lower, rerouted
    return plan, routed


def _heightened(
    plan: Plan, found: Arrangement, height: float, roomier: Iterable[tuple[Plan, Arrangement]]
) -> Arrangement:
    """Gaps and padding grow in step, so that the figure is roomier all over and has no hole."""
    for wider, taller in roomier if found.height * _NEAR_AN_ASPECT < height else ():
        if taller.height > height + 0.01:
            break
        if taller.height > found.height and _collisions(taller) <= _collisions(found):
            plan, found = wider, taller
    return _spread(plan, found, height)


def _spread(plan: Plan, found: Arrangement, height: float) -> Arrangement:
    """Gives the height that is left over back to the gaps."""
    spare = min(height - found.height, _MOST_HEIGHTENING * found.height)
    if spare < 1:
        return found
    taller = route(solve_down(plan, spare - 0.01), found.memos)
    return taller if taller.height <= height + 0.01 and _is_no_worse(taller, found) else found


def _is_no_worse(new: Arrangement, old: Arrangement) -> bool:
    bends = [sum(len(each.route.points) for each in one.connections) for one in (new, old)]
    is_simple = bends[0] <= bends[1] and new.ink.width <= max(old.ink.width, old.layout.width) + 1
    return is_simple and _collisions(new) <= _collisions(old)


def is_more_cramped(one: Arrangement, other: Arrangement) -> bool:
    return not _is_no_worse(one, other) or _close_shaves(one) > _close_shaves(other)


def _close_shaves(arrangement: Arrangement) -> int:
    """Where a line passes close to a box or a frame, or is stubby, or a label lies on a frame."""
    layout, walls = arrangement.layout, Index[None]()
    for name, block in layout.solution.tree.blocks.items():
        left, top, right, bottom = rect = layout.rects[name]
        sides = [Rect(x, top, x, bottom) for x in (left, right)]
        sides += [Rect(left, y, right, y) for y in (top, bottom)]
        for wall in sides if block.framed else [] if block.children else [rect]:
            walls.add(wall, None)
    count = 0
    for each in arrangement.connections:
        steps = pairwise(line := each.route.flattened())
        count += sum(len(walls.near(Rect.spanning(*step).grown(_CLOSE))) for step in steps)
        count += length_of(line) < _STUBBY
        count += len(walls.near(each.label.box)) if each.label else 0
    return count


def _collisions(arrangement: Arrangement) -> int:
    layout, solids = arrangement.layout, Index[str]()
    for name, block in layout.solution.tree.blocks.items():
        rect = layout.rects[name]
        for box in [*layout.obstacles[name], *([] if block.children else [rect])]:
            solids.add(box.grown(-0.6), name)
    labels = [each.label.box for each in arrangement.connections if each.label]
    count = 0
    for label in labels:
        count += len(solids.near(label))
        solids.add(label.grown(-0.6), "")
    steps = (step for each in arrangement.connections for step in pairwise(each.route.flattened()))
    return count + sum(r.is_cut_by(*s) for s in steps for r, _ in solids.near(Rect.spanning(*s)))


def _traffic(arrangement: Arrangement, with_labels: bool) -> Traffic:
    traffic, air = Traffic(Index(), Index()), _AROUND_LINES * arrangement.layout.context.unit
    for rect, is_free in _ink_between_nodes(arrangement):
        if rect.width > 0.01 and (with_labels or not is_free):
            traffic.level.add(rect._replace(top=rect.top - air, bottom=rect.bottom + air), None)
        if rect.height > 0.01 or is_free:
            traffic.upright.add(rect, None)
    return traffic


def _ink_between_nodes(arrangement: Arrangement) -> Iterator[tuple[Rect, bool]]:
    """Each with whether it is a label that has other legs of its arrow to go to."""
    for overlay in arrangement.overlays:
        yield from ((box, False) for box in (overlay.box, *(text.box for text in overlay.texts)))
    for each in arrangement.connections:
        edge, route = each.edge, each.route
        if each.label:
            yield each.label.box, len(route.points) > 2
        if route.curved or edge.style == "block" or all(edge.head_shapes) or edge.has_free_end:
            yield each.bounds, False
        else:
            yield from ((Rect.spanning(*step), False) for step in pairwise(route.points))
