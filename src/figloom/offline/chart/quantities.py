"""Which of the columns that a caption names are measured, and which tell the marks apart."""

import re

from figloom.core.errors import InputError
from figloom.core.words import abridged
from figloom.offline.chart import words
from figloom.offline.chart.columns import Columns, is_sequence, name_stems, words_of
from figloom.offline.chart.mentions import Mention
from figloom.offline.chart.ordering import by_amount
from figloom.offline.chart.request import Request
from figloom.offline.chart.selections import OTHERS, span

_VERSUS = r"vs\.?|versus|against|function of"
_ALONG = re.compile(
    rf"\b(?:{_VERSUS}|over|across|during|with|(?:effects?|impact|influence) of"
    r"|at different|varying|increasing|as)"
    r" (?:(?!and )[\w-]+ ){0,3}$|随$"
)
_GROUPING = re.compile(r"\b(?:by|per|each|every|different|various|varying) (?:(?!and )\w+ ){0,2}$")
_COLOURING = re.compile(
    r"\b(?:(?:colou?r\w*|split|stacked) by|(?:line|curve|colou?r) (?:per|for each)) (?:the )?$"
)
_GENERAL = (
    r"results?|compar\w+|overview|summary|ablation|performance|metrics|scores"
    r"|evaluation|breakdown|composition"
)
_LOGGED = re.compile(r"(?i)grad|learning.?rate|\blr\b|runtime|per_second")


def read_roles(request: Request) -> None:
    columns = request.columns
    measured = [m for m in request.named if _is_measured(m, request)]
    for mention in (m for m in request.named if m not in measured):
        _read_key(request, mention)
    order = {m.column: m.start for m in reversed(request.mentions)}
    request.keys = sorted(dict.fromkeys(request.keys), key=lambda key: order.get(key, -1))
    if request.spec.aggregate in ("count", "share"):
        return
    along = _along(request, measured)
    values = list(dict.fromkeys(m.column for m in measured if m.column != along))
    if along:
        request.is_curve = True
        request.ask(x=along)
    values = _widened(request, values) if values else by_amount(_unnamed(request))
    request.ask(y=values)
    if len(columns.measures) > 1 and len(values) > 8 and not is_wide(values, columns):
        request.doubt(f"{len(values)} columns fit the caption.", *({"y": [y]} for y in values[:4]))


def _is_measured(mention: Mention, request: Request) -> bool:
    columns, name = request.columns, mention.column
    before = request.before(mention)
    if name in columns.sizes:
        return len(request.named) > 1 and not request.measured and not before
    if name not in columns.numbers or name in columns.repeats:
        return False
    if name not in columns.times + columns.settings:
        is_few = columns.frame[name].nunique() <= min(12, len(columns.frame) / 2)
        is_later = any(m.start < mention.start for m in request.measured)
        is_grouping = is_few and is_later and _GROUPING.search(before)
        return not is_grouping and not _COLOURING.search(before)
    # A setting is what is measured if the caption begins with it and goes on to another key.
    is_marked = (
        _ALONG.search(before)
        or _GROUPING.search(before)
        or re.search(r"\b(?:at|for|on|in) (?:\w+ )?$", before)
    )
    others = [m for m in request.named if m.column != name]
    has_value = any(m.column in columns.results for m in others)
    is_listed = re.match(r",| and ", request.after(mention)) or before.endswith(" and ")
    is_subject = mention is request.named[0] and not re.search(r"\b(?:to|under|from) ", before)
    is_subject &= name in columns.times or not columns.is_swept(name)
    if has_value:
        first = min((m.start for m in request.named if m.column not in columns.numbers), default=0)
        return bool(
            is_listed
            and mention.start < first
            and not is_marked
            and not columns.is_swept(name)
            and not request.caption.find("between")
        )
    return not is_marked and is_subject and (name in columns.measures or bool(others))


def _read_key(request: Request, mention: Mention) -> None:
    before, name = request.before(mention), mention.column
    if name in request.columns.repeats:
        is_apart = re.search(
            r"\b(?:by|each|individual|every) (?:\w+ (?:and )?)?$|(?:line|curve) per $", before
        )
        is_plural = request.caption.said(mention.words).endswith("s") and "individual" not in before
        if not (is_apart and not is_plural) and not (
            before.endswith(("per ", "per-")) and not re.search(r"\d|\bmean|average", before)
        ):
            return
    if _COLOURING.search(before):
        request.ask(by=[*request.spec.by, name][:2])
        return
    if re.search(r"\b(?:(?:panel|subplot)s? (?:per|for each)|facett?ed by) $", before):
        request.facet = name
    if name in request.columns.times:  # "Over training epochs" names one clock, not two.
        request.keys = [
            key
            for key in request.keys
            if key not in request.columns.times[:1] or any(m.column == key for m in request.named)
        ]
    request.keys.append(name)
    is_ordered = name in request.columns.ordered
    if (
        is_ordered
        and _ALONG.search(before)
        and not request.spec.x
        and not _GROUPING.search(before.replace("at different", "at"))
        and request.spec.kind != "heatmap"
    ):
        request.is_curve = True
        request.keys.insert(0, request.keys.pop())
        if re.search(rf"\b(?:{_VERSUS}) ", before):
            request.ask(x=name)


def _along(request: Request, measured: list[Mention]) -> str | None:
    """The measure that lies along the x axis, if one does."""
    caption, columns = request.caption, request.columns
    names = list(dict.fromkeys(m.column for m in measured))
    if (
        request.spec.x
        or request.spec.kind in ("bar", "stacked", "box", "histogram", "heatmap")
        or request.is_distribution
    ):
        return None
    if len(names) == 2 and columns.alike(*names):
        # "Training versus test loss" and "Ours versus the baseline" compare two series.
        own = words_of(names[0]) | words_of(names[1])
        rivals = own & (words.SPLITS | {"our", "proposed", "control", "vehicle", "placebo"})
        rivals |= {name for name in names if words_of(name) == {"baseline"}}
        if request.spec.kind != "scatter" and (rivals or set(request.keys) & set(columns.times)):
            return None
    for mention in measured:
        before = request.before(mention)
        is_first = mention.column == names[0]
        if re.search(r"(?:effects?|impact|influence) of (?:\w+ ){0,2}$", before):
            return mention.column
        is_listed = request.spec.top or re.search(r"(?:,|\band) $", before)
        if (
            (_ALONG.search(before) or _GROUPING.search(before))
            and not is_listed
            and len(columns.measures) > 1
        ) and (not is_first or re.search(rf"\b(?:{_VERSUS}) ", before)):
            return mention.column
    if len(names) == 2 and (
        request.spec.kind == "scatter"
        or caption.find(r"trade-?offs?|relation(?:ship)?|correlat\w+|association")
    ):
        outcomes = [bool(words_of(name) & words.HIGHER_IS_BETTER) for name in names]
        return names[1] if outcomes == [True, False] or not caption.find("between") else names[0]
    return None


def is_wide(names: list[str], columns: Columns) -> bool:
    """Whether the columns hold one quantity for several things, such as data sets or years."""
    kinds = {frozenset(words_of(name) & words.QUANTITIES) for name in names}
    return len(kinds) == 1 and all(
        columns.alike(names[0], name) or is_sequence(names) for name in names
    )


def _widened(request: Request, values: list[str]) -> list[str]:
    """With a column for each rival or year, a caption may name only some of those meant."""
    caption, columns = request.caption, request.columns
    family = [n for n in columns.results if is_wide([values[0], n], columns)]
    ordered = columns.measures if is_sequence(columns.measures) else family
    if is_sequence(ordered):
        return span(request, ordered, [m for m in request.named if m.column in values]) or values
    is_bare = not words_of(values[0]) & (words.QUANTITIES | words.VAGUE)
    is_rival = any(
        words_of(name) & {"our", "baseline", "control", "vehicle", "placebo"} for name in family
    )
    if is_bare and is_rival and (request.is_claim or caption.take(OTHERS)):
        return list(dict.fromkeys(family + values))
    return values


def _unnamed(request: Request) -> list[str]:
    """The columns to draw when the caption names none."""
    caption, columns, spec = request.caption, request.columns, request.spec
    free = [name for name in columns.measures if name not in (spec.x, *spec.by, *request.keys)]
    free = [name for name in free if name not in columns.settings] or free
    if not free:
        raise InputError(
            "The table has no column of numbers to plot.",
            "Give it one, or count its rows with --aggregate count.",
        )
    said = [word for word in caption.free if word.stem in words.QUANTITIES]
    subject = [
        word for word in said if word.start < min([m.start for m in request.named] or [caption.end])
    ]
    plain = [name for name in free if not words_of(name) & words.QUANTITIES]
    if subject and len(plain) < min(2, len(free)):
        request.doubt(
            f'The table has no column for "{caption.text[subject[0].start :].split()[0]}".',
            *({"y": [name]} for name in free[:4]),
        )
    free = plain if subject and plain else free
    if spec.kind == "stacked":
        free = [name for name in free if name_stems(name) != ["total"]] or free
    if len(free) == 1 or is_wide(free, columns) or spec.kind == "heatmap":
        return free
    results = [name for name in free if not _LOGGED.search(name)] or free
    is_general = caption.find(_GENERAL) or not any(
        w.stem not in words.FUNCTION_WORDS | words.ROW_NOUNS for w in caption.free
    )
    is_general = is_general and not request.is_distribution
    if (is_general or request.is_claim) and not subject and len(results) <= 4:
        return results
    names = abridged([f'"{name}"' for name in free], 6)
    request.doubt(
        f"The caption names none of the columns of numbers: {names}.",
        *({"y": [name]} for name in free[:4]),
    )
    return free[:1]
