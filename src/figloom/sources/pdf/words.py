"""The words of each page, from PDFium."""

import ctypes
import math
import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from statistics import median_low
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from figloom.core import limits
from figloom.core.errors import InputError
from figloom.sources.scripts import subscript, superscript

PAGES = limits.Limit(1_000, "pages")
SOFT_HYPHEN = "\ufffe"
"""How PDFium marks a hyphen at the end of a line."""

_WORD = re.compile(rf"[^ \t\r\n\xa0{SOFT_HYPHEN}]+{SOFT_HYPHEN}?")
_LINE = re.compile(rf"[^\r\n{SOFT_HYPHEN}]+{SOFT_HYPHEN}?")
_PLAIN_LINE = re.compile(r"(\S+) ([^\s\d]\D{20,}[^\s\d]) (\S+) ?")
_MARKED = re.compile(r"(.*[^\W\d]{3}[.,;:)]{0,2})(\d{1,3}(?:[,–]\d{1,3})*)([.,;]?)")
_POWER_OF_TEN = re.compile(r"10(?<![\d.]10)(?:\r\n| )?([−–-]?\d\d?)(?!\d)")
_SHIFTED = re.compile("[⁰¹²³⁴-₎∗†‡]")
_SCRIPT = 0.85
"""Type under this share of its neighbour's size may be a superscript or subscript."""
_LARGE_SIGNS = str.maketrans("PXQYRZnohi", "∑∑∏∏∫∫{}[]")
"""TeX's font of large signs often tells only their codes."""
_BOLD = re.compile(r"(?i:bold|black|heavy|demi|medi)|BX|CMB\d|(TB|[-.]B)I?$")
_ITALIC = re.compile(r"(?i:ital|obli)|(CM|SF)(BX)?(TI|SL)|SFBI|(TB?|[-.]B?)I$|It$")
_MATH = re.compile(r"(?i:math)|MI\d?|SY|CMEX|MSBM")
_FEWEST_LETTERS_A_PAGE = 75
# PDFium may not be entered by two threads at once, even for different documents.
PDFIUM = threading.Lock()


class Font(NamedTuple):
    name: str
    size: float
    bold: bool
    italic: bool

    @property
    def is_math(self) -> bool:
        return bool(_MATH.search(self.name))

    @property
    def is_large_sign(self) -> bool:
        """TeX hangs its sums and tall brackets from a point above the baseline."""
        return "CMEX" in self.name


@dataclass(slots=True)
class Word:
    text: str
    """One word, or several that are set alike."""
    left: float
    right: float
    y: float
    """The baseline, measured downwards."""
    font: Font
    after_space: bool


def read_pages(data: bytes, name: str) -> list[list[Word]]:
    """The upright words of every page, in the order in which they were written."""
    with opened(data, name) as document:
        PAGES.enforce(len(document), name, "Save the pages that you need as a new PDF.")
        pages = [_page_words(page) for page in document]
        letters = sum(len(word.text) for words in pages for word in words)
        scanned = letters < _FEWEST_LETTERS_A_PAGE * len(pages) and any(
            document[0].get_objects([raw.FPDF_PAGEOBJ_IMAGE])
        )
    if scanned or not letters:
        raise InputError(
            f"{name} has no text layer: it is scanned or empty.",
            "Run it through OCR, or give the paper's source.",
        )
    return pages


def type_size_of_page(data: bytes, name: str) -> float:
    """That of most words in a PDF that must have one page, or 0 if it has no words."""
    with opened(data, name) as document:
        if len(document) != 1:
            raise InputError(f"{name} has {len(document)} pages. Save the figure's as a new PDF.")
        return median_low([word.font.size for word in _page_words(document[0])] or [0.0])


@contextmanager
def opened(data: bytes, name: str) -> Iterator[pypdfium2.PdfDocument]:
    try:
        with PDFIUM, closing(pypdfium2.PdfDocument(data)) as document:
            yield document
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError(f"{name} is encrypted.", "Save a copy without a password.") from error
        raise InputError(f"{name} is damaged, or is not a PDF.", "Export it again.") from error


def _page_words(page: pypdfium2.PdfPage) -> list[Word]:
    with closing(page), closing(page.get_textpage()) as textpage:
        handle, text = textpage.raw, _with_exponents(_characters(textpage), textpage)
        x, y, box = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF()
        fonts: dict[bytes, Font | None] = {}
        words: list[Word] = []
        base = None
        for start, end in _spans(textpage, text):
            run = bytes(raw.FPDFText_GetTextObject(handle, start))
            if run not in fonts:
                fonts[run] = _font_at(textpage, start)
            if font := fonts[run]:
                raw.FPDFText_GetCharOrigin(handle, start, x, y)
                raw.FPDFText_GetLooseCharBox(handle, end - 1, box)
                spelled = text[start:end]
                if any(map(str.isdigit, spelled[-2:])):
                    spelled = _without_note_mark(spelled, textpage, start, y.value)
                word = Word(spelled, x.value, box.right, -y.value, font, text[start - 1] == " ")
                is_mixed = run != bytes(raw.FPDFText_GetTextObject(handle, end - 1))
                # PDFium begins a new word at some superscripts, and not at others.
                is_small = base and font.size < _SCRIPT * base.font.size and _abuts(words[-1], word)
                base = base if is_small or font.is_large_sign else replace(word)
                if base and spelled == text[start:end] and (is_mixed or is_small):
                    word.text = _with_scripts(spelled, textpage, start, base)
                if font.is_large_sign:
                    word.text = word.text[0].translate(_LARGE_SIGNS) + word.text[1:]
                words.append(word)
        return words


def _abuts(before: Word, word: Word) -> bool:
    size = word.font.size
    return -2 * size < word.left - before.right < 0.2 * size and abs(word.y - before.y) < 1.5 * size


def _with_scripts(spelled: str, textpage: pypdfium2.PdfTextPage, start: int, base: Word) -> str:
    """So that x² is not read as x2. It moves `base` to each character of full size."""

    def shift(index: int) -> int:
        font, y = _font_at(textpage, start + index), -_origin(textpage, start + index)[1]
        if not font or font.is_large_sign:
            return 0
        if font.size >= _SCRIPT * base.font.size:
            base.y = y
        rise = (base.y - y) / base.font.size
        return (0.1 < rise < 0.7) - (0.1 < -rise < 0.7)

    pieces = []
    for way, indices in groupby(range(len(spelled)), shift):
        piece = "".join(spelled[index] for index in indices)
        is_set = _SHIFTED.search(piece)
        pieces.append(piece if is_set else (str, superscript, subscript)[way](piece))
    return "".join(pieces)


def _spans(textpage: pypdfium2.PdfTextPage, text: str) -> Iterator[tuple[int, int]]:
    """Words. The inside of a plain line counts as one, which saves most calls to PDFium."""
    for line in _LINE.finditer(text):
        plain = _PLAIN_LINE.fullmatch(text, *line.span())
        if plain and _is_unbroken(textpage, plain.start(2), plain.end(2) - 1):
            yield from map(plain.span, (1, 2, 3))
        else:
            yield from (word.span() for word in _WORD.finditer(text, *line.span()))


def _is_unbroken(textpage: pypdfium2.PdfTextPage, first: int, last: int) -> bool:
    """Whether the characters were set in one go, with no room for the gaps of a table."""
    runs = [bytes(raw.FPDFText_GetTextObject(textpage.raw, index)) for index in (first, last)]
    if runs[0] != runs[1]:
        return False
    left, bottom, _, top = textpage.get_charbox(first, loose=True)
    width: float = textpage.get_charbox(last, loose=True)[2] - left
    return bool(width < 0.55 * (top - bottom) * (last - first))


def _characters(textpage: pypdfium2.PdfTextPage) -> str:
    """One character for each of PDFium's indices, which its faster call does not always give."""
    text: str = textpage.get_text_range()
    if len(text) == (count := textpage.count_chars()):
        return text
    codes = (raw.FPDFText_GetUnicode(textpage.raw, index) for index in range(count))
    return "".join(chr(min(code, 0x10FFFF)) for code in codes).replace("\x02", SOFT_HYPHEN)


def _font_at(textpage: pypdfium2.PdfTextPage, index: int) -> Font | None:
    """None for text that is turned, such as an axis label or a repository's stamp."""
    matrix, name = raw.FS_MATRIX(), ctypes.create_string_buffer(128)
    raw.FPDFText_GetMatrix(textpage.raw, index, matrix)
    if abs(matrix.b) > 0.1 * abs(matrix.a):
        return None
    raw.FPDFText_GetFontInfo(textpage.raw, index, name, len(name), None)
    size = abs(raw.FPDFText_GetFontSize(textpage.raw, index) * matrix.d)
    return _font(name.value, round(size, 1)) if math.isfinite(size) and size > 1 else None


@cache
def _font(full_name: bytes, size: float) -> Font:
    name = full_name.decode(errors="replace").rpartition("+")[2]
    prose = not _MATH.search(name)
    return Font(
        name, size, prose and bool(_BOLD.search(name)), prose and bool(_ITALIC.search(name))
    )


def _without_note_mark(word: str, textpage: pypdfium2.PdfTextPage, start: int, base: float) -> str:
    """Drop raised digits after a word: they point to a footnote or a reference."""
    marked = _MARKED.fullmatch(word)
    if not marked:
        return word
    is_raised = _origin(textpage, start + marked.start(2))[1] > base + 1
    return marked[1] + marked[3] if is_raised else word


def _with_exponents(text: str, textpage: pypdfium2.PdfTextPage) -> str:
    """So that 10⁶ is not read as 106. Each character keeps its index."""

    def printed(power: re.Match[str]) -> str:
        left, base = _origin(textpage, power.start())
        x, y = _origin(textpage, power.start(1))
        is_raised = 1 < y - base < 7 and 0 < x - left < 20
        return power[0].removesuffix(power[1]) + superscript(power[1]) if is_raised else power[0]

    return _POWER_OF_TEN.sub(printed, text)


def _origin(textpage: pypdfium2.PdfTextPage, index: int) -> tuple[float, float]:
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetCharOrigin(textpage.raw, index, x, y)
    return x.value, y.value
