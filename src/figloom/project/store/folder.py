"""A figure folder: its files, its lock and the store inside it."""

import atexit
import os
import shlex
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, cached_property
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout

from figloom.core.brief import MediumName
from figloom.core.errors import FigloomError, InputError, TaskWaiting
from figloom.core.files import write_file
from figloom.core.frozen import frozen
from figloom.project.store.journal import StoredJournal
from figloom.project.store.messages import Messages
from figloom.project.store.tree import Head, Tree
from figloom.project.store.written import Written

STORE_NAME = ".figloom"
PLACEMENT_FILE = "placement.txt"
SOURCES_FILE = "sources.json"
DESCRIPTION_FILES: dict[MediumName, str] = {
    "vector": "figure.json",
    "plot": "plot.py",
    "raster": "description.md",
}
_DATABASE = "figure.sqlite"
_BESIDE_A_DESCRIPTION = ("figure.png", "figure.pdf", "figure.svg", PLACEMENT_FILE, SOURCES_FILE)


class BusyError(FigloomError):
    """Another command is changing the figure."""


@frozen
class Folder:
    path: Path

    @cached_property
    def is_read_only(self) -> bool:
        store = self.path / STORE_NAME
        parts = (self.path, store, store / _DATABASE)
        return any(each.exists() and not os.access(each, os.W_OK) for each in parts)

    @cached_property
    def store(self) -> Path:
        """A read-only figure is read through a copy of its store, which may need migrating."""
        own = self.path / STORE_NAME
        if not self.is_read_only:
            return own
        changed = (own / _DATABASE).stat().st_mtime_ns if (own / _DATABASE).is_file() else None
        return Path(_copy_of(own.resolve(), changed).name)

    @property
    def quoted(self) -> str:
        """For a command that the user is told to run."""
        return shlex.quote(str(self.path))

    @property
    def tree(self) -> Tree:
        return Tree(self.store / _DATABASE)

    @cached_property
    def subject(self) -> Head:
        """For its medium and brief, which never change."""
        if head := self.tree.head():
            return head
        raise InputError(f"{self.path} is not a figure folder.")

    @property
    def journal(self) -> StoredJournal:
        return StoredJournal(self.tree.path)

    @property
    def messages(self) -> Messages:
        return Messages(self.tree.path)

    @property
    def written(self) -> Written:
        return Written(self.tree.path)

    @property
    def described(self) -> MediumName | None:
        """The medium whose description lies here."""
        files = DESCRIPTION_FILES.items()
        return next((medium for medium, name in files if (self.path / name).is_file()), None)

    @property
    def has_files(self) -> bool:
        """Those of a figure: a description alone could be anyone's."""
        has_more = any((self.path / name).is_file() for name in _BESIDE_A_DESCRIPTION)
        return has_more and bool(self.described)

    @property
    def is_clone(self) -> bool:
        """It has a figure's files but no history, as git leaves it."""
        return self.has_files and self.tree.head() is None

    @property
    def is_free(self) -> bool:
        """Absent, empty, or left by a draft that never finished."""
        if (self.path / STORE_NAME).is_dir():
            return self.tree.head() is None and not self.described
        return not self.path.exists() or (self.path.is_dir() and not any(self.path.iterdir()))

    def file(self, name: str) -> Path:
        """A name may come from someone else's store, and a file may be their link."""
        path = self.path / name
        is_hidden = any(part.startswith(".") for part in Path(name).parts)
        if is_hidden or not path.resolve().is_relative_to(self.path.resolve()):
            raise InputError(
                f"{path} leads outside the figure's own files.",
                "Put a copy of the file in its place.",
            )
        return path

    def prepare(self) -> None:
        """The store holds the paper's text and every message, so git is told to leave it out."""
        store = self.path / STORE_NAME
        if link := next(filter(Path.is_symlink, (store, store / _DATABASE, store / "lock")), None):
            raise InputError(f"{link} is a link.", "Delete it, or put a copy in its place.")
        if not self.is_read_only and not (store / ".gitignore").exists():
            write_file(store / ".gitignore", b"*\n")

    @classmethod
    def first_free(
        cls, wanted: Path, is_taken: Callable[["Folder"], bool] = lambda _: False
    ) -> "Folder":
        names = (wanted.name if number == 1 else f"{wanted.name}-{number}" for number in count(1))
        folders = (cls(wanted.with_name(name)) for name in names)
        return next(folder for folder in folders if folder.is_free and not is_taken(folder))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system lets go of this lock if the process dies."""
        lock = FileLock(self.store / "lock", blocking=False, thread_local=False)
        try:
            lock.acquire()
        except Timeout:
            raise BusyError(
                f"Another command is changing {self.path}.", "Try again when it has finished."
            ) from None
        try:
            yield
        finally:
            lock.release()

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Hold the folder for a new figure. A failure that paid for nothing leaves nothing."""
        self._require_free()
        was_absent, was_unused = not self.path.exists(), not (self.path / STORE_NAME).exists()
        self.require_writable()
        self.prepare()
        with self.locked():
            self._require_free()
            try:
                yield
            except TaskWaiting:
                raise
            except BaseException:
                if was_unused and self.tree.head() is None and self.journal.is_empty():
                    self._empty(remove=was_absent)
                raise

    def require_writable(self) -> None:
        if self.is_read_only:
            raise InputError(f"{self.path} is read-only.", "To change the figure, copy its folder.")

    def write(self, files: Mapping[str, bytes]) -> None:
        for name, data in files.items():
            write_file(self.file(name), data, staging=self.store)

    def _require_free(self) -> None:
        if not self.is_free:
            held = "a figure" if self.tree.head() else "other files"
            raise InputError(f"{self.path} already holds {held}.", "Choose another folder with -o.")

    def _empty(self, *, remove: bool) -> None:
        for entry in self.path.iterdir():
            if entry.is_dir():
                shutil.rmtree(entry, ignore_errors=True)
            else:
                entry.unlink()
        if remove and not any(self.path.iterdir()):
            self.path.rmdir()


@cache
def _copy_of(store: Path, changed: int | None) -> TemporaryDirectory[str]:
    copy = TemporaryDirectory()
    atexit.register(copy.cleanup)
    if changed is not None:
        shutil.copyfile(store / _DATABASE, Path(copy.name, _DATABASE))
    return copy
