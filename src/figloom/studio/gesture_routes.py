"""What the stage needs for its gestures: schemas, their outcome, and a place for a photo."""

import asyncio
import re
from contextlib import suppress
from functools import cache
from itertools import count
from os.path import lexists
from pathlib import PurePath

from fastapi import APIRouter, Request, Response
from pydantic import JsonValue

from figloom.core.colors import COLOR_NAMES
from figloom.core.files import write_file
from figloom.core.pictures import Picture
from figloom.diagram.spec.document import Document
from figloom.plotting.overrides import Override, Settings
from figloom.project.store.folder import Folder
from figloom.project.store.inert import is_inert
from figloom.studio.guard import PICTURE_HEADERS
from figloom.studio.launch import TheWorker
from figloom.style.theme import THEME_NAMES
from figloom.style.venues import VENUES

router = APIRouter()
_LONGEST_NAME = 60
_PATIENCE_SECONDS = 2
"""A browser has few connections, so none waits long."""


@router.get("/api/schemas")
def schemas() -> dict[str, JsonValue]:
    return _schemas()


@cache
def _schemas() -> dict[str, JsonValue]:
    return {
        "document": Document.model_json_schema(),
        "plot": Settings.model_json_schema(),
        "mark": Override.model_json_schema(),
        "choices": {
            "color": [*COLOR_NAMES],
            "theme": [*THEME_NAMES],
            "venue": [venue.name for venue in VENUES.values()],
        },
    }


@router.get("/api/outcome")
async def outcome(worker: TheWorker, revision: int) -> Response:
    """A diagram's picture as soon as the order in hand has stored it, or else nothing."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_PATIENCE_SECONDS):
            await worker.idle()
    renders = Folder(worker.folder).tree.renders(revision)
    if "svg" not in renders or not is_inert(renders):
        return Response(status_code=204)
    return Response(renders["svg"], media_type="image/svg+xml", headers=PICTURE_HEADERS)


@router.post("/api/photos")
async def photo(request: Request, worker: TheWorker, name: str) -> str:
    """Copies it into the figure's folder, over nothing, and gives its name there."""
    data = await request.body()
    await asyncio.to_thread(Picture.decode, data, name[:200])
    stem = re.sub(r"[^A-Za-z0-9]+", "-", PurePath(name).stem)[:_LONGEST_NAME].strip("-")
    # Its own bytes are kept, as a conversion would lose a micrograph's depth.
    suffix = str(Picture(data).open().format).lower().replace("mpo", "jpeg")
    names = (f"picture-{stem}{f'-{number}' * (number > 1)}.{suffix}" for number in count(1))
    path = next(p for p in map(worker.folder.joinpath, names) if not lexists(p))
    write_file(path, data)
    return path.name
