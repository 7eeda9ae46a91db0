"""From what the user names on disk to a brief, and the files that go with it."""

import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from figloom.core.brief import Brief
from figloom.core.chart import ChartSpec
from figloom.core.errors import InputError
from figloom.core.frozen import frozen
from figloom.media import open_medium
from figloom.style.venues import print_width, unknown_style_notice

if TYPE_CHECKING:
    from figloom.sources.excerpt import Excerpt

THEME_FILE = "theme.json"
NAMED_FILE = re.compile(
    r"""["'](\w[^"'\n\\]{0,200}\.(?:png|jpe?g|webp|gif|tiff?|svg|pdf|py|json|csv))["']""",
    re.IGNORECASE,
)


@frozen
class Page:
    """Where the figure will be printed, as the user gave it."""

    venue: str | None = None
    width: str | None = None
    theme: str | None = None

    @property
    def files(self) -> dict[str, Path]:
        """A theme file is copied, so that the folder can be moved."""
        is_file = self.theme is not None and self.theme.lower().endswith(".json")
        return {THEME_FILE: Path(self.theme or "")} if is_file else {}

    def notices(self, excerpt: "Excerpt | None") -> list[str]:
        """That the width is a guess, where it is one, and what reading the paper may have lost."""
        style = excerpt.unknown_style if excerpt else None
        is_given = self.venue or (self.width or "page").strip().lower() not in ("page", "column")
        told = (unknown_style_notice(None if is_given else style), excerpt and excerpt.caveat)
        return [notice for notice in told if notice]

    def brief(self, excerpt: "Excerpt | None" = None, caption: str = "") -> Brief:
        venue = self.venue or (excerpt.venue if excerpt else None)
        print_width(venue, self.width)  # A slip is refused before anything is paid for.
        return Brief(
            source=excerpt.source if excerpt else "",
            abstract=excerpt.abstract if excerpt else "",
            intent=excerpt.intent if excerpt else caption,
            label=excerpt.label if excerpt else None,
            macros=excerpt.macros if excerpt else {},
            venue=venue,
            is_venue_read=bool(venue and not self.venue),
            width=self.width,
            theme=THEME_FILE if self.files else self.theme,
        )

    def plot_brief(self, caption: str, chart: ChartSpec | None, remedy: str) -> Brief:
        """`remedy` names the caption and the chart as this front end does."""
        if not caption.strip() and not chart:
            raise InputError("Nothing says what to plot.", remedy)
        return self.brief(caption=caption).model_copy(update={"chart": chart})


def files_named_in(description: str, folder: Path) -> dict[str, Path]:
    """The images, theme and tables that a description names and that lie in its folder."""
    from figloom.plotting.inputs import named_in

    named = {name: folder / name for name in NAMED_FILE.findall(description)}
    if not description.lstrip().startswith("{"):
        named |= named_in(description, folder)  # A script may also compute a name.
    elif '"panel"' in description:
        with suppress(InputError):  # Drawing it will say why.
            inner = open_medium("vector", folder, Brief()).named_files(description)
            named |= {name: folder / name for name in inner}
    return {
        name: path
        for name, path in named.items()
        if ".." not in Path(name).parts
        and not Path(name).is_absolute()
        and path.is_file()
        and path.resolve().is_relative_to(folder.resolve())
    }
