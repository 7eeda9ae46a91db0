"""A figure folder, as the page shows it."""

import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from figloom.agents.grounding import ungrounded
from figloom.core.colors import HUES
from figloom.core.errors import InputError
from figloom.core.facts import FIGURE_ID, Facts, Problem
from figloom.core.stops import Stop
from figloom.ledger.requests import Request, Status
from figloom.media.capabilities import CAPABILITIES, Capabilities
from figloom.media.formats import exports_of
from figloom.project import Conversation, Turn
from figloom.project.exports.latex import latex
from figloom.project.store.folder import Folder
from figloom.project.store.revision import Entry, Origin, Revision, digest_of
from figloom.studio.failures import for_the_page
from figloom.studio.naming import as_seen, problem_as_seen, reason_as_seen
from figloom.studio.parts import Part, parts_of
from figloom.style.theme import THEME_NAMES, load_theme
from figloom.style.venues import print_width

EXCHANGES_AT_ONCE = 8


@dataclass(frozen=True)
class FormatView:
    suffix: str
    title: str
    use: str


@dataclass(frozen=True)
class RequestView:
    id: str
    text: str
    status: Status
    reason: str
    exceptions: tuple[str, ...]
    elements: tuple[str, ...]
    pins: list[str]


@dataclass(frozen=True)
class Exchange:
    """A message, and the account of what came of it."""

    revision: int
    message: str
    origin: Origin
    stop: Stop
    usage: str
    changes: tuple[str, ...] = ()
    missed: tuple[Request, ...] = ()
    superseded: tuple[Request, ...] = ()
    lost: tuple[Request, ...] = ()
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Version:
    id: int
    parent: int | None
    before: int | None
    """Where undo leads."""
    message: str
    fingerprint: str


@dataclass(frozen=True)
class FigureView:
    identity: str
    """Tells this figure from another that had its name."""
    can: Capabilities
    caption: str
    current: int
    width: float
    """In points, as printed."""
    page_width: float
    column_width: float
    parts: list[Part]
    palette: dict[str, str]
    """Empty for a greyscale theme."""
    problems: list[Problem]
    requests: list[RequestView]
    lineage: list[int]
    exchanges: list[Exchange]
    """Of the last versions of the lineage."""
    versions: list[Version]
    formats: list[FormatView]
    latex: str


@dataclass(frozen=True)
class _History:
    current: int
    entries: list[Entry]
    fingerprints: dict[int, str | None]

    def lineage(self, revision: int) -> list[Entry]:
        line = [self.entries[revision]]
        while (parent := line[-1].parent) is not None:
            line.append(self.entries[parent])
        return line[::-1]


@dataclass
class Viewer:
    """Revisions never change, so each is read and explained once."""

    folder: Path
    _exchanges: dict[tuple[Entry, str | None], Exchange] = field(default_factory=dict)
    _state: object = None
    _last: FigureView | None = None

    def view(self) -> FigureView | None:
        tree = Folder(self.folder).tree
        if (head := tree.head()) is None:
            return None
        history = _History(head.current, tree.entries(), tree.fingerprints())
        # All of it, since a figure may have been deleted and another made in its place.
        if (state := (head.brief, history)) != self._state:
            self._last, self._state = self._read(Conversation.open(self.folder), history), state
        return self._last

    def exchanges(self, until: int) -> list[Exchange]:
        talk, tree = Conversation.open(self.folder), Folder(self.folder).tree
        last = as_seen(talk.revision(until))
        return self._explained(talk, _History(until, tree.entries(), tree.fingerprints()), last)

    def _explained(self, talk: Conversation, history: _History, last: Revision) -> list[Exchange]:
        """The last few of its lineage. Explaining one means reading two ledgers."""
        read = cache(lambda number: last if number == last.id else as_seen(talk.revision(number)))
        shown = history.lineage(last.id)[-EXCHANGES_AT_ONCE:]
        keys = [(entry, history.fingerprints[entry.id]) for entry in shown]
        for entry, key in zip(shown, keys, strict=True):
            if key not in self._exchanges:
                was = None if entry.parent is None else read(entry.parent)
                self._exchanges[key] = _exchange(talk, was, read(entry.id))
        return [self._exchanges[key] for key in keys]

    def _read(self, talk: Conversation, history: _History) -> FigureView:
        # The one that was current when the history was read: a later turn is the next view's.
        current = as_seen(talk.revision(history.current))
        brief, can = talk.brief, CAPABILITIES[talk.medium]
        lineage, entries = history.lineage(current.id), history.entries
        fingerprints = {number: each or "" for number, each in history.fingerprints.items()}
        facts, problems = current.drawing.facts, list(current.drawing.problems)
        if can.has_document:
            problems += ungrounded(
                facts, brief, [entry.message for entry in lineage], current.ledger
            )
        first = Folder(self.folder).subject.brief.model_dump_json() + fingerprints[0]
        texts = {each.id: each.text for each in current.ledger}
        whole = facts.by_id.get(FIGURE_ID)
        settings = whole.attributes if whole else {}
        venue = str(settings.get("venue") or brief.venue or "")
        palette = _palette(str(settings.get("theme")), self.folder)
        return FigureView(
            identity=digest_of(first.encode())[:16],
            can=can,
            caption=brief.intent,
            current=current.id,
            width=whole.box.width if whole and whole.box else print_width(venue, brief.width),
            page_width=print_width(venue, "page"),
            column_width=print_width(venue, "column"),
            parts=parts_of(current.drawing, palette, can),
            palette=palette,
            problems=[problem_as_seen(each, facts) for each in problems],
            requests=[_request_view(request, facts, texts) for request in current.ledger],
            lineage=[entry.id for entry in lineage],
            exchanges=self._explained(talk, history, current),
            versions=[
                Version(e.id, e.parent, e.before, _message(e), fingerprints[e.id]) for e in entries
            ],
            formats=[FormatView(f.suffixes[0], f.title, f.use) for f in exports_of(talk.medium)],
            latex=latex(self.folder, talk.medium, brief, facts),
        )


def _exchange(talk: Conversation, was: Revision | None, now: Revision) -> Exchange:
    turn = Turn(now.id, notes=now.drawing.notes)
    if was:
        turn = talk.account(was, now)
    return Exchange(
        revision=now.id,
        message=_message(now),
        origin=now.origin,
        stop=now.stop,
        usage=str(now.usage) if now.usage.calls else "",
        changes=_without_side_effects(turn.changes),
        missed=tuple(each for each in turn.requests if each.status is not Status.MET),
        superseded=turn.superseded,
        lost=turn.lost,
        notes=tuple(map(for_the_page, turn.notes)),
    )


def _message(entry: Entry) -> str:
    return (
        re.sub(r"^Drop r\d+", "Drop", entry.message)
        if entry.origin is Origin.DROP
        else entry.message
    )


def _without_side_effects(changes: tuple[str, ...]) -> tuple[str, ...]:
    """Beside the picture, there is no need to list what only made room."""
    vague = ("moved or resized", "edited the drawing")
    return tuple(each for each in changes if not each.startswith(vague)) or changes


def _palette(theme_name: str, folder: Path) -> dict[str, str]:
    try:
        theme = load_theme(theme_name if theme_name in THEME_NAMES else "theme.json", folder)
    except InputError:
        theme = load_theme(None, folder)
    return {} if theme.greyscale else {hue: theme.color(hue) for hue in HUES}


def _request_view(request: Request, facts: Facts, texts: dict[str, str]) -> RequestView:
    return RequestView(
        id=request.id,
        text=request.text,
        status=request.status,
        reason=reason_as_seen(request, texts),
        exceptions=request.exceptions,
        elements=request.elements,
        pins=[pin.in_words(facts) for pin in request.pins if request.is_guarded],
    )
