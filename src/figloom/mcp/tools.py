"""The tools. Their docstrings and field descriptions are all that a host's model knows of them."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from mcp.types import CallToolResult
from pydantic import Field

from figloom.core.drawing import ExportOptions
from figloom.core.errors import InputError
from figloom.library.style_guides import FigureKind
from figloom.mcp import reports
from figloom.mcp.call import Call
from figloom.mcp.handbook import handbook
from figloom.mcp.parameters import (
    Caption,
    Description,
    Folder,
    Label,
    Message,
    NewFolder,
    Objects,
    PaperFile,
    Sections,
    Tables,
    Venue,
    Width,
    as_text,
    page_of,
)
from figloom.media.formats import MERGED_SUFFIXES, exports_of, listed
from figloom.project import Conversation, Turn, composition
from figloom.project.drafts.page import files_named_in
from figloom.project.inputs.sources import staged_tables
from figloom.project.paper.batch import Results, check_all, rename_all, update_all
from figloom.project.store.figures import figures_below, figures_in, is_paper
from figloom.project.store.folder import Folder as FigureFolder

Figures = Annotated[str, Field(description="A figure's folder, or a folder of figures.")]


class Tools(Call):
    async def read_paper(
        self, paper: PaperFile, figure: Label = "", sections: Sections = ()
    ) -> str:
        """Read the part of a paper that a diagram is drawn from, with macros expanded, and list
        the paper's sections and figure captions."""
        return reports.of_paper(*await self.read(paper, figure, sections))

    async def read_tables(self, tables: Tables) -> str:
        """Describe the tables for a plot: their columns and values after cleaning, and the call
        that loads each in a script."""
        profile, _ = await asyncio.to_thread(staged_tables, self.root.tables(tables))
        return profile

    async def guide(
        self, kind: FigureKind, caption: Caption = "", venue: Venue = "", width: Width = ""
    ) -> str:
        """Get the format of a diagram's document or a plot's script, the examples that best match
        the caption, and the format of patches and pins. Read it before `draw` or `revise`."""
        brief = page_of(venue, width).brief(caption=caption)
        return await asyncio.to_thread(handbook, kind, brief)

    async def draw(
        self,
        description: Annotated[
            Description,
            Field(description="A diagram's JSON document or, with `tables`, a plot's script."),
        ],
        folder: Annotated[
            str, Field(description="A new folder for the figure. Without one, nothing is saved.")
        ] = "",
        paper: Annotated[
            str, Field(description="For a diagram: gives the venue and macros, and checks labels.")
        ] = "",
        figure: Label = "",
        sections: Sections = (),
        tables: Tables = (),
        caption: Caption = "",
        venue: Venue = "",
        width: Width = "",
    ) -> CallToolResult:
        """Draw a new diagram or plot, and get its picture and check report. Leave out `folder`
        while you improve your draft, then give it to save the figure as PDF, SVG and PNG."""
        if not paper and (figure or sections):
            raise InputError("`figure` and `sections` choose from a paper.", "Give `paper` too.")
        text = as_text(description)
        excerpt = (await self.read(paper, figure, sections, caption))[1] if paper else None
        page = page_of(venue, width)
        self.notices.extend(page.notices(excerpt))
        if not tables and "plt." in text and not text.lstrip().startswith("{"):
            raise InputError("A plot's script needs its data.", "Give `tables` too.")
        with TemporaryDirectory() as scratch:
            made = await Conversation.start(
                self.new_folder(folder) if folder else Path(scratch),
                text,
                medium="plot" if tables else "vector",
                brief=page.brief(excerpt, caption),
                data=self.root.tables(tables),
                files={} if tables else files_named_in(text, self.root.folder),
                access=replace(self.access(), publish=bool(folder)),
            )
            if not folder:
                return await self.shown(made, ["Not saved. Give `folder` when it is good."])
        return await self.placed(made, f"Saved in {folder}, as version 0.")

    async def compose(
        self,
        panels: Annotated[
            Sequence[str], Field(description="Figure folders, pictures, one-page PDFs or SVGs.")
        ],
        folder: NewFolder,
        rows: Annotated[Sequence[int], Field(description="How many panels each row holds.")] = (),
        titles: Sequence[str] = (),
        row_titles: Sequence[str] = (),
        column_titles: Sequence[str] = (),
        letters: bool = True,
        share_legend: bool = True,
        caption: Caption = "",
        venue: Venue = "",
        width: Width = "",
    ) -> CallToolResult:
        """Join figures and pictures into one with lettered panels and one type size or, with row or
        column titles, into a grid. `update` refreshes it from them."""
        paths = [self.root.path(name) for name in panels]
        made = await composition.compose(
            self.new_folder(folder),
            [self.root.figure(str(path)) if path.is_dir() else path for path in paths],
            composition.Composition(rows, titles, row_titles, column_titles, letters, share_legend),
            page_of(venue, width),
            caption,
            self.access(),
        )
        return await self.placed(made, f"Saved in {folder}, as version 0.")

    async def revise(
        self,
        folder: Folder,
        message: Message,
        requests: Annotated[
            Objects, Field(description="{text, elements, pins} for each thing that it asks.")
        ],
        patch: Annotated[Objects, Field(description="Operations, as in `guide`.")] = (),
        description: Annotated[
            Description, Field(description="A whole new document or script, in place of a patch.")
        ] = "",
    ) -> CallToolResult:
        """Change a saved figure as the user asks, and get the picture, the check report and the
        ledger. A change that breaks an earlier request is rejected with the reason. To correct
        your own change, `undo` it and revise again, so that the ledger holds only the user's."""
        saved = await self.open(folder)
        change: dict[str, Any] = {"requests": requests, "patch": patch, "description": description}
        turn = await saved.apply(change, message)
        # Not marked as an error even if it fell short, since hosts then drop the picture.
        return await self.shown(saved, [*reports.of_turn(turn), *reports.of_retrying(turn)])

    async def show(self, folder: Folder) -> CallToolResult:
        """Get a saved figure as it stands: its picture, check report, ledger, versions, document
        or script, and the LaTeX that places it. Call it before revising a figure that you did not
        just draw."""
        saved = await self.open(folder)
        current = await saved.catch_up()
        return await self.placed(
            saved, f"Version {current.id} is current.", reports.of_history(saved)
        )

    async def undo(
        self,
        folder: Folder,
        version: Annotated[
            int | None, Field(description="Any version. By default, the one before the current.")
        ] = None,
    ) -> CallToolResult:
        """Make another version current, with the ledger that it had. No version is deleted."""
        saved = await self.open(folder)
        turn = await (saved.undo() if version is None else saved.checkout(version))
        return await self.shown(saved, reports.of_move(turn))

    async def tidy(self, folder: Folder) -> CallToolResult:
        """Lay a diagram out afresh, as a new version. Edits keep all else in its place, so use
        this when many have left it uneven."""
        saved = await self.open(folder)
        return await self.shown(saved, reports.of_move(await saved.tidy()))

    async def merge(
        self,
        folder: Folder,
        file: Annotated[str, Field(description="A .drawio or .pptx file.")],
        page: Annotated[str, Field(description="For a new figure: which page or slide.")] = "",
        venue: Venue = "",
        width: Width = "",
    ) -> CallToolResult:
        """Take in the edits of a file that was exported from this figure. With a new folder, start
        a figure from any such file. Tell the user what is not carried over, and each conflict."""
        path = self.root.path(file)
        if not FigureFolder(self.root.figure(folder)).is_free:
            saved = await self.open(folder)
            return await self.shown(saved, reports.of_move(await saved.merge(path)))
        if path.suffix.lower()[1:] not in MERGED_SUFFIXES:
            raise InputError(f"{file} is no .drawio or .pptx file.", "For a document, use `draw`.")
        place, brief = self.new_folder(folder), page_of(venue, width).brief()
        made = await Conversation.start_from(
            place, path, page or None, brief=brief, access=self.access()
        )
        return await self.shown(made, [f"Started a new figure in {folder}."])

    async def update(
        self,
        folder: Figures,
        data: Annotated[
            Sequence[str], Field(description="Tables or pictures to use from now on.")
        ] = (),
    ) -> CallToolResult:
        """Read tables, pictures and figloom.toml again after they changed, and redraw with every
        request kept. You get the values, series and requests that changed."""
        path, files = self._figures(folder), self.root.tables(data)
        return await self._of_many(await update_all([path], files, self.access()))

    async def rename(self, old: str, new: str, folder: Figures) -> CallToolResult:
        """Replace a name wherever figures draw it, also inside longer labels and in captions.
        It survives `update`, and earlier requests and colours follow it."""
        return await self._of_many(
            await rename_all([self._figures(folder)], old, new, self.access())
        )

    async def check(
        self, target: Annotated[str, Field(description="A LaTeX paper, or a folder of figures.")]
    ) -> CallToolResult:
        """Find faults, each with its remedy, in every picture that a paper includes, at the size
        that it prints: small type, low resolution, fonts, width, staleness. Figures are also
        compared for one name in two colours and for unequal type."""
        path = self.root.path(target)
        for each in figures_below(self.root.folder if is_paper(path) else path):
            self.root.figure(str(each))
        problems = await check_all([path], self.access())
        found = [f"{each.severity} ({each.kind}): {each.message}" for each in problems]
        return self.result(found or ["No problems found."])

    async def export(
        self,
        folder: Folder,
        files: Annotated[
            Sequence[str],
            Field(description=f"The suffix picks the format: {listed(exports_of())}."),
        ],
        dpi: Annotated[int | None, Field(description="For png and jpg.")] = None,
        overwrite: Annotated[bool, Field(description="Replace earlier exports.")] = False,
    ) -> CallToolResult:
        """Write the current version to other files. The figure's folder always holds it as
        figure.pdf, figure.svg and figure.png already."""
        saved = await self.open(folder)
        paths = [self.root.path(name) for name in files]
        # A TikZ export has the suffix of the paper itself.
        if not overwrite and (taken := next(filter(Path.exists, paths), None)):
            raise InputError(f"{taken} exists.", "Choose another name, or set `overwrite`.")
        notes = await saved.save(paths, ExportOptions(dpi))
        return self.result([*(f"Wrote {name}" for name in files), *notes])

    def _figures(self, folder: str) -> Path:
        for each in figures_in(path := self.root.path(folder)):
            self.root.figure(str(each))
        return path

    async def _of_many(self, results: Results) -> CallToolResult:
        lines = []
        for path, result in results.items():
            lines.append(f"{path.relative_to(self.root.folder).as_posix()}:")
            lines += reports.of_move(result) if isinstance(result, Turn) else [str(result)]
        has_failed = not all(isinstance(each, Turn) for each in results.values())
        if len(results) == 1 and not has_failed:
            return await self.shown(Conversation.open(next(iter(results)), self.access()), lines)
        return self.result(lines, is_error=has_failed)
