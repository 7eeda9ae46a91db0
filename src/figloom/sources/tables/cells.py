"""What the cells of a column mean: numbers in any spelling, dates, or text."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import pandas as pd

from figloom.core.errors import InputError
from figloom.sources.tables.dates import iso_dates
from figloom.sources.tables.statistics import are_names
from figloom.sources.tables.table import Exact, distinct

Mark = Literal[".", ","]
Cells = list[float] | list[str]

_MISSING = {"", "-", "--", "---", "–", "—", "−", "?", ".", "na", "n/a", "n.a.", "nan", "null"}
_MISSING |= {"none", "#n/a", "#div/0!", "\\n", "oom", "dnf", "tbd", "timeout", "t/o", "nd", "n.d."}
_MISSING |= {"diverged", "failed", "#value!", "#num!", "#ref!"}
_SETTINGS = {"all", "full", "auto", "default", "max", "inf", "∞", "total", "avg", "average", "mean"}

_DIGITS = r"(?:\d{1,3}(?:[ '’_]\d{3})+(?:[.,]\d+)?|\d[\d.,]*|[.,]\d+)(?:[eE][-+]?\d+)?"
_UNIT = r"%|[$€£¥×x]|[KkMBGT]|[mµμn]?s|min|h|[KMGT]i?B|dB|[kmc]?m|[km]?g|°C|[kMG]?Hz|USD|EUR"
_POINTED = r"\d+(?:\.\d+)?"
_SECONDS = {"ns": 1e-9, "µs": 1e-6, "μs": 1e-6, "ms": 1e-3, "s": 1.0, "min": 60.0, "h": 3600.0}
_NUMBER = re.compile(
    rf"(?P<sign>[-+]?)(?P<currency>[$€£¥]?) ?(?P<inner_sign>-?)(?P<value>{_DIGITS})"
    rf" ?(?P<unit>{_UNIT})?"
    rf"(?: ?(?:\(? ?(?:±|\+/?-) ?|\()(?P<error>{_DIGITS}) ?(?P<error_unit>{_UNIT})?\)?"
    rf"| ?[(\[](?P<low>-?{_POINTED}) ?(?:[-;]|, |to) ?(?P<high>-?{_POINTED})[)\]])?"
    r"(?P<minus>-?) ?[*†‡]*"
)
_PLAIN = re.compile(r"-?\d+(\.\d+)?([eE][-+]?\d+)?")
_EITHER_WAY = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d*)?([eE][-+]?\d+)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?([eE][-+]?\d+)?"),
}
# Minus signs, and the full-width forms that Chinese and Japanese keyboards type.
_PLAIN_SIGNS = {ord("−"): "-", ord("–"): "-"} | {
    0xFEE0 + code: chr(code) for code in range(33, 127)
}
_DATE = re.compile(r"\bdate\b", re.IGNORECASE)
_DAY_NUMBER = re.compile(r"[2-5]\d{4}(\.\d+)?")
_MARKS: tuple[Mark, ...] = (".", ",")


class Spelled(NamedTuple):
    """A number whose decimal mark may still be open."""

    negative: bool
    digits: str
    error: str
    unit: str
    bounds: tuple[float, float] | None = None
    is_share: bool = False
    """What follows the number is no error, but its share of a total, as in `45 (12%)`."""


def spelled(cell: str) -> Spelled | None:
    if _PLAIN.fullmatch(cell):
        return Spelled(cell[0] == "-", cell.lstrip("-"), "", "")
    cell = " ".join(cell.translate(_PLAIN_SIGNS).split()).removeprefix("'")
    bracketed = cell.startswith("(") and cell.endswith(")")
    found = _NUMBER.fullmatch(cell[1:-1] if bracketed else cell)
    if not found:
        return None
    digits, error = (re.sub("[ '’_]", "", found[part] or "") for part in ("value", "error"))
    if not _readings(digits) or not _readings(error):
        return None
    negative = bracketed or "-" in found["sign"] + found["inner_sign"] + found["minus"]
    unit = found["currency"] + (found["unit"] or "")
    bounds = (float(found["low"]), float(found["high"])) if found["low"] else None
    is_share = found["error_unit"] == "%" != unit and not re.search(r"±|\+/?-", cell)
    return Spelled(negative, digits, error, unit, bounds, is_share)


def is_unit(cell: str) -> bool:
    """A capital on its own, such as B or M, is more often a name."""
    return bool(re.fullmatch(_UNIT, cell)) and not re.fullmatch("[A-Zkx]", cell)


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def _readings(digits: str) -> list[Mark]:
    return [mark for mark in _MARKS if _GROUPED[mark].fullmatch(digits)]


def _number(digits: str, mark: Mark) -> float:
    return float(digits.replace("," if mark == "." else ".", "").replace(",", "."))


@dataclass
class Column:
    name: str
    cells: Sequence[str]
    place: Callable[[int], str]
    """Where the cell at a position is in the file."""
    may_be_names: bool = False
    """Numbers among words are then names, as in a first column of `1`, `2`, `ensemble`."""
    leads: bool = False

    @cached_property
    def _is_names(self) -> bool:
        typed = (cell for cell in self.cells if not isinstance(cell, Exact))
        return are_names(self.name, typed, leads=self.leads)

    @cached_property
    def _spellings(self) -> dict[str, Spelled | None]:
        return {cell: spelled(cell) for cell in dict.fromkeys(self.cells) if not is_missing(cell)}

    @cached_property
    def _numbers(self) -> dict[str, Spelled]:
        return {cell: number for cell, number in self._spellings.items() if number}

    @cached_property
    def _plain(self) -> list[float] | None:
        """The numbers of a column that needs no thought, which most large ones are."""
        text = "".join(self.cells)
        if re.search(r"[^-\d.eE]", text) or _DATE.search(self.name):
            return None
        try:
            numbers = [float(cell or "nan") for cell in self.cells]
        except ValueError:
            return None
        is_stored = all(isinstance(cell, Exact) for cell in self.cells if cell)
        is_clear = "." not in text or is_stored or self._proof_of_point
        return numbers if text and is_clear and not any(map(math.isinf, numbers)) else None

    @cached_property
    def _proof_of_point(self) -> str | None:
        typed = (cell for cell in self.cells if "." in cell and not isinstance(cell, Exact))
        return next((cell for cell in typed if not _EITHER_WAY.fullmatch(cell)), None)

    @cached_property
    def marks(self) -> dict[Mark, str]:
        """Each decimal mark that some cell proves, with such a cell."""
        if self._is_names:
            return {}
        if self._plain:
            return {".": self._proof_of_point} if self._proof_of_point else {}
        proofs: dict[Mark, str] = {}
        if 2 * len(self._numbers) > len(self._spellings):
            for cell, number in self._numbers.items():
                for digits in () if isinstance(cell, Exact) else (number.digits, number.error):
                    if digits and len(ways := _readings(digits)) == 1:
                        proofs.setdefault(ways[0], cell)
        return proofs

    def read(self, usual_mark: Mark | None, points_are_decimal: bool) -> list[tuple[str, Cells]]:
        """One named column, or more if the cells carry errors, as in `12.3 ± 0.4`."""
        if self._is_names:
            return [(self.name, [str(cell) for cell in self.cells])]
        if self._plain:
            return [(self.name, self._plain)]
        if not self._is_numeric():
            dates = iso_dates(self._spellings, self._fault)
            if dates:
                return [(self.name, [dates.get(cell, "") for cell in self.cells])]
            tidy = {cell: " ".join(cell.split()) for cell in set(self.cells)}
            return [(self.name, [tidy[cell] for cell in self.cells])]
        if _DATE.search(self.name) and all(map(_DAY_NUMBER.fullmatch, self._numbers)):
            cause = "is a spreadsheet's number for a day"
            raise self._fault(next(iter(self._numbers)), cause, "Format the column as dates.")
        mark = self._mark(usual_mark, points_are_decimal)
        unit = self._unit()
        name = self.name if _names_unit(self.name, unit) else f"{self.name} ({unit})"
        read: dict[str, dict[str, float]] = defaultdict(dict)
        for cell, number in self._numbers.items():
            factor = _SECONDS.get(number.unit, 1) / _SECONDS.get(unit, 1) if number.unit else 1
            size = _number(number.digits, "." if isinstance(cell, Exact) else mark) * factor
            if math.isinf(size):
                raise self._fault(cell, "is too large a number", "Correct it.")
            read[name][cell] = -size if number.negative else size
            if number.error:
                title = f"{name} (%)" if number.is_share else f"{name} ±"
                read[title][cell] = _number(number.error, mark) * factor
            if number.bounds:
                read[f"{name} low"][cell], read[f"{name} high"][cell] = number.bounds
        return [(title, [of.get(c, math.nan) for c in self.cells]) for title, of in read.items()]

    def _is_numeric(self) -> bool:
        words = [cell for cell, number in self._spellings.items() if not number]
        if not self._numbers or len(words) >= len(self._numbers):
            return False
        # A few levels that all recur are groups, as in Placebo, 10 mg and 20 mg. A slip is rare.
        are_levels = (
            len(self._spellings) <= 8 and min(Counter(filter(None, self.cells)).values()) > 1
        )
        is_meant = self.may_be_names or are_levels or {w.lower() for w in words} <= _SETTINGS
        if not is_meant:
            raise self._fault(
                words[0],
                "is not a number, but most of the column is",
                "Correct it or leave it empty.",
            )
        # Sizes such as 125M, 1.3B and 7B are the names of models.
        units = {number.unit for number in self._numbers.values()}
        return not words and not (len(units) > 1 and units <= {*"KkMBGT", ""})

    def _mark(self, usual: Mark | None, points_are_decimal: bool) -> Mark:
        if len(self.marks) == 2:
            raise self._fault(
                self.marks[","],
                f'has a decimal comma, but "{self.marks["."]}" has a decimal point',
                "Use one decimal mark throughout.",
            )
        if mark := next(iter(self.marks), usual):
            return mark
        for cell, number in self._numbers.items():
            for digits in (number.digits, number.error):
                settled = isinstance(cell, Exact) or (points_are_decimal and "." in digits)
                if not settled and _EITHER_WAY.fullmatch(digits):
                    whole, fraction = re.split("[.,]", digits)
                    raise self._fault(
                        cell,
                        f"could be {whole}{fraction} or {whole} and {fraction} thousandths",
                        f"Write {whole}{fraction}, or add a decimal: {digits}0.",
                    )
        return "."

    def _unit(self) -> str:
        examples = {number.unit: cell for cell, number in reversed(self._numbers.items())}
        bare_zero = "" in examples and all(
            number.unit or not number.digits.strip("0.,") for number in self._numbers.values()
        )
        if len(examples) > 1 and (bare_zero or all(_names_unit(self.name, u) for u in examples)):
            examples.pop("", None)
        if examples.keys() <= _SECONDS.keys():
            return min(examples, key=_SECONDS.__getitem__)
        if len(examples) > 1:
            first, second, *_ = examples.values()
            raise self._fault(first, f'and "{second}" differ in unit', "Use one unit in a column.")
        return next(iter(examples))

    def _fault(self, cell: str, cause: str, remedy: str) -> InputError:
        where = self.place(self.cells.index(cell))
        return InputError(f'{where}: "{cell}" in the column "{self.name}" {cause}.', remedy)


def _names_unit(name: str, unit: str) -> bool:
    return not unit or bool(re.search(rf"(?<![^\W_]){re.escape(unit)}(?![^\W_])", name))


def frame_of(columns: Sequence[Column], *, points_are_decimal: bool) -> pd.DataFrame:
    """A decimal mark that some cells prove, and none contradict, goes for all columns."""
    proven = {mark for column in columns for mark in column.marks}
    usual = proven.pop() if len(proven) == 1 else None
    read = [part for column in columns for part in column.read(usual, points_are_decimal)]
    titles = distinct([title for title, _ in read])
    return pd.DataFrame({title: cells for title, (_, cells) in zip(titles, read, strict=True)})
