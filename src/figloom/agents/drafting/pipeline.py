"""The agents in order, for one candidate."""

from dataclasses import replace

from figloom.agents.briefing.job import Job
from figloom.agents.critic import rescue, review
from figloom.agents.drafting.adopting import adopt
from figloom.agents.loop import Result, improve
from figloom.agents.planner import plan_document, plan_prose
from figloom.agents.stylist import restyle_document, restyle_prose
from figloom.agents.visualizer import draw_unplanned, visualize
from figloom.core.drawing import Drawing
from figloom.core.errors import ReplyError
from figloom.core.events import Preview, Stage
from figloom.core.stops import Stop
from figloom.media.capabilities import CAPABILITIES

_UNSTYLED_NOTE = "The stylist gave no usable reply, so the figure has the planner's styling."
_UNREVIEWED_NOTE = "No critic has looked at this figure, because the model takes no pictures."


async def draft_candidate(job: Job, number: int) -> Result[Drawing]:
    if job.original and CAPABILITIES[job.medium.name].is_painted:
        return Result(await adopt(job, job.original), Stop.DONE, 0)
    if not job.settings.has_planner:
        return Result(await draw_unplanned(job), Stop.DONE, 0)
    first_figure = _from_document if CAPABILITIES[job.medium.name].has_document else _from_prose
    first = await first_figure(job, number)
    rounds_left = job.settings.critic_rounds - first.rounds
    if isinstance(first.error, ReplyError):
        return _noting(await _reviewed(job, first.best, rounds_left), _UNSTYLED_NOTE)
    if first.error:
        return first
    result = await _reviewed(job, first.best, rounds_left)
    return replace(result, rounds=first.rounds + result.rounds)


async def _from_document(job: Job, number: int) -> Result[Drawing]:
    planned = await plan_document(job, number)
    # As a step of the loop, a stylist that fails leaves the planner's figure standing.
    styled = await improve(
        planned,
        lambda drawing, _: restyle_document(job, drawing),
        rounds=1 if job.settings.styles_documents else 0,
    )
    return replace(styled, rounds=0)


async def _from_prose(job: Job, number: int) -> Result[Drawing]:
    """Until there is a picture, the critic's rounds go to amending the plan."""
    plan = await plan_prose(job, number)
    if job.settings.has_stylist:
        plan = await restyle_prose(job, plan)
    for used in range(job.settings.critic_rounds):
        try:
            return Result(await visualize(job, plan), Stop.DONE, used)
        except ReplyError as failure:
            job.emit(Stage("reviewing", used + 1))
            plan = await rescue(job, plan, failure)
    return Result(await visualize(job, plan), Stop.DONE, job.settings.critic_rounds)


async def _reviewed(job: Job, drawing: Drawing, rounds: int) -> Result[Drawing]:
    result = Result(drawing, Stop.DONE, 0)
    if not job.settings.critic_rounds:
        return result
    if _can_review(job):
        job.emit(Preview(await job.medium.picture(drawing)))
        result = await review(job, drawing, rounds)
    return result if _can_review(job) else _noting(result, _UNREVIEWED_NOTE)


def _can_review(job: Job) -> bool:
    """The other media have a check report to stand in for the picture."""
    return job.models.sees or not CAPABILITIES[job.medium.name].is_painted


def _noting(result: Result[Drawing], note: str) -> Result[Drawing]:
    return replace(result, best=replace(result.best, notes=(*result.best.notes, note)))
