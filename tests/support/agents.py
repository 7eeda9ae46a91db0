"""Drafts and turns run through a real SDK against a loopback server, scripted by agent.

A list of replies is used up in order, and anything else is given every time. `painter` scripts the
image model, which otherwise gives a picture of a new colour each time.
"""

import asyncio
import io
import json
from dataclasses import dataclass, field

from PIL import Image

from figloom.agents.draft_settings import DraftSettings
from figloom.core.brief import Brief
from figloom.core.events import Notice
from figloom.media import open_medium
from figloom.models.connect import connect
from figloom.project.drafts.candidates import draft
from tests.support.providers import ProviderServer
from tests.support.scripted import plain_picture

SOURCE = "A filter feeds a ranker. An auditor reads only the ranker's output."
INTENT = "Overview of the audited ranking pipeline."
BRIEF = Brief(source=SOURCE, intent=INTENT)
DOCUMENT = {
    "root": {
        "id": "flow",
        "kind": "row",
        "children": [
            {"id": "filter", "label": "Cheap spam filter"},
            {"id": "ranker", "label": "Ranker", "badge": "frozen"},
            {"id": "auditor", "label": "Auditor"},
        ],
    },
    "edges": ["filter -> ranker", "ranker -> auditor"],
}
BLIND_FALLBACK = {"fallback_model": "google:blind", "models": {"google:blind": {"vision": False}}}
NO_CHANGE = {"suggestions": "None.", "description": None}


def setting(element, **values):
    """A revision of a vector figure."""
    return patching({"op": "set", "id": element, "values": values})


def patching(*operations):
    return {"suggestions": "A repair.", "patch": list(operations)}


def rewriting(description):
    return {"suggestions": "A repair.", "description": description}


def colour_of(picture):
    return Image.open(io.BytesIO(picture.data)).convert("RGB").getpixel((0, 0))


def painted(number):
    """The colour of the image model's nth picture, from 1."""
    return (number, 120, 200)


@dataclass
class Transcript:
    result: object = None
    calls: list = field(default_factory=list)
    events: list = field(default_factory=list)

    @property
    def agents(self):
        return [agent for agent, _ in self.calls]

    @property
    def notices(self):
        return "\n".join(event.text for event in self.events if isinstance(event, Notice))

    def to(self, agent):
        return [request for name, request in self.calls if name == agent]


class _Attributed:
    """Notes who is asking, which the wire does not say."""

    def __init__(self, models):
        self._models = models
        self.agent = None

    def __getattr__(self, name):
        return getattr(self._models, name)

    def write(self, prompt):
        self.agent = prompt.agent
        return self._models.write(prompt)

    def answer(self, prompt, form):
        self.agent = prompt.agent
        return self._models.answer(prompt, form)


async def _no_wait(seconds):
    pass


def run(work, replies, *, model="google", transcript=None, **model_settings):
    """Run `work(models, emit)`. Pass a transcript to read it after an exception."""
    transcript = transcript or Transcript()
    scripts = {
        name: list(each) if isinstance(each, list) else each for name, each in replies.items()
    }
    scripts.setdefault(
        "painter", lambda request: plain_picture(painted(len(transcript.to("painter"))))
    )

    async def main(server):
        emit = transcript.events.append
        settings = server.settings(model, **model_settings)
        async with connect(settings, emit=emit, sleep=_no_wait) as connected:
            models = _Attributed(connected)

            def answer(request):
                agent = "painter" if request.wants_image else models.agent
                transcript.calls.append((agent, request))
                script = scripts[agent]
                reply = script.pop(0) if isinstance(script, list) else script
                return reply(request) if callable(reply) else reply

            server.reply = server.paint = answer
            transcript.result = await work(models, emit)

    with ProviderServer() as server:
        asyncio.run(main(server))
    return transcript


def run_draft(folder, medium, replies, *, brief=BRIEF, access=None, **settings):
    """Without retrieval, unless it is asked for. `access` holds the arguments of `run`."""
    settings = DraftSettings(**{"retrieval": "none", "mode": "dev_full", **settings})

    def work(models, emit):
        opened = open_medium(medium, folder, brief, models=models, trust_code=True)
        return draft(brief, opened, models, settings, emit)

    return run(work, replies, **access or {})


def write_pool(folder, size, **more):
    """A pool whose nth picture has the colour (n, 0, 0), and whose sources end in a marker."""
    (folder / "images").mkdir(parents=True)
    entries = []
    for number in range(size):
        image = f"images/{number}.png"
        (folder / image).write_bytes(plain_picture((number, 0, 0)).data)
        entries.append(
            {
                "id": f"ref_{number}",
                "content": f"Topic{number} method. {'More words. ' * 200}End of source {number}.",
                "visual_intent": f"Caption {number}.",
                "path_to_gt_image": image,
                **more,
            }
        )
    (folder / "ref.json").write_text(json.dumps(entries))
    return entries
