"""Gives the parts of a Matplotlib figure stable ids. It is also copied beside plot.py."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib import collections, colors, container, patches, ticker
from matplotlib.category import StrCategoryLocator
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

Drawn = Any
"""An artist, an axis or a container. Matplotlib gives them no common interface."""


@dataclass
class Part:
    kind: str
    name: str = ""
    """What the script called it."""
    panel: str | None = None
    items: list[Drawn] = field(default_factory=list)
    """A category's items are pairs of an axis and a position on it."""


def name_parts(figure: Figure) -> dict[str, Part]:
    parts = {"figure": Part("figure", items=[figure])}
    unnamed: Counter[str] = Counter()

    def add(wanted: str, part: Part) -> None:
        key = stem = re.sub(r"[\W_]+", "-", wanted.lower()).strip("-")
        while key in parts and (parts[key].kind, parts[key].name) != (part.kind, part.name):
            unnamed[stem] += 1
            key = f"{stem}-{unnamed[stem] + 1}"
        parts.setdefault(key, Part(part.kind, part.name, part.panel)).items.extend(part.items)

    def add_texts(texts: Drawn, panel: str | None) -> None:
        for text in (text for text in texts if text.get_text()):
            wanted = text.get_gid() or f"text-{text.get_text()[:30]}"
            add(wanted, Part("text", text.get_text(), panel, [text]))

    add("title", Part("title", items=[figure if len(panels(figure)) > 1 else panels(figure)[0]]))
    for number, axes in enumerate(panels(figure), 1):
        panel = f"panel-{number}"
        add(panel, Part("panel", items=[axes]))
        for letter, axis in (("x", axes.xaxis), ("y", axes.yaxis)):
            add(f"{letter}-axis" + f"-{number}" * (number > 1), Part("axis", "", panel, [axis]))
            for position, name in categories(axis).items():
                add(f"category-{name}", Part("category", name, panel, [(axis, position)]))
        for item in series_in(axes):
            name, mark = label_of(item), mark_of(item)
            gid = artists_of(item)[0].get_gid()
            unnamed[mark] += not (name or gid)
            wanted = gid or (f"series-{name}" if name else f"{mark}-{unnamed[mark]}")
            add(wanted, Part("series", name, panel, [item]))
        add_texts(axes.texts, panel)
    for axes in figure.axes:
        if hasattr(axes, "_colorbar"):
            add("colorbar", Part("colorbar", items=[axes._colorbar]))
    named = {part.name for part in parts.values() if part.kind == "series"}
    entries = [t for key in legends(figure) for t in key.get_texts() if t.get_text() not in named]
    loose = [text for text in figure.texts if text is not vars(figure)["_suptitle"]]
    add_texts(loose + entries, None)
    add("legend", Part("legend", items=[figure]))
    return parts


def panels(figure: Figure) -> list[Drawn]:
    outer = [axes for axes in figure.axes if axes.get_visible() and not hasattr(axes, "_colorbar")]
    return [*outer, *(inset for axes in outer for inset in axes.child_axes if inset.has_data())]


def title_of(axes: Drawn) -> str:
    return str(axes.get_title("left") or axes.get_title() or axes.get_title("right"))


def nearest(places: Drawn, spots: Drawn) -> Drawn:
    """For each spot, the index of the nearest of these places."""
    return np.abs(np.reshape(spots, (-1, 1)) - np.array(list(places))).argmin(axis=1)


def tip_of(bar: Drawn, is_upright: bool) -> tuple[float, float]:
    """Its place and its length, as x and y."""
    x, y = bar.get_center()
    return (x, bar.get_height()) if is_upright else (bar.get_width(), y)


def legends(figure: Figure) -> list[Drawn]:
    return [*figure.legends, *filter(None, (axes.get_legend() for axes in panels(figure)))]


def categories(axis: Drawn) -> dict[float, str]:
    """The names along an axis by position, or nothing if it is numeric."""
    if not isinstance(axis.get_major_locator(), ticker.FixedLocator | StrCategoryLocator):
        return {}
    places = [float(place) for place in axis.get_majorticklocs()]
    formatter = axis.get_major_formatter()
    names = list(map(str, formatter.format_ticks(places)))
    steps = np.abs(np.diff(places))
    numeric = isinstance(formatter, ticker.ScalarFormatter) or names == [f"{p:g}" for p in places]
    if numeric or axis.get_scale() != "linear" or not all(names) or (steps > 10).any():
        return {}
    return dict(zip(places, names, strict=True))


def series_in(axes: Drawn) -> Iterator[Drawn]:
    attached = [getattr(item, "errorbar", None) for item in axes.containers]
    yield from (
        item
        for item in axes.containers
        if artists_of(item) and not any(item is errors for errors in attached)
    )
    owned = {artist for item in axes.containers for artist in artists_of(item)}
    for artist in (*axes.lines, *axes.collections, *axes.images):
        if artist not in owned and artist.get_visible() and artist.get_label() != "_nolegend_":
            yield artist
    shapes: dict[str, list[Drawn]] = {}
    labels: dict[str | None, str] = {}
    for patch in (patch for patch in axes.patches if patch not in owned):
        label = label_of(patch)
        if isinstance(patch, patches.PathPatch):
            # A box plot keeps its label on its first box.
            label = labels[color_of(patch)] = label or labels.get(color_of(patch), "")
        shapes.setdefault(label, []).append(patch)
    yield from (container.Container(group, label or None) for label, group in shapes.items())


def artists_of(item: Drawn) -> list[Drawn]:
    return item.get_children() if isinstance(item, container.Container) else [item]


def label_of(item: Drawn) -> str:
    label = str(item.get_label() or "")
    if label.startswith("_") and isinstance(item, container.BarContainer):
        label = str(item[0].get_label() or "")  # A histogram keeps its label on its first bar.
    return "" if label.startswith("_") else label


def mark_of(item: Drawn) -> str:
    line = item[0] if isinstance(item, container.ErrorbarContainer) else item
    if isinstance(line, Line2D):
        return "points" if line.get_linestyle() == "None" else "line"
    if isinstance(item, container.Container) and isinstance(item[0], patches.PathPatch):
        return "boxes"
    kinds = {
        container.BarContainer: "bars",
        container.ErrorbarContainer: "error-bars",
        collections.PathCollection: "points",
        collections.FillBetweenPolyCollection: "band",
        collections.QuadMesh: "heatmap",
    }
    found = (mark for kind, mark in kinds.items() if isinstance(item, kind))
    return next(found, "heatmap" if hasattr(item, "get_interpolation") else "shapes")


def has_plain_dollars(text: str) -> bool:
    """Whether Matplotlib would take for math what is money, as in "$5 to $9"."""
    return text.count("$") > 1 and not re.search(r"\$[^\s$](?:[^$]*[^\s$(])?\$(?!\d)", text)


def color_of(artist: Drawn) -> str | None:
    """As #rrggbb, if most of the artist has one colour."""
    if isinstance(artist, Line2D | collections.LineCollection):
        paint = artist.get_color()
    elif isinstance(artist, patches.Patch) and not artist.get_fill():
        paint = artist.get_edgecolor()
    elif hasattr(artist, "get_facecolor") and getattr(artist, "get_array", lambda: None)() is None:
        paint = artist.get_facecolor()
    else:
        return None
    values, counts = np.unique(colors.to_rgba_array(paint)[:, :3], axis=0, return_counts=True)
    return (
        colors.to_hex(values[counts.argmax()]) if 2 * counts.max(initial=0) > counts.sum() else None
    )


def shapes_at(axis: Drawn, position: float) -> list[Drawn]:
    """The bars or boxes of one category."""
    places = np.array(list(categories(axis)))
    along = int(axis is axis.axes.yaxis)
    middles = ((patch, outline(patch)[:, along]) for patch in axis.axes.patches)
    return [
        patch
        for patch, ends in middles
        if places[nearest(places, (ends.min() + ends.max()) / 2)] == position
    ]


def dots_at(axis: Drawn, position: float) -> Iterator[tuple[Drawn, Drawn, Drawn]]:
    """Each scatter with points in one category: itself, its colours, and which points those are."""
    places = np.array(list(categories(axis)))
    for dots in axis.axes.collections:
        if mark_of(dots) == "points" and len(dots.get_facecolor()) and dots.get_array() is None:
            spots = np.asarray(dots.get_offsets())[:, int(axis is axis.axes.yaxis)]
            inside = places[nearest(places, spots)] == position
            yield dots, np.resize(dots.get_facecolor(), (len(spots), 4)), inside


def outline(patch: Drawn) -> Drawn:
    """A patch's corners, in the units of the data."""
    path = patch.get_path()
    return patch.get_patch_transform().transform(path.vertices[:-1])
