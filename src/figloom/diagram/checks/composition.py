"""Whether the figure as a whole hangs together, and uses its page."""

from collections.abc import Iterator
from itertools import pairwise

from figloom.core.facts import Problem
from figloom.core.geometry import Rect, X, Y, point_on
from figloom.diagram.checks.craft import largest_hole, marks_of, panel_holes
from figloom.diagram.checks.subject import Subject, some_of, warning
from figloom.diagram.leaves.box import BoxNode
from figloom.diagram.spec.document import Group, Node, split_reference

_LEAST_MARKS = 4
_LEAST_WIDTH_USED = 0.45
_LEAST_PANEL_USED = 0.5
_MOST_PANEL_EMPTY = 0.4
_LEAST_HOLE = 30.0
_UNEVEN, _UNEVEN_BY = 2.5, 24.0
_MOST_EMPTY = 0.27


def unconnected_boxes(subject: Subject) -> Iterator[Problem]:
    """A box with no arrow stands out only where most of its neighbours have one."""
    document = subject.document
    ends = [end for edge in document.edges for end in (edge.source, edge.target)]
    ends += [member for overlay in document.overlays for member in overlay.of]
    joined = {split_reference(end)[0] for end in ends}
    reached = {group for name in joined for group in subject.lineage(name)}
    for group in document.nodes.values():
        if not isinstance(group, Group) or group.gap in ("none", "tight"):
            continue
        boxes = [child.id for child in group.children if _is_step(child, subject)]
        loose = [name for name in boxes if name not in joined]
        is_chain = sum(child.id in reached for child in group.children) >= max(2, 2 * len(loose))
        if loose and is_chain and joined.isdisjoint(subject.lineage(group.id)):
            yield warning(
                "unconnected",
                loose,
                f"No arrow leaves or reaches {some_of(loose)}, unlike the rest of {group.id}. "
                "Connect it as the source says, or make it a note or caption.",
            )


def _is_step(node: Node, subject: Subject) -> bool:
    """Small, dashed and muted boxes are notes, or parts shown as idle. A chevron is an arrow."""
    paint = subject.layout.context.paints[node.id]
    if not isinstance(node, BoxNode) or node.shape == "chevron":
        return False
    return not (node.size == "small" or paint.dashed or paint.muted)


def broken_rows(subject: Subject) -> Iterator[Problem]:
    """A flow of plain steps, or a grid with no columns given, leaves its lines to the engine."""
    for name in subject.layout.reflowed:
        group = subject.document.nodes[name]
        assert isinstance(group, Group)
        is_asked = group.kind == "row" or group.columns
        if is_asked or any(isinstance(node, Group) for node in group.children):
            yield warning(
                "reflow",
                [name],
                f"{name} was broken into lines to fit {subject.print_width:.0f} pt. "
                f"{subject.lack_of_room(name)}To keep it whole, shorten its labels or gaps, or "
                'turn a row inside it into a column. "wrap": false forbids folding.',
            )


def dead_space(subject: Subject) -> Iterator[Problem]:
    scene, root = subject.scene, subject.document.root.id
    marks = [occupant.rect for occupant in subject.occupants]
    drawn = sum(len(node.contents.things) for node in scene.nodes if node.contents)
    if len(marks) + drawn < _LEAST_MARKS:
        return
    used = Rect.around([*marks, subject.layout.rects[root]])
    if len(marks) >= _LEAST_MARKS and used.size(X) < _LEAST_WIDTH_USED * scene.width:
        yield warning(
            "dead_space",
            [root],
            f"The figure fills {used.size(X) / scene.width:.0%} of its width. Set its groups "
            'side by side, or set a smaller "width", such as "column".',
        )
        return
    hole = largest_hole(marks_of(scene), used)
    if hole.area > _MOST_EMPTY * used.area and min(hole.size(X), hole.size(Y)) > 50:
        beside = [occupant.owner for _, occupant in subject.occupant_index.near(hole.grown(20))]
        across = ("left", "middle", "right")[int(3 * hole.middle(X) / scene.width)]
        down = ("top", "centre", "bottom")[int(3 * hole.middle(Y) / scene.height)]
        yield warning(
            "dead_space",
            beside or [root],
            f"{hole.area / used.area:.0%} of the figure is empty, at the {down} {across}. Move a "
            "group or the legend there, or balance the rows and columns.",
        )


def hollow_panels(subject: Subject) -> Iterator[Problem]:
    """A panel with a large hole, or far larger than what it holds. A size that was set is meant."""
    layout = subject.layout
    for panel, room, hole in panel_holes(subject.scene):
        node = subject.document.nodes[panel.id]
        assert isinstance(node, Group)
        content = Rect.around(layout.outer_rect(child.id) for child in node.children)
        faults = [
            f"The content of {node.id} fills {share:.0%} of its {word}"
            for axis, word in ((X, "width"), (Y, "height"))
            if (share := content.size(axis) / room.size(axis)) < _LEAST_PANEL_USED
            and room.size(axis) - content.size(axis) > 2 * _LEAST_HOLE
        ]
        if hole.area > _MOST_PANEL_EMPTY * room.area and min(hole.width, hole.height) > _LEAST_HOLE:
            faults.append(f"One hole takes {hole.area / room.area:.0%} of {node.id}")
        if faults:
            yield warning(
                "dead_space",
                [node.id],
                f"{faults[0]}. Pair it with another small group, or move more into it.",
            )


def uneven_gaps(subject: Subject) -> Iterator[Problem]:
    """One gap far wider than the rest of its line, with no label or other arrow to explain it."""
    layout, document = subject.layout, subject.document
    for group in document.nodes.values():
        if not isinstance(group, Group) or group.kind not in ("row", "column"):
            continue
        if len(group.children) < 3 or any(child.kind == "spacer" for child in group.children):
            continue
        axis = X if group.kind == "row" else Y
        rects = [layout.outer_rect(child.id) for child in group.children]
        gaps = [after[axis] - before[axis + 2] for before, after in pairwise(rects)]
        widest = max(gaps)
        if min(gaps) < 0 or widest < max(_UNEVEN * min(gaps), min(gaps) + _UNEVEN_BY):
            continue
        # A gap that an arrow spans is measured against others of its kind.
        at = gaps.index(widest)
        spanned = [subject.are_joined(one.id, other.id) for one, other in pairwise(group.children)]
        alike = [gap for n, gap in enumerate(gaps) if n != at and (spanned[n] or not spanned[at])]
        usual = max(alike, default=widest)
        is_uneven = widest > max(_UNEVEN * usual, usual + _UNEVEN_BY)
        if is_uneven and not _is_explained(subject, rects[at], rects[at + 1], axis):
            one, other = (child.id for child in group.children[at : at + 2])
            yield warning(
                "uneven",
                [group.id, one, other],
                f"The gap between {one} and {other} is {widest:.0f} pt, and the others in "
                f"{group.id} are at most {usual:.0f} pt. Regroup what lines up with them, or "
                "distribute them with a rule.",
            )


def _is_explained(subject: Subject, before: Rect, after: Rect, axis: int) -> bool:
    """By words or arrows that run across the gap, or because its sides stand over other things."""
    both = Rect.around((before, after))
    gap = Rect(
        *point_on(axis, before[axis + 2], both[1 - axis]),
        *point_on(axis, after[axis], both[3 - axis]),
    )
    if any(gap.grown(-1).overlaps(text.box) for _, text in subject.texts):
        return True
    steps = (Rect.spanning(*step) for path in subject.paths.values() for step in pairwise(path))
    crosswise = [step for step in steps if step.size(1 - axis) > step.size(axis)]
    if any(step.grown(0.1).overlaps(gap) for step in crosswise):
        return True
    return all(any(step.grown(2).overlaps(end) for step in crosswise) for end in (before, after))
