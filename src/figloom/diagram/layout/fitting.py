"""Searches for the sizes that fit the print width, giving up comfort only as far as it must."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from figloom.core.geometry import X, Y
from figloom.diagram.layout.axis import Axis
from figloom.diagram.layout.measure import Contexts, Density
from figloom.diagram.layout.reflow import reflow, room_for
from figloom.diagram.layout.sizing import Setting, Sizing, is_cramped, relaxed, size_tree
from figloom.diagram.layout.solving import Plan, Solution, constrain, solve_across, suited
from figloom.diagram.layout.tree import Tree, build_tree

_DENSITIES = (
    Density(False, 1.1, 0, breadth=12, unwrap=True),
    Density(False, 1.1, 0, breadth=12),
    Density(False, 1.0, 0),
    Density(False, 0.85, 0),
    Density(False, 0.85, 1),
    Density(False, 0.75, 2),
    Density(False, 0.7, 3),
    Density(True, 0.85, 0),
    Density(True, 0.75, 1),
    Density(True, 0.75, 2),
    Density(True, 0.65, 3),
    Density(True, 0.55, 4),
    Density(True, 0.45, 5),
)
_FLAT = (
    Density(False, 1.0, 0, flat=True),
    Density(False, 0.8, 0, flat=True),
    Density(True, 2.2, 0, breadth=12, flat=True),
    Density(True, 1.7, 0, breadth=12, flat=True),
    Density(True, 1.25, 0, breadth=12, flat=True),
    Density(True, 1.0, 0, flat=True),
    Density(True, 0.7, 0, flat=True),
)
_COMFORTABLE = Density(False, 0.75, 2)
"""Once rows must be broken anyway, they are broken to fit at this density."""
_MOST_TRIES_TO_ALIGN = 6
_WORTH_SMALLER_TYPE = 0.88
_MOST_REFLOWS = 8


class Thrift(NamedTuple):
    """How much comfort is given up to save height or, with a rise over 1, added to gain it."""

    rise: float = 1.0
    glyphs: float = 1.0
    compact: bool = False
    """Full-size type is not tried."""

    def densities(self, compact: bool) -> list[Density]:
        usual = _DENSITIES if self.rise >= 1 else (*_FLAT, *_DENSITIES[2:])
        return [
            replace(density, rise=self.rise, glyphs=self.glyphs)
            for density in usual
            if density.compact == compact and (compact or not self.compact)
        ]


THRIFTS = (
    Thrift(),
    Thrift(0.8),
    Thrift(0.6),
    Thrift(0.8, compact=True),
    Thrift(0.55, compact=True),
    Thrift(0.4, 0.9, compact=True),
    Thrift(0.3, 0.8, compact=True),
    Thrift(0.2, 0.68, compact=True),
    Thrift(0.2, 0.55, compact=True),
)
RESTACKINGS = (*THRIFTS[:3], Thrift(0.4), *(Thrift(r, compact=True) for r in (0.55, 0.4, 0.25)))
LAVISH = (Thrift(1.25), Thrift(1.5), Thrift(2.0), Thrift(2.6))


class _Fit(NamedTuple):
    sizing: Sizing
    across: Axis
    aligned: bool


def fit(contexts: Contexts, width: float, thrift: Thrift = THRIFTS[0]) -> Plan:
    tree = build_tree(contexts, {})
    found = _best(tree, contexts, width, thrift)
    if not found:
        tree = _reflowed(tree, contexts, width, thrift)
        found = _best(tree, contexts, width, thrift)
    if not found:
        sizing = size_tree(tree, contexts, Setting(thrift.densities(compact=True)[-1]))
        found = _Fit(sizing, constrain(sizing, X, width), aligned=False)
    return solve_across(found.sizing, found.across, width)


def restacked(solution: Solution, thrift: Thrift) -> Plan:
    """A solution's places across the page and its line breaks, with other heights."""
    tree, was, cuts = solution.tree, solution.density, solution.cuts()
    for block, cut in cuts.items():
        cuts[block] = cut._replace(title=0.0, height=cut.height * (block.span(Y) != "fill"))
    density = replace(was, rise=thrift.rise, compact=was.compact or thrift.compact)
    sizing = size_tree(tree, solution.contexts, Setting(density, cuts=cuts))
    xs = {}
    for block, rect in solution.rects.items():
        sized = sizing.sizes[block]
        half = (rect.width if sized.stretches else sized.size[X]) / 2
        xs[block] = (rect.center_x - half, rect.center_x + half)
    return Plan(suited(sizing, xs), xs, solution.width)


def shortfall(solution: Solution, name: str, width: float) -> tuple[float, float] | None:
    """The least width of a group that is not folded, and the room for it. None if it fits."""
    breaks = {key: each for key, each in solution.tree.breaks.items() if key.split("/")[0] != name}
    tree = build_tree(solution.contexts, breaks)
    block = tree.blocks[name]
    for density in _DENSITIES[:1:-1]:
        sizing = size_tree(tree, solution.contexts, Setting(density))
        needed, room = sizing.sizes[block].extent(X), room_for(block, sizing.sizes, width)
        if needed > room + 1 and not is_cramped(sizing):
            return needed, room
    return None


def _best(tree: Tree, contexts: Contexts, width: float, thrift: Thrift) -> _Fit | None:
    """Full-size type is kept, unless it costs alignment or much height."""
    fits: list[tuple[bool, float, bool, _Fit]] = []
    for compact in (False, True):
        if found := _loosest(tree, contexts, width, thrift.densities(compact)):
            if found.aligned and not found.sizing.setting.density.wrap and not fits:
                return found
            height = found.sizing.extent(Y) / (_WORTH_SMALLER_TYPE if compact else 1)
            fits.append((not found.aligned, height, compact, found))
    return min(fits)[-1] if fits else None


def _loosest(
    tree: Tree, contexts: Contexts, width: float, densities: Sequence[Density]
) -> _Fit | None:
    """The first sizing that fits with its arrows aligned or, failing that, without."""
    sizings = _sizings(tree, contexts, densities)
    ways = (way for sizing in sizings for way in _wrappings(sizing, width))
    fitting: list[Sizing] = []
    for sizing in islice(ways, _MOST_TRIES_TO_ALIGN):
        across = constrain(sizing, X, page=width)
        # Boxes are made broader only where that leaves the arrows room to breathe as well.
        if across.length <= width - 1.5 * sizing.setting.density.breadth:
            return _Fit(sizing, across, aligned=True)
        fitting.append(sizing)
    for sizing in sorted(fitting, key=lambda sizing: sizing.setting.density.breadth):
        if (across := constrain(sizing, X, width)).length <= width + 0.01:
            return _Fit(sizing, across, aligned=False)
    return None


def _sizings(tree: Tree, contexts: Contexts, densities: Sequence[Density]) -> Iterator[Sizing]:
    same = None
    for density in densities:
        if density != same:
            yield (sizing := size_tree(tree, contexts, Setting(density)))
            # If nothing was unwrapped, the same density without unwrapping holds no news.
            is_cut = any(each.sprite and each.sprite.cut.wrap for each in sizing.sizes.values())
            same = None if is_cut else replace(density, unwrap=False)


def _wrappings(sizing: Sizing, width: float) -> Iterator[Sizing]:
    """The ways to fit at one density, with the least wrapping first."""
    if sizing.extent(X) > width:
        return
    if not sizing.setting.density.wrap:
        yield sizing
        return
    for groups_too in (True, False):
        looser = relaxed(sizing, groups_too)
        if looser.extent(X) <= width and not is_cramped(looser):
            yield looser


def _reflowed(tree: Tree, contexts: Contexts, width: float, thrift: Thrift) -> Tree:
    density = replace(_COMFORTABLE, compact=thrift.compact, rise=thrift.rise, glyphs=thrift.glyphs)
    for _ in range(_MOST_REFLOWS):
        wires = tree.wiring.wires.values()
        wired = {wire.within for wire in wires if wire.axis == Y}
        more = reflow(tree.root, size_tree(tree, contexts, Setting(density)).sizes, width, wired)
        if not more:
            break
        tree = build_tree(contexts, {**tree.breaks, **more})
    return tree
