"""How wide a figure is printed, and what else a venue asks of it."""

import re
from collections.abc import Mapping

from figloom.core.errors import InputError
from figloom.core.frozen import frozen

INCH = 72.0
"""In points."""
MILLIMETRE = INCH / 25.4

_TEX_POINT = INCH / 72.27

_UNITS = {
    "pt": 1.0,
    "in": INCH,
    "inch": INCH,
    "inches": INCH,
    "mm": MILLIMETRE,
    "cm": 10 * MILLIMETRE,
}
_LENGTH = re.compile(rf"(\d+(?:\.\d*)?|\.\d+)\s*({'|'.join(_UNITS)})")
_YEAR = re.compile(r"[\s'_-]*(20)?\d\d$")
_NARROWEST, _WIDEST = 1 * INCH, 60 * INCH


@frozen
class Venue:
    """Widths in points. Where the text runs in one column, the two are the same."""

    name: str
    column: float
    page: float
    min_type_size: float = 0
    max_height: float | None = None
    outlined: bool = False
    """Its PDFs may hold no Identity-H font, so text is drawn as outlines."""
    asks_for_arial: bool = False
    """Or for Helvetica, which has the same widths."""
    panel_letters: str = ""

    @property
    def rules(self) -> str:
        """For whoever writes a description."""
        rules = [
            self.min_type_size and f"no type under {self.min_type_size:g} pt",
            self.max_height and f"a height of at most {self.max_height:.0f} pt",
            self.panel_letters and f"panel letters {self.panel_letters}",
        ]
        asked = "; ".join(rule for rule in rules if isinstance(rule, str) and rule)
        return f"{self.name} asks for {asked}." if asked else ""


def _measured(name: str, page: float, column: float | None = None) -> Venue:
    r"""From \textwidth and \columnwidth as TeX reports them."""
    return Venue(name, (column or page) * _TEX_POINT, page * _TEX_POINT)


# docs/layout.md gives the source of each row.
VENUES: Mapping[str, Venue] = {
    venue.name.lower(): venue
    for venue in (
        Venue("NeurIPS", 5.5 * INCH, 5.5 * INCH),
        Venue("ICLR", 5.5 * INCH, 5.5 * INCH),
        Venue("COLM", 5.5 * INCH, 5.5 * INCH),
        Venue("ICML", 3.25 * INCH, 6.75 * INCH),
        Venue("AISTATS", 3.25 * INCH, 6.75 * INCH),
        Venue("AAAI", 3.3125 * INCH, 7 * INCH, min_type_size=9, outlined=True),
        Venue("IJCAI", 3.375 * INCH, 7 * INCH),
        Venue("TMLR", 6.5 * INCH, 6.5 * INCH),
        Venue("JMLR", 6 * INCH, 6 * INCH),
        Venue("ACL", 77 * MILLIMETRE, 160 * MILLIMETRE),
        Venue("CVPR", 3.28125 * INCH, 6.875 * INCH),
        Venue("ECCV", 122 * MILLIMETRE, 122 * MILLIMETRE, min_type_size=6),
        Venue("LNCS", 122 * MILLIMETRE, 122 * MILLIMETRE),
        Venue("USENIX", 3.335 * INCH, 7 * INCH),
        Venue("ICASSP", 86 * MILLIMETRE, 178 * MILLIMETRE, min_type_size=9),
        _measured("ACM", 505.89, 240.94),
        _measured("ACM-TOG", 510.29, 243.14),
        _measured("ACM-small", 395.82),
        _measured("ACM-large", 452.29),
        _measured("ACM-manuscript", 430),
        _measured("IEEE", 516, 252),
        Venue("IEEE-compsoc", 3.375 * INCH, 7 * INCH),
        Venue("IEEE-conf", 3.4 * INCH, 7 * INCH),
        Venue("IEEE-Access", 85.29 * MILLIMETRE, 177.53 * MILLIMETRE),
        Venue(
            "Nature",
            89 * MILLIMETRE,
            183 * MILLIMETRE,
            min_type_size=5,
            max_height=170 * MILLIMETRE,
            asks_for_arial=True,
            panel_letters="in bold, upright lower case without brackets (a, b, c)",
        ),
        _measured("SciRep", 500.48),
        _measured("Springer", 372),
        Venue("Springer-iicol", 76 * MILLIMETRE, 160 * MILLIMETRE),
        _measured("Elsevier", 522, 252),
        _measured("Elsevier-3p", 468, 222),
        _measured("Elsevier-1p", 384),
        _measured("Elsevier-preprint", 345),
        _measured("Elsevier-CAS", 494.5, 238.25),
        _measured("APS", 510, 246),
        _measured("APS-preprint", 468),
        _measured("MNRAS", 508, 244),
    )
}
_SAME_STYLE = {
    **dict.fromkeys(("naacl", "eacl", "emnlp", "coling"), "acl"),
    **dict.fromkeys(("iccv", "wacv"), "cvpr"),
    "acmart": "acm",
    "sigconf": "acm",
    "llncs": "lncs",
    "scientific-reports": "scirep",
}
_NO_VENUE = Venue("", 3.25 * INCH, 5.5 * INCH)


def print_width(venue: str | None, width: str | None) -> float:
    """The width in points of `column`, `page` (the default), or a length such as `85mm`."""
    preset = find_venue(venue)
    wanted = (width or "page").strip().lower()
    if wanted == "page":
        return preset.page
    if wanted == "column":
        return preset.column
    length = _LENGTH.fullmatch(wanted)
    if not length:
        raise InputError(
            f'"{width}" is not a width.',
            "Use column, page, or a length with its unit, such as 85mm, 8.5cm, 3.25in or 240pt.",
        )
    points = float(length[1]) * _UNITS[length[2]]
    if not _NARROWEST <= points <= _WIDEST:
        raise InputError(
            f"A figure cannot be {width} wide.",
            f"Use a width from {_NARROWEST / INCH:g}in to {_WIDEST / INCH:g}in.",
        )
    return points


def unknown_style_notice(style: str | None) -> str:
    if not style:
        return ""
    return (
        f'The LaTeX style "{style}" is not known, so a page is taken to be '
        f"{_NO_VENUE.page / INCH:g}in wide. Give --venue or --width if it is not."
    )


def find_venue(name: str | None) -> Venue:
    """By its name, or by the widths of its column and its page, as in `84mm/174mm`."""
    if not name:
        return _NO_VENUE
    key = re.sub(r"[\s_]+", "-", _YEAR.sub("", name.strip().lower()))
    if venue := VENUES.get(_SAME_STYLE.get(key, key)):
        return venue
    if all(map(_LENGTH.fullmatch, lengths := key.split("/", 1))):
        return Venue(key, print_width(None, lengths[0]), print_width(None, lengths[-1]))
    known = ", ".join(venue.name for venue in VENUES.values())
    raise InputError(
        f'There is no venue called "{name}".',
        f"Use one of {known}, or set the width, as in --width 85mm.",
    )
