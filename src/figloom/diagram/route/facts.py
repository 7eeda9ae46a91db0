"""What was asked and what was drawn of each arrow, in the terms that pins use."""

from collections import Counter
from collections.abc import Iterable, Iterator

from figloom.core.facts import Element, Scalar
from figloom.core.geometry import Rect
from figloom.diagram.elements.connectors import edge_hints, edge_look
from figloom.diagram.elements.context import Context
from figloom.diagram.scene.paths import length_of
from figloom.diagram.scene.shapes import Scene
from figloom.diagram.scene.tracing import Meeting, bends_of, heading, path_of, swing_of
from figloom.diagram.spec.document import Document


def edge_facts(
    document: Document, context: Context, scene: Scene, meetings: Iterable[Meeting]
) -> Iterator[Element]:
    crossings = Counter(edge.id for met in meetings for edge in (met.one, met.other))
    for edge, drawn in zip(document.edges, scene.edges, strict=True):
        path, bends, look = path_of(drawn), bends_of(drawn), edge_look(edge, context)
        box = Rect.bounding(drawn.points)
        measured: dict[str, Scalar] = {
            "bends": bends,
            "straight": not bends,
            "crossings": crossings[edge.id],
            "length": round(length_of(path), 1),
            "line_width": look.thickness / (2 if edge.style == "block" else 1),
            "passes": swing_of(path) if bends else None,
            "leaves_by": heading(path),
            "arrives_by": heading(path[::-1]),
        }
        asked = {"label": edge.label, **look.attributes, **edge_hints(edge)}
        across, down = edge.label_offset or (0, 0)
        asked |= {"label_offset_x": across or None, "label_offset_y": down or None}
        yield Element.model_construct(
            id=edge.id,
            kind="edge",
            attributes=asked | measured,
            box=Rect.sized(*(round(value, 2) for value in box.corner_and_size)),
            source=edge.start or "",
            target=edge.end or "",
            evidence=edge.evidence,
        )
