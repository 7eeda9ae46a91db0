"""Applies a script's overrides to its finished figure. It is also copied beside plot.py."""

import re
from collections.abc import Mapping

import numpy as np
from matplotlib import collections, colors, container, patches, rcParams
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.text import Annotation, Text

from .legend import edit_legend, lift_title, position_of
from .naming import named_edits, rename_texts
from .parts import (
    Drawn,
    Part,
    artists_of,
    categories,
    color_of,
    dots_at,
    has_plain_dollars,
    legends,
    mark_of,
    name_parts,
    nearest,
    outline,
    shapes_at,
    tip_of,
)


def apply_overrides(
    figure: Figure, overrides: Mapping[str, Drawn], palette: Mapping[str, str]
) -> dict[str, Part]:
    parts = name_parts(figure)
    if renamings := overrides.get("figure", {}).get("renamed"):
        rename_texts(figure, parts, renamings)
    for part, values in list(named_edits(parts, overrides, palette)):
        EDITS[part.kind](part, values, parts)
    # Categories follow series, so that one bar can differ from the rest.
    for kind, edit in EDITS.items():
        for key, values in overrides.items():
            if key in parts and parts[key].kind == kind:
                paint = {"color": palette.get(values.get("color"), values.get("color"))}
                edit(parts[key], {**values, **paint} if "color" in values else values, parts)
    # The script chose its legend's columns for the old names.
    is_free = renamings and "columns" not in overrides.get("legend", {})
    wide = [key for key in figure.legends if is_free and key.get_window_extent().x0 < 0]
    if wide:
        edit_legend(parts["legend"], {"position": position_of(wide[0])}, parts)
    if wide or overrides.keys() & {"title", "legend"}:
        lift_title(figure)
    prices = [v["label"] for v in overrides.values() if has_plain_dollars(v.get("label", ""))]
    for label in figure.findobj(Text) if prices else []:
        label.set_parse_math(label.get_parse_math() and label.get_text() not in prices)
    return parts


def edit_series(part: Part, values: Drawn, parts: dict[str, Part]) -> None:
    artists = [artist for item in part.items for artist in artists_of(item)]
    old_color = color_of(artists[0])
    # A band or error bars without a label belong to the series of their colour.
    companions = [
        artist
        for other in parts.values()
        for item in other.items
        if other.kind == "series" and not other.name and mark_of(item) in ("band", "error-bars")
        for artist in artists_of(item)
        if color_of(artist) == old_color
    ]
    keys = []
    for legend in legends(parts["figure"].items[0]):
        for handle, entry in zip(legend.legend_handles, legend.get_texts(), strict=True):
            if part.name and getattr(entry, "first_text", entry.get_text()) == part.name:
                box = next(box for box in legend.findobj() if handle in box.get_children())
                keys += box.get_children()
                entry.first_text = part.name
                entry.set_text(values.get("label", entry.get_text()))
    if "color" in values:
        for artist in artists + companions + keys:
            repaint(artist, values["color"])
    edit_style(part, keys, values)
    for item in part.items:
        if "label" in values:
            item.set_label(values["label"])
        if "colormap" in values:
            item.set_cmap(values["colormap"])
            keep_cells_legible(item)


def edit_style(part: Part, keys: list[Drawn], values: Drawn) -> None:
    artists = [artist for item in part.items for artist in artists_of(item)]
    for line in artists + keys:
        if "line_style" in values and mark_of(line) == "line":
            line.set_linestyle(values["line_style"])
        if "line_width" in values and mark_of(line) == "line":
            line.set_linewidth(values["line_width"])
    # The key of a line with error bars has caps, a bare line, and then its marker.
    marked = [key for key in keys if mark_of(key) == "points" or is_single_marker(key)]
    for artist in [artists_of(item)[0] for item in part.items] + marked:
        if "marker" in values:
            set_marker(artist, values["marker"])
        if "marker_size" in values and isinstance(artist, collections.PathCollection):
            artist.set_sizes([values["marker_size"] ** 2])
        elif "marker_size" in values and isinstance(artist, Line2D) and artist.get_marker() != "_":
            artist.set_markersize(values["marker_size"])
    for shape in artists + keys if "hatch" in values else []:
        set_hatch(shape, values["hatch"])


def is_single_marker(key: Drawn) -> bool:
    return isinstance(key, Line2D) and key.get_markevery() is not None


def marker_path(code: Drawn) -> Drawn:
    return MarkerStyle(code).get_path().transformed(MarkerStyle(code).get_transform())


def set_marker(artist: Drawn, name: str) -> None:
    code: Drawn = next(code for code, known in MarkerStyle.markers.items() if known == name)
    if isinstance(artist, collections.PathCollection):
        artist.set_paths([marker_path(code)])
    elif not isinstance(artist, Line2D):
        raise ValueError("Only lines and points have markers.")
    elif artist.get_marker() not in ("_", "|"):
        artist.set_marker(code)


def set_hatch(shape: Drawn, hatch: str) -> None:
    if isinstance(shape, patches.Patch | collections.PolyCollection):
        shape.set_hatch(hatch)
        # A hatch takes the colour of the edge, which is often none or that of the fill.
        face, edge = np.ravel(shape.get_facecolor())[:4], np.ravel(shape.get_edgecolor())[:4]
        if hatch and face[3:].any() and (not edge[3:].any() or np.array_equal(edge, face)):
            shape.set_edgecolor("black" if lightness(face) > 0.75 else "white")


def lightness(color: Drawn) -> float:
    return float(np.dot(color[:3], (0.3, 0.6, 0.1)))


def repaint(artist: Drawn, color: str) -> None:
    old = color_of(artist)
    if isinstance(artist, Line2D):
        hollow = str(artist.get_markerfacecolor()) in ("none", "white", "w")
        artist.set(color=color, markeredgecolor=color)
        artist.set_markerfacecolor(artist.get_markerfacecolor() if hollow else color)
    elif isinstance(artist, collections.LineCollection):
        artist.set_color(color)
    elif isinstance(artist, patches.Patch) and not artist.get_fill():
        artist.set_edgecolor(color)
    elif mark_of(artist) == "heatmap":
        raise ValueError("A heatmap takes a colormap, such as viridis or Blues, and no colour.")
    else:
        if old is None and isinstance(artist, collections.Collection):
            artist.set_array(None)
        if np.array_equal(artist.get_edgecolor(), artist.get_facecolor()):
            artist.set_edgecolor(color)
        opacity = np.ravel(artist.get_facecolor())[3:4]
        artist.set_facecolor((color, float(opacity[0]) if opacity.any() else 1))


def keep_cells_legible(image: Drawn) -> None:
    cells = image.get_array()
    for label in image.axes.texts:
        column, row = (int(place + 0.25) for place in label.get_position())
        if 0 <= row < cells.shape[0] and 0 <= column < cells.shape[1]:
            is_light = lightness(image.to_rgba(cells[row, column])) > 0.5
            label.set_color("black" if is_light else "white")


def edit_category(part: Part, values: Drawn, parts: dict[str, Part]) -> None:
    for axis, position in part.items:
        if "color" in values:
            for shape in shapes_at(axis, position):
                repaint(shape, values["color"])
            for dots, paints, inside in dots_at(axis, position):
                paints[inside, :3] = colors.to_rgb(values["color"])
                dots.set_color(paints)
        if "label" in values:
            names = {**categories(axis), position: values["label"]}
            relabel(axis, names)


def relabel(axis: Drawn, names: dict[float, str]) -> None:
    limits = axis.get_view_interval().copy()
    axis.set_ticks(list(names), list(names.values()))
    axis.set_view_interval(*limits, ignore=True)


def edit_axis(part: Part, values: Drawn, parts: dict[str, Part]) -> None:
    axis = part.items[0]
    axes, letter = axis.axes, axis.axis_name
    if "label" in values:
        axis.set_label_text(values["label"])
    if categories(axis) and values.keys() & {"scale", "min", "max"}:
        raise ValueError(f"The {letter} axis holds categories, so it has no scale or limits.")
    if values.get("scale", axis.get_scale()) != axis.get_scale():
        axes.set(**{f"{letter}scale": values["scale"]})
        axes.autoscale(axis=letter)
    if values.keys() & {"min", "max"}:
        low, high = sorted(axis.get_view_interval())
        limits = values.get("min", low), values.get("max", high)
        if limits[0] >= limits[1] or (axis.get_scale() == "log" and limits[0] <= 0):
            scale = axis.get_scale()
            raise ValueError(f"A {scale} axis cannot run from {limits[0]:g} to {limits[1]:g}.")
        axes.set(**{f"{letter}lim": limits[::-1] if axis.get_inverted() else limits})
    if "grid" in values:
        axis.grid(values["grid"])
    if "sort" in values:
        sort_categories(axis, values["sort"], parts)
    if "rotation" in values:
        slanted = letter == "x" and values["rotation"] != 0
        for label in axis.get_ticklabels():
            label.set(rotation=values["rotation"], rotation_mode="anchor" if slanted else "default")
            if letter == "x":
                label.set_horizontalalignment("right" if slanted else "center")
                label.set_verticalalignment("center" if values["rotation"] == 90 else "top")


def reading_order(axis: Drawn) -> list[float]:
    """The positions of the categories, from the left or from the top."""
    return sorted(categories(axis), reverse=(axis.axis_name == "y") != bool(axis.get_inverted()))


def category_sizes(axis: Drawn) -> dict[float, float]:
    """The mean length of each category's bars, or else the median of all drawn in it."""
    along, axes = int(axis.axis_name == "y"), axis.axes
    places = np.array(list(categories(axis)))
    bars = [bar for c in axes.containers if isinstance(c, container.BarContainer) for bar in c]
    points: list[Drawn] = [tip_of(bar, along == 0) for bar in bars]
    for dots in [] if bars else axes.collections:
        points += list(dots.get_offsets()) if mark_of(dots) == "points" and axes.containers else []
    for line in [] if points else axes.lines:
        # A box plot's lines have no legend entry, and only its median is drawn in front.
        if line.get_label() != "_nolegend_" or line.get_zorder() > Line2D.zorder or axes.containers:
            points += list(line.get_xydata())
    for dots in [] if points else axes.collections:
        points += list(dots.get_offsets()) if mark_of(dots) == "points" else []
    found: dict[float, list[float]] = {}
    for point in points:
        if np.isfinite(point).all():
            place = places[nearest(places, point[along])[0]]
            found.setdefault(float(place), []).append(point[1 - along])
    return {place: float(np.mean(v) if bars else np.median(v)) for place, v in found.items()}


def alphabetical_key(name: str) -> list[str]:
    return [
        piece.zfill(20) if piece.isdigit() else piece for piece in re.split(r"(\d+)", name.lower())
    ]


def sort_categories(axis: Drawn, order: str | list[str], parts: dict[str, Part]) -> None:
    names, places = categories(axis), reading_order(axis)
    if not names or axis.axes.images:
        raise ValueError("Only the categories of bars, boxes and points can be sorted.")
    if any(getattr(other, "is_sorted", False) for other in axis._get_shared_axis()):
        return
    axis.is_sorted = True
    if isinstance(order, list):
        rank = {
            position: order.index(key)
            for key in order
            for its_axis, position in parts.get(key, Part("")).items
            if its_axis is axis
        }
        wanted = sorted(places, key=lambda place: rank.get(place, len(order)))
    elif order == "alphabetical":
        wanted = sorted(places, key=lambda place: alphabetical_key(names[place]))
    else:
        sizes, sign = category_sizes(axis), -1 if order == "descending" else 1
        wanted = sorted(places, key=lambda place: sign * sizes.get(place, sign * np.inf))
    moves = dict(zip(wanted, places, strict=True))
    for axes in axis._get_shared_axes():
        move_categories(axes, int(axis.axis_name == "y"), moves)
    relabel(axis, dict(sorted((moves[place], name) for place, name in names.items())))
    for part in (part for part in parts.values() if part.kind == "category"):
        shared = axis._get_shared_axis()
        part.items = [(a, moves[place] if a in shared else place) for a, place in part.items]


def move_categories(axes: Drawn, along: int, moves: dict[float, float]) -> None:
    old, new = np.array(list(moves)), np.array(list(moves.values()))

    def moved(points: Drawn, together: bool = False) -> Drawn:
        points = np.array(points, dtype=float).reshape(-1, 2)
        places = points[:, along].mean(keepdims=True) if together else points[:, along]
        points[:, along] += (new - old)[nearest(old, places)]
        return points

    for artist in (*axes.patches, *axes.lines, *axes.collections, *axes.texts):
        if isinstance(artist, patches.Patch) and artist.get_data_transform() == axes.transData:
            shift = moved(outline(artist), together=True)[0] - outline(artist)[0]
            if isinstance(artist, patches.Rectangle):
                artist.set_xy(artist.get_xy() + shift)
            else:
                artist.get_path().vertices += shift
        elif isinstance(artist, Line2D) and artist.get_transform() == axes.transData:
            points = moved(artist.get_xydata())
            artist.set_data(*points[points[:, along].argsort(kind="stable")].T)
        elif isinstance(artist, collections.LineCollection):
            # Unlike its segments, its paths keep the place of an error bar that is missing.
            artist.set_segments([moved(path.vertices) for path in artist.get_paths()])
        elif isinstance(artist, collections.PathCollection):
            artist.set_offsets(moved(artist.get_offsets()))
        elif isinstance(artist, collections.PolyCollection):
            artist.set_verts([moved(path.vertices, together=True) for path in artist.get_paths()])
        elif isinstance(artist, Annotation) and artist.xycoords == "data":
            artist.xy = tuple(moved(artist.xy)[0])
        elif isinstance(artist, Text) and artist.get_transform() == axes.transData:
            artist.set_position(tuple(moved(artist.get_unitless_position())[0]))


def edit_text(part: Part, values: Drawn, parts: dict[str, Part]) -> None:
    for item in part.items if "label" in values else []:
        if part.kind == "colorbar":
            item.set_label(values["label"])
        elif isinstance(item, Text):
            item.set_text(values["label"])
        elif isinstance(item, Figure):
            item.suptitle(values["label"])
        else:
            side = next((s for s in ("left", "center", "right") if item.get_title(s)), None)
            item.set_title(values["label"], loc=side or rcParams["axes.titlelocation"])
            if part.kind == "title" and item.figure.get_suptitle():
                item.figure.suptitle("")
    for item in part.items if part.kind == "text" and "color" in values else []:
        item.set_color(values["color"])


def edit_figure(part: Part, values: Drawn, parts: dict[str, Part]) -> None:
    figure = part.items[0]
    if "height" in values:
        figure.set_figheight(values["height"] / 72)
    for label in figure.findobj(Text) if "min_type_size" in values else []:
        label.set_fontsize(max(label.get_fontsize(), values["min_type_size"]))


EDITS = {"series": edit_series, "category": edit_category, "axis": edit_axis}
EDITS |= dict.fromkeys(["title", "panel", "text", "colorbar"], edit_text)
EDITS |= {"legend": edit_legend, "figure": edit_figure}
