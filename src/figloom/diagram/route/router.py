"""Routes the arrows one at a time, the simplest first, each avoiding those before it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from math import dist, inf

from figloom.core.geometry import Index, Rect, Side, X, Y, clamp, point_on
from figloom.diagram.route import curves
from figloom.diagram.route.gates import missed
from figloom.diagram.route.labels import place_label
from figloom.diagram.route.patterns import (
    Course,
    bent_course,
    straight_course,
    tightened,
    unstepped,
)
from figloom.diagram.route.ports import landing, middle, port_at, ports_of, sides_of, spacing, span
from figloom.diagram.route.prongs import eccentricity, forked_from
from figloom.diagram.route.search import Search
from figloom.diagram.route.terrain import BEND, BLOCKED, Survey, Terrain
from figloom.diagram.route.trips import LabelPlace, Route, Trip

_MARGIN = 44.0
_SMALL, _CLOSE_SHAVE = 100.0, 6.0
_WORK, _WORK_PER_TRIP = 16_000_000, 6_000
"""Past this, arrows no longer avoid each other. Past twice this, no route is searched for."""
_SEARCHES = (
    (2 * BEND, _MARGIN, 1.15, 1_500),
    (5 * BEND, 2.5 * _MARGIN, 1.5, 2_000),
    (BLOCKED / 2, 4 * _MARGIN, 2.5, 6_000),
    (BLOCKED / 2, 16 * _MARGIN, 6.0, 20_000),
)
"""For each try: the toll that makes it worth while, its margin, its haste and its most steps."""
_GUIDED_SEARCHES = ((_MARGIN, 1.2, 1_000), (_MARGIN, 2.5, 1_500), (3 * _MARGIN, 5.0, 6_000))


class Router:
    def __init__(self, terrain: Terrain) -> None:
        self.routes: dict[str, Route] = {}
        self.labels: dict[str, LabelPlace] = {}
        self._terrain = terrain
        self._allowance = _WORK
        self._unlaid: list[Trip] = []
        self._followers: defaultdict[str, list[Trip]] = defaultdict(list)

    def keep(self, trip: Trip, route: Route, label: LabelPlace | None) -> None:
        """Takes a route as it is. Those that are routed later avoid it."""
        self.routes[trip.id] = route
        self._unlaid.append(trip)
        if label:
            self._stand(trip, label)

    def route(self, trips: Sequence[Trip], among: Sequence[Trip]) -> None:
        """`among` also holds the trips that were kept, for twins to stand evenly."""
        self._lay_kept()
        self._allowance += _WORK_PER_TRIP * len(trips)
        # Of a family of prongs, one is routed, and the others follow it.
        leads: dict[tuple[str, ...], str] = {}
        for trip in sorted((trip for trip in among if trip.prongs), key=eccentricity):
            if leads.setdefault(trip.prongs, trip.id) != trip.id:
                self._followers[leads[trip.prongs]].append(trip)
        following = {trip.id for family in self._followers.values() for trip in family}
        ordered = sorted((trip for trip in trips if trip.id not in following), key=_reach)
        for lead in [lead for lead in self._followers if lead in self.routes]:
            self._fork(lead)
        offsets = _twin_offsets(among)
        direct = [trip for trip in ordered if not trip.detour]
        for trip in self._lay_plain(direct, offsets):
            self._lay(trip, self._bent(trip, offsets[trip.id]))
        detours = self._lay_plain([trip for trip in ordered if trip.detour], offsets)
        for trip in ordered:
            if trip.id in self.routes and not trip.is_host:
                self._label(trip)
        # Lanes lie side by side, so each label takes its room before the next lane is chosen.
        for trip in _trunks_first(detours):
            self._lay(trip, self._bent(trip, offsets[trip.id]))
            if not trip.is_host:
                self._label(trip)

    def label(self, trips: Iterable[Trip]) -> None:
        """Places the labels that are still waiting."""
        for trip in trips:
            self._label(trip)

    def _lay_kept(self) -> None:
        """Only once something has to avoid them, since most edits route nothing."""
        for trip in self._unlaid:
            self._terrain.add_path(trip, self.routes[trip.id].flattened())
        self._unlaid.clear()

    def _lay_plain(self, trips: Sequence[Trip], offsets: Mapping[str, float]) -> list[Trip]:
        """Returns those that need a bend."""
        for trip in trips:
            if trip.id not in self.routes and (route := self._plain(trip, offsets[trip.id])):
                self._lay(trip, route)
        return [trip for trip in trips if trip.id not in self.routes]

    def _lay(self, trip: Trip, route: Route) -> None:
        self.routes[trip.id] = route
        if self._terrain.work > self._allowance:
            self._terrain.legs = Index()
        self._terrain.add_path(trip, route.flattened())
        self._fork(trip.id)

    def _fork(self, lead: str) -> None:
        for trip in self._followers.pop(lead, ()):
            if trip.id not in self.routes:
                route = forked_from(self._terrain, trip, self.routes[lead])
                self._lay(trip, route or self._routed(trip, 0.0))

    def _label(self, trip: Trip) -> None:
        if trip.label_sizes and trip.id not in self.labels:
            self._stand(trip, place_label(self._terrain, trip, self.routes[trip.id].flattened()))

    def _stand(self, trip: Trip, label: LabelPlace) -> None:
        self.labels[trip.id] = label
        self._terrain.solids.add(label.rect, trip.id)
        self._terrain.labelled.add(trip.id)

    def _plain(self, trip: Trip, offset: float) -> Route | None:
        """The route of an arrow that needs no bend."""
        source, target = trip.source, trip.target
        if trip.gates:
            return curves.through(self._terrain, trip) if trip.shape != "elbow" else None
        if source.id == target.id:
            return None
        if source.id in target.groups or target.id in source.groups:
            return self._to_own_group(trip)
        course = straight_course(Survey(self._terrain, trip, 0.0), offset)
        if trip.shape == "straight":
            return self._straight(trip, course, offset)
        return self._finish(trip, course) if course and course.toll < 2.5 * BEND else None

    def _straight(self, trip: Trip, upright: Course | None, offset: float) -> Route | None:
        """Whatever it crosses, one line, unless every line would run through something."""
        clear = self._finish(trip, upright) if upright and upright.toll < BLOCKED / 2 else None
        is_centred = upright and (offset or min(upright.start.cost, upright.end.cost) < 0.1)
        if clear and is_centred and (offset or not trip.in_fan):
            return clear
        return curves.diagonal(self._terrain, trip, offset, is_fussy=bool(clear)) or clear

    def _bent(self, trip: Trip, offset: float) -> Route:
        if trip.gates:
            # If it cannot go where it is told, the checks say so.
            return self._guided(trip) or self._routed(trip._replace(gates=()), offset)
        if trip.source.id == trip.target.id:
            return curves.self_loop(self._terrain, trip)
        survey = Survey(self._terrain, trip, _MARGIN)
        starts, ends = ports_of(survey, 2)
        # Between small nodes, no other port improves on a clear way from middle to middle.
        sides = (end.rect.size(axis) for end in (trip.source, trip.target) for axis in (X, Y))
        bent = bent_course(survey, *ports_of(survey, 1)) if max(sides) < _SMALL else None
        if not bent or bent.toll > _CLOSE_SHAVE:
            bent = bent_course(survey, starts, ends)
        found = (straight_course(survey, offset), bent)
        best = min((course for course in found if course), default=None)
        for worth, margin, haste, most_steps in _SEARCHES:
            if best and not self._is_worth_a_search(survey, best, worth):
                break
            if margin > _MARGIN:
                survey = Survey(self._terrain, trip, margin)
                starts, ends = ports_of(survey, 4)
            search = Search(survey, starts.everywhere(), ends.everywhere(), haste)
            if better := search.best(best.cost if best else inf, most_steps):
                best = tightened(survey, unstepped(survey, better))
        if best:
            return self._finish(trip, best)
        return Route((starts.everywhere()[0].point, ends.everywhere()[0].point))

    def _guided(self, trip: Trip) -> Route | None:
        stops = (gate.area for gate in trip.gates if gate.axis is None)
        if any(self._terrain.solids.near(stop) for stop in stops):
            return None
        for margin, haste, most_steps in _GUIDED_SEARCHES:
            if self._terrain.work > 2 * self._allowance:
                break
            survey = Survey(self._terrain, trip, margin)
            starts, ends = (ports.everywhere() for ports in ports_of(survey, 3))
            if course := Search(survey, starts, ends, haste).best(inf, most_steps):
                for neaten in (unstepped, tightened):
                    neater = neaten(survey, course)
                    course = course if missed(trip.gates, neater.points) else neater
                return self._finish(trip, course)
        return None

    def _routed(self, trip: Trip, offset: float) -> Route:
        return self._plain(trip, offset) or self._bent(trip, offset)

    def _is_worth_a_search(self, survey: Survey, best: Course, worth: float) -> bool:
        if self._terrain.work > self._allowance:
            return best.toll > BLOCKED / 2 and self._terrain.work < 2 * self._allowance
        return best.toll >= worth or (survey.margin == _MARGIN and _strays(survey, best))

    def _finish(self, trip: Trip, course: Course) -> Route:
        start, end = landing(trip.source, course.start), landing(trip.target, course.end)
        points = (start, *course.points[1:-1], end)
        if trip.shape == "curve":
            return curves.smoothed(self._terrain, trip, points)
        return Route(points)

    def _to_own_group(self, trip: Trip) -> Route:
        """Between a group's frame and something inside it, by the clearest way."""
        outwards = trip.target.id in trip.source.groups
        inner, outer = (trip.source, trip.target) if outwards else (trip.target, trip.source)
        survey, lines = Survey(self._terrain, trip, 0.0), []
        for side in sides_of(outer if inner.side is None else inner):
            axis = side % 2
            told = outer if inner.at is None and outer.at is not None else inner
            for share in (0.0, 0.3, -0.3) if told.at is None else (0.0,):
                at = middle(told, side) + share * inner.rect.size(1 - axis)
                at = clamp(at, inner.rect[1 - axis], inner.rect[3 - axis])
                port = port_at(inner, side, at)
                far = point_on(axis, outer.rect[side], at)
                length = dist(port.point, far)
                cost = survey.path_toll((port.point, far)) + port.cost + abs(length - 16)
                lines.append((cost, (landing(inner, port), far)))
        points = min(lines)[1]
        return Route(points if outwards else points[::-1])


def _strays(survey: Survey, course: Course) -> bool:
    """Whether a course starts a second trunk beside one that a related arrow has laid."""
    ends = ((survey.trip.source, course.start), (survey.trip.target, course.end))
    return any(
        survey.has_trunk(end.shell) and not survey.has_trunk(Rect.at(port.point))
        for end, port in ends
    )


def _reach(trip: Trip) -> float:
    a, b = trip.source.rect.center, trip.target.rect.center
    return round(abs(a[X] - b[X]) + abs(a[Y] - b[Y]))


def _trunks_first(trips: Sequence[Trip]) -> list[Trip]:
    """Short detours take the inner lanes, but the longest of a family lays its trunk first."""
    longest = {hub: _reach(trip) for trip in sorted(trips, key=_reach) for hub in _hubs(trip)}
    return sorted(trips, key=lambda trip: (max(longest[hub] for hub in _hubs(trip)), -_reach(trip)))


def _hubs(trip: Trip) -> tuple[tuple[str, bool, Hashable], ...]:
    return (trip.source.id, True, trip.style), (trip.target.id, False, trip.style)


def _twin_offsets(trips: Sequence[Trip]) -> dict[str, float]:
    """Arrows between the same two terminals stand evenly about the middle."""
    twins = defaultdict(list)
    for trip in trips:
        ends = frozenset((end.hub, end.side) for end in (trip.source, trip.target))
        twins[ends, trip.gates].append(trip)
    offsets = {}
    for family in twins.values():
        step = max(map(spacing, family))
        if len(family) > 1:
            # On a short side they share what room there is, and do not pile up at its corners.
            step = min(step, _room(family[0]) / (len(family) - 1))
        for number, trip in enumerate(family):
            offsets[trip.id] = (number - (len(family) - 1) / 2) * step
    return offsets


def _room(trip: Trip) -> float:
    """The length of the shorter of the sides that face each other."""
    a, b = trip.source.rect, trip.target.rect
    side = Side.LEFT if a.right <= b.left or b.right <= a.left else Side.TOP
    return min(high - low for low, high in (span(end, side) for end in (trip.source, trip.target)))
