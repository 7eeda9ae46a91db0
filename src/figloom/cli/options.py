"""Options that several commands share."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Group, Parameter

from figloom.models.settings import ModelSettings, load_settings

Json = Annotated[bool, Parameter(name="--json", help="Print one JSON object.")]
TrustCode = Annotated[bool, Parameter(help="Run a plot's script even where there is no sandbox.")]
FigureFolder = Annotated[Path, Parameter(help="A figure folder.")]
PaperSource = Annotated[
    Path,
    Parameter(allow_leading_hyphen=True, help="A paper, a LaTeX project, or - for standard input."),
]


@Parameter(name="*", group=Group("Models"))
@dataclass(frozen=True)
class ModelOptions:
    model: str | None = None
    """agent (your coding agent), google, openai, anthropic, openrouter or PROVIDER:ID."""
    image_model: str | None = None
    """PROVIDER:ID, in place of the provider's recommended one."""
    fallback_model: str | None = None
    """Takes over when the model refuses or stays unavailable."""
    base_url: str | None = None
    """The address of an openai-compatible or Ollama server, or of a gateway."""
    timeout: float | None = None
    """Seconds that one call may take."""
    max_calls: int | None = None
    """The most calls for one draft or turn."""
    max_cost: float | None = None
    """The most US dollars for one draft or turn."""

    def settings(self) -> ModelSettings:
        return load_settings(**asdict(self))


NO_MODEL_OPTIONS = ModelOptions()
