"""The drafting critic: look at the figure, amend its description, and look again."""

from dataclasses import replace
from functools import partial

from figloom.agents.briefing.amendment import amend, render_for
from figloom.agents.briefing.job import Job
from figloom.agents.briefing.passages import passages
from figloom.agents.briefing.showing import show_brief, show_description, show_drawing, tagged
from figloom.agents.grounding import ungrounded
from figloom.agents.loop import Result, improve
from figloom.agents.structure import require_same_page
from figloom.agents.visualizer import write_prose
from figloom.core.drawing import Drawing
from figloom.core.errors import FigloomError
from figloom.core.events import Preview, Stage
from figloom.core.frozen import frozen
from figloom.core.prompts import render_prompt
from figloom.core.stops import Stop
from figloom.media.capabilities import CAPABILITIES
from figloom.models.protocol import Part, Prompt

_SOURCE_CHARACTERS = 6_000
_FOLLOWUP_CHARACTERS = 1_000
"""Of the source, for a document."""


@frozen
class _Version:
    drawing: Drawing
    round: int = 0
    repairs: str = ""


async def review(job: Job, drawing: Drawing, rounds: int) -> Result[Drawing]:
    """The latest version wins, unless code finds more errors in it than in an earlier one."""

    async def step(latest: _Version, number: int) -> _Version | Stop:
        job.emit(Stage("reviewing", number))
        prompt, vet = await _prompt(job, latest), partial(require_same_page, job.brief, drawing)
        amendment = await amend(latest.drawing, prompt, job.medium, job.models, vet)
        if amendment is None:
            return Stop.DONE
        job.emit(Preview(await job.medium.picture(amendment.drawing)))
        return _Version(amendment.drawing, number, amendment.suggestions)

    result = await improve(
        _Version(drawing),
        step,
        rounds=rounds,
        rank=lambda version: (-len(version.drawing.errors), version.round),
    )
    return Result(result.best.drawing, result.stop, result.rounds, result.error)


async def _prompt(job: Job, latest: _Version) -> Prompt:
    brief = job.brief
    is_followup = latest.round > 0 and not CAPABILITIES[job.medium.name].is_painted
    if CAPABILITIES[job.medium.name].has_document:
        labels = (element.label for element in latest.drawing.facts.elements)
        topic = latest.repairs if is_followup else " ".join([brief.intent, *labels])
        characters = _FOLLOWUP_CHARACTERS if is_followup else _SOURCE_CHARACTERS
        source = passages(brief.source, topic, characters)
        brief = brief.model_copy(update={"source": source, "abstract": ""})
    elif is_followup:
        # The script names the columns that it draws, and code has checked their values.
        brief = brief.model_copy(update={"source": ""})
    parts: list[Part] = [show_brief(brief)]
    if job.original:
        parts += [render_prompt("agents/prompts/critic_original.md"), job.original]
    parts.append(show_description(latest.drawing, job.medium))
    parts += await show_drawing(_traced(job, latest.drawing), job.medium, job.models)
    if is_followup:
        repairs = tagged("repairs", latest.repairs)
        parts.append(render_prompt("agents/prompts/critic_again.md", repairs=repairs))
    instructions = render_for(
        job.medium, "agents/prompts/critic.md", latest.drawing, is_followup=is_followup
    )
    return Prompt("critic", instructions, tuple(parts))


def _traced(job: Job, drawing: Drawing) -> Drawing:
    """The critic hears of what the user would be warned of."""
    if not CAPABILITIES[job.medium.name].has_document or job.original:
        return drawing
    return replace(drawing, problems=(*drawing.problems, *ungrounded(drawing.facts, job.brief, ())))


async def rescue(job: Job, plan: str, failure: FigloomError) -> str:
    """Amend a plan from which no picture came."""
    instructions = render_prompt("agents/prompts/rescue.md", medium=CAPABILITIES[job.medium.name])
    parts = (show_brief(job.brief), tagged("description", plan), tagged("failure", failure.cause))
    return await write_prose(job.models, Prompt("critic", instructions, parts))
