"""An element is in a group, or outside it."""

from collections.abc import Sequence
from typing import ClassVar, Literal

from figloom.core.facts import Element, Facts
from figloom.ledger.pins.base import TOLERANCE, BasePin
from figloom.ledger.subjects import Subject, is_within, named


def _ringed(name: str, facts: Facts) -> list[str]:
    """A region holds its members without being their parent, and a drawn shape what lies on it."""
    holder = facts.by_id.get(name)
    if holder and holder.kind == "part" and holder.box:
        room = holder.box.grown(TOLERANCE)
        return [e.id for e in facts.elements if e is not holder and e.box and room.contains(e.box)]
    return str(holder.attributes["of"]).split() if holder and holder.kind == "region" else []


class InsidePin(BasePin):
    usage: ClassVar[str] = (
        '`{"pin": "inside", "of": S, "group": id}`; `"inside": false` for outside'
    )
    subject_fields: ClassVar[tuple[str, ...]] = ("of", "group")
    is_about_each: ClassVar[bool] = True

    pin: Literal["inside"] = "inside"
    of: Subject
    group: str
    inside: bool = True

    def is_true(self, elements: Sequence[Element], facts: Facts) -> bool:
        holders = list(facts.ancestors(name := elements[0].id))
        is_ringed = not {name, *holders}.isdisjoint(_ringed(self.group, facts))
        return (self.group in holders or is_ringed) == self.inside

    def in_words(self, facts: Facts) -> str:
        where = "inside" if self.inside else "outside"
        return f"{named(facts, self.of)} is {where} {named(facts, self.group)}"

    def excludes(self, other: BasePin, facts: Facts) -> bool:
        if not self.inside or not isinstance(other, InsidePin) or other.of != self.of:
            return False
        if self.group != other.group and any(_ringed(pin.group, facts) for pin in (self, other)):
            return False
        is_nested = is_within(self.group, other.group, facts)
        if other.inside:
            return not is_nested and not is_within(other.group, self.group, facts)
        return is_nested
