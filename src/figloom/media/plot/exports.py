"""The files that a plot can be exported as."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace

from figloom.core.drawing import PRINT_DPI, Drawing, Exported, ExportOptions
from figloom.core.frozen import frozen
from figloom.core.pictures import jpeg_for_print, tiff_for_print
from figloom.core.words import abridged
from figloom.media.ids import svg_with_exported_ids
from figloom.plotting.runner.messages import Series
from figloom.plotting.script import Script
from figloom.plotting.values import values_csv


@frozen
class ExportJob:
    drawing: Drawing
    options: ExportOptions
    render: Callable[[str, ExportOptions], Awaitable[Exported]]
    """Has Matplotlib write a PDF, an SVG or a PNG."""
    read_back: Callable[[], Awaitable[list[Series]]]


async def pdf(job: ExportJob) -> Exported:
    return await job.render("pdf", job.options)


async def svg(job: ExportJob) -> Exported:
    made = await job.render("svg", job.options)
    return replace(made, data=svg_with_exported_ids(made.data, job.drawing))


async def png(job: ExportJob) -> Exported:
    return await job.render("png", job.options)


async def csv(job: ExportJob) -> Exported:
    drawn = await job.read_back()
    unread = [f'"{each.label or each.id}"' for each in drawn if each.form == "other"]
    notes = (f"No values can be read from {abridged(unread, 8)}.",) * bool(unread)
    renamings = Script.parse(job.drawing.description).settings.renamed or ()
    return Exported(await asyncio.to_thread(values_csv, drawn, job.drawing.facts, renamings), notes)


async def jpeg(job: ExportJob) -> Exported:
    opaque = await job.render("png", replace(job.options, transparent=False))
    notes = ("JPEG has no transparency, so the ground is white.",) * job.options.transparent
    dpi = job.options.dpi or PRINT_DPI
    return Exported(await asyncio.to_thread(jpeg_for_print, opaque.data, dpi), notes)


async def tiff(job: ExportJob) -> Exported:
    bitmap, dpi = await png(job), job.options.dpi or PRINT_DPI
    return Exported(await asyncio.to_thread(tiff_for_print, bitmap.data, dpi))
