"""Moving and sizing the parts of a drawing by lengths on the page."""

from collections.abc import Sequence

from pydantic import JsonValue

from figloom.core.geometry import Pair, Rect
from figloom.diagram.artwork.moving import load_of, offset_of
from figloom.diagram.artwork.survey import Part, survey_of
from figloom.diagram.leaves.drawing import FreeDrawing
from figloom.diagram.spec.document import split_reference
from figloom.offline.commands.diagram.state import document_of
from figloom.offline.commands.grammar import EditState


def shape_of(state: EditState, name: str) -> Part | None:
    owner, part = split_reference(name)
    node = document_of(state).nodes.get(owner)
    return survey_of(node.markup).parts.get(part or "") if isinstance(node, FreeDrawing) else None


def scale_of(state: EditState, name: str) -> float:
    """Points on the page to one in the markup of a shape's drawing."""
    node = document_of(state).nodes[split_reference(name)[0]]
    if not (isinstance(node, FreeDrawing) and (node.width or node.height or node.file)):
        return 1.0
    pairs = [
        (part.box, drawn.box)
        for each, part in survey_of(node.markup).parts.items()
        if (drawn := state.facts.by_id.get(f"{node.id}.{each}")) and drawn.box
        if not any(piece.inscription for piece in part.body)
    ]
    if not pairs:
        return 1.0
    written, shown = (Rect.around(boxes) for boxes in zip(*pairs, strict=True))
    # A line's width is in what is shown.
    return (shown.width + shown.height - 1.5) / (written.width + written.height or 1) or 1.0


def outermost(state: EditState, ids: Sequence[str]) -> list[str]:
    """Without the nodes and shapes that another of them takes along."""
    shapes = {name: shape for name in ids if (shape := shape_of(state, name))}
    carried = set()
    for name, shape in shapes.items():
        node = document_of(state).nodes[split_reference(name)[0]]
        load = {*load_of(survey_of(getattr(node, "markup", "")), shape)} - {*shape.body[:1]}
        carried |= {other for other, each in shapes.items() if load.issuperset(each.pieces)}
    return [n for n in ids if n not in carried and set(ids).isdisjoint(state.facts.ancestors(n))]


def shifted(state: EditState, name: str, step: Pair) -> list[float]:
    """The offset of a node or a shape, once it has moved by a step."""
    if shape := shape_of(state, name):
        old, scale = offset_of(shape), scale_of(state, name)
    else:
        old, scale = document_of(state).nodes[name].offset or (0, 0), 1
    return [round(at + by / scale, 2) for at, by in zip(old, step, strict=True)]


def sized(
    state: EditState, name: str, lengths: dict[str, float], corner: Pair | None = None
) -> dict[str, JsonValue]:
    """The values that give a node or a shape this width or height as drawn. A shape keeps its
    middle, unless it is told how far its top left corner moves."""
    shape, drawn = shape_of(state, name), state.facts.by_id[name].box
    if not (shape and drawn):
        return {**lengths}
    scale = scale_of(state, name)
    gains = {side: length - getattr(drawn, side) for side, length in lengths.items()}
    corner = corner or (-gains.get("width", 0) / 2, -gains.get("height", 0) / 2)
    values: dict[str, JsonValue] = {"corner": [round(by / scale, 2) for by in corner]}
    return values | {s: round(getattr(shape.box, s) + by / scale, 2) for s, by in gains.items()}
