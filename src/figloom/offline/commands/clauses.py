"""Reads a whole message as clauses of one grammar, or refuses all of it."""

import difflib
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from figloom.core.drawing import Drawing
from figloom.core.facts import Facts
from figloom.core.frozen import frozen
from figloom.core.words import listed
from figloom.ledger.conflicts import contradict
from figloom.ledger.proposal import Claim, Proposal
from figloom.offline.commands import wording
from figloom.offline.commands.grammar import EditState, Effect, Grammar
from figloom.offline.commands.names import Names, UnknownName
from figloom.offline.commands.refusal import NoCommand, TwoReadings, Unreadable
from figloom.offline.commands.wording import Stretch

_MOST_EDITS = 50
_MOST_PIECES = 16
_MOST_WORDS = 48
# "Make A blue and B red" says its verb once. "Remove" is never carried over, as a list that
# failed to parse would lose its last member to it.
_SHARED_VERB = re.compile(r"(?:make|colou?r|rename|change|connect|move|mark|set|label)\b", re.I)
_NEXT_COMMAND = re.compile(r"(?:make|rename|change|connect|move|remove|delete|swap|freeze) \S")


@frozen
class _Clause:
    text: str
    pieces: int
    verb: str
    edit: Effect


def plan(message: str, grammar: Grammar, drawing: Drawing, selection: Sequence[str]) -> Proposal:
    state = EditState(drawing.description, Names(drawing.facts, grammar.nouns, tuple(selection)))
    pieces = wording.pieces(message)
    clauses: list[_Clause] = []
    verb = ""
    while pieces:
        if len(clauses) == _MOST_EDITS:
            raise NoCommand(f"A message holds at most {_MOST_EDITS} direct edits.", "Split it up.")
        if wording.is_filler(message, pieces[0]):
            pieces = pieces[1:]
            continue
        clause = _longest_clause(message, pieces[:_MOST_PIECES], verb, grammar, state)
        clauses.append(clause)
        pieces, verb, edit = pieces[clause.pieces :], clause.verb, clause.edit
        state = grammar.advance(state, edit)
        earlier = edit.elements if edit.focus is None else edit.focus
        state = replace(state, names=replace(state.names, earlier=earlier))
    if not any(clause.edit.patch or clause.edit.pins for clause in clauses):
        raise _not_understood(message, grammar)
    return Proposal(
        requests=tuple(
            _claim(clause, clauses[index + 1 :], state.facts)
            for index, clause in enumerate(clauses)
            if clause.edit.pins
        ),
        patch=tuple(operation for clause in clauses for operation in clause.edit.patch),
    )


def _claim(clause: _Clause, later: Sequence[_Clause], facts: Facts) -> Claim:
    """In "all boxes blue and the decoder red", the second clause is an exception to the first."""
    edit = clause.edit
    pins = []
    for pin in edit.pins:
        exceptions = tuple(
            element
            for other in later
            if contradict([pin], other.edit.pins, facts)
            for element in other.edit.elements
        )
        pins.append(pin.exempting(exceptions))
    return Claim(text=clause.text, elements=edit.elements, pins=tuple(pins), keep=not edit.patch)


def _longest_clause(
    message: str, pieces: Sequence[Stretch], verb: str, grammar: Grammar, state: EditState
) -> _Clause:
    """Longest first, since "and" more often continues a list of names than starts a clause."""
    refusals: list[NoCommand] = []
    # No list of names goes on with a verb, so a clause ends before the next one.
    later = (wording.bare(message[piece.start : piece.end]) for piece in pieces[1:])
    most = next((n for n, words in enumerate(later, 1) if _NEXT_COMMAND.match(words)), len(pieces))
    for count in range(most, 0, -1):
        text = message[pieces[0].start : pieces[count - 1].end]
        if len(wording.mask(text).split()) > _MOST_WORDS:
            continue
        said = wording.bare(text)
        failures: list[NoCommand] = []
        for words in _completions(said, verb, state.names):
            is_typed = words in (said, f"{verb} {said}")
            # Words that nobody typed are no help in an account of what went wrong.
            try:
                edit = read_clause(words, grammar, state, failures if is_typed else [])
            except TwoReadings as doubt:
                doubt.around = message[: pieces[0].start], message[pieces[count - 1].end :]
                raise
            if edit:
                shared = _SHARED_VERB.match(words)
                return _Clause(text, count, shared[0] if shared else "", edit)
        refusals = [failure for failure in failures if _is_telling(failure)] or refusals
    if refusals:
        # A fault found past the names is the more exact account of what is wrong.
        raise min(refusals, key=lambda f: (isinstance(f, UnknownName), len(f.cause)))
    raise _not_understood(message[pieces[0].start : pieces[-1].end], grammar)


def _completions(said: str, verb: str, names: Names) -> Iterator[str]:
    """The words, then with the verb of the clause before, or with the selection as their object."""
    yield said
    if verb:
        yield f"{verb} {said}"
    if names.selection and not names.earlier:
        first, _, rest = said.partition(" ")
        yield from (f"{first} this {rest}".strip(), f"make this {said}")


def _is_telling(failure: NoCommand) -> bool:
    if isinstance(failure, UnknownName):
        return failure.is_plausible
    return not isinstance(failure, Unreadable)


def read_clause(
    words: str, grammar: Grammar, state: EditState, failures: list[NoCommand]
) -> Effect | None:
    edits: list[Effect] = []
    for form in grammar.forms:
        for slots in form.readings(words):
            try:
                edits.append(form.build(state, **slots))
            except TwoReadings:
                raise
            except NoCommand as failure:
                failures.append(failure)
    if any(edit.patch != edits[0].patch for edit in edits):
        told = (listed(pin.in_words(state.facts) for pin in edit.pins) for edit in edits)
        readings = " or that ".join(dict.fromkeys(told))
        raise NoCommand(f"“{words}” could mean that {readings}.", "Put the names in quotes.")
    return edits[0] if edits else None


def _not_understood(words: str, grammar: Grammar) -> NoCommand:
    said = " ".join(words.split())
    said = said if len(said) <= 80 else f"{said[:79]}…"

    def likeness(example: str) -> float:
        return difflib.SequenceMatcher(None, said.lower().split(), example.lower().split()).ratio()

    nearest = sorted(grammar.examples, key=likeness, reverse=True)[:4]
    return NoCommand(
        f"“{said}” is not a direct edit.",
        "\n".join(["The nearest forms:", *(f"  {example}" for example in nearest)]),
    )
