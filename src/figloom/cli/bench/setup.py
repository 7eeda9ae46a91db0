"""From the options of `figloom bench run` to a plan and a cast that are known to work."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from figloom.bench import picky
from figloom.bench.dataset import Dataset, load_dataset, refuse_faults
from figloom.bench.hub import locate
from figloom.bench.plan import Cast, Plan
from figloom.bench.published import published
from figloom.bench.runs import Run
from figloom.bench.upstream_export import REFINERS
from figloom.cli.bench.options import DatasetOptions, Execution, Experiment
from figloom.core.brief import MediumName
from figloom.core.errors import InputError
from figloom.core.values import faults_of
from figloom.media.capabilities import CAPABILITIES
from figloom.models.catalogue import lineup_of
from figloom.models.keys import key_of
from figloom.models.settings import ModelSettings, load_settings

Option = TypeVar("Option")

UNLIMITED = sys.maxsize
"""A command's own caps would cut a turn short. The run's budget pauses it instead."""
UPSTREAM_REFINERS = {theirs: ours for ours, theirs in REFINERS.items()}
PROVIDERS_OF_BARE_IDS = {"gemini-": "google", "gpt-": "openai", "claude-": "anthropic"}


@contextmanager
def checking_options() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise InputError(
            "\n  ".join(["These options cannot be used:", *faults_of(error)])
        ) from None


def open_dataset(name: str, options: DatasetOptions) -> Dataset:
    if options.limit is not None and options.limit < 1:
        raise InputError("--limit must be at least 1.")
    return load_dataset(locate(name, options.task, options.split), options.items, options.limit)


def with_preset(experiment: Experiment) -> Experiment:
    if experiment.preset is None:
        return experiment
    preset = published().preset(experiment.preset)
    return TypeAdapter(Experiment).validate_python(preset | _given(**asdict(experiment)))


def cast_of(experiment: Experiment, execution: Execution) -> Cast:
    player = load_settings(
        model=_qualified(experiment.model),
        image_model=_qualified(experiment.image_model),
        fallback_model=experiment.fallback_model,
        base_url=execution.base_url,
        timeout=execution.timeout,
        max_calls=UNLIMITED,
        max_cost=UNLIMITED,
    )
    if player.offline and not experiment.judge_model:
        raise InputError("The benchmark needs a judge.", "Name --model or --judge-model.")
    judge = role_like(player, experiment.judge_model, execution.judge_base_url)
    user = role_like(judge, experiment.user_model, execution.user_base_url)
    return Cast(player=player, judge=judge, user=user)


def role_like(other: ModelSettings, model: str | None, base_url: str | None) -> ModelSettings:
    """Another role's text model. An address stays with its provider."""
    model = _qualified(model) or other.model
    provider = model.partition(":")[0].lower()
    inherited = next(
        (other.base_url_of(n.provider) for n in other.named if n.provider == provider), None
    )
    with checking_options():
        return ModelSettings(
            model=model,
            base_url=base_url or inherited,
            timeout=other.timeout,
            max_calls=UNLIMITED,
            max_cost=UNLIMITED,
            models=other.models,
        )


def require_keys(cast: Cast) -> None:
    for _, settings in cast:
        for choice in () if settings.offline else lineup_of(settings).choices:
            key_of(choice)


def plan_of(experiment: Experiment, cast: Cast, dataset: Dataset) -> Plan:
    refiner = experiment.refiner and UPSTREAM_REFINERS.get(experiment.refiner, experiment.refiner)
    has_requirements = any(item.requirements for item in dataset.items)
    draft = _given(
        mode=experiment.mode or "dev_full",
        retrieval=experiment.retrieval,
        rounds=experiment.draft_rounds,
        metaphor=experiment.metaphor,
        references=dataset.references and dataset.references.resolve(),
    )
    refine = _given(
        refiner=refiner,
        rounds=experiment.rounds,
        critic=experiment.critic,
        history=experiment.history,
    )
    player = None if cast.player.offline else lineup_of(cast.player)
    fields = _given(
        medium=_medium(experiment, dataset),
        model=str(player.text) if player else cast.player.model,
        image_model=player and player.image and str(player.image),
        fallback_model=player and player.fallback and str(player.fallback),
        judge_model=str(lineup_of(cast.judge).text),
        user_model=str(lineup_of(cast.user).text),
        initial_drafts=experiment.initial and str(experiment.initial.resolve()),
        feedback_turns=experiment.feedback_turns,
        k=experiment.k,
        quality=experiment.quality,
        blind=experiment.blind,
        user=experiment.user,
    )
    defaults = {} if has_requirements else {"feedback_turns": 0}
    if experiment.user == "picky":
        defaults = {"feedback_turns": picky.TURNS}
    with checking_options():
        plan = Plan.model_validate({**defaults, **fields, "draft": draft, "refine": refine})
    refuse_faults("This run cannot work:", [*_conflicts(plan), *_unsuited_items(plan, dataset)])
    return plan


def _medium(experiment: Experiment, dataset: Dataset) -> MediumName:
    if experiment.medium:
        return experiment.medium
    if experiment.initial and experiment.preset:
        return "raster"
    if experiment.initial:
        earlier = Run(experiment.initial)
        return earlier.manifest().plan.medium if earlier.exists else "raster"
    if dataset.items[0].is_plot:
        return "plot"
    repaints = experiment.refiner == "generative" or experiment.mode == "dev_polish"
    return "raster" if repaints or experiment.preset else "vector"


def _conflicts(plan: Plan) -> Iterator[str]:
    refines, raster = plan.feedback_turns > 0, CAPABILITIES[plan.medium].is_painted
    if plan.user == "picky" and plan.k > 1:
        yield "The picky user asks for one thing in a turn, so -k does not apply."
    if not plan.draft.draws:
        yield f"The mode {plan.draft.mode} draws nothing to judge."
    if plan.draft.mode == "dev_polish" and not raster:
        yield "The mode dev_polish needs diagrams and --medium raster."
    if refines and plan.model == "offline":
        yield "Feedback needs a player: name --model, or add --feedback-turns 0."
    if refines and plan.refine.refiner == "generative" and not raster:
        yield "The generative refiner needs --medium raster."
    if refines and plan.refine.refiner == "generative" and (plan.refine.rounds or 1) > 1:
        yield "The generative refiner has one round."
    if raster and not plan.image_model and (refines or not plan.initial_drafts):
        yield "Raster figures need --image-model."
    if plan.initial_drafts and not raster:
        earlier = Run(Path(plan.initial_drafts))
        if not (earlier.exists and earlier.manifest().plan.medium == plan.medium):
            yield f"The initial drafts are not {plan.medium} figures: use --medium raster."


def _unsuited_items(plan: Plan, dataset: Dataset) -> Iterator[str]:
    for item in dataset.items:
        if plan.feedback_turns and plan.user != "picky" and not item.requirements:
            yield f"item {item.id} has no requirements to give feedback on."
        if not CAPABILITIES[plan.medium].is_painted and item.is_plot != (
            CAPABILITIES[plan.medium].plots_data
        ):
            yield f"item {item.id} cannot be drawn with --medium {plan.medium}."


def _qualified(model: str | None) -> str | None:
    """Upstream names a model without its provider."""
    for prefix, provider in PROVIDERS_OF_BARE_IDS.items():
        if model and model.startswith(prefix):
            return f"{provider}:{model}"
    return model


def _given(**options: Option | None) -> dict[str, Option]:
    return {name: value for name, value in options.items() if value is not None}
