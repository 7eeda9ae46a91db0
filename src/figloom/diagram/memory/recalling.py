"""Lays a document out from a placement: in the old boxes, in free room, and last by pushing."""

from collections.abc import Iterator
from dataclasses import replace
from math import dist

from figloom.core.geometry import X, Y
from figloom.diagram.layout.blocks import Block
from figloom.diagram.layout.measure import Contexts, Density
from figloom.diagram.layout.sizing import Setting, is_cramped, size_tree
from figloom.diagram.layout.solving import Plan, Solution, hugged, solution_of, suited
from figloom.diagram.layout.structure import Break
from figloom.diagram.layout.tree import build_tree
from figloom.diagram.memory.changes import Changes, compare
from figloom.diagram.memory.easing import ease
from figloom.diagram.memory.placement import Placement
from figloom.diagram.memory.pushing import adrift, push
from figloom.diagram.memory.recording import untrimmed_room
from figloom.diagram.memory.refitting import Refit, refit
from figloom.diagram.memory.shuffling import shuffled

_TIGHTER = ((1.0, 0), (0.85, 0), (0.75, 1), (0.7, 2), (0.7, 3))
"""The spacing and wrapping at which the groups that an edit touched are tried again."""
_VISIBLE = 2.0


def is_related(contexts: Contexts, placement: Placement) -> bool:
    """Whether enough of the figure is the same for its old layout to be worth keeping."""
    document = contexts.document
    names = document.nodes.keys() - document.floating.keys()
    names -= {
        name for name in names - placement.seats.keys() if document.nodes[name].kind == "spacer"
    }
    return len(names & placement.seats.keys()) >= 0.5 * max(len(names), len(placement.seats))


def recall(contexts: Contexts, placement: Placement) -> list[Solution]:
    """Nothing if the change needs another density, or other breaks.

    Of two solutions, the first pushes nothing, in the hope that the arrows find room as it is.
    """
    density, width = placement.page.density, placement.page.width
    breaks = {name: Break(fold.columns, fold.lines) for name, fold in placement.folds.items()}
    tree = build_tree(contexts, breaks)
    folded = (contexts.document.nodes.get(name.partition("/")[0]) for name in breaks)
    if any(group and not group.wrap for group in folded):
        return []
    context = contexts.at(density)
    changes = compare(tree, context, untrimmed_room(tree, context, density), placement)
    broken = {tree.blocks[name.partition("/")[0]] for name in tree.breaks}
    if broken & changes.loose[X] or not any(not block.children for block in changes.seats):
        return []
    first, found = refit(changes, width, spill=Y), []
    if not (first.pushing or changes.is_structural) and (rects := shuffled(changes, first.rects)):
        sprites = {block.name: sprite for block, sprite in first.sprites.items()}
        still = Solution(tree, contexts, density, sprites, hugged(tree, sprites, rects), width)
        if not (changes.claims or any(changes.loose)):
            return [still]
        may_find_room = changes.asks_for_room or any(changes.loose)
        found += [still] if may_find_room and not _is_newly_framed(changes) else []
    refits = [first, refit(changes, width, spill=X)] if first.pushing else [first]
    refits = refits[:1] if refits[-1].sizes == first.sizes else refits
    pushed = (_pushed(changes, each, contexts, density, width) for each in refits)
    return found + sorted(filter(None, pushed), key=lambda each: _upset(each, changes))[:1]


def _is_newly_framed(changes: Changes) -> bool:
    """Whether a solid region needs more room. A frame cannot go round, as arrows do."""
    frames = (each for each in changes.tree.document.overlays if each.dashed is False)
    return any(max(changes.claims.get(name, [0])) > 0 for each in frames for name in each.of)


def _upset(solution: Solution, changes: Changes) -> tuple[int, float]:
    leaves = ((block, seat) for block, seat in changes.seats.items() if not block.children)
    moved = sum(dist(solution.rects[b].center, seat.box[:2]) > _VISIBLE for b, seat in leaves)
    return moved, solution.rects[solution.tree.root].height


def _pushed(
    changes: Changes, fitted: Refit, contexts: Contexts, density: Density, width: float
) -> Solution | None:
    for setting in _settings(changes, fitted, contexts, density):
        sizing = size_tree(changes.tree, contexts, setting)
        if setting.density.wrap > density.wrap and is_cramped(sizing):
            break
        if xs := push(ease(sizing, changes, fitted, X), changes, X, width):
            sizing = suited(sizing, xs)
            ys = push(ease(sizing, changes, fitted, Y), changes, Y, 0.0)
            assert ys
            return replace(solution_of(Plan(sizing, xs, width), ys), density=density)
    return None


def _settings(
    changes: Changes, fitted: Refit, contexts: Contexts, density: Density
) -> Iterator[Setting]:
    """First with every box as it is, then with less room between them, and then narrower."""
    free = {leaf for leaf in changes.resized if not leaf.children}
    free |= {leaf for leaf in changes.strays[X] if leaf.span(X) == "fill"}
    for group in changes.reformed[X]:
        free.update(group.walk() if group.is_tight(X) and group.children else group.children)
    yield (first := _setting(changes, fitted, density, free))
    sizing = size_tree(changes.tree, contexts, first)
    if touched := adrift(ease(sizing, changes, fitted, X), changes, X):
        yield _setting(changes, fitted, replace(density, spacing=min(0.8, density.spacing)), free)
        for spacing, wrap in _TIGHTER:
            spacing, wrap = min(spacing, density.spacing), max(wrap, density.wrap)
            tighter = replace(density, spacing=spacing, wrap=wrap, breadth=0.0, unwrap=False)
            yield _setting(changes, fitted, tighter, free | touched)


def _setting(changes: Changes, fitted: Refit, density: Density, free: set[Block]) -> Setting:
    leaders = ((twins[0], axis) for twins, axis in changes.tree.twins if twins[0] in fitted.rects)
    return Setting(
        density,
        cuts={block: sprite.cut for block, sprite in fitted.sprites.items() if block not in free},
        boxes={block: size for block, size in fitted.sizes.items() if block not in free},
        floors={(block, axis): fitted.rects[block].size(axis) for block, axis in leaders},
    )
