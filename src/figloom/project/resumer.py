"""Going on with a command that waits for the user's agent."""

import asyncio
import time
from dataclasses import replace
from pathlib import Path

from figloom.core import limits
from figloom.core.errors import InputError, TaskWaiting
from figloom.core.events import Event, Notice
from figloom.core.frozen import frozen
from figloom.core.task import Task
from figloom.models.settings import AGENT, ModelSettings
from figloom.project.access import Access
from figloom.project.conversation import Conversation
from figloom.project.revisions.account import Turn
from figloom.project.revisions.sync import locked
from figloom.project.store.figures import stores_in
from figloom.project.store.folder import STORE_NAME, BusyError, Folder
from figloom.project.tasks.commands import DraftCommand, seal_of
from figloom.project.tasks.pauses import Pause, Tasks
from figloom.project.tasks.presence import listening, note_taken

Step = Task | Conversation | Turn
"""The next task, or else what the draft or the turn came to."""

POLL_SECONDS = 0.25
REPLY_CHARACTERS = limits.Limit(2_000_000, "characters")


@frozen
class Resumer:
    folder: Path
    access: Access
    """Its model is not used: a folder can wait for the agent, and for nothing that sends."""

    @property
    def _tasks(self) -> Tasks:
        return Tasks(Folder(self.folder))

    async def task(self, wait: float = 0) -> Step | None:
        """What waits, in the figure or in any of a folder of figures.

        A command that was killed after a reply is first taken to its next step.
        """
        deadline = time.monotonic() + wait
        with listening(self.folder) as touch:
            while True:
                is_late = time.monotonic() >= deadline
                try:
                    if step := await self._step():
                        return step
                except BusyError:
                    if is_late:
                        raise
                if is_late:
                    break
                touch()
                await asyncio.sleep(POLL_SECONDS)
        if self._is_one_figure:
            await Conversation.open(self.folder, self.access).catch_up()
        return None

    async def reply(self, text: str, task_id: str | None = None) -> Step:
        """With the task's id, a reply that is sent twice cannot be taken for the next one."""
        REPLY_CHARACTERS.enforce(len(text), "The reply")
        if not text.strip():
            raise InputError("The reply is empty.")
        self._latest()
        async with locked(self._tasks.folder):
            named = [each for each in self._tasks.waiting() if each.id == task_id]
            pause = named[0] if named else self._latest()
            if named or not task_id:
                self._tasks.record(pause, text.encode(errors="replace").decode())
            else:
                self.access.emit(Notice(f"No task {task_id} is waiting, so this reply is unused."))
        return await self._go_on(pause)

    def dismiss(self) -> Task:
        """Give up the command that paused last."""
        self._latest()
        with self._tasks.folder.locked():
            pause = self._latest()
            self._tasks.dismiss(pause.command.message)
            self._tasks.folder.messages.dismiss(pause.command.message)
        return self._tasks.task_of(pause)

    def _latest(self) -> Pause:
        if pauses := self._tasks.waiting():
            return pauses[0]
        current = Conversation.open(self.folder, self.access).current.id
        raise InputError(
            f"No task is waiting in {self.folder}, where version {current} is current.",
            "Every command there has finished or was dismissed.",
        )

    @property
    def _is_one_figure(self) -> bool:
        has_store = (self.folder / STORE_NAME).is_dir()
        return has_store or not self.folder.is_dir() or Folder(self.folder).has_files

    async def _step(self) -> Step | None:
        if self._is_one_figure:
            pauses = self._tasks.waiting()
            return await self._go_on(pauses[0]) if pauses else None
        for store in stores_in(self.folder):
            if step := await replace(self, folder=store.parent)._step():
                return step
        return None

    async def _go_on(self, pause: Pause) -> Step:
        step = await self._next(pause)
        note_taken(self.folder)
        return step

    async def _next(self, pause: Pause) -> Step:
        if self._tasks.is_open(pause):
            return self._tasks.task_of(pause)
        try:
            return await self._run(pause)
        except TaskWaiting as waiting:
            if (position := self._tasks.position) != pause.position:
                again = f"so the turn starts again from version {position.current}"
                self.access.emit(Notice(f"The figure changed meanwhile, {again}."))
            return waiting.task

    async def _run(self, pause: Pause) -> Conversation | Turn:
        command, model = pause.command, ModelSettings(model=AGENT, max_calls=pause.max_calls)
        access = replace(self.access, model=model, emit=self._tell)
        if not isinstance(command, DraftCommand):
            figure = Conversation.open(self.folder, access)
            return await figure.refine(command.message, command.settings, command.selection)
        if seal_of(command.inputs()) != pause.seal:
            raise InputError(
                f"This has changed since the draft began: {', '.join(map(str, command.inputs()))}.",
                "Run the first command again. It goes on from the replies that were given.",
            )
        return await Conversation.draft(
            self.folder,
            command.brief,
            medium=command.medium,
            data=command.data,
            files=command.files,
            settings=command.settings,
            access=access,
        )

    def _tell(self, event: Event) -> None:
        """The stages of a replay are no news."""
        if isinstance(event, Notice):
            self.access.emit(event)
