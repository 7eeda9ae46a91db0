"""Writes a run of ours as the result files of the papers' own code."""

import base64
import hashlib
import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from pydantic import JsonValue

from figloom.bench import metrics
from figloom.bench.records import Episode, Feedback, Results, TurnRecord
from figloom.bench.runs import EpisodeFolder, Run
from figloom.bench.upstream import IMAGE
from figloom.core.errors import InputError
from figloom.core.pictures import Picture, on_white

REFINERS = {"interact": "pb_interact", "direct": "pb_directrefine"}
STATUSES = {"satisfied": "satisfied", "unsatisfied": "unsatisfied", "error": "Error"}

Fields = dict[str, JsonValue]


def export_run(run: Run, results: Results, target: Path, order: metrics.TierOrder) -> None:
    """Write `config.json`, one file for each turn, and the pictures that they name."""
    if not run.exists:
        raise InputError(f"{run.path} is in upstream's format already.")
    plan = run.manifest().plan
    if plan.user == "picky":
        raise InputError("Upstream's format holds only runs with hidden requirements.")
    if target.is_file() or any(target.glob("*")):
        raise InputError(f"{target} is not an empty folder.")
    store = target.resolve() / "base64"
    store.mkdir(parents=True)
    config = {
        "exp_mode": plan.draft.mode,
        "retrieval_setting": plan.draft.retrieval,
        "max_critic_rounds": plan.draft.rounds,
        "main_model_name": plan.model,
        "image_gen_model_name": plan.image_model,
        "user_model_name": plan.user_model,
        "feedback_turns": plan.feedback_turns,
        "n_surfaced_req_per_turn": plan.k,
        "refiner": REFINERS.get(plan.refine.refiner, plan.refine.refiner),
        "refiner_internal_critic_rounds": plan.refine.rounds,
    }
    (target / "config.json").write_text(json.dumps(config, indent=1), encoding="utf-8")
    histories = [_records(run.folder(e.id), e, store, plan.k, order) for e in results.episodes]
    for number in range(plan.feedback_turns + 1):
        records = [record for history in histories if (record := next(history, None))]
        if records:
            (target / f"{number}.json").write_text(json.dumps(records, indent=1), encoding="utf-8")


def _records(
    folder: EpisodeFolder, episode: Episode, store: Path, k: int, order: metrics.TierOrder
) -> Iterator[Fields]:
    """The episode's record at each turn. Once it has stopped, that repeats without end."""
    item = folder.assignment().item
    task = "plot" if item.is_plot else "diagram"
    record = kept = item.model_dump(mode="json", exclude_none=True)
    chat: list[JsonValue] = []
    shown: list[JsonValue] = []
    for number, turn in enumerate(episode.turns):
        key = f"target_{task}_critic_desc{number}-0" if number else f"target_{task}_desc0"
        picture = folder.picture(turn.picture)
        kept |= {key: turn.move.description, key + IMAGE: picture and _store(picture, store)}
        if turn.feedback:
            chat.append({"role": "assistant", "content": "Diagram generated."})
            chat.append(_chat_entry(turn.feedback, episode, episode.turns[number - 1], k))
        record = kept | _judgements(turn, order)
        record |= {"chat_history": list(chat), "prior_preferred_candidates": list(shown)}
        record["eval_image_field"] = key + IMAGE
        shown.append(key + IMAGE)
        yield record
    while episode.finished:
        yield record | {"early_stopped": True}


def _chat_entry(feedback: Feedback, episode: Episode, seen: TurnRecord, k: int) -> Fields:
    raised: Mapping[str, list[JsonValue]] = {
        "surfaced_index": list(feedback.raised),
        "requirement_description": [episode.requirements[i].description for i in feedback.raised],
        "eval_reasoning": [seen.verdicts[i].reasoning for i in feedback.raised],
    }
    notes = {name: values[0] if k == 1 else values for name, values in raised.items()}
    return {"role": "user", "content": feedback.message, **notes}


def _judgements(turn: TurnRecord, order: metrics.TierOrder) -> Fields:
    fields: Fields = {}
    if turn.verdicts:
        fields["req_eval_full"] = [
            {
                "req_eval_reasoning": verdict.reasoning,
                "status": STATUSES[verdict.status],
                "status_numerical": int(verdict.satisfied),
            }
            for verdict in turn.verdicts
        ]
    if turn.quality:
        for dimension, comparison in turn.quality.items():
            fields[f"{dimension}_outcome"] = comparison.outcome
            fields[f"{dimension}_reasoning"] = comparison.reasoning
        fields["overall_outcome"] = metrics.overall(turn.quality, order)
    return fields


def _store(picture: Picture, store: Path) -> str:
    jpeg = Picture.encode(on_white(picture.open()), "JPEG", quality=95)
    text = base64.b64encode(jpeg.data)
    path = store / hashlib.sha256(text).hexdigest()
    path.write_bytes(text)
    return str(path)
