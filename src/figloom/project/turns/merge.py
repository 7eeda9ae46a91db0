"""An export that someone has edited comes back, as one version that is held like a hand edit."""

import asyncio
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from figloom.core.drawing import ExportOptions
from figloom.core.errors import InputError
from figloom.core.files import write_file
from figloom.core.frozen import frozen
from figloom.core.words import abridged
from figloom.diagram.formats.sheets.matching import Match, match
from figloom.diagram.formats.sheets.sheet import Sheet
from figloom.ledger.hand_edits import hand_edit
from figloom.media.capabilities import CAPABILITIES
from figloom.media.formats import MERGED_SUFFIXES
from figloom.media.vector import sheets
from figloom.project.revisions.account import Turn
from figloom.project.revisions.sync import commit
from figloom.project.store.folder import Folder
from figloom.project.store.revision import Origin, Revision, digest_of
from figloom.project.store.stamps import stamp_at
from figloom.project.workspace import Workspace

_LEAST_LIKENESS = 0.4
_MOST_VERSIONS_TRIED = 30
_START_ANEW = "To start another figure from it, use figloom new."


@frozen
class _Origin:
    revision: Revision
    page: str
    match: Match


async def merge(workspace: Workspace, current: Revision, file: Path) -> Turn:
    """The caller holds the lock."""
    able = CAPABILITIES[workspace.head.medium]
    if not able.has_document:
        raise InputError(f"A {able.noun} has no export that can be edited and merged.")
    if file.suffix.lower().removeprefix(".") not in MERGED_SUFFIXES:
        raise InputError(f"{file} cannot be merged.", "Give a .drawio or .pptx file.")
    pages = await asyncio.to_thread(sheets.pages_at, file)
    origin, notes = await _origin(workspace, file, pages)
    heading = "Merged " + file.name.encode(errors="replace").decode()
    earlier = (each for each in current.ledger if each.text.partition(": ")[0] == heading)
    added = {name for each in earlier for name in each.elements}
    with TemporaryDirectory() as scratch:
        for name, digest in origin.revision.inputs.items():
            write_file(Folder(Path(scratch)).file(name), workspace.stored(name, digest))
        base, now = origin.revision.drawing, current.drawing
        made = await asyncio.to_thread(
            sheets.merged,
            origin.match,
            base,
            now,
            Path(scratch),
            added,
            workspace.access.trust_code,
        )
    left_out = made.left_out
    if others := [name for name in pages if name != origin.page]:
        left_out += (f"the other pages or slides: {abridged(others, 6)}",)
    notes += [f"Conflict: {each}." for each in made.conflicts]
    notes += [f"Not carried over: {each}." for each in left_out]
    if made.rerouted:
        notes.append(
            f"Routed by figloom, and not as in the file: {abridged(made.rerouted, 4)}. "
            "Bends made by hand cannot be told from those that the program made."
        )
    if made.description == now.description:
        nothing = f"{file.name} has no edit that this version lacks."
        turn = Turn(current.id, notes=tuple(notes or [nothing]))
    else:
        turn = await _landed(workspace, current, made, heading, tuple(notes))
    return replace(turn, left_out=left_out, conflicts=made.conflicts)


async def _landed(
    workspace: Workspace,
    current: Revision,
    made: sheets.Merged,
    heading: str,
    notes: tuple[str, ...],
) -> Turn:
    inputs = current.inputs | {name: digest_of(data) for name, data in made.files.items()}
    with workspace.holding(inputs, list(made.files.values())) as held:
        drawing = await held.medium().draw(made.description, current.drawing)
        numbering = workspace.folder.tree.numbering()
        message, conclusion = hand_edit(
            current.drawing, current.ledger, numbering, drawing, heading
        )
        conclusion = replace(conclusion, notes=notes)
        return await commit(held, current, message, Origin.HAND_EDIT, conclusion)


async def _origin(
    workspace: Workspace, file: Path, pages: sheets.Pages
) -> tuple[_Origin, list[str]]:
    """The version that its stamp names or, if a program dropped that, the one it is most like."""
    tree, stamp = workspace.folder.tree, stamp_at(file)
    stamped = tree.find(stamp.fingerprint) if stamp else None
    if stamp and stamped is None:
        raise InputError(
            f"{file} was exported from no version in {workspace.folder.path}.",
            f"Merge it in the folder that it was exported from. {_START_ANEW}",
        )
    newest = {mark: number for number, mark in sorted(tree.fingerprints().items())}
    numbers = [stamped] if stamped is not None else sorted(newest.values())[::-1]
    edited = await asyncio.to_thread(lambda: {name: read() for name, read in pages.items()})
    found = []
    for revision in _likeliest(workspace, numbers, list(edited.values())):
        revision = await workspace.restored(revision)
        export = await workspace.export(revision, file.suffix.lower()[1:], ExportOptions())
        (read,) = sheets.pages_in(export.data, file.name).values()
        exported = read()
        found += [_Origin(revision, name, match(exported, each)) for name, each in edited.items()]
    alike = [each for each in found if each.match.likeness >= _LEAST_LIKENESS]
    alike = alike or [each for each in found if stamp and each.match.likeness]
    if not alike:
        raise InputError(f"{file} does not show this figure.", _START_ANEW)
    # Of versions that it is equally far from, the oldest is taken, so that no later turn is undone.
    best = min(alike, key=lambda each: (each.match.distance, each.revision.id))
    guess = (
        f"{file.name} has lost its stamp, and is taken for an edit of version {best.revision.id}."
    )
    return best, [guess] * (not stamp and len(numbers) > 1)


def _likeliest(workspace: Workspace, numbers: list[int], pages: list[Sheet]) -> list[Revision]:
    """Exporting takes time, so of many versions only those with most words in common are tried."""
    shown = {word for page in pages for each in page.seen for word in each.text.split()}

    def unlikeness(revision: Revision) -> int:
        labels = (each.label for each in revision.drawing.facts.elements)
        return len(shown ^ {word for label in labels for word in label.split()})

    revisions = sorted(map(workspace.folder.tree.revision, numbers), key=unlikeness)
    return revisions[:_MOST_VERSIONS_TRIED]
