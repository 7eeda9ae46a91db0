"""Making a figure folder."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from functools import cached_property
from pathlib import Path

from figloom.agents.draft_settings import DraftSettings
from figloom.agents.loop import Result
from figloom.core import limits
from figloom.core.brief import Brief, MediumName
from figloom.core.drawing import Drawing, Imported
from figloom.core.errors import DescriptionError, FigloomError, InputError
from figloom.core.frozen import frozen
from figloom.core.markers import require_resolved
from figloom.core.pictures import Picture
from figloom.core.stops import Stop
from figloom.core.usage import Usage
from figloom.media import formats, open_medium
from figloom.media.capabilities import CAPABILITIES
from figloom.media.protocol import Medium
from figloom.models.protocol import Models
from figloom.project.access import Access
from figloom.project.drafts.candidates import draft
from figloom.project.drafts.page import files_named_in
from figloom.project.inputs.paper_file import PaperFile, PaperStyle, paper_file_of
from figloom.project.inputs.sources import (
    READERS,
    Kind,
    Remembered,
    source_of,
    sources_file,
    staged_tables,
)
from figloom.project.revisions.publisher import Publisher, pictures_of, record_of
from figloom.project.store.folder import PLACEMENT_FILE, Folder
from figloom.project.store.revision import Origin, Revision
from figloom.project.store.stamps import stamp_at
from figloom.project.store.written import Record
from figloom.project.tasks.commands import DraftCommand
from figloom.project.tasks.pauses import Tasks
from figloom.project.turns.consent import require_consent
from figloom.project.turns.paper_look import Restyling
from figloom.project.workspace import Workspace, inputs_in, owning

CONTACT_SHEET = "candidates.png"


class NothingDrawn(FigloomError):
    """The mode ends before drawing, so there is no figure to return."""

    exit_status = 0


@frozen
class Beginning:
    folder: Folder
    medium: MediumName
    brief: Brief
    access: Access
    data: Sequence[Path] = ()
    files: Mapping[str, Path] = field(default_factory=dict)
    """What the description needs in the folder, by the name it has there."""

    async def draft(self, settings: DraftSettings) -> None:
        require_consent(self.medium, self.access)
        command = DraftCommand(
            medium=self.medium,
            brief=self.brief,
            settings=settings,
            data=tuple(self.data),
            files=dict(self.files),
        ).anchored()
        paper = self._paper
        with self.folder.claimed(), Tasks(self.folder).pausing(command, self.access) as access:
            brief = await self._staged(paper)
            async with access.models(self.folder.journal) as models:
                medium = self._open(brief, models)
                results = await draft(brief, medium, models, settings, self.access.emit)
                results = [await self._in_style(paper, medium, each) for each in results]
                usage = models.usage if models else Usage()
            if not results:
                raise NothingDrawn(f"The mode {settings.mode} draws nothing.")
            await self._plant(brief, medium, results, Origin.DRAFT, usage)

    async def start(
        self, description: str, picture: Picture | None, imported: Imported | None = None
    ) -> None:
        """`imported` brings the pictures and the placement of a file from an editor."""
        paper = self._paper
        with self.folder.claimed():
            brief = await self._staged(paper)
            self.folder.write(imported.files if imported else {})
            access = Access() if picture else self.access.for_drawing(self.medium)
            async with access.models(self.folder.journal) as models:
                medium = self._open(brief, models)
                if paper and not picture:
                    description = self._styled(paper, medium, medium.create(description))
                drawing = await _drawn(
                    medium, description, picture, imported.previous if imported else None
                )
                if imported:
                    drawing = replace(drawing, notes=(*imported.notes, *drawing.notes))
                usage = models.usage if models else Usage()
            await self._plant(brief, medium, [Result(drawing, Stop.DONE, 0)], Origin.GIVEN, usage)

    async def start_from(self, path: Path, page: str | None) -> None:
        """A drawing is scaled as it is read, so the paper's venue must be known by then."""
        style = self._taken(self._paper)
        own = {"venue": style.venue or self.brief.venue, "theme": style.theme or self.brief.theme}
        brief = self.brief.model_copy(update=own)
        medium, imported = await asyncio.to_thread(formats.read, path, brief, page)
        if self.data and not CAPABILITIES[medium].plots_data:
            raise InputError("Only a plot script takes data.")
        beside = files_named_in(imported.description, path.parent)
        files = {name: each for name, each in beside.items() if name not in imported.files}
        beginning = replace(self, medium=medium, files={**files, **self.files})
        await beginning.start(imported.description, None, imported)

    @cached_property
    def _paper(self) -> PaperFile | None:
        return paper_file_of(self.folder.path, self.access.root)

    def _open(self, brief: Brief, models: Models | None) -> Medium:
        trust_code = self.access.trust_code
        return open_medium(
            self.medium, self.folder.path, brief, models=models, trust_code=trust_code
        )

    def _taken(self, paper: PaperFile | None) -> PaperStyle:
        """The paper's look, but for what was given for this one figure."""
        brief = self.brief
        given = {"venue": brief.venue and not brief.is_venue_read, "theme": brief.theme}
        unset = {name: None for name, value in given.items() if value}
        return paper.style.model_copy(update=unset) if paper else PaperStyle()

    def _styled(self, paper: PaperFile, medium: Medium, description: str) -> str:
        return Restyling(medium, Drawing(description), self._taken(paper)).description()

    async def _in_style(
        self, paper: PaperFile | None, medium: Medium, result: Result[Drawing]
    ) -> Result[Drawing]:
        was = result.best
        if not paper or (text := self._styled(paper, medium, was.description)) == was.description:
            return result
        drawing = await medium.draw(text, was)
        notes = tuple(dict.fromkeys([*was.notes, *drawing.notes]))
        return replace(result, best=replace(drawing, notes=notes))

    async def _staged(self, paper: PaperFile | None) -> Brief:
        limits.SOURCE_CHARACTERS.enforce(len(self.brief.source), "The source")
        limits.MESSAGE_CHARACTERS.enforce(len(self.brief.intent), "The caption")
        taken, files = self._taken(paper), dict(self.files)
        brief = self.brief.model_copy(update=taken.model_dump(exclude={"names"}, exclude_none=True))
        place, sources = self.folder.path, []
        if paper and paper.theme_file and taken.theme:
            files[taken.theme] = paper.theme_file
        for name, path in files.items():
            kind: Kind = "figure" if path.is_dir() else "file"
            self.folder.write(copy := READERS[kind]([path], [name]))
            sources.append(source_of(kind, [path], place, copy))
        if self.data:
            profile, tables = await asyncio.to_thread(staged_tables, self.data)
            for left in place.glob("plot-data*"):  # By a draft that never finished.
                left.unlink()
            self.folder.write(tables)
            sources.append(source_of("tables", self.data, place, tables))
            brief = brief.model_copy(update={"source": profile})
        self.folder.write(sources_file(sources, Remembered(style=paper.style if paper else taken)))
        return brief

    async def _plant(
        self,
        brief: Brief,
        medium: Medium,
        results: Sequence[Result[Drawing]],
        origin: Origin,
        usage: Usage,
        taken: Sequence[Record] = (),
    ) -> None:
        drafts = [
            Revision.model_validate(
                owning(result.best, inputs_in(medium, result.best.description))
                | {"id": number, "parent": None, "message": brief.intent, "origin": origin}
                | {"stop": result.stop, "rounds": result.rounds}
                | {"usage": Usage() if number else usage}
            )
            for number, result in enumerate(results)
        ]
        workspace = Workspace(self.folder, self.access)
        # A clone has its pictures, and catching up looks at them.
        pictures = await pictures_of(drafts[0], medium) if workspace.publishes and not taken else {}
        if len(drafts) > 1:
            from figloom.agents.drafting.contact_sheet import contact_sheet

            shown = [await medium.picture(each.drawing) for each in drafts]
            self.folder.write({CONTACT_SHEET: contact_sheet(shown).data})
        self.folder.tree.plant(self.medium, brief, drafts, workspace.unstored(drafts), taken)
        if pictures and (failures := Publisher(workspace).write(drafts[0], pictures)):
            raise FigloomError(
                "\n".join(
                    ["The draft is stored, but not its files.", *dict.fromkeys(failures.values())]
                ),
                f"Once that is mended, write them with: figloom check {self.folder.quoted}",
            )
        if error := results[0].error:
            workspace.tell(f"The draft was cut short, and is kept as it stood. {error}")

    async def resume(self) -> None:
        """Give a clone a history, whose first version is what its files say."""
        medium = self._open(self.brief, None)
        path = self.folder.file(medium.description_file)
        require_resolved(path, limits.read_bytes(path))
        taken = [record_of(path.name, limits.read_text(path))]
        previous = None
        if (kept := self.folder.file(PLACEMENT_FILE)).is_file():
            taken.append(record_of(kept.name, limits.read_bytes(kept).decode(errors="replace")))
            previous = Drawing(taken[0].text, placement=taken[1].text)
        try:
            description = medium.create(taken[0].text)
            for each in map(self.folder.file, inputs_in(medium, description)):
                require_resolved(each, limits.read_bytes(each))
            if CAPABILITIES[self.medium].is_painted:
                picture = Picture.read(self.folder.file("figure.png"))
                drawing = await _drawn(medium, description, picture)
            else:
                drawing = await medium.draw(description, previous)
        except DescriptionError as error:
            raise InputError(f"{path} cannot be drawn.\n{error.cause}", error.remedy) from error
        venue = drawing.facts.settings.get("venue")
        brief = Brief(venue=venue if isinstance(venue, str) else None)
        results = [Result(drawing, Stop.DONE, 0)]
        await self._plant(brief, medium, results, Origin.CLONE, Usage(), taken)
        # Where the pictures bear stamps, one without was edited, and stays until the next version.
        if any(map(stamp_at, self.folder.path.glob("figure.*"))):
            self.folder.tree.set_published(0)


async def _drawn(
    medium: Medium, description: str, picture: Picture | None, previous: Drawing | None = None
) -> Drawing:
    if picture is None:
        return await medium.draw(medium.create(description), previous)
    from figloom.media.raster import drawing_of

    return await asyncio.to_thread(drawing_of, picture, description)
