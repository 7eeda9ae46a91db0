"""The columns and cells of a table that a caption names."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from figloom.offline.chart import words
from figloom.offline.chart.columns import Columns, bare, is_duration, name_stems, unit_of
from figloom.offline.chart.words import Caption, Word, stem, stems

_MOST_NAMES = 20_000
_WEAK = words.FUNCTION_WORDS | words.VAGUE | words.SPLITS | {"percent", "%", "max", "minute"}
_STAND_INS = {"time": "runtime", "runtime": "time", "parameter": "size", "size": "parameter"}
_STAND_INS |= {
    "concentration": "dose",
    "dose": "concentration",
    "50": "median",
    "95": "tail",
    "99": "tail",
}
_DURATIONS = {"time", "latency", "runtime", "duration"}
_SEXES = {"f": "female", "m": "male"}


@dataclass
class Mention:
    column: str
    words: list[Word]
    cells: list[str] = field(default_factory=list)
    """If it names cells of the column, and not the column. One that ends in * begins several."""

    @property
    def start(self) -> int:
        return self.words[0].start

    @property
    def end(self) -> int:
        return self.words[-1].end

    @property
    def aside(self) -> bool:
        return self.words[0].aside


def whole_names(caption: Caption, columns: Columns) -> list[Mention]:
    """Names that are said in full. The longest wins, and a column wins over a cell."""
    known = _spellings(columns)
    found = []
    for run in caption.free_runs():
        fitting = known.get("".join(word.stem for word in run), [])
        fitting = [each for each in fitting if _is_meant(run, *each, caption, columns)]
        if not fitting:
            continue
        caption.use(run)
        named = [column for column, cell in fitting if cell is None and not run[0].aside]
        found += [Mention(column, run) for column in named]
        for column in () if named else dict.fromkeys(c for c, cell in fitting if cell is not None):
            cells = [cell for c, cell in fitting if c == column and cell is not None]
            exact = [cell for cell in cells if cell.lower() == caption.said(run).lower()]
            found.append(Mention(column, run, exact or cells))
    return found


def _spellings(columns: Columns) -> dict[str, list[tuple[str, str | None]]]:
    """For each way to say a name, its column and, if it is one, its cell."""
    known: dict[str, list[tuple[str, str | None]]] = defaultdict(list)
    for name in _nameable(columns):
        for spelling in {"".join(stems(name)), "".join(name_stems(name))}:
            known[spelling].append((name, None))
    for name in columns.text:
        is_sex = name_stems(name) in (["sex"], ["gender"])
        for cell in map(str, columns.frame[name].dropna().unique()[:_MOST_NAMES]):
            full = _SEXES.get(cell.lower(), cell) if is_sex else columns.full_name(name, cell)
            for spelling in {"".join(stems(each[:200])) for each in (cell, bare(cell), full)}:
                known[spelling].append((name, cell))
    return known


def _abbreviate(caption: Caption, columns: Columns) -> None:
    """A column's `rt` or `SBP` may be said in full, and is then read as one word."""
    short = {word for name in columns.numeric for word in name_stems(name) if word.isalpha()}
    for run in caption.free_runs(4):
        said = {word.stem for word in run}
        is_plain = run[0].aside or run[-1].aside or said & (words.FUNCTION_WORDS | short)
        if len(run) > 1 and not is_plain and (key := "".join(w.stem[0] for w in run)) in short:
            run[0].stem, run[0].end = key, run[-1].end
            caption.use(run[1:])


def _nameable(columns: Columns) -> list[str]:
    """A column that is called only `sd` or `n` describes another, and is not drawn itself."""
    return [
        n
        for n in map(str, columns.frame)
        if n not in columns.numbers
        or n in columns.numeric
        or (len(name_stems(n)) > 1 and not n.endswith("±") and "ci" not in name_stems(n))
    ]


def _is_meant(
    run: list[Word], column: str, cell: str | None, caption: Caption, columns: Columns
) -> bool:
    """A name may be "Ours", "A" or "None", but is then not meant by "our", "a" or "none"."""
    said, name = caption.said(run), cell or bare(column)
    before, after = caption.text[: run[0].start], caption.text[run[-1].end :]
    if (run[0].aside and cell is None) or (", " in said and ", " not in name):
        return False
    if said.isdigit() and len(said) == 4 and cell is None:  # A year may begin a range.
        return True
    if re.match(r"-?\d", after) or (cell and re.search(r"(?<!non)(?<=\w)-$", before, re.I)):
        return False  # It is a piece of a longer name, as ResNet is of ResNet-50.
    if said.lower() == "baselines" or (cell and said.isdigit() and len(said) < 3):
        return said == name
    if said.lower() == "our":
        return bool(re.match(r" (?:proposed |full )?(?:method|model|approach|system)\b", after))
    if len(run) > 1:
        return True
    if len(said) == 1:
        return said == name and (
            said != "A" or bool(before) or bool(re.match(r",| and| vs", after))
        )
    if run[0].stem in words.FUNCTION_WORDS | {"no", "none", "not", "without"}:
        is_column = cell is None and said.lower() == name.lower() and bool(before)
        return (
            said.lower() == "ours"
            or (said == name != name.lower() and bool(before))
            or (is_column and run[0].stem in ("plot", "result", "function"))
        )
    # "Mean accuracy" does not name a column `mean` when there is one called `accuracy`.
    return run[0].stem not in ("average", "total") or cell is not None or len(columns.measures) != 2


def partial_names(caption: Caption, columns: Columns, whole: list[Mention]) -> list[Mention]:
    """All mentions, with those that use only some of a name's words, or have them apart."""
    mentions = [*whole, *_beginnings(caption, columns)]
    _abbreviate(caption, columns)
    named = [m for m in mentions if not m.cells]
    covers = {
        name: cover
        for name in columns.numeric + columns.text + columns.dates
        if all(m.column != name for m in named) and (cover := _cover(name, caption, columns, named))
    }
    is_strong = {
        name: any(w.stem not in _WEAK and not w.stem.isdigit() for w in cover)
        or bool(
            re.search(
                r"\b(?:vs\.?|versus|against|by|function of) (?:model )?$", caption.before(cover[0])
            )
        )
        for name, cover in covers.items()
    }
    measured = [m.column for m in named] + [name for name in covers if is_strong[name]]
    if set(measured) & set(columns.results):
        covers = {name: cover for name, cover in covers.items() if is_strong[name]}
    for name, cover in covers.items():
        rivals = [(other, set(theirs)) for other, theirs in covers.items() if other != name]
        if any(set(cover) < theirs for _, theirs in rivals):
            continue
        same = [other for other, theirs in rivals if theirs == set(cover)]
        if any(
            _unsaid(other, cover, columns) == 0 < _unsaid(name, cover, columns) for other in same
        ):
            continue
        if name not in columns.measures and any(m.words == cover for m in mentions):
            continue
        # "Loss on the validation set" is `val_loss`, and not `loss` as well.
        mentions = [
            m
            for m in mentions
            if m not in named
            or not set(m.words) < set(cover)
            or (
                _is_training(m.column, columns)
                and any(w.stem == "train" and not w.used for w in caption.words)
            )
        ]
        mentions.append(Mention(name, cover))
    caption.use(word for mention in mentions for word in mention.words)
    for mention in mentions:  # The mean is then the table's own, and none to be taken.
        if not mention.cells and "average" in name_stems(mention.column):
            caption.use(
                w for w in caption.inside(mention.start - 20, mention.start) if w.stem == "average"
            )
    return sorted([*mentions, *_synonyms(caption, columns, mentions)], key=lambda m: m.start)


def _own(name: str, columns: Columns) -> list[str]:
    own = [word for word in name_stems(name) if word not in ("average", "n", "number")]
    return own + ["train"] * _is_training(name, columns)


def _is_training(name: str, columns: Columns) -> bool:
    """Beside `val_loss`, `loss` is that of the training set."""
    return any(name_stems(other) == ["validation", *name_stems(name)] for other in columns.numeric)


def _unsaid(name: str, cover: list[Word], columns: Columns) -> int:
    return sum(not any(_fits(own, word) for word in cover) for own in _own(name, columns))


def _fits(own: str, word: Word) -> bool:
    """A column's word may be cut short, as `expr` is, or end otherwise, as `survived` does."""
    if own == word.stem:
        return True
    is_cut = 3 < len(own) < len(word.stem) and word.stem.startswith(own)
    is_kin = min(len(own), len(word.stem)) > 6 and own[:6] == word.stem[:6]
    return (
        own.isalpha() and (is_cut or is_kin) and word.stem not in words.FUNCTION_WORDS | words.VAGUE
    )


def _cover(name: str, caption: Caption, columns: Columns, named: list[Mention]) -> list[Word]:
    """The words that may stand for a column."""
    own = [word for word in _own(name, columns) if word not in words.FUNCTION_WORDS]
    known = {word for other in columns.numeric for word in name_stems(other)}
    standing = {_STAND_INS[each] for each in own if each in _STAND_INS}
    if is_duration(name) and not any(is_duration(m.column) for m in named):
        standing |= _DURATIONS
    standing -= known
    free = [w for w in caption.free if w.stem in standing or any(_fits(each, w) for each in own)]
    if name not in columns.measures:  # "Irrigated" describes some rows of `irrigation`.
        free = [word for word in free if word.stem in own or not word.stem.endswith("ed")]
    if len(own) > 1:  # Beside another word of the name, even `opt` is enough.
        cut = [
            w
            for w in caption.free
            if any(len(each) == 3 and w.stem.startswith(each) for each in own)
        ]
        beside = [w for w in cut if w not in free and any(abs(f.start - w.end) == 1 for f in free)]
        free = sorted(free + beside, key=lambda word: word.start)
    free = [w for w in free if len(w.stem) > 1 or _is_glued(w, caption, free)]
    if name in columns.measures and all(word.stem in words.ROW_NOUNS for word in free):
        free = []
    taken = [
        m for m in named if set(_own(m.column, columns)) & set(own) and m.column in columns.measures
    ]
    if name not in columns.measures or not taken:
        return free
    said = {word.stem for word in free} | {word.stem for m in taken for word in m.words}
    if not set(own) <= said:
        return (
            [word for word in free if word.stem not in _WEAK]
            if not any(set(own) >= {w.stem for w in m.words} for m in taken)
            else []
        )
    # Two names may share a word at either end: "training and test loss", "test loss and accuracy".
    inside = [m for m in taken if {word.stem for word in m.words} <= set(own)]
    cover = free + [word for m in inside[:1] for word in m.words]
    for mention in taken if cover else ():
        shared = (
            mention.words[-1] if mention.start > min(w.start for w in cover) else mention.words[0]
        )
        if len(mention.words) > 1 and shared.stem in set(own) - {word.stem for word in cover}:
            cover.append(shared)
    is_whole = set(own) <= {word.stem for word in cover}
    return sorted(cover, key=lambda word: word.start) if is_whole else []


def _is_glued(word: Word, caption: Caption, others: list[Word]) -> bool:
    """A lone digit or letter counts only as a piece of a name, such as F1 or top-5."""
    return any(
        o is not word and min(abs(o.end - word.start), abs(word.end - o.start)) <= 1 for o in others
    )


def _beginnings(caption: Caption, columns: Columns) -> list[Mention]:
    """Such as ResNet, for every row whose name begins so, or "high" for "High dose"."""
    starts: dict[str, dict[str, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
    first = {word.stem[:3] for word in caption.free}
    for column in columns.text:
        for cell in map(str, columns.frame[column].dropna().unique()[:_MOST_NAMES]):
            if len(cell) > 200 or not first & {each[:3] for each in stems(cell)[:1]}:
                continue
            own = Caption(cell).words
            for count in range(1, len(own) + 1):
                start = cell[: own[count - 1].end + own[count - 1].stem.isdigit()]
                spelled = cell if count == len(own) else f"{start}*"
                starts["".join(word.stem for word in own[:count])][column][spelled] = None
    plain = _WEAK | words.QUANTITIES | words.ROW_NOUNS | {"no", "not", "without", "non"}
    plain |= {word for name in map(str, columns.frame) for word in name_stems(name)}
    found = []
    for run in caption.free_runs():
        key = "".join(word.stem for word in run)
        is_cut = re.match(r"-?\d", caption.text[run[-1].end :])
        if (
            key in starts
            and len(key) > 2
            and not run[0].aside
            and not is_cut
            and not {w.stem for w in run} <= plain
        ):
            caption.use(run)
            found += [Mention(column, run, [*cells]) for column, cells in starts[key].items()][:1]
    return found


def _synonyms(caption: Caption, columns: Columns, mentions: list[Mention]) -> list[Mention]:
    """What a table calls a model, its caption may call a method."""
    found = []
    hours = [name for name in columns.times if stem(unit_of(name) or "-") in words.TIME_WORDS]
    for kind in (words.RIVALS, words.TESTBEDS, {"step", "iteration"}, {"seed", "run", "trial"}):
        fitting = [
            n for n in map(str, columns.frame) if len(own := name_stems(n)) == 1 and own[0] in kind
        ]
        said = [word for word in caption.free if word.stem in kind]
        if said and len(fitting) == 1 and all(m.cells or m.column != fitting[0] for m in mentions):
            caption.use(said[:1])
            found.append(Mention(fitting[0], said[:1]))
    for name in hours:
        said = [word for word in caption.free if word.stem == stem(unit_of(name))]
        caption.use(said)
        found += [Mention(name, [word]) for word in said]
    return found
