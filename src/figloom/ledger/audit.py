"""All that code can say about a proposed change, before any critic sees it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

from figloom.core.drawing import Drawing
from figloom.core.facts import Facts
from figloom.core.frozen import frozen
from figloom.core.words import listed
from figloom.ledger.changes import Change, compare, outermost
from figloom.ledger.conflicts import contradict
from figloom.ledger.guard import Breach, carried_over, concede, find_breaches, retire_repeated
from figloom.ledger.identity import changed_ids, full_ids, under_new_ids
from figloom.ledger.keeping import pins_keeping, pins_of_moves
from figloom.ledger.pins import Pin
from figloom.ledger.pins.base import mentions
from figloom.ledger.proposal import Claim
from figloom.ledger.requests import Ledger, Proof, Request, RequestNumbering, Status
from figloom.ledger.scope import changes_for, strays, unattributable


@frozen
class Baseline:
    """Where a turn starts."""

    drawing: Drawing
    ledger: Ledger
    message: str
    numbering: RequestNumbering


@frozen
class Audit:
    baseline: Baseline
    drawing: Drawing
    before: Facts
    """The baseline's facts, under the ids that the change gave its elements."""
    ledger: Ledger
    """The baseline's ledger, likewise."""
    claims: tuple[Claim, ...]
    requests: tuple[Request, ...]
    """One for each claim: unmet where code can tell, and otherwise unchecked."""
    breaches: tuple[Breach, ...]
    conflicts: tuple[tuple[Request, Request], ...]
    """New requests that cannot both hold."""
    strays: tuple[Change, ...]

    @property
    def vetoes(self) -> list[Breach]:
        return [breach for breach in self.breaches if breach.overruled_by is None]

    @property
    def claimed_superseded(self) -> set[str]:
        return {earlier for claim in self.claims for earlier in claim.supersedes}

    def is_disputed(self, breach: Breach) -> bool:
        """The editor calls it overruled, and only a critic can tell whether that is so.

        That is, its pins only stand in for a verdict, or the new request names the very element.
        Some figure could keep two alignments, or two captions, so code finds no conflict.
        """
        pairs = zip(self.requests, self.claims, strict=True)
        rivals = [new for new, claim in pairs if breach.request.id in claim.supersedes]
        if breach.request.proof is Proof.VERDICT:
            return bool(rivals)
        pinned = mentions([breach.part], self.before)
        return any(pinned.intersection(each.elements) for each in rivals)

    @property
    def stale(self) -> list[Request]:
        """The vetoing requests whose pins may only be out of date, since they never said it all."""
        vetoing = {breach.request.id for breach in self.vetoes}
        return [each for each in self.ledger if each.id in vetoing and each.proof is not Proof.PINS]

    def upholding(self, request_id: str, pins: Sequence[Pin] = ()) -> "Audit":
        """For a `stale` request that a critic sees to hold: it stays, and vetoes no more.

        Its broken pins give way to those of `pins` that are true. With none, they give way to
        pins on what has become of its elements. Any other request is left as it is.
        """
        request = next((each for each in self.stale if each.id == request_id), None)
        if request is None:
            return self
        before, after = self.before, self.drawing.facts
        lifted = [breach for breach in self.vetoes if breach.request.id == request_id]
        broken = [breach.part for breach in lifted]
        new = [pin.as_asked(before, after) for pin in pins if pin.holds(after)]
        if not new:
            stand_in = request.model_copy(update={"pins": tuple(broken)})
            own = changes_for(stand_in, self.requests, compare(before, after), before, after)
            new = [*pins_keeping(outermost(own, before, after), (), before, after)]
        rest = concede(request, lifted, self.requests, before, after)
        elements = dict.fromkeys([*request.elements, *sorted(mentions(new, after))])
        upheld = request.model_copy(
            update={
                "pins": (*(rest.pins if rest.is_guarded else ()), *new),
                "elements": tuple(each for each in elements if each in after.by_id),
                "proof": Proof.VERDICT,
            }
        )
        return replace(
            self,
            ledger=tuple(upheld if each is request else each for each in self.ledger),
            breaches=tuple(breach for breach in self.breaches if breach not in lifted),
        )

    def earlier(self) -> Ledger:
        """The earlier requests, if this change were to win over every one that it breaches."""
        before, after = self.before, self.drawing.facts
        return tuple(
            self._retired(concede(each, self.breaches, self.requests, before, after))
            for each in self.ledger
        )

    def _retired(self, request: Request) -> Request:
        pairs = zip(self.requests, self.claims, strict=True)
        claimants = {new.id for new, claim in pairs if request.id in claim.supersedes}
        return retire_repeated(request, self.requests, self.drawing.facts, claimants)


def audit(
    baseline: Baseline,
    drawing: Drawing,
    claims: Sequence[Claim],
    *,
    keeps_ids: bool = False,
    recomposed: bool = False,
) -> Audit:
    """With `keeps_ids`, the change is known to have given no element a new id.

    A `recomposed` figure has changed for room as well, so code pins only the content that a
    request names, and no place.
    """
    after = drawing.facts
    new_ids = {} if keeps_ids else changed_ids(baseline.drawing.facts, after)
    before = under_new_ids(baseline.drawing.facts, new_ids)
    ledger = carried_over(baseline.ledger, new_ids, before, after)
    changes = compare(before, after)
    bare = full_ids(before, after)
    claimed = [
        _as_claimed(
            baseline.numbering.request(n, baseline.message, claim.text),
            claim,
            bare | new_ids,
            before,
            after,
        )
        for n, claim in enumerate(claims)
    ]
    conflicts = [(a, b) for a, b in combinations(claimed, 2) if contradict(a.pins, b.pins, after)]
    is_redrawn = drawing.renders != baseline.drawing.renders
    shares = [
        changes_for(request, [r for r in claimed if r is not request], changes, before, after)
        for request in claimed
    ]
    unclear = unattributable(shares)
    requests = []
    for request, claim, share in zip(claimed, claims, shares, strict=True):
        is_idle = not is_redrawn or bool(changes and not share)
        own = [change for change in share if change not in unclear]
        if recomposed:
            own = [c for c in own if c.id in request.elements or _is_new_node(c, after)]
            own = [change for change in own if change.alters_content]
        requests.append(
            _in_conflict(request, conflicts)
            or _checked(request, claim, own, is_idle, before, after, recomposed)
        )
    about = {element for request in requests for element in request.elements}
    return Audit(
        baseline,
        drawing,
        before,
        ledger,
        tuple(claims),
        tuple(requests),
        # Pins made from the changes would excuse any change, so only claimed pins may overrule.
        tuple(find_breaches(ledger, claimed, before, after)),
        tuple(conflicts),
        tuple(outermost(strays(about, changes, before, after), before, after)),
    )


def _is_new_node(change: Change, after: Facts) -> bool:
    """Nothing is added for room, but a redrawing may name its old shapes and arrows anew."""
    element = after.by_id.get(change.id)
    return (
        change.kind == "added"
        and element is not None
        and not (element.is_edge or element.kind == "part")
    )


def _as_claimed(
    request: Request, claim: Claim, new_ids: Mapping[str, str], before: Facts, after: Facts
) -> Request:
    stated = {"pins": claim.pins if after.elements else (), "elements": claim.elements}
    request = request.model_copy(update=stated).with_new_ids(new_ids)
    pins = tuple(pin.as_asked(before, after) for pin in request.pins)
    pinned = mentions(pins, before) | mentions(pins, after)
    elements = tuple(dict.fromkeys([*request.elements, *sorted(pinned)]))
    return request.model_copy(update={"pins": pins, "elements": elements})


def _in_conflict(
    request: Request, conflicts: Collection[tuple[Request, Request]]
) -> Request | None:
    rivals = [b if a is request else a for a, b in conflicts if request in (a, b)]
    if not rivals:
        return None
    named = listed(f'"{rival.text}"' for rival in rivals)
    return request.marked(Status.UNMET, f"it conflicts with {named}")


def _checked(
    request: Request,
    claim: Claim,
    own: Sequence[Change],
    is_idle: bool,
    before: Facts,
    after: Facts,
    recomposed: bool,
) -> Request:
    if failed := [part for pin in request.pins for part in pin.failures(after)]:
        untrue = listed(part.as_failed(after) for part in failed)
        return request.marked(Status.UNMET, f"not true: {untrue}")
    if request.pins and (claim.keep or not all(pin.holds(before) for pin in request.pins)):
        # An element that it names and moves, and of which its pins say nothing, stays moved.
        unpinned = set(request.elements) - mentions(request.pins, after)
        moves = pins_of_moves([each for each in own if each.id in unpinned], before, after)
        pins = (*request.pins, *moves)
        return request.model_copy(update={"pins": pins, "proof": Proof.PINS_AND_VERDICT})
    # Pins that held before prove nothing, so what was really changed is protected instead.
    if is_idle and not claim.keep:
        return request.marked(Status.UNMET, "nothing that it names was changed")
    moved_on_purpose = () if recomposed else request.elements
    pins = pins_keeping(outermost(own, before, after), moved_on_purpose, before, after)
    elements = request.elements if claim.elements else tuple({c.id: None for c in own})
    return request.model_copy(update={"pins": pins, "elements": elements})
