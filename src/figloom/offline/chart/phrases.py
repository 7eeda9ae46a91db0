"""The words and numbers of a first sentence that nothing has read: each needs a reason to be there.

Its place in a phrase tells what a word can be: part of a quantity's name, another name for a column
that is drawn, or a description of some rows. A description is harmless if no rows are left to pick.
"""

import difflib
import re
from dataclasses import dataclass, field

from figloom.offline.chart import words
from figloom.offline.chart.chart import Chart
from figloom.offline.chart.columns import is_sequence, name_stems, unit_of, words_of
from figloom.offline.chart.conditions import clause
from figloom.offline.chart.mentions import Mention
from figloom.offline.chart.request import Request
from figloom.offline.chart.words import Word, stem_set, stems

_VERSUS = stem_set("vs versus against")
_SPLITTING = _VERSUS | stem_set("by per across over between")
_TIMING = stem_set("during at after following throughout")
_LEADS = _SPLITTING | _TIMING | stem_set("of for among with in on under from to as when using")
_EVERY = stem_set("each every all both different various several varying increasing")
_PLAIN = (
    (words.FUNCTION_WORDS | words.VAGUE | words.SUBJECTS | words.ROW_NOUNS | _LEADS | _EVERY)
    | stem_set(
        "measured observed recorded reported obtained achieved reached estimated tested evaluated "
        "studied grouped coloured colored split broken down separately shown plotted expressed "
        "evolution trend trajectory course profile overview summary breakdown scaling response "
        "effect impact influence dependence relationship variation main overall proposed panel "
        "axes scale content concentration amount type category time point s who % order "
        "measurement usage use consumption emission production output expression intensity "
        "activity ablation study people person individual user bird dynamic kinetic pattern "
        "behaviour schedule progression history reading"
    )
) - {"baseline"}
_CAUSES = stem_set("effect impact influence response")
_COURSES = stem_set("growth decay fade decline recovery convergence progress stability")
_DESCRIBING = re.compile(
    r"non\w*|pre|post|\w{2,}[^e]ed|\w+less|free|baseline|control|(?:fe)?male"
    r"|(?:small|larg|bigg?|young|old|earl[yi]|lat|short|long|low|high|deep|shallow)(?:e|er)?"
)
_OF_TIME = re.compile(
    "spring|summer|autumn|winter|weekend|weekday|night(?:time)?|daytime|morning|evening|season|half"
    "|decade|period|phase|early|late|recent|past|baseline|start|beginning|january|february|march"
    "|april|june|july|august|september|october|november|december"
)


@dataclass
class _Phrase:
    lead: str
    """The preposition that governs it."""
    twin: "_Phrase | None" = None
    """The one that it is listed with."""
    own: list[Word] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    unknown: list[Word] = field(default_factory=list)
    is_subject: bool = False
    """It is the first to say anything, and so names what is measured."""
    is_of_all: bool = False
    """It speaks of all of something, as "by site", "each site" and "the three sites" do."""


def numbered(request: Request, chart: Chart) -> dict[str, list[float]]:
    """The numbers in each column that a number could pick from. "" stands for columns drawn."""
    columns, found = request.columns, {}
    cells = {name: chart.rows[name].dropna().unique()[:5000] for name in columns.keys}
    for name, own in {**cells, "": chart.values * is_sequence(chart.values)}.items():
        pattern = r"^[<>≤≥]? ?(-?\d+(?:\.\d+)?)" if name else r"(\d+(?:\.\d+)?)"
        levels = {float(m[1]) for cell in own if (m := re.search(pattern, str(cell)))}
        if len(levels) > 1 and name not in chart.values:
            found[name] = sorted(levels)
    return found


def check_leftovers(request: Request, chart: Chart) -> None:
    keys, spec = request.columns.keys, request.spec
    varied = [name for name in keys if chart.rows[name].nunique() > 1 and name not in chart.values]
    named = {m.column for m in request.mentions} | {*request.keys, spec.x, *spec.by}
    named |= {*chart.source.where, *(request.columns.times if chart.source.last else ())}
    # A model's size follows from its name, and so is named with it.
    telling = keys if chart.source.aggregate else chart.keys + request.columns.text
    unnamed = [name for name in varied if name not in named and name in telling]
    counts = [] if request.is_claim else _check_numbers(request, chart, unnamed)
    phrases = _phrases(request, chart, counts)
    # "Each statement" is the column `question`, if no other is left that it could be.
    drawn = [name for name in unnamed if name in chart.keys]
    others = [p for p in phrases if p.is_of_all and p.lead != "per" and not p.mentions]
    if len([p for p in others if p.unknown or {w.stem for w in p.own} & _EVERY]) >= len(drawn):
        unnamed = [name for name in unnamed if name not in drawn]
    for phrase in (phrase for phrase in phrases if phrase.unknown):
        _check_quantity(request, chart, phrase, drawn)
        if not request.is_claim:
            _check_description(request, chart, phrase, varied, unnamed)


def _check_numbers(request: Request, chart: Chart, unnamed: list[str]) -> list[Word]:
    """Returns those that count what is drawn. A column that is counted is no longer unnamed."""
    caption, columns, counts = request.caption, request.columns, []
    sizes = {name: chart.rows[name].nunique() for name in (*columns.keys, *columns.repeats)}
    ordered = numbered(request, chart)
    for word in caption.free:
        number = words.COUNTS.get(word.stem) or re.fullmatch(
            r"\d+(\.\d+)?", word.stem.replace(",", "")
        )
        before, after = caption.before(word), caption.after(word)
        if not number or word.used or re.search(r"[a-z][-@]?$", before):
            continue
        value = number if isinstance(number, int) else float(number[0])
        is_count = re.match(r" (?:[\w-]+ ){0,2}(?:\w{2,}s|mice|people|children)\b", after)
        unit = next(iter(caption.inside(word.end, word.end + 3)), word)
        is_time = unit.stem in words.TIME_UNITS or 1800 < value < 2100
        if (
            is_count
            and not is_time
            and value in (*sizes.values(), len(chart.values), len(chart.rows))
        ):
            counts.append(word)
            unnamed[:] = [
                name for name in unnamed if sizes[name] != value or name not in chart.keys
            ]
            continue
        is_range = re.match(r" ?(?:[-–]+|to |and )\d", after)
        fitting = [
            name
            for name, levels in ordered.items()
            if (not name or is_time == (name in columns.times) or name in columns.text)
            and (name in unnamed or is_time or is_range or value in levels or name in columns.text)
            and not (value == levels[-1] and re.search(r"\b(?:over|for|during) (?:an? )?$", before))
        ]
        if fitting or (
            re.search(r"\b(?:under|over|within) $", before) and not (is_time or is_count)
        ):
            picks = [{"where": [clause(name, "=", [value])]} for name in fitting if name]
            request.not_understood(caption.said([word]), *picks, {})
        caption.use([word] if is_count and not is_time else [word, unit])
    return counts


def _phrases(request: Request, chart: Chart, counts: list[Word]) -> list[_Phrase]:
    caption, found = request.caption, [_Phrase("")]
    used = [*chart.keys, *chart.values, *chart.source.where, *(m.column for m in request.mentions)]
    known = _PLAIN | {word for name in used for word in stems(f"{name} {unit_of(name)}")}
    if (
        chart.kind == "line"
        and chart.x in request.columns.times
        and not _is_dated([chart.x], request)
    ):
        known |= _COURSES
    # What stands before a colon is a title, if the columns are named after it.
    colon = caption.sentence.find(": ")
    if any(m.start > colon and m.column in chart.values for m in request.named):
        caption.use(w for w in caption.inside(0, colon) if not _DESCRIBING.fullmatch(w.stem))
    end = 0
    for word in (word for word in caption.words if not word.aside):
        mentions = [m for m in request.mentions if word in m.words]
        gap, last, end = caption.sentence[end : word.start], found[-1], word.end
        if ":" in gap:
            found.append(last := _Phrase(""))
        if word.stem in _LEADS and not mentions and "-" not in gap:
            head = last.own[-1].stem if last.own else ""
            lead = "vs" if head == "function" else "by" if head in _CAUSES else word.stem
            found.append(
                _Phrase(lead, last if lead in _VERSUS else None, is_of_all=lead in _SPLITTING)
            )
        elif (word.stem in ("and", "or") and not mentions) or "," in gap:
            found.append(
                _Phrase(last.lead, last if last.own else last.twin, is_of_all=last.is_of_all)
            )
        phrase = found[-1]
        phrase.own.append(word)
        phrase.mentions += mentions
        phrase.is_of_all |= (
            word.stem in _EVERY or word in counts or (word.used and word.stem in words.COUNTS)
        )
        # "Treated with Aspirin" only leads to a name. Chinese has no words to tell apart.
        is_link = word.stem.endswith("ed") and any(
            m.cells and caption.sentence[end : m.start].strip() in _LEADS for m in request.mentions
        )
        if not (
            word.used or word in counts or word.stem in known or is_link or word.stem > "\u3040"
        ):
            phrase.unknown.append(word)
    _relate(found, chart)
    return found


def _relate(phrases: list[_Phrase], chart: Chart) -> None:
    for phrase in phrases:  # The first of a list is listed with the second.
        if phrase.twin and not phrase.twin.twin and phrase.lead not in _VERSUS:
            phrase.twin.twin = phrase
    leads = {"", "of", "in"}
    for phrase in phrases:
        said = {word.stem for word in phrase.own}
        can_be = phrase.lead in leads and not (phrase.lead and phrase.is_of_all)
        is_said = said & {"percent", "share", *words.VAGUE} - {"result"}
        if (
            (phrase.unknown and can_be)
            or is_said
            or any(m.column in chart.values for m in phrase.mentions)
        ):
            phrase.is_subject = can_be
            return
        leads |= {"on"} if said & _CAUSES else set()


def _are_labels(request: Request, chart: Chart) -> bool:
    """Whether the columns' names, such as years, leave their quantity to the caption."""
    columns, names = request.columns, chart.spec.y
    if not names or names[0] not in columns.numbers or words_of(names[0]) <= words.VAGUE:
        return True
    kinds = {frozenset(words_of(name) & {"n", *words.VAGUE}) for name in names}
    is_bare = len(kinds) == 1 and not words_of(names[0]) & words.QUANTITIES
    return is_sequence(columns.measures) or (is_bare and bool(columns.siblings(names[0])))


def _check_quantity(request: Request, chart: Chart, phrase: _Phrase, drawn: list[str]) -> None:
    """What is listed with a column, drawn against one or named in its place must be drawn too."""
    columns, said = request.columns, request.caption.said(phrase.unknown)
    spare = [n for n in columns.measures if n not in (*chart.values, *chart.keys)]
    unknown = {word.stem for word in phrase.unknown}
    twins = phrase.twin.mentions if phrase.twin and not request.is_claim else []
    cells = [m for m in twins if m.cells and m.column in chart.source.where]
    is_free = request.is_claim or _are_labels(request, chart)
    lacking = f'The table has no column for "{said}".'
    if own := [m for m in phrase.mentions if m.column in chart.values]:
        if not is_free and _is_another(phrase, own[-1]):
            request.doubt(f'The caption says "{said}", but the column is "{own[-1].column}".')
    elif phrase.is_subject:
        if not is_free and not re.search(
            r"(?i)curve|kinetics|time course", request.caption.sentence
        ):
            request.doubt(lacking, {}, *({"y": [name]} for name in spare[:3]))
    elif cells and not phrase.is_of_all and not any(m.cells for m in phrase.mentions):
        request.doubt(f'"{said}" is listed with names from "{cells[0].column}", but is not one.')
    elif phrase.mentions or any(s[0] in name_stems(key) for s in unknown for key in drawn):
        return  # It is part of a name, or spells one out: nitrogen for `N rate`.
    elif phrase.lead in _VERSUS:
        is_alone = not spare or (chart.x in columns.times and not unknown & words.QUANTITIES)
        is_placed = chart.kind == "line" and (chart.transposed or (chart.x in drawn and is_alone))
        if not is_placed and not request.is_claim:
            along = [name for name in drawn if name in columns.numbers] + spare
            request.doubt(lacking, *({"x": name} for name in along[:3]), {})
    elif any(m.column in chart.values for m in twins) and not (phrase.is_of_all and drawn):
        request.doubt(lacking, *({"y": [*chart.spec.y, name]} for name in spare[:3]), {})
    elif phrase.lead == "by" and not drawn and len(chart.values) == 1 and not request.is_claim:
        request.doubt(lacking)


def _is_another(phrase: _Phrase, name: Mention) -> bool:
    """ "Nitrate load" is not `nitrate`, nor "tensile strength" `yield strength`."""
    unknown, last = {word.stem for word in phrase.unknown}, phrase.unknown[-1]
    unsaid = words_of(name.column) - {word.stem for word in phrase.own}
    is_participle = last is phrase.own[-1] and last.stem.endswith(("ed", "ing"))
    is_head = last.start > name.start and not is_participle
    is_short = max(map(len, words_of(name.column))) < 5 or not name.column.islower()
    if is_short and last.stem in words.QUANTITIES and not words_of(name.column) & words.QUANTITIES:
        is_head = False  # It tells what `top1` or `p99` measures.
    is_replaced = any(len(word) > 3 for word in unsaid - words.SPLITS - words.VAGUE)
    is_split = unknown & words.SPLITS and unsaid & words.SPLITS
    is_numbered = any(map(str.isdigit, unknown)) and any(map(str.isdigit, unsaid))
    return bool(
        is_head or is_split or is_numbered or (is_replaced and name.start > phrase.unknown[0].start)
    )


def _check_description(
    request: Request, chart: Chart, phrase: _Phrase, varied: list[str], unnamed: list[str]
) -> None:
    columns, unknown = request.columns, phrase.unknown
    describing = [w for w in unknown if _DESCRIBING.fullmatch(w.stem)]
    keys = [m for m in phrase.mentions if m.column in varied and not m.cells]
    # Beside a name, a word is a part of it, as in "grain yield", unless its form says otherwise.
    is_name = (
        phrase.is_of_all
        or phrase.is_subject
        or any(m.column not in columns.repeats for m in phrase.mentions)
    )
    suspects = [name for name in unnamed if _can_describe(phrase.lead, name, request)]
    if is_name and not describing:
        is_quantity = phrase.is_subject or any(m.column in chart.values for m in phrase.mentions)
        # It is less plain if rows are merged, or a second setting comes along unasked.
        merged = [n for n in suspects if n not in chart.keys and chart.spec.aggregate]
        settings = [n for n in suspects if n in chart.keys[1:] and n in columns.numbers]
        suspects = merged + settings if is_quantity else []
    if not phrase.is_of_all or request.caption.before(unknown[0]).endswith(
        ("across the ", "over the ")
    ):
        suspects += [
            m.column for m in keys if unknown[0].start < m.start and (phrase.lead or describing)
        ]
    suspects += [m.column for m in keys if describing and describing[0].start < m.start]
    if any(_OF_TIME.fullmatch(w.stem) for w in unknown if w.stem != "period" or not is_name) or (
        _is_dated(varied, request) and phrase.lead in _TIMING - {"at"} and not phrase.mentions
    ):
        suspects = [name for name in varied if name in columns.times] + suspects
    if phrase.lead and any(re.match(r" \d", request.caption.after(word)) for word in unknown):
        # "The upper 30 cm" is not what lies at 30 cm.
        suspects += [n for n in chart.source.where if n in columns.numbers]
    near = (
        [] if phrase.is_of_all and not describing else _near_cells(request, chart, unknown, varied)
    )
    # The columns of a wide table can be picked as rows can.
    is_wide = len(chart.values) > 1 and not any(m.column in chart.values for m in request.mentions)
    is_wide &= _are_labels(request, chart)
    is_wide &= (
        bool(describing) or not is_sequence(chart.values) or phrase.lead in _TIMING - {"after"}
    )
    if near or suspects or (is_wide and (describing or not is_name)):
        # "Tropical lands" may be told by a column of regions.
        suspects = [name for name in unnamed if keys and name not in chart.keys][:1] + suspects
        _doubt_rows(request, phrase, near, suspects, bool(describing))


def _doubt_rows(
    request: Request,
    phrase: _Phrase,
    near: list[tuple[str, str]],
    suspects: list[str],
    is_describing: bool,
) -> None:
    """The readings pick cells that are spelled alike, or else the ends of the suspect columns."""
    columns = request.columns
    said = request.caption.said([w for w in phrase.own if w.start >= phrase.unknown[0].start])
    order = (-1, 0) if re.match(r"(?i)high|larg|old|late|long|elevated|deep", said) else (0, -1)
    ends = [(name, columns.levels(name)[end]) for name in suspects for end in order]
    picks = [{"where": [clause(name, "=", [cell])]} for name, cell in near or ends[:3]]
    is_likely = near or (is_describing and ends and ends[0][0] in columns.numbers)
    readings = [*picks, {}] if is_likely else [{}, *picks]
    request.doubt(f'It is open which rows "{said}" means.', *readings)


def _is_dated(names: list[str], request: Request) -> bool:
    """Whether time goes by the calendar, and not from the start of an experiment."""
    periods = {"year", "quarter", "month"}
    return any(name in request.columns.dates or words_of(name) & periods for name in names)


def _can_describe(lead: str, name: str, request: Request) -> bool:
    """ "On ImageNet" picks no models, and "of mice" no days."""
    if name in request.columns.times:
        return lead in _TIMING - {"after", "following"}
    return not words_of(name) & words.RIVALS or lead in ("", "of", "for", "among", "with", "using")


def _near_cells(
    request: Request, chart: Chart, unknown: list[Word], varied: list[str]
) -> list[tuple[str, str]]:
    """The cells of which the words are a part or a slip."""
    said, found = {word.stem for word in unknown if len(word.stem) > 2}, []
    for name in (name for name in varied if name in request.columns.text):
        cells = [str(cell) for cell in chart.rows[name].dropna().unique()[:200]]
        near = [
            c for c in cells if any(difflib.get_close_matches(s, stems(c), 1, 0.85) for s in said)
        ]
        found += [(name, cell) for cell in near if len(near) < len(cells)]
    return found[:3]
