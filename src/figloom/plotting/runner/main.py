"""Confines itself, runs the script, and writes the pictures and a report into the same folder."""

import json
import logging
import os
import re
import runpy
import sys
import traceback
import warnings
from contextlib import ExitStack
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from types import ModuleType

import matplotlib as mpl
import matplotlib.backends.backend_agg
import matplotlib.backends.backend_pdf
import matplotlib.backends.backend_svg
import matplotlib.pyplot as plt
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from . import sandbox
from .checks import check
from .figures import Figures, Unusable, outline_pdf_text, substitute, watch
from .marks import keep_bins, read_series
from .messages import JOB_FILE, REPORT_FILE, SCRIPT_FILE, STYLE_MODULE, Fit, Job, Report, Series
from .panel import suit
from .parts import Drawn, Part, name_parts
from .restyle import apply_overrides
from .survey import artists_in, survey

_MOST_PIXELS = 50_000_000
_METADATA: dict[str, dict[str, str | None]] = {
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
    "svg": {"Date": None, "Creator": None, "Format": None, "Type": None},
    "png": {"Software": None},
}
_save = Figure.savefig


class _Log(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.lines.append(record.getMessage())


def main(libraries: list[str]) -> None:
    given = json.loads(Path(JOB_FILE).read_bytes())
    job = Job(**given | {"fit": given["fit"] and Fit(**given["fit"])})
    for font in job.fonts:
        font_manager.fontManager.addfont(font)
    sandbox.limit(job.seconds, job.memory)
    if job.confined:
        fonts = {font.fname for font in font_manager.fontManager.ttflist}
        outputs = [REPORT_FILE, *(f"figure.{suffix}" for suffix in job.formats)]
        sandbox.confine(map(Path, [".", *libraries, *fonts]), map(Path, outputs))
    Path(REPORT_FILE).write_text(json.dumps(report_on(job), default=as_json), encoding="ascii")
    # Neither the script's threads nor its exit handlers get another turn.
    os._exit(0)


def report_on(job: Job) -> Report:
    log = _Log()
    logging.getLogger("matplotlib").addHandler(log)
    with warnings.catch_warnings(record=True, action="default") as caught, ExitStack() as stack:
        try:
            report = _draw(job, stack)
        except BaseException as error:
            report = Report(failure=_explain(error))
    said = "\n".join([*log.lines, *(str(warning.message) for warning in caught or [])])
    codes = [int(code) for code in re.findall(r"Glyph (\d+) .*missing from", said)]
    codes += [int(code, 16) for code in re.findall(r"not have a glyph .*\[U\+(\w+)\]", said)]
    report.missing_glyphs = "".join(dict.fromkeys(map(chr, codes)))
    return report


def as_json(value: object) -> object:
    return value.item() if isinstance(value, np.generic) else vars(value)


def _draw(job: Job, stack: ExitStack) -> Report:
    figure, boxes, palette = _run_script(job, stack)
    figure.set_dpi(job.dpi)
    # Values are read first, while series and ticks still have the names that the script gave them.
    series = read_series(name_parts(figure), boxes)
    _require_data(series)
    parts = apply_overrides(figure, job.overrides, palette)
    if figure.bbox.width * figure.bbox.height > _MOST_PIXELS:
        raise Unusable(f"The picture would be over the limit of {_MOST_PIXELS:,} pixels.")
    # A legend that is drawn apart is still the plot's own, and is told as it was.
    is_apart = bool(job.fit and job.fit.legend_width)
    apart = survey(figure, {k: p for k, p in parts.items() if p.kind == "legend" and is_apart}, [])
    told = {each.id: replace(each, box=None) for each in apart}
    fitted = suit(figure, parts, job.fit, job.overrides, stack) if job.fit else None
    _mark_with_ids(parts)
    texts = _render(figure, job, stack)
    return Report(
        elements=[told.get(each.id, each) for each in survey(figure, parts, texts)],
        findings=check(figure, parts, texts, job.min_type_size),
        series=series,
        fitted=fitted,
        unused_overrides=[key for key in job.overrides if key not in parts],
    )


def _run_script(job: Job, stack: ExitStack) -> tuple[Figure, list[Drawn], dict[str, str]]:
    boxes: list[Drawn] = []
    watch(stack, Axes, "bxp", lambda axes, drawn: boxes.append(drawn))
    watch(stack, Axes, "hist", keep_bins)
    # An ordinary script makes a folder, saves into it and shows the figure. Here none of it acts.
    for owner, name in ((Figure, "savefig"), (plt, "show"), (Figure, "show"), (os, "mkdir")):
        substitute(stack, owner, name, _ignore)
    substitute(stack, plt, "savefig", lambda *arguments, **options: plt.gcf().savefig(""))
    figures = Figures(stack)
    np.random.seed(0)
    path = str(Path(SCRIPT_FILE).absolute())
    style = sys.modules[STYLE_MODULE] = ModuleType(STYLE_MODULE)
    vars(style).update(__file__=path, save_plot=_ignore, OVERRIDES=deepcopy(job.overrides))
    exec(job.settings_code, vars(style))
    palette = dict(style.COLORS)
    runpy.run_path(path, vars(style), run_name="__main__")
    return figures.at_width(job.width), boxes, palette


def _ignore(*arguments: object, **options: object) -> None:
    pass


def _require_data(series: list[Series]) -> None:
    if not any(one.form == "other" or any(m.values for m in one.marks) for one in series):
        raise Unusable("The figure shows no data. Check the column names and filters.")


def _mark_with_ids(parts: dict[str, Part]) -> None:
    """An id may be used once in an SVG, so the pieces are numbered here and gathered later."""
    for key, part in parts.items():
        for number, artist in enumerate(artists_in(part)):
            artist.set_gid(f"{key}--{number}")


def _render(figure: Figure, job: Job, stack: ExitStack) -> list[Text]:
    """Save every format with one layout, and give the texts that were really drawn."""
    mpl.rcParams["savefig.bbox"] = None
    mpl.rcParams["savefig.transparent"] = job.transparent
    mpl.rcParams["pdf.fonttype"] = 42
    mpl.rcParams["svg.fonttype"] = "path" if job.outline_text else "none"
    mpl.rcParams["svg.hashsalt"] = "figloom"
    mpl.rcParams["svg.image_inline"] = True
    if engine := figure.get_layout_engine():
        # The second pass makes room for the ticks that the first one brought about.
        engine.execute(figure)
        engine.execute(figure)
    # With any engine, even "none", each format would be drawn twice.
    mpl.rcParams["figure.constrained_layout.use"] = mpl.rcParams["figure.autolayout"] = False
    figure.set_layout_engine(None)
    drawn: dict[Text, None] = {}
    if job.outline_pdf:
        outline_pdf_text(stack)
    watch(stack, Text, "draw", lambda text, _: drawn.setdefault(text))
    # The bitmap comes last, so that what is measured afterwards is in its pixels.
    for suffix in (suffix for suffix in ("svg", "pdf", "png") if suffix in job.formats):
        _save(figure, f"figure.{suffix}", dpi=job.dpi, metadata=_METADATA[suffix])
    if job.fit:
        figure.draw_without_rendering()
    return [text for text in drawn if text.get_visible() and text.get_text().strip()]


def _explain(error: BaseException) -> str:
    if isinstance(error, Unusable):
        return str(error)
    if isinstance(error, MemoryError):
        return "The script ran out of memory."
    if isinstance(error, SystemExit):
        return "The script exits before its figure can be saved. Remove the call that exits."
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename).name == SCRIPT_FILE][-2:]
    lines = [f"{SCRIPT_FILE}, line {frame.lineno}: {frame.line}" for frame in own]
    if not own and isinstance(error, ValueError):
        return str(error).strip()
    lines.append("".join(traceback.format_exception_only(error)).strip())
    if isinstance(error, PermissionError):
        lines.append("A script may only read its own files: no other file, network or program.")
    if isinstance(error, FileNotFoundError):
        lines.append("A script may read the files that it names in its folder, or below it.")
    if isinstance(error, ImportError):
        lines.append("Use only Matplotlib, pandas, NumPy and the standard library.")
    return "\n".join(lines)
