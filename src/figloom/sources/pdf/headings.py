"""Which passages are headings. A PDF does not say, so fonts, numbers and wording must agree."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from figloom.sources.assembly import CAPTION, Heading, numbered
from figloom.sources.pdf.passages import OTHER_CAPTION, Body, Passage
from figloom.sources.pdf.spelling import Speller
from figloom.sources.roles import Role, is_conventional, role_of

_APPENDIX = re.compile(r"(?i:appendix )?([A-Z])[.:]? (\S.*)")
_LONGEST_TITLE = 160


@dataclass(frozen=True)
class _Candidate:
    position: int
    heading: Heading
    look: tuple[str, float, bool]
    """The font's name and size, and whether it is in capitals."""
    opens_prose: bool

    @property
    def is_conventional(self) -> bool:
        return is_conventional(self.heading.title)


def find_headings(passages: list[Passage], body: Body, speller: Speller) -> dict[int, Heading]:
    """By the position of the passage."""
    candidates = [
        candidate
        for position in range(len(passages))
        if (candidate := _candidate(passages, position, body, speller))
    ]
    sections = _section_headings(candidates)
    if not sections:
        return {}
    is_numbered = any(candidate.heading.number for candidate in sections)
    headings: dict[int, Heading] = {}
    section: Heading | None = None
    closed = False
    for candidate in candidates:
        heading = candidate.heading
        if _is_section(candidate, sections[0], section, is_numbered):
            heading = section = _as_section(heading, closed and is_numbered)
            closed |= role_of(heading.title) in (Role.CONCLUSION, Role.REFERENCES)
        elif section and _is_subsection(candidate, section, body):
            heading = replace(heading, level=max(heading.level, 2), appendix=section.appendix)
        else:
            continue
        headings[candidate.position] = heading
    return headings


def _candidate(
    passages: list[Passage], position: int, body: Body, speller: Speller
) -> _Candidate | None:
    passage = passages[position]
    if len(passage.lines) > 3 or any(line.is_cell for line in passage.lines):
        return None
    text = speller.joined(passage.text)
    heading = numbered(text) or Heading(text, 1)
    title = heading.title
    if len(title) > _LONGEST_TITLE or CAPTION.match(text) or OTHER_CAPTION.match(text):
        return None
    if not re.search(r"[^\W\d]{2}", title) or re.search(r"=|(\. ?){4}|,$", title):
        return None
    size = max(word.font.size for word in passage.lines[0].words)
    # Not every font's name says that it is bold, so a number in another font counts as well.
    other_font = heading.number and passage.font.name != body.font.name and title[-1] != "."
    stands_out = other_font or text == "Abstract" or all(map(body.stands_out, passage.lines))
    if size < 0.88 * body.font.size or not stands_out:
        return None
    following = (line for later in passages[position + 1 : position + 4] for line in later.lines)
    opens_prose = any(len(line.text) > 30 and not line.is_cell for line in following)
    heading = replace(heading, title=speller.title_case(title).rstrip(".:"))
    # Capitals alone tell headings apart only where their size does not.
    capitals = title.isupper() and abs(size - body.font.size) < 0.3 and not passage.font.bold
    return _Candidate(position, heading, (passage.font.name, size, capitals), opens_prose)


def _section_headings(candidates: list[_Candidate]) -> list[_Candidate]:
    """Those of the one look that best accounts for the paper's top level."""
    by_look = defaultdict(list)
    for candidate in candidates:
        if candidate.heading.level == 1 and role_of(candidate.heading.title) is not Role.ABSTRACT:
            by_look[candidate.look].append(candidate)

    def evidence(group: list[_Candidate]) -> tuple[int, float]:
        titles = {member.heading.title for member in group if member.is_conventional}
        numbers = {member.heading.number for member in group if member.opens_prose} - {None}
        return 2 * len(titles) + len(numbers) + (len(group) > 1), group[0].look[1]

    return max(by_look.values(), key=evidence, default=[])


def _is_section(
    candidate: _Candidate, model: _Candidate, current: Heading | None, is_numbered: bool
) -> bool:
    heading, role = candidate.heading, role_of(candidate.heading.title)
    if candidate.is_conventional and role is (Role.REFERENCES if current else Role.ABSTRACT):
        return True
    if heading.level > 1 and heading.number and not heading.number.isalpha():
        return False
    if role is Role.APPENDIX and candidate.look[1] >= model.look[1]:
        return True
    if candidate.look != model.look:
        return False
    # Authors' names are often set like headings, but come before any of them.
    return bool(
        heading.number
        or candidate.is_conventional
        or (candidate.opens_prose and (current or not is_numbered))
    )


def _as_section(heading: Heading, after_body: bool) -> Heading:
    if heading.number:
        lettered = after_body and heading.level > 1
        return replace(heading, level=1, appendix=lettered)
    appendix = _APPENDIX.fullmatch(heading.title)
    if appendix and (after_body or appendix.start(1)):
        return Heading(appendix[2], 1, appendix[1], appendix=True)
    return heading


def _is_subsection(candidate: _Candidate, section: Heading, body: Body) -> bool:
    number = candidate.heading.number
    if role_of(section.title) in (Role.ABSTRACT, Role.REFERENCES):
        return False
    if number is None:
        in_body_size = candidate.look[1] >= 0.95 * body.font.size
        return not section.number and candidate.opens_prose and in_body_size
    if number.isalpha():
        return not (section.number or "").isdigit()
    return "." in number and section.number in (number.partition(".")[0], None)
