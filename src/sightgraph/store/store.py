"""Reading and writing records. Every query of the database is here."""

import hashlib
import json
import sqlite3
import uuid
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sightgraph.core.records import Attraction, Kind, Record, Review, Triple

_INSERTS = {
    "attractions": "INSERT INTO attractions VALUES (?, ?, ?)",
    "reviews": "INSERT INTO reviews VALUES (?, ?, ?, ?, ?, ?, ?)",
    "triples": "INSERT INTO triples VALUES (?, ?, ?, ?)",
}
_IDENTITIES = {
    "attractions": "SELECT id FROM attractions WHERE source = ?",
    "reviews": "SELECT user, attraction, time FROM reviews WHERE source = ?",
    "triples": "SELECT head, relation, tail FROM triples WHERE source = ?",
}


class Source(NamedTuple):
    """One import of one file. Ids rise with time. `key` is the file's path, or the name the user gave."""

    id: int
    kind: Kind
    name: str
    key: str | None
    digest: str
    rows: int


class Batch:
    """One file's records, in the form in which they are stored."""

    def __init__(self, kind: Kind, name: str, key: str | None, records: Sequence[Record]) -> None:
        self.kind, self.name, self.key = kind, name, key
        self.rows = [_row(record) for record in records]
        self.digest = hashlib.sha256(json.dumps(self.rows).encode()).hexdigest()

    def identities(self) -> set[tuple[Any, ...]]:
        """What makes each row the same row in another version of the file."""
        columns = {"attractions": (0,), "reviews": (0, 1, 3), "triples": (0, 1, 2)}[self.kind]
        return {tuple(row[column] for column in columns) for row in self.rows}


def _row(record: Record) -> tuple[Any, ...]:
    if isinstance(record, Attraction):
        return record.id, json.dumps(record.known(), ensure_ascii=False)
    if isinstance(record, Review):
        return *record[:-1], json.dumps(record.extra, ensure_ascii=False) if record.extra else None
    return record


class Store:
    """The records of a project, within one transaction."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def revision(self) -> str:
        """A token that changes whenever the data does."""
        row = self._db.execute("SELECT value FROM meta WHERE key = 'revision'").fetchone()
        return str(row[0]) if row else ""

    def sources(self) -> list[Source]:
        return list(map(Source._make, self._db.execute("SELECT * FROM sources ORDER BY id")))

    def identities(self, source: Source) -> set[tuple[Any, ...]]:
        return set(self._db.execute(_IDENTITIES[source.kind], (source.id,)))

    def add(self, batch: Batch) -> None:
        source = self._db.execute(
            "INSERT INTO sources VALUES (NULL, ?, ?, ?, ?, ?)",
            (batch.kind, batch.name, batch.key, batch.digest, len(batch.rows)),
        ).lastrowid
        self._db.executemany(_INSERTS[batch.kind], ((source, *row) for row in batch.rows))
        self._db.execute("INSERT OR IGNORE INTO ids_ever_used SELECT id FROM attractions WHERE source = ?", (source,))
        self._changed()

    def remove(self, source: Source) -> None:
        self._db.execute("DELETE FROM sources WHERE id = ?", (source.id,))
        self._changed()

    def attractions(self, only_id: str | None = None) -> Iterator[tuple[str, Attraction]]:
        """What each source says of each attraction, with the source's name: by id, then oldest first."""
        where, values = ("", ()) if only_id is None else ("WHERE a.id = ?", (only_id,))
        query = f"SELECT name, fields FROM attractions a JOIN sources s ON s.id = source {where} ORDER BY a.id, source"
        for name, encoded in self._db.execute(query, values):
            fields: dict[str, Any] = {
                key: tuple(value) if isinstance(value, list) else value for key, value in json.loads(encoded).items()
            }
            yield name, Attraction(**fields)

    def reviews(self, *, with_text: bool) -> Iterator[Review]:
        """Reviews in the order of import. Those of a removed attraction wait, unseen, for its return."""
        text = "comment, extra" if with_text else "NULL, NULL"
        query = f"""SELECT user, attraction, rating, time, {text} FROM reviews
            WHERE attraction IN (SELECT id FROM attractions) ORDER BY source, rowid"""
        for user, attraction, rating, time, comment, extra in self._db.execute(query):
            yield Review(user, attraction, rating, time, comment, json.loads(extra) if extra else None)

    def triples(self) -> list[Triple]:
        """Imported triples, sorted, without those of a removed attraction."""
        query = """WITH gone AS (SELECT id FROM ids_ever_used EXCEPT SELECT id FROM attractions)
            SELECT DISTINCT head, relation, tail FROM triples
            WHERE head NOT IN gone AND tail NOT IN gone ORDER BY 1, 2, 3"""
        return list(map(Triple._make, self._db.execute(query)))

    def reviews_set_aside(self) -> int:
        query = "SELECT count(*) FROM reviews WHERE attraction NOT IN (SELECT id FROM attractions)"
        return int(self._db.execute(query).fetchone()[0])

    def _changed(self) -> None:
        self._db.execute("INSERT OR REPLACE INTO meta VALUES ('revision', ?)", (uuid.uuid4().hex,))
