"""What agents, the store, the studio and the benchmark know about a medium."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import ClassVar

from pydantic import JsonValue

from figloom.core.brief import Brief, MediumName
from figloom.core.drawing import Drawing, Exported, ExportOptions
from figloom.core.facts import NO_FACTS, Facts
from figloom.core.frozen import frozen
from figloom.core.pictures import Picture


@frozen
class Medium(ABC):
    """Bound to one figure's folder and brief. What is invalid raises DescriptionError."""

    folder: Path
    brief: Brief

    name: ClassVar[MediumName]
    description_file: ClassVar[str]
    published_suffixes: ClassVar[tuple[str, ...]]
    """The formats that a figure folder always holds."""

    @abstractmethod
    def guide(self) -> str:
        """For an agent: how to write a description, and in what form to give it."""

    def digest(self, facts: Facts, topic: str = "") -> str:
        """As much of the guide as it takes to amend this figure, on this topic."""
        return self.guide()

    @abstractmethod
    def patch_guide(self, facts: Facts = NO_FACTS, *, pins: bool = True) -> str:
        """For an agent: the operations that suit this figure and, with `pins`, what pins name."""

    @abstractmethod
    def create(self, text: str) -> str:
        """The description in a model's reply or a user's file, in the form that is stored."""

    @abstractmethod
    def revise(self, description: str, patch: Sequence[JsonValue]) -> str: ...

    @abstractmethod
    def condense(self, description: str) -> str:
        """The description as an agent is shown it, in the fewest tokens."""

    def named_files(self, description: str) -> list[str]:
        """The files of the folder that it is drawn from, where they exist. A revision owns them."""
        return []

    @abstractmethod
    async def draw(self, description: str, previous: Drawing | None = None) -> Drawing:
        """Render and check. The result's description may have been completed on the way."""

    def companions(self, description: str) -> dict[str, bytes]:
        """Files that figloom writes beside the description, and never reads back. By name."""
        return {}

    async def layouts(
        self, drawing: Drawing, touched: Collection[str], height: float | None
    ) -> list[Drawing]:
        """Other ways to lay it out, from roomy to terse, and within the height if one can be."""
        return []

    @abstractmethod
    async def picture(self, drawing: Drawing) -> Picture:
        """The drawing at a size for a model or a screen."""

    @abstractmethod
    async def export(self, drawing: Drawing, suffix: str, options: ExportOptions) -> Exported:
        """The suffix is lower case, without its dot. An unknown one raises InputError."""
