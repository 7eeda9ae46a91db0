"""What differs between the inputs of two revisions, in words."""

import csv
import io
from collections import Counter

from figloom.core.words import listed
from figloom.project.inputs.sources import REMARKS_FILE
from figloom.project.store.folder import PLACEMENT_FILE, SOURCES_FILE
from figloom.project.store.revision import Revision
from figloom.project.workspace import Workspace

MOST_LINES = 12
_Row = dict[str, str]


def input_changes(workspace: Workspace, was: Revision, now: Revision) -> list[str]:
    lines = []
    for name in sorted(was.inputs.keys() | now.inputs.keys()):
        old, new = was.inputs.get(name), now.inputs.get(name)
        if name.endswith((SOURCES_FILE, REMARKS_FILE, PLACEMENT_FILE)):
            continue
        if old and new and old != new and name.endswith(".csv"):
            told = table_changes(workspace.stored(name, old), workspace.stored(name, new))
            lines += [line if name == "plot-data.csv" else f"{name}: {line}" for line in told]
        elif old != new:
            lines.append(f"{name} {'changed' if old and new else 'is new' if new else 'is gone'}")
    return lines


def table_changes(before: bytes, after: bytes) -> list[str]:
    try:
        (old_columns, old_rows), (new_columns, new_rows) = _table(before), _table(after)
    except csv.Error:
        return ["its values changed"]
    shared = [name for name in new_columns if name in old_columns]
    keys = _keys(shared, old_rows, new_rows)
    old, new = _named(old_rows, keys), _named(new_rows, keys)
    lines = [
        f"{verb} the {noun}{'s' * (len(names) > 1)} {_some(names)}"
        for verb, noun, names in (
            ("added", "column", [name for name in new_columns if name not in shared]),
            ("removed", "column", [name for name in old_columns if name not in shared]),
            ("added", "row", [name for name in new if name not in old]),
            ("removed", "row", [name for name in old if name not in new]),
        )
        if names
    ]
    values = [
        f"{column} of {name}: {old[name][column] or 'empty'} → {row[column] or 'empty'}"
        for name, row in new.items()
        for column in shared
        if name in old and _value(old[name][column]) != _value(row[column])
    ]
    if len(values) > MOST_LINES:
        values[MOST_LINES - 1 :] = [f"and {len(values) - MOST_LINES + 1:,} more values"]
    return [*lines, *values]


def _table(data: bytes) -> tuple[list[str], list[_Row]]:
    reader = csv.DictReader(io.StringIO(data.decode("utf-8-sig", "replace"), None), restval="")
    return list(reader.fieldnames or ()), list(reader)


def _keys(columns: list[str], old: list[_Row], new: list[_Row]) -> list[str]:
    """The columns that name a row: those of words, then as many others as tell the rows apart."""

    def kinds_of_row(names: list[str]) -> int:
        return len({tuple(row[name] for name in names) for row in old})

    def is_words(name: str) -> bool:
        return all(isinstance(_value(row[name]), str) for row in old)

    keys: list[str] = []
    for name in sorted(columns[:-1], key=lambda name: not is_words(name)):
        was, now = ({row[name] for row in rows} for rows in (old, new))
        # Results come and go, while steps and seeds stay or are added to.
        stays = is_words(name) or was <= now or now <= was
        if stays and (not keys or kinds_of_row([*keys, name]) > kinds_of_row(keys)):
            keys.append(name)
    return keys


def _named(rows: list[_Row], keys: list[str]) -> dict[str, _Row]:
    seen: Counter[str] = Counter()
    named = {}
    for row in rows:
        parts = (row[k] if isinstance(_value(row[k]), str) else f"{k} {row[k]}" for k in keys)
        name = ", ".join(parts)
        seen[name] += 1
        repeat = f" #{seen[name]}" if seen[name] > 1 else ""
        named[f'"{name}"{repeat}' if keys else f"#{seen[name]}"] = row
    return named


def _value(cell: str) -> str | float:
    try:
        number = float(cell)
    except ValueError:
        return cell
    return number if number == number else cell


def _some(names: list[str]) -> str:
    return listed(names if len(names) <= 5 else [*names[:4], f"{len(names) - 4:,} more"])
