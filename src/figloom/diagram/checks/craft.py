"""How well a drawn figure is made, in numbers by which layouts of it can be compared."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from math import ceil, floor
from typing import NamedTuple, get_args

from figloom.core.geometry import Rect, X, Y
from figloom.diagram.checks.spacing import flaws_of
from figloom.diagram.fields import OPEN_KINDS
from figloom.diagram.scene.shapes import Contents, Scene, SceneEdge, SceneNode
from figloom.diagram.scene.tracing import bends_of, meetings, path_of
from figloom.diagram.spec.document import GroupKind

_CELLS = 24
_LEAST_FRAMED = 5
_MOST_COMPARED = 150
_UNMARKED = (*OPEN_KINDS, *get_args(GroupKind))
_UNSEEN, _DELIBERATE = 1.0, 8.0
"""A miss between these sizes looks like a mistake."""


class Craft(NamedTuple):
    """Less is better in each."""

    emptiness: float
    """The largest hole, as a share of the figure."""
    hollowness: float
    """The largest hole in any panel, as a share of that panel."""
    bends: float
    """For each arrow."""
    crossings: int
    detour: float
    """The length that arrows go out of their way, as a share of the shortest ways."""
    misalignment: float
    """The share of arrows that miss the middle of a box narrowly, or have a small step."""
    flaws: int
    """Within drawings: what lacks room, or is nearly in line."""

    @property
    def cost(self) -> float:
        """All in one. A crossing counts like a hole of a tenth of the figure, or four flaws."""
        spaces = 10 * self.emptiness + 4 * self.hollowness
        arrows = self.crossings + self.bends + 2 * self.detour + 3 * self.misalignment
        return spaces + arrows + self.flaws / 4


def measure_craft(scene: Scene) -> Craft:
    drawings = [node.contents.things for node in scene.nodes if node.contents]
    drawn = [[each.edge for each in things if each.edge] for things in drawings]
    edges = [*scene.edges, *chain(*drawn)]
    marks, arrows = marks_of(scene), max(len(edges), 1)
    page = Rect(0, 0, scene.width, scene.height)
    ways = [detour_of(edge) for edge in edges]
    # Drawn arrows have no known ends, so those that share a trunk would seem to merge.
    crossings = sum(not met.is_merged for own in drawn for met in meetings(own[:_MOST_COMPARED]))
    boxes = {node.id: node.box for node in scene.nodes if node.body and node.kind not in _UNMARKED}
    return Craft(
        emptiness=largest_hole(marks, page).area / page.area,
        hollowness=max((hole.area / room.area for _, room, hole in panel_holes(scene)), default=0),
        bends=sum(map(bends_of, edges)) / arrows,
        crossings=crossings + len(meetings(scene.edges)),
        detour=sum(extra for extra, _ in ways) / (sum(direct for _, direct in ways) or 1),
        misalignment=sum(_is_askew(edge, boxes) for edge in edges) / arrows,
        flaws=sum(len(flaws_of(things)) for things in drawings),
    )


def detour_of(edge: SceneEdge) -> tuple[float, float]:
    """How far an arrow goes out of its way, and how long the shortest way is, across and down."""
    path = path_of(edge)
    steps = [abs(a[X] - b[X]) + abs(a[Y] - b[Y]) for a, b in (*pairwise(path), (path[0], path[-1]))]
    return max(0.0, sum(steps[:-1]) - steps[-1]), steps[-1]


def _is_askew(edge: SceneEdge, boxes: dict[str, Rect]) -> bool:
    if edge.route == "curve":
        return False
    legs = [Rect.spanning(a, b) for a, b in pairwise(edge.points)]
    misses = [leg.width + leg.height for leg in legs[1:-1]]
    if len(legs) == 1 and edge.source in boxes and edge.target in boxes:
        across = X if legs[0].height > legs[0].width else Y
        misses.append(abs(boxes[edge.source].middle(across) - boxes[edge.target].middle(across)))
    return any(_UNSEEN < miss < _DELIBERATE for miss in misses)


def marks_of(scene: Scene) -> list[Rect]:
    """All that a reader sees, but for frames."""
    marks = [mark for node in scene.nodes for mark in _node_marks(node)]
    marks += [overlay.box for overlay in scene.overlays]
    marks += [text.box for overlay in scene.overlays for text in overlay.texts]
    return marks + [mark for edge in scene.edges for mark in _edge_marks(edge)]


def _node_marks(node: SceneNode) -> list[Rect]:
    words = [text.box for text in node.texts]
    if node.kind in _UNMARKED:
        return words
    inner = _drawn_marks(node.contents, node.box) if node.contents else [node.box]
    return [*inner, *(box for box in words if not node.box.contains(box))]


def _drawn_marks(contents: Contents, box: Rect) -> list[Rect]:
    """A shape that holds several things is a frame."""
    held, marks = Counter(each.holder for each in contents.things), []
    for each in contents.things:
        if held[each] < _LEAST_FRAMED:
            marks += _edge_marks(each.edge) if each.edge else [each.box]
    step = (box.center_x - contents.center.x, box.center_y - contents.center.y)
    return [mark.moved(step) for mark in marks]


def _edge_marks(edge: SceneEdge) -> list[Rect]:
    steps = [Rect.spanning(*step).grown(0.1) for step in pairwise(path_of(edge))]
    return [*steps, edge.label.box] if edge.label else steps


def panel_holes(scene: Scene) -> Iterator[tuple[SceneNode, Rect, Rect]]:
    """Each framed group but a lane, the room under its title, and the largest hole in that.

    An arrow that only passes through a panel does not fill it.
    """
    nodes = {node.id: node for node in scene.nodes}
    inside: defaultdict[str, list[Rect]] = defaultdict(list)

    frames: defaultdict[str | None, set[str]] = defaultdict(set)
    for node in scene.nodes:
        parent = nodes.get(node.parent or "")
        frames[node.id] = frames[node.parent] | ({parent.id} if parent and parent.body else set())
        marks = _node_marks(node) + [node.box] * bool(node.body and node.kind in _UNMARKED)
        for group in frames[node.id]:
            inside[group] += marks
    for edge in scene.edges:
        for group in frames[edge.source or edge.target] & frames[edge.target or edge.source]:
            inside[group] += _edge_marks(edge)
    for node in scene.nodes:
        is_lane = node.parent is not None and nodes[node.parent].kind == "lanes"
        if node.body and inside[node.id] and not is_lane:
            content, title = Rect.around(inside[node.id]), node.label
            is_titled = title is not None and title.box.bottom <= content.top
            room = node.box._replace(top=title.box.bottom) if title and is_titled else node.box
            yield node, room, largest_hole([*inside[node.id], *_node_marks(node)], room)


def largest_hole(marks: Sequence[Rect], area: Rect) -> Rect:
    """The largest empty rectangle, found on a coarse grid."""
    width, height = area.size(X) / _CELLS, area.size(Y) / _CELLS
    taken = [0] * _CELLS
    for left, top, right, bottom in marks:
        first = max(floor((left - area.left) / width), 0)
        cells = (1 << max(ceil((right - area.left) / width) - first, 0)) - 1 << first
        start, stop = floor((top - area.top) / height), ceil((bottom - area.top) / height)
        for row in range(max(start, 0), min(stop, _CELLS)):
            taken[row] |= cells
    # A hole begins and ends only where a row differs from the one before.
    starts = [row for row in range(_CELLS) if not row or taken[row] != taken[row - 1]]
    bands, best = list(pairwise([*starts, _CELLS])), (0, 0, 0, 0, 0)
    for number, (top, _) in enumerate(bands):
        blocked = 0
        for row, bottom in bands[number:]:
            blocked |= taken[row]
            length, first = _longest_run(blocked)
            if length * (_CELLS - top) < best[0]:
                break
            best = max(best, (length * (bottom - top), first, top, first + length, bottom))
    return Rect(best[1] * width, best[2] * height, best[3] * width, best[4] * height).moved(
        area[:2]
    )


@lru_cache(maxsize=4096)
def _longest_run(blocked: int) -> tuple[int, int]:
    """The length of the longest run of free cells in a row, and where it starts."""
    cells = f"{blocked:0{_CELLS}b}"[::-1][:_CELLS]
    run = max(cells.split("1"), key=len)
    return len(run), cells.index(run)
