"""What comes after solving: offsets, which push nothing, and then the floating layer."""

from dataclasses import replace

from figloom.core.geometry import Pair, Rect, X, Y
from figloom.diagram.layout.captions import with_captions_level
from figloom.diagram.layout.layout import Layout
from figloom.diagram.layout.measure import Density
from figloom.diagram.layout.sizing import Setting, size_tree
from figloom.diagram.layout.solving import Solution, constrain, outer, solve_across, solve_down
from figloom.diagram.layout.titles import with_titles_clear
from figloom.diagram.layout.tree import build_tree
from figloom.diagram.layout.wiring import Wiring
from figloom.diagram.spec.document import Node, split_reference

_BESIDE = {"above": (0, -1), "below": (0, 1), "left-of": (-1, 0), "right-of": (1, 0)}
_AIR = 3.0


def lay_out(solution: Solution, with_offsets: bool) -> Layout:
    """The search for a fit leaves the offsets out, so that they move nothing else."""
    rects = _shifted(solution, (0.0, 0.0), with_offsets)
    layout = Layout(solution, (), solution.sprites, rects, solution.tree.wiring)
    layout = with_captions_level(layout)
    document = solution.contexts.document
    waiting = [document.nodes[name] for name in dict.fromkeys(document.floating.values())]
    for node in waiting:
        if split_reference(node.anchor or "")[0] in layout.rects:
            layout = _with_float(layout, node)
        else:
            waiting.append(node)
    return with_titles_clear(layout)


def _shifted(solution: Solution, by: Pair, with_offsets: bool) -> dict[str, Rect]:
    rects, waiting = {}, [(solution.tree.root, by)]
    for block, (x, y) in waiting:
        if node := block.node:
            if node.offset and with_offsets:
                x, y = x + node.offset[X], y + node.offset[Y]
            rects[node.id] = solution.rects[block].moved((x, y))
        waiting += [(child, (x, y)) for child in block.children]
    return rects


def _with_float(layout: Layout, node: Node) -> Layout:
    contexts, density = layout.solution.contexts, layout.density
    setting = Setting(Density(density.compact, 0.85, 0, rise=density.rise))
    sizing = size_tree(build_tree(contexts, {}, node), contexts, setting)
    own = solve_down(solve_across(sizing, constrain(sizing, X), 0.0))
    body = own.rects[own.tree.root]
    x, y = _step(node, body, outer(own.tree.root, own.sprites, body), layout)
    return replace(
        layout,
        floats=(*layout.floats, own),
        sprites={**layout.sprites, **own.sprites},
        rects={**layout.rects, **_shifted(own, (x, y), with_offsets=True)},
        wiring=_joined(layout.wiring, own.tree.wiring),
    )


def _joined(one: Wiring, other: Wiring) -> Wiring:
    routed = ("wires", "stubs", "prongs", "hosts")
    return replace(one, **{name: getattr(one, name) | getattr(other, name) for name in routed})


def _step(node: Node, body: Rect, whole: Rect, layout: Layout) -> list[float]:
    """From where a floating node was solved to where its anchor wants it."""
    anchor, around = layout.rect_of(node.anchor or ""), layout.outer_rect(node.anchor or "")
    step = []
    for axis, (low, high) in enumerate((("left", "right"), ("top", "bottom"))):
        way = _BESIDE.get(node.at, (0, 0))[axis]
        if way:
            step.append(around[axis + 1 + way] + way * _AIR - whole[axis + 1 - way])
        else:
            share = 0.0 if low in node.at else 1.0 if high in node.at else 0.5
            step.append(anchor[axis] + share * anchor.size(axis) - body.middle(axis))
    return step
