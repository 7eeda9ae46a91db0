"""What every kind of leaf provides."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from math import inf
from typing import ClassVar

from figloom.core.facts import Scalar
from figloom.core.geometry import Side
from figloom.diagram.drawing.pen import Pen, Sketch
from figloom.diagram.fields import BaseNode, Cell, Styled

LONGEST_LINE = 190.0
_SCALES = (0.2, 30.0)
_HALVINGS = 12
_SHARED = {"kind", *BaseNode.model_fields}


class Leaf(BaseNode):
    """A kind of element. Its docstring is its entry in the guide that models are given."""

    has_main_words: ClassVar[bool] = False
    holds_label: ClassVar[bool] = False
    """Whether its sketch shows the label. If not, the label becomes a caption."""
    is_ragged: ClassVar[bool] = False
    """Whether its shapes leave much of its box empty, so that arrows must reach in to them."""

    scales: ClassVar[bool] = False
    """Whether layout may draw it larger or smaller unasked, to suit the room."""
    is_offered: ClassVar[bool] = True
    """Whether models are told of it when the figure does not have one."""

    @property
    def turns_captions(self) -> bool:
        """Whether captions at its sides read upwards, as the heading of a row of photos does."""
        return False

    def is_bold(self, otherwise: bool) -> bool:
        return otherwise if self.bold is None else self.bold

    def sketch(self, pen: Pen, max_width: float | None) -> Sketch:
        raise NotImplementedError

    def sketch_at(self, pen: Pen, max_width: float | None, width: float, height: float) -> Sketch:
        """At a given size, of which one side may be 0 for any. Its words may make it larger.

        Words are wrapped to the size, and a glyph is scaled in proportion. A kind that can take
        any proportions overrides this.
        """
        if self.holds_label:
            sketch = self.sketch(pen, width or max_width)
            if width and sketch.width > width:
                return self._in_box(self.sketch(pen, width + sketch.slack[0]), width, height)
            if height and not width and sketch.height > height:
                sketch = self.sketch(pen, LONGEST_LINE * pen.unit)
            return self._in_box(sketch, width, height)
        low, high = _SCALES
        for _ in range(_HALVINGS):
            scale = (low * high) ** 0.5
            trial = self.sketch(pen.scaled(scale), None)
            fits = trial.width <= (width or inf) and trial.height <= (height or inf)
            low, high = (scale, high) if fits else (low, scale)
        return self._in_box(self.sketch(pen.scaled(low), None), width, height)

    @staticmethod
    def _in_box(sketch: Sketch, width: float, height: float) -> Sketch:
        across = max(width - sketch.width, -sketch.slack[0]) if width else 0.0
        down = max(height - sketch.height, -sketch.slack[1]) if height else 0.0
        slack = (0.0 if width else sketch.slack[0], 0.0 if height else sketch.slack[1])
        return replace(sketch.grown(across, down), slack=slack)

    def parts(self) -> Mapping[str, Cell]:
        """By the name that may follow its id and a dot, as at the end of an edge."""
        return {}

    def nameable(self) -> Mapping[str, Cell]:
        """Its parts, and those that are only found by looking at it."""
        return self.parts()

    def part_content(self, name: str) -> dict[str, Scalar]:
        """The attributes of a part, besides its words and its look."""
        return {}

    def apex(self, side: Side) -> str | None:
        """The part that stands for the whole to an arrow on this side, as a tree's root does."""
        return None

    def looks(self) -> list[Styled]:
        """Its own look and those of what it holds."""
        return [self, *self.parts().values(), *self.inner_looks()]

    def inner_looks(self) -> Sequence[Styled]:
        """Of what it holds that is no part, such as a link or a series."""
        return ()

    def left_out(self) -> Iterable[str]:
        """What it was given and has no place to draw, each with why."""
        return ()

    def content(self) -> dict[str, Scalar]:
        """The attributes that are particular to this kind."""
        own = {name: value for name, value in vars(self).items() if name not in _SHARED}
        for name, value in own.items():
            if isinstance(value, tuple) and all(isinstance(each, Scalar) for each in value):
                own[name] = " ".join(map(str, value)) or None
        return {name: value for name, value in own.items() if isinstance(value, Scalar)}
