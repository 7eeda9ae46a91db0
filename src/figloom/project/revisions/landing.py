"""From what a turn decided to stored revisions, and the files that show the first of them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from figloom.core.drawing import Drawing
from figloom.core.frozen import frozen
from figloom.core.usage import Usage
from figloom.ledger.conclusion import Conclusion
from figloom.ledger.guard import settle
from figloom.project.revisions.publisher import Publisher, pictures_of
from figloom.project.store.folder import SOURCES_FILE
from figloom.project.store.revision import Entry, Origin, Revision
from figloom.project.store.written import Record
from figloom.project.workspace import Workspace, owning

NO_USAGE = Usage()


@frozen
class Landed:
    revisions: Sequence[Revision]
    """The new current one, and its branch if it has one."""
    unwritten: Mapping[str, str]
    """Why, by the name of each file that does not show it yet."""


async def land(
    workspace: Workspace,
    parent: int,
    message: str,
    origin: Origin,
    conclusion: Conclusion,
    usage: Usage = NO_USAGE,
    taken: Sequence[Record] = (),
) -> Landed:
    """`workspace` is the one that it was drawn in. `taken` are the hand edits that it holds."""
    first, current = workspace.folder.tree.numbering().turn, workspace.head.current
    left = None if parent == current else current
    entry = Entry(
        id=first, parent=parent, message=message, origin=origin, usage=usage, kept_from=left
    )
    conclusions = [conclusion, conclusion.branch] if conclusion.branch else [conclusion]
    revisions = [
        await _revision(workspace, entry, number, each)
        for number, each in enumerate(conclusions, entry.id)
    ]
    pictures, inputs = {}, workspace.unstored(revisions)
    if workspace.publishes:
        with workspace.holding(revisions[0].inputs, list(inputs.values())) as held:
            pictures = await pictures_of(revisions[0], held.medium())
    # Nothing is awaited from here on, so a cancelled turn has landed whole or not at all.
    workspace.folder.tree.grow(revisions, inputs, taken)
    return Landed(revisions, _show(workspace, revisions[0], pictures))


async def move_to(workspace: Workspace, revision: Revision) -> Landed:
    revision = await workspace.restored(revision)
    pictures = await _pictures(workspace, revision) if workspace.publishes else {}
    workspace.folder.tree.set_current(revision)
    return Landed([revision], _show(workspace, revision, pictures))


async def publish(workspace: Workspace) -> dict[str, str]:
    """Write the current revision's files, and return why any could not be."""
    current = await workspace.restored(workspace.current)
    return _show(workspace, current, await _pictures(workspace, current))


async def _pictures(workspace: Workspace, revision: Revision) -> dict[str, bytes]:
    with workspace.holding(revision.inputs) as held:
        return await pictures_of(revision, held.medium())


def _show(workspace: Workspace, revision: Revision, pictures: dict[str, bytes]) -> dict[str, str]:
    in_folder = replace(workspace, stage=None)
    return Publisher(in_folder).write(revision, pictures) if pictures else {}


async def _revision(
    workspace: Workspace, entry: Entry, number: int, conclusion: Conclusion
) -> Revision:
    drawing, inputs = await _among_held_inputs(workspace, conclusion.drawing)
    ledger = tuple(
        request.model_copy(update={"turn": number}) if request.turn == entry.id else request
        for request in settle(conclusion.ledger, drawing.facts)
    )
    ending = {"id": number, "stop": conclusion.stop, "rounds": conclusion.rounds, "ledger": ledger}
    ending["usage"] = entry.usage if number == entry.id else NO_USAGE
    return Revision.model_validate(dict(entry) | ending | owning(drawing, inputs))


async def _among_held_inputs(
    workspace: Workspace, drawing: Drawing
) -> tuple[Drawing, dict[str, str]]:
    """A file that was replaced during the turn is no part of it, but the next hand edit."""
    found = workspace.inputs_of(drawing.description)
    names = {SOURCES_FILE, *workspace.medium().named_files(drawing.description), *found}
    inputs = found | {name: digest for name, digest in workspace.held.items() if name in names}
    if inputs != found:
        with workspace.holding(inputs) as held:
            drawing = await held.medium().draw(drawing.description, drawing)
    return drawing, inputs
