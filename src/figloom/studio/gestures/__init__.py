"""What the pointer and the keyboard do to a figure, as patches by id."""

import re
from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from figloom.core.drawing import Drawing
from figloom.core.errors import DescriptionError, InputError
from figloom.core.values import Value
from figloom.ledger.proposal import Claim, Proposal
from figloom.media.capabilities import CAPABILITIES, Capabilities
from figloom.offline.commands.grammar import EditState
from figloom.offline.commands.names import Names
from figloom.project import Conversation, Turn
from figloom.project.turns.feedback import Edit
from figloom.studio.gestures.arranging import Gather, LineUp, Release, Shift, Ungroup
from figloom.studio.gestures.content import Connect, Remove, Retrace, Retype, Reverse, Set, Span
from figloom.studio.gestures.placing import Add, Duplicate, Move

_PATH = re.compile(r"\S*?(\w+)(?:\[\d+\])*(?:\.[a-z]+\[.*\]|\.float)?(?: \(in \S+\))?: ")
_Content = Set | Retype | Connect | Retrace | Reverse | Span | Remove
_Placement = Add | Move | Duplicate | Shift | LineUp | Gather | Ungroup | Release


class GestureOrder(Value):
    kind: Literal["gesture"]
    message: str = Field(max_length=4000)
    """What the page calls it, should it fail."""
    gesture: Annotated[_Content | _Placement, Field(discriminator="verb")]

    async def run(self, talk: Conversation) -> Turn:
        can = CAPABILITIES[talk.medium]
        try:
            return await talk.edit(lambda drawing: list(self._proposals(drawing, can)))
        except DescriptionError as error:
            raise InputError(_without_paths(error.cause), error.remedy) from error

    def _proposals(self, drawing: Drawing, can: Capabilities) -> Iterator[Edit]:
        if not (can.has_document or (can.plots_data and isinstance(self.gesture, Set | Retype))):
            raise InputError(f"That cannot be done to a {can.noun}.")
        if not drawing.facts.by_id.keys() >= set(self.gesture.named()):
            raise InputError("That part is no longer in the figure.")
        for way in self.gesture.ways(EditState(drawing.description, Names(drawing.facts)), can):
            claim = Claim(text=way.message, elements=way.effect.elements, pins=way.effect.pins)
            yield Edit(Proposal(requests=(claim,), patch=way.effect.patch), way.mend)


def _without_paths(cause: str) -> str:
    """The first fault, under its field's name. Whoever drags has never seen the document."""
    _, *faults = cause.splitlines()
    if not faults:
        return cause
    fault = faults[0].strip().replace("Value error, ", "")
    if path := _PATH.match(fault):
        fault = f"{path[1].replace('_', ' ')}: {fault[path.end() :]}"
    return f"{fault[0].upper()}{fault[1:].rstrip('.')}."
