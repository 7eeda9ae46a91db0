"""Failures that a user can act on. Anything else that is raised is a bug."""

import shlex
from collections.abc import Iterable
from typing import ClassVar

from figloom.core.task import Task


class FigloomError(Exception):
    """A failure, with its cause and, where there is one, its remedy."""

    exit_status: ClassVar[int] = 1

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.cause}\n{self.remedy}" if self.remedy else self.cause


class InputError(FigloomError):
    """What the user gave cannot be used."""

    exit_status = 2


class DescriptionError(InputError):
    """A description or patch is invalid or cannot be drawn. Its author may try again."""

    @classmethod
    def listing(cls, headline: str, faults: Iterable[str]) -> "DescriptionError":
        return cls("\n".join([headline, *(f"  {fault}" for fault in faults)]))


class TaskWaiting(FigloomError):
    """No failure: the command has stored its place, and goes on once the user's agent replies."""

    exit_status = 4

    def __init__(self, task: Task) -> None:
        super().__init__(
            f"A task for the {task.role} is waiting for your agent.",
            f"Have it run: figloom task {shlex.quote(str(task.folder))}",
        )
        self.task = task


class ModelError(FigloomError):
    """A model call gave nothing usable."""


class ReplyError(ModelError):
    """The model answered, but not in a form that can be used, even when asked again."""


class RefusalError(ModelError):
    """The provider declined the request."""


class BudgetError(ModelError):
    """The next call would pass the cap on calls or cost."""


class QuotaError(ModelError):
    """The account has no quota or credit left, so no later call can succeed either."""
