"""The benchmark's tables in a terminal."""

from collections.abc import Mapping

from rich import box
from rich.console import Console
from rich.table import Column
from rich.table import Table as Grid
from rich.text import Text

from figloom.bench.agreement import Agreement
from figloom.bench.headline import Headline
from figloom.bench.summary import Summary
from figloom.bench.tables import Table, number, tables, usage_table
from figloom.cli.output import CONTROL_CHARACTERS, say
from figloom.core.usage import Usage


def print_table(table: Table, *, stderr: bool = False) -> None:
    first, *rest = table.columns
    columns = [Column(first), *(Column(name, justify="right") for name in rest)]
    grid = Grid(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in table.rows:
        grid.add_row(*(Text(CONTROL_CHARACTERS.sub("", cell)) for cell in row))
    console = Console(stderr=stderr)
    console.print(Text(table.title, "bold"), grid)
    console.print(Text(f"{table.note}\n" if table.note else "", "dim"))


def print_headline(summary: Headline) -> None:
    say(
        f"{summary.run}: {summary.finished} of {summary.items} episodes finished. "
        f"Qual {number(summary.qual)} ({summary.tiers} tiers), Req {number(summary.req)}, "
        f"per-turn Req {number(summary.req_per_turn)}, Forget@any {number(summary.forget)}."
    )
    for caveat in summary.caveats():
        say(caveat)


def print_summary(summary: Summary) -> None:
    for table in tables(summary):
        print_table(table)
    print_headline(summary)


def print_estimate(episodes: int, by_role: Mapping[str, Usage]) -> None:
    table = usage_table({**by_role, "total": sum(by_role.values(), Usage())})
    note = "A rough guess. Early stops and caching lower it; long reasoning raises it."
    print_table(
        table._replace(title=f"Estimate, episodes to play: {episodes}", note=note), stderr=True
    )


def print_agreement(agreements: Mapping[str, Agreement]) -> None:
    rows = [
        [question, str(each.pairs), f"{each.observed:.3f}", number(each.kappa, ".3f")]
        for question, each in agreements.items()
    ]
    print_table(Table("Agreement", ["Question", "Pairs", "Observed", "Kappa"], rows))
