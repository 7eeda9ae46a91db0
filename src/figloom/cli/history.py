"""`log`, `tidy`, `undo`, `checkout`, `diff` and `requests`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import figloom.api as api
from figloom.cli.accounts import report, request_line
from figloom.cli.consent import on_figure
from figloom.cli.options import FigureFolder, Json, TrustCode
from figloom.cli.output import print_json, say

Version = Annotated[int, Parameter(help="A revision's number. The draft is 0.")]


def log(
    folder: FigureFolder,
    /,
    *,
    dismiss: Annotated[str | None, Parameter(help="Forget this unfinished message.")] = None,
    trust_code: TrustCode = False,
    as_json: Json = False,
) -> None:
    figure = on_figure(folder, lambda figure: figure, trust_code)
    if dismiss is not None:
        figure.dismiss(dismiss)
    if as_json:
        history = {"revisions": figure.log(), "unfinished": figure.unfinished()}
        print_json({"current": figure.revision, **history})
    else:
        show_log(figure)


def tidy(folder: FigureFolder, /, *, trust_code: TrustCode = False, as_json: Json = False) -> int:
    return report(on_figure(folder, api.Figure.tidy, trust_code), folder, as_json)


def undo(folder: FigureFolder, /, *, trust_code: TrustCode = False, as_json: Json = False) -> int:
    return report(on_figure(folder, api.Figure.undo, trust_code), folder, as_json)


def checkout(
    folder: FigureFolder,
    revision: Version,
    /,
    *,
    trust_code: TrustCode = False,
    as_json: Json = False,
) -> int:
    turn = on_figure(folder, lambda figure: figure.checkout(revision), trust_code)
    return report(turn, folder, as_json)


def diff(
    folder: FigureFolder,
    before: Annotated[int | None, Parameter(help="By default, the one before AFTER.")] = None,
    after: Annotated[int | None, Parameter(help="By default, the current revision.")] = None,
    /,
    *,
    out: Annotated[
        Path | None, Parameter(alias="-o", help="The picture. By default, diff.png in the folder.")
    ] = None,
    trust_code: TrustCode = False,
    as_json: Json = False,
) -> None:
    def compare(figure: api.Figure) -> list[str]:
        now = figure.revision if after is None else after
        was = (figure.log()[now].parent or 0) if before is None else before
        return figure.diff(was, now, picture)

    picture = out or folder / "diff.png"
    changes = on_figure(folder, compare, trust_code)
    if as_json:
        print_json({"changes": changes, "picture": picture})
    else:
        say("\n".join([*(changes or ["Nothing differs."]), f"See {picture}"]))


def requests(
    folder: FigureFolder,
    /,
    *,
    drop: Annotated[str | None, Parameter(help="Stop protecting the request with this id.")] = None,
    trust_code: TrustCode = False,
    as_json: Json = False,
) -> None:
    if drop is not None:
        on_figure(folder, lambda figure: figure.drop(drop), trust_code)
    figure = on_figure(folder, lambda figure: figure, trust_code)
    if as_json:
        print_json({"requests": figure.requests()})
    else:
        show_requests(figure)


def show_log(figure: api.Figure) -> None:
    current = figure.revision
    for entry in figure.log():
        if entry.parent is None:
            note = " (draft)"
        else:
            note = "" if entry.parent == entry.id - 1 else f" (from {entry.parent})"
        mark = "*" if entry.id == current else " "
        say(f"{mark}{entry.id:>3}{note}  {' '.join(entry.message.split())}")
    for each in figure.unfinished():
        say(f"      ({each.state})  {' '.join(each.message.split())}")


def show_requests(figure: api.Figure) -> None:
    pins = figure.pins()
    lines = [
        "\n      ".join([request_line(request), *pins.get(request.id, ())])
        for request in figure.requests()
    ]
    say("\n".join(lines) or "No requests yet.")
