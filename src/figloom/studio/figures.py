"""The chosen folder, and the figures in it. Nothing outside it can be named."""

import json
import os
import re
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from figloom.core import limits
from figloom.core.errors import FigloomError, InputError
from figloom.media.capabilities import CAPABILITIES
from figloom.project import Conversation
from figloom.project.inputs.sources import permit
from figloom.project.store.figures import stores_in
from figloom.project.store.folder import DESCRIPTION_FILES, SOURCES_FILE, STORE_NAME, Folder
from figloom.project.tasks.commands import DraftCommand
from figloom.project.tasks.pauses import Tasks
from figloom.studio.failures import Failure, for_the_page
from figloom.studio.orders import Pending

ITSELF = "."
_LONGEST_NAME = 60
_RECHECK_SECONDS = 60
"""A figure can go stale by more than its sources' files."""


class NoSuchFigure(InputError):
    """The name is not that of a figure folder within the chosen one."""


@dataclass(frozen=True)
class Listing:
    name: str
    caption: str
    noun: str
    current: int | None
    """None for a draft that has not landed."""
    changed: float
    fingerprint: str | None = None
    is_busy: bool = False
    failure: Failure | None = None


class Figures:
    def __init__(self, path: Path) -> None:
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is not a folder.", "Name a figure folder, or one of them.")
        self.path = path
        self._inside = path.resolve()
        self._stale: dict[str, tuple[object, str]] = {}

    @property
    def is_one_figure(self) -> bool:
        return (self.path / STORE_NAME).is_dir()

    def folder(self, name: str) -> Path:
        folder = self.path / name
        try:
            is_ours = self.holds(folder) and self.holds(folder / STORE_NAME)
            if is_ours and (folder / STORE_NAME).is_dir():
                descriptions = map(folder.joinpath, DESCRIPTION_FILES.values())
                read = [*(folder / STORE_NAME).rglob("*"), *descriptions]
                if all(self.holds(path) for path in read if path.is_symlink()):
                    return folder
                raise NoSuchFigure(
                    f'"{name}" holds a link that leads out of {self.path}.',
                    "Put a copy of the file in its place.",
                )
        except (OSError, ValueError, RuntimeError):
            pass  # No folder can have such a name.
        raise NoSuchFigure(f'There is no figure "{name[:200]}" in {self.path}.')

    def name_of(self, folder: Path) -> str:
        return folder.relative_to(self.path).as_posix()

    def new_folder(self, wanted: str) -> Path:
        """Made at once, so that no other draft takes the name."""
        self.require_room()
        folder = unused(self.path / (_plain(wanted) or "figure"))
        try:
            folder.mkdir()
        except OSError as error:
            raise InputError(f"Cannot make {folder}: {error.strerror}.") from error
        return folder

    def rename(self, folder: Path, wanted: str) -> str:
        """It stays beside its neighbours, so the paths to its sources hold."""
        if not (name := _plain(wanted)):
            raise InputError("A name needs a letter or a digit.")
        sources, target = _sources_of(folder), folder.with_name(name)
        if target.is_symlink() or (target.exists() and not target.samefile(folder)):
            raise InputError(f'There is already something called "{name}".', "Choose another name.")
        move(folder, target)
        permit(target, sources)
        return self.name_of(target)

    def repoint(self, old: Path, new: Path) -> list[Path]:
        """Correct the figures that take a panel from a renamed one. Gives those."""
        changed = []
        for name in self._names():
            with suppress(FigloomError, OSError):
                folder = self.folder(name)
                was, now = (
                    json.dumps(
                        Path(os.path.relpath(each.resolve(), folder.resolve())).as_posix(),
                        ensure_ascii=False,
                    )
                    for each in (old, new)
                )
                text = limits.read_text(Folder(folder).file(SOURCES_FILE))
                if was in text:
                    Folder(folder).write({SOURCES_FILE: text.replace(was, now).encode()})
                    permit(folder, [new])
                    changed.append(folder)
        return changed

    def duplicate(self, folder: Path) -> str:
        sources, target = _sources_of(folder), unused(folder.with_name(f"{folder.name}-copy"))

        def left_out(place: str, _: list[str]) -> list[str]:
            return ["lock", "tasks"] if Path(place).name == STORE_NAME else []

        with Folder(folder).locked():
            try:
                shutil.copytree(folder, target, symlinks=True, ignore=left_out)
            except OSError as error:
                shutil.rmtree(target, ignore_errors=True)
                raise InputError(f"Cannot copy {folder}.", "Is the disk full?") from error
        permit(target, sources)
        return self.name_of(target)

    def require_room(self) -> None:
        if self.is_one_figure:
            raise InputError(
                f"{self.path} is one figure's folder, so no other can be made in it.",
                "Start the studio on the folder around it.",
            )
        try:
            self.path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot make {self.path}: {error.strerror}.") from error

    def listings(self) -> list[Listing]:
        """The last changed first."""
        return sorted(filter(None, map(self._listing, self._names())), key=lambda e: -e.changed)

    def stale(self) -> dict[str, str]:
        """Why, by the name of each figure that an update would change."""
        found = {}
        for name in self._names():
            with suppress(FigloomError, OSError):
                if why := self._why_stale(name):
                    found[name] = why
        return found

    def holds(self, path: Path) -> bool:
        return path.resolve().is_relative_to(self._inside)

    def inside(self, path: Path) -> Path:
        if not self.holds(path):
            raise InputError(f"{path} leads out of {self.path}.")
        return path

    def _names(self) -> list[str]:
        return [self.name_of(store.parent) for store in stores_in(self.path)]

    def _why_stale(self, name: str) -> str:
        talk = Conversation.open(self.folder(name))
        files = (path for each in talk.sources() for path in (each, *each.glob("*")))
        current, period = talk.current, time.time() // _RECHECK_SECONDS
        state = (current.inputs, current.fingerprint, list(map(file_stamp, files)), period)
        if self._stale.get(name, (None,))[0] != state:
            errors = (each.message for each in talk.stale(current) if each.severity == "error")
            self._stale[name] = state, for_the_page("\n".join(errors))
        return self._stale[name][1]

    def _listing(self, name: str) -> Listing | None:
        try:
            folder = Folder(self.folder(name))
            is_begun = folder.tree.path.exists()
            changed = (folder.tree.path if is_begun else folder.store).stat().st_mtime
            if head := folder.tree.head():
                noun, drawn = CAPABILITIES[head.medium].noun, folder.tree.fingerprints()
                intent, current = head.brief.intent, head.current
                return Listing(name, intent, noun, current, changed, drawn[current])
            drafts = [each.command for each in Tasks(folder).waiting()]
        except (FigloomError, OSError):
            return None
        order = Pending(folder.path).read() or next(
            (each for each in drafts if isinstance(each, DraftCommand)), None
        )
        if order is None:
            return None
        return Listing(name, order.brief.intent, CAPABILITIES[order.medium].noun, None, changed)


def unused(wanted: Path) -> Path:
    paths = (wanted.with_name(f"{wanted.name}-{n}") if n > 1 else wanted for n in count(1))
    return next(path for path in paths if not (path.exists() or path.is_symlink()))


def move(folder: Path, target: Path) -> None:
    with Folder(folder).locked():
        pass  # No command has it. Windows moves no folder whose lock is open.
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        folder.rename(target)
    except OSError as error:
        raise InputError(f"Cannot move {folder}: {error.strerror}.") from error


def file_stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def _plain(name: str) -> str:
    return re.sub(r"\W+", "-", name)[:_LONGEST_NAME].strip("-")


def _sources_of(folder: Path) -> list[Path]:
    if not Conversation.exists(folder):
        raise InputError("This figure has not been drafted yet.")
    return list(Conversation.open(folder).sources())
