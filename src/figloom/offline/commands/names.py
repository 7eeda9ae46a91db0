"""Which elements a user's words name. A name that could mean two things means neither."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import field, replace
from functools import lru_cache

from figloom.core.facts import FIGURE_ID, Element, Facts
from figloom.core.frozen import frozen
from figloom.ledger.subjects import Selector, Subject, is_invisible
from figloom.offline.commands.refusal import NoCommand
from figloom.offline.commands.wording import (
    NUMBER,
    is_plain_name,
    mask,
    number_of,
    split_list,
    unquote,
)

ARROW = r"(?:arrow|edge|line|link|connection|connector)"
TO = r"(?:-+>|=>|→)"
_ARTICLE = re.compile(r"(?:the|our|my)\s+", re.IGNORECASE)
_QUANTIFIER = re.compile(
    rf"(?P<all>(?:all|both|each|every)\s+(?:of\s+)?)?(?:the\s+)?(?:(?P<count>{NUMBER})\s+)?",
    re.IGNORECASE,
)
_POINTING = re.compile(
    r"(?:(?P<earlier>it|them|both|both of them|them both|them all)|this|these|that|those"
    r"|(?:the )?select(?:ion|ed))(?: (?P<noun>\w+))?"
)
_ARROW_ENDS = [
    re.compile(rf"(?:{ARROW}s?\s+)?from\s+(.+)\s+(?:to|into)\s+(.+)", re.IGNORECASE),
    re.compile(rf"(?:{ARROW}s?\s+)?(.+?)\s*{TO}\s*(.+?)(?:\s+{ARROW})?", re.IGNORECASE),
    re.compile(rf"(.+)[\s-]to[\s-](.+)\s+{ARROW}s?", re.IGNORECASE),
]
_ARROWS_AT = re.compile(
    rf"(?:all\s+(?:the\s+)?)?{ARROW}(?P<plural>s)?\s+(?:going\s+|coming\s+)?"
    r"(?:(?P<leaving>from|out\s+of|leaving)|to|into|entering)\s+(?P<end>.+)",
    re.IGNORECASE,
)
_ARROW_BETWEEN = re.compile(rf"{ARROW}s?\s+between\s+(.+)\s+and\s+(.+)", re.IGNORECASE)
_CAPTIONS = ("above", "below", "left", "right", "note")
# Nouns that people add to a name, or leave off it, without meaning anything else.
_GENERIC = frozenset({"block", "module", "component", "node", "part", "element", "one", "step"})
# Alone, these speak of the picture, whatever label happens to end in them.
ABOUT_THE_PICTURE = re.compile(
    r"(?:text|label|title|caption|font|background|border|outline|frame|colou?r|figure|diagram|image"
    r"|layout|style|size|shape|arrow|edge|line|box|icon|legend|space|name|number|word)(?:e?s)?"
)


@frozen
class Named:
    elements: tuple[Element, ...]
    selector: Selector | None = None
    """Set for "all arrows" and the like, which also covers those added later."""

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(element.id for element in self.elements)

    @property
    def subjects(self) -> tuple[Subject, ...]:
        """What pins about these elements should name."""
        return (self.selector,) if self.selector else self.ids


class UnknownName(NoCommand):
    """Nothing in the figure is called so."""

    def __init__(self, cause: str, remedy: str = "", *, is_plausible: bool = True) -> None:
        super().__init__(cause, remedy)
        self.is_plausible = is_plausible
        """The words look like a name, and not like a piece of some other sentence."""


@frozen
class Names:
    facts: Facts
    nouns: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Singular nouns for kinds of element, such as "arrow", with the kinds that each means."""
    selection: tuple[str, ...] = ()
    earlier: tuple[str, ...] = ()
    """What the clause before was about."""
    accepts: Callable[[Element], bool] = lambda element: True
    are_parts: bool = False
    """Whether they name parts of glyphs, which few edits can address, and nothing else."""

    def among(self, accepts: Callable[[Element], bool]) -> "Names":
        """The same names, for a slot that only some elements can fill."""
        return replace(self, accepts=accepts)

    def one(self, words: str) -> Element:
        found = self.many(words).elements
        if len(found) > 1:
            raise self._ambiguous(words, found)
        return found[0]

    def many(self, words: str) -> Named:
        """A name, a plural, a pronoun, or a list of those."""
        if (both := re.match(r"(?i)both\s+(?!of\b)", words)) and len(split_list(words)) == 2:
            words = words[both.end() :]
        try:
            return self._phrase(words)
        except UnknownName:
            members = split_list(words)
            if len(members) == 1:
                raise
        found = {e.id: e for member in members for e in self._member(member, members[-1]).elements}
        return Named(tuple(found.values()))

    def _member(self, member: str, last: str) -> Named:
        """In "the text and image encoders", the first is an encoder too."""
        *modifiers, head = without_article(last).split() or [""]
        is_shared = member != last and modifiers and last == without_article(last)
        if is_shared and unquote(member) is None:
            with suppress(UnknownName):
                sharing = self._phrase(f"{member} {singular(head)}")
                if singular(head) == head and (alone := self._alone(member)) not in (None, sharing):
                    raise self._ambiguous(member, [*sharing.elements, *(alone or sharing).elements])
                return sharing
        return self._phrase(member)

    def _alone(self, member: str) -> Named | None:
        with suppress(UnknownName):
            return self._phrase(member)
        return None

    @property
    def _candidates(self) -> list[Element]:
        elements = (e for e in self.facts.elements if e.id != FIGURE_ID and self.accepts(e))
        return [e for e in elements if (e.kind == "part") == self.are_parts]

    def _phrase(self, words: str) -> Named:
        if pointed := self._pointed_at(words):
            return Named(pointed)
        name = without_article(words)
        for found in self._readings(words, name):
            if len(found) > 1:
                raise self._ambiguous(words, found)
            if found:
                return Named(tuple(found))
        several = self._arrows(name) or self._arrows_at(name) or self._plural(words)
        if several is None:
            raise self._unknown(name)
        return several

    def _pointed_at(self, words: str) -> tuple[Element, ...]:
        pointing = _POINTING.fullmatch(" ".join(words.lower().split()))
        noun = singular(pointing["noun"] or "one") if pointing else ""
        if not pointing or not (noun in self.nouns or noun in _GENERIC):
            return ()
        ids = (pointing["earlier"] and self.earlier) or self.selection or self.earlier
        found = tuple(e for e in self._candidates if e.id in ids and self._is_a(e, noun))
        if not found and any(e.kind == "part" and e.id in ids for e in self.facts.elements):
            raise NoCommand("One cell of a glyph cannot be edited directly.", "Select all of it.")
        if not found or len(found) != len(set(ids)):
            raise NoCommand(f"It is not clear what “{words}” refers to.", "Name it by its label.")
        return found

    def _is_a(self, element: Element, noun: str) -> bool:
        return element.kind in self.nouns[noun] if noun in self.nouns else noun in _GENERIC

    def _readings(self, words: str, name: str) -> Iterator[list[Element]]:
        """What one name could mean, the most literal reading first."""
        candidates = self._candidates
        if name.startswith("#"):
            yield [e for e in candidates if e.id == name[1:]]
        yield from _called(words, candidates, partly=False)
        yield from _called(name, candidates, partly=False)
        if key(name) in self.nouns:
            yield [e for e in candidates if self._is_a(e, key(name))]
        yield self._captioned(name)
        yield from _called(name, candidates, partly=True)
        for noun, rest in _noun_and_rest(name):
            of_that_kind = [e for e in candidates if self._is_a(e, noun)]
            yield from _called(rest, of_that_kind, partly=False)
            yield from _called(rest, of_that_kind, partly=True)
        # An id that shows nowhere stands in only for a label that is missing.
        if not ABOUT_THE_PICTURE.fullmatch(key(name)) or key(name) == "title":
            nameless = (
                e for e in candidates if e.id == "title" or not (e.label or is_invisible(e))
            )
            yield [e for e in nameless if key(e.id) == key(name) != ""]

    def _captioned(self, name: str) -> list[Element]:
        """A caption names an element that has no label. Other words name nothing, but are meant."""
        wanted, found = key(unquote(name) or name), []
        for element in self.facts.elements if wanted else ():
            fields = ("label",) if element.kind == "part" else _CAPTIONS
            if any(key(str(element.attributes.get(field) or "")) == wanted for field in fields):
                if element.label:
                    owner = element.parent if element.kind == "part" else element.id
                    raise NoCommand(
                        f"“{name}” is only some words on {self.facts.name(owner or '')}.",
                        f"They can be renamed. For all of that element, say #{owner}.",
                    )
                found += [element] if self.accepts(element) else []
        return found

    def _arrows(self, name: str) -> Named | None:
        for pattern in (*_ARROW_ENDS, _ARROW_BETWEEN):
            match = pattern.fullmatch(mask(name))
            if match and self.facts.edges:
                ends = self.among(lambda element: not element.is_edge)
                sources, targets = (ends.many(name[slice(*match.span(n))]) for n in (1, 2))
                found = [
                    edge
                    for source in sources.ids
                    for target in targets.ids
                    for edge in self.arrows(source, target, either_way=pattern is _ARROW_BETWEEN)
                ]
                return Named(tuple(found))
        return None

    def _arrows_at(self, name: str) -> Named | None:
        match = _ARROWS_AT.fullmatch(mask(name))
        if not match or not self.facts.edges:
            return None
        end = self.among(lambda e: not e.is_edge).one(name[slice(*match.span("end"))]).id
        crossing = (bool(match["leaving"]), not match["leaving"])
        found = [
            edge
            for edge in self._candidates
            if (self.is_within(edge.source, end), self.is_within(edge.target, end)) == crossing
        ]
        if not found:
            verb = "leaves" if match["leaving"] else "reaches"
            raise NoCommand(f"No arrow {verb} {self.facts.name(end)}.")
        if len(found) > 1 and not match["plural"]:
            raise self._ambiguous(name, found)
        return Named(tuple(found))

    def arrows(self, source: str, target: str, *, either_way: bool = False) -> list[Element]:
        """The arrows between two elements or their parts. There must be one."""

        def runs(edge: Element, start: str, end: str) -> bool:
            return self.is_within(edge.source, start) and self.is_within(edge.target, end)

        found = [
            edge
            for edge in self._candidates
            if runs(edge, source, target) or (either_way and runs(edge, target, source))
        ]
        if not found:
            start, end = self.facts.name(source), self.facts.name(target)
            raise NoCommand(f"No arrow runs from {start} to {end}.")
        return found

    def is_within(self, element_id: str | None, outer: str) -> bool:
        return element_id is not None and outer in (element_id, *self.facts.ancestors(element_id))

    def are_nested(self, one: str, other: str) -> bool:
        return self.is_within(one, other) or self.is_within(other, one)

    def _plural(self, words: str) -> Named | None:
        quantifier = _QUANTIFIER.match(words)
        assert quantifier
        *modifiers, head = key(words[quantifier.end() :]).split() or [""]
        noun = singular(head)
        if noun == head and not quantifier["all"]:
            return None
        named = self._all_of(modifiers, noun)
        both = (quantifier["all"] or "").lower().startswith("both")
        stated = int(number_of(quantifier["count"] or "2")) if both or quantifier["count"] else None
        if named.elements and stated not in (None, len(named.elements)):
            raise NoCommand(f"“{words}” does not fit: the figure has {len(named.elements)}.")
        if not named.elements:
            return None
        return Named(named.elements) if stated else named

    def _all_of(self, modifiers: list[str], noun: str) -> Named:
        if noun not in self.nouns:
            ending = [*modifiers, noun]
            fitting = [e for e in self._candidates if _is_one_of(ending, e.label)]
            return Named(() if ABOUT_THE_PICTURE.fullmatch(" ".join(ending)) else tuple(fitting))
        found = [e for e in self._candidates if self._is_a(e, noun)]
        where = {}
        if modifiers:
            endings = (modifiers, [*modifiers, noun])
            found = [e for e in found if any(_is_one_of(each, e.label) for each in endings)]
            labels = {e.label for e in found}
            if len(labels) != 1:
                return Named(tuple(found))
            where = {"label": labels.pop()}
        if len({e.kind for e in found}) != 1:
            return Named(tuple(found))
        return Named(tuple(found), Selector(kind=found[0].kind, where=dict(where)))

    def _ambiguous(self, words: str, found: Sequence[Element]) -> NoCommand:
        choices = ", ".join(f"{self.facts.name(e.id)} (#{e.id})" for e in found[:6])
        return NoCommand(
            f"“{words}” could mean {choices}{', …' if len(found) > 6 else '.'}",
            f"Give the whole label in quotes, or the id, such as #{found[0].id}.",
        )

    def _unknown(self, words: str) -> UnknownName:
        name = unquote(words) or words
        labels = list(dict.fromkeys(" ".join(e.label.split()) for e in self._candidates if e.label))
        labels.sort(key=lambda label: -_likeness(key(name), key(label)))
        nearest = ", ".join(f'"{label}"' for label in labels[:5])
        remedy = f"The nearest names: {nearest}." if labels else ""
        is_id = any(e.id == name for e in self._candidates)
        is_side = name.lower() in ("top", "bottom", "left", "right")
        return UnknownName(
            f"Nothing in the figure that this edit applies to is called “{name}”.",
            f"To name an element by its id, say #{name}." if is_id else remedy,
            is_plausible=name != words
            or (not is_side and is_plain_name(re.sub(r"\((\w)\)", r"\1", name))),
        )


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """A name without the differences that do not matter: case, spacing, dashes and markup."""
    plain = unicodedata.normalize("NFKC", name).casefold().replace("’", "'").replace("&", " and ")
    return " ".join(re.sub(r"[-‐–—_]", " ", re.sub(r"[*${}\\]", "", plain)).split())


def singular(word: str) -> str:
    if word in ("series", "axis"):
        return word
    word = re.sub(r"(?<=[^aeiou])ies$", "y", word)
    return re.sub(r"(?:(?<=ss|ch|sh)|(?<=x))es$|(?<=[^su])s$", "", word)


def without_article(words: str) -> str:
    article = _ARTICLE.match(words)
    return words[article.end() :] if article else words


def _noun_and_rest(name: str) -> Iterator[tuple[str, str]]:
    """Readings such as "decoder box" and "box labelled Decoder"."""
    if match := re.fullmatch(r"(.+?)\s+(\w+)", name, re.DOTALL):
        yield match[2].lower(), match[1]
    if match := re.fullmatch(r"(\w+)\s+(?:(?:called|named|labell?ed)\s+)?(.+)", name, re.DOTALL):
        yield match[1].lower(), match[2]


def _called(name: str, elements: list[Element], *, partly: bool) -> Iterator[list[Element]]:
    quoted = unquote(name)
    wanted = key(quoted or name)
    if not partly:
        yield [e for e in elements if quoted and e.label == quoted]
        yield [e for e in elements if wanted and key(e.label) == wanted]
        shapes = (e for e in elements if e.kind == "part")
        yield [e for e in shapes if wanted and key(re.sub(r"\$[^$]*\$", "", e.label)) == wanted]
    elif quoted is None and wanted and not ABOUT_THE_PICTURE.fullmatch(wanted):
        yield [e for e in elements if wanted.strip("()") in _short_forms(e.label)]


def _short_forms(label: str) -> set[str]:
    """What a label may be shortened to: a line or bracket of it, or its last words."""
    forms = set()
    for part in re.split(r"[\n:()]|(?<=^\w)\. ", label):
        words = key(part).split()
        forms |= {" ".join(words[start:]) for start in range(len(words))}
        if words and words[-1] in _GENERIC:
            forms.add(" ".join(words[:-1]))
    return forms


def _is_one_of(ending: list[str], label: str) -> bool:
    """Whether "Text encoder" or "Encoder 2" is one of the encoders."""
    wanted = " ".join(map(singular, ending))
    unnumbered = re.sub(r"\s+(?:\d+|[A-Z]|\$[^$]*\$)$", "", label)
    return wanted in {" ".join(map(singular, form.split())) for form in _short_forms(unnumbered)}


@lru_cache(maxsize=4096)
def _likeness(name: str, label: str) -> float:
    shared = set(name.split()) & set(label.split())
    return difflib.SequenceMatcher(None, name[:80], label[:80]).ratio() + len(shared) / 2
