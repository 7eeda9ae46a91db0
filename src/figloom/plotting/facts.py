"""Turns the report of a script's process into facts and problems."""

import math

from figloom.core import limits
from figloom.core.colors import COLOR_NAMES
from figloom.core.errors import DescriptionError
from figloom.core.facts import FIGURE_ID, Element, Facts, Problem, Scalar
from figloom.core.geometry import Rect
from figloom.plotting.overrides import FIELDS_BY_KIND
from figloom.plotting.process import printable
from figloom.plotting.runner.messages import Report, Shown
from figloom.plotting.script import Script
from figloom.plotting.style import Style
from figloom.style.venues import INCH, find_venue


def facts_of(report: Report, script: Script, style: Style) -> Facts:
    theme = style.theme
    color_names = {theme.color(name): theme.color_as_drawn(name) for name in reversed(COLOR_NAMES)}
    settings: dict[str, Scalar] = {
        "width": round(style.width * INCH, 2),
        "venue": script.settings.venue,
        "theme": theme.name,
    }
    # Value labels are the least important parts, and may be very many.
    texts = [shown for shown in report.elements if shown.kind == "text"]
    left_out = {shown.id for shown in texts[limits.ELEMENTS.most // 4 :]}
    elements = []
    for shown in (shown for shown in report.elements if shown.id not in left_out):
        attributes = {name: _tame(value) for name, value in shown.attributes.items()}
        if isinstance(color := attributes.get("color"), str):
            asked = script.overrides.get(shown.id, {}).get("color")
            as_asked = isinstance(asked, str) and theme.color(asked) == color
            attributes["color"] = (
                theme.color_as_drawn(str(asked)) if as_asked else color_names.get(color, color)
            )
        attributes |= settings if shown.id == FIGURE_ID else {}
        elements.append(_element(shown, attributes))
    limits.ELEMENTS.enforce(len(elements), "The plot", "Draw many marks with one call.")
    return Facts(elements=tuple(elements))


def _element(shown: Shown, attributes: dict[str, Scalar]) -> Element:
    box = Rect.sized(*shown.box) if shown.box and all(map(math.isfinite, shown.box)) else None
    if shown.kind not in FIELDS_BY_KIND:
        raise DescriptionError("What the script drew cannot be read back.")
    parent = shown.parent if shown.parent and shown.kind != "panel" else None
    return Element(
        id=printable(shown.id), kind=shown.kind, parent=parent, attributes=attributes, box=box
    )


def _tame(value: Scalar) -> Scalar:
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return printable(value) if isinstance(value, str) else value


def problems_of(report: Report, script: Script, facts: Facts) -> list[Problem]:
    problems = [
        Problem(
            kind=printable(finding.kind),
            severity=finding.severity,
            ids=tuple(key for key in finding.ids if key in facts.by_id),
            message=printable(finding.message[:1000]),
        )
        for finding in report.findings
    ]
    for key, values in script.overrides.items():
        if key in report.unused_overrides:
            message = f'OVERRIDES names "{key}", but the plot has no such part.'
        elif key in facts.by_id and (odd := values.keys() - FIELDS_BY_KIND[facts.by_id[key].kind]):
            message = f'"{key}" has no {" or ".join(sorted(odd))} to override.'
        else:
            continue
        remedy = " Correct the override, or remove it."
        problems.append(Problem(kind="unused_override", severity="error", message=message + remedy))
    venue, box = find_venue(script.settings.venue), facts.by_id[FIGURE_ID].box
    if venue.max_height and box and box.height > venue.max_height + 0.5:
        message = (
            f"The plot is {box.height:.0f} pt high, and {venue.max_height:.0f} pt is allowed by "
            f"{venue.name}. Give it a lower figsize, or set its panels side by side."
        )
        problems.append(Problem(kind="height", severity="error", ids=(FIGURE_ID,), message=message))
    return problems
