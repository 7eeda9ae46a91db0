"""A model's real replies to a draft of the example paper and three turns, played back in order."""

import json
from pathlib import Path

import figloom
from tests.support.providers import ProviderServer

TRANSCRIPT = json.loads(Path(__file__).with_suffix(".json").read_bytes())
PAPER = Path(__file__).parents[2] / "examples" / "paper.tex"
MODEL = "openai-compatible:m"


def replay(folder):
    """Returns the turns, and the recorded replies that were never asked for."""
    replies = [*TRANSCRIPT["draft"], *(r for turn in TRANSCRIPT["turns"] for r in turn["replies"])]

    def reply(request):
        # The recording has no finishing look, and no round for the blemishes that its critic names.
        return {"patch": []} if "Now finish it" in request.text else replies.pop(0)

    with ProviderServer() as server:
        server.reply = reply
        access = {"model": MODEL, "base_url": server.url}
        figure = figloom.draft(PAPER, figure="fig:overview", out=folder, mode="dev_full", **access)
        return [figure.refine(turn["message"], rounds=1) for turn in TRANSCRIPT["turns"]], replies
