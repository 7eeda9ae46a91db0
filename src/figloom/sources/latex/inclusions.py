"""The pictures that a LaTeX paper includes, and the room that each has on the page."""

import math
import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from figloom.core import limits
from figloom.sources.latex.layout import AT_MOST, DRAWN, FILE, UNREAD, Page
from figloom.sources.latex.lengths import INCH, POINT, UNKNOWN, length, options_of
from figloom.sources.latex.sizing import Step, resized, rotated, scaled, steps_of, undetermined
from figloom.sources.latex.tokens import PAR, Stream, source_of

PICTURES = limits.Limit(2_000, "pictures")
LINE, COLUMN, TEXT = r"\linewidth", r"\columnwidth", r"\textwidth"
_MINIPAGES = re.compile(r"minipage|subfigure|subtable|subcaptionblock|boxedminipage")
_FLOATS = re.compile(r"(figure|table|algorithm)(?P<wide>\*)?|(?P<also>teaserfigure|strip|widetext)")
_FIGURES = re.compile(r"(wrap|sideways|teaser|SC)?figure\*?")
_TABLES = re.compile(r"(long)?tabular[*xy]?|longtable|array|tblr|NiceTabular")
_UNMEASURED = re.compile(
    r"itemize|enumerate|description|quot(e|ation)|abstract|tcolorbox|mdframed|framed|adjustwidth\*?"
    r"|multicols\*?|SCfigure\*?|floatrow|columns?|landscape|sideways(figure|table)\*?|marginfigure"
)
_BLANK = {" ", "{", "}", PAR, r"\centering", r"\mbox", r"\noindent"}


@dataclass(frozen=True)
class Guesses:
    """What stands in for lengths that are not known. The truth lies between two of these."""

    text: float
    column: float
    height: float
    em: float
    indent: float
    """The share of its line that a list or a frame leaves."""


NARROW = Guesses(4.5 * INCH, 2.9 * INCH, 7 * INCH, 8 * POINT, 0.3)
WIDE = Guesses(7.3 * INCH, 7.3 * INCH, 10 * INCH, 12 * POINT, 1)


@dataclass(frozen=True)
class Inclusion:
    name: str
    folders: tuple[str, ...]
    """Where LaTeX looks for it, in order."""
    within: str
    """The file that includes it."""
    options: Mapping[str, str]
    steps: tuple[Step, ...]
    column: float
    """The width of its column, or of the page if it spans that."""
    box: float
    """The width of the minipage or the like that it stands in."""
    row: int | None
    """Shared by those in one row of a table."""


@dataclass
class _Scope:
    closer: str
    lengths: dict[str, float]
    column: float
    box: float
    steps: tuple[Step, ...] = ()
    row: int | None = None
    defaults: tuple[tuple[str, str], ...] = ()
    count: int | None = None
    """For a figure, how many pictures came before it."""


@dataclass
class Walk:
    """One pass over the expanded paper."""

    root: str
    page: Page
    guesses: Guesses
    inclusions: list[Inclusion] = field(default_factory=list)
    drawn_in: list[str] = field(default_factory=list)
    """The files that have a figure which is not, or not only, made of picture files."""
    unread: list[str] = field(default_factory=list)

    def run(self, tokens: list[str]) -> "Walk":
        page, guess, self._file, self._paths = self.page, self.guesses, self.root, list[str]()
        lengths = {r"\textheight": guess.height, "em": guess.em, "ex": 0.45 * guess.em}
        lengths |= {TEXT: page.text, r"\columnsep": page.gap, r"\tabcolsep": 6 * POINT}
        lengths |= {r"\fboxsep": 3 * POINT, r"\fboxrule": 0.4 * POINT, r"\unitlength": POINT}
        lengths |= {r"\paperwidth": page.paper[0], r"\paperheight": page.paper[1]}
        self._scopes, self._rows, self._is_begun = [_Scope("", lengths, 0, 0)], 0, False
        self._set_columns(None)
        stream = Stream(tokens)
        while stream:
            self._read(stream.pop(), stream)
        return self

    @property
    def _scope(self) -> _Scope:
        return self._scopes[-1]

    def _length(self, text: str) -> float:
        return length(text, self._scope.lengths)

    def _open(self, closer: str) -> None:
        lengths = dict(self._scope.lengths)
        self._scopes.append(replace(self._scope, closer=closer, lengths=lengths, count=None))

    def _close(self, closer: str) -> None:
        """What a macro opened, and that figloom could not follow, is closed along with it."""
        is_open = closer == self._scope.closer if closer == "}" else self._is_in(re.escape(closer))
        if is_open:
            while (scope := self._scopes.pop()).closer != closer:
                pass
            if scope.count == len(self.inclusions):
                self.drawn_in.append(self._file)

    def _is_in(self, pattern: str | re.Pattern[str]) -> bool:
        return any(re.fullmatch(pattern, scope.closer) for scope in self._scopes[1:])

    def _set_columns(self, are_two: bool | None) -> None:
        lengths = self._scope.lengths
        if are_two is not None:
            gap = 0.25 * INCH if math.isnan(self.page.gap) else self.page.gap
            self.page = replace(self.page, has_two_columns=are_two, gap=gap)
        text = self.guesses.text if math.isnan(lengths[TEXT]) else lengths[TEXT]
        gap = 0.25 * INCH if math.isnan(lengths[r"\columnsep"]) else lengths[r"\columnsep"]
        column = (text - gap) / 2 if self.page.has_two_columns else text
        if math.isnan(self.page.gap) and not self.page.has_two_columns:
            column = min(text, self.guesses.column)
        for scope in self._scopes if self._is_begun else ():
            scope.lengths |= {TEXT: text, COLUMN: column}
        lengths |= {TEXT: text, COLUMN: column}
        # A picture in the preamble is a teaser under the title.
        for scope in self._scopes:
            self._set_line(column if self._is_begun else text, scope, is_column=True)

    def _set_line(
        self, width: float, scope: _Scope | None = None, *, is_column: bool = False
    ) -> None:
        scope = scope or self._scope
        scope.lengths |= {LINE: width, r"\hsize": width}
        scope.box, scope.column = width, width if is_column else scope.column

    def _read(self, token: str, stream: Stream) -> None:
        if token == "{":
            self._open("}")
        elif token == "}":
            self._close("}")
        elif token[0] == FILE:
            self._file = token[1:]
        elif token[0] == UNREAD:
            self.unread.append(token[1:])
        elif token == r"\begin":
            self._begin(stream.word(), stream)
        elif token == r"\end":
            self._close(stream.word())
        elif token in (r"\\", r"\tabularnewline") and self._scope.row is not None:
            self._scope.row = self._rows = self._rows + 1
        elif token[0] == "\\" and not self._picture(token, stream) and not self._box(token, stream):
            self._setting(token, stream)

    def _begin(self, name: str, stream: Stream) -> None:
        if name == "document":
            self._is_begun = True
            self._set_columns(None)
            return
        self._open(name)
        scope, lengths = self._scope, self._scope.lengths
        scope.count = len(self.inclusions) if _FIGURES.fullmatch(name) else None
        if found := _FLOATS.fullmatch(name):
            self._set_line(
                lengths[TEXT if found["wide"] or found["also"] else COLUMN], is_column=True
            )
        elif _MINIPAGES.fullmatch(name):
            stream.skip(0)
            self._set_line(width := self._length(stream.word()))
            lengths |= {TEXT: width, COLUMN: width}
            scope.row = None
        elif name in ("wrapfigure", "wraptable"):
            stream.skip(1)
            stream.skip(0)
            self._set_line(self._length(stream.word()) or lengths[LINE])
            lengths[COLUMN] = lengths[LINE]
        elif _TABLES.fullmatch(name):
            stream.skip(int(name[-1] in "*xy" and name != "array"))
            stream.skip(0)
            scope.row = self._rows = self._rows + 1
            if re.search(r"[pmbA-Z]", re.sub(r"\\[A-Za-z]+|[@<>!]\{[^{}]*\}", "", stream.word())):
                lengths |= {LINE: UNKNOWN, r"\hsize": UNKNOWN}
        elif name == "adjustbox":
            options = options_of(stream.word())
            self._close(name)
            self._wrap(stream.environment(name), stream, *steps_of(options, lengths))
        elif name == "overpic":
            self._picture(r"\includegraphics", stream)
        elif _UNMEASURED.fullmatch(name):
            is_turned = name.startswith(("sideways", "landscape"))
            room = lengths[r"\textheight"] if is_turned else lengths[LINE] * self.guesses.indent
            self._set_line(room, is_column=is_turned)
            scope.box = scope.column
            lengths |= {TEXT: room, COLUMN: room} if name.startswith("sideways") else {}

    def _box(self, command: str, stream: Stream) -> bool:
        lengths = dict(self._scope.lengths)
        steps: list[Step]
        if command == r"\resizebox":
            stream.take("*")
            steps = [partial(resized, stream.word(), stream.word(), False, lengths)]
        elif command == r"\pandocbounded":
            steps = [partial(resized, AT_MOST, r"\maxheight", True, lengths)]
        elif command == r"\adjustbox":
            steps = [*steps_of(options_of(stream.word()), lengths)]
        elif command == r"\rotatebox":
            stream.option()
            steps = [partial(rotated, length(stream.word(), lengths, 1))]
        elif command == r"\scalebox":
            across = stream.word()
            down = source_of(stream.option() or []) or across
            step = partial(scaled, length(across, lengths, 1), length(down, lengths, 1))
            self._wrap(stream.argument(), stream, step, is_for_each=True)
            return True
        elif command == DRAWN:
            self.drawn_in += [self._file] * self._is_in(_FIGURES)
            steps = [undetermined]
        elif command in (r"\parbox", r"\twocolumn"):
            self._paragraphs(command, stream)
            return True
        else:
            return False
        self._wrap(stream.argument(), stream, *steps)
        return True

    def _paragraphs(self, command: str, stream: Stream) -> None:
        if command == r"\parbox":
            stream.skip(0)
            width = self._length(stream.word())
            self._wrap(stream.argument(), stream)
            self._set_line(width)
            return
        self._set_columns(True)
        if stream.take("["):
            self._wrap(stream.until("]"), stream)
            self._set_line(self._scope.lengths[TEXT], is_column=True)

    def _wrap(
        self, content: list[str], stream: Stream, *steps: Step, is_for_each: bool = False
    ) -> None:
        """A box that holds more than one picture is as large as text that is not measured."""
        rest = Stream(content)
        while rest.peek() in _BLANK:
            rest.pop()
        is_alone = rest.pop() == r"\includegraphics"
        rest.skip(int(is_alone))
        if steps and not is_for_each and not (is_alone and {*rest.rest()} <= _BLANK):
            steps = (undetermined,)
        self._open("}")
        self._scope.steps = (*steps, *self._scope.steps)
        stream.push([*content, "}"])

    def _picture(self, command: str, stream: Stream) -> bool:
        if command in (r"\includegraphics", r"\adjincludegraphics", r"\includesvg"):
            options = [("clip", "")] * stream.take("*")
            options += options_of(source_of(stream.option() or []))
            name = stream.word() + ".svg" * (command == r"\includesvg")
        elif command == r"\adjustimage":
            options, name = options_of(stream.word()), stream.word()
        elif command in (r"\epsfig", r"\psfig"):
            options = options_of(stream.word())
            name = next((value for key, value in options if key in ("file", "figure")), "")
        else:
            return False
        scope, here = self._scope, (posixpath.dirname(self.root), posixpath.dirname(self._file))
        if "#" in name:  # It stands in a definition that was not understood.
            return True
        options = [*scope.defaults, *options]
        inclusion = Inclusion(
            name=re.sub(r'[{}"]|\\(string|detokenize) ?|(?<=\.svg)\.svg$', "", name).strip(),
            folders=tuple(posixpath.join(a, b) for a in here for b in ("", *self._paths)),
            within=self._file,
            options=dict(options),
            steps=(*steps_of(options, dict(scope.lengths)), *scope.steps),
            column=scope.column,
            box=scope.column if scope.steps else scope.box,
            row=scope.row,
        )
        self.inclusions.append(inclusion)
        PICTURES.enforce(len(self.inclusions), "The paper")
        return True

    def _setting(self, command: str, stream: Stream) -> None:
        lengths = self._scope.lengths
        if command == r"\graphicspath":
            self._paths = re.findall(r"\{([^{}]*)\}", paths := stream.word()) or [paths]
        elif command == r"\setkeys" and stream.word() == "Gin":
            self._scope.defaults += (*options_of(stream.word()),)
        elif command == r"\onecolumn":
            self._set_columns(False)
        elif command in (r"\setlength", r"\addtolength"):
            name = stream.word()
            start = lengths.get(name, UNKNOWN) if command == r"\addtolength" else 0
            lengths[name] = start + self._length(stream.word())
        elif command in (r"\settowidth", r"\settoheight"):
            lengths[stream.word()] = UNKNOWN
        elif command == r"\newgeometry":
            lengths[TEXT] = UNKNOWN
            self._set_columns(None)
        elif stream.peek() != "}" and (given := _assigned(stream)):
            lengths[command] = self._length(given)


def _assigned(stream: Stream) -> str:
    r"""The value in `\textwidth=6in` or `\figwidth 0.3\linewidth`, if that is what follows."""
    ahead = "".join(stream.ahead(steps) for steps in range(1, 5))
    found = re.match(
        r" ?=? ?([\d.]+ ?(?:true)?(?:pt|in|cm|mm|pc|bp|\\[a-z]+width))(?![a-z])", ahead
    )
    return found[1] if found else ""
