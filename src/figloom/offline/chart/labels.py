"""What the axes are called: the columns' names, completed from the caption."""

import re

import pandas as pd

from figloom.core.chart import ChartSpec
from figloom.core.words import listed
from figloom.offline.chart import words
from figloom.offline.chart.columns import (
    Columns,
    is_duration,
    is_sequence,
    title_of,
    unit_of,
    words_of,
)
from figloom.offline.chart.mentions import Mention, whole_names
from figloom.offline.chart.subject import quantity_in, unit_at, with_unit
from figloom.offline.chart.words import Caption, stem_set, stems

QUANTITY = ""
"""The key of the label for what several columns, or one called `value`, have in common."""
UNNAMED = "Value"
"""The label of an axis whose quantity neither the caption nor the table names."""
_NAMELESS = {"value", "average"}
_NAMING = stem_set("metric measure measurement variable indicator quantity tag analyte outcome")
"""The columns in which a long table names what its values are."""
_LONGEST_LIST = 32
"""In characters, of the columns' names as one label."""
_OCCASIONS = words.TIME_WORDS | words.SPLITS | stem_set("before after pre post baseline final")


def labels_in(text: str, spec: ChartSpec, columns: Columns) -> dict[str, str]:
    """By column or cell, its label, where the caption has a better one than the table."""
    caption = Caption(text[:2000])
    named = whole_names(caption, columns)
    labels = {}
    for mention in (m for m in named if len(m.cells) == 1 and m.start):
        said = caption.said(mention.words)
        if mention.cells[0] == said.lower() != said:
            labels[mention.cells[0]] = said
    for name in (name for name in (spec.x, *spec.y) if name and name in columns.numbers):
        label = _as_captioned(name, caption, named, columns)
        if label != label_of(name, {}):
            labels[name] = label
    labels |= _in_context(caption, spec, columns)
    for start in re.findall(r"[=,]([^=,]+)\*", " ".join(spec.where)):
        if spelled := re.search(re.escape(start), caption.text, re.IGNORECASE):
            labels[start] = spelled[0]
    is_by_column = is_sequence(columns.measures)
    is_unnamed = len(spec.y) > 1 or is_by_column or any(map(_is_nameless, spec.y))
    if is_unnamed and (quantity := quantity_in(text, spec.y, columns)):
        labels[QUANTITY] = quantity
        if is_by_column and len(spec.y) == 1:
            labels |= {n: f"{quantity}, {n}" for n in (spec.x, *spec.y) if n in columns.measures}
    return labels


def _is_nameless(name: str) -> bool:
    return words_of(name) <= _NAMELESS


def _as_captioned(name: str, caption: Caption, named: list[Mention], columns: Columns) -> str:
    """A column's label, with the noun, the unit and the capitals that the caption gives it."""
    label = label_of(name, {})
    for mention in (m for m in named if m.column == name and not _is_nameless(name)):
        title, rest = title_of(name), caption.text[mention.end :]
        noun = re.match(r"(?i) (accuracy|error|score|loss|rate|perplexity|time|latency)\b", rest)
        if noun and stems(noun[1])[0] not in words_of(name) and name not in columns.repeats:
            title, rest = title + noun[0].lower(), rest[noun.end() :]
        label = with_unit(title, unit_of(name) or unit_at(rest))
    for word in re.findall(r"\b\w+[A-Z]\w*", caption.sentence):  # HbA1c for `hba1c`.
        if name.islower() and len(word) > 2 and word not in label:
            label = re.sub(rf"(?i)\b{word}\b", word, label)
    return label


def _in_context(caption: Caption, spec: ChartSpec, columns: Columns) -> dict[str, str]:
    """In "BLEU on En-De", the column's name alone does not tell what is measured."""
    if len(spec.y) != 1:
        return {}
    name = spec.y[0]
    found = re.match(rf"(?i)(\w+(?: \w+)? (?:on|of|in|for) ){re.escape(name)}\b", caption.sentence)
    framing = r"(?i)plot|chart|map|gram|distrib|effect|compar|result|depend"
    if not found or re.search(framing, found[1]):
        return {}
    is_bare = not words_of(name) & (words.QUANTITIES | words.VAGUE)
    return {name: found[1] + name} if is_bare and columns.siblings(name) else {}


def label_of(name: str, labels: dict[str, str]) -> str:
    return labels.get(name) or with_unit(title_of(name), unit_of(name))


def shared_label(values: list[str], rows: pd.DataFrame, labels: dict[str, str]) -> str:
    """Of an axis along which these columns are drawn."""
    if len(values) == 1 and not _is_nameless(values[0]):
        return label_of(values[0], labels)
    named = _sole_cell(rows, _NAMING) if len(values) == 1 else ""
    label = (
        (named and label_of(named, {}))
        or _common_name(values)
        or "Score" * all(words_of(value) & words.QUANTITIES for value in values)
        or labels.get(QUANTITY)
        or _last_resort(values)
    )
    # The caption may have the unit that the table lacks.
    unit = unit_of(values[0]) or _sole_cell(rows, {"unit"})
    unit = unit or (unit_of(labels.get(QUANTITY, "")) if named else "")
    return with_unit(label[0].upper() + label[1:], "" if label.endswith(")") else unit)


def _sole_cell(rows: pd.DataFrame, nouns: set[str] | frozenset[str]) -> str:
    """What all rows have in a column that is called by one of the nouns."""
    for name in map(str, rows.select_dtypes(exclude="number")):
        own = words_of(name) - {"name"}
        if own and own <= nouns and rows[name].nunique(dropna=False) == rows[name].nunique() == 1:
            return str(rows[name].iloc[0]).strip()
    return ""


def _common_name(values: list[str]) -> str:
    """The words that all the names have, if they tell a quantity."""
    titles = [title_of(value).split() for value in values]
    shared = " ".join(w for w in titles[0] if all(w.lower() in map(str.lower, t) for t in titles))
    own = set(stems(shared))
    rests = [{word for word in words_of(value) - own if not word.isdigit()} for value in values]
    is_repeated = all(rest and rest <= _OCCASIONS for rest in rests)  # As `sbp_pre`, `sbp_post`.
    if own & (words.QUANTITIES | words.VAGUE - _NAMELESS) or (is_repeated and own - _NAMELESS):
        return shared
    endings = (values[0][start:] for start in range(len(values[0]) + 1))
    ending = next(end for end in endings if all(value.endswith(end) for value in values))
    return ending if len(ending) > 1 and not ending.isascii() and not unit_of(values[0]) else ""


def _last_resort(values: list[str]) -> str:
    names = listed(lowered(title_of(value)) for value in values)
    if len(names) <= _LONGEST_LIST and any(words_of(v) & words.QUANTITIES for v in values):
        return names
    return "Time" if all(map(is_duration, values)) else UNNAMED


def lowered(label: str) -> str:
    """To follow other words. An acronym keeps its capitals."""
    return label[0].lower() + label[1:] if label[1:2].islower() else label
