"""Answering figloom's prompts yourself, after a command with `model="agent"`."""

from pathlib import Path

from figloom.api.event_loop import wait_for
from figloom.api.figure import Figure
from figloom.core.events import Emit, ignore
from figloom.core.task import Task
from figloom.project import Access, Conversation, Turn
from figloom.project.resumer import Resumer, Step


def task(
    folder: str | Path, *, wait: float = 0, trust_code: bool = False, on_event: Emit = ignore
) -> Task | Figure | Turn | None:
    """The task that waits, if one comes within `wait` seconds.

    A command that was killed after its last reply is finished, and its result returned.
    """
    resumer = Resumer(Path(folder), Access(emit=on_event, trust_code=trust_code))
    step = wait_for(resumer.task(wait))
    return None if step is None else _public(step)


def reply(
    folder: str | Path,
    text: str,
    *,
    task: str | None = None,
    trust_code: bool = False,
    on_event: Emit = ignore,
) -> Task | Figure | Turn:
    """Answer the waiting task, or the one with this id. Gives the next task, or the result."""
    resumer = Resumer(Path(folder), Access(emit=on_event, trust_code=trust_code))
    return _public(wait_for(resumer.reply(text, task)))


def dismiss(folder: str | Path) -> Task:
    """Give up the waiting task's draft or turn. Gives that task."""
    return Resumer(Path(folder), Access()).dismiss()


def _public(step: Step) -> Task | Figure | Turn:
    return Figure(step) if isinstance(step, Conversation) else step
