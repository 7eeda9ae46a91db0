"""How a first figure is made."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from figloom.core.values import Value

Mode = Literal[
    "vanilla",
    "dev_planner",
    "dev_planner_stylist",
    "dev_planner_critic",
    "dev_full",
    "dev_retriever",
    "dev_polish",
]
Retrieval = Literal["auto", "manual", "random", "none"]

MOST_CANDIDATES = 20


class DraftSettings(Value):
    mode: Mode | None = None
    """Which agents take part, in PaperBanana's spelling. By default, all that have work to do."""
    references: Path | None = None
    """A pool in the benchmark's `ref.json` format, in place of the built-in examples."""
    retrieval: Retrieval = "auto"
    metaphor: bool = False
    """Whether the planner first picks an organising metaphor."""
    style_guide: Path | None = None
    candidates: int = Field(1, ge=1, le=MOST_CANDIDATES)
    rounds: int = Field(3, ge=0)
    """The most rounds of the critic."""
    start_image: Path | None = None
    """An existing figure or sketch to start from."""
    seed: int = 0
    """For `random` retrieval."""

    @property
    def draws(self) -> bool:
        return self.mode != "dev_retriever"

    @property
    def has_planner(self) -> bool:
        return self.mode not in ("vanilla", "dev_retriever", "dev_polish")

    @property
    def has_stylist(self) -> bool:
        return self.mode in (None, "dev_planner_stylist", "dev_full")

    @property
    def styles_documents(self) -> bool:
        """A theme already applies the built-in style guide, so this has to be asked for."""
        return self.has_stylist and bool(self.mode or self.style_guide)

    @property
    def critic_rounds(self) -> int:
        return self.rounds if self.mode in (None, "dev_planner_critic", "dev_full") else 0
