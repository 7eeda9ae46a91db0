"""One picture as a paper prints it, and what is wrong with it there."""

import math
import re
import shlex
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import reduce
from pathlib import Path

from figloom.core.drawing import PRINT_DPI
from figloom.core.facts import Problem
from figloom.core.frozen import frozen
from figloom.core.geometry import Rect
from figloom.core.words import abridged
from figloom.sources.graphics import Graphic
from figloom.sources.latex.inclusions import Inclusion
from figloom.sources.latex.lengths import UNKNOWN, length
from figloom.sources.latex.sizing import Printed
from figloom.style.venues import INCH, Venue

LEAST_TYPE = 6.0
"""In points, where the venue sets no least size."""
BLURRED_DPI = 150
_SLACK = 0.02
"""The share by which a size may miss its mark, as TeX's points are not quite PostScript's."""
_FONT_FAULTS = {
    "type3": (
        "Type 3 fonts",
        'In Matplotlib, set rcParams["pdf.fonttype"] = 42. Otherwise outline them: '
        "gs -o new.pdf -sDEVICE=pdfwrite -dNoOutputFonts old.pdf",
    ),
    "unembedded": (
        "fonts that are not embedded",
        "Embed them: gs -o new.pdf -sDEVICE=pdfwrite -dPDFSETTINGS=/prepress old.pdf",
    ),
}


def inches(points: float) -> str:
    return f"{points / INCH:.2f}in"


@frozen
class Placed:
    """Under the narrowest and the widest guess at what is not known. A fault holds under both."""

    path: str
    graphic: Graphic
    """Without what is clipped away."""
    inclusions: tuple[Inclusion, Inclusion]
    printed: tuple[Printed, Printed]
    venue: Venue
    folder: Path | None
    """Of the figure that it shows."""
    sizes: Counter[float]
    """How many characters it has at each natural size, scripts apart."""

    @property
    def largest(self) -> Printed:
        return max(self.printed, key=lambda each: each.scale)

    @property
    def is_determined(self) -> bool:
        fits = {
            box.width > place.box + 0.5
            for box, place in zip(self.printed, self.inclusions, strict=True)
        }
        return math.isclose(*(each.scale for each in self.printed), rel_tol=0.01) and len(fits) == 1

    def problems(self) -> Iterator[Problem]:
        for each in (*self._type(), *self._bitmaps(), *self._fonts(), *self._width()):
            yield each.about(self.path)

    def _type(self) -> Iterator[Problem]:
        least, scale = self.venue.min_type_size or LEAST_TYPE, self.largest.scale
        small = {size: n for size, n in self.sizes.items() if size * scale < least * (1 - _SLACK)}
        if not small:
            return
        texts = (w.text.strip() for w in self.graphic.words if round(w.size, 1) == min(small))
        example = max((text for text in texts if text.isprintable()), key=len, default="")
        share = sum(small.values()) / self.sizes.total()
        bound = "" if self.is_determined else "no more than "
        rule = f"{self.venue.name} asks for" if self.venue.min_type_size else "a reader needs"
        message = (
            f"type prints at {bound}{min(small) * scale:.1f} pt"
            + f' ("{example[:30]}")' * (len(example) > 1)
            + f", and {max(share, 0.01):.0%} of it is under the {least:g} pt that {rule}. "
            f"It is included at {scale:.0%} of its size. "
        )
        remedy = f"Set its type to {math.ceil(least / scale)} pt or more"
        remedy += f", or draw it {inches(self.largest.width)} wide." if scale < 0.95 else "."
        if self.folder and scale < 0.99:
            remedy = self._redrawing(self.largest.width)
        elif self.folder:
            remedy = f"Run: {self._command(f'make all text at least {least:g} pt')}"
        yield Problem.error("small_type", message + remedy)

    def _bitmaps(self) -> Iterator[Problem]:
        scale = min(each.scale for each in self.printed)
        # One that prints smaller than a letter is a marker or a shadow.
        seen = [b for b in self.graphic.bitmaps if min(b.box.width, b.box.height) * scale > 12]
        dpi = min((each.dpi / scale for each in seen), default=math.inf)
        if dpi < PRINT_DPI * (1 - _SLACK):
            what = "it" if self.graphic.kind == "bitmap" else "a bitmap in it"
            message = (
                f"{what} prints at {dpi:.0f} dpi, and print needs {PRINT_DPI}. Export it with "
                f"{PRINT_DPI / dpi:.1f} times as many pixels across"
                f"{', or as a PDF if it is a drawing' * (what == 'it')}."
            )
            make = Problem.error if dpi < BLURRED_DPI else Problem.warning
            yield make("low_resolution", message)

    def _fonts(self) -> Iterator[Problem]:
        for fault, (told, remedy) in _FONT_FAULTS.items():
            if names := {
                each.font or "unnamed" for each in self.graphic.words if each.fault == fault
            }:
                message = f"it has {told} ({abridged(sorted(names), 4)}), which publishers refuse."
                yield Problem.error(f"{fault}_font", f"{message} {remedy}")

    def _width(self) -> Iterator[Problem]:
        pairs = [*zip(self.printed, self.inclusions, strict=True)]
        for room, make in (("column", Problem.error), ("box", Problem.warning)):
            if all(box.width > getattr(place, room) + 0.5 for box, place in pairs):
                width, most = pairs[1][0].width, getattr(pairs[1][1], room)
                remedy = (
                    self._redrawing(most) if self.folder else r"Include it with width=\linewidth."
                )
                message = f"it is {inches(width)} wide in {pairs[1][1].within}, and its {room} is"
                yield make("too_wide", f"{message} {inches(most)}. {remedy}")
                return

    def _redrawing(self, width: float) -> str:
        is_column = abs(width - self.venue.column) < 1 < self.venue.page - width
        wish = (
            "make it one column wide" if is_column else f"set the width to {inches(width - 0.36)}"
        )
        spans = is_column and abs(self.graphic.box.width - self.venue.page) < 1
        return f"{'Put it in a figure*, or run' if spans else 'Run'}: {self._command(wish)}"

    def _command(self, wish: str) -> str:
        return shlex.join(["figloom", "refine", str(self.folder), wish])


def placed(
    path: str,
    graphic: Graphic,
    pair: tuple[Inclusion, Inclusion],
    venue: Venue,
    folder: Path | None,
) -> Placed:
    options = pair[0].options
    shown = _viewport(graphic.box, options)
    if options.get("clip", "false") != "false" and not math.isnan(shown.width + shown.height):
        words = [each for each in graphic.words if each.box.overlaps(shown)]
        bitmaps = [each for each in graphic.bitmaps if each.box.overlaps(shown)]
        graphic = replace(graphic, words=words, bitmaps=bitmaps)
    natural = Printed(*(side if side > 0 else UNKNOWN for side in (shown.width, shown.height)))
    narrow, wide = (reduce(lambda box, step: step(box), each.steps, natural) for each in pair)
    if not narrow.scale * wide.scale > 0:
        narrow = wide = Printed(UNKNOWN, UNKNOWN, UNKNOWN)
    sizes: Counter[float] = Counter()
    for each in graphic.words:
        if not each.is_script and each.box.overlaps(graphic.box) and re.search(r"\w|^$", each.text):
            sizes[round(each.size, 1)] += len(each.text.strip()) or 1
    return Placed(path, graphic, pair, (narrow, wide), venue, folder, sizes)


def _viewport(whole: Rect, options: Mapping[str, str]) -> Rect:
    key = next((key for key in ("trim", "viewport", "bb") if key in options), None)
    if not key:
        return whole
    own = {r"\width": whole.width, r"\height": whole.height}
    sides = [length(each, own, 1) for each in re.findall(r"\{[^{}]*\}|\S+", options[key])]
    left, low, right, high = sides if len(sides) == 4 else [UNKNOWN] * 4
    if key == "trim":
        return Rect(whole.left + left, whole.top + low, whole.right - right, whole.bottom - high)
    return Rect(left, low, right, high)
