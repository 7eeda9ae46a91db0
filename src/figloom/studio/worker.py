"""The work on one figure. It belongs to the server, so that no page needs to stay open."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from figloom.agents.draft_settings import DraftSettings
from figloom.core.errors import FigloomError, InputError
from figloom.core.events import Event, Notice, Preview, Spent, Stage
from figloom.core.facts import Problem
from figloom.core.pictures import Picture
from figloom.models.settings import ModelSettings
from figloom.project import Access, Conversation, Turn
from figloom.project.store.folder import STORE_NAME, BusyError, Folder
from figloom.project.tasks.pauses import Tasks
from figloom.project.tasks.presence import is_listening
from figloom.project.turns.feedback import checked_message
from figloom.studio.failures import Failure, for_the_page
from figloom.studio.figures import file_stamp
from figloom.studio.naming import problem_as_seen
from figloom.studio.orders import Change, Draft, Pending, Resume, Say, Step, Work
from figloom.studio.preload import warm_up
from figloom.studio.setbacks import Setback, Setbacks
from figloom.studio.view import FigureView, Viewer

LOOK_SECONDS = 0.5
"""How often a watched folder is looked at for changes from elsewhere."""
SETTLE_SECONDS = 0.5
"""The pause before the PDF and PNG are written, so that they never hold up the next edit."""
QUICK_SECONDS = 0.3
"""Work that ends sooner shows only its result."""
TICKETS_KEPT = 200


@dataclass(frozen=True)
class Progress:
    message: str
    began: float
    stages: tuple[Stage, ...] = ()
    notices: tuple[str, ...] = ()
    spent: str = ""
    previews: int = 0


@dataclass(frozen=True)
class Snapshot:
    figure: FigureView | None = None
    progress: Progress | None = None
    setback: Setback | None = None
    turn: Turn | None = None
    """The last one made here, for what only it knows: its notes, and any branch on offer."""
    trouble: Failure | None = None
    """Why the folder's files cannot be brought into step, such as a faulty hand edit."""
    earlier: tuple[Setback, ...] = ()
    """The other messages that did not land, oldest first."""
    stale: tuple[str, ...] = ()
    """The sources that have changed since the figure was drawn."""
    ended: dict[str, bool] = field(default_factory=dict)
    """Whether each of the latest orders landed, by the ticket that it came with."""
    agent_listens: bool = False


@dataclass
class Worker:
    folder: Path
    trust_code: bool = False
    preview: Picture | None = None
    _progress: Progress | None = None
    _turn: Turn | None = None
    _trouble: Failure | None = None
    _stale: tuple[Problem, ...] = ()
    _sources: tuple[Path, ...] = ()
    _undone: list[int] = field(default_factory=list)
    _queue: list[tuple[Work, ModelSettings, str]] = field(default_factory=list)
    _ended: dict[str, bool] = field(default_factory=dict)
    _job: asyncio.Task[bool] | None = None
    _settling: asyncio.Task[None] | None = None
    _warming: asyncio.Task[None] | None = None
    _settled: object = None
    _identity: str | None = None
    _is_idle: asyncio.Event = field(default_factory=asyncio.Event)
    _changed: asyncio.Event = field(default_factory=asyncio.Event)
    _is_closed: bool = False

    def __post_init__(self) -> None:
        self.viewer = Viewer(self.folder)
        self.setbacks = Setbacks(self.folder)
        self._viewing = asyncio.Lock()

    @property
    def is_busy(self) -> bool:
        return self._progress is not None

    @property
    def _is_quick(self) -> bool:
        progress = self._progress
        return bool(
            progress and not progress.stages and time.time() - progress.began < QUICK_SECONDS
        )

    def begin(self, order: Work | Resume, model: ModelSettings, ticket: str = "") -> None:
        """Returns at once. An order waits for those before it, unless a model is at work."""
        if self._progress and self._progress.stages:
            raise BusyError("The model is still working on this figure.", "Wait, or stop it.")
        work = self.setbacks.work_of(order.message) if isinstance(order, Resume) else order
        if isinstance(work, Draft):
            if isinstance(order, Resume) and order.chart:
                brief = work.brief.model_copy(update={"chart": order.chart})
                work = Draft(brief=brief, medium=work.medium)
            Pending(self.folder).keep(work)
            Tasks(Folder(self.folder)).dismiss("")
            self.setbacks = Setbacks(self.folder)
        elif not Conversation.exists(self.folder):
            raise InputError("This figure has not been drafted yet.")
        if isinstance(work, Say):
            work = Say(message=checked_message(work.message), selection=work.selection)
        self._queue.append((work, model, ticket))
        if not self._progress:
            self.setbacks.forget()
            self._start_next()

    def require_idle(self) -> None:
        if self._progress:
            raise BusyError("This figure is still being changed.", "Wait for that, or stop it.")

    async def idle(self) -> None:
        """Whoever waits here goes on before the watchers, whose work takes longer."""
        while self._progress:
            await self._is_idle.wait()

    async def stop(self) -> None:
        await _cancelled(self._job)

    async def dismiss(self, message: str | None = None) -> None:
        """By default, the latest setback."""
        await _cancelled(self._settling)
        if setbacks := self._setbacks():
            self.setbacks.dismiss(setbacks[-1].message if message is None else message)
        self._tell()

    def _setbacks(self) -> list[Setback]:
        """Oldest first, without the order in hand."""
        is_settling = bool(self._settling and not self._settling.done())
        listed = self.setbacks.listed(is_lock_ours=self.is_busy or is_settling)
        return [e for e in listed if not self._progress or e.message != self._progress.message]

    async def watch(self) -> AsyncIterator[Snapshot]:
        last = None
        while not self._is_closed:
            changed = self._changed
            # Looking at the folder would only hold up an order that is about to end.
            if not (last and self._is_quick) and (snapshot := await self.snapshot()) != last:
                yield (last := snapshot)
            if last and last.figure and not self._progress:
                self._use_the_lull()
            with suppress(TimeoutError):
                await asyncio.wait_for(changed.wait(), LOOK_SECONDS)

    async def snapshot(self) -> Snapshot:
        # Taken before the figure is read, so that work never seems done before it shows.
        earlier, progress, ended = self._setbacks(), self._progress, self._ended
        setback, is_quick = earlier.pop() if earlier and not progress else None, self._is_quick
        async with self._viewing:
            view = await asyncio.to_thread(self.viewer.view)
        self._follow(view.identity if view else None)
        stale = [problem_as_seen(each) for each in self._stale]
        return Snapshot(
            figure=view and replace(view, problems=[*view.problems, *stale]),
            progress=None if view and is_quick else progress,
            setback=setback,
            turn=self._turn,
            trouble=self._trouble,
            earlier=tuple(earlier),
            stale=tuple(each.message for each in stale if each.severity == "error"),
            ended=ended,
            agent_listens=is_listening(self.folder),
        )

    def _follow(self, identity: str | None) -> None:
        """Nothing of a deleted figure may show in one that takes its name."""
        if self._identity not in (None, identity):
            self._turn, self._trouble, self._stale, self._undone = None, None, (), []
            self.setbacks = Setbacks(self.folder)
        self._identity = identity

    async def close(self) -> None:
        """A model's turn stays noted. Quick orders land, and their files are written."""
        self._is_closed = True
        while self._job and self._progress:
            await asyncio.wait([self._job], timeout=QUICK_SECONDS)
            if self._progress and (self._progress.stages or not Conversation.exists(self.folder)):
                await self.stop()
        await _cancelled(self._settling)
        self._tell()
        if self._job and Conversation.exists(self.folder):
            await self.settle()

    def _start_next(self) -> None:
        work, model, ticket = self._queue.pop(0)
        self.setbacks.forget(work.message)
        self._progress = Progress(work.message, time.time())
        self._is_idle.clear()
        self._turn = self.preview = None
        self._job = asyncio.create_task(self._carry_out(work, model))
        self._job.add_done_callback(lambda job: self._end(job, ticket))
        slow = asyncio.get_running_loop().call_later(QUICK_SECONDS + 0.01, self._tell)
        self._job.add_done_callback(lambda _: slow.cancel())

    async def _carry_out(self, work: Work, model: ModelSettings) -> bool:
        await _cancelled(self._settling)
        access = Access(model, self._hear, trust_code=self.trust_code, publish=False)
        try:
            turn = await self._perform(work, access)
        except Exception as error:
            self.setbacks.note(work, error)
            return False
        notices = self._progress.notices if self._progress else ()
        self._turn = replace(turn, notes=(*map(for_the_page, turn.notes), *notices))
        return True

    def _end(self, job: asyncio.Task[bool], ticket: str) -> None:
        has_landed = not job.cancelled() and not job.exception() and job.result()
        self._ended = dict([*self._ended.items(), (ticket, has_landed)][-TICKETS_KEPT:])
        self._progress = self.preview = None
        if self._queue:
            self._start_next()
        else:
            self._is_idle.set()
            self._settle_soon()
        self._tell()

    async def _perform(self, work: Work, access: Access) -> Turn:
        if isinstance(work, Draft):
            await Conversation.draft(
                self.folder,
                work.brief,
                medium=work.medium,
                data=Pending(self.folder).tables,
                settings=DraftSettings(candidates=work.candidates),
                access=access,
            )
            Pending(self.folder).clear()
            return Turn(0)
        talk = Conversation.open(self.folder, access)
        match work:
            case Change():
                return await work.run(talk)
            case Step(kind="update"):
                return await talk.update()
            case Step(kind="undo"):
                self._undone.append(talk.current.id)
                return await talk.undo()
        return await talk.checkout(self._redone(talk))

    def _redone(self, talk: Conversation) -> int:
        """Of the versions that were made from here, the one last undone, or else the newest."""
        current = talk.current.id
        later = [entry.id for entry in talk.revisions() if entry.before == current]
        if not later:
            raise InputError("There is nothing to redo.")
        return next((each for each in reversed(self._undone) if each in later), later[-1])

    def _hear(self, event: Event) -> None:
        if not (was := self._progress):
            return
        match event:
            case Stage() if event not in was.stages[-1:]:
                self._progress = replace(was, stages=(*was.stages, event))
            case Notice(text):
                self._progress = replace(was, notices=(*was.notices, for_the_page(text)))
            case Spent(usage):
                self._progress = replace(was, spent=str(usage))
            case Preview(picture):
                self.preview, self._progress = picture, replace(was, previews=was.previews + 1)
        self._tell()

    def _use_the_lull(self) -> None:
        if self._warming is None:
            self._warming = asyncio.create_task(asyncio.to_thread(warm_up, self.folder))
        if self._settled != self._files_state():
            self._settle_soon()

    def _settle_soon(self) -> None:
        async def after_a_pause() -> None:
            await asyncio.sleep(SETTLE_SECONDS)
            if Conversation.exists(self.folder):
                await self.settle()

        if not self._is_closed and (self._settling is None or self._settling.done()):
            self._settling = asyncio.create_task(after_a_pause())

    async def settle(self) -> None:
        """Take in a hand edit, and write the files that a turn left for later."""
        state, trouble = self._files_state(), None
        try:
            talk = Conversation.open(self.folder, Access(trust_code=self.trust_code))
            current = await talk.catch_up()
            self._sources = tuple(talk.sources())
            self._stale = tuple(await asyncio.to_thread(talk.stale, current))
        except BusyError:
            return
        except FigloomError as error:
            trouble = Failure.of(error)
        self._settled, self._trouble = state, trouble
        self._tell()

    def _files_state(self) -> object:
        sources = (path for each in self._sources for path in (each, *each.glob("*")))
        paths = (Folder(self.folder).tree.path, *self.folder.glob("*"), *sources)
        return [file_stamp(path) for path in paths if not path.name.startswith(STORE_NAME)]

    def _tell(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()


async def _cancelled(task: asyncio.Task[object] | None) -> None:
    if task and task.cancel():
        await asyncio.wait([task])
