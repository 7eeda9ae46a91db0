"""The boxes, words and arrows of a drawing as they were painted, for the checks to measure."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from figloom.core.geometry import Point, Rect
from figloom.diagram.artwork.placing import head_size
from figloom.diagram.artwork.survey import Piece, Survey
from figloom.diagram.drawing.arrows import head_of
from figloom.diagram.drawing.pen import Pen
from figloom.diagram.scene.paths import bounds, placed
from figloom.diagram.scene.shapes import (
    Drawn,
    DrawnSort,
    EdgeStyle,
    Path,
    SceneEdge,
    Segment,
    Shape,
)


def contents_of(
    survey: Survey, shapes: Mapping[int, Sequence[Shape]], pen: Pen, scale: float
) -> tuple[Drawn, ...]:
    """`shapes` are by their source. What cannot be seen is left out."""
    alone = (part for part in survey.parts.items() if len(part[1].body) == 1 or part[1].texts)
    names = {part.pieces[0]: name for name, part in alone}
    owners = {piece: name for name, part in survey.parts.items() for piece in part.pieces}
    found: dict[Piece, Drawn] = {}
    for piece in survey.pieces:
        holder = piece.holder
        while holder and holder not in found:
            holder = holder.holder
        on = found[holder] if holder else None
        own = tuple(shapes.get(piece.marks[0].source, ()))
        if not own or _is_unseen(own, on.fill if on else pen.ground):
            continue
        box, name = Rect.around(map(bounds, own)), names.get(piece, "")
        edge = _edge(piece, name, own, pen, scale) if piece.is_arrow else None
        found[piece] = Drawn(name, _sort(piece), box, own, on, edge, name or owners.get(piece, ""))
    return tuple(found.values())


def _is_unseen(shapes: Sequence[Shape], ground: str | None) -> bool:
    """A spacer, or a patch that blanks out a line behind words."""
    return all(
        isinstance(each, Path) and not each.style.stroke and each.style.fill in (None, ground)
        for each in shapes
    )


def _sort(piece: Piece) -> DrawnSort:
    if piece.inscription:
        return "words"
    if not piece.is_box:
        return "mark"
    is_upright = not (piece.transform.xy or piece.transform.yx)
    return "box" if piece.element.tag == "rect" and is_upright else "shape"


def _edge(
    piece: Piece, name: str, shapes: tuple[Shape, ...], pen: Pen, scale: float
) -> SceneEdge | None:
    """None for an arrow of several strokes, such as a fork."""
    line = shapes[0]
    if not (piece.path and isinstance(line, Path)):
        return None
    segments = placed(piece.path.segments, 0, 0, scale)
    verbs = [verb for verb, _ in segments]
    if verbs.count("M") != 1:
        return None
    size = head_size(pen, line.style.width)
    tail, head = (head_of(shape, size, pen.theme) for shape in piece.marks[0].heads)
    route: EdgeStyle = "curve" if "C" in verbs else "elbow"
    points = _cubic(segments) if "C" in verbs else tuple(each.points[0] for each in segments)
    return SceneEdge(name, "", "", points, route, line.style, (tail, head), None, ())


def _cubic(segments: Sequence[Segment]) -> tuple[Point, ...]:
    points = list(segments[0].points)
    for before, (verb, own) in pairwise(segments):
        points += own if verb == "C" else (before.points[-1], *own, *own)
    return tuple(points)
