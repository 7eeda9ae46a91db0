"""The geometry of the named body shapes."""

from figloom.core.geometry import Pair, Point, Rect
from figloom.diagram.scene.paths import (
    ARC_HANDLE,
    CLOSE,
    flattened,
    line_to,
    polyline,
    rounded_polygon,
)
from figloom.diagram.scene.shapes import Body, BodyShape, Path, Segment, Style

BUBBLE_TAIL = 4.0
"""A bubble's tail hangs this far below its box."""
PAGE_FOLD = 5.5


def slant(length: float, breadth: float) -> float:
    """How far each side of a trapezoid, hexagon or chevron leans in."""
    return min(0.32 * length, 0.2 * breadth)


def lid(box: Rect) -> float:
    """Half the height of a cylinder's lid."""
    return min(3.5, box.width / 7)


def outline(body: Body) -> tuple[Segment, ...]:
    box = body.box
    match body.shape:
        case "ellipse":
            rise = box.height / 2
            upper = _half_ellipse(box.left, box.right, box.center_y, -rise)
            lower = _half_ellipse(box.right, box.left, box.center_y, rise)
            return (*polyline([(box.left, box.center_y)]), *upper, *lower, CLOSE)
        case "cylinder":
            top, bottom = box.top + lid(box), box.bottom - lid(box)
            return (
                *polyline([(box.left, bottom), (box.left, top)]),
                *_half_ellipse(box.left, box.right, top, -lid(box)),
                line_to((box.right, bottom)),
                *_half_ellipse(box.right, box.left, bottom, lid(box)),
                CLOSE,
            )
        case "bubble":
            x = box.left + min(7.0, box.width / 3)
            tail = [(x + 6, box.bottom), (x - 1, box.bottom + BUBBLE_TAIL), (x, box.bottom)]
            start, *sides = rounded_polygon(box.corners[::-1], max(body.radius, 2))
            # Going anticlockwise from the left side, the first bend ends on the bottom side.
            return (start, *sides[:2], *map(line_to, tail[::-1]), *sides[2:])
    return rounded_polygon(_corners(body.shape, box), corner_radius(body))


def corner_radius(body: Body) -> float:
    most = min(body.box.width, body.box.height) / 2
    return {"rect": 0.0, "pill": most}.get(body.shape, min(body.radius, most))


def detail_path(body: Body) -> Path | None:
    style, lines = body.style, detail(body)
    color = "#ffffff" if style.stroke == style.fill else style.stroke
    return Path(lines, Style(None, color, style.width)) if lines else None


def detail(body: Body) -> tuple[Segment, ...]:
    """The lines inside the outline: a cylinder's rim or a page's fold."""
    box = body.box
    if body.shape == "cylinder":
        top = box.top + lid(box)
        return (*polyline([(box.left, top)]), *_half_ellipse(box.left, box.right, top, lid(box)))
    if body.shape == "document":
        x, y = box.right - PAGE_FOLD, box.top + PAGE_FOLD
        return polyline([(x, box.top), (x, y), (box.right, y)])
    return ()


def hull(shape: BodyShape, box: Rect) -> list[Pair]:
    """A polygon close to the outline, which ends where it began."""
    return flattened(outline(Body(shape, box, Style())))[0]


def _half_ellipse(start: float, end: float, y: float, bulge: float) -> tuple[Segment, Segment]:
    middle, reach = (start + end) / 2, (end - start) / 2 * ARC_HANDLE
    shoulder, apex = y + bulge * ARC_HANDLE, y + bulge
    return (
        Segment("C", (Point(start, shoulder), Point(middle - reach, apex), Point(middle, apex))),
        Segment("C", (Point(middle + reach, apex), Point(end, shoulder), Point(end, y))),
    )


def _corners(shape: BodyShape, box: Rect) -> list[Pair]:
    """Clockwise from the top left."""
    left, top, right, bottom = box
    x, y = box.center
    dx, dy = slant(box.height, box.width), slant(box.width, box.height)
    match shape:
        case "diamond":
            return [(x, top), (right, y), (x, bottom), (left, y)]
        case "hexagon":
            upper = [(left, y), (left + dx, top), (right - dx, top)]
            return [*upper, (right, y), (right - dx, bottom), (left + dx, bottom)]
        case "chevron":
            upper = [(left, top), (right - dx, top), (right, y)]
            return [*upper, (right - dx, bottom), (left, bottom), (left + dx, y)]
        case "document":
            fold = [(right - PAGE_FOLD, top), (right, top + PAGE_FOLD)]
            return [(left, top), *fold, (right, bottom), (left, bottom)]
        case "trapezoid-up":
            return [(left + dx, top), (right - dx, top), (right, bottom), (left, bottom)]
        case "trapezoid-down":
            return [(left, top), (right, top), (right - dx, bottom), (left + dx, bottom)]
        case "trapezoid-right":
            return [(left, top), (right, top + dy), (right, bottom - dy), (left, bottom)]
        case "trapezoid-left":
            return [(left, top + dy), (right, top), (right, bottom), (left, bottom - dy)]
    return box.corners
