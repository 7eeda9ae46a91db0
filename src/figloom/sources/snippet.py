"""The LaTeX that places a finished figure in the paper."""

import re

from figloom.sources.assembly import MATH

_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)
_AT_MOST_THE_LINE = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"
_UNREADABLE = re.compile(r"[#%{}]")
_MATH_SYMBOL = re.compile("[\u0370-\u03ff\u2190-\u22ff]")


def figure_environment(
    pdf_path: str, caption: str, alt_text: str, label: str | None, wide: bool
) -> str:
    """`wide` spans both columns. A PDF is drawn at print size, and shrinks only if it must."""
    name = "figure*" if wide else "figure"
    alt = " ".join(alt_text.split()).translate(_ESCAPES)
    path = pdf_path.replace("\\", "/")
    if path.endswith(".pdf"):
        picture = (
            rf"{_AT_MOST_THE_LINE}{{%" + "\n" + rf"    \includegraphics[alt={{{alt}}}]{{{path}}}}}"
        )
    else:
        picture = rf"\includegraphics[width=\linewidth, alt={{{alt}}}]{{{path}}}"
    warnings = ["% LaTeX cannot read this path. Rename the folder."]
    lines = [
        *(warnings if _UNREADABLE.search(path) else []),
        rf"\begin{{{name}}}[t]",
        r"  \centering",
        f"  {picture}",
        rf"  \caption{{{_latex(caption)}}}",
        *([rf"  \label{{{label}}}"] if label else []),
        rf"\end{{{name}}}",
    ]
    return "\n".join(lines)


def _symbol(match: re.Match[str]) -> str:
    """pdfLaTeX takes accented letters as they are, but not Greek ones or operators."""
    from pylatexenc.latexencode import unicode_to_latex

    return str(unicode_to_latex(match[0], unknown_char_warning=False))


def _latex(markdown: str) -> str:
    pieces = MATH.split(" ".join(markdown.split()))
    for index, piece in enumerate(pieces):
        # "$5 and $6" is money, not math.
        if index % 2 == 0 or (piece[-2] == " " and piece[1].isdigit()):
            pieces[index] = _MATH_SYMBOL.sub(_symbol, piece.replace(r"\$", "$").translate(_ESCAPES))
        else:
            pieces[index] = re.sub(r"(?<!\\)([%#])", r"\\\1", piece).replace("*", r"{\ast}")
    text = re.sub(r"\*\*(\S[^*]*)\*\*", r"\\textbf{\1}", "".join(pieces))
    return re.sub(r"(?<!\w)\*([^\s*][^*]*)\*", r"\\emph{\1}", text)
