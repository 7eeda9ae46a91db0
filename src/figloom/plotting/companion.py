"""The module that plot.py imports, so that it runs with only Matplotlib, pandas and its data.

figloom writes it beside the script and never reads it back.
"""

import ast
import re
import textwrap
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from figloom.core.colors import HUES
from figloom.plotting.script import as_python
from figloom.plotting.style import FALLBACK_FONTS, GREY_CYCLE, Style
from figloom.plotting.syntax import syntax_tree

_ABOUT = '"""The style of plot.py, and the code that applies its OVERRIDES. figloom writes this."""'
_SAVING = '''
def save_plot(overrides):
    """Apply the overrides, and write plot.pdf, plot.svg and plot.png."""
    figure = FIGURES.at_width(WIDTH)
    settings = VENUE_RULES | overrides.get("figure", {})
    apply_overrides(figure, overrides | {"figure": settings}, COLORS)
    for suffix in ("pdf", "svg", "png"):
        figure.savefig(HERE / f"plot.{suffix}")


PATCHES = ExitStack()
FIGURES = Figures(PATCHES)
'''


def companion(style: Style) -> str:
    outlining = "outline_pdf_text(PATCHES)\n" * style.venue.outlined
    rules = f"VENUE_RULES = {as_python(style.venue_overrides)}"
    return f"{_ABOUT}\n\n{settings_code(style)}\n{rules}\n\n{_runner_code()}\n{_SAVING}{outlining}"


def settings_code(style: Style) -> str:
    """What runs before the script, on its own and in the confined process alike."""
    cycle = f"color=[*COLORS.values()][:{len(HUES)}]"
    if style.theme.greyscale:
        cycle = f"**{_wrapped(GREY_CYCLE)}"
    return "\n".join(
        [
            "from pathlib import Path\n",
            "import matplotlib.pyplot as plt",
            "from matplotlib.font_manager import get_font_names\n",
            "HERE = Path(__file__).parent",
            f"WIDTH = {style.width}  # Inches in print.",
            f"COLORS = {_wrapped(style.palette)}",
            f"FONTS = {_wrapped([style.theme.font_family, *FALLBACK_FONTS])}",
            "FONTS = [name for name in FONTS if name in get_font_names()]",
            f"plt.rcParams.update({_wrapped(style.parameters())})",
            'plt.rc("font", family=FONTS)',
            'plt.rc("figure", figsize=(WIDTH, WIDTH * 0.55))',
            f'plt.rc("axes", prop_cycle=plt.cycler({cycle}))',
            'plt.rc("mathtext", fontset="custom", cal="cmsy10", fallback="stixsans",',
            '       rm=FONTS[0], sf=FONTS[0], it=f"{FONTS[0]}:italic", bf=f"{FONTS[0]}:bold")',
        ]
    )


def _wrapped(value: Mapping[str, object] | list[str]) -> str:
    text = as_python(value)
    # Only the space after a comma may become a line break.
    glued = re.sub(r"(?<!,) ", "\0", text[1:-1])
    lines = textwrap.wrap(glued, 94, break_on_hyphens=False, break_long_words=False)
    return "\n    ".join([text[0], *lines]).replace("\0", " ") + f",\n{text[-1]}"


@cache
def _runner_code() -> str:
    """The very code that finds and edits the figure in the confined process."""
    runner = Path(__file__).parent / "runner"
    imports, definitions = [], []
    for name in ("parts.py", "words.py", "naming.py", "legend.py", "restyle.py", "figures.py"):
        source = (runner / name).read_text(encoding="utf-8")
        found = [n for n in syntax_tree(source).body if isinstance(n, ast.Import | ast.ImportFrom)]
        imports += [ast.unparse(node) for node in found if not getattr(node, "level", 0)]
        definitions.append("\n".join(source.split("\n")[found[-1].end_lineno :]).strip())
    return "\n".join(dict.fromkeys(imports)) + "\n\n" + "\n\n\n".join(definitions) + "\n"
