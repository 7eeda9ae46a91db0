"""Choose the part of a paper that a figure is drawn from."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from figloom.core import limits
from figloom.core.errors import InputError
from figloom.sources.assembly import FIGURE_WORD
from figloom.sources.parts import Figure, Paper
from figloom.sources.relevance import coverage
from figloom.sources.roles import Role, fold, role_of

_OWN_WORK = (Role.METHOD, Role.DESIGN, Role.OTHER, Role.SUPPORT)
_ENDINGS = (Role.EVALUATION, Role.CONCLUSION)
_SUMMARIES = (Role.ABSTRACT, Role.INTRODUCTION, Role.CONCLUSION, Role.REFERENCES, Role.FORMALITY)
"""These touch on everything, and explain nothing."""
_LEAST_COVERAGE, _MARGIN = 0.4, 0.2
_FEWEST_SECTIONS_OF_A_PAPER = 4


@dataclass(frozen=True)
class Excerpt:
    source: str = field(repr=False)
    """Markdown, with math between dollar signs."""
    intent: str
    """The caption, or a request for an overview."""
    sections: tuple[str, ...]
    """The titles chosen. Their subsections are included without being listed."""
    venue: str | None = None
    macros: dict[str, str] = field(default_factory=dict)
    label: str | None = None
    unknown_style: str | None = None
    caveat: str = ""
    abstract: str = field(default="", repr=False)
    """Background for a model. It is left out if the user named the sections."""


def choose(
    paper: Paper,
    *,
    sections: Sequence[str] = (),
    figure: str | None = None,
    caption: str | None = None,
) -> Excerpt:
    """Take the sections named, or else the method and those that cite or explain the figure."""
    wanted = None if figure is None else _find_figure(paper, figure)
    intent = (caption or "").strip() or (wanted.caption if wanted else "")
    if sections:
        chosen = [index for name in sections for index in _find_sections(paper, name)]
    else:
        chosen = [*_method(paper, intent), *(_referring(paper, wanted) if wanted else ())]
        chosen += _explaining(paper, intent, chosen)
    roots = paper.roots(chosen)
    if not _has_text(paper, roots) and (sections or not paper.abstract):
        raise InputError("The chosen sections hold no text.", _contents(paper))
    source = _markdown(paper, roots) if _has_text(paper, roots) else paper.abstract
    limits.SOURCE_CHARACTERS.enforce(len(source), "The chosen text", "Choose less with --section.")
    return Excerpt(
        source=source,
        intent=intent
        or (f"Overview of {paper.title}" if paper.title else "Overview of the method"),
        sections=tuple(title for index in roots if (title := paper.sections[index].title)),
        venue=paper.venue,
        unknown_style=paper.unknown_style,
        caveat=paper.caveat,
        macros=dict(paper.macros),
        label=wanted.label if wanted else None,
        abstract="" if sections or paper.abstract in source else paper.abstract,
    )


def _has_text(paper: Paper, roots: Iterable[int]) -> bool:
    return any(paper.sections[index].text for root in roots for index in paper.family(root))


def _markdown(paper: Paper, roots: Iterable[int]) -> str:
    blocks = []
    for root in roots:
        for index in paper.family(root):
            section = paper.sections[index]
            if section.title:
                depth = section.level - paper.sections[root].level + 1
                blocks.append(f"{'#' * min(depth, 6)} {section.title}")
            blocks.append(section.text)
    return "\n\n".join(filter(None, blocks))


def _method(paper: Paper, caption: str) -> list[int]:
    roots = paper.roots()
    roles = {
        index: role_of(section.title)
        for index in roots
        if (section := paper.sections[index]).title and not section.appendix
    }
    if {Role.INTRODUCTION, Role.CONTEXT, *_ENDINGS}.isdisjoint(roles.values()):
        if paper.abstract and len(roles) >= _FEWEST_SECTIONS_OF_A_PAPER:
            # A whole paper in a language whose titles are unknown: only position tells.
            return list(roles)[1:-1]
        return roots
    middle = _middle(roles)
    if any(roles[index] in (Role.METHOD, Role.DESIGN) for index in middle):
        middle = [
            index
            for index in middle
            if roles[index] is not Role.SUPPORT or _names(caption, paper.sections[index].title)
        ]
    # Journals print the methods last, or in a supplement.
    chosen = [*middle, *(index for index, role in roles.items() if role is Role.METHOD)]
    nested = [
        index
        for index, section in enumerate(paper.sections)
        if role_of(section.title) in (Role.METHOD, Role.DESIGN)
    ]
    return next((pick for pick in (chosen, nested) if _has_text(paper, pick)), roots)


def _middle(roles: dict[int, Role]) -> list[int]:
    """The authors' own sections, up to the results that follow them."""
    middle: list[int] = []
    for index, role in roles.items():
        if role in _OWN_WORK:
            middle.append(index)
        elif role is Role.CONCLUSION or (role is Role.EVALUATION and middle):
            break
    return middle


def _names(caption: str, title: str) -> bool:
    """Whether a caption uses the last word of a title, such as "training" or "dataset"."""
    return fold(title).rpartition(" ")[2] in fold(caption).split()


def _referring(paper: Paper, figure: Figure) -> list[int]:
    referring = [
        index for index, section in enumerate(paper.sections) if figure.number in section.mentions
    ]
    if referring or not paper.sections[figure.section].title:
        return referring
    # A float drifts, so its place is trusted no more finely than to a subsection.
    return [next(i for i in range(figure.section, -1, -1) if paper.sections[i].level <= 2)]


def _explaining(paper: Paper, caption: str, chosen: list[int]) -> list[int]:
    """The section that says most of what the caption does, if none of those chosen comes near."""
    shares = coverage(paper, caption)
    own = [
        index
        for root in paper.roots()
        if paper.sections[root].title and role_of(paper.sections[root].title) not in _SUMMARIES
        for index in paper.family(root)
    ]
    had = [index for root in chosen for index in paper.family(root) if index in own]
    best = max(own, key=shares.__getitem__, default=None)
    to_beat = max([_LEAST_COVERAGE, *(shares[index] + _MARGIN for index in had)])
    return [best] if best is not None and shares[best] > to_beat else []


def _find_figure(paper: Paper, name: str) -> Figure:
    number = re.sub(rf"^{FIGURE_WORD}\s*", "", name.strip(), flags=re.IGNORECASE).upper()
    for matches in (
        [figure for figure in paper.figures if figure.label == name],
        [figure for figure in paper.figures if figure.number == number],
        [figure for figure in paper.figures if (figure.label or "").partition(":")[2] == name],
    ):
        if matches and name:
            return matches[0]
    listed = [
        f"  {figure.number}  {figure.label or figure.caption[:60]}" for figure in paper.figures
    ]
    remedy = "\n".join(["Its figures are:", *listed]) if listed else "Give a caption with -c."
    raise InputError(f'The paper has no figure "{name}".', remedy)


def _find_sections(paper: Paper, name: str) -> list[int]:
    words = fold(name)
    titled = [(index, section) for index, section in enumerate(paper.sections) if section.title]
    whole = [i for i, s in titled if words in (fold(s.title), fold(s.heading))]
    by_number = [i for i, s in titled if s.number and words == fold(s.number)]
    in_part = [i for i, s in titled if words in fold(s.title) and not words[:1].isdigit()]
    in_part += [i for i, s in titled if f" {words} " in f" {fold(s.title)} "]
    matches = whole or by_number or in_part
    if not words or not matches:
        raise InputError(f'The paper has no section "{name}".', _contents(paper))
    top = min(paper.sections[index].level for index in matches)
    return [index for index in matches if paper.sections[index].level == top]


def _contents(paper: Paper) -> str:
    lines = [
        f"{'  ' * section.level}{section.heading}"
        for section in paper.sections
        if section.title and section.level <= 2
    ]
    return "\n".join(["Its sections are:", *lines]) if lines else "It has no headings."
