"""figloom.toml: one look for all the figures of a paper."""

import json
import re
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from figloom.core import limits
from figloom.core.colors import Color
from figloom.core.errors import FigloomError, InputError
from figloom.core.files import write_file
from figloom.core.frozen import frozen
from figloom.core.values import Value, faults_of
from figloom.core.words import listed
from figloom.plotting.overrides import Dash, Marker
from figloom.plotting.runner.words import name_key, replaced
from figloom.style.theme import THEME_NAMES, load_theme
from figloom.style.venues import find_venue

PAPER_FILE = "figloom.toml"
THEME_COPY = "paper-theme.json"
"""What the paper's own theme is called in each figure's folder."""
_BYTES = limits.Limit(100_000, "bytes")
_FORM = (
    'It takes venue, theme, and for each name a table such as [names."Ours"] with color, marker '
    "and dash. It never chooses a model or grants trust."
)


class NameStyle(Value):
    color: Color | None = None
    marker: Marker | None = None
    dash: Dash | None = None


class PaperStyle(Value):
    venue: str | None = None
    theme: str | None = None
    """A built-in theme, or a file. In a figure, that is THEME_COPY."""
    names: dict[str, NameStyle] = {}


@frozen
class PaperFile:
    path: Path
    style: PaperStyle
    theme_file: Path | None


def paper_file_of(folder: Path, root: Path | None = None) -> PaperFile | None:
    """The nearest above a folder, within its repository and the root. Never a whole home's.

    A draft that is tried outside the root has the root's.
    """
    start = root if root and not folder.resolve().is_relative_to(root) else folder.resolve()
    for place in (start, *start.parents):
        if not place.is_relative_to(root) if root else Path.home().is_relative_to(place):
            break
        if (path := place / PAPER_FILE).is_symlink() or path.exists():
            return _read(path)
        if (place / ".git").exists() or (place / ".hg").exists():
            break
    return None


def _read(path: Path) -> PaperFile:
    text = limits.read_text(_inside(path.parent, path.name, str(path)))
    _BYTES.enforce(len(text), str(path))
    try:
        style = PaperStyle.model_validate(_respelled(tomllib.loads(text)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        remedy = "Put quotes around each value, and around a name that has a space or a dot."
        raise InputError(f"{path} is not valid TOML: {error}.", remedy) from error
    except ValidationError as error:
        faults = [
            re.sub("Extra inputs are not permitted", "there is no such setting", each)
            .replace("Value error, ", "")
            .replace("a valid dictionary or instance of NameStyle", "a table")
            for each in faults_of(error)
        ]
        raise InputError("\n  ".join([f"{path} is invalid:", *faults[:10]]), _FORM) from error
    try:
        _require_distinct(style)
        find_venue(style.venue)
        theme_file = _theme_file(path.parent, style.theme)
    except FigloomError as error:
        raise InputError(f"{path}: {error.cause}", error.remedy) from error
    return PaperFile(
        path, style.model_copy(update={"theme": THEME_COPY}) if theme_file else style, theme_file
    )


def _respelled(data: dict[str, Any]) -> dict[str, Any]:
    names = data.get("names")
    for look in names.values() if isinstance(names, dict) else ():
        if isinstance(look, dict) and "colour" in look and "color" not in look:
            look["color"] = look.pop("colour")
    return data


def _require_distinct(style: PaperStyle) -> None:
    keys = [*map(name_key, style.names)]
    if "" in keys:
        raise InputError("One of the names is empty.")
    if twice := [f'"{name}"' for name in style.names if keys.count(name_key(name)) > 1]:
        raise InputError(f"{listed(twice)} are one name, as case and spacing do not count.")


def _theme_file(folder: Path, theme: str | None) -> Path | None:
    is_file = theme is not None and theme not in THEME_NAMES and theme.lower().endswith(".json")
    path = _inside(folder, theme, f'The theme "{theme}"') if theme and is_file else None
    load_theme(theme, folder)
    return path


def _inside(folder: Path, name: str, what: str) -> Path:
    """The file may come from a co-author, so it cannot send figloom just anywhere."""
    with suppress(OSError, ValueError, RuntimeError):
        parts = (path := (folder / name).resolve()).relative_to(folder).parts
        if not any(part.startswith(".") for part in parts) and not Path(name).is_absolute():
            if path.is_file():
                return path
            raise InputError(f"{what} is not a file.")
    raise InputError(f"{what} is hidden, or lies outside the paper's folder.", "Copy it there.")


def rename_in(paper: PaperFile, old: str, new: str) -> bool:
    """Change only the names' own letters. False if there is no way to, or nothing to change."""
    text = limits.read_bytes(paper.path).decode("utf-8-sig", "replace")
    with suppress(tomllib.TOMLDecodeError):
        wanted = tomllib.loads(text)
        wanted["names"] = {replaced(k, old, new): v for k, v in wanted.get("names", {}).items()}
        edited = text
        for name in paper.style.names:
            if (key := replaced(name, old, new)) != name:
                edited = _with_key(edited, name, key)
        if edited != text and tomllib.loads(edited) == wanted and not paper.path.is_symlink():
            write_file(paper.path, edited.encode())
            return True
    return False


def _with_key(text: str, old: str, new: str) -> str:
    key = new if re.fullmatch(r"[\w-]+", new, re.A) else json.dumps(new, ensure_ascii=False)
    written = rf"""^([ \t]*(?:\[? *names *\. *)?)(["']?){re.escape(old)}\2(?= *[\].=])"""
    return re.sub(written, lambda found: found[1] + key, text, flags=re.M)
