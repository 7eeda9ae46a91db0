"""Between an editor's styled words and a label's markup. Signs in the words stay signs."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from figloom.diagram.formats.sheets.sheet import Phrase
from figloom.diagram.text.markup import Span, colors_in, parse_markup

_SCRIPT = re.compile(r"[A-Za-z0-9 +\-=(),.'*/α-ωΑ-Ω−]+")


def printable(text: str) -> str:
    text = re.sub(r"[^\S\n]", " ", re.sub("\r\n?|[\v\u2028\u2029]", "\n", text))
    kept = (c for c in text if c == "\n" or unicodedata.category(c) not in ("Cc", "Cf", "Cs", "Cn"))
    return "".join(kept)


def span_of(phrase: Phrase, usual: Phrase) -> Span:
    """What is bold throughout is a field of its node, and no markup."""
    text = printable(phrase.text)
    if phrase.math:
        return Span(" ".join(re.sub(r"(?<!\\)\$", r"\\$", text).rstrip("\\ ").split()), math=True)
    if phrase.level and _SCRIPT.fullmatch(text.strip()):
        script = text.strip().replace(" ", r"\ ").replace("−", "-")
        script = script if phrase.italic else rf"\mathrm{{{script}}}"
        return Span(f"{{}}{'^' if phrase.level > 0 else '_'}{{{script}}}", math=True)
    return Span(text, bold=phrase.bold and not usual.bold, italic=phrase.italic)


def markup_of(phrases: Iterable[Phrase], usual: Phrase) -> str:
    spans = []
    for phrase in phrases:
        spans.append(span := span_of(phrase, usual))
        if span.math and not phrase.math and phrase.text[-1:].isspace():
            spans.append(Span(" "))
    lines = (" ".join(line.split()) for line in written(spans).split("\n"))
    return "\n".join(filter(None, lines))


def written(spans: Sequence[Span], colors: Collection[str] = ()) -> str:
    """Markup that reads back as these spans or, where none would, as their words."""
    plain = [Span(each.text, math=each.math) for each in spans]
    for wanted, escapes in ((spans, False), (spans, True), (plain, False), (plain, True)):
        markup = "".join(_pieces(wanted, escapes))
        is_safe = escapes or not colors_in("".join(each.text for each in spans))
        if is_safe and _letters(parse_markup(markup, colors, Span())) == _letters(wanted):
            return markup
    return " ".join(_pieces(plain, escapes=True))


def _letters(spans: Iterable[Span]) -> list[Span]:
    return [replace(span, text=c) for span in spans for c in span.text if not c.isspace()]


def _pieces(spans: Iterable[Span], escapes: bool) -> Iterator[str]:
    for style, group in groupby((s for s in spans if s.text), lambda s: replace(s, text="")):
        text = (" " if style.math else "").join(each.text for each in group)
        core = text.strip()
        if not core:
            yield text
            continue
        if style.math or style.code:
            core = f"${core}$" if style.math else f"`{core}`"
        elif escapes:
            core = re.sub(r"[$*`{}]", r"\\\g<0>", core)
        if style.italic:
            core = f"*{core}*"
        if style.bold:
            core = f"**{core}**"
        if style.color:
            core = f"{{{style.color}|{core}}}"
        yield text[: len(text) - len(text.lstrip())] + core + text[len(text.rstrip()) :]
