"""The clean copies of a plot's tables, which lie beside its script."""

import contextlib
import hashlib
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd
from pydantic import TypeAdapter

from figloom.core import limits
from figloom.core.errors import InputError
from figloom.core.values import Value
from figloom.plotting.inputs import matching, named_in
from figloom.sources.tables.files import read_tables
from figloom.sources.tables.profile import profile
from figloom.sources.tables.statistics import are_names

MAIN_TABLE = "plot-data.csv"
READINGS_FILE = "plot-data.json"
_STAGED = re.compile(r"plot-data(?:-(\d+))?\.csv")
_MOST_TABLES = 40
_SAMPLE_ROWS = 2000


class Reading(Value):
    """How a staged table was read from the user's file."""

    origin: str
    remarks: tuple[str, ...] = ()
    sha256: str = ""
    """Of the staged table. Once that is edited, the reading no longer describes it."""


_READINGS = TypeAdapter(dict[str, Reading])


def stage_data(data: Sequence[Path], folder: Path) -> str:
    """Write each table as plain CSV into the folder, and describe them all for a model."""
    tables = read_tables(data)
    limits.Limit(_MOST_TABLES, "tables with different columns").enforce(len(tables), "The data")
    folder.mkdir(parents=True, exist_ok=True)
    for stale in staged_files(folder):
        stale.unlink()
    sections, readings, frames = [], {}, list[pd.DataFrame]()
    for number, table in enumerate(tables, 1):
        path = folder / (MAIN_TABLE if number == 1 else f"plot-data-{number}.csv")
        table.frame.to_csv(path, index=False, float_format=_shortest, lineterminator="\n")
        readings[path.name] = Reading(origin=table.name, remarks=table.remarks, sha256=_hash(path))
        frame = load(path)
        sections += [
            f"# {path.name}, from {table.name}",
            f"Load it with `{load_call(path.name, frame)}`.",
            *table.remarks[:10],
            *(f"Beside the table: {text}" for text in table.beside[:10]),
            profile(frame, frames),
        ]
        frames.append(frame)
    (folder / READINGS_FILE).unlink(missing_ok=True)
    (folder / READINGS_FILE).write_bytes(_READINGS.dump_json(readings, indent=1) + b"\n")
    return "\n".join(sections).strip()


def _hash(path: Path) -> str:
    # Git may change the ends of lines.
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def readings_in(files: Mapping[str, Path]) -> dict[str, Reading]:
    """For the tables that are still as they were staged."""
    try:
        stored = _READINGS.validate_json(files[READINGS_FILE].read_bytes())
    except (KeyError, ValueError):
        return {}
    return {n: each for n, each in stored.items() if n in files and _hash(files[n]) == each.sha256}


def _shortest(number: object) -> str:
    return str(number).removesuffix(".0")


def staged_files(folder: Path) -> list[Path]:
    found = {path: m for path in folder.glob("plot-data*") if (m := _STAGED.fullmatch(path.name))}
    for path in found:
        # A folder from someone else must not bring a private file into the script's reach.
        if path.is_symlink() or not path.is_file():
            raise InputError(f"{path} is not a plain file.", "Put a copy of the data in its place.")
    return sorted(found, key=lambda path: int(found[path][1] or 1))


def files_for(code: str, folder: Path) -> dict[str, Path]:
    """What a script may read, by name: the staged tables, and those in its folder that it names."""
    files = {path.name: path for path in staged_files(folder)}
    return files | matching([READINGS_FILE], folder) | named_in(code, folder)


def load(path: Path) -> pd.DataFrame:
    limits.FILE_BYTES.enforce(path.stat().st_size, str(path))
    try:
        typed = pd.read_csv(path, dtype=str, na_filter=False, nrows=_SAMPLE_ROWS).fillna("")
        names = [n for n in typed if are_names(str(n), typed[n], leads=n == typed.columns[0])]
        kinds = dict.fromkeys(names, str)
        return pd.read_csv(
            path, dtype=kinds, keep_default_na=False, na_values=[""], low_memory=False
        )
    except (ValueError, OSError) as error:
        raise InputError(
            f"{path} is no longer plain CSV: {str(error).strip()}",
            "Restore it, or plot the original data again.",
        ) from error


def tables_in(files: Mapping[str, Path]) -> dict[str, pd.DataFrame]:
    """To verify against. A script's own file is passed over if it holds no table."""
    tables = {}
    for name, path in files.items():
        if _STAGED.fullmatch(name):
            tables[name] = load(path)
        elif name != READINGS_FILE:
            with contextlib.suppress(InputError):
                tables[name] = read_tables([path])[0].frame
    return tables


def load_call(name: str, frame: pd.DataFrame) -> str:
    """The pandas call that gives `frame`. By default pandas drops a method that is called None."""
    blanks = ["None", "NA", "N/A", "n/a", "null", "NULL", "nan", "NaN", "#N/A", "<NA>"]
    at_risk = frame.select_dtypes(exclude="number").isin(blanks).any(axis=None)
    options = ', keep_default_na=False, na_values=[""]' if at_risk else ""
    texts = frame.select_dtypes(exclude=["number", "bool"]).head(_SAMPLE_ROWS)
    digits = [n for n in texts if texts[n].dropna().astype(str).str.fullmatch(r"[\d.]+").all()]
    if digits:
        options += f", dtype={dict.fromkeys(digits, 'str')}"
    return f'pd.read_csv(HERE / "{name}"{options})'
