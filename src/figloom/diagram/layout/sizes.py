"""The least room that each block needs, and the sums that are made of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from figloom.core.geometry import Y
from figloom.diagram.layout.blocks import Block, Gap
from figloom.diagram.layout.measure import Sprite


@dataclass(slots=True)
class Sized:
    """Lists of two are indexed by axis, and lists of four by side.

    Only the stage that makes one changes it.
    """

    sprite: Sprite | None
    size: list[float]
    """Of its body."""
    margins: list[float]
    padding: list[float]
    gaps: list[list[Gap]]

    def extent(self, axis: int) -> float:
        return self.margins[axis] + self.size[axis] + self.margins[axis + 2]

    def all_gaps(self, axis: int) -> float:
        return sum(gap.least for gap in self.gaps[axis])

    @property
    def stretches(self) -> bool:
        return self.sprite is None or self.sprite.sketch.stretches


Sizes = Mapping[Block, Sized]


def shows(block: Block, sizes: Sizes) -> bool:
    """Whether a group has edges that can be seen: a frame, a title or padding."""
    return block.framed or any(sizes[block].padding)


def line_insets(table: Block, sizes: Sizes, axis: int) -> tuple[float, float]:
    """The room that the frames of a table's lines take before its slots and after them."""
    low, high = (
        max(sizes[line].margins[side] + sizes[line].padding[side] for line in table.children)
        for side in (axis, axis + 2)
    )
    return low, high


def insets(block: Block, sizes: Sizes, axis: int) -> tuple[float, float]:
    """From a group's edges to where its members may begin and end."""
    padding = sizes[block].padding
    is_across_lines = block.slots and axis != block.axis
    before, after = line_insets(block, sizes, axis) if is_across_lines else (0.0, 0.0)
    return padding[axis] + before, padding[axis + 2] + after


def flush_margins(blocks: Sequence[Block], sizes: Sizes, axis: int) -> tuple[float, float]:
    """Leaves that are set flush line up by their bodies, past the widest caption on that side."""
    leaves = [sizes[block] for block in blocks if not block.children]
    before, after = (
        max((leaf.margins[side] for leaf in leaves), default=0.0) for side in (axis, axis + 2)
    )
    return before, after


def abreast(blocks: Sequence[Block], sizes: Sizes, axis: int, align: str | None = None) -> float:
    """Leaves line up by their bodies, so the captions of one side add to those of the other."""
    widest = before = after = far = 0.0
    for block in blocks:
        sized = sizes[block]
        size, low, high = sized.size[axis], sized.margins[axis], sized.margins[axis + 2]
        widest = max(widest, low + size + high)
        if not block.children:
            before, after = max(before, size / 2 + low), max(after, size / 2 + high)
            far = max(far, size + (low if align == "end" else high))
    centred = max(widest, min(before + after, 1.5 * widest))
    if axis == Y and align is None:
        centred = max(centred, _matched([sizes[block] for block in blocks if block.framed]))
    if align not in ("start", "end"):
        return centred
    return max(centred, flush_margins(blocks, sizes, axis)[align == "end"] + far)


def _matched(panels: list[Sized]) -> float:
    """Panels side by side are equally high, so a caption under one needs room under all."""
    highest = max((panel.size[Y] for panel in panels), default=0.0)
    captions = [p.sprite.margins for p in panels if p.sprite and p.size[Y] > 0.6 * highest]
    return highest + sum(max((each[side] for each in captions), default=0.0) for side in (1, 3))
