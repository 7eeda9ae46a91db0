"""What code does not let the stylist or the critic change."""

import re
from collections.abc import Iterator

from figloom.core.brief import Brief
from figloom.core.drawing import Drawing
from figloom.core.errors import DescriptionError
from figloom.core.facts import FIGURE_ID, Element, Facts, Scalar
from figloom.ledger.changes import ROUTE_MEASURES

_LOOK = frozenset(
    {"color", "class", "dashed", "muted", "emphasis", "style", "shape", "icon", "frame"}
    | {"size", "type_size", "vertical", "gap", "align", "plain", "joined", "looks"}
    | {"width", "from_side", "to_side", "from_at", "to_at", "around", "via"}
    | {"label_offset_x", "label_offset_y"}
    # A drawing's boxes, words and arrows are elements, and are compared one by one.
    | {"markup", "fill", "stroke"}
    | {"length", "line_width", "straight", *ROUTE_MEASURES}
)
_WORDING = frozenset({"label", "note", "above", "below", "left", "right"})
"""These may be shortened. Any attribute that is neither look nor wording is content."""


def require_same_page(brief: Brief, before: Drawing, after: Drawing) -> None:
    """A wider page or smaller type would hide faults from the checks, and not mend them."""
    if FIGURE_ID not in before.facts.by_id:
        return
    old, new = (drawing.facts.by_id[FIGURE_ID].attributes for drawing in (before, after))
    fixed = ["width", "venue", "min_type_size", *(["theme"] if brief.theme else [])]
    if changed := [name for name in fixed if old.get(name) != new.get(name)]:
        raise DescriptionError(f"Only the author may change the figure's {' and '.join(changed)}.")


def require_same_content(before: Drawing, after: Drawing) -> None:
    if changes := list(_changes(before.facts, after.facts)):
        raise DescriptionError.listing("The patch may change only the look, but:", changes)


def _changes(before: Facts, after: Facts) -> Iterator[str]:
    old, new = before.by_id, after.by_id
    yield from (f"it adds {each}" for each in new if each not in old)
    yield from (f"it removes {each}" for each in old if each not in new)
    kept = [each for each in old if each in new]
    if kept != [each for each in new if each in old]:
        yield "it reorders elements"
    for each in kept:
        if each != FIGURE_ID:
            yield from _element_changes(old[each], new[each])


def _element_changes(old: Element, new: Element) -> Iterator[str]:
    if old.kind != new.kind:
        yield f"it changes the kind of {old.id}"
    if old.parent != new.parent:
        yield f"it moves {old.id} to another group"
    if (old.source, old.target) != (new.source, new.target):
        yield f"it reconnects {old.id}"
    if old.label and not new.label and not old.is_edge:
        yield f"it leaves {old.id} without a label"
    # A cell's class says what it is, such as masked or chosen.
    look = _LOOK - {"class"} if old.kind == "part" else _LOOK
    for name in sorted((old.attributes.keys() | new.attributes.keys()) - look):
        was, now = old.attributes.get(name), new.attributes.get(name)
        if not (_is_shortening(was, now) if name in _WORDING else was == now):
            yield f"it changes the {name} of {old.id}"


def _is_shortening(old: Scalar, new: Scalar) -> bool:
    """Whether the new text is the old one with at most some words struck out."""
    remaining = iter(_words(old))
    return all(word in remaining for word in _words(new))


def _words(text: Scalar) -> list[str]:
    """A formula is one word, since striking out a term would falsify it."""
    words = re.findall(r"\$[^$]*\$|[^\s$*]+", str(text or ""))
    return [word if word.startswith("$") else word.casefold() for word in words]
