"""Changes the parts of a drawing in its markup. Each part keeps its id through every change."""

import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from itertools import starmap
from xml.etree.ElementTree import Element, SubElement, tostring

from pydantic import JsonValue

from figloom.core.geometry import Pair
from figloom.diagram.artwork.geometry import outline_of
from figloom.diagram.artwork.labels import relabel
from figloom.diagram.artwork.moving import load_of, move, resize, retrace, separate
from figloom.diagram.artwork.reader import read_tree
from figloom.diagram.artwork.settings import attributes_of, numbers
from figloom.diagram.artwork.survey import Part, Piece, Survey, bare_tree, survey_of

_NAME = re.compile("[A-Za-z][A-Za-z0-9-]*")
_LABELS = ("label", "text")
_PAINTS = ("fill", "stroke")
_ALWAYS_SHOWN = ("color", "class", "font-size", "font-weight", *_PAINTS)
_SIZES = ("width", "height")
_TYPE = re.compile("font-.*|text-anchor")


def with_element_set(
    markup: str, name: str, values: Mapping[str, JsonValue], others: Sequence[str] = ()
) -> str:
    """Values are attributes, a label, an offset, a course (path data in the drawing's own
    coordinates), or the markup of a new or replaced shape. With a size, `corner` is how far its top
    left corner moves.

    The `others` are given the same values, and so are not taken along."""
    values = dict(starmap(_as_attribute, values.items()))
    before = Survey(root := bare_tree(markup))
    for element in root.iter():
        if "style" in element.attrib:
            element.attrib = attributes_of(element)
    if name in before.parts and before.parts[name].elements[0].get("id") != name:
        _stamp(before.parts[name], name)
    if "markup" in values:
        _redraw(before, name, str(values["markup"]))
    _found(root, name)
    if values.keys() & {"offset", *_SIZES}:
        _separate(before, name)
    keys = values.keys() - {"markup", "corner"}
    # The paint is cleared for a new colour before any other is given, and a box moves last.
    for key in sorted(keys, key=lambda k: (k == "offset", k in _PAINTS, k)):
        _apply(Survey(root), name, key, values, others)
    return _written(_with_names(before), markup)


def _separate(before: Survey, name: str) -> None:
    """A path that is cut in two is still one part."""
    survey = Survey(before.root)
    for old, new in separate(survey, survey.parts[name]) if name in survey.parts else ():
        for owner, part in before.parts.items():
            if old in part.elements:
                part.elements.append(new)
                _stamp(part, owner)


def _as_attribute(key: str, value: JsonValue) -> tuple[str, JsonValue]:
    """A node's fields for type suit a shape too."""
    if key == "bold":
        return "font-weight", None if value is None else "bold" if value else "normal"
    return "font-size" if key == "type_size" else key, value


def _apply(
    survey: Survey, name: str, key: str, values: Mapping[str, JsonValue], others: Sequence[str]
) -> None:
    value, part = values[key], survey.parts.get(name)
    if part is None:  # It draws nothing itself, as a gradient.
        _set(survey.root, [_found(survey.root, name)[1]], key, value)
    elif key in _LABELS:
        relabel(survey, part, str(value or ""))
    elif key == "offset":
        x, y, *_ = *numbers(str(value or "")), 0.0, 0.0
        apart = [survey.parts[each] for each in others if each != name and each in survey.parts]
        move(survey, part, (x, y), apart)
    elif key == "course":
        retrace(part.pieces[0], outline_of("path", {"d": str(value)}, part.box))
    elif key in _SIZES and isinstance(value, int | float) and _is_resized(part, values):
        # All at once, or it would take along what it covers on the way.
        sizes = {side: each for side in _SIZES if isinstance(each := values.get(side), int | float)}
        if key == min(sizes):
            x, y, *_ = *numbers(str(values.get("corner") or "")), 0.0, 0.0
            resize(survey, part, sizes.get("width"), sizes.get("height"), (x, y))
    else:
        is_type = bool(_TYPE.fullmatch(key) and part.texts) and part.sort != "group"
        pieces = part.texts if is_type else [p for p in part.body if not p.inscription] or part.body
        elements = part.elements if part.sort == "group" else [p.element for p in pieces]
        for piece in pieces:
            _prepare(survey, piece, key, value, has_words=bool(part.texts))
        _set(survey.root, elements, key, value)


def _is_resized(part: Part, values: Mapping[str, JsonValue]) -> bool:
    """With a place beside it, or on a picture, a size is a plain attribute."""
    is_picture = len(part.elements) == 1 and "icon" in part.elements[0].attrib
    return not (is_picture or values.keys() & {"x", "y"})


def _prepare(survey: Survey, piece: Piece, key: str, value: JsonValue, has_words: bool) -> None:
    """So that the new value shows, and nothing else is lost."""
    for span in piece.element.iter("tspan") if _TYPE.fullmatch(key) else ():
        span.attrib.pop(key, None)
    own, around = piece.element.attrib, list(survey.around(piece.element))
    given = {p: next((e.attrib[p] for e in around if p in e.attrib), None) for p in _PAINTS}
    painted = [paint for paint in _PAINTS if given[paint] not in (None, "none")]
    if key == "dashed":
        own.pop("stroke-dasharray", None)
        if any("stroke-dasharray" in each.attrib for each in around):
            own["stroke-dasharray"] = "none"
    elif key in _PAINTS and value and not painted and piece.is_box:
        own |= {paint: "auto" for paint in _PAINTS if paint != key and not given[paint]}
    elif key in ("color", "class") and value:
        for each in piece.element.iter():
            each.attrib.pop("color", None)
            each.attrib.pop("class", None)
            if each is not piece.element:
                each.attrib.pop("fill", None)
        if piece.inscription:
            own["fill"] = "currentColor"
        elif len(painted) == 2 or (painted == ["fill"] and has_words and piece.is_box):
            own |= dict.fromkeys(painted, "auto")
        else:
            own |= dict.fromkeys(painted, "currentColor")


def _set(root: Element, elements: Sequence[Element], key: str, value: JsonValue) -> None:
    if not _NAME.fullmatch(key) or isinstance(value, dict):
        raise ValueError(f'"{key}" is no attribute with words or numbers for its value')
    is_known = value is None or key in elements[0].attrib or key in _ALWAYS_SHOWN
    before = None if is_known else read_tree(root)
    for element in elements:
        element.set(key, " ".join(map(str, value)) if isinstance(value, list) else str(value))
        if value is None:
            del element.attrib[key]
    if before and read_tree(root) == before:
        raise ValueError(f'"{key}" changes nothing in a <{elements[0].tag}>')


def _redraw(survey: Survey, name: str, markup: str) -> None:
    if all(each.get("id") != name for each in survey.root.iter()):
        SubElement(survey.root, "g", id=name)
    (_, element), new = _found(survey.root, name), bare_tree(markup)
    part, has_words = survey.parts.get(name), next(new.iter("text"), None) is not None
    for other in part.elements[1:] if part and (has_words or part.sort != "box") else ():
        survey.parents[other].remove(other)
    # A group keeps what it hands down, and its place, unless the markup restates the group.
    is_restated = element.tag != "g" or any(each.get("id") == name for each in new)
    kept = {} if is_restated else element.attrib
    if [each.tag for each in new] == ["g"] and new[0].get("id", name) == name:
        kept, new = kept | new[0].attrib, new[0]
    element.tag, element.attrib, element.text = "g", {"id": name} | kept, None
    element[:] = new
    survey.parts.pop(name, None)


def with_elements(markup: str, new: Iterable[Element]) -> str:
    """They lie on top of all else."""
    before = Survey(root := bare_tree(markup))
    root.extend(new)
    return _written(_with_names(before), markup)


def copy_of(markup: str, names: Mapping[str, str], step: Pair) -> Element:
    """Of some parts under new ids, with what lies on them and the groups that give their looks."""
    root = bare_tree(markup)
    for name in names:
        _separate(before := Survey(root), name)
        _with_names(before)
    survey = Survey(root)
    pieces = [piece for name in names for piece in load_of(survey, survey.parts[name])]
    kept = {each for p in pieces for each in (*survey.around(p.element), *p.element.iter())}
    for element, parent in survey.parents.items():
        element.attrib = {k: v for k, v in element.attrib.items() if k not in ("id", "part")}
        if element not in kept:
            parent.remove(element)
    for name, new in names.items():
        _stamp(survey.parts[name], new)
    copy = Element("g", transform=f"translate({step[0]:.2f} {step[1]:.2f})")
    copy.extend(survey.root)
    return copy


def without_element(markup: str, name: str) -> str:
    before = Survey(root := bare_tree(markup))
    part = before.parts.pop(name, None)
    for element in part.elements if part else [_found(root, name)[1]]:
        before.parents[element].remove(element)
    return _written(_with_names(before), markup)


def with_passage(markup: str, old: str, new: str) -> str:
    """All else stays to the letter."""
    if old not in markup:  # Our own changes write single quotes.
        old = old.replace('"', "'")
    if (found := markup.count(old)) != 1:
        remedy = "give more of what is around it" if found else "copy it exactly"
        raise ValueError(f'"old" occurs {found} times in the markup, and must occur once: {remedy}')
    return markup.replace(old, new)


def with_names_kept(old: str, new: str) -> str:
    """Where only words and attributes differ, each part keeps the id that it had."""
    try:
        before, after = survey_of(old), survey_of(new)
    except ValueError:  # The document's validation says what is wrong.
        return new
    shapes = [[each.tag for each in survey.root.iter()] for survey in (before, after)]
    if shapes[0] != shapes[1]:
        return new
    twins = dict(zip(before.root.iter(), (root := bare_tree(new)).iter(), strict=True))
    taken = {each.get("id") for each in root.iter()}
    renamed = [
        name
        for name, part in before.parts.items()
        if name not in after.parts and name not in taken
        if "id" not in part.elements[0].attrib | twins[part.elements[0]].attrib
    ]
    for name in renamed:
        _stamp(before.parts[name], name, twins)
    return _written(root, new) if renamed else new


def _with_names(before: Survey) -> Element:
    """Writes out the id of each part that the change would have given another, or none."""
    present = set(before.root.iter())
    for _ in range(3):  # An id that is written out may take the name of another.
        after = Survey(before.root).parts
        lost = {
            name: part
            for name, part in before.parts.items()
            if present.issuperset(part.elements)
            and not (name in after and {*part.elements} <= {*after[name].elements})
        }
        if not lost:
            break
        for name, part in lost.items():
            _stamp(part, name)
    return before.root


def _stamp(part: Part, name: str, twins: Mapping[Element, Element] | None = None) -> None:
    first, *others = (twins[each] if twins else each for each in part.elements)
    first.attrib = {"id": name} | first.attrib
    for other in others:
        other.set("part", name)


def _found(root: Element, name: str) -> tuple[Element, Element]:
    """The element's parent and the element."""
    for parent in root.iter():
        for element in parent:
            if element.get("id") == name:
                return parent, element
    hint = get_close_matches(name, Survey(root).parts, 3)
    raise ValueError(f'its markup has no id "{name}"' + f" (try {', '.join(hint)})" * bool(hint))


def _written(root: Element, before: str) -> str:
    # Single quotes need no escape in JSON. Words are left alone, since only tags hold attributes.
    pieces = tostring(root, encoding="unicode").replace(" />", "/>").split("<")
    tags = (piece.partition(">") for piece in pieces)
    text = "<".join(
        tag.replace("'", "&apos;").replace('"', "'") + end + rest for tag, end, rest in tags
    )
    is_bare = not root.attrib and "<svg" not in before
    return (
        text.removeprefix("<svg>").removesuffix("</svg>").removeprefix("<svg/>")
        if is_bare
        else text
    )
