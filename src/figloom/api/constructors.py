"""The ways to get a Figure."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Unpack

from figloom.api.event_loop import wait_for
from figloom.api.figure import Figure
from figloom.api.options import (
    AccessOptions,
    DraftOptions,
    PageOptions,
    PlotOptions,
    access_of,
    chart_of,
    draft_settings_of,
    page_of,
    paths_of,
    require_known,
)
from figloom.core.chart import UnsettledChart
from figloom.core.errors import InputError
from figloom.core.events import Notice
from figloom.project import Conversation
from figloom.project.store.folder import Folder
from figloom.project.tasks.pauses import Tasks

DEFAULT_PARENT = Path("figures")
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".jsonl")
PICTURE_SUFFIXES = (".png", ".pdf", ".svg", ".jpg", ".jpeg")


def draft(
    source: str | Path,
    caption: str | None = None,
    *,
    figure: str | None = None,
    sections: Sequence[str] = (),
    out: str | Path | None = None,
    medium: Literal["vector", "raster"] = "vector",
    **options: Unpack[DraftOptions],
) -> Figure:
    """Draft a diagram from a paper's file, folder or archive, or "-" for standard input."""
    from figloom.sources.excerpt import choose
    from figloom.sources.paper import read_paper

    require_known(options, DraftOptions)
    if medium not in ("vector", "raster"):
        raise InputError(f'The medium is vector or raster, not "{medium}".')
    if Path(source).suffix.lower() in TABLE_SUFFIXES:
        raise InputError(f"{source} is a table, not a paper.", "Chart it with figloom plot.")
    access, page, settings = access_of(options), page_of(options), draft_settings_of(options)
    named = [sections] if isinstance(sections, str) else sections
    excerpt = choose(read_paper(Path(source)), sections=named, figure=figure, caption=caption)
    if excerpt.sections:
        access.emit(Notice(f"Sections read: {'; '.join(excerpt.sections)}"))
    for notice in page.notices(excerpt):
        access.emit(Notice(notice))
    drafting = Conversation.draft(
        _folder(out, Path(source), excerpt.intent),
        page.brief(excerpt),
        medium=medium,
        files=page.files,
        settings=settings,
        access=access,
    )
    return Figure(wait_for(drafting))


def plot(
    data: str | Path | Sequence[str | Path],
    caption: str = "",
    *,
    out: str | Path | None = None,
    **options: Unpack[PlotOptions],
) -> Figure:
    """Draft a plot from one table or several, as a caption or `x`, `y` and their like say."""
    require_known(options, PlotOptions)
    if not (tables := paths_of(data)):
        raise InputError("No data is given.", "Name at least one table.")
    page = page_of(options)
    brief = page.plot_brief(caption, chart_of(options), "Give a caption with -c, or name --y.")
    drafting = Conversation.draft(
        _folder(out, tables[0], caption),
        brief,
        medium="plot",
        data=tables,
        files=page.files,
        settings=draft_settings_of(options),
        access=access_of(options),
    )
    try:
        return Figure(wait_for(drafting))
    except UnsettledChart as error:
        given = {"-c": caption, "-o": out, "--venue": options.get("venue")}
        given |= {"--width": options.get("width"), "--theme": options.get("theme")}
        flags = [str(word) for flag, value in given.items() if value for word in (flag, value)]
        command = ["figloom", "plot", *map(str, tables), *flags]
        raise UnsettledChart(error.cause, error.readings, command) from None


def new(
    description: str | Path,
    caption: str | None = None,
    *,
    source: str | Path | None = None,
    data: str | Path | Sequence[str | Path] = (),
    page: int | str | None = None,
    out: str | Path | None = None,
    **options: Unpack[PageOptions],
) -> Figure:
    """Start from a document or script written elsewhere, or a `page` of a .drawio or .pptx file."""
    from figloom.sources.excerpt import choose
    from figloom.sources.paper import read_paper

    require_known(options, PageOptions)
    path, printed, access = Path(description), page_of(options), access_of(options)
    excerpt = choose(read_paper(Path(source)), caption=caption) if source else None
    for notice in printed.notices(excerpt):
        access.emit(Notice(notice))
    starting = Conversation.start_from(
        _folder(out, path, caption or ""),
        path,
        None if page is None else str(page),
        brief=printed.brief(excerpt, caption or ""),
        data=paths_of(data),
        files=printed.files,
        access=access,
    )
    return Figure(wait_for(starting))


def compose(
    *panels: str | Path,
    caption: str = "",
    out: str | Path | None = None,
    rows: Sequence[int] = (),
    titles: Sequence[str] = (),
    row_titles: Sequence[str] = (),
    column_titles: Sequence[str] = (),
    letters: bool = True,
    share_legend: bool = True,
    **options: Unpack[PageOptions],
) -> Figure:
    """Join figure folders, pictures, one-page PDFs and SVGs into one figure with panels."""
    from figloom.project import composition

    require_known(options, PageOptions)
    joining = composition.compose(
        _folder(out, Path("panels"), caption),
        paths_of(panels),
        composition.Composition(rows, titles, row_titles, column_titles, letters, share_legend),
        page_of(options),
        caption,
        access_of(options),
    )
    return Figure(wait_for(joining))


def open(folder: str | Path, **options: Unpack[AccessOptions]) -> Figure:
    """Open a figure folder. It never chooses the model: only the options and your settings do."""
    require_known(options, AccessOptions)
    return Figure(wait_for(Conversation.enter(Path(folder), access_of(options))))


def _folder(out: str | Path | None, source: Path, intent: str) -> Path:
    if out is not None:
        if Path(out).suffix.lower() in PICTURE_SUFFIXES:
            raise InputError(
                f"A figure is a folder, and {out} looks like a file.",
                f"Use {Path(out).with_suffix('')}, which will hold the picture in each format.",
            )
        return Path(out)
    whole = source.resolve()
    name = (whole.name if whole.is_dir() else whole.stem).removesuffix(".tar").strip("-.")
    wanted = DEFAULT_PARENT / (name or "figure")
    return Folder.first_free(wanted, lambda each: Tasks(each).drafts_other_than(intent)).path
