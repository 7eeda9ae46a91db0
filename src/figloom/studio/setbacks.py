"""The orders and messages of one figure that have not landed, whoever gave them."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from figloom.core.errors import FigloomError, InputError, TaskWaiting
from figloom.project import Conversation
from figloom.project.store.folder import BusyError, Folder
from figloom.project.store.messages import Unfinished
from figloom.project.tasks.commands import DraftCommand
from figloom.project.tasks.pauses import Pause, Tasks
from figloom.project.tasks.presence import is_taken
from figloom.studio.failures import Failure
from figloom.studio.orders import Draft, Pending, Say, Step, Work

State = Literal["stopped", "failed", "waiting", "taken", "elsewhere"]
"""`waiting` and `taken` are about the user's agent, and `elsewhere` about another command."""


@dataclass(frozen=True)
class Setback:
    message: str
    state: State = "stopped"
    failure: Failure | None = None
    can_resume: bool = True
    can_reword: bool = True
    selection: tuple[str, ...] = ()


@dataclass
class Setbacks:
    path: Path
    _failed: dict[str, tuple[Setback, Work]] = field(default_factory=dict)
    """Those given here, by message. The store knows only of a model's turns."""

    def note(self, work: Work, error: Exception) -> None:
        if isinstance(error, TaskWaiting):
            return
        is_refused = isinstance(error, InputError) and not isinstance(work, Draft)
        if isinstance(work, Say) and not is_refused:
            with suppress(FigloomError):
                kept = Unfinished(work.message, work.selection, "failed", str(error))
                Folder(self.path).messages.keep(kept)
        can_resume = not is_refused or any(each.message == work.message for each in self._stored())
        failure, is_said = Failure.of(error), isinstance(work, Say)
        selection = work.selection if isinstance(work, Say) else ()
        setback = Setback(work.message, "failed", failure, can_resume, is_said, selection)
        self._failed[work.message] = setback, work

    @property
    def last_failure(self) -> Failure | None:
        """Of the last update or draft. A message's is for its own figure's page."""
        failed = (each for each, work in self._failed.values() if isinstance(work, Step | Draft))
        return next((each.failure for each in failed if each.message not in ("Undo", "Redo")), None)

    def forget(self, message: str | None = None) -> None:
        """This one, or else each refusal: the user has seen it, and gone on."""
        self._failed = {
            text: each
            for text, each in self._failed.items()
            if text != message and (message is not None or each[0].can_resume)
        }

    def listed(self, *, is_lock_ours: bool = True) -> list[Setback]:
        """Oldest first."""
        pauses = {_message_of(each): each for each in Tasks(Folder(self.path)).waiting()}
        draft = Pending(self.path).read()  # First, as it may move an old note into the store.
        stored = self._stored()
        found = {each.message: self._setback(each, pauses.get(each.message)) for each in stored}
        if draft:
            found[draft.message] = Setback(draft.message)
        found |= {
            text: self._waiting(each)
            for text, each in pauses.items()
            if text not in found or found[text].state != "failed"
        }
        last = next(reversed(found.values()), None)
        if last and last.state == "stopped" and not is_lock_ours and self._is_locked():
            found[last.message] = Setback(last.message, "elsewhere")
        is_drafted = Conversation.exists(self.path)
        for text, (setback, work) in list(self._failed.items()):
            # The command line may since have carried out, or dismissed, what the store kept.
            is_kept = isinstance(work, Say) and setback.can_resume
            if (is_kept and text not in found) or (isinstance(work, Draft) and is_drafted):
                self.forget(text)
            else:
                found.pop(text, None)
                found[text] = setback
        return list(found.values())

    def work_of(self, message: str | None) -> Work:
        """By default, the latest."""
        works: list[Work] = [Say(message=e.message, selection=e.selection) for e in self._stored()]
        works += [work for setback, work in self._failed.values() if setback.can_resume]
        works += filter(None, [Pending(self.path).read()])
        for work in reversed(works):
            if message in (None, work.message):
                return work
        raise InputError("Nothing is left to resume.")

    def dismiss(self, message: str) -> None:
        if not Conversation.exists(self.path):
            Pending(self.path).discard()
        elif any(each.message == message for each in self._stored()):
            Conversation.open(self.path).dismiss(message)
        self.forget(message)

    def _stored(self) -> list[Unfinished]:
        return Folder(self.path).messages.unfinished() if Conversation.exists(self.path) else []

    def _setback(self, kept: Unfinished, pause: Pause | None) -> Setback:
        if kept.state != "failed":
            return self._waiting(pause) if pause else Setback(kept.message)
        cause, _, remedy = kept.reason.partition("\n")
        return Setback(kept.message, "failed", Failure.of(FigloomError(cause, remedy)))

    def _waiting(self, pause: Pause) -> Setback:
        prompt = Tasks(Folder(self.path)).task_of(pause).prompt
        return Setback(_message_of(pause), "taken" if is_taken(self.path, prompt) else "waiting")

    def _is_locked(self) -> bool:
        try:
            with Folder(self.path).locked():
                return False
        except BusyError:
            return True


def _message_of(pause: Pause) -> str:
    command = pause.command
    return command.brief.intent if isinstance(command, DraftCommand) else command.message
