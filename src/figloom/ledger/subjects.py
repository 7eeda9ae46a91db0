"""Which elements a pin is about."""

from collections.abc import Iterable, Mapping
from math import isclose

from figloom.core.facts import FIGURE_ID, Element, Facts, Scalar
from figloom.core.values import Value
from figloom.core.words import listed
from figloom.ledger.words import value


class Selector(Value):
    """Every element that matches all that is given, elements added later too."""

    kind: str | None = None
    where: dict[str, Scalar] = {}
    inside: str | None = None
    also: tuple[str, ...] = ()
    """Ids that matched once. They stay covered, so that none escapes by ceasing to match."""
    without: tuple[str, ...] = ()
    """Ids that a later request has released."""

    def matches(self, element: Element, facts: Facts) -> bool:
        if element.id in self.without or element.id == FIGURE_ID:
            return False
        return element.id in self.also or (
            # An empty place is no stand-in for what has left it.
            (self.kind == element.kind or (self.kind is None and element.kind != "spacer"))
            and all(same_value(element.attributes.get(k), v) for k, v in self.where.items())
            and (self.inside is None or self.inside in facts.ancestors(element.id))
        )

    def in_words(self, facts: Facts) -> str:
        words = [f"every {self.kind or 'element'}"]
        words += [f"with {key} {value(wanted)}" for key, wanted in self.where.items()]
        if self.inside:
            words.append(f"in {facts.name(self.inside)}")
        if self.without:
            words.append(f"but {listed(map(facts.name, self.without))}")
        return " ".join(words)


Subject = str | Selector
"""An id or a selector."""


def same_value(one: Scalar, other: Scalar) -> bool:
    """Equality as a reader sees it: unset is false, and spacing and a hex's case do not count."""
    if isinstance(one, str) and isinstance(other, str):
        if one.startswith("#"):
            return one.lower() == other.lower()
        return one.split() == other.split()
    if is_unset(one) or is_unset(other):
        return is_unset(one) and is_unset(other)
    if isinstance(one, int | float) and isinstance(other, int | float):
        return isclose(one, other, rel_tol=1e-3)
    return False


def is_unset(scalar: Scalar) -> bool:
    return scalar is None or scalar is False or scalar == ""


def members(subjects: Iterable[Subject], facts: Facts) -> list[str]:
    """The ids meant. A plain id is listed even if the figure lacks it."""
    found: list[str] = []
    for subject in subjects:
        if isinstance(subject, str):
            found.append(subject)
        else:
            found += [each.id for each in facts.elements if subject.matches(each, facts)]
    return list(dict.fromkeys(found))


def named(facts: Facts, *subjects: Subject) -> str:
    return listed(facts.name(s) if isinstance(s, str) else s.in_words(facts) for s in subjects)


def with_new_ids(subject: Subject, new_ids: Mapping[str, str]) -> Subject:
    if isinstance(subject, str):
        return new_ids.get(subject, subject)
    return subject.model_copy(
        update={
            "inside": subject.inside and new_ids.get(subject.inside, subject.inside),
            "also": tuple(new_ids.get(each, each) for each in subject.also),
            "without": tuple(new_ids.get(each, each) for each in subject.without),
        }
    )


def is_within(element_id: str, outer: str, facts: Facts) -> bool:
    return element_id == outer or outer in facts.ancestors(element_id)


def is_invisible(element: Element) -> bool:
    """A spacer, or a group that only arranges."""
    is_bare_group = element.attributes.get("frame") == "none" and not element.label
    return is_bare_group or element.kind == "spacer"


def edges_between(source: str, target: str, facts: Facts) -> list[Element]:
    """The arrows from one element, or a part of it, to another."""
    return [
        edge
        for edge in facts.edges
        if is_within(edge.source or "", source, facts)
        and is_within(edge.target or "", target, facts)
    ]
