"""The files beside the store: which are as figloom left them, and writing the current ones."""

import asyncio
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

from figloom.core import limits
from figloom.core.drawing import ExportOptions
from figloom.core.errors import FigloomError, InputError
from figloom.core.facts import Problem
from figloom.core.frozen import frozen
from figloom.core.markers import is_conflicted
from figloom.media.capabilities import CAPABILITIES
from figloom.media.protocol import Medium
from figloom.project.store.folder import PLACEMENT_FILE, SOURCES_FILE
from figloom.project.store.revision import Revision, digest_of
from figloom.project.store.stamps import stamp_of, stamped
from figloom.project.store.written import Record
from figloom.project.workspace import Workspace, digest_at

UNSTAMPED = ".exports"
"""The name under which exports with no place for a stamp are recorded. No input can have it."""


async def pictures_of(revision: Revision, medium: Medium) -> dict[str, bytes]:
    """Made before a revision lands, so that one which cannot be exported does not land."""
    suffixes = medium.published_suffixes
    exports = await asyncio.gather(
        *(medium.export(revision.drawing, suffix, ExportOptions()) for suffix in suffixes)
    )
    pictures = {f"figure.{s}": made.data for s, made in zip(suffixes, exports, strict=True)}
    return pictures | medium.companions(revision.drawing.description)


def set_aside(path: Path) -> str:
    """Make room for figloom's file of that name. Returns what the user must be told."""
    marks = (f"edited-{number}" if number > 1 else "edited" for number in count(1))
    names = (path.with_name(f"{path.stem}.{mark}{path.suffix}") for mark in marks)
    kept = next(name for name in names if not os.path.lexists(name))
    try:
        path.rename(kept)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    return f"{path} was not as figloom wrote it, so it is kept as {kept.name}."


@frozen
class Publisher:
    workspace: Workspace

    def edits(self) -> dict[str, Record]:
        """The description, placement and inputs that differ from what figloom left there."""
        records = self.workspace.folder.written.records()
        medium = self.workspace.medium()
        if records and CAPABILITIES[medium.name].plots_data:
            # A script that reads by a pattern would take in a file that was added since.
            current = self.workspace.current
            added = {*medium.named_files(current.drawing.description)} - current.inputs.keys()
            records = {name: [] for name in added} | records
        found = (self.found(name) for name in records if name != UNSTAMPED)
        return {
            each.name: each
            for each in found
            if each and each.digest not in (known.digest for known in records[each.name])
        }

    def found(self, name: str) -> Record | None:
        path = self.workspace.folder.file(name)
        if not path.is_file():
            return None
        if name == PLACEMENT_FILE:
            text = limits.read_bytes(path).decode(errors="replace").replace("\r\n", "\n")
            return record_of(name, text)
        if name == self.workspace.medium().description_file:
            return record_of(name, limits.read_text(path))
        return Record(name, digest_at(path) or "")

    def wanted(self, revision: Revision) -> dict[str, Record]:
        drawing = revision.drawing
        records = [Record(name, digest) for name, digest in revision.inputs.items()]
        records.append(record_of(self.workspace.medium().description_file, drawing.description))
        records += [record_of(PLACEMENT_FILE, drawing.placement)] * bool(drawing.placement)
        return {each.name: each for each in records}

    def is_behind(self, revision: Revision) -> bool:
        return (
            self.workspace.head.published != revision.id
            or any(self.found(name) != each for name, each in self.wanted(revision).items())
            or any(each.severity == "error" for each in self.problems(revision))
        )

    def problems(self, revision: Revision) -> Iterator[Problem]:
        """Of the files that are drawn from the description."""
        medium = self.workspace.medium()
        pictures = {f"figure.{suffix}": b"" for suffix in medium.published_suffixes}
        for name, wanted in (pictures | medium.companions(revision.drawing.description)).items():
            path = self.workspace.folder.path / name
            data = limits.read_bytes(path) if path.is_file() else b""
            stamp = stamp_of(data)
            if stamp and stamp.is_intact and stamp.fingerprint == _mark(name, wanted, revision):
                continue
            if _is_figlooms(data) or self.workspace.head.published not in (None, revision.id):
                message = f"{path.name} does not show version {revision.id}, the current one."
                yield Problem.error("stale", message)
            else:
                message = (
                    f"{path.name} is not as figloom wrote it, and may not show the current "
                    "version. Delete it to have it drawn again."
                )
                yield Problem.warning("edited_export", message)

    def write(self, revision: Revision, pictures: Mapping[str, bytes]) -> dict[str, str]:
        """Of a stored revision, so this never raises: it returns each failure, by file name."""
        failures: dict[str, str] = {}
        try:
            is_new = self.workspace.head.published != revision.id
            self._write_editable(revision, failures)
            for name, data in pictures.items():
                try:
                    self._write_picture(name, data, revision, is_new)
                except FigloomError as error:
                    failures[name] = error.cause
        except FigloomError as error:
            return dict.fromkeys(pictures, error.cause) | failures
        if not failures:
            with suppress(FigloomError):  # The next command would find the files in step.
                self.workspace.folder.tree.set_published(revision.id)
        return failures

    def _write_picture(self, name: str, data: bytes, revision: Revision, is_new: bool) -> None:
        folder, suffix = self.workspace.folder, name.rpartition(".")[2]
        path = folder.path / name
        old = limits.read_bytes(path) if path.is_file() and not path.is_symlink() else b""
        stamp = stamp_of(old)
        if stamp and stamp.is_intact:
            if stamp.fingerprint == _mark(name, data, revision):
                return
            if not is_new:
                self.workspace.tell(f"{path} showed another version, and is drawn again.")
        elif not _is_figlooms(old) and old not in (data, revision.drawing.renders.get(suffix)):
            if not is_new:
                return
            self.workspace.tell(set_aside(path))
        folder.write({name: stamped(data, suffix, _mark(name, data, revision))})

    def _write_editable(self, revision: Revision, failures: dict[str, str]) -> None:
        """Files with an edit that is not stored yet are left alone."""
        written, edited = self.workspace.folder.written, self.edits()
        recorded = {k: v for k, v in written.records().items() if k not in (UNSTAMPED, *edited)}
        wanted = {k: v for k, v in self.wanted(revision).items() if k not in edited}
        found = {name: self.found(name) for name in recorded.keys() | wanted.keys()}
        state = {name: each for name, each in found.items() if each and name in recorded}
        if state == wanted and all(len(recorded[name]) == 1 for name in state):
            return
        written.replace(found, [*state.values(), *wanted.values()])
        for name, there in found.items():
            try:
                if name not in wanted:
                    self._withdraw(name, revision)
                    state.pop(name, None)
                    continue
                if there != (each := wanted[name]):
                    if there and name not in recorded:
                        self.workspace.tell(set_aside(self.workspace.folder.file(name)))
                    data = each.text.encode() or self.workspace.stored(name, each.digest)
                    self.workspace.folder.write({name: data})
                state[name] = each
            except FigloomError as error:
                failures[name] = error.cause
        with suppress(FigloomError):  # Both records of a file may stand.
            written.replace(found, state.values())

    def _withdraw(self, name: str, revision: Revision) -> None:
        """Another version's input stays, unless it would be taken for one of this version's."""
        named = self.workspace.medium().named_files(revision.drawing.description)
        if name in (PLACEMENT_FILE, SOURCES_FILE, *named):
            try:
                self.workspace.folder.file(name).unlink(missing_ok=True)
            except OSError as error:
                raise InputError(f"Cannot remove {name}: {error.strerror}.") from error


def record_of(name: str, text: str) -> Record:
    text = text.replace("\r\n", "\n")
    return Record(name, digest_of(text.encode()), text)


def _mark(name: str, data: bytes, revision: Revision) -> str:
    """A companion is marked by its own content, so that it does not change with every version."""
    return revision.fingerprint if name.startswith("figure.") else digest_of(data)[:16]


def _is_figlooms(data: bytes) -> bool:
    """Or holds nothing to lose: both sides of a conflict are in git."""
    stamp = stamp_of(data)
    return not data or bool(stamp and (stamp.is_intact or is_conflicted(data)))
