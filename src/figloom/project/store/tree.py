"""The revision tree."""

import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from figloom.core.brief import Brief, MediumName
from figloom.core.drawing import Drawing
from figloom.core.errors import InputError
from figloom.core.facts import Facts, Problem
from figloom.core.frozen import frozen
from figloom.core.values import Value
from figloom.ledger.requests import Ledger, RequestNumbering
from figloom.media.capabilities import CAPABILITIES
from figloom.project.store.database import packed, transaction, unpacked
from figloom.project.store.revision import Entry, Revision, digest_of
from figloom.project.store.written import Record, put_records

CACHED_BYTES = 4_000_000
"""Of renders that can be drawn again. The current revision's come on top."""


class Head(Value):
    medium: MediumName
    brief: Brief
    current: int
    published: int | None
    """The revision whose files lie in the folder."""


class _StoredDrawing(Value):
    description: str
    facts: Facts
    problems: tuple[Problem, ...]
    notes: tuple[str, ...]
    placement: str = ""
    inputs: dict[str, str] = {}


class _StoredLedger(Value):
    requests: Ledger


@frozen
class Tree:
    path: Path

    def head(self) -> Head | None:
        """None until the draft has landed."""
        if not self.path.is_file():
            return None
        with transaction(self.path) as database:
            row = database.execute(
                "SELECT medium, brief, current, published FROM figure"
            ).fetchone()
        if row is None:
            return None
        medium, brief, current, published = row
        return Head(
            medium=medium,
            brief=Brief.model_validate_json(brief),
            current=current,
            published=published,
        )

    def entries(self) -> list[Entry]:
        with transaction(self.path) as database:
            rows = database.execute("SELECT record FROM revisions ORDER BY id")
            return [Entry.model_validate_json(record) for (record,) in rows]

    def lineage(self, revision: int) -> list[Entry]:
        """From the draft to this revision."""
        entries = {entry.id: entry for entry in self.entries()}
        line = [entries[revision]]
        while (parent := line[-1].parent) is not None:
            line.append(entries[parent])
        return line[::-1]

    def revision(self, revision: int) -> Revision:
        with transaction(self.path) as database:
            (last,) = database.execute("SELECT max(id) FROM revisions").fetchone()
            if not 0 <= revision <= last:
                raise InputError(f"There is no version {revision}.", f"They run from 0 to {last}.")
            record, drawn, ledger, fingerprint = database.execute(
                "SELECT record, drawing, ledger, fingerprint FROM revisions WHERE id = ?",
                (revision,),
            ).fetchone()
            drawing, inputs = _drawing_of(drawn)
            return Revision(
                **dict(Entry.model_validate_json(record)),
                drawing=replace(drawing, renders=_renders(database, revision)),
                ledger=_ledger_of(ledger),
                inputs=inputs,
                fingerprint=fingerprint or "",
            )

    def renders(self, revision: int) -> dict[str, bytes]:
        """By suffix. Empty if they have left the cache."""
        with transaction(self.path) as database:
            return _renders(database, revision)

    def drawings(self, revisions: Iterable[int]) -> list[Drawing]:
        """Without their renders."""
        with transaction(self.path) as database:
            stored = dict(database.execute("SELECT id, drawing FROM revisions"))
            return [_drawing_of(stored[each])[0] for each in revisions]

    def fingerprints(self) -> dict[int, str | None]:
        """None for a revision of format 1 that has not been given its inputs yet."""
        with transaction(self.path) as database:
            return dict(database.execute("SELECT id, fingerprint FROM revisions ORDER BY id"))

    def find(self, fingerprint: str) -> int | None:
        """The newest revision with this picture."""
        with transaction(self.path) as database:
            query = "SELECT max(id) FROM revisions WHERE fingerprint = ?"
            found: int | None = database.execute(query, (fingerprint,)).fetchone()[0]
        return found

    def input(self, digest: str) -> bytes | None:
        with transaction(self.path) as database:
            row = database.execute("SELECT data FROM inputs WHERE digest = ?", (digest,)).fetchone()
        return row and bytes(row[0])

    def lacking(self, digests: Iterable[str]) -> set[str]:
        """Those of these inputs that are not stored."""
        with transaction(self.path) as database:
            return set(digests) - {row[0] for row in database.execute("SELECT digest FROM inputs")}

    def numbering(self) -> RequestNumbering:
        """The numbers that the next revision and its requests will take."""
        with transaction(self.path) as database:
            turn, made = database.execute(
                "SELECT (SELECT max(id) + 1 FROM revisions), requests_made FROM figure"
            ).fetchone()
        return RequestNumbering(turn=turn, first_request=made + 1)

    def plant(
        self,
        medium: MediumName,
        brief: Brief,
        drafts: Sequence[Revision],
        inputs: Mapping[str, bytes],
        taken: Sequence[Record] = (),
    ) -> None:
        with transaction(self.path) as database:
            put_records(database, [each.name for each in taken], taken)
            database.execute(
                "INSERT INTO figure VALUES (?, ?, 0, NULL, 0)", (medium, brief.model_dump_json())
            )
            _land(database, drafts, inputs)

    def grow(
        self, revisions: Sequence[Revision], inputs: Mapping[str, bytes], taken: Sequence[Record]
    ) -> None:
        """Add revisions and their new inputs by digest, all or none. The first becomes current."""
        with transaction(self.path) as database:
            put_records(database, [each.name for each in taken], taken)
            _land(database, revisions, inputs)

    def complete(self, revisions: Sequence[Revision], inputs: Mapping[str, bytes]) -> None:
        """Give the revisions of format 1 their inputs and fingerprints."""
        with transaction(self.path) as database:
            database.executemany("INSERT OR IGNORE INTO inputs VALUES (?, ?)", inputs.items())
            database.executemany(
                "UPDATE revisions SET drawing = ?, fingerprint = ? WHERE id = ?",
                [(_stored_drawing(each), each.fingerprint, each.id) for each in revisions],
            )
            database.execute("UPDATE figure SET published = NULL")

    def set_current(self, revision: Revision) -> None:
        with transaction(self.path) as database:
            database.execute("UPDATE figure SET current = ?", (revision.id,))
            _cache(database, revision)
            _evict(database)

    def set_published(self, revision: int) -> None:
        with transaction(self.path) as database:
            database.execute("UPDATE figure SET published = ?", (revision,))


def _renders(database: sqlite3.Connection, revision: int) -> dict[str, bytes]:
    query = "SELECT suffix, data FROM renders JOIN blobs USING (digest) WHERE revision = ?"
    return dict(database.execute(query, (revision,)))


@lru_cache(maxsize=512)  # Each turn with a model looks back over all those before it.
def _drawing_of(stored: str | bytes) -> tuple[Drawing, dict[str, str]]:
    fields = dict(_StoredDrawing.model_validate_json(unpacked(stored)))
    inputs = fields.pop("inputs")
    return Drawing(**fields), inputs


@lru_cache(maxsize=2)  # A turn reads the revision before it and its own several times.
def _ledger_of(stored: str | bytes) -> Ledger:
    return _StoredLedger.model_validate_json(unpacked(stored)).requests


def _land(
    database: sqlite3.Connection, revisions: Sequence[Revision], inputs: Mapping[str, bytes]
) -> None:
    database.executemany("INSERT OR IGNORE INTO inputs VALUES (?, ?)", inputs.items())
    for revision in revisions:
        _insert(database, revision)
    current = revisions[0]
    made = max((each.number for revision in revisions for each in revision.ledger), default=0)
    database.execute(
        "UPDATE figure SET current = ?, requests_made = max(requests_made, ?)", (current.id, made)
    )
    database.execute("DELETE FROM messages WHERE text = ?", (current.message,))
    if current.usage.calls:
        database.execute("UPDATE calls SET revision = ? WHERE revision IS NULL", (current.id,))
    _evict(database)


def _insert(database: sqlite3.Connection, revision: Revision) -> None:
    database.execute(
        "INSERT INTO revisions VALUES (?, ?, ?, ?, ?)",
        (
            revision.id,
            revision.model_dump_json(include=set(Entry.model_fields)),
            _stored_drawing(revision),
            packed(_StoredLedger(requests=revision.ledger).model_dump_json()),
            revision.fingerprint,
        ),
    )
    _cache(database, revision)


def _stored_drawing(revision: Revision) -> bytes:
    drawing = revision.drawing
    stored = _StoredDrawing(
        description=drawing.description,
        facts=drawing.facts,
        problems=drawing.problems,
        notes=drawing.notes,
        placement=drawing.placement,
        inputs=revision.inputs,
    )
    return packed(stored.model_dump_json())


def _cache(database: sqlite3.Connection, revision: Revision) -> None:
    """Renders are kept for good if they cannot be made again: painted ones, and format 1's."""
    is_painted = CAPABILITIES[
        database.execute("SELECT medium FROM figure").fetchone()[0]
    ].is_painted
    for suffix, data in revision.drawing.renders.items():
        digest = digest_of(data)
        database.execute("INSERT OR IGNORE INTO blobs VALUES (?, ?)", (digest, data))
        database.execute(
            "INSERT OR REPLACE INTO renders"
            " SELECT ?, ?, ?3, ? OR EXISTS (SELECT 1 FROM renders WHERE digest = ?3 AND kept)",
            (revision.id, suffix, digest, is_painted),
        )


def _evict(database: sqlite3.Connection) -> None:
    newest_first = database.execute(
        "SELECT revision, sum(length(data)) FROM renders JOIN blobs USING (digest)"
        " WHERE NOT kept AND revision != (SELECT current FROM figure)"
        " GROUP BY revision ORDER BY max(renders.rowid) DESC"
    ).fetchall()
    room = CACHED_BYTES
    for revision, size in newest_first:
        if (room := room - size) < 0:
            database.execute("DELETE FROM renders WHERE revision = ?", (revision,))
    database.execute("DELETE FROM blobs WHERE digest NOT IN (SELECT digest FROM renders)")
