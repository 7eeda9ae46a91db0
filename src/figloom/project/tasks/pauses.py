"""The commands that wait for the user's agent, and their tasks, in `.figloom/tasks`."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, ValidationError

from figloom.agents.briefing.pins import pin_guide
from figloom.core import limits
from figloom.core.errors import InputError
from figloom.core.files import write_file
from figloom.core.frozen import frozen
from figloom.core.journal import Call
from figloom.core.pictures import Picture
from figloom.core.prompts import render_prompt
from figloom.core.task import Task
from figloom.core.usage import Usage
from figloom.core.values import Value
from figloom.media import open_medium
from figloom.models.protocol import Part, Prompt
from figloom.models.settings import AGENT
from figloom.project.access import Access
from figloom.project.store.folder import STORE_NAME, Folder
from figloom.project.tasks.commands import Command, DraftCommand, name_of, seal_of

Name = Annotated[str, Field(pattern=r"^\w[\w.-]*$")]
GUIDE_PREFIX = "guide-"
LONGEST_LINE = 1_500
"""Agents' file tools cut lines of a few thousand characters."""


class Position(Value):
    """Where a figure stands. Replies that were written for another position are void."""

    current: int | None = None
    next: int = 0


class Pause(Value):
    """A command, and the task at which it stopped."""

    version: Literal[1] = 1
    command: Command = Field(discriminator="verb")
    seal: str
    max_calls: int
    position: Position
    order: int
    """The highest is the one that paused last."""
    key: str
    id: Name
    role: str
    images: tuple[Name, ...]
    guides: tuple[Name, ...]
    errors: str


@frozen
class Tasks:
    """Whoever changes them holds the folder's lock."""

    folder: Folder

    @property
    def path(self) -> Path:
        return self.folder.path / STORE_NAME / "tasks"

    @property
    def position(self) -> Position:
        head = self.folder.tree.head()
        if head is None:
            return Position()
        return Position(current=head.current, next=self.folder.tree.numbering().turn)

    def waiting(self) -> list[Pause]:
        """The latest first. One that landed just before a kill is not among them."""
        pauses = [self._read(path) for path in self.path.glob("*.json")]
        if pauses and self.folder.tree.head():
            entries = self.folder.tree.entries()
            pauses = [
                pause
                for pause in pauses
                if pause.position.current is not None
                and all(e.message != pause.command.message for e in entries[pause.position.next :])
            ]
        return sorted(pauses, key=lambda pause: -pause.order)

    def drafts_other_than(self, intent: str) -> bool:
        commands = (pause.command for pause in self.waiting())
        return any(isinstance(c, DraftCommand) and c.brief.intent != intent for c in commands)

    def task_of(self, pause: Pause) -> Task:
        return Task(
            id=pause.id,
            role=pause.role,
            folder=self.folder.path,
            message=pause.command.message,
            prompt=self.path / f"{pause.id}.md",
            images=tuple(self.path / name for name in pause.images),
            guides=tuple(self.path / name for name in pause.guides),
            errors=pause.errors,
        )

    def is_open(self, pause: Pause) -> bool:
        """Whether its task is whole, unanswered, and about the figure as it now stands."""
        task = self.task_of(pause)
        return (
            pause.position == self.position
            and self.folder.journal.recall(pause.key) is None
            and all(path.is_file() for path in (task.prompt, *task.images, *task.guides))
        )

    def record(self, pause: Pause, reply: str) -> None:
        prompt = self.task_of(pause).prompt
        asked = limits.read_text(prompt) if prompt.is_file() and not prompt.is_symlink() else ""
        call = Call(pause.key, pause.role, AGENT, asked, reply.encode(), Usage(calls=1))
        self.folder.journal.record(call)

    @contextmanager
    def pausing(self, command: Command, access: Access) -> Iterator[Access]:
        """The access under which a command may pause. Once it ends well, it waits no longer."""
        if access.model is None or not access.model.is_agent:
            yield access
            return
        yield replace(access, place=_Place(self, command, access.model.max_calls))
        self.dismiss(command.message)

    def dismiss(self, message: str) -> None:
        """Give up the turn that waits with this message or, with none, the draft."""
        self.keep([pause for pause in self.waiting() if pause.command.message != message])

    def keep(self, pauses: list[Pause]) -> None:
        kept = {
            name
            for pause in pauses
            for name in (f"{name_of(pause.command)}.json", f"{pause.id}.md", *pause.images)
        }
        for path in self.path.glob("*") if self._is_own() else ():
            if path.name not in kept and not path.name.startswith(GUIDE_PREFIX):
                with suppress(OSError):  # What stays behind is passed over by `waiting`.
                    path.unlink()

    def write(self, name: str, data: bytes) -> None:
        if not self._is_own():
            raise InputError(f"{self.path} leads outside the figure's folder.", "Delete it.")
        write_file(self.path / name, data)

    def _is_own(self) -> bool:
        return self.path.resolve() == self.folder.path.resolve() / STORE_NAME / "tasks"

    def _read(self, path: Path) -> Pause:
        try:
            return Pause.model_validate_json(limits.read_bytes(path))
        except ValidationError:
            raise InputError(
                f"{path} is damaged, or was written by a newer figloom.",
                "Delete it, and run the command that was waiting again.",
            ) from None


def _file_of(text: str) -> bytes:
    """With long lines broken where it changes nothing: between JSON objects, or between clauses."""
    lines = [""]
    for line in text.split("\n"):
        breaks = r'(?<=,)(?=\{"\w+":)' if line.startswith('{"') else r"(?<=[^\W\d][.,;] )"
        for piece in re.split(breaks, line):
            if lines[-1] and len(lines[-1]) + len(piece) > LONGEST_LINE:
                lines.append("")
            lines[-1] += piece
        lines.append("")
    return "\n".join(lines).encode(errors="replace")


@frozen
class _Place:
    tasks: Tasks
    command: Command
    max_calls: int

    @property
    def key(self) -> str:
        stated = self.command.model_dump_json() + self.tasks.position.model_dump_json()
        return hashlib.sha256(stated.encode()).hexdigest()

    def post(self, key: str, prompt: Prompt, errors: str) -> Task:
        tasks, task_id = self.tasks, f"{prompt.agent.replace(' ', '-')}-{key[:6]}"
        instructions, given, new = self._abridged(prompt.instructions)
        images: dict[str, bytes] = {}

        def shown(part: Part) -> str:
            if not isinstance(part, Picture):
                return part
            name = f"{task_id}-{len(images) + 1}.{part.media_type.removeprefix('image/')}"
            images[name] = part.data
            return f"[Look at picture {len(images)}: {name}]"

        text = render_prompt(
            "project/tasks/prompts/task.md",
            id=task_id,
            role=prompt.agent,
            errors=errors,
            instructions=instructions,
            history=[(list(map(shown, step.parts)), step.reply) for step in prompt.history],
            parts=list(map(shown, prompt.parts)),
        )
        others = [each for each in tasks.waiting() if each.command.message != self.command.message]
        pause = Pause(
            command=self.command,
            seal=seal_of(self.command.inputs()),
            max_calls=self.max_calls,
            position=tasks.position,
            order=1 + max((each.order for each in others), default=0),
            key=key,
            id=task_id,
            role=prompt.agent,
            images=tuple(images),
            guides=tuple(given),
            errors=errors,
        )
        # The record comes after the files that it names, so a kill leaves the last task whole.
        record = {f"{name_of(self.command)}.json": pause.model_dump_json().encode()}
        files = images | {f"{task_id}.md": _file_of(text)} | record | new
        for name, data in files.items():
            tasks.write(name, data)
        tasks.keep([pause, *others])
        return tasks.task_of(pause)

    def _abridged(self, instructions: str) -> tuple[str, list[str], dict[str, bytes]]:
        """Without the guides that were given before. Also their names, and the new ones."""
        given, new = [], {}
        for subject, guide in self._guides().items():
            name = f"{GUIDE_PREFIX}{subject.split()[-1]}.md"
            path = self.tasks.path / name
            if guide not in instructions:
                continue
            if path.is_file() and limits.read_bytes(path) == _file_of(guide):
                mention = render_prompt(
                    "project/tasks/prompts/guide_given.md", subject=subject, name=name
                )
                instructions = instructions.replace(guide, mention)
                given.append(name)
            else:
                new[name] = _file_of(guide)
        return instructions, given, new

    def _guides(self) -> dict[str, str]:
        folder = self.tasks.folder
        figure = self.command if isinstance(self.command, DraftCommand) else folder.tree.head()
        assert figure is not None
        medium = open_medium(figure.medium, folder.path, figure.brief)
        return {
            "the format": medium.guide(),
            "patches": medium.patch_guide(pins=False),
            "pins": pin_guide(),
        }
