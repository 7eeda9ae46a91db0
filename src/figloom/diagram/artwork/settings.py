"""The attributes and styles of SVG elements, and the values in them."""

import math
import re
from collections.abc import Mapping
from functools import lru_cache
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser
from fontTools.misc.transform import Identity, Transform

from figloom.core.colors import COLOR_NAMES, hex_of
from figloom.core.geometry import Rect, clamp
from figloom.diagram.artwork.marks import CURRENT, THEMED

Settings = Mapping[str, str]
PIXELS = {"pt": 4 / 3, "pc": 16.0, "in": 96.0, "cm": 96 / 2.54, "mm": 96 / 25.4}
"""In each unit."""
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_FONT = re.compile(r"(.*?)([\d.]+(?:px|pt|em|%))(?:/\S+)?\s+(.+)")
_LARGEST = 1e6
_LONGEST_ENTITY = 200


def parse_xml(data: str | bytes, *, is_file: bool = False) -> Element:
    """A file keeps its comments, and may declare short words as entities, as Illustrator does."""
    parser = DefusedXMLParser(target=TreeBuilder(insert_comments=is_file))

    def declared(name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if is_parameter or value is None or len(value) > _LONGEST_ENTITY or "&" in value:
            raise DefusedXmlException(name)

    if is_file:
        parser.parser.EntityDeclHandler = declared
    try:
        parser.feed(data)
        return parser.close()
    except DefusedXmlException as error:
        raise ValueError("it may have no DOCTYPE with entities") from error
    except (ParseError, UnicodeError, LookupError) as error:
        raise ValueError(f"it is not well-formed XML: {error}") from error


def tag_of(element: Element) -> str:
    """Empty for a comment, and for what belongs to an editor and not to SVG."""
    if not isinstance(element.tag, str):
        return ""
    space, _, name = element.tag.rpartition("}")
    return name if space in ("", "{http://www.w3.org/2000/svg") else ""


def attributes_of(element: Element, ruled: Settings | None = None) -> dict[str, str]:
    """Its style overrules a style sheet, and that its attributes."""
    settings = {
        name.rpartition("}")[2]: value
        for name, value in element.attrib.items()
        if "}" not in name or name.endswith(("}href", "}space"))
    }
    style = settings.pop("style", "")
    settings |= ruled or {}
    settings |= _declarations(style)
    return {name: value for name, value in settings.items() if value != "inherit"}


@lru_cache(maxsize=1024)
def _declarations(style: str) -> Settings:
    pairs = (declaration.partition(":") for declaration in style.split(";"))
    found = {
        name.strip(): value.replace("!important", "").strip()
        for name, _, value in pairs
        if value and not value.strip().startswith("var(")
    }
    if font := _FONT.fullmatch(found.get("font", "")):
        whole = {"font-size": font[2], "font-family": font[3]}
        for word in font[1].split():
            whole["font-style" if word in ("italic", "oblique") else "font-weight"] = word
        return whole | found
    return found


def ruled_by_sheets(root: Element) -> dict[Element, Settings]:
    """What its style sheets say of each element."""
    css = "".join("".join(each.itertext()) for each in root.iter() if tag_of(each) == "style")
    if not css.strip():
        return {}
    import cssselect2
    import tinycss2

    matcher = cssselect2.Matcher()
    for rule in tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True):
        try:
            is_rule = rule.type == "qualified-rule"
            for selector in cssselect2.compile_selector_list(rule.prelude) if is_rule else ():
                matcher.add_selector(selector, _declarations(tinycss2.serialize(rule.content)))
        except cssselect2.SelectorError:  # Viewers skip such a rule too.
            continue
    return {
        each.etree_element: {k: v for *_, found in matcher.match(each) for k, v in found.items()}
        for each in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree()
    }


def numbers(text: str) -> list[float]:
    found = [float(number) for number in _NUMBER.findall(text)]
    if any(abs(number) > _LARGEST for number in found):
        raise ValueError(f"a number in {text[:40]!r} is too large")
    return found


def length(
    settings: Settings, name: str, default: float = 0.0, whole: float = 1.0, unit: float = 1.0
) -> float:
    """A share is one of the whole. A user's unit is this many pixels, unless the length says px."""
    text = settings.get(name, "").strip()
    if not (found := numbers(text)):
        return default
    if text.endswith(("%", "em")):
        return found[0] * whole / (100 if text.endswith("%") else 1)
    return found[0] * (PIXELS[text[-2:]] / unit if text[-2:] in PIXELS else 1)


def share(settings: Settings, name: str, default: float = 1.0) -> float:
    return clamp(length(settings, name, default), 0, 1)


def color(value: str, by_name: bool) -> tuple[str | None, float]:
    """With its opacity. Names of the theme's colours stay names if that is asked for."""
    from PIL import ImageColor

    # draw.io gives a colour for light pages, and one for dark ones.
    name = re.sub(r"^light-dark\((\w+\(.*?\)|[^,]*),.*", r"\1", value.strip().lower())
    if name in ("none", "transparent"):
        return None, 1.0
    if by_name and name.replace("gray", "grey") in (*COLOR_NAMES, CURRENT, THEMED):
        return name.replace("gray", "grey"), 1.0
    if name.startswith("rgb") and len(levels := numbers(name)) in (3, 4):
        shares = [part.endswith("%") for part in re.findall(r"[\d.]+%?", name)]
        full = (100 if shares[0] else 255, 100 if shares[-1] else 1)
        rgb = (clamp(level / full[0], 0, 1) * 255 for level in levels[:3])
        return hex_of(rgb), clamp(levels[3] / full[1], 0, 1) if levels[3:] else 1.0
    try:
        red, green, blue, *alpha = ImageColor.getrgb(name.partition(" icc-color")[0])
    except ValueError as error:
        raise ValueError(f"{value[:40]!r} is no colour") from error
    return hex_of(min(level, 255) for level in (red, green, blue)), alpha[0] / 255 if alpha else 1.0


def reference(value: str) -> str:
    """The id in #id or url(#id), or nothing."""
    found = re.match(r"""(?:url\(\s*['"]?)?#([^'")\s]+)""", value.strip())
    return found[1] if found else ""


def transform_of(text: str) -> Transform:
    transform = Identity
    for name, arguments in re.findall(r"(\w+)\s*\(([^)]*)\)", text):
        match name, numbers(arguments):
            case "translate", [x, *rest]:
                transform = transform.translate(x, rest[0] if rest else 0)
            case "scale", [x, *rest]:
                transform = transform.scale(x, rest[0] if rest else x)
            case "rotate", [degrees, *about] if len(about) in (0, 2):
                x, y = about or (0, 0)
                transform = (
                    transform.translate(x, y).rotate(math.radians(degrees)).translate(-x, -y)
                )
            case "skewX", [degrees]:
                transform = transform.skew(math.radians(degrees), 0)
            case "skewY", [degrees]:
                transform = transform.skew(0, math.radians(degrees))
            case "matrix", [_, _, _, _, _, _] as matrix:
                transform = transform.transform(matrix)
            case _:
                raise ValueError(f"the transform {name}({arguments[:40]}) is not understood")
    return transform


def scale_of(transform: Transform) -> float:
    if not max(map(abs, transform)) < _LARGEST:
        raise ValueError("a transform scales by too much")
    return math.sqrt(abs(transform.xx * transform.yy - transform.xy * transform.yx))


def view_of(settings: Settings) -> Rect | None:
    found = numbers(settings.get("viewBox", ""))
    return Rect.sized(*found) if len(found) == 4 and min(found[2:]) > 0 else None


def fitted(view: Rect, box: Rect, settings: Settings) -> Transform:
    """Takes a view into a box, as preserveAspectRatio says."""
    manner = settings.get("preserveAspectRatio", "xMidYMid")
    across, down = box.width / view.width, box.height / view.height
    if "none" not in manner:
        across = down = (max if "slice" in manner else min)(across, down)
    x, y = (0 if f"{axis}Min" in manner else 1 if f"{axis}Max" in manner else 0.5 for axis in "xY")
    left = box.left + x * (box.width - view.width * across) - view.left * across
    top = box.top + y * (box.height - view.height * down) - view.top * down
    return Transform(across, 0, 0, down, left, top)
