"""A figure and its ledger after its inputs or its page changed. New data overrules no request."""

import asyncio
from typing import Any

from figloom.core.colors import HUES
from figloom.core.drawing import Drawing
from figloom.core.facts import FIGURE_ID, Facts, Scalar
from figloom.ledger.pins import AttributePin, Pin
from figloom.ledger.requests import Ledger, Proof, Request, Status
from figloom.media.capabilities import CAPABILITIES
from figloom.media.protocol import Medium
from figloom.plotting.runner.words import name_key
from figloom.style.venues import print_width

_LOST = "since its files changed, it no longer holds that "


async def redrawn(medium: Medium, drawing: Drawing, description: str = "") -> Drawing:
    """A chart's code, if nobody has edited it, is written anew for the data."""
    description = description or drawing.description
    if CAPABILITIES[medium.name].plots_data:
        from figloom.offline.chart import rewritten

        description = await asyncio.to_thread(rewritten, description, medium.folder)
    return await medium.draw(description, drawing)


def rechecked(ledger: Ledger, facts: Facts) -> Ledger:
    return tuple(_rechecked(each, facts) for each in ledger)


def _rechecked(request: Request, facts: Facts) -> Request:
    was_lost = request.status is Status.UNMET and request.reason.startswith(_LOST)
    if not request.is_guarded and not was_lost:
        return request
    if failed := [part for pin in request.pins for part in pin.failures(facts)]:
        return request.marked(Status.UNMET, _LOST + failed[0].in_words(facts))
    if was_lost:
        return request.marked(Status.MET if request.proof is Proof.PINS else Status.UNCHECKED)
    return request


def on_new_page(ledger: Ledger, before: Facts, after: Facts) -> Ledger:
    """To be one column wide is to be as wide as the new venue's column."""
    was, now = before.settings, after.settings

    def moved(pin: Pin) -> Pin:
        match pin:
            case AttributePin(of="figure", name="width", relation="is") if pin.holds(before):
                return pin.model_copy(update={"value": now.get("width")})
        return pin

    if was.get("venue") == now.get("venue"):
        return ledger
    return tuple(each.model_copy(update={"pins": tuple(map(moved, each.pins))}) for each in ledger)


async def most_faithful(medium: Medium, drawing: Drawing, ledger: Ledger) -> Drawing:
    """A layout at a new width knows nothing of the requests, so the others are tried too."""

    def faults(each: Drawing) -> tuple[int, int]:
        pins = (pin for request in ledger if request.is_guarded for pin in request.pins)
        return sum(not pin.holds(each.facts) for pin in pins), len(each.errors)

    if not faults(drawing)[0]:
        return drawing
    others = await medium.layouts(drawing, (), None)
    return await asyncio.to_thread(min, [drawing, *others], key=faults)


async def told_apart(medium: Medium, before: Facts, drawing: Drawing) -> Drawing:
    """A new series may land on a colour that was asked for. It is given one that is free."""
    if not CAPABILITIES[medium.name].plots_data:
        return drawing
    from figloom.plotting.script import Script

    def colors(facts: Facts) -> dict[str, Scalar]:
        series = (each for each in facts.elements if each.kind == "series" and each.label)
        return {each.id: each.attributes.get("color") for each in series}

    script, was, now = Script.parse(drawing.description), colors(before), colors(drawing.facts)
    names = script.settings.model_dump(exclude_none=True).get("names", {})
    taken = [look.get("color") for look in names.values()]
    named = {name_key(name) for name, look in names.items() if "color" in look}
    asked = [now[key] for key in now if "color" in script.overrides.get(key, {})]
    free, moved = (hue for hue in HUES if hue not in (*now.values(), *taken)), {}
    for each in (drawing.facts.by_id[key] for key in now if now[key] != was.get(key)):
        is_set = "color" in script.overrides.get(each.id, {}) or name_key(each.label) in named
        if now[each.id] in asked and not is_set and (hue := next(free, None)):
            moved[each.label] = names.get(each.label, {}) | {"color": hue}
    if not moved:
        return drawing
    patch: list[Any] = [{"op": "set", "id": FIGURE_ID, "values": {"names": names | moved}}]
    return await medium.draw(medium.revise(drawing.description, patch), drawing)


def environment_notes(before: Facts, after: Facts) -> list[str]:
    def is_wide(facts: Facts) -> bool:
        column = print_width(str(facts.settings.get("venue") or ""), "column")
        return float(facts.settings.get("width") or 0) > column + 1

    if not before.settings or is_wide(before) or not is_wide(after):
        return []
    return ["It now spans both columns: put it in a figure*, or refine it to be one column wide."]
