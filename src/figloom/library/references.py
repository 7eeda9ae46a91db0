"""Pools of example figures, and a local search that shortlists them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, JsonValue, TypeAdapter, ValidationError

from figloom.core import limits
from figloom.core.errors import InputError
from figloom.core.values import faults_of
from figloom.library import gallery
from figloom.library.style_guides import FigureKind

POOL_FILE = "ref.json"
SELECTION_FILE = "agent_selected_12.json"
_POOL_FORM = (
    "A pool is a JSON list of objects with id, content, visual_intent and path_to_gt_image."
)


@dataclass(frozen=True)
class Reference:
    id: str
    source: str
    intent: str
    image: Path | None = None
    description: str | None = None
    """The document or script of a built-in example."""
    folder: Path | None = None
    """Where that document's files lie."""


class _Entry(BaseModel):
    """Other fields are dropped on reading, so a plot's `gt_code` can reach no agent."""

    id: str
    content: JsonValue
    visual_intent: str
    path_to_gt_image: str


def built_in_pool(kind: FigureKind) -> list[Reference]:
    if kind == "plot":
        return list(map(_example_plot, sorted(Path(__file__).parent.glob("plots/*.md"))))
    return [
        Reference(each.id, each.source, each.intent, description=each.document, folder=each.folder)
        for each in gallery.entries(with_pictures=True)
    ]


def _example_plot(file: Path) -> Reference:
    """A file holds a caption, then its made-up data and its script in fences."""
    caption, data, _, script, _ = file.read_text(encoding="utf-8").split("```")
    data, script = data.removeprefix("csv\n"), script.removeprefix("python\n")
    return Reference(file.stem, data, caption.partition("\n")[0], description=script)


def pool_file(path: Path) -> Path:
    """A pool is named by its file or by its folder."""
    return path / POOL_FILE if path.is_dir() else path


def read_pool(file: Path) -> list[Reference]:
    """Read a file in the benchmark's `ref.json` format."""
    try:
        entries = TypeAdapter(list[_Entry]).validate_json(limits.read_text(file))
    except ValidationError as error:
        raise InputError(f"{file} is not a pool: {faults_of(error)[0]}.", _POOL_FORM) from error
    return [
        Reference(entry.id, _as_text(entry.content), entry.visual_intent, _image_of(entry, file))
        for entry in entries
    ]


def _as_text(content: JsonValue) -> str:
    return content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)


def _image_of(entry: _Entry, file: Path) -> Path:
    """A pool may come from anyone, and its pictures are sent to a model."""
    folder = file.parent.resolve()
    try:
        image = (folder / entry.path_to_gt_image).resolve()
    except (OSError, RuntimeError, ValueError) as error:
        raise InputError(f"The image of {entry.id} in {file} has an unusable path.") from error
    if not image.is_relative_to(folder):
        raise InputError(
            f"The image of {entry.id} in {file} lies outside the pool's folder.",
            "Copy the image into that folder, and give its path relative to the file.",
        )
    return image


def shortlist(pool: Sequence[Reference], source: str, intent: str, size: int) -> list[Reference]:
    """The entries whose words best match, best first. A pool that fits is returned whole."""
    if len(pool) <= size:
        return list(pool)
    # Captions say what kind of figure it is, and sources what field, so each has its own vote.
    by_intent = _scores([reference.intent for reference in pool], intent)
    by_source = _scores([reference.source for reference in pool], source)
    order = sorted(range(len(pool)), key=lambda index: -by_intent[index] - by_source[index])
    return [pool[index] for index in order[:size]]


def _scores(texts: list[str], query: str) -> list[float]:
    """BM25 scores, scaled so that the best is 1."""
    import bm25s

    *corpus, words = bm25s.tokenize([*texts, query], return_ids=False, show_progress=False)
    if not words or not any(corpus):
        return [0.0] * len(texts)
    index = bm25s.BM25()
    index.index(corpus, show_progress=False)
    scores = index.get_scores(sorted(set(words)))
    return [float(score) for score in scores / (scores.max() or 1)]
