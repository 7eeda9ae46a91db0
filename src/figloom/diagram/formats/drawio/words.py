"""Labels, as the HTML and the font settings of a cell."""

import html
import re
from collections.abc import Mapping

from figloom.diagram.formats.drawio.units import Look, pixels
from figloom.diagram.formats.safe_math import safe_math
from figloom.diagram.scene.shapes import Run, Text
from figloom.style.theme import FONT_FAMILIES

_FONTS = {
    FONT_FAMILIES["sans"]: "Calibri,Carlito,Helvetica,sans-serif",
    FONT_FAMILIES["serif"]: "Cambria,Charter,Times New Roman,serif",
    FONT_FAMILIES["mono"]: "Menlo,Consolas,monospace",
    FONT_FAMILIES["hand"]: "Comic Sans MS,Chalkboard SE,Helvetica,sans-serif",
    FONT_FAMILIES["arial"]: "Arial,Helvetica,sans-serif",
}


def _family(run: Run) -> str:
    family = run.font.family if run.font else ""
    known = family if family in _FONTS else FONT_FAMILIES["sans"]
    return f"'{known}',{_FONTS[known]}"


def lettering(text: Text) -> Look:
    run = text.main_run
    return {
        "html": 1,
        "spacing": 0,
        "align": {"start": "left", "center": "center", "end": "right"}[text.align],
        "verticalAlign": "middle",
        "fontFamily": _family(run),
        "fontSize": pixels(run.size),
        "fontColor": run.color,
        "fontStyle": run.font.bold + 2 * run.font.italic if run.font else 0,
    }


def _css(run: Run) -> Mapping[str, str]:
    css = {"color": run.color, "font-size": f"{pixels(run.size)}px"}
    if run.font:
        css["font-family"] = _family(run)
        css["font-weight"] = "bold" if run.font.bold else "normal"
        css["font-style"] = "italic" if run.font.italic else "normal"
    return css


def html_of(text: Text) -> str:
    usual = _css(text.main_run)

    def markup(run: Run) -> str:
        code = _words(run.text) if run.font else rf"\({html.escape(safe_math(run.text) or '')}\)"
        css = "".join(f"{key}:{value};" for key, value in _css(run).items() if usual[key] != value)
        return f'<span style="{css}">{code}</span>' if css else code

    return "<br>".join("".join(map(markup, line.runs)) for line in text.lines)


def _words(words: str) -> str:
    code = re.sub("^ |(?<= ) ", "&nbsp;", html.escape(words, quote=False))
    # MathJax finds no delimiter that is split between elements.
    return re.sub(r"[\\$`]", r"<span>\g<0></span>", code)
