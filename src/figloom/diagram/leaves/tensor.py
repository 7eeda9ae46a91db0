from dataclasses import replace
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from figloom.core.colors import mix
from figloom.core.facts import Scalar
from figloom.diagram.drawing.pen import Pen, Sketch
from figloom.diagram.leaves.leaf import Leaf
from figloom.diagram.scene.paths import polygon, polyline
from figloom.diagram.scene.shapes import Path, Shape

STEP = 6.0
Extent = Annotated[float, Field(gt=0, le=12)]


class Tensor(Leaf):
    """A 3-D block such as a feature map. `dims` is [width, height, depth] as drawn, each up to 12;
    put real sizes in a caption. `slices` cuts it along its width."""

    is_ragged: ClassVar[bool] = True
    scales: ClassVar[bool] = True

    kind: Literal["tensor"]
    dims: tuple[Extent, Extent, Extent] = (2, 4, 4)
    slices: int = Field(1, ge=1, le=16)

    def content(self) -> dict[str, Scalar]:
        return super().content() | {"dims": " × ".join(f"{extent:g}" for extent in self.dims)}

    def sketch(self, pen: Pen, max_width: float | None) -> Sketch:
        width, height, depth = (max(extent, 0.3) * STEP * pen.unit for extent in self.dims)
        dx, dy = 0.42 * depth, 0.42 * depth
        bottom, right = dy + height, width + dx
        style = replace(pen.cell_style(), stroke=pen.tones.ink, width=pen.theme.stroke * 0.65)
        front = style.fill or pen.tones.token
        faces = [
            (0.0, [(0, dy), (width, dy), (width, bottom), (0, bottom)]),
            (0.62, [(0, dy), (dx, 0), (right, 0), (width, dy)]),
            (0.3, [(width, dy), (right, 0), (right, height), (width, bottom)]),
        ]
        shapes: list[Shape] = [
            Path(polygon(corners), replace(style, fill=mix(front, "#fefefe", light)))
            for light, corners in faces
        ]
        cut = replace(style, fill=None, width=style.width * 0.7)
        for x in (width * index / self.slices for index in range(1, self.slices)):
            shapes.append(Path(polyline([(x, bottom), (x, dy), (x + dx, 0)]), cut))
        return Sketch(right, bottom, tuple(shapes))
