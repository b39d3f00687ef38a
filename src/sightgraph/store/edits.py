"""Changes made one at a time rather than by a file: reviews, corrections, hidden places and erased users."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable
from typing import Protocol

from sightgraph.core.records import Attraction, Fact, Kind, Review, Triple
from sightgraph.graph.ontology import USER, spell
from sightgraph.store.identities import MAIN, among

EDITS = "sightgraph:edits"
"""The key of the sources that hold such rows. They outrank every file."""
HIDDEN = f"SELECT {MAIN.format('hidden.id')} FROM hidden"
"""SQL for the main ids of the hidden attractions."""


class Changed(Protocol):
    def __call__(self, *, only_reviews: bool = False) -> None: ...


class Edits:
    def __init__(self, connection: sqlite3.Connection, changed: Changed) -> None:
        self._db, self._changed = connection, changed

    def add_review(self, review: Review) -> None:
        source = self._source("reviews")
        self._db.execute("INSERT INTO reviews VALUES (NULL, ?, ?, ?, ?, ?, ?, NULL)", (source, *review[:-1]))
        self._db.execute("UPDATE sources SET rows = rows + 1 WHERE id = ?", (source,))
        self._changed(only_reviews=True)

    def delete_reviews(self, user: str, main: str | None) -> int:
        """From every source, of one attraction or of all, with the facts that were extracted from them."""
        where, values = among("attraction", None if main is None else [main])
        self._db.execute("PRAGMA secure_delete = ON")
        self._db.execute(f"DELETE FROM facts WHERE user = :user AND {where}", values | {"user": user})
        query = f"DELETE FROM reviews WHERE user = :user AND {where} RETURNING source"
        sources = self._db.execute(query, values | {"user": user}).fetchall()
        self._db.executemany("UPDATE sources SET rows = rows - 1 WHERE id = ?", sources)
        if sources:
            self._changed(only_reviews=True)
        return len(sources)

    def triples_naming(self, user: str) -> list[Triple]:
        """As they were imported, from every source."""
        query = "SELECT DISTINCT head, relation, tail FROM triples WHERE ? IN (head, tail) ORDER BY 1, 2, 3"
        return list(map(Triple._make, self._db.execute(query, (spell(USER, user),))))

    def facts_from(self, user: str) -> list[Fact]:
        """What was extracted from the user's comments."""
        query = f"""SELECT {MAIN.format("attraction")}, relation, value, sentence, confidence, origin, user, time
            FROM facts WHERE user = ? ORDER BY 1, 2, 3, 4"""
        return list(map(Fact._make, self._db.execute(query, (user,))))

    def erase_user(self, user: str) -> int:
        """The user's reviews, and the imported triples that name them."""
        count = self.delete_reviews(user, None)
        count += self._db.execute("DELETE FROM triples WHERE ? IN (head, tail)", (spell(USER, user),)).rowcount
        self._db.execute("INSERT OR REPLACE INTO erased VALUES (?, strftime('%s', 'now') + 1)", (_digest(user),))
        self._changed()
        return count

    def erased(self, users: Iterable[str]) -> dict[str, float]:
        """When each of these users was erased, if they were. Only a hash of their id is kept."""
        times = dict(self._db.execute("SELECT * FROM erased"))
        return {user: times[digest] for user in users if times and (digest := _digest(user)) in times}

    def save_attraction(self, attraction: Attraction) -> None:
        source, fields = self._source("attractions"), json.dumps(attraction.known(), ensure_ascii=False)
        self._db.execute("INSERT OR REPLACE INTO attractions VALUES (?, ?, ?)", (source, attraction.id, fields))
        count = "UPDATE sources SET rows = (SELECT count(*) FROM attractions WHERE source = ?1) WHERE id = ?1"
        self._db.execute(count, (source,))
        self._changed()

    def hidden(self) -> set[str]:
        return {main for (main,) in self._db.execute(HIDDEN)}

    def set_hidden(self, main: str, hidden: bool) -> None:
        where, values = among("id", [main])
        self._db.execute(f"DELETE FROM hidden WHERE {where}", values)
        self._db.executemany("INSERT INTO hidden VALUES (?)", [(main,)] * hidden)
        self._changed()

    def _source(self, kind: Kind) -> int | None:
        if row := self._db.execute("SELECT id FROM sources WHERE kind = ? AND key = ?", (kind, EDITS)).fetchone():
            return int(row[0])
        query = """INSERT INTO sources
            VALUES (NULL, ?, 'edits', ?, '', 0, strftime('%Y-%m-%dT%H:%M:%SZ', 'now'), '{}', NULL, 0)"""
        return self._db.execute(query, (kind, EDITS)).lastrowid


def _digest(user: str) -> str:
    return hashlib.sha256(user.encode()).hexdigest()
