"""What is wrong with a candidate, told to an editor by id."""

from figloom.agents.guarded.candidate import Candidate
from figloom.core.facts import Problem
from figloom.ledger.guard import Breach
from figloom.ledger.requests import Proof, Status
from figloom.ledger.words import BY_ID


def findings(candidate: Candidate) -> list[str]:
    """Empty when nothing is left to repair."""
    found = [
        f'It breaks {breach.request.id} "{breach.request.text}", which pins that '
        f"{_missed(breach, candidate)}.{_on_superseding(breach, candidate)}"
        for breach in candidate.final_vetoes
    ]
    found += [f"It loses {each.id}: {each.reason}" for each in candidate.lost]
    found += [
        f'"{request.text}" is unmet: {request.reason}'
        for request in candidate.requests
        if request.status is Status.UNMET
    ]
    found += [f"New check error {by_id(problem)}" for problem in candidate.new_errors]
    found += [f"Not asked for: {change.told_of(change.id)}" for change in candidate.strays]
    return [*found, *critic_remarks(candidate)]


def too_high(candidate: Candidate) -> list[str]:
    if not candidate.excess:
        return []
    height, excess = candidate.drawing.height, candidate.excess
    elements = candidate.drawing.facts.elements
    roots = {each.id for each in elements if each.parent is None}
    parts = [
        f"{e.id} {e.box.width:.0f}×{e.box.height:.0f}"
        for e in elements
        if e.parent in roots and e.box
    ]
    return [
        f"It is {height:.0f} pt high, {excess:.0f} pt too much, even when packed tightly. "
        f"Its parts measure: {', '.join(parts)}. Use empty width, or drop what nobody asked for."
    ]


def _missed(breach: Breach, candidate: Candidate) -> str:
    """The pin by its ids, and then what was measured."""
    facts = candidate.drawing.facts
    measured = breach.part.as_failed(facts).removeprefix(breach.part.in_words(facts))
    return breach.part.in_words(BY_ID) + measured


def _on_superseding(breach: Breach, candidate: Candidate) -> str:
    request = breach.request
    if request.id in candidate.said_to_hold:
        return " The critic does not see it hold."
    if candidate.audit.is_disputed(breach):
        return " The critic does not find that the message overrules it."
    if request.id in candidate.audit.claimed_superseded:
        return " Your claim to supersede it is rejected: no new pin conflicts with it."
    advice = ' If the message takes it back, name that request in "supersedes".'
    stale = ' If the request holds and only this pin is outdated, name it in "still".'
    return advice if request.proof is Proof.PINS else advice + stale


def critic_remarks(candidate: Candidate) -> list[str]:
    if candidate.review is None:
        return []
    remarks = [f"Unfaithful to the source: {fault}" for fault in candidate.review.unfaithful]
    if candidate.review.presentation == "worse":
        remarks.append(" ".join(["It looks worse than before.", *candidate.review.blemishes]))
    return remarks


def by_id(problem: Problem) -> str:
    return f"[{', '.join(problem.ids)}] {problem.message}" if problem.ids else problem.message
