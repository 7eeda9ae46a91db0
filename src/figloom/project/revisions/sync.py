"""Keeping a figure's store and the files beside it in step."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress
from dataclasses import replace

from figloom.core.errors import FigloomError, InputError
from figloom.core.files import system_failures_explained
from figloom.core.usage import Usage
from figloom.ledger.conclusion import Conclusion
from figloom.project.revisions.account import Turn, account_of_move, account_of_turn, with_unwritten
from figloom.project.revisions.hand_edits import adopt
from figloom.project.revisions.landing import NO_USAGE, Landed, land, move_to, publish
from figloom.project.revisions.publisher import Publisher, record_of
from figloom.project.store.folder import BusyError, Folder
from figloom.project.store.revision import Origin, Revision
from figloom.project.store.written import Record
from figloom.project.workspace import Workspace, owning

LOCK_TRIES, LOCK_PAUSE = 15, 0.1
_SAME_MOMENT = 60
"""In seconds. Copying a folder leaves the times of its files this close."""


@asynccontextmanager
async def editing(workspace: Workspace) -> AsyncIterator[Revision]:
    """Hold the lock, take in any hand edit, and give the current revision."""
    workspace.folder.require_writable()
    async with locked(workspace.folder):
        await catch_up(workspace)
        yield await workspace.restored(workspace.current)


async def caught_up(workspace: Workspace) -> Revision:
    """The current revision for a reader, who takes the lock only if there is work to do."""
    current, publisher = workspace.current, Publisher(workspace)
    is_behind = not current.fingerprint or (workspace.publishes and publisher.is_behind(current))
    if is_behind or publisher.edits():
        async with locked(workspace.folder):
            await catch_up(workspace)
        current = workspace.current
    return await workspace.restored(current)


@asynccontextmanager
async def locked(folder: Folder) -> AsyncIterator[None]:
    """Waits out another command that is only writing files, but not a model's turn."""
    with system_failures_explained(), ExitStack() as held:
        for _ in range(LOCK_TRIES):
            with suppress(BusyError):
                held.enter_context(folder.locked())
                break
            await asyncio.sleep(LOCK_PAUSE)
        else:
            held.enter_context(folder.locked())
        yield


async def catch_up(workspace: Workspace) -> None:
    """The caller holds the lock."""
    if None in workspace.folder.tree.fingerprints().values():
        await _migrate(workspace)
    publisher = Publisher(workspace)
    if edits := publisher.edits():
        await adopt(workspace, edits)
    if workspace.publishes and publisher.is_behind(workspace.current):
        for failure in dict.fromkeys((await publish(workspace)).values()):
            workspace.tell(failure)


async def commit(
    workspace: Workspace,
    was: Revision,
    message: str,
    origin: Origin,
    conclusion: Conclusion,
    usage: Usage = NO_USAGE,
    base: Revision | None = None,
) -> Turn:
    """Store the next revision after `base`, or else the current one, and tell what it did."""
    landed = await land(workspace, (base or was).id, message, origin, conclusion, usage)
    now, *branch = landed.revisions
    turn = account_of_turn(workspace, was, now, conclusion.notes, *branch)
    return await _concluded(workspace, turn, landed)


async def checkout(workspace: Workspace, was: Revision, revision: int) -> Turn:
    landed = await move_to(workspace, workspace.folder.tree.revision(revision))
    return await _concluded(workspace, account_of_move(workspace, was, *landed.revisions), landed)


async def _concluded(workspace: Workspace, turn: Turn, landed: Landed) -> Turn:
    """With any hand edit that was saved meanwhile. The turn is stored, so nothing may fail it."""
    in_folder = replace(workspace, stage=None)
    try:
        if edits := Publisher(in_folder).edits():
            await adopt(in_folder, edits)
            turn = replace(turn, revision=workspace.head.current)
    except FigloomError as error:
        turn = replace(turn, notes=(*turn.notes, str(error)))
    return with_unwritten(turn, landed.unwritten)


async def _migrate(workspace: Workspace) -> None:
    """Format 1 kept no inputs, so its revisions take the files that lie in the folder now."""
    folder, head, name = workspace.folder, workspace.head, workspace.medium().description_file
    revisions = []
    for number in folder.tree.fingerprints():
        revision, inputs = folder.tree.revision(number), {}
        with suppress(InputError):
            inputs = workspace.inputs_of(revision.drawing.description)
        revisions.append(revision.model_copy(update=owning(revision.drawing, inputs)))
    shown = revisions[head.current if head.published is None else head.published]
    picture = folder.path / "figure.png"
    drawn_at = picture.stat().st_mtime + _SAME_MOMENT if picture.is_file() else float("inf")
    records = [record_of(name, shown.drawing.description)]
    for each, digest in shown.inputs.items():
        # One that is newer than the picture was replaced unnoticed, and counts as edited.
        records.append(Record(each, digest * (folder.file(each).stat().st_mtime < drawn_at)))
    folder.written.replace([each.name for each in records], records)
    folder.tree.complete(revisions, workspace.unstored(revisions))
    if not folder.is_read_only:
        await publish(workspace)
