"""`studio`."""

import gc
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from figloom.api.constructors import DEFAULT_PARENT
from figloom.api.event_loop import wait_for
from figloom.cli.options import NO_MODEL_OPTIONS, ModelOptions, TrustCode
from figloom.cli.output import progress, say, warn
from figloom.project import Access
from figloom.project.paper.batch import enter_clones
from figloom.project.store.figures import is_figure
from figloom.studio.launch import Launch
from figloom.studio.server import Studio


def studio(
    folder: Annotated[
        Path | None, Parameter(help="A figure folder, or a folder of them. By default, figures/.")
    ] = None,
    /,
    *,
    port: Annotated[int, Parameter(help="By default, a free one.", show_default=False)] = 0,
    no_browser: Annotated[bool, Parameter(help="Only print the address.")] = False,
    trust_code: TrustCode = False,
    models: ModelOptions = NO_MODEL_OPTIONS,
) -> int:
    folder = folder or (Path() if is_figure(Path()) else DEFAULT_PARENT)
    wait_for(enter_clones(folder, Access(emit=progress(), trust_code=trust_code)))
    server = Studio(Launch(folder, models.settings(), trust_code=trust_code), port)
    with suppress(KeyboardInterrupt):
        say(server.address)
        warn(f"The studio is open on {folder.resolve()}\nPress Ctrl+C to close it.")
        if not no_browser:
            # Some browsers do not return until they are closed.
            address = server.invitation()
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        gc.freeze()  # Or a full collection, over every module, can double the time of an edit.
        server.listen()
    return 0
