"""Where the figures of one paper disagree with each other."""

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from figloom.core.drawing import Drawing
from figloom.core.facts import Element, Facts, Problem
from figloom.core.frozen import frozen
from figloom.core.words import abridged
from figloom.plotting.runner.words import name_key
from figloom.project.inputs.paper_file import PAPER_FILE
from figloom.project.turns.rename import Renaming

UNEQUAL = 1.5
"""In points. A plot's ticks are one smaller than a diagram's labels, and look alike."""
_SIZED = re.compile(
    r'<(?:text|tspan)\b[^>]*?font(?:-size)?(?:="|:[^;"]*?)([\d.]+)(?:px|")[^>]*>([^<]*)'
)
_NEUTRAL = ("grey", "white", "black")


@frozen
class Shown:
    folder: Path
    drawing: Drawing
    renamed: Sequence[tuple[str, str]]


def inconsistencies(figures: Sequence[Shown]) -> list[Problem]:
    return [*_two_colors(figures), *_old_names(figures)]


def unequal_drawn_type(figures: Sequence[Shown]) -> Iterator[Problem]:
    sizes = {str(each.folder): usual_size(type_sizes(each.drawing)) for each in figures}
    remedy = 'Refine the odd ones, as in "make all text at least 8 pt", and give all one venue.'
    return unequal_type(sizes, remedy)


def type_sizes(drawing: Drawing) -> Counter[float]:
    """How many characters it has at each size."""
    sizes: Counter[float] = Counter()
    for size, words in _SIZED.findall(drawing.renders.get("svg", b"").decode(errors="replace")):
        sizes[round(float(size), 1)] += len(words.strip())
    return +sizes


def usual_size(sizes: Counter[float]) -> float | None:
    characters = sorted(sizes.elements())
    return characters[len(characters) // 2] if characters else None


def unequal_type(sizes: Mapping[str, float | None], remedy: str) -> Iterator[Problem]:
    known = {name: round(size, 1) for name, size in sizes.items() if size}
    if known and max(known.values()) - min(known.values()) > UNEQUAL:
        groups = (
            f"{size:g} pt in {abridged([name for name in known if known[name] == size], 3)}"
            for size in sorted(set(known.values()))
        )
        message = f"Most type is {'; '.join(groups)}. {remedy}"
        yield Problem.warning("unequal_type", message)


def _two_colors(figures: Sequence[Shown]) -> Iterator[Problem]:
    colors: dict[str, dict[Path, set[str]]] = defaultdict(lambda: defaultdict(set))
    labels = {}
    for figure in figures:
        for element in _told_by_color(figure.drawing.facts):
            labels[key := name_key(element.label)] = " ".join(element.label.split())
            colors[key][figure.folder].add(str(element.attributes["color"]))
    for key, found in colors.items():
        # Within one figure, a name in two colours is most likely two states of one thing.
        if not set.intersection(*found.values()):
            places = (
                f"{color} in {abridged([str(f) for f in found if color in found[f]], 3)}"
                for color in sorted(set.union(*found.values()))
            )
            message = (
                f'"{labels[key]}" is {"; ".join(places)}. Give it one colour in {PAPER_FILE} and '
                "run figloom update, which names any request that stands against that."
            )
            yield Problem.warning("two_colors", message)


def _told_by_color(facts: Facts) -> Iterator[Element]:
    """Not a plain box, nor one bar among others of its colour."""
    painted = [e for e in facts.elements if e.label and e.attributes.get("color")]
    shared = Counter((e.parent, e.attributes["color"]) for e in painted if e.kind == "category")
    for element in painted:
        color = element.attributes["color"]
        if element.kind == "category":
            yield from [element] * (shared[element.parent, color] == 1)
        elif element.kind == "series" or (element.kind != "text" and color not in _NEUTRAL):
            yield from [element] * (not re.fullmatch(r"\W*\w?\W*", element.label))


def _old_names(figures: Sequence[Shown]) -> Iterator[Problem]:
    for old, new in dict.fromkeys(pair for each in figures for pair in each.renamed):
        is_back = any(old == later for each in figures for _, later in each.renamed)
        left = [str(each.folder) for each in figures if Renaming(old, new).holders(each.drawing)]
        if left and not is_back:
            command = shlex.join(["figloom", "rename", old, new, *left])
            message = f'"{old}" was renamed, but is still in {abridged(left, 3)}. Run: {command}'
            yield Problem.warning("old_name", message)
