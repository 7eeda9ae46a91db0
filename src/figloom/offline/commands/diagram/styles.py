"""Colours, strokes, shapes, sizes and badges."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from figloom.core.colors import HUES
from figloom.core.facts import Scalar
from figloom.diagram.spec.document import Document, Group
from figloom.ledger.pins import AttributePin, SamePin
from figloom.offline.commands.colors import color_of
from figloom.offline.commands.diagram.state import (
    document_of,
    is_plain_group,
    items_of,
    nodes,
    setting,
    with_shapes,
)
from figloom.offline.commands.grammar import EditState, Effect, Form
from figloom.offline.commands.names import Named
from figloom.offline.commands.refusal import NoCommand, Unreadable
from figloom.offline.commands.wording import A_BIT, split_list
from figloom.style.theme import THEME_NAMES, load_theme

Values = dict[str, Scalar]

_STYLES: dict[str, Values] = {
    "dashed": {"dashed": True},
    "solid": {"dashed": False},
    "frozen": {"badge": "frozen"},
    "trained|trainable|learnable|learned": {"badge": "trained"},
    "bold": {"bold": True},
    "highlighted|emphasi[sz]ed|stand out": {"emphasis": True},
    "faded|muted|dimmed|gr[ae]yed[ -]out": {"muted": True},
    "bigger|larger|big|large": {"size": "large"},
    "smaller|small": {"size": "small"},
    "normal size": {"size": "normal"},
    "curved": {"style": "curve"},
    "straight": {"style": "straight"},
    "block(?: arrow)?": {"style": "block"},
    "two[ -]way|bi-?directional|double[ -]headed": {"heads": "both"},
    "one[ -]way": {"heads": "end"},
    "rounded(?: box| rectangle)?": {"shape": "rounded"},
    "rectangle|rectangular": {"shape": "rect"},
    "ellipse|oval": {"shape": "ellipse"},
    "trapezoid|trapezium": {"shape": "trapezoid-down"},
    "database|cylindrical": {"shape": "cylinder"},
    "(?:speech )?bubble": {"shape": "bubble"},
    **{shape: {"shape": shape} for shape in ("pill", "diamond", "hexagon", "cylinder", "document")},
}
_NEAR_MISSES = {
    "dotted": "dashed",
    **dict.fromkeys(("circle", "round", "square"), "an ellipse, a pill or a rectangle"),
}
_SHADES = ["light-", "", "dark-"]
_SIZES = ["small", "normal", "large"]
_SNOWFLAKE = "(?:snowflakes?|❄️?|frozen (?:badge|icon|mark)s?)(?: icons?)?"
_FLAME = "(?:flames?|fire|🔥|train(?:ed|able) (?:badge|icon|mark)s?)(?: icons?)?"


def values_of(words: str) -> Values:
    """The fields that words such as "blue and dashed" or "a red cylinder" set."""
    values: Values = {}
    for member in split_list(words):
        style = re.sub(
            r"^an? | (?:colou?r|shape|fill|background)$", "", " ".join(member.lower().split())
        )
        first, _, rest = style.partition(" ")
        try:
            found = [_one_style(style)]
        except Unreadable:
            found = [_one_style(first), _one_style(rest)]
        for each in found:
            if each.keys() & values.keys():
                raise Unreadable(f"“{words}” asks for two things that exclude each other.")
            values |= each
    if values.get("dashed") is False and "color" in values and len(split_list(words)) == 1:
        raise Unreadable("A solid colour may mean the fill.")
    return values


def _one_style(style: str) -> Values:
    for pattern, values in _STYLES.items():
        if re.fullmatch(f"(?:{pattern})s?", style):
            return values
    if style in _NEAR_MISSES:
        raise NoCommand(f"There is no style “{style}”.", f"Try {_NEAR_MISSES[style]}.")
    return {"color": color_of(style)}


def is_style(words: str) -> bool:
    try:
        return bool(values_of(words))
    except NoCommand as refusal:
        return not isinstance(refusal, Unreadable)


def restyle(state: EditState, things: str, style: str) -> Effect:
    values = values_of(style)
    named = with_shapes(state, things)
    if things == "the text":
        raise NoCommand("“the text” may be all the lettering.", "Put a label in quotes.")
    document = document_of(state)
    if "bold" in values and all(element.is_edge for element in named.elements):
        values["emphasis"] = values.pop("bold")
    for element in named.elements:
        if lacking := values.keys() - _fields(document, element.id):
            name = state.facts.name(element.id)
            raise NoCommand(f"{name[0].upper()}{name[1:]} has no {min(lacking)} to change.")
    if "color" in values:
        _refuse_color_in_greyscale(state, str(values["color"]))
    if step := re.search(r"\b(?:(bigger|larger)|smaller)\b", style, re.IGNORECASE):
        values["size"] = _next_size(document, named, 1 if step[1] else -1)
    edit = setting(named, **values)
    if values.get("style") == "straight":  # A wish that the router may be unable to grant.
        edit += Effect(
            pins=tuple(AttributePin(of=n, name="bends", value=0) for n in named.subjects)
        )
    return edit


def _fields(document: Document, element_id: str) -> set[str]:
    if (item := items_of(document).get(element_id)) is None:  # A shape of a drawing.
        return {"color", "dashed", "muted", "emphasis"}
    is_unframed = isinstance(item, Group) and is_plain_group(item)
    return set(type(item).model_fields) - ({"dashed"} if is_unframed else set())


def _refuse_color_in_greyscale(state: EditState, color: str) -> None:
    theme = document_of(state).theme
    is_neutral = color.rpartition("-")[2] in ("grey", "black", "white")
    if theme in THEME_NAMES and load_theme(theme, Path()).greyscale and not is_neutral:
        raise NoCommand(
            "The theme is greyscale, so no colour would show.",
            "Begin with: use the soft theme",
        )


def _next_size(document: Document, named: Named, step: int) -> str:
    places = [_SIZES.index(getattr(document.nodes[name], "size", "normal")) for name in named.ids]
    place = (max if step > 0 else min)(places) + step
    if not 0 <= place < len(_SIZES):
        raise NoCommand(f"It is already as {_SIZES[place - step]} as it can be.")
    return _SIZES[place]


def recolor(state: EditState, things: str, style: str, old: str = "") -> Effect:
    """For wording that fits a colour only, such as "the fill of A"."""
    if any(values_of(words).keys() != {"color"} for words in (style, old or style)):
        raise Unreadable(f"“{style}” is not a colour.")
    return restyle(state, things, style)


def shade(state: EditState, things: str, *, step: int) -> Effect:
    edit = Effect()
    for element in state.names.many(things).elements:
        color = str(element.attributes.get("color"))
        hue = color.rpartition("-")[2]
        place = _SHADES.index(color.removesuffix(hue)) + step if hue in HUES else -1
        if not 0 <= place < len(_SHADES):
            name = state.facts.name(element.id)
            raise NoCommand(f"The colour of {name} has no such shade.", "Name the colour.")
        edit += setting(Named((element,)), color=_SHADES[place] + hue)
    return edit


def _styled(style: str) -> Callable[..., Effect]:
    return partial(restyle, style=style)


def clear(state: EditState, things: str, *, badge: str | None = None) -> Effect:
    named = nodes(state).many(things)
    for element in named.elements:
        present = element.attributes.get("badge")
        if not present or badge not in (None, present):
            raise NoCommand(f"{state.facts.name(element.id)} has no such badge.")
    return setting(named, badge="")


def plain(state: EditState, things: str) -> Effect:
    return setting(state.names.many(things), emphasis=False, muted=False)


def same_color(state: EditState, things: str, model: str) -> Effect:
    named, source = state.names.many(things), state.names.one(model)
    edit = setting(named, color=source.attributes.get("color"))
    return Effect(edit.patch, named.ids, (SamePin(of=(*named.subjects, source.id), name="color"),))


_CHANGE = "(?:change|set|make)"
_COLOR = "(?: colou?r)?"
_TAKE_OFF = "(?:remove|delete|drop|take)"
FORMS = [
    Form(
        "(?:make|(?:re)?colou?r|paint|turn|draw|show|mark|set|change|switch) "
        "{things} (?:(?:to|in|as|into) )?{style}",
        restyle,
    ),
    Form(f"{_CHANGE} the (?:colou?r|shape) of {{things}} (?:to )?{{style}}", restyle),
    Form(f"{_CHANGE} {{things}}(?:['’]s)? (?:colou?r|shape) (?:to )?{{style}}", restyle),
    Form("{things} (?:(?:should|must|needs? to) be )?(?:in )?{style}", restyle),
    Form("i(?: want|['’]d like| would like) {things} (?:to be )?(?:in )?{style}", restyle),
    Form("use {style} for {things}", restyle),
    Form("{things}: {style}", restyle),
    Form("give {things} {style}", recolor),
    Form("fill {things} (?:with |in )?{style}", recolor),
    Form(f"{_CHANGE} the (?:fill|background){_COLOR} of {{things}} (?:to )?{{style}}", recolor),
    Form(f"{_CHANGE} {{things}}(?:['’]s)? (?:fill|background){_COLOR} (?:to )?{{style}}", recolor),
    Form(
        f"change (?:the colou?r of )?{{things}}(?:['’]s)?{_COLOR} from {{old}} to {{style}}",
        recolor,
    ),
    Form(f"make {{things}} {A_BIT}darker", partial(shade, step=1)),
    Form(f"make {{things}} {A_BIT}(?:lighter|paler)", partial(shade, step=-1)),
    Form("(?:show|indicate) that {things} (?:is|are) frozen", _styled("frozen")),
    Form("(?:show|indicate) that {things} (?:is|are) train(?:ed|able)", _styled("trained")),
    Form("dash {things}", _styled("dashed")),
    Form("undash {things}", _styled("solid")),
    Form("freeze {things}", _styled("frozen")),
    Form("unfreeze {things}", _styled("trained")),
    Form("(?:highlight|emphasi[sz]e) {things}", _styled("highlighted")),
    Form("(?:gr[ae]y out|fade(?: out)?|dim) {things}", _styled("faded")),
    Form("(?:gr[ae]y|fade) {things} out", _styled("faded")),
    Form("enlarge {things}", _styled("bigger")),
    Form("shrink {things}", _styled("smaller")),
    Form("(?:unhighlight|unfade) {things}", plain),
    Form(f"(?:put|add|place) (?:an? )?{_SNOWFLAKE} (?:on|to|onto) {{things}}", _styled("frozen")),
    Form(f"(?:put|add|place) (?:an? )?{_FLAME} (?:on|to|onto) {{things}}", _styled("trained")),
    Form(
        f"{_TAKE_OFF} the {_SNOWFLAKE} (?:from|on|off) {{things}}", partial(clear, badge="frozen")
    ),
    Form(f"{_TAKE_OFF} the {_FLAME} (?:from|on|off) {{things}}", partial(clear, badge="trained")),
    Form(f"{_TAKE_OFF} the badges? (?:from|on|off) {{things}}", clear),
    Form("(?:make|give) {things} the same colou?r as {model}", same_color),
]
