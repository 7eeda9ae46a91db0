"""The vector medium: a document is patched, compiled by the engine, and exported."""

import asyncio
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from pydantic import JsonValue

from figloom.core.drawing import Drawing, Exported, ExportOptions
from figloom.core.errors import DescriptionError, InputError
from figloom.core.facts import FIGURE_ID, NO_FACTS, Facts
from figloom.core.frozen import frozen
from figloom.core.pictures import Picture
from figloom.diagram.artwork.pdf import type_size_in
from figloom.diagram.checks.craft import measure_craft
from figloom.diagram.compile import Compiled, alternatives, compile_document
from figloom.diagram.formats.svg import to_svg
from figloom.diagram.leaves.panel import Panel
from figloom.diagram.spec.document import Document
from figloom.diagram.spec.notation import document_from, dump_document, parse_document
from figloom.diagram.spec.patch import apply_patch
from figloom.media.formats import writer_of
from figloom.media.protocol import Medium
from figloom.media.vector import guides
from figloom.media.vector.condensing import condensed, shown_panels
from figloom.media.vector.exports import ExportJob, placement_of, preview
from figloom.media.vector.panels.agreement import shared_levels
from figloom.media.vector.panels.allotting import is_open
from figloom.media.vector.panels.contents import (
    changed,
    files_of,
    panels_in,
    pictures_in,
    require_applied,
)
from figloom.media.vector.panels.drawing import compile_whole
from figloom.media.vector.panels.joining import OUTLINED
from figloom.media.vector.panels.letters import relettered
from figloom.media.vector.slots import paint_slots
from figloom.models.asking import json_in
from figloom.models.protocol import Models
from figloom.style.theme import theme_files
from figloom.style.venues import find_venue


@frozen
class VectorMedium(Medium):
    models: Models | None = None
    trust_code: bool = False
    """As for a plot, since a panel may be one."""

    name = "vector"
    description_file = "figure.json"
    published_suffixes = ("svg", "pdf", "png")

    def guide(self) -> str:
        return guides.guide(self.brief, paints=bool(self.models and self.models.paints))

    def digest(self, facts: Facts, topic: str = "") -> str:
        kinds = {element.kind for element in facts.elements}
        return guides.digest(kinds, topic, paints=bool(self.models and self.models.paints))

    def patch_guide(self, facts: Facts = NO_FACTS, *, pins: bool = True) -> str:
        return guides.patch_guide({element.kind for element in facts.elements}, pins=pins)

    def create(self, text: str) -> str:
        document = document_from(json_in(text) if "{" in text else None)
        wanted = {
            "venue": self.brief.venue,
            "width": self.brief.width,
            "theme": self.brief.theme,
            "aspect": _aspect(self.brief.ratio),
        }
        unset = {name: value for name, value in wanted.items() if getattr(document, name) is None}
        return self._stored(document.model_copy(update=unset))

    def revise(self, description: str, patch: Sequence[JsonValue]) -> str:
        before = parse_document(description)
        after = apply_patch(before, patch)
        require_applied(before, after, self.folder)
        return self._stored(relettered(before, after))

    def condense(self, description: str) -> str:
        document = parse_document(description)
        return condensed(document) + shown_panels(document, self.folder)

    def named_files(self, description: str) -> list[str]:
        names, panels = _named_files(description)
        return [*names, *files_of(panels, self.folder)]

    async def draw(self, description: str, previous: Drawing | None = None) -> Drawing:
        document = await asyncio.to_thread(parse_document, description)
        notes = await paint_slots(document, self.folder, self.models)
        placement = await asyncio.to_thread(placement_of, previous, self.folder) if previous else ""
        compiled = await compile_whole(document, self.folder, placement, self.trust_code)
        notes += (*compiled.notes, *_outlined_files(compiled.facts, self.folder))
        return await asyncio.to_thread(_drawing, description, compiled, notes)

    async def layouts(
        self, drawing: Drawing, touched: Collection[str], height: float | None
    ) -> list[Drawing]:
        def laid_out() -> list[Drawing]:
            document, folder = parse_document(drawing.description), self.folder
            if any(map(is_open, document.nodes.values())):
                return []  # Its parts take the room that there is.
            document = changed(document, shared_levels(drawing.facts, document))
            groups = [name for name in touched if name in document.nodes]
            found = (
                [compile_document(document, folder, drawing.placement, groups)] if groups else []
            )
            found += alternatives(document, folder)
            if height and all(each.scene.height > height for each in found):
                packed = compile_document(document.model_copy(update={"height": height}), folder)
                # The placement keeps the fit, so the document gains no limit that nobody asked for.
                found.append(compile_document(document, folder, packed.placement))
            return [_drawing(drawing.description, each, drawing.notes) for each in found]

        return await asyncio.to_thread(laid_out)

    async def picture(self, drawing: Drawing) -> Picture:
        return await asyncio.to_thread(preview, drawing)

    async def export(self, drawing: Drawing, suffix: str, options: ExportOptions) -> Exported:
        write: Callable[[ExportJob], Exported] = writer_of(self.name, suffix)
        venue = drawing.facts.by_id[FIGURE_ID].attributes.get("venue")
        if suffix == "pdf" and find_venue(str(venue or "")).outlined:
            options = replace(options, outline_text=True)
        return await asyncio.to_thread(
            write, ExportJob(drawing, self.folder, options, self.trust_code)
        )

    def _stored(self, document: Document) -> str:
        """With those of the paper's macros that it uses, directly or through other macros."""
        known = self.brief.macros | document.macros
        macros = dict(document.macros)
        unread = [dump_document(document)]
        for text in unread:
            for name in re.findall(r"\\([A-Za-z]+)", text):
                if name in known and name not in macros:
                    macros[name] = known[name]
                    unread.append(known[name])
        return dump_document(_with_venue_type(document.model_copy(update={"macros": macros})))


def _drawing(description: str, compiled: Compiled, notes: tuple[str, ...]) -> Drawing:
    return Drawing(
        description,
        compiled.facts,
        compiled.problems,
        {"svg": to_svg(compiled.scene).encode()},
        notes,
        compiled.placement,
        measure_craft(compiled.scene).cost,
    )


def _outlined_files(facts: Facts, folder: Path) -> Iterator[str]:
    for name in dict.fromkeys(str(each.attributes.get("file")) for each in facts.elements):
        path = folder / name
        if path.suffix.lower() == ".pdf" and type_size_in(path, path.stat().st_mtime_ns):
            yield f"The words of {name} are {OUTLINED}"


def _with_venue_type(document: Document) -> Document:
    try:
        least = find_venue(document.venue).min_type_size
    except InputError as error:
        raise DescriptionError(error.cause, error.remedy) from error
    if "min_type_size" in document.model_fields_set or least <= document.min_type_size:
        return document
    return document.model_copy(update={"min_type_size": least})


@lru_cache(maxsize=4)  # A turn asks several times.
def _named_files(description: str) -> tuple[list[str], list[Panel]]:
    document = parse_document(description)
    return [*theme_files(document.theme), *pictures_in(document).values()], panels_in(document)


def _aspect(ratio: str | None) -> float | None:
    if ratio is None:
        return None
    sides = re.fullmatch(r"([1-9]\d*(?:\.\d+)?):([1-9]\d*(?:\.\d+)?)", ratio.strip())
    if not sides or not 0.1 <= float(sides[1]) / float(sides[2]) <= 10:
        raise DescriptionError(
            f'"{ratio}" is not a usable aspect ratio.', "Write one such as 16:9."
        )
    return round(float(sides[1]) / float(sides[2]), 2)
