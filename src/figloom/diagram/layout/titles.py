"""Slides a group's title along its frame, out of the way of arrows that come from above."""

from collections import defaultdict
from dataclasses import replace

from figloom.core.geometry import Rect, X, Y
from figloom.diagram.drawing.pen import Marks
from figloom.diagram.layout.layout import Layout
from figloom.diagram.layout.measure import Sprite
from figloom.diagram.layout.wiring import Wire
from figloom.diagram.scene.paths import moved
from figloom.diagram.scene.shapes import Text
from figloom.diagram.spec.document import Group

_CLEARANCE = 5.0


def with_titles_clear(layout: Layout) -> Layout:
    entries: defaultdict[str, list[float]] = defaultdict(list)
    for wire in layout.wiring.wires.values():
        if wire.axis == Y and wire.facing:
            lower = wire.target if wire.forwards else wire.source
            lineage = lower.block.lineage()
            for block in lineage[lineage.index(wire.within) + 1 : -1]:
                if isinstance(group := block.node, Group) and _may_slide(group):
                    entries[group.id].append(_entry(wire, layout))
    sprites = dict(layout.sprites)
    for name, columns in entries.items():
        sprite, frame = sprites[name], layout.rects[name]
        marks = sprite.sketch.marks(frame)
        if marks.label and not marks.label.turned:
            inner = Rect(frame.left + sprite.padding.left, 0, frame.right - sprite.padding.right, 0)
            if shift := _shift(marks.obstacles[0], inner, columns):
                sprites[name] = _with_title_shifted(sprite, shift)
    return replace(layout, sprites=sprites)


def _may_slide(group: Group) -> bool:
    """A header's icon is drawn with its band, and cannot be told from it."""
    return not (group.title_align or group.title_side or (group.icon and group.frame == "header"))


def _entry(wire: Wire, layout: Layout) -> float:
    """Where the arrow comes down: under its upper end if it can run straight from there."""
    ends = [layout.rect_of(reference) for reference in (wire.edge.source, wire.edge.target)]
    upper, lower = ends if wire.forwards else ends[::-1]
    is_straight = upper.size(X) < lower.size(X) and lower.left < upper.middle(X) < lower.right
    return (upper if is_straight else lower).middle(X)


def _shift(title: Rect, inner: Rect, columns: list[float]) -> float:
    """The least shift that clears every column, or none if there is no such place."""
    shifts = [0.0]
    for at in columns:
        shifts += [at + _CLEARANCE - title.left, at - _CLEARANCE - title.right]
    clear = (
        shift
        for shift in shifts
        if inner.left - 0.01 <= title.left + shift
        and title.right + shift <= inner.right + 0.01
        and not any(title.left - 3 < at - shift < title.right + 3 for at in columns)
    )
    return min(clear, key=abs, default=0.0)


def _with_title_shifted(sprite: Sprite, by: float) -> Sprite:
    has_band = sprite.attributes.get("frame") == "header"

    def shifted_fill(box: Rect) -> Marks:
        marks = sprite.sketch.marks(box)
        return replace(
            marks,
            label=marks.label and moved(marks.label, by, 0),
            shapes=tuple(
                moved(shape, by, 0) if isinstance(shape, Text) or not has_band else shape
                for shape in marks.shapes
            ),
            obstacles=tuple(obstacle.moved((by, 0)) for obstacle in marks.obstacles),
        )

    return replace(sprite, sketch=replace(sprite.sketch, fill=shifted_fill))
