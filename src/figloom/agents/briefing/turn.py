"""What a refiner is given, and what the published ones give back."""

from dataclasses import replace

from figloom.agents.briefing.verdicts import Verdicts
from figloom.agents.refine_settings import RefineSettings
from figloom.core.brief import Brief
from figloom.core.drawing import Drawing
from figloom.core.events import Emit
from figloom.core.frozen import frozen
from figloom.ledger.audit import Baseline
from figloom.ledger.conclusion import Conclusion
from figloom.media.protocol import Medium
from figloom.models.protocol import Models


@frozen
class PastTurn:
    message: str
    seen: Drawing
    """The figure that the message was about."""
    revision: int = 0
    """The revision that the message made."""


@frozen
class TurnContext:
    brief: Brief
    medium: Medium
    models: Models
    start: Drawing
    message: str
    history: tuple[PastTurn, ...]
    """Oldest first, without this turn."""
    settings: RefineSettings
    emit: Emit
    selection: tuple[str, ...] = ()
    """The elements that the user pointed at."""
    leaving: Drawing | None = None
    """When going back, the figure that the user wants to keep something of."""
    is_drafted: bool = True
    """It began as a draft of ours, so what nobody has asked for was only a guess."""

    def credited(self, conclusion: Conclusion, baseline: Baseline) -> Conclusion:
        """Says of the turn's requests whether the user's own agent wrote and judged them."""
        if not self.models.pauses:
            return conclusion
        ledger = tuple(
            each.model_copy(update={"by_agent": True})
            if each.turn == baseline.numbering.turn
            else each
            for each in conclusion.ledger
        )
        branch = conclusion.branch and self.credited(conclusion.branch, baseline)
        return replace(conclusion, ledger=ledger, branch=branch)


@frozen
class Attempt:
    drawing: Drawing
    verdicts: Verdicts | None = None
    """Only if this very picture was judged."""
