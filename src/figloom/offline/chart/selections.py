"""The rows that a caption picks by naming their cells."""

import re
import unicodedata

from figloom.offline.chart import words
from figloom.offline.chart.columns import words_of
from figloom.offline.chart.conditions import clause
from figloom.offline.chart.mentions import Mention
from figloom.offline.chart.numbers import bound_at
from figloom.offline.chart.request import Request

_FILLER = r"(?:the (?:\w{4,} )??|all |any |both )?(?:\w+ )??"
_EXCLUDING = re.compile(
    r"\b(?:(?:exclud|omitt|ignor|dropp|remov)ing|not (?:including|counting|showing)|leaving out|"
    r"without|except(?: for| on)?|other than|(?:apart|aside) from|outside(?: of)?"
    rf"|besides|but(?: not)?|excl\.?) {_FILLER}$"
    r"|\bnon-$"
)
_EXCLUDED = re.compile(
    r" (?:\w+ )?(?:is |are |was |were )?(?:excluded|omitted|removed|left out|not shown)\b"
)
_COMPARED = re.compile(
    r"\b(?:compared (?:with|to)|(?:and|or|vs\.?|versus) without|without and with|than"
    r"|against|vs\.?|versus|unlike|before and after|relative to|normali[sz]ed to) (?:the )?$"
)
_SINGLING = re.compile(
    r"\b(?:only|restricted to|(?:results|data|values|shown|reported|evaluated|measured)"
    r" (?:are |is )?(?:on|for|from|in|at)) (?:\w+ ){0,2}$"
)
OTHERS = (
    r"baselines|others?|the rest|competi\w+|alternatives|prior|previous"
    r"|existing|state[- ]of[- ]the[- ]art"
)


def read_cells(request: Request) -> None:
    said = [mention for mention in request.mentions if mention.cells]
    for column in dict.fromkeys(mention.column for mention in said):
        own = [mention for mention in said if mention.column == column]
        _read_names(request, column, [m for m in own if not m.aside])
        _check_asides(request, column, [m for m in own if m.aside])
    for mention in said:
        twins = [m for m in said if m.words == mention.words and not m.aside]
        if len(twins) > 1 and mention is twins[0]:
            cause = f'"{request.caption.said(mention.words)}" is in more than one column.'
            clauses = [clause(m.column, "=", m.cells) for m in twins]
            request.spec = request.spec.changed(
                where=[c for c in request.spec.where if c not in clauses]
            )
            request.doubt(cause, *({"where": [each]} for each in clauses), {})


def _cells(mentions: list[Mention]) -> list[str]:
    return list(dict.fromkeys(cell for mention in mentions for cell in mention.cells))


def _excluded(request: Request, names: list[Mention]) -> list[Mention]:
    """Those in a list that begins with "without" or ends in "omitted"."""
    caption = request.caption
    lists: list[list[Mention]] = []
    for name in names:
        between = caption.text[lists[-1][-1].end : name.start] if lists else ""
        if re.fullmatch(r"(?:,|,? and|,? n?or) (?:the )?", between):
            lists[-1].append(name)
        else:
            lists.append([name])
    found = []
    for each in lists:
        before, after = request.before(each[0]), request.after(each[-1])
        if (_EXCLUDING.search(before) and not _COMPARED.search(before)) or _EXCLUDED.match(after):
            found += each
    return found


def _read_names(request: Request, column: str, names: list[Mention]) -> None:
    caption = request.caption
    if dropped := _excluded(request, names):
        for name in dropped:
            start, end = name.start, name.end
            if said := _EXCLUDING.search(caption.sentence[:start].lower()):
                caption.use(caption.inside(*said.span()))
            if said := _EXCLUDED.match(caption.sentence, end):
                caption.use(caption.inside(*said.span()))
        request.ask(where=[clause(column, "!=", _cells(dropped))])
    if not (names := [name for name in names if name not in dropped]):
        return
    levels = request.columns.levels(column)
    is_ordered = column in request.columns.times + request.columns.sizes
    cells = (is_ordered and span(request, list(map(str, levels)), names)) or _cells(names)
    only: dict[str, object] = {"where": [clause(column, "=", cells)]}
    before = request.before(names[0])
    if len(cells) > 1:
        request.keys.append(column)
    if all(
        any(str(level) == c or (c[-1] == "*" and str(level).startswith(c[:-1])) for c in cells)
        for level in levels
    ) and len(cells) == len(levels):
        return
    is_testbed = words_of(column) & (words.TESTBEDS | {"split", "metric"})
    if (
        (not is_testbed and (caption.take(OTHERS) or caption.find(r"highlight\w*|bold")))
        or re.search(r"\b(?:including|such as|e\.g\.,?|(?:effects?|impact|influence) of) $", before)
        or (len(names) == 1 and not is_testbed and _COMPARED.search(before))
    ):
        request.keys.append(column)
    elif request.is_claim and is_testbed:
        remarked = caption.said(names[0].words)
        request.doubt(
            f'"{remarked}" may be what the caption remarks on, or all that is to be drawn.',
            {},
            only,
        )
    elif request.is_claim:
        request.keys.append(column)
    else:
        caption.take("only|alone")
        request.ask(**only)


def span(request: Request, levels: list[str], names: list[Mention]) -> list[str]:
    """As in "from March to June" and "since 2018", among cells or columns that have an order."""
    caption = request.caption
    said = [name.cells[0] if name.cells else name.column for name in names]
    if not set(said) <= set(levels) or len(said) > 2:
        return []
    first, last = levels.index(said[0]), levels.index(said[-1])
    operator = bound_at(caption, names[0].start, names[-1].end)
    between = caption.text[names[0].end : names[-1].start].strip()
    if between in ("to", "through", "until", "-", "--", "–") or (
        between == "and" and operator == "from"
    ):
        return levels[first : last + 1] or levels[first:] + levels[: last + 1]
    operator = ">" if operator == "after" and re.fullmatch(r"\d{4}", said[0]) else operator
    if (
        len(said) > 1
        or operator == "="
        or (operator == "after" and said[0][-1].isalpha() and said[0][0].isdigit())
    ):
        return []
    if operator == ">" and first == len(levels) - 1:  # As in "over 24 h".
        return levels
    spans = {"<": levels[:first], "<=": levels[: first + 1], ">": levels[first + 1 :]}
    spans |= {">=": levels[first:], "from": levels[first:]}
    if not spans.get(operator) or request.before(names[0]).endswith("over "):
        request.doubt(f'It is open what the caption says of "{said[0]}".')
    return spans.get(operator, [])


def _check_asides(request: Request, column: str, names: list[Mention]) -> None:
    """What stands in brackets or a later sentence selects nothing, but must not be belied."""
    caption = request.caption
    if dropped := _excluded(request, names):
        cause = f'Outside its first sentence, the caption leaves out "{_cells(dropped)[0]}".'
        request.doubt(cause, {"where": [clause(column, "!=", _cells(dropped))]}, {})
    own = [mention for mention in request.mentions if mention.column == column]
    is_picked = any(text.startswith(column) for text in request.spec.where)
    if not names or is_picked or len(_cells(own)) >= len(request.columns.levels(column)):
        return
    only: dict[str, object] = {"where": [clause(column, "=", _cells(names))]}
    before, after = request.before(names[0]), request.after(names[-1])
    is_bracketed = names[0].start < caption.end and not words_of(column) & words.RIVALS
    if is_bracketed and own == names and before.endswith("(") and re.match(r"(?: \w+)?\)", after):
        caption.take("only", anywhere=True)
        request.ask(**only)
    elif is_bracketed or re.match(r" (?:\w+ )?only\b", after) or _SINGLING.search(before):
        cause = f'Outside its first sentence, the caption singles out "{names[0].cells[0]}".'
        request.doubt(cause, only, {})


def check_spellings(request: Request) -> None:
    """`News` and `news.` may be one thing, typed twice."""
    columns = request.columns
    for name in (name for name in columns.text if name in columns.keys):
        seen: dict[str, str] = {}
        cells = columns.frame[name].dropna().unique()
        for cell in map(str, cells if len(cells) <= 50 else ()):
            key = unicodedata.normalize("NFKC", cell).casefold().rstrip(".")
            if len(key) > 2 and seen.setdefault(key, cell) != cell:
                request.doubt(
                    f'"{name}" has both "{seen[key]}" and "{cell}". If they are one, spell them '
                    "alike in the table. They can be drawn apart."
                )
                return
