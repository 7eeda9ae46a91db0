"""The quantity that a caption opens with, for columns whose own names do not tell it."""

import re

from figloom.offline.chart import words
from figloom.offline.chart.caption import CLAIMS
from figloom.offline.chart.columns import Columns, is_sequence, words_of
from figloom.offline.chart.mentions import Mention, whole_names
from figloom.offline.chart.words import Caption, stems

_LEAD_IN = re.compile(
    r"(?i)(?:(?:.* )?(?:plot|chart|heat ?map|histogram|distribution|comparison)s? of "
    r"|(?:the )?(?:time course|trends?|evolution|overview|summary) (?:of|in) "
    r"|.*\b(?:effect|impact) of .* on )?"
    # In "IL6 and TNF expression" and "Peru's exports", the quantity follows the names.
    r"(?:\0+(?:(?:,|,? and) \0+)*(?:['’]s)? )?"
    r"(?:(?:the|mean|average|median|final|stacked) )*"
)
_WORD = r"[\w/@-]+"
_SUBJECT = re.compile(
    rf"(?i)(?:number of )?(?:{_WORD} ){{0,3}}?{_WORD}"
    r"(?: per (?:capita|second|\d[\d,]*(?: [a-z]+s\b)?))?"
    r"(?= *(?:$|[,:])| +(?:by|per|over|across|for|of|in|on|at|after|before|during|since|until"
    r"|through|among|versus|vs|with|from|as|under|between|curves?|trends?|ha[sd]|have|is|are|was"
    rf"|were|rose|{CLAIMS})\b)"
)
_VAGUE = re.compile(
    r"(?i)compar|overview|result|summary|ablation|curve|matrix|ranked|sorted|course|^trends?$"
    r"|^(?:number|mean|learning|training|top \w+.*)$|^(?:differ|diverge|respond|behave|rose)\b"
)
_UNIT = r" ?\((?!log|left|right|[a-f]\)|n ?=|mean|ours|sorted)([^()\s]{1,10})\)| in (%|percent)"


def quantity_in(text: str, drawn: list[str], columns: Columns) -> str:
    """With its unit. Empty if the caption names none."""
    caption = Caption(text[:2000])
    named = whole_names(caption, columns)
    known = {word for name in map(str, columns.frame) for word in words_of(name)} - words.VAGUE
    label = _subject(caption, named, drawn, known, columns) or _only_quantity(caption, known)
    rest = Caption(caption.text[caption.end + 1 :])
    is_title = all(mention.aside for mention in named)
    if not label and is_title and (later := whole_names(rest, columns)):
        label = _subject(rest, later, drawn, known, columns)
    return label[:1].upper() + label[1:]


def _subject(
    caption: Caption, named: list[Mention], drawn: list[str], known: set[str], columns: Columns
) -> str:
    masked = caption.sentence
    for name in (m for m in named if m.cells or (m.column in drawn and len(drawn) > 1)):
        start, end = name.start, name.end
        masked = masked[:start] + "\0" * len(masked[start:end]) + masked[end:]
    lead_in = _LEAD_IN.match(masked)
    found = _SUBJECT.match(caption.sentence, lead_in.end() if lead_in else 0)
    said = stems(found[0]) if found else []
    if not found or not said or _VAGUE.search(found[0]) or masked[found.start()] == "\0":
        return ""
    first = found[0].split()[0].lower()
    # After names, it may be what they do, as in "Drug and placebo converge".
    follows_names = "\0" in masked[: found.start()]
    is_verb = follows_names and any(re.fullmatch(CLAIMS, first + end) for end in ("", "s"))
    # "Gene expression" is a quantity, though `gene` is a column.
    is_name = said[-1] in known or {"and", "or", "who"} & {*said} or first in words.FUNCTION_WORDS
    is_drawn = not is_sequence(columns.measures) and any(
        words_of(name) & {*said} - words.VAGUE for name in drawn
    )
    if is_verb or is_name or is_drawn:
        return ""
    return with_unit(found[0], unit_at(caption.text[found.end() :]))


def _only_quantity(caption: Caption, known: set[str]) -> str:
    """A well-known one anywhere in the first sentence, or else in its brackets."""
    said = [w for w in caption.inside(0, caption.end) if w.stem in words.QUANTITIES - known]
    said = [word for word in said if not word.aside] or said
    if len(said) != 1 or said[0].stem == "time":
        return ""
    return re.split(r"\W", caption.text[said[0].start :])[0]


def unit_at(text: str) -> str:
    """The unit with which the text begins."""
    found = re.match(_UNIT, text)
    return (found[1] or "%") if found else ""


def with_unit(label: str, unit: str) -> str:
    return f"{label} ({unit})" if unit else label
