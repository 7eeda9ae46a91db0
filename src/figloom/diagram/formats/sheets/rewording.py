"""Carries a change of an export's words over to the markup that they were set from.

An export has lost the markup, broken the lines and flattened the math. So only the words that
differ are taken from the file, and the rest stay as their author wrote them.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import groupby

from figloom.core.colors import nearest_hue
from figloom.core.frozen import frozen
from figloom.diagram.formats.sheets.colors import is_ink
from figloom.diagram.formats.sheets.sheet import Item, Phrase
from figloom.diagram.formats.sheets.words import printable, span_of, written
from figloom.diagram.text.markup import Span, parse_markup
from figloom.sources.word.equations import symbols

MATH_FONTS = ("Times New Roman", "Cambria Math")
"""An exported slide has these for math alone."""
_FORMULA = "\0"


@frozen
class _Word:
    before: str
    """Nothing, a space or a line break."""
    phrase: Phrase

    @property
    def key(self) -> tuple[str, bool, int]:
        return self.phrase.text, self.phrase.math, self.phrase.level


def _formula(glyphs: Sequence[Phrase]) -> str:
    def tex(phrase: Phrase) -> str:
        text = symbols("".join(phrase.text.split()))
        if not phrase.italic:
            text = re.sub(r"(?<![\\A-Za-z])[A-Za-z]+", r"\\mathrm{\g<0>}", text)
        return rf"\mathbf{{{text}}}" if phrase.bold else text

    levels = ((level, "".join(map(tex, own))) for level, own in groupby(glyphs, lambda p: p.level))
    return "".join({0: "%s", 1: "^{%s}", -1: "_{%s}"}[level] % text for level, text in levels)


def _words(item: Item) -> list[_Word]:
    phrases: list[Phrase] = []
    for is_math, group in groupby(item.words, lambda each: each.font in MATH_FONTS):
        own = list(group)
        text = "".join(each.text for each in own)
        # What is typed after a formula takes its font.
        prose = re.search(r"(?: +[^\W\d_]{2,}.*| +)\Z", text if is_math else "", re.DOTALL)
        if is_math and prose:
            own = list(_up_to(own, prose.start()))
        if is_math and (formula := _formula(own)):
            phrases += [Phrase(" ")] * text.startswith(" ")
            own = [Phrase(formula, color=own[0].color, math=True)]
        phrases += own + ([item.lettering._replace(text=prose[0], italic=False)] if prose else [])
    words, before = list[_Word](), ""
    for phrase in phrases:
        for piece in [phrase.text] if phrase.math else re.split(r"(\s+)", printable(phrase.text)):
            if piece.isspace():
                before = "\n" if "\n" in before + piece else " "
            elif piece and words and not before and _is_alike(last := words[-1].phrase, phrase):
                text = last.text + " " * last.math + piece
                words[-1] = replace(words[-1], phrase=last._replace(text=text))
            elif piece:
                words.append(_Word(before, phrase._replace(text=piece)))
                before = ""
    return words


def _is_alike(one: Phrase, other: Phrase) -> bool:
    return one._replace(text="", size=0, font="") == other._replace(text="", size=0, font="")


def _up_to(phrases: Sequence[Phrase], end: int) -> Iterator[Phrase]:
    for phrase in phrases:
        if end > 0:
            yield phrase._replace(text=phrase.text[:end])
        end -= len(phrase.text)


def wording(item: Item) -> list[tuple[object, ...]]:
    """Equal for two items whose words read and look alike, whatever their size."""
    return [
        (word.before, own.text.replace(" ", ""), own.color)
        if own.math
        else (word.before, *word.key, own.bold, own.italic, own.color)
        for word in _words(item)
        if (own := word.phrase)
    ]


def prose_of(item: Item) -> list[Phrase]:
    """Its words without the math, which is set in other fonts and sizes."""
    words = [each for each in item.words if each.text.strip()]
    return [each for each in words if not each.math and each.font not in MATH_FONTS] or words


def _collapsed(letters: str) -> str:
    return re.sub(f"{_FORMULA}+", _FORMULA, re.sub(r"\s", "", letters))


def shown_letters(item: Item) -> str:
    return _collapsed("".join(_FORMULA if w.phrase.math else w.phrase.text for w in _words(item)))


def marked_letters(markup: str, colors: Collection[str]) -> str:
    spans = parse_markup(markup, colors, Span())
    return _collapsed("".join(_FORMULA if each.math else each.text for each in spans))


def _sources(
    words: Sequence[_Word], fields: Sequence[str], colors: Collection[str]
) -> list[tuple[int, str, list[Span]]]:
    """For each word: its field, the space before it, and the spans that it was set from."""
    letters = [
        (place, replace(span, text=text))
        for place, markup in enumerate(fields)
        for span in parse_markup(markup, colors, Span())
        for text in ([span.text] if span.math else span.text)
    ]
    sources, at = [], 0
    for number, word in enumerate(words):
        space, spans = "", list[Span]()
        while at < len(letters) and letters[at][1].text.isspace():
            space, at = space + letters[at][1].text, at + 1
        place = letters[min(at, len(letters) - 1)][0]
        ends_math = not any(each.phrase.math for each in words[number + 1 : number + 2])
        wanted = len(word.phrase.text) if not word.phrase.math else len(letters) if ends_math else 1
        while at < len(letters) and len(spans) < wanted:
            ahead = next((s for _, s in letters[at:] if not s.text.isspace()), None)
            if ahead is None or ahead.math != word.phrase.math:
                break
            spans, at = [*spans, letters[at][1]], at + 1
        sources.append((place, space, spans))
    return sources


def reworded(
    old: Item, new: Item, fields: Sequence[str], colors: Collection[str], recolors: bool
) -> list[str]:
    """`fields` are what the old words were set from, one under the other."""
    was, now = _words(old), _words(new)
    sources = _sources(was, fields, colors) if any(fields) else []
    wraps = any(
        word.before == "\n" and "\n" not in space and place == sources[number - 1][0]
        for number, (word, (place, space, _)) in enumerate(zip(was, sources, strict=False))
    )
    spans: list[list[Span]] = [[] for _ in fields]
    steps = SequenceMatcher(None, [w.key for w in was], [w.key for w in now], autojunk=False)
    for kind, start, end, first, last in steps.get_opcodes():
        model = max(start - (kind == "insert"), 0)
        for number, word in enumerate(now[first:last], start):
            space = " " if word.before == "\n" and wraps else word.before
            if kind == "equal":
                model, own = number, sources[number][2]
                space = sources[number][1] if word.before == was[number].before else word.before
            else:
                if word.before == "\n":  # A new line is like the next old one, as in a note.
                    starts = (n for n in range(model + 1, end) if was[n].before == "\n")
                    model = next(starts, model) if number > start else model
                own = [_typed(word.phrase, sources[model][2] if sources else [])]
            like = was[model].phrase if sources else word.phrase._replace(italic=False)
            own = [_restyled(each, like, word.phrase, recolors) for each in own]
            written_so_far = spans[sources[model][0] if sources else 0]
            style = own and replace(own[0], text=space)
            joins = written_so_far and replace(written_so_far[-1], text=space) == style
            written_so_far += [style if style and joins and not style.math else Span(space), *own]
    return [written(each, colors).strip() for each in spans]


def _typed(phrase: Phrase, model: Sequence[Span]) -> Span:
    """A new word, with the markup of the one that it replaces or follows."""
    span = span_of(phrase, phrase)
    if span.math or not model or model[0].math:
        return span
    return replace(model[0], text=span.text)


def _restyled(span: Span, was: Phrase, now: Phrase, recolors: bool) -> Span:
    if not (span.math or was.math):
        span = span if was.bold == now.bold else replace(span, bold=now.bold)
        span = span if was.italic == now.italic else replace(span, italic=now.italic)
    if not recolors or was.color == now.color or not now.color:
        return span
    return replace(span, color="black" if is_ink(now.color) else nearest_hue(now.color))
