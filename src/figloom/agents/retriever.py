"""The retriever: which examples the planner learns from."""

import asyncio
import random

from figloom.agents.briefing.showing import show_brief, tagged
from figloom.agents.draft_settings import DraftSettings
from figloom.core.brief import Brief
from figloom.core.errors import InputError, ReplyError
from figloom.core.events import Emit, Notice, Stage
from figloom.core.prompts import render_prompt
from figloom.core.values import Value
from figloom.library import references
from figloom.library.references import Reference
from figloom.library.style_guides import FigureKind
from figloom.models.protocol import Models, Prompt

FROM_A_POOL = 10
FROM_THE_GALLERY = 2
SHORTLIST = 30
_CANDIDATE_CHARACTERS = 300
_TARGET_CHARACTERS = 1_000


class Choice(Value):
    ids: list[str]


async def retrieve(
    brief: Brief, kind: FigureKind, models: Models, settings: DraftSettings, emit: Emit
) -> list[Reference]:
    """The examples for a brief, best first."""
    if settings.retrieval == "none":
        return []
    emit(Stage("retrieving"))
    wanted = FROM_A_POOL if settings.references else FROM_THE_GALLERY
    pool = await asyncio.to_thread(_pool, kind, settings)
    # A benchmark item that is also in the pool would be handed its own answer.
    pool = [reference for reference in pool if reference.source.strip() != brief.source.strip()]
    if settings.retrieval == "manual" or not pool:
        return pool[:wanted]
    if settings.retrieval == "random":
        return random.Random(settings.seed).sample(pool, min(wanted, len(pool)))
    candidates = await asyncio.to_thread(
        references.shortlist, pool, brief.source, brief.intent, SHORTLIST
    )
    if chosen := await _choose(brief, kind, models, candidates, wanted):
        return chosen
    emit(Notice("The retriever named no known example, so the nearest by wording are used."))
    return await asyncio.to_thread(references.shortlist, pool, brief.source, brief.intent, wanted)


def _pool(kind: FigureKind, settings: DraftSettings) -> list[Reference]:
    if settings.references is None:
        return references.built_in_pool(kind)
    file = references.pool_file(settings.references)
    if settings.retrieval != "manual":
        return references.read_pool(file)
    selection = file.with_name(references.SELECTION_FILE)
    if not selection.is_file():
        raise InputError(
            f"Manual retrieval reads {selection}, which does not exist.",
            "List the chosen entries in that file, or use --retrieval auto.",
        )
    return references.read_pool(selection)


async def _choose(
    brief: Brief, kind: FigureKind, models: Models, candidates: list[Reference], wanted: int
) -> list[Reference]:
    listing = "\n".join(map(_listed, candidates))
    target = Brief(source=excerpt(brief.source, _TARGET_CHARACTERS), intent=brief.intent)
    prompt = Prompt(
        "retriever",
        render_prompt(
            "agents/prompts/retriever.md", kind=kind, wanted=min(wanted, len(candidates))
        ),
        (tagged("candidates", listing), "The target:", show_brief(target)),
    )
    try:
        choice = await models.answer(prompt, Choice)
    except ReplyError:
        return []
    by_id = {candidate.id: candidate for candidate in candidates}
    return [by_id[each] for each in dict.fromkeys(choice.ids) if each in by_id][:wanted]


def _listed(candidate: Reference) -> str:
    """A built-in example's caption was written to say what it shows, and needs no source."""
    line = f"id: {candidate.id}\ncaption: {excerpt(candidate.intent, _CANDIDATE_CHARACTERS)}\n"
    if candidate.description:
        return line
    return f"{line}source: {excerpt(candidate.source, _CANDIDATE_CHARACTERS)}\n"


def excerpt(text: str, characters: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= characters else f"{text[:characters]}…"
