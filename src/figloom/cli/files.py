"""`export`, `merge`, `render` and `check`."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Group, Parameter

import figloom.api as api
from figloom.api.documents import Evidence
from figloom.cli.accounts import report
from figloom.cli.consent import on_figure, with_consent
from figloom.cli.options import FigureFolder, Json, TrustCode
from figloom.cli.output import print_json, progress, say
from figloom.media.formats import exports_of, listed, readable
from figloom.project.store.figures import figures_below, figures_in, is_paper

File = Annotated[
    Path,
    Parameter(help=f"The suffix picks the format: {listed(exports_of())}."),
]


@Parameter(name="*", group=Group("Formats"))
@dataclass(frozen=True)
class FormatOptions:
    dpi: int | None = None
    """For bitmaps."""
    transparent: bool = False
    """For PNG: no white ground."""
    outline_text: bool = False
    """For SVG: letters as shapes."""
    standalone: bool = False
    """For TikZ: a whole document in place of a snippet."""


PLAIN = FormatOptions()


def export(
    folder: FigureFolder,
    /,
    *files: File,
    trust_code: TrustCode = False,
    as_json: Json = False,
    formats: FormatOptions = PLAIN,
) -> None:
    notes = on_figure(folder, lambda figure: figure.export(*files, **asdict(formats)), trust_code)
    _written(files, notes, as_json)


def merge(
    folder: FigureFolder,
    file: Annotated[Path, Parameter(help="An export of any version, as it was edited and saved.")],
    /,
    *,
    trust_code: TrustCode = False,
    as_json: Json = False,
) -> int:
    return report(on_figure(folder, lambda figure: figure.merge(file), trust_code), folder, as_json)


def render(
    document: Annotated[Path, Parameter(help=f"One of {listed(readable())}.")],
    /,
    *files: File,
    trust_code: TrustCode = False,
    as_json: Json = False,
    formats: FormatOptions = PLAIN,
) -> None:
    notes = with_consent(api.render, document, *files, trust_code=trust_code, **asdict(formats))
    _written(files, notes, as_json)


def check(
    target: Annotated[
        Path,
        Parameter(help="A figure, a folder of figures, a LaTeX paper, a document or a script."),
    ],
    /,
    *more: Annotated[Path, Parameter(help="More of them.")],
    evidence: Annotated[
        bool, Parameter(help="Also show the paper's words behind each part and arrow.")
    ] = False,
    trust_code: TrustCode = False,
    as_json: Json = False,
) -> int:
    problems = with_consent(api.check, target, *more, trust_code=trust_code, on_event=progress())
    quoted = _evidence([target, *more], trust_code) if evidence else []
    if as_json:
        print_json({"problems": problems} | ({"evidence": quoted} if evidence else {}))
    else:
        if evidence:
            quotes = [f"{each.name}\n    {each.words}" for each in quoted]
            say("\n".join(quotes or ["Nothing in this figure keeps words of the paper."]) + "\n")
        lines = [f"{each.severity} ({each.kind}): {each.message}" for each in problems]
        say("\n".join(lines) or "No problems found.")
    return int(any(each.severity == "error" for each in problems))


def _evidence(targets: Sequence[Path], trust_code: bool) -> list[Evidence]:
    """A paper keeps none itself, but the figures in its folder may."""
    paths = [
        path
        for each in targets
        for path in (figures_below(each) if is_paper(each) else figures_in(each))
    ]
    return [e for path in paths for e in with_consent(api.evidence, path, trust_code=trust_code)]


def _written(files: Sequence[Path], notes: list[str], as_json: bool) -> None:
    if as_json:
        print_json({"files": files, "notes": notes})
    else:
        say("\n".join([*(f"Wrote {file}" for file in files), *notes]))
