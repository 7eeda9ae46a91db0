"""A layout as text, one entry to a line, so that it can be stored and merged."""

import zlib
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import field, replace
from typing import Annotated, TypeVar

from pydantic import Field, ValidationError

from figloom.core.frozen import frozen
from figloom.core.geometry import Rect
from figloom.core.values import Value
from figloom.diagram.layout.measure import NATURAL, Density
from figloom.diagram.scene.paths import around

HEADING = "figloom placement 1"
Length = Annotated[float, Field(ge=-50_000, le=50_000)]
Extent = Annotated[float, Field(ge=0, le=50_000)]
_Scale = Annotated[float, Field(ge=0, le=4)]
Share = Annotated[float, Field(ge=0.1, le=3)]
Sides = tuple[Length, Length, Length, Length]
"""Left, top, right and bottom."""
NO_SIDES = (0.0, 0.0, 0.0, 0.0)
_Entry = TypeVar("_Entry", bound=Value)


class Page(Value):
    settings: str
    """A digest of what the whole layout depends on, such as the print width."""
    width: Extent
    left: Length
    """From the edge of the page to where the layout begins."""
    height: Extent
    budget: Extent | None = None
    aspect: float | None = None
    faults: int = 0
    """How many collisions it has."""
    compact: bool = False
    spacing: Share = 1.0
    wrap: int = Field(0, ge=0, le=5)
    breadth: Extent = 0.0
    unwrap: bool = False
    flat: bool = False
    rise: Share = 1.0
    glyphs: Share = 1.0

    @property
    def density(self) -> Density:
        return Density(**self.model_dump(include=set(Density.__dataclass_fields__)))


class Seat(Value):
    """Where a node is, and how it was measured."""

    box: tuple[Length, Length, Extent, Extent]
    """Its centre and size, without any offset."""
    within: str = ""
    natural: tuple[Extent, Extent]
    margins: Sides = NO_SIDES
    padding: Sides = NO_SIDES
    cut: tuple[Extent, _Scale, Extent, Extent, Extent, Extent] = NATURAL
    form: tuple[str, str]
    """By axis, a digest of the fields that shape it."""
    order: str = ""
    """A digest of how a group's children are arranged."""

    @property
    def rect(self) -> Rect:
        return around(*self.box)


class Reserve(Value):
    """The room that arrows ask for beside a block or, in the first number, in a gap."""

    sides: Sides


class Bond(Value):
    """A rule that was in force."""

    same: str
    of: tuple[str, ...]


class Fold(Value):
    columns: int = Field(0, ge=0)
    lines: tuple[Annotated[int, Field(ge=1)], ...] = ()


@frozen
class Placement:
    page: Page
    seats: Mapping[str, Seat] = field(default_factory=dict)
    claims: Mapping[str, Reserve] = field(default_factory=dict)
    bonds: Mapping[str, Bond] = field(default_factory=dict)
    folds: Mapping[str, Fold] = field(default_factory=dict)
    routes: Mapping[str, str] = field(default_factory=dict)

    def emptied(self, groups: Collection[str]) -> "Placement":
        """These keep their own places, and what they hold is laid out as if it were new."""

        def is_inside(seat: Seat) -> bool:
            for _ in self.seats:
                if seat.within in groups or seat.within not in self.seats:
                    break
                seat = self.seats[seat.within]
            return seat.within in groups

        seats = {
            name: seat.model_copy(update={"order": ""}) if name in groups else seat
            for name, seat in self.seats.items()
            if not is_inside(seat)
        }
        return replace(self, seats=seats)

    def __str__(self) -> str:
        # Git takes changes to neighbouring lines for a conflict, so entries stand apart.
        return "\n\n".join(self._lines()) + "\n"

    def _lines(self) -> Iterator[str]:
        yield HEADING
        tables: dict[str, Mapping[str, Value]] = {
            "page": {"figure": self.page},
            "node": self.seats,
            "room": self.claims,
            "rule": self.bonds,
            "fold": self.folds,
        }
        for kind, entries in tables.items():
            for name in sorted(entries):
                yield f"{kind} {name} {entries[name].model_dump_json(exclude_defaults=True)}"
        yield from (f"edge {name} {self.routes[name]}" for name in sorted(self.routes))


def read_placement(text: str) -> Placement | None:
    """Lines that cannot be read, such as the markers of a merge, are passed over."""
    lines = text.splitlines()
    if HEADING not in lines[:1]:
        return None
    rows = defaultdict[str, list[list[str]]](list)
    for kind, *row in (line.split(" ", 2) for line in lines if line.count(" ") >= 2):
        rows[kind].append(row)

    def table(kind: str, model: type[_Entry]) -> dict[str, _Entry]:
        entries = {}
        for name, written in rows[kind]:
            with suppress(ValidationError):
                entries[name] = model.model_validate_json(written)
        return entries

    if not (page := table("page", Page).get("figure")):
        return None
    seats, claims, routes = table("node", Seat), table("room", Reserve), dict(rows["edge"])
    return Placement(page, seats, claims, table("rule", Bond), table("fold", Fold), routes)


def digest(*values: object) -> str:
    return f"{zlib.crc32(repr(values).encode()):08x}"
