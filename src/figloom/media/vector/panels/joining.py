"""Puts what was drawn of a panel into the whole figure's scene, facts and problems."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from figloom.core.errors import DescriptionError
from figloom.core.facts import FIGURE_ID, Element, Facts, Problem, Scalar
from figloom.core.geometry import Pair, Point, Rect, clamp
from figloom.core.words import abridged
from figloom.diagram.artwork.marks import Artwork
from figloom.diagram.artwork.placing import place
from figloom.diagram.artwork.reader import read_svg
from figloom.diagram.compile import Compiled
from figloom.diagram.drawing.pen import Pen
from figloom.diagram.drawing.styling import Paint, Styling
from figloom.diagram.scene.paths import bounds, moved
from figloom.diagram.scene.shapes import SceneEdge, SceneNode, Shape
from figloom.diagram.spec.document import Document
from figloom.media.vector.panels.contents import Content
from figloom.media.vector.panels.letters import called

if TYPE_CHECKING:
    from figloom.media.plot.panel import PlotPanel

OUTLINED = "drawn as outlines, which cannot be edited as text."
"""Ends each note that an export with editable text repeats."""
_OF_A_PAGE = ("dead_space", "aspect", "height")
"""Problems that only a figure with a page of its own can have."""


def as_written(whole: Compiled, document: Document) -> Compiled:
    """Its facts give the sizes that the author asked for, and not those that were allotted."""
    spans = {n: {"width": e.width, "height": e.height} for n, e in document.nodes.items()}
    return _with_attributes(whole, spans)


def ink_of(diagram: Compiled) -> Rect:
    scene = diagram.scene
    boxes = [bounds(s) for node in (*scene.nodes, *scene.overlays) for s in node.painted()]
    boxes += [bounds(s) for edge in scene.edges for s in (*edge.shapes, edge.label) if s]
    return Rect.around(boxes or [Rect(0, 0, 1, 1)])


def with_diagram(whole: Compiled, name: str, diagram: Compiled) -> Compiled:
    """Its nodes and arrows stay what they are, so that an editor gets boxes and connectors."""
    ink, box, inner = ink_of(diagram), _box_of(whole, name), diagram.scene
    shift = (box.center_x - ink.center_x, box.center_y - ink.center_y)
    nodes = list(whole.scene.nodes)
    after = 1 + [node.id for node in nodes].index(name)
    nodes[after:after] = (_node(node, name, name, shift) for node in inner.nodes)
    scene = replace(
        whole.scene,
        nodes=tuple(nodes),
        edges=(*whole.scene.edges, *(_edge(edge, name, shift) for edge in inner.edges)),
        overlays=(*whole.scene.overlays, *(_node(n, name, None, shift) for n in inner.overlays)),
    )
    problems = [each for each in diagram.problems if each.kind not in _OF_A_PAGE]
    whole = _with_attributes(replace(whole, scene=scene), {name: {"medium": "vector"}})
    return _with_findings(whole, name, diagram.facts, problems, (), shift)


def with_plot(whole: Compiled, name: str, plot: "PlotPanel", styling: Styling) -> Compiled:
    box, drawing = _box_of(whole, name), plot.drawing
    pen, artwork = Pen(styling, name, Paint()), _read(drawing.renders["svg"])
    whole = _with_shapes(whole, name, artwork, pen, box[:2])
    notes = [*drawing.notes, *["Its many points are drawn as a bitmap."] * plot.fitted.bitmaps]
    # Matplotlib puts a comment before each text that it outlines.
    notes += [f"Its math is {OUTLINED}"] * any(b"<!--" in svg for svg in drawing.renders.values())
    if artwork.losses:
        pen.report("lost_artwork", "error", f"It is drawn without {abridged(artwork.losses, 4)}.")
    whole = _with_attributes(whole, {name: {"medium": "plot"}})
    whole = replace(whole, problems=(*whole.problems, *pen.problems))
    return _with_findings(whole, name, drawing.facts, drawing.problems, notes, box[:2])


def legend_size(plot: "PlotPanel") -> Rect:
    svg = plot.drawing.renders["legend"]
    return (_read(svg).view if svg else None) or Rect(0, 0, 0, 0)


def with_legend(
    whole: Compiled, name: str, plots: Mapping[str, "PlotPanel"], styling: Styling
) -> Compiled:
    """It is centred on its plots."""
    if not plots:
        return whole
    box, first = _box_of(whole, name), next(iter(plots.values()))
    middle, width = (
        Rect.around(_box_of(whole, each) for each in plots).center_x,
        legend_size(first).width,
    )
    left = clamp(
        middle - width / 2, min(box.left, box.right - width), max(box.left, box.right - width)
    )
    artwork, pen = _read(first.drawing.renders["legend"]), Pen(styling, name, Paint())
    return _with_shapes(whole, name, artwork, pen, (left, box.top))


def with_refusals(whole: Compiled, content: Content) -> Compiled:
    name = content.panel.id
    problems = (
        Problem(
            kind="unused_override",
            severity="error",
            ids=(name,),
            message=f'{called(name, whole.facts)}: One of its "edits" no longer applies. {cause}',
        )
        for _, cause in content.refused
    )
    return replace(whole, problems=(*whole.problems, *problems))


@lru_cache(maxsize=16)
def _read(svg: bytes) -> Artwork:
    """Without its comments, from which the reader would set outlined math again."""
    try:
        return read_svg(b"".join(part.rpartition(b"-->")[2] for part in svg.split(b"<!--")))
    except ValueError as error:
        raise DescriptionError(f"A panel's plot cannot be placed: {error}.") from error


def _box_of(whole: Compiled, name: str) -> Rect:
    return next(node.box for node in whole.scene.nodes if node.id == name)


def _with_shapes(whole: Compiled, name: str, artwork: Artwork, pen: Pen, at: Pair) -> Compiled:
    shapes = tuple(moved(shape, *at) for _, shape in place(artwork.marks, pen))
    nodes = (replace(n, shapes=shapes + n.shapes) if n.id == name else n for n in whole.scene.nodes)
    return replace(whole, scene=replace(whole.scene, nodes=tuple(nodes)))


def _with_attributes(whole: Compiled, changes: Mapping[str, Mapping[str, Scalar]]) -> Compiled:
    elements = (
        each.model_copy(update={"attributes": {**each.attributes, **changes.get(each.id, {})}})
        for each in whole.facts.elements
    )
    return replace(whole, facts=Facts(elements=tuple(elements)))


def _with_findings(
    whole: Compiled,
    name: str,
    facts: Facts,
    problems: Iterable[Problem],
    notes: Sequence[str],
    shift: Pair,
) -> Compiled:
    def within(inner: str | None) -> str:
        return name if inner in (None, FIGURE_ID) else f"{name}.{inner}"

    def joined(element: Element) -> Element:
        box = element.box and Rect(*(round(side, 2) for side in element.box.moved(shift)))
        ends = {end: at and within(at) for end, at in element if end in ("source", "target")}
        parent = within(element.parent)
        return element.model_copy(
            update={"id": within(element.id), "parent": parent, "box": box} | ends
        )

    elements, told = list(whole.facts.elements), called(name, whole.facts)
    after = 1 + [each.id for each in elements].index(name)
    elements[after:after] = (joined(each) for each in facts.elements if each.id != FIGURE_ID)
    own = (
        each.model_copy(
            update={"ids": tuple(map(within, each.ids)), "message": f"{told}: {each.message}"}
        )
        for each in problems
    )
    return replace(
        whole,
        facts=Facts(elements=tuple(elements)),
        problems=(*whole.problems, *own),
        notes=(*whole.notes, *(f"{told}: {note}" for note in notes)),
    )


def _shapes(shapes: Iterable[Shape], shift: Pair) -> tuple[Shape, ...]:
    return tuple(moved(shape, *shift) for shape in shapes)


def _node(node: SceneNode, panel: str, top: str | None, shift: Pair) -> SceneNode:
    return replace(
        node,
        id=f"{panel}.{node.id}",
        parent=f"{panel}.{node.parent}" if node.parent else top,
        box=node.box.moved(shift),
        body=node.body and moved(node.body, *shift),
        label=node.label and moved(node.label, *shift),
        behind=_shapes(node.behind, shift),
        shapes=_shapes(node.shapes, shift),
        parts={name: box.moved(shift) for name, box in node.parts.items()},
        badge=node.badge and node.badge.moved(shift),
    )


def _edge(edge: SceneEdge, panel: str, shift: Pair) -> SceneEdge:
    return replace(
        edge,
        id=f"{panel}.{edge.id}",
        source=edge.source and f"{panel}.{edge.source}",
        target=edge.target and f"{panel}.{edge.target}",
        points=tuple(Point(x + shift[0], y + shift[1]) for x, y in edge.points),
        label=edge.label and moved(edge.label, *shift),
        shapes=_shapes(edge.shapes, shift),
    )
