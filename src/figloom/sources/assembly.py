"""From a run of headings, paragraphs and captions to a paper."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from figloom.sources.parts import Figure, Paper, Section
from figloom.sources.roles import Role, role_of


@dataclass(frozen=True)
class Heading:
    title: str
    level: int
    number: str | None = None
    appendix: bool = False


@dataclass(frozen=True)
class Paragraph:
    text: str
    mentions: frozenset[str] = frozenset()
    """Figures that it is known to refer to, beyond those that its words name."""


Block = Heading | Paragraph | Figure

FIGURE_WORD = r"(?:fig(?:ure|ura|uur)?s?|abb(?:ildung)?|рис(?:унок|унке)?|[图図圖]|그림)\.?"
_FIGURE_NUMBER = r"[A-Z]?\.?\d{1,3}(?:\.\d{1,3})?"
CAPTION = re.compile(
    rf"[*_]{{0,3}}(?i:{FIGURE_WORD})\s*(?P<number>{_FIGURE_NUMBER})(?!\.?\d)[*_]{{0,3}}"
    r"(?P<mark>\s*[:.|：–—](?!\d)|\s+-)?[*_]{0,3}\s*"
)
_MENTION = re.compile(
    rf"(?<![A-Za-z])(?i:{FIGURE_WORD})\s*"
    rf"((?:{_FIGURE_NUMBER}(?:\(?[a-z]\b\)?)?(?:, and |, | and | & |[–-])?)+)"
)
_NUMBERED = re.compile(
    r"(?:(?P<digits>(?:[1-9]\d?|[A-Z](?=\.\d))(?:\.\d{1,2}){0,4})\.?|(?P<letters>[IVX]+|[A-Z])\.)"
    r"\s+(?P<title>\S.*)"
)
_AUTHOR_YEAR = r"[^()\[\];]{0,60}[A-Z][^()\[\];]{1,60}[, ] ?(?:19|20)\d\d[a-z]?(?:, ?\w{1,5})*"
_CITATION = re.compile(
    rf" ?\({_AUTHOR_YEAR}(?:; ?{_AUTHOR_YEAR})*\)"
    r"|(?<=\S) \[[1-9]\d{0,2}(?:(?:, ?|[–-])\d{1,3})*\](?:[,–] ?\[\d{1,3}\])*"
    r"| ?\[-?@[^\]\n]{1,200}\]"
)
# These look like citations: "(March 2020)", "scaled to [1, 5]", "of shape [3, 64, 64]".
_DATE = re.compile(
    r"\b(?:January|February|March|April|May|June|July|August|September|October|November|December"
    r"|(?i:spring|summer|autumn|winter|since|until|from|between|in))(?: \d\d?,)? (?:19|20)\d\d\b"
)
_LEADS_TO_NUMBERS = re.compile(r"(?:\b(?:range|interval|shape|size|to|within)(?: of| is)?|[=∈])$")
MATH = re.compile(r"((?<!\\)\$\$.{1,4000}?\$\$|(?<!\\)\$[^$\n]{1,1000}(?<!\\)\$)", re.DOTALL)


def numbered(line: str) -> Heading | None:
    """A line such as "3.1 Setup" or "IV. RESULTS" as a heading."""
    match = _NUMBERED.fullmatch(line)
    if not match:
        return None
    if number := match["digits"]:
        return Heading(match["title"], number.count(".") + 1, number)
    number = match["letters"]
    return Heading(match["title"], 1 if number[0] in "IVX" else 2, number)


def captioned(paragraph: str, *, surely: bool = False) -> Figure | None:
    """The figure that a paragraph is the caption of. "Figure 2 shows" begins none."""
    match = CAPTION.match(paragraph)
    if not match:
        return None
    caption = " ".join(paragraph[match.end() :].split())
    if not (match["mark"] or surely or caption[:1].isupper() or " " in match[0][1:2]):
        return None
    if caption.count("*") % 2:
        caption = caption.replace("*", "")
    return Figure(match["number"], without_citations(caption)) if caption else None


def without_citations(text: str) -> str:
    pieces = MATH.split(text)
    pieces[::2] = [_CITATION.sub(_unless_cited, prose) for prose in pieces[::2]]
    return "".join(pieces)


def _unless_cited(bracket: re.Match[str]) -> str:
    before = bracket.string[max(bracket.start() - 16, 0) : bracket.start()]
    are_numbers = re.fullmatch(r" \[\d+(?:, ?\d+)+\]", bracket[0]) and _LEADS_TO_NUMBERS.search(
        before
    )
    is_date = _DATE.search(bracket[0]) and "et al" not in bracket[0]
    return bracket[0] if are_numbers or is_date else ""


def assemble(blocks: Iterable[Block], title: str = "", abstract: str = "") -> Paper:
    """Group the blocks under their headings, setting the abstract and references aside."""
    groups: list[tuple[Heading, list[Paragraph]]] = [(Heading("", 1), [])]
    figures: dict[str, Figure] = {}
    abstracts: list[Paragraph] = []
    paragraphs, appendix = groups[0][1], False
    for block in blocks:
        if isinstance(block, Figure):
            figures.setdefault(block.number, replace(block, section=len(groups) - 1))
        elif isinstance(block, Paragraph):
            paragraphs.append(block)
        else:
            role, paragraphs = role_of(block.title), []
            appendix |= role is Role.APPENDIX and block.level == 1
            if role is Role.ABSTRACT and len(groups) == 1:
                paragraphs = abstracts
            elif role is not Role.REFERENCES:
                groups.append((replace(block, appendix=block.appendix or appendix), paragraphs))
    top = min((heading.level for heading, _ in groups[1:]), default=1)
    sections = tuple(_section(heading, paragraphs, top) for heading, paragraphs in groups)
    return Paper(sections, title, abstract or _joined(abstracts), tuple(figures.values()))


def _joined(paragraphs: Sequence[Paragraph]) -> str:
    return "\n\n".join(paragraph.text for paragraph in paragraphs if paragraph.text)


def _section(heading: Heading, paragraphs: Sequence[Paragraph], top: int) -> Section:
    text = _joined(paragraphs)
    named = re.findall(_FIGURE_NUMBER, " ".join(_MENTION.findall(text)))
    mentions = frozenset(named).union(*(paragraph.mentions for paragraph in paragraphs))
    level = max(heading.level - top + 1, 1)
    return Section(heading.title, level, text, heading.number, heading.appendix, mentions)


def split_title(blocks: list[Block]) -> tuple[str, list[Block]]:
    """Take a first heading as the title when the paper's own sections lie beneath it."""
    headings = [block for block in blocks if isinstance(block, Heading)]
    if len(headings) < 2 or headings[0].number:
        return "", blocks
    first, *rest = headings
    roles = [role_of(heading.title) for heading in rest]
    opens = roles[0] in (Role.ABSTRACT, Role.INTRODUCTION)
    encloses = all(heading.level > first.level for heading in rest)
    framed = not {Role.INTRODUCTION, Role.METHOD, Role.CONCLUSION}.isdisjoint(roles)
    unnamed = role_of(first.title) not in (Role.ABSTRACT, Role.INTRODUCTION, Role.METHOD)
    if unnamed and (opens or (encloses and framed)):
        return first.title, [block for block in blocks if block is not first]
    return "", blocks
