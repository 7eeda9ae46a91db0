"""Failures and notes, in words for the page: it has fields where the command line has options."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass

from figloom.core.chart import UnsettledChart
from figloom.core.errors import FigloomError
from figloom.models.keys import without_keys
from figloom.offline.commands.refusal import TwoReadings
from figloom.studio.chart_form import CHART_FIELDS, Reading, readings_of

_FIELDS = {f"--{name.replace('_', '-')}": each.label for name, each in CHART_FIELDS.items()}
_FIELDS |= {"--by": "Series", "--venue": "Venue", "--width": "Width", "--dpi": "Resolution"}
_FIELDS |= {"--section": "Sections", "--candidates": "Candidates", "-c": "Caption", "-o": "Folder"}
_REWORDED = {
    r",? such as --model google": "",
    r"\b([Ww]ith) --model agent": r"\1 “Your coding agent” as the model",
    r"\bWith --model,": "With a model, chosen in the top bar,",
    r"\bwith --model(?=[.,])": "in the top bar",
    r"\bAdd --model\b": "Choose a model in the top bar",
    r"--model (\S+:\S*\w)": r"the model \1",
    r" or (?:run check with --evidence|--retrieval none)": "",
    r"\b([Rr])un the (?:same |first )?command again": r"\1etry",
    r"Name (?:it with: figloom update .*|one with --data\.)": "Drop the file on the figure.",
    r" \(#[\w.-]+\)|(?<=\barchive): [^.]*| at ``": "",
    r"\bor the id, such as #[\w.-]*\w": "or select it",
    r"(?<!\S)(?:\.\./)+(?=\S+(?:,| and| changed| is))": "",
    r"the other flags": "the other fields",
}
LAUNCH_OPTIONS = {"--base-url", "--fallback-model", "--image-model", "--max-calls", "--max-cost"}
LAUNCH_OPTIONS |= {"--timeout", "--trust-code", "--port"}
OPTION = re.compile(r"(?<![\w-])(?:--[a-z][a-z-]*|-[co]\b)")
_COMMAND = re.compile(r"(?:`|: |[Ww]ith |[Rr]un |as )figloom (?!studio)[a-z]")
QUOTED = re.compile(r'("[^"\n]*"|“[^”\n]*”)')
_SENTENCE = re.compile(r'(?:"[^"\n]*"|“[^”\n]*”|[^\n])+?(?:\. +|$)', re.M)


@dataclass(frozen=True)
class Failure:
    cause: str
    remedy: str = ""
    readings: Sequence[Reading] = ()
    """Of a chart or a command that was left open. Each would settle it."""

    @classmethod
    def of(cls, error: Exception) -> "Failure":
        if isinstance(error, UnsettledChart) and error.readings:
            lead = "Which do you mean?" if error.readings[1:] else "Is this what you mean?"
            return cls(for_the_page(error.cause), lead, readings_of(error.readings))
        if isinstance(error, TwoReadings):
            readings = [Reading(each, message=each.join(error.around)) for each in error.readings]
            return cls(for_the_page(error.cause), "Which do you mean?", readings)
        if isinstance(error, FigloomError):
            return cls(for_the_page(error.cause) or error.cause, for_the_page(error.remedy))
        logging.getLogger(__name__).error("This is a bug in figloom.", exc_info=error)
        return cls("This failed through a fault in figloom.", "The studio's terminal shows where.")


def for_the_page(text: str) -> str:
    """Advice that the page cannot follow is left out. Quoted words are the user's, and stay."""
    return _SENTENCE.sub(lambda found: _sentence(found[0]), without_keys(text)).strip()


def _sentence(sentence: str) -> str:
    pieces = QUOTED.split(sentence)
    for said, meant in _REWORDED.items():
        pieces[::2] = [re.sub(said, meant, each) for each in pieces[::2]]
    pieces[::2] = [OPTION.sub(_field, each) for each in pieces[::2]]
    own = " ".join(pieces[::2])
    options = OPTION.findall(own)
    if _COMMAND.search(own) or not set(options) <= LAUNCH_OPTIONS:
        return ""
    ending = r" (an option of figloom studio)\1" if options else r"\1"
    return re.sub(r"(\.? *)$", ending, "".join(pieces), count=1)


def _field(option: re.Match[str]) -> str:
    return f"“{_FIELDS[option[0]]}”" if option[0] in _FIELDS else option[0]
