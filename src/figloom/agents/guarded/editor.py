"""The agent that splits a message into requests and changes the description."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from figloom.agents.briefing.comparing import show_both
from figloom.agents.briefing.passages import terms
from figloom.agents.briefing.pins import pin_guide
from figloom.agents.briefing.showing import show_description, tagged
from figloom.agents.briefing.turn import TurnContext
from figloom.agents.grounding import ungrounded
from figloom.agents.guarded.candidate import Candidate
from figloom.agents.guarded.findings import by_id, findings, too_high
from figloom.agents.guarded.layouts import allowed_height, best_layout, ceiling_of
from figloom.agents.guarded.memory import background, departed
from figloom.agents.guarded.proposals import Edit, draw_proposal, read_as
from figloom.core.drawing import Drawing
from figloom.core.errors import DescriptionError
from figloom.core.events import Stage
from figloom.core.facts import NO_FACTS, Facts, Problem
from figloom.core.frozen import frozen
from figloom.core.prompts import render_prompt
from figloom.ledger.audit import Baseline, audit
from figloom.ledger.pins import AttributePin, CountPin, Pin
from figloom.ledger.pins.base import mentions
from figloom.ledger.proposal import Claim
from figloom.ledger.requests import Request, Status
from figloom.ledger.words import BY_ID
from figloom.media.capabilities import CAPABILITIES, Capabilities
from figloom.models.asking import json_in, write_until_valid
from figloom.models.protocol import Part, Prompt

SOURCE_CHARACTERS = 3_000
SOURCE_FOR_A_WORD = 600
WHOLE_SOURCE_CHARACTERS = 40_000
PINS_SPELT_OUT = 3
PROBLEMS_SHOWN = 6


@frozen
class Editor:
    context: TurnContext
    baseline: Baseline
    memory: Sequence[str]

    @property
    def _can(self) -> Capabilities:
        return CAPABILITIES[self.context.medium.name]

    async def edit(self, last: Candidate, round_number: int) -> Candidate:
        """Each call stands alone, so that a late round costs no more than the first."""
        self.context.emit(Stage("editing", round_number))
        # What a vetoed attempt destroyed could not be restored from its own description.
        base = last.base if last.is_rejected else last.drawing
        is_whole = last.proposal.ask

        async def accept(reply: str) -> Candidate | None:
            edit = read_as(Edit, json_in(reply))
            if edit.ask and not is_whole:
                return None
            claims = edit.requests or last.audit.claims
            if not claims:
                raise DescriptionError('The reply lists no "requests".')
            edit = self._continuing(last.proposal, edit, is_whole)
            drawing = await draw_proposal(
                edit, self.context.medium, await self._restored(edit, base)
            )
            examined = partial(self._examined, edit, claims, base)
            if edit.recompose and (drawing is not base or base is self.context.start):
                return await best_layout(examined(drawing), self.context.medium, examined)
            return examined(drawing)

        while True:
            prompt = await self._prompt(last, base, is_whole)
            if candidate := await write_until_valid(self.context.models, prompt, accept):
                return replace(candidate, ungrounded=self._newly_ungrounded(candidate.drawing))
            is_whole = True

    def _continuing(self, last: Edit, edit: Edit, is_whole: bool) -> Edit:
        """A repair need not say again what kind of turn this is."""
        return edit.model_copy(
            update={
                "recompose": self._can.has_document and (edit.recompose or last.recompose),
                "also": (*last.also, *(each for each in edit.also if each not in last.also)),
                "room": edit.room or last.room,
                "still": last.still | edit.still,
                "ask": is_whole,
            }
        )

    async def _restored(self, edit: Edit, base: Drawing) -> Drawing:
        if not edit.restore:
            return base
        from figloom.media.vector.restoring import restoring

        medium, versions, description = self.context.medium, self._departed(), base.description
        for name in edit.restore:
            if name not in versions:
                raise DescriptionError(f'"{name}" is not among the parts that can be restored.')
            if patch := restoring([name], versions[name].description, description):
                description = medium.revise(description, patch)
        return await medium.draw(description, base)

    def _departed(self) -> dict[str, Drawing]:
        return departed(self.context) if self._can.has_document else {}

    def _examined(
        self, edit: Edit, claims: Sequence[Claim], base: Drawing, drawing: Drawing
    ) -> Candidate:
        checked = audit(self.baseline, drawing, claims, recomposed=edit.recompose)
        return Candidate(checked, edit, base, ceiling_of(self.context, edit, drawing))

    async def _prompt(self, last: Candidate, base: Drawing, is_whole: bool) -> Prompt:
        context, medium = self.context, self.context.medium
        is_finishing = last.needs_a_look and base is last.drawing
        instructions = render_prompt(
            "agents/guarded/prompts/editor.md",
            is_finishing=is_finishing,
            is_recomposed=last.proposal.recompose,
            medium=self._can,
            guide=medium.guide() if is_whole else medium.digest(base.facts, context.message),
            patch_guide=medium.patch_guide(NO_FACTS if is_whole else base.facts),
            pin_guide=pin_guide(),
            is_whole=is_whole,
            is_drafted=context.is_drafted,
        )
        found = findings(last)
        if is_finishing and not (is_whole or found):
            setting = background(context.brief, "", 0, ())
        else:
            topic = " ".join([*[context.message] * 4, *found])
            characters = WHOLE_SOURCE_CHARACTERS if is_whole else self._source_needed(instructions)
            setting = background(context.brief, topic, characters, self.memory)
        parts: list[Part] = [setting, self._task(last, base)]
        if context.models.sees and base is last.drawing:
            parts.append(await medium.picture(base))
        elif context.models.sees:
            versions = {"The figure as it stands": base, "Your rejected change": last.drawing}
            parts += await show_both(medium, versions)
        return Prompt("editor", instructions, tuple(parts))

    def _source_needed(self, instructions: str) -> int:
        """Words that the figure or the guide already has, such as colours, call for none of it."""
        context = self.context
        if not self._can.has_document:
            return 3 * SOURCE_CHARACTERS
        known = terms(" ".join([instructions, context.start.description]))
        news = set(terms(context.message)) & set(terms(context.brief.source)) - set(known)
        return min(SOURCE_CHARACTERS, SOURCE_FOR_A_WORD * len(news))

    def _task(self, last: Candidate, base: Drawing) -> str:
        context, medium = self.context, self.context.medium
        return render_prompt(
            "agents/guarded/prompts/editor_task.md",
            guarded=[_line(each) for each in self.baseline.ledger if each.is_guarded],
            unmet=[each for each in self.baseline.ledger if each.status is Status.UNMET],
            description=show_description(base, medium),
            sizes=_sizes(base.facts) if self._can.has_document else "",
            ceiling=round(allowed_height(context)),
            departed=[f"{name} ({was.facts.name(name)})" for name, was in self._departed().items()],
            problems=[by_id(problem) for problem in base.problems[:PROBLEMS_SHOWN]],
            message=tagged("message", context.message),
            selection=context.selection,
            leaving=context.leaving
            and tagged("left", medium.condense(context.leaving.description)),
            attempt=_attempt(last, base),
            was_applied=base is last.drawing,
            findings=[*findings(last), *too_high(last)],
            blemishes=last.blemishes,
            ungrounded=[by_id(problem) for problem in last.ungrounded],
        )

    def _newly_ungrounded(self, drawing: Drawing) -> tuple[Problem, ...]:
        context = self.context
        if not self._can.has_document:
            return ()
        said = [context.message, *(turn.message for turn in context.history)]
        had, has = (
            ungrounded(each.facts, context.brief, said, self.baseline.ledger)
            for each in (context.start, drawing)
        )
        return tuple(problem for problem in has if all(problem.ids != old.ids for old in had))


def _sizes(facts: Facts) -> str:
    """The page and the two levels of groups under it."""
    holders = {element.parent for element in facts.elements if element.kind != "part"}
    return ", ".join(
        f"{each.id} {each.box.width:.0f}×{each.box.height:.0f}"
        for each in facts.elements
        if each.box
        and (each.kind == "figure" or each.id in holders)
        and len(list(facts.ancestors(each.id))) < 3
    )


def _line(request: Request) -> str:
    """Of many pins, those whose values the description shows are named by their ids."""
    plain = [pin for pin in request.pins if _only_keeps(pin) and len(request.pins) > PINS_SPELT_OUT]
    pinned = [pin.in_words(BY_ID) for pin in request.pins if pin not in plain]
    if plain:
        pinned.append(f"these stay, with their labels: {', '.join(sorted(mentions(plain, BY_ID)))}")
    return f'{request.id} "{request.text}"' + (f" [{'; '.join(pinned)}]" if pinned else "")


def _only_keeps(pin: Pin) -> bool:
    if isinstance(pin, AttributePin):
        return (pin.name, pin.relation) == ("label", "is") and isinstance(pin.of, str)
    return isinstance(pin, CountPin) and pin.count == 1 and isinstance(pin.of, str)


def _attempt(last: Candidate, base: Drawing) -> str:
    """The editor's last reply, less the change itself if the description already shows it."""
    if not last.audit.claims:
        return ""
    shown = {"patch", "description", "restore"} if base is last.drawing else set()
    told = last.proposal.model_copy(update={"requests": last.audit.claims})
    unsaid = {name for name, value in told if not value}
    return told.model_dump_json(exclude_unset=True, exclude={"ask", *shown, *unsaid})
