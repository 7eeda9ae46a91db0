"""Undo typesetting: hyphenation, ligatures, loose accents and capitals."""

import re
import unicodedata
from collections import Counter
from itertools import groupby, pairwise

from figloom.sources.decoding import normalized
from figloom.sources.pdf.lines import Line, spaced
from figloom.sources.pdf.passages import Passage
from figloom.sources.pdf.words import SOFT_HYPHEN, Word

_LINE_END_HYPHEN = re.compile(rf"[{SOFT_HYPHEN}-]\**\n")
_BROKEN = re.compile(rf"\b([^\W\d]+)[{SOFT_HYPHEN}-](\**)\n(\**)(\w+)")
_ACCENTS = dict(zip("´¨ˆ˜ˇ`", "\u0301\u0308\u0302\u0303\u030c\u0300", strict=True))
_LOOSE_ACCENT = re.compile(rf"([{''.join(_ACCENTS)}])([aeiouncszıAEOU])")
_LIGATURE = re.compile("[ﬀ-ﬆ]")
# TeX's bitmap fonts give the code of a ligature in place of its letters.
_CODED_LIGATURE = re.compile("(?<=[A-Za-z])[\x1b-\x1f]|[\x1b-\x1f](?=[a-z])")
_UNSPACED_BREAK = re.compile("\n(?<=[\u3000-\u9fff]\n)(?=[\u3000-\u9fff])")
_MINOR_WORDS = {"a", "an", "and", "for", "from", "in", "of", "on", "the", "to", "via", "with"}


class Speller:
    """Settles doubts by how the paper spells the same word elsewhere."""

    def __init__(self, lines: list[Line]) -> None:
        prose = "\n".join(line.text for line in lines if not line.text.isupper())
        whole = prose.replace(f"{SOFT_HYPHEN}\n", SOFT_HYPHEN)
        counts = Counter(re.findall(rf"[\w{SOFT_HYPHEN}-]+", whole))
        self._spellings = {word.lower(): word for word, _ in reversed(counts.most_common())}

    def joined(self, lines: str) -> str:
        if _LINE_END_HYPHEN.search(lines):
            lines = _BROKEN.sub(self._mended, lines)
        lines = _UNSPACED_BREAK.sub("", lines).replace("\n", " ")
        if lines.isascii() and lines.isprintable():
            return lines
        text = lines.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        text = _CODED_LIGATURE.sub(lambda match: "ﬀﬁﬂﬃﬄ"[ord(match[0]) - 0x1B], text)
        text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
        text = _LOOSE_ACCENT.sub(lambda m: m[2].replace("ı", "i") + _ACCENTS[m[1]], text)
        return normalized(text.replace(SOFT_HYPHEN, "-"))

    def _mended(self, match: re.Match[str]) -> str:
        head, closing, opening, tail = match.groups()
        known = self._spellings
        compound = f"{head}-{tail}".lower() in known or (
            (head + tail).lower() not in known
            and (not tail.islower() or (head.lower() in known and tail in known and len(head) > 2))
        )
        stars = "" if closing == opening else closing + opening
        return f"{head}{'-' if compound else ''}{stars}{tail}"

    def title_case(self, title: str) -> str:
        if not title.isupper():
            return title

        def recased(match: re.Match[str]) -> str:
            word: str = self._spellings.get(match[0].lower(), match[0].lower())
            minor = match.start() and word in _MINOR_WORDS
            return word.capitalize() if word.islower() and not minor else word

        return re.sub(r"\w+", recased, title)


def emphasized(passage: Passage) -> str:
    """Its lines, with Markdown emphasis around bold and italic words."""
    words = [word for line in passage.lines for word in line.words]
    lines = list(zip(passage.breaks(), passage.lines, strict=True))
    if not any(word.font.bold or word.font.italic for word in words):
        return "".join(start + line.text for start, line in lines)
    gaps = [
        gap
        for start, line in lines
        for gap in (start, *(" " * spaced(*pair) for pair in pairwise(line.words)))
    ]
    pieces = []
    for stars, run in groupby(zip(gaps, words, strict=True), key=lambda pair: _stars(pair[1])):
        text = "".join(gap + word.text for gap, word in run)
        inner = text.lstrip()
        marked = stars and re.search(r"[^\W\d]{3}", inner)
        core = inner.rstrip(",;" if stars == "**" else ",;.")
        pieces.append(text.replace(core, f"{stars}{core}{stars}", 1) if marked else text)
    return "".join(pieces).strip()


def _stars(word: Word) -> str:
    return "**" if word.font.bold else "*" if word.font.italic else ""
