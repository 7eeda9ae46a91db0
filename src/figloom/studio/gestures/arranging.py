"""Gestures about distances and groups."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from math import dist
from typing import Literal

from pydantic import JsonValue

from figloom.core.errors import InputError
from figloom.core.facts import Facts
from figloom.core.geometry import Pair, Rect
from figloom.core.words import listed
from figloom.diagram.spec.document import Same
from figloom.diagram.spec.edge import Edge
from figloom.ledger.pins import (
    AlignedPin,
    AttributePin,
    GonePin,
    InsidePin,
    Pin,
    SizePin,
    SpacedPin,
)
from figloom.ledger.pins.aligned import Along
from figloom.ledger.subjects import is_invisible
from figloom.ledger.words import value
from figloom.media.capabilities import Capabilities
from figloom.offline.commands.diagram.measures import ruling
from figloom.offline.commands.diagram.shapes import outermost, shifted, sized
from figloom.offline.commands.diagram.state import document_of, emptied, new_id
from figloom.offline.commands.grammar import EditState, Effect
from figloom.studio.gestures.drawings import naming
from figloom.studio.gestures.gesture import Distance, OnParts, Way, box_of, called, setting
from figloom.studio.gestures.placing import ROUTE_HINTS, unplacing

_LINES: dict[str, tuple[int, float, Along]] = {
    "left": (0, 0, "left"),
    "x": (0, 0.5, "column"),
    "right": (0, 1, "right"),
    "top": (1, 0, "top"),
    "y": (1, 0.5, "row"),
    "bottom": (1, 1, "bottom"),
}
"""The axis, how far along a box the line lies, and the pin's word for it."""
_DIMENSIONS: tuple[Literal["width", "height"], ...] = ("width", "height")
_STILL = 0.3
_Plan = tuple[str, Callable[[], Effect], Effect]
"""A message, what makes its rule, and the same by hand with the pins of both."""


def _shifting(state: EditState, steps: Mapping[str, Pair], *pins: Pin) -> Effect:
    patch = []
    for name in dict.fromkeys([*outermost(state, [*steps]), *steps]):
        x, y = steps[name]
        # A shape goes along with the one that it lies on, and needs only the rest of its step.
        carriers = [each for each in steps if name not in outermost(state, [name, each])]
        if carriers:
            along = steps[min(carriers, key=lambda each: box_of(state, each).area)]
            if not any((x := x - along[0], y := y - along[1])):
                continue
        new: list[JsonValue] = [*shifted(state, name, (x, y))]
        patch.append(setting(name, offset=new if any(new) else None))
    return Effect(tuple(patch), tuple(steps), pins)


def _is_kin(state: EditState, name: str, ids: Sequence[str]) -> bool:
    """Whether it holds one of them, or lies in one."""
    ancestors = state.facts.ancestors
    return any(name in ancestors(each) or each in ancestors(name) for each in ids)


def _along(axis: int, length: float) -> Pair:
    return (0, length) if axis else (length, 0)


class Shift(OnParts):
    verb: Literal["shift"]
    by: tuple[Distance, Distance]

    def ways(self, state: EditState, can: Capabilities) -> Iterator[Way]:
        words = (("left", "right"), ("up", "down"))
        pairs = zip(self.by, words, strict=True)
        told = listed(f"{abs(round(by, 1)):g} pt {way[by > 0]}" for by, way in pairs if by)
        edges = document_of(state).edges_by_id
        if all(name in edges and edges[name].label for name in self.ids):
            effect = sum((self._of_label(edges[name]) for name in self.ids), Effect())
            labels = listed(value(edges[name].label) for name in self.ids)
            yield Way(f"Move the label{'s' * (len(self.ids) > 1)} {labels} {told}", effect)
            return
        ids = outermost(state, self.nodes(state, or_shapes=True))
        yield Way(
            f"Move {called(state, *ids)} {told}", _shifting(state, dict.fromkeys(ids, self.by))
        )

    def _of_label(self, edge: Edge) -> Effect:
        old = edge.label_offset or (0, 0)
        new = [round(at + by, 2) for at, by in zip(old, self.by, strict=True)]
        pins = tuple(
            AttributePin(of=edge.id, name=f"label_offset_{axis}", value=at or None)
            for axis, at in zip("xy", new, strict=True)
        )
        patch = setting(edge.id, label_offset=[*new] if any(new) else None)
        return Effect((patch,), (edge.id,), pins)


class LineUp(OnParts):
    """By a rule, which later layouts keep. Where layout cannot meet one, by offsets or lengths."""

    verb: Literal["line_up"]
    same: Same

    def ways(self, state: EditState, can: Capabilities) -> Iterator[Way]:
        nodes, is_gap = self.nodes(state, or_shapes=True), self.same.endswith("gap")
        if len(ids := [name for name in self.ids if name in nodes]) < 2 + is_gap:
            raise InputError(f"That takes {2 + is_gap} parts or more, none inside another.")
        boxes = {name: box_of(state, name) for name in ids}
        plan = self._spaced if is_gap else self._aligned if self.same in _LINES else self._sized
        message, rule, by_hand = plan(state, boxes)

        def mend(drawn: Facts) -> tuple[JsonValue, ...] | None:
            return None if self._spares(boxes, drawn) else by_hand.patch

        document = document_of(state)
        if document.nodes.keys() >= {*ids} and len({*map(document.floating.get, ids)}) == 1:
            yield Way(message, rule() + Effect(pins=by_hand.pins), mend)
        yield Way(message, by_hand)
        if plan == self._sized:
            others = called(state, *ids[1:])
            near = f"as near to the {self.same} of {called(state, ids[0])} as the content allows"
            yield Way(f"Bring {others} {near}", replace(by_hand, pins=()))

    def _spares(self, boxes: dict[str, Rect], drawn: Facts) -> bool:
        """Whether a rule left the ends of a spread where they were, and a model as large."""
        if self.same in _LINES:
            return True
        now = {name: drawn.by_id[name].box or box for name, box in boxes.items()}
        if self.same.endswith("gap"):
            axis = "xy".index(self.same[0])
            old, new = (Rect.around(each.values())[axis::2] for each in (boxes, now))
        else:
            model = next(iter(boxes))
            old, new = (tuple(getattr(e[model], s) for s in self._sides) for e in (boxes, now))
        return dist(old, new) < _STILL

    @property
    def _sides(self) -> list[Literal["width", "height"]]:
        return [each for each in _DIMENSIONS if self.same in (each, "size")]

    def _aligned(self, state: EditState, boxes: dict[str, Rect]) -> _Plan:
        """The first that was selected stays."""
        axis, share, along = _LINES[self.same]
        at = {name: box[axis] + share * box.size(axis) for name, box in boxes.items()}
        ids = list(boxes)
        rivals = [name for name, line in _LINES.items() if line[0] == axis]
        pin = AlignedPin(of=tuple(ids), along=along)
        steps = {name: _along(axis, at[ids[0]] - at[name]) for name in ids}
        how = f"in a {along}" if share == 0.5 else f"at the {along}"
        rule = partial(ruling, state, self.same, ids, rivals=rivals, axis=axis)
        return f"Align {called(state, *ids)} {how}", rule, _shifting(state, steps, pin)

    def _spaced(self, state: EditState, boxes: dict[str, Rect]) -> _Plan:
        axis = "xy".index(self.same[0])
        ids = sorted(boxes, key=lambda name: boxes[name].middle(axis))
        start, end = boxes[ids[0]][axis], boxes[ids[-1]][axis + 2]
        gap = (end - start - sum(box.size(axis) for box in boxes.values())) / (len(ids) - 1)
        if gap < 0:
            raise InputError("The outer two leave no room between them.", "Move them apart first.")
        steps = {}
        for name in ids:
            steps[name] = _along(axis, start - boxes[name][axis])
            start += boxes[name].size(axis) + gap
        # What a rule holds in line with one of them goes along.
        for rule in document_of(state).rules:
            led = [name for name in rule.of if name in boxes]
            if len(led) == 1 and rule.same in _LINES and _LINES[rule.same][0] == axis:
                free = (n for n in rule.of if n in document_of(state).parents and n not in steps)
                steps |= {n: steps[led[0]] for n in free if not _is_kin(state, n, ids)}
        steps = {name: step for name, step in steps.items() if abs(step[axis]) > 0.01}
        pin = SpacedPin(of=tuple(ids), axis="y" if axis else "x")
        by_rule = partial(ruling, state, self.same, ids, axis=axis)
        return f"Space {called(state, *ids)} evenly", by_rule, _shifting(state, steps, pin)

    def _sized(self, state: EditState, boxes: dict[str, Rect]) -> _Plan:
        """The first that was selected is the model."""
        ids, sides = list(boxes), self._sides
        pins = [
            SizePin(of=name, relation="equal", than=ids[0], dimension=side)
            for name in ids[1:]
            for side in sides
        ]
        lengths: dict[str, float] = {side: round(getattr(boxes[ids[0]], side), 2) for side in sides}
        patch = (setting(name, **sized(state, name, lengths)) for name in ids)
        by_hand = Effect(tuple(patch), tuple(ids), tuple(pins))
        message = f"Give {called(state, *ids[1:])} the {self.same} of {called(state, ids[0])}"
        return message, partial(ruling, state, self.same, ids), by_hand


class Gather(OnParts):
    verb: Literal["group"]
    label: str = ""

    def ways(self, state: EditState, can: Capabilities) -> Iterator[Way]:
        document, ids = document_of(state), self.nodes(state, or_shapes=True)
        name = new_id(state, self.label if self.label[:1].isalpha() else "group")
        message = f"Group {called(state, *ids)}" + f" as {value(self.label)}" * bool(self.label)
        members = _whole_lines(state, ids)
        if _are_framed_in_place(state, members):
            region: dict[str, JsonValue] = {"id": name, "kind": "region", "of": [*ids]}
            region |= {"label": self.label, "dashed": False}
            effect = Effect(({"op": "add", "overlays": [region]},), (name,))
            yield Way(message, naming(state, *ids) + effect)
            return
        centres = Rect.bounding(box_of(state, each).center for each in members)
        axis = int(centres.height > centres.width)
        members.sort(key=lambda each: box_of(state, each).middle(axis))
        group: JsonValue = {
            "id": name,
            "kind": "column" if axis else "row",
            "label": self.label,
            "frame": "panel",
        }
        wrapping: JsonValue = {"op": "wrap", "ids": [*members], "group": group}
        # The group stands where the first member was, so what held that one is not left empty.
        patch = (wrapping, *emptied(document, members[1:], document.root.id))
        pins: list[Pin] = [InsidePin(of=each, group=name) for each in ids]
        pins += [AttributePin(of=name, name="label", value=self.label)] * bool(self.label)
        yield Way(message, Effect(patch, (name, *ids), tuple(pins)))


def _are_framed_in_place(state: EditState, members: Sequence[str]) -> bool:
    """Shapes are. So are neighbours from several lines, which a group would pull out of them."""
    document = document_of(state)
    if not document.parents.keys() >= {*members}:
        return True
    if len({document.parents[name].id for name in members}) == 1:
        return False
    frame = Rect.around(box_of(state, name) for name in members)
    others = (n for n in document.nodes if n not in members and not _is_kin(state, n, members))
    seen = (name for name in others if not is_invisible(state.facts.by_id[name]))
    return not any(frame.overlaps(box_of(state, name)) for name in seen)


def _whole_lines(state: EditState, ids: Sequence[str]) -> list[str]:
    """With each unseen row or column in place of its members, if all of them are there."""
    document, members = document_of(state), list(ids)
    for parent in reversed([document.parents[name] for name in document.parents]):
        children = [child.id for child in parent.children if child.kind != "spacer"]
        is_unseen = state.facts.by_id[parent.id].attributes.get("frame") == "none"
        if is_unseen and parent is not document.root and set() < set(children) <= set(members):
            members = [*(each for each in members if each not in children), parent.id]
    return members


class Ungroup(OnParts):
    verb: Literal["ungroup"]

    def ways(self, state: EditState, can: Capabilities) -> Iterator[Way]:
        document, patch, gone = document_of(state), list[JsonValue](), list[str]()
        ends = {end for edge in document.edges for end in (edge.source, edge.target)}
        for name in self.ids:
            if name not in document.parents:  # It is a region.
                patch.append({"op": "remove", "id": name})
                gone.append(name)
            # An unseen group stays wherever the arrangement or an arrow needs it.
            elif document.nodes[name].kind == document.parents[name].kind and name not in ends:
                patch.append({"op": "unwrap", "id": name})
                gone.append(name)
            else:
                marks = ("label", "frame", "note", "icon", "repeat", "badge", "padding")
                patch.append(setting(name, **dict.fromkeys(marks)))
        pins = (GonePin(of=tuple(gone)),) if len(gone) == len(patch) else ()
        yield Way(f"Ungroup {called(state, *self.ids)}", Effect(tuple(patch), self.ids, pins))


class Release(OnParts):
    """Hands place, size and route back to the layout."""

    verb: Literal["release"]

    def ways(self, state: EditState, can: Capabilities) -> Iterator[Way]:
        document = document_of(state)
        nodes = [name for name in self.ids if name in document.nodes]
        edges = [name for name in self.ids if name in document.edges_by_id]
        whole: list[JsonValue] = [rule.id for rule in document.rules if {*rule.of} <= {*nodes}]
        patch = [*unplacing(document, nodes), setting(nodes, width=None, height=None)]
        patch += [setting(edges, **ROUTE_HINTS), {"op": "remove", "id": whole}]
        yield Way(
            f"Let the layout place {called(state, *self.ids)}", Effect(tuple(patch), self.ids)
        )
