"""Writes a scene as a TikZ picture. Each element is a scope, so one shift moves all of it."""

import hashlib
import math
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from fontTools.misc.transform import Transform

from figloom.core.colors import WHITE, channels, mix
from figloom.core.drawing import Exported
from figloom.core.geometry import Pair, Rect, X, Y
from figloom.diagram.formats.connector import Attachment, Connector, connector_of
from figloom.diagram.formats.pieces import NEAR, Assembly, Cutter, Piece, number, shaded
from figloom.diagram.formats.tikz.styles import Styles, length
from figloom.diagram.formats.tikz.words import tex_of
from figloom.diagram.scene.outlines import corner_radius, detail_path, outline
from figloom.diagram.scene.paths import cubics, points_of, side_middle
from figloom.diagram.scene.shapes import Body, Gradient, Image, Path, Scene, Segment, Text

PREAMBLE = (
    r"\usepackage{amsmath,amssymb,tikz}",
    r"\usetikzlibrary{arrows.meta,shapes.geometric}",
)
_OPTIONS = (
    "x=1bp, y=-1bp, line cap=round, line join=round, inner sep=0pt, outer sep=0pt, minimum size=0pt"
)
_ANCHORS = {"top": "north", "right": "east", "bottom": "south", "left": "west"}
_ORIGIN = (0.0, 0.0)
_SHADING = 50
"""Half the side at which a shading is declared, in points."""


def to_tikz(scene: Scene, *, standalone: bool = False) -> Exported:
    cutter = Cutter(lambda run: tex_of(run) is not None)
    elements = cutter.elements(scene)
    writer = _Writer()
    content = [rf"\useasboundingbox (0,0) rectangle {_at((scene.width, scene.height))};"]
    for element in elements.values():
        content.extend(() if element.parent else writer.element(element, _ORIGIN))
    for edge in scene.edges:
        content.extend(writer.connector(connector_of(edge, elements), cutter.label(edge)))
    picture = [
        rf"\begin{{tikzpicture}}[{_OPTIONS}]",
        *_indented([*writer.styles.definitions(), *content]),
        r"\end{tikzpicture}%",
    ]
    if standalone:
        head = [r"\documentclass{standalone}", r"\usepackage{lmodern}", *PREAMBLE]
        lines = [*head, r"\begin{document}", *picture, r"\end{document}"]
    else:
        lines = ["% The preamble needs:", *(f"%   {line}" for line in PREAMBLE), *picture]
    notes = cutter.notes("pdfLaTeX gets only Latin, Greek and common math")
    if names := shaded(scene, lambda gradient: any(stop.opacity < 1 for stop in gradient.stops)):
        notes += (f"A gradient fades to white here, and not to what lies behind: {names}",)
    if writer.pictures:
        notes += (f"Keep these where LaTeX looks for pictures: {', '.join(writer.pictures)}",)
    return Exported("".join(f"{line}\n" for line in lines).encode(), notes, writer.pictures)


def _indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def _at(point: Pair, origin: Pair = _ORIGIN) -> str:
    return f"({number(point[X] - origin[X])},{number(point[Y] - origin[Y])})"


def _size(box: Rect) -> list[str]:
    return [f"minimum width={length(box.width)}", f"minimum height={length(box.height)}"]


def _path(options: str, segments: Iterable[Segment], origin: Pair) -> list[str]:
    forms = {"M": "{}", "L": "-- {}", "C": ".. controls {} and {} .. {}", "Z": "-- cycle"}
    steps = (forms[verb].format(*(_at(p, origin) for p in points)) for verb, points in segments)
    code = rf"\path[{options}] {' '.join(steps)};"
    return textwrap.wrap(code, 96, subsequent_indent="  ", break_on_hyphens=False)


class _Writer:
    def __init__(self) -> None:
        self.styles = Styles()
        self.pictures: dict[str, bytes] = {}

    def element(self, element: Assembly, origin: Pair) -> Iterator[str]:
        node, center = element.node, element.node.box.center
        if element.body and len(element.pieces) == 1 and not element.children:
            yield from self._piece(element.body, origin, node.kind)
            return
        yield rf"\begin{{scope}}[shift={{{_at(center, origin)}}}] % {node.id}"
        if not element.body:
            yield rf"  \node[{', '.join(_size(node.box))}] ({node.id}) at (0,0) {{}};"
        noun = "panel" if element.children else node.kind
        for piece in element.pieces:
            yield from _indented(self._piece(piece, center, noun))
        for child in element.children:
            yield from _indented(self.element(child, center))
        yield r"\end{scope}"

    def connector(self, connector: Connector, label: Sequence[Piece]) -> Iterator[str]:
        start, anchor = _end(connector.source)
        route = _route(connector, _end(connector.target)[0])
        yield rf"\draw[{self.styles.connector(connector)}] {start} {route};"
        if label:
            # It is placed from the edge's start, and so follows when that moves.
            yield rf"\begin{{scope}}[shift={{{anchor}}}]"
            origin = side_middle(connector.source.box, connector.source.side)
            for piece in label:
                yield from _indented(self._piece(piece, origin, "label"))
            yield r"\end{scope}"

    def _piece(self, piece: Piece, origin: Pair, noun: str) -> Iterator[str]:
        shape, text = piece.shape, piece.text
        if isinstance(shape, Body):
            inner = text if text and _fits(text, piece, shape) else None
            yield from self._body(piece.name, shape, inner, origin, noun)
            text = None if inner else text
        elif isinstance(shape, Path):
            if shape.style.gradient:
                yield from self._shading(shape, shape.style.gradient, origin)
                shape = Path(shape.segments, replace(shape.style, fill=None))
            look = self.styles.shape(shape.style, "area" if shape.style.fill else "line")
            yield from _path(look, shape.segments, origin)
        elif isinstance(shape, Image):
            yield rf"\node at {_at(shape.box.center, origin)} {{{self._picture(shape)}}};"
        if text:
            yield self._text(text, origin)

    def _shading(self, path: Path, gradient: Gradient, origin: Pair) -> Iterator[str]:
        """PGF's shadings have a size, so this one is padded until it covers the shape."""
        a, b, c, d, x, y = gradient.matrix
        inverse = Transform(*gradient.matrix).inverse()
        points = points_of(path.segments)
        reach = 1.01 * max(1, *(math.hypot(*inverse.transformPoint(point)) for point in points))
        stops = [*gradient.stops, gradient.stops[-1]._replace(share=reach)]
        start = 0.0 if gradient.radial else -reach
        if not gradient.radial:
            stops.insert(0, stops[0]._replace(share=start))
        steps = "; ".join(
            "rgb({:.3f}bp)=({:.3f},{:.3f},{:.3f})".format(
                (share - start) / reach * _SHADING + index / 500,  # No two may coincide.
                *(level / 255 for level in channels(mix(WHITE, color, opacity))),
            )
            for index, (share, color, opacity) in enumerate(stops)
        )
        name = f"fig{hashlib.sha256(f'{gradient.radial}{steps}'.encode()).hexdigest()[:8]}"
        form, size = "horizontal", f"{2 * _SHADING}bp"
        if gradient.radial:
            form, size = "radial", r"\pgfpointorigin"
        matrix = ",".join(f"{value * reach / _SHADING:.4f}" for value in (a, -b, -c, d))
        yield rf"\begin{{scope}}[opacity={number(path.style.opacity)}]"
        yield from _indented(_path("clip", path.segments, origin))
        yield rf"  \pgfdeclare{form}shading{{{name}}}{{{size}}}{{{steps}}}"
        yield rf"  \tikzset{{cm={{{matrix},{_at((x, y), origin)}}}}}"
        yield rf"  \pgftext{{\pgfuseshading{{{name}}}}}"
        yield r"\end{scope}"

    def _body(
        self, name: str, body: Body, text: Text | None, origin: Pair, noun: str
    ) -> Iterator[str]:
        radius = corner_radius(body)
        rounding = [f"rounded corners={length(radius)}"] if radius else []
        options = []
        if body.shape in ("rect", "rounded", "pill"):
            options.append(self.styles.shape(body.style, noun, *rounding))
        elif body.shape == "ellipse":
            options.append(self.styles.shape(body.style, "disc", "ellipse"))
        else:
            is_polygon = body.shape not in ("cylinder", "bubble")
            look = self.styles.shape(body.style, noun, *rounding * is_polygon)
            yield from _path(look, outline(replace(body, radius=0) if is_polygon else body), origin)
        if lines := detail_path(body):
            yield from _path(self.styles.shape(lines.style, "line"), lines.segments, origin)
        lettering, content = self.styles.lettering(text) if text else ([], "")
        options = [*options, *lettering, *_size(body.box)]
        place = _at(body.box.center, origin)
        yield rf"\node[{', '.join(options)}] ({name}) at {place} {{{content}}};"

    def _text(self, text: Text, origin: Pair) -> str:
        options, content = self.styles.lettering(text)
        place = text.box.center
        if text.turned:
            options.append("rotate=90")
        elif text.tilt:
            options.append(f"rotate={number(-text.tilt)}")
        elif text.align != "center":
            options.append("anchor=west" if text.align == "start" else "anchor=east")
            place = side_middle(text.box, "left" if text.align == "start" else "right")
        return rf"\node[{', '.join(options)}] at {_at(place, origin)} {{{content}}};"

    def _picture(self, image: Image) -> str:
        suffix = "png" if image.picture.media_type == "image/png" else "jpg"
        name = f"picture-{hashlib.sha256(image.picture.data).hexdigest()[:10]}.{suffix}"
        self.pictures[name] = image.picture.data
        size = f"width={length(image.box.width)}, height={length(image.box.height)}"
        return rf"\includegraphics[{size}]{{{name}}}"


def _fits(text: Text, piece: Piece, body: Body) -> bool:
    """Whether the node can hold the text. TikZ centres it, and grows the node around it."""
    room = 1 / math.sqrt(2) if body.shape == "ellipse" else 1
    return (
        not text.turned
        and max(map(abs, piece.text_offset)) < NEAR
        and 1.08 * text.box.width <= room * body.box.width
        and text.box.height <= room * body.box.height
    )


def _end(end: Attachment) -> tuple[str, str]:
    """Where it is, and the anchor from which that is measured."""
    if end.element is None:
        return _at(end.point), _at(end.point)
    anchor = f"{end.piece.name if end.piece else end.element.node.id}.{_ANCHORS[end.side]}"
    offset = _at(end.point, side_middle(end.box, end.side))
    return f"({anchor})" if offset == "(0,0)" else f"([shift={{{offset}}}]{anchor})", f"({anchor})"


def _route(connector: Connector, goal: str) -> str:
    """In steps from the start, so that it keeps its form when either end moves."""
    points = connector.points
    if connector.is_curved:
        curves = []
        for at, (start, leaving, arriving, end) in enumerate(cubics(points), 1):
            stop = goal if at == len(points) // 3 else f"++{_at(end, start)}"
            curves.append(f".. controls +{_at(leaving, start)} and +{_at(arriving, end)} .. {stop}")
        return " ".join(curves)
    has_corner = connector.is_square and len(points) > 2
    steps = [f"-- ++{_at(b, a)}" for a, b in pairwise(points[: -2 if has_corner else -1])]
    last = "--" if not has_corner else "-|" if connector.target.side in ("top", "bottom") else "|-"
    return " ".join([*steps, last, goal])
