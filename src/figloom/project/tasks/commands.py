"""A draft or a turn, as data from which it can be run again."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from figloom.agents.draft_settings import DraftSettings
from figloom.agents.refine_settings import RefineSettings
from figloom.core import limits
from figloom.core.brief import Brief, MediumName
from figloom.core.errors import InputError
from figloom.core.values import Value


class DraftCommand(Value):
    verb: Literal["draft"] = "draft"
    medium: MediumName
    brief: Brief
    settings: DraftSettings
    data: tuple[Path, ...]
    files: dict[str, Path]

    @property
    def message(self) -> str:
        return ""

    def anchored(self) -> "DraftCommand":
        """With paths that hold in any working folder."""
        paths = {name: each.absolute() for name, each in self.settings if isinstance(each, Path)}
        return DraftCommand(
            medium=self.medium,
            brief=self.brief,
            settings=self.settings.model_copy(update=paths),
            data=tuple(each.absolute() for each in self.data),
            files={name: each.absolute() for name, each in self.files.items()},
        )

    def inputs(self) -> list[Path]:
        named = (each for _, each in self.settings if isinstance(each, Path))
        return [*self.data, *self.files.values(), *named]


class RefineCommand(Value):
    verb: Literal["refine"] = "refine"
    message: str
    settings: RefineSettings
    selection: tuple[str, ...]

    def inputs(self) -> list[Path]:
        return []


Command = DraftCommand | RefineCommand


def name_of(command: Command) -> str:
    """A folder waits for one draft at most, and for each message once."""
    if isinstance(command, DraftCommand):
        return command.verb
    return hashlib.sha256(command.message.encode()).hexdigest()[:16]


def seal_of(paths: Iterable[Path]) -> str:
    """Only someone who has the files can make it, so a folder from elsewhere can name none."""
    seal = hashlib.sha256()
    for path in paths:
        files = sorted(filter(Path.is_file, path.iterdir())) if path.is_dir() else [path]
        if not files or not files[0].is_file():
            raise InputError(f"Cannot read {path}.", "Run the first command again.")
        for file in files:
            seal.update(hashlib.sha256(limits.read_bytes(file)).digest())
    return seal.hexdigest()
