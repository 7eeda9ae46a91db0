"""A figure folder with what a caller may do there, and each revision among its own inputs."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import field, replace
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from figloom.core import limits
from figloom.core.drawing import Drawing, Exported, ExportOptions
from figloom.core.errors import DescriptionError, FigloomError, InputError
from figloom.core.events import Notice
from figloom.core.files import write_file
from figloom.core.frozen import frozen
from figloom.media import open_medium
from figloom.media.protocol import Medium
from figloom.models.protocol import Models
from figloom.project.access import Access
from figloom.project.store.folder import SOURCES_FILE, Folder
from figloom.project.store.inert import is_inert
from figloom.project.store.revision import Revision, digest_of, fingerprint_of
from figloom.project.store.tree import Head

_SETTLED_NANOSECONDS = 3_000_000_000
"""A file's times are coarse, so only those of an older file show that it is unchanged."""


@frozen
class Workspace:
    folder: Folder
    access: Access
    held: Mapping[str, str] = field(default_factory=dict)
    """The inputs to draw from, as `holding` was given them."""
    stage: Path | None = None
    """Where they lie, if the folder itself has other files under their names."""

    @property
    def head(self) -> Head:
        if head := self.folder.tree.head():
            return head
        path = self.folder.path
        remedy = "Make one with figloom draft, plot or new. If a draft was cut short, run it again."
        if path.is_file() and Folder(path.parent).tree.head():
            remedy = f"Name its folder, {path.parent}."
        raise InputError(f"{path} is not a figure folder.", remedy)

    @property
    def current(self) -> Revision:
        return self.folder.tree.revision(self.head.current)

    @property
    def publishes(self) -> bool:
        return self.access.publish and not self.folder.is_read_only

    def tell(self, text: str) -> None:
        self.access.emit(Notice(text))

    def medium(self, models: Models | None = None) -> Medium:
        head, place = self.folder.subject, self.stage or self.folder.path
        return open_medium(
            head.medium, place, head.brief, models=models, trust_code=self.access.trust_code
        )

    @contextmanager
    def holding(
        self, inputs: Mapping[str, str], fresh: Sequence[bytes] = ()
    ) -> Iterator["Workspace"]:
        """A workspace whose medium sees these inputs, which are stored, in the folder or fresh."""
        on_disk = {name: digest_at(self.folder.file(name)) for name in inputs}
        if on_disk == inputs:
            yield replace(self, held=inputs, stage=None)
            return
        given = {digest_of(data): data for data in fresh}
        with TemporaryDirectory() as stage:
            for name, digest in inputs.items():
                if digest == on_disk[name]:
                    given[digest] = limits.read_bytes(self.folder.file(name))
                data = given[digest] if digest in given else self.stored(name, digest)
                write_file(Folder(Path(stage)).file(name), data)
            yield replace(self, held=inputs, stage=Path(stage))

    def stored(self, name: str, digest: str) -> bytes:
        if (data := self.folder.tree.input(digest)) is None:
            raise FigloomError(f"The store of {self.folder.path} has lost its copy of {name}.")
        return data

    def inputs_of(self, description: str) -> dict[str, str]:
        """The files that a description would be drawn from here."""
        return inputs_in(self.medium(), description)

    def unstored(self, revisions: Sequence[Revision]) -> dict[str, bytes]:
        """The content of those of their inputs that the store lacks, by digest."""
        place = Folder(self.stage or self.folder.path)
        names = {digest: name for each in revisions for name, digest in each.inputs.items()}
        found = {
            d: limits.read_bytes(place.file(names[d])) for d in self.folder.tree.lacking(names)
        }
        for digest, data in found.items():
            if digest_of(data) != digest:
                raise FigloomError(f"{names[digest]} changed while it was read.", "Try again.")
        return found

    async def restored(self, revision: Revision) -> Revision:
        """With its renders, drawn again if they have left the cache or cannot be trusted."""
        drawing = revision.drawing
        if drawing.renders and is_inert(drawing.renders):
            return revision
        with self.holding(revision.inputs) as held:
            again = await held.medium().draw(drawing.description, drawing)
        return revision.model_copy(update={"drawing": replace(drawing, renders=again.renders)})

    async def export(self, revision: Revision, suffix: str, options: ExportOptions) -> Exported:
        """Of a restored revision."""
        with self.holding(revision.inputs) as held:
            return await held.medium().export(revision.drawing, suffix, options)


def inputs_in(medium: Medium, description: str) -> dict[str, str]:
    place = Folder(medium.folder)
    names = sorted({SOURCES_FILE, *(Path(n).as_posix() for n in medium.named_files(description))})
    if taken := {f"figure.{suffix}" for suffix in medium.published_suffixes}.intersection(names):
        raise DescriptionError(
            f"{min(taken)} is where the figure itself is written.", "Give your file another name."
        )
    return {name: digest for name in names if (digest := digest_at(place.file(name)))}


def owning(drawing: Drawing, inputs: Mapping[str, str]) -> dict[str, object]:
    """The fields of a revision that say what it was drawn from."""
    drawn_from = {name: digest for name, digest in inputs.items() if name != SOURCES_FILE}
    return {
        "drawing": drawing,
        "inputs": inputs,
        "fingerprint": fingerprint_of(drawing, drawn_from),
    }


def digest_at(path: Path) -> str | None:
    if not path.is_file():
        return None
    status = path.stat()
    if time.time_ns() - status.st_ctime_ns < _SETTLED_NANOSECONDS:
        return digest_of(limits.read_bytes(path))
    return _settled_digest(path.resolve(), status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@lru_cache(maxsize=1024)
def _settled_digest(path: Path, *status: int) -> str:
    return digest_of(limits.read_bytes(path))
