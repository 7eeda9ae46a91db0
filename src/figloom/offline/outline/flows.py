"""Plain statements of flow, such as "the encoder maps the audio to tokens".

A statement is read only if it has one of a few fixed forms, with a whole noun phrase in each place.
No pronoun is resolved, and no subject is carried over from another sentence.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import product

from figloom.offline.outline import english
from figloom.offline.outline.english import any_of
from figloom.offline.outline.names import ADVERB, DETERMINER, FORMULA, WORD, WORDS, Name, name_from

Flow = tuple[Name, Name]

_ADVERBS = rf"(?:{ADVERB} )*"
_THING = re.compile(
    rf"(?:(?i:the) outputs? (?:of|from) "
    rf"|{DETERMINER} (?:\w+put )?{any_of(english.COLLECTIVES)} of )?"
    rf"(?P<determiner>{DETERMINER} )?(?P<words>{WORDS})"
    rf"(?: (?P<symbol>{FORMULA}))?(?:['’]s outputs?)?"
)
_AND = re.compile(r",? and |, ")
_AFTER_A_THING = re.compile(
    r" ?(?:[,.;:]|$)| (?:and|to|into|with|from|for|that|which|as|by|using|through|via|while)\b"
)
_SHARES_A_NOUN = re.compile(rf"(?:,? (?:and|or)|,) (?!\w+s\b|followed\b){WORD}")
_FINITE = re.compile(
    rf"(?<![\w-]){_ADVERBS}(?:(?:is|are) {_ADVERBS}(?P<passive>{any_of(english.PARTICIPLES)})"
    rf"|(?P<active>{any_of(english.THIRD_PERSONS)}|{any_of(english.SENSES)})) "
)
_CLAUSE_START = re.compile(rf"(?:^|[,;:] )(?:(?:and|while|whereas) )?{_ADVERBS}")
_HEADS_A_CLAUSE = re.compile(
    rf"(?<!of )\b(?P<thing>{DETERMINER} {WORDS}(?: {FORMULA})?),? (?:which|that) $"
    rf"|\b[Ww]e {_ADVERBS}(?:use|employ|apply|train) (?P<tool>[^,]+) to $"
)
_ASIDE = re.compile(rf"(?i)(?<![\w\\-]){any_of(english.ASIDES)}")
_DOUBT = re.compile(rf"(?i)(?<![\w\\-]){any_of(english.DOUBTS)}|n['’]t\b")


def is_aside(sentence: str) -> bool:
    return bool(_ASIDE.search(sentence))


def flows_in(sentence: str, defined: Collection[str]) -> list[Flow]:
    """`defined` holds the keys of the names that the text defines."""
    text = re.sub(rf"({FORMULA})| ?\([^()$]*\)|\*", r"\1", sentence)
    if doubt := _DOUBT.search(text):
        text = "".join(re.findall(r"^.*[,;:]", text[: doubt.start()]))
    flows: list[Flow] = []
    for verb in _FINITE.finditer(text):
        flows += _Statement(text, defined).read(verb)
    return [(source, target) for source, target in flows if source.key != target.key]


@dataclass
class _Statement:
    text: str
    defined: Collection[str]
    at: int = 0

    def read(self, verb: re.Match[str]) -> Iterator[Flow]:
        before = self.text[: verb.start()]
        if re.search(r"\b[Ww]e $", before) and verb["active"] in english.SENSES:
            self.at = verb.end()
            yield from self._by_the_authors(verb["active"])
            return
        subjects = self._subjects(verb)
        following: re.Match[str] | None = verb
        while subjects and following:
            self.at = following.end()
            if form := following["passive"]:
                yield from self._passive(subjects, english.PARTICIPLES[form])
            else:
                form = following["active"]
                yield from self._active(subjects, english.THIRD_PERSONS.get(form, form))
            if self.at == following.end() or not self._skip(r",? and | to "):
                break
            following = _FINITE.match(self.text, self.at)

    def _subjects(self, verb: re.Match[str]) -> list[Name]:
        before = self.text[: verb.start()]
        if head := _HEADS_A_CLAUSE.search(before):
            named = self._all_of(head["thing"] or head["tool"])
            return named if all(map(self._acts, named)) else []
        for start in _CLAUSE_START.finditer(before):
            if named := self._all_of(before[start.end() :].rstrip()):
                is_many = len(named) > 1 or english.is_plural(named[0].words.split()[-1])
                agrees = verb["passive"] or is_many == (verb["active"] in english.SENSES)
                return named if agrees else []
        return []

    def _active(self, subjects: list[Name], verb: str) -> Iterator[Flow]:
        self._skip("only ")
        sense, objects = english.SENSES[verb], self._things()
        if sense == "sends":
            goals = self._after(" (?:into|to|in)" if verb == "store" else " (?:into|to)")
            if objects and (goals or verb == "feed"):
                yield from (*product(subjects, objects), *product(objects, goals))
            return
        if not objects or not all(map(self._acts, subjects)):
            return
        if sense == "makes":
            yield from product(self._given(subjects) + self._after(" from"), subjects)
            yield from product(subjects, objects)
        elif verb != "take" or self._skip(r" as (?:an? |its )?inputs?"):
            others = self._after(" with") if sense == "joins" else []
            results = self._after(" into" if sense == "joins" else " (?:into|to)")
            yield from product(objects + others, subjects)
            yield from product(subjects, results if sense != "takes" else [])

    def _passive(self, subjects: list[Name], verb: str) -> Iterator[Flow]:
        self.at -= 1
        sense = english.SENSES[verb]
        if sense == "sends":
            yield from self._sent(subjects, verb)
            return
        results = self._after(" into") if sense in ("turns", "joins") else []
        actors = [name for name in self._after(" by") if self._acts(name)]
        if sense == "makes":
            yield from product(actors, subjects)
        else:
            yield from product(subjects, actors or results)
            yield from product(actors, results)

    def _by_the_authors(self, verb: str) -> Iterator[Flow]:
        sense, objects = english.SENSES[verb], self._things()
        if sense == "sends":
            yield from self._sent(objects, verb)
        elif actors := [name for name in self._after(" using") if self._acts(name)]:
            yield from product(actors, objects) if sense == "makes" else product(objects, actors)

    def _sent(self, things: list[Name], verb: str) -> Iterator[Flow]:
        goals = self._after(" in" if verb == "store" else " (?:into|to|through)")
        while things and goals:
            yield from product(things, goals)
            things, goals = goals, self._after(",? followed by")

    def _given(self, subjects: list[Name]) -> list[Name]:
        """The X of "Given X, the decoder predicts Y"."""
        subject = rf"(?:{DETERMINER} )?(?:\S+ )?{re.escape(subjects[0].words)}"
        opening = re.match(rf"Given ([^,]+), {subject}", self.text)
        return self._all_of(opening[1]) if opening else []

    def _acts(self, name: Name) -> bool:
        return name.acts or (name.key in self.defined and not name.role)

    def _skip(self, pattern: str) -> bool:
        match = re.compile(pattern).match(self.text, self.at)
        self.at = match.end() if match else self.at
        return bool(match)

    def _after(self, joint: str) -> list[Name]:
        start = self.at
        if self._skip(f"{joint} "):
            # "To" opens a purpose as often as a destination: "to predict masks".
            is_purpose = self.text[: self.at].endswith(" to ") and re.match(
                rf"(?![A-Z]){WORD} (?:{WORD}|{DETERMINER})", self.text[self.at :]
            )
            if not is_purpose and (things := self._things()):
                return things
        self.at = start
        return []

    def _all_of(self, phrase: str) -> list[Name]:
        whole = _Statement(phrase, self.defined)
        things = whole._things()
        return things if whole.at == len(phrase) else []

    def _things(self) -> list[Name]:
        """A list of whole noun phrases. It stops before anything that may open another clause."""
        things: list[Name] = []
        start = self.at
        while (match := _THING.match(self.text, start)) and (name := self._whole(match)):
            words = match["words"].split()
            if things and any(w in english.THIRD_PERSONS or w in english.SENSES for w in words):
                break
            things.append(name)
            self.at = match.end()
            if not (joint := _AND.match(self.text, self.at)):
                break
            if joint[0] != " and " and len(things) == 1 and not self._is_a_list():
                break
            start = joint.end()
        return things

    def _is_a_list(self) -> bool:
        item = rf"(?:{DETERMINER} )?{WORDS}"
        return bool(re.match(rf"(?:, {item})+,? and {item}(?:[.;]|$)", self.text[self.at :]))

    def _whole(self, match: re.Match[str]) -> Name | None:
        name = name_from(re.sub(r" outputs?$", "", match["words"]), match["symbol"] or "")
        if not name or not _AFTER_A_THING.match(self.text, match.end()):
            return None
        if name.key in self.defined or name.symbol or english.is_plural(name.words.split()[-1]):
            return name
        # In "the image and text encoders", "the image" is no thing.
        is_cut = _SHARES_A_NOUN.match(self.text, match.end()) and not _FINITE.match(
            self.text, match.end() + len(" and ")
        )
        return name if (match["determiner"] or name.role or name.is_proper) and not is_cut else None
