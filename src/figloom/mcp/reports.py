"""What an agent is told of a paper, a figure and a turn."""

from collections.abc import Iterator, Sequence

from figloom.agents.briefing.showing import show_description, tagged
from figloom.core.facts import Problem
from figloom.core.prompts import render_prompt
from figloom.ledger.requests import Request, Status
from figloom.ledger.words import BY_ID
from figloom.media import open_medium
from figloom.media.capabilities import CAPABILITIES
from figloom.project import Conversation, Turn
from figloom.sources.excerpt import Excerpt
from figloom.sources.parts import Paper
from figloom.style.venues import unknown_style_notice


def of_paper(paper: Paper, excerpt: Excerpt) -> str:
    titles = [paper.sections[index].title for index in paper.roots()]
    facts = {
        "Title": paper.title,
        "Abstract": excerpt.abstract,
        "Venue": excerpt.venue or unknown_style_notice(excerpt.unknown_style),
        "Note": excerpt.caveat,
        "Sections given below": "; ".join(excerpt.sections),
        "All sections": "; ".join(filter(None, titles)),
        **{f"Figure {each.label or each.number}": each.caption for each in paper.figures},
        "Caption to draw for": excerpt.intent,
    }
    lines = [f"{name}: {value}" for name, value in facts.items() if value]
    return "\n".join([*lines, "", tagged("source", excerpt.source)])


def of_figure(figure: Conversation, problems: Sequence[Problem]) -> Iterator[str]:
    """The check report and the ledger. A plot's ids are listed, as its script does not say them."""
    current = figure.current
    yield from current.drawing.notes
    yield "\nCheck report:"
    for problem in sorted(problems, key=lambda each: each.severity):
        ids = f" [{', '.join(problem.ids)}]" if problem.ids else ""
        yield f"- {problem.severity}{ids}: {problem.message}"
    if not problems:
        yield "- Code found no fault. Judge the rest from the picture."
    if CAPABILITIES[figure.medium].plots_data:
        yield f"\nIds: {', '.join(current.drawing.facts.by_id)}"
    if current.ledger:
        yield "\nLedger:"
    for request in current.ledger:
        yield f"- {_request(request)}"
        if request.is_guarded:
            yield from (f"    pin: {pin.in_words(BY_ID)}" for pin in request.pins)


def of_history(figure: Conversation) -> Iterator[str]:
    yield "\nVersions:"
    for entry in figure.revisions():
        origin = "draft" if entry.parent is None else f"from {entry.parent}"
        yield f"- {entry.id} ({origin}): {' '.join(entry.message.split())}"
    for each in figure.unfinished():
        yield f"- ({each.state}, made no version): {' '.join(each.message.split())}"
    medium = open_medium(figure.medium, figure.folder, figure.brief)
    yield f"\n{show_description(figure.current.drawing, medium)}"


def of_move(turn: Turn) -> Iterator[str]:
    yield f"Version {turn.revision} is now current."
    yield from _consequences(turn)


def of_turn(turn: Turn) -> Iterator[str]:
    if not has_failed(turn):
        yield f"Applied, as version {turn.revision}."
    elif turn.changes:
        yield f"Only partly applied, as version {turn.revision}."
    else:
        yield f"Rejected. Version {turn.revision} records the message; the figure is unchanged."
    yield from map(_request, turn.requests)
    yield from _consequences(turn)
    if turn.branch is not None:
        yield render_prompt("mcp/prompts/branch.md", turn=turn)


def of_retrying(turn: Turn) -> Iterator[str]:
    if has_failed(turn):
        yield "To try again, call `undo`, and then `revise` with the patch or its pins mended."


def has_failed(turn: Turn) -> bool:
    """An unchecked request is no failure here, since the host's model is the one to judge it."""
    return bool(turn.lost) or any(each.status is Status.UNMET for each in turn.requests)


def _consequences(turn: Turn) -> Iterator[str]:
    yield from (f"Changed: {change}" for change in turn.changes)
    for heading, requests in {
        "overruled": turn.superseded,
        "lost": turn.lost,
        "left behind": turn.left_behind,
    }.items():
        yield from (
            f'Tell the user that {each.id} "{each.text}" is {heading}.' for each in requests
        )
    yield from turn.notes


def _request(request: Request) -> str:
    reason = f" ({request.reason})" if request.reason else ""
    exceptions = "".join(f"; no longer held: {each}" for each in request.exceptions)
    judge = "; you wrote and judged it" if request.by_agent else ""
    return f'{request.id} {request.status}: "{request.text}"{reason}{exceptions}{judge}'
