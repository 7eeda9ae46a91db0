"""The raster medium: the description is prose, and drawing it is a call to an image model."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Literal

from pydantic import Field, JsonValue, TypeAdapter, ValidationError

from figloom.core import limits
from figloom.core.drawing import Drawing, Exported, ExportOptions
from figloom.core.errors import DescriptionError, InputError
from figloom.core.facts import NO_FACTS, Facts
from figloom.core.frozen import frozen
from figloom.core.pictures import Picture
from figloom.core.prompts import render_prompt
from figloom.core.values import Value, faults_of
from figloom.media.formats import writer_of
from figloom.media.protocol import Medium
from figloom.media.raster.bitmaps import drawing_of, ratio_of
from figloom.media.raster.exports import ExportJob
from figloom.models.protocol import Models
from figloom.style.venues import INCH, print_width

DEFAULT_RATIO = "16:9"


class _Replacement(Value):
    op: Literal["replace"] = "replace"
    old: str = Field(min_length=1)
    new: str


def require_painter(models: Models | None) -> Models:
    if models is None or not models.paints:
        raise InputError(
            "A raster figure is painted by an image model, and none is set.",
            "Name one with --image-model (google, openai or openrouter), or draft a vector figure.",
        )
    return models


@frozen
class RasterMedium(Medium):
    models: Models | None = None

    name = "raster"
    description_file = "description.md"
    published_suffixes = ("png",)

    def guide(self) -> str:
        return render_prompt("media/raster/prompts/guide.md")

    def patch_guide(self, facts: Facts = NO_FACTS, *, pins: bool = True) -> str:
        return render_prompt("media/raster/prompts/patch_guide.md")

    def create(self, text: str) -> str:
        if not text.strip():
            raise DescriptionError("The description is empty.", "Describe the whole figure.")
        limits.SOURCE_CHARACTERS.enforce(len(text), "The description")
        return text.strip() + "\n"

    def revise(self, description: str, patch: Sequence[JsonValue]) -> str:
        try:
            replacements = TypeAdapter(list[_Replacement]).validate_python(patch)
        except ValidationError as error:
            raise DescriptionError.listing("The patch is invalid:", faults_of(error)) from error
        for replacement in replacements:
            if (count := description.count(replacement.old)) != 1:
                raise DescriptionError(
                    f"{replacement.old!r} occurs {count} times in the description.",
                    "Quote text that occurs exactly once.",
                )
            description = description.replace(replacement.old, replacement.new)
        return self.create(description)

    def condense(self, description: str) -> str:
        return description.strip()

    async def draw(self, description: str, previous: Drawing | None = None) -> Drawing:
        """Of the previous picture only the shape is kept: repainting from it would degrade it."""
        prompt = render_prompt("media/raster/prompts/visualizer.md", description=description)
        ratio = self.brief.ratio
        if ratio is None and previous is not None:
            ratio = await asyncio.to_thread(ratio_of, await self.picture(previous))
        picture = await require_painter(self.models).paint(
            "visualizer", prompt, ratio=ratio or DEFAULT_RATIO
        )
        return await asyncio.to_thread(drawing_of, picture, description)

    async def picture(self, drawing: Drawing) -> Picture:
        return Picture(drawing.renders["png"])

    async def export(self, drawing: Drawing, suffix: str, options: ExportOptions) -> Exported:
        inches = print_width(self.brief.venue, self.brief.width) / INCH
        job = ExportJob(await self.picture(drawing), inches, options)
        write: Callable[[ExportJob], Exported] = writer_of(self.name, suffix)
        return await asyncio.to_thread(write, job)
