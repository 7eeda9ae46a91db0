"""A theme, as Matplotlib settings at print size."""

from pathlib import Path

from figloom.core.colors import COLOR_NAMES, HUES, WHITE, mix
from figloom.core.frozen import frozen
from figloom.plotting.overrides import Settings
from figloom.style.theme import Theme, load_theme
from figloom.style.venues import INCH, Venue, find_venue, print_width

FALLBACK_FONTS = (
    *("DejaVu Sans", "Noto Sans CJK SC", "Noto Sans CJK JP", "Noto Sans SC", "PingFang SC"),
    *("Hiragino Sans", "Microsoft YaHei", "Malgun Gothic", "WenQuanYi Zen Hei"),
)
GREY_CYCLE = {
    "color": ("#585858", "#b0b0b0", "#848484", "#262626", "#c8c8c8", "#6e6e6e"),
    "linestyle": ("-", "--", "-.", ":", "--", "-"),
}
"""How series differ in a greyscale theme, whose own hues are too close for that."""


@frozen
class Style:
    theme: Theme
    width: float
    """In inches."""
    min_type_size: float
    venue: Venue

    @classmethod
    def of(cls, settings: Settings, folder: Path) -> "Style":
        theme = load_theme(settings.theme, folder, settings.venue)
        width = round(print_width(settings.venue, settings.width) / INCH, 4)
        venue = find_venue(settings.venue)
        least = settings.min_type_size or max(theme.type_size - 1, venue.min_type_size)
        return cls(theme, width, least, venue)

    @property
    def venue_overrides(self) -> dict[str, float]:
        """Of the figure. They also raise type whose size the script sets itself."""
        is_binding = self.venue.min_type_size >= self.min_type_size
        return {"min_type_size": self.min_type_size} if is_binding else {}

    @property
    def palette(self) -> dict[str, str]:
        """The hues come first, as they are the colour cycle."""
        names = sorted(COLOR_NAMES, key=lambda name: name not in HUES)
        return {name: self.theme.color(name) for name in names}

    def parameters(self) -> dict[str, object]:
        small, ink = self.min_type_size, self.theme.ink
        line = mix(ink, WHITE, 0.25)
        ticks = {"labelsize": small, "color": line, "labelcolor": ink, "major.pad": 2.5}
        ticks |= {"major.size": 2.5, "major.width": 0.6, "minor.size": 1.5, "minor.width": 0.4}
        return {
            "figure.constrained_layout.use": True,
            "figure.titlesize": small + 1.5,
            "figure.titleweight": "bold",
            "figure.labelsize": small + 1,
            "font.size": small + 1,
            "text.color": ink,
            "text.hinting": "none",
            "axes.titlesize": small + 1.5,
            "axes.titleweight": "bold",
            "axes.labelcolor": ink,
            "axes.labelpad": 2.5,
            "axes.edgecolor": line,
            "axes.linewidth": 0.6,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.axisbelow": True,
            "grid.color": mix(ink, WHITE, 0.88),
            "grid.linewidth": 0.5,
            **{f"{axis}tick.{name}": value for axis in "xy" for name, value in ticks.items()},
            "ytick.alignment": "center",  # The default sets these fonts' digits below the tick.
            "lines.linewidth": 1.3,
            "lines.markersize": 3.5,
            "patch.linewidth": 0.6,
            "hatch.linewidth": 0.5,
            "legend.fontsize": small + 0.5,
            "legend.title_fontsize": small + 0.5,
            "legend.frameon": False,
            "legend.handlelength": 1.5,
            "legend.handletextpad": 0.5,
            "legend.columnspacing": 1.3,
            "image.cmap": "Greys" if self.theme.greyscale else "viridis",
            "savefig.dpi": 300,
            "pdf.fonttype": 42,
            "svg.fonttype": "none",
        }
