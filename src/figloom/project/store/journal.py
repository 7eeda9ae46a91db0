"""Model calls, kept in SQLite."""

import json
from pathlib import Path
from sqlite3 import Connection

from figloom.core.frozen import frozen
from figloom.core.journal import Call
from figloom.core.usage import Usage
from figloom.project.store.database import packed, transaction, unpacked


@frozen
class StoredJournal:
    """A call can be recalled until a revision lands, which takes it as its own."""

    path: Path

    def recall(self, key: str) -> Call | None:
        with transaction(self.path) as database:
            row = database.execute(
                "SELECT agent, model, request, reply, usage FROM calls"
                " WHERE key = ? AND revision IS NULL AND NOT useless ORDER BY id DESC",
                (key,),
            ).fetchone()
            if row is None:
                return None
            agent, model, request, reply, usage = row
            request = _whole(request, _first_lines(database, agent))
        return Call(key, agent, model, request, reply, Usage.model_validate_json(usage))

    def record(self, call: Call) -> None:
        usage = call.usage.model_dump_json()
        with transaction(self.path) as database:
            first = _first_lines(database, call.agent)
        request = _abridged(call.request, first) if first else call.request
        with transaction(self.path) as database:
            database.execute(
                "INSERT INTO calls (key, agent, model, request, reply, usage) VALUES (?,?,?,?,?,?)",
                (call.key, call.agent, call.model, request, call.reply, usage),
            )

    def forget(self, key: str) -> None:
        with transaction(self.path) as database:
            database.execute("UPDATE calls SET useless = 1 WHERE key = ?", (key,))

    def is_empty(self) -> bool:
        with transaction(self.path) as database:
            return database.execute("SELECT 1 FROM calls").fetchone() is None

    def models_of(self, revision: int) -> list[str]:
        with transaction(self.path) as database:
            rows = database.execute(
                "SELECT DISTINCT model FROM calls WHERE revision = ?", (revision,)
            )
            return [model for (model,) in rows]


def _first_lines(database: Connection, agent: str) -> list[str]:
    query = "SELECT request FROM calls WHERE agent = ? ORDER BY id LIMIT 1"
    row = database.execute(query, (agent,)).fetchone()
    return _whole(row[0], []).split("\n") if row else []


def _abridged(request: str, first: list[str]) -> bytes:
    """Most of a prompt repeats the agent's first, so those lines are given by their number."""
    numbers = {line: number for number, line in enumerate(first)}
    return packed(json.dumps([numbers.get(line, line) for line in request.split("\n")]))


def _whole(stored: str | bytes, first: list[str]) -> str:
    if isinstance(stored, str):
        return stored
    lines = json.loads(unpacked(stored))
    return "\n".join(first[each] if isinstance(each, int) else each for each in lines)


def open_journal(path: Path) -> StoredJournal:
    """A journal that belongs to no figure."""
    path.parent.mkdir(parents=True, exist_ok=True)
    return StoredJournal(path)
