"""What the user is told after a turn."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from figloom.core.facts import Problem, misstates_data
from figloom.core.stops import Stop
from figloom.core.usage import Usage
from figloom.ledger.changes import noticeable, summarize
from figloom.ledger.departures import left_behind, overruled
from figloom.ledger.requests import Request, Status
from figloom.project.inputs.changes import input_changes
from figloom.project.store.revision import Revision
from figloom.project.workspace import Workspace


@dataclass(frozen=True)
class Turn:
    revision: int
    """The revision that is now current."""
    requests: tuple[Request, ...] = ()
    """Those that this turn's message made."""
    changes: tuple[str, ...] = ()
    stop: Stop = Stop.DONE
    usage: Usage = Usage()  # noqa: RUF009
    rounds: int = 0
    superseded: tuple[Request, ...] = ()
    """Earlier requests that this turn overruled or replaced, wholly or in part."""
    lost: tuple[Request, ...] = ()
    still_unmet: tuple[Request, ...] = ()
    """Left unmet by earlier turns, and not retried."""
    left_behind: tuple[Request, ...] = ()
    """After going back, the requests that the new current revision never had."""
    problems: tuple[Problem, ...] = ()
    """The check errors of the figure as it now stands, and the warnings that this turn brought."""
    notes: tuple[str, ...] = ()
    branch: int | None = None
    """A revision that meets more of the message by giving up `blocked_by`. Checkout takes it."""
    blocked_by: tuple[Request, ...] = ()
    unwritten: tuple[str, ...] = ()
    """The folder's files that could not be written. The revision is stored all the same."""
    left_out: tuple[str, ...] = ()
    """Of a merge: the edits that could not be carried over. The notes tell them too."""
    conflicts: tuple[str, ...] = ()
    """Of a merge: where the file clashed with later turns. The notes tell them too."""

    @property
    def ok(self) -> bool:
        """Its requests are met, no earlier one was lost, and the files show it and the data."""
        is_met = all(each.status is Status.MET for each in self.requests)
        is_met = is_met and not (self.left_out or self.conflicts)
        return is_met and not (self.lost or self.unwritten or misstates_data(self.problems))


def with_unwritten(turn: Turn, failures: Mapping[str, str]) -> Turn:
    if not failures:
        return turn
    advice = (
        f"Version {turn.revision} is stored, so do not repeat this. "
        "Once that is mended, any command writes the files, such as figloom check."
    )
    notes = (*turn.notes, *dict.fromkeys(failures.values()), advice)
    return replace(turn, notes=notes, unwritten=tuple(failures))


def account_of_turn(
    workspace: Workspace,
    was: Revision,
    now: Revision,
    notes: tuple[str, ...] = (),
    branch: Revision | None = None,
) -> Turn:
    earlier = {each.id: each for each in was.ledger}
    unmet = [each for each in now.ledger if each.id in earlier and each.status is Status.UNMET]
    lost = tuple(each for each in unmet if earlier[each.id].status is Status.MET)
    drawing_notes = (note for note in now.drawing.notes if note not in was.drawing.notes)
    return Turn(
        revision=now.id,
        requests=tuple(each for each in now.ledger if each.turn == now.id),
        changes=changes_between(workspace, was, now),
        stop=now.stop,
        usage=now.usage,
        rounds=now.rounds,
        superseded=overruled(was.ledger, now.ledger),
        lost=lost,
        still_unmet=tuple(each for each in unmet if each not in lost),
        left_behind=left_behind(was.ledger, now.ledger),
        problems=(*now.drawing.errors, *_new_warnings(was, now)),
        notes=(*drawing_notes, *notes),
        branch=branch.id if branch else None,
        blocked_by=overruled(now.ledger, branch.ledger) if branch else (),
    )


def account_of_move(workspace: Workspace, was: Revision, now: Revision) -> Turn:
    return Turn(
        revision=now.id,
        changes=changes_between(workspace, was, now),
        superseded=overruled(was.ledger, now.ledger),
        left_behind=left_behind(was.ledger, now.ledger),
        problems=tuple(now.drawing.errors),
    )


def changes_between(
    workspace: Workspace, was: Revision, now: Revision, most: int = 12
) -> tuple[str, ...]:
    return (*input_changes(workspace, was, now), *_drawn_changes(was, now, most))


def _drawn_changes(was: Revision, now: Revision, most: int) -> tuple[str, ...]:
    before, after = was.drawing.facts, now.drawing.facts
    if lines := summarize(noticeable(before, after), most):
        return tuple(lines)
    if was.drawing.renders and now.drawing.renders:
        is_same = was.drawing.renders == now.drawing.renders
    else:
        is_same = was.fingerprint == now.fingerprint
    return () if is_same else ("the picture was redrawn",)


def _new_warnings(was: Revision, now: Revision) -> list[Problem]:
    """A second of its kind is no news, unless it says that more of the text cannot be drawn."""
    had = {problem.kind for problem in was.drawing.problems} - {"missing_glyph"}
    new = (p for p in now.drawing.problems if p not in was.drawing.problems)
    return [p for p in new if p.severity == "warning" and p.kind not in had]
