"""One figure from several, with lettered panels or as a grid with headings."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from functools import cache
from pathlib import Path
from string import ascii_lowercase

from pydantic import JsonValue

from figloom.core import limits
from figloom.core.errors import InputError
from figloom.core.facts import FIGURE_ID, Facts
from figloom.core.frozen import frozen
from figloom.core.geometry import Rect
from figloom.diagram.photos.files import PhotoFile, photo_in
from figloom.diagram.spec.shorthand import JsonObject, fresh_id
from figloom.media.capabilities import CAPABILITIES
from figloom.media.vector.panels.letters import letter
from figloom.project.access import Access
from figloom.project.conversation import Conversation
from figloom.project.drafts.page import THEME_FILE, Page
from figloom.project.inputs.paper_file import paper_file_of
from figloom.project.store.folder import DESCRIPTION_FILES
from figloom.style.theme import THEME_NAMES
from figloom.style.venues import print_width

KINDS = dict.fromkeys((".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".gif"), "image")
KINDS |= dict.fromkeys((".pdf", ".svg"), "drawing")
"""The leaf that shows a file, by its suffix."""
MOST_PANELS = limits.Limit(400, "panels")
_GAP, _PHOTO_GAP = 10, 2
_NEEDS = {"plot": 120.0, "drawing": 150.0, "image": 70.0}
"""The least width at which each reads well, in points."""
_FLAT = 3.5
_HIGHEST_ALONE = 280.0
_OWN_IDS = (FIGURE_ID, "page", "legend")


@frozen
class Composition:
    rows: Sequence[int] = ()
    """How many panels each row holds. By default, as many as read well."""
    titles: Sequence[str] = ()
    row_titles: Sequence[str] = ()
    """With these or `column_titles`, the panels form a grid and have no letters."""
    column_titles: Sequence[str] = ()
    letters: bool = True
    share_legend: bool = True


@frozen
class _Member:
    id: str
    kind: str
    file: str
    source: Path
    facts: Facts = field(default_factory=Facts)

    @property
    def leaf(self) -> JsonObject:
        return {"id": self.id, "kind": self.kind, "file": self.file, "width": "fill"}

    def fills_too_much(self, width: float) -> bool:
        """Whether, as wide as this, it would be a picture that dwarfs the other panels."""
        if self.kind != "image":
            return False
        file = PhotoFile(self.source.resolve(), self.source.stat().st_mtime_ns)
        across, down = photo_in(file).size
        return width * down / across > _HIGHEST_ALONE

    @property
    def legend(self) -> set[str]:
        legend = self.facts.by_id.get("legend") if self.file.endswith(".py") else None
        return set(str((legend and legend.attributes.get("entries")) or "").split(", ")) - {""}

    @property
    def need(self) -> float:
        boxes = [e.box for e in self.facts.elements if e.box and e.id != FIGURE_ID]
        if self.file.endswith(".py"):
            across = {round(e.box.left) for e in self.facts.elements if e.box and e.kind == "panel"}
            return _NEEDS["plot"] * float(max(len(across), 1) ** 0.8)
        if not boxes:
            return _NEEDS[self.kind]
        ink = Rect.around(boxes)  # A flat diagram would leave a hole beside anything else.
        return math.inf if ink.width > _FLAT * ink.height else 0.9 * ink.width


async def compose(
    folder: Path,
    panels: Sequence[Path],
    composition: Composition,
    page: Page,
    caption: str,
    access: Access,
) -> Conversation:
    if not panels:
        raise InputError("No panel is given.", "Name figure folders, pictures, PDFs or SVGs.")
    MOST_PANELS.enforce(len(panels), "The figure")
    members: list[_Member] = []
    for path in panels:
        members.append(await _member(path, {*_OWN_IDS, *(each.id for each in members)}, access))
    paper = paper_file_of(folder, access.root)
    page = _page_of(page, members, paper.style.model_dump() if paper else {})
    document: JsonObject = {"root": _root(members, composition, page)}
    if (least := _least_type(members, page)) > 7:
        document["min_type_size"] = least
    return await Conversation.start(
        folder,
        json.dumps(document),
        medium="vector",
        brief=page.brief(caption=caption),
        files={each.file: each.source for each in members} | page.files,
        access=access,
    )


async def _member(path: Path, taken: set[str], access: Access) -> _Member:
    if path.name.startswith("figure.") and Conversation.exists(path.parent):
        path = path.parent  # Its export would be a picture of it, with type of its own size.
    stem = path.resolve().name if path.is_dir() else path.stem
    words = re.sub(r"[^a-z0-9]+", "-", stem.lower()).strip("-")[:40]
    name = fresh_id(words if words[:1].isalpha() else f"picture-{words}".strip("-"), taken)
    if not path.is_dir():
        if not path.is_file():
            raise InputError(f"There is no file or folder {path}.")
        if not (kind := KINDS.get(path.suffix.lower())):
            remedy = f"Give a figure's folder, or a file that ends in {', '.join(KINDS)}."
            raise InputError(f"{path} cannot be a panel.", remedy)
        return _Member(name, kind, f"panels/{name}{path.suffix.lower()}", path)
    figure = await Conversation.enter(path, access)
    facts = (await figure.catch_up()).drawing.facts
    if CAPABILITIES[figure.medium].is_painted:
        return _Member(name, "image", f"panels/{name}.png", path / "figure.png")
    file = f"panels/{name}/{DESCRIPTION_FILES[figure.medium]}"
    return _Member(name, "panel", file, path.resolve(), facts)


def _page_of(page: Page, members: Sequence[_Member], paper: Mapping[str, object]) -> Page:
    """What neither the user nor the paper says is taken from the first panel that does."""
    venues = (each.facts.settings.get("venue") for each in members)
    venue = page.venue or paper.get("venue") or next(filter(None, venues), None)
    first = next((each for each in members if each.facts.settings), None)
    theme = str(first.facts.settings["theme"]) if first else None
    if first and theme not in THEME_NAMES:
        theme = str(first.source / THEME_FILE) if (first.source / THEME_FILE).is_file() else None
    theme = page.theme or (None if paper.get("theme") else theme)
    return replace(page, venue=str(venue) if venue else None, theme=theme)


def _least_type(members: Sequence[_Member], page: Page) -> float:
    """A larger type that was asked for in one panel holds for all."""
    alike = (
        each.facts.settings for each in members if each.facts.settings.get("venue") == page.venue
    )
    sizes = (each.get("min_type_size") for each in alike if "aspect" in each)
    return max((size for size in sizes if isinstance(size, float | int)), default=0)


def _root(members: Sequence[_Member], composition: Composition, page: Page) -> JsonObject:
    titles = [*composition.titles] or [""] * len(members)
    if len(titles) != len(members):
        raise InputError(f"There are {len(members)} panels, and {len(titles)} titles.")
    is_grid = bool(composition.row_titles or composition.column_titles)
    is_lettered = composition.letters and not is_grid and len(members) > 1
    if is_lettered and len(members) > len(ascii_lowercase):
        raise InputError("There are more panels than letters.", "Add --no-letters.")
    width = print_width(page.venue, page.width)
    counts = () if is_grid else _counts(members, composition, width)
    starts = [sum(counts[:row]) for row in range(len(counts))]
    alone = [at for at, count in zip(starts, counts, strict=True) if count == 1 < len(members)]
    taken, cells = {*_OWN_IDS, *(each.id for each in members)}, list[JsonObject]()
    for place, (member, title) in enumerate(zip(members, titles, strict=True)):
        leaf = member.leaf
        if place in alone and member.fills_too_much(width):
            leaf |= {"width": None, "height": _HIGHEST_ALONE / 2}
        cells.append(_cell(leaf, letter(place, page.venue) if is_lettered else "", title, taken))
    gap = _GAP if is_lettered or any(each.kind != "image" for each in members) else _PHOTO_GAP
    sharing = _sharing(members) if composition.share_legend else []
    legend: JsonObject = {"id": "legend", "kind": "panel", "legend_of": [*sharing], "width": "fill"}
    if is_grid:
        bands, last = [_grid(cells, composition, gap, taken)], 0
    else:
        shared: JsonObject = {"kind": "row", "gap": gap, "align": "start", "ordered": True}
        bands = [
            {"id": fresh_id(f"row-{row}", taken), **shared, "children": [*cells[at : at + count]]}
            for row, (at, count) in enumerate(zip(starts, counts, strict=True), 1)
        ]
        final = max((n for n, each in enumerate(members) if each.id in sharing), default=0)
        last = sum(at <= final for at in starts) - 1
    children: list[JsonValue] = [*bands[: last + 1], *[legend] * bool(sharing), *bands[last + 1 :]]
    return {
        "id": "page",
        "align": "start",
        "kind": "column",
        "gap": min(gap, 5),
        "ordered": True,
        "children": children,
    }


def _cell(leaf: JsonObject, mark: str, title: str, taken: set[str]) -> JsonObject:
    if not mark:
        return leaf | {"label": title}
    heading: JsonObject = {"label": f"**{mark}** {title}", "bold": False}
    group: JsonObject = {"id": fresh_id(f"panel-{leaf['id']}", taken), "kind": "column"}
    return group | (heading if title else {"label": mark}) | {"frame": "none", "children": [leaf]}


def _grid(cells: list[JsonObject], wanted: Composition, gap: int, taken: set[str]) -> JsonObject:
    columns = len(wanted.column_titles) or max(len(cells) // len(wanted.row_titles), 1)
    rows = len(wanted.row_titles) or -(-len(cells) // columns)
    if rows * columns != len(cells) or {*wanted.rows} - {columns}:
        raise InputError(
            f"The titles make a grid of {rows} by {columns}, and there are {len(cells)} panels.",
            "Name the panels row by row, and leave out --rows.",
        )
    for cell, title in zip(cells, wanted.column_titles, strict=False):
        cell["above"] = title
    for cell, title in zip(cells[::columns], wanted.row_titles, strict=False):
        cell["left"] = title
    grid: JsonObject = {"id": fresh_id("grid", taken), "kind": "grid", "columns": columns}
    return grid | {"gap": gap, "ordered": True, "children": [*cells]}


def _counts(members: Sequence[_Member], wanted: Composition, width: float) -> tuple[int, ...]:
    """How many panels each row holds: by default, so that the rows are evenly full."""
    if wanted.rows:
        if min(wanted.rows) < 1 or sum(wanted.rows) != len(members):
            given = " + ".join(map(str, wanted.rows))
            raise InputError(f"Rows of {given} do not make {len(members)} panels.")
        return tuple(wanted.rows)
    needs = [each.need + _GAP for each in members]

    @cache
    def best(start: int) -> tuple[float, tuple[int, ...]]:
        ways = []
        for end in range(start + 1, len(needs) + 1):
            if (spare := 1 - (sum(needs[start:end]) - _GAP) / width) < 0 and end > start + 1:
                break
            cost, counts = best(end)
            ways.append((round(cost + max(spare, 0) ** 2, 6), (end - start, *counts)))
        return min(ways, default=(0, ()))

    return best(0)[1]


def _sharing(members: Sequence[_Member]) -> list[str]:
    """The most plots whose legends one of them holds, if they are two at least."""
    keyed = [each for each in members if each.legend]
    groups = ([each.id for each in keyed if each.legend <= full.legend] for full in keyed)
    return most if len(most := max(groups, key=len, default=[])) > 1 else []
