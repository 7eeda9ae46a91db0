"""What gestures do within a drawing, where parts have coordinates and no place in a line."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise, product
from math import hypot
from statistics import median_low
from typing import cast, get_args
from xml.etree import ElementTree

from fontTools.misc.transform import Identity, Transform
from pydantic import JsonValue

from figloom.core.errors import InputError
from figloom.core.facts import FIGURE_ID
from figloom.core.geometry import Pair, Rect
from figloom.diagram.artwork.editing import copy_of, with_elements
from figloom.diagram.artwork.survey import Part, Survey, survey_of
from figloom.diagram.scene.outlines import detail, outline
from figloom.diagram.scene.paths import around, flattened, points_of, transformed
from figloom.diagram.scene.shapes import Body, BodyShape, Segment, Style
from figloom.diagram.scene.tracing import way_of
from figloom.diagram.spec.document import split_reference
from figloom.diagram.spec.shorthand import fresh_id
from figloom.ledger.pins import AttributePin
from figloom.offline.commands.diagram.shapes import scale_of, shape_of
from figloom.offline.commands.diagram.state import document_of, new_id
from figloom.offline.commands.grammar import EditState, Effect
from figloom.studio.gestures.gesture import box_of, setting

ARROW_ROOM = 18
DRAWABLE = ("box", "text", "op")
_ROOMS = {"diamond": (1.5, 1.6), "cylinder": (1, 1.6), "trapezoid-right": (1, 1.6)}
"""How much wider and higher than a plain box a shape must be for the same words."""
_CLEARANCE, _SEARCH_STEP, _SEARCH_REACH = 3, 4, 240
_USUAL_TYPE, _ADVANCE, _LEADING, _PADDING = 8.0, 0.56, 1.2, 5


class Canvas:
    """The drawing that a shape lies in."""

    def __init__(self, state: EditState, name: str) -> None:
        self.state, self.id = state, split_reference(name)[0]
        self.markup: str = getattr(document_of(state).nodes.get(self.id), "markup", "")
        self.survey: Survey = survey_of(self.markup)
        if not self.survey.parts:
            raise InputError("That can be done only in a drawing.")
        # Words are measured by a guess, and a head widens an arrow, so a box is the best mark.
        mark, part = min(self.survey.parts.items(), key=lambda each: each[1].sort != "box")
        (x, y), (from_x, from_y) = box_of(state, f"{self.id}.{mark}").center, part.box.center
        place = Identity.translate(x, y).scale(scale_of(state, self.id))
        self.to_page: Transform = place.translate(-from_x, -from_y)

    def course_of(self, shape: Part) -> tuple[Segment, ...]:
        """On the page. Empty unless it is one line."""
        first = shape.pieces[0]
        is_line = first.is_line and len(shape.pieces) == 1
        return transformed(first.path.segments, self.to_page) if first.path and is_line else ()

    def retracing(self, name: str, course: Iterable[Segment]) -> Effect:
        """It pins the way that an arrow takes. Its very points move with its boxes."""
        line = transformed(course, self.to_page.inverse())
        is_arrow = "leaves_by" in self.state.facts.by_id[name].attributes
        way = way_of(points_of(line)) if is_arrow and line else {}
        pins = tuple(AttributePin(of=name, name=key, value=side) for key, side in way.items())
        return Effect((setting(name, course=path_data(line)),), (name,), pins)

    def size_for(self, node: Mapping[str, JsonValue]) -> Pair:
        lines = str(node.get("label") or "").split("\n")
        if node.get("kind") == "op":
            return 1.5 * self._type_size, 1.5 * self._type_size
        width, height = _ADVANCE * max(map(len, lines)), _LEADING * len(lines)
        room = 2 * _PADDING * (node.get("kind") != "text")
        across, down = _ROOMS.get(str(node.get("shape")), (1, 1))
        return across * (width * self._type_size + room), down * (height * self._type_size + room)

    def adding(self, node: Mapping[str, JsonValue], stem: str, box: Rect) -> Effect:
        """A box, words or an operator, in the theme's paint and the drawing's size of type."""
        label, kind = str(node.get("label") or ""), node.get("kind", "box")
        name = self._new_name(stem)
        box = Rect.bounding(self.to_page.inverse().transformPoints([box[:2], box[2:]]))
        words = _element("text", x=box.center_x, y=box.center_y, font_size=self._type_size)
        words.attrib |= {"text-anchor": "middle", "dominant-baseline": "middle"}
        words.text, elements = label, [words] * bool(label)
        if kind != "text":
            elements[:0] = _body("ellipse" if kind == "op" else node.get("shape"), box)
        elif not label:
            raise InputError("A text needs words.")
        for element in elements:
            element.set("id" if element is elements[0] else "part", name)
        return self._with(elements, [name])

    def copying(self, ids: Sequence[str]) -> Effect:
        names: dict[str, str] = {}
        for old in (split_reference(name)[1] or "" for name in ids):
            names[old] = self._new_name(old, *names.values())
        box = Rect.around(box_of(self.state, name) for name in ids)
        spot = self.clear_spot(box.moved((box.width + 2 * _CLEARANCE, 0)), box)
        step = self.to_page.inverse().transformVector((spot.left - box.left, spot.top - box.top))
        return self._with([copy_of(self.markup, names, step)], names.values())

    def clear_spot(self, wanted: Rect, source: Rect | None = None) -> Rect:
        """The nearest where a box covers nothing. It may lie in the frames around its source."""
        page, whole = box_of(self.state, FIGURE_ID), box_of(self.state, self.id)
        frames, solids = list[Rect](), list[Rect]()
        for box in self._inked():
            is_frame = source and box.contains(source) and box.area > 1.5 * source.area
            (frames if is_frame else solids).append(box)
        steps = range(-_SEARCH_REACH, _SEARCH_REACH + 1, _SEARCH_STEP)
        # To stay in line with its source is worth some way.
        for step in sorted(product(steps, steps), key=lambda s: hypot(*s) * (1 + all(s))):
            spot = wanted.moved(step)
            room = spot.grown(_CLEARANCE)
            is_clear = page.left <= spot.left <= spot.right <= page.right
            is_clear = is_clear and not any(map(room.overlaps, solids))
            if is_clear and all(each.contains(room) or not each.overlaps(room) for each in frames):
                return spot
        return around(whole.center_x, whole.bottom + wanted.height, wanted.width, wanted.height)

    def _inked(self) -> Iterator[Rect]:
        """On the page. The box around a bent line would be mostly empty."""
        for piece in self.survey.pieces:
            lines = [[piece.box[:2], piece.box[2:]]]
            if piece.path and piece.is_line:
                lines = flattened(piece.path.segments, 3)
            for line in map(self.to_page.transformPoints, lines):
                yield from (Rect.bounding(ends).grown(0.1) for ends in pairwise(line))

    @property
    def _type_size(self) -> float:
        texts = (piece.inscription for piece in self.survey.pieces)
        sizes = [each.phrases[0].size or _USUAL_TYPE for each in texts if each]
        return median_low(sizes or [_USUAL_TYPE])

    def _new_name(self, words: str, *also_taken: str) -> str:
        given = (each.get("id", "") for each in self.survey.root.iter())
        return fresh_id(new_id(self.state, words), {*given, *self.survey.parts, *also_taken})

    def _with(self, elements: Sequence[ElementTree.Element], names: Iterable[str]) -> Effect:
        patch = setting(self.id, markup=with_elements(self.markup, elements))
        return Effect((patch,), tuple(f"{self.id}.{name}" for name in names))


def naming(state: EditState, *ids: str | None) -> Effect:
    """Writes the ids of those that are shapes into the markup, so that arrows may end on them."""
    shapes = [name for name in ids if name and shape_of(state, name)]
    return Effect((setting(shapes),) if shapes else ())


def backwards(course: Sequence[Segment]) -> list[Segment]:
    points = iter([point for _, each in course for point in each][::-1])
    steps = [course[0], *course[:0:-1]]
    return [Segment(verb, tuple(next(points) for _ in each)) for verb, each in steps]


def path_data(course: Iterable[Segment]) -> str:
    return "".join(verb + " ".join(f"{x:.2f} {y:.2f}" for x, y in at) for verb, at in course)


def _body(shape: JsonValue, box: Rect) -> Iterator[ElementTree.Element]:
    if shape not in get_args(BodyShape):
        x, y, width, height = box.corner_and_size
        yield _element("rect", x=x, y=y, width=width, height=height, rx=3)
        return
    body = Body(cast(BodyShape, shape), box, Style())
    yield ElementTree.Element("path", d=path_data(outline(body)))
    if lines := detail(body):
        yield ElementTree.Element("path", d=path_data(lines), fill="none")


def _element(tag: str, **lengths: float) -> ElementTree.Element:
    values = {name.replace("_", "-"): f"{round(each, 2):g}" for name, each in lengths.items()}
    return ElementTree.Element(tag, values)
