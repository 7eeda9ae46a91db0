"""The width, height and type size of a whole figure, be it a diagram or a plot."""

import re
from collections.abc import Callable
from functools import partial

from figloom.core.errors import InputError
from figloom.core.facts import FIGURE_ID, Scalar
from figloom.ledger.pins import AttributePin
from figloom.offline.commands.grammar import EditState, Effect, Form, set_fields
from figloom.offline.commands.refusal import NoCommand, TwoReadings, Unreadable
from figloom.offline.commands.wording import A_BIT, number_of, points_of
from figloom.style.venues import print_width

_FIGURE = r"(?:the )?(?:whole )?(?:figure|diagram|layout|flow|pipeline|plot|chart|graph)|everything"
_WIDTHS = {
    "(?:a |one |single[ -]|a single[ -]|the )?column": "column",
    "(?:a |the )?(?:full[ -])?page|full|text|(?:two|double)[ -]columns?": "page",
}
USUAL_STEP = 0.2
"""The share by which a word such as "shorter" changes a size."""


def figure_setting(field: str, value: Scalar, drawn: Scalar = None) -> Effect:
    operation = set_fields(FIGURE_ID, {field: value})
    pin = AttributePin(of=FIGURE_ID, name=field, value=drawn or value)
    return Effect((operation,), (FIGURE_ID,), (pin,))


def require_figure(state: EditState, what: str) -> None:
    names = state.names
    is_it = what.lower() == "it" and not names.selection and set(names.earlier) <= {FIGURE_ID}
    if not is_it and not re.fullmatch(_FIGURE, " ".join(what.lower().split())):
        raise Unreadable(f"“{what}” is not the whole figure.")


def _set_width(state: EditState, width: str, what: str = "figure") -> Effect:
    require_figure(state, what)
    words = " ".join(width.lower().split())
    words = next((name for pattern, name in _WIDTHS.items() if re.fullmatch(pattern, words)), words)
    if not re.fullmatch(r"column|page|[\d.]+ ?[a-z]*", words):
        raise Unreadable(f"“{width}” is not a width.")
    venue = state.facts.by_id[FIGURE_ID].attributes.get("venue")
    try:
        return figure_setting(
            "width", words, round(print_width(str(venue or "") or None, words), 2)
        )
    except InputError as error:
        raise NoCommand(error.cause, error.remedy) from error


def _fit(state: EditState, width: str, what: str) -> Effect:
    edit = _set_width(state, width, what)
    if width[0].isdigit():
        raise TwoReadings(width, f"set the width to {width}", f"set the height to {width}")
    return edit


def type_size_of(words: str) -> float:
    points = number_of(re.sub(r"(?i)\s*(?:pts?|points?)$", "", words))
    if not 3 <= points <= 24:
        raise NoCommand(f"Type cannot be {points:g} pt.", "Use a size from 3 to 24 pt.")
    return points


def smallest_type(state: EditState, size: str) -> Effect:
    return figure_setting("min_type_size", type_size_of(size))


def size_forms(
    set_height: Callable[[EditState, float], Effect],
    set_type: Callable[[EditState, str], Effect],
    step_type: Callable[[int, EditState], Effect],
) -> list[Form]:
    def height(state: EditState, length: str, what: str = "figure") -> Effect:
        require_figure(state, what)
        return set_height(state, round(points_of(length), 1))

    def scale(sign: int, state: EditState, what: str = "figure", by: str = "") -> Effect:
        require_figure(state, what)
        box = state.facts.by_id[FIGURE_ID].box
        assert box
        step = change_in(by, box.height) if by else USUAL_STEP * box.height
        return set_height(state, round(box.height + sign * step, 1))

    to, set_, type_ = (
        "(?:to |= ?)?",
        "(?:(?:set|change|make) )?",
        "(?:type|fonts?|text)(?: sizes?)?",
    )
    of_figure = "(?:the )?(?:(?:figure|plot)(?:['’]s)? )?"
    all_type = f"(?:all )?(?:the )?(?:{type_}|labels)"
    forms = [
        Form(f"{set_}{of_figure}width:? {to}{{width}}", _set_width),
        Form("make {what} {width}[ -](?:wide|width)", _set_width),
        Form("(?:use|switch to) {width}[ -]width", _set_width),
        Form("(?:fit|resize|scale) {what} (?:to|in|into) {width}(?:[ -]width)?", _fit),
        Form("make {what} (?:fit (?:in |into |on )?)?{width}", _fit),
        Form(f"{set_}{of_figure}height:? {to}{{length}}", height),
        Form("make {what} {length} (?:tall|high)", height),
        Form(f"(?:reduce|cut|decrease) {of_figure}height by {{by}}", partial(scale, -1)),
        Form(f"increase {of_figure}height by {{by}}", partial(scale, 1)),
        Form(f"{set_}(?:the )?(?:smallest|minimum|min) {type_} {to}{{size}}", smallest_type),
        Form(f"(?:make|keep|set) {all_type} (?:to )?at least {{size}}", smallest_type),
        Form(f"no {type_} (?:smaller than|below|under) {{size}}", smallest_type),
        Form(f"(?:{set_}|increase ){all_type}:? {to}{{size}}", set_type),
        Form(f"use (?:an? )?{{size}} {type_}", set_type),
        Form(
            f"(?:increase|enlarge) {all_type}|make {all_type} {A_BIT}(?:bigger|larger)"
            f"|(?:use )?(?:a )?(?:bigger|larger) {type_}"
            f"|{all_type} (?:is |are )?(?:{A_BIT}|much |far |way )too (?:small|tiny)(?: to read)?",
            partial(step_type, 1),
        ),
        Form(f"make {all_type} {A_BIT}smaller", partial(step_type, -1)),
    ]
    for sign, word in ((-1, "shorter"), (1, "taller")):
        patterns = (f"{A_BIT}{word}", f"{{by}} {word}", f"{word} by {{by}}")
        forms += [Form(f"make {{what}} {each}", partial(scale, sign)) for each in patterns]
    return forms


def change_in(words: str, whole: float) -> float:
    """A length, or a share of the whole such as "20%"."""
    share = re.fullmatch(r"(?i)([\d.]+) ?(?:%|percent)", words)
    return whole * number_of(share[1]) / 100 if share else points_of(words)
