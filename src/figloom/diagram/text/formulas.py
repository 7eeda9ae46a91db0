"""LaTeX math as outlines. No TeX runs, so a formula can do nothing but be drawn."""

import hashlib
import html
import json
import re
import threading
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, lru_cache
from itertools import accumulate, starmap
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from platformdirs import user_cache_path

from figloom.core.errors import InputError
from figloom.core.files import write_file
from figloom.core.frozen import frozen
from figloom.core.geometry import Point, Rect
from figloom.diagram.scene.paths import parse_path, placed, rectangle
from figloom.diagram.scene.shapes import Segment
from figloom.diagram.text.atoms import SCRIPTED, mathml_of
from figloom.diagram.text.fonts import covers, symbol_font

MOST_EXPANSIONS = 200
MOST_CHARACTERS = 4000
MOST_TOKENS = 300
MOST_LEVELS = 8
_NESTING = {"{": 1, "}": -1, r"\left": 1, r"\right": -1, r"\begin": 1, r"\end": -1}
_HUGE_LENGTH = re.compile(r'="[-+]?(?:\d{3,}[\d.]*[a-z]{2}"|[\d.]+[eE]\+?\d)')
_DRAWN_SIZE = 100
_COMMAND = re.compile(r"\\([A-Za-z]+|.)", re.DOTALL)
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S", re.DOTALL)
_STAND_INS = {
    "mathds": r"\mathbb{#1}",
    "mathbbm": r"\mathbb{#1}",
    "mathdefault": "{#1}",
    "ensuremath": "{#1}",
    "textsc": r"\text{#1}",
    "xspace": "",
}
_SLANTED = {"ϕ": "𝜙", "ϵ": "𝜖", "ϑ": "𝜗", "ϱ": "𝜚", "∂": "𝜕"}
"""Letters that TeX slants and ziamath does not."""
_NARROW_ACCENTS = frozenset("^ˆˇ~¯˙¨")
_ACCENTS = frozenset("\u0302\u0303ˆˇ~¯˙¨")
_ALPHABETS = ("bold", "monospace")
_FENCES = frozenset("()[]{}|‖")
_EM = 1.333
"""What ziamath takes an em for, in type sizes."""
_AFTER_SCRIPT = 0.06
_TUCKS = {"V": 0.25, "W": 0.25, "Y": 0.22, "P": 0.07, "F": 0.1, "U": 0.1, "r": 0.07}
_TUCKS |= dict.fromkeys("TfΓΥΨ∇", 0.17)
"""How far a subscript moves under a letter that overhangs, in the script's type size."""
_ziamath_lock = threading.Lock()  # It keeps its font's read position and its settings globally.


class FormulaError(ValueError):
    """Says why a formula cannot be set."""


@frozen
class Formula:
    """At a type size of 1, from the start of the baseline."""

    outline: tuple[Segment, ...]
    width: float
    ascent: float
    descent: float
    unknown_macros: tuple[str, ...]
    missing_glyphs: str


def expand_macros(tex: str, macros: Mapping[str, str]) -> str:
    known = {**_STAND_INS, **macros}
    for _ in range(MOST_EXPANSIONS):
        use = next((match for match in _COMMAND.finditer(tex) if match[1] in known), None)
        if use is None:
            return tex
        pieces = re.split("#([1-9])", known[use[1]])
        arguments, rest = [], tex[use.end() :]
        for _ in range(max(map(int, pieces[1::2]), default=0)):
            argument, rest = _first_argument(rest)
            arguments.append(argument)
        pieces[1::2] = [f" {arguments[int(number) - 1]}" for number in pieces[1::2]]
        body = "".join(pieces).replace("{ ", "{")
        is_script = tex[: use.start()].rstrip().endswith(("_", "^"))
        tex = tex[: use.start()] + (f"{{{body}}}" if is_script else f" {body} ") + rest
        if len(tex) > MOST_CHARACTERS:
            break
    raise FormulaError("its macros expand without end")


def _first_argument(tex: str) -> tuple[str, str]:
    depth = 0
    for token in _TOKEN.finditer(tex):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if depth <= 0:
            argument = tex[: token.end()].strip()
            return argument[1:-1] if token[0] == "}" else argument, tex[token.end() :]
    raise FormulaError("a macro lacks an argument")


@lru_cache(maxsize=2048)
def set_formula(tex: str) -> Formula:
    """Kept on disk too, since importing ziamath takes longer than the rest of an edit's drawing."""
    _check_size(tex)
    key = hashlib.sha256(_typesetter_version() + tex.encode()).hexdigest()
    # Formulas share 4,096 files, which bounds the cache.
    file = user_cache_path("figloom") / "formulas" / f"{key[:3]}.json"
    with suppress(OSError, ValueError):
        stored_key, outline, *sizes, macros, glyphs = json.loads(file.read_bytes())
        if stored_key == key:
            path = tuple(Segment(verb, tuple(starmap(Point, at))) for verb, at in outline)
            return Formula(path, sizes[0], sizes[1], sizes[2], tuple(macros), glyphs)
    formula = _typeset(tex)
    with suppress(InputError):
        write_file(file, json.dumps([key, *vars(formula).values()]).encode())
    return formula


@cache
def _typesetter_version() -> bytes:
    code = b"".join(Path(__file__).with_stem(name).read_bytes() for name in ("formulas", "atoms"))
    return code + str(Path(symbol_font().file).stat().st_mtime_ns).encode()


def _typeset(tex: str) -> Formula:
    with _ziamath_lock:
        from ziamath.config import config
        from ziamath.zmath import Math

        config.svg2 = False  # Plain paths, in place of symbols.
        try:
            _mend(tree := mathml_of(tex))
            mathml = tostring(tree, encoding="unicode")
            if _HUGE_LENGTH.search(mathml):
                raise ValueError("a length is out of all proportion")
            math = Math(mathml, size=_DRAWN_SIZE)
            drawn = Element("svg")
            math.node.draw(0, 0, drawn)
        except Exception as error:  # Both libraries raise all manner of types on bad TeX.
            raise FormulaError("it is not valid LaTeX math") from error
    left, right, bottom, top = (value / _DRAWN_SIZE for value in math.node.bbox)
    shown = html.unescape(re.sub("<[^>]*>", " ", mathml))
    outline = [segment for shape in drawn.iter() for segment in _outline_of(shape)]
    return Formula(
        placed(outline, -min(left, 0), 0, 1 / _DRAWN_SIZE),
        width=max(right - min(left, 0), 0) + 0.04,
        ascent=top,
        descent=-bottom,
        unknown_macros=tuple(dict.fromkeys(re.findall(r"\\[A-Za-z]+", shown))),
        missing_glyphs="".join(
            c for c in shown if c.isprintable() and not covers(symbol_font(), c)
        ),
    )


def _check_size(tex: str) -> None:
    """ziamath's time doubles with each level, and grows with the square of the length."""
    tokens = _TOKEN.findall(tex)
    if tokens.count("{") != tokens.count("}"):
        raise FormulaError("its braces are unbalanced")
    if {r"\def", r"\newcommand", r"\renewcommand", r"\newenvironment"}.intersection(tokens):
        raise FormulaError('definitions belong under "macros"')
    depth = max(accumulate(_NESTING.get(token, 0) for token in tokens), default=0)
    if depth > MOST_LEVELS or len(tokens) > MOST_TOKENS:
        raise FormulaError(f"it is over the limit of {MOST_LEVELS} levels or {MOST_TOKENS} symbols")


def _mend(node: Element) -> None:
    """Where ziamath differs from TeX."""
    for place, child in enumerate(node):
        _mend(child)
        is_mark = place > 0 and node.tag in ("mover", "munder", "munderover")
        if child.tag in ("mi", "mn", "mo") and not is_mark:
            _mend_sign(child)
        elif child.tag == "mtable":
            for beside in node[max(place - 1, 0) : place + 2]:
                if beside.tag == "mo" and beside.text in _FENCES:
                    beside.attrib.setdefault("stretchy", "true")
    if node.tag == "mspace" and (width := node.get("width", "")).endswith("em"):
        node.attrib |= _space(float(width[:-2])).attrib
    elif node.tag == "mover" and node[1].text in _ACCENTS:
        if node.get("accent") and node[1].text == "\u0302":
            node[1].text = "ˆ"
        node.set("accent", "true")
    elif node.tag in SCRIPTED:
        _mend_scripts(node)


def _mend_scripts(node: Element) -> None:
    while node[0].tag == "mrow" and len(node[0]) == 1:  # Or subscripts would share no baseline.
        node[0] = node[0][0]
    letter = next(node[0].itertext(), "") if node[0].tag in ("mi", "mover") else ""
    tuck = _TUCKS.get(unicodedata.normalize("NFKC", letter), 0)
    tuck *= 0.5 if tuck and "BOLD CAPITAL" in unicodedata.name(letter[0]) else 1
    # The first space stops the font's own kerning, which runs the 2 of P_2 into its letter.
    lead = [_space(0.02), _space(-tuck)]
    for place, script in enumerate(node[1:], 1):
        node[place] = Element("mrow")
        is_lowered = place == 1 and node.tag != "msup"
        node[place].extend([*lead * is_lowered, script, _space(_AFTER_SCRIPT)])
    is_marked = node[0].tag == "mover" and node[0][1].text in _NARROW_ACCENTS
    if node.tag != "msup" and is_marked and len("".join(node[0][0].itertext())) == 1:
        # ziamath would hang the subscript from the letter's tail, so it gets a base of its own.
        scripts = Element(node.tag)
        scripts.extend([Element("mi"), *node[1:]])
        node.tag, node[1:] = "mrow", [scripts]


def _space(width: float) -> Element:
    return Element("mspace", width=f"{width / _EM:.4f}em")


def _mend_sign(sign: Element) -> None:
    text = sign.text or ""
    if text in _SLANTED and "mathvariant" not in sign.attrib:
        sign.tag, sign.text = "mi", _SLANTED[text]
    elif text == "∇":
        sign.tag, sign.attrib = "mi", {"mathvariant": "normal", **sign.attrib}
    elif text.isascii() and text.isalnum() and sign.get("mathvariant") in _ALPHABETS:
        sign.text = "".join(_letter(char, sign.attrib["mathvariant"]) for char in text)
        sign.set("mathvariant", "normal")
    elif sign.tag != "mn" and (sign.tag == "mo" or len(text) > 1 or not text.isalnum()):
        sign.tag = "mo"
        sign.set("form", "none")  # Its spaces are written out already.


def _letter(char: str, alphabet: str) -> str:
    name = unicodedata.name(char).removeprefix("LATIN ").replace("LETTER ", "")
    return unicodedata.lookup(f"MATHEMATICAL {alphabet} {name}")


def _outline_of(shape: Element) -> tuple[Segment, ...]:
    if shape.tag == "path":
        return parse_path(shape.get("d", ""))
    if shape.tag != "rect" or shape.get("fill") == "none":
        return ()
    sides = (float(shape.get(name, 0)) for name in ("x", "y", "width", "height"))
    return rectangle(Rect.sized(*sides))
