"""The statistics that a caption names: each is computed, already in the table, or in doubt."""

import re

from figloom.core.chart import Aggregate
from figloom.offline.chart import words
from figloom.offline.chart.columns import lower_is_better, unit_of, words_of
from figloom.offline.chart.conditions import clause
from figloom.offline.chart.request import Request

_ERRORS = {
    "none": r"(?:no|without) error[- ]?(?:bars?|bands?)",
    "ci95": (
        r"(?:(?P<level>\d\d(?:\.\d)?) ?% )?(?P<boot>bootstrap\w* )?(?:(?:confidence"
        r"|credible) (?:intervals?|bands?)|(?-i:CIs?)|c\.i)|95 ?% (?:intervals?|ci)"
    ),
    "sem": (
        r"standard errors?(?: of the mean)?|s\.?e\.?m|std\.? ?err(?:or)?"
        r"|(?<=± )s\.?e|(?<=±)s\.?e|(?<=with )SE"
    ),
    "std": r"standard deviations?|std(?:\.? ?dev)?|stdev|s\.?d",
    "iqr": r"inter-?quartile ranges?|IQR",
    "range": (
        r"min(?:imum)?(?:[-–/]| and | to )max(?:imum)?(?= range| (?:over|across) |\)|\."
        r"|$)(?: range)?|(?<=show the )range|(?<=with )range|(?<=and )range"
    ),
}
_AGGREGATES: dict[Aggregate, str] = {
    "median": "medians?",
    "sum": "totals?|sum(?:med)?",
    "max": "max(?:imum)?|peak|highest|best",
    "min": "min(?:imum)?|lowest|worst",
    "mean": "means?|averaged?|avg|pooled",
}
_OF_MEDIANS = (
    r"(?:are|show|shows|denote|report) (?:the )?medians?|(?<=\()medians?"
    r"|medians? (?:over|across|of \w+ (?:runs|seeds)|and|with|±)"
)
_COUNTS = {"count", "n", "number", "frequency", "total"}
_ROWS = words.SUBJECTS | words.stem_set("row record entry observation response answer occurrence")


def read_errors(request: Request) -> None:
    """Wherever it stands, what the caption says of the error bars must be true of them."""
    caption = request.caption
    said = {
        kind: m for kind, pattern in _ERRORS.items() if (m := caption.take(pattern, anywhere=True))
    }
    bars = caption.take(r"error[- ]?(?:bars?|bands?)", anywhere=True)
    if not said:
        request.wants_errors = bool(bars)
        return
    kind, found = next(iter(said.items()))
    before = caption.text[: found.start()].lower()
    request.ask(error=kind)
    level = found.groupdict().get("level") or "95"
    has_bounds = any("low" in spreads for spreads in request.columns.spreads.values())
    if len(said) > 1:
        request.doubt(
            "The caption names more than one kind of error.", *({"error": k} for k in said)
        )
    elif (
        level != "95" or found.groupdict().get("boot") or "credible" in found[0]
    ) and not has_bounds:
        request.doubt(f'figloom computes no "{found[0]}", only a 95% interval from Student\'s t.')
    elif re.search(
        r"(?:\b(?:[2-9]|two|three|twice(?: the)?|1\.96) ?[×x]?|\b(?:no|not|without)) $", before
    ):
        request.not_understood(f"{before.split()[-1]} {found[0]}", {}, {"error": "none"})
    elif not before.strip() and re.match(r" (?:of|in) ", caption.text[found.end() :]):
        spreads = [s[kind] for s in request.columns.spreads.values() if kind in s]
        request.doubt(
            f"The caption may ask for the {found[0].lower()} itself, or as error bars.",
            *({"y": [name], "error": None} for name in spreads[:2]),
            {},
        )
    caption.take(r"(?<=± )(?:1|one)|(?<=±)1|1(?= s)")


def read_counting(request: Request) -> None:
    """Such as "number of rows by site" and "percentage of yes answers by group"."""
    caption, columns = request.caption, request.columns
    if any(
        m.column in columns.results and not _is_binary(request, m.column) for m in request.named
    ):
        return
    if share := caption.find(rf"(?:{words.SHARES}) (?:of|with|who|that)|rate|proportion|percent"):
        _read_share(request, share)
    elif request.spec.kind != "histogram" and (
        said := caption.find(r"(?:number|counts?|frequency) of|how many|counts?")
    ):
        _read_count(request, said)


def _read_count(request: Request, said: re.Match[str]) -> None:
    """Rows are counted only if no column could hold the count already."""
    columns, frame = request.columns, request.columns.frame
    noun = next((word for word in request.caption.words if word.start > said.end()), None)
    counted = [m for m in request.named if noun in m.words]
    if any(m.column in columns.numbers and m.column not in columns.repeats for m in counted):
        return
    own = counted if "of" in said[0] else []
    tallies = [n for n in columns.results if (frame[n].dropna() % 1 == 0).all()]
    counts = [n for n in columns.numbers if words_of(n) & _COUNTS and n not in columns.keys]
    if set(counts) & set(tallies):
        return
    if counts:
        cause = f'"{said[0]}" may count rows, or add up the column "{counts[0]}".'
        request.doubt(cause, {"y": counts[:1], "aggregate": "sum"}, {"aggregate": "count"})
    elif tallies and not own and not (noun and noun.stem in _ROWS):
        has_key = any(m.column in columns.keys for m in request.named)
        if has_key and frame.duplicated(columns.keys).mean() > 0.5:
            sums = ({"y": [name], "aggregate": "sum"} for name in tallies[:2])
            cause = f'"{said[0]}" may count rows, or add up a column.'
            request.doubt(cause, {"aggregate": "count"}, *sums)
    else:
        request.caption.take(re.escape(said[0]))
        request.ask(aggregate="count")
        request.mentions = [m for m in request.mentions if m not in own or len(request.named) == 1]
        if own and own[0].column in columns.repeats and not frame[own[0].column].is_unique:
            request.doubt(
                f'Some values of "{own[0].column}" have several rows, and figloom counts rows.'
            )


def _is_binary(request: Request, column: str) -> bool:
    return set(request.columns.frame[column].dropna().unique()[:3].tolist()) == {0, 1}


def _read_share(request: Request, said: re.Match[str]) -> None:
    columns = request.columns
    near = [m for m in request.mentions if not m.aside and -12 < m.start - said.start() < 45]
    has_measure = any(not _is_binary(request, n) for n in columns.results)
    for mention in near:
        if re.search(
            r"\b(?:by|per|each|across|in|for|on) (?:the )?$",
            request.before(mention),
        ):
            break
        levels = columns.levels(mention.column)
        yes = [level for level in levels if str(level).lower() in ("yes", "y", "true", "1", "1.0")]
        cells = mention.cells or (yes if len(levels) == 2 else [])
        is_raw = columns.frame.duplicated(columns.keys or None).any()
        if cells and (is_raw or not has_measure):
            request.caption.take(re.escape(said[0]))
            kept = [
                text for text in request.spec.where if not text.startswith(f"{mention.column}=")
            ]
            request.spec = request.spec.changed(
                where=kept, aggregate="share", y=[clause(mention.column, "=", cells)]
            )
            request.mentions = [m for m in request.mentions if m.column != mention.column]
            request.keys = [key for key in request.keys if key != mention.column]
            return


def read_aggregate(request: Request) -> None:
    caption, columns, spec = request.caption, request.columns, request.spec
    if spec.aggregate:
        return
    said = (
        {} if request.is_claim else {k: m for k, p in _AGGREGATES.items() if (m := caption.take(p))}
    )
    if not said:
        if caption.find(_OF_MEDIANS, anywhere=True) and spec.kind != "box":
            request.over = []
            request.ask(aggregate="median")
        return
    kind, found = next(iter(said.items()))
    found = caption.take(rf"(?:{_AGGREGATES[kind]})(?= over| across)") or found
    if found[0].lower() in ("best", "worst"):
        lower = lower_is_better(spec.y[0])
        kind = "min" if bool(lower) == (found[0].lower() == "best") else "max"
        if lower is None:
            request.doubt(
                f'It is open which "{spec.y[0]}" is the {found[0]}.',
                {"aggregate": "max"},
                {"aggregate": "min"},
            )
    following = [m for m in request.named if 0 <= m.start - found.end() <= 12]
    is_of_rows = (
        following
        and following[0].column not in spec.y
        and following[0].column not in columns.repeats + columns.times
    )
    if len(said) > 1 or (kind in ("min", "max") and is_of_rows):
        request.doubt(
            f'It is open what "{found[0]}" applies to.',
            *({"aggregate": each} for each in said),
            {"aggregate": None},
        )
    request.ask(aggregate=kind)
    if kind in ("min", "max") and following and following[0].column in columns.times:
        request.keys = [key for key in request.keys if key != following[0].column]
    _read_over(request, found)


def _read_over(request: Request, found: re.Match[str]) -> None:
    """What is merged: what follows "averaged over", or else all that is not named."""
    caption, columns, spec = request.caption, request.columns, request.spec
    rest = caption.sentence[found.end() :]
    over = re.search(
        r"\b(?:over|across|of(?= (?:\d+|three|five|ten) )) (?:(?!by "
        r"|for |per |on |at )[\w-]+ ){0,3}",
        rest,
    )
    start = found.end() + (over.start() if over else len(rest))
    after = [m for m in request.named if over and start < m.start <= found.end() + over.end()]
    merged = [m.column for m in after if m.column not in spec.y]
    is_of_a_value = any(found.end() <= m.start < start for m in request.named if m.column in spec.y)
    is_direct = over and found.start() > 0 and not is_of_a_value
    others = [key for key in request.keys if key not in merged]
    is_over_repeats = any(m.column in columns.repeats for m in request.named) or re.search(
        r"(?i)\b(?:seeds|runs|trials|folds|replicates)\b", caption.text
    )
    if is_direct and (apart := [name for name in merged if name not in columns.repeats]):
        request.keys, request.over = others, apart
        request.spec = request.spec.changed(x=None) if request.spec.x in apart else request.spec
    elif (
        merged
        and others
        and not is_over_repeats
        and merged[0] not in columns.numbers + columns.times
    ):
        cause = (
            f'"{found[0]} … {over[0].split()[0] if over else ""} {merged[0]}" may '
            "merge its values, or show each."
        )
        request.doubt(cause, {"x": others[0], "by": others[1:3], "merged": merged}, {})
    elif request.spec.aggregate in ("mean", "median") and (
        is_over_repeats
        or (found.start() > 0 and "," in caption.sentence[: found.start()])
        or (
            columns.repeats
            and (request.is_curve or request.spec.error or set(request.keys) & set(columns.times))
        )
    ):
        request.over = []
    if len(spec.y) > 1 and not is_over_repeats:
        is_across = is_direct or (over and not after and not request.is_curve)
        _check_across_columns(request, found[0].lower(), bool(is_across))


def _check_across_columns(request: Request, statistic: str, is_said: bool) -> None:
    """With no rows to merge, a statistic of several columns may be meant to merge those."""
    columns, spec = request.columns, request.spec
    is_ordered = set(request.keys + columns.times) & set(columns.numbers + columns.times)
    if is_ordered or columns.frame.duplicated(columns.keys or None).any():
        return
    is_named = any(m.column in spec.y for m in request.named)
    is_unlike = len({frozenset(words_of(y) & words.QUANTITIES) for y in spec.y}) > 1
    if is_said or not (is_named or is_unlike or (request.is_curve and spec.aggregate == "mean")):
        cause = f"figloom takes no {statistic} across columns. It can draw each."
        request.doubt(cause, {"aggregate": None})


def read_percent(request: Request) -> None:
    caption, columns = request.caption, request.columns
    values = [name for name in request.spec.y if name in columns.numbers]
    is_said = re.search(r"(?i)\(%\)|\bin (?:%|percent)|^percent", caption.text[: caption.end + 1])
    is_percent = all("%" in unit_of(name) or words_of(name) & {"%", "percent"} for name in values)
    cells = columns.frame[values].stack()
    if is_said and not is_percent and cells.min() >= 0 and cells.max() <= 1:
        request.ask(percent=True)
