"""Arrows between two shapes of one drawing. They run inside it, round its other shapes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import starmap

from figloom.core.geometry import Pair, Rect, X, Y, between
from figloom.diagram.layout.layout import Layout
from figloom.diagram.route.ports import meet_outline
from figloom.diagram.route.router import Router
from figloom.diagram.route.terrain import Terrain
from figloom.diagram.route.trips import LabelPlace, Route, Terminal, Trip
from figloom.diagram.spec.document import split_reference

_MARGIN = 500.0
_SAGS = (0.16, 0.25, 0.36, 0.5, 0.7, 0.95)


def inner_routes(
    trips: Iterable[Trip], layout: Layout, outside: Terrain
) -> Iterator[tuple[Trip, Route, LabelPlace | None]]:
    """For those of the trips that stay within a drawing."""
    drawings = defaultdict(list)
    for trip in trips:
        name, part = split_reference(trip.source.id)
        other, other_part = split_reference(trip.target.id)
        if name == other and part and other_part and layout.sprites[name].sketch.outlines:
            source, target = _alone(trip.source), _alone(trip.target)
            drawings[name].append(trip._replace(source=source, target=target, detour=False))
    for name, own in drawings.items():
        router = Router(terrain := _opened(name, own, layout, outside))
        for trip in own:
            if trip.shape == "curve" and (arc := _arc(trip, terrain)):
                router.keep(trip, arc, None)
        router.route([trip for trip in own if trip.id not in router.routes], own)
        router.label(own)
        yield from ((trip, router.routes[trip.id], router.labels.get(trip.id)) for trip in own)


def _alone(terminal: Terminal) -> Terminal:
    return terminal._replace(shell=terminal.rect, siblings=(), captions=())


def _arc(trip: Trip, terrain: Terrain) -> Route | None:
    """The flattest that is clear, and that leaves and arrives on the sides asked for."""
    ends = (trip.source, trip.target)
    if trip.gates or trip.source.id == trip.target.id or any(end.at is not None for end in ends):
        return None
    a, b = (end.rect.center for end in ends)
    for sag in (sign * depth for depth in _SAGS for sign in (1, -1)):
        aside = ((b[Y] - a[Y]) * sag, (a[X] - b[X]) * sag)
        handles = [(x + aside[X], y + aside[Y]) for x, y in (between(a, b, t) for t in (0.2, 0.8))]
        pairs = list(zip(ends, handles, strict=True))
        start, stop = (meet_outline(end, handle, end.rect.center) for end, handle in pairs)
        route = Route((start, *handles, stop), curved=True)
        if all(starmap(_faces, pairs)) and terrain.is_clear(trip, route.flattened()):
            return route
    return None


def _faces(end: Terminal, point: Pair) -> bool:
    if end.side is None:
        return not end.rect.holds(point)
    return (point[end.side % 2] - end.rect[end.side]) * (1 if end.side >= 2 else -1) > 0


def _opened(name: str, trips: Sequence[Trip], layout: Layout, outside: Terrain) -> Terrain:
    """The drawing gives way to its words and named shapes, save those that an end lies on."""
    sprite, rect, terrain = layout.sprites[name], layout.rects[name], Terrain(outside.page)
    for solid, owner in outside.solids.near(rect.grown(_MARGIN)):
        if solid != rect:
            terrain.solids.add(solid, owner)
    ends = {end.rect for trip in trips for end in (trip.source, trip.target)}
    node = sprite.draw(rect, None)
    parts = (layout.rect_of(f"{name}.{part}") for part in sprite.sketch.outlines)
    boxes: list[Rect] = [*parts, *(text.reach for text in node.texts)]
    for box in boxes:
        touched = [end for end in ends if end != box and box.overlaps(end)]
        if not touched or (box in ends and not any(map(box.contains, touched))):
            terrain.solids.add(box, name)
    return terrain
