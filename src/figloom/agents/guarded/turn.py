"""A guarded turn, with a model's editor and critic or with a patch written elsewhere."""

from contextlib import suppress
from dataclasses import replace

from figloom.agents.briefing.turn import TurnContext
from figloom.agents.guarded.candidate import Candidate
from figloom.agents.guarded.choice import conclude, most_promising_blocked, rank, starting
from figloom.agents.guarded.critic import Critic
from figloom.agents.guarded.editor import Editor
from figloom.agents.guarded.findings import findings
from figloom.agents.guarded.memory import remember
from figloom.agents.guarded.proposals import Edit, draw_proposal
from figloom.agents.guarded.review import NewVerdict, Review
from figloom.agents.loop import improve
from figloom.core.errors import BudgetError, ReplyError
from figloom.core.stops import Stop
from figloom.ledger.audit import Baseline, audit
from figloom.ledger.conclusion import Conclusion
from figloom.ledger.proposal import Claim, Proposal
from figloom.ledger.requests import Proof, Status
from figloom.media.protocol import Medium

ROUNDS = 4


async def refine(context: TurnContext, baseline: Baseline) -> Conclusion:
    memory = await remember(context)
    editor, critic = Editor(context, baseline, memory), Critic(context, memory)
    attempts: list[Candidate] = []

    async def step(last: Candidate, number: int) -> Candidate | Stop:
        candidate = await _checked_edit(editor, last, number)
        if (candidate.audit, candidate.proposal.still) == (last.audit, last.proposal.still):
            attempts.append(replace(last, proposal=candidate.proposal))
            return Stop.STALLED
        if candidate.is_worth_reviewing:
            candidate = await critic.judge(candidate, number)
        attempts.append(candidate)
        return candidate

    def verdict(candidate: Candidate) -> Stop | None:
        """Once the requests hold, blemishes earn one more round."""
        if any(_ending(each) is Stop.DONE for each in attempts[:-1]):
            return Stop.DONE
        ending = _ending(candidate)
        return None if ending is Stop.DONE and candidate.blemishes else ending

    rounds = context.settings.rounds or ROUNDS
    result = await improve(starting(baseline), step, rounds=rounds, rank=rank, verdict=verdict)
    if result.best.requests and not result.error and _ending(result.best) is Stop.DONE:
        result = replace(result, stop=Stop.DONE)
    if result.error and not attempts:
        raise result.error
    blocked = most_promising_blocked(attempts, result.best)
    if blocked and blocked.review is None:
        judged = await critic.judge(blocked, result.rounds)
        attempts = [judged, *(each for each in attempts if each.review or not each.vetoes)]
    outcome = conclude(result.best, attempts, result.stop, result.rounds)
    return replace(outcome, notes=(*outcome.notes, str(result.error))) if result.error else outcome


async def _checked_edit(editor: Editor, last: Candidate, number: int) -> Candidate:
    """Before a critic is paid for, the editor hears what code finds, and sees a large change."""
    first = await editor.edit(last, number)
    is_unseen = number == 1 and first.needs_a_look
    gave_up = first.proposal.obstacle and (first.is_unchanged or first.may_meet_something)
    if not is_unseen and (gave_up or not findings(first)):
        return first
    with suppress(ReplyError, BudgetError):  # The first try may still be worth having.
        second = await editor.edit(first, number)
        has_spoilt = not findings(first) and (findings(second) or second.excess > first.excess)
        return first if has_spoilt else second
    return first


async def apply(proposal: Proposal, medium: Medium, baseline: Baseline) -> Conclusion:
    """The patch's author is its critic, but is believed only where pins prove the request."""
    drawing = await draw_proposal(proposal, medium, baseline.drawing)
    checked = audit(baseline, drawing, proposal.requests or [Claim(text=baseline.message)])
    proven = [
        NewVerdict(id=request.id, reason="", verdict="met")
        for request in checked.requests
        if request.proof is Proof.PINS_AND_VERDICT
    ]
    review = Review(
        new=proven, earlier=[], uncovered=[], unfaithful=[], blemishes=[], presentation="same"
    )
    candidate = Candidate(checked, Edit(**dict(proposal)), baseline.drawing, review=review)
    best = max(starting(baseline), candidate, key=rank)
    return conclude(best, [candidate], Stop.DONE if best is candidate else Stop.STALLED, 1)


def _ending(candidate: Candidate) -> Stop | None:
    if candidate.failure:
        return Stop.COST_LIMIT if isinstance(candidate.failure, BudgetError) else Stop.FAILED
    if candidate.audit.conflicts:
        return Stop.CONFLICT
    if candidate.proposal.obstacle and not candidate.may_meet_something:
        return Stop.STALLED
    if found := findings(candidate):
        # The one request that the editor has called impossible is not worth another round.
        unmet = sum(each.status is Status.UNMET for each in candidate.requests)
        is_all = len(found) == unmet == 1 and not candidate.blemishes
        return Stop.STALLED if candidate.proposal.obstacle and is_all else None
    # With nothing to repair, a request is short of met only if the critic passed over it.
    return Stop.DONE if all(r.status is Status.MET for r in candidate.requests) else Stop.FAILED
