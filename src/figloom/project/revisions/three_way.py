"""Two changes to one description, made into one. Where they clash, the user's wins."""

import json
from difflib import SequenceMatcher

from pydantic import JsonValue

_Fields = dict[str, JsonValue]


def merged(base: str, ours: str, users: str) -> str:
    """JSON is merged field by field, and any other text line by line."""
    if base == ours:
        return users
    try:
        documents = [json.loads(text) for text in (base, ours, users)]
    except ValueError:
        return "".join(_merged_lines(*(text.splitlines(True) for text in (base, ours, users))))
    parts: list[dict[str, _Fields]] = [{}, {}, {}]
    tops = [_flattened(each, found) for each, found in zip(documents, parts, strict=True)]
    everything = {
        key: _merged_value(*(each.get(key, parts[0].get(key)) for each in parts))
        for key in parts[1] | parts[2]
    }
    return json.dumps(_nested(_merged_value(*tops), everything))


def _flattened(value: JsonValue, parts: dict[str, _Fields]) -> JsonValue:
    """Whatever has an id is put aside, so that it is merged wherever either side moved it."""
    if isinstance(value, list):
        return [_flattened(each, parts) for each in value]
    if not isinstance(value, dict):
        return value
    fields = {key: _flattened(each, parts) for key, each in value.items()}
    if not isinstance(key := value.get("id"), str):
        return fields
    parts[key] = fields
    return {"id": key}


def _nested(value: JsonValue, parts: dict[str, JsonValue]) -> JsonValue:
    """Each part is used once, even if both sides moved it."""
    if isinstance(value, list):
        unused = (each for each in value if _id(each) is None or _id(each) in parts)
        return [_nested(each, parts) for each in unused]
    if (key := _id(value)) is not None:
        value = parts.pop(key, value)
    if isinstance(value, dict):
        return {name: _nested(each, parts) for name, each in value.items()}
    return value


def _id(value: JsonValue) -> str | None:
    key = value.get("id") if isinstance(value, dict) else None
    return key if isinstance(key, str) else None


def _merged_value(base: JsonValue, ours: JsonValue, users: JsonValue) -> JsonValue:
    if users == base:
        return ours
    if isinstance(ours, dict) and isinstance(users, dict):
        was = base if isinstance(base, dict) else {}
        fields = {k: _merged_value(was.get(k), ours.get(k), users.get(k)) for k in ours | users}
        return {key: value for key, value in fields.items() if value is not None}
    if isinstance(ours, list) and isinstance(users, list) and all(map(_id, [*ours, *users])):
        return _merged_order(base if isinstance(base, list) else [], ours, users)
    return users


def _merged_order(
    base: list[JsonValue], ours: list[JsonValue], users: list[JsonValue]
) -> list[JsonValue]:
    """The order of the side that reordered, with what the other side added and removed."""
    users_reordered = [each for each in users if each in base] != [b for b in base if b in users]
    lead, other = (users, ours) if users_reordered else (ours, users)
    order = [each for each in lead if each in other or each not in base]
    place = 0
    for each in other:
        if each not in order and each not in base:
            order.insert(place, each)
        place = order.index(each) + 1 if each in order else place
    return order


def _merged_lines(base: list[str], ours: list[str], users: list[str]) -> list[str]:
    def changes(lines: list[str]) -> list[tuple[int, int, list[str]]]:
        steps = SequenceMatcher(None, base, lines, autojunk=False).get_opcodes()
        return [(start, end, lines[a:b]) for kind, start, end, a, b in steps if kind != "equal"]

    theirs = changes(users)
    spared = [
        (start, end, lines)
        for start, end, lines in changes(ours)
        if not any(
            (a < end and start < b) or (a, b, new) == (start, end, lines) for a, b, new in theirs
        )
    ]
    result = list(base)
    for start, end, lines in sorted([*theirs, *spared], reverse=True):
        result[start:end] = lines
    return result
