"""The picky user, who sees only the picture, asks for small spatial changes and takes some back."""

from collections.abc import Sequence

from figloom.bench.judges import RequirementRuling, look, verdicts_of
from figloom.bench.records import Feedback, TurnRecord, Verdict
from figloom.core.errors import ReplyError
from figloom.core.pictures import Picture
from figloom.core.prompts import render_prompt
from figloom.core.values import Value
from figloom.models.protocol import Models, Prompt

TURNS = 15
CHANGE_OF_MIND_EVERY = 4


class Reaction(Value):
    rulings: list[RequirementRuling]
    message: str
    takes_back: list[int]


async def react(
    models: Models, turns: Sequence[TurnRecord], picture: Picture, *, is_last: bool
) -> TurnRecord:
    """The last turn, with a verdict on each wish so far and, unless it ends, the next message."""
    said = [turn.feedback for turn in turns if turn.feedback]
    withdrawn = {index for feedback in said for index in feedback.withdrawn}
    standing = [index for index in range(len(said)) if index not in withdrawn]
    situation = render_prompt(
        "bench/prompts/picky_situation.md",
        wishes=[(index + 1, said[index].message) for index in standing],
        changes_mind=len(turns) % CHANGE_OF_MIND_EVERY == 0,
        is_last=is_last,
    )
    instructions = render_prompt("bench/prompts/picky_user.md")
    prompt = Prompt("picky user", instructions, ("The figure as it is now:", picture, situation))
    reply = await look(models, prompt, Reaction)
    if not (is_last or reply.message.strip()):
        models.discard(prompt)
        raise ReplyError("The simulated user wrote nothing.")
    ruled = verdicts_of(reply.rulings, range(1, len(said) + 1))
    unruled = Verdict(status="error", reasoning="The user gave no verdict on this wish.")
    verdicts = [
        ruled.get(index + 1, unruled) if index in standing else Verdict(status="withdrawn")
        for index in range(len(said))
    ]
    if said and turns[-1].picture == turns[-2].picture:
        # The same picture keeps its verdicts, so that noise cannot count as forgetting.
        for index in standing[:-1]:
            verdicts[index] = turns[-2].verdicts[index]
    reaction = Feedback(
        message=reply.message.strip(),
        raised=(len(said),),
        withdrawn=tuple(index for index in standing if index + 1 in reply.takes_back),
    )
    update = {"verdicts": tuple(verdicts), "reaction": None if is_last else reaction}
    return turns[-1].model_copy(update=update)
