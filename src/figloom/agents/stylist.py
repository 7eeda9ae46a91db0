"""The stylist: a better look for the same content."""

from typing import get_args

from figloom.agents.briefing.amendment import amend
from figloom.agents.briefing.job import Job
from figloom.agents.briefing.showing import show_brief, show_description, show_drawing, tagged
from figloom.agents.structure import require_same_content, require_same_page
from figloom.agents.visualizer import write_prose
from figloom.core.colors import HUES
from figloom.core.drawing import Drawing
from figloom.core.events import Stage
from figloom.core.prompts import render_prompt
from figloom.diagram.spec.document import FrameStyle
from figloom.models.protocol import Prompt


async def restyle_prose(job: Job, plan: str) -> str:
    job.emit(Stage("styling"))
    instructions = render_prompt(
        "agents/prompts/stylist_prose.md", kind=job.kind, style_guide=job.style_guide
    )
    parts = (show_brief(job.brief), tagged("description", plan))
    if job.kind == "plot":
        # It may change no column or number, so it has no use for the tables.
        parts = (tagged("intent", job.brief.intent), tagged("plan", plan))
    return await write_prose(job.models, Prompt("stylist", instructions, parts))


async def restyle_document(job: Job, drawing: Drawing) -> Drawing:
    """Code holds the content fixed, so this stylist has no need of the source."""
    job.emit(Stage("styling"))
    prompt = Prompt(
        "stylist",
        render_prompt(
            "agents/prompts/stylist_document.md",
            style_guide=job.style_guide,
            hues=HUES,
            frames=get_args(FrameStyle),
        ),
        (
            tagged("intent", job.brief.intent),
            show_description(drawing, job.medium),
            *await show_drawing(drawing, job.medium, job.models),
        ),
    )

    def vet(restyled: Drawing) -> None:
        require_same_page(job.brief, drawing, restyled)
        require_same_content(drawing, restyled)

    amendment = await amend(drawing, prompt, job.medium, job.models, vet)
    if amendment is None or len(amendment.drawing.errors) > len(drawing.errors):
        return drawing
    return amendment.drawing
