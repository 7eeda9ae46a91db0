"""Finds the fields that an exported shape's words were set from, and rewrites them."""

import html
import re
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from difflib import SequenceMatcher

from figloom.core.facts import FIGURE_ID
from figloom.diagram.formats.sheets.edits import Edits, Path, strings
from figloom.diagram.formats.sheets.parts import CAPTIONS
from figloom.diagram.formats.sheets.rewording import marked_letters, reworded, shown_letters
from figloom.diagram.formats.sheets.sheet import Item, Shape, gap, side_of

_WORD_FIELDS = {"label", "note", "text", "badge", "repeat", "x", "y", *CAPTIONS.values()}
_WORD_LISTS = {"rows", "values", "ticks", "row_labels", "column_labels"}
_STACKS = (("label", "note"), ("label", "below"), ("label", "text"))
_INSCRIPTION = re.compile(r"(?<=>)[^<>]+(?=</(?:text|tspan)>)")


def reword(edits: Edits, name: str, old: Item, new: Item, is_main: bool, recolors: bool) -> None:
    colors = dict(edits.context.span_colors)
    cell = edits.cell_at(name, old.box) if isinstance(old, Shape) else None
    holder = FIGURE_ID if edits.facts.by_id[name].kind == "legend" else name
    texts, paths, was, now = _texts(edits, holder), list[Path](), old, new
    if not old.words:
        paths = [(*cell, "text")] if cell else [("label",)] if is_main else []
        texts = dict.fromkeys(paths, "")
    ways = [[path] for path in texts] + [[(a,), (b,)] for a, b in _STACKS]
    said = [(way, "\n".join(texts[p] for p in way)) for way in ways if texts.keys() >= {*way}]
    for was, now in _spellings(old, new) if old.words else ():  # noqa: B007
        letters = shown_letters(was)
        if alike := [way for way, text in said if marked_letters(text, colors) == letters]:
            paths = _aptest(edits, name, old, alike, cell, texts)
            break
    if not paths:
        what = "words that figloom works out, or that cannot be told from their like"
        edits.parts.losses.add(what, f'"{old.text}" to "{new.text}"')
        return
    rewritten = reworded(was, now, [texts[path] for path in paths], colors, recolors)
    for path, text in zip(paths, rewritten, strict=True):
        if text != texts[path] and path[0] == "markup":
            markup = str(edits.fields(name)["markup"])
            start, end = [each.span() for each in _INSCRIPTION.finditer(markup)][int(path[1])]
            # A space keeps the count of the others.
            edits.values[name]["markup"] = markup[:start] + html.escape(text or " ") + markup[end:]
        elif text != texts[path]:
            edits.put(holder, path, text)


def _texts(edits: Edits, name: str) -> dict[Path, str]:
    """As they were exported, whatever has been rewritten since."""
    fields = edits.exported_fields(name)
    texts = {
        path: text
        for path, text in strings(fields)
        if text
        and (path[0] in _WORD_LISTS if isinstance(path[-1], int) else path[-1] in _WORD_FIELDS)
    }
    inscribed = enumerate(_INSCRIPTION.findall(str(fields.get("markup", ""))))
    return texts | {("markup", place): html.unescape(text) for place, text in inscribed}


def _spellings(old: Item, new: Item) -> Iterator[tuple[Item, Item]]:
    """As they are, then without what drawing adds: a list's bullets, or a sign in front."""
    yield old, new
    yield _replaced(old, "•", "-"), _replaced(new, "•", "-")
    if not old.text[:1].isalpha():
        yield _replaced(old, old.text[0], ""), _replaced(new, old.text[0], "")


def _replaced(item: Item, sign: str, by: str) -> Item:
    changed = copy(item)
    changed.words = tuple(each._replace(text=each.text.replace(sign, by)) for each in item.words)
    return changed


def _aptest(
    edits: Edits,
    name: str,
    old: Item,
    ways: Sequence[list[Path]],
    cell: Path | None,
    texts: Mapping[Path, str],
) -> list[Path]:
    """Among fields that read alike: that of the words' cell or side, or else of their turn."""
    box, beside = edits.facts.by_id[name].box, None
    if box and isinstance(old, Shape) and gap(old.box.center, box) > 0:
        beside = CAPTIONS[side_of(old.box.center, box)]

    def aptness(way: list[Path]) -> tuple[bool, bool, float]:
        field = way[0][0]
        is_caption = field in CAPTIONS.values()
        is_on_side = field == beside or (not is_caption and beside in (None, "below"))
        likeness = SequenceMatcher(None, old.text, texts[way[0]]).ratio()
        return way[0][:-1] == cell, is_on_side, likeness

    most = max(map(aptness, ways))
    best = [way for way in ways if aptness(way) == most]
    twins: list[Item] = [each for each in edits.pieces.get(name, ()) if each.text == old.text]
    if len(best) == len(twins) and old in twins:
        return best[twins.index(old)]
    return best[0] if len(best) == 1 else []
