"""Writing the paper's look into a figure's description, where no request says otherwise."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel

from figloom.core.drawing import Drawing
from figloom.core.facts import FIGURE_ID, Element, Facts, Scalar
from figloom.ledger.requests import Ledger, Request, Status
from figloom.ledger.subjects import is_unset
from figloom.media.capabilities import CAPABILITIES
from figloom.media.protocol import Medium
from figloom.plotting.runner.words import name_key, renamed
from figloom.project.inputs.paper_file import PAPER_FILE, NameStyle, PaperStyle
from figloom.project.inputs.sources import Remembered
from figloom.style.venues import find_venue

_NO_STYLE = NameStyle()


@dataclass
class Restyling:
    """Of one description. A value that is not what the paper last gave was chosen on purpose."""

    medium: Medium
    drawing: Drawing
    """Before a first drawing, it has only a description."""
    style: PaperStyle
    remembered: Remembered = field(default_factory=Remembered)
    ledger: Ledger = ()
    folder: str = ""
    """As it is written in a command."""
    notes: list[str] = field(default_factory=list)
    """What stays unlike the paper, and why."""

    def description(self, *, all_names: bool = True) -> str:
        """Without `all_names`, a plot is not changed for a name that it does not show."""
        able = CAPABILITIES[self.medium.name]
        if able.plots_data:
            return self._script(all_names)
        return self._document() if able.has_document else self.drawing.description

    def _settings(self, own: Mapping[str, Any]) -> dict[str, Any]:
        was, found = self.remembered.style, {}
        for name in ("venue", "theme"):
            values = [own.get(name), getattr(was, name), getattr(self.style, name)]
            if name == "venue":
                values = [each and find_venue(each).name for each in values]
            if self._takes(FIGURE_ID, name, *values):
                found[name] = getattr(self.style, name)
        return found

    def _takes(self, key: str, name: str, own: Scalar, was: Scalar, wanted: Scalar) -> bool:
        """Whether an element's attribute goes from its `own` value to the one that is `wanted`."""
        facts = self.drawing.facts
        element = facts.by_id.get(key)
        if wanted is None or wanted == own:
            return False
        asked = [r for r in self.ledger if element and _forbids(r, element, name, wanted, facts)]
        standing = next((each for each in asked if each.is_guarded), None)
        is_released = any(each.status is Status.DROPPED for each in asked)
        if not standing and (is_released or was is None or own == was or is_unset(own)):
            return True
        shown = element.attributes.get(name, own) if element else own
        kept = f"{facts.name(key)} keeps the {name.replace('line_style', 'dash')} {shown}"
        kept = f"Unlike {PAPER_FILE} ({wanted}), {kept}"
        if standing:
            command = f"figloom requests {self.folder} --drop {standing.id}"
            self.notes.append(
                f'{kept}, as {standing.id} "{standing.text}" asks. To give that up, run {command} '
                "and update again."
            )
        else:
            self.notes.append(f"{kept}, which was set for this figure. Refine it to change that.")
        return False

    def _names(self, style: PaperStyle) -> dict[str, tuple[str, NameStyle]]:
        """By key, with each name as it is now drawn."""
        now = {renamed(name, self.remembered.renamed): look for name, look in style.names.items()}
        return {name_key(name): (name, look) for name, look in (now | style.names).items()}

    def _looks(self, label: str) -> tuple[NameStyle, NameStyle]:
        """What the paper last gave this label, and what it gives it now."""
        was, now = (
            self._names(style).get(name_key(label), ("", _NO_STYLE))[1]
            for style in (self.remembered.style, self.style)
        )
        return was, now

    def _script(self, all_names: bool) -> str:
        from figloom.plotting.script import Script

        script = Script.parse(self.drawing.description)
        own = script.settings.model_dump(exclude_none=True)
        had = {name_key(name): look for name, look in own.get("names", {}).items()}
        names = {key: _overrides(look) for key, (_, look) in self._names(self.style).items()}
        patch: list[Any] = []
        subjects = [e for e in self.drawing.facts.elements if e.kind in ("series", "category")]
        for element in subjects:
            key, edits = name_key(element.label), script.overrides.get(element.id, {})
            for name, wanted in [*names.get(key, {}).items()]:
                # An override by id is always on purpose, so the paper never gave it.
                if self._takes(element.id, name, edits.get(name), "", wanted):  # type: ignore[arg-type]
                    patch += [_setting(element.id, {name: None})] * (name in edits)
                elif name not in edits:
                    names[key] = names[key] | {name: had.get(key, {}).get(name)}
        names = {k: {n: v for n, v in look.items() if v} for k, look in names.items()}
        values, shown = self._settings(own), {name_key(each.label) for each in subjects}
        if any(all_names or k in shown for k, look in names.items() if look != had.get(k, {})):
            spelled = {key: name for key, (name, _) in self._names(self.style).items()}
            # A name that the paper no longer lists keeps its look, as it does in a diagram.
            kept = {k: v for k, v in own.get("names", {}).items() if name_key(k) not in names}
            values["names"] = kept | {spelled[key]: look for key, look in names.items() if look}
        patch += [_setting(FIGURE_ID, values)] * bool(values)
        text = self.drawing.description
        return self.medium.revise(text, patch) if patch else text

    def _document(self) -> str:
        from figloom.diagram.spec.notation import document_data, parse_document

        text, facts = self.drawing.description, self.drawing.facts
        data: dict[str, Any] = document_data(document := parse_document(text))
        before, settings = json.dumps(data), self._settings(data)
        if "venue" in settings and self._has_venue_type(data):
            settings["min_type_size"] = None
        for key, item, is_line in _painted(document, data, "", facts):
            was, now = self._looks(item.get("label") or item.get("text") or "")
            if self._takes(key, "color", item.get("color"), was.color, now.color):
                item["color"] = now.color
            dashes = (look.dash and look.dash != "solid" for look in (was, now))
            if is_line and self._takes(key, "dashed", item.get("dashed", False), *dashes):
                item["dashed"] = now.dash != "solid"
        text = text if json.dumps(data) == before else self.medium.create(json.dumps(data))
        patch: list[Any] = [*[_setting(FIGURE_ID, settings)] * bool(settings), *self._released()]
        return self.medium.revise(text, patch) if patch else text

    def _released(self) -> Iterator[dict[str, object]]:
        """A panel has its look from its own figure, but for what was asked of it here."""
        facts = self.drawing.facts
        for each in facts.elements:
            panel = facts.by_id.get(each.id.partition(".")[0], each)
            wanted = self._looks(each.label)[1].color
            if panel.kind != "panel" or panel is each or not wanted:
                continue
            if any(_forbids(r, each, "color", wanted, facts) for r in self.ledger):
                own = each.attributes.get("color")
                if self._takes(each.id, "color", own, "", wanted):
                    is_plot = panel.attributes.get("medium") == "plot"
                    yield _setting(each.id, {"color": None if is_plot else wanted})

    def _has_venue_type(self, data: Mapping[str, Any]) -> bool:
        """Whether the smallest type is what it is only because the venue asks for that."""
        facts, standing = self.drawing.facts, [each for each in self.ledger if each.is_guarded]
        whole = facts.by_id.get(FIGURE_ID)
        is_asked = whole and any(_forbids(r, whole, "min_type_size", 0, facts) for r in standing)
        least = find_venue(data.get("venue")).min_type_size
        return data.get("min_type_size") == least and not is_asked


def _painted(
    model: object, data: Any, owner: str, facts: Facts
) -> Iterator[tuple[str, dict[str, Any], bool]]:
    """All in a document that has a colour: an element that shows it, its data, if it is a line."""
    from figloom.diagram.fields import Cell, Look, StyleClass
    from figloom.diagram.leaves.plot import Series
    from figloom.diagram.spec.edge import Edge

    if isinstance(model, BaseModel) and isinstance(data, dict):
        key = owner = owner if isinstance(model, Cell) else getattr(model, "id", owner)
        if isinstance(model, Cell):
            parts = (e for e in facts.elements if e.parent == owner and e.kind == "part")
            key = next((e.id for e in parts if model.text in e.attributes.values()), owner)
        elif isinstance(model, StyleClass):
            key = next((e.id for e in facts.elements if e.attributes.get("class") == owner), owner)
        if isinstance(model, Look):
            yield key, data, isinstance(model, Edge | Series)
        for name in [name for name in data if name in type(model).model_fields]:
            yield from _painted(getattr(model, name), data[name], owner, facts)
    elif isinstance(model, tuple) and isinstance(data, list):
        for each, item in zip(model, data, strict=True):
            yield from _painted(each, item, owner, facts)
    elif isinstance(model, dict):
        for name, each in model.items():
            yield from _painted(each, data.get(name), name, facts)


def _overrides(look: NameStyle) -> dict[str, Any]:
    values = {"color": look.color, "marker": look.marker, "line_style": look.dash}
    return {name: value for name, value in values.items() if value}


def _setting(key: str, values: Mapping[str, object]) -> dict[str, object]:
    return {"op": "set", "id": key, "values": values}


def _forbids(request: Request, element: Element, name: str, value: Scalar, facts: Facts) -> bool:
    """Whether it holds, and would not if the element had this value."""
    changed = element.model_copy(update={"attributes": element.attributes | {name: value}})
    after = Facts(elements=tuple(changed if each is element else each for each in facts.elements))
    return any(pin.holds(facts) and not pin.holds(after) for pin in request.pins)
