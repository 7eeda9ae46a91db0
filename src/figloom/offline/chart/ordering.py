"""The natural order of names: months, versions, sizes, doses, and bands such as 18-24 or 65+."""

import calendar
import math
import re
from itertools import pairwise
from typing import Any, NamedTuple

from figloom.offline.chart.words import TIME_WORDS, stem, stem_set, stems
from figloom.sources.tables.statistics import are_sizes, size_of

CALENDARS = [[n.lower() for n in names if n] for names in (calendar.month_name, calendar.day_name)]
_MOST_BANDS = 200
_AMOUNT = re.compile(
    r"(?P<sign>(?<![\w%°+])-)?[$€£¥]?(?P<digits>\d+(?:,\d{3})*(?:\.\d+)?|\binf\b)"
    r"(?P<size>[kKMB]\b)?(?P<plus>\+)?"
    r"(?:[ -]?(?!(?:to|and|or|plus)\b)(?P<unit>%|°?[^\W\d][\w/]*))?"
)
_BELOW = r"[<≤]=?|under|below|up to|at most|(?:less|fewer|younger) than"
_ABOVE = r"[>≥]=?|over|above|at least|(?:more|greater|older) than"
_BAND = re.compile(
    rf"(?i)(?P<name>[^\W\d]+ )??(?:(?P<below>(?:{_BELOW}) ?#|# (?:and|or) (?:under|below|less"
    rf"|fewer|younger))|(?P<above>(?:{_ABOVE}) ?#|# ?(?:\+|plus|(?:and|or) (?:over|above|up|more"
    r"|older)))|# ?(?:-+|to|_|~) ?<?#|[(\[]#, #[)\]]|#)(?: (?P<unit>[^\W\d]+))?(?: old)?"
)
_SECONDS = {"ms": 0.001, "s": 1, "second": 1, "minute": 60, "hour": 3600, "day": 86_400}
_SECONDS |= {"week": 604_800, "month": 2_629_800, "year": 31_557_600}
_UNTREATED = stem_set("placebo control vehicle sham untreated baseline none never no")


class _Band(NamedTuple):
    low: float
    high: float
    name: str
    """What stands before the numbers, as "Week" or "BMI" does."""
    units: tuple[str, str]


def in_order(cells: list[Any]) -> list[Any]:
    """Names that have no natural order keep the one that they have."""
    if are_sizes(cells):
        return sorted(cells, key=lambda cell: size_of(cell) or 0)
    if all(re.fullmatch(r"v?\d+(\.\d+)+", str(cell)) for cell in cells):
        return sorted(cells, key=lambda cell: [int(n) for n in re.findall(r"\d+", cell)])
    if places := calendar_places(cells):
        steps = {(places[b] - places[a]) for a, b in pairwise(cells)}
        # A season may run from October to March.
        return cells if steps <= {1, -11, -6} else sorted(cells, key=places.__getitem__)
    return by_amount(cells)


def calendar_places(cells: list[Any]) -> dict[Any, int]:
    """The place of each cell in the year or the week, if all are months or days."""
    for names in CALENDARS if 2 < len(cells) <= 12 else ():
        places = {
            cell: place
            for cell in cells
            for place, full in enumerate(names)
            if len(said := str(cell).lower().rstrip(".")) > 2 and full.startswith(said)
        }
        if len(places) == len(cells):
            return places
    return {}


def by_amount(cells: list[Any]) -> list[Any]:
    """Bands and amounts from the lowest up. "Placebo" comes before them, and "Unknown" after."""
    if len(cells) > _MOST_BANDS:
        return cells
    bands = {cell: band for cell in cells if (band := _band(str(cell)))}
    others = [cell for cell in cells if cell not in bands]
    if len(bands) < max(2, len(others)) or any(re.search(r"\d", str(cell)) for cell in others):
        return cells
    if len({unit for band in bands.values() for unit in band.units} - {""}) > 1:
        bands = {cell: _in_seconds(band) for cell, band in bands.items()}
    rising = sorted(bands, key=lambda cell: bands[cell][:2])
    if not _form_a_scale([bands[cell] for cell in rising]):
        return cells
    start = cells.index(rising[0])
    if cells[start : start + len(rising)] == rising:
        return cells
    untreated = [cell for cell in others if _UNTREATED.intersection(stems(str(cell))[:1])]
    return untreated + rising + [cell for cell in others if cell not in untreated]


def _form_a_scale(bands: list[_Band]) -> bool:
    """Ranges that overlap, as in Llama 2-7B and 3-8B, are names. So are Run 2 and Run 1."""
    names = {band.name for band in bands} - {""}
    is_range = any(band.low < band.high for band in bands)
    is_amount = names <= TIME_WORDS and (bool(names) or any(band.units[0] for band in bands))
    are_apart = all(lower.high <= higher.low for lower, higher in pairwise(bands))
    return len(names) <= 1 and (is_range or is_amount) and are_apart


def _band(cell: str) -> _Band | None:
    text = re.sub("[−–—]", "-", cell)
    if text.startswith(("(", "[")) and text.count(",") == 1:  # As R writes (100,200].
        text = re.sub(", ?", ", ", text)
    amounts = list(_AMOUNT.finditer(text))
    form = _BAND.fullmatch(_AMOUNT.sub(lambda amount: "#" + (amount["plus"] or ""), text))
    if not amounts or not form:
        return None
    first, last = amounts[0], amounts[-1]
    low, high = _number(first, first["size"]), _number(last, last["size"])
    if not first["size"] and _number(first, last["size"]) <= high:  # As in 10-20k.
        low = _number(first, last["size"])
    low, high = -math.inf if form["below"] else low, math.inf if form["above"] else high
    unit = stem(last["unit"] or form["unit"] or "")
    units = (stem(first["unit"] or "") or unit, unit)
    is_range = low <= high or units[0] != unit
    return _Band(low, high, stem(form["name"] or ""), units) if is_range else None


def _number(amount: re.Match[str], size: str | None) -> float:
    digits = (amount["sign"] or "") + amount["digits"].replace(",", "")
    return float(digits) * (size_of(f"1{size or ''}") or 1)


def _in_seconds(band: _Band) -> _Band:
    """With a unit that is not one of time, its ends become NaN, and so fit into no scale."""
    low, high = (_SECONDS.get(unit, math.nan) for unit in band.units)
    return band._replace(low=band.low * low, high=band.high * high)
