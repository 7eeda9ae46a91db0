"""What a coding agent must know to be a figure's author, through the tools or the skill."""

import json
from pathlib import Path

from figloom.agents.briefing.pins import pin_guide
from figloom.core.brief import Brief, MediumName
from figloom.core.prompts import render_prompt
from figloom.library.references import Reference, built_in_pool, shortlist
from figloom.library.style_guides import FigureKind
from figloom.media import open_medium
from figloom.media.capabilities import CAPABILITIES

EXAMPLES = 3
_ROWS_OF_AN_EXAMPLE = 3


def handbook(kind: FigureKind, brief: Brief) -> str:
    """The guides that figloom's own agents get, with the examples nearest the brief's intent."""
    medium: MediumName = "plot" if kind == "plot" else "vector"
    nearest = shortlist(built_in_pool(kind), brief.intent, brief.intent, EXAMPLES)
    opened = open_medium(medium, Path(), brief)
    return render_prompt(
        "mcp/prompts/handbook.md",
        medium=CAPABILITIES[medium],
        guide=opened.guide(),
        patch_guide=opened.patch_guide(),
        pin_guide=pin_guide(),
        examples=[_plot(each) if kind == "plot" else _diagram(each) for each in nearest],
    )


def _diagram(example: Reference) -> str:
    document = json.loads(example.description or "")
    compact = json.dumps(document, ensure_ascii=False, separators=(",", ":"))
    return f"{example.intent}\n\n```json\n{compact}\n```"


def _plot(example: Reference) -> str:
    rows = "\n".join(example.source.splitlines()[: 1 + _ROWS_OF_AN_EXAMPLE])
    return f"{example.intent}\n\n```csv\n{rows}\n…\n```\n\n```python\n{example.description}```"
