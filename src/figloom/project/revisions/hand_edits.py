"""What the user or git changed in a figure's files becomes a revision."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from figloom.core import limits
from figloom.core.drawing import Drawing
from figloom.core.errors import DescriptionError, InputError
from figloom.core.markers import require_resolved
from figloom.core.pictures import Picture
from figloom.core.usage import Usage
from figloom.core.words import listed
from figloom.ledger.conclusion import Conclusion
from figloom.ledger.hand_edits import HAND_EDIT, hand_edit
from figloom.media.capabilities import CAPABILITIES
from figloom.project.revisions.account import account_of_turn
from figloom.project.revisions.landing import NO_USAGE, land
from figloom.project.revisions.publisher import set_aside
from figloom.project.revisions.recheck import rechecked, redrawn
from figloom.project.revisions.three_way import merged
from figloom.project.store.folder import PLACEMENT_FILE
from figloom.project.store.revision import Origin, Revision
from figloom.project.store.stamps import stamp_at
from figloom.project.store.written import Record
from figloom.project.workspace import Workspace, owning


async def adopt(workspace: Workspace, edits: Mapping[str, Record]) -> None:
    described = workspace.medium().description_file
    for name in edits.keys() - {PLACEMENT_FILE}:
        path = workspace.folder.file(name)
        require_resolved(path, limits.read_bytes(path))
    inputs = {k: v for k, v in edits.items() if k not in (described, PLACEMENT_FILE)}
    if inputs and described in edits:
        # Apart if they can be, so that what new data changes is not pinned as the user's wish.
        with suppress(InputError):
            await _take(workspace, inputs)
            edits = {name: each for name, each in edits.items() if name not in inputs}
    try:
        await _take(workspace, edits)
    except DescriptionError as error:
        paths = listed([str(workspace.folder.path / name) for name in edits])
        raise InputError(
            f"{paths} {'were' if len(edits) > 1 else 'was'} edited by hand.\n{error}",
            "Correct it, or delete it to get the current version back.",
        ) from error


async def _take(workspace: Workspace, edits: Mapping[str, Record]) -> None:
    current, medium = await workspace.restored(workspace.current), workspace.medium()
    described, previous = edits.get(medium.description_file), current.drawing
    description = _description(workspace, described, previous) if described else None
    if PLACEMENT_FILE in edits:
        previous = replace(previous, placement=edits[PLACEMENT_FILE].text)
    inputs = workspace.inputs_of(description) if description else {}
    inputs |= current.inputs
    inputs |= {
        k: v.digest for k, v in edits.items() if k not in (medium.description_file, PLACEMENT_FILE)
    }
    taken, drawing, usage = list(edits.values()), previous, NO_USAGE
    with workspace.holding(inputs) as held:
        if description:
            drawing, usage = await _drawn(held, description, previous)
        elif edits.keys() != {medium.description_file}:
            drawing = await redrawn(held.medium(), previous)
        if described and not workspace.folder.is_read_only:
            _keep_if_words_go(workspace, described, drawing.description)
        if owning(drawing, inputs) == owning(current.drawing, current.inputs):
            workspace.folder.written.replace(edits, taken)
            return
        if description:
            numbering = workspace.folder.tree.numbering()
            message, conclusion = hand_edit(current.drawing, current.ledger, numbering, drawing)
        else:
            message = f"{HAND_EDIT}: {listed(sorted(edits))}"
            conclusion = Conclusion(drawing, rechecked(current.ledger, drawing.facts))
        landed = await land(held, current.id, message, Origin.HAND_EDIT, conclusion, usage, taken)
    _announce(workspace, current, landed.revisions[0])


def _description(workspace: Workspace, edit: Record, current: Drawing) -> str | None:
    """With whatever the figure gained since the file was written. None if nothing changes."""
    medium = workspace.medium()
    base = workspace.folder.written.records()[edit.name][0].text
    description = medium.create(edit.text)
    if base != current.description:
        try:
            sides = (base, current.description, edit.text)
            description = medium.create(merged(*map(medium.create, sides)))
        except DescriptionError as error:
            workspace.tell(
                f"Your edit of {edit.name} cannot be merged with version {workspace.head.current}"
                f", so it takes its place. {error.cause}"
            )
    is_same = description in (current.description, medium.create(current.description))
    return None if is_same else description


async def _drawn(workspace: Workspace, text: str, previous: Drawing) -> tuple[Drawing, Usage]:
    is_painted = CAPABILITIES[workspace.head.medium].is_painted
    if is_painted and (picture := _painted_elsewhere(workspace)):
        from figloom.media.raster import drawing_of

        return drawing_of(picture, text), NO_USAGE
    access = workspace.access.for_drawing(workspace.head.medium)
    async with access.models(workspace.folder.journal) as models:
        drawing = await workspace.medium(models).draw(text, previous)
        return drawing, models.usage if models else NO_USAGE


def _painted_elsewhere(workspace: Workspace) -> Picture | None:
    """A co-author's picture, which came with their description and cannot be painted again."""
    path = workspace.folder.file("figure.png")
    stamp = stamp_at(path)
    is_new = stamp and stamp.is_intact and workspace.folder.tree.find(stamp.fingerprint) is None
    return Picture.read(path) if is_new else None


def _keep_if_words_go(workspace: Workspace, edit: Record, description: str) -> None:
    """Drawing may write parts of a script anew. A document has no place for stray words."""
    base = workspace.folder.written.records()[edit.name][0].text
    written = set(edit.text.splitlines()) - set(base.splitlines())
    gone = set(re.findall(r"\w+", " ".join(written))) - set(re.findall(r"\w+", description))
    if gone and not edit.name.endswith(".json"):
        workspace.tell(set_aside(workspace.folder.file(edit.name)))
        # The edit stays in place until its revision is stored.
        workspace.folder.write({edit.name: edit.text.encode()})


def _announce(workspace: Workspace, was: Revision, now: Revision) -> None:
    workspace.tell(f"Version {now.id} is yours. {now.message}")
    account = account_of_turn(workspace, was, now)
    for each in account.superseded:
        workspace.tell(f'It overrules {each.id} "{each.text}".')
    for each in account.lost:
        workspace.tell(f'It loses {each.id} "{each.text}": {each.reason}.')
