"""The words that a diagram draws, and how to change them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from html import escape, unescape
from typing import Any

from figloom.core.facts import FIGURE_ID
from figloom.diagram.artwork.survey import survey_of
from figloom.diagram.leaves.drawing import FreeDrawing
from figloom.diagram.spec.document import Group
from figloom.diagram.spec.notation import parse_document
from figloom.ledger.pins import AttributePin
from figloom.offline.commands.diagram.state import document_of, items_of, with_shapes
from figloom.offline.commands.grammar import EditState, Effect, set_fields
from figloom.offline.commands.names import key, without_article
from figloom.offline.commands.refusal import NoCommand
from figloom.offline.commands.renaming import DrawnText, Renamer

_ROLES = {
    **{field: field for field in ("label", "note", "text")},
    **dict.fromkeys(("above", "below", "left", "right"), "caption"),
    **dict.fromkeys(("x", "y", "ticks", "row_labels", "column_labels", "rows", "repeat"), "cell"),
    **dict.fromkeys(("marks", "colorbar"), "cell"),
}
"""By the name of a field that holds words."""
_SVG_TEXT = re.compile(r"(<(?:text|tspan)\b[^>]*>)([^<]*[^<\s][^<]*)")
_BADGES = {"frozen": "Frozen", "trained": "Trainable"}


def _texts(state: EditState) -> Sequence[DrawnText]:
    entries = [
        DrawnText(legend.id, ("entries", name), "entry", text)
        for legend in [e for e in state.facts.elements if e.kind == "legend"][:1]
        for name, text in _legend_words(state).items()
        if text in str(legend.attributes.get("entries", text)).split(" | ")
    ]
    return [*_written(state.description), *entries]


def _legend_words(state: EditState) -> dict[str, str]:
    classes = document_of(state).classes.items()
    return _BADGES | {name: look.label or _BADGES.get(name, name) for name, look in classes}


@lru_cache(maxsize=4)
def _written(description: str) -> list[DrawnText]:
    found: list[DrawnText] = []
    for name, item in items_of(parse_document(description)).items():
        data = item.model_dump(mode="json", exclude={"children", "via"})
        found += _within(name, (), data)
        found += _inscribed(name, data.get("markup", ""), isinstance(item, FreeDrawing))
        if 0 < len(badge := data.get("badge", "")) <= 2:
            found.append(DrawnText(name, ("badge",), "cell", badge))
    return found


def _inscribed(owner: str, markup: str, has_parts: bool) -> Iterator[DrawnText]:
    """The labels of a drawing's parts. Other words, and those in spans, go by their place."""
    texts, labelled = _SVG_TEXT.findall(markup), set[int]()
    if has_parts:
        survey = survey_of(markup)
        spans = (each for each in survey.root.iter() if each.tag in ("text", "tspan"))
        places = {e: at for at, e in enumerate(e for e in spans if (e.text or "").strip())}
        for name, part in survey.parts.items() if len(places) == len(texts) else ():
            lines = [text.element for text in part.texts]
            if lines and part.sort != "group" and not any(map(len, lines)):
                labelled |= {places[line] for line in lines}
                yield DrawnText(f"{owner}.{name}", ("label",), "label", part.label)
    for number, (_, text) in enumerate(texts):
        if number not in labelled:
            yield DrawnText(owner, ("markup", number), "cell", unescape(text).strip())


def _within(owner: str, path: tuple[str | int, ...], data: object) -> Iterator[DrawnText]:
    if isinstance(data, dict | list):
        for step, inner in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _within(owner, (*path, step), inner)
    elif isinstance(data, str):
        field = [step for step in path if isinstance(step, str)][-1]
        if field in _ROLES and (data or len(path) == 1):
            yield DrawnText(owner, path, _ROLES[field] if len(path) == 1 else "cell", data)


def _owners(state: EditState, words: str) -> Sequence[str]:
    if key(without_article(words)) not in ("title", "figure", "diagram"):
        return with_shapes(state, words).ids
    root = document_of(state).root
    if not isinstance(root, Group):
        raise NoCommand("The figure has no title.", "Name the box by its label.")
    if titles := [e.id for e in state.facts.elements if e.id == "title"]:
        return titles
    first = root.children[0] if root.children else root
    if not root.label and root.kind == "column" and first.kind == "text":
        raise NoCommand(
            f"The title may be {state.facts.name(first.id)}, or a new one over the whole figure.",
            f'Say which:\n  rename #{first.id} to "…"\n  rename #{root.id} to "…"',
        )
    return [root.id]


def _rewrite(state: EditState, new: Mapping[DrawnText, str]) -> Effect:
    items, edit = items_of(document_of(state)), Effect()
    dumps: dict[str, Any] = {}
    # A drawing's whole markup is set before any of its parts.
    for drawn, text in sorted(new.items(), key=lambda item: item[0].owner not in items):
        owner, field = drawn.owner, str(drawn.path[0])
        pin = AttributePin(of=owner, name=field, value=text)
        if len(drawn.path) > 1:
            said = escape(text, quote=False) if field == "markup" else text
            pin = pin.model_copy(update={"value": said, "relation": "contains"})
        if field == "entries":
            values: Any = {"classes": {drawn.path[1]: {"label": text}}}
            edit += Effect((set_fields(FIGURE_ID, values),), (owner,), (pin,))
            continue
        if owner not in items:
            pins = (pin,) * bool(text)
            edit += Effect((set_fields(owner, {field: text}),), (owner,), pins)
            continue
        if (state.facts.by_id[owner].kind, field, text) == ("text", "label", ""):
            raise NoCommand("That is all of its text.", f"Say: remove #{owner}")
        dump = dumps.setdefault(
            owner, items[owner].model_dump(mode="json", by_alias=True, exclude_defaults=True)
        )
        _put(dump, drawn.path, text)
        edit += Effect((set_fields(owner, {field: dump[field]}),), (owner,), (pin,))
    return edit


def _put(data: Any, path: Sequence[str | int], text: str) -> None:
    if path[0] == "markup":
        start, end = list(_SVG_TEXT.finditer(data["markup"]))[int(path[1])].span(2)
        data["markup"] = (
            data["markup"][:start] + escape(text or "\u200b", False) + data["markup"][end:]
        )
    elif len(path) > 1:
        _put(data[path[0]], path[1:], text)
    else:
        data[path[0]] = text


RENAMER = Renamer(_texts, _owners, _rewrite)
FORMS = RENAMER.forms()
