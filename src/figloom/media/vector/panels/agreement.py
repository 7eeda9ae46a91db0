"""Whether panels agree: in their legends, their colours and their greys."""

import math
from collections.abc import Iterator, Mapping, Sequence

from figloom.core.facts import Element, Facts, Problem, Scalar
from figloom.core.geometry import Pair
from figloom.core.words import listed
from figloom.diagram.spec.document import Document
from figloom.media.vector.panels.letters import called

_LEAST_RANGE = 0.1
"""Facts give levels to three decimals, which is too coarse for a smaller one."""

Entries = Mapping[str, Mapping[str, Scalar]]
"""The look of each entry of a legend, by its words."""


def agreeing(ids: Sequence[str], entries: Mapping[str, Entries]) -> list[str]:
    """The fullest legend first, and then those that it holds. None, unless it holds them all."""
    shown = [name for name in ids if entries[name]]
    shown.sort(key=lambda name: (-len(entries[name]), -sum(map(len, entries[name].values()))))
    is_one = len(shown) > 1 and all(_holds(entries[shown[0]], entries[name]) for name in shown)
    return shown if is_one else []


def _holds(whole: Entries, part: Entries) -> bool:
    """A line's key also serves bars of its colour, unless those differ by their hatching."""
    return all(
        label in whole
        and all(whole[label].get(name, value and None) == value for name, value in look.items())
        for label, look in part.items()
    )


def two_colors(facts: Facts) -> Iterator[Problem]:
    by_label: dict[str, list[Element]] = {}
    for each in facts.elements:
        if each.kind == "series" and each.label and each.attributes.get("color"):
            by_label.setdefault(each.label, []).append(each)
    for label, series in by_label.items():
        panels = {str(each.attributes["color"]): each.id.partition(".")[0] for each in series}
        if len(set(panels.values())) > 1:
            told = listed(f"{color} in {called(name, facts)}" for color, name in panels.items())
            message = (
                f'"{label}" is {told}. For one colour, say: make "{label}" {next(iter(panels))}'
            )
            ids = tuple(each.id for each in series)
            yield Problem(kind="two_colors", severity="warning", ids=ids, message=message)


def shared_levels(facts: Facts, document: Document) -> dict[str, dict[str, Pair]]:
    """Readers compare the brightness of a figure's pictures, so those of a kind get one range.

    A camera's counts fill some bits. Other values, such as depths, are of another kind.
    """
    kinds: dict[bool, dict[str, Pair]] = {}
    for name, node in document.nodes.items():
        if getattr(node, "levels", 0) is None and (
            own := facts.by_id[name].attributes.get("levels")
        ):
            low, high = map(float, str(own).split())
            kinds.setdefault(high > 1 and math.log2(high + 1).is_integer(), {})[name] = (low, high)
    shared: dict[str, dict[str, Pair]] = {}
    for ranges in (ranges for ranges in kinds.values() if len(ranges) > 1):
        lows, highs = zip(*ranges.values(), strict=True)
        if max(highs) - min(lows) >= _LEAST_RANGE:
            shared |= {name: {"levels": (min(lows), max(highs))} for name in ranges}
    return shared
