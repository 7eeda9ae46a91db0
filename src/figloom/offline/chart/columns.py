"""The part that each column of a table can play in a chart."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from figloom.core.errors import InputError
from figloom.core.words import abridged
from figloom.offline.chart import ordering, words
from figloom.offline.chart.words import stems
from figloom.sources.tables.statistics import Statistic, are_sizes, is_repeat, statistic_of

_UNIT = re.compile(
    r"\s*[(\[]([^()\[\]]*)[)\]]\s*$"
    r"|_((?:[munk]?g|t|[mu]?mol|mAh|k?m|m3|k?Wh?|[MG]B)_(?:per_)?(?:[md]?[Ll]|ha|k?g|[sh]|m[23]|day)"
    r"|[mun]?s|sec|[mgk]b|[MG]B|hz|db|pct|percent|h|[kmu]?g|[mcknu]m|mm3|m3s|[mun]M|usd|kwh|[CK]"
    r"|[kMG]Pa|m[VAL]|kW|pp[mb]|mmHg|(?:(?<=time_)|(?<=train_)|(?<=duration_))min"
    r"|(?<=params_)[bmBM])$"
)
_UNITS = {"pct": "%", "percent": "%", "mb": "MB", "gb": "GB", "kb": "kB", "hz": "Hz", "db": "dB"}
_UNITS |= {"mm3": "mm³", "m3s": "m³/s", "usd": "USD", "kwh": "kWh", "C": "°C"}
_ACRONYM = re.compile(
    r"auc|auroc|rt|bp|em|bleu|[cw]er|f1|fid|[cgt]pu|iou|mae|r?mse|(?!pct)[b-df-hj-np-tv-xz]{3,4}"
)
_CLOCK = re.compile(r"(?i)wall[ _]?time|_?timestamp|_runtime")
_FEW_LEVELS = 25

Spreads = dict[Statistic, str]


@dataclass(frozen=True)
class Columns:
    frame: pd.DataFrame

    def called(self, name: str) -> str:
        """The column that a flag names: as it is, or in another case or without its unit."""
        if name in self.frame:
            return name
        fitting = [n for n in self.frame if stems(name) in (stems(str(n)), stems(bare(str(n))))]
        if len(fitting) != 1:
            names = abridged([f'"{column}"' for column in self.frame], 30)
            raise InputError(f'The table has no column "{name}".', f"Its columns are {names}.")
        return str(fitting[0])

    @cached_property
    def numbers(self) -> list[str]:
        numbers = self.frame.select_dtypes("number")
        return [str(name) for name in numbers if numbers[name].notna().any()]

    @cached_property
    def numeric(self) -> list[str]:
        """Without those that hold the errors of another, or a logger's clock."""
        errors = {name for spreads in self.spreads.values() for name in spreads.values()}
        return [name for name in self.numbers if name not in errors and not _CLOCK.fullmatch(name)]

    @cached_property
    def dates(self) -> list[str]:
        return [name for name in self._others if self._all_match(name, r"\d{4}-\d\d-\d\d")]

    @cached_property
    def text(self) -> list[str]:
        return [name for name in self._others if name not in self.dates]

    @cached_property
    def sizes(self) -> list[str]:
        """Names that are numbers too, such as 350M and 7B."""
        return [name for name in self.text if are_sizes(self.frame[name].dropna().unique()[:100])]

    @cached_property
    def times(self) -> list[str]:
        """The finest first."""
        timed = [
            name
            for name in self.numeric + self.text
            if (own := words_of(name))
            and own & words.TIME_WORDS
            and not own
            - words.TIME_WORDS
            - {"global", "trainer", "train", "number", "of", "environment"}
        ]
        timed += [name for name in self.text if self._is_calendar(name) or self._is_period(name)]
        clocks = [name for name in self.numeric if words_of(name) in ({"time"}, {"t"})]
        # It may as well be how long something took.
        timed += [name for name in clocks if len(self.numeric) > 1 and self.is_swept(name)]
        found = dict.fromkeys(self.dates + timed)
        return sorted(
            found, key=lambda n: (-self.frame[n].nunique(), self.frame[n].dtype.kind == "f")
        )

    @cached_property
    def repeats(self) -> list[str]:
        """Seeds, folds and the subjects of a raw table. Runs with names of their own are not."""
        found = []
        for name in map(str, self.frame):
            own, cells = words_of(name), self.frame[name].dropna()
            is_field = name in self.numbers and own in ({"plot"}, {"block"})  # As in a field trial.
            if not (
                is_field
                or is_repeat(name)
                or "id" in own
                or (len(own) == 1 and own <= words.SUBJECTS)
            ):
                continue
            if "id" in own and own & (words.RIVALS | words.TESTBEDS | words.CONDITIONS):
                continue
            kinds = {re.sub(r"^[0-9a-f-]{8,}$|\d+", "", str(cell)) for cell in cells.unique()[:200]}
            is_grouped = any(
                1 < self.frame[other].nunique() < cells.nunique()
                and self.frame.groupby(name)[other].nunique().max() == 1
                for other in self.text
            )
            if name in self.numbers or len(kinds) == 1 or is_grouped or cells.nunique() > 12:
                found.append(name)
        return found

    @cached_property
    def measures(self) -> list[str]:
        rest = [name for name in self.numeric if name not in self.times + self.repeats]
        return rest or [name for name in self.numeric[-1:] if name not in self.repeats]

    @cached_property
    def settings(self) -> list[str]:
        """The columns of numbers that tell what was run, and not how well it did."""
        found = [name for name in self.measures if self._is_setting(name)]
        return found if len(found) < len(self.measures) else found[:-1]

    @cached_property
    def results(self) -> list[str]:
        return [name for name in self.measures if name not in self.settings]

    @cached_property
    def ordered(self) -> list[str]:
        """Those along which a line can run."""
        return self.numbers + self.sizes + self.times

    @cached_property
    def keys(self) -> list[str]:
        """The columns that may tell what a row is about."""
        durations = [name for name in self.text if self._all_match(name, r"\d+:\d\d")]
        named = [name for name in self.text if name not in durations or name in self.times]
        found = dict.fromkeys([*named, *self.times, *self.settings])
        return [name for name in found if name not in self.repeats]

    @cached_property
    def spreads(self) -> dict[str, Spreads]:
        """For a column, those of its errors, its bounds and its count."""
        found: dict[str, Spreads] = {}
        plain: list[str] = []
        for name in self.numbers:
            statistic, rest = statistic_of(
                name if name.endswith(("±", "low", "high")) else bare(name)
            )
            own = [word for word in stems(rest) if word != "average"]
            twins = [n for n in self.numbers if n != name and own and own in _without_mean(n)]
            owner = next(iter(twins), None) or (plain[-1] if plain and not own else None)
            if not owner and statistic in ("std", "sem") and plain:
                owner = plain[-1]
            if not owner and statistic and not own:  # As in `low, estimate, high`.
                later = self.numbers[self.numbers.index(name) :]
                owner = next((n for n in later if not statistic_of(n)[0]), None)
            if statistic and owner and self._describes(name, statistic, owner, bool(twins)):
                found.setdefault(owner, {}).setdefault(statistic, name)
            else:
                plain.append(name)
        counts = [n for n in self.numbers if statistic_of(n) == ("count", "")]
        for spreads in found.values() if len(counts) == 1 else ():
            spreads.setdefault("count", counts[0])
        return {owner: spreads for owner, spreads in found.items() if set(spreads) != {"count"}}

    def _describes(self, name: str, statistic: Statistic, owner: str, is_twin: bool) -> bool:
        cells, values = self.frame[name], self.frame[owner]
        if statistic in ("low", "min", "high", "max"):
            beyond = cells > values if statistic in ("low", "min") else cells < values
            return not beyond.any() and not words_of(owner) & words.TIME_WORDS
        if statistic == "error" and not name.endswith("±"):  # It may be an error rate.
            is_small = cells.median() < values.abs().median() / 3
            is_plain = is_twin or words_of(owner) <= {"average", "value", "y"} or "unc" in name
            return bool(is_plain and is_small and (cells + values).round(1).nunique() > 1)
        return statistic != "count" or is_twin

    @cached_property
    def _others(self) -> list[str]:
        return [str(n) for n in self.frame if n not in self.numbers and self.frame[n].notna().any()]

    def _all_match(self, name: str, pattern: str) -> bool:
        return bool(self.frame[name].dropna().head(20).astype(str).str.match(pattern).all())

    def _is_period(self, name: str) -> bool:
        return self._all_match(name, r"\d{4}[- ]?(?:Q[1-4]|-[01]\d)$")

    def full_name(self, name: str, cell: str) -> str:
        """February for Feb."""
        names = (
            full for each in ordering.CALENDARS for full in each if full.startswith(cell.lower())
        )
        return next(names, cell) if name in self.times and len(cell) > 2 else cell

    def _is_calendar(self, name: str) -> bool:
        return bool(ordering.calendar_places(self.frame[name].dropna().unique().tolist()))

    def levels(self, name: str) -> list[Any]:
        """A column's distinct cells: in their natural order if they have one, else the table's."""
        cells = self.frame[name].dropna().unique().tolist()
        if name in self.numbers or name in self.dates or self._is_period(name):
            return sorted(cells)
        return ordering.in_order(cells)

    def is_swept(self, name: str) -> bool:
        """Whether its values were chosen: each comes equally often, or they lead in order."""
        cells = self.frame[name].dropna()
        counts = cells.value_counts()
        is_even = len(counts) > 1 and counts.min() > 1 and counts.max() <= 2 * counts.min()
        leads = name == self.frame.columns[0] and cells.is_monotonic_increasing
        return bool(is_even or (leads and len(counts) > 2))

    def _is_setting(self, name: str) -> bool:
        own, levels = words_of(name), self.frame[name].nunique()
        is_named = own & words.SETTINGS or (own & words.SIZES and 2 * levels <= len(self.frame))
        is_named = is_named and not re.search(r"\d[kK]", name)  # GSM8K is no k.
        if is_named and levels <= _FEW_LEVELS and name != self.numeric[-1]:
            return True
        if own & (words.LOWER_IS_BETTER | words.HIGHER_IS_BETTER):
            return False
        is_few = levels <= min(_FEW_LEVELS, len(self.frame) / 2) and name != self.numeric[-1]
        return self.is_swept(name) or (is_few and self.frame[name].value_counts().min() > 1)

    def siblings(self, name: str) -> list[str]:
        """The other measures that could share its axis."""
        return [other for other in self.measures if other != name and self.alike(other, name)]

    def alike(self, one: str, other: str) -> bool:
        """Whether two columns can share an axis."""
        kinds = [words_of(name) & words.QUANTITIES for name in (one, other)]
        scores = {"accuracy", "precision", "recall", "f", "auc", "sensitivity", "specificity"}
        differ = all(kinds) and not kinds[0] & kinds[1] and not kinds[0] | kinds[1] <= scores
        if one not in self.numbers or other not in self.numbers:
            return False
        if unit_of(one) != unit_of(other) or differ:
            return False
        small, large = sorted(float(self.frame[name].abs().max()) for name in (one, other))
        return large <= 1 or large <= (12 if small > 1 or kinds[0] & kinds[1] else 3) * small


def name_stems(name: str) -> list[str]:
    """Without its unit, or the prefix that MLflow gives it."""
    plain = re.sub(r"^(?:metrics|params|tags)\.", "", bare(name))
    return stems(re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", plain))


def words_of(name: str) -> set[str]:
    return set(name_stems(name))


def _without_mean(name: str) -> list[list[str]]:
    spellings = (stems(bare(name)), stems(name.replace("%", "")))
    return [[word for word in own if word != "average"] for own in spellings]


def is_sequence(names: list[str]) -> bool:
    """Such as a column for each year."""
    return len(names) > 2 and len({re.sub(r"[\d.]+", "0", name) for name in names}) == 1


def lower_is_better(name: str) -> bool | None:
    """None if its name does not tell."""
    own = words_of(name)
    if "↓" in name or "↑" in name:
        return "↓" in name
    return True if own & words.LOWER_IS_BETTER else False if own & words.HIGHER_IS_BETTER else None


def is_duration(name: str) -> bool:
    return unit_of(name) in ("ms", "µs", "s", "sec", "min", "h")


def bare(name: str) -> str:
    return _UNIT.sub("", name) or name


def unit_of(name: str) -> str:
    found = _UNIT.search(name)
    unit = (found[1] or found[2] or "") if found and found.start() else ""
    if found and found[2]:
        unit = re.sub(r"_(?:per_)?", "/", re.sub(r"^u(?=[gmMs](?!d))", "µ", unit))
    is_size = unit in ("m", "b") and "parameter" in words_of(name)  # Elsewhere, m is a metre.
    return unit.upper() if is_size else _UNITS.get(unit, unit)


def title_of(name: str) -> str:
    """A column's name as it would be printed, without its unit."""
    if "$" in name:
        return bare(name)
    plain = re.sub(r"^(?:metrics|params)\.|[ _]mean$", "", bare(name)).strip("_")
    pieces = re.split(r"[_\s]+|(?<=[a-z])\.(?=[a-z])|(?<=[a-z]{3})/(?=[a-z]{3})", plain)
    pieces = [words.LONG_FORMS.get(piece.removesuffix(".").lower(), piece) for piece in pieces]
    pieces = [piece.upper() if _ACRONYM.fullmatch(piece) else piece for piece in pieces]
    title = re.sub(r"^top ?(?=\d)", "top-", " ".join(pieces))
    title = {"lr": "learning rate", "flops": "FLOPs"}.get(title, title)
    starts_plain = title.split(" ")[0].islower() and title.isascii() and len(title) > 1
    return title[0].upper() + title[1:] if starts_plain else title
