"""The form that starts a figure, and what is made of it."""

import asyncio
import shutil
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import ConfigDict, Field

from figloom.agents.draft_settings import MOST_CANDIDATES, DraftSettings
from figloom.api.constructors import new
from figloom.core import limits
from figloom.core.chart import ChartSpec
from figloom.core.errors import InputError
from figloom.core.pictures import Picture
from figloom.core.values import Value
from figloom.media import formats, open_medium
from figloom.media.capabilities import CAPABILITIES
from figloom.offline.draft import draft_offline
from figloom.project.drafts.page import Page
from figloom.project.inputs.sources import staged_tables
from figloom.project.store.folder import STORE_NAME, Folder
from figloom.studio.failures import for_the_page
from figloom.studio.orders import Draft, Pending
from figloom.studio.sources import PaperSource, TableSource
from figloom.studio.uploads import Files, Upload, on_disk
from figloom.style.theme import THEME_NAMES


class DraftForm(Value):
    model_config = ConfigDict(defer_build=False)  # FastAPI warns of a body that is built late.

    source: str
    use: int = Field(0, ge=0)
    name: str = ""
    replaces: str | None = None
    """The unfinished draft that this corrects."""
    caption: str = ""
    sections: tuple[int, ...] | None = None
    """By default, all."""
    with_abstract: bool = True
    figure: str | None = None
    sheet: str | None = None
    """The page or slide to import."""
    is_painted: bool = False
    venue: str | None = None
    width: str | None = None
    theme: str | None = None
    candidates: int = Field(1, ge=1, le=MOST_CANDIDATES)
    chart: ChartSpec = ChartSpec()

    @property
    def page(self) -> Page:
        if self.theme not in (None, *THEME_NAMES):
            raise InputError(f'There is no theme "{self.theme}".')
        return Page(self.venue, self.width, self.theme)

    def order(self, source: PaperSource | TableSource) -> Draft:
        limits.MESSAGE_CHARACTERS.enforce(len(self.caption), "The caption")
        if isinstance(source, PaperSource):
            excerpt = source.excerpt(self.sections, self.figure, self.caption, self.with_abstract)
            return Draft(
                brief=self.page.brief(excerpt),
                medium="raster" if self.is_painted else "vector",
                candidates=self.candidates,
            )
        chart = self.chart.or_none()
        brief = self.page.plot_brief(self.caption, chart, "Write a caption, or choose the values.")
        return Draft(brief=brief, medium="plot", candidates=1 if chart else self.candidates)


def form_of(folder: Path) -> tuple[Files, DraftForm]:
    """An unfinished draft's, from what its folder keeps. The form names no source yet."""
    pending = Pending(folder)
    if (order := pending.read()) is None:
        raise InputError("No draft that was started here is unfinished.")
    brief, tables = order.brief, {path.name: limits.read_bytes(path) for path in pending.tables}
    return tables or {"paper.md": brief.source.encode()}, DraftForm(
        source="",
        caption=brief.intent,
        is_painted=CAPABILITIES[order.medium].is_painted,
        venue=brief.venue,
        width=brief.width,
        theme=brief.theme,
        candidates=order.candidates,
        chart=brief.chart or ChartSpec(),
    )


@dataclass(frozen=True)
class PlotPreview:
    picture: Picture
    notes: list[str]


async def plot_preview(order: Draft, tables: Files, scratch: Path) -> PlotPreview:
    """What the draft would be with no model."""
    with TemporaryDirectory(prefix=".upload-", dir=scratch) as place:
        given, folder = Path(place, "given"), Path(place, "figure")
        with on_disk(tables, given):
            _, staged = await asyncio.to_thread(staged_tables, [given / name for name in tables])
        with on_disk(staged, folder):
            medium = open_medium(order.medium, folder, order.brief)
            drawing = await draft_offline(order.brief, medium, DraftSettings())
            told = (*drawing.notes, *(each.message for each in drawing.problems))
            return PlotPreview(await medium.picture(drawing), list(map(for_the_page, told)))


def imported(form: DraftForm, upload: Upload, folder: Path, *, trust_code: bool) -> None:
    """The files lie within the store meanwhile, so none is remembered as a source."""
    place, (name,) = folder / STORE_NAME / "upload", upload.uses[form.use].names
    suffix, page = Path(name).suffix.lower()[1:], form.page
    takes_data = any(
        suffix in each.suffixes and CAPABILITIES[each.reads_as].plots_data
        for each in formats.readable()
    )
    tables = next((each.names for each in upload.uses if each.kind == "table"), ())
    try:
        with on_disk(upload.files, place):
            new(
                place / name,
                form.caption,
                data=[place / each for each in tables if takes_data],
                page=form.sheet,
                out=folder,
                venue=page.venue,
                width=page.width,
                theme=page.theme,
                trust_code=trust_code,
            )
    finally:
        shutil.rmtree(place if Folder(folder).tree.head() else folder, ignore_errors=True)
