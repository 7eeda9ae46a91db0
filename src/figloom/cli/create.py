"""`draft`, `plot` and `new`."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Group, Parameter

import figloom.api as api
from figloom.agents.draft_settings import Mode, Retrieval
from figloom.cli.accounts import INCOMPLETE, report, turn_data
from figloom.cli.consent import with_consent
from figloom.cli.options import NO_MODEL_OPTIONS, Json, ModelOptions, PaperSource, TrustCode
from figloom.cli.output import print_json, progress, say
from figloom.core.chart import Aggregate, Kind, Log, Sort
from figloom.core.errors import InputError
from figloom.core.facts import misstates_data
from figloom.core.stops import Stop
from figloom.project.drafts.beginning import CONTACT_SHEET

Caption = Annotated[str | None, Parameter(alias="-c", help="What the figure should show.")]
Out = Annotated[
    Path | None,
    Parameter(alias="-o", help="The figure's folder. By default, a new one in figures/."),
]
Then = Annotated[
    list[str] | None, Parameter(help="Refine with this message afterwards. May be repeated.")
]


@Parameter(name="*", group=Group("Page"))
@dataclass(frozen=True)
class PageOptions:
    venue: str | None = None
    """neurips, icml, iclr, acl, cvpr, ieee or nature. By default, the paper's own."""
    width: str | None = None
    """column, page, or a length such as 85mm."""
    theme: str | None = None
    """A built-in theme, or a .json theme file."""


@Parameter(name="*", group=Group("Agents"))
@dataclass(frozen=True)
class AgentOptions:
    mode: Mode | None = None
    """Which agents take part, in PaperBanana's spelling. By default, all that have work to do."""
    references: Path | None = None
    """A pool of examples in the benchmark's ref.json format."""
    retrieval: Retrieval = "auto"
    """How examples are chosen."""
    metaphor: bool = False
    """Have the planner pick an organising metaphor first."""
    style_guide: Path | None = None
    """A style guide in place of the built-in one."""
    candidates: int = 1
    """Draft several, kept as branches."""
    start_image: Annotated[Path | None, Parameter(name="--from")] = None
    """Start from an existing figure or a sketch."""


@Parameter(name="*", group=Group("Chart"))
@dataclass(frozen=True)
class ChartOptions:
    x: Annotated[str | None, Parameter(name="--x")] = None
    """The column of categories, or the one along the x axis."""
    y: Annotated[list[str] | None, Parameter(name="--y")] = None
    """A column to draw. May be repeated. With it, the caption is not read."""
    by: list[str] | None = None
    """A column that tells series apart. A second one gives panels."""
    where: list[str] | None = None
    """Only these rows: COLUMN=A,B, COLUMN!=A, COLUMN<=9 or COLUMN=last. May be repeated."""
    aggregate: Aggregate | None = None
    """Merge the rows of each mark. By default only repeats are averaged."""
    error: str | None = None
    """std, sem, ci95, range, iqr, none, a column of lengths, or LOW,HIGH."""
    kind: Kind | None = None
    """The form of the chart."""
    sort: Sort | None = None
    """Order the categories by value."""
    sort_by: str | None = None
    """Sort and rank by this column."""
    top: int | None = None
    """Keep only the first so many."""
    log: Log | None = None
    """The logarithmic axes."""
    horizontal: bool | None = None
    """Which way bars and boxes lie."""
    percent: bool = False
    """Draw fractions as percentages."""
    table: int | None = None
    """Which of several tables, from 1."""


OF_CONTENT = ("unconnected", "ungrounded")
"""The warnings that only the author can settle, so a draft shows them."""
ANY_PAGE, ALL_AGENTS, ANY_CHART = PageOptions(), AgentOptions(), ChartOptions()


def draft(
    source: PaperSource,
    /,
    *,
    caption: Caption = None,
    figure: Annotated[
        str | None, Parameter(help="Take the caption of this label or number.")
    ] = None,
    section: Annotated[
        list[str] | None, Parameter(help="Use this section. May be repeated.")
    ] = None,
    out: Out = None,
    medium: Annotated[Literal["vector", "raster"], Parameter(help="Who draws it.")] = "vector",
    then: Then = None,
    as_json: Json = False,
    page: PageOptions = ANY_PAGE,
    agents: AgentOptions = ALL_AGENTS,
    models: ModelOptions = NO_MODEL_OPTIONS,
) -> int:
    _require_unpaused(then, models)
    options = asdict(page) | asdict(agents) | asdict(models)
    made = api.draft(
        source,
        caption,
        figure=figure,
        sections=section or (),
        out=out,
        medium=medium,
        on_event=progress(),
        **options,
    )
    return follow_up(made, then or (), as_json)


def plot(
    *data: Annotated[Path, Parameter(help="Tables: CSV, TSV, Excel, JSON, Markdown or LaTeX.")],
    caption: Annotated[str, Parameter(alias="-c", help="What the plot should show.")] = "",
    chart: ChartOptions = ANY_CHART,
    out: Out = None,
    then: Then = None,
    trust_code: TrustCode = False,
    as_json: Json = False,
    page: PageOptions = ANY_PAGE,
    agents: AgentOptions = ALL_AGENTS,
    models: ModelOptions = NO_MODEL_OPTIONS,
) -> int:
    _require_unpaused(then, models)
    options = asdict(chart) | asdict(page) | asdict(agents) | asdict(models)
    made = with_consent(
        api.plot, data, caption, out=out, trust_code=trust_code, on_event=progress(), **options
    )
    return follow_up(made, then or (), as_json)


def new(
    description: Annotated[
        Path,
        Parameter(
            help="A document (.json), drawing (.drawio, .pptx), flowchart (.mmd, .dot), "
            "script (.py) or prose (.md)."
        ),
    ],
    /,
    *,
    caption: Caption = None,
    source: Annotated[
        Path | None, Parameter(help="The paper, to check the figure against.")
    ] = None,
    data: Annotated[list[Path] | None, Parameter(help="A script's table. May be repeated.")] = None,
    sheet: Annotated[
        str | None, Parameter(name="--page", help="Of a drawing: a page's name, or its number.")
    ] = None,
    out: Out = None,
    trust_code: TrustCode = False,
    as_json: Json = False,
    page: PageOptions = ANY_PAGE,
    models: ModelOptions = NO_MODEL_OPTIONS,
) -> int:
    options = asdict(page) | asdict(models)
    made = with_consent(
        api.new,
        description,
        caption,
        source=source,
        data=data or (),
        page=sheet,
        trust_code=trust_code,
        on_event=progress(),
        out=out,
        **options,
    )
    return follow_up(made, (), as_json)


def _require_unpaused(then: list[str] | None, models: ModelOptions) -> None:
    if then and models.settings().is_agent:
        raise InputError(
            "With --model agent the draft pauses for replies, so nothing can follow it.",
            "Leave out --then, and give each message to figloom refine afterwards.",
        )


def follow_up(figure: api.Figure, messages: Sequence[str], as_json: bool) -> int:
    first, *others = figure.log()
    problems = figure.check()
    notes = [
        *figure.notes,
        *(f"Check: {p.message}" for p in problems if p.severity == "error" or p.kind in OF_CONTENT),
    ]
    if others:
        notes.append(
            f"Versions 0 to {others[-1].id} are candidates: see {figure.folder / CONTACT_SHEET}"
        )
    if first.usage.calls:
        notes.append(str(first.usage))
    if not as_json:
        say("\n  ".join([f"Version 0 is in {figure.folder}", *notes]))
    turns = []
    for message in messages:
        turns.append(figure.refine(message))
        if not as_json:
            report(turns[-1], figure.folder, as_json=False)
    if as_json:
        draft_data = {"folder": figure.folder, "revision": figure.revision, "notes": notes}
        turns_data = [turn_data(turn) for turn in turns]
        print_json(
            {**draft_data, "usage": first.usage, "turns": turns_data, "latex": figure.latex()}
        )
    else:
        say(f"\nSee {figure.folder / 'figure.png'}. For the paper:\n\n{figure.latex()}")
    if first.stop in (Stop.FAILED, Stop.COST_LIMIT):
        return 1
    is_true = bool(turns) or not misstates_data(problems)
    return 0 if is_true and all(turn.ok for turn in turns) else INCOMPLETE
