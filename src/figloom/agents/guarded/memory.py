"""What the editor and the critic are told of the paper and of earlier turns."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from textwrap import shorten

from figloom.agents import summarizer
from figloom.agents.briefing.passages import passages
from figloom.agents.briefing.showing import show_brief
from figloom.agents.briefing.turn import TurnContext
from figloom.core.brief import Brief
from figloom.core.drawing import Drawing
from figloom.core.facts import Facts
from figloom.core.prompts import render_prompt
from figloom.core.words import first_few
from figloom.ledger.changes import noticeable, outermost
from figloom.ledger.subjects import is_invisible

RECENT_TURNS = 2
"""Older turns speak through the ledger alone, so that a turn's cost does not grow."""
IDS_OF_A_KIND = 8
RESTORABLE = 8


def background(brief: Brief, topic: str, characters: int, memory: Sequence[str]) -> str:
    source = passages(brief.source, topic, characters)
    return render_prompt(
        "agents/guarded/prompts/background.md",
        brief=show_brief(brief.model_copy(update={"source": source, "abstract": ""})),
        is_abridged=bool(source) and source != brief.source,
        memory=memory,
    )


async def remember(context: TurnContext) -> list[str]:
    """One note for each turn, oldest first. Only a raster figure needs a model to write them."""
    if context.settings.history == "none" or not context.history:
        return []
    turns = (
        context.history if context.settings.history == "full" else context.history[-RECENT_TURNS:]
    )
    if context.start.facts.elements:
        states = pairwise([*(turn.seen.facts for turn in turns), context.start.facts])
        results = [_difference(before, after) for before, after in states]
    else:
        notes = await summarizer.summarize(replace(context, history=turns))
        results = [turn.figure for turn in notes.turns[1:]]
    return [
        f'"{_opening(turn.message)}" Result: {told}'
        for turn, told in zip(turns, results, strict=True)
    ]


def _opening(message: str) -> str:
    """The ledger has the rest."""
    return shorten(message, 120, placeholder=" …") if " " in message[:100] else message[:120]


def _difference(before: Facts, after: Facts) -> str:
    """A small change with its old values, which a change of mind needs. A large one by its ids."""
    changes = outermost(noticeable(before, after), before, after)
    told = [change for change in changes if change.kind != "moved"]
    if not told:
        return "only positions changed" if changes else "nothing changed"
    # The description no longer says what a removed id stood for.
    names = {change: change.name if change.kind == "removed" else change.id for change in told}
    if len(told) <= 4:
        return "; ".join(change.told_of(name) for change, name in names.items())
    by_kind: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for change, name in names.items():
        if not (after.by_id.get(change.id) or before.by_id[change.id]).is_edge:
            by_kind[change.kind][name] = None
    kinds = (
        f"{kind} {', '.join(first_few(list(ids), IDS_OF_A_KIND))}" for kind, ids in by_kind.items()
    )
    return "; ".join(kinds) or "arrows changed"


def departed(context: TurnContext) -> dict[str, Drawing]:
    """The parts that earlier versions had, the last to go first, each with its last version."""
    found: dict[str, Drawing] = {}
    present = context.start.facts.by_id
    for turn in reversed(context.history):
        facts = turn.seen.facts
        gone = {each.id for each in facts.elements if each.id not in present}
        for each in facts.elements:
            around = [name for name in facts.ancestors(each.id) if name in gone]
            follows = not gone.isdisjoint([each.source, each.target]) or not all(
                is_invisible(facts.by_id[name]) for name in around
            )
            is_part = each.kind == "part" or is_invisible(each)
            if each.id in gone and not (follows or is_part):
                found.setdefault(each.id, turn.seen)
    return dict(list(found.items())[:RESTORABLE])
