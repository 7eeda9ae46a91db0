"""Gestures that put parts in a place: adding, moving and duplicating."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, TypeGuard

from pydantic import JsonValue

from figloom.core.errors import InputError
from figloom.core.geometry import Rect, point_on
from figloom.core.values import Value
from figloom.diagram.scene.paths import around
from figloom.diagram.spec.document import Document, Group, Node, split_reference, walk
from figloom.diagram.spec.patch import apply_patch
from figloom.diagram.spec.shorthand import fresh_id
from figloom.ledger.pins import AttributePin, CountPin, EdgePin, InsidePin, Pin
from figloom.ledger.subjects import is_invisible
from figloom.ledger.words import value
from figloom.media.capabilities import Capabilities
from figloom.offline.commands.diagram.places import as_lines, beside
from figloom.offline.commands.diagram.shapes import outermost, shape_of
from figloom.offline.commands.diagram.state import document_of, is_plain_group, new_id
from figloom.offline.commands.grammar import EditState, Effect
from figloom.studio.gestures.drawings import ARROW_ROOM, DRAWABLE, Canvas, naming
from figloom.studio.gestures.gesture import Distance, Gesture, OnParts, Way, box_of, called, setting

ROUTE_HINTS = dict.fromkeys(
    ("from_side", "to_side", "from_at", "to_at", "around", "via", "label_offset")
)
_SIZE_RULES = ("width", "height", "size")
_COPY_STEP = 8
_WAYS = {"left_of": (0, -1), "right_of": (0, 1), "above": (1, -1), "below": (1, 1)}
"""The axis and the sign."""


class Place(Value):
    side: Literal["left_of", "right_of", "above", "below", "into", "instead_of"]
    of: str
    at: tuple[Distance, Distance] | None = None
    """In a drawing, the very point."""

    def told(self, state: EditState, leaving: str = "") -> str:
        words = f"{self.side.replace('_', ' ')} {called(state, self.of)}"
        if self.side == "into":
            return "" if is_invisible(state.facts.by_id[self.of]) else f" {words}"
        if self.side == "instead_of":
            return " to an empty cell"
        frame = _frame_of(state, self.of)
        is_new = frame and leaving and frame != _frame_of(state, leaving)
        return f" into {called(state, frame)}, {words}" if is_new else f" {words}"

    def preparation(self, state: EditState) -> list[JsonValue]:
        """A flow would arrange its children by their arrows, whatever their order."""
        parent = document_of(state).parents.get(self.of)
        is_flow = parent and parent.kind == "flow" and self.side != "into"
        return as_lines(state, parent) if parent and is_flow else []

    def in_drawing(self, state: EditState) -> bool:
        is_drawing = state.facts.by_id[self.of].kind == "drawing"
        return bool(shape_of(state, self.of)) or (is_drawing and self.side == "into")

    def spot(self, canvas: Canvas, width: float, height: float) -> Rect:
        """In a drawing."""
        if self.at:
            return around(*self.at, width, height)
        source = box_of(canvas.state, self.of)
        box = around(*source.center, width, height)
        if self.side not in _WAYS:
            return canvas.clear_spot(box)
        axis, sign = _WAYS[self.side]
        step = sign * ((source.size(axis) + box.size(axis)) / 2 + ARROW_ROOM)
        return canvas.clear_spot(box.moved(point_on(axis, step, 0)), source)

    def in_open_cell(self, state: EditState, leaving: Sequence[str] = ()) -> "Place":
        """Beside a part that hangs under a row is under the row's next part, if that is free."""
        parents = document_of(state).parents
        line = parents.get(self.of)
        if line and line.kind == "grid" and self.side in _WAYS:
            return self._in_grid(state, line)
        outer = line and parents.get(line.id)
        if not (line and outer and self.side in _WAYS and is_plain_group(line)):
            return self
        axis, sign = _WAYS[self.side]
        row = [each for each in outer.children if not each.anchor][::sign]
        if (outer.kind, line.kind) != ("row", "column")[:: 1 - 2 * axis] or line not in row[:-1]:
            return self
        following = row[row.index(line) + 1]
        across, own, other = 1 - axis, box_of(state, self.of), box_of(state, following.id)
        is_after = own[across] >= other[across + 2]
        is_free = is_after or own[across + 2] <= other[across]
        if not is_free or any(each.id in leaving for each in walk(following)):
            return self
        if _is_line(following, line.kind):
            following = following.children[-is_after]
        side = next(s for s, way in _WAYS.items() if way == (across, 1 if is_after else -1))
        return self.model_copy(update={"side": side, "of": following.id})

    def _in_grid(self, state: EditState, grid: Group) -> "Place":
        """The next cell that way, if it is empty."""
        (axis, sign), columns = _WAYS[self.side], grid.columns
        cells = [each.id for each in grid.children if not each.anchor]
        if not columns or self.of not in cells:
            return self
        here = cells.index(self.of)
        there = here + sign * (columns if axis else 1)
        is_next = 0 <= there < len(cells) and (axis or there // columns == here // columns)
        is_empty = is_next and state.facts.by_id[cells[there]].kind == "spacer"
        return Place(side="instead_of", of=cells[there]) if is_empty else self

    def levelling(self, state: EditState, name: str) -> Effect:
        """A rule that puts a new part level with those that already hang under the same row."""
        parents = document_of(state).parents
        if self.side not in _WAYS or not (row := parents.get(self.of)):
            return Effect()
        axis, sign = _WAYS[self.side]
        along, across = ("row", "column")[:: 2 * axis - 1]
        if row.kind == across and is_plain_group(row) and row.children[-(sign > 0)].id == self.of:
            row = parents.get(row.id)
        lines = row.children if row and row.kind == along else ()
        own = box_of(state, self.of)
        gaps = {
            each.id: sign * (box.middle(axis) - own.middle(axis)) - own.size(axis) / 2
            for line in lines
            if _is_line(line, across)
            for each in line.children
            if not (each.anchor or isinstance(each, Group)) and (box := box_of(state, each.id))
        }
        ahead = [each for each, gap in gaps.items() if gap > box_of(state, each).size(axis) / 2]
        if not ahead:
            return Effect()
        rule: JsonValue = {
            "id": new_id(state, f"level {name}"),
            "same": "xy"[axis],
            "of": [min(ahead, key=gaps.__getitem__), name],
        }
        return Effect(({"op": "add", "rules": [rule]},))

    def taking(self, operations: Sequence[dict[str, JsonValue]], ids: Sequence[str]) -> Effect:
        """The first goes to the place, and each other after the one before."""
        side = "into" if self.side == "instead_of" else self.side
        onward = {"into": "after", "above": "below", "below": "below"}.get(self.side, "right_of")
        places = [(side, self.of), *((onward, name) for name in ids[:-1])]
        pairs = zip(operations, places, strict=True)
        patch: list[JsonValue] = [{**one, key: name} for one, (key, name) in pairs]
        return Effect(tuple(patch), tuple(ids))

    def pins(self, state: EditState, ids: Sequence[str]) -> Iterator[tuple[Pin, ...]]:
        """With its side, and then without: a line that is too long breaks."""
        is_into = self.side == "into" and not is_invisible(state.facts.by_id[self.of])
        frame = self.of if is_into else _frame_of(state, self.of)
        inside: list[Pin] = [
            InsidePin(of=name, group=frame) if frame else CountPin(of=name, count=1) for name in ids
        ]
        if self.side not in ("into", "instead_of"):
            yield (*inside, *(beside(name, self.side, self.of) for name in ids))
        yield tuple(inside)


def _is_line(node: Node, kind: str) -> TypeGuard[Group]:
    """Whether it is an unseen row or column that holds something."""
    return (
        isinstance(node, Group)
        and node.kind == kind
        and is_plain_group(node)
        and bool(node.children)
    )


def _frame_of(state: EditState, name: str) -> str:
    facts = state.facts
    return next((n for n in facts.ancestors(name) if not is_invisible(facts.by_id[n])), "")


def _placed(message: str, effect: Effect, pins: Iterable[tuple[Pin, ...]]) -> Iterator[Way]:
    for each in pins:
        yield Way(message, effect + Effect(pins=each))
        for side, order in ((" left of ", " before "), (" right of ", " after ")):
            message = order.join(message.rsplit(side, 1))


class Add(Gesture):
    verb: Literal["add"]
    node: dict[str, JsonValue]
    place: Place
    start: str | None = None
    """An arrow comes to it from this."""
    end: str | None = None
    """An arrow goes from it to this."""
    splits: str | None = None
    """It is put into the course of this arrow."""

    def named(self) -> Iterable[str]:
        return filter(None, (self.place.of, self.start, self.end, self.splits))

    def ways(self, state: EditState, can: Capabilities) -> Iterator[Way]:
        label, kind = str(self.node.get("label") or ""), str(self.node.get("kind", "box"))
        put = self._drawn if self.place.in_drawing(state) else self._put
        effect = put(state, new_id(state, label if label[:1].isalpha() else kind))
        [name] = effect.elements
        effect += naming(state, self.start, self.end) + self._arrows(state, name)
        if label:
            effect += Effect(pins=(AttributePin(of=name, name="label", value=label),))
        article = "" if kind.endswith("s") else "an " if kind[:1] in "aeiou" else "a "
        what = value(label) if label else article + kind
        told = self.place.told(state).replace(" into ", " to ", 1)
        if self.place.in_drawing(state):
            told = f" by {called(state, self.place.of)}" * (self.place.side != "into")
            yield Way(f"Add {what}{told}", effect)
        else:
            yield from _placed(f"Add {what}{told}", effect, self.place.pins(state, [name]))

    def _put(self, state: EditState, name: str) -> Effect:
        insertion: dict[str, JsonValue] = {"op": "insert", "node": self.node | {"id": name}}
        place = self.place.in_open_cell(state)
        effect = Effect(tuple(place.preparation(state))) + place.taking([insertion], [name])
        return effect + place.levelling(state, name)

    def _drawn(self, state: EditState, name: str) -> Effect:
        """What cannot be made of plain shapes floats over the drawing."""
        canvas = Canvas(state, self.place.of)
        spot = self.place.spot(canvas, *canvas.size_for(self.node))
        if self.node.get("kind", "box") in DRAWABLE:
            return canvas.adding(self.node, name, spot)
        whole = box_of(state, canvas.id)
        offset: JsonValue = [round(spot.middle(axis) - whole.middle(axis), 2) for axis in (0, 1)]
        node = self.node | {"id": name, "anchor": canvas.id, "offset": offset}
        return Effect(({"op": "insert", "node": node, "after": canvas.id},), (name,))

    def _arrows(self, state: EditState, name: str) -> Effect:
        start, effect = self.start, Effect()
        if old := document_of(state).edges_by_id.get(self.splits or ""):
            start = old.start
            patch = setting(old.id, **{"from": name}, **ROUTE_HINTS)
            effect = Effect((patch,), (old.id,), (EdgePin(source=name, target=old.target),))
        for one, to in ((start, name), (name, self.end)):
            if one and to:
                edge: JsonValue = {"id": new_id(state, f"{one} to {to}"), "from": one, "to": to}
                pin = EdgePin(source=one, target=to)
                effect += Effect(({"op": "add", "edges": [edge]},), pins=(pin,))
        return effect


class Move(OnParts):
    verb: Literal["move"]
    place: Place

    def named(self) -> Iterable[str]:
        return (*self.ids, self.place.of)

    def ways(self, state: EditState, can: Capabilities) -> Iterator[Way]:
        document, ids, place = document_of(state), self.nodes(state), self.place
        if not set(ids).isdisjoint([place.of, *state.facts.ancestors(place.of)]):
            raise InputError("A part cannot be placed by itself, or by what it holds.")
        # Within a full grid it takes another cell, and the cells between close up.
        grid = document.parents.get(place.of)
        stays = [n for n in ids if document.parents[n] is grid and grid.kind == "grid"]
        is_full = grid and all(each.kind != "spacer" for each in grid.children)
        cell, patch = place.in_open_cell(state, ids), place.preparation(state)
        shuffles = is_full and len(stays) == len(ids) and cell.side in ("left_of", "right_of")
        moves = cell.taking([{"op": "move", "id": name} for name in ids], ids).patch
        if shuffles:
            side = "before" if place.side == "left_of" else "after"
            moves = tuple(
                {"op": "move", "id": name, side: place.of}
                for name in ids[:: 1 if side == "before" else -1]
            )
        patch += [*moves, *unplacing(document, ids)]
        holders = {name for each in ids for name in state.facts.ancestors(each)}
        patch += _without_idle_groups(document, patch, holders - {place.of})
        message = f"Move {called(state, *ids)}{place.told(state, ids[0])}"
        yield from _placed(message, Effect(tuple(patch), tuple(ids)), place.pins(state, ids))


def unplacing(document: Document, ids: Sequence[str]) -> list[JsonValue]:
    """Operations that forget what was said of their old place."""
    patch = [setting(ids, offset=None, anchor=None, at=None)]
    moved = {node.id for name in ids for node in walk(document.nodes[name])}
    for rule in document.rules:
        rest = [name for name in rule.of if split_reference(name)[0] not in moved]
        if rule.same not in _SIZE_RULES and 0 < len(rest) < len(rule.of):
            is_kept = len(rest) > (2 if rule.same.endswith("gap") else 1)
            patch.append(
                setting(rule.id, of=[*rest]) if is_kept else {"op": "remove", "id": rule.id}
            )
    for edge in document.edges:
        if sum(split_reference(end)[0] in moved for end in (edge.source, edge.target)) == 1:
            patch.append(setting(edge.id, **ROUTE_HINTS))
    return patch


def _without_idle_groups(
    document: Document, patch: Sequence[JsonValue], names: set[str]
) -> list[JsonValue]:
    """Operations that dissolve those of the groups that no longer arrange anything."""
    after = apply_patch(document, patch)
    used = {end for edge in after.edges for end in (edge.source, edge.target)}
    used |= {at.of for edge in after.edges for at in edge.via}
    used |= {name for rule in after.rules for name in rule.of}
    used |= {name for overlay in after.overlays for name in overlay.of}
    used |= {after.root.id, *(node.anchor or "" for node in after.nodes.values())}
    gone, operations = set[str](), list[JsonValue]()
    for node in reversed(after.nodes.values()):
        is_bare = node.model_fields_set <= {"id", "kind", "children", "align", "gap"}
        if node.id in names - used and isinstance(node, Group) and is_bare:
            left = sum(child.id not in gone for child in node.children)
            gone |= set() if left else {node.id}
            if left < 2:
                operations.append({"op": "unwrap" if left else "remove", "id": node.id})
    return operations


class Duplicate(OnParts):
    verb: Literal["duplicate"]

    def ways(self, state: EditState, can: Capabilities) -> Iterator[Way]:
        ids = outermost(state, self.nodes(state, or_shapes=True))
        nodes, effect = [name for name in ids if not shape_of(state, name)], Effect()
        for owner in dict.fromkeys(split_reference(name)[0] for name in ids if name not in nodes):
            effect += Canvas(state, owner).copying([n for n in ids if n.startswith(f"{owner}.")])
        yield Way(f"Duplicate {called(state, *ids)}", effect + self._copies(state, nodes))

    def _copies(self, state: EditState, ids: Sequence[str]) -> Effect:
        document, names = document_of(state), dict[str, str]()
        for node in (inner for name in ids for inner in walk(document.nodes[name])):
            names[node.id] = fresh_id(new_id(state, node.id), {*state.facts.by_id, *names.values()})
        patch: list[JsonValue] = []
        is_one_line = len({document.parents[name].id for name in ids}) == 1
        for name in reversed(ids):
            copy = _renamed(_data(document.nodes[name]), names)
            if "anchor" in copy:
                copy["offset"] = [each + _COPY_STEP for each in copy.get("offset", (0, 0))]
            place = {"after": ids[-1] if is_one_line else name}
            if document.parents[name].kind == "grid" and "anchor" not in copy:
                place = {"right_of": name}
            patch.append({"op": "insert", "node": copy, **place})
        edges = [
            _renamed(_data(edge), names)
            for edge in document.edges
            if all(split_reference(end)[0] in names for end in (edge.source, edge.target))
        ]
        patch.append({"op": "add", "edges": [*edges]})
        return Effect(tuple(patch), tuple(names[name] for name in ids))


def _data(item: Value) -> dict[str, Any]:
    return item.model_dump(mode="json", by_alias=True, exclude_defaults=True)


def _renamed(item: dict[str, Any], names: dict[str, str]) -> dict[str, Any]:
    """Under the new ids. An arrow loses its id, and is given one by its ends."""
    copy = {key: each for key, each in item.items() if key != "id" or each in names}
    for key in copy.keys() & {"id", "from", "to", "anchor", "of"}:
        if isinstance(copy[key], str):
            name, dot, part = copy[key].partition(".")
            copy[key] = names.get(name, name) + dot + part
    for key in copy.keys() & {"children", "via"}:
        copy[key] = [_renamed(each, names) for each in copy[key]]
    return copy
