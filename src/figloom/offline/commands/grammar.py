"""Forms of words, and the edits that they stand for."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

from pydantic import JsonValue

from figloom.core.facts import Facts
from figloom.core.frozen import frozen
from figloom.ledger.pins import AttributePin, Pin
from figloom.ledger.subjects import members
from figloom.offline.commands.names import Names
from figloom.offline.commands.wording import mask


@frozen
class Effect:
    """What one clause does."""

    patch: tuple[JsonValue, ...] = ()
    elements: tuple[str, ...] = ()
    """The ids that it is about. Unless `focus` is given, "it" in the next clause means these."""
    pins: tuple[Pin, ...] = ()
    focus: tuple[str, ...] | None = None

    def __add__(self, other: "Effect") -> "Effect":
        elements = tuple(dict.fromkeys(self.elements + other.elements))
        return Effect(self.patch + other.patch, elements, self.pins + other.pins, self.focus)


def set_fields(ids: str | Sequence[str], values: Mapping[str, JsonValue]) -> JsonValue:
    """The operation of a patch that gives these values to one element or to several."""
    return {"op": "set", "id": ids if isinstance(ids, str) else [*ids], "values": {**values}}


@frozen
class EditState:
    """The figure as the clauses so far have left it."""

    description: str
    names: Names

    @property
    def facts(self) -> Facts:
        return self.names.facts


@frozen
class Form:
    """`build(state, **slots)` gets each slot's words as typed, and may raise NoCommand."""

    pattern: str
    """A regular expression, ignoring case, with `{slot}`s outside any bracket or alternation."""
    build: Callable[..., Effect]

    def readings(self, clause: str) -> Iterator[dict[str, str]]:
        """Every way in which the clause fits."""
        literals, slots = _parts(self.pattern)
        masked = mask(clause)
        if not slots:
            if _compiled(literals[0]).fullmatch(masked):
                yield {}
        elif opening := _compiled(literals[0]).match(masked):
            for spans in _fill(masked, opening.end(), literals[1:]):
                words = (clause[start:end].strip() for start, end in spans)
                yield dict(zip(slots, words, strict=True))


def with_pinned_attributes(state: EditState, edit: Effect) -> EditState:
    """Take over the values that an edit pins, so that a later clause can use a new label."""
    elements = dict(state.facts.by_id)
    for pin in edit.pins:
        if isinstance(pin, AttributePin) and pin.relation == "is":
            for name in elements.keys() & members([pin.of], state.facts):
                attributes = {**elements[name].attributes, pin.name: pin.value}
                elements[name] = elements[name].model_copy(update={"attributes": attributes})
    if legend := elements.get("legend"):  # A plot's legend lists its series by their labels.
        entries = f", {legend.attributes.get('entries')}, "
        for old in (each for each in state.facts.elements if each.kind == "series"):
            entries = entries.replace(f", {old.label}, ", f", {elements[old.id].label}, ")
        if entries != f", {legend.attributes.get('entries')}, ":
            attributes = {**legend.attributes, "entries": entries[2:-2]}
            elements["legend"] = legend.model_copy(update={"attributes": attributes})
    facts = Facts(elements=tuple(elements.values()))
    return replace(state, names=replace(state.names, facts=facts))


@frozen
class Grammar:
    forms: Sequence[Form]
    examples: Sequence[str]
    """One of each kind of edit. A refusal shows those nearest to the message."""
    nouns: Mapping[str, tuple[str, ...]]
    """As for `Names`."""
    advance: Callable[[EditState, Effect], EditState] = with_pinned_attributes


@cache
def _parts(pattern: str) -> tuple[list[str], list[str]]:
    parts = re.split(r"\{([a-z_]+)\}", pattern)
    literals = [f"(?:{part})".replace(" ?", r"\s*").replace(" ", r"\s+") for part in parts[::2]]
    literals[-1] += r"\Z"
    return literals, parts[1::2]


@cache
def _compiled(literal: str) -> re.Pattern[str]:
    """Only once a clause gets this far: most forms fail at their first word."""
    return re.compile(literal, re.IGNORECASE)


def _fill(masked: str, start: int, literals: Sequence[str]) -> Iterator[list[tuple[int, int]]]:
    following = _compiled(literals[0])
    for end in range(start + 1, len(masked) + 1):
        if masked[end - 1].isspace() or not (literal := following.match(masked, end)):
            continue
        if len(literals) == 1:
            yield [(start, end)]
        else:
            for rest in _fill(masked, literal.end(), literals[1:]):
                yield [(start, end), *rest]
