"""The numbers of a caption: each selects rows, counts what the table holds, or is in doubt."""

import re

from figloom.offline.chart import words
from figloom.offline.chart.columns import is_sequence, unit_of, words_of
from figloom.offline.chart.conditions import clause, number_in
from figloom.offline.chart.mentions import Mention
from figloom.offline.chart.request import Request
from figloom.offline.chart.words import COUNTS, Caption, stem, stems
from figloom.sources.tables.statistics import size_of

_ONE = r"(?:(?<![\w-])-)?\d+(?:,\d{3})*(?:\.\d+)?(?:e-?\d+)?(?:[kKMBT]\b| [mb]illion)?"
_NUMBERS = re.compile(
    rf"(?<![\w.-])(?:{_ONE}(?:(?:,? and |, | or | to | through "
    rf"| ?[–-]+ ?){_ONE})*|(?i:zero|single|one(?=-)|{'|'.join(COUNTS)})\b)"
)
_OPERATORS = {
    "<=": "at most|up to|until|through|no more than|within|first|≤|<=",
    ">=": "at least|since|≥|>=",
    "<": "under|below|before|(?:less|fewer|smaller|lower|younger|shorter|lighter) than|<",
    ">": "above|over|beyond|exceeding|(?:more|greater|larger|higher|older|longer|heavier) than|>",
    "after": "after",
    "from": "from|between",
    "last": "last|final|past",
    "?": "than|every|top|best|worst|bottom|about|around",
}
_TRAILING = {
    ">=": r"(?:and|or) (?:above|over|more|higher|greater|older|later|up|beyond)|onwards?",
    "<=": r"(?:and|or) (?:below|under|less|fewer|lower|younger|earlier)",
}


def bound_at(caption: Caption, start: int, end: int) -> str:
    """The comparison in the words before or after a number, which are then read."""
    for operator, said in _TRAILING.items():
        if found := re.match(
            rf"(?i)%?(?: ?[^\s,]+){{0,2}}? ({said})\b(?! \d)", caption.sentence[end:]
        ):
            caption.use(caption.inside(end + found.start(1), end + found.end()))
            return operator
    for operator, said in _OPERATORS.items():
        if found := re.search(rf"(?i)(?<!\w)(?:{said}) *$", caption.sentence[:start]):
            caption.use(caption.inside(*found.span()))
            return operator
    return "="


def read_numbers(request: Request) -> None:
    """Those that belong to no column stay unread."""
    caption = request.caption
    for found in _NUMBERS.finditer(caption.sentence):
        own = caption.inside(*found.span())
        if own and not own[0].used and _read(request, found):
            caption.use(own)
    _read_ends(request)


def _read(request: Request, found: re.Match[str]) -> bool:
    caption, columns = request.caption, request.columns
    left, right = caption.sentence[: found.start()], caption.sentence[found.end() :]
    mention, follows = _neighbour(request, found)
    digits = {"zero": "0", "one": "1", "single": "1"}.get(found[0].lower(), found[0])
    digits = digits.replace(" million", "M").replace(" billion", "B")
    said = [number.replace(",", "") for number in re.findall(_ONE, digits)]
    size = size_of(said[0]) if len(said) == 1 else None
    count = COUNTS.get(found[0].lower()) or (int(size) if size and size % 1 == 0 else None)
    united = _by_unit(request, right)
    is_year = columns.times and re.match(r"(?:19|20)\d\d\b", digits)
    if (
        mention
        and not follows
        and mention.column not in (united or (is_year and columns.keys) or [mention.column])
    ):
        mention = None
    column = mention.column if mention else _column_for(request, said, left, right)
    if not column or (not mention and found[0].isalpha() and found[0].lower() != "zero"):
        return False
    operator = bound_at(caption, found.start(), found.end())
    if operator == "=" and mention and not follows:  # It may stand on either side of the name.
        operator = bound_at(caption, mention.start, found.end())
    if mention and follows and count and _counts(request, mention, count, operator, left):
        return True
    if column not in columns.numbers + columns.dates or not (said or count):
        return False
    is_result = column in columns.results
    if not (request.is_claim and (is_result or operator == "after")):
        _select(request, column, operator, said or [str(count)], found, follows or not mention)
    is_point = len(said) <= 1 and operator in ("=", "after")
    is_trait = column in columns.measures and not columns.is_swept(column)
    is_filter = (is_result or is_trait) and len(request.measured) > 1
    if mention in request.mentions and (is_point or is_filter):
        request.mentions = [each for each in request.mentions if each is not mention]
    return True


def _neighbour(request: Request, found: re.Match[str]) -> tuple[Mention | None, bool]:
    """The column that is named beside a number, and whether its name follows the number."""
    text = request.caption.sentence
    comparing = "|".join(_OPERATORS.values())
    for mention in request.named:
        gap = text[mention.end : found.start()]
        is_near = re.fullmatch(rf"(?i) *(?:is |of |= ?)?(?:(?:{comparing}) ?)?", gap)
        if mention.column in request.columns.repeats and gap.strip(" ="):
            continue  # "Patients over 65" is not about their ids.
        is_counting = found[0].lower() in COUNTS or re.match(
            r" (?!onwards|and |or |for |in |by |across )(?:\w+ )?[a-z]{3,}s\b", text[found.end() :]
        )
        if (
            mention.start < found.start()
            and is_near
            and mention.column in request.columns.numbers
            and not is_counting
        ):
            return mention, False
    for mention in request.named:
        gap = text[found.end() : mention.start]
        if mention.start >= found.end() and re.fullmatch(
            r"%?[- ]?(?:(?:random|different|independent|training|environment) )?", gap
        ):
            return mention, True
    return None, False


def _counts(request: Request, mention: Mention, count: int, operator: str, left: str) -> bool:
    """Whether the number says how many there are, as in "three seeds" or "over 50 epochs"."""
    columns, column = request.columns, mention.column
    cells = columns.frame[column].dropna()
    if column in columns.times and column in columns.numbers:
        spans = (cells.nunique(), cells.max(), cells.max() + 1, cells.max() - cells.min())
        is_span = re.search(
            r"(?i)\b(?:over|across|during|for|of|through(?:out)?)(?: the| an?)? $", left
        )
        is_near = abs(count - cells.max()) <= cells.drop_duplicates().sort_values().diff().max()
        if is_span and count not in spans and not is_near:
            request.doubt(
                f'The caption speaks of {count}, but "{column}" runs to {cells.max():g}.',
                {"where": [f"{column}<={count}"]},
                {},
            )
        return bool(is_span)
    is_plural = request.caption.said(mention.words).endswith(("s", "mice"))
    if column in columns.numbers and column not in columns.repeats:
        return (
            is_plural
            and operator == "="
            and count == cells.nunique()
            and not (cells == count).any()
        )
    named = {cell for m in request.mentions if m.column == column for cell in m.cells}
    per_key = {
        int(columns.frame.groupby(key)[column].nunique().max())
        for key in columns.keys
        if key != column
    }
    fits = {cells.nunique(), len(named), cells.nunique() - len(named), *per_key}
    if count not in fits or operator in ("?", "<=", "last"):
        request.doubt(
            f'The caption speaks of {count}, but "{column}" has {cells.nunique()} values.'
        )
    return True


def _unit_in(text: str) -> str:
    found = re.match(r"[- ]?(°? ?[^\W\d]+(?:/\w+)?|%)", text)
    unit = stem(found[1].replace(" ", "")) if found else ""
    return "" if unit in words.FUNCTION_WORDS else unit


def _by_unit(request: Request, right: str) -> list[str]:
    """The columns that have the unit which follows a number, those that vary by design first."""
    columns, unit = request.columns, _unit_in(right)
    varied = [n for n in columns.numeric if columns.frame[n].nunique() > 1]
    fitting = [name for name in varied if unit and stems(unit)[:1] == stems(unit_of(name))[:1]]
    return sorted(fitting, key=lambda name: name not in columns.keys)


def _column_for(request: Request, said: list[str], left: str, right: str) -> str | None:
    """The column that a number belongs to by its unit, or else by its size."""
    columns = request.columns
    if not said:
        return None
    own = _unit_in(right)
    keys = [n for n in columns.keys if n in columns.numbers and columns.frame[n].nunique() > 1]
    if (united := _by_unit(request, right)) and not (request.is_claim and united[0] not in keys):
        return united[0]
    if re.fullmatch(r"(?:19|20)\d\d", said[0]) and (
        years := [n for n in keys if "year" in words_of(n)] + columns.dates
    ):
        return years[0]
    if own in words.TIME_UNITS:
        timed = [name for name in keys if name in columns.times]
        if timed and re.search(r"(?i)\b(?:over|across|during|for) (?:an? |the )?$", left):
            return None
        plain = [
            name
            for name in timed
            if not unit_of(name) and words_of(name) & {"time", "t", "timepoint", own}
        ]
        if timed and not plain:
            request.doubt(f'The caption counts in {own}s, and the table in "{timed[0]}".')
        return next(iter(plain), None)
    if own == "%":
        shares = [n for n in keys if columns.frame[n].isin([number_in(n, said[0]) / 100]).any()]
        if shares:
            return shares[0]
    if re.search(r"(?i)\b(?:aged|patients|participants|adults|respondents)(?: \w+){0,2} $", left):
        return next((name for name in columns.numeric if words_of(name) == {"age"}), None)
    # With a noun of its own, as in "8 GPUs", it is not of a column that happens to hold it.
    holding = [n for n in keys if own in ("", "%") and number_in(n, said[0]) in columns.levels(n)]
    return holding[0] if holding and not re.search(r"\bn ?= ?$", left) else None


def _select(
    request: Request, column: str, operator: str, said: list[str], found: re.Match[str], leads: bool
) -> None:
    columns, cells = request.columns, request.columns.frame[column].dropna()
    numbers = [number_in(column, each) for each in said]
    is_year = column in columns.dates or (words_of(column) == {"year"} and numbers[0] > 1800)
    is_range = len(numbers) == 2 and (
        operator == "from" or re.search(r"to|through|\d ?[–-]", found[0])
    )
    operator = ">" if is_year and operator == "after" else operator
    if column in columns.dates:
        is_plain_range = is_range and operator not in ("?", "last")
        _select_years(request, column, "range" if is_plain_range else operator, numbers, found[0])
        return
    is_of_parameters = "parameter" in words_of(column) and not unit_of(column)
    if request.caption.sentence[found.end() :].startswith("%") and cells.max() <= 1:
        numbers = [number / 100 for number in numbers]
    elif said[0][-1] in "MB" and is_of_parameters and cells.max() < 1e5:
        numbers = [number / 1e6 for number in numbers]  # They are often counted in millions.
    if is_range:
        if numbers[0] > cells.min() or numbers[1] < cells.max():
            request.ask(
                where=[clause(column, ">=", numbers[:1]), clause(column, "<=", numbers[1:])]
            )
    elif (
        operator in ("=", "after")
        and (leads or operator == "=")
        and all(cells.isin([n]).any() for n in numbers)
        and column in columns.keys + columns.repeats
    ):
        request.caption.take("only")
        request.ask(where=[clause(column, "=", numbers)])
        request.keys += [column] * (len(numbers) > 1)
    elif operator == "last" and column in columns.times:
        request.ask(where=[clause(column, ">", [cells.max() - numbers[0]])])
    elif operator in ("<", "<=", ">", ">=", "from") and len(numbers) == 1:
        is_from_zero = (
            cells.min() == 0 and "first" in request.caption.sentence[: found.start()][-7:].lower()
        )
        if is_from_zero and cells.nunique() == cells.max() + 1:
            operator = "<"
        request.caption.take("only")
        request.ask(where=[clause(column, operator.replace("from", ">="), numbers)])
    else:
        readings = [{"where": [clause(column, op, numbers[:1])]} for op in ("=", ">", "<=")]
        request.doubt(f'It is open what "{found[0]}" says about "{column}".', {}, *readings)


def _select_years(
    request: Request, column: str, operator: str, numbers: list[float], said: str
) -> None:
    years = request.columns.frame[column].dropna().str[:4].astype(int)
    tests = {"<": years.lt, "<=": years.le, ">": years.gt, ">=": years.ge, "from": years.ge}
    kept = tests[operator](numbers[0]) if operator in tests else years.isin(numbers)
    kept = years.between(numbers[0], numbers[1]) if operator == "range" else kept
    if not kept.any() or operator in ("?", "last"):
        request.doubt(f'It is open what "{said}" says about "{column}".')
    elif not kept.all():
        request.ask(where=[clause(column, "=", (f"{y}*" for y in years[kept].unique()))])


def _read_ends(request: Request) -> None:
    """Such as "final accuracy" or "at the first epoch"."""
    caption, columns = request.caption, request.columns
    times = [name for name in columns.times if name in columns.numbers + columns.dates]
    end = caption.take(
        r"final|last|latest|first(?! \d)|initial|(?:at the )?end of(?: training)?"
        r"|after training|at convergence|at baseline"
    )
    if not end or not times:
        if end and is_sequence(columns.measures):
            ends = [columns.measures[0 if end[0].lower() in ("first", "initial") else -1]]
            request.doubt(f'It is open what "{end[0]}" refers to.', {"y": ends}, {})
        return
    named = [m for m in request.named if m.column in times and 0 <= m.start - end.end() <= 14]
    column = named[0].column if named else times[0]
    request.mentions = [mention for mention in request.mentions if mention not in named]
    after = caption.sentence[end.end() :]
    is_of_a_value = not end.start() or any(0 <= m.start - end.end() <= 12 for m in request.measured)
    is_first = end[0].lower() in ("first", "initial", "at baseline")
    only = {"where": [clause(column, "=", columns.levels(column)[:1] if is_first else ["last"])]}
    is_of_a_time = named or " " in end[0] or re.match(r" (?:checkpoint|step|epoch|time)", after)
    if request.is_curve:
        is_clear = is_of_a_value and not any(m.column in times for m in request.named)
    else:
        is_clear = bool(is_of_a_value or is_of_a_time) and all(
            m.column != column for m in request.named
        )
    if is_clear:
        request.ask(**only)
    else:
        request.doubt(f'It is open what "{end[0]}" refers to.', only, {})
