"""Reads the drawn values back from the artists."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from matplotlib import container, dates
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from .messages import Marks, Series
from .parts import (
    Drawn,
    Part,
    artists_of,
    categories,
    color_of,
    mark_of,
    nearest,
    outline,
    panels,
    tip_of,
    title_of,
)

Numbers = NDArray[np.float64]


@dataclass
class Points:
    xy: Numbers
    along: int | None = None
    """The axis that carries the value, 0 for x, if the marks themselves tell."""
    ends: Numbers | None = None
    """The ends of each error bar, relative to its mark."""


def read_series(parts: dict[str, Part], boxes: Sequence[Drawn]) -> list[Series]:
    """`boxes` holds what each call for a box plot returned."""
    found = [_box_series(drawn, parts) for drawn in boxes if drawn["boxes"]]
    in_a_box = {artist for drawn in boxes for artists in drawn.values() for artist in artists}
    for key, part in parts.items():
        for item in part.items if part.kind == "series" else []:
            artist = artists_of(item)[0]
            if artist not in in_a_box and _follows_data(artist):
                series = Series(key, part.name, "values", mark_of(item), title_of(artist.axes))
                found.append(_filled(series, item, artist.axes))
                if not series.label and (mark := _mark_for(item, artist.axes, parts)):
                    found[-1] = replace(found[-1], id=mark, label=parts[mark].name)
    return found


def _mark_for(item: Drawn, axes: Drawn, parts: dict[str, Part]) -> str | None:
    """The series to which a band or loose error bars belong: the one with their colour."""
    if mark_of(item) not in ("band", "error-bars"):
        return None
    color = color_of(artists_of(item)[-1])
    owners = [
        key
        for key, part in parts.items()
        if part.kind == "series" and part.name
        for other in part.items
        if mark_of(other) in ("line", "points")
        and (first := artists_of(other)[0]).axes is axes
        and color_of(first) == color
        and _shares_places(item, other)
    ]
    return owners[0] if len(owners) == 1 else None


def _shares_places(item: Drawn, other: Drawn) -> bool:
    own, theirs = points_of(item), points_of(other)
    if own is None or theirs is None or own.along is None:
        return False
    places = own.xy[np.isfinite(own.xy).all(axis=1), 1 - own.along]
    return bool(np.isin(places, theirs.xy[:, 1 - own.along]).all())


def _place(axes: Drawn, along: int) -> str:
    every = panels(axes.get_figure(root=True))
    if len(every) < 2 or axes not in every:
        return title_of(axes)
    label = (axes.yaxis if along else axes.xaxis).get_label_text()
    return title_of(axes) or str(label) or str(every.index(axes) + 1)


def _follows_data(artist: Drawn) -> bool:
    """Reference lines and shaded spans are placed partly by the frame, and carry no data."""
    if hasattr(artist, "get_data_transform"):
        return bool(artist.get_data_transform().contains_branch(artist.axes.transData))
    return bool(artist.get_transform() == artist.axes.transData or not isinstance(artist, Line2D))


def _filled(series: Series, item: Drawn, axes: Drawn) -> Series:
    if series.mark == "heatmap" and np.ndim(item.get_array()) == 2:
        return replace(series, marks=list(_cells(item, axes)), place=_place(axes, 1))
    points = points_of(item) if axes.name in ("rectilinear", "polar") else None
    if points is None:
        return replace(series, form="other")
    edges = _edges(item) if series.mark == "bars" else []
    along = _along(points, axes)
    # However its ticks are worded, a histogram lies along a scale.
    names = {} if hasattr(item, "bins") else categories(axes.xaxis if along else axes.yaxis)
    marks = list(_grouped(points, along, names, axes))
    dated = isinstance((axes.xaxis if along else axes.yaxis).get_major_locator(), dates.DateLocator)
    return replace(series, marks=marks, edges=edges, place=_place(axes, along), dated=dated)


def points_of(item: Drawn) -> Points | None:
    match mark_of(item):
        case "bars":
            along = int(item.orientation != "horizontal")
            xy = [tip_of(bar, bool(along)) for bar in item]
            tips = np.array([b.get_xy()[along] for b in item]) + np.array(xy)[:, along]
            ends = _error_ends(item.errorbar, along, len(xy))
            return Points(
                np.array(xy, float), along, None if ends is None else ends - tips[:, None]
            )
        case "band":
            return _band(item)
        case _ if isinstance(item, container.ErrorbarContainer):
            return _with_error_bars(item)
        case "line" | "points":
            spots = item.get_xydata() if isinstance(item, Line2D) else item.get_offsets()
            return Points(np.ma.filled(np.ma.asarray(spots, float), np.nan).reshape(-1, 2))
    return None


def _error_ends(errors: Drawn, along: int, count: int | None) -> Numbers | None:
    if errors is None or not (errors.has_yerr if along else errors.has_xerr):
        return None
    paths = errors[2][-1 if along else 0].get_paths()
    # A mark whose error is missing has an empty path.
    ends = np.array([p.vertices[:2, along] if len(p) > 1 else [np.nan] * 2 for p in paths], float)
    ends = ends.reshape(-1, 2)
    return ends if count in (None, len(ends)) else None


def _with_error_bars(item: Drawn) -> Points:
    along = int(item.has_yerr or not item.has_xerr)
    if item[0] is not None:
        xy = np.array(item[0].get_xydata(), float)
    else:
        paths = item[2][-1].get_paths()
        xy = np.array([path.vertices.mean(axis=0) for path in paths], float).reshape(-1, 2)
    ends = _error_ends(item, along, len(xy))
    return Points(xy) if ends is None else Points(xy, along, ends - xy[:, [along]])


def _band(item: Drawn) -> Points | None:
    if not item.get_paths() or item.t_direction != "x":
        return None
    corners = np.concatenate([path.vertices for path in item.get_paths()])
    places, which = np.unique(corners[:, 0], return_inverse=True)
    low, high = np.full(len(places), np.inf), np.full(len(places), -np.inf)
    np.minimum.at(low, which, corners[:, 1])
    np.maximum.at(high, which, corners[:, 1])
    if not low.any():
        return Points(np.column_stack([places, high]), 1)  # An area that stands on the axis.
    middle = (low + high) / 2
    # Bounds need not lie evenly around their line.
    for line in item.axes.lines:
        x, y = np.array(line.get_xydata(), float).reshape(-1, 2).T
        if color_of(line) == color_of(item) and np.isin(places, x).all():
            order = np.argsort(x)
            inside = y[order][np.searchsorted(x[order], places)]
            middle = inside if ((low <= inside) & (inside <= high)).all() else middle
    return Points(
        np.column_stack([places, middle]), 1, np.column_stack([low - middle, high - middle])
    )


def _edges(bars: Drawn) -> list[float]:
    """Of the bins that bars may stand for: as `hist` gave them, or else half way between them."""
    if hasattr(bars, "bins"):
        return [float(edge) for edge in bars.bins]
    across = int(bars.orientation == "horizontal")
    spans = np.array([np.sort(outline(bar)[:, across])[[0, -1]] for bar in bars])
    gaps = spans[1:, 0] - spans[:-1, 1]
    gap = gaps[0] if len(gaps) else 0
    edges = np.append(spans[:, 0] - gap / 2, spans[-1, 1] + gap / 2)
    return edges.tolist() if np.allclose(gaps, gap) and np.isfinite(edges).all() else []


def keep_bins(axes: Drawn, histogram: Drawn) -> None:
    """Bars that stand side by side do not show where their bin begins."""
    _, bins, drawn = histogram
    for bars in (drawn, *drawn):
        if isinstance(bars, container.BarContainer):
            vars(bars)["bins"] = bins


def _along(points: Points, axes: Drawn) -> int:
    if points.along is not None:
        return points.along
    names = categories(axes.yaxis)
    return int(not names or _is_scale(names) or bool(categories(axes.xaxis)))


def _is_scale(names: dict[float, str]) -> bool:
    """Whether ticks only spell their own places, as "2×" or "50%" do."""
    numbers = (re.fullmatch(r"\W?(\d+(?:\.\d+)?) ?\D{0,2}", name) for name in names.values())
    return all(
        number and np.isclose(float(number[1]), [abs(place), 100 * abs(place)]).any()
        for place, number in zip(names, numbers, strict=True)
    )


def _grouped(points: Points, along: int, names: dict[float, str], axes: Drawn) -> Iterator[Marks]:
    drawn = np.isfinite(points.xy).all(axis=1)
    values, places = points.xy[drawn, along], points.xy[drawn, 1 - along]
    ends = None if points.ends is None else np.nan_to_num(np.abs(points.ends[drawn]))
    if axes.name == "polar" and names:
        # A radar's outline closes a full turn after its first point.
        places = (places + 1e-9) % (2 * np.pi)
    groups = nearest(names, places) if names else np.zeros(len(values), np.intp)
    for group in np.unique(groups):
        inside = groups == group
        yield Marks(
            names=[list(names.values())[group]] if names else [],
            values=values[inside].tolist(),
            positions=[] if names else places[inside].tolist(),
            below=[] if ends is None else ends[inside, 0].tolist(),
            above=[] if ends is None else ends[inside, 1].tolist(),
        )


def _cells(image: Drawn, axes: Drawn) -> Iterator[Marks]:
    cells: Numbers = np.ma.filled(np.ma.asarray(image.get_array(), float), np.nan)
    across, down = (
        [name for _, name in sorted(categories(axis).items())] for axis in (axes.xaxis, axes.yaxis)
    )
    if (len(down), len(across)) != cells.shape:
        yield Marks([], cells[np.isfinite(cells)].tolist())
        return
    for (row, column), value in np.ndenumerate(cells):
        if np.isfinite(value):
            yield Marks([across[column], down[row]], [float(value)])


def _box_series(drawn: Drawn, parts: dict[str, Part]) -> Series:
    first = drawn["boxes"][0]
    owners = (
        (key, part.name)
        for key, part in parts.items()
        if part.kind == "series" and any(first in artists_of(item) for item in part.items)
    )
    key, label = next(owners, ("boxes", ""))
    marks = []
    for box, median in zip(drawn["boxes"], drawn["medians"], strict=True):
        line = np.array(median.get_xydata(), float)
        along = int(line[0, 1] == line[-1, 1])
        ends = np.array(box.get_xydata() if isinstance(box, Line2D) else outline(box))[:, along]
        names = categories(first.axes.xaxis if along else first.axes.yaxis)
        spot = line[:, 1 - along].mean()
        # A notch may reach past the quartiles, at which the outline starts and turns back.
        quartiles = [float(ends[0]), float(line[0, along]), float(ends[len(ends) // 2])]
        if np.isfinite(quartiles).all():
            name = [list(names.values())[nearest(names, spot)[0]]] if names else []
            marks.append(Marks(name, quartiles))
    place = _place(first.axes, along)
    return Series(key, label, "box", "boxes", title_of(first.axes), marks, place=place)
