"""`guide` and `skill`, for a coding agent that drives the command line."""

from importlib.resources import files
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from figloom.cli.output import say
from figloom.core.errors import InputError
from figloom.core.files import write_file
from figloom.library.style_guides import FigureKind
from figloom.mcp.handbook import handbook
from figloom.project.drafts.page import Page
from figloom.project.inputs.sources import staged_tables

SKILL_HOMES = (Path(".claude/skills"), Path(".agents/skills"))


def guide(
    kind: Annotated[FigureKind, Parameter(help="What is to be drawn.")],
    /,
    *,
    caption: Annotated[str, Parameter(alias="-c", help="Chooses the examples.")] = "",
    data: Annotated[
        list[Path] | None, Parameter(help="Describe this table too. May be repeated.")
    ] = None,
    venue: Annotated[str | None, Parameter(help="The venue, for the page's width.")] = None,
    width: Annotated[str | None, Parameter(help="column, page, or a length such as 85mm.")] = None,
) -> None:
    if data and kind != "plot":
        raise InputError("Only a plot takes --data.")
    profile = [staged_tables(data)[0]] if data else []
    say("\n\n".join([*profile, handbook(kind, Page(venue, width).brief(caption=caption))]))


def skill(
    *homes: Annotated[
        Path, Parameter(help="Folders of skills. By default, .claude/skills and .agents/skills.")
    ],
) -> None:
    text = files("figloom.mcp").joinpath("skill/SKILL.md").read_bytes()
    for home in homes or SKILL_HOMES:
        write_file(path := home / "figloom" / "SKILL.md", text)
        say(f"Wrote {path}")
