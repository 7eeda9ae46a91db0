"""A caption while it is read: what it has asked for so far, and what it leaves open."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from figloom.core.chart import ChartSpec
from figloom.offline.chart.columns import Columns
from figloom.offline.chart.mentions import Mention
from figloom.offline.chart.words import Caption

Change = Mapping[str, object]
"""Fields of a specification. Those of `where` are added to the others."""


@dataclass
class Doubt:
    cause: str
    readings: list[Change]


@dataclass
class Wish:
    """A specification, with what prose can say and flags cannot."""

    spec: ChartSpec
    keys: list[str] = field(default_factory=list)
    """Columns that tell marks apart, of which it is open which lies along the axis."""
    over: list[str] | None = None
    """The only columns that may be merged besides repeats. None: all that are not named."""
    merges_all: bool = True
    """Even methods and treatments. A caption's "mean" is seldom taken over those."""
    facet: str | None = None
    """The key whose values are to have a panel each."""
    is_curve: bool = False
    """It speaks of a course, as "over time" and "as a function of" do."""
    is_distribution: bool = False
    wants_errors: bool = False
    is_log: bool = False
    """It asks for a log scale, and leaves it to the numbers which axis needs one."""


@dataclass
class Request(Wish):
    caption: Caption = field(kw_only=True)
    columns: Columns = field(kw_only=True)
    mentions: list[Mention] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    is_claim: bool = False
    """It says what was found, and so names its favourites and not a selection."""

    def ask(self, **fields: object) -> None:
        self.spec = with_change(self.spec, fields)

    def doubt(self, cause: str, *readings: Change) -> None:
        self.doubts.append(Doubt(cause, list(readings) or [{}]))

    def not_understood(self, said: str, *readings: Change) -> None:
        self.doubt(f'The caption\'s "{said}" was not understood.', *readings)

    def not_shown(self, said: str) -> None:
        self.doubt(f'The caption says "{said}", which the chart would not show.')

    def before(self, mention: Mention) -> str:
        return self.caption.before(mention.words[0])

    def after(self, mention: Mention) -> str:
        return self.caption.after(mention.words[-1])

    @property
    def measured(self) -> list[Mention]:
        """The mentions of columns of measures."""
        return [mention for mention in self.named if mention.column in self.columns.measures]

    @property
    def named(self) -> list[Mention]:
        """The mentions of columns, as opposed to cells."""
        return [mention for mention in self.mentions if not mention.cells]


def with_change(spec: ChartSpec, change: Change) -> ChartSpec:
    more = change.get("where")
    return spec.changed(
        **{**change, "where": spec.where + (more if isinstance(more, list) else [])}
    )
