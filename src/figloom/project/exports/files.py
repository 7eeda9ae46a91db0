"""Writing exports where the user asked for them, and over nothing but figloom's own."""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from figloom.core import limits
from figloom.core.drawing import Exported
from figloom.core.errors import FigloomError, InputError
from figloom.core.files import write_file
from figloom.project.revisions.publisher import UNSTAMPED
from figloom.project.store.folder import Folder
from figloom.project.store.revision import digest_of
from figloom.project.store.stamps import stamp_at, stamp_of, stamped
from figloom.project.store.written import Record

UNDRAWN = "missing_glyph"
"""The kind of problem that every export repeats, as question marks stand in for the text."""


@dataclass(frozen=True)
class Export:
    """An export with its stamps."""

    data: bytes = field(repr=False)
    plain: bytes = field(repr=False)
    notes: tuple[str, ...]
    companions: Mapping[str, "Export"]

    @classmethod
    def of(cls, made: Exported, suffix: str, fingerprint: str) -> "Export":
        companions = {
            name: cls.of(Exported(data), name.rpartition(".")[2], fingerprint)
            for name, data in made.companions.items()
        }
        return cls(stamped(made.data, suffix, fingerprint), made.data, made.notes, companions)


async def save_all(
    files: Sequence[str | Path],
    export: Callable[[str], Awaitable[Export]],
    folder: Folder | None = None,
) -> list[str]:
    """All are made, and all places checked, before any is written. Returns the notes on them."""
    paths = [Path(each) for each in files]
    if not paths or not all(path.suffix for path in paths):
        raise InputError("Name each file with the suffix of its format, such as figure.pdf.")
    exports = {path: await export(path.suffix.lower().removeprefix(".")) for path in paths}
    everything = exports | {
        path.with_name(name): each
        for path, made in exports.items()
        for name, each in made.companions.items()
    }
    known = folder.written.records().get(UNSTAMPED, []) if folder else []
    for path, made in everything.items():
        if not is_replaceable(path, made.plain, [each.digest for each in known]):
            raise _refusal(path, folder)
    unstamped = (made.data for made in everything.values() if made.data == made.plain)
    if folder and (new := {Record(UNSTAMPED, digest_of(data)) for data in unstamped} - {*known}):
        with suppress(FigloomError):  # At worst, the next export to that name is refused.
            folder.written.replace((), new)
    for path, made in everything.items():
        write_file(path, made.data)
    return [f"{path}: {note}" for path, made in exports.items() for note in made.notes]


def is_replaceable(path: Path, new: bytes, known: Collection[str] = ()) -> bool:
    old = limits.read_bytes(path) if path.is_file() else b""
    stamp = stamp_of(old)
    return old in (b"", new) or bool(stamp and stamp.is_intact) or digest_of(old) in known


def _refusal(path: Path, folder: Folder | None) -> InputError:
    cause = "is not as figloom wrote it"
    if stamp := stamp_at(path):
        version = folder.tree.find(stamp.fingerprint) if folder else None
        cause = "was edited after its export" + f" from version {version}" * (version is not None)
    return InputError(
        f"{path} {cause}, so it was not replaced.", "Choose another name, or delete it first."
    )
