"""Gives a part of a drawing new words, which wrap in its box and stay in the middle."""

import re
from collections.abc import Iterator, Sequence
from math import inf
from xml.etree.ElementTree import Element, SubElement

from figloom.core.geometry import Point, Rect
from figloom.diagram.artwork.marks import Inscription
from figloom.diagram.artwork.moving import shift
from figloom.diagram.artwork.survey import USUAL_TYPE, Part, Piece, Survey
from figloom.diagram.scene.shapes import ALIGN_SHARES
from figloom.diagram.text.typesetting import ASCENT, DESCENT, Lettering, typeset

_WORD = re.compile(r"(?:\$[^$]*\$|\{[^}]*\}|\*+[^*]+\*+|`[^`]*`|\S)+")
"""A marked stretch is not broken, since its lines may go to several elements."""
_LEADING, _PADDING = ASCENT + DESCENT, 2.5


def relabel(survey: Survey, part: Part, label: str) -> None:
    old = part.texts[: 1 if part.sort == "group" else None]
    texts = [text.element for text in old] or [part.elements[0]] * (part.sort == "words")
    if not texts:
        x, y = (f"{round(at, 2):g}" for at in part.box.center)
        own = {"x": x, "y": y, "text-anchor": "middle", "dominant-baseline": "middle"}
        texts = [SubElement(survey.root, "text", own, part=part.elements[0].attrib["id"])]
    lines, box = (label or "\u200b").split("\n"), old[0].holder if old else None
    if box:
        lines = _wrapped(lines, old, box.box)
    for text in texts[len(lines) :]:
        survey.parents[text].remove(text)
    last = min(len(lines), len(texts)) - 1
    for text, words in zip(texts, [*lines[:last], "\n".join(lines[last:])], strict=False):
        _retype(text, words)
    survey = Survey(survey.root)
    if old and (new := [piece for text in texts for piece in survey.within(text)]):
        was, now = _middle(old), _middle(new)
        # A title, or a caption in the open, grows downwards.
        if (box and abs(was.y - box.box.center_y) < box.box.height / 6) or now.y < was.y:
            for piece in new:
                shift(survey, piece.element, (was.x - now.x, was.y - now.y))


def _inscriptions(texts: Sequence[Piece]) -> list[Inscription]:
    return [m.form for text in texts for m in text.marks if isinstance(m.form, Inscription)]


def _rows(words: Inscription) -> list[str]:
    return "".join(phrase.words for phrase in words.phrases).split("\n")


def _middle(texts: Sequence[Piece]) -> Point:
    """Between the first line's anchor and the last's."""
    places = []
    for words in _inscriptions(texts):
        depth = (len(_rows(words)) - 1) * _LEADING * (words.phrases[0].size or USUAL_TYPE)
        depth *= not words.tilt
        x, y = words.place.x, words.place.y - ALIGN_SHARES[words.level or "start"] * depth
        places += [(x, y), (x, y + depth)]
    return Point(*Rect.bounding(places).center)


def _wrapped(lines: list[str], old: Sequence[Piece], box: Rect) -> list[str]:
    """On as few and as even lines as fit. Words that are no wider than the old ones stay."""
    words = _inscriptions(old)[0]
    phrase, share = words.phrases[0], ALIGN_SHARES[words.align]
    type_ = Lettering(phrase.size or USUAL_TYPE, "#000000", "#ffffff", bold=phrase.bold)

    def width(line: str) -> float:
        return typeset(line, type_, inf)[0].box.width

    def filled(line: str, room: float) -> Iterator[str]:
        row, *rest = _WORD.findall(line) if width(line) > room else [line]
        for word in rest:
            if width(f"{row} {word}") > room:
                yield row
                row = ""
            row = f"{row} {word}".lstrip()
        yield row

    sides = ((words.place.x - box.left, share), (box.right - words.place.x, 1 - share))
    room = min((gap - _PADDING) / part for gap, part in sides if part)
    room = max(room, *(width(row) for each in _inscriptions(old) for row in _rows(each)))
    rows: list[str] = []
    for line in lines:
        tries = [[*filled(line, room * (1 - step / 20))] for step in range(9, -1, -1)]
        rows = rows + min(tries, key=len)
    return lines if words.tilt or len(rows) * type_.size > box.height else rows


def _retype(text: Element, new: str) -> None:
    """A change within one span keeps the looks of all."""
    old = "".join(text.itertext())
    start = _alike(old, new)
    kept = _alike(old[start:][::-1], new[start:][::-1])
    stretches = [(text, "text"), *((span, name) for span in text for name in ("text", "tail"))]
    at = 0
    for element, name in stretches if not any(map(len, text)) and "\n" not in new else ():
        words = getattr(element, name) or ""
        if words and at <= start and len(old) - kept <= at + len(words):
            setattr(element, name, new[at : len(new) - (len(old) - at - len(words))])
            return
        at += len(words)
    text[:], text.text = [], new


def _alike(one: str, other: str) -> int:
    """How many of their first letters are the same."""
    pairs = list(zip(one, other, strict=False))
    return next((at for at, (a, b) in enumerate(pairs) if a != b), len(pairs))
