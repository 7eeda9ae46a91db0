"""Draws a document with its panels. Sizes, margins and the legend are settled in a few rounds."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import JsonValue

from figloom.core import limits
from figloom.core.brief import Brief
from figloom.core.errors import DescriptionError
from figloom.core.geometry import Rect, clamp
from figloom.core.named_files import file_in
from figloom.core.words import abridged
from figloom.diagram.arranging import BORDER
from figloom.diagram.compile import Compiled, compile_document, width_in_print
from figloom.diagram.elements.context import Context
from figloom.diagram.leaves.panel import Panel
from figloom.diagram.memory.placement import read_placement
from figloom.diagram.spec.document import Document, Group
from figloom.media.vector.panels import joining
from figloom.media.vector.panels.agreement import agreeing, shared_levels, two_colors
from figloom.media.vector.panels.allotting import Allotment, Size, Wish, allot, is_open
from figloom.media.vector.panels.contents import PLACEMENT, Content, changed, content_of, panels_in
from figloom.plotting.runner.messages import Fit
from figloom.style.venues import INCH

if TYPE_CHECKING:
    from figloom.media.plot.panel import PlotPanel

MOST_PANELS = 26
_MOST_ROUNDS = 4
_TALLEST_BESIDE = 175.0


async def compile_whole(
    document: Document, folder: Path, placement: str = "", trust_code: bool = False
) -> Compiled:
    whole = await _with_panels(document, folder, placement, trust_code)
    if not (shared := shared_levels(whole.facts, document)):
        return whole
    whole = await _with_panels(changed(document, shared), folder, placement, trust_code)
    note = f'{abridged([*shared], 6)} share their black and white. For others, set "levels".'
    return replace(whole, notes=(*whole.notes, note))


async def _with_panels(
    document: Document, folder: Path, placement: str, trust_code: bool
) -> Compiled:
    if not any(map(is_open, document.nodes.values())):
        return await asyncio.to_thread(compile_document, document, folder, placement)
    if len(panels := panels_in(document)) > MOST_PANELS:
        raise DescriptionError(f"A figure has at most {MOST_PANELS} panels.")
    contents = await asyncio.to_thread(lambda: {p.id: content_of(p, folder) for p in panels})
    whole = _Whole(document, folder, contents, trust_code)
    allotment = await whole.settle()
    return await asyncio.to_thread(whole.joined, allotment, placement)


def _compiled(document: Document, allotment: Allotment, folder: Path, placement: str) -> Compiled:
    """A figure of panels alone is laid out afresh: memory would only keep holes between them."""
    leaves = (node for node in document.nodes.values() if not isinstance(node, Group))
    placement = "" if all(map(is_open, leaves)) else placement
    return joining.as_written(compile_document(allotment.document, folder, placement), document)


@dataclass
class _Whole:
    document: Document
    folder: Path
    contents: Mapping[str, Content]
    trust_code: bool
    diagrams: dict[str, Compiled] = field(default_factory=dict)
    plots: dict[str, "PlotPanel"] = field(default_factory=dict)
    shared: dict[str, list[str]] = field(default_factory=dict)
    """By legend, the plots that it serves. It is drawn by the first."""
    _wishes: dict[str, Wish] = field(default_factory=dict)
    _tried: dict[tuple[str, int], Compiled] = field(default_factory=dict)

    async def settle(self) -> Allotment:
        nodes, fits = self.document.nodes.values(), dict[str, Fit]()
        self.shared = {n.id: self._sharers(n) for n in nodes if isinstance(n, Panel) and not n.file}
        for _ in range(_MOST_ROUNDS):
            allotment = await asyncio.to_thread(
                allot, self.document, self.folder, self._wishes, self._diagram
            )
            wanted = {name: self._fit(name, allotment) for name in self._plot_ids}
            if wanted == fits:
                return allotment
            fits, was_shared = wanted, self.shared
            drawn = await asyncio.gather(*(self._plot(name, fit) for name, fit in fits.items()))
            self.plots = dict(zip(fits, drawn, strict=True))
            entries = {name: plot.fitted.entries for name, plot in self.plots.items()}
            self.shared = {key: agreeing(ids, entries) for key, ids in self.shared.items()}
            if {*chain(*was_shared.values())} != {*chain(*self.shared.values())}:
                for plot in self.plots:  # A legend that comes back changes the margins.
                    self.plots[plot] = _without_margins(self.plots[plot])
            self._learn(allotment.layout.rects)
        return allotment

    def joined(self, allotment: Allotment, placement: str) -> Compiled:
        whole = _compiled(self.document, allotment, self.folder, placement)
        context = self._context()
        for name, content in self.contents.items():
            if name in self.plots:
                whole = joining.with_plot(whole, name, self.plots[name], context)
            else:
                whole = joining.with_diagram(whole, name, self.diagrams[name])
            whole = joining.with_refusals(whole, content)
        for key, ids in self.shared.items():
            whole = joining.with_legend(whole, key, {i: self.plots[i] for i in ids}, context)
        found = (*whole.problems, *two_colors(whole.facts))
        return replace(whole, problems=tuple(sorted(found, key=lambda p: p.severity != "error")))

    @property
    def _plot_ids(self) -> list[str]:
        return [name for name, content in self.contents.items() if content.panel.is_plot]

    def _sharers(self, legend: Panel) -> list[str]:
        """A plot whose legend was given a place in this figure keeps it there."""

        def places_legend(edit: Mapping[str, JsonValue]) -> bool:
            values = edit.get("values")
            placing = isinstance(values, dict) and (values.get("position") or values.get("columns"))
            return bool(placing)

        plots = (self.contents[name].panel for name in self._plot_ids if name in legend.legend_of)
        ids = [panel.id for panel in plots if not any(map(places_legend, panel.edits))]
        return ids if len(ids) > 1 else []

    def _learn(self, boxes: Mapping[str, Rect]) -> None:
        """What each plot wishes for only grows, and in steps, so that the rounds come to an end."""
        line = 1.45 * self.document.min_type_size
        for name, plot in self.plots.items():
            fitted, old = plot.fitted, self._wishes.get(name, Wish())
            pairs = zip(fitted.margins, self._margins(name, boxes), strict=False)
            left, top, right, bottom = [*map(max, pairs), *[2 * line] * 4][:4]
            height = top + bottom + line * clamp(fitted.names + 0.5, 5.5, 60)
            aspect = Wish().aspect * clamp(fitted.across, 1, 6) ** 0.7
            aspect += 0.2 * (clamp(left + right - 3.5 * line, 0, 200) // 20)
            least = 4 * (clamp(height, 0, 900) // 4)
            self._wishes[name] = Wish(max(aspect, old.aspect), max(least, old.least_height))
        for key, ids in self.shared.items():
            height = joining.legend_size(self.plots[ids[0]]).height if ids else 0
            self._wishes[key] = Wish(least_height=height)

    def _context(self) -> Context:
        """Where a diagram needs its smaller type, the plots beside it take that too."""
        memories = (read_placement(each.placement) for each in self.diagrams.values())
        return Context(self.document, self.folder, any(m and m.page.compact for m in memories))

    def _fit(self, name: str, allotment: Allotment) -> Fit:
        boxes, context = allotment.layout.rects, self._context()
        sharers = next((ids for ids in self.shared.values() if name in ids), [])
        span = Rect.around([boxes[each] for each in sharers]).width if sharers else 0
        sizes = [context.small_size, context.type_size, context.title_size]
        return Fit(*allotment.sizes[name], sizes, self._margins(name, boxes), round(span))

    def _margins(self, name: str, boxes: Mapping[str, Rect]) -> list[float]:
        """On each side, the widest of the plots in line with it. 0 leaves it its own."""
        known = {
            k: plot.fitted.margins
            for k, plot in self.plots.items()
            if len(plot.fitted.margins) == 4
        }
        margins = [0.0] * 4
        for side in range(4) if name in known else ():
            ends = (side % 2, side % 2 + 2)
            abreast = [k for k in known if all(abs(boxes[k][e] - boxes[name][e]) < 1 for e in ends)]
            widest = max(known[each][side] for each in abreast)
            margins[side] = widest if widest > known[name][side] + 0.05 else 0.0
        return margins

    async def _plot(self, name: str, fit: Fit) -> "PlotPanel":
        from figloom.media.plot.panel import PanelMedium

        content, whole = self.contents[name], self.document
        settings: dict[str, JsonValue] = {"venue": whole.venue, "theme": whole.theme}
        settings |= {"width": f"{fit.width}pt", "height": fit.height}
        settings |= {"min_type_size": fit.type_sizes[0]}
        folder = file_in(self.folder, content.panel.file).parent
        medium = PanelMedium(folder, Brief(), self.trust_code, theme_folder=self.folder)
        try:
            return await medium.draw_panel(content.description, settings, fit)
        except DescriptionError as error:
            raise type(error)(f"In the panel {name}: {error.cause}", error.remedy) from error

    def _diagram(self, panel: Panel, due: float, most: float) -> Size:
        """As its author laid it out if that fits, and else at its due width if that suits it."""
        document = self.contents[panel.id].document(self.folder)
        own = width_in_print(changed(document, {}, venue=document.venue or self.document.venue))
        for width in (own, due + 2 * BORDER, most + 2 * BORDER):
            drawn = self._diagram_at(panel, document, width, width == own)
            ink, memory = joining.ink_of(drawn), read_placement(drawn.placement)
            is_easy = memory and not (memory.page.compact or memory.page.faults)
            is_low = ink.height <= _TALLEST_BESIDE or due == most
            if (
                ink.width <= min(1.15 * due, most) + 0.01
                and width > 0.8 * due
                and is_easy
                and is_low
            ):
                break
        self.diagrams[panel.id] = drawn
        width = max(ink.width, most if due == most else 0)
        return Size(round(width, 2), round(max(ink.height, panel.length(1)), 2))

    def _diagram_at(self, panel: Panel, document: Document, width: float, is_own: bool) -> Compiled:
        if (key := (panel.id, round(width * 100))) not in self._tried:
            whole, name = self.document, self.contents[panel.id].beside(PLACEMENT)
            top: dict[str, object] = {"venue": whole.venue, "theme": whole.theme}
            top |= {"min_type_size": whole.min_type_size, "width": f"{max(width, INCH):f}pt"}
            top |= {"height": panel.length(1) + 2 * BORDER} if panel.length(1) else {}
            top |= {} if is_own else {"aspect": None, "height": top.get("height")}
            document, placement = changed(document, {}, **top), ""
            if (self.folder / name).is_file():
                placement = limits.read_bytes(file_in(self.folder, name)).decode(errors="replace")
            if any(map(is_open, document.nodes.values())):
                allotment = allot(document, self.folder, {}, self._diagram)
                self._tried[key] = _compiled(document, allotment, self.folder, placement)
            else:
                self._tried[key] = compile_document(document, self.folder, placement)
        return self._tried[key]


def _without_margins(plot: "PlotPanel") -> "PlotPanel":
    return replace(plot, fitted=replace(plot.fitted, margins=[]))
