"""`figloom bench`: measure drafts and refiners as the two papers do."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import App, Parameter

from figloom.cli.bench.options import DatasetOptions, Execution, Experiment, ItemIds
from figloom.cli.options import NO_MODEL_OPTIONS, Json, ModelOptions
from figloom.cli.output import print_json, say

app = App(name="bench", help="Measure drafts and refiners on a benchmark.")

ALL_ITEMS = DatasetOptions()
DEFAULT_EXPERIMENT = Experiment()
DEFAULT_EXECUTION = Execution()


@app.command
def run(
    dataset: Annotated[str, Parameter(alias="--dataset_name")],
    *,
    output: Annotated[Path | None, Parameter(alias="-o")] = None,
    resume: Annotated[Path | None, Parameter(alias="--load_prior_results")] = None,
    estimate: bool = False,
    items: DatasetOptions = ALL_ITEMS,
    experiment: Experiment = DEFAULT_EXPERIMENT,
    execution: Execution = DEFAULT_EXECUTION,
) -> None:
    """Draft, refine and judge every item. The same command resumes a run.

    Parameters
    ----------
    dataset
        A folder, a JSON file, PaperBananaBench, MTPaperBananaBench or hf:OWNER/NAME.
    output
        The run's folder. The default is under runs/, named after the settings.
    resume
        As --output, for a run that must already exist.
    estimate
        Check the items and print the cost estimate, and then stop.
    """
    from figloom.cli.bench.runner import run_benchmark

    run_benchmark(dataset, items, experiment, execution, output, resume, estimate_only=estimate)


@app.command
def report(
    run: Path,
    *,
    tiers: Literal["upstream", "paper"] = "upstream",
    against: Path | None = None,
    items: ItemIds = (),
    html: Path | None = None,
    export: Path | None = None,
    json: Json = False,
) -> None:
    """Print a run's scores, and write them with its conversations as one HTML page.

    Parameters
    ----------
    run
        A run of figloom's, or upstream's result folder or file.
    tiers
        Which dimensions decide Qual first.
    against
        Another run, to compare with on the items that both finished.
    html
        Where to write the page. The default is report.html in the run, or none with --json.
    export
        Also write the run to this folder, in upstream's per-turn format.
    """
    from figloom.bench.page import write_page
    from figloom.bench.runs import Run
    from figloom.bench.summary import summarize
    from figloom.bench.upstream import read_results
    from figloom.bench.upstream_export import export_run
    from figloom.cli.bench.tables import print_summary

    results = read_results(run).only(items)
    summary = summarize(results, tiers, read_results(against) if against else None)
    if export:
        export_run(Run(run), results, export, tiers)
    if json:
        print_json(summary)
    else:
        print_summary(summary)
        html = html or (run / "report.html" if run.is_dir() else run.with_suffix(".html"))
    if html:
        write_page(results, summary, html)
    if not json:
        say(f"Wrote {html}")


@app.command
def annotate(
    dataset: str,
    *,
    output: Annotated[Path, Parameter(alias="-o")],
    check_model: str | None = None,
    check_base_url: str | None = None,
    reviewed: bool = False,
    seed: int = 0,
    items: DatasetOptions = ALL_ITEMS,
    models: ModelOptions = NO_MODEL_OPTIONS,
) -> None:
    """Add hidden requirements to a dataset, by way of a sheet for people to review.

    Parameters
    ----------
    dataset
        Items with human figures, named as for `run`.
    output
        The folder for review.csv, and later for the new dataset.
    check_model
        The second model, which checks the candidates beside --model.
    check_base_url
        The second model's server.
    reviewed
        Read review.csv back, rewrite the captions and write test.json.
    seed
        For the order in which requirements are raised.
    """
    import asyncio

    from figloom.cli.bench.annotation import assemble_dataset, propose_requirements
    from figloom.cli.bench.setup import open_dataset

    chosen, settings = open_dataset(dataset, items), models.settings()
    if reviewed:
        asyncio.run(assemble_dataset(chosen, output, settings, seed))
    else:
        asyncio.run(propose_requirements(chosen, output, settings, check_model, check_base_url))


@app.command
def agree(first: Path, second: Path, *, json: Json = False) -> None:
    """Cohen's kappa between two runs' judges, two CSV files of labels, or one of each.

    Parameters
    ----------
    first
        A run, or a CSV file with a column `id` and one column for each question.
    second
        The same, from the other rater.
    """
    from figloom.bench import agreement
    from figloom.cli.bench.tables import print_agreement

    agreements = agreement.agree(first, second)
    if json:
        print_json(agreements)
    else:
        print_agreement(agreements)
