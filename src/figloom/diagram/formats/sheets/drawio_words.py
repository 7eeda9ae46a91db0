"""The label of a draw.io cell, which is plain text or HTML."""

import re
from html.parser import HTMLParser

from figloom.diagram.formats.drawio.units import SCALE
from figloom.diagram.formats.sheets.colors import color_of
from figloom.diagram.formats.sheets.sheet import Phrase, number

_MATH = re.compile(r"\\\((.+?)\\\)|\$\$(.+?)\$\$|\\\[(.+?)\\\]", re.DOTALL)
_BLOCKS = frozenset("div p li tr h1 h2 h3 h4 h5 h6 pre ul ol table hr blockquote".split())  # noqa: SIM905
_EMPTY = frozenset(("br", "hr", "img", "meta", "wbr", "input", "col", "link"))
_FONT_SIZES = (10, 13, 16, 18, 24, 32, 48)
_HEADINGS = {"h1": 2.0, "h2": 1.5, "h3": 1.17, "h4": 1.0}


def family_of(value: str) -> str:
    return value.split(",")[0].strip("'\" ")


def label_of(
    value: str, usual: Phrase, is_html: bool, has_math: bool
) -> tuple[tuple[Phrase, ...], set[str]]:
    """With the names of what it holds besides words."""
    reader = _Reader(usual, has_math)
    if is_html:
        reader.feed(value.replace("<![", "&lt;!["))
        reader.close()
    else:
        reader.handle_data(value)
    has_words = any(each.text.strip() for each in reader.phrases)
    return tuple(reader.phrases) * has_words, reader.others


class _Reader(HTMLParser):
    def __init__(self, usual: Phrase, has_math: bool) -> None:
        super().__init__()
        self.phrases: list[Phrase] = []
        self.others: set[str] = set()
        self._open, self._has_math = [("", usual)], has_math

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._break(tag)
        self.handle_data({"br": "\n", "li": "• ", "td": " ", "th": " "}.get(tag, ""))
        if other := {"img": "pictures in labels", "u": "underlining", "a": "links"}.get(tag):
            self.others.add(other)
        if tag not in _EMPTY:
            given = {key: value or "" for key, value in attrs}
            self._open.append((tag, _styled(self._open[-1][1], tag, given)))

    def handle_endtag(self, tag: str) -> None:
        self._break(tag)
        for depth in range(len(self._open) - 1, max(0, len(self._open) - 50), -1):
            if self._open[depth][0] == tag:
                del self._open[depth:]
                break

    def handle_data(self, data: str) -> None:
        tag, style = self._open[-1]
        if tag in ("script", "style"):
            return
        start = 0
        for found in _MATH.finditer(data[:10_000]) if self._has_math else ():
            formula = " ".join(found[found.lastindex or 0].split())
            self.phrases.append(style._replace(text=data[start : found.start()]))
            self.phrases.append(style._replace(text=formula, math=bool(formula)))
            start = found.end()
        if data[start:]:
            self.phrases.append(style._replace(text=data[start:]))

    def _break(self, tag: str) -> None:
        if tag in _BLOCKS and self.phrases and not self.phrases[-1].text.endswith("\n"):
            self.handle_data("\n")


def _styled(outer: Phrase, tag: str, given: dict[str, str]) -> Phrase:
    rules = (rule.partition(":") for rule in given.get("style", "").split(";"))
    css = {key.strip().lower(): value.strip() for key, _, value in rules}
    size = outer.size * _HEADINGS.get(tag, 1)
    if tag == "font" and 1 <= (step := int(number(given.get("size")))) <= len(_FONT_SIZES):
        size = _FONT_SIZES[step - 1] / SCALE
    if length := re.fullmatch(r"([\d.]+)(px|pt)", css.get("font-size", "")):
        size = number(length[1], unit=(4 / 3 if length[2] == "pt" else 1) / SCALE)
    bold = outer.bold or tag in ("b", "strong", "th", *_HEADINGS)
    if weight := css.get("font-weight"):
        bold = weight.startswith("bold") or number(weight) >= 600
    italic = outer.italic or tag in ("i", "em")
    return outer._replace(
        bold=bold,
        italic=css["font-style"] == "italic" if "font-style" in css else italic,
        color=color_of(css.get("color") or given.get("color"), outer.color),
        size=size,
        level={"sub": -1, "sup": 1}.get(tag, outer.level),
        font=family_of(css.get("font-family") or given.get("face") or outer.font),
    )
