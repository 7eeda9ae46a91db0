"""One attempt at a turn, with all that code and the critic found in it."""

from collections import Counter
from functools import cached_property

from figloom.agents.guarded.proposals import Edit
from figloom.agents.guarded.review import EarlierVerdict, Review
from figloom.core.drawing import Drawing
from figloom.core.errors import ModelError
from figloom.core.facts import FIGURE_ID, Problem
from figloom.core.frozen import frozen
from figloom.ledger.audit import Audit
from figloom.ledger.changes import Change, lost_words
from figloom.ledger.guard import Breach
from figloom.ledger.pins.base import mentions
from figloom.ledger.requests import Ledger, Proof, Request, Status
from figloom.ledger.scope import strays

HEIGHT_SLACK = 1.0
"""In points."""
LARGE_CHANGE = 1_500
"""In characters."""


@frozen
class Candidate:
    audit: Audit
    proposal: Edit
    base: Drawing
    """What the proposal was applied to."""
    ceiling: float | None = None
    """The height that it has to keep within."""
    ungrounded: tuple[Problem, ...] = ()
    """Those that the turn's starting figure did not have."""
    review: Review | None = None
    failure: ModelError | None = None
    """Why there is no review, if one was asked for."""

    @property
    def drawing(self) -> Drawing:
        return self.audit.drawing

    @property
    def is_unchanged(self) -> bool:
        now, was = self.drawing, self.audit.baseline.drawing
        return (now.description, now.placement) == (was.description, was.placement)

    @property
    def excess(self) -> float:
        """By how many points it is too high."""
        over = self.drawing.height - self.ceiling if self.ceiling else 0
        return over if over > HEIGHT_SLACK else 0

    @cached_property
    def strays(self) -> list[Change]:
        """Recomposing may touch what it declares, if no request relies on that."""
        if not self.proposal.recompose:
            return list(self.audit.strays)
        before, after = self.audit.before, self.drawing.facts
        guarded = [each for each in self.audit.ledger if each.is_guarded]
        asked = {n for each in guarded for n in (*each.elements, *mentions(each.pins, before))}
        relied_on = asked | {outer for name in asked for outer in before.ancestors(name)}
        undeclared = strays({*self.proposal.also} - {FIGURE_ID}, self.audit.strays, before, after)
        return [
            change
            for change in self.audit.strays
            if change in undeclared or (change.kind == "removed" and change.id in relied_on)
        ]

    @property
    def dropped(self) -> list[str]:
        """What went although no request is about it. An arrow that went with an end is left out."""
        before = self.audit.before
        removed = [each for each in self.audit.strays if each.kind == "removed"]
        gone = {change.id for change in removed}
        return [
            change.name
            for change in (*removed, *lost_words(before, self.drawing.facts))
            if not (edge := before.by_id[change.id]).is_edge
            or gone.isdisjoint([edge.source, edge.target])
        ]

    @property
    def blemishes(self) -> list[str]:
        return self.review.blemishes if self.review else []

    @cached_property
    def requests(self) -> tuple[Request, ...]:
        """The turn's own requests. Met needs both the pins and the critic."""
        return (*map(self._judged, self.audit.requests), *self._uncovered())

    @property
    def new_errors(self) -> list[Problem]:
        """By kind and number, since a fault that only moved to a neighbour is not a new one."""
        had = Counter(problem.kind for problem in self.audit.baseline.drawing.errors)
        has = Counter(problem.kind for problem in self.drawing.errors)
        return [problem for problem in self.drawing.errors if has[problem.kind] > had[problem.kind]]

    @property
    def vetoes(self) -> list[Breach]:
        overruled = {each.id for each in self._earlier_verdicts("overruled")}
        return [
            breach
            for breach in self._upheld.vetoes
            if not (self.audit.is_disputed(breach) and breach.request.id in overruled)
        ]

    @property
    def final_vetoes(self) -> list[Breach]:
        """Those on which no critic is still to rule."""
        return [each for each in self.vetoes if self.review or not self.critic_may_lift(each)]

    @property
    def is_rejected(self) -> bool:
        return bool(self.lost or self.final_vetoes)

    @property
    def is_worth_reviewing(self) -> bool:
        return not self.is_rejected and self.may_meet_something

    @property
    def needs_a_look(self) -> bool:
        """So much of a diagram was written unseen that some of it will be ill made."""
        written = self.proposal.model_dump_json(include={"patch", "description"})
        is_large = self.proposal.recompose or len(written) > LARGE_CHANGE
        return is_large and bool(self.drawing.placement) and not (self.is_unchanged or self.review)

    @property
    def may_meet_something(self) -> bool:
        return any(request.status is not Status.UNMET for request in self.audit.requests)

    @property
    def lost(self) -> list[EarlierVerdict]:
        met = {each.id for each in self.audit.baseline.ledger if each.status is Status.MET}
        return [each for each in self._earlier_verdicts("lost") if each.id in met]

    def ledger(self) -> Ledger:
        """The ledger if this candidate is taken. Taking a blocked one is the user's own choice."""
        return (*map(self._reconsidered, self._upheld.earlier()), *self.requests)

    def critic_may_lift(self, breach: Breach) -> bool:
        return self.audit.is_disputed(breach) or breach.request.id in self.said_to_hold

    @property
    def said_to_hold(self) -> set[str]:
        """The requests whose pins the editor calls stale."""
        return {each.id for each in self.audit.stale} & self.proposal.still.keys()

    @cached_property
    def _upheld(self) -> Audit:
        """With new pins for those of them that the critic sees to hold."""
        upheld = self.audit
        for each in self._earlier_verdicts("holds"):
            if each.id in self.said_to_hold:
                upheld = upheld.upholding(each.id, self.proposal.still[each.id])
        return upheld

    def _earlier_verdicts(self, verdict: str) -> list[EarlierVerdict]:
        return [e for e in self.review.earlier if e.verdict == verdict] if self.review else []

    def _judged(self, request: Request) -> Request:
        if request.status is Status.UNMET:
            return request
        for each in self.review.new if self.review else ():
            if each.id == request.id:
                met = each.verdict == "met"
                return (
                    request.marked(Status.MET) if met else request.marked(Status.UNMET, each.reason)
                )
        return request.marked(Status.UNCHECKED, "no critic has confirmed it")

    def _uncovered(self) -> list[Request]:
        baseline, first = self.audit.baseline, len(self.audit.requests)
        return [
            baseline.numbering.request(index, baseline.message, words).marked(
                Status.UNMET, "nothing was done about it"
            )
            for index, words in enumerate(self.review.uncovered if self.review else (), first)
        ]

    def _lost_only_its_pins(self, request: Request) -> bool:
        """New pins overruled all of them, but the editor holds that they never said it all."""
        is_claimed = request.id in self.proposal.still and request.proof is not Proof.PINS
        return is_claimed and request.status is Status.SUPERSEDED

    def _reconsidered(self, request: Request) -> Request:
        judged = (
            next((e for e in self.review.earlier if e.id == request.id), None)
            if self.review
            else None
        )
        if judged and judged.verdict == "holds" and self._lost_only_its_pins(request):
            outlived = {"pins": (), "proof": Proof.VERDICT}
            return request.model_copy(update=outlived).marked(Status.MET)
        if judged is None or not request.is_guarded:
            return request
        if judged.verdict == "holds":
            return request.marked(Status.MET)
        if judged.verdict == "lost" and request.status is Status.UNCHECKED:
            return request.marked(Status.UNMET, judged.reason)
        was_breached = any(breach.request.id == request.id for breach in self.audit.breaches)
        if judged.verdict == "lost" or (request.proof is Proof.VERDICT and not was_breached):
            return request.marked(Status.SUPERSEDED, judged.reason)
        return request
