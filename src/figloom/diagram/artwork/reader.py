"""Walks an SVG and collects its marks. Nothing outside it is ever opened."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice, product
from typing import cast, get_args
from xml.etree.ElementTree import Comment, Element

from fontTools.misc.transform import Identity, Transform
from pydantic import ValidationError

from figloom.core.colors import BLACK
from figloom.core.frozen import frozen
from figloom.core.geometry import Rect
from figloom.diagram.artwork import settings as css
from figloom.diagram.artwork.bitmaps import embedded
from figloom.diagram.artwork.geometry import SHAPES, outline_of, vertices
from figloom.diagram.artwork.marks import THEMED, Artwork, Mark, Outline, Pictogram
from figloom.diagram.artwork.settings import Settings, length, scale_of, share, tag_of
from figloom.diagram.artwork.tree import MOST_LEVELS, Tree
from figloom.diagram.artwork.words import inscriptions, recovered
from figloom.diagram.fields import Styled
from figloom.diagram.scene.clipping import without_overlaps
from figloom.diagram.scene.paths import bounds, rectangle, transformed
from figloom.diagram.scene.shapes import HeadShape, Path, Style

MOST_IN_FILE, MOST_IN_MARKUP = 200_000, 15_000
"""Elements, with each use of a symbol counted."""
_STEPS_EACH, _PIXELS_EACH = 8, 1000
"""This many letters or steps of a path, or pixels of a picture, count as one more element."""
_UNSEEN = (
    *("", "defs", "symbol", "clipPath", "marker", "pattern", "mask", "filter", "style"),
    *("linearGradient", "radialGradient", "title", "desc", "metadata", "font"),
)
_FILE_DEFAULTS = {"fill": "black", "stroke": "none", "stroke-width": "1", "font-size": "16"}
_FILE_DEFAULTS |= {"stroke-linecap": "butt", "stroke-linejoin": "miter", "color": "black"}
SHADOW = "a shadow"
"""The one loss that leaves a drawing's content as it is."""
_ICON_SIDE = 12
_FORMULA = re.compile(r"\$(?:(?!</)[^$>]){1,200}\$")
_LOOKS = ("class", "color", "emphasis", "muted", "dashed")
_MATPLOTLIB = {"figure_1", "matplotlib.axis_1"}


def read_svg(data: bytes | str) -> Artwork:
    """A file, as a viewer shows it, in points. Raises ValueError, saying what is wrong."""
    root = css.parse_xml(data, is_file=True)
    if tag_of(root) != "svg":
        raise ValueError("it is not an SVG")
    own = css.attributes_of(root)
    view = css.view_of(own)
    width, height = (
        length(own, name, usual, usual)
        for name, usual in zip(
            ("width", "height"), view.corner_and_size[2:] if view else (0, 0), strict=True
        )
    )
    page = Rect(0, 0, width / css.PIXELS["pt"], height / css.PIXELS["pt"])
    if min(width, height) <= 0:
        return _Reader(root, None, is_file=True).read(Identity.scale(1 / css.PIXELS["pt"]), None)
    view = view or Rect(0, 0, width, height)
    return _Reader(root, view, is_file=True).read(css.fitted(view, page, own), page)


@lru_cache(maxsize=128)
def read_markup(markup: str) -> Artwork:
    """Elements in points, which the theme paints."""
    return read_tree(parse_markup(markup))


def parse_markup(markup: str) -> Element:
    """It needs no <svg> around it, and no escape for an & or for a < in math."""
    is_whole = re.match(r"\s*<(svg|\?xml|!DOCTYPE)\b", markup)
    markup = re.sub(r"&(?!#?\w+;)", "&amp;", markup.replace("xlink:href", "href"))
    markup = _FORMULA.sub(lambda formula: formula[0].replace("<", "&lt;"), markup)
    return css.parse_xml(markup if is_whole else f"<svg>{markup}</svg>")


def read_tree(root: Element) -> Artwork:
    view = css.view_of(css.attributes_of(root))
    return _Reader(root, view, is_file=False).read(Identity, view)


@frozen
class _State:
    settings: Settings
    transform: Transform
    opacity: float = 1.0
    names: tuple[str, ...] = ()
    clips: tuple[Outline, ...] = ()
    level: int = 0
    is_copy: bool = False
    """The ids within a symbol name nothing, since it may be used often."""
    source: tuple[int, Transform] = (0, Identity)

    def within(self, transform: Transform) -> "_State":
        return replace(self, transform=self.transform.transform(transform))


class _Reader:
    def __init__(self, root: Element, view: Rect | None, is_file: bool) -> None:
        self._root, self._view, self._is_file = root, view or Rect(0, 0, 100, 100), is_file
        self._left = MOST_IN_FILE if is_file else MOST_IN_MARKUP
        self._tree = Tree(root, self._view, is_file, self._left)
        self._clips: dict[tuple[Element, Transform], Outline] = {}
        self._places = {} if is_file else {each: at for at, each in enumerate(root.iter())}
        self._is_matplotlib = is_file and not _MATPLOTLIB.isdisjoint(self._tree.ids)

    def read(self, transform: Transform, page: Rect | None) -> Artwork:
        outer = _State(_FILE_DEFAULTS if self._is_file else {}, transform)
        if page and self._is_file:
            outer = replace(outer, clips=(rectangle(page),))
        state = self._entered(self._root, outer)
        marks = tuple(self._children(self._root, state)) if state else ()
        return Artwork(page, marks, tuple(self._tree.losses))

    def _spend(self, elements: int) -> None:
        self._left -= elements
        if self._left < 0:
            raise ValueError("it has too much detail, with each use of a symbol or pattern counted")

    def _entered(self, element: Element, outer: _State) -> _State | None:
        """None if it is hidden."""
        self._spend(1)
        if outer.level > MOST_LEVELS:
            raise ValueError("its symbols or patterns hold themselves")
        settings = self._tree.cascade(element, outer.settings)
        transform = outer.transform.transform(css.transform_of(settings.get("transform", "")))
        if not self._is_file and (offset := css.numbers(settings.get("offset", ""))):
            transform = Identity.translate(*offset[:2]).transform(transform)  # On the page.
        if settings.get("display") == "none" or not scale_of(transform):
            return None
        mask = self._tree.linked(settings, "mask")
        stencil = mask if mask is not None and self._is_stencil(mask) else None
        for name in ("mask", "filter") if stencil is None else ("filter",):
            if (effect := settings.get(name, "none")) != "none":
                is_shadow = _is_shadow(effect, self._tree.ids.get(css.reference(effect)))
                self._tree.losses[SHADOW if is_shadow else f"a {name}"] = None
        is_named = "id" in settings and (self._is_file or not outer.is_copy)
        names = (*outer.names, settings["id"]) if is_named else outer.names
        opacity = outer.opacity * share(settings, "opacity")
        source = outer.source if outer.is_copy else (self._places.get(element, 0), transform)
        state = _State(
            settings, transform, opacity, names, outer.clips, outer.level + 1, outer.is_copy, source
        )
        for clip in (self._tree.linked(settings, "clip-path"), stencil):
            if clip is not None:
                state = replace(state, clips=(*state.clips, self._clip(clip, element, state)))
        return state

    def _is_stencil(self, mask: Element) -> bool:
        """A mask of one plain white shape, as design programs write a crop, is a clip."""
        if len(mask) != 1 or tag_of(mask[0]) not in SHAPES or "maskContentUnits" in mask.attrib:
            return False
        own = self._tree.cascade(mask[0], self._tree.cascade(mask, _FILE_DEFAULTS))
        is_plain = own["stroke"] == "none" and own.get("fill-rule") != "evenodd"
        is_opaque = share(own, "opacity") * share(own, "fill-opacity") == 1
        return is_plain and is_opaque and own["fill"].lower() in ("white", "#fff", "#ffffff")

    def _clip(self, clip: Element, user: Element, state: _State) -> Outline:
        own = css.attributes_of(clip)
        state = state.within(css.transform_of(own.get("transform", "")))
        if own.get("clipPathUnits") == "objectBoundingBox":
            outline = (
                outline_of(tag_of(user), state.settings, self._view)
                if tag_of(user) in SHAPES
                else ()
            )
            x, y, width, height = bounds(
                Path(outline or rectangle(self._view), Style())
            ).corner_and_size
            state = state.within(Transform(width, 0, 0, height, x, y))
        if (key := (clip, state.transform)) not in self._clips:
            inner = _State({"fill": BLACK}, state.transform, level=state.level, is_copy=True)
            forms = (mark.form for mark in self._children(clip, inner))
            self._clips[key] = tuple(s for f in forms if isinstance(f, Path) for s in f.segments)
        return self._clips[key]

    def _children(self, element: Element, state: _State) -> Iterator[Mark]:
        comment = ""
        for child in element:
            tag = tag_of(child)
            inner = self._entered(child, state) if tag not in _UNSEEN else None
            if inner and comment and tag == "g" and self._is_matplotlib:
                marks = list(self._children(child, inner))
                words = recovered(comment, marks, inner.transform, state.names)
                yield from [Mark(words, state.names, inner.clips)] if words else marks
            elif inner:
                yield from self._element(child, inner)
            comment = child.text or "" if cast(object, child.tag) is Comment else ""

    def _element(self, element: Element, state: _State) -> Iterator[Mark]:
        tag, settings = tag_of(element), state.settings
        if tag in ("g", "a"):
            yield from self._children(element, state)
        elif tag == "switch":
            plain = (each for each in element if tag_of(each) not in ("", "foreignObject"))
            chosen = Element("g")
            chosen.extend(islice(plain, 1))
            yield from self._children(chosen, state)
        elif tag in ("svg", "symbol"):
            yield from self._children(element, _viewport(settings, state))
        elif tag == "use" and "icon" not in settings:
            yield from self._use(state)
        elif settings.get("visibility") in ("hidden", "collapse"):
            return
        elif tag in SHAPES:
            if outline := outline_of(tag, settings, self._view):
                yield from self._shape(outline, state)
        elif tag == "text":
            yield from self._words(element, state)
        elif tag == "use":
            side = length(settings, "width", _ICON_SIDE)
            x, y = (length(settings, name) for name in "xy")
            box = Rect.bounding(state.transform.transformPoints([(x, y), (x + side, y + side)]))
            yield self._mark(
                state, Mark(Pictogram(settings["icon"], box, self._tree.ink(settings) or THEMED))
            )
        elif tag == "image" and re.match(
            r"data:image/(?!svg)[^,]*base64,", settings.get("href", "")
        ):
            image = embedded(settings, state.transform)
            self._spend(math.prod(image.picture.open().size) // _PIXELS_EACH)
            yield self._mark(state, Mark(image))
        else:
            self._tree.losses[
                "a picture that is not embedded" if tag == "image" else f"<{tag}>"
            ] = None

    def _words(self, element: Element, state: _State) -> Iterator[Mark]:
        tree = self._tree
        if any(tag_of(each) == "textPath" for each in element.iter()):
            tree.losses["words along a path"] = None
            return
        self._spend(sum(map(len, element.itertext())) // _STEPS_EACH + len(list(element.iter())))
        settings, has_markup = state.settings, not self._is_file
        for words in inscriptions(
            element, settings, state.transform, tree.cascade, tree.ink, has_markup
        ):
            yield self._mark(state, Mark(words))

    def _use(self, state: _State) -> Iterator[Mark]:
        target, own = self._tree.linked(state.settings, "href"), state.settings
        state = state.within(Identity.translate(length(own, "x"), length(own, "y")))
        inner = None if target is None else self._entered(target, replace(state, is_copy=True))
        if target is not None and inner:
            if tag_of(target) in ("svg", "symbol"):
                size = {name: own[name] for name in ("width", "height") if name in own}
                inner = replace(inner, settings={**inner.settings, **size})
            yield from self._element(target, inner)

    def _mark(self, state: _State, mark: Mark) -> Mark:
        look = None
        if not self._is_file:
            # With a style sheet, classes are its own, and not the document's.
            name = None if self._tree.has_sheet else state.settings.get("class")
            look = _look(name, *map(state.settings.get, _LOOKS[1:]))
        return Mark(mark.form, state.names, state.clips, look, mark.heads, *state.source)

    def _shape(self, outline: Outline, state: _State) -> Iterator[Mark]:
        self._spend(len(outline) // _STEPS_EACH)
        settings, scale = state.settings, scale_of(state.transform)
        is_painted = any(settings.get(paint, "none") != "none" for paint in ("fill", "stroke"))
        usual = "none" if is_painted else THEMED
        fill, fill_alpha = self._tree.color(settings, "fill", usual)
        heads = self._heads(settings)
        stroke, stroke_alpha = self._tree.color(settings, "stroke", THEMED if any(heads) else usual)
        if length(settings, "stroke-width", 1) == 0:
            stroke = None
        placed = transformed(outline, state.transform)
        server = (
            self._tree.linked(settings, "fill")
            if settings.get("fill", "").startswith("url(")
            else None
        )
        gradient = None
        if server is not None and tag_of(server) == "pattern":
            yield from self._tiles(server, outline, replace(state, clips=(*state.clips, placed)))
        elif server is not None and (
            gradient := self._tree.gradient(server, outline, state.transform)
        ):
            fill_alpha = 1.0
        dash = [abs(step) * scale for step in css.numbers(settings.get("stroke-dasharray", ""))]
        cap = settings.get("stroke-linecap")
        line = Style(
            stroke=stroke,
            width=abs(length(settings, "stroke-width")) * scale,
            dash=tuple(dash * (1 + len(dash) % 2)) if any(dash) else (),
            opacity=state.opacity * stroke_alpha * share(settings, "stroke-opacity"),
            cap="butt" if cap == "butt" else "square" if cap == "square" else "round",
            mitred=settings.get("stroke-linejoin") == "miter",
        )
        opacity = state.opacity * fill_alpha * share(settings, "fill-opacity")
        has_holes = (
            settings.get("fill-rule") == "evenodd" and sum(s.verb == "M" for s in placed) > 1
        )
        if fill == THEMED or (fill and stroke and opacity == line.opacity and not has_holes):
            line = replace(line, fill=fill, gradient=gradient, opacity=opacity)
        elif fill and (area := without_overlaps(placed) if has_holes else placed):
            yield self._mark(
                state, Mark(Path(area, Style(fill, opacity=opacity, gradient=gradient)))
            )
        # A shape with no paint still gives its id a place.
        if stroke or line.fill or not (fill or self._is_file):
            yield self._mark(state, Mark(Path(placed, line), heads=heads))
        yield from self._markers(outline, state)

    def _heads(self, settings: Settings) -> tuple[HeadShape | None, HeadShape | None]:
        tail, head = (None if self._is_file else settings.get(end) for end in ("tail", "head"))
        if odd := {tail, head} - {None, "none", *get_args(HeadShape)}:
            raise ValueError(f'"{odd.pop()}" is no head. Use {", ".join(get_args(HeadShape))}')
        tail, head = (None if end == "none" else end for end in (tail, head))
        return cast(HeadShape | None, tail), cast(HeadShape | None, head)

    def _markers(self, outline: Outline, state: _State) -> Iterator[Mark]:
        settings = state.settings
        if not any(name.startswith("marker") for name in settings):
            return
        paints = {f"context-{name}": settings.get(name, "none") for name in ("fill", "stroke")}
        for role, (x, y), heading in vertices(outline):
            name = f"marker-{role}" if f"marker-{role}" in settings else "marker"
            if (marker := self._tree.linked(settings, name)) is None:
                continue
            own = self._tree.cascade(
                marker, {**_FILE_DEFAULTS, **({} if self._is_file else {"color": "grey"})}
            )
            orient = own.get("orient", "0")
            turn = heading if "auto" in orient else math.radians(length(own, "orient"))
            turn += math.pi * (role == "start" and "reverse" in orient)
            size = (
                1
                if own.get("markerUnits") == "userSpaceOnUse"
                else length(settings, "stroke-width", 1)
            )
            if view := css.view_of(own):
                size *= min(
                    length(own, "markerWidth", 3) / view.width,
                    length(own, "markerHeight", 3) / view.height,
                )
            place = Identity.translate(x, y).rotate(turn).scale(size)
            inner = state.within(place.translate(-length(own, "refX"), -length(own, "refY")))
            marker = _recolored(marker, paints)
            yield from self._children(marker, replace(inner, settings=own, is_copy=True))

    def _tiles(self, pattern: Element, outline: Outline, state: _State) -> Iterator[Mark]:
        own = self._tree.shared(pattern)
        x, y, width, height = (length(own, name) for name in ("x", "y", "width", "height"))
        place = css.transform_of(own.get("patternTransform", "")).translate(x, y)
        content = next((each for each in self._tree.lineage(pattern) if len(each)), pattern)
        if own.get("patternUnits") != "userSpaceOnUse" or min(width, height, scale_of(place)) <= 0:
            self._tree.losses["a pattern that is sized by its shape"] = None
            return
        # Only where it shows: a bar on a logarithmic axis reaches far beyond its clip.
        back = state.transform.transform(place).inverse()
        boxes = [bounds(Path(transformed(clip, back), Style())) for clip in state.clips if clip]
        left, top, right, bottom = zip(*boxes, strict=True)
        box = Rect(max(left), max(top), min(right), min(bottom))
        columns = range(math.floor(box.left / width), math.ceil(box.right / width))
        rows = range(math.floor(box.top / height), math.ceil(box.bottom / height))
        self._spend(len(columns) * len(rows) * (1 + len(outline) // _STEPS_EACH))
        tile, state = (
            Rect(0, 0, width, height),
            replace(state, settings=_FILE_DEFAULTS, is_copy=True),
        )
        for column, row in product(columns, rows):
            inner = state.within(place.translate(column * width, row * height))
            # Tiles overlap a little, or their seams would show.
            edge = transformed(
                rectangle(tile.grown(0.3 / scale_of(inner.transform))), inner.transform
            )
            inner = replace(inner, clips=(*inner.clips, edge))
            view = css.view_of(own)
            yield from self._children(
                content, inner.within(css.fitted(view, tile, own)) if view else inner
            )


def _is_shadow(effect: str, definition: Element | None) -> bool:
    """Whether a filter ends by laying the shape, as it is, over what it has made of it."""
    if definition is None or tag_of(definition) != "filter":
        return bool(re.fullmatch(r"drop-shadow\((?:[^()]|\([^()]*\))*\)", effect.strip()))
    steps = [each for each in definition.iter() if tag_of(each).startswith("fe")]
    # Figma ends with a blend of the shape, Inkscape with a composite, and others with a merge.
    ends = ("feBlend", "feComposite", "feMergeNode")
    is_on_top = bool(steps) and tag_of(steps[-1]) in ends and steps[-1].get("in") == "SourceGraphic"
    is_plain = is_on_top and steps[-1].get("operator", "over") == "over"
    return is_plain or [*map(tag_of, steps)] == ["feDropShadow"]


def _viewport(settings: Settings, state: _State) -> _State:
    view = css.view_of(settings)
    x, y = length(settings, "x"), length(settings, "y")
    if view is None:
        return state.within(Identity.translate(x, y))
    width = length(settings, "width", view.width, view.width)
    height = length(settings, "height", width * view.height / view.width, view.height)
    return state.within(css.fitted(view, Rect.sized(x, y, width, height), settings))


def _recolored(element: Element, paints: Settings) -> Element:
    """A copy of a marker, which has taken the colours of its line."""
    own = css.attributes_of(element) if tag_of(element) else {}
    copy = Element(element.tag, {name: paints.get(value, value) for name, value in own.items()})
    copy.extend([_recolored(child, paints) for child in element])
    return copy


@lru_cache(maxsize=256)
def _look(*values: str | None) -> Styled:
    try:
        return Styled.model_validate(dict(zip(_LOOKS, values, strict=True)))
    except ValidationError as error:
        fault = error.errors()[0]
        raise ValueError(
            f"the {fault['loc'][0]} {fault['input']!r} is not one of a figure"
        ) from error
