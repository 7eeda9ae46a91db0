"""Writes a scene as a standalone SVG, in which each element is a group with its id."""

import base64
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from html import escape

from figloom.diagram.scene.outlines import corner_radius, detail_path, outline
from figloom.diagram.scene.shapes import (
    Body,
    Gradient,
    Image,
    Line,
    Path,
    Run,
    Scene,
    SceneNode,
    Segment,
    Shape,
    Style,
    Text,
)
from figloom.diagram.scene.wobble import hand_drawn
from figloom.diagram.text.fonts import text_outline
from figloom.style.typefaces import Font, font_subset

BACKGROUND = '<rect class="background" width="100%" height="100%" fill="{}"/>\n'


def to_svg(scene: Scene, *, outline_text: bool = False) -> str:
    """Its fonts are embedded as subsets or, with outline_text, words become paths."""
    scene = hand_drawn(scene)
    writer = _Writer(scene, outline_text)
    content = [line for node in writer.children[None] for line in writer.node(node)]
    content.extend(line for overlay in scene.overlays for line in writer.node(overlay))
    for edge in scene.edges:
        ends = f'data-from="{escape(edge.source)}" data-to="{escape(edge.target)}"'
        content.append(f'<g id="{escape(edge.id)}" class="edge" {ends}>')
        content.extend(writer.shapes([*edge.shapes, *([edge.label] if edge.label else [])]))
        content.append("</g>")
    width, height = _number(scene.width), _number(scene.height)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{width}pt" height="{height}pt" viewBox="0 0 {width} {height}" fill="none" '
        f'stroke-linecap="round" stroke-linejoin="round" text-rendering="geometricPrecision">\n'
        + BACKGROUND.format(scene.background)
        + "\n".join([*content, *writer.font_faces(), "</svg>\n"])
    )


def without_background(svg: str) -> str:
    return svg.replace(BACKGROUND.format("#ffffff"), "", 1)


class _Writer:
    def __init__(self, scene: Scene, outline_text: bool) -> None:
        self.outline_text = outline_text
        self.gradients = 0
        self.characters: dict[Font, set[str]] = defaultdict(set)
        self.children: dict[str | None, list[SceneNode]] = defaultdict(list)
        for node in scene.nodes:
            self.children[node.parent].append(node)

    def node(self, node: SceneNode) -> Iterator[str]:
        yield f'<g id="{escape(node.id)}" class="{escape(node.kind)}">'
        yield from self.shapes(node.painted())
        for child in self.children.get(node.id, ()):
            yield from self.node(child)
        yield "</g>"

    def shapes(self, shapes: Iterable[Shape]) -> Iterator[str]:
        for shape in shapes:
            if isinstance(shape, Body):
                yield _body(shape)
            elif isinstance(shape, Path) and shape.style.gradient:
                self.gradients += 1
                name = f"_gradient{self.gradients}"  # No element's id starts so.
                yield _gradient(shape.style.gradient, name)
                paint = _paint(replace(shape.style, fill=f"url(#{name})", gradient=None))
                yield f'<path d="{_path_data(shape.segments)}"{paint}/>'
            elif isinstance(shape, Path):
                yield f'<path d="{_path_data(shape.segments)}"{_paint(shape.style)}/>'
            elif isinstance(shape, Text):
                yield from self._text(shape)
            else:
                yield _image(shape)

    def _text(self, text: Text) -> Iterator[str]:
        x, y = text.box.left, text.box.top
        if text.turned:
            yield f'<g transform="translate({_number(x)} {_number(text.box.bottom)}) rotate(-90)">'
            x = y = 0
        elif text.tilt:
            turn = " ".join(map(_number, (text.tilt, *text.box.center)))
            yield f'<g transform="rotate({turn})">'
        for line in text.lines:
            yield from self._line(line, x, y + line.baseline, text.align == "center")
        if text.turned or text.tilt:
            yield "</g>"

    def _line(self, line: Line, x: float, y: float, centered: bool) -> Iterator[str]:
        words = []
        for run in line.runs:
            if run.font and not self.outline_text:
                self.characters[run.font].update(run.text)
                words.append(run)
                continue
            glyphs = text_outline(run.text, run.font, run.size) if run.font else run.outline
            yield (
                f'<path transform="translate({_number(x + run.x)} {_number(y)})" '
                f'aria-label="{escape(run.text)}" fill="{run.color}" d="{_path_data(glyphs)}"/>'
            )
        start = f'<text xml:space="preserve" y="{_number(y)}"'
        if len(line.runs) == len(words) == 1:
            # Anchored at its middle, a label stays centred in an editor that swaps the font.
            anchor = ' text-anchor="middle"' if centered else ""
            middle = x + (words[0].width / 2 if centered else 0)
            yield f"{start}{anchor}{_run(words[0], middle)}</text>"
        elif words:
            spans = "".join(f"<tspan{_run(run, x)}</tspan>" for run in words)
            yield f"{start}>{spans}</text>"

    def font_faces(self) -> Iterator[str]:
        if not self.characters:
            return
        yield "<style>"
        for font, characters in self.characters.items():
            data = base64.b64encode(font_subset(font, frozenset(characters))).decode()
            yield (
                f"@font-face{{font-family:{_family(font)};font-weight:{font.weight};"
                f"font-style:{'italic' if font.italic else 'normal'};"
                f"src:url(data:font/ttf;base64,{data})}}"
            )
        yield "</style>"


@lru_cache(maxsize=4096)
def _number(value: float) -> str:
    # The offset keeps a solver's noise from tipping a value that lies on a rounding boundary.
    digits = f"{value + 1e-6:.2f}".rstrip("0").rstrip(".")
    return "0" if digits == "-0" else digits


def _path_data(segments: Iterable[Segment]) -> str:
    return "".join(
        verb + " ".join([f"{_number(x)} {_number(y)}" for x, y in points])
        for verb, points in segments
    )


@lru_cache(maxsize=1024)
def _paint(style: Style) -> str:
    paint = f' fill="{style.fill}"' if style.fill else ""
    if style.stroke:
        paint += f' stroke="{style.stroke}" stroke-width="{_number(style.width)}"'
    if style.stroke and style.dash:
        paint += f' stroke-dasharray="{" ".join(map(_number, style.dash))}"'
    if style.stroke and style.cap != "round":
        paint += f' stroke-linecap="{style.cap}"'
    if style.stroke and style.mitred:
        paint += ' stroke-linejoin="miter"'
    if style.opacity < 1:
        opacity = _number(style.opacity)
        paint += f' fill-opacity="{opacity}" stroke-opacity="{opacity}"'
    return paint


def _gradient(gradient: Gradient, name: str) -> str:
    tag, span = "linearGradient", 'x1="0" y1="0" x2="1" y2="0"'
    if gradient.radial:
        tag, span = "radialGradient", 'cx="0" cy="0" r="1"'
    stops = "".join(
        f'<stop offset="{share:.4f}" stop-color="{color}" stop-opacity="{_number(opacity)}"/>'
        for share, color, opacity in gradient.stops
    )
    matrix = " ".join(f"{value:.4f}" for value in gradient.matrix)
    return (
        f'<{tag} id="{name}" gradientUnits="userSpaceOnUse" {span} '
        f'gradientTransform="matrix({matrix})">{stops}</{tag}>'
    )


def _place(shape: Body | Image) -> str:
    return 'x="{}" y="{}" width="{}" height="{}"'.format(*map(_number, shape.box.corner_and_size))


def _body(body: Body) -> str:
    box, style = body.box, body.style
    if body.shape in ("rect", "rounded", "pill"):
        return f'<rect {_place(body)} rx="{_number(corner_radius(body))}"{_paint(style)}/>'
    if body.shape == "ellipse":
        numbers = map(_number, (box.center_x, box.center_y, box.width / 2, box.height / 2))
        return '<ellipse cx="{}" cy="{}" rx="{}" ry="{}"'.format(*numbers) + f"{_paint(style)}/>"
    markup = f'<path d="{_path_data(outline(body))}"{_paint(style)}/>'
    if lines := detail_path(body):
        markup += f'<path d="{_path_data(lines.segments)}"{_paint(lines.style)}/>'
    return markup


def _image(image: Image) -> str:
    data = f"data:{image.picture.media_type};base64,{base64.b64encode(image.picture.data).decode()}"
    return f'<image {_place(image)} preserveAspectRatio="none" xlink:href="{data}"/>'


@lru_cache(maxsize=64)
def _family(font: Font) -> str:
    return "'" + "".join(c for c in font.family if c.isalnum() or c in " -.") + "'"


def _run(run: Run, x: float) -> str:
    assert run.font
    weight = f' font-weight="{run.font.weight}"' if run.font.weight != 400 else ""
    slope = ' font-style="italic"' if run.font.italic else ""
    return (
        f' x="{_number(x + run.x)}" font-family="{_family(run.font)},sans-serif" '
        f'font-size="{_number(run.size)}"{weight}{slope} fill="{run.color}">'
        f"{escape(run.text, quote=False)}"
    )
