"""Order that is written out: arrows, numbered steps and algorithms."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from figloom.offline.outline import english
from figloom.offline.outline.names import FORMULA, MOST_WORDS, WORDS, Name
from figloom.offline.outline.outline import Arrow, Part
from figloom.offline.outline.sections import Section, sentences_of

_MOST_STEPS = 10
_LONGEST_LABEL = 90
_LONGEST_NOTE = 180
_ARROW = re.compile(r"\s*(?:-+>|=>|→|⟶|\$\\(?:to|rightarrow)\$)\s*")
_NUMBERED = re.compile(r"(?:Step|Stage|Phase) (?P<number>\d+)\W+(?P<title>\w.*)")
_TITLED = re.compile(
    r"(?P<marks>\*{1,2})(?P<title>[^*]+)(?P=marks)|(?P<name>[A-Z][a-z]+(?:[A-Z][a-z]+)+)\b"
    r"|(?P<lead>[^\W\d][\w -]{2,40})[:：]"
)
_DECLARATION = re.compile(r"(?i)\**(?:inputs?|outputs?|require|ensure|data|result|parameters?)\b")
_LOOP = re.compile(r"(?i)\**(?:for|foreach|while|repeat|loop|function|procedure)\b")
_BRANCH = re.compile(r"(?i)\**(?:if|else|elif|switch|case|goto|break|continue)\b")
_OPENS = re.compile(
    r"(?i)(?:first(?:ly)?|zuerst|zunächst|(?:tout )?d['’]abord|primero|primeiro|сначала)\b"
    r"|首先|まず"
)
_GOES_ON = re.compile(
    r"(?i)(?:then|next|finally|lastly|afterwards?|after that|dann|danach|anschließend|schließlich"
    r"|zuletzt|ensuite|puis|enfin|luego|después|depois|finalmente|затем|далее|наконец)\b"
    r"|然后|接着|随后|最后|次に|その後|最後に"
)


def chain(parts: Sequence[Part]) -> list[Arrow]:
    return [Arrow(a, b, f"{a.evidence} … {b.evidence}") for a, b in pairwise(parts)]


def typed_chains(source: str) -> list[list[str]]:
    """The stops of each chain, if the whole source is lines such as "camera -> detector"."""
    lines = (line.strip(" \t\r.") for line in re.split(r"[\n;；]", source) if line[:1] != "#")
    chains = [_ARROW.split(re.sub(r"^[-*] ", "", line)) for line in lines if line]
    is_typed = all(0 < len(stop) <= _LONGEST_LABEL for stops in chains for stop in stops)
    joined = sum(len(stops) > 1 for stops in chains)
    is_prose = any(re.search(r"[.:] ", stop) for stops in chains for stop in stops)
    return chains if is_typed and not is_prose and 2 * joined > len(chains) else []


def written_flows(sentence: str) -> Iterator[tuple[Name, Name]]:
    """Arrows within prose, between stops that punctuation or other arrows set off."""
    text = re.sub(FORMULA, lambda m: m[0] if _ARROW.fullmatch(m[0]) else "$", sentence)
    for piece in re.split(r"[:：;；,，()]|[.。]$", text.replace("*", "")):
        names = [
            Name(stop) if re.fullmatch(WORDS, stop) and len(stop.split()) <= MOST_WORDS else None
            for stop in _ARROW.split(piece.strip())
        ]
        yield from ((a, b) for a, b in pairwise(names) if a and b and a.key != b.key)


def listed_steps(section: Section, sections: Sequence[Section]) -> list[Part]:
    """Those of its numbered headings, or else of its numbered list."""
    titles = [each.title for each in sections if each.parent is section]
    items = [_step(text, number) for number, text in enumerate(section.steps, 1)]
    return _drawable(_numbered(titles)) or _drawable(items)


def algorithm_steps(lines: Sequence[str]) -> list[Part]:
    """Its numbered phases, or else its statements."""
    return _drawable(_numbered(lines)) or _drawable(_statements(lines))


def told_steps(sentences: Sequence[str]) -> list[Part]:
    """A run of "First, … Then … Finally, …", in several languages, as whole sentences."""
    start = next((i for i, text in enumerate(sentences) if _OPENS.match(text)), len(sentences))
    run = [*sentences[start : start + 1], *filter(_GOES_ON.match, sentences[start + 1 :])]
    return _drawable([_step(text, number) for number, text in enumerate(run, 1)])


def _drawable(steps: list[Part]) -> list[Part]:
    return steps if 1 < len(steps) <= _MOST_STEPS else []


def _numbered(lines: Sequence[str]) -> list[Part]:
    """Lines such as "Phase 2: Proposal", if they count up from one."""
    found = [match for line in lines if (match := _NUMBERED.fullmatch(line.strip("* ")))]
    if [int(match["number"]) for match in found] != list(range(1, len(found) + 1)):
        return []
    return [Part(match["title"].strip("*. "), match[0], badge=match["number"]) for match in found]


def _step(text: str, number: int) -> Part:
    """Labelled with its own title or its whole first sentence, and never with a piece of one."""
    sentence = sentences_of(text)[0].replace("*", "").rstrip(".;,。") if text.strip() else ""
    if title := _TITLED.match(text):
        label, note = (title["title"] or title["name"] or title["lead"]).strip(" .:"), ""
    elif 0 < _length(sentence) <= _LONGEST_LABEL:
        label, note = sentence, ""
    else:
        label, note = f"Step {number}", sentence if _length(sentence) <= _LONGEST_NOTE else ""
    role = english.acting_role(label) if len(label.split()) <= 2 else None
    return Part(label or f"Step {number}", f"{number}. {text}", role, note=note, badge=str(number))


def _statements(lines: Sequence[str]) -> list[Part]:
    """The lines of an algorithm that runs straight through. With a branch, order is not flow."""
    parts, loop = [], ""
    for line in lines:
        text = re.sub(r"^\s*\d+:", "", line).strip()
        if _BRANCH.match(text) or _length(text) > _LONGEST_LABEL or text.count("$") % 2:
            return []
        if _LOOP.match(text):
            loop = f"{loop} {text}".replace("**", "").strip()
        elif text and not _DECLARATION.match(text) and not re.match(r"\**end\b", text):
            parts.append(Part(text.replace("**", ""), text, note=loop.rstrip(":")))
            loop = ""
    return parts


def _length(text: str) -> int:
    """Roughly as printed."""
    return len(re.sub(r"\\[a-zA-Z]+|[${}^_]", "", text))
