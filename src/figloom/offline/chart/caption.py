"""Fills a chart's specification from a caption, or says what in it is in doubt."""

import re

from figloom.core.chart import ChartSpec, Kind
from figloom.core.errors import InputError
from figloom.offline.chart import numbers, quantities, selections, statistics, words
from figloom.offline.chart.checking import LOGIC
from figloom.offline.chart.columns import Columns, is_sequence, lower_is_better, words_of
from figloom.offline.chart.mentions import partial_names, whole_names
from figloom.offline.chart.request import Request
from figloom.offline.chart.words import Caption

_SHAPE = r"[- ]?(?:chart|plot|graph|diagram)s?"
_KINDS: dict[Kind, str] = {
    "heatmap": r"heat[- ]?maps?|confusion matrix|^matrix|热力?图|混淆矩阵",
    "histogram": r"histograms?|直方图",
    "box": rf"box(?:[- ]and[- ]whiskers?)?{_SHAPE}|boxes|箱[线形]图",
    "scatter": rf"scatter(?:{_SHAPE})?|散点图",
    "stacked": rf"stacked(?: bars?(?:{_SHAPE})?)?",
    "dot": rf"dot{_SHAPE}|forest plot",
    "bar": rf"(?:bar|column){_SHAPE}|bars|柱[状形]图|条形图",
    "line": rf"line{_SHAPE}|curves?|(?<!cell )lines|^line|折线图|曲线",
}
_OTHER_KINDS = (
    rf"(?:pie|donut|doughnut|radar|spider|bubble|area|density|surface|contour|3-?d|polar){_SHAPE}"
    r"|violins?|sankey|treemap|ridgeline|e?cdf|correlation (?:matrix|heat ?map)|^pie|kaplan.meier"
)
CLAIMS = (
    r"outperform\w*|beats?|surpass\w*|exceeds?|achieves?|attains?|reaches|matches|leads? to|wins"
    r"|(?:improve|reduce|increase|decrease|lower|raise|boost|inhibit|slow|suppresse|converge|rise"
    r"|decline|fall|grow|remain|help|hurt|give|degrade|saturate|plateau|perform|learn"
    r"|overtake|stay)s|scales with|remained|stayed|fell|grew|declined|overtaken"
    r"|(?:in|de)creased(?= with| in| over| after| from| \w+ly)"
    r"|(?:is|are|was|were) (?:\w+ ){0,2}(?:best|worst|\w+er|\w+est|more|less|most)"
)
_RANKS = (
    r"top|best|worst|bottom|(?:high|low|larg|small|bigg|fast|slow|cheap|strong|weak)est|most|least"
)
_RANKED_BY = {
    "largest": "parameter size population",
    **dict.fromkeys(("biggest", "smallest"), "parameter size"),
    **dict.fromkeys(("fastest", "slowest"), "latency time runtime"),
    "cheapest": "cost price",
    "most": "accuracy",
}
_COUNT = rf"\d{{1,4}}|{'|'.join(words.COUNTS)}"
_LOG = r"log(?:arithmic| ?10| ?2)?"


def read_caption(text: str, columns: Columns) -> Request:
    request = _read(Caption(text[:2000]), columns)
    # In "Bacterial growth (OD600)", the bracket names what is drawn.
    gloss = re.match(r"([^().]*) \(([^()]*)\)", request.caption.text)
    if gloss and not any(
        m.start < gloss.end(1) or (m.column in columns.results) for m in request.mentions
    ):
        glossed = _read(Caption(gloss.expand(r"\1: \2") + gloss.string[gloss.end() :]), columns)
        if any(m.column in glossed.spec.y and m.start < gloss.end() for m in glossed.named):
            return glossed
    rest = request.caption.text[request.caption.end + 1 :]
    # A first sentence that names nothing in the table is a title.
    if rest.strip() and all(m.aside for m in request.mentions):
        second = _read(Caption(rest), columns)
        is_plain = request.spec.kind is None and not request.caption.find(LOGIC)
        if is_plain and second.named and not second.is_claim:
            return second
    return request


def _read(caption: Caption, columns: Columns) -> Request:
    request = Request(ChartSpec(), merges_all=False, caption=caption, columns=columns)
    statistics.read_errors(request)
    _read_course(request)
    rank = _take_rank(caption)
    whole = whole_names(caption, columns)
    if other := caption.take(_OTHER_KINDS, anywhere=True):
        raise InputError(
            f"Without a model, figloom cannot draw what the caption asks for: {other[0]}.",
            "Ask for a bar, line, scatter or box plot, a histogram or a heatmap, or name a model.",
        )
    _read_kind(request)
    request.is_distribution = bool(caption.take("distributions?|spread"))
    if re.search(r"(?i)\bas (?!a function)", caption.sentence):
        request.is_curve |= bool(caption.take(r"(?:increase|decrease|grow|varie|rise)s(?= *$|,)"))
    request.is_claim = bool(caption.take(CLAIMS))
    request.mentions = partial_names(caption, columns, whole)
    is_pair = len({m.column for m in request.measured}) == 2
    if is_pair and caption.find(r"(?:relation(?:ship)?|correlation|association) between"):
        request.ask(kind=request.spec.kind or "scatter")
    selections.read_cells(request)
    _read_scales(request)
    numbers.read_numbers(request)
    selections.check_spellings(request)
    _read_order(request)
    statistics.read_counting(request)
    quantities.read_roles(request)
    _read_rank(request, rank)
    statistics.read_aggregate(request)
    statistics.read_percent(request)
    caption.take(r"with (?:and|or|vs\.?|versus) without|without and with|before and after")
    if _is_ablation(request):
        caption.take("remov(?:ing|ed)|without|dropp(?:ing|ed)")
    return request


def _read_kind(request: Request) -> None:
    """A later sentence may name the marks too, as in "Boxes show the quartiles"."""
    caption = request.caption
    kind = next((kind for kind, said in _KINDS.items() if caption.take(said)), None)
    for later in ("stacked", "box", "heatmap") if kind in (None, "bar") else ():
        kind = later if caption.take(_KINDS[later], anywhere=True) else kind
    if not kind and re.search(r"(?i)[.;] bars (?:show|are|rep)\w* (?:the )?me", caption.text):
        kind = "bar"
    request.ask(kind=kind)


def _is_ablation(request: Request) -> bool:
    """Whether it is parts of a method that are left out, one in each row, and not rows."""
    frame = request.columns.frame
    cells = (str(cell) for name in request.columns.text for cell in frame[name].head(30))
    has_parts = any(re.match(r"(?i)(?:.* )?(?:w/o|without|no|[-−–])[ _]", cell) for cell in cells)
    return has_parts and not any(mention.cells for mention in request.mentions)


def _read_course(request: Request) -> None:
    caption, columns = request.caption, request.columns
    caption.take(r"(?:high|low)er (?:\w+ )?(?:is|are) better|best (?:\w+ )?in bold", anywhere=True)
    if not columns.times and not is_sequence(columns.measures):
        return
    course = (
        r"(?:over|during|through(?:out)?|across) (?:the course of )?(?:time"
        r"|(?:pre-?)?training(?! \w+ size))"
    )
    if caption.take(rf"{course}|time (?:course|series)|(?:learning|training)(?= curves?)"):
        request.is_curve = True
        request.keys += columns.times[:1]
    caption.take(r"(?:training|environment)(?= (?:step|epoch|iteration|episode)s?\b)")


def _take_rank(caption: Caption) -> re.Match[str] | None:
    # "Top-5 accuracy" is a measure, and "top 5 models" a selection.
    measure = r"(?![- ]*(?:[ckm]?m\b|acc|err|score|\(|%|and top|vs|versus|against))"
    return (
        caption.take(rf"(?<![\w-])(?P<count>{_COUNT}) (?P<rank>{_RANKS})(?:[- ]performing)?")
        or caption.take(rf"(?P<rank>{_RANKS}) (?P<count>{_COUNT}){measure}")
        or caption.take(rf"(?P<rank>top)-(?P<count>{_COUNT}){measure}(?= \w+s\b)(?! (?:vs|across))")
    )


def _read_rank(request: Request, rank: re.Match[str] | None) -> None:
    if not rank:
        return
    spec, word, count = request.spec, rank["rank"].lower(), rank["count"].lower()
    request.ask(top=max(1, words.COUNTS.get(count) or int(count)))
    column = spec.sort_by or next(iter(spec.y), "")
    if word in ("top", "best", "worst", "bottom", "strongest", "weakest"):
        lower = lower_is_better(column)
        if said := re.search(
            r"(?i)\b(high|low)er (?:\w+ )?(?:is|are) better", request.caption.text
        ):
            lower = said[1].lower() == "low"
        if lower is None and word in ("top", "bottom") and not request.caption.find("performing"):
            lower = (
                None if any(words_of(key) & words.RIVALS for key in request.columns.text) else False
            )
        if lower is not None:
            rises = lower != (word in ("worst", "bottom", "weakest"))
            request.ask(sort="ascending" if rises else "descending")
            return
    elif word in ("highest", "lowest"):
        request.ask(sort="ascending" if word == "lowest" else "descending")
        return
    # "The largest models" may be ranked by a column that is not drawn.
    measures = request.columns.measures
    by = [name for name in measures if words_of(name) & set(_RANKED_BY.get(word, "").split())]
    by = by if word != "most" or request.caption.take("accurate") else []
    if not by and len(measures) == 1 and word in ("largest", "biggest", "smallest"):
        by = measures
    if len(by) == 1:
        rises = word in ("smallest", "fastest", "cheapest")
        request.ask(sort="ascending" if rises else "descending", sort_by=spec.sort_by or by[0])
    else:
        cause = f'It is open whether "{rank[0]}" means the highest or the lowest "{column}".'
        request.doubt(cause, {"sort": "descending"}, {"sort": "ascending"})


def _read_order(request: Request) -> None:
    caption = request.caption
    if direction := caption.take(
        "(?:horizontal|vertical)(?:ly)?(?! (?:\\w+ )?(?:line|ax))", anywhere=True
    ):
        request.ask(horizontal=direction[0].lower().startswith("h"))
    is_sorted = "alphabet" not in caption.text.lower() and (
        caption.take("ranking") or caption.take("sorted|ranked|ordered", anywhere=True)
    )
    rising = "ascending|increasing order" + "|increasing" * bool(is_sorted)
    falling = "descending|decreasing order" + "|decreasing" * bool(is_sorted)
    is_cost = any(lower_is_better(mention.column) for mention in request.named)
    if caption.take(rf"{rising}|(?:low|small)(?:est)? to (?:high|large)(?:est)?", anywhere=True):
        request.ask(sort="ascending")
    elif caption.take("best to worst", anywhere=True):
        request.ask(sort="ascending" if is_cost else "descending")
    elif (
        caption.take(rf"{falling}|(?:high|large)(?:est)? to (?:low|small)(?:est)?", anywhere=True)
        or is_sorted
    ):
        request.ask(sort="descending")
    for mention in request.named:
        if re.search(r"\b(?:sorted|ranked|ordered) by (?:\w+ )?$", request.before(mention)):
            if mention.column not in request.columns.measures:
                request.ask(sort=None)
            elif len(request.measured) > 1:
                request.ask(sort_by=mention.column)
                request.mentions.remove(mention)


def _read_scales(request: Request) -> None:
    """Wherever it stands, what the caption says of the axes must be true of them."""
    caption = request.caption
    if caption.take(
        rf"log[- ]log|{_LOG} (?:axes|scales)|both axes (?:\w+ ){{0,3}}{_LOG}", anywhere=True
    ):
        request.ask(log="xy")
        request.is_curve = True
        return
    axes = "".join(
        axis
        for axis in "xy"
        if caption.take(
            rf"{_LOG}(?:[- ]scaled?)?(?: (?:on|for))?(?: the)? {axis}(?:[- ]axis)?"
            rf"|{axis}[- ]axis (?:(?:is|in|on|uses|a) ){{0,3}}{_LOG}",
            anywhere=True,
        )
    )
    log = caption.take(
        rf"semi-?{_LOG}|{_LOG}[- ](?:scaled?|axis)|(?<=\()log(?=\))|logarithmic", anywhere=True
    )
    if axes:
        request.ask(log=axes)
    elif log:
        request.is_log = True
    elif caption.take("linear (?:scale|ax[ie]s)|(?<=[(,] )linear|(?<=\\()linear", anywhere=True):
        request.ask(log="none")
