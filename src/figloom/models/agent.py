"""The user's own agent in place of a model.

A prompt with no reply on record ends the command. Run again, it replays the replies in order.
"""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from figloom.core.errors import ModelError, TaskWaiting
from figloom.core.journal import Journal
from figloom.core.pictures import Picture
from figloom.core.prompts import render_prompt
from figloom.core.usage import Usage
from figloom.models.asking import filled, write_until_valid
from figloom.models.budget import Budget
from figloom.models.dispatching import as_sent, schema_of
from figloom.models.protocol import Place, Prompt, Reply


class AgentModels:
    """A reply is keyed by the replies before it, and not by its prompt.

    A script that jitters its points gives another picture on every run, so no prompt would recur.
    """

    sees = True
    paints = False
    pauses = True

    def __init__(self, place: Place, journal: Journal, max_calls: int) -> None:
        self._place = place
        self._journal = journal
        self._budget = Budget(max_calls, 0)
        self._chain = place.key
        self._last: tuple[str, Prompt] | None = None

    @property
    def usage(self) -> Usage:
        return self._budget.usage

    async def write(self, prompt: Prompt) -> str:
        if prompt.faults and self._last:
            # The same task comes back, as often as it takes, and the bad reply is never replayed.
            key, asked = self._last
            waiting = await self._pause(key, asked, prompt.faults)
            self._journal.forget(key)
            raise waiting
        key = _digest(self._chain, prompt.agent, str(len(prompt.history)))
        async with self._budget.reserved(0):
            call = self._journal.recall(key)
            if call is None:
                raise await self._pause(key, prompt, "")
            self._budget.usage += call.usage
        reply = call.reply.decode()
        self._chain, self._last = _digest(key, reply), (key, prompt)
        return reply

    async def answer(self, prompt: Prompt, form: type[Reply]) -> Reply:
        instructions = render_prompt(
            "models/prompts/schema.md",
            instructions=prompt.instructions,
            schema=schema_of(form),
            is_outline=False,
        )
        prompt = replace(prompt, instructions=instructions)
        return await write_until_valid(self, prompt, partial(filled, form), math.inf)

    async def paint(
        self, agent: str, prompt: str, *, pictures: Sequence[Picture] = (), ratio: str | None = None
    ) -> Picture:
        raise ModelError(
            "This needs an image model, and your agent is none.",
            "Name a provider that has one, such as --model google.",
        )

    def discard(self, prompt: Prompt) -> None:
        """A useless reply was forgotten when it was asked for again."""

    async def _pause(self, key: str, prompt: Prompt, errors: str) -> TaskWaiting:
        return TaskWaiting(self._place.post(key, await as_sent(prompt, sees=True), errors))


def _digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()
