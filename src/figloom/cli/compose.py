"""`compose`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import figloom.api as api
from figloom.cli.consent import with_consent
from figloom.cli.create import ANY_PAGE, Out, PageOptions, Then, follow_up
from figloom.cli.options import Json, TrustCode
from figloom.cli.output import progress
from figloom.core.errors import InputError


def _titles(help: str) -> Parameter:
    return Parameter(consume_multiple=True, help=help)


def compose(
    *panels: Annotated[Path, Parameter(help="Figure folders, pictures, one-page PDFs or SVGs.")],
    caption: Annotated[str, Parameter(alias="-c", help="The figure's caption.")] = "",
    out: Out = None,
    rows: Annotated[str, Parameter(help="How many panels each row holds, such as 1,2.")] = "",
    titles: Annotated[list[str] | None, _titles("One for each panel.")] = None,
    row_titles: Annotated[list[str] | None, _titles("Makes a grid, with no letters.")] = None,
    column_titles: Annotated[list[str] | None, _titles("Makes a grid, with no letters.")] = None,
    no_letters: Annotated[bool, Parameter(help="Leave out (a), (b) and so on.")] = False,
    own_legends: Annotated[bool, Parameter(help="Let each plot keep its legend.")] = False,
    then: Then = None,
    trust_code: TrustCode = False,
    as_json: Json = False,
    page: PageOptions = ANY_PAGE,
) -> int:
    counts = rows.replace(",", " ").replace("+", " ").split()
    if not all(each.isdecimal() and len(each) < 5 for each in counts):
        raise InputError(f'"{rows}" does not count the panels of each row.', "Write it as 1,2.")
    made = with_consent(
        api.compose,
        *panels,
        caption=caption,
        out=out,
        rows=[*map(int, counts)],
        titles=titles or (),
        row_titles=row_titles or (),
        column_titles=column_titles or (),
        letters=not no_letters,
        share_legend=not own_legends,
        trust_code=trust_code,
        on_event=progress(),
        **asdict(page),
    )
    return follow_up(made, then or (), as_json)
