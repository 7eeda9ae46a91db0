"""Which candidate a turn ends with. The starting figure competes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from figloom.agents.guarded.candidate import Candidate
from figloom.agents.guarded.findings import critic_remarks
from figloom.agents.guarded.proposals import Edit
from figloom.core.stops import Stop
from figloom.core.words import abridged, listed
from figloom.ledger.audit import Baseline, audit
from figloom.ledger.conclusion import Conclusion
from figloom.ledger.requests import Request, Status

PRESENTATION = {"better": 1, "same": 0, "worse": -1}
NAMES_TOLD = 12


class Rank(NamedTuple):
    """Compared field by field, and higher is better."""

    unvetoed: bool
    kept: int
    """Minus the number of requests lost."""
    met: float
    """A share, so that splitting a message finely gains nothing."""
    unchecked: float
    faithful: bool
    sound: int
    """Minus the number of check errors."""
    in_scope: int
    presentation: int
    partly_met: float
    confirms_start: bool
    """It shows that the message was already true."""
    achieves: bool
    """Craft is no reason to take an attempt that does nothing for the message."""
    fits: float
    unblemished: int
    tidy: float


def starting(baseline: Baseline) -> Candidate:
    return Candidate(audit(baseline, baseline.drawing, ()), Edit(), baseline.drawing)


def rank(candidate: Candidate) -> Rank:
    review, requests = candidate.review, candidate.requests
    pairs = zip(candidate.audit.requests, candidate.audit.claims, strict=True)
    keeping = {request.id for request, claim in pairs if claim.keep}
    asked = [request for request in requests if request.id not in keeping]
    if not asked and not candidate.is_unchanged and not candidate.strays:
        asked = list(requests)  # It made plainer what was nearly so, and the critic judged that.
    partly = {each.id for each in review.new if each.verdict == "partly"} if review else set()
    unkept = sum(each.id in keeping and each.status is Status.UNMET for each in requests)

    def share(count: int) -> float:
        return count / max(len(asked), 1)

    achieves = bool(partly) or any(each.status is not Status.UNMET for each in asked)
    return Rank(
        unvetoed=not candidate.vetoes,
        kept=-len(candidate.lost) - unkept,
        met=share(sum(each.status is Status.MET for each in asked)),
        unchecked=share(sum(each.status is Status.UNCHECKED for each in asked)),
        faithful=not (review and review.unfaithful),
        sound=-len(candidate.drawing.errors),
        in_scope=-len(candidate.strays),
        presentation=PRESENTATION[review.presentation] if review else 0,
        partly_met=share(sum(each.id in partly for each in asked)),
        confirms_start=bool(requests) and candidate.is_unchanged,
        achieves=achieves,
        fits=-candidate.excess * achieves,
        unblemished=-len(candidate.blemishes) * achieves,
        tidy=-candidate.drawing.untidiness * achieves,
    )


def most_promising_blocked(attempts: Sequence[Candidate], best: Candidate) -> Candidate | None:
    """An attempt that might meet more of the message than the best, but for an earlier request."""

    def promise(candidate: Candidate) -> tuple[float, ...]:
        ranked = rank(candidate)
        return (ranked.met + ranked.unchecked, ranked.kept - len(candidate.vetoes), ranked.sound)

    blocked = [each for each in reversed(attempts) if each.vetoes or each.lost]
    top = max(blocked, key=promise, default=None)
    return top if top and promise(top)[0] > promise(best)[0] else None


def conclude(best: Candidate, attempts: Sequence[Candidate], stop: Stop, rounds: int) -> Conclusion:
    """The outcome of the best candidate, with a blocked one as its branch."""
    blocked = most_promising_blocked(attempts, best)
    told = best if best.requests else blocked or max(reversed(attempts), key=rank)
    outcome = _taken(best) if best.requests else _declined(told)
    if blocked or told.audit.conflicts:
        stop = Stop.CONFLICT
    obstacle = attempts[-1].proposal.obstacle
    is_short = any(each.status is Status.UNMET for each in outcome.ledger[-len(told.requests) :])
    return replace(
        outcome,
        stop=stop,
        rounds=rounds,
        notes=(
            *outcome.notes,
            *([f"The editor says: {obstacle}"] if obstacle and is_short else []),
        ),
        branch=_taken(blocked) if blocked else None,
    )


def _taken(candidate: Candidate) -> Conclusion:
    notes = [f"Not asked for: {change}" for change in candidate.strays]
    notes += [*_made_room(candidate), *critic_remarks(candidate)]
    notes += [
        f"Still to mend: {each}" for each in candidate.blemishes if each not in "".join(notes)
    ]
    notes += [f"Check: {problem.message}" for problem in candidate.ungrounded]
    if candidate.excess:
        notes.append(f"It needed {candidate.excess:.0f} pt more height.")
    if candidate.failure:
        notes.append(f"The critic failed: {candidate.failure}")
    return Conclusion(candidate.drawing, candidate.ledger(), notes=tuple(notes))


def _made_room(candidate: Candidate) -> Iterator[str]:
    if not candidate.proposal.recompose:
        return
    reported = {change.name for change in candidate.strays}
    if names := [name for name in candidate.dropped if name not in reported]:
        told = abridged(names, NAMES_TOLD)
        yield f'Dropped for room, or as outdated: {told}. You can say "bring it back".'
    after = candidate.drawing.facts
    if candidate.audit.before.edges and not after.edges and after.unnamed:
        yield "It is now a drawing, whose shapes you can edit but which does not reflow."
    spared = (each for each in candidate.audit.strays if each not in candidate.strays)
    if adjusted := dict.fromkeys(change.name for change in spared if change.kind != "removed"):
        yield f"Adjusted to fit the change: {listed(adjusted)}."


def _declined(attempt: Candidate) -> Conclusion:
    """The starting figure stays, and the attempt only tells what was asked."""
    baseline = attempt.audit.baseline
    pairs = zip(attempt.audit.requests, attempt.audit.claims, strict=True)
    keeping = {request.id for request, claim in pairs if claim.keep}

    def declined(request: Request) -> Request:
        is_so = all(pin.holds(baseline.drawing.facts) for pin in request.pins)
        if request.id in keeping and request.status is not Status.UNMET and is_so:
            return request
        own = request.reason if request.status is Status.UNMET else ""
        return request.marked(Status.UNMET, own or _why_declined(attempt))

    return Conclusion(baseline.drawing, (*baseline.ledger, *map(declined, attempt.requests)))


def _why_declined(attempt: Candidate) -> str:
    facts = attempt.audit.baseline.drawing.facts
    broken = [f"{each.request.id} ({each.part.in_words(facts)})" for each in attempt.vetoes]
    broken += [f"{each.id} ({each.reason})" for each in attempt.lost]
    if broken:
        return f"the change would break {listed(broken)}"
    return "no change that met it was better than the figure as it stood"
