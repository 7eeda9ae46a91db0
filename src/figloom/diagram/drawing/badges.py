"""The small marks on a corner: frozen, trained, a step's number, ×N."""

from figloom.core.colors import WHITE
from figloom.core.geometry import Rect
from figloom.diagram.drawing.pen import Pen, Sketch
from figloom.diagram.scene.paths import around, moved
from figloom.diagram.scene.shapes import Body, Path, Shape, Style

_NAMED = {
    "frozen": ("snowflake", "blue"),
    "trained": ("flame", "red"),
    "check": ("check", "green"),
    "cross": ("x", "red"),
}


def is_numeral(badge: str) -> bool:
    """Whether it is shown as it is written, like "1", "b" or "iv"."""
    return len(badge) <= 2 or (len(badge) == 3 and not (badge.isalpha() and badge.islower()))


def sketch_badge(badge: str, pen: Pen) -> Sketch:
    side = 9.6 * pen.unit
    box = Rect.sized(0, 0, side, side)
    if is_numeral(badge):
        return _lettered(badge, pen, Style(pen.tones.solid, WHITE, 0.6))
    icon, color = _NAMED.get(badge, (badge, None))
    tones = pen.theme.tones(color) if color else pen.tones
    if badge in ("check", "cross"):
        disc = Body("ellipse", box, Style(tones.solid, WHITE, 0.6))
        tick = pen.icon(icon, box.grown(-0.17 * side), WHITE).segments
        return Sketch(side, side, (disc, Path(tick, Style(stroke=WHITE, width=pen.unit))))
    mark = pen.icon(icon, box.grown(-0.13 * side), tones.solid)
    if badge == "trained":
        mark = Path(mark.segments, Style(pen.theme.tones("orange").token, tones.solid, 0.6))
    return Sketch(side, side, (Body("ellipse", box, Style(WHITE, tones.frame, 0.5)), mark))


def sketch_repeat(count: str, pen: Pen) -> Sketch:
    return _lettered(f"×{count.strip('×')}", pen, Style(WHITE, pen.tones.base, 0.5))


def _lettered(words: str, pen: Pen, style: Style) -> Sketch:
    text = pen.text(words, bold=True, color=pen.ink_on(style.fill), ground=style.fill)
    height = max(9.6 * pen.unit, text.box.height)
    width = max(height, text.box.width + 4 * pen.unit)
    disc = Body("pill", Rect.sized(0, 0, width, height), style)
    return Sketch(width, height, (disc, text.centered(width / 2, height / 2)))


def centered(sketch: Sketch, x: float, y: float) -> tuple[Rect, list[Shape]]:
    box = around(x, y, sketch.width, sketch.height)
    return box, [moved(shape, box.left, box.top) for shape in sketch.shapes]
