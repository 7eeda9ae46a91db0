"""Results go to standard output and progress to standard error. Neither is read as markup."""

import json
import os
import re
import shlex
import sys
from typing import TextIO

from pydantic_core import to_jsonable_python

from figloom.core.errors import TaskWaiting
from figloom.core.events import Emit, Event, Notice, Spent, Stage
from figloom.core.task import Task

CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
"""In a label or a model's reply, these could drive the terminal."""


def say(text: str = "") -> None:
    _print(CONTROL_CHARACTERS.sub("", text), sys.stdout)


def warn(text: str) -> None:
    _print(CONTROL_CHARACTERS.sub("", text), sys.stderr)


def print_json(value: object) -> None:
    _print(json.dumps(to_jsonable_python(value), indent=2), sys.stdout)


def _print(text: str, stream: TextIO) -> None:
    """A reader that has left, such as `head`, changes neither the work nor its exit status."""
    try:
        print(text, file=stream, flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def show_task(task: Task, as_json: bool) -> int:
    """Print what the user's agent is to do, and give the exit status."""
    if as_json:
        print_json({"task": task})
        return TaskWaiting.exit_status
    if task.errors:
        say(f"That reply cannot be used:\n{task.errors}\n")
    purpose = f'for "{task.message}"' if task.message else "for the draft"
    say(f"Task {task.id}: play the {task.role}, {purpose}.\n  Read     {task.prompt}")
    for image in task.images:
        say(f"  Look at  {image}")
    if task.guides:
        say(f"  It refers to {', '.join(guide.name for guide in task.guides)}, in the same folder.")
    say(f"  Then     figloom reply {shlex.quote(str(task.folder))} - --task {task.id} < YOUR_REPLY")
    return TaskWaiting.exit_status


def progress() -> Emit:
    """A line for each stage, with what has been spent so far."""
    spent = ""

    def emit(event: Event) -> None:
        nonlocal spent
        match event:
            case Spent(usage):
                spent = f"  ({usage})"
            case Stage(name, number):
                warn(f"  {name}{f', round {number}' if number else ''}...{spent}")
            case Notice(text):
                warn(text)

    return emit
