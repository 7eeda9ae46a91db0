"""Whether the user's agent is at hand: a file that it touches while it waits or takes a task."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from figloom.project.store.folder import STORE_NAME

_LISTENING, _TAKEN = ".figloom-listening", ".figloom-taken"
_LISTENING_SECONDS = 20
"""The mark is removed when the wait ends, so this counts only after a kill."""


@contextmanager
def listening(folder: Path) -> Iterator[Callable[[], None]]:
    """On a figure, or on a folder of them. Gives what to call at each look."""
    mark = _mark(folder, _LISTENING)
    try:
        yield lambda: _touch(mark)
    finally:
        with suppress(OSError):
            mark.unlink()


def is_listening(folder: Path) -> bool:
    """On this folder, or on one around it."""
    marks = (_mark(each, _LISTENING) for each in (folder, *folder.resolve().parents))
    return any(time.time() - _touched(mark) < _LISTENING_SECONDS for mark in marks)


def note_taken(figure: Path) -> None:
    _touch(_mark(figure, _TAKEN))


def is_taken(figure: Path, prompt: Path) -> bool:
    """Whether an agent was handed a task since this one was written."""
    return _touched(_mark(figure, _TAKEN)) >= _touched(prompt) > 0


def _mark(folder: Path, name: str) -> Path:
    return folder / STORE_NAME / name if (folder / STORE_NAME).is_dir() else folder / name


def _touch(mark: Path) -> None:
    with suppress(OSError):  # A read-only folder only hides the agent from the studio.
        if not mark.is_symlink():
            mark.touch()


def _touched(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0
