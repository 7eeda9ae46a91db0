"""Playing many episodes at once, in this process or on a cluster."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from figloom.bench.allowance import Allowance, Caps, Entry, RunGate, Standing
from figloom.bench.episode import Job, play
from figloom.bench.hub import EXTRA
from figloom.bench.plan import Cast
from figloom.bench.runs import Run
from figloom.core.errors import InputError
from figloom.core.usage import Usage

TICK_SECONDS = 1.0


class Workers(NamedTuple):
    play: Callable[[Job], Awaitable[str | None]]
    gate: RunGate


@dataclass
class Progress:
    finished: int = 0
    failed: dict[str, str] = field(default_factory=dict)
    """The reason, by item."""
    standing: Standing = field(default_factory=Standing)


@asynccontextmanager
async def _workers(scheduler: str | None, caps: Caps, spent: Usage) -> AsyncIterator[Workers]:
    if scheduler is None:
        gate = RunGate.local(Allowance(caps, spent))
        yield Workers(partial(play, gate=gate), gate)
        return
    try:
        from figloom.bench.cluster import Cluster
    except ImportError as error:
        raise InputError("--scheduler needs Dask distributed.", EXTRA) from error
    async with Cluster.at(scheduler, caps, spent) as cluster:
        yield Workers(cluster.play, cluster.gate)


async def play_run(
    run: Run,
    ids: Sequence[str],
    cast: Cast,
    caps: Caps,
    *,
    concurrency: int,
    scheduler: str | None = None,
    show: Callable[[Progress], None] = lambda progress: None,
) -> Progress:
    """Play these unfinished episodes until all have ended or the run is paused."""
    manifest = run.manifest()
    progress = Progress()
    waiting = iter(ids)

    async def take_stock(gate: RunGate) -> None:
        before, progress.standing = progress.standing, await gate.enter(Entry())
        if progress.standing.spent != before.spent:
            run.update(manifest.model_copy(update={"spent": progress.standing.spent}))
        show(progress)

    async def lane(workers: Workers) -> None:
        while not progress.standing.paused and (item_id := next(waiting, None)):
            reason = await workers.play(Job(run.folder(item_id), manifest.plan, cast))
            if reason is None:
                progress.finished += 1
            else:
                progress.failed[item_id] = reason
            await take_stock(workers.gate)

    async with _workers(scheduler, caps, manifest.spent) as workers:
        lanes = asyncio.gather(*(lane(workers) for _ in range(min(concurrency, len(ids)))))
        try:
            while not lanes.done():
                await asyncio.wait([lanes], timeout=TICK_SECONDS)
                await take_stock(workers.gate)
            await lanes
        finally:
            lanes.cancel()
    return progress
