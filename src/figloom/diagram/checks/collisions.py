"""Things that cover, cut or cross each other."""

from collections.abc import Iterator
from itertools import pairwise, permutations

from figloom.core.facts import Problem
from figloom.core.geometry import Index, Rect
from figloom.diagram.checks.subject import Occupant, Subject, error, some_of, warning
from figloom.diagram.route.beams import beam_lines
from figloom.diagram.route.ink import ink_of
from figloom.diagram.scene.tracing import Meeting, crosses
from figloom.diagram.spec.document import Group, Overlay, split_reference

_TOLERANCE = 0.6
"""The box of a text is a little larger than its ink."""
_GRAZE = 3.0


def overlaps(subject: Subject) -> Iterator[Problem]:
    layer = subject.document.floating.get
    for occupant in subject.occupants:
        inner = occupant.rect.grown(-_TOLERANCE)
        for rect, other in subject.occupant_index.near(inner):
            is_pair = occupant.owner < other.owner and layer(occupant.owner) == layer(other.owner)
            is_pair = is_pair and inner.overlaps(rect.grown(-_TOLERANCE))
            if is_pair and not any(
                _is_in_a_blank(subject, *two) for two in permutations((occupant, other))
            ):
                yield error(
                    "overlap",
                    [occupant.owner, other.owner],
                    f"There is no room for both {occupant} and {other}, and they overlap. "
                    + _remedy(subject, occupant.owner, other.owner),
                )
    for node in subject.scene.nodes:
        if node.badge and node.label:
            covered = node.badge.grown(-1.5)
            if any(covered.overlaps(ink) for ink in node.label.inks):
                yield error(
                    "overlap",
                    [node.id],
                    f'The badge of {node.id} covers its label. Set its "size" to "large".',
                )


def _is_in_a_blank(subject: Subject, label: Occupant, body: Occupant) -> bool:
    """An overlay on a glyph's parts has its label among them, clear of the glyph's marks."""
    overlay = subject.document.elements[label.owner]
    if not isinstance(overlay, Overlay) or body.role != "body":
        return False
    is_on_it = any(reference.startswith(f"{body.owner}.") for reference in overlay.of)
    ink = ink_of(body.owner, subject.layout) if is_on_it else None
    return ink is not None and not ink.touches(label.rect.grown(-_TOLERANCE))


def overprints(subject: Subject) -> Iterator[Problem]:
    """What floats may overlap, but should spare the words of all but its anchor."""
    document, layer = subject.document, subject.document.floating.get
    if not document.floating:
        return
    words: Index[str] = Index()
    for name, text in subject.texts:
        for ink in text.inks:
            words.add(ink, name)
    for name, text in subject.texts:
        if top := layer(name):
            anchor = split_reference(document.nodes[top].anchor or "")[0]
            near = (other for ink in text.inks for _, other in words.near(ink.grown(-0.3)))
            for other in dict.fromkeys(near):
                is_told_once = layer(other) is None or other < name
                if other != anchor and layer(other) != top and is_told_once:
                    yield warning(
                        "overlap",
                        [name, other],
                        f'{name} floats over the words of {other}. Change its "at" or '
                        '"offset", or make it a caption, which takes room.',
                    )


def _remedy(subject: Subject, *names: str) -> str:
    nodes, edges = subject.document.nodes, subject.document.edges_by_id
    for name in names:
        if name in edges and edges[name].label_offset:
            return f'Change the "label_offset" of {name}.'
    for name in (group for each in names for group in subject.lineage(each)):
        if name in nodes and nodes[name].offset:
            return f'Change the "offset" of {name}, or give it an "anchor" if it is to overlap.'
    return 'Shorten a label, or set "gap" to "wide" on the group around them.'


def clipping(subject: Subject) -> Iterator[Problem]:
    scene = subject.scene
    page = Rect(0, 0, scene.width, scene.height).grown(_TOLERANCE)
    frames = {node.id: node.box for node in scene.nodes if node.body}
    for occupant in subject.occupants:
        if not page.contains(occupant.rect):
            yield error(
                "clipping",
                [occupant.owner],
                f"The page cuts off {occupant}. Shorten it or move it.",
            )
        for group in list(subject.lineage(occupant.owner))[1:]:
            if group in frames and not frames[group].grown(_TOLERANCE).contains(occupant.rect):
                yield error(
                    "clipping",
                    [occupant.owner, group],
                    f"The frame of {group} cuts through {occupant}. Shorten it or move it out.",
                )


def edges_through(subject: Subject) -> Iterator[Problem]:
    for edge in subject.scene.edges:
        for start, end in pairwise(subject.paths[edge.id]):
            for rect, occupant in subject.occupant_index.near(Rect.spanning(start, end)):
                is_end = occupant.role != "label" and occupant.owner in (edge.source, edge.target)
                if not is_end and rect.grown(-_TOLERANCE).is_cut_by(start, end):
                    yield error(
                        "edge_through",
                        [edge.id, occupant.owner],
                        f"The arrow {edge.id} runs through {occupant}. Put its ends next to each "
                        "other, widen the gap around them, or change from_side or to_side.",
                    )


def crossings(subject: Subject) -> Iterator[Problem]:
    met = [each for each in subject.meetings if not _is_mesh(each)]
    merged = [(one.id, other.id) for one, other, is_merged in met if is_merged]
    crossed = [(one.id, other.id) for one, other, is_merged in met if not is_merged]
    for pairs, verb in ((merged, "runs on top of"), (crossed, "crosses")):
        if pairs:
            yield warning(
                "crossing",
                [name for pair in pairs for name in pair],
                f"{some_of([f'{one} {verb} {other}' for one, other in pairs])}. Reorder the nodes "
                "so that connected ones are neighbours, or join groups with one arrow.",
            )


def crossed_zooms(subject: Subject) -> Iterator[Problem]:
    """The arrows of the panel that a beam starts in cannot avoid it, and are let be."""
    for zoom, drawn in zip(subject.document.overlays, subject.scene.overlays, strict=True):
        lines = beam_lines(drawn)
        small, large = (set(subject.lineage(split_reference(zoom.of[n])[0])) for n in (0, -1))
        frames = {name for name in small - large if subject.layout.sprites[name].framed}
        through = [
            edge.id
            for edge in (subject.scene.edges if lines else ())
            if frames.isdisjoint({*subject.lineage(edge.source), *subject.lineage(edge.target)})
            and any(
                crosses(*step, *line) for step in pairwise(subject.paths[edge.id]) for line in lines
            )
        ]
        if through:
            yield warning(
                "crossing",
                [zoom.id, *through],
                f"The zoom {zoom.id} is crossed by {some_of(through)}. Reorder the groups so that "
                "nothing passes between a node and its enlargement.",
            )


def zooms_over_panels(subject: Subject) -> Iterator[Problem]:
    for zoom, drawn in zip(subject.document.overlays, subject.scene.overlays, strict=True):
        if zoom.kind != "zoom":
            continue
        ends = [split_reference(end)[0] for end in zoom.of]
        own = {group for end in ends for group in subject.lineage(end)}
        crossed = [
            node.id
            for node in subject.scene.nodes
            if node.body and isinstance(subject.document.nodes[node.id], Group)
            if node.id not in own and set(ends).isdisjoint(subject.lineage(node.id))
            if any(node.box.grown(-_GRAZE).is_cut_by(*line) for line in beam_lines(drawn))
        ]
        if crossed:
            yield warning(
                "crossing",
                [zoom.id, *crossed],
                f"The zoom {zoom.id} runs across {some_of(crossed)}. Put {zoom.of[1]} next to "
                f"{zoom.of[0]}.",
            )


def _is_mesh(meeting: Meeting) -> bool:
    """Diagonals are asked for where crossings are the picture, as between layers of neurons."""
    return meeting.one.route == meeting.other.route == "straight" and not meeting.is_merged
