"""`figloom bench run`: check, estimate, play with a progress bar, and say how it ended."""

import asyncio
import sys
from collections.abc import Sequence
from pathlib import Path

from rich import progress as bars
from rich.console import Console

from figloom.bench.allowance import Caps
from figloom.bench.dataset import FAULTS_SHOWN, Item
from figloom.bench.estimate import estimate
from figloom.bench.headline import headline
from figloom.bench.plan import Cast, Plan
from figloom.bench.runner import Progress, play_run
from figloom.bench.runs import Run
from figloom.bench.starts import enrol
from figloom.cli.bench import setup
from figloom.cli.bench.options import DatasetOptions, Execution, Experiment
from figloom.cli.bench.tables import print_estimate, print_headline
from figloom.cli.output import say, warn
from figloom.core.errors import FigloomError, InputError, QuotaError
from figloom.core.usage import Usage

UNASKED_COST = 10
"""In US dollars: what one draft or turn may spend by default."""


def run_benchmark(
    name: str,
    choice: DatasetOptions,
    experiment: Experiment,
    execution: Execution,
    output: Path | None,
    resume: Path | None,
    *,
    estimate_only: bool,
) -> None:
    if resume and (output or not Run(resume).exists):
        raise InputError(
            "--resume takes a run of figloom's, in place of --output.",
            "To start from the drafts of upstream's run, give it to --initial.",
        )
    caps = _caps(execution)
    experiment = setup.with_preset(experiment)
    cast = setup.cast_of(experiment, execution)
    dataset = setup.open_dataset(name, choice)
    plan = setup.plan_of(experiment, cast, dataset)
    if estimate_only:
        print_estimate(len(dataset.items), estimate(plan, cast, dataset.items))
        return
    if not execution.scheduler:
        setup.require_keys(cast)
    label = f"{dataset.file.resolve().parent.name}-{dataset.file.stem}-{plan.digest}"
    run = Run((resume or output or Path("runs", label)).absolute())
    started = set(run.resumed(plan).ids)
    left = [i for i in dataset.items if not (i.id in started and _is_finished(run, i))]
    _announce(plan, cast, caps, left)
    ids = [item.id for item in left]
    with run.locked():
        enrol(run, plan, dataset)
        del dataset, left  # Each episode reads its own item, so memory need not hold them all.
        progress = _play(run, ids, cast, caps, execution)
    _conclude(run, progress)


def _caps(execution: Execution) -> Caps:
    if execution.concurrency < 1:
        raise InputError("--concurrency must be at least 1.")
    with setup.checking_options():
        return Caps(
            calls_per_minute=execution.calls_per_minute,
            max_calls=execution.max_calls,
            max_cost=execution.max_cost,
        )


def _is_finished(run: Run, item: Item) -> bool:
    return run.folder(item.id).episode().finished


def _announce(plan: Plan, cast: Cast, caps: Caps, items: Sequence[Item]) -> None:
    if not items:
        return
    by_role = estimate(plan, cast, items)
    print_estimate(len(items), by_role)
    total = sum(by_role.values(), Usage())
    if caps.max_cost is not None and total.cost is None:
        raise InputError(
            "--max-cost cannot be kept, as a model's price is unknown.",
            "Give its price in the settings file, or use --max-calls.",
        )
    is_uncapped = caps.max_cost is None and caps.max_calls is None
    is_watched = sys.stdin.isatty() and sys.stderr.isatty()
    if is_uncapped and is_watched and total.known_cost > UNASKED_COST:
        warn(f"This may cost ${total.known_cost:,.0f} or more, and has no cap. Start? [y/N]")
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise InputError("The run was not started.", "Give --max-cost, or a lower --limit.")


def _play(run: Run, ids: Sequence[str], cast: Cast, caps: Caps, execution: Execution) -> Progress:
    console = Console(stderr=True)
    columns = (bars.BarColumn(20), bars.MofNCompleteColumn(), bars.TimeElapsedColumn())
    with bars.Progress(
        *columns, "{task.description}", console=console, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("", total=len(ids))

        def show(progress: Progress) -> None:
            ended = progress.finished + len(progress.failed)
            status = f"{len(progress.failed)} unfinished; {progress.standing.spent}"
            if bar.disable and ended != bar.tasks[task].completed:
                warn(f"{ended}/{len(ids)} episodes; {status}")
            bar.update(task, completed=ended, description=status)

        return asyncio.run(
            play_run(
                run,
                ids,
                cast,
                caps,
                concurrency=execution.concurrency,
                scheduler=execution.scheduler,
                show=show,
            )
        )


def _conclude(run: Run, progress: Progress) -> None:
    print_headline(headline(run.path.name, run.episodes(), "upstream"))
    say(f"Spent in all: {run.manifest().spent}.")
    say(f"For the full report: figloom bench report {run.path}")
    if progress.standing.paused:
        raise QuotaError(
            f"The run is paused. {progress.standing.paused}",
            "With quota or a higher cap, the same command goes on from here.",
        )
    if progress.failed:
        reasons = [f"{item_id}: {reason}" for item_id, reason in progress.failed.items()]
        raise FigloomError(
            "\n  ".join([f"Unfinished episodes: {len(reasons)}.", *reasons[:FAULTS_SHOWN]]),
            "The same command tries them again, and repeats no finished call.",
        )
