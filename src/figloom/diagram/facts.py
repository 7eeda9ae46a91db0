"""What was drawn, in the terms that pins, edits and diffs use."""

from collections import Counter
from collections.abc import Iterator

from figloom.core.facts import FIGURE_ID, Element, Facts, Scalar
from figloom.core.geometry import Rect
from figloom.diagram.checks.subject import Subject
from figloom.diagram.elements.connectors import edge_hints, edge_look
from figloom.diagram.elements.overlays import overlay_attributes
from figloom.diagram.layout.layout import Layout
from figloom.diagram.scene.paths import length_of
from figloom.diagram.scene.tracing import bends_of, way_of
from figloom.diagram.spec.document import Document, Group


def gather_facts(subject: Subject) -> Facts:
    document, layout, scene = subject.document, subject.layout, subject.scene
    figure = Element(
        id=FIGURE_ID,
        kind="figure",
        attributes={
            "width": round(subject.print_width, 2),
            "venue": document.venue,
            "theme": layout.context.theme.name,
            "min_type_size": document.min_type_size,
            "height": document.height,
            "aspect": document.aspect,
        },
        box=_rounded(Rect.sized(0, 0, scene.width, scene.height)),
    )
    overlays = (
        Element(
            id=overlay.id,
            kind=overlay.kind,
            attributes=dict(overlay_attributes(overlay, layout.context)),
            box=_rounded(drawn.box),
        )
        for overlay, drawn in zip(document.overlays, scene.overlays, strict=True)
    )
    return Facts(elements=(figure, *_nodes(document, layout), *_edges(subject), *overlays))


def _nodes(document: Document, layout: Layout) -> Iterator[Element]:
    for name, node in document.nodes.items():
        sprite, parent = layout.sprites[name], document.parents.get(name)
        attributes: dict[str, Scalar] = dict(sprite.attributes)
        if isinstance(node, Group):
            fixed = {"row": "right", "column": "down"}
            attributes["direction"] = fixed.get(node.kind, node.direction)
        yield Element.model_construct(
            id=name,
            kind=node.kind,
            parent=parent.id if parent else None,
            attributes=attributes,
            evidence=node.evidence,
            box=_rounded(layout.rects[name]),
        )
        for part in sprite.parts:
            yield Element.model_construct(
                id=f"{name}.{part}",
                kind="part",
                parent=name,
                attributes=dict(sprite.part_attributes.get(part, {})),
                box=_rounded(layout.rect_of(f"{name}.{part}")),
            )


def _edges(subject: Subject) -> Iterator[Element]:
    """What was asked, and what was drawn."""
    crossings = Counter(edge.id for met in subject.meetings for edge in (met.one, met.other))
    for edge, drawn in zip(subject.document.edges, subject.scene.edges, strict=True):
        path, bends = subject.paths[edge.id], bends_of(drawn)
        look = edge_look(edge, subject.layout.context)
        measured: dict[str, Scalar] = {
            "bends": bends,
            "straight": not bends,
            "crossings": crossings[edge.id],
            "length": round(length_of(path), 1),
            "line_width": look.thickness / (2 if edge.style == "block" else 1),
            **way_of(path),
        }
        if not bends:
            measured["passes"] = None
        asked = {"label": edge.label, **look.attributes, **edge_hints(edge)}
        across, down = edge.label_offset or (0, 0)
        asked |= {"label_offset_x": across or None, "label_offset_y": down or None}
        yield Element.model_construct(
            id=edge.id,
            kind="edge",
            attributes=asked | measured,
            box=_rounded(Rect.bounding(drawn.points)),
            source=edge.start or "",
            target=edge.end or "",
            evidence=edge.evidence,
        )


def _rounded(box: Rect) -> Rect:
    return Rect.sized(*[round(value, 2) for value in box.corner_and_size])
