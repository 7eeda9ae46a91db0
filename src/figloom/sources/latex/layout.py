"""A paper's tokens with all that bears on the size of its pictures, and the page that they fill."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from figloom.core.errors import InputError
from figloom.sources.latex.expansion import DRAWING, NOT_PROSE, Expander
from figloom.sources.latex.lengths import (
    INCH,
    POINT,
    UNKNOWN,
    article_width,
    geometry_width,
    length,
    options_of,
    paper_of,
)
from figloom.sources.latex.macros import Macro
from figloom.sources.latex.project import Files
from figloom.sources.latex.tokens import Stream, source_of

FILE = "\x07"
"""Begins a token that names the file which the next tokens come from."""
UNREAD = "\x08"
"""Begins a token that names an input which cannot be read."""
DRAWN = r"\figloom@drawn"
"""Stands for a picture that LaTeX draws itself."""
AT_MOST = r"\maxwidth"
"""Before a length: the natural width, but no more than that. Alone, as in knitr, than the line."""

_STANDARD = ("article", "report", "book")
_SET_THE_PAGE = re.compile(r"a4(wide)?|savetrees|typearea|anysize|vmargin|simplemargins|arxiv")
_ONE_COLUMN_UNLESS_TOLD = ("aps", "elsevier-3p")
_BEGIN_DOCUMENT = re.compile(r"^\s*\\begin\{document\}", re.M)
_TWO_COLUMNS = re.compile(r"^[^%\n]*\\twocolumn\b", re.M)
_SETTING = re.compile(
    r"\\(?:set|(?P<adds>addto))length\s*\{?\s*(?P<name>\\textwidth|\\columnsep)\s*\}?\s*"
    r"\{(?P<value>(?:[^{}]|\{[^{}]*\})+)\}"
    r"|(?P<advances>\\advance\s*)?(?P<register>\\textwidth|\\columnsep)\s*(?:=|by|(?=[-+.\d]))\s*"
    r"(?P<given>[-+.\d]*\s*(?:(?:true\s*)?[a-z]{2}|\\[A-Za-z]+))"
)

Widths = Callable[[str], tuple[float, float]]
"""From a venue to the widths of its column and its page."""


@dataclass(frozen=True)
class Page:
    text: float
    gap: float
    """Between two columns."""
    has_two_columns: bool
    paper: tuple[float, float]


class LayoutExpander(Expander):
    def __init__(self, files: Files, root: str) -> None:
        super().__init__(files, root)
        self._class: dict[str, str] = {}
        self._geometry: dict[str, str] | None = None

    def page(self, widths: Widths, otherwise: str | None) -> Page:
        """As the class and packages set it. The venue `otherwise` serves for an unknown style."""
        options, venue = self._class | (self._geometry or {}), self.venue
        is_standard = self.style in _STANDARD
        gap, has_two = 10 * POINT, "twocolumn" in options
        if not venue and is_standard:
            text = article_width(options)
        elif named := venue or otherwise:
            column, text = widths(named)
            is_told = has_two or "reprint" in options or venue not in _ONE_COLUMN_UNLESS_TOLD
            has_two = column < text and is_told and "onecolumn" not in options
            gap = text - 2 * column if column < text else gap
        else:
            text = gap = UNKNOWN
        if any(each.startswith("draftcls") for each in options):
            text = UNKNOWN
        if "fullpage" in self._packages:
            text = paper_of(options)[0] - 2 * INCH
        if self._geometry or (self._geometry is not None and is_standard and not venue):
            given = geometry_width(options, {})
            # A venue's style may have set margins that these options leave alone.
            is_default = math.isclose(given, 0.7 * paper_of(options)[0])
            text = text if is_default and (venue or not is_standard) else given
        if "columnsep" in options:
            gap = length(options["columnsep"], {})
        return Page(text, gap, has_two, paper_of(options))

    def decoded(self, data: bytes, path: str) -> str:
        """The words do not matter here, so an old paper's Latin-1 is no obstacle."""
        try:
            return super().decoded(data, path)
        except InputError:
            return super().decoded(data.decode("latin-1").encode(), path)

    def _load(self, name: str, options: str, is_class: bool) -> None:
        super()._load(name, options, is_class)
        if is_class:
            self._class = dict(options_of(options))
        elif name == "geometry":
            self._geometry = dict(options_of(options))
        elif _SET_THE_PAGE.fullmatch(name):
            self.style = name

    def _command(self, command: str, stream: Stream) -> None:
        if command == r"\geometry":
            self._geometry = (self._geometry or {}) | dict(options_of(stream.word()))
        elif command == r"\ifdim" and r"\width" in (stream.peek(), stream.ahead(2)):
            test = source_of(stream.until(r"\fi")).replace(" ", "")
            stream.pop()
            limit = re.fullmatch(r"\\width>(.+)\1\\else\\width", test)
            stream.push([AT_MOST, *self._tokenize(limit[1])] if limit else [r"\width"])
        else:
            super()._command(command, stream)

    def _call(self, name: str, macro: Macro, stream: Stream) -> None:
        if not macro.arity and stream.peek() == " ":
            stream.pop()  # In a file's name, it matters that TeX drops this space.
        super()._call(name, macro, stream)

    def _environment(self, command: str, stream: Stream) -> None:
        name = stream.word()
        if command != r"\begin" or not DRAWING.fullmatch(name):
            stream.push(["{", name or " ", "}"])
            super()._environment(command, stream)
        elif name != "thebibliography":
            body, pictures = Stream(stream.environment(name)), []
            while body:
                if body.pop() == r"\includegraphics":
                    options = body.option() or []
                    pictures += [r"\includegraphics", "[", *options, "]"]
                    pictures += ["{", *body.argument(), "}"]
            stream.push([DRAWN, "{", *pictures, "}"])

    def _input(self, name: str) -> None:
        if NOT_PROSE.fullmatch(name):
            self._output += [DRAWN, "{", "}"] * bool(re.search(r"\.(pgf|tikz|\w+_t(ex)?)$", name))
            return
        try:
            found = self._find(name)
        except InputError:
            found = None
        if not found:
            self._output.append(UNREAD + name)
            return
        self._output.append(FILE + found[0])
        super()._input(name)
        self._output.append(FILE + self._open[-1])


def standard_page(text: str, files: Files, root: str, style: str | None) -> str | None:
    """The widths of a standard class's column and page, as a venue, where its options tell them."""
    if style not in _STANDARD:
        return None
    expander = LayoutExpander(files, root)
    tokens = expander.expand(_BEGIN_DOCUMENT.split(text, 1)[0])
    page = expander.page(lambda _: (UNKNOWN, UNKNOWN), None)
    page = _as_set_by_hand(page, source_of(tokens))
    if _TWO_COLUMNS.search(text) or not 2 * INCH + page.gap < page.text < 60 * INCH:
        return None
    widths = [*[(page.text - page.gap) / 2] * page.has_two_columns, page.text]
    # Rounded down, as LaTeX would shrink a figure that is any wider than the line.
    return "/".join(f"{int(width * 254 / INCH + 1e-6) / 10:g}mm" for width in widths)


def _as_set_by_hand(page: Page, preamble: str) -> Page:
    lengths = {r"\textwidth": page.text, r"\columnsep": page.gap, r"\paperwidth": page.paper[0]}
    for found in _SETTING.finditer(preamble):
        name = found["name"] or found["register"]
        start = lengths[name] if found["adds"] or found["advances"] else 0
        lengths[name] = start + length(found["value"] or found["given"], lengths)
    return replace(page, text=lengths[r"\textwidth"], gap=lengths[r"\columnsep"])
