"""Nudging, sizing, aligning and distributing: commands about distances."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from operator import itemgetter
from typing import Literal, get_args

from pydantic import JsonValue

from figloom.core.geometry import Rect, SideName
from figloom.diagram.spec.document import Group
from figloom.ledger.pins import AlignedPin, AttributePin, Pin, SizePin, SpacedPin
from figloom.ledger.pins.aligned import Along
from figloom.offline.commands.diagram.shapes import outermost, shape_of, shifted, sized
from figloom.offline.commands.diagram.state import document_of, new_id, nodes, setting, with_shapes
from figloom.offline.commands.grammar import EditState, Effect, Form, set_fields
from figloom.offline.commands.names import Named
from figloom.offline.commands.refusal import NoCommand, TwoReadings, Unreadable
from figloom.offline.commands.sizes import USUAL_STEP, change_in, type_size_of
from figloom.offline.commands.wording import A_BIT, points_of

_STEPS = {"left": (0, -1), "right": (0, 1), "up": (1, -1), "down": (1, 1)}
"""The axis and the sign."""
_DIMENSIONS: dict[str, tuple[Literal["width", "height"], ...]] = {
    "width": ("width",),
    "height": ("height",),
    "size": ("width", "height"),
}


def _placed(state: EditState, things: str) -> Named:
    return with_shapes(state, things, nodes(state))


def nudge(state: EditState, things: str, length: str = "1mm", *, way: str) -> Effect:
    (axis, sign), ids, edit = _STEPS[way], _placed(state, things).ids, Effect()
    if document_of(state).root.id in ids:
        raise NoCommand("The whole figure cannot be nudged.", "Name a part of it.")
    for name in outermost(state, ids):
        by = sign * points_of(length)
        offset = shifted(state, name, (0, by) if axis else (by, 0))
        operation = set_fields(name, {"offset": list(offset)})
        pin = AttributePin(of=name, name=f"offset_{'xy'[axis]}", value=offset[axis])
        edit += Effect((operation,), (name,), (pin,))
    return edit


def set_length(state: EditState, things: str, length: str, *, dimension: str) -> Effect:
    return _sizing(state, _placed(state, things), dimension, points_of(length))


def _sizing(state: EditState, named: Named, dimension: str, length: float) -> Effect:
    edit = setting(named, **{dimension: round(length, 2)})
    if not any(shape_of(state, name) for name in named.ids):
        return edit
    patch: list[JsonValue] = [
        set_fields(name, sized(state, name, {dimension: length})) for name in named.ids
    ]
    return Effect(tuple(patch), edit.elements, edit.pins)


def stretch(state: EditState, things: str, by: str = "", *, dimension: str, sign: int) -> Effect:
    edit = Effect()
    for element in _placed(state, things).elements:
        if (element.kind, dimension, sign) == ("text", "height", -1):
            raise NoCommand("A shorter text may mean fewer words.", "Rename it, or set its height.")
        now = getattr(_boxes(state, [element.id])[0], dimension)
        step = change_in(by, now) if by else USUAL_STEP * now
        edit += _sizing(state, Named((element,)), dimension, now + sign * step)
    return edit


def set_type_size(state: EditState, things: str, size: str) -> Effect:
    named, points = _placed(state, things), type_size_of(size)
    if any((shape := shape_of(state, name)) and not shape.texts for name in named.ids):
        raise NoCommand("That shape has no words.", "Name the words themselves.")
    pins = tuple(AttributePin(of=s, name="own_type_size", value=points) for s in named.subjects)
    return Effect(setting(named, type_size=points).patch, named.ids, pins)


def same_size(state: EditState, things: str, dimension: str, model: str = "") -> Effect:
    same = dimension.lower().removesuffix("s")
    if re.fullmatch("colou?r", same) and not model:
        raise NoCommand("It is not clear which colour.", "Say: make A the same colour as B")
    if same not in _DIMENSIONS:
        raise Unreadable(f"“{dimension}” is not a width, height or size.")
    ids = _several(state, things, model)
    pins = [
        SizePin(of=name, relation="equal", than=ids[0], dimension=each)
        for name in ids[1:]
        for each in _DIMENSIONS[same]
    ]
    edit = ruling(state, same, ids, *pins)
    for each in _DIMENSIONS[same] if model else ():
        own, *others = (getattr(box, each) for box in _boxes(state, ids))
        if own < max(others):  # A rule makes all as large as the largest, the model too.
            edit += Effect((set_fields(ids, {each: own}),))
    return edit


def align(
    state: EditState, things: str, model: str = "", way: str = "", *, along: Along | None = None
) -> Effect:
    """The model stays, or else the first that is named, and the others come to it."""
    ids = _several(state, things, model)
    if way and not re.fullmatch("(?i)horizontally|vertically", way):
        raise Unreadable(f"“{way}” is no way to align.")
    if along is None and (line := _line_of(_boxes(state, ids))):
        along = "row" if line == "x" else "column"
    # "Align horizontally" means a row to some, and to others that they move horizontally.
    if along is None or (way and (along == "row") != way.lower().startswith("h")):
        listed = ", ".join(f"#{name}" for name in ids)
        raise TwoReadings("align", *(f"align {listed} in a {line}" for line in ("row", "column")))
    pin = AlignedPin(of=ids, along=along)
    same = pin.axis if along in ("row", "column") else along
    rivals = ("x", "left", "right") if pin.axis == "x" else ("y", "top", "bottom")
    return ruling(state, same, ids, pin, rivals=rivals, axis="xy".index(pin.axis))


def distribute(state: EditState, things: str, *, axis: Literal["x", "y"] | None = None) -> Effect:
    ids = nodes(state).many(things).ids
    if len(ids) == 1 and isinstance(group := document_of(state).nodes[ids[0]], Group):
        ids = tuple(each.id for each in group.children if each.kind != "spacer")
    if len(ids) < 3:
        raise NoCommand(
            "It takes three or more elements to distribute.", "Name them, or their group."
        )
    if (axis := axis or _line_of(_boxes(state, ids))) is None:
        ways = ("horizontally", "vertically")
        raise TwoReadings("distribute", *(f"distribute {things} {way}" for way in ways))
    index = "xy".index(axis)
    ids = tuple(sorted(ids, key=lambda name: _boxes(state, [name])[0][index]))
    return ruling(state, f"{axis}-gap", ids, SpacedPin(of=ids, axis=axis), axis=index)


def _several(state: EditState, things: str, model: str) -> tuple[str, ...]:
    first = [nodes(state).one(model).id] if model else []
    ids = tuple(dict.fromkeys([*first, *nodes(state).many(things).ids]))
    if len(ids) < 2 or any(outer in ids for name in ids for outer in state.facts.ancestors(name)):
        raise NoCommand("That takes two or more elements, none inside another.", "Name them all.")
    return ids


def _boxes(state: EditState, ids: Sequence[str]) -> list[Rect]:
    boxes = [box for name in ids if (box := state.facts.by_id[name].box)]
    if len(boxes) < len(ids):
        raise NoCommand("That has yet to be drawn in its place.", "Say it in a message of its own.")
    return boxes


def _line_of(boxes: Sequence[Rect]) -> Literal["x", "y"] | None:
    """The only axis along which they follow each other."""
    across, down = (
        all(
            one[axis + 2] <= other[axis] + 0.5
            for one, other in pairwise(sorted(boxes, key=itemgetter(axis)))
        )
        for axis in (0, 1)
    )
    return None if across == down else "x" if across else "y"


def ruling(
    state: EditState,
    same: str,
    ids: Sequence[str],
    *pins: Pin,
    rivals: Sequence[str] = (),
    axis: int | None = None,
) -> Effect:
    """A new rule, without the older rules and the nudges that would undo it."""
    document = document_of(state)
    old: list[JsonValue] = [
        rule.id
        for rule in document.rules
        if rule.same in (same, *rivals) and set(rule.of) <= set(ids)
    ]
    patch: list[JsonValue] = [{"op": "remove", "id": old}] if old else []
    if axis is not None:
        kept = (document.nodes[ids[0]].offset or (0, 0))[axis]
        for name in ids[1:]:
            offset = list(document.nodes[name].offset or (0, 0))
            if offset[axis] != kept:
                offset[axis] = kept
                patch.append(set_fields(name, {"offset": list(offset)}))
    rule: JsonValue = {"id": new_id(state, f"same {same} {ids[0]}"), "same": same, "of": list(ids)}
    return Effect((*patch, {"op": "add", "rules": [rule]}), tuple(ids), pins)


_ALIGN = "(?:align|line up)"
_SPREAD = "(?:distribute|space|evenly (?:distribute|space))"
_EVENLY = "(?: out)?(?: evenly| equally)?"


def _forms_by_side() -> Iterator[Form]:
    for side in get_args(SideName):
        for pattern in (
            f"(?:{_ALIGN} the {side}(?:s| edges?) of|{side}[ -]align) {{things}}",
            f"(?:{_ALIGN} the {side}(?: edge)? of|{side}[ -]align) {{things}} with {{model}}",
            f"{_ALIGN} {{things}} (?:at|on|by) (?:the|their) {side}(?:s| edges?)?",
        ):
            yield Form(pattern, partial(align, along=side))
    for way in _STEPS:
        to, move = f"(?:to the )?{way}(?:wards?)?", partial(nudge, way=way)
        yield Form(f"(?:nudge|move|shift) {{things}} {to} (?:by )?{{length}}", move)
        yield Form(f"(?:nudge|move|shift) {{things}} (?:by )?{{length}} {to}", move)
        yield Form(f"nudge {{things}} {A_BIT}{to}", move)


def _forms_of(dimension: str, size: str, more: str, less: str) -> Iterator[Form]:
    exactly = partial(set_length, dimension=dimension)
    yield Form(f"(?:set|change) the {dimension} of {{things}} to {{length}}", exactly)
    yield Form(f"make {{things}} {{length}} {size}", exactly)
    for word, sign in ((more, 1), (less, -1)):
        for ending in (f"{A_BIT}{word}", f"{{by}} {word}", f"{word} by {{by}}"):
            yield Form(
                f"make {{things}} {ending}", partial(stretch, dimension=dimension, sign=sign)
            )


FORMS = [
    *_forms_by_side(),
    *_forms_of("width", "wide", "wider", "narrower"),
    *_forms_of("height", "(?:tall|high)", "taller", "shorter"),
    Form("(?:make|give) {things} (?:all )?(?:the same|equal(?: in)?) {dimension}", same_size),
    Form("(?:make|give) {things} the same {dimension} as {model}", same_size),
    Form("{things} should (?:all )?(?:be|have) the same {dimension}", same_size),
    Form("make {things} as wide as {model}", partial(same_size, dimension="width")),
    Form("make {things} as tall as {model}", partial(same_size, dimension="height")),
    Form("set the (?:type|font|text) size of {things} to {size}", set_type_size),
    Form(f"{_ALIGN} {{things}}", align),
    Form(f"{_ALIGN} {{things}} {{way}}", align),
    Form(f"{_ALIGN} {{things}} (?:with|to) {{model}}", align),
    Form(f"{_ALIGN} {{things}} in (?:a|one) row", partial(align, along="row")),
    Form(f"{_ALIGN} {{things}} in (?:a|one) column", partial(align, along="column")),
    Form(f"{_SPREAD} {{things}}{_EVENLY}", distribute),
    Form(f"{_SPREAD} {{things}}{_EVENLY} horizontally{_EVENLY}", partial(distribute, axis="x")),
    Form(f"{_SPREAD} {{things}}{_EVENLY} vertically{_EVENLY}", partial(distribute, axis="y")),
]
