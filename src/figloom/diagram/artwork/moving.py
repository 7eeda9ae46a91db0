"""Moves and resizes a part of a drawing, with what lies on it and the lines that end on it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element

from fontTools.misc.transform import Identity, Transform

from figloom.core.geometry import Pair, Rect
from figloom.diagram.artwork.geometry import LENGTHS
from figloom.diagram.artwork.settings import length, numbers, transform_of
from figloom.diagram.artwork.survey import REACH, Part, Piece, Survey, rim_gap
from figloom.diagram.scene.paths import bounds
from figloom.diagram.scene.shapes import Path, Segment

_PLACES = {"circle": ("cx", "cy"), "ellipse": ("cx", "cy")}
_PLACES |= dict.fromkeys(("rect", "text", "use", "image"), ("x", "y"))
_LEADING_SHIFT = re.compile(r"\s*translate\([^)]*\)\s*")
_LEVEL, _RIM, _CENTRED, _CAPTION_GAP = 0.05, 4, 0.6, 7
Step = tuple[str, list[list[float]]]


def offset_of(part: Part) -> Pair:
    x, y, *_ = *numbers(part.elements[0].get("offset", "")), 0.0, 0.0
    return x, y


def move(survey: Survey, part: Part, offset: Pair, apart: Sequence[Part] = ()) -> None:
    """What is `apart` moves by itself, and is not taken along."""
    old, first = offset_of(part), part.elements[0]
    step = (offset[0] - old[0], offset[1] - old[1])
    left = {piece for other in apart for piece in other.pieces} | set(survey.within(first))
    first.set("offset", _spelled(*offset))
    load = load_of(survey, part)
    for element in _outermost(survey, [piece for piece in load if piece not in left]):
        shift(survey, element, step)
    if part.sort not in ("words", "arrow"):
        _draw_along(survey, part, load, Identity.translate(*step))


def resize(
    survey: Survey, part: Part, width: float | None, height: float | None, corner: Pair
) -> None:
    """Its top left corner moves by a step. What lies on it keeps its share of the room, and its
    size if it still fits."""
    box, load = part.box, load_of(survey, part)
    if min(size for size in (width, height) if size is not None) <= 0:
        raise ValueError("a width or height must be more than 0")
    if part.sort == "words":
        raise ValueError('words take their size from their "font-size"')
    across, down = (
        new / old if new and old else 1 for new, old in ((width, box.width), (height, box.height))
    )
    change = Identity.translate(*box.moved(corner)[:2]).scale(across, down)
    change = change.translate(-box.left, -box.top)
    body = [piece for piece in part.body if not piece.inscription]
    for piece in body:
        _stretch(survey, piece, change)
    held = [
        each for each in survey.parts.values() if each is not part and {*each.pieces} <= {*load}
    ]
    owners = {p: each for each in sorted(held, key=lambda e: e.box.area) for p in each.pieces}
    for piece in (each for each in load if each not in body):
        owner = owners.get(piece)
        x, y = box.nearest((whole := (owner or piece).box).center)
        is_art = any(each.path for each in (owner.pieces if owner else [piece]))
        scales = [
            min(scale, 1) if is_art and whole.size(axis) > scale * box.size(axis) - _RIM else 1
            for axis, scale in enumerate((across, down))
        ]
        own = Identity.translate(*change.transformPoint((x, y))).scale(*scales).translate(-x, -y)
        if piece.path and min(scales) < 1:
            _stretch(survey, piece, own)
        else:
            (x, y), (to_x, to_y) = piece.box.center, own.transformPoint(piece.box.center)
            shift(survey, piece.element, (to_x - x, to_y - y))
    _draw_along(survey, part, load, change)


def load_of(survey: Survey, part: Part) -> list[Piece]:
    """Its own pieces, all that lies on its boxes, and its captions."""
    own = [piece for piece in part.pieces if piece.is_box]
    load = dict.fromkeys(part.pieces)
    for piece in survey.pieces:
        if piece.holder in load or any(_lies_on(each, piece, piece.box) for each in own):
            load[piece] = None
    box = part.box
    frames = [p for p in survey.pieces if p.is_box and p not in load and not p.box.contains(box)]
    for other in survey.parts.values():
        # Clip art that sticks out a little is not torn in two.
        is_art = part.sort == "box" and other.sort in ("shapes", "group")
        is_on = is_art and other.box.area < min(box.area, 2 * box.shared_area(other.box))
        if is_on or (other.sort == "words" and _is_caption(survey, other.box, part)):
            inks = [(p, ink) for p in other.pieces if p not in load for _, ink in _strokes(p)]
            if not any(_lies_on(f, *ink) for f in frames if f not in other.pieces for ink in inks):
                load |= dict.fromkeys(other.pieces)
    return list(load)


def _lies_on(frame: Piece, piece: Piece, place: Rect) -> bool:
    """A frame that hides nothing may be drawn after what it holds."""
    is_clear = bool(frame.path and not frame.path.style.fill)
    is_seen = is_clear or frame.marks[0].source < piece.marks[0].source
    return is_seen and frame.box.grown(0.5).contains(place) and place.area < frame.box.area


def _is_caption(survey: Survey, words: Rect, part: Part) -> bool:
    """Centred just over or under it, and nearer to it than to any other."""

    def gap(other: Part) -> float:
        box = other.box
        is_centred = abs(box.center_x - words.center_x) <= 2 * _CENTRED
        is_centred &= words.width < 2 * (box.width + _CAPTION_GAP)
        apart = max(box.top - words.bottom, words.top - box.bottom)
        is_body = other.sort not in ("words", "arrow") and min(box.width, box.height) > _RIM
        return apart if is_body and is_centred and apart > -2 else _CAPTION_GAP

    return (own := gap(part)) < _CAPTION_GAP and own <= min(map(gap, survey.parts.values()))


def separate(survey: Survey, part: Part) -> Iterator[tuple[Element, Element]]:
    """One path often draws marks on several boxes. Those on this part get a path of their own.

    Gives each old element with its new one."""
    frames = [piece for piece in load_of(survey, part) if piece.is_box]
    for piece in survey.pieces:
        if piece in part.pieces or piece.is_arrow or not (path := piece.path):
            continue
        strokes = _strokes(piece)
        rest = [box for _, box in strokes if not any(_lies_on(f, piece, box) for f in frames)]
        # A hole stays with the shape that it is cut from.
        outers = rest if path.style.fill else []
        stays = [box in rest or any(o.contains(box) for o in outers) for _, box in strokes]
        if any(stays) and not all(stays):
            old, parent = piece.element, survey.parents[piece.element]
            new = Element("path", {key: each for key, each in old.attrib.items() if key != "id"})
            parent.insert([*parent].index(old) + 1, new)
            for element, which in ((new, False), (old, True)):
                kept = (s for (s, _), each in zip(strokes, stays, strict=True) if each == which)
                retrace(replace(piece, element=element), [step for s in kept for step in s])
            yield old, new


def _strokes(piece: Piece) -> list[tuple[list[Segment], Rect]]:
    if not (path := piece.path):
        return [([], piece.box)]
    strokes: list[list[Segment]] = []
    for segment in path.segments:
        strokes += [[]] * (segment.verb == "M")
        strokes[-1].append(segment)
    return [(each, bounds(Path(tuple(each), path.style))) for each in strokes]


def _outermost(survey: Survey, pieces: Sequence[Piece]) -> list[Element]:
    """The fewest elements that draw these and no others."""
    wanted, found = set(pieces), dict[Element, None]()
    for piece in pieces:
        around = (each for each in survey.around(piece.element) if each is not survey.root)
        found[[each for each in around if wanted.issuperset(survey.within(each))][-1]] = None
    return list(found)


def _outer(survey: Survey, element: Element) -> Transform:
    """From the coordinates around an element to the drawing's, but for its own offset."""
    transform = Identity
    for each in reversed(list(survey.around(element))):
        if each is not element:
            transform = transform.transform(transform_of(each.get("transform", "")))
        transform = Identity.translate(*numbers(each.get("offset", ""))[:2]).transform(transform)
    return transform


def _is_plain(element: Element) -> bool:
    """Whether its attributes alone say where it is."""
    has_placed_spans = any({"x", "y"} & {*each.keys()} for each in element)
    return not (has_placed_spans or {"transform", "clip-path"} & {*element.keys()})


def shift(survey: Survey, element: Element, step: Pair) -> None:
    x, y = _outer(survey, element).inverse().transformVector(step)
    if abs(x) + abs(y) < 0.005:
        return
    if element.tag in _PLACES and _is_plain(element):
        for name, by in zip(_PLACES[element.tag], (x, y), strict=True):
            element.set(name, _spelled(length(element.attrib, name) + by))
        return
    old = element.get("transform", "")
    if leading := _LEADING_SHIFT.match(old):
        before, old = transform_of(leading[0]), old[leading.end() :]
        x, y = x + before.dx, y + before.dy
    element.set("transform", f"translate({_spelled(x, y)}) {old}".strip())


def _stretch(survey: Survey, piece: Piece, change: Transform) -> None:
    element, own = piece.element, piece.element.attrib
    local = piece.transform.inverse().transform(change).transform(piece.transform)
    if element.tag == "rect" and abs(local.xy) + abs(local.yx) < 1e-6:
        x, y = local.transformPoint((length(own, "x"), length(own, "y")))
        sizes = {
            "width": length(own, "width") * local.xx,
            "height": length(own, "height") * local.yy,
        }
        own |= {name: _spelled(value) for name, value in ({"x": x, "y": y} | sizes).items()}
    elif piece.path:
        retrace(piece, [(verb, change.transformPoints(at)) for verb, at in piece.path.segments])
    else:
        outer = _outer(survey, element)
        whole = outer.inverse().transform(change).transform(outer)
        whole = whole.transform(transform_of(own.get("transform", "")))
        own["transform"] = f"matrix({' '.join(f'{each:.5g}' for each in whole)})"


def _draw_along(survey: Survey, part: Part, load: Sequence[Piece], change: Transform) -> None:
    box, moved = part.box, set(load)
    others = [p.box for p in survey.pieces if p.is_box and p not in moved]
    others = [other for other in others if not other.contains(box)]

    def step_of(point: Sequence[float]) -> Pair | None:
        at = (point[0], point[1])
        gap = 0 if box.contains(Rect.bounding([at])) else rim_gap(box, at)
        is_elsewhere = gap and any(o.holds(at) or rim_gap(o, at) < gap for o in others)
        if gap > REACH or is_elsewhere:
            return None
        x, y = change.transformPoint(at)
        return x - at[0], y - at[1]

    after = Rect.bounding(change.transformPoints([box[:2], box[2:]]))
    art = {p for each in survey.parts.values() if len(each.pieces) > 1 for p in each.pieces}
    for piece in survey.pieces:
        if piece in moved or not (piece.path and piece.is_line):
            continue
        lines: list[list[Step]] = [
            [(v, [*map(list, at)]) for v, at in each] for each, _ in _strokes(piece)
        ]
        # A stroke of a picture next to it is no connection.
        is_link = piece.is_arrow or piece not in art or len(lines) == 1
        ends = [(step_of(line[0][1][0]), step_of(line[-1][1][-1])) for line in lines]
        if is_link and any(map(any, ends)):
            for line, steps in zip(lines, ends, strict=True):
                if not _keeps_to_middle(line, steps, box, after, others):
                    _follow(line, steps, after)
            retrace(piece, [step for line in lines for step in line])


def _keeps_to_middle(
    line: list[Step],
    steps: tuple[Pair | None, Pair | None],
    old: Rect,
    new: Rect,
    others: Sequence[Rect],
) -> bool:
    """Slides a straight line along with the middle of a box, if its far end is on no middle."""
    points = [point for _, each in line for point in each]
    if len(points) != 2 or all(steps) or not (step := steps[0] or steps[1]):
        return False
    end, far = points if steps[0] else points[::-1]
    axis = int(abs(end[1] - far[1]) < _LEVEL)
    at, to = far[axis], new.middle(axis)
    met = [box for box in others if rim_gap(box, (far[0], far[1])) <= REACH]
    is_free = any(box[axis] + 2 <= to <= box[axis + 2] - 2 for box in met)
    is_free &= all(abs(box.middle(axis) - at) > _CENTRED for box in met)
    if not is_free or abs(end[axis] - at) > _LEVEL or abs(old.middle(axis) - at) > _CENTRED:
        return False
    end[1 - axis] += step[1 - axis]
    end[axis] = far[axis] = to
    return True


def _follow(line: list[Step], steps: tuple[Pair | None, Pair | None], box: Rect) -> None:
    """Moves the ends of a line by their steps, and keeps its right angles."""
    points = [point for _, each in line for point in each]
    if len(points) < 2 or not any(steps):
        return
    if steps[0] == steps[1] and steps[0]:
        for point in points:
            point[:] = point[0] + steps[0][0], point[1] + steps[0][1]
        return
    ends = ((points, line[1][0], steps[0]), (points[::-1], line[-1][0], steps[1]))
    for (end, near, *rest), verb, step in ends:
        if not step:
            continue
        level = next((axis for axis in (0, 1) if abs(end[axis] - near[axis]) < _LEVEL), None)
        end[:] = end[0] + step[0], end[1] + step[1]
        if verb == "C":
            near[:] = near[0] + step[0], near[1] + step[1]
        elif level is not None and rest:
            # A rounded corner moves whole.
            is_rounded = len(line) > 3 and line[2 if end is points[0] else -2][0] == "C"
            for point in [near, *rest[: 3 * is_rounded]]:
                point[level] += step[level]
        elif level is not None and box[level] + 2 <= near[level] <= box[level + 2] - 2:
            end[level] = near[level]
        elif level is not None and abs(step[level]) > _LEVEL:
            corners = [list(point) for point in points]
            for corner in corners:
                corner[1 - level] = (end[1 - level] + near[1 - level]) / 2
            line[1:1] = [("L", [corner]) for corner in corners]


def retrace(piece: Piece, steps: Sequence[tuple[str, Sequence[Sequence[float]]]]) -> None:
    """Makes it a path through points of the drawing."""
    back, element = piece.transform.inverse(), piece.element
    if piece.is_box and steps[-1][0] != "Z":  # A circle would become a line.
        steps = [*steps, ("Z", ())]
    for name in (*LENGTHS, "points"):
        element.attrib.pop(name, None)
    element.tag = "path"
    element.attrib["d"] = "".join(
        verb + " ".join(_spelled(*back.transformPoint(point)) for point in points)
        for verb, points in steps
    )


def _spelled(*values: float) -> str:
    return " ".join(f"{round(value, 2) + 0:g}" for value in values)
