"""Replacing a name wherever one figure draws it, as one version that later updates keep."""

import json
import re
import unicodedata
from collections.abc import Iterator
from html import unescape
from typing import Any

from pydantic import TypeAdapter

from figloom.core import limits
from figloom.core.drawing import Drawing
from figloom.core.errors import InputError
from figloom.core.facts import FIGURE_ID, Facts
from figloom.core.frozen import frozen
from figloom.core.words import abridged
from figloom.ledger.pins import AttributePin, Pin
from figloom.ledger.requests import Ledger, Proof, Request, RequestNumbering, Status
from figloom.media.capabilities import CAPABILITIES
from figloom.media.protocol import Medium
from figloom.plotting.runner.words import name_key, replaced

_NAME = limits.Limit(200, "characters")
_TEXT = re.compile(r"<text\b[^>]*>(.*?)</text>", re.DOTALL)
_PINNED = ("label", "text", "note")


@frozen
class Renaming:
    old: str
    new: str

    @classmethod
    def of(cls, old: str, new: str) -> "Renaming":
        old, new = (" ".join(each.split()) for each in (old, new))
        for name in (old, new):
            _NAME.enforce(len(name), "A name")
            if not name or any(unicodedata.category(c) in ("Cc", "Cs") for c in name):
                raise InputError("A name is empty, or holds a control character.")
        if old == new:
            raise InputError(f'The old name and the new are both "{old}".')
        return cls(old, new)

    @property
    def message(self) -> str:
        return f"Rename {self.old} to {self.new} everywhere"

    def __call__(self, text: str) -> str:
        return replaced(text, self.old, self.new)

    def holders(self, drawing: Drawing) -> list[str]:
        """The words of a drawing that have the old name."""
        return [each for each in words_of(drawing) if self(each) != each]

    def is_in(self, medium: Medium, drawing: Drawing) -> bool:
        """A painted figure shows no words to code, and math does not show those of a macro."""
        able, text = CAPABILITIES[medium.name], drawing.description
        if self.holders(drawing) or (able.is_painted and self(text) != text):
            return True
        return able.has_document and any(self._document_patch(text, drawing.facts))

    def near_misses(self, drawing: Drawing) -> list[str]:
        """Those that have its letters in another case, or inside a longer word."""
        rest = ((each, self(each).replace(self.new, "")) for each in words_of(drawing))
        return [f'"{each}"' for each, left in rest if self.old.casefold() in left.casefold()]

    def description(self, medium: Medium, drawing: Drawing) -> str:
        able = CAPABILITIES[medium.name]
        if able.is_painted:
            raise InputError(
                f'A raster figure\'s words are painted, so "{self.old}" cannot be replaced.',
                "Ask for it with figloom refine and an image model.",
            )
        text = drawing.description
        if able.plots_data:
            return medium.revise(text, [*self._script_patch(text, with_looks=True)])
        patch = [*self._document_patch(text, drawing.facts)]
        return medium.revise(text, patch) if patch else text

    def in_panels(self, medium: Medium, drawing: Drawing) -> str:
        """With edits of each panel whose own figure still says the old name."""
        if not CAPABILITIES[medium.name].has_document or not self.holders(drawing):
            return drawing.description
        from figloom.media.vector.panels import descriptions

        patch = []
        for name, (kind, text) in descriptions(drawing.description, medium.folder).items():
            inner = [
                each.model_copy(update={"id": each.id.removeprefix(f"{name}.")})
                for each in drawing.facts.elements
                if each.id.startswith(f"{name}.")
            ]
            if kind != "plot":
                edits = [*self._document_patch(text, Facts(elements=tuple(inner)))]
            elif any(self(each.label) != each.label for each in inner):
                edits = [*self._script_patch(text, with_looks=False)]
            else:
                continue
            patch += [{"in": name, **edit} for edit in edits]
        return medium.revise(drawing.description, patch) if patch else drawing.description

    def _script_patch(self, description: str, *, with_looks: bool) -> Iterator[Any]:
        """The code and the data keep the old name, so the plot is told to replace it each time."""
        from figloom.plotting.script import Script

        script = Script.parse(description)
        for key, values in script.overrides.items():
            if isinstance(label := values.get("label"), str) and self(label) != label:
                yield {"op": "set", "id": key, "values": {"label": self(label)}}
        own = script.settings.model_dump(exclude_none=True)
        settings: dict[str, Any] = {"renamed": [*own.get("renamed", ()), (self.old, self.new)]}
        if with_looks and (names := own.get("names")):
            staying = {name: look for name, look in names.items() if self(name) == name}
            settings["names"] = {self(name): look for name, look in names.items()} | staying
        yield json.loads(json.dumps({"op": "set", "id": FIGURE_ID, "values": settings}))

    def _document_patch(self, description: str, facts: Facts) -> Iterator[Any]:
        from figloom.diagram.spec.notation import parse_document
        from figloom.offline.commands.diagram.labels import RENAMER
        from figloom.offline.commands.grammar import EditState
        from figloom.offline.commands.names import Names

        state = EditState(description, Names(facts, {}, ()))
        yield from RENAMER.replacing(state, self.old, self.new).patch
        document = parse_document(description)
        classes = {k: v.label for k, v in document.classes.items() if self(v.label) != v.label}
        values = {
            "classes": {name: {"label": self(label)} for name, label in classes.items()},
            "macros": {k: self(body) for k, body in document.macros.items() if self(body) != body},
        }
        if any(values.values()):
            yield {"op": "set", "id": FIGURE_ID, "values": {k: v for k, v in values.items() if v}}

    def require_distinct(self, before: Facts, after: Facts) -> None:
        """Two series under one name would misstate the data."""
        first: dict[tuple[str, str | None, str], str] = {}
        for each in (e for e in after.elements if e.kind in ("series", "category") and e.label):
            was = before.by_id[each.id].label if each.id in before.by_id else each.label
            other = first.setdefault((each.kind, each.parent, name_key(each.label)), was)
            if name_key(other) != name_key(was):
                raise InputError(
                    f'"{other}" and "{was}" would both be called "{each.label}".',
                    "Rename the other one first.",
                )

    def followed(self, ledger: Ledger, after: Facts) -> Ledger:
        """Earlier requests, as they would have been put under the new name."""

        def follow(pin: Pin) -> Pin:
            moved: Pin = TypeAdapter(Pin).validate_python(self._within(pin.model_dump()))
            return pin if pin.holds(after) and not moved.holds(after) else moved

        def worded(request: Request) -> str:
            is_history = not request.is_standing or re.match(r"(?i)rename ", request.text)
            return request.text if is_history else self(request.text)

        return tuple(
            each.model_copy(update={"text": worded(each), "pins": tuple(map(follow, each.pins))})
            for each in ledger
        )

    def _within(self, data: Any, field: str = "") -> Any:
        """Ids stay as they are."""
        if isinstance(data, dict):
            holds_words = field in ("where", "labels")
            return {k: self._within(v, "value" if holds_words else k) for k, v in data.items()}
        if isinstance(data, list | tuple):
            return [self._within(each, field) for each in data]
        return self(data) if isinstance(data, str) and field == "value" else data

    def request(self, numbering: RequestNumbering, before: Facts, after: Drawing) -> Request:
        pins = [
            AttributePin(of=each.id, name=name, value=self.new, relation="contains")
            for each in before.elements
            for name in _PINNED
            if isinstance(was := each.attributes.get(name), str) and self(was) != was
        ]
        pins = [pin for pin in pins if pin.holds(after.facts)]
        asked = {"pins": tuple(pins), "elements": tuple({str(pin.of): None for pin in pins})}
        request = numbering.request(0, self.message, self.message)
        request = request.model_copy(update=asked | {"proof": Proof.PINS})
        if left := [f'"{each}"' for each in self.holders(after)]:
            return request.marked(
                Status.UNMET, f"a file that the figure includes still says {abridged(left, 3)}"
            )
        return request.marked(Status.MET)


def words_of(drawing: Drawing) -> list[str]:
    """What it shows, and the names of its parts, which an export may show."""
    found = [each.label for each in drawing.facts.elements]
    found += words_in(drawing.renders.get("svg", b""))
    return [*dict.fromkeys(filter(None, (" ".join(each.split()) for each in found)))]


def words_in(svg: bytes) -> list[str]:
    texts = _TEXT.findall(svg.decode(errors="replace"))
    return [unescape(re.sub(r"<[^>]*>|\n\s*", "", text)) for text in texts]
