"""The routes that list the figures, and act on whole ones."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated

from fastapi import APIRouter, Body

from figloom.core import limits
from figloom.library import gallery
from figloom.media import formats
from figloom.project import Access
from figloom.project.composition import Composition, compose
from figloom.project.drafts.page import Page
from figloom.project.tasks.presence import is_listening
from figloom.studio.chart_form import CHART_FIELDS, ChartField
from figloom.studio.draft_routes import Made
from figloom.studio.figures import ITSELF, Listing
from figloom.studio.launch import TheLaunch
from figloom.studio.model_choices import Offer, agent_request, offer, offers
from figloom.studio.trash import Deleted
from figloom.studio.uploads import drawing_suffixes
from figloom.style.theme import DEFAULT_THEME, THEME_NAMES
from figloom.style.venues import VENUES

router = APIRouter()


@dataclass(frozen=True)
class Example:
    id: str
    kind: str
    field: str


@dataclass(frozen=True)
class Setup:
    folder: str
    only_figure: str | None
    models: list[Offer]
    agent_request: str
    venues: list[str]
    themes: list[str]
    examples: list[Example]
    most_bytes: int
    chart_fields: dict[str, ChartField]
    imports: list[str]
    """The suffixes of the files that open as a figure."""


@dataclass(frozen=True)
class Home:
    figures: list[Listing]
    deleted: list[Deleted]


@router.get("/api/setup")
def setup(launch: TheLaunch) -> Setup:
    figures, usual = launch.figures, [f".{each.suffixes[0]}" for each in formats.readable()]
    return Setup(
        folder=figures.path.resolve().name,
        only_figure=ITSELF if figures.is_one_figure else None,
        models=offers(launch.model),
        agent_request=agent_request(figures.path),
        venues=[venue.name for venue in VENUES.values()],
        themes=list(dict.fromkeys([DEFAULT_THEME, *THEME_NAMES])),
        examples=[Example(each.id, each.kind, each.field) for each in gallery.entries()],
        most_bytes=limits.FILE_BYTES.most,
        chart_fields=CHART_FIELDS,
        imports=[suffix for suffix in drawing_suffixes() if suffix in usual],
    )


@router.get("/api/model")
def model_named(launch: TheLaunch, name: str) -> Offer:
    return offer(launch.model, name)


@router.get("/api/agent")
def agent_listens(launch: TheLaunch) -> bool:
    return is_listening(launch.figures.path)


@router.get("/api/figures")
async def figures(launch: TheLaunch) -> Home:
    def with_work(listing: Listing) -> Listing:
        worker = launch.worker_at(launch.figures.path / listing.name)
        return replace(listing, is_busy=worker.is_busy, failure=worker.setbacks.last_failure)

    listings = await asyncio.to_thread(launch.figures.listings)
    return Home(list(map(with_work, listings)), launch.trash.listed())


@router.get("/api/figures/stale")
def stale(launch: TheLaunch) -> dict[str, str]:
    """Apart from the list, as it may mean reading every table."""
    return launch.figures.stale()


@router.post("/api/figures/update", status_code=204)
async def update_all(launch: TheLaunch) -> None:
    launch.update_all()


@router.post("/api/figures/rename")
async def rename(launch: TheLaunch, figure: str, to: Annotated[str, Body(embed=True)]) -> Made:
    folder = await launch.released(figure)
    name = launch.figures.rename(folder, to)
    for composed in launch.figures.repoint(folder, launch.figures.path / name):
        await launch.worker_at(composed).settle()
    return Made(name)


@router.post("/api/figures/compose")
async def composed(
    launch: TheLaunch,
    panels: Annotated[list[str], Body()],
    name: Annotated[str, Body()],
    across: Annotated[int | None, Body(ge=1)] = None,
) -> Made:
    members = [await launch.released(each) for each in panels]
    starts = range(0, len(panels), across) if across else ()
    composition = Composition(rows=[len(panels[start:][:across]) for start in starts])
    folder, access = launch.figures.new_folder(name), Access(trust_code=launch.trust_code)
    try:
        await compose(folder, members, composition, Page(), "", access)
    finally:
        with suppress(OSError):
            folder.rmdir()  # Only if nothing came of it.
    return Made(folder.name)


@router.post("/api/figures/duplicate")
async def duplicate(launch: TheLaunch, figure: str) -> Made:
    return Made(await asyncio.to_thread(launch.figures.duplicate, await launch.released(figure)))


@router.post("/api/figures/delete")
async def delete(launch: TheLaunch, figure: str) -> Deleted:
    return launch.trash.put(await launch.released(figure))


@router.post("/api/figures/restore")
def restore(launch: TheLaunch, deleted: str) -> Made:
    return Made(launch.trash.restore(deleted))
