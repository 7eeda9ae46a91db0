"""The agent that judges a candidate from its picture. It never sees the description."""

from collections.abc import Sequence
from dataclasses import replace

from figloom.agents.briefing.comparing import show_both
from figloom.agents.briefing.showing import require_reviewable, tagged
from figloom.agents.briefing.turn import TurnContext
from figloom.agents.guarded.candidate import Candidate
from figloom.agents.guarded.memory import background
from figloom.agents.guarded.review import Review
from figloom.core.errors import ModelError, QuotaError
from figloom.core.events import Preview, Stage
from figloom.core.frozen import frozen
from figloom.core.prompts import render_prompt
from figloom.ledger.changes import Change, noticeable, summarize
from figloom.ledger.requests import Proof, Request
from figloom.media.capabilities import CAPABILITIES
from figloom.models.protocol import Part, Prompt

SOURCE_CHARACTERS = 2_000
CHANGES_TOLD = 60
_WORDED = ("label", "note", "text", "above", "below", "left", "right", "cells", "rows", "badge")


@frozen
class Critic:
    context: TurnContext
    memory: Sequence[str]

    async def judge(self, candidate: Candidate, round_number: int) -> Candidate:
        """A failed call leaves the candidate unreviewed, which is never approval."""
        self.context.emit(Stage("reviewing", round_number))
        try:
            prompt = await self._prompt(candidate)
            review = _only_of(
                _to_judge(candidate), await self.context.models.answer(prompt, Review)
            )
            require_reviewable(self.context.medium, self.context.models)
        except QuotaError:
            raise
        except ModelError as error:
            return replace(candidate, failure=error)
        return replace(candidate, review=review)

    async def _prompt(self, candidate: Candidate) -> Prompt:
        context, medium = self.context, self.context.medium
        before, after = context.start.facts, candidate.drawing.facts
        can, changed = CAPABILITIES[medium.name], noticeable(before, after)
        changes = summarize(changed, CHANGES_TOLD)
        checks_content = not can.has_document or any(map(_says_something, changed))
        characters = SOURCE_CHARACTERS if can.has_document else 3 * SOURCE_CHARACTERS
        topic = " ".join([context.message, *changes])
        # The ledger lists what earlier turns asked, so only the last is needed, for "it".
        memory = self.memory if can.is_painted else self.memory[-1:]
        obstacle = candidate.proposal.obstacle
        parts: list[Part] = [
            background(context.brief, topic, characters * checks_content, memory),
            render_prompt(
                "agents/guarded/prompts/critic_task.md",
                message=tagged("message", context.message),
                selection=[before.name(each) for each in context.selection],
                new=candidate.audit.requests,
                earlier=_to_judge(candidate),
                released=[
                    f"{breach.request.id}: {breach.part.in_words(before)}"
                    for breach in candidate.audit.breaches
                ],
                dropped=candidate.dropped,
                obstacle=obstacle and tagged("obstacle", obstacle),
                sees=context.models.sees,
                changes=changes,
                problems=candidate.drawing.problems,
                ungrounded=candidate.ungrounded,
            ),
        ]
        if context.models.sees:
            context.emit(Preview(await medium.picture(candidate.drawing)))
            versions = {"The old figure": context.start, "The new figure": candidate.drawing}
            parts += await show_both(medium, versions)
        instructions = render_prompt(
            "agents/guarded/prompts/critic.md",
            medium=can,
            checks_content=checks_content,
            recomposed=candidate.proposal.recompose,
        )
        return Prompt("turn critic", instructions, tuple(parts))


def _says_something(change: Change) -> bool:
    """Only a change of parts, arrows or words can go against the source."""
    return change.alters_content and (change.kind != "changed" or change.attribute in _WORDED)


def _to_judge(candidate: Candidate) -> list[Request]:
    """Pins alone prove a direct edit, so it is asked about only if it is being overruled."""
    breached = {breach.request.id for breach in candidate.audit.breaches}
    return [
        request
        for request in candidate.audit.baseline.ledger
        if request.is_guarded and (request.proof is not Proof.PINS or request.id in breached)
    ]


def _only_of(asked: Sequence[Request], review: Review) -> Review:
    ids = {request.id for request in asked}
    return review.model_copy(update={"earlier": [e for e in review.earlier if e.id in ids]})
