"""The named colours and styles at the top of a TikZ picture."""

from collections.abc import Iterator, Sequence
from itertools import count

from figloom.core.colors import channels, hls
from figloom.diagram.formats.connector import Connector
from figloom.diagram.formats.pieces import number
from figloom.diagram.formats.tikz.words import tex_of
from figloom.diagram.scene.shapes import Head, Line, Run, Style, Text
from figloom.diagram.text.typesetting import ASCENT, DESCENT
from figloom.style.theme import FONT_FAMILIES, Typeface
from figloom.style.typefaces import Font

# Families of every TeX installation, at the size that gives the drawn font's widths.
_FAMILIES: dict[Typeface, tuple[str, float]] = {
    "sans": ("phv", 0.92),
    "serif": ("bch", 1.0),
    "mono": ("txtt", 1.1),
    "hand": ("phv", 0.92),
    "arial": ("phv", 1.0),
}
_HUES = {15: "red", 42: "orange", 70: "yellow", 165: "green", 195: "teal", 250: "blue"}
_HUES |= {295: "purple", 345: "pink", 361: "red"}
_TIPS = {"triangle": "Triangle", "dart": "Stealth", "open": "Straight Barb"}
_TIPS |= {"bar": "Rectangle", "dot": "Circle", "diamond": "Diamond"}
_ALIGNMENTS = {"start": "left", "center": "center", "end": "right"}


def length(points: float) -> str:
    return f"{number(points)}bp"


def _tip(head: Head, is_junction: bool) -> str:
    size = f"length={length(head.length)}, width={length(head.width)}"
    if is_junction and head.kind == "dot":
        size += f", sep={length(-head.length / 2)}"
    return f"{{{_TIPS[head.kind]}[{size}]}}"


def hue_of(color: str) -> str:
    hue, _, saturation = hls(color)
    if max(channels(color)) - min(channels(color)) <= 10 or saturation < 0.2:
        return "grey"
    return next(name for limit, name in _HUES.items() if 360 * hue < limit)


def _typeface(font: Font | None) -> Typeface | None:
    return next(
        (face for face, name in FONT_FAMILIES.items() if font and font.family == name), None
    )


def _unused(wanted: str, taken: Sequence[str], joint: str) -> str:
    names = (f"{wanted}{joint}{index}" if index > 1 else wanted for index in count(1))
    return next(name for name in names if name not in taken)


class Styles:
    def __init__(self) -> None:
        self._colors: dict[str, str] = {}
        self._styles: dict[str, str] = {}
        self._typefaces: dict[Typeface, None] = {}

    def definitions(self) -> Iterator[str]:
        for value, name in sorted(self._colors.items(), key=lambda item: item[1]):
            yield rf"\definecolor{{{name}}}{{HTML}}{{{value[1:].upper()}}}"
        if self._typefaces:
            yield "% The fonts. Each takes the type size and the distance between lines."
        for typeface in self._typefaces:
            family = rf"\fontencoding{{T1}}\fontfamily{{{_FAMILIES[typeface][0]}}}"
            yield rf"\def\fig{typeface}#1#2{{{family}\fontsize{{#1}}{{#2}}\selectfont}}"
        yield "% Compact math, with scripts that can be read."
        yield r"\medmuskip=2mu \thickmuskip=3mu \def\defaultscriptratio{.8}"
        yield r"\tikzset{"
        for options, name in sorted(self._styles.items(), key=lambda item: item[1]):
            yield f"  {name}/.style={{{options}}},"
        yield "}"

    def color(self, value: str) -> str:
        """Named for its hue and its lightness out of 100, as in figblue85."""
        if value == "#ffffff":
            return "white"
        if value not in self._colors:
            lightness = hls(value)[1]
            wanted = f"fig{hue_of(value)}{round(100 * lightness)}"
            self._colors[value] = _unused(wanted, list(self._colors.values()), "v")
        return self._colors[value]

    def shape(self, style: Style, noun: str, *more: str) -> str:
        hue = hue_of(style.stroke or style.fill or "#000000")
        return self._named(f"{hue} {noun}", [*self._paint(style), *more])

    def connector(self, connector: Connector) -> str:
        more = [f"rounded corners={length(connector.radius)}"] if connector.radius else []
        heads = connector.edge.heads
        if any(heads):
            names = (connector.edge.source, connector.edge.target)
            ends = zip(heads, names, (connector.source, connector.target), strict=True)
            tips = (_tip(h, bool(name) and not end.element) if h else "" for h, name, end in ends)
            more.append("-".join(tips))
        if connector.edge.route == "block":
            more.append("line cap=butt, line join=miter")
        return self.shape(connector.style, "arrow" if any(heads) else "link", *more)

    def lettering(self, text: Text) -> tuple[list[str], str]:
        """The options and the content of a node."""
        main = text.main_run
        font = self._font(main) + "".join(self._cuts(main))
        options = [f"font={font}", f"text={self.color(main.color)}"]
        # With the drawn height and depth, neighbours share a baseline whatever their letters.
        options += [f"text height={length(ASCENT * main.size)}"]
        options += [f"text depth={length(DESCENT * main.size)}"]
        noun = "heading" if r"\bfseries" in font else "words"
        own = [self._named(f"{hue_of(main.color)} {noun}", options)]
        if len(text.lines) > 1:
            own.append(f"align={_ALIGNMENTS[text.align]}")
            own.append(f"text height={length(text.lines[-1].baseline)}")
        return own, r"\\".join(self._line(line, main) for line in text.lines)

    def _line(self, line: Line, main: Run) -> str:
        tex = "".join(self._run(run, main) for run in line.runs)
        # After \\, TeX would skip spaces, and read a bracket or a star as an option.
        return r"\mbox{}" + tex if tex[:1] in ("", " ", "[", "*") else tex

    def _run(self, run: Run, main: Run) -> str:
        tex, switches = tex_of(run) or "", ""
        if run.size != main.size or _typeface(run.font) not in (None, _typeface(main.font)):
            switches = self._font(run if _typeface(run.font) else main, run.size)
        if run.font and (cuts := self._cuts(run)) != self._cuts(main):
            plain = (r"\mdseries", r"\upshape")
            pairs = zip(cuts, self._cuts(main), plain, strict=True)
            switches += "".join(own or reset for own, usual, reset in pairs if own != usual)
        if switches:
            tex = f"{{{switches}{'' if switches.endswith('}') else '{}'}{tex}}}"
        if run.color != main.color:
            tex = rf"\textcolor{{{self.color(run.color)}}}{{{tex}}}"
        return tex

    def _font(self, run: Run, size: float | None = None) -> str:
        typeface, size = _typeface(run.font) or "sans", size or run.size
        self._typefaces[typeface] = None
        scaled = size * (_FAMILIES[typeface][1] if run.font else 1)
        return rf"\fig{typeface}{{{scaled:.1f}}}{{{(ASCENT + DESCENT) * size:.1f}}}"

    @staticmethod
    def _cuts(run: Run) -> tuple[str, str]:
        is_bold, is_italic = (run.font.bold, run.font.italic) if run.font else (0, 0)
        return r"\bfseries" * is_bold, r"\itshape" * is_italic

    def _paint(self, style: Style) -> Iterator[str]:
        if style.fill:
            yield f"fill={self.color(style.fill)}"
        if style.stroke:
            yield f"draw={self.color(style.stroke)}, line width={length(style.width)}"
        if style.stroke and style.dash:
            steps = (f"{('on', 'off')[i % 2]} {length(step)}" for i, step in enumerate(style.dash))
            yield f"dash pattern={' '.join(steps)}"
        if style.stroke and style.cap != "round":
            yield f"line cap={'butt' if style.cap == 'butt' else 'rect'}"
        if style.stroke and style.mitred:
            yield "line join=miter"
        if style.opacity < 1:
            yield f"opacity={number(style.opacity)}, text opacity=1"

    def _named(self, wanted: str, options: Sequence[str]) -> str:
        key = ", ".join(options)
        if key not in self._styles:
            self._styles[key] = _unused(wanted, list(self._styles.values()), " ")
        return self._styles[key]
