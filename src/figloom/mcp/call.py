"""One call of a tool: what it may reach, and the result that it gives."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mcp.server.mcpserver import Image
from mcp.types import CallToolResult, TextContent

from figloom.core.errors import InputError
from figloom.core.events import Event, Notice
from figloom.core.pictures import Picture
from figloom.mcp import reports
from figloom.mcp.confinement import Root
from figloom.mcp.parameters import Label, Sections
from figloom.models.settings import ModelSettings
from figloom.project import Access, Conversation
from figloom.project.store.folder import Folder
from figloom.sources.excerpt import Excerpt, choose
from figloom.sources.paper import read_paper
from figloom.sources.parts import Paper


@dataclass(frozen=True)
class Call:
    root: Root
    trust_code: bool
    notices: list[str] = field(default_factory=list)
    """Such as that a hand edit was taken in. Every result begins with them, and every error."""

    def access(self, model: ModelSettings | None = None) -> Access:
        return Access(model, self._note, trust_code=self.trust_code, root=self.root.folder)

    async def open(self, folder: str, model: ModelSettings | None = None) -> Conversation:
        path = self.root.figure(folder)
        if not Conversation.exists(path) and not Folder(path).is_clone:
            raise InputError(
                f"{folder} holds no figure.", "Make one with `draft`, `plot` or `draw`."
            )
        return await Conversation.enter(path, self.access(model))

    def new_folder(self, name: str) -> Path:
        folder = self.root.figure(name)
        if not Folder(folder).is_free:
            raise InputError(
                f"{name} is in use.", "Choose a new folder or, to change a figure, use `refine`."
            )
        return folder

    async def read(
        self, paper: str, figure: Label, sections: Sections, caption: str = ""
    ) -> tuple[Paper, Excerpt]:
        whole = await asyncio.to_thread(read_paper, self.root.path(paper))
        named, label = [str(each) for each in sections], str(figure) or None
        return whole, choose(whole, sections=named, figure=label, caption=caption or None)

    def result(
        self, texts: Iterable[str], pictures: Sequence[Picture] = (), *, is_error: bool = False
    ) -> CallToolResult:
        text = TextContent(type="text", text="\n".join([*self.notices, *texts]))
        images = (
            Image(data=each.data, format=each.media_type.removeprefix("image/")).to_image_content()
            for each in pictures
        )
        return CallToolResult(content=[text, *images], is_error=is_error)

    async def shown(
        self, figure: Conversation, account: Iterable[str], details: Iterable[str] = ()
    ) -> CallToolResult:
        """With the figure's check report, ledger and picture."""
        told = list(account)
        told += [e for e in reports.of_figure(figure, await figure.check()) if e not in told]
        return self.result([*told, *details], [await figure.picture()])

    async def placed(
        self, figure: Conversation, headline: str, details: Iterable[str] = ()
    ) -> CallToolResult:
        """Shown, and with the LaTeX that puts it in the paper."""
        placement = f"\nFor the paper:\n{figure.latex(self.root.folder)}"
        return await self.shown(figure, [headline], [*details, placement])

    def _note(self, event: Event) -> None:
        if isinstance(event, Notice):
            self.notices.append(event.text)
