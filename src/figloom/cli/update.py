"""`update` and `rename`."""

from collections.abc import Callable, Coroutine
from functools import partial
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from figloom.api.event_loop import wait_for
from figloom.cli.accounts import INCOMPLETE, turn_data, turn_lines
from figloom.cli.consent import with_consent
from figloom.cli.options import Json, TrustCode
from figloom.cli.output import print_json, progress, say, warn
from figloom.project import Access, Turn
from figloom.project.paper.batch import Results, rename_all, update_all


def update(
    folder: Annotated[Path, Parameter(help="A figure folder, or a folder of figures.")],
    /,
    *more: Annotated[Path, Parameter(help="More of them.")],
    data: Annotated[
        list[Path] | None,
        Parameter(consume_multiple=True, help="Tables or pictures to use from now on."),
    ] = None,
    trust_code: TrustCode = False,
    as_json: Json = False,
) -> int:
    return _run(partial(update_all, [folder, *more], data or ()), trust_code, as_json)


def rename(
    old: Annotated[str, Parameter(help="As it is drawn. Case counts, and only whole words.")],
    new: Annotated[str, Parameter(help="What takes its place.")],
    folder: Annotated[Path, Parameter(help="A figure folder, or a folder of figures.")],
    /,
    *more: Annotated[Path, Parameter(help="More of them.")],
    trust_code: TrustCode = False,
    as_json: Json = False,
) -> int:
    return _run(partial(rename_all, [folder, *more], old, new), trust_code, as_json)


def _run(
    verb: Callable[[Access], Coroutine[object, object, Results]], trust_code: bool, as_json: bool
) -> int:
    def work(trust_code: bool) -> Results:
        return wait_for(verb(Access(emit=progress(), trust_code=trust_code)))

    results = with_consent(work, trust_code=trust_code)
    figures = []
    for path, each in results.items():
        if not isinstance(each, Turn):
            warn(f"figloom: {each}")
            figures.append({"folder": path, "error": str(each)})
        elif as_json:
            figures.append({"folder": path, **turn_data(each)})
        else:
            say(f"{path}: " + "\n".join(turn_lines(each, path)))
    if as_json:
        print_json({"figures": figures})
    turns = [each for each in results.values() if isinstance(each, Turn)]
    return 1 if len(turns) < len(results) else INCOMPLETE * (not all(each.ok for each in turns))
