"""The paint, words and outlines of a slide's shapes. Tags here have lost their namespaces."""

import colorsys
import math
from collections.abc import Iterator, Mapping, Sequence
from xml.etree.ElementTree import Element

from figloom.core.colors import BLACK, WHITE, channels, hex_of, hls, mix
from figloom.core.frozen import frozen
from figloom.core.geometry import Pair, clamp
from figloom.diagram.formats.sheets.colors import color_of
from figloom.diagram.formats.sheets.outlines import Outline
from figloom.diagram.formats.sheets.sheet import Item, Phrase, number

POINT = 1 / 12700
SHARE = 1e-5
DEGREE = 1 / 60000
NOTHING = Element("nothing")
_FILLS = ("noFill", "solidFill", "gradFill", "pattFill", "blipFill", "grpFill")
_VERBS = {"moveTo": "M", "lnTo": "L", "cubicBezTo": "C", "quadBezTo": "C", "close": "Z"}


def child(element: Element, *paths: str) -> Element:
    """The first that is there, or an empty one."""
    found = (element.find(path) for path in paths)
    return next((each for each in found if each is not None), NOTHING)


def is_on(element: Element, key: str) -> bool:
    return element.get(key) in ("1", "true")


@frozen
class Palette:
    colors: Mapping[str, str]
    """By their names in the deck's theme."""
    fills: Sequence[Element] = ()
    """The theme's, which a shape's style refers to by number."""

    def color(self, holder: Element) -> str | None:
        own = next((each for each in holder if each.tag.endswith("Clr")), NOTHING)
        value = own.get("lastClr") or own.get("val", "")
        if own.tag == "scrgbClr":
            levels = (clamp(number(own.get(key), unit=SHARE), 0, 1) for key in "rgb")
            value = hex_of(255 * level ** (1 / 2.2) for level in levels)
        color = self.colors.get(value) or color_of(f"#{value}", None) or color_of(value, None)
        for change in own if color else ():
            color = _changed(color or BLACK, change.tag, number(change.get("val"), unit=SHARE))
        return None if number(child(own, "alpha").get("val"), 1) == 0 else color

    def paint(self, holder: Element, styled: Element, inherited: str | None = None) -> str | None:
        """`styled` is what the shape's style refers to, which counts if it says nothing itself."""
        own = child(holder, *_FILLS)
        if own is NOTHING:
            place, color = int(number(styled.get("idx"))), self.color(styled)
            if color and styled.tag == "fillRef" and 0 < place <= len(self.fills):
                (themed := Element("style")).append(self.fills[place - 1])
                return Palette({**self.colors, "phClr": color}).paint(themed, NOTHING)
            return color if place else None
        stops = [color for stop in own.iterfind("gsLst/gs") if (color := self.color(stop))]
        if stops:
            return mix(stops[0], stops[-1], 0.5)
        if own.tag == "pattFill":
            return mix(self.color(child(own, "fgClr")) or BLACK, WHITE, 0.7)
        return inherited if own.tag == "grpFill" else self.color(own)

    def dress(self, item: Item, shape: Element, group_fill: str | None) -> None:
        own, line = child(shape, "spPr"), child(shape, "spPr/ln")
        item.fill = self.paint(own, child(shape, "style/fillRef"), group_fill)
        item.stroke = self.paint(line, child(shape, "style/lnRef"))
        item.line_width = number(line.get("w"), 1.0, POINT)
        dash = child(line, "prstDash", "custDash")
        item.dashed = dash is not NOTHING and dash.get("val") != "solid"
        traits = {"gradient": "gradFill", "hatching": "pattFill", "shadow": "effectLst/*"}
        traits |= {"picture fill": "blipFill", "3-D look": "sp3d/*"}
        item.traits = {name: "1" for name, path in traits.items() if own.find(path) is not None}
        alpha = number(child(own, "solidFill/*/alpha").get("val"), 1.0, SHARE)
        if 0 < alpha < 0.99:
            item.traits["transparency"] = f"{alpha:.1f}"
        if any(run.get("u", "none") != "none" for run in shape.iter("rPr")):
            item.traits["underlining"] = "1"
        if any(run.get("strike", "noStrike") != "noStrike" for run in shape.iter("rPr")):
            item.traits["struck-out words"] = "1"

    def words(self, body: Element, ink: str | None, usual: Sequence[Element]) -> tuple[Phrase, ...]:
        """`usual` holds the run properties that it inherits, the nearest first."""
        scale = number(child(body, "bodyPr/normAutofit").get("fontScale"), 1.0, SHARE)
        usual = [child(body, "lstStyle/lvl1pPr/defRPr"), *usual]
        phrases: list[Phrase] = []
        for paragraph in body.iterfind("p"):
            phrases += [Phrase("\n")] * bool(phrases)
            if child(paragraph, "pPr/buChar", "pPr/buAutoNum") is not NOTHING:
                phrases += [Phrase("• ")] * (paragraph.find("r") is not None)
            for run in paragraph:
                own = [child(run, "rPr[@sz]", ".//rPr[@lang]", "rPr"), *usual]
                if text := {"br": "\n", "m": run.get("tex")}.get(run.tag, run.findtext("t")):
                    phrase = self._phrase(text, own, ink)
                    phrases.append(phrase._replace(math=run.tag == "m", size=phrase.size * scale))
        return tuple(phrases) if any(each.text.strip() for each in phrases) else ()

    def _phrase(self, text: str, chain: Sequence[Element], ink: str | None) -> Phrase:
        def said(key: str) -> str | None:
            return next((each.get(key) for each in chain if key in each.attrib), None)

        raised = number(said("baseline"))
        return Phrase(
            text,
            bold=said("b") in ("1", "true"),
            italic=said("i") in ("1", "true"),
            color=self.color(child(chain[0], "solidFill")) or ink or BLACK,
            size=number(said("sz"), 18, 0.01),
            level=(raised > 0) - (raised < 0),
            font=child(chain[0], "latin").get("typeface", ""),
        )


def _changed(color: str, how: str, amount: float) -> str:
    if how in ("tint", "shade"):
        amount = clamp(amount, 0, 1)
        light = ((level / 255) ** 2.2 * amount for level in channels(color))
        return hex_of(255 * (each + (1 - amount) * (how == "tint")) ** (1 / 2.2) for each in light)
    if how not in ("lumMod", "lumOff"):
        return color
    hue, lightness, saturation = hls(color)
    lightness = clamp(lightness * amount if how == "lumMod" else lightness + amount, 0, 1)
    return hex_of(255 * level for level in colorsys.hls_to_rgb(hue, lightness, saturation))


def freeform(geometry: Element, extent: Element) -> Outline:
    return tuple(
        step for path in geometry.iterfind("pathLst/path") for step in _steps(path, extent)
    )


def _steps(path: Element, extent: Element) -> Iterator[tuple[str, tuple[Pair, ...]]]:
    across, down = (
        1 / (number(path.get(side) or extent.get(whole), unit=POINT) or 1) * POINT
        for side, whole in (("w", "cx"), ("h", "cy"))
    )
    at = (0.0, 0.0)
    for step in path:
        points = [(number(p.get("x"), unit=across), number(p.get("y"), unit=down)) for p in step]
        if step.tag == "arcTo":
            radii = number(step.get("wR"), unit=across), number(step.get("hR"), unit=down)
            start, sweep = (number(step.get(key), unit=DEGREE) for key in ("stAng", "swAng"))
            angles = [math.radians(start + sweep * n / 12) for n in range(13)]
            rim = [(radii[0] * math.cos(each), radii[1] * math.sin(each)) for each in angles]
            points = [(at[0] + x - rim[0][0], at[1] + y - rim[0][1]) for x, y in rim[1:]]
            yield from (("L", (point,)) for point in points)
        elif verb := _VERBS.get(step.tag):
            points = points[:1] + points if step.tag == "quadBezTo" else points
            if len(points) == {"C": 3, "Z": 0}.get(verb, 1):
                yield verb, tuple(points)
        at = points[-1] if points else at
