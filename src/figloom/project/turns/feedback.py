"""From a message to a stored revision: by history, by a direct edit, or by a refiner."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from pydantic import JsonValue

from figloom.agents.briefing.turn import PastTurn, TurnContext
from figloom.agents.guarded.proposals import draw_proposal
from figloom.agents.refine_settings import RefineSettings
from figloom.core import limits
from figloom.core.brief import Brief
from figloom.core.errors import InputError
from figloom.core.facts import Facts
from figloom.core.frozen import frozen
from figloom.core.usage import Usage
from figloom.ledger.audit import Baseline
from figloom.ledger.conclusion import Conclusion
from figloom.ledger.hand_edits import command_edit
from figloom.ledger.proposal import Proposal
from figloom.ledger.requests import Request, Status
from figloom.media.capabilities import CAPABILITIES
from figloom.offline.commands import (
    GoBack,
    NoCommand,
    Tidy,
    Undo,
    parse_history,
    plan_edit,
    plan_keep,
)
from figloom.project.inputs.sources import brief_of, profile_of
from figloom.project.revisions.account import Turn
from figloom.project.revisions.landing import NO_USAGE
from figloom.project.revisions.sync import checkout, commit
from figloom.project.store.folder import SOURCES_FILE
from figloom.project.store.revision import Origin, Revision
from figloom.project.turns.consent import require_consent, require_consent_to_panels
from figloom.project.workspace import Workspace

TIDY = "Tidy the layout"


class Edit(NamedTuple):
    proposal: Proposal
    mend: Callable[[Facts], tuple[JsonValue, ...] | None] | None = None
    """Sees what the layout made of the proposal, and may give another patch in its place."""


@frozen
class Turns:
    """What can be done next to the current revision. The caller holds the folder's lock."""

    workspace: Workspace
    current: Revision

    async def refine(
        self, message: str, settings: RefineSettings, selection: Sequence[str]
    ) -> Turn:
        match parse_history(message):
            case Undo():
                return await self.undo()
            case Tidy():
                return await self.tidy()
            case GoBack(revision, None):
                return await self.checkout(revision)
            case GoBack(revision, keep):
                base = await self.workspace.restored(self.workspace.folder.tree.revision(revision))
                later = {k: v for k, v in self.current.inputs.items() if k != SOURCES_FILE}
                with self.workspace.holding(later | base.inputs) as held:
                    turns = replace(self, workspace=held)
                    return await turns._change(base, message, keep, settings, selection)
        return await self._change(self.current, message, None, settings, selection)

    async def _change(
        self,
        base: Revision,
        message: str,
        keep: str | None,
        settings: RefineSettings,
        selection: Sequence[str],
    ) -> Turn:
        if settings.refiner == "guarded":
            try:
                return await self._run_command(base, message, keep, selection)
            except NoCommand as refusal:
                if self.workspace.access.offline:
                    remedy = f"{refusal.remedy}\nWith --model, any wording can be used."
                    refusal.remedy = remedy.strip()
                    raise
        if self.workspace.access.offline:
            raise InputError(f"The {settings.refiner} refiner needs a model.", "Add --model.")
        with self.workspace.folder.messages.noting(message, selection):
            return await self._ask_models(base, message, settings, selection)

    async def apply(self, proposal: Proposal, message: str) -> Turn:
        from figloom.agents.guarded import turn as guarded

        baseline = self._baseline(self.current, message)
        access = self.workspace.access.for_drawing(self.workspace.head.medium)
        async with access.models(self.workspace.folder.journal) as models:
            outcome = await guarded.apply(proposal, self.workspace.medium(models), baseline)
            usage = models.usage if models else NO_USAGE
        return await self._land(self.current, message, Origin.PATCH, outcome, usage)

    async def edit(self, ways: Sequence[Edit]) -> Turn:
        """The user's own change, by the first of these ways that does what it claims."""
        base, reason = self.current, ""
        for proposal, mend in ways:
            message = proposal.requests[0].text
            drawing = await draw_proposal(proposal, self.workspace.medium(), base.drawing)
            if mend and (patch := mend(drawing.facts)):
                mended = proposal.model_copy(update={"patch": patch})
                drawing = await draw_proposal(mended, self.workspace.medium(), base.drawing)
            outcome = command_edit(self._baseline(base, message), drawing, proposal.requests)
            if outcome.ledger[-1].status is not Status.MET:
                reason = outcome.ledger[-1].reason
            elif drawing is base.drawing:
                return Turn(base.id)
            else:
                return await self._land(base, message, Origin.COMMAND, outcome)
        raise InputError(f"That cannot be drawn, so nothing has changed. It would be {reason}.")

    async def tidy(self) -> Turn:
        kind, drawing = CAPABILITIES[self.workspace.head.medium], self.current.drawing
        if not kind.has_document:
            raise InputError(f"A {kind.noun} remembers no layout, so there is nothing to tidy.")
        fresh = await self.workspace.medium().draw(drawing.description)
        if fresh.renders == drawing.renders:
            return Turn(self.current.id, notes=("The layout is as tidy as it gets.",))
        outcome = command_edit(self._baseline(self.current, TIDY), fresh, ())
        return await self._land(self.current, TIDY, Origin.COMMAND, outcome)

    async def undo(self) -> Turn:
        if self.current.before is None:
            raise InputError(
                f"There is nothing to undo: version {self.current.id} is a first draft."
            )
        return await self.checkout(self.current.before)

    async def checkout(self, revision: int) -> Turn:
        return await checkout(self.workspace, self.current, revision)

    async def drop(self, request_id: str) -> Turn:
        wanted = "r" + request_id.strip().lower().removeprefix("r")
        request = next((each for each in self.current.ledger if each.id == wanted), None)
        if request is None:
            known = ", ".join(each.id for each in self.current.ledger) or "none"
            raise InputError(f"There is no request {request_id}.", f"This version has: {known}.")
        if request.status is Status.DROPPED:
            return Turn(self.current.id, notes=("That request is dropped already.",))
        dropped = request.marked(Status.DROPPED)
        ledger = tuple(dropped if each is request else each for each in self.current.ledger)
        message = f'Drop {request.id} "{request.text}"'
        return await self._land(
            self.current, message, Origin.DROP, Conclusion(self.current.drawing, ledger)
        )

    async def _run_command(
        self, base: Revision, message: str, keep: str | None, selection: Sequence[str]
    ) -> Turn:
        medium = self.workspace.medium()
        if keep:
            proposal = plan_keep(keep, medium.name, self.current.drawing, base.drawing)
        else:
            latest = [request for request in base.ledger if request.turn == base.id]
            last_edited = latest[0].elements if len(latest) == 1 else ()
            proposal = plan_edit(
                message, medium.name, base.drawing, selection, last_edited, medium.folder
            )
        drawing = await draw_proposal(proposal, medium, base.drawing)
        outcome = command_edit(self._baseline(base, message), drawing, proposal.requests)
        return await self._land(base, message, Origin.COMMAND, outcome)

    async def _ask_models(
        self, base: Revision, message: str, settings: RefineSettings, selection: Sequence[str]
    ) -> Turn:
        from figloom.agents.guarded import turn as guarded
        from figloom.agents.published import unguarded

        workspace = self.workspace
        require_consent(workspace.head.medium, workspace.access, base.drawing.description)
        require_consent_to_panels(workspace, base.drawing)
        async with workspace.access.models(workspace.folder.journal) as models:
            assert models
            context = TurnContext(
                brief=await self._brief(base),
                medium=workspace.medium(models),
                models=models,
                start=base.drawing,
                message=message,
                history=await self._history(base, settings),
                settings=settings,
                emit=workspace.access.emit,
                selection=tuple(selection),
                leaving=None if base is self.current else self.current.drawing,
                is_drafted=workspace.folder.tree.lineage(base.id)[0].origin is Origin.DRAFT,
            )
            refiner = guarded if settings.refiner == "guarded" else unguarded
            baseline = self._baseline(base, message)
            outcome = context.credited(await refiner.refine(context, baseline), baseline)
            usage = models.usage
        return await self._land(base, message, Origin.MODEL, outcome, usage)

    def _baseline(self, base: Revision, message: str) -> Baseline:
        return Baseline(base.drawing, base.ledger, message, self.workspace.folder.tree.numbering())

    async def _brief(self, base: Revision) -> Brief:
        """A plot's brief describes the data of its first version, which may have changed."""
        head, first = self.workspace.head, self.workspace.folder.tree.revision(0)
        brief = brief_of(self.workspace, base)
        is_outdated = base.inputs != first.inputs or first.origin is Origin.CLONE
        if not (CAPABILITIES[head.medium].plots_data and is_outdated):
            return brief
        profile = await asyncio.to_thread(profile_of, self.workspace.medium().folder)
        return brief.model_copy(update={"source": profile})

    async def _history(self, base: Revision, settings: RefineSettings) -> tuple[PastTurn, ...]:
        tree = self.workspace.folder.tree
        steps = [each for each in pairwise(tree.lineage(base.id)) if each[1].origin != Origin.DROP]
        parents = [parent.id for parent, _ in steps]
        # The guard reads past turns from their facts, which a painting does not have.
        if settings.refiner != "guarded" or CAPABILITIES[self.workspace.head.medium].is_painted:
            seen = [(await self.workspace.restored(tree.revision(n))).drawing for n in parents]
        else:
            seen = tree.drawings(parents)
        turns = zip(steps, seen, strict=True)
        return tuple(PastTurn(entry.message, drawing, entry.id) for (_, entry), drawing in turns)

    async def _land(
        self,
        base: Revision,
        message: str,
        origin: Origin,
        outcome: Conclusion,
        usage: Usage = NO_USAGE,
    ) -> Turn:
        if carried := self._brought_along(base, outcome):
            ledger = sorted([*outcome.ledger, *carried], key=lambda each: each.number)
            outcome = replace(outcome, ledger=tuple(ledger))
        return await commit(self.workspace, self.current, message, origin, outcome, usage, base)

    def _brought_along(self, base: Revision, outcome: Conclusion) -> list[Request]:
        """On going back, the later requests that what was kept still meets."""
        known = {each.id for each in base.ledger}
        return [
            each
            for each in self.current.ledger
            if each.id not in known
            and each.is_guarded
            and each.pins
            and all(pin.holds(outcome.drawing.facts) for pin in each.pins)
        ]


def checked_message(message: str) -> str:
    limits.MESSAGE_CHARACTERS.enforce(len(message), "The message")
    if not message.strip():
        raise InputError("The message is empty.", "Say what should change.")
    # Bytes that a terminal could not decode arrive as lone surrogates, which cannot be stored.
    return message.strip().encode(errors="replace").decode()
