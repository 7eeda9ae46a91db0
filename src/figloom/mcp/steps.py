"""The tools by which a host's model plays figloom's own agents, one task at a time."""

import asyncio
from collections.abc import Awaitable, Sequence
from pathlib import Path
from typing import Annotated

from mcp.types import CallToolResult
from pydantic import Field

from figloom.core import limits
from figloom.core.brief import Brief, MediumName
from figloom.core.chart import ChartSpec
from figloom.core.errors import InputError, TaskWaiting
from figloom.core.pictures import Picture
from figloom.core.prompts import render_prompt
from figloom.core.task import Task
from figloom.mcp import reports
from figloom.mcp.call import Call
from figloom.mcp.parameters import (
    Caption,
    Description,
    Folder,
    Label,
    Message,
    NewFolder,
    PaperFile,
    Sections,
    Tables,
    Venue,
    Width,
    as_text,
    page_of,
)
from figloom.models.settings import AGENT, ModelSettings
from figloom.project import Conversation, Turn
from figloom.project.resumer import Resumer, Step

AS_AGENT = ModelSettings(model=AGENT)
LONGEST_WAIT_SECONDS = 50
"""Some hosts give up on a tool after a minute."""


class Steps(Call):
    async def draft(
        self,
        paper: PaperFile,
        folder: NewFolder,
        caption: Caption = "",
        figure: Label = "",
        sections: Sections = (),
        venue: Venue = "",
        width: Width = "",
    ) -> CallToolResult:
        """Start a diagram from a paper. You get the first task; answer each with `reply` until the
        figure is saved. Give a caption, or the figure of the paper whose caption to take."""
        _, excerpt = await self.read(paper, figure, sections, caption)
        page = page_of(venue, width)
        if excerpt.sections:
            self.notices.append(f"Sections read: {'; '.join(excerpt.sections)}")
        self.notices.extend(page.notices(excerpt))
        return await self._begin(folder, page.brief(excerpt), ())

    async def plot(
        self,
        tables: Tables,
        folder: NewFolder,
        caption: Caption = "",
        chart: Annotated[
            ChartSpec | None, Field(description="Exactly what to plot. It is then drawn at once.")
        ] = None,
        venue: Venue = "",
        width: Width = "",
    ) -> CallToolResult:
        """Start a plot from tables. With `chart` it is drawn and saved. Else you get the first
        task; answer each with `reply` until the figure is saved."""
        chart = chart and chart.or_none()
        brief = page_of(venue, width).plot_brief(caption, chart, "Give `caption` or `chart`.")
        if not tables:
            raise InputError("No data is given.", "Name at least one table.")
        return await self._begin(folder, brief, self.root.tables(tables))

    async def refine(self, folder: Folder, message: Message) -> CallToolResult:
        """Pass on the user's feedback on a saved figure. A simple edit is made at once. Otherwise
        you get the first task; answer each with `reply` until the turn is done."""
        saved = await self.open(folder, AS_AGENT)
        return await self._told(saved.folder, saved.refine(message))

    async def reply(
        self,
        folder: Folder,
        reply: Annotated[Description, Field(description="In the form that the task asks for.")],
        task: Annotated[str, Field(description="The id of the task that it answers.")] = "",
    ) -> CallToolResult:
        """Answer the waiting task. You get the next task, the same one with the reply's errors, or
        the finished figure."""
        resumer = Resumer(self.root.figure(folder), self.access())
        return await self._told(resumer.folder, resumer.reply(as_text(reply), task or None))

    async def task(
        self,
        folder: Folder,
        guides: Annotated[bool, Field(description="Add the guides that it refers to.")] = False,
        wait: Annotated[
            float, Field(ge=0, le=LONGEST_WAIT_SECONDS, description="Seconds to wait for one.")
        ] = 0,
        dismiss: Annotated[bool, Field(description="Give up its draft or turn.")] = False,
    ) -> CallToolResult:
        """Get the task that is waiting in a folder, as after an interruption or in a fresh
        context. No reply that was given is lost."""
        resumer = Resumer(self.root.figure(folder), self.access())
        if dismiss:
            return self.result([f"Gave up: {resumer.dismiss().message or 'the draft'}"])
        return await self._told(resumer.folder, resumer.task(wait), guides)

    async def _begin(self, folder: str, brief: Brief, data: Sequence[Path]) -> CallToolResult:
        path, access = self.new_folder(folder), self.access(AS_AGENT)
        medium: MediumName = "plot" if data else "vector"
        drafting = Conversation.draft(path, brief, medium=medium, data=data, access=access)
        return await self._told(path, drafting)

    async def _told(
        self, path: Path, work: Awaitable[Step | None], guides: bool = False
    ) -> CallToolResult:
        try:
            step = await work
        except TaskWaiting as waiting:
            step = waiting.task
        match step:
            case Task():
                return await asyncio.to_thread(self._posed, step, guides)
            case Conversation():
                return await self.placed(step, "The draft is saved, as version 0.")
            case Turn():
                return await self.shown(
                    Conversation.open(path, self.access()), reports.of_turn(step)
                )
        return self.result(["No task is waiting."])

    def _posed(self, task: Task, guides: bool) -> CallToolResult:
        given = [f"# {path.name}\n\n{limits.read_text(path)}" for path in task.guides if guides]
        folder = task.folder.relative_to(self.root.folder).as_posix()
        ending = render_prompt("mcp/prompts/task.md", task=task, folder=folder, guides=guides)
        text = "\n\n".join([limits.read_text(task.prompt), *given, ending])
        return self.result([text], [Picture.read(path) for path in task.images])
