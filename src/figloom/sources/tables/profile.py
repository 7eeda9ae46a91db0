"""A description of whole tables, short enough for a prompt."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby

import numpy as np
import pandas as pd

_WHOLE_CELLS = 1_500
_WHOLE_CHARACTERS = 5_000
_SAMPLE_CHARACTERS = 1_200
_FEWEST_ROWS, _MOST_ROWS = 3, 10
_COLUMNS = 120
_FEW = 12
_MOST_NAMES = 300
_NAME_CHARACTERS = 2_500
_STEM = re.compile(r"[^\W_]{3,}[-_ /]")
_LEADING_WORD = r"([^\W\d_]*)"


def profile(frame: pd.DataFrame, earlier: Sequence[pd.DataFrame] = ()) -> str:
    """Names that an earlier table of the same prompt has listed are not listed again."""
    lines = [f"{len(frame):,} rows and {frame.shape[1]:,} columns:"]
    shown = frame.iloc[:, :_COLUMNS]
    whole = _csv(shown) if frame.size <= _WHOLE_CELLS else ""
    is_whole = 0 < len(whole) <= _WHOLE_CHARACTERS
    for name, column in shown.items():
        values = column.dropna()
        if values.empty:
            summary = "empty"
        elif values.dtype.kind in "if":
            summary = _numbers(values)
        elif is_whole:
            summary = f"text, {values.nunique():,} distinct"
        elif any(name in other and set(other[name].dropna()) == set(values) for other in earlier):
            summary = "text, the same names as above"
        else:
            summary = _names(values.astype(str))
        gaps = len(column) - len(values)
        lines.append(
            f"- {_quoted(name)}: {summary}" + f"; {gaps:,} empty" * (0 < gaps < len(column))
        )
    if frame.shape[1] > _COLUMNS:
        lines.append(f"- and {_within(map(_quoted, frame.columns[_COLUMNS:]), _NAME_CHARACTERS)}")
    if is_whole:
        return "\n".join([*lines, "\nAll rows:", whole])
    sample = _csv(shown.iloc[_telling_rows(shown)], "%.6g")
    return "\n".join([*lines, "\nSome rows, chosen to hold the columns' extremes:", sample])


def _csv(frame: pd.DataFrame, digits: str = "%.8g") -> str:
    short = frame.map(lambda cell: cell[:120] if isinstance(cell, str) else cell)
    return short.to_csv(index=False, float_format=digits, lineterminator="\n")


def _telling_rows(frame: pd.DataFrame) -> list[int]:
    """Those that are least or greatest in most columns, and then some from between."""
    numbers = frame.select_dtypes("number").reset_index(drop=True).dropna(axis=1, how="all")
    extremes = Counter(int(row) for row in (*numbers.idxmax(), *numbers.idxmin()))
    spread = np.linspace(0, len(frame) - 1, _FEWEST_ROWS + 2).astype(int).tolist()
    rows = [*dict.fromkeys([*(row for row, _ in extremes.most_common()), *spread])]
    fitting = _SAMPLE_CHARACTERS // len(_csv(frame.iloc[rows[:1]], "%.6g").split("\n")[-2] + " ")
    return sorted(rows[: min(max(fitting, _FEWEST_ROWS), _MOST_ROWS)])


def _quoted(value: object) -> str:
    return json.dumps(str(value)[:120], ensure_ascii=False)


def _within(items: Iterable[str], characters: int) -> str:
    every = list(items)
    count = sum(total <= characters for total in accumulate(map(len, every)))
    return ", ".join(every[:count] + ["…"] * (count < len(every)))


def _numbers(values: "pd.Series[float]") -> str:
    counts = values.value_counts()
    if len(counts) <= _FEW:
        tallied = counts.nunique() > 1
        told = (f"{n:.8g}" + f" ×{count}" * tallied for n, count in counts.sort_index().items())
        return f"numbers: {', '.join(told)}"
    low, middle, high = values.quantile([0, 0.5, 1])
    summary = f"{low:.6g} to {high:.6g}, median {middle:.4g}"
    if 4 * len(counts) > len(values):
        return f"numbers from {summary}"
    common = ", ".join(f"{number:.8g} ×{count}" for number, count in counts.head(6).items())
    return f"{len(counts):,} distinct numbers from {summary}; commonest {common}"


def _names(values: "pd.Series[str]") -> str:
    """All of them if they fit, and otherwise the kinds that there are."""
    counts = values.value_counts()
    start = f"text, {len(counts):,} distinct"
    if len(counts) <= _FEW:
        tallied = counts.nunique() > 1
        return f"{start}: " + ", ".join(
            _quoted(name) + f" ×{counts[name]}" * tallied for name in values.unique()
        )
    told = [start]
    if counts.iloc[0] > 2 * counts.median():
        common = (f"{_quoted(name)} ×{count}" for name, count in counts.head(6).items())
        told.append(f"commonest {_within(common, 300)}")
    if len(counts) <= _MOST_NAMES and len(every := _by_stem(counts.index)) <= _NAME_CHARACTERS:
        return "; ".join([*told, f"all are {every}"])
    words = counts.groupby(counts.index.str.extract(_LEADING_WORD)[0].array).sum()
    kinds = words.drop("", errors="ignore").sort_values(ascending=False, kind="stable").head(60)
    if 0 < len(kinds) < len(counts):
        starts = (f"{_quoted(word)} ×{count}" for word, count in kinds.items())
        told.append(f"rows by first word {_within(starts, 600)}")
    return "; ".join(
        [*told, f"from {_quoted(counts.index.min())} to {_quoted(counts.index.max())}"]
    )


def _by_stem(names: Iterable[str]) -> str:
    """Three or more names that begin alike give their beginning once."""
    told = []
    for stem, group in groupby(
        sorted(names), lambda n: found[0] if (found := _STEM.match(n)) else ""
    ):
        alike = list(group)
        if stem and len(alike) > 2:
            ends = ", ".join(_quoted(name.removeprefix(stem)) for name in alike)
            told.append(f"{_quoted(stem)} + each of ({ends})")
        else:
            told += map(_quoted, alike)
    return ", ".join(told)
