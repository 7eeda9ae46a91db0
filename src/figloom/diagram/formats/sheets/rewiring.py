"""Changes to an export's connectors."""

from collections.abc import Mapping
from functools import cached_property

from figloom.core.frozen import frozen
from figloom.core.geometry import Pair, Rect
from figloom.diagram.formats.sheets.colors import exact_line
from figloom.diagram.formats.sheets.edits import Edits
from figloom.diagram.formats.sheets.matching import Match, is_at, shift_of
from figloom.diagram.formats.sheets.parts import head_fields, line_width, port_fields, waypoints
from figloom.diagram.formats.sheets.restyling import carry_words, differs, note_traits
from figloom.diagram.formats.sheets.sheet import Link, Shape, side_of, touched
from figloom.diagram.spec.document import split_reference
from figloom.diagram.spec.shorthand import JsonObject

_ENDS = ("from", "to")
_REACH = 3.5
_STIRRED = 2.0


@frozen
class Rewiring:
    edits: Edits
    match: Match
    added: Mapping[Shape, str]
    """The id of each new shape."""

    @cached_property
    def _origins(self) -> dict[str, Shape | Link]:
        """What each key of the edited sheet was in the export."""
        shapes = {new.key: old for old, new in self.match.shapes.items()}
        return {**shapes, **{new.key: old for old, new in self.match.links.items()}}

    def _reference(self, key: str | None) -> str | None:
        if (old := self._origins.get(key or "")) is None:
            return next((name for shape, name in self.added.items() if shape.key == key), None)
        name = self.edits.owner(old)
        part = name and isinstance(old, Shape) and self.edits.part_at(name, old.box)
        is_gone = name in self.edits.removed or any(
            o.id == name for o in self.edits.document.overlays
        )
        return None if is_gone else f"{name}.{part}" if part else name

    def _end(self, link: Link, end: int) -> str | None:
        """What it is glued to or, failing that, touches."""
        if glued := self._reference(link.ends[end]):
            return glued
        nodes = [s for s in self.match.edited.seen if self._box(self._reference(s.key))]
        near = touched(link.points[-end], nodes, _REACH)
        return self._reference(near.key) if near else None

    def _box(self, reference: str | None) -> Rect | None:
        return self.edits.places.get(split_reference(reference or "")[0])

    def _port(self, link: Link, end: int, reference: str | None) -> JsonObject:
        point, box = link.points[-end], self._box(reference)
        if box is None or "." in (reference or "") or is_at(point, box.center):
            return {f"{_ENDS[end]}_side": None, f"{_ENDS[end]}_at": None}
        return port_fields(_ENDS[end], link.sides[end] or side_of(point, box), point, box)

    def _shift(self, reference: str | None) -> Pair:
        name = split_reference(reference or "")[0]
        was = self.edits.facts.by_id[name].box if name in self.edits.placed else None
        return shift_of(was, self.edits.places[name]) if was else (0, 0)

    def _way(self, link: Link, ends: list[str | None]) -> JsonObject:
        """Its bends, and any free end."""
        held = next((split_reference(each)[0] for each in ends if each and self._box(each)), None)
        points = link.points[bool(ends[0]) : len(link.points) - bool(ends[1])]
        points = points[1:-1:3] if len(points) > 12 else points
        return {"via": waypoints(points, held, self.edits.places[held].center) if held else []}

    def add(self, link: Link) -> bool:
        """False if it joins nothing."""
        link = link.forwards()
        ends = [self._end(link, end) for end in (0, 1)]
        is_glued = any(map(self._reference, link.ends))
        is_line = not (any(link.heads) or all(ends)) or ends[0] == ends[1]
        if not any(ends) or (is_line and not is_glued):
            return False
        edge = {"id": self.edits.parts.edge_name(ends[0] or "", ends[1] or "")}
        fields = edge | self.edits.parts.edge(link) | dict(zip(_ENDS, ends, strict=True))
        fields |= self._port(link, 0, ends[0]) | self._port(link, 1, ends[1])
        fields |= {} if all(ends) else self._way(link, ends)
        self.edits.additions.append({"op": "add", "edges": [fields]})
        return True

    def carry(self, name: str, old: Link, new: Link) -> None:
        edits = self.edits
        values = edits.values[name]
        carry_words(edits, name, old, new, is_main=True)
        note_traits(edits, name, old, new)
        if differs(old.stroke, new.stroke) and new.stroke:
            values["color"] = exact_line(new.stroke, edits.context.theme)
        elif differs(old.stroke, new.stroke):
            edits.lose("a line without colour", name)
        if old.dashed != new.dashed:
            values["dashed"] = new.dashed
        if abs(old.line_width - new.line_width) > 0.1:
            is_block = "block" in (edits.document.edges_by_id[name].style, new.style)
            values["width"] = line_width(new.line_width / (2 if is_block else 1))
        if old.style != new.style and self.match.edited.keeps_bends:
            values["style"] = new.style
        self._reattach(name, old, new)
        if old.heads == new.heads[::-1] and old.heads[1] and not old.heads[0]:
            fields = edits.fields(name)
            for part in ("", "_side", "_at"):
                values |= {f"from{part}": fields[f"to{part}"], f"to{part}": fields[f"from{part}"]}
            values["via"] = via[::-1] if isinstance(via := fields["via"], list) else None
        elif old.heads != new.heads:
            values |= head_fields(new)

    def _reattach(self, name: str, old: Link, new: Link) -> None:
        edits = self.edits
        edge, values = edits.document.edges_by_id[name], edits.values[name]
        ends = [edge.start, edge.end]
        shifts = [(0.0, 0.0), *map(self._shift, ends)]
        are_still = all(split_reference(each or "")[0] not in edits.placed for each in ends)
        for end, reference in enumerate(ends):
            origin = self._origins.get(new.ends[end] or "")
            is_held = origin is not None and origin.key == old.ends[end]
            is_there = _follows(old.points[-end:][:1], new.points[-end:][:1], shifts)
            is_kept = split_reference(reference or "")[0] not in edits.removed
            if is_kept and is_there and (is_held or not new.ends[end]):
                continue
            if is_held and reference and not (are_still and self.match.edited.keeps_bends):
                continue
            found = reference if is_held and reference else self._end(new, end)
            if found is None and not is_kept:
                return  # It is left dangling, and goes with its node.
            ends[end] = found
            values |= {_ENDS[end]: found} | self._port(new, end, found)
        if not any(ends):
            edits.lose("an arrow that was taken off both its ends", name)
            for key in [key for key in values if key.startswith(_ENDS)]:
                del values[key]
            return
        is_rewired = ends != [edge.start, edge.end]
        is_bent = not _follows(old.points[1:-1], new.points[1:-1], shifts) and not is_rewired
        if is_bent and not (self.match.edited.keeps_bends and are_still):
            edits.rerouted.append(name)
            is_bent = False
        if is_bent or (not all(ends) and values.keys() & _ENDS):
            values |= self._way(new, ends) | {"around": None}
        elif is_rewired:
            values |= {"via": None, "around": None}


def _follows(old: tuple[Pair, ...], new: tuple[Pair, ...], shifts: list[Pair]) -> bool:
    """Whether each point is where it was, or has only gone along with an end."""
    return len(old) == len(new) and all(
        any(is_at((a[0] + x, a[1] + y), b, _STIRRED) for x, y in shifts)
        for a, b in zip(old, new, strict=True)
    )
