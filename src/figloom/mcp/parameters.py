"""The parameters that several tools share. Their descriptions are read by a host's model."""

import json
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field

from figloom.project.drafts.page import Page
from figloom.style.venues import VENUES

Objects = Sequence[dict[str, Any]]
Description = str | dict[str, Any]
Folder = Annotated[str, Field(description="A figure's folder.")]
NewFolder = Annotated[str, Field(description="A new folder for the figure.")]
PaperFile = Annotated[str, Field(description="LaTeX, PDF, DOCX, Markdown or text.")]
Caption = Annotated[str, Field(description="What the figure should show.")]
Message = Annotated[str, Field(description="The user's feedback, word for word.")]
Label = Annotated[
    str | int,
    Field(description="A figure's label or number in the paper, for its caption and sections."),
]
Sections = Annotated[
    Sequence[str | int | float],
    Field(description="Titles or numbers. By default, those on the method."),
]
Tables = Annotated[
    Sequence[str], Field(description="CSV, TSV, Excel, JSON, Markdown or LaTeX files, or folders.")
]
Venue = Annotated[str, Field(description=f"Sets the page's widths: {', '.join(VENUES)}.")]
Width = Annotated[str, Field(description="column, page, or a length such as 85mm.")]


def as_text(description: Description) -> str:
    return description if isinstance(description, str) else json.dumps(description)


def page_of(venue: str, width: str) -> Page:
    return Page(venue or None, width or None)
