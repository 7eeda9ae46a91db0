"""The verbs, over one figure folder."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self

from pydantic import JsonValue

from figloom.agents.draft_settings import DraftSettings
from figloom.agents.guarded.proposals import read_proposal
from figloom.agents.refine_settings import RefineSettings
from figloom.core import limits
from figloom.core.brief import Brief, MediumName
from figloom.core.drawing import Drawing, Exported, ExportOptions
from figloom.core.errors import FigloomError, InputError
from figloom.core.facts import Problem
from figloom.core.files import write_file
from figloom.core.pictures import Picture
from figloom.media.capabilities import CAPABILITIES
from figloom.media.formats import STATEMENT
from figloom.project.access import Access
from figloom.project.drafts.beginning import Beginning
from figloom.project.exports.comparison import Comparison, before_and_after
from figloom.project.exports.files import UNDRAWN, Export, is_replaceable, save_all
from figloom.project.exports.latex import latex
from figloom.project.exports.statement import statement
from figloom.project.inputs.sources import brief_of, readable_paths, remembered_by, stale_sources
from figloom.project.revisions.account import Turn, account_of_turn, changes_between
from figloom.project.revisions.landing import publish
from figloom.project.revisions.publisher import Publisher, set_aside
from figloom.project.revisions.sync import caught_up, editing, locked
from figloom.project.store.folder import Folder
from figloom.project.store.messages import Unfinished
from figloom.project.store.revision import Entry, Revision
from figloom.project.store.stamps import NO_VERSION, stamped
from figloom.project.tasks.commands import RefineCommand
from figloom.project.tasks.pauses import Tasks
from figloom.project.turns.feedback import Edit, Turns, checked_message
from figloom.project.turns.rename import Renaming
from figloom.project.turns.update import rename, unfollowed, update
from figloom.project.workspace import Workspace

OFFLINE = Access()
DRAFT_DEFAULTS = DraftSettings()
REFINE_DEFAULTS = RefineSettings()
EXPORT_DEFAULTS = ExportOptions()
NO_BRIEF = Brief()


class Conversation:
    """Holds no state of its own, so it sees what other processes do to the folder."""

    def __init__(self, folder: Path, access: Access) -> None:
        self.folder = folder
        self._workspace = Workspace(Folder(folder), access)
        self._tree = self._workspace.folder.tree
        self.medium = self._workspace.head.medium
        self._workspace.folder.prepare()

    @staticmethod
    def exists(folder: Path) -> bool:
        return Folder(folder).tree.head() is not None

    @classmethod
    def open(cls, folder: Path, access: Access = OFFLINE) -> Self:
        return cls(folder, access)

    @classmethod
    async def enter(cls, folder: Path, access: Access = OFFLINE) -> Self:
        """Like `open`, but also for a clone, which first gets a fresh history."""
        if (place := Folder(folder)).is_clone and (medium := place.described):
            place.prepare()
            async with locked(place):
                if place.is_clone:
                    await Beginning(place, medium, NO_BRIEF, access).resume()
        return cls(folder, access)

    @classmethod
    async def draft(
        cls,
        folder: Path,
        brief: Brief,
        *,
        medium: MediumName = "vector",
        data: Sequence[Path] = (),
        files: Mapping[str, Path] | None = None,
        settings: DraftSettings = DRAFT_DEFAULTS,
        access: Access = OFFLINE,
    ) -> Self:
        await Beginning(Folder(folder), medium, brief, access, data, files or {}).draft(settings)
        return cls(folder, access)

    @classmethod
    async def start(
        cls,
        folder: Path,
        description: str,
        *,
        medium: MediumName,
        brief: Brief = NO_BRIEF,
        picture: Picture | None = None,
        data: Sequence[Path] = (),
        files: Mapping[str, Path] | None = None,
        access: Access = OFFLINE,
    ) -> Self:
        """Begin with a description written elsewhere or, in raster, with a finished picture."""
        beginning = Beginning(Folder(folder), medium, brief, access, data, files or {})
        await beginning.start(description, picture)
        return cls(folder, access)

    @classmethod
    async def start_from(
        cls,
        folder: Path,
        file: Path,
        page: str | None,
        *,
        brief: Brief,
        data: Sequence[Path] = (),
        files: Mapping[str, Path] | None = None,
        access: Access,
    ) -> Self:
        """Begin with a file in any format that can be read, which decides the medium."""
        beginning = Beginning(Folder(folder), "vector", brief, access, data, files or {})
        await beginning.start_from(file, page)
        return cls(folder, access)

    @property
    def current(self) -> Revision:
        return self._workspace.current

    @property
    def brief(self) -> Brief:
        return brief_of(self._workspace, self.current)

    @property
    def renamed(self) -> tuple[tuple[str, str], ...]:
        """Each name that was replaced, with its new one."""
        return remembered_by(self._workspace, self.current).renamed

    def revision(self, revision: int) -> Revision:
        return self._tree.revision(revision)

    def revisions(self) -> list[Entry]:
        return self._tree.entries()

    async def refine(
        self,
        message: str,
        settings: RefineSettings = REFINE_DEFAULTS,
        selection: Sequence[str] = (),
    ) -> Turn:
        message = checked_message(message)
        command = RefineCommand(message=message, settings=settings, selection=tuple(selection))
        async with self._turns() as turns:
            with Tasks(self._workspace.folder).pausing(command, self._workspace.access) as access:
                pausable = replace(turns, workspace=replace(turns.workspace, access=access))
                return await pausable.refine(message, settings, selection)

    async def apply(self, change: JsonValue, message: str) -> Turn:
        """`change` is a patch, or an object with a patch or a description and its requests."""
        message, proposal = checked_message(message), read_proposal(change)
        async with self._turns() as turns:
            return await turns.apply(proposal, message)

    async def edit(self, plan: Callable[[Drawing], Sequence[Edit]]) -> Turn:
        """A direct edit. It is planned under the lock, on the drawing that it will change."""
        async with self._turns() as turns:
            return await turns.edit(plan(turns.current.drawing))

    async def merge(self, file: Path) -> Turn:
        """Take in the edits of a .drawio or .pptx file that was exported from any version."""
        from figloom.project.turns.merge import merge

        async with self._turns() as turns:
            return await merge(turns.workspace, turns.current, file)

    async def tidy(self) -> Turn:
        async with self._turns() as turns:
            return await turns.tidy()

    async def undo(self) -> Turn:
        async with self._turns() as turns:
            return await turns.undo()

    async def checkout(self, revision: int) -> Turn:
        async with self._turns() as turns:
            return await turns.checkout(revision)

    async def drop(self, request_id: str) -> Turn:
        async with self._turns() as turns:
            return await turns.drop(request_id)

    async def update(self, data: Sequence[Path] = ()) -> Turn:
        """Read the sources again or, in place of those that they stand for, these files."""
        async with self._turns() as turns:
            for path in readable_paths(turns.workspace, turns.current, "figure"):
                await self._refresh(path)
            return await update(turns.workspace, turns.current, data)

    async def _refresh(self, path: Path) -> None:
        """A panel's figure first takes in its own new data, and the paper's look."""
        member = await Conversation.enter(path, self._workspace.access)
        current = await member.catch_up()
        found = [*member.stale(current), *unfollowed(member._workspace, current)]
        if any(each.kind == "stale" for each in found):
            turn = await member.update()
            self._workspace.tell(f"{path.name} was updated first, to version {turn.revision}.")

    async def rename(self, renaming: Renaming) -> Turn:
        async with self._turns() as turns:
            return await rename(turns.workspace, turns.current, renaming)

    def latex(self, within: Path | None = None) -> str:
        """The `figure` environment, for a paper that lies in `within` or the working folder."""
        folder = self.folder.relative_to(within) if within else self.folder
        return latex(folder, self.medium, self.brief, self.current.drawing.facts)

    def unfinished(self) -> list[Unfinished]:
        return self._workspace.folder.messages.unfinished()

    def dismiss(self, message: str) -> None:
        self._workspace.folder.require_writable()
        texts = [each.message for each in self.unfinished()]
        if not (found := [text for text in texts if text.split() == message.split()]):
            raise InputError(f'No unfinished message reads "{message}".')
        with self._workspace.folder.locked():
            for text in found:
                Tasks(self._workspace.folder).dismiss(text)
                self._workspace.folder.messages.dismiss(text)

    async def catch_up(self) -> Revision:
        """Take in a hand edit, and give the current revision."""
        return await caught_up(self._workspace)

    async def publish(self) -> None:
        """Write the current revision's files, after turns that left them for later."""
        async with editing(self._workspace):
            if failures := await publish(self._workspace):
                raise FigloomError("\n".join(dict.fromkeys(failures.values())))

    async def drawing(self, revision: int | None = None) -> Drawing:
        """With its renders."""
        shown = self.current if revision is None else self.revision(revision)
        return (await self._workspace.restored(shown)).drawing

    async def picture(self, revision: int | None = None) -> Picture:
        return await self._workspace.medium().picture(await self.drawing(revision))

    async def check(self) -> list[Problem]:
        from figloom.agents.grounding import ungrounded

        current = await self.catch_up()
        problems = [*current.drawing.problems, *await asyncio.to_thread(self.stale, current)]
        problems += await asyncio.to_thread(unfollowed, self._workspace, current)
        if self._workspace.access.publish:
            problems += Publisher(self._workspace).problems(current)
        if CAPABILITIES[self.medium].has_document:
            said = [entry.message for entry in self._tree.lineage(current.id)]
            problems += ungrounded(current.drawing.facts, self.brief, said, current.ledger)
        return problems

    def sources(self) -> list[Path]:
        return readable_paths(self._workspace, self.current)

    def stale(self, revision: Revision) -> list[Problem]:
        """Which of its sources have changed, or cannot be read."""
        return list(stale_sources(self._workspace, revision))

    def account(self, was: Revision, now: Revision) -> Turn:
        return account_of_turn(self._workspace, was, now)

    async def diff(self, before: int, after: int) -> Comparison:
        was, now = self.revision(before), self.revision(after)
        pictures = await asyncio.gather(self.picture(before), self.picture(after))
        picture = await asyncio.to_thread(before_and_after, was, now, *pictures)
        changes = changes_between(self._workspace, was, now, most=limits.ELEMENTS.most)
        return Comparison(changes, picture)

    async def export(self, suffix: str, options: ExportOptions = EXPORT_DEFAULTS) -> Export:
        return await self._export(await self.catch_up(), options, suffix)

    async def _export(self, current: Revision, options: ExportOptions, suffix: str) -> Export:
        if suffix in STATEMENT.suffixes:
            made = Exported(statement(self._workspace).encode())
        else:
            made = await self._workspace.export(current, suffix, options)
            undrawn = (each.message for each in current.drawing.problems if each.kind == UNDRAWN)
            made = replace(made, notes=(*made.notes, *undrawn))
        return Export.of(made, suffix, current.fingerprint)

    async def save(self, files: Sequence[str | Path], options: ExportOptions) -> list[str]:
        """Export to files. Returns the notes on them."""
        current, folder = await self.catch_up(), self._workspace.folder
        notes = await save_all(files, partial(self._export, current, options), folder)
        stale = await asyncio.to_thread(self.stale, current)
        return [*notes, *(each.message for each in stale if each.severity == "error")]

    def save_picture(self, picture: Picture, path: Path) -> None:
        """Of something other than the figure itself, such as a comparison."""
        if not is_replaceable(path, picture.data):
            self._workspace.tell(set_aside(path))
        write_file(path, stamped(picture.data, "png", NO_VERSION))

    @asynccontextmanager
    async def _turns(self) -> AsyncIterator[Turns]:
        async with editing(self._workspace) as current:
            with self._workspace.holding(current.inputs) as held:
                yield Turns(held, current)
