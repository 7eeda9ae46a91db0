"""The elements that can be pointed at, where they are, and what can be done to each."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, partial

from pydantic import JsonValue

from figloom.core.drawing import Drawing
from figloom.core.facts import FIGURE_ID, Element, Facts
from figloom.core.geometry import StoredRect
from figloom.core.values import Value
from figloom.diagram.artwork import survey
from figloom.diagram.spec.document import Document, Group, Overlay
from figloom.diagram.spec.edge import Edge
from figloom.ledger.subjects import is_invisible
from figloom.media.capabilities import Capabilities
from figloom.offline.commands.diagram.shapes import shape_of
from figloom.offline.commands.diagram.state import document_of, items_of
from figloom.offline.commands.grammar import EditState
from figloom.offline.commands.names import Names
from figloom.offline.commands.plot.marks import can_be_styled
from figloom.plotting.overrides import FIELDS_BY_KIND
from figloom.studio.gestures.content import inner_texts, renamer_of
from figloom.studio.gestures.drawings import Canvas, path_data
from figloom.studio.gestures.gesture import box_of, called
from figloom.studio.ink import Ink, Words

_HELD = {"children", "root", "edges", "rules", "overlays", "edits"}
_CANVAS_SHARE = 0.35
_TICKS = ("dashed", "muted", "emphasis")
_ROLES: dict[type, str] = {Document: "figure", Group: "group", Edge: "arrow", Overlay: "overlay"}


@dataclass(frozen=True)
class Part:
    id: str
    kind: str
    parent: str | None
    label: str
    name: str
    color: str | None
    box: StoredRect
    evidence: str
    is_seen: bool
    """The figure as a whole, a spacer and a group that only arranges are not."""
    words: list[Words]
    """Those that can be retyped, its label first."""
    role: str = "mark"
    """Figure, group, leaf, arrow or overlay. A mark lies in a plot, a panel or a drawing."""
    values: dict[str, JsonValue] = field(default_factory=dict)
    """Its fields, as the description has them or, in a plot, as they are drawn."""
    fields: list[str] | None = None
    """Which fields of its schema can be set, if not all."""
    course: str | None = None
    """The path of an arrow or a line. The box around a bent one covers much that is not it."""
    area: str | None = None
    """The path around a series' bars, points or band."""
    cells: dict[str, StoredRect] = field(default_factory=dict)
    shown: list[float] = field(default_factory=list)
    """Of a picture from a file, the fractions that its box shows: left, top, right and bottom."""
    shape: str | None = None
    """Which sort of part of a drawing it is, if it is one. These move freely."""
    is_canvas: bool = False
    """Of a drawing that is much of the figure, and of its shapes, which then count as its parts."""


def parts_of(drawing: Drawing, palette: Mapping[str, str], can: Capabilities) -> list[Part]:
    if not (facts := drawing.facts).elements:
        return []
    state, ink = EditState(drawing.description, Names(facts)), Ink(drawing.renders["svg"])
    texts, parts = renamer_of(can).texts(state), []
    canvas = cache(partial(Canvas, state))
    document = document_of(state) if can.has_document else None
    items = {FIGURE_ID: document, **items_of(document)} if document else {}
    least = _CANVAS_SHARE * box_of(state, FIGURE_ID).area if document else 0
    drawings = {each.parent for each in facts.elements if document and shape_of(state, each.id)}
    canvases = {name for name in drawings if name and box_of(state, name).area > least}
    for element in facts.elements:
        is_cell = element.kind == "part" and facts.by_id[element.parent or ""].kind != "drawing"
        if is_cell or element.box is None:
            continue
        own, color = [t for t in texts if t.owner == element.id], element.attributes.get("color")
        part = Part(
            id=element.id,
            kind=element.kind,
            parent=element.parent,
            label=element.label,
            name=called(state, element.id),
            color=palette.get(str(color), str(color)) if color else None,
            box=element.box,
            evidence=element.evidence,
            is_seen=element.id != FIGURE_ID and not is_invisible(element),
            is_canvas=not canvases.isdisjoint((element.id, element.parent)),
            words=ink.words(element.id, own) if document else ink.plot_words(element, own),
        )
        if element.id in items:
            parts.append(_of_diagram(part, items[element.id], facts, ink))
        elif document and (shape := shape_of(state, element.id)):
            parts.append(_of_shape(part, shape, canvas(part.parent), facts, ink))
        else:
            parts.append(_within(part, facts, ink) if document else _of_plot(part, element, ink))
    return parts


def _of_diagram(part: Part, item: Value, facts: Facts, ink: Ink) -> Part:
    role = _ROLES.get(type(item), "leaf")
    cells = (each for each in facts.elements if each.parent == part.id and each.kind == "part")
    shown = facts.by_id[part.id].attributes.get("shown") or ""
    values = item.model_dump(mode="json", by_alias=True, exclude_defaults=True, exclude=_HELD)
    # A tick shows what is drawn, which a class or a group may have decided.
    ticked = {name: True for name in _TICKS if facts.by_id[part.id].attributes.get(name)}
    return replace(
        part,
        role=role,
        values=ticked | values,
        course=ink.course(part.id) if role == "arrow" or part.kind == "zoom" else None,
        cells={each.id: each.box for each in cells if each.box},
        shown=[float(each) for each in str(shown).split()],
    )


def _of_shape(part: Part, shape: survey.Part, canvas: Canvas, facts: Facts, ink: Ink) -> Part:
    element = facts.by_id[part.id]
    is_worded = len(shape.texts) == 1 or shape.sort in ("box", "words")
    texts = inner_texts(element) if is_worded else []
    values: dict[str, JsonValue] = {"label": element.label} if texts else {}
    values["color"] = element.attributes.get("color")
    if shape.sort != "group" and shape.texts and (words := shape.texts[0].inscription):
        values |= {"type_size": words.phrases[0].size or None, "bold": words.phrases[0].bold}
    if shape.sort in ("box", "arrow"):
        values["dashed"] = bool(element.attributes.get("dashed"))
    if shape.sort not in ("words", "arrow"):
        values |= {"width": round(part.box.width, 2), "height": round(part.box.height, 2)}
    return replace(
        part,
        fields=[*values],
        values=values,
        course=path_data(canvas.course_of(shape)) or None,
        words=ink.words(element.parent or "", texts, part.box),
        shape=shape.sort,
    )


def _within(part: Part, facts: Facts, ink: Ink) -> Part:
    """An element of a panel."""
    element, owner = facts.by_id[part.id], facts.by_id[part.id.partition(".")[0]]
    if owner.attributes.get("medium") != "plot":
        texts = inner_texts(element) if part.kind != "part" else []
        fields = ["label"] * bool(texts) + ["color"]
        values: dict[str, JsonValue] = {name: element.attributes.get(name) for name in fields}
        course = ink.course(part.id) if element.is_edge else None
        words = ink.words(part.id, texts)
        return replace(part, fields=fields, values=values, course=course, words=words)
    # A placed plot has lost its ids, so a series is found only by a colour that is its own.
    legends = [each.id for each in facts.elements if each.kind == "panel" and "." not in each.id]
    homes = [n for n in legends if "medium" not in facts.by_id[n].attributes or n == owner.id]
    words = [Words(("label",), part.label, ink.spelling(element, homes))]
    part = _of_plot(replace(part, words=words, is_seen=part.kind != "panel"), element, ink)
    peers = (
        e for e in facts.elements if e.kind == "series" and e.parent == part.parent and e.label
    )
    namesakes = {
        e.label for e in peers if e.attributes.get("color") == element.attributes.get("color")
    }
    if part.kind == "series" and part.color and namesakes <= {part.label}:
        course, area = ink.painted(owner.id, part.color)
        return replace(part, course=course, area=area)
    return part


def _of_plot(part: Part, element: Element, ink: Ink) -> Part:
    """Only what the plot would really change is offered."""
    drawn = element.attributes
    offered = set(drawn)
    if drawn.get("scale") == "categories":
        offered = offered - {"scale"} | {"sort"}
    offered -= {"color"} if not can_be_styled(element) else set()
    offered -= {"label"} if not part.words else set()
    fields = [name for name in FIELDS_BY_KIND[part.kind] if name in offered]
    course, area = ink.marks(element) if part.kind == "series" else (None, None)
    values: dict[str, JsonValue] = {name: drawn.get(name) for name in fields}
    role = "figure" if part.id == FIGURE_ID else "mark"
    return replace(part, role=role, values=values, fields=fields, course=course, area=area)
