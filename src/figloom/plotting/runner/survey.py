"""The facts of a drawn figure: each part's attributes and box."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from matplotlib import colors
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from .legend import position_of
from .marks import points_of
from .messages import Scalar, Shown
from .parts import (
    Drawn,
    Part,
    artists_of,
    categories,
    color_of,
    dots_at,
    legends,
    mark_of,
    shapes_at,
    title_of,
)
from .restyle import alphabetical_key, category_sizes, reading_order
from .styling import style_of

Attributes = dict[str, Scalar]
# With more, an axis is texture: nobody names a category, and reading each one's bars is slow.
_MOST_CATEGORIES = 150


def survey(figure: Figure, parts: dict[str, Part], texts: Sequence[Text]) -> list[Shown]:
    shown = []
    for key, part in parts.items():
        if part.kind == "category" and len(categories(part.items[0][0])) > _MOST_CATEGORIES:
            continue
        attributes, box = _describe(part, texts)
        shown.append(Shown(key, part.kind, part.panel, attributes, _in_points(figure, box)))
    return shown


def artists_in(part: Part) -> list[Drawn]:
    """What stands for a part in the picture."""
    first = part.items[0]
    match part.kind:
        case "series":
            errors = [item.errorbar for item in part.items if getattr(item, "errorbar", None)]
            return [artist for item in part.items + errors for artist in artists_of(item)]
        case "category":
            return [
                label
                for axis, position in part.items
                for tick in axis.get_major_ticks()
                for label in (tick.label1, tick.label2)
                if tick.get_loc() == position and label.get_visible()
            ]
        case "legend":
            return legends(first)
        case "title":
            titles = [first.get_figure(root=True)._suptitle]
            if not isinstance(first, Figure):
                titles += [first._left_title, first.title, first._right_title]
            return [title for title in titles if title and title.get_text()][:1]
        case "colorbar":
            return [bar.ax for bar in part.items]
    return part.items


def _describe(part: Part, texts: Sequence[Text]) -> tuple[Attributes, Bbox | None]:
    first, artists = part.items[0], artists_in(part)
    match part.kind:
        case "figure":
            sizes = [float(text.get_fontsize()) for text in texts]
            height = round(first.get_figheight() * 72, 1)
            return {"height": height, "min_type_size": min(sizes, default=None)}, first.bbox
        case "panel":
            return {"label": title_of(first)}, first.bbox
        case "axis":
            return _axis(first), first.get_tightbbox()
        case "series":
            return _series(part), _union(map(extent_of, part.items))
        case "category":
            axis, position = first
            dots = [own[inside] for _, own, inside in dots_at(axis, position)]
            paints = {color_of(shape) for shape in shapes_at(axis, position)}
            paints |= {colors.to_hex(one) for own in dots for one in np.unique(own, axis=0)}
            paint = paints.pop() if len(paints) == 1 else None
            label = categories(axis).get(position, part.name)
            attributes: Attributes = {"label": label, "color": paint, "axis": axis.axis_name}
        case "legend":
            attributes = _legend(artists)
        case "colorbar":
            attributes = {"label": first.long_axis.get_label_text()}
        case _:
            attributes = {"label": artists[0].get_text() if artists else ""}
            if part.kind == "text":
                attributes["color"] = colors.to_hex(first.get_color())
    return attributes, _union(artist.get_window_extent() for artist in artists)


def _axis(axis: Drawn) -> Attributes:
    ticks = axis.get_major_ticks()
    attributes: Attributes = {
        "label": axis.get_label_text(),
        "direction": axis.axis_name,
        "grid": any(tick.gridline.get_visible() for tick in ticks),
        "rotation": ticks[0].label1.get_rotation() if ticks else 0,
    }
    names, places = categories(axis), reading_order(axis)
    if not names:
        low, high = sorted(float(f"{end:.10g}") for end in axis.get_view_interval())
        return attributes | {"scale": axis.get_scale(), "min": low, "max": high}
    sizes = category_sizes(axis)
    steps = np.diff([sizes[place] for place in places if place in sizes])
    keys = [alphabetical_key(names[place]) for place in places]
    return attributes | {
        "scale": "categories",
        "ascending": bool(sizes and (steps >= 0).all()),
        "descending": bool(sizes and (steps <= 0).all()),
        "alphabetical": all(one <= other for one, other in pairwise(keys)),
    }


def _series(part: Part) -> Attributes:
    first = part.items[0]
    mark, label = mark_of(first), str(first.get_label() or "")
    artists = [artist for item in part.items for artist in artists_of(item)]
    attributes: Attributes = {"label": part.name if label.startswith("_") else label, "mark": mark}
    if mark == "heatmap":
        return attributes | {"colormap": first.get_cmap().name}
    # One highlighted bar does not change the colour of its series.
    paints = [
        color_of(artist) for artist in (artists if mark in ("bars", "boxes") else artists[:1])
    ]
    attributes["color"] = max(dict.fromkeys(paints), key=paints.count)
    attributes |= style_of(artists[0])
    has_errors = getattr(first, "errorbar", None) or getattr(first, "has_yerr", False)
    return attributes | {"error_bars": bool(has_errors or getattr(first, "has_xerr", False))}


def _legend(found: list[Drawn]) -> Attributes:
    if not found:
        return {"label": "", "visible": False}
    return {
        "label": found[0].get_title().get_text(),
        "visible": True,
        "position": position_of(found[0]),
        "columns": found[0]._ncols,
        "entries": ", ".join(text.get_text() for legend in found for text in legend.get_texts()),
    }


def extent_of(item: Drawn) -> Bbox | None:
    artists = artists_of(item)
    axes = artists[0].axes
    points = points_of(item) if mark_of(item) in ("points", "band") else None
    if points is None:
        box = _union(artist.get_window_extent() for artist in artists)
    else:
        box = Bbox.null()
        box.update_from_data_xy(axes.transData.transform(points.xy))
    return Bbox.intersection(box, axes.bbox) if box and np.isfinite(box.extents).all() else None


def _union(boxes: Iterable[Bbox | None]) -> Bbox | None:
    real = [box for box in boxes if box is not None and np.isfinite(box.extents).all()]
    return Bbox.union(real) if real else None


def _in_points(figure: Figure, box: Bbox | None) -> tuple[float, float, float, float] | None:
    if box is None or not np.isfinite(box.extents).all():
        return None
    pixels = box.xmin, figure.bbox.height - box.ymax, abs(box.width), abs(box.height)
    x, y, width, height = (round(float(length) * 72 / figure.dpi, 2) for length in pixels)
    return x, y, width, height
