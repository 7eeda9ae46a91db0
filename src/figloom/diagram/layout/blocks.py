"""The tree that layout works on, in which every group has become rows and columns."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from figloom.core.frozen import frozen
from figloom.core.geometry import X
from figloom.diagram.spec.document import Group, Node

Interval = tuple[float, float]
"""Where something begins and ends on one axis."""


@dataclass(frozen=True, eq=False)
class Block:
    node: Node | None
    """None for a row or column that the engine made."""
    owner: Group | None = None
    """The group whose gap and alignment its children take."""
    axis: int = X
    children: list["Block"] = field(default_factory=list)
    slots: list["Block"] = field(default_factory=list)
    """In a grid or lanes, the children's children as they line up on the other axis."""
    framed: bool = False
    is_slot: bool = False
    """A view of cells that keep their own parents."""
    parent: "Block | None" = field(default=None, init=False, repr=False)
    index: int = field(default=0, init=False)

    def __post_init__(self) -> None:
        for index, child in enumerate(() if self.is_slot else self.children):
            object.__setattr__(child, "parent", self)
            object.__setattr__(child, "index", index)

    @property
    def name(self) -> str:
        """Its node's id, or the way to it from the node that it lies in."""
        if self.node or not self.parent:
            return self.node.id if self.node else ""
        return f"{self.parent.name}/{self.index}"

    def span(self, axis: int) -> float | str | None:
        """The width or height that its author asked for."""
        return (self.node.height if axis else self.node.width) if self.node else None

    @property
    def is_divider(self) -> bool:
        """It is stretched across its group unasked."""
        return self.node is not None and self.node.kind == "divider"

    @property
    def align(self) -> str | None:
        return self.owner.align if self.owner else None

    @property
    def gap(self) -> float | str:
        return self.owner.gap if self.owner else "normal"

    @property
    def table(self) -> "Block | None":
        """The grid or lanes of which it is a line."""
        return self.parent if self.parent and self.parent.slots else None

    def slot_number(self, cell: "Block") -> int:
        return next(number for number, slot in enumerate(self.slots) if cell in slot.children)

    def is_tight(self, axis: int) -> bool:
        """Whether its author forbade it to grow."""
        return self.span(axis) not in (None, "fill")

    def members(self, axis: int) -> list["Block"]:
        return self.slots if self.slots and axis != self.axis else self.children

    def runs_along(self, axis: int) -> bool:
        """Whether its members follow one another on an axis, as against standing abreast."""
        return axis == self.axis or bool(self.slots)

    def walk(self) -> Iterator["Block"]:
        waiting = [self]
        while waiting:
            yield (block := waiting.pop())
            waiting += reversed(block.children)

    def lineage(self) -> list["Block"]:
        """From the root down to this block."""
        blocks = [block := self]
        while block.parent:
            blocks.append(block := block.parent)
        return blocks[::-1]


@frozen
class Gap:
    """Between the bodies of two neighbours."""

    least: float
    give: float
    """How much more it will take, when there is room to fill."""
    wired: bool = False
