"""What all gestures share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Annotated, NamedTuple

from pydantic import Field, JsonValue

from figloom.core.errors import InputError
from figloom.core.facts import Element, Facts
from figloom.core.geometry import Rect
from figloom.core.values import Value
from figloom.core.words import listed
from figloom.ledger.subjects import is_invisible
from figloom.ledger.words import value
from figloom.media.capabilities import Capabilities
from figloom.offline.commands.diagram.shapes import shape_of
from figloom.offline.commands.diagram.state import document_of
from figloom.offline.commands.grammar import EditState, Effect

Distance = Annotated[float, Field(ge=-4000, le=4000)]
_MOST_NAMED = 4
_SORTS = {"arrow": "the arrow", "box": "the box", "shapes": "the shape", "text": "the words"}
"""By the stem of the id that a drawing's part is given if it has no words."""


class Way(NamedTuple):
    message: str
    """The version's message, and the request's text."""
    effect: Effect
    mend: Callable[[Facts], tuple[JsonValue, ...] | None] | None = None
    """Another patch, if the layout did not put things where the gesture meant them."""


class Gesture(Value):
    def named(self) -> Iterable[str]:
        """The ids that must exist."""
        raise NotImplementedError

    def ways(self, state: EditState, can: Capabilities) -> Iterator[Way]:
        """The best first. With no pins, what it changes is pinned."""
        raise NotImplementedError


class OnParts(Gesture):
    ids: tuple[str, ...] = Field(min_length=1)

    def named(self) -> Iterable[str]:
        return self.ids

    def nodes(self, state: EditState, *, or_shapes: bool = False) -> list[str]:
        """In reading order, without those that another of them holds."""
        known, ids = [*document_of(state).parents], set(self.ids)
        known += [name for name in self.ids if or_shapes and shape_of(state, name)]
        if not ids.issubset(known):
            raise InputError("That is for parts and groups, not for arrows or the whole figure.")
        return [n for n in known if n in ids and ids.isdisjoint(state.facts.ancestors(n))]


def setting(ids: str | Sequence[str], **values: JsonValue) -> JsonValue:
    return {"op": "set", "id": ids if isinstance(ids, str) else list(ids), "values": values}


def box_of(state: EditState, name: str) -> Rect:
    return state.facts.by_id[name].box or Rect(0, 0, 0, 0)


def called(state: EditState, *ids: str) -> str:
    if len(ids) > _MOST_NAMED:
        return f"{len(ids)} parts"
    return listed(_called(state, name) for name in ids)


def nickname_of(element: Element) -> str:
    """For one that has no label: its caption or, in a drawing, its sort."""
    if caption := element.attributes.get("above") or element.attributes.get("below"):
        return value(str(caption).replace("**", ""))
    if element.kind == "part":
        own = element.id.rpartition(".")[2]
        return _SORTS.get(own.partition("-")[0]) or value(own)
    return "the drawing" * (element.kind == "drawing")


def _called(state: EditState, name: str) -> str:
    element, known = state.facts.by_id[name], state.facts.name(name)
    if element.kind == "axis":
        return f"the {element.attributes.get('direction')} axis"
    for word, end in (("from", element.source), ("to", element.target)):
        if end in state.facts.by_id and state.facts.name(end) == end:
            known = f"{known} ".replace(f" {word} {end} ", f" {word} {_called(state, end)} ")[:-1]
    if known != name:
        return known
    if nickname := nickname_of(element):
        return nickname
    held = [each.id for each in state.facts.elements if each.parent == name]
    if held and is_invisible(element):
        return called(state, *held)
    return "the group" if "layout" in element.attributes and held else f"the {element.kind}"
