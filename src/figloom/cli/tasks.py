"""`task` and `reply`."""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import figloom.api as api
from figloom.cli.accounts import report
from figloom.cli.consent import with_consent
from figloom.cli.create import follow_up
from figloom.cli.options import FigureFolder, Json, TrustCode
from figloom.cli.output import print_json, progress, say, show_task, warn
from figloom.core import limits
from figloom.core.errors import InputError
from figloom.project.store.folder import Folder
from figloom.project.tasks.pauses import Tasks


def task(
    folder: FigureFolder,
    /,
    *,
    wait: Annotated[float, Parameter(help="Seconds to wait for one.")] = 0,
    dismiss: Annotated[bool, Parameter(help="Give up its draft or turn.")] = False,
    trust_code: TrustCode = False,
    as_json: Json = False,
) -> int:
    if dismiss:
        message = api.dismiss(folder).message
        warn(f'Gave up "{message}".' if message else "Gave up the draft.")
        if not Tasks(Folder(folder)).waiting():
            return _show(None, folder, as_json)
    step = with_consent(api.task, folder, wait=wait, trust_code=trust_code, on_event=progress())
    return _show(step, folder, as_json)


def reply(
    folder: FigureFolder,
    file: Annotated[
        Path, Parameter(allow_leading_hyphen=True, help="The reply, or - for standard input.")
    ],
    /,
    *,
    task: Annotated[str | None, Parameter(help="The id of the task that it answers.")] = None,
    trust_code: TrustCode = False,
    as_json: Json = False,
) -> int:
    try:
        is_piped = file == Path("-")
        text = sys.stdin.buffer.read().decode("utf-8-sig") if is_piped else limits.read_text(file)
    except UnicodeDecodeError:
        raise InputError("The reply is not UTF-8 text.") from None
    step = with_consent(
        api.reply, folder, text, task=task, trust_code=trust_code, on_event=progress()
    )
    return _show(step, folder, as_json)


def _show(step: api.Task | api.Figure | api.Turn | None, folder: Path, as_json: bool) -> int:
    match step:
        case api.Task():
            return show_task(step, as_json)
        case api.Figure():
            return follow_up(step, (), as_json)
        case api.Turn():
            status = report(step, folder, as_json)
            for pause in Tasks(Folder(folder)).waiting():
                warn(f'Still waiting: "{pause.command.message}". See figloom task.')
            return status
    print_json({"task": None}) if as_json else say("No task is waiting.")
    return 0
