"""Lines in reading order, without line numbers, running heads and page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from figloom.sources.pdf.words import Font, Word

_STRIP_POINTS = 4
_FEWEST_LINE_NUMBERS = 3
# These distances are in units of the font size.
_SPACE = 0.13
_MARGIN_GAP = 0.6
_CELL_GAP = 2.0
_SCRIPT_MARKUP = re.compile(r"\$[_^]\{\\mathrm\{|\}\}\$")
_LABEL = re.compile(r"[\dA-Z]{1,4}(\.\d+)*[.:)]?|\W")


@dataclass(slots=True)
class Line:
    words: list[Word]
    text: str
    font: Font
    """The one that most of its letters are set in."""
    left: float
    right: float
    y: float
    page: int
    is_cell: bool = False
    """It shares its baseline with a neighbour, as in a table."""

    @property
    def is_long(self) -> bool:
        return self.text.count(" ") >= 4


def spaced(before: Word, word: Word) -> bool:
    # PDFium also sees a space after the large first letter of small capitals.
    if word.after_space and word.font.size == before.font.size:
        return True
    return word.left - before.right > _SPACE * max(before.font.size, word.font.size)


def lines_of(pages: list[list[Word]]) -> list[Line]:
    paged = [_page_lines(words, page) for page, words in enumerate(_without_line_numbers(pages))]
    # A head or a foot may have two rows.
    for _ in range(2):
        paged = _without_running_rows(paged)
    lines = [line for page in paged for line in _by_column(page)]
    for before, line in pairwise(lines):
        if before.page == line.page and abs(before.y - line.y) < 1:
            before.is_cell = line.is_cell = True
    return lines


def _page_lines(words: list[Word], page: int) -> list[Line]:
    rows: list[list[Word]] = []
    base = None
    for word in words:
        if base and _continues(rows[-1], base, word):
            rows[-1].append(word)
            base = word if word.font.size > base.font.size else base
        else:
            rows.append([word])
            base = word
    return [_line(row, page) for row in rows]


def _continues(row: list[Word], base: Word, word: Word) -> bool:
    size = max(base.font.size, word.font.size)
    gap = (word.left - row[-1].right) / size
    if abs(word.y - base.y) > 0.7 * size or gap < -3:
        return False
    return gap < _CELL_GAP or (len(row) == 1 and gap < 6 and bool(_LABEL.fullmatch(row[0].text)))


def _line(words: list[Word], page: int) -> Line:
    pieces = [words[0].text]
    pieces += [
        f" {word.text}" if spaced(last, word) else word.text for last, word in pairwise(words)
    ]
    letters: dict[Font, int] = defaultdict(int)
    for word in words:
        letters[word.font] += len(_SCRIPT_MARKUP.sub("", word.text))
    font = max(letters, key=letters.__getitem__)
    y = next(word.y for word in words if word.font == font)
    return Line(words, "".join(pieces), font, words[0].left, words[-1].right, y, page)


def _without_line_numbers(pages: list[list[Word]]) -> Iterator[list[Word]]:
    """Drop whole numbers that stand apart, in a strip of the page where no other text does."""
    apart = [_numbers_apart(words) for words in pages]
    strips = list(map(_clear_strips, pages, apart))
    # A page of figures has too few lines to show the strip by itself.
    pages_with = Counter(strip for clear in strips for strip in clear)
    usual = {strip for strip, count in pages_with.items() if count > max(len(pages) / 4, 2)}
    for words, numbers, clear in zip(pages, apart, strips, strict=True):
        dropped = {id(word) for word in numbers if _strip(word) in clear | usual}
        yield [word for word in words if id(word) not in dropped] if dropped else words


def _numbers_apart(words: list[Word]) -> list[Word]:
    return [
        word
        for position, word in enumerate(words)
        if word.text.isdigit()
        and not any(
            other is not word and _beside(word, other)
            for other in words[max(position - 1, 0) : position + 2]
        )
    ]


def _strip(word: Word) -> int:
    return _STRIP_POINTS * round((word.left + word.right) / 2 / _STRIP_POINTS)


def _clear_strips(words: list[Word], numbers: list[Word]) -> set[int]:
    if len(numbers) < _FEWEST_LINE_NUMBERS:
        return set()
    text = [word for word in words if not word.text.isdigit()]
    counts = Counter(map(_strip, numbers))
    # A wide title or a running head may cross the strip between two columns.
    clear = {
        strip
        for strip, count in counts.items()
        if sum(word.left <= strip <= word.right for word in text) <= count / 3
    }
    return clear if sum(counts[strip] for strip in clear) >= _FEWEST_LINE_NUMBERS else set()


def _beside(word: Word, other: Word) -> bool:
    gap = max(other.left - word.right, word.left - other.right)
    return abs(word.y - other.y) < word.font.size and gap < _MARGIN_GAP * other.font.size


def _without_running_rows(pages: list[list[Line]]) -> list[list[Line]]:
    """Drop the top and bottom rows at heights where the same words keep coming back."""
    rows: dict[int, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
    edges = [
        line
        for lines in filter(None, pages)
        for edge in {min(line.y for line in lines), max(line.y for line in lines)}
        for line in lines
        if abs(line.y - edge) < 1
    ]
    for line in edges:
        texts = rows[round(line.y)][line.page]
        if not _in_paragraph(line, pages[line.page]):
            texts.add(re.sub(r"\d+", "#", line.text))
    running = set()
    for y, by_page in rows.items():
        seen = Counter(text for texts in by_page.values() for text in texts)
        repeats = sum(any(seen[text] > 1 for text in texts) for texts in by_page.values())
        if repeats > len(by_page) / 2:
            running.add(y)
    dropped = {id(line) for line in edges if round(line.y) in running or line.text.isdigit()}
    return [[line for line in lines if id(line) not in dropped] for lines in pages]


def _in_paragraph(line: Line, page: list[Line]) -> bool:
    size = line.font.size
    return any(
        other.font == line.font
        and size / 2 < abs(other.y - line.y) < 1.6 * size
        and abs(other.left - line.left) < 3 * size
        and (line.is_long or other.is_long)
        for other in page
    )


def _by_column(lines: list[Line]) -> list[Line]:
    """Most programs write a column at a time. Sort the pages of those that write across."""
    prose = [line for line in lines if line.is_long]
    if not prose:
        return lines
    middle = (min(line.left for line in prose) + max(line.right for line in prose)) / 2
    starts = [
        right.left
        for left, right in pairwise(prose)
        if left.right < middle < right.right and abs(left.y - right.y) < left.font.size
    ]
    if len(starts) < max(len(prose) / 4, 4):
        return lines
    gutter = min(starts) - 1
    spanning = [line.y for line in lines if line.left < gutter < line.right]
    return sorted(
        lines, key=lambda line: (sum(y <= line.y for y in spanning), line.left > gutter, line.y)
    )
