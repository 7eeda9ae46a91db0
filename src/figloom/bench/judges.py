"""The requirement judge and the quality judge. A reply that is of no use is its own outcome."""

import asyncio
from collections.abc import Awaitable, Container, Iterable
from typing import Literal, TypeVar

from figloom.agents.briefing.showing import require_vision
from figloom.bench.dataset import Item
from figloom.bench.records import Comparison, Dimension, Outcome, Quality, Verdict
from figloom.core.errors import RefusalError, ReplyError
from figloom.core.pictures import Picture
from figloom.core.prompts import render_prompt
from figloom.core.values import Value
from figloom.models.protocol import Models, Part, Prompt, Reply

Result = TypeVar("Result")

ATTEMPTS = 3
NEEDS_SOURCE = {Dimension.FAITHFULNESS, Dimension.CONCISENESS}
NO_PICTURE = "No figure was produced."


class RequirementRuling(Value):
    id: int
    reasoning: str
    satisfied: bool


class RequirementRulings(Value):
    rulings: list[RequirementRuling]


class Preference(Value):
    reasoning: str
    outcome: Literal["Model", "Human", "Both are good", "Both are bad"]


class PlotFaithfulness(Value):
    """The human plot is faithful to its data by definition."""

    reasoning: str
    outcome: Literal["Human", "Both are good"]


def background(item: Item, *, source: bool = True) -> str:
    """What the figure was drawn from."""
    caption = f"<caption>\n{item.visual_intent}\n</caption>"
    return f"<source>\n{item.source}\n</source>\n\n{caption}" if source else caption


async def all_of(calls: Iterable[Awaitable[Result]]) -> list[Result]:
    """Run at once. A failure waits for the others, so that what they paid for is journalled."""
    results: list[Result] = []
    for outcome in await asyncio.gather(*calls, return_exceptions=True):
        if isinstance(outcome, BaseException):
            raise outcome
        results.append(outcome)
    return results


async def look(models: Models, prompt: Prompt, form: type[Reply]) -> Reply:
    """A model that turns out to take no pictures would answer blind, so that is refused."""
    reply = await models.answer(prompt, form)
    require_vision(models, f"The {prompt.agent}")
    return reply


async def judge_requirements(
    models: Models, item: Item, picture: Picture | None
) -> tuple[Verdict, ...]:
    """One verdict for each requirement, matched by id. Those left out are asked for again."""
    if picture is None:
        return tuple(Verdict(status="unsatisfied", reasoning=NO_PICTURE) for _ in item.requirements)
    texts = dict(enumerate((requirement.description for requirement in item.requirements), 1))
    verdicts: dict[int, Verdict] = {}
    failure = "The judge gave no verdict on this requirement."
    for _ in range(ATTEMPTS):
        waiting = {number: text for number, text in texts.items() if number not in verdicts}
        if not waiting:
            break
        try:
            verdicts |= await _rule_on(models, item, picture, waiting)
        except (ReplyError, RefusalError) as error:
            failure = error.cause
            break
    return tuple(verdicts.get(n, Verdict(status="error", reasoning=failure)) for n in texts)


async def _rule_on(
    models: Models, item: Item, picture: Picture, requirements: dict[int, str]
) -> dict[int, Verdict]:
    listing = "\n".join(f"{number}. {text}" for number, text in requirements.items())
    prompt = Prompt(
        "requirement judge",
        render_prompt("bench/prompts/requirement_judge.md"),
        (background(item), f"<requirements>\n{listing}\n</requirements>", "The figure:", picture),
    )
    return verdicts_of((await look(models, prompt, RequirementRulings)).rulings, requirements)


def verdicts_of(rulings: list[RequirementRuling], wanted: Container[int]) -> dict[int, Verdict]:
    """By id. Two rulings on one requirement are none."""
    ids = [ruling.id for ruling in rulings]
    return {
        ruling.id: Verdict(
            status="satisfied" if ruling.satisfied else "unsatisfied", reasoning=ruling.reasoning
        )
        for ruling in rulings
        if ruling.id in wanted and ids.count(ruling.id) == 1
    }


async def judge_quality(
    models: Models, item: Item, human: Picture | None, picture: Picture | None
) -> Quality:
    """Compare with the human figure, in one call for each dimension."""
    if human is None:
        return dict.fromkeys(Dimension, Comparison(outcome=Outcome.NO_REFERENCE))
    if picture is None:
        return dict.fromkeys(Dimension, Comparison(outcome=Outcome.HUMAN, reasoning=NO_PICTURE))
    figures = ("The figure drawn by a human:", human, "The figure drawn by a model:", picture)
    comparisons = await all_of(_compare(models, item, d, figures) for d in Dimension)
    return dict(zip(Dimension, comparisons, strict=True))


async def _compare(
    models: Models, item: Item, dimension: Dimension, figures: tuple[Part, ...]
) -> Comparison:
    prompt = Prompt(
        f"{dimension} judge",
        render_prompt(f"bench/prompts/{dimension}_judge.md", plot=item.is_plot),
        (background(item, source=dimension in NEEDS_SOURCE), *figures),
    )
    reply: Preference | PlotFaithfulness
    try:
        if item.is_plot and dimension is Dimension.FAITHFULNESS:
            reply = await look(models, prompt, PlotFaithfulness)
        else:
            reply = await look(models, prompt, Preference)
    except (ReplyError, RefusalError) as error:
        return Comparison(outcome=Outcome.ERROR, reasoning=error.cause)
    return Comparison(outcome=Outcome(reply.outcome), reasoning=reply.reasoning)
