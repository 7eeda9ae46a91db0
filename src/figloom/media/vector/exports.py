"""The formats that a diagram can be exported in."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from figloom.core.drawing import PRINT_DPI, Drawing, Exported, ExportOptions
from figloom.core.errors import DescriptionError, InputError
from figloom.core.frozen import frozen
from figloom.core.pictures import Picture, tiff_for_print
from figloom.diagram.compile import placement_from
from figloom.diagram.formats import render
from figloom.diagram.formats.svg import to_svg, without_background
from figloom.diagram.scene.shapes import Scene, SceneNode
from figloom.diagram.spec.notation import parse_document
from figloom.media.ids import exported_ids, svg_with_exported_ids
from figloom.media.vector.panels.drawing import compile_whole
from figloom.media.vector.panels.joining import OUTLINED
from figloom.style.venues import INCH

PREVIEW_SIDE = 1560
"""In pixels. Vision models scale down whatever is much longer."""
MOST_DEFAULT_SIDE = 6000
PLAIN_LINES = (
    "Shapes and arrows are plain here, so that they stay editable. "
    "PDF, SVG and PNG have the hand-drawn look."
)


@frozen
class ExportJob:
    drawing: Drawing
    folder: Path
    options: ExportOptions
    trust_code: bool = False

    def scene(self) -> Scene:
        """Writers run in a thread of their own, which has no event loop."""
        document = parse_document(self.drawing.description)
        placement = placement_of(self.drawing, self.folder)
        return asyncio.run(compile_whole(document, self.folder, placement, self.trust_code)).scene

    def svg(self) -> str:
        """The stored drawing, as the options want it."""
        if self.options.outline_text:
            svg = to_svg(self.scene(), outline_text=True)
        else:
            svg = self.drawing.renders["svg"].decode()
        return without_background(svg) if self.options.transparent else svg

    def dpi(self, svg: str) -> float:
        if self.options.dpi is None:
            return min(PRINT_DPI, _dpi_for(svg, MOST_DEFAULT_SIDE))
        if self.options.dpi < 1:
            raise InputError(f"The dpi must be at least 1, not {self.options.dpi}.")
        return self.options.dpi


def placement_of(drawing: Drawing, folder: Path) -> str:
    """Its own or, if it was stored without one, what its boxes tell."""
    if drawing.placement or not drawing.facts.elements:
        return drawing.placement
    try:
        return placement_from(parse_document(drawing.description), folder, drawing.facts)
    except DescriptionError:  # A picture or a theme that it used is gone.
        return ""


def _dpi_for(svg: str, longest_side: int) -> float:
    return longest_side * INCH / max(render.svg_size(svg))


def preview(drawing: Drawing) -> Picture:
    return _preview(drawing.renders["svg"].decode())


@lru_cache(maxsize=128)  # A turn shows a figure several times, and a benchmark has many going.
def _preview(svg: str) -> Picture:
    return Picture(render.to_png(svg, _dpi_for(svg, PREVIEW_SIDE)))


def _outlined(job: ExportJob) -> tuple[str, ...]:
    """Notes on the words that a format with editable text holds only as shapes."""
    return tuple(note for note in job.drawing.notes if note.endswith(OUTLINED))


def svg(job: ExportJob) -> Exported:
    notes = () if job.options.outline_text else _outlined(job)
    return Exported(svg_with_exported_ids(job.svg().encode(), job.drawing), notes)


def pdf(job: ExportJob) -> Exported:
    return Exported(render.to_pdf(job.svg()))


def png(job: ExportJob) -> Exported:
    svg = job.svg()
    return Exported(render.to_png(svg, job.dpi(svg)))


def jpeg(job: ExportJob) -> Exported:
    svg = job.drawing.renders["svg"].decode()
    notes = ("JPEG has no transparency, so the background is white.",) * job.options.transparent
    return Exported(render.to_jpeg(svg, job.dpi(svg)), notes)


def tiff(job: ExportJob) -> Exported:
    svg = job.svg()
    return Exported(tiff_for_print(render.to_png(svg, job.dpi(svg)), job.dpi(svg)))


def _with_exported_ids(scene: Scene, drawing: Drawing) -> Scene:
    ids = exported_ids(drawing)

    def name(old: str) -> str:
        return ids.get(old, old)

    def renamed(node: SceneNode) -> SceneNode:
        return replace(node, id=name(node.id), parent=node.parent and name(node.parent))

    edges = (
        replace(edge, id=name(edge.id), source=name(edge.source), target=name(edge.target))
        for edge in scene.edges
    )
    nodes, overlays = tuple(map(renamed, scene.nodes)), tuple(map(renamed, scene.overlays))
    return replace(scene, nodes=nodes, edges=tuple(edges), overlays=overlays)


def _editable(job: ExportJob, write: Callable[[Scene], Exported]) -> Exported:
    scene = _with_exported_ids(job.scene(), job.drawing)
    exported = write(scene)
    notes = (*exported.notes, *_outlined(job), *[PLAIN_LINES] * bool(scene.wobble))
    return replace(exported, notes=notes)


def pptx(job: ExportJob) -> Exported:
    from figloom.diagram.formats.slides import to_pptx

    return _editable(job, to_pptx)


def drawio(job: ExportJob) -> Exported:
    from figloom.diagram.formats.drawio import to_drawio

    return _editable(job, to_drawio)


def tikz(job: ExportJob) -> Exported:
    from figloom.diagram.formats.tikz import to_tikz

    return _editable(job, partial(to_tikz, standalone=job.options.standalone))
