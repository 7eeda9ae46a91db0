"""A PDF as a paper."""

import re
from dataclasses import replace

from figloom.sources import assembly
from figloom.sources.assembly import Block, Heading, Paragraph
from figloom.sources.parts import Figure, Paper
from figloom.sources.pdf.headings import find_headings
from figloom.sources.pdf.lines import Line, lines_of
from figloom.sources.pdf.passages import (
    ITEM,
    OTHER_CAPTION,
    SENTENCE_END,
    Body,
    Passage,
    passages_of,
)
from figloom.sources.pdf.spelling import Speller, emphasized
from figloom.sources.pdf.words import read_pages

_RUN_IN_ABSTRACT = re.compile(r"(?i:abstract)\s*[—–.:-]\s*")
_PSEUDOCODE = re.compile(r"\d+: |Algorithm \d")
_SIGN = re.compile(r"[=<>¹²³⁰-₎\u2190-\u22ff\U0001d400-\U0001d7ff]|^\(\d+\w?\)$")
_DISPLAY_REACH = 42
"""In points, from one baseline to the next."""
_CAVEAT = "A PDF's equations may be garbled or missing. Check them, or give the LaTeX or DOCX."
_NAME = re.compile(r"(?<![\\{])\b[A-Za-z]{4,}")
_PROSE_WORD = re.compile(r"[^\W\d]{2,}|[\u3040-\u9fff]")


def read_pdf(data: bytes, name: str) -> Paper:
    lines = lines_of(read_pages(data, name))
    if not lines:
        return Paper(())
    body, speller = Body.of(lines), Speller(lines)
    passages = passages_of(lines, body)
    headings = find_headings(passages, body, speller)
    title = _title(passages[: min(headings, default=len(passages))], body)
    flow = _Flow(body, speller)
    for position, passage in enumerate(passages):
        if position in headings:
            flow.add_heading(headings[position])
        elif passage is not title:
            flow.add(passage)
    named = speller.title_case(speller.joined(title.text)).rstrip("∗*† ") if title else ""
    has_math = any(word.font.is_math for line in lines for word in line.words)
    return replace(assembly.assemble(flow.finished(), named), caveat=_CAVEAT * has_math)


def _title(front: list[Passage], body: Body) -> Passage | None:
    prominent = [
        passage
        for passage in front
        if passage.lines[0].page <= 1 and passage.font.size >= body.font.size
        if body.stands_out(passage.lines[0]) and not passage.text.endswith(".")
    ]
    return max(prominent, key=lambda passage: passage.font.size, default=None)


class _Flow:
    """The running text, mended where a float, a column or a page broke into it."""

    def __init__(self, body: Body, speller: Speller) -> None:
        self._body, self._speller = body, speller
        self._blocks: list[Heading | Figure | list[str]] = []
        self._paragraph: list[str] = []
        self._scraps: list[Passage] = []
        self._last: Line | None = None
        """Of the running text."""
        self._interrupted = self._in_table = self._past_front = False

    def add_heading(self, heading: Heading) -> None:
        self._keep_scraps()
        self._blocks.append(heading)
        self._last = None
        self._paragraph, self._interrupted, self._past_front = [], False, True

    def add(self, passage: Passage) -> None:
        start = passage.lines[0].text
        if figure := self._caption(passage):
            self._blocks.append(figure)
            self._scraps, self._last = [], None
        elif OTHER_CAPTION.match(start):
            self._scraps, self._in_table, self._last = [], True, None
        elif not self._past_front and (label := _RUN_IN_ABSTRACT.match(start)):
            self.add_heading(Heading("Abstract", 1))
            self._paragraph = [passage.text[label.end() :]]
            self._blocks.append(self._paragraph)
        elif _is_prose(passage, self._body):
            self._keep_scraps()
            self._add_prose(passage)
        elif self._paragraph and _is_displayed(passage, self._last):
            self._keep_scraps()
            self._paragraph.append(passage.text)
            self._last, self._interrupted = passage.lines[-1], False
        else:
            if _is_scrap(passage, self._body) and not self._in_table:
                self._scraps.append(passage)
            if passage.font == self._body.font and _follows(passage, self._last):
                self._last = passage.lines[-1]  # A short line may lead up to an equation.

    def _keep_scraps(self) -> None:
        """No caption has claimed them, so they were part of the text."""
        scraps, self._scraps, self._in_table = self._scraps, [], False
        for scrap in scraps:
            self._add_prose(scrap)

    def _caption(self, passage: Passage) -> Figure | None:
        label, font = assembly.CAPTION.match(passage.text), passage.lines[0].words[0].font
        if not label:
            return None
        # A sentence that runs over a column may end in "Figure 2." at the top of the next.
        ends_sentence = self._interrupted and font == self._body.font and label["mark"] == "."
        if ends_sentence and re.search(r"\b(in|see|of|and|from)$", self._paragraph[-1]):
            return None
        return assembly.captioned(self._speller.joined(passage.text), surely=font.bold)

    def _add_prose(self, passage: Passage) -> None:
        text = emphasized(passage)
        if (item := ITEM.match(text)) and item["bullet"]:
            text = f"- {text[item.end() :]}"
        first = passage.lines[0].text
        goes_on = self._interrupted or first[0].islower()
        if self._paragraph and goes_on and not item and not _PSEUDOCODE.match(first):
            self._paragraph.append(text)
        else:
            self._paragraph = [text]
            self._blocks.append(self._paragraph)
        self._last = last = passage.lines[-1]
        self._interrupted = self._body.fills(last) and not SENTENCE_END.search(last.text)

    def finished(self) -> list[Block]:
        self._keep_scraps()
        return [self._joined(block) if isinstance(block, list) else block for block in self._blocks]

    def _joined(self, texts: list[str]) -> Paragraph:
        text = self._speller.joined("\n".join(texts)).replace("}$$", "}")
        return Paragraph(assembly.without_citations(text))


def _is_prose(passage: Passage, body: Body) -> bool:
    text, lines = passage.text, passage.lines
    if _PSEUDOCODE.match(text):
        return True
    if sum(line.is_cell for line in lines) > len(lines) / 2:
        return False
    if passage.font.size < 0.93 * body.font.size:
        # An abstract or a journal's methods, as opposed to a footnote or a drawing's labels.
        words = len(_PROSE_WORD.findall(text))
        return words > 20 and words > 5 * len(lines) and text[0].isalpha()
    sentence = SENTENCE_END.search(text[-2:]) or ITEM.match(text) or any(map(body.fills, lines))
    return bool(sentence and _PROSE_WORD.search(text))


def _follows(passage: Passage, before: Line | None) -> bool:
    first = passage.lines[0]
    return bool(before and first.page == before.page and abs(first.y - before.y) < _DISPLAY_REACH)


def _is_displayed(passage: Passage, before: Line | None) -> bool:
    """A piece of an equation, which follows hard on the running text or on another piece."""
    text, names = passage.text, len(_NAME.findall(passage.text))
    if not (before and _follows(passage, before)) or names > (8 if "=" in text else 2):
        return False
    is_math = any(word.font.is_math for line in passage.lines for word in line.words)
    return bool(is_math or _SIGN.search(text) or not (before.is_long or names or text[4:]))


def _is_scrap(passage: Passage, body: Body) -> bool:
    """An equation, a short line or the name of a step, unless it turns out to lie in a float."""
    if abs(passage.font.size - body.font.size) > 0.07 * body.font.size:
        return False
    words = len(_PROSE_WORD.findall(passage.text))
    has_words = words > 3 or (words > 0 and passage.font.bold)
    return "=" in passage.text or (has_words and not passage.lines[0].is_cell)
