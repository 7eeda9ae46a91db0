"""A command's access to its models, and what is done when an answer is of no use."""

import asyncio
import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial

from pydantic import BaseModel

from figloom.core.errors import ModelError, QuotaError, RefusalError, ReplyError
from figloom.core.events import Emit, ignore
from figloom.core.journal import Journal
from figloom.core.pictures import Picture
from figloom.core.usage import Usage
from figloom.models.answers import (
    AccessError,
    Answer,
    Ending,
    PlanError,
    RejectedError,
    UnavailableError,
)
from figloom.models.asking import filled, write_until_valid
from figloom.models.caller import Caller, Errand, Sleep
from figloom.models.catalogue import Choice, Lineup, lineup_of
from figloom.models.dispatching import Dispatcher, schema_of
from figloom.models.keys import key_of
from figloom.models.protocol import Exchange, Gate, Models, Prompt, Reply
from figloom.models.settings import ModelSettings

TRIES_AT_A_FORM = 2
TRIES_WHEN_EMPTY = 3
LEAST_RAISED_TOKEN_CAP = 16_000
MOST_INPUT_PICTURES = 14
WITHOUT_PAINTING = "Or do without an image model: use --medium vector with --image-model offline."


@asynccontextmanager
async def connect(
    settings: ModelSettings,
    *,
    journal: Journal | None = None,
    emit: Emit = ignore,
    gate: Gate | None = None,
    sleep: Sleep = asyncio.sleep,
) -> AsyncIterator[Models]:
    """Open one for each command. It loads and sends nothing until a call has to be paid for."""
    lineup = lineup_of(settings)
    for choice in lineup.choices:
        key_of(choice)  # A missing key is reported before any money is spent.
    dispatcher = Dispatcher(settings.timeout)
    try:
        yield Connection(lineup, Caller(settings, journal, emit, gate, sleep), dispatcher)
    finally:
        await dispatcher.close()


@dataclass(frozen=True)
class Answered:
    prompt: Prompt
    reply: str
    errand: Errand

    def is_step_of(self, prompt: Prompt) -> bool:
        steps = (*self.prompt.history, Exchange(self.prompt.parts, self.reply))
        return self.prompt == prompt or (
            self.prompt.instructions == prompt.instructions
            and prompt.history[: len(steps)] == steps
        )


class Connection:
    pauses = False

    def __init__(self, lineup: Lineup, caller: Caller, dispatcher: Dispatcher) -> None:
        self._lineup = lineup
        self._caller = caller
        self._dispatcher = dispatcher
        self._writer = lineup.text
        self._answered: list[Answered] = []

    @property
    def sees(self) -> bool:
        return self._writer.traits.vision

    @property
    def paints(self) -> bool:
        return self._lineup.image is not None

    @property
    def usage(self) -> Usage:
        return self._caller.usage

    async def write(self, prompt: Prompt) -> str:
        return await self._text(prompt, None)

    async def answer(self, prompt: Prompt, form: type[Reply]) -> Reply:
        write = partial(self._text, form=form)
        return await write_until_valid(self, prompt, partial(filled, form), TRIES_AT_A_FORM, write)

    def discard(self, prompt: Prompt) -> None:
        for answered in self._answered:
            if answered.is_step_of(prompt):
                self._caller.forget(answered.errand)

    async def paint(
        self, agent: str, prompt: str, *, pictures: Sequence[Picture] = (), ratio: str | None = None
    ) -> Picture:
        painter = self._lineup.image
        if painter is None:
            raise ModelError(
                "This needs an image model, and none is set.",
                "Name one with --image-model, such as --image-model google.",
            )
        if len(pictures) > MOST_INPUT_PICTURES:
            raise ModelError(f"An image model takes at most {MOST_INPUT_PICTURES} pictures.")
        errand = self._caller.errand(agent, (prompt, *pictures), str(painter), ratio or "")
        prepare = partial(self._dispatcher.image, painter, prompt, pictures, ratio)
        try:
            for _ in range(TRIES_WHEN_EMPTY):
                answer = await self._caller.call(errand, prepare)
                if answer.ending is not Ending.EMPTY:
                    break
        except PlanError as error:
            # Not a QuotaError, which would end a vector figure for the sake of one picture slot.
            raise AccessError(error.cause, f"Enable billing. {WITHOUT_PAINTING}") from None
        except QuotaError as error:
            raise QuotaError(error.cause, f"{error.remedy} {WITHOUT_PAINTING}") from None
        if answer.ending is Ending.COMPLETE:
            return Picture(answer.data)
        if answer.ending is Ending.UNKNOWN:
            unreadable = _unreadable_image(painter, answer)
            self._caller.bar(painter, unreadable)
            raise unreadable
        self._caller.forget(errand)
        if answer.ending is Ending.REFUSED:
            raise _refusal(painter, answer, "Reword the request, or try another --image-model.")
        raise ReplyError(
            f"{painter} sent no picture in {TRIES_WHEN_EMPTY} tries: {answer.text}",
            "Reword the request, or try another --image-model.",
        )

    async def _text(self, prompt: Prompt, form: type[BaseModel] | None) -> str:
        # The key names the first choice whoever answers, so that a fallback's reply is recalled.
        context = (str(self._lineup.text), schema_of(form) if form else "")
        errand = self._caller.errand(prompt.agent, prompt.whole, *context)
        try:
            reply = await self._from_any_writer(errand, prompt, form)
        except (RefusalError, ReplyError):
            self._caller.forget(errand)
            raise
        self._answered.append(Answered(prompt, reply, errand))
        return reply

    async def _from_any_writer(
        self, errand: Errand, prompt: Prompt, form: type[BaseModel] | None
    ) -> str:
        writer, fallback = self._writer, self._lineup.fallback
        try:
            return await self._from(writer, errand, prompt, form)
        except (RefusalError, UnavailableError) as error:
            if fallback is None or writer is fallback:
                raise
            # Later calls show the same paper to the same service, so the switch is for good.
            self._writer = fallback
            self._caller.tell_once(f"{error.cause} Going on with {fallback}.")
        return await self._from(fallback, errand, prompt, form)

    async def _from(
        self, writer: Choice, errand: Errand, prompt: Prompt, form: type[BaseModel] | None
    ) -> str:
        max_tokens, empty_replies = writer.traits.max_tokens, 0
        while True:
            answer = await self._ask(writer, errand, prompt, form, max_tokens)
            match answer.ending:
                case Ending.COMPLETE:
                    return answer.text
                case Ending.REFUSED:
                    raise _refusal(writer, answer, "Name another model with --fallback-model.")
                case Ending.TRUNCATED if max_tokens is None:
                    max_tokens = max(2 * answer.usage.output_tokens, LEAST_RAISED_TOKEN_CAP)
                case Ending.TRUNCATED:
                    raise _cut_off(writer)
                case _:
                    empty_replies += 1
                    if empty_replies == TRIES_WHEN_EMPTY:
                        raise ReplyError(
                            f"{writer} sent an empty reply {TRIES_WHEN_EMPTY} times.",
                            "Run the command again, or choose another model.",
                        )

    async def _ask(
        self,
        writer: Choice,
        errand: Errand,
        prompt: Prompt,
        form: type[BaseModel] | None,
        max_tokens: int | None,
    ) -> Answer:
        if not writer.traits.vision:
            self._caller.tell_once(
                f"{writer} does not take pictures. It works from the text and the check report, "
                "so look over the figure yourself."
            )
        prepare = partial(self._dispatcher.text, writer, prompt, form, max_tokens)
        try:
            return await self._caller.call(errand, prepare)
        except RejectedError:
            if max_tokens == writer.traits.max_tokens:
                raise
            raise _cut_off(writer) from None  # The raised cap is more than the model allows.


def _refusal(choice: Choice, answer: Answer, remedy: str) -> RefusalError:
    return RefusalError(
        f"{choice} refused the request ({answer.text}).",
        f"Harmless research can set off a provider's filter. {remedy}",
    )


def _cut_off(choice: Choice) -> ReplyError:
    return ReplyError(
        f"The reply of {choice} was cut off at its token limit.",
        "Ask for a simpler figure, or choose a model that allows longer replies.",
    )


def _unreadable_image(choice: Choice, answer: Answer) -> ModelError:
    with tempfile.NamedTemporaryFile(prefix="figloom-reply-", suffix=".txt", delete=False) as file:
        file.write(answer.data)
    return ModelError(
        f"{choice} answered in a shape that figloom cannot read a picture from.",
        f"The reply is saved in {file.name} and will not be paid for again. "
        "Have the server send base64, or try another --image-model.",
    )
