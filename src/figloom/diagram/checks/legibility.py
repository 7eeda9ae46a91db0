"""Whether the words can be read in print."""

import re
from collections.abc import Iterator

from figloom.core.colors import LEAST_CONTRAST, WHITE, contrast
from figloom.core.facts import FIGURE_ID, Problem
from figloom.core.geometry import Index, Rect
from figloom.diagram.checks.subject import Subject, error, some_of, warning
from figloom.diagram.elements.connectors import edge_problems
from figloom.diagram.elements.overlays import overlay_problems
from figloom.diagram.leaves.box import BoxNode
from figloom.diagram.scene.shapes import Body, Path, Text
from figloom.diagram.spec.document import Group, Node
from figloom.diagram.text.markup import is_list

_UNREADABLE = 1.8
_MOST_WORDS = 10
_NEARLY = 0.985
"""Nobody sees that type is this much smaller."""
_FORMULA = re.compile(r"\$[^$]*\$")


def small_type(subject: Subject) -> Iterator[Problem]:
    least, scale = subject.document.min_type_size, subject.print_width / subject.scene.width
    sizes = [
        (run.size, name) for name, text in subject.texts if not text.is_script for run in text.runs
    ]
    if scale < 1:
        widest = _widest(subject.document.root, subject)
        shrunk = f", which shrinks its type to {min(sizes)[0] * scale:.1f} pt" if sizes else ""
        is_legible = all(size * scale >= _NEARLY * least for size, _ in sizes)
        outermost = _offset_to_the_edge(subject)
        is_group = isinstance(subject.document.nodes[widest], Group)
        widths = subject.lack_of_room(widest) if is_group else ""
        remedy = (
            f'The "offset" of {outermost} takes it over the edge of the page. Lessen that'
            if outermost
            else f"{widths}Shorten, split or stack {widest}"
        )
        yield (warning if is_legible else error)(
            "small_type",
            [outermost or widest],
            f"The figure does not fit: it needs {subject.scene.width:.0f} pt and is printed at "
            f"{subject.print_width:.0f} pt{shrunk}. {remedy}, print the "
            f'figure wider, or lower "min_type_size" on {FIGURE_ID}.',
        )
    elif small := list(dict.fromkeys(name for size, name in sizes if size < least - 0.05)):
        yield error(
            "small_type",
            small,
            f"The type in {some_of(small)} is as small as {min(sizes)[0]:.1f} pt, under the "
            f"minimum of {least:g} pt. Make it larger, or use fewer words.",
        )


def _offset_to_the_edge(subject: Subject) -> str | None:
    for name, node in subject.document.nodes.items():
        rect, across = subject.layout.outer_rect(name), node.offset[0] if node.offset else 0.0
        if across and min(rect.left, subject.scene.width - rect.right) < abs(across) + 2:
            return name
    return None


def _widest(node: Node, subject: Subject) -> str:
    """The innermost node that accounts for most of the width."""
    if not isinstance(node, Group) or not node.children:
        return node.id
    widths = {
        each.id: subject.layout.outer_rect(each.id).size(0) for each in (node, *node.children)
    }
    child = max(node.children, key=lambda child: widths[child.id])
    return _widest(child, subject) if widths[child.id] > 0.7 * widths[node.id] else node.id


def unprintable_content(subject: Subject) -> Iterator[Problem]:
    """Missing glyphs, unknown macros and the like, which were noticed while measuring."""
    context = subject.layout.context
    for sprite in subject.layout.sprites.values():
        yield from sprite.problems
    for edge in subject.document.edges:
        yield from edge_problems(edge, context)
    for overlay in subject.document.overlays:
        yield from overlay_problems(overlay, context)


def low_contrast(subject: Subject) -> Iterator[Problem]:
    worst: dict[str, float] = {}
    for name, text, ground in _on_their_grounds(subject):
        for run in text.runs:
            if run.text.strip() and (ratio := contrast(run.color, ground)) < LEAST_CONTRAST:
                worst[name] = min(ratio, worst.get(name, ratio))
    for name, ratio in worst.items():
        yield (error if ratio < _UNREADABLE else warning)(
            "low_contrast",
            [name],
            f"The words of {name} have a contrast of only {ratio:.1f} to 1 with what is behind "
            "them. Give them, or their ground, another colour.",
        )


def _on_their_grounds(subject: Subject) -> Iterator[tuple[str, Text, str]]:
    """Words are coloured to suit their ground, but in artwork and on arrows that is a guess."""
    fills: Index[str] = Index()
    guessed = {edge.id for edge in subject.scene.edges}
    for node in subject.scene.nodes:
        if node.kind == "svg":
            guessed.add(node.id)
        elif not isinstance(subject.document.nodes[node.id], Group):
            continue
        for shape in (node.body, *node.shapes):
            if isinstance(shape, Body | Path) and shape.style.fill and shape.style.opacity > 0.8:
                for patch in _patches(shape):
                    fills.add(patch, shape.style.fill)
    for name, text in subject.texts:
        if text.is_blank and hasattr(subject.document.nodes.get(name), "file"):
            continue
        middle = text.box.center
        beneath = [WHITE, *(fill for _, fill in fills.near(Rect(*middle, *middle)))]
        yield name, text, beneath[-1] if name in guessed else text.ground


def _patches(shape: Body | Path) -> list[Rect]:
    """One path may paint several patches, such as arrowheads, with words between them."""
    if isinstance(shape, Body):
        return [shape.box]
    outlines: list[list[Rect]] = []
    for verb, points in shape.segments:
        if verb == "M" or not outlines:
            outlines.append([])
        outlines[-1] += [Rect(*point, *point) for point in points]
    return [Rect.around(outline) for outline in outlines]


def wordy_boxes(subject: Subject) -> Iterator[Problem]:
    for node in subject.document.nodes.values():
        if isinstance(node, BoxNode):
            texts = (
                text.split("\n") if is_list(text) else [text] for text in (node.label, node.note)
            )
            words = max(len(_FORMULA.sub("x", item).split()) for items in texts for item in items)
            if words > _MOST_WORDS:
                yield warning(
                    "wordy",
                    [node.id],
                    f"The box {node.id} holds {words} words. Name it in a few, and leave the "
                    "rest to the caption or to a card.",
                )
