"""`chat`: turns in the terminal, one after another."""

import sys
from collections.abc import Callable
from dataclasses import asdict

import figloom.api as api
from figloom.cli.accounts import report
from figloom.cli.history import show_log, show_requests
from figloom.cli.options import NO_MODEL_OPTIONS, FigureFolder, ModelOptions, TrustCode
from figloom.cli.output import progress, say, warn
from figloom.cli.refine import GUARDED, RefinerOptions

VIEWS: dict[str, Callable[[api.Figure], None]] = {"log": show_log, "requests": show_requests}
FAREWELLS = ("quit", "exit")
HELP = 'Say what to change, or "undo", "go back to version 2", "log", "requests" or "quit".'


def chat(
    folder: FigureFolder,
    /,
    *,
    trust_code: TrustCode = False,
    refiner: RefinerOptions = GUARDED,
    models: ModelOptions = NO_MODEL_OPTIONS,
) -> int:
    """Piped messages give the status of the last one that fell short."""
    status, read = 0, _reader()
    figure = api.open(folder, trust_code=trust_code, on_event=progress(), **asdict(models))
    say(f"The picture is {folder / 'figure.png'}.\n{HELP}")
    while True:
        try:
            message = read().strip()
            command = message.lower().removeprefix("/")
            if command in FAREWELLS:
                break
            if command in VIEWS:
                VIEWS[command](figure)
            elif command in ("help", "?"):
                say(HELP)
            elif message:
                status = _take_turn(figure, message, refiner, read) or status
        except api.FigloomError as error:
            warn(str(error))
            status = error.exit_status
        except KeyboardInterrupt:
            warn("Cancelled.")
        except EOFError:
            break
    return 0 if sys.stdin.isatty() else status


def _take_turn(
    figure: api.Figure, message: str, refiner: RefinerOptions, read: Callable[[], str]
) -> int:
    turn = figure.refine(message, **asdict(refiner))
    status = report(turn, figure.folder, as_json=False)
    if turn.branch is not None and sys.stdin.isatty():
        say(f"Take version {turn.branch}? [y/N]")
        if read().strip().lower() in ("y", "yes"):
            return report(figure.checkout(turn.branch), figure.folder, as_json=False)
    return status


def _reader() -> Callable[[], str]:
    if not sys.stdin.isatty():
        return input
    from prompt_toolkit import PromptSession

    return PromptSession[str]("> ").prompt
