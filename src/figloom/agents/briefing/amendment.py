"""Asking an agent to amend a description, and drawing what it answers."""

import json
from collections.abc import Callable

from pydantic import JsonValue, ValidationError, model_validator

from figloom.core.drawing import Drawing
from figloom.core.errors import DescriptionError
from figloom.core.facts import NO_FACTS
from figloom.core.frozen import frozen
from figloom.core.prompts import render_prompt
from figloom.core.values import Value, faults_of
from figloom.media.capabilities import CAPABILITIES
from figloom.media.protocol import Medium
from figloom.models.asking import json_in, write_until_valid
from figloom.models.protocol import Models, Prompt


class _Reply(Value):
    """The form that `prompts/revision.md` asks for."""

    suggestions: JsonValue = ""
    patch: list[JsonValue] | None = None
    description: JsonValue = None

    @model_validator(mode="after")
    def _says_what_to_do(self) -> "_Reply":
        # Faults listed without a repair must not pass for "no change".
        if not self.model_fields_set & {"patch", "description"}:
            raise ValueError('"patch" or "description" is required')
        if self.patch and self.description is not None:
            raise ValueError('give "patch" or "description", not both')
        return self


@frozen
class Amendment:
    suggestions: str
    drawing: Drawing


def render_for(medium: Medium, path: str, amended: Drawing | None = None, **values: object) -> str:
    """Fill in a template that explains a medium. Whoever amends a figure gets only its digest."""
    return render_prompt(
        path,
        medium=CAPABILITIES[medium.name],
        guide=medium.digest(amended.facts) if amended else medium.guide(),
        patch_guide=medium.patch_guide(amended.facts if amended else NO_FACTS, pins=False),
        **values,
    )


async def amend(
    drawing: Drawing,
    prompt: Prompt,
    medium: Medium,
    models: Models,
    vet: Callable[[Drawing], None] = lambda revised: None,
) -> Amendment | None:
    """The amended figure, or None if the agent says that nothing needs to change.

    A reply that cannot be read, drawn or passed by `vet` goes back with its fault.
    """

    async def accept(text: str) -> Amendment | None:
        try:
            reply = _Reply.model_validate(json_in(text))
        except ValidationError as error:
            raise DescriptionError.listing("The reply is invalid:", faults_of(error)) from error
        if reply.description is not None:
            description = medium.create(_as_text(reply.description))
        elif reply.patch:
            description = medium.revise(drawing.description, reply.patch)
        else:
            return None
        if description.strip() == drawing.description.strip():
            return None
        revised = await medium.draw(description, drawing)
        vet(revised)
        return Amendment(_as_text(reply.suggestions), revised)

    return await write_until_valid(models, prompt, accept)


def _as_text(value: JsonValue) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
