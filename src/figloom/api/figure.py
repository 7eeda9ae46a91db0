"""A figure folder, as Python sees it."""

from pathlib import Path

from pydantic import JsonValue

from figloom.agents.refine_settings import Critic, History, Refiner, RefineSettings
from figloom.api.event_loop import wait_for
from figloom.api.options import validated
from figloom.core.drawing import ExportOptions
from figloom.core.errors import InputError
from figloom.core.facts import Problem
from figloom.ledger.requests import Request
from figloom.project import Conversation, Turn
from figloom.project.store.messages import Unfinished
from figloom.project.store.revision import Entry


class Figure:
    """Get one from `draft`, `plot`, `new` or `open`. It shows itself in a notebook."""

    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation

    @property
    def folder(self) -> Path:
        return self._conversation.folder

    @property
    def revision(self) -> int:
        """The current revision. The draft is 0."""
        return self._conversation.current.id

    @property
    def notes(self) -> tuple[str, ...]:
        """What there is to know about the current drawing, such as which series were verified."""
        return self._conversation.current.drawing.notes

    def refine(
        self,
        message: str,
        *,
        refiner: Refiner = "guarded",
        rounds: int | None = None,
        critic: Critic = "objectives",
        history: History = "summary",
    ) -> Turn:
        """Change what the message asks for, and keep what was asked before."""
        asked = {"refiner": refiner, "rounds": rounds, "critic": critic, "history": history}
        settings = validated(RefineSettings, asked)
        if critic == "naive" and refiner != "interact":
            raise InputError("Only the interact refiner has a naive critic.")
        return wait_for(self._conversation.refine(message, settings))

    def apply(self, patch: JsonValue, message: str) -> Turn:
        """Put a patch through the ledger: a list of operations, or an object with its requests."""
        return wait_for(self._conversation.apply(patch, message))

    def update(self, *data: str | Path) -> Turn:
        """Read the figure's sources again or, in their place, these files."""
        return wait_for(self._conversation.update([Path(each) for each in data]))

    def merge(self, file: str | Path) -> Turn:
        """Take in what was edited in a .drawio or .pptx export of any version."""
        return wait_for(self._conversation.merge(Path(file)))

    def unfinished(self) -> list[Unfinished]:
        """The messages that were stopped, failed or are waiting. `refine` takes one up again."""
        return self._conversation.unfinished()

    def dismiss(self, message: str) -> None:
        self._conversation.dismiss(message)

    def tidy(self) -> Turn:
        """Lay a diagram out afresh, as a new revision."""
        return wait_for(self._conversation.tidy())

    def undo(self) -> Turn:
        return wait_for(self._conversation.undo())

    def checkout(self, revision: int) -> Turn:
        """Make any revision current. The next turn branches from it."""
        return wait_for(self._conversation.checkout(revision))

    def log(self) -> list[Entry]:
        return self._conversation.revisions()

    def requests(self) -> list[Request]:
        return list(self._conversation.current.ledger)

    def pins(self) -> dict[str, list[str]]:
        """What code holds the figure to, in words, by the request's id."""
        current = self._conversation.current
        return {
            request.id: [pin.in_words(current.drawing.facts) for pin in request.pins]
            for request in current.ledger
            if request.is_guarded
        }

    def drop(self, request_id: str) -> Turn:
        """Stop protecting a request. The picture stays as it is."""
        return wait_for(self._conversation.drop(request_id))

    def diff(self, before: int, after: int, picture: str | Path | None = None) -> list[str]:
        """The changes in words. `picture` names a PNG file for the two with them highlighted."""
        if picture is not None and Path(picture).suffix.lower() != ".png":
            raise InputError(f"{picture} must be a .png file.")
        comparison = wait_for(self._conversation.diff(before, after))
        if picture is not None:
            self._conversation.save_picture(comparison.picture, Path(picture))
        return list(comparison.changes)

    def check(self) -> list[Problem]:
        return wait_for(self._conversation.check())

    def export(
        self,
        *files: str | Path,
        dpi: int | None = None,
        transparent: bool = False,
        outline_text: bool = False,
        standalone: bool = False,
    ) -> list[str]:
        """Each suffix picks its format. Returns notes on what a format could not hold."""
        options = ExportOptions(dpi, transparent, outline_text, standalone)
        return wait_for(self._conversation.save(files, options))

    def latex(self) -> str:
        """A `figure` environment, with alt text."""
        return self._conversation.latex()

    def __repr__(self) -> str:
        return f"<Figure {self.folder}, version {self.revision}>"

    def _repr_png_(self) -> bytes:
        return wait_for(self._conversation.picture()).data
