"""Whether stored renders are only pictures. A store may have come from someone else."""

import re
from collections.abc import Mapping
from functools import lru_cache
from xml.parsers import expat

from figloom.core.errors import DescriptionError

_TAGS = {"svg", "g", "defs", "use", "style", "title", "desc", "text", "tspan", "image", "marker"}
_TAGS |= {"path", "rect", "circle", "ellipse", "line", "polyline", "polygon", "clipPath", "mask"}
_TAGS |= {"pattern", "linearGradient", "radialGradient", "stop"}
_OWN_LINKS = ("#", "data:image/png;base64,", "data:image/jpeg;base64,")
_FETCHES = re.compile(r"url\((?!#|data:font/)|\\|@import|image(-set)?\(|src\(", re.IGNORECASE)


def is_inert(renders: Mapping[str, bytes]) -> bool:
    try:
        if "svg" in renders:
            _read_svg(renders["svg"])
        if "pdf" in renders:
            from figloom.plotting.renders import vetted

            vetted("pdf", renders["pdf"])
    except (DescriptionError, expat.ExpatError):
        return False
    return True


@lru_cache(maxsize=1)  # A picture is read when it is shown, and again before its next edit.
def _read_svg(svg: bytes) -> None:
    styles: list[str] = []
    open_tags: list[str] = []

    def refuse(*_: object) -> None:
        raise DescriptionError("The SVG is more than a picture.")

    def start(tag: str, attributes: dict[str, str]) -> None:
        open_tags.append(tag)
        for name, value in attributes.items():
            if name.endswith("href"):
                is_active = not value.startswith(_OWN_LINKS)
            else:
                is_words = name == "id" or name.startswith(("aria-", "data-"))
                is_active = name.lower().startswith("on") or name == "xml:base"
                styles.append("" if is_words or name == "d" else f" {value} ")
            if is_active:
                refuse()
        if tag not in _TAGS:
            refuse()

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: open_tags.pop()
    parser.CharacterDataHandler = lambda text: styles.append(text * (open_tags[-1] == "style"))
    parser.StartDoctypeDeclHandler = parser.ProcessingInstructionHandler = refuse
    parser.Parse(svg, True)
    if _FETCHES.search("".join(styles)):
        refuse()
