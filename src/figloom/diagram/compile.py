"""From a document to a positioned scene. The same document and placement give the same scene."""

from collections.abc import Collection
from dataclasses import replace
from math import inf
from pathlib import Path

from figloom.core.errors import DescriptionError, InputError
from figloom.core.facts import Facts, Problem
from figloom.core.frozen import frozen
from figloom.core.geometry import Point, clamp
from figloom.diagram.arranging import (
    BORDER,
    Arrangement,
    arrange,
    arrange_at,
    is_more_cramped,
    rearrange,
    route,
)
from figloom.diagram.checks import find_problems
from figloom.diagram.checks.subject import Subject
from figloom.diagram.elements.connectors import draw_edge, with_trunks_joined
from figloom.diagram.facts import gather_facts
from figloom.diagram.layout.fitting import THRIFTS
from figloom.diagram.layout.layout import Layout
from figloom.diagram.layout.measure import Contexts
from figloom.diagram.layout.solving import Solution
from figloom.diagram.memory.placement import Page, Placement, read_placement
from figloom.diagram.memory.recalling import is_related, recall
from figloom.diagram.memory.recording import record, settings_of
from figloom.diagram.memory.seeding import seed
from figloom.diagram.route.beams import behind, draw_overlays
from figloom.diagram.route.connecting import Connection
from figloom.diagram.scene.shapes import Scene, SceneEdge
from figloom.diagram.spec.document import Document, split_reference, walk
from figloom.style.venues import find_venue, print_width

AFRESH = "The change did not fit the old layout, so the figure was laid out afresh."
TIGHTENED = "The change needed more height than is allowed, so the figure was set tighter."
_COLLISIONS = ("overlap", "clipping", "edge_through", "small_type")


@frozen
class Compiled:
    scene: Scene
    facts: Facts
    problems: tuple[Problem, ...]
    placement: str
    """Handed back with a changed document, it keeps what the change does not touch."""
    collisions: int
    """How many of its errors another layout might avoid."""
    notes: tuple[str, ...] = ()


def compile_document(
    document: Document, folder: Path, placement: str = "", afresh: Collection[str] = ()
) -> Compiled:
    """The groups named in `afresh` are laid out anew, within the height that there was."""
    width, contexts = width_in_print(document), Contexts(document, folder)
    memory, height = read_placement(placement), document.height
    if not memory or not _still_serves(memory, contexts, width):
        return _finish(arranged(contexts, width, height), width)
    page = memory.page
    is_reshaped = _asks_another_shape(document, page)
    if afresh:
        height, memory = min(page.height, height or page.height), memory.emptied(afresh)
    solution, kept = _from_memory(contexts, memory, width)
    most = height or find_venue(document.venue).max_height
    is_too_high = bool(solution and kept and most and _outgrows(solution, kept, most, page))
    if solution and (is_reshaped or is_too_high):
        restacked = rearrange(solution, width, most if is_too_high else height)
        if restacked and (found := _finish(restacked, width, page.left)).collisions <= page.faults:
            return found if is_reshaped else replace(found, notes=(TIGHTENED,))
    elif kept and kept.collisions <= page.faults:
        return kept
    fresh = _finish(arranged(contexts, width, height), width)
    is_lower = bool(kept and is_too_high and fresh.scene.height < kept.scene.height - 0.5)
    if kept and not is_reshaped and fresh.collisions >= kept.collisions + is_lower:
        return kept
    was_empty = len(memory.seats) == 1 and document.root.id in memory.seats
    return fresh if was_empty else replace(fresh, notes=(AFRESH,))


def alternatives(document: Document, folder: Path) -> list[Compiled]:
    """Different layouts of one document, from roomy to terse. Each one's placement repeats it."""
    contexts, width = Contexts(document, folder), width_in_print(document)
    terser = (arrange_at(contexts, width, thrift)[1] for thrift in THRIFTS[1:4])
    found = (arranged(contexts, width, document.height), *terser)
    by_height = {round(each.height): each for each in reversed(found)}
    return [_finish(each, width) for each in reversed(by_height.values())]


def placement_from(document: Document, folder: Path, facts: Facts) -> str:
    """For a drawing that has facts and no placement."""
    return str(seed(Contexts(document, folder), facts, width_in_print(document), BORDER) or "")


def arranged(contexts: Contexts, width: float, height: float | None) -> Arrangement:
    """With no height of its own, it may be as high as its venue allows."""
    found, most = arrange(contexts, width, height), find_venue(contexts.document.venue).max_height
    return arrange(contexts, width, most) if most and not height and found.height > most else found


def width_in_print(document: Document) -> float:
    try:
        return print_width(document.venue, document.width)
    except InputError as error:
        raise DescriptionError(error.cause, error.remedy) from error


def _still_serves(memory: Placement, contexts: Contexts, width: float) -> bool:
    page, height = memory.page, contexts.document.height
    # Type that was made small to save height grows again only in a fresh layout.
    may_grow = page.compact and page.rise < 1 and (height or 0) > (page.budget or inf)
    is_alike = page.settings == settings_of(contexts.at(), width)
    return is_alike and not may_grow and is_related(contexts, memory)


def _asks_another_shape(document: Document, page: Page) -> bool:
    height = document.height
    is_met = not height or height == page.budget or (page.rise >= 1 and page.height <= height + 0.5)
    return document.aspect != page.aspect or not is_met


def _outgrows(solution: Solution, kept: Compiled, most: float, page: Page) -> bool:
    """What an offset adds to the height is the author's own."""
    most = max(most, page.height) + 0.5
    return kept.scene.height > most and route(solution, {}).height > most


def _from_memory(
    contexts: Contexts, memory: Placement, width: float
) -> tuple[Solution, Compiled] | tuple[None, None]:
    routed = [route(each, memory.routes, with_offsets=True) for each in recall(contexts, memory)]
    if len(routed) > 1 and is_more_cramped(*routed):
        del routed[0]
    drawn = ((each.layout.solution, _drawn(each, width, memory.page.left)) for each in routed)
    return min(drawn, key=lambda each: len(each[1].problems), default=(None, None))


def _finish(arrangement: Arrangement, width: float, left: float | None = None) -> Compiled:
    """Centres a new arrangement, and only then applies the offsets."""
    solution = arrangement.layout.solution
    left = width / 2 - arrangement.middle if left is None else left
    document = solution.contexts.document
    has_moved_labels = any(edge.label_offset for edge in document.edges)
    if has_moved_labels or any(node.offset for node in document.nodes.values()):
        arrangement = route(solution, arrangement.memos, with_offsets=True)
    return _drawn(arrangement, width, round(left, 3))


def _drawn(arrangement: Arrangement, width: float, left: float) -> Compiled:
    solution = arrangement.layout.solution
    document = solution.contexts.document
    layout, scene = draw(arrangement, width, left)
    problems = find_problems(subject := Subject(document, layout, scene, width))
    placement = record(solution, width, left, scene.height, arrangement.memos)
    nudged = _nudged(document)
    collisions = sum(
        each.severity == "error" and each.kind in _COLLISIONS and nudged.isdisjoint(each.ids)
        for each in problems
        if not (nudged and each.kind == "small_type")
    )
    placement = replace(placement, page=placement.page.model_copy(update={"faults": collisions}))
    facts = gather_facts(subject)
    return Compiled(scene, facts, problems, str(placement), collisions)


def _nudged(document: Document) -> set[str]:
    """What its author has put in its place, with its arrows. No layout answers for these."""
    placed = (node for node in document.nodes.values() if node.offset or node.anchor)
    names = {inner.id for node in placed for inner in walk(node)}
    ends = ((edge.id, end) for edge in document.edges for end in document.ends_of(edge))
    labelled = {edge.id for edge in document.edges if edge.label_offset}
    return names | labelled | {name for name, end in ends if split_reference(end)[0] in names}


def draw(arrangement: Arrangement, width: float, left: float) -> tuple[Layout, Scene]:
    """On a page as wide as it will be printed, and just as high as it is."""
    ink, document = arrangement.ink, arrangement.layout.document
    if ink.width > width - BORDER:
        width = ink.width + 2 * BORDER
    left = clamp(left, BORDER / 2 - ink.left, width - BORDER / 2 - ink.right)
    shift = Point(left, BORDER - ink.top)
    layout = arrangement.layout.moved(shift)
    floating = document.floating
    parents = {
        name: group.id for name, group in document.parents.items() if floating.get(name) != name
    }
    nodes = tuple(
        layout.sprites[name].draw(layout.rects[name], parents.get(name))
        for name in sorted(document.nodes, key=floating.__contains__)
    )
    edges = with_trunks_joined(
        [_draw_edge(each, layout, shift) for each in arrangement.connections]
    )
    overlays = behind(draw_overlays(layout), layout, nodes, edges)
    wobble = layout.context.theme.wobble
    return layout, Scene(width, arrangement.height, nodes, edges, overlays, wobble=wobble)


def _draw_edge(connection: Connection, layout: Layout, shift: Point) -> SceneEdge:
    route, label = connection.route, connection.label
    points = [Point(x + shift.x, y + shift.y) for x, y in route.points]
    if label:
        label = label.at(label.box.left + shift.x, label.box.top + shift.y)
    return draw_edge(connection.edge, points, label, layout.context, route.curved)
