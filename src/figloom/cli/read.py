"""`read`."""

from textwrap import shorten
from typing import Annotated

from cyclopts import Parameter

from figloom.cli.options import Json, PaperSource
from figloom.cli.output import print_json, say
from figloom.sources.excerpt import Excerpt, choose
from figloom.sources.paper import read_paper
from figloom.sources.parts import Paper
from figloom.style.venues import unknown_style_notice


def read(
    source: PaperSource,
    /,
    *,
    section: Annotated[
        list[str] | None, Parameter(help="A title, part of one, or a number. May be repeated.")
    ] = None,
    figure: Annotated[
        str | None, Parameter(help="Take the caption of this label or number, and its sections.")
    ] = None,
    as_json: Json = False,
) -> None:
    paper = read_paper(source)
    excerpt = choose(paper, sections=section or (), figure=figure)
    if not as_json:
        say("\n".join([*_summary(paper, excerpt), "", excerpt.source]))
        return
    print_json(
        {
            "title": paper.title,
            "venue": excerpt.venue,
            "unknown_style": excerpt.unknown_style,
            "caveat": excerpt.caveat,
            "intent": excerpt.intent,
            "sections": excerpt.sections,
            "figures": [
                {"number": figure.number, "label": figure.label, "caption": figure.caption}
                for figure in paper.figures
            ],
            "macros": excerpt.macros,
            "abstract": excerpt.abstract,
            "source": excerpt.source,
        }
    )


def _summary(paper: Paper, excerpt: Excerpt) -> list[str]:
    others = [
        section.heading
        for index in paper.roots()
        if (section := paper.sections[index]).title and section.title not in excerpt.sections
    ]
    facts = {
        "Title": paper.title,
        "Venue": excerpt.venue or unknown_style_notice(excerpt.unknown_style),
        "Note": excerpt.caveat,
        "Chosen": "; ".join(excerpt.sections) or "the whole text",
        "Other sections": "; ".join(others),
        "Caption": excerpt.intent,
        "Abstract": excerpt.abstract,
    }
    lines = [f"{name}: {value}" for name, value in facts.items() if value]
    for figure in paper.figures:
        label = f" ({figure.label})" if figure.label else ""
        lines.append(
            f"Figure {figure.number}{label}: {shorten(figure.caption, 70, placeholder='...')}"
        )
    return lines
