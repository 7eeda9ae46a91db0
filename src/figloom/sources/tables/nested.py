"""JSON and JSON Lines of any shape, laid flat as one or more tables."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from pydantic import JsonValue

from figloom.core.errors import InputError
from figloom.sources.tables.cells import Column, frame_of
from figloom.sources.tables.table import (
    Exact,
    Table,
    distinct,
    enforce_cell_count,
    enforce_cell_limit,
    table_text,
)

Record = dict[str, JsonValue]
Rows = dict[str, list[Record]]
"""The rows of each table, by the table's path in the file."""
Lists = Mapping[str, list[JsonValue]]
_NOT_SPACE = re.compile(r"\S")


def tables(path: Path) -> list[Table]:
    try:
        found = _rows(_load(path), "", {}, depth=0)
    except RecursionError:
        raise InputError(f"{path} is nested too deeply to be a table.") from None
    return [_table(path, name, rows) for name, rows in found.items() if any(rows)]


def _load(path: Path) -> JsonValue:
    """One value, or the list of several that follow each other, as in JSON Lines."""
    text, values, position = table_text(path), [], 0
    decoder = json.JSONDecoder()
    enforce_cell_count(text, lambda text: text.count(",") + text.count("}\n{"), str(path))
    try:
        while start := _NOT_SPACE.search(text, position):
            value, position = decoder.raw_decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        near = text[error.pos : error.pos + 30].partition("\n")[0]
        raise InputError(
            f"{path}, line {error.lineno}: not valid JSON at `{near}`: {error.msg}.",
            "JSON has double quotes, no comments and no comma before a closing bracket.",
        ) from error
    except ValueError as error:
        raise InputError(f"{path} holds a number that is too long.") from error
    is_whole = len(values) == 1 and (path.suffix.lower() == ".json" or isinstance(values[0], list))
    return values[0] if is_whole else values


def _is_scalar(value: JsonValue) -> bool:
    return not isinstance(value, list | dict)


def _rows(node: JsonValue, path: str, outer: Lists, depth: int) -> Rows:
    """`outer` holds the lists further out, such as the x values that several series share."""
    name = path.rpartition(".")[2]
    if isinstance(node, list):
        if all(map(_is_scalar, node)):
            return {path: _zipped({name or "value": node}, outer)}
        if all(isinstance(row, list) and all(map(_is_scalar, row)) for row in node):
            return {path: _matrix([row for row in node if isinstance(row, list)], outer)}
        numbered = any(isinstance(item, list) for item in node)
        keys: Iterable[Record] = (
            {f"item {depth + 1}": n} if numbered else {} for n in range(1, len(node) + 1)
        )
        return _stacked(zip(keys, node, strict=True), path, outer, depth)
    if not isinstance(node, dict):
        return {path: [{name or "value": node}]}
    if _is_keyed(node):
        inner = next(iter(node.values()))
        if isinstance(inner, dict) and list(inner) == [str(n) for n in range(len(inner))]:
            columns = {k: list(v.values()) for k, v in node.items() if isinstance(v, dict)}
            return _record(dict(columns), path, outer, depth)
        key = "name" if depth == 0 else f"name {depth + 1}"
        return _stacked((({key: k}, item) for k, item in node.items()), path, outer, depth)
    if depth == 0 and len(node) > 1 and all(type(v) in (int, float) for v in node.values()):
        return {path: [{"name": k, name or "value": value} for k, value in node.items()]}
    return _record(node, path, outer, depth)


def _is_keyed(node: Record) -> bool:
    """Whether the keys name things of one kind, such as methods, and not one thing's fields."""
    values = list(node.values())
    if len(values) < 2:
        return False
    if all(isinstance(v, list) and v and not any(map(_is_scalar, v)) for v in values):
        values = [value[0] for value in values if isinstance(value, list)]
        if all(isinstance(value, list) for value in values):
            return True
    fields = [set(value) for value in values if isinstance(value, dict)]
    counts = Counter(field for keys in fields for field in keys)
    sharing = sum(any(counts[field] > 1 for field in keys) for keys in fields)
    return len(fields) == len(values) and 4 * sharing > 3 * len(values)


def _stacked(
    items: Iterable[tuple[Record, JsonValue]], path: str, outer: Lists, depth: int
) -> Rows:
    stacked: Rows = defaultdict(list)
    for key, item in items:
        if isinstance(item, dict) and all(map(_is_scalar, item.values())):
            stacked[path].append(_merged(key, item))
            continue
        for name, rows in _rows(item, path, outer, depth + 1).items():
            stacked[name] += [_merged(key, row) for row in rows]
    return stacked


def _merged(outer: Record, inner: Record) -> Record:
    if not outer:
        return inner
    return {**{f"outer {k}" if k in inner else k: value for k, value in outer.items()}, **inner}


def _record(node: Record, path: str, outer: Lists, depth: int) -> Rows:
    fields = _flattened(node, inside_a_collection=depth > 0)
    scalars = {key: value for key, value in fields.items() if _is_scalar(value)}
    lists = {k: v for k, v in fields.items() if isinstance(v, list) and all(map(_is_scalar, v))}
    found: Rows = {}
    for key, child in fields.items():
        if key not in scalars and key not in lists:
            found |= _rows(child, f"{path}.{key}".lstrip("."), {**outer, **lists}, depth)
    lengths = dict.fromkeys(len(values) for values in lists.values() if values)
    for length in lengths:
        alike = {key: values for key, values in lists.items() if len(values) == length}
        name = path if len(lengths) == 1 else f"{path}.{next(iter(alike))}".lstrip(".")
        found[name] = _zipped(alike, outer)
    if depth == 0 or not found:
        return (
            found | {f"{path} details".strip() if found else path: [scalars]} if scalars else found
        )
    return {name: [_merged(scalars, row) for row in rows] for name, rows in found.items()}


def _flattened(node: Record, inside_a_collection: bool) -> Record:
    """Nested fields under dotted names. Outside a collection, only those that are columns."""
    fields: Record = {}
    for key, value in node.items():
        if isinstance(value, dict) and not _is_keyed(value):
            if inside_a_collection:
                fields |= {f"{key}.{k}": v for k, v in _flattened(value, True).items()}
                continue
            if value and all(isinstance(column, list) for column in value.values()):
                fields |= {f"{key}.{k}" if k in node | fields else k: v for k, v in value.items()}
                continue
        fields[key] = value
    return fields


def _zipped(lists: Lists, outer: Lists) -> list[Record]:
    length = len(next(iter(lists.values())))
    columns = {**{k: v for k, v in outer.items() if len(v) == length}, **lists}
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _matrix(rows: Sequence[list[JsonValue]], outer: Lists) -> list[Record]:
    width = max(map(len, rows))
    across = [key for key, values in outer.items() if len(values) == width]
    across.sort(key=lambda key: not key.lower().startswith(("col", "x", "head", "pred")))
    names = [f"column {n}" for n in range(1, width + 1)]
    if across and (len(outer) > 1 or len(rows) == width or _all_text(outer[across[0]])):
        names = distinct([str(name) for name in outer[across[0]]])
    elif len(rows) > 1 and _all_text(rows[0]) and len(rows[0]) == width and not _all_text(rows[1]):
        names, rows = distinct([str(name) for name in rows[0]]), rows[1:]
    down = {key: values for key, values in outer.items() if len(values) == len(rows)}
    if across and len(down) > 1:
        down.pop(across[0], None)
    return [
        _merged(
            {key: values[n] for key, values in down.items()}, dict(zip(names, row, strict=False))
        )
        for n, row in enumerate(rows)
    ]


def _all_text(values: list[JsonValue]) -> bool:
    return all(isinstance(value, str) for value in values)


def _table(path: Path, name: str, rows: list[Record]) -> Table:
    keys = dict.fromkeys(key for row in rows for key in row)
    enforce_cell_limit(len(keys) * len(rows), str(path))
    columns = [
        Column(
            key,
            [_text(row.get(key)) for row in rows],
            lambda position: f"{path}, record {position + 1}",
            may_be_names=True,
        )
        for key in keys
    ]
    return Table(name, frame_of(columns, points_are_decimal=True))


def _text(value: JsonValue) -> str:
    if type(value) in (int, float):
        return "" if repr(value).endswith(("inf", "nan")) else Exact(repr(value))
    return "" if value is None else str(value).strip().encode(errors="replace").decode()
