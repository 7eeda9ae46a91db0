"""One item's episode: draft, judge, and then for each turn complain, refine and judge."""

import asyncio
import traceback
from dataclasses import dataclass
from pathlib import Path

from figloom.bench.allowance import Entry, RunGate
from figloom.bench.blind import judge_craft, judge_quality_blind
from figloom.bench.dataset import Item, Requirement
from figloom.bench.judges import all_of, judge_quality, judge_requirements
from figloom.bench.picky import react
from figloom.bench.plan import Cast, Plan
from figloom.bench.player import Player, painting_at
from figloom.bench.records import Episode, Outcome, Quality, TurnRecord, Verdict
from figloom.bench.runs import EpisodeFolder
from figloom.bench.simulator import give_feedback
from figloom.core.brief import Brief
from figloom.core.errors import FigloomError, QuotaError
from figloom.models.connect import connect
from figloom.models.protocol import Models
from figloom.project.store.journal import open_journal


@dataclass(frozen=True)
class Job:
    """All that a worker needs. It holds no key."""

    folder: EpisodeFolder
    plan: Plan
    cast: Cast


async def play(job: Job, gate: RunGate) -> str | None:
    """Play on from the last recorded turn. Returns why the episode is unfinished, if it is."""
    try:
        await _play(job, gate)
    except QuotaError as error:
        await gate.enter(Entry(pause=str(error)))
        reason = f"Paused. {error.cause}"
    except FigloomError as error:
        reason = str(error)
    except Exception as error:  # A bug that one item meets must not cost the rest of the run.
        (job.folder.path / "traceback.txt").write_text(traceback.format_exc(), encoding="utf-8")
        reason = f"{type(error).__name__}: {error} (see traceback.txt in the episode's folder)"
    else:
        return None
    job.folder.record(job.folder.episode().model_copy(update={"error": reason}))
    return reason


async def _play(job: Job, gate: RunGate) -> None:
    folder, episode = job.folder, job.folder.episode()
    assignment = folder.assignment()
    model = painting_at(assignment.item.additional_info.image_size, job.cast.player)
    player = Player(folder.figure, job.plan, model, gate)
    judge_usage, user_usage = episode.judge_usage, episode.user_usage
    journal = open_journal(folder.journal)
    async with (
        connect(job.cast.judge, journal=journal, gate=gate) as judge,
        connect(job.cast.user, journal=journal, gate=gate) as user,
    ):
        game = _Game(folder, job.plan, assignment.item, assignment.opening, player, judge, user)
        while not episode.finished:
            turn = await (game.next_turn if episode.turns else game.draft)(episode)
            turn = await game.judged(episode, turn)
            episode = await game.after(episode, turn)
            progress = {
                "error": None,
                "judge_usage": judge_usage + judge.usage,
                "user_usage": user_usage + user.usage,
            }
            episode = episode.model_copy(update=progress)
            folder.record(episode)


@dataclass(frozen=True)
class _Game:
    folder: EpisodeFolder
    plan: Plan
    item: Item
    opening: TurnRecord | None
    player: Player
    judge: Models
    user: Models

    async def draft(self, episode: Episode) -> TurnRecord:
        item = self.item
        brief = Brief(
            source=item.source, intent=item.visual_intent, ratio=item.additional_info.rounded_ratio
        )
        if self.opening is None:
            data = item.content if item.is_plot else None
            move, picture = await self.player.draft(brief, data, self._to_polish(episode))
            return TurnRecord(move=move, picture=self.folder.keep(picture))
        move, picture = self.opening.move, self.folder.picture(self.opening.picture)
        if picture:
            move = await self.player.adopt(brief, move, picture)
        return TurnRecord(move=move, picture=self.opening.picture)

    def _to_polish(self, episode: Episode) -> Path | None:
        """Only in the mode that polishes it does the player get the human figure."""
        if self.plan.draft.mode == "dev_polish" and episode.human_figure:
            return self.folder.path / episode.human_figure
        return None

    async def next_turn(self, episode: Episode) -> TurnRecord:
        last = episode.turns[-1]
        seen = self.folder.picture(last.picture)
        assert seen, "an episode without a picture has ended"
        feedback = last.reaction or await give_feedback(
            self.user, self.item, episode.turns, seen, self.plan.k
        )
        move, picture = await self.player.refine(feedback.message, last.move)
        name = self.folder.keep(picture) or last.picture
        return TurnRecord(feedback=feedback, move=move, picture=name)

    def ends_with(self, turn: TurnRecord, number: int) -> bool:
        content = self.plan.user != "picky" and all(each.satisfied for each in turn.verdicts)
        return content or turn.picture is None or number == self.plan.feedback_turns

    async def after(self, episode: Episode, turn: TurnRecord) -> Episode:
        """The episode with this turn and, if that ends it, with its end compared to its draft."""
        turns, finished = (*episode.turns, turn), self.ends_with(turn, len(episode.turns))
        update: dict[str, object] = {"turns": turns, "finished": finished}
        if self.plan.user == "picky":
            wishes = (each.feedback.message for each in turns if each.feedback)
            update["requirements"] = tuple(Requirement(description=wish) for wish in wishes)
        if finished and episode.turns:
            draft, final = (self.folder.picture(each.picture) for each in (turns[0], turn))
            assert draft and final, "an episode without a draft has no turns"
            was, now = (each.open().height / each.open().width for each in (draft, final))
            update["growth"] = 100 * (now / was - 1)
            if self.plan.blind:
                update["craft"] = await judge_craft(self.judge, draft, final)
        return episode.model_copy(update=update)

    async def judged(self, episode: Episode, turn: TurnRecord) -> TurnRecord:
        number = len(episode.turns)
        same = [t for t in (*episode.turns, self.opening) if t and t.picture == turn.picture]
        ruling = asyncio.ensure_future(self._ruled_on(episode, turn, same))
        quality, compares = None, self.plan.quality != "none"
        if self.plan.quality == "every" or (compares and number in (0, self.plan.feedback_turns)):
            comparing = asyncio.ensure_future(self._quality(episode, turn, same))
            await all_of([ruling, comparing])
            quality = comparing.result()
        turn = await ruling
        if compares and quality is None and self.ends_with(turn, number):
            quality = await self._quality(episode, turn, same)
        return turn.model_copy(update={"quality": quality})

    async def _ruled_on(
        self, episode: Episode, turn: TurnRecord, same: list[TurnRecord]
    ) -> TurnRecord:
        if self.plan.user != "picky":
            return turn.model_copy(update={"verdicts": await self._verdicts(turn, same)})
        picture, is_last = (
            self.folder.picture(turn.picture),
            self.ends_with(turn, len(episode.turns)),
        )
        if picture is None or (is_last and not episode.turns):
            return turn
        return await react(self.user, (*episode.turns, turn), picture, is_last=is_last)

    async def _verdicts(self, turn: TurnRecord, same: list[TurnRecord]) -> tuple[Verdict, ...]:
        for earlier in same:
            if earlier.verdicts and all(v.status != "error" for v in earlier.verdicts):
                return earlier.verdicts
        return await judge_requirements(self.judge, self.item, self.folder.picture(turn.picture))

    async def _quality(self, episode: Episode, turn: TurnRecord, same: list[TurnRecord]) -> Quality:
        for quality in (earlier.quality for earlier in same):
            if quality and all(c.outcome is not Outcome.ERROR for c in quality.values()):
                return quality
        human, picture = map(self.folder.picture, (episode.human_figure, turn.picture))
        judge = judge_quality_blind if self.plan.blind else judge_quality
        return await judge(self.judge, self.item, human, picture)
