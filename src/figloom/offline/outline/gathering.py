"""Gathers what a source states into stages, and keeps as much as one figure can hold."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice

from figloom.offline.outline import english
from figloom.offline.outline.arranging import connected
from figloom.offline.outline.flows import flows_in, is_aside
from figloom.offline.outline.names import Name, defined_in, key_of
from figloom.offline.outline.outline import MOST_LABELS, Arrow, Outline, Part, Stage
from figloom.offline.outline.sections import RUN_IN, Section
from figloom.offline.outline.stages import is_background, stage_sections, title_of
from figloom.offline.outline.steps import (
    algorithm_steps,
    chain,
    listed_steps,
    told_steps,
    written_flows,
)

_MOST_READ = 300
"""Sections, and statements of flow. Choosing among them takes quadratic time."""
_MOST_LOOSE = 4
"""Parts without an arrow, in one stage of several."""
_LONGEST_HEADING = 8
"""In words, for a heading that is drawn as a part."""
_NAMES_NO_PART = re.compile(r"(?i)(?:input|output|return|note|example|algorithm|summary)s?\b[ \d]*")


def gather(sections: Sequence[Section]) -> Outline:
    return _Gathering(sections[:_MOST_READ]).outline()


class _Gathering:
    def __init__(self, sections: Sequence[Section]) -> None:
        self._tier = stage_sections(sections)
        self._sections = [s for s in sections if s in self._tier or not is_background(s)]
        self._sentences = [
            (s, text) for s in self._sections for text in s.sentences if not is_aside(text)
        ]
        self._names: dict[str, tuple[Name, Section, str]] = {}
        """By key, with where and in which words each is defined."""
        self._parts: dict[str, Part] = {}
        self._homes: dict[Part, Section] = {}
        self._arrows: list[Arrow] = []
        self._steps: set[Part] = set()

    def outline(self) -> Outline:
        for section, sentence in self._sentences:
            for name in defined_in(sentence):
                entry = self._names.setdefault(name.key, (name, section, sentence))
                if name.short:
                    self._names.setdefault(key_of(name.short), entry)
        self._add_steps()
        self._add_flows()
        if not self._arrows and len(self._tier) <= 2:
            self._add_chain(told_steps([text for _, text in self._sentences]), self._tier[-1])
        stages = self._stages()
        drawn = {part for stage in stages for part in stage.parts}
        return Outline(stages, [a for a in self._arrows if {a.source, a.target} <= drawn])

    def _stage_of(self, section: Section) -> Section:
        return next(each for each in section.lineage() if each in self._tier)

    def _is_lead(self, stage: Section) -> bool:
        """Whether it is only the text before other stages."""
        return any(each.parent is stage for each in self._tier)

    def _add_steps(self) -> None:
        for section in self._sections:
            self._add_chain(listed_steps(section, self._sections), section)
            if steps := algorithm_steps(section.pseudocode[1:]):
                # An algorithm floats, so the heading above it may not be its own.
                title = re.sub(r"^Algorithm \d+\W+", "", section.pseudocode[0].strip("* ."))
                own = Section(title, RUN_IN)
                self._tier.insert(self._tier.index(self._stage_of(section)) + 1, own)
                self._add_chain(steps, own)

    def _add_chain(self, steps: list[Part], section: Section) -> None:
        self._parts |= {key_of(step.label): step for step in steps}
        self._homes |= dict.fromkeys(steps, self._stage_of(section))
        self._steps.update(steps)
        self._arrows += chain(steps)

    def _add_flows(self) -> None:
        stated: set[Part] = set(self._steps)
        found: list[Arrow] = []
        for section, sentence in self._sentences:
            if len(found) > _MOST_READ:
                break
            written = list(written_flows(sentence))
            for flow in written or flows_in(sentence, self._names):
                source, target = (self._part(name, section, sentence) for name in flow)
                if source and target and source is not target:
                    found.append(Arrow(source, target, sentence))
                    named = (n for n in flow if written or n.key in self._names)
                    stated.update((source, target) if any(named) else ())
        found = [arrow for arrow in dict.fromkeys(found) if arrow not in self._arrows]
        joins = [(arrow.source, arrow.target) for arrow in found]
        groups = list(connected(list(self._homes), joins))
        # In a paper, a lone arrow between two things that it never names is a remark in passing.
        is_note = len(self._sentences) <= 2 * len(found)
        kept = {p for g in groups if is_note or len(g) > 2 or stated & set(g) for p in g}
        self._arrows += [arrow for arrow in found if arrow.source in kept]

    def _part(self, name: Name, section: Section, sentence: str) -> Part | None:
        """None for the same words with another symbol, which are another thing."""
        defined, where, words = self._names.get(name.key, (name, section, sentence))
        if defined.key not in self._parts:
            whole = replace(defined, symbol=defined.symbol or name.symbol)
            acts = whole.acts or (name.key in self._names and not whole.role)
            part = Part(whole.label, words, whole.role, acts, badge=whole.badge or name.badge)
            self._parts[defined.key] = part
            headed = [each for each in self._sections if key_of(each.title) == defined.key]
            homes = [self._stage_of(each) for each in (*headed, where, section)]
            self._homes[part] = next((h for h in homes if not self._is_lead(h)), homes[-1])
        part = self._parts[defined.key]
        symbols = {re.sub(r"\s", "", s) for s in (name.symbol, *re.findall(r"\$.*\$", part.label))}
        return part if len(symbols - {""}) <= 1 else None

    def _stages(self) -> list[Stage]:
        """Steps and joined parts come first, and then each stage in turn gains a loose part."""
        stages = {section: Stage(title_of(section), section.title) for section in self._tier}
        divided = [section for section in self._tier if self._is_lead(section)]
        leads = divided if len(self._tier) - len(divided) > 1 else []
        room = MOST_LABELS - sum(bool(stages[s].title) for s in stages if s not in leads)
        joined = self._joined(room)
        for part in joined:
            stages[self._home_of(part)].parts.append(part)
        stages = {s: stage for s, stage in stages.items() if stage.parts or s not in leads}
        taken = {key for key, part in self._parts.items() if part in joined}
        taken |= {key_of(stage.title) for stage in stages.values()}
        loose = {
            stage: self._loose(section, taken)
            for section, stage in stages.items()
            if self._steps.isdisjoint(stage.parts)
        }
        turns = (_MOST_LOOSE if len(stages) > 2 else 2 * _MOST_LOOSE) * list(loose)
        offered = ((stage, part) for stage in turns for part in islice(loose[stage], 1))
        for stage, part in islice(offered, max(room - len(joined), 0)):
            stage.parts.append(part)
        return _titled([stage for stage in stages.values() if stage.parts or stage.title])

    def _joined(self, room: int) -> list[Part]:
        """Whole groups of parts that arrows join: steps first, and then the largest."""
        joins = [(arrow.source, arrow.target) for arrow in self._arrows]
        groups = [group for group in connected(list(self._homes), joins) if len(group) > 1]
        kept: set[Part] = set()
        for group in sorted(groups, key=lambda g: (self._steps.isdisjoint(g), -len(g))):
            if len(kept) + len(group) <= room or not kept:
                kept.update(group[:MOST_LABELS])
        return [part for part in self._homes if part in kept]

    def _home_of(self, part: Part) -> Section:
        """What only the opening paragraphs speak of stands with a part that it is joined to."""
        pairs = ((arrow.source, arrow.target) for arrow in self._arrows)
        homes = [self._homes[each] for pair in pairs if part in pair for each in pair]
        inner = (home for home in (self._homes[part], *homes) if not self._is_lead(home))
        return next(inner, self._homes[part])

    def _loose(self, stage: Section, taken: set[str]) -> Iterator[Part]:
        """Its subheadings, and then the names that it defines, the most used first."""
        for section in self._sections:
            is_inside = section is not stage and self._stage_of(section) is stage
            title = title_of(section)
            is_name = len(title.split()) <= _LONGEST_HEADING and not _NAMES_NO_PART.fullmatch(title)
            is_outermost = section.parent is stage or section.level < RUN_IN
            if is_inside and is_outermost and title and is_name and key_of(title) not in taken:
                taken.add(key_of(title))
                yield Part(title, section.title, english.acting_role(title))
        text = " ".join(sentence for _, sentence in self._sentences).lower()
        entries = [entry for entry in self._names.values() if self._stage_of(entry[1]) is stage]
        for name, _, words in sorted(entries, key=lambda e: -text.count(e[0].words.lower())):
            # Symbols and capitals also mark what is mentioned once: an index, a place, a product.
            is_weak = name.symbol or not (name.role or name.short or f"*{name.words}*" in words)
            is_passing = is_weak and text.count(name.words.lower()) < 2
            if not is_passing and not any(key.endswith(name.key) for key in taken):
                taken.add(name.key)
                yield Part(name.label, words, english.acting_role(name.words), badge=name.badge)


def _titled(stages: list[Stage]) -> list[Stage]:
    """Neighbouring headings with nothing under them become the parts of one untitled stage."""
    shown: list[Stage] = []
    for is_bare, run in groupby(stages[:MOST_LABELS], lambda stage: not stage.parts):
        if is_bare:
            shown.append(Stage("", parts=[Part(stage.title, stage.evidence) for stage in run]))
        else:  # Beside others, even "Overview" is better than no title.
            shown += [replace(s, title=s.title or s.evidence) if stages[1:] else s for s in run]
    return shown
