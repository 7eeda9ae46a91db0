"""Gestures that change what a figure says: fields, words, arrows and removals."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import starmap
from typing import Literal

from pydantic import JsonValue

from figloom.core.errors import InputError
from figloom.core.facts import FIGURE_ID, Element, Facts
from figloom.core.geometry import Point, SideName, X, Y
from figloom.core.words import listed
from figloom.diagram.scene.shapes import Segment
from figloom.ledger.pins import AttributePin
from figloom.ledger.subjects import is_invisible
from figloom.ledger.words import value
from figloom.media.capabilities import Capabilities
from figloom.offline.commands.diagram import labels as diagram_labels
from figloom.offline.commands.diagram.arrows import reversal
from figloom.offline.commands.diagram.shapes import shape_of, shifted, sized
from figloom.offline.commands.diagram.state import document_of, emptied, new_id
from figloom.offline.commands.grammar import EditState, Effect
from figloom.offline.commands.plot import labels as plot_labels
from figloom.offline.commands.renaming import DrawnText, Renamer
from figloom.studio.gestures.drawings import Canvas, backwards, naming
from figloom.studio.gestures.gesture import Distance, Gesture, OnParts, Way, box_of, called, setting

_INNER_WORDS = ("label", "note", "text", "above", "below", "left", "right")
_ADJECTIVES = {"width": "wide", "height": "high"}
_ENDS = {"from": "start", "to": "end"}
_UNSEEN = 0.1


def renamer_of(can: Capabilities) -> Renamer:
    return diagram_labels.RENAMER if can.has_document else plot_labels.RENAMER


def inner_texts(element: Element) -> list[DrawnText]:
    """Of an element in a panel, of which only the facts are at hand."""
    names = (name for name in _INNER_WORDS if name in element.attributes)
    return [DrawnText(element.id, (n,), n, str(element.attributes[n] or "")) for n in names]


class Set(OnParts):
    verb: Literal["set"]
    values: dict[str, JsonValue]
    by: tuple[Distance, Distance] | None = None
    """How far the top left corner moves as it is resized. Unless that is said, layout decides."""

    def ways(self, state: EditState, can: Capabilities) -> Iterator[Way]:
        # The figure's classes and macros would be merged with the old ones.
        tables = {name: None for name, each in self.values.items() if isinstance(each, dict)}
        patch = [setting(self.ids, **each) for each in (tables, self.values) if each]
        ends = (str(self.values.get(end) or "") for end in _ENDS)
        effect, sizes = naming(state, *ends) + Effect(tuple(patch), self.ids), self._sizes(state)
        if not sizes:
            yield Way(self._told(state, can), effect)
            return
        mend = None
        if all(shape_of(state, name) for name in self.ids):
            resized = (setting(name, **sized(state, name, sizes, self.by)) for name in self.ids)
            effect = Effect(tuple(resized), self.ids)
        elif self.by and len(self.ids) == 1:
            mend = partial(self._with_far_edges_held, state, effect.patch)
        pins = (AttributePin(of=of, name=n, value=sizes[n]) for of in self.ids for n in sizes)
        told = listed(f"{sizes[name]:g} pt {_ADJECTIVES[name]}" for name in sizes)
        names = called(state, *self.ids)
        yield Way(f"Make {names} {told}", effect + Effect(pins=tuple(pins)), mend)
        yield Way(f"Make {names} as near to {told} as the content allows", effect, mend)

    def _with_far_edges_held(
        self, state: EditState, patch: tuple[JsonValue, ...], drawn: Facts
    ) -> tuple[JsonValue, ...] | None:
        """Layout resizes about the middle. An offset puts the undragged edges back, if it may."""
        [name], step = self.ids, [0.0, 0.0]
        old, new = box_of(state, name), drawn.by_id[name].box
        assert new and self.by
        others = [
            (each.box, box_of(state, each.id))
            for each in drawn.elements
            if each.box and each.parent and each.kind != "part" and not is_invisible(each)
            if name != each.id and name not in drawn.ancestors(each.id)
        ]
        # The page begins at the highest ink, so all of it may have gone down.
        sunk = min((now.top - was.top for now, was in others), key=abs, default=new.top - old.top)
        for axis, side in enumerate(_ADJECTIVES):
            edge = axis + 2 * bool(self.by[axis])
            step[axis] = (old[edge] + axis * sunk - new[edge]) * (side in self.values)
        held, page = new.moved((step[X], step[Y])), box_of(state, FIGURE_ID)
        is_blocked = not page.left <= held.left <= held.right <= page.right or any(
            (box.contains(held), box.overlaps(held)) != (box.contains(new), box.overlaps(new))
            for box, _ in others
        )
        if is_blocked or max(map(abs, step)) < _UNSEEN:
            return None
        return (*patch, setting(name, offset=[*shifted(state, name, (step[X], step[Y]))]))

    def _sizes(self, state: EditState) -> dict[str, float]:
        """The lengths, if it only resizes nodes."""
        sizes = {n: each for n, each in self.values.items() if isinstance(each, int | float)}
        are_nodes = all(state.facts.by_id[name].parent for name in self.ids)
        is_resizing = sizes.keys() == self.values.keys() <= _ADJECTIVES.keys()
        return sizes if are_nodes and is_resizing else {}

    def _told(self, state: EditState, can: Capabilities) -> str:
        names, values = called(state, *self.ids), self.values
        if (end := next(filter(values.get, _ENDS), None)) is not None:
            node = str(values[end])
            node = node if shape_of(state, node) else node.partition(".")[0]
            at = called(state, node) if node in state.facts.by_id else node
            side = f"the {side} of " if (side := str(values.get(f"{end}_side") or "")) else ""
            return f"Make {names} {_ENDS[end]} at {side}{at}"
        for end, verb in _ENDS.items():
            if values.keys() in ({f"{end}_at"}, {f"{end}_side"}):
                return _told_of_end(names, verb, *values.values())
        if "via" in values:
            return f"Reroute {names}"
        if values.keys() == {"color"} and values["color"]:
            return f"Make {names} {values['color']}"
        said = {name.replace("_", " "): each for name, each in values.items() if each is not None}
        if not said:
            return f"Reset the {listed(name.replace('_', ' ') for name in values)} of {names}"
        scalars = [each for each in said.values() if not isinstance(each, list | dict)]
        if len(scalars) < len(said):
            return f"Change the {listed(said)} of {names}"
        if can.has_document and self.ids == (FIGURE_ID,) and "height" in said:
            return f"Make the figure at most {value(scalars[0])} pt high"
        return f"Set the {listed(said)} of {names} to {listed(map(value, scalars))}"


def _told_of_end(names: str, verb: str, place: JsonValue) -> str:
    if isinstance(place, int | float):
        return f"Make {names} {verb} {place:.0%} of the way along its side"
    if isinstance(place, str):
        return f"Make {names} {verb} at the {place}"
    return f"Let the layout choose the {verb} of {names}"


class Retype(Gesture):
    verb: Literal["retype"]
    id: str
    path: tuple[str | int, ...]
    text: str

    def named(self) -> Iterable[str]:
        return [self.id]

    def ways(self, state: EditState, can: Capabilities) -> Iterator[Way]:
        element, is_inner = state.facts.by_id[self.id], "." in self.id
        texts = inner_texts(element) if is_inner else renamer_of(can).texts(state)
        old = next(
            (each for each in texts if (each.owner, each.path) == (self.id, self.path)), None
        )
        if old is None:
            raise InputError("Those words are no longer in the figure.")
        if not self.text and element.kind == "text" and can.has_document and not is_inner:
            yield from Remove(verb="remove", ids=(self.id,)).ways(state, can)
            return
        effect = Effect((setting(self.id, **{str(self.path[0]): self.text}),), (self.id,))
        if not is_inner:
            effect = renamer_of(can).rewrite(state, {old: self.text})
        message = f"Change {value(old.text)} to {value(self.text)}"
        if not self.text:
            message = f"Remove the words {value(old.text)}"
        elif not old.text:
            message = f"Label {called(state, self.id)} {value(self.text)}"
        yield Way(message, effect)
        yield Way(message, Effect(effect.patch, effect.elements))


class Connect(Gesture):
    verb: Literal["connect"]
    start: str
    end: str
    from_side: SideName | None = None

    def named(self) -> Iterable[str]:
        return [self.start, self.end]

    def ways(self, state: EditState, can: Capabilities) -> Iterator[Way]:
        name = new_id(state, f"{self.start} to {self.end}")
        edge: JsonValue = {
            "id": name,
            "from": self.start,
            "to": self.end,
            "from_side": self.from_side,
        }
        message = f"Draw an arrow from {called(state, self.start)} to {called(state, self.end)}"
        effect = Effect(({"op": "add", "edges": [edge]},), (name,))
        yield Way(message, naming(state, self.start, self.end) + effect)


class Retrace(Gesture):
    """Gives a line of a drawing another course."""

    verb: Literal["retrace"]
    id: str
    course: list[tuple[Literal["M", "L", "C"], list[tuple[Distance, Distance]]]]

    def named(self) -> Iterable[str]:
        return [self.id]

    def ways(self, state: EditState, can: Capabilities) -> Iterator[Way]:
        course = (Segment(verb, tuple(starmap(Point, at))) for verb, at in self.course)
        effect = Canvas(state, self.id).retracing(self.id, course)
        for each in (effect, replace(effect, pins=())):
            yield Way(f"Reroute {called(state, self.id)}", each)


class Reverse(OnParts):
    verb: Literal["reverse"]

    def ways(self, state: EditState, can: Capabilities) -> Iterator[Way]:
        effect = sum((self._reversal(state, name) for name in self.ids), Effect())
        if document_of(state).edges_by_id.keys().isdisjoint(self.ids):
            yield Way(f"Reverse {called(state, *self.ids)}", effect)
        yield Way(f"Reverse {called(state, *self.ids)}", replace(effect, pins=()))

    def _reversal(self, state: EditState, name: str) -> Effect:
        if edge := document_of(state).edges_by_id.get(name):
            return Effect((reversal(edge),), (name,))
        shape = shape_of(state, name)
        if not (shape and (course := (canvas := Canvas(state, name)).course_of(shape))):
            raise InputError("Only an arrow can be reversed.")
        return canvas.retracing(name, backwards(course))


class Span(OnParts):
    verb: Literal["span"]
    kind: Literal["brace", "region", "zoom"]

    def ways(self, state: EditState, can: Capabilities) -> Iterator[Way]:
        name = new_id(state, self.kind)
        overlay: JsonValue = {"id": name, "kind": self.kind, "of": list(self.ids)}
        effect = Effect(({"op": "add", "overlays": [overlay]},), (name,))
        yield Way(
            f"Add a {self.kind} to {called(state, *self.ids)}", naming(state, *self.ids) + effect
        )


class Remove(OnParts):
    verb: Literal["remove"]

    def ways(self, state: EditState, can: Capabilities) -> Iterator[Way]:
        document, ancestors = document_of(state), state.facts.ancestors
        ids = [name for name in self.ids if set(self.ids).isdisjoint(ancestors(name))]
        removal: JsonValue = {"op": "remove", "id": list(ids)}
        patch = (removal, *emptied(document, ids, document.root.id))
        if document.root.id in ids:
            patch = (removal,)
        yield Way(f"Remove {called(state, *ids)}", Effect(patch, self.ids))
