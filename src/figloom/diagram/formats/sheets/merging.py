"""From the edits of an export to a patch, for a document that may have changed since."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from statistics import median

from figloom.core.errors import DescriptionError
from figloom.core.facts import Facts
from figloom.core.geometry import Pair
from figloom.diagram.formats.losses import Losses
from figloom.diagram.formats.sheets.edits import Edits, fields_of
from figloom.diagram.formats.sheets.matching import NEAR, is_at, shift_of
from figloom.diagram.formats.sheets.parts import offset
from figloom.diagram.spec.document import Document, split_reference, walk
from figloom.diagram.spec.patch import MOST_OPERATIONS, apply_patch
from figloom.diagram.spec.shorthand import JsonObject

_MOST_ROUNDS = 4
_TIES = ("from", "to", "via", "anchor", "offset")
_FIELDS = {"offset": "place", "from": "start", "to": "end", "via": "route", "color": "colour"}


def _operations(edits: Edits) -> list[JsonObject]:
    """Arrows are taken off a part before it goes, or they would go with it."""
    kept = (name for name, values in edits.values.items() if values and name not in edits.removed)
    sets = [_setting(name, edits.values[name]) for name in kept]
    removals: list[JsonObject] = [{"op": "remove", "id": name} for name in edits.removed[::-1]]
    return [*edits.additions, *sets, *removals]


def _setting(name: str, values: JsonObject) -> JsonObject:
    return {"op": "set", "id": name, "values": values}


def _patched(document: Document, patch: list[JsonObject], losses: Losses) -> Document:
    """An operation that cannot be applied is reported, and does not hold up the others."""
    try:
        return apply_patch(document, patch)
    except DescriptionError as error:
        if len(patch) > 1:
            half = min(len(patch) // 2, MOST_OPERATIONS)
            return _patched(_patched(document, patch[:half], losses), patch[half:], losses)
        name = _subject(patch[0])
        if patch[0]["op"] != "remove" or fields_of(document, name):
            losses.add(f"the edit of {name} ({error.cause.splitlines()[-1].strip(' -.')})")
        return document


def _subject(operation: JsonObject) -> str:
    listed = operation.get("edges") or operation.get("overlays") or [operation.get("node")]
    new = listed[0] if isinstance(listed, list) else None
    return str((new if isinstance(new, dict) else operation)["id"])


def settle(edits: Edits, draw: Callable[[Document], Facts]) -> Document:
    """The exported document with the edits. Offsets are what it takes to draw it as the file is."""
    for attempt in range(_MOST_ROUNDS + 1):
        document = _patched(edits.document, _operations(edits), Losses())
        if not edits.placed or attempt == _MOST_ROUNDS:
            break
        drawn = draw(document)
        if not (misses := _misses(edits, document, drawn)):
            break
        for name, (x, y) in misses.items():
            across, down = document.nodes[name].offset or (0, 0)
            edits.values[name]["offset"] = offset((across + x, down + y), (0, 0))
            was = edits.document.nodes.get(name)
            is_back = was and is_at((across + x, down + y), was.offset or (0, 0))
            if is_back and "anchor" not in edits.values[name]:
                del edits.values[name]["offset"]
    for name in edits.placed & document.nodes.keys():
        box = drawn.by_id[name].box
        wanted = (edits.values[name].get(key) for key in ("width", "height"))
        if box and any(isinstance(n, float) and box.size(a) > n + 2 for a, n in enumerate(wanted)):
            edits.lose("a size that is too small for what it holds", name)
    return document


def _misses(edits: Edits, document: Document, drawn: Facts) -> dict[str, Pair]:
    """How far each part that was placed by hand, or lies in or by one, is from its place."""
    gaps = {
        name: shift_of(box, edits.places[name])
        for name in document.nodes
        if name in edits.places and (box := drawn.by_id[name].box)
    }

    def carriers(name: str) -> Iterator[str]:
        node = document.nodes[name]
        parent = document.parents.get(name)
        if carrier := split_reference(node.anchor)[0] if node.anchor else parent and parent.id:
            yield carrier
            yield from carriers(carrier)

    held = {name for name in gaps if edits.placed & {name, *carriers(name)}}
    # The page begins where the ink does, so the whole figure may have shifted.
    still = [gaps[name] for name in gaps.keys() - held] or list(gaps.values())[:1] or [(0, 0)]
    page = median(x for x, _ in still), median(y for _, y in still)
    # All else stays too, unless it had to make room for longer words, or closes a hole.
    grown = (box.area > edits.places[n].grown(1).area for n in gaps if (box := drawn.by_id[n].box))
    is_reflowed = any(grown) or any(name in edits.document.nodes for name in edits.removed)
    misses: dict[str, Pair] = {}
    for name in sorted(
        held if is_reflowed else gaps, key=lambda name: (len([*carriers(name)]), name)
    ):
        along = [page, *(misses[each] for each in carriers(name) if each in misses)]
        x, y = (gaps[name][axis] - sum(each[axis] for each in along) for axis in (0, 1))
        if not is_at((x, y), (0, 0), NEAR / 2 if name in held else 2 * NEAR):
            misses[name] = x, y
    return misses


@dataclass
class Rebase:
    """The file's edits win over later turns, except that what those removed stays removed."""

    edits: Edits
    theirs: Document
    """The exported document with the edits."""
    current: Document
    facts: Facts
    """Of the current document."""
    conflicts: list[str] = field(default_factory=list)

    def merged(self) -> Document:
        base, edits = self.edits.document, self.edits
        patch = [each for operation in _operations(edits) for each in self._rebased(operation)]
        result = _patched(self.current, patch, edits.parts.losses)
        removed = (base.nodes[name] for name in edits.removed if name in base.nodes)
        asked = {*edits.removed, *(each.id for node in removed for each in walk(node))}
        for name in sorted(self.current.elements.keys() - result.elements.keys() - asked):
            if name in base.elements:
                edits.lose("what stayed in the file, but went with a removed part", name)
            else:
                self._clash(name, "was added since, and goes with a part that the file removes")
        return result

    def _clash(self, name: str, what: str) -> None:
        facts = self.facts if name in self.facts.by_id else self.edits.facts
        self.conflicts.append(f"{facts.name(name)} {what}")

    def _rebased(self, operation: JsonObject) -> Iterator[JsonObject]:
        name, kind = _subject(operation), operation["op"]
        was, now = fields_of(self.edits.document, name), fields_of(self.current, name)
        if was is not None and now is None:
            if kind != "remove":
                self._clash(name, "was removed since, so its edits in the file are left out")
        elif kind == "remove":
            if was != now:
                self._clash(name, "was changed since, and is removed as in the file")
            yield operation
        elif kind == "set":
            yield from self._set(name, operation["values"], was, now)
        elif was is None and now is not None:  # The same file has added it before.
            wanted = fields_of(self.theirs, name) or now
            yield _setting(name, {k: v for k, v in wanted.items() if v != now.get(k)})
        else:
            yield from self._addition(name, operation)

    def _set(
        self, name: str, values: object, was: JsonObject | None, now: JsonObject | None
    ) -> Iterator[JsonObject]:
        assert isinstance(values, dict)
        wanted = fields_of(self.theirs, name) or {}
        if was is None or now is None:
            if now is not None or not self._lacks(wanted):
                yield _setting(name, values)
            return
        changed = {key: values[key] for key in values if wanted.get(key, ...) != was.get(key)}
        if lacking := self._lacks(changed):
            self._clash(name, f"is not tied to {lacking} as in the file, since that was removed")
            changed = {k: v for k, v in changed.items() if not k.startswith(_TIES)}
        if clashing := [k for k in changed if now.get(k) not in (was.get(k), wanted.get(k))]:
            told = (
                f"{_FIELDS.get(key, key.replace('_', ' '))}{_quoted(now.get(key))}"
                for key in clashing
            )
            self._clash(name, f"takes the file's edit in place of its later {', '.join(told)}")
        elif "offset" in changed and self._was_regrouped(name):
            self._clash(name, "was moved since, and the file's move is added to that")
        if changed:
            yield _setting(name, changed)

    def _was_regrouped(self, name: str) -> bool:
        documents = (self.current, self.edits.document, self.theirs)
        now, *known = (
            group.id if (group := each.parents.get(name)) else None for each in documents
        )
        return now not in known

    def _lacks(self, fields: Mapping[str, object]) -> str:
        """The name of a part that these fields need, and that a later turn removed."""
        gone = self.edits.document.elements.keys() - self.current.elements.keys()
        references = (str(fields.get(key) or "") for key in ("from", "to", "anchor"))
        needed = (split_reference(each)[0] for each in references)
        return next((self.edits.facts.name(name) for name in needed if name in gone), "")

    def _addition(self, name: str, operation: JsonObject) -> Iterator[JsonObject]:
        wanted, node = fields_of(self.theirs, name) or {}, operation.get("node")
        lacking, home = self._lacks(wanted), operation.get("into") or operation.get("after")
        is_homeless = isinstance(home, str) and home not in self.current.nodes
        if lacking and not isinstance(node, dict):
            self.conflicts.append(f"the file's new arrow is left out, since {lacking} was removed")
        elif isinstance(node, dict) and node["kind"] == "spacer" and is_homeless:
            return
        elif isinstance(node, dict) and (lacking or is_homeless):
            box, root = self.edits.places[name], self.current.root.id
            whole = self.facts.by_id[root].box or box
            node = node | {"anchor": root, "offset": offset(box.center, whole.center)}
            self._clash(name, "was added by a part that was removed since, so check its place")
            yield {"op": "insert", "node": node, "into": root}
        else:
            yield operation


def _quoted(value: object) -> str:
    return f' "{" ".join(value.split())}"' if value and isinstance(value, str) else ""


def reserved_ids(base: Document, current: Document, added_before: Collection[str]) -> set[str]:
    """Those that a new part may not take. One that this file added before keeps its id."""
    later = {*current.elements, *(each.id for each in current.rules)} - {*added_before}
    later -= current.edges_by_id.keys()
    return {*base.elements, *(each.id for each in base.rules)} | later
