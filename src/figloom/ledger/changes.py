"""The exact difference between two drawings' facts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from typing import Literal

from figloom.core.facts import FIGURE_ID, Element, Facts, Scalar
from figloom.core.frozen import frozen
from figloom.core.geometry import Rect
from figloom.core.words import listed
from figloom.ledger.subjects import is_invisible, same_value
from figloom.ledger.words import value

NOTICEABLE_SHIFT = 2.0
"""In points at print size."""
ROUTE_MEASURES = ("bends", "crossings", "passes", "leaves_by", "arrives_by")
CONSEQUENCES = ("type_size", "entries", "length", "line_width", "straight", *ROUTE_MEASURES)
"""Attributes that the engine works out from the rest of the figure."""
_REPORTED_LATELY = (
    *("highlight", "layers", "looks", "columns", "crossed", "of", "legend_of", "levels", "ports"),
    *("corner", "icon", "note", "plain", "border", "align"),
)
"""Older stored facts lack these on some kinds, whatever their figure showed."""
_ON_UNLESS_DENIED = ("bold", "border")
"""Unset, these are the theme's or the picture's to decide, which is not the same as false."""
_WAYS = {"offset_x": ("left", "right"), "offset_y": ("up", "down")}


@frozen
class Change:
    kind: Literal["added", "removed", "changed", "rewired", "regrouped", "reordered", "moved"]
    id: str
    name: str
    """The element, as the user would call it."""
    attribute: str = ""
    before: Scalar = None
    after: Scalar = None
    way: str = ""
    """Into or out of which frame it went."""

    @property
    def alters_content(self) -> bool:
        """Content or style, as opposed to position."""
        return self.kind not in ("moved", "regrouped", "reordered")

    def __str__(self) -> str:
        return self.told_of(self.name)

    def told_of(self, name: str) -> str:
        match self.kind:
            case "changed" if ways := _WAYS.get(self.attribute.removeprefix("label_")):
                step = float(self.after or 0) - float(self.before or 0)
                what = name if self.attribute in _WAYS else f"the label of {name}"
                return f"moved {what} {abs(round(step, 1)):g} pt {ways[step > 0]}"
            case "changed" if self.attribute == "markup":
                return f"edited {name}"
            case "changed":
                return f"{name}: {self.attribute} {value(self.before)} → {value(self.after)}"
            case "rewired":
                return f"{name} became {self.after}"
            case "regrouped" if self.way:
                return f"moved {name} {self.way}"
            case _:
                return f"{self.kind} {name}"


def compare(before: Facts, after: Facts) -> list[Change]:
    changes = [
        Change("removed", old.id, before.name(old.id))
        for old in before.elements
        if old.id not in after.by_id
    ]
    reordered = _reordered(before, after)
    for new in after.elements:
        if old := before.by_id.get(new.id):
            if _content(old) != _content(new):
                changes += _differences(old, new, before, after)
            changes += _displacement(old, new, before.name(old.id), new.id in reordered)
        else:
            changes.append(Change("added", new.id, after.name(new.id)))
    # The ids of a drawing's unnamed parts shift when it is redrawn. Its markup speaks for them.
    named = {name for facts in (before, after) for name in facts.by_id.keys() - facts.unnamed}
    return [change for change in changes if change.id in named]


def _content(element: Element) -> tuple[object, ...]:
    return element.kind, element.attributes, element.source, element.target


def _differences(old: Element, new: Element, before: Facts, after: Facts) -> Iterator[Change]:
    name = before.name(old.id)
    # A group's kind is told by its layout.
    if old.kind != new.kind and "layout" not in old.attributes.keys() & new.attributes.keys():
        yield Change("changed", new.id, name, "kind", old.kind, new.kind)
    for key in {**old.attributes, **new.attributes}:
        was, now = old.attributes.get(key), new.attributes.get(key)
        # An arrow's facts list all its fields, so one that is missing was not yet reported.
        is_reported = key in old.attributes or not (old.is_edge or key in _REPORTED_LATELY)
        is_denial = key in _ON_UNLESS_DENIED and {was, now} == {None, False}
        is_denial = is_denial and key in old.attributes.keys() & new.attributes.keys()
        if is_reported and key not in CONSEQUENCES and (is_denial or not same_value(was, now)):
            yield Change("changed", new.id, name, key, was, now)
    if (old.source, old.target) != (new.source, new.target):
        yield Change("rewired", new.id, name, after=after.name(new.id))


def _displacement(old: Element, new: Element, name: str, is_reordered: bool) -> Iterator[Change]:
    if old.parent != new.parent:
        yield Change("regrouped", new.id, name, before=old.parent, after=new.parent)
    elif is_reordered:
        yield Change("reordered", new.id, name)
    elif new.is_edge:
        measures = old.attributes.keys() & new.attributes.keys() & set(ROUTE_MEASURES)
        if any(old.attributes[each] != new.attributes[each] for each in measures):
            yield Change("moved", new.id, name)
    elif old.box and new.box and _shift(old.box, new.box) > NOTICEABLE_SHIFT:
        yield Change("moved", new.id, name)


def _shift(old: Rect, new: Rect) -> float:
    return max(abs(one - other) for one, other in zip(old, new, strict=True))


def _reordered(before: Facts, after: Facts) -> set[str]:
    """The fewest elements that must have changed places with others of their group."""
    lines: dict[str, tuple[list[str], list[str]]] = {}
    for index, (facts, other) in enumerate(((before, after), (after, before))):
        for element in facts.elements:
            twin = other.by_id.get(element.id)
            is_named = element.id not in before.unnamed and element.id not in after.unnamed
            if element.parent and twin and twin.parent == element.parent and is_named:
                lines.setdefault(element.parent, ([], []))[index].append(element.id)
    found: set[str] = set()
    for was, now in lines.values():
        if was != now:
            runs = SequenceMatcher(None, was, now, autojunk=False).get_matching_blocks()
            found |= set(was) - {each for run in runs for each in was[run.a : run.a + run.size]}
    return found


def outermost(changes: Sequence[Change], before: Facts, after: Facts) -> list[Change]:
    """Without the changes that a part only shares with the element around it."""
    # A group that is put around old elements, or taken from around them, hides nothing.
    wrappers = {
        outer
        for kept in before.by_id.keys() & after.by_id.keys()
        for outer in (*before.ancestors(kept), *after.ancestors(kept))
    }
    made = {
        (change.id, change.kind, change.attribute, change.after)
        for change in changes
        if change.kind not in ("added", "removed") or change.id not in wrappers
    }
    return [
        change
        for change in changes
        if not any(
            (outer, change.kind, change.attribute, change.after) in made
            for outer in (before if change.kind == "removed" else after).ancestors(change.id)
        )
    ]


def noticeable(before: Facts, after: Facts) -> list[Change]:
    """The changes as a reader would tell them, who cannot see the groups that only arrange."""
    seen = []
    changes = compare(before, after)
    redrawn = {change.id for change in changes if change.attribute == "kind"}
    # A row with a part put under it is a grid, which nobody sees.
    either = before.by_id | after.by_id
    respaced = {
        either[change.id].parent for change in changes if either[change.id].kind == "spacer"
    }
    for change in changes:
        # A new kind brings its own attributes and takes the old ones away.
        if change.id in redrawn and change.attribute and None in (change.before, change.after):
            continue
        if change.attribute in _WAYS and not (change.before or change.after):
            continue
        element = after.by_id.get(change.id) or before.by_id[change.id]
        if change.attribute == "layout" and change.id in respaced:
            continue
        if change.attribute == "columns" and _has_other_members(change.id, before, after):
            continue  # The grid has made room for a part, or closed up.
        if change.kind != "changed" and (is_invisible(element) or element.id == FIGURE_ID):
            continue
        seen.append(_as_seen(change, before, after) if change.kind == "regrouped" else change)
    if not any(change.alters_content for change in seen):
        seen += _reworded_legends(before, after)
    return outermost([*seen, *lost_words(before, after)], before, after)


def _has_other_members(group: str, *both: Facts) -> bool:
    was, now = ({e.id for e in f.elements if e.parent == group and e.kind != "part"} for f in both)
    return was != now


def lost_words(before: Facts, after: Facts) -> list[Change]:
    """A drawing's unnamed parts have no ids to compare, so their words are looked for."""
    kept = {word for element in after.elements for word in _words_of(element)}
    named = after.by_id.keys() - after.unnamed
    lost = {
        words: Change("removed", each.id, before.name(each.id))
        for each in before.elements
        if each.id in before.unnamed and each.id not in named
        if not kept.issuperset(words := _words_of(each))
    }
    return list(lost.values())


def _words_of(element: Element) -> tuple[str, ...]:
    """Without lone digits, and without markup, which may colour half a word."""
    plain = re.sub(r"\{[#\w-]+\||[}*]", "", element.label.casefold())
    return tuple(re.findall(r"[^\W\d_]+|\d[\d.]*\d", plain))


def _reworded_legends(before: Facts, after: Facts) -> Iterator[Change]:
    """Entries usually follow from another change. Where there is none, they are the change."""
    for name in sorted(before.by_id.keys() & after.by_id.keys()):
        was, now = (facts.by_id[name].attributes.get("entries") for facts in (before, after))
        if was and now and sorted(str(was)) != sorted(str(now)):
            yield Change("changed", name, after.name(name), "entries", was, now)


def _as_seen(change: Change, before: Facts, after: Facts) -> Change:
    was, now = _frames(change.id, before), _frames(change.id, after)
    if was == now:
        return replace(change, kind="moved", before=None, after=None)
    # A frame that is put around it, or taken away, has not moved it.
    ways = [f"out of {before.name(n)}" for n in was if n not in now and n in after.by_id][-1:]
    ways += [f"into {after.name(n)}" for n in now if n not in was and n in before.by_id][:1]
    return replace(change, way=" and ".join(ways))


def _frames(element_id: str, facts: Facts) -> list[str]:
    around = (facts.by_id.get(outer) for outer in facts.ancestors(element_id))
    return [outer.id for outer in around if outer and not is_invisible(outer)]


def summarize(changes: Sequence[Change], most: int = 12) -> list[str]:
    """Lines for a reader: the changes of content, then one line for all that moved."""
    lines = [str(change) for change in changes if change.way]
    lines += [str(change) for change in changes if change.alters_content]
    if len(lines) > most:
        lines[most:] = [f"and {len(lines) - most} more changes"]
    moved = [change.name for change in changes if not (change.alters_content or change.way)]
    if len(moved) > 4:
        moved[3:] = [f"{len(moved) - 3} others"]
    return [*lines, f"moved or resized: {listed(moved)}"] if moved else lines
