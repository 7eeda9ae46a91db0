"""The last stage: the finished chart is held against every word of its caption."""

import re

from figloom.offline.chart import phrases, room, words
from figloom.offline.chart.chart import Chart
from figloom.offline.chart.columns import is_sequence, unit_of, words_of
from figloom.offline.chart.conditions import clause
from figloom.offline.chart.request import Request
from figloom.offline.chart.words import stems

_NEVER_DRAWN = (
    r"dash(?:ed|es)|dotted|hatched|arrow(?:head)?s?|asterisks?|stars|insets?|highlight\w*|in bold"
    r"|(?:left|right|second\w*|dual|twin|two|broken|reversed|inverted)(?:-hand)? (?:y[- ])?ax[ie]s"
    r"|(?:horizontal|vertical|reference|diagonal|identity|trend|regression|thin|faint) ?lines?"
    r"|lines? (?:marks?|at|of)|fit(?:ted|s)?|pareto|jitter\w*|overlaid|diverging|notche[ds]"
    r"|(?:open|filled|hollow) \w+s|triangles|squares|diamonds|(?:point|marker|bubble) (?:size|area)"
    r"|(?:(?<=\()|(?<=in )|(?<=, )|(?<=; )|(?<=\. ))(?:red|blue|green|orange|gr[ae]y|black|purple)"
)
_OF_A_CHANGE = (
    r"differences?(?! (?:between|among|across|in .* (?:between|among|across)) \w+s\b)|improvements?"
    r"|gains?|reductions?|increase|decrease|drop|(?<!fold[- ])changes?|gaps?|delta|Δ|cumulative"
    r"|net|combined|growth rate|ranks?"
)
_RESCALED = (
    r"relative|normali[sz]ed|standardi[sz]ed|smooth\w*|(?:moving|rolling|running) \w+|z-scored?s?"
    r"|log(?:2|10)?[- ]transformed|binned|per capita|(?:as an? )(?:percentage|fraction)"
)
_OF_A_RATIO = (
    r"ratios?|speed-?ups?|fold(?:[- ]changes?)?|variance|variability|variation coefficient"
    r"|geometric|harmonic|weighted|percentiles?|qua[nr]tiles?|log(?:2|10)?|residuals?|retention"
    r"|inverse|p9\d|mode|slope|(?:linear )?regression(?! task| model)"
)
_WORKED_OUT = words.stem_set(
    "delta diff difference change gain ratio relative normalised fold speedup improvement fc"
)
_LEAVING_OUT = (
    r"only|except|(?:exclud|omitt|ignor|remov|dropp|discard|filter|restrict|truncat)(?:ing|ed)"
    r"|(?:leaving|left) out|not (?:shown|included|plotted)"
)
LOGIC = (
    r"not?|never|neither|nor|without|w/o|other than|(?:apart|aside) from|minus|plus"
    r"|besides|outside|lacking|instead of|unless|\w+n't|不含|除了?"
)
_COMPARING = (
    r"(?:before|since|until|above|below|beyond|onwards?|than|up to|top|bottom|best|worst|most|least"
    r"|(?!interest|harvest|forest)\w{3,}(?<![vgrqu])est|(?:larg|young|long|strong|bigg)est)(?!-)"
    r"|[<>≤≥]|(?:over|under|within)(?= \d+ *(?:[,.%]|$| (?:by|in|for|and)))"
)
_DAYS = {"hourly": 0, "daily": 1, "weekly": 7, "monthly": 30, "quarterly": 91, "annual": 365}


def check(request: Request, chart: Chart) -> None:
    """Adds a doubt for whatever the caption says that is neither drawn nor harmless."""
    _check_drawing(request, chart)
    _check_columns(request, chart)
    _check_asides(request, chart)
    _check_period(request, chart)
    if not request.is_claim:
        _check_arithmetic(request, chart)
    # A claim tells what is to be seen in the whole chart, and its comparisons pick no rows.
    if unread := request.caption.take(LOGIC if request.is_claim else f"{LOGIC}|{_COMPARING}"):
        request.not_understood(unread[0])
    phrases.check_leftovers(request, chart)


def _check_drawing(request: Request, chart: Chart) -> None:
    """Wherever it stands, a word for a part of the drawing must have that part."""
    kind, is_bar = chart.kind, chart.kind == "bar" and not chart.dots
    has_errors = chart.has_errors or kind == "box"
    has_rows = kind == "scatter" or (kind != "box" and not chart.source.aggregate)
    shown = {
        _NEVER_DRAWN: False,
        r"(?:shad(?:ed|ing)|ribbons?|(?<!frequency )bands)(?: \w+)?": has_errors
        and kind == "line"
        and not chart.is_sparse,
        r"whiskers?": has_errors,
        r"individual(?: data)? \w+|raw (?:data|values)": has_rows,
        rf"each (?:{'|'.join(sorted(words.SUBJECTS))})": has_rows or kind == "box",
        r"(?<!time )(?<!percentage )(?:points|dots|circles|markers|symbols|each (?:point|dot))": (
            kind in ("scatter", "line") or chart.dots
        ),
        r"(?<!cell )(?:lines|(?:each|one|solid) line)|curves?": kind in ("line", "box"),
        r"bars|each bar": is_bar or kind == "histogram" or has_errors,
        r"box(?:es| ?plots?)": kind == "box",
        r"100 ?%(?= stacked)": _adds_up(request, chart),
        r"panels?|subplots?|facet\w*|(?<=\()(?:left|right|top|bottom)(?=\))": bool(
            chart.facet or len(chart.panels) > 1
        ),
        r"labell?ed|annotated|printed|(?:numbers|values|labels) (?:above|on|in|next to)": bool(
            chart.point_names or kind == "heatmap" or (is_bar and len(chart.series) == 1)
        ),
        r"(?:ax[ie]s )?(?:start|begin)(?:s|ing)? (?:at|from) (?:zero|0)": is_bar,
        r"ax[ie]s (?:start|begin|range|run|span|is|are|limit)\w*": False,
        r"medians?": kind == "box" or chart.source.aggregate in (None, "median"),
        r"trade-?offs?|correlat\w+": len(chart.values) > 1
        or chart.x in request.columns.numbers
        or request.is_claim,
    }
    for pattern, is_shown in shown.items():
        while said := request.caption.take(pattern, anywhere=True):
            if not is_shown:
                request.not_shown(said[0])
    if request.spec.kind == "stacked" and not chart.stacked:
        request.doubt("The caption asks for stacked bars, but names only one series.")


def _check_columns(request: Request, chart: Chart) -> None:
    """Each column has the part that the caption gives it."""
    caption, columns, spec = request.caption, request.columns, chart.spec
    upright = [chart.x or ""], chart.values
    along_x, along_y = upright[::-1] if room.is_horizontal(chart) else upright
    parts = {
        r"colou?r(?:s|ed|-coded)? (?:by|indicates?|denotes?|shows?|encodes?|represents?)": (
            chart.values if chart.kind == "heatmap" else [chart.hue or "", *chart.values[1:]]
        ),
        r"(?:panels?|subplots?) (?:per|for each|show)|facett?ed by": [chart.facet or ""],
        r"x[- ]axis(?::| shows)": along_x,
        r"y[- ]axis(?::| shows)": along_y,
    }
    for pattern, given in parts.items():
        said = re.search(rf"(?i)\b(?:{pattern})((?: [\w-]+){{1,3}})", caption.text)
        meant = [n for n in columns.frame if said and words_of(str(n)) & set(stems(said[1]))]
        if said and meant and not {*meant} & {*given, chart.x if chart.transposed else ""}:
            request.not_shown(said[0])
    said = re.search(r"(?i)\b(?:vs|versus|against)\b", caption.sentence)
    if (
        said
        and len(chart.panels) > 1
        and not request.spec.x
        and chart.kind != "line"
        and not any(m.cells for m in request.mentions)
    ):
        pair = {"x": chart.values[-1], "y": chart.values[:1], "kind": "scatter"}
        request.doubt(f'It is open what "{said[0]}" compares.', pair, {})
    used = [*chart.keys, *chart.values, chart.point_names, spec.sort_by, *(request.over or [])]
    used += columns.repeats + columns.measures * is_sequence(columns.measures)
    for name in (m.column for m in request.named if m.column not in used):
        is_each = chart.kind in ("scatter", "box", "histogram") and name in columns.keys
        is_each &= name in columns.times or chart.rows[name].nunique() > len(chart.rows) / 3
        is_error = name in columns.numbers and name not in columns.numeric
        is_fixed = name not in chart.rows or chart.rows[name].nunique() < 2 or chart.source.last
        if not (is_each or is_error or is_fixed or spec.aggregate or name in chart.source.where):
            request.doubt(f'The caption names "{name}", which the chart would not show.')


def _check_asides(request: Request, chart: Chart) -> None:
    """Brackets and later sentences may tell of anything, except of other rows than are drawn."""
    caption = request.caption
    for part in caption.asides():
        _check_merging(request, chart, part)
        if not re.search(r"(?i)^[(\[]|\b(?:shown?|plotted|data|results|values|measured)\b", part):
            continue
        told = set(stems(part))
        numbers = [float(n) for n in re.findall(r"(?<![\w.])(?<!n = )(?<!n=)\d+(?:\.\d+)?", part)]
        for name, levels in phrases.numbered(request, chart).items():
            own = [n for n in numbers if levels[0] <= n <= levels[-1]]
            is_named = told & set(stems(name or chart.values[0])) - {"%"} or levels[0] > 1800
            is_whole = levels[-1] in own and (levels[0] in own or told & {"over", "for"})
            if own and is_named and not is_whole:
                bounds = [clause(name, ">=", own[:1]), clause(name, "<=", own[-1:])]
                request.doubt(
                    f"Outside its first sentence, the caption singles out {own[0]:g}.",
                    *[{"where": bounds}] * (name in request.columns.numbers),
                    {},
                )
    if said := caption.take(_LEAVING_OUT, anywhere=True):
        request.not_understood(said[0])


def _check_merging(request: Request, chart: Chart, aside: str) -> None:
    said = re.search(
        r"(?i)\b(?:mean|averaged?|pooled|summed) (?:over|across)((?: \w+){1,3})", aside
    )
    for key in (key for key in chart.keys if said and words_of(key) <= set(stems(said[1]))):
        rest = [other for other in chart.keys if other != key]
        mean = {"x": next(iter(rest), None), "by": rest[1:], "aggregate": "mean", "merged": [key]}
        request.doubt(f'Outside its first sentence, the caption merges "{key}".', mean, {})


def _check_period(request: Request, chart: Chart) -> None:
    """ "Monthly" is true of rows that lie a month apart and are drawn as they are."""
    said, columns = request.caption.take("|".join([*_DAYS, "yearly"])), request.columns
    if not said or not columns.times:
        return
    name, days = columns.times[0], _DAYS.get(said[0].lower(), 365)
    if name in columns.dates:
        step = chart.rows[name].str[:10].astype("datetime64[s]").drop_duplicates().sort_values()
        fits = abs(step.diff().dt.days.median() - days) <= days / 5 or not days
    else:
        units = dict(zip(stems("hour day week month quarter year"), _DAYS.values(), strict=True))
        fits = all(units.get(word, days) == days for word in words_of(name))
    if not fits and not any(words_of(key) & {"year", "month"} for key in chart.keys if key != name):
        request.doubt(f'The caption says "{said[0]}", but the rows go by another "{name}".')


def _adds_up(request: Request, chart: Chart) -> bool:
    """Whether the numbers are shares of a whole already, along a row or within a category."""
    frame, values = request.columns.frame, chart.spec.y
    if not values or values[0] not in request.columns.numbers:
        return chart.spec.aggregate == "share"
    sums = [frame[request.columns.measures].sum(axis=1), frame[values[:1]].sum()]
    sums += [frame.groupby(key)[values[0]].sum() for key in chart.keys]
    return any((each / whole).between(0.98, 1.02).all() for each in sums for whole in (1, 100))


def _check_arithmetic(request: Request, chart: Chart) -> None:
    """A word of arithmetic is harmless only if the table may hold its result already."""
    caption, columns = request.caption, request.columns
    values = [name for name in chart.spec.y if name in columns.numbers]
    own = {word for name in values for word in (*words_of(name), *stems(unit_of(name)))}
    if not values or own & _WORKED_OUT:
        return
    cells = columns.frame[values].stack()
    is_counted = (cells % 1 == 0).all()
    is_nameless = all(words_of(name) <= words.VAGUE for name in values) or (
        len(values) > 1 and not own & words.QUANTITIES and not any(map(unit_of, values))
    )
    is_against = caption.find("relative to|normali[sz]ed (?:to|by)", anywhere=True) or (
        re.search(r"(?i)\b(?:over|from|vs\.?|between) ", caption.sentence)
        and any(m.cells or m.column in values for m in request.mentions)
    )
    is_share = own & {"%", "percent", "share", "rate", "accuracy", "viability", "survival"} or (
        (cells.min() >= 0 and cells.max() <= 1) or (is_nameless and not is_counted)
    )
    if is_share or _adds_up(request, chart) or caption.find("in (?:%|percent)"):
        caption.take(rf"(?:as an? )?(?:{words.SHARES})", anywhere=True)
    if is_nameless and cells.max() <= 100:
        caption.take(r"(?<=\w )share")  # As in "market share", the name of what was measured.
    if not is_counted:  # These are relative as they are measured.
        caption.take(r"relative(?= (?:\w+ )?(?:expression|abundance|activity|intensity|humidity))")
    if set(chart.keys) & set(columns.times) or (chart.transposed and chart.kind == "line"):
        caption.take(r"^changes? (?:in|of)(?=.* (?:over|during|with|across) )")
    is_given = is_nameless and not is_against
    unread = None if is_given and len(values) == 1 else caption.take(_OF_A_CHANGE)
    if not is_given:
        unread = unread or caption.take(_RESCALED, anywhere=True) or caption.take(_OF_A_RATIO)
    if unread := unread or caption.take(rf"(?:{words.SHARES})(?= of| who| with)"):
        request.doubt(
            f'The caption asks for "{unread[0]}", which figloom would have to work out. '
            f'It can draw "{values[0]}" as the table has it.'
        )
