"""`figloom polish` and `figloom style-guide`."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Annotated, TypeVar

from cyclopts import Parameter

from figloom.cli.options import NO_MODEL_OPTIONS, ModelOptions
from figloom.cli.output import progress, say, warn
from figloom.core.drawing import ExportOptions
from figloom.core.errors import InputError
from figloom.core.events import Emit
from figloom.core.files import write_file
from figloom.core.pictures import Picture
from figloom.library.style_guides import FigureKind, load_style_guide
from figloom.media.formats import writer_of
from figloom.models.protocol import Models
from figloom.style.venues import INCH, print_width

Made = TypeVar("Made")


def polish(
    image: Annotated[Path, Parameter(help="The picture to polish.")],
    /,
    *,
    output: Annotated[
        Path | None,
        Parameter(alias="-o", help="A .png, .jpg or .pdf file. The default is IMAGE-polished.png."),
    ] = None,
    kind: Annotated[FigureKind, Parameter(help="What the picture is.")] = "diagram",
    style_guide: Annotated[
        Path | None, Parameter(help="A Markdown file, in place of the built-in guide.")
    ] = None,
    models: ModelOptions = NO_MODEL_OPTIONS,
) -> None:
    from figloom.agents import polish as polishing
    from figloom.media.raster.exports import ExportJob

    picture, guide = Picture.read(image), load_style_guide(kind, style_guide)
    target = output or image.with_name(f"{image.stem}-polished.png")
    if output is None and target.exists():
        raise InputError(f"{target} already exists.", "Name the file to write with -o.")
    write = writer_of("raster", target.suffix.lower().removeprefix("."))
    _require_place_for(target)
    polished = _with_models(
        models, lambda connected, emit: polishing.polish(picture, connected, kind, guide, emit)
    )
    if not polished.suggestions:
        say("The picture already meets the style guide, so nothing was written.")
        return
    inches = print_width(None, None) / INCH
    write_file(target, write(ExportJob(polished.picture, inches, ExportOptions())).data)
    for suggestion in polished.suggestions:
        say(f"- {suggestion}")
    say(f"Wrote {target}. A repaint can alter text and values, so compare it with the original.")


def style_guide(
    folder: Annotated[
        Path, Parameter(help="Pictures in the style that you want. The first 50 are read.")
    ],
    /,
    *,
    output: Annotated[
        Path | None,
        Parameter(alias="-o", help="The Markdown file to write. By default the guide is printed."),
    ] = None,
    kind: Annotated[FigureKind, Parameter(help="What the pictures are.")] = "diagram",
    models: ModelOptions = NO_MODEL_OPTIONS,
) -> None:
    from figloom.agents.style_synthesis import synthesize_style_guide

    if output:
        _require_place_for(output)
    guide = _with_models(
        models, lambda connected, emit: synthesize_style_guide(folder, connected, kind, emit)
    )
    if output is None:
        say(guide)
        return
    write_file(output, f"{guide}\n".encode())
    say(f"Wrote {output}. Use it with --style-guide.")


def _with_models(options: ModelOptions, work: Callable[[Models, Emit], Awaitable[Made]]) -> Made:
    from figloom.models.connect import connect

    settings = options.settings()
    if settings.offline:
        raise InputError(
            "This command needs a model, and none is set.", "Name one, such as --model google."
        )

    async def connected(emit: Emit) -> Made:
        async with connect(settings, emit=emit) as models:
            made = await work(models, emit)
            warn(f"Used {models.usage}.")
            return made

    return asyncio.run(connected(progress()))


def _require_place_for(file: Path) -> None:
    """Found out now, and not after the calls have been paid for."""
    if file.is_dir() or not file.parent.is_dir():
        raise InputError(f"Cannot write {file}.", "Name a file in a folder that exists.")
