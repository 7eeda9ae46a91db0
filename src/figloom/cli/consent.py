"""Calling the API and, where a script cannot be confined, asking before it is run."""

import sys
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import ParamSpec, TypeVar

import figloom.api as api
from figloom.cli.options import NO_MODEL_OPTIONS, ModelOptions
from figloom.cli.output import progress, warn
from figloom.plotting.errors import UntrustedCode

Given = ParamSpec("Given")
Returned = TypeVar("Returned")


def with_consent(
    verb: Callable[Given, Returned], /, *arguments: Given.args, **options: Given.kwargs
) -> Returned:
    """Call a verb that takes `trust_code`, and once more with it if the user agrees."""
    try:
        return verb(*arguments, **options)
    except UntrustedCode as error:
        if not sys.stdin.isatty():
            raise
        warn(f"{error.cause}\nRun it with all your own rights? [y/N]")
        if input().strip().lower() not in ("y", "yes"):
            raise
        options["trust_code"] = True
        return verb(*arguments, **options)


def on_figure(
    folder: Path,
    verb: Callable[[api.Figure], Returned],
    trust_code: bool,
    models: ModelOptions = NO_MODEL_OPTIONS,
) -> Returned:
    """Any verb may have to draw: for a hand edit, a clone, or a picture that left the cache."""

    def work(trust_code: bool) -> Returned:
        return verb(api.open(folder, trust_code=trust_code, on_event=progress(), **asdict(models)))

    return with_consent(work, trust_code=trust_code)
