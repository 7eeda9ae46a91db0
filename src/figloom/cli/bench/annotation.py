"""The two steps of `figloom bench annotate`. Calls are journalled, so each can be run again."""

from pathlib import Path

from figloom.bench.annotation import REVIEW, assemble, propose
from figloom.bench.dataset import Dataset
from figloom.cli.bench.setup import role_like
from figloom.cli.output import progress, say
from figloom.core.errors import InputError, ModelError
from figloom.models.connect import connect
from figloom.models.settings import ModelSettings
from figloom.project.store.journal import open_journal

JOURNAL = "calls.sqlite"


async def propose_requirements(
    dataset: Dataset, folder: Path, settings: ModelSettings, model: str | None, base_url: str | None
) -> None:
    if model is None:
        raise InputError("The cross-check needs a second model.", "Name one with --check-model.")
    caps = {"max_calls": settings.max_calls, "max_cost": settings.max_cost}
    checker = role_like(settings, model, base_url).model_copy(update=caps)
    journal = open_journal(folder / JOURNAL)
    async with (
        connect(settings, journal=journal, emit=progress()) as models,
        connect(checker, journal=journal) as second,
    ):
        skipped = await propose(dataset, folder, models, second)
    say(f"Wrote {folder / REVIEW} ({models.usage + second.usage}).")
    say("Edit it, set `keep` to yes or no in every row, and run this again with --reviewed.")
    if skipped:
        reasons = (f"{item_id}: {reason}" for item_id, reason in skipped.items())
        raise ModelError("\n  ".join(["It lacks these items:", *reasons]))


async def assemble_dataset(
    dataset: Dataset, folder: Path, settings: ModelSettings, seed: int
) -> None:
    journal = open_journal(folder / JOURNAL)
    async with connect(settings, journal=journal, emit=progress()) as models:
        target = await assemble(dataset, folder, models, seed)
    say(f"Wrote {target} ({models.usage}).")
