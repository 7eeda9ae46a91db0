"""Where every node is drawn, as routing, drawing and the checks see it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

from figloom.core.frozen import frozen
from figloom.core.geometry import Pair, Rect
from figloom.diagram.layout.measure import Density, MeasuringContext, Sprite
from figloom.diagram.layout.solving import Solution
from figloom.diagram.layout.wiring import Wiring
from figloom.diagram.spec.document import Document, split_reference


@frozen
class Layout:
    solution: Solution
    floats: tuple[Solution, ...]
    """Each floating node's own tree."""
    sprites: Mapping[str, Sprite]
    rects: Mapping[str, Rect]
    """The body of each node."""
    wiring: Wiring

    @property
    def document(self) -> Document:
        return self.solution.contexts.document

    @cached_property
    def context(self) -> MeasuringContext:
        return self.solution.contexts.at(self.density)

    @property
    def density(self) -> Density:
        return self.solution.density

    @property
    def width(self) -> float:
        """More than was asked for, if the figure does not fit."""
        return self.solution.width

    @property
    def reflowed(self) -> tuple[str, ...]:
        """The rows and grids that had to be broken into more lines."""
        return tuple(dict.fromkeys(name.partition("/")[0] for name in self.solution.tree.breaks))

    def rect_of(self, reference: str) -> Rect:
        """The body of a node, or one of its parts."""
        name, part = split_reference(reference)
        rect = self.rects[name]
        return self.sprites[name].parts[part].moved(rect[:2]) if part else rect

    def outer_rect(self, reference: str) -> Rect:
        """With any captions and badge."""
        rect, beside = self.rect_of(reference), self.obstacles.get(reference)
        return Rect.around([rect, *beside]) if beside else rect

    @cached_property
    def obstacles(self) -> dict[str, list[Rect]]:
        """By node, what arrows must avoid apart from its body."""
        return {name: self.sprites[name].obstacles(rect) for name, rect in self.rects.items()}

    def moved(self, by: Pair) -> "Layout":
        return replace(self, rects={name: rect.moved(by) for name, rect in self.rects.items()})
