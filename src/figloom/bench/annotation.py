"""Making a multi-turn dataset: models propose and check requirements, and people review them."""

import asyncio
import json
import random
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from figloom.bench.dataset import Category, Dataset, Item, Priority, Requirement, refuse_faults
from figloom.bench.judges import all_of, background, look
from figloom.bench.runs import file_name
from figloom.bench.sheets import read_sheet, write_sheet
from figloom.core.errors import InputError, ModelError, RefusalError, ReplyError
from figloom.core.pictures import Picture
from figloom.core.prompts import render_prompt
from figloom.core.values import Value, faults_of
from figloom.models.protocol import Models, Prompt

Result = TypeVar("Result")

REVIEW = "review.csv"
COLUMNS = ("id", "item", "keep", "category", "priority", "description", "flags")
CONCURRENCY = 8


class Candidate(Value):
    description: str
    category: Category
    priority: Priority


class Candidates(Value):
    requirements: list[Candidate]


class Check(Value):
    id: int
    reasoning: str
    faithful: bool
    category: Category
    priority: Priority


class Checks(Value):
    checks: list[Check]


class Caption(Value):
    caption: str


async def propose(dataset: Dataset, folder: Path, models: Models, second: Models) -> dict[str, str]:
    """Write the sheet for review. Returns the items that got no candidates, with the reason."""
    sheet = folder / REVIEW
    if sheet.exists():
        raise InputError(f"{sheet} exists.", "Review it, and then add --reviewed.")
    pictureless = [f"item {item.id}" for item in dataset.items if not item.path_to_gt_image]
    refuse_faults("These items have no human figure to annotate:", pictureless)
    skipped = {}

    async def rows_of(item: Item) -> list[dict[str, str]]:
        try:
            return await _candidate_rows(item, _figure(dataset, item), models, second)
        except (ReplyError, RefusalError) as error:
            skipped[item.id] = error.cause
            return []

    rows = [row for rows in await _for_each(dataset.items, rows_of) for row in rows]
    if not rows:
        raise ModelError(f"No item got candidates: {next(iter(skipped.values()))}")
    write_sheet(sheet, COLUMNS, rows)
    return skipped


async def _candidate_rows(
    item: Item, figure: Picture, models: Models, second: Models
) -> list[dict[str, str]]:
    context = (background(item), "The author's figure:", figure)
    asking = Prompt("annotator", render_prompt("bench/prompts/annotator.md"), context)
    candidates = (await look(models, asking, Candidates)).requirements
    if not candidates:
        raise ReplyError("The model proposed no requirement.")
    listing = "\n".join(f"{n}. {c.description}" for n, c in enumerate(candidates, 1))
    checking = Prompt(
        "annotation checker",
        render_prompt("bench/prompts/annotation_checker.md"),
        (*context, f"<requirements>\n{listing}\n</requirements>"),
    )
    replies = await all_of(look(checker, checking, Checks) for checker in (models, second))
    rows = []
    for number, candidate in enumerate(candidates, 1):
        checks = [next((c for c in reply.checks if c.id == number), None) for reply in replies]
        flags = [
            f"Checker {which}: {doubt}"
            for which, check in enumerate(checks, 1)
            for doubt in _doubts(candidate, check)
        ]
        review = {"keep": "" if flags else "yes", "flags": " ".join(flags)}
        rows.append({"id": f"{item.id}/{number}", "item": item.id, **review, **dict(candidate)})
    return rows


def _doubts(candidate: Candidate, check: Check | None) -> list[str]:
    if check is None:
        return ["gave no answer."]
    doubts = [] if check.faithful else [f"not faithful. {check.reasoning}"]
    labels = ((check.category, candidate.category), (check.priority, candidate.priority))
    return doubts + [f"would label it {theirs}." for theirs, ours in labels if theirs != ours]


def read_review(sheet: Path, dataset: Dataset) -> dict[str, list[Requirement]]:
    """The requirements that the reviewers kept, edited or added, by item."""
    known = {item.id for item in dataset.items}
    kept: dict[str, list[Requirement]] = defaultdict(list)
    faults = []
    for number, row in read_sheet(sheet, COLUMNS[:-1]).items():
        # A spreadsheet may have rounded an item id that looks like a number, but not `id`.
        item_id = row["id"].rpartition("/")[0] or row["item"]
        fields = {name: row[name] for name in Requirement.model_fields}
        if row["keep"].casefold() not in ("yes", "no"):
            faults.append(f"row {number}: keep must be yes or no")
        elif item_id not in known:
            faults.append(f"row {number}: the dataset has no item {item_id}")
        elif row["keep"].casefold() == "yes":
            try:
                kept[item_id].append(Requirement.model_validate(fields))
            except ValidationError as error:
                faults += [f"row {number}: {fault}" for fault in faults_of(error)]
    refuse_faults(f"{sheet} is not ready:", faults)
    if not kept:
        raise InputError(f"{sheet} keeps no requirement.")
    return kept


async def assemble(dataset: Dataset, folder: Path, models: Models, seed: int) -> Path:
    """Write the reviewed items as a dataset, with captions that give no requirement away."""
    target = folder / "test.json"
    if target.exists():
        raise InputError(f"{target} exists.", "Remove it to build it again.")
    kept = read_review(folder / REVIEW, dataset)
    (folder / "images").mkdir(exist_ok=True)

    async def annotated(item: Item) -> Item:
        requirements, figure = kept[item.id], _figure(dataset, item)
        image = f"images/{file_name(item.id)}.{figure.media_type.removeprefix('image/')}"
        (folder / image).write_bytes(figure.data)
        # Seeded by item, so that adding or dropping one leaves the others' order alone.
        shuffle = random.Random(f"{seed}/{item.id}").sample
        changes = {
            "visual_intent": await _neutral_caption(item, requirements, models),
            "original_visual_intent": item.visual_intent,
            "path_to_gt_image": image,
            "requirements": tuple(requirements),
            "req_order": tuple(shuffle(range(len(requirements)), len(requirements))),
        }
        return item.model_copy(update=changes)

    items = await _for_each([item for item in dataset.items if item.id in kept], annotated)
    records = [item.model_dump(mode="json", exclude_none=True) for item in items]
    target.write_text(json.dumps(records, indent=1, ensure_ascii=False), encoding="utf-8")
    return target


async def _neutral_caption(item: Item, requirements: Sequence[Requirement], models: Models) -> str:
    listing = "\n".join(f"- {requirement.description}" for requirement in requirements)
    prompt = Prompt(
        "caption writer",
        render_prompt("bench/prompts/caption_writer.md"),
        (background(item, source=False), f"<requirements>\n{listing}\n</requirements>"),
    )
    caption = (await models.answer(prompt, Caption)).caption.strip()
    if not caption:
        models.discard(prompt)
        raise ReplyError(f"The model wrote no caption for item {item.id}.", "Run this again.")
    return caption


def _figure(dataset: Dataset, item: Item) -> Picture:
    figure = dataset.human_figure(item)
    if figure is None:
        raise InputError(f"Item {item.id} has no human figure.")
    return figure


async def _for_each(
    items: Sequence[Item], work: Callable[[Item], Awaitable[Result]]
) -> list[Result]:
    slots = asyncio.Semaphore(CONCURRENCY)

    async def in_turn(item: Item) -> Result:
        async with slots:
            return await work(item)

    return await all_of(map(in_turn, items))
