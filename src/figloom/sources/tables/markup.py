"""Tables in Markdown and LaTeX files."""

import html
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pylatexenc.latex2text import LatexNodes2Text

from figloom.sources.latex.quantities import unit
from figloom.sources.latex.tokens import tokenize
from figloom.sources.tables.table import Grid, enforce_cell_limit, table_text

_RULE = re.compile(r"\|?(\s*:?-+:?\s*\|)+(\s*:?-+:?)?|\|\s*:?-+:?")
_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_TABULAR = re.compile(
    rf"\\begin\{{(tabular[*xy]?|longtable|tblr|NiceTabular)\}}(?:\s*(?:\[[^\]]*\]|{_BRACED})){{1,3}}?"
    r"(?!\s*(?:\[|\{[@|>lcrpXS* ]))(.*?)\\end\{\1\}",
    re.DOTALL,
)
_DECORATION = re.compile(
    r"\\(?:(?:top|mid|bottom)rule|addlinespace|h(?:dash)?line|end(?:first)?(?:head|foot))\b"
    rf"(?:\[[^\]]*\])?|\\(?:cmidrule|cline|rowcolor|cellcolor|color|textcolor|cite[pt]?|label"
    rf"|caption|footnote|tnote|phantom|[hv]space|sout|(?:scale|raise|color|rotate)box)"
    rf"\*?(?:\[[^\]]*\]|\([lr]*\))*{_BRACED}"
    r"|\^\{?(?:\*+|\\(?:d?dagger|ast|star))\}?"
)
_SPAN = re.compile(rf"\\multicolumn\s*\{{(\d{{1,3}})\}}\s*{_BRACED}")
_ROW_SPAN = re.compile(rf"\\multirow(?:\[.\])?\s*\{{([^}}]*)\}}\s*(?:\*|{_BRACED})")
_QUANTITY = re.compile(rf"\\(num|tablenum|SI|qty|si|unit)(?:\[[^\]]*\])?({_BRACED})({_BRACED})?")
_POWER_OF_TEN = re.compile(r"\s*(?:\\times|\\cdot|(?<=\d) ?[×x·])\s*10\^\{?([-−]?\d+)\}?")
_SEAM = "\ue000"
"""Marks where only markup parts two numbers, which must not run into one."""
_LAST_DIGITS = re.compile(r"(?<![\d.])(\d+\.(\d+))\((\d+)\)")


def markdown_grids(path: Path) -> list[Grid]:
    text = table_text(path)
    enforce_cell_limit(text.count("|") - text.count("\n|"), str(path))
    lines = [line.strip() for line in text.splitlines()]
    grids = []
    for rule in (n for n, line in enumerate(lines) if n and _RULE.fullmatch(line)):
        end = next((n for n in range(rule, len(lines)) if "|" not in lines[n]), len(lines))
        numbers = [rule - 1, *range(rule + 1, end)]
        rows = [_markdown_cells(lines[number]) for number in numbers]
        grids.append(Grid(str(path), rows, [number + 1 for number in numbers], merged_cells=True))
    return grids


def _markdown_cells(line: str) -> tuple[str, ...]:
    cells = re.split(r"(?<!\\)\|", line.removeprefix("|").removesuffix("|"))
    return tuple(map(_markdown_text, cells))


def _markdown_text(cell: str) -> str:
    cell = _POWER_OF_TEN.sub(r"e\1", re.sub(r"(?<=\d)<sup>(?=[-−]?\d)", "^", cell))
    cell = re.sub(r"(?<=\d)(?=(?:\**(?:<[^<>]*>|\[))+\**\d)", _SEAM, cell)
    cell = re.sub(r"\[([^\]]*)\]\([^)]*\)", r"\1", cell)
    cell = re.sub(r"</?(?:b|i|u|em|strong|ins|sub|sup)>|\*\*|`", "", re.sub("<br ?/?>", " ", cell))
    cell = re.sub(r"(?<!\w)(\*|__?)(\S.*?)\1(?!\w)", r"\2", cell)
    cell = re.sub(r"\$[^$]*\\[^$]*\$", lambda math: _latex_text(math[0]), cell)
    return _parted(html.unescape(re.sub(r"\\([|*_%])", r"\1", cell)).strip())


def _parted(text: str) -> str:
    return re.sub(rf"{_SEAM} *(?=\d)", "; ", text).replace(_SEAM, "")


def latex_grids(path: Path) -> list[Grid]:
    text = re.sub(r"(?<!\\)((?:\\\\)*)%.*", r"\1", table_text(path))
    enforce_cell_limit(text.count("&") + text.count("\\\\"), str(path))
    grids = []
    for tabular in _TABULAR.finditer(text):
        body = _QUANTITY.sub(_quantity, tabular[2])
        if body != tabular[2] or "S" in text[tabular.end(1) : tabular.start(2)]:
            # In siunitx, 71.2(4) is 71.2 ± 0.4.
            body = _LAST_DIGITS.sub(lambda m: f"{m[1]} ± {int(m[3]) / 10 ** len(m[2]):f}", body)
        rows = list(_latex_rows(body, text.count("\n", 0, tabular.start(2)) + 1))
        for number, row in enumerate(rows):
            for position, count in row.spans.items():
                first = max(0, number + count + 1) if count < 0 else number
                for other in rows[first : first + abs(count)]:
                    if position < len(other.cells) and not other.cells[position]:
                        other.cells[position] = row.cells[position]
        grids.append(
            Grid(
                str(path),
                [tuple(row.cells) for row in rows],
                [row.line for row in rows],
                merged_cells=True,
                spanning=frozenset(row.line for row in rows if row.is_spanning),
            )
        )
    return grids


def _quantity(found: re.Match[str]) -> str:
    arguments = [part[1:-1] for part in found.groups()[1:] if part]
    if found[1] not in ("num", "tablenum"):
        arguments[-1] = unit(tokenize(arguments[-1])).replace("%", r"\%")
    return " ".join(arguments)


class _LatexRow(NamedTuple):
    line: int
    cells: list[str]
    spans: dict[int, int]
    """By position, how many rows a cell covers: upwards if negative."""
    is_spanning: bool


def _latex_rows(body: str, line: int) -> Iterator[_LatexRow]:
    # A line break inside a cell does not end the row.
    body = re.sub(
        rf"\\(?:makecell|shortstack|thead)(?:\[\w*\])?({_BRACED})",
        lambda cell: cell[1].replace("\\\\", " "),
        body,
    )
    for row in re.split(r"\\\\(?:\[[^\]]*\])?|\\tabularnewline", body):
        content = _DECORATION.sub(lambda gone: "\n" * gone[0].count("\n"), row)
        cells: list[str] = []
        spans = {}
        for cell in re.split(r"(?<!\\)&", content):
            span, down = _SPAN.search(cell), _ROW_SPAN.search(cell)
            if down and re.fullmatch(r"-?\d{1,3}", down[1]):
                spans[len(cells)] = int(down[1])
            cells.append(_latex_text(_ROW_SPAN.sub("", _SPAN.sub("", cell))))
            cells += [""] * (int(span[1]) - 1 if span else 0)
        start = line + content[: len(content) - len(content.lstrip())].count("\n")
        yield _LatexRow(start, cells, spans, bool(_SPAN.search(content)))
        line += row.count("\n")


def _latex_text(cell: str) -> str:
    if re.fullmatch(r"[\w\s.,]*", cell):
        return " ".join(cell.split())
    cell = re.sub(r"_\s*(?=\{\s*(?:\\\w+\s*)?\\pm)", "", cell)
    cell = _POWER_OF_TEN.sub(r"e\1", cell)
    cell = re.sub(r"(?<=\d)(?=(?:[{}$]|\\[A-Za-z]+ *+)+\d)", _SEAM, cell)
    # Of the paper's own macros, one with an argument styles it, and one without is a name.
    cell = re.sub(
        r"\\(?:href\{[^}]*\}|(?!frac|sqrt|hat|bar|tilde|pm)[A-Za-z]{2,}(?=\{[^}]))", "", cell
    )
    try:
        text = LatexNodes2Text().latex_to_text(cell).strip()
    except (IndexError, KeyError, AttributeError):
        text = ""
    return _parted(" ".join((text or re.sub(r"[\\{}$]", "", cell)).split()))
