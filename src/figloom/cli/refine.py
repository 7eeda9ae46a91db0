"""`refine` and `apply`."""

import json
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Group, Parameter

from figloom.agents.refine_settings import Critic, History, Refiner
from figloom.cli.accounts import report
from figloom.cli.consent import on_figure
from figloom.cli.options import NO_MODEL_OPTIONS, FigureFolder, Json, ModelOptions, TrustCode
from figloom.core import limits
from figloom.core.errors import InputError


@Parameter(name="*", group=Group("Refiner"))
@dataclass(frozen=True)
class RefinerOptions:
    refiner: Refiner = "guarded"
    """Only guarded enforces the ledger; the others are the published ones."""
    rounds: int | None = None
    """The most rounds for one turn."""
    critic: Critic = "objectives"
    """For interact."""
    history: History = "summary"
    """What the agents are told of earlier turns."""


GUARDED = RefinerOptions()


def refine(
    folder: FigureFolder,
    message: Annotated[str, Parameter(help="What should change.")],
    /,
    *,
    trust_code: TrustCode = False,
    as_json: Json = False,
    refiner: RefinerOptions = GUARDED,
    models: ModelOptions = NO_MODEL_OPTIONS,
) -> int:
    settings = asdict(refiner)
    turn = on_figure(folder, lambda figure: figure.refine(message, **settings), trust_code, models)
    return report(turn, folder, as_json)


def apply(
    folder: FigureFolder,
    patch: Annotated[
        Path, Parameter(allow_leading_hyphen=True, help="A JSON file, or - for standard input.")
    ],
    /,
    *,
    message: Annotated[str, Parameter(alias="-m", help="What the user asked for.")],
    trust_code: TrustCode = False,
    as_json: Json = False,
) -> int:
    try:
        change = json.loads(
            sys.stdin.buffer.read() if patch == Path("-") else limits.read_text(patch)
        )
    except (ValueError, RecursionError) as error:
        raise InputError(f"The patch is not valid JSON: {error}.") from error
    turn = on_figure(folder, lambda figure: figure.apply(change, message), trust_code)
    return report(turn, folder, as_json)
