"""From a brief to the first figure."""

from figloom.agents.draft_settings import DraftSettings
from figloom.agents.loop import Result
from figloom.core.brief import Brief
from figloom.core.drawing import Drawing
from figloom.core.events import Emit
from figloom.core.stops import Stop
from figloom.media.protocol import Medium
from figloom.models.protocol import Models
from figloom.offline.draft import draft_offline


async def draft(
    brief: Brief, medium: Medium, models: Models | None, settings: DraftSettings, emit: Emit
) -> list[Result[Drawing]]:
    """One result for each candidate, the preferred first. `dev_retriever` gives none."""
    # Flags say exactly what to draw, which leaves nothing for a model to design.
    if models is None or brief.chart:
        return [Result(await draft_offline(brief, medium, settings), Stop.DONE, 0)]
    from figloom.agents.drafting.candidates import draft_with_models

    return await draft_with_models(brief, medium, models, settings, emit)
