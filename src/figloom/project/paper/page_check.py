"""Every picture of a LaTeX paper, at the size at which the paper prints it."""

import asyncio
import math
import posixpath
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from figloom.core.errors import FigloomError, InputError
from figloom.core.facts import Problem
from figloom.core.words import abridged
from figloom.project.access import Access
from figloom.project.conversation import Conversation
from figloom.project.inputs.paper_file import PAPER_FILE, paper_file_of
from figloom.project.inputs.sources import project_of
from figloom.project.paper.consistency import (
    Shown,
    inconsistencies,
    type_sizes,
    unequal_type,
    usual_size,
)
from figloom.project.paper.pictures import Placed, inches, placed
from figloom.project.store.figures import figures_below, is_figure
from figloom.project.store.folder import Folder as FigureFolder
from figloom.project.store.stamps import NO_VERSION, stamp_at, stamp_of
from figloom.sources.graphics import read_graphic
from figloom.sources.latex.inclusions import NARROW, WIDE, Inclusion, Walk
from figloom.sources.latex.layout import LayoutExpander
from figloom.sources.latex.project import Files, Folder
from figloom.sources.paper import latex_project
from figloom.style.venues import Venue, find_venue

_SUFFIXES = ("", ".pdf", ".png", ".jpg", ".jpeg", ".PDF", ".PNG", ".JPG", ".JPEG", ".eps")
_UNKNOWN = {
    "size": "The printed size of {} depends on lengths or boxes that only LaTeX can measure. "
    "Give a width such as 0.5\\linewidth, outside any \\resizebox, or look at the compiled page.",
    "style": "The printed size of {} is not known, as the paper's style is not. "
    f"Name the venue in {PAPER_FILE}.",
    "bitmap": "Type in {} cannot be measured, as it is a bitmap. If it has words, include a PDF.",
    "pdf": "Type in {} cannot be measured: there is none, or it is outlined or in a bitmap. "
    "If it has words, export them as text.",
    "eps": "Type, fonts and bitmaps in {} cannot be measured. Convert it with epstopdf.",
    "drawn": "A figure in {} is drawn by LaTeX itself, or by a macro that cannot be followed, and "
    "is not measured. Look at the compiled page.",
    "input": "The input {} is missing or outside the project, so its figures are not checked. "
    "Copy it into the paper's folder.",
    "outside": "{} lies outside the project, and is not read. Copy it into the paper's folder.",
    "unnamed": "{} names no file of the paper: it is a placeholder, or a macro that cannot be "
    "followed. Write the file's name out.",
    "foreign": "No figure folder here made {}, so stale data would not be noticed. "
    "Compare each with its source.",
}


async def check_paper(source: Path, access: Access) -> list[Problem]:
    place = (source if source.is_dir() else source.parent).resolve()
    project = access.root or project_of(place)
    files, root = await asyncio.to_thread(latex_project, source, project)
    paper = paper_file_of(place, access.root)
    return await _Check(files, root, access).run(paper.style.venue if paper else None)


@dataclass
class _Check:
    files: Files
    root: str
    access: Access
    problems: list[Problem] = field(default_factory=list)
    unknown: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """What could not be determined, by its key in _UNKNOWN."""
    figures: dict[Path, Conversation] = field(default_factory=dict)

    async def run(self, named_venue: str | None) -> list[Problem]:
        expander = LayoutExpander(self.files, self.root)
        text = expander.decoded(self.files.read(self.root) or b"", self.root)
        tokens = await asyncio.to_thread(expander.expand, text)
        page = expander.page(
            lambda name: (find_venue(name).column, find_venue(name).page), named_venue
        )
        venue = find_venue(expander.venue or named_venue)
        if named_venue and find_venue(named_venue) != venue:
            message = f"{PAPER_FILE} names {named_venue}, but the paper's style is {venue.name}'s."
            self.problems.append(
                Problem.warning("venue", f"{message} Change one, and run figloom update.")
            )
        narrow, wide = (Walk(self.root, page, each).run(tokens) for each in (NARROW, WIDE))
        self.unknown["drawn"], self.unknown["input"] = wide.drawn_in, wide.unread
        pictures = []
        for pair in zip(narrow.inclusions, wide.inclusions, strict=True):
            if picture := await self._picture(pair, venue):
                pictures.append(picture)
                self.problems += picture.problems()
                doubt = "style" if math.isnan(page.text + page.gap) else "size"
                self.unknown[doubt] += [picture.path] * (not picture.is_determined)
                self.unknown[picture.graphic.kind] += [picture.path] * (not picture.sizes)
        if not (wide.inclusions or wide.drawn_in):
            message = f"{self.root} includes no picture. Name the paper's root file."
            self.problems.append(Problem.warning("undetermined", message))
        self.problems += [*_rows(pictures), *await self._disagreements(pictures)]
        for key, names in self.unknown.items():
            told = _UNKNOWN[key].replace("{}", abridged([*dict.fromkeys(names)], 12))
            self.problems += [Problem.warning("undetermined", told)] * bool(names)
        return [*{each.message: each for each in self.problems}.values()]

    async def _picture(self, pair: tuple[Inclusion, Inclusion], venue: Venue) -> Placed | None:
        inclusion = pair[0]
        if not (path := self._find(inclusion)):
            return None
        figure = await self._figure(path)
        data = self.files.read(path) or b""
        converted = path.endswith(".eps") and self.files.read(f"{path[:-4]}-eps-converted-to.pdf")
        try:
            page = inclusion.options.get("page", "1")
            page_number = int(page) if page.isdecimal() and len(page) < 6 else 0
            graphic = await asyncio.to_thread(read_graphic, converted or data, page_number)
        except InputError as failure:
            message = f"{path} is not checked: {failure.cause}. Export it again, as a PDF."
            self.problems.append(Problem.warning("undetermined", message))
            return None
        picture = placed(path, graphic, pair, venue, figure.folder if figure else None)
        if figure and not picture.sizes and graphic.kind == "pdf":
            # Its type is outlined for the venue, but its drawing knows the sizes.
            drawing = await figure.drawing()
            least = drawing.facts.settings.get("min_type_size") or 0
            sizes = type_sizes(drawing).items()
            picture.sizes.update({size: n for size, n in sizes if size >= float(least) - 0.05})
        return picture

    def _find(self, inclusion: Inclusion) -> str | None:
        is_outside = False
        for suffix in _SUFFIXES:
            for folder in inclusion.folders:
                path = posixpath.normpath(posixpath.join(folder, inclusion.name + suffix))
                try:
                    if self.files.read(path) is not None:
                        return path
                except InputError:
                    is_outside = True
        if is_outside:
            self.unknown["outside"].append(inclusion.name)
        elif "\\" in inclusion.name or inclusion.name.startswith("example-"):
            self.unknown["unnamed"].append(inclusion.name)
        else:
            message = f'{inclusion.within} includes "{inclusion.name}", which is missing.'
            self.problems.append(Problem.error("missing_picture", f"{message} Correct the path."))
        return None

    async def _figure(self, path: str) -> Conversation | None:
        """The figure that a file comes from, once it is told whether the file is up to date."""
        stamp = stamp_of(self.files.read(path) or b"")
        file = self.files.path / path if isinstance(self.files, Folder) else None
        is_own = bool(file and file.stem == "figure" and is_figure(file.parent))
        folder = (
            file.parent if file and is_own else self._origin(stamp.fingerprint if stamp else "")
        )
        if not folder:
            self.unknown["foreign"].append(path)
            return None
        folder = folder.relative_to(Path.cwd()) if folder.is_relative_to(Path.cwd()) else folder
        try:
            if folder not in self.figures:
                self.figures[folder] = await Conversation.enter(folder, self.access)
                found = await self.figures[folder].check()
                self.problems += (
                    each.about(folder)
                    for each in found
                    if each.severity == "error" or each.kind in ("unread_source", "edited_export")
                )
        except FigloomError as failure:
            self.problems.append(Problem.error("unreadable", f"{folder}: {failure}"))
            return None
        figure = self.figures[folder]
        if stamp and not is_own and stamp.fingerprint != figure.current.fingerprint:
            command = shlex.join(["figloom", "export", str(folder), str(file)])
            message = f"{path} shows an earlier version of {folder}. Run: {command}"
            self.problems.append(Problem.error("stale", message))
        return figure

    def _origin(self, fingerprint: str) -> Path | None:
        """The folder from which a copy was exported."""
        if fingerprint in ("", NO_VERSION) or not isinstance(self.files, Folder):
            return None
        for folder in figures_below(self.files.path):
            stamp = stamp_at(folder / "figure.png")
            has_had = (
                Conversation.exists(folder)
                and FigureFolder(folder).tree.find(fingerprint) is not None
            )
            if has_had or (stamp and stamp.fingerprint == fingerprint):
                return folder
        return None

    async def _disagreements(self, pictures: Sequence[Placed]) -> list[Problem]:
        shown = [Shown(path, await f.drawing(), f.renamed) for path, f in self.figures.items()]
        sizes = {
            each.path: (usual_size(Counter(each.sizes)) or 0) * each.largest.scale
            for each in pictures
            if each.is_determined
        }
        remedy = "Draw each at the width that it is printed at, with the same type."
        return [*inconsistencies(shown), *unequal_type(sizes, remedy)]


def _rows(pictures: Sequence[Placed]) -> Iterator[Problem]:
    """A table does not wrap, so the pictures of one row must fit together."""
    rows = defaultdict(list)
    for picture in (each for each in pictures if each.inclusions[1].row is not None):
        rows[picture.inclusions[1].row].append(picture)
    for row in (row for row in rows.values() if len(row) > 1):
        spans = [
            (sum(p.printed[n].width for p in row), row[0].inclusions[n].column) for n in (0, 1)
        ]
        if all(width > room + 0.5 for width, room in spans):
            message = (
                f"{abridged([each.path for each in row], 4)} stand in one row, "
                f"{inches(spans[1][0])} wide, in a column of {inches(spans[1][1])}. Narrow them."
            )
            yield Problem.error("too_wide", message)
