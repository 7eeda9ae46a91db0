"""What the page can ask of a figure, and the note of it that outlives the studio."""

import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal, Protocol, runtime_checkable

from pydantic import Field, ValidationError

from figloom.agents.draft_settings import MOST_CANDIDATES
from figloom.core import limits
from figloom.core.brief import Brief, MediumName
from figloom.core.chart import ChartSpec
from figloom.core.errors import InputError
from figloom.core.files import write_file
from figloom.core.values import Value
from figloom.core.words import abridged
from figloom.media.formats import MERGED_SUFFIXES
from figloom.project import Conversation, Turn
from figloom.project.store.folder import SOURCES_FILE, STORE_NAME, Folder
from figloom.project.store.messages import Unfinished
from figloom.studio.gestures import GestureOrder
from figloom.studio.uploads import Files, on_disk


class Work(Protocol):
    """A draft, a step or a change."""

    @property
    def message(self) -> str:
        """What it is called while it runs, or if it fails."""


@runtime_checkable
class Change(Work, Protocol):
    async def run(self, talk: Conversation) -> Turn: ...


class Say(Value):
    kind: Literal["say"] = "say"
    message: str
    selection: tuple[str, ...] = ()

    async def run(self, talk: Conversation) -> Turn:
        return await talk.refine(self.message, selection=self.selection)


class Step(Value):
    kind: Literal["undo", "redo", "update"]

    @property
    def message(self) -> str:
        return self.kind.capitalize()


class Checkout(Value):
    kind: Literal["checkout"]
    revision: int

    @property
    def message(self) -> str:
        return f"Go to version {self.revision}"

    async def run(self, talk: Conversation) -> Turn:
        return await talk.checkout(self.revision)


class Drop(Value):
    kind: Literal["drop"]
    request: str

    @property
    def message(self) -> str:
        return "Drop a request"

    async def run(self, talk: Conversation) -> Turn:
        return await talk.drop(self.request)


@dataclass(frozen=True)
class BringIn:
    """Files dropped on a figure: an export that was edited elsewhere, or new data or pictures."""

    files: Files

    @property
    def message(self) -> str:
        return f"Bring in {abridged(list(self.files), 3)}"

    async def run(self, talk: Conversation) -> Turn:
        # Within the store, so that none is remembered as a source.
        with TemporaryDirectory(dir=Folder(talk.folder).store) as place:
            paths = [Path(place, name) for name in self.files]
            with on_disk(self.files, Path(place)):
                if not any(each.suffix.lower()[1:] in MERGED_SUFFIXES for each in paths):
                    return await talk.update(paths)
                if paths[1:]:
                    raise InputError("An edited export is merged by itself.", "Drop it alone.")
                return await talk.merge(paths[0])


class Resume(Value):
    """Run the unfinished order again. The calls that it has paid for are recalled."""

    kind: Literal["resume"]
    message: str | None = None
    """By default, the latest."""
    chart: ChartSpec | None = None
    """For a plot's draft, the reading that settles it."""


class Draft(Value):
    kind: Literal["draft"] = "draft"
    brief: Brief
    medium: MediumName
    candidates: int = Field(1, ge=1, le=MOST_CANDIDATES)

    @property
    def message(self) -> str:
        return self.brief.intent


Order = Annotated[Say | GestureOrder | Step | Checkout | Drop | Resume, Field(discriminator="kind")]


class _Note(Value):
    """It names no model, since a figure folder must never choose one."""

    version: Literal[1]
    order: Annotated[Say | Draft, Field(discriminator="kind")]
    next_revision: int


@dataclass(frozen=True)
class Pending:
    """The draft that was ordered for a figure folder and has not landed."""

    folder: Path

    @property
    def _place(self) -> Path:
        return self.folder / STORE_NAME / "studio"

    @property
    def tables(self) -> list[Path]:
        return sorted(self._place.glob("tables/*"))

    def keep(self, order: Draft) -> None:
        note = _Note(version=1, order=order, next_revision=0)
        write_file(self._place / "order.json", note.model_dump_json().encode())

    def keep_tables(self, tables: Mapping[str, bytes]) -> None:
        shutil.rmtree(self._place / "tables", ignore_errors=True)
        for name, data in tables.items():
            write_file(self._place / "tables" / name, data)

    def corrected(self, order: Draft) -> Draft:
        """With what only the paper could tell, as its excerpt alone may be left."""
        if (was := self.read()) is None:
            raise InputError("That draft has been finished meanwhile.")
        if was.brief.source != order.brief.source or order.brief.macros or order.brief.label:
            return order
        told = {"macros": was.brief.macros, "label": was.brief.label}
        return order.model_copy(update={"brief": order.brief.model_copy(update=told)})

    def read(self) -> Draft | None:
        """A noted message, from before the store kept them, is moved there."""
        try:
            note = _Note.model_validate_json(limits.read_bytes(self._place / "order.json"))
        except (InputError, ValidationError):
            return None
        tree = Folder(self.folder).tree
        since = tree.entries()[note.next_revision :] if tree.head() else []
        if isinstance(note.order, Draft):
            if not since:
                return note.order
        elif tree.head() and all(each.message != note.order.message for each in since):
            Folder(self.folder).messages.keep(Unfinished(note.order.message, note.order.selection))
        self.clear()
        return None

    def clear(self) -> None:
        shutil.rmtree(self._place, ignore_errors=True)

    def discard(self) -> None:
        """With an unfinished draft goes what it left in its folder, and nothing else."""
        with Folder(self.folder).locked():
            self.clear()
            for staged in (*self.folder.glob("plot-data*"), *self.folder.glob(SOURCES_FILE)):
                staged.unlink()
        shutil.rmtree(self.folder / STORE_NAME)
        with suppress(OSError):
            self.folder.rmdir()
