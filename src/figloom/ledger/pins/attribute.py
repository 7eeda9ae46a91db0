"""An element has a value."""

from collections.abc import Sequence
from math import isclose
from typing import ClassVar, Literal

from figloom.core.colors import HUES, is_hex, nearest_hue
from figloom.core.facts import FIGURE_ID, Element, Facts, Scalar
from figloom.core.words import listed
from figloom.ledger.pins.base import TOLERANCE, BasePin, shared
from figloom.ledger.subjects import Subject, is_unset, named, same_value
from figloom.ledger.words import RELATIONS, value

ASPECT_TOLERANCE = 0.05
"""A share. The engine reaches an aspect in steps, by wrapping and spacing."""


def drawn_size(element: Element, name: str) -> float | None:
    """A size as it is drawn, whatever the description wishes for."""
    box = element.box
    if box is None or element.is_edge:
        return None
    if name == "aspect" and element.id == FIGURE_ID and box.height:
        return round(box.width / box.height, 2)
    # The figure's own width is the room that it has on the page.
    sizes = {"height": box.height} | ({} if element.id == FIGURE_ID else {"width": box.width})
    return sizes.get(name)


def _values(element: Element) -> dict[str, Scalar]:
    return {"kind": element.kind, **element.attributes}


class AttributePin(BasePin):
    usage: ClassVar[str] = (
        '`{"pin": "attribute", "of": S, "name": "color", "value": "red"}`; optional `"relation"`: '
        "is_not, contains, at_least, at_most. Measured as drawn: `width` and `height` in points, "
        'the `aspect` of "figure", and an arrow\'s `bends` (0 is straight), `crossings` '
        "and the side that it `passes`"
    )
    is_about_each: ClassVar[bool] = True

    pin: Literal["attribute"] = "attribute"
    of: Subject
    name: str
    value: Scalar
    relation: Literal["is", "is_not", "contains", "at_least", "at_most"] = "is"

    def is_true(self, elements: Sequence[Element], facts: Facts) -> bool:
        size = drawn_size(elements[0], self.name)
        if size is None or not isinstance(self.value, int | float):
            return self.allows(self._found(elements[0]))
        slack = ASPECT_TOLERANCE * self.value if self.name == "aspect" else TOLERANCE
        return self.allows(self.value if isclose(size, self.value, abs_tol=slack) else size)

    def _found(self, element: Element) -> Scalar:
        """A drawn shape whose paint is given outright still has a hue."""
        found = _values(element).get(self.name)
        is_painted = element.kind == "part" and isinstance(found, str) and is_hex(found)
        return nearest_hue(str(found)) if is_painted and self.value in HUES else found

    def allows(self, found: Scalar) -> bool:
        match self.relation:
            case "is":
                return same_value(found, self.value)
            case "is_not":
                return not same_value(found, self.value)
            case "contains":
                return found is not None and str(self.value).casefold() in str(found).casefold()
            case _:
                if not isinstance(found, int | float) or not isinstance(self.value, int | float):
                    return False
                return found >= self.value if self.relation == "at_least" else found <= self.value

    def in_words(self, facts: Facts) -> str:
        relation = RELATIONS[self.relation]
        return f"{named(facts, self.of)}: {self.name} {relation} {value(self.value)}"

    def measured(self, elements: Sequence[Element], facts: Facts) -> str:
        attributes = _values(elements[0])
        if (size := drawn_size(elements[0], self.name)) is not None:
            return f"it is {value(size)}"
        if self.name in attributes:
            return f"it is {value(attributes[self.name])}"
        return f"it has only {listed(sorted(attributes))}"

    def excludes(self, other: BasePin, facts: Facts) -> bool:
        if not isinstance(other, AttributePin) or other.name != self.name:
            return False
        are_bounds = (self.relation, other.relation) == ("at_least", "at_most")
        is_fixed = self.relation == "is" or are_bounds
        return is_fixed and not other.allows(self.value) and shared(self, other, facts) > 0

    @property
    def only_forbids(self) -> bool:
        return self.relation == ("is" if is_unset(self.value) else "is_not")
