"""What the edits of a plot have in common: some words, and how to set an override."""

import re
from collections.abc import Sequence

from pydantic import JsonValue

from figloom.ledger.pins import AttributePin
from figloom.offline.commands.grammar import Effect, set_fields
from figloom.offline.commands.refusal import Unreadable
from figloom.offline.commands.wording import NUMBER, number_of

SET = r"(?:set|change)"
THE = r"(?:the )?"
PLOT = r"(?:the )?(?:plot|chart|figure|graph)|it"
HIDE = r"(?:remove|hide|delete|drop|no|turn off|get rid of)"


def override(ids: Sequence[str], **values: JsonValue) -> Effect:
    """Set the values, and pin those that are plain values to stay as set."""
    pins = [
        AttributePin(of=key, name=name, value=value)
        for key in ids
        for name, value in values.items()
        if isinstance(value, str | int | float)
    ]
    return Effect((set_fields(ids, values),), tuple(ids), tuple(pins))


def number(words: str) -> float:
    found = re.fullmatch(
        r"([-−]?(?:\d+(?:,\d{3})*(?:\.\d*)?|\.\d+)(?:e[-+]?\d{1,2})?)(k?)%?", words
    )
    if found:
        return float(found[1].replace(",", "").replace("−", "-")) * (1000 if found[2] else 1)
    if re.fullmatch(rf"(?i)zero|{NUMBER}", words):
        return 0 if words.lower() == "zero" else number_of(words)
    raise Unreadable(f"“{words}” is not a number.")
