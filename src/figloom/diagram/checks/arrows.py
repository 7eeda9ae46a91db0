"""Whether each arrow goes the way that it was told to, and by a reasonable one."""

from collections.abc import Iterator

from figloom.core.facts import Problem
from figloom.diagram.checks.craft import detour_of
from figloom.diagram.checks.subject import Subject, warning
from figloom.diagram.route.gates import gates_of, missed
from figloom.diagram.scene.tracing import bends_of

_MOST_BENDS = 4
_LONGEST_DETOUR = 150.0


def disobedient(subject: Subject) -> Iterator[Problem]:
    for edge, drawn in zip(subject.document.edges, subject.scene.edges, strict=True):
        gates = gates_of(edge, subject.layout)
        if missed(gates, subject.paths[edge.id]):
            told = " and ".join(f'"{name}"' for name in ("around", "via") if getattr(edge, name))
            yield warning(
                "route",
                [edge.id],
                f"The arrow {edge.id} does not go where {told} sends it, since something stands "
                "there or no way leads there. Move the waypoint, or widen the gap.",
            )
        elif edge.style == "straight" and bends_of(drawn) > len(gates):
            yield warning(
                "route",
                [edge.id],
                f"The arrow {edge.id} is not straight, since every line between its ends runs "
                'through something. Put its ends next to each other, or set "style" to "elbow".',
            )


def detours(subject: Subject) -> Iterator[Problem]:
    """An arrow that was told its way takes it on purpose."""
    for edge, drawn in zip(subject.document.edges, subject.scene.edges, strict=True):
        if edge.via or edge.around or len(drawn.points) < 4:
            continue
        bends, (extra, direct) = bends_of(drawn), detour_of(drawn)
        is_winding = bends > _MOST_BENDS
        if is_winding or extra > max(_LONGEST_DETOUR, direct):
            how = f"bends {bends} times" if is_winding else f"goes {extra:.0f} pt out of its way"
            yield warning(
                "detour",
                [edge.id],
                f"The arrow {edge.id} {how}. Bring its ends closer, turn them to face each other, "
                'or choose its way with "around".',
            )
