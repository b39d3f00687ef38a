"""Reading and writing records. Every query of the database is here."""

import hashlib
import json
import sqlite3
import uuid
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from sightgraph.core.records import PLACE_FIELDS, Attraction, Kind, Record, Review, Triple

_COLUMNS = {
    "attractions": "fields",
    "reviews": "user, attraction, rating, time, comment, extra",
    "triples": "head, relation, tail",
}
_INSERTS = {
    "attractions": "INSERT INTO attractions VALUES (?, ?, ?)",
    "reviews": "INSERT INTO reviews VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
    # An end keeps its attraction while that is absent.
    "triples": """INSERT INTO triples VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (source, head, relation, tail) DO UPDATE
        SET head_id = coalesce(excluded.head_id, head_id), tail_id = coalesce(excluded.tail_id, tail_id)""",
}
_IN_USE = "JOIN sources s ON s.id = source AND NOT s.retired"
# Rows that were split off a source rank just below it.
_PRECEDENCE = "coalesce(s.origin, s.id), s.origin IS NULL, s.id"
_PRESENT = f"SELECT a.id FROM attractions a {_IN_USE}"
_REFERRED = """SELECT attraction FROM reviews UNION SELECT head_id FROM triples WHERE head_id NOT NULL
    UNION SELECT tail_id FROM triples WHERE tail_id NOT NULL"""


class Source(NamedTuple):
    """The rows of one file. Where two sources differ, the one that was first imported later wins.

    `key` is the file's path from the project folder, or the name the user gave. `imported` (UTC) and
    `options` (JSON) are those of its last version. Rows that a newer version left out are a source of
    their own, split off the source `origin`; while `retired`, they are no part of the data.
    """

    id: int
    kind: Kind
    name: str
    key: str | None
    digest: str
    rows: int
    imported: str
    options: str
    origin: int | None
    retired: bool


@dataclass(frozen=True)
class Batch:
    """One file's records. `links` gives the attraction's id for each end of a triple that is an attraction."""

    kind: Kind
    name: str
    key: str | None
    options: str
    records: Sequence[Record]
    links: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def rows(self) -> list[tuple[Any, ...]]:
        return list(map(self._row, self.records))

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.rows).encode()).hexdigest()

    def _row(self, record: Record) -> tuple[Any, ...]:
        if isinstance(record, Attraction):
            return record.id, json.dumps(record.known(), ensure_ascii=False)
        if isinstance(record, Review):
            return *record[:-1], json.dumps(record.extra, ensure_ascii=False) if record.extra else None
        return *record, self.links.get(record.head), self.links.get(record.tail)


class Store:
    """The records of a project, within one transaction."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def revision(self) -> str:
        """A token that changes whenever the data does."""
        row = self._db.execute("SELECT value FROM meta WHERE key = 'revision'").fetchone()
        return str(row[0]) if row else ""

    def sources(self) -> list[Source]:
        """Every source, retired or not, in rising precedence."""
        rows = self._db.execute(f"SELECT * FROM sources s ORDER BY {_PRECEDENCE}")
        return [Source._make((*row, bool(retired))) for *row, retired in rows]

    def records(self, source: Source) -> dict[int, Record]:
        """A source's records, by the numbers that `split_off` takes."""
        make: Any = {"attractions": _attraction, "reviews": _review, "triples": Triple}[source.kind]
        query = f"SELECT rowid, {_COLUMNS[source.kind]} FROM {source.kind} WHERE source = ? ORDER BY rowid"
        return {number: make(*row) for number, *row in self._db.execute(query, (source.id,))}

    def attractions(self, only_id: str | None = None) -> Iterator[tuple[str, Attraction]]:
        """What each source says of each attraction, with the source's name: by id, then in rising precedence."""
        where, values = ("", ()) if only_id is None else ("WHERE a.id = ?", (only_id,))
        query = f"SELECT name, fields FROM attractions a {_IN_USE} {where} ORDER BY a.id, {_PRECEDENCE}"
        for name, fields in self._db.execute(query, values):
            yield name, _attraction(fields)

    def reviews(self, *, with_text: bool) -> Iterator[Review]:
        """Reviews in rising precedence. Those of a removed attraction wait, unseen, for its return."""
        text = "comment, extra" if with_text else "NULL, NULL"
        query = f"""SELECT user, attraction, rating, time, {text} FROM reviews r {_IN_USE}
            WHERE attraction IN ({_PRESENT}) ORDER BY {_PRECEDENCE}, r.id"""
        return (_review(*row) for row in self._db.execute(query))

    def triples(self) -> list[Triple]:
        """Imported triples, sorted, without those of a removed attraction."""
        query = f"""SELECT DISTINCT coalesce(head_id, head), relation, coalesce(tail_id, tail) FROM triples {_IN_USE}
            WHERE (head_id IS NULL OR head_id IN ({_PRESENT})) AND (tail_id IS NULL OR tail_id IN ({_PRESENT}))
            ORDER BY 1, 2, 3"""
        return list(map(Triple._make, self._db.execute(query)))

    def reviews_set_aside(self) -> int:
        query = f"SELECT count(*) FROM reviews {_IN_USE} WHERE attraction NOT IN ({_PRESENT})"
        return int(self._db.execute(query).fetchone()[0])

    def referred_ids(self) -> set[str]:
        """The attractions that any stored review or triple is about."""
        return {row[0] for row in self._db.execute(_REFERRED)}

    def awaited(self) -> list[Attraction]:
        """The names and places of the absent attractions among `referred_ids`."""
        return [_attraction(fields) for (fields,) in self._db.execute("SELECT fields FROM awaited")]

    def save(self, batch: Batch, in_place_of: Source | None = None) -> None:
        """Store a new source, or a new version of one whose dropped rows have been split off."""
        values = in_place_of and in_place_of.id, batch.kind, batch.name, batch.key, batch.digest, len(batch.rows)
        query = """INSERT INTO sources VALUES (?, ?, ?, ?, ?, ?, strftime('%Y-%m-%dT%H:%M:%SZ', 'now'), ?, NULL, 0)
            ON CONFLICT (id) DO UPDATE SET (name, digest, rows, imported, options) =
            (excluded.name, excluded.digest, excluded.rows, excluded.imported, excluded.options)"""
        added = self._db.execute(query, (*values, batch.options)).lastrowid
        source = in_place_of.id if in_place_of else added
        if batch.kind != "triples":
            self._db.execute(f"DELETE FROM {batch.kind} WHERE source = ?", (source,))
        self._db.executemany(_INSERTS[batch.kind], ((source, *row) for row in batch.rows))
        self._changed()

    def split_off(self, source: Source, numbers: Sequence[int], *, retired: bool) -> int | None:
        """Move some of a source's `records` to a new source, and give its id."""
        self._await(source)
        query = """INSERT INTO sources
            SELECT NULL, kind, name, key, '', ?, imported, options, coalesce(origin, id), ? FROM sources WHERE id = ?"""
        part = self._db.execute(query, (len(numbers), retired, source.id)).lastrowid
        self._db.executemany(f"UPDATE {source.kind} SET source = ? WHERE rowid = ?", ((part, at) for at in numbers))
        self._changed()
        return part

    def restore(self, source: Source) -> None:
        self._db.execute("UPDATE sources SET retired = 0 WHERE id = ?", (source.id,))
        self._changed()

    def remove(self, source: Source) -> None:
        self._await(source)
        self._db.execute("DELETE FROM sources WHERE id = ?", (source.id,))
        self._changed()

    def _await(self, source: Source) -> None:
        """Note what the ids of a source mean before it loses rows. `_changed` forgets those that stay."""
        query = f"SELECT id, fields FROM attractions WHERE source = ? AND id IN ({_REFERRED})"
        for attraction_id, fields in [] if source.retired else self._db.execute(query, (source.id,)).fetchall():
            kept = {name: value for name, value in json.loads(fields).items() if name in ("id", "names", *PLACE_FIELDS)}
            self._db.execute("INSERT OR REPLACE INTO awaited VALUES (?, ?)", (attraction_id, json.dumps(kept)))

    def _changed(self) -> None:
        self._db.execute(f"DELETE FROM awaited WHERE id IN ({_PRESENT}) OR id NOT IN ({_REFERRED})")
        self._db.execute("INSERT OR REPLACE INTO meta VALUES ('revision', ?)", (uuid.uuid4().hex,))


def _attraction(encoded: str) -> Attraction:
    fields: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value for name, value in json.loads(encoded).items()
    }
    return Attraction(**fields)


def _review(
    user: str, attraction: str, rating: float | None, time: str | None, comment: str | None, extra: str | None
) -> Review:
    return Review(user, attraction, rating, time, comment, json.loads(extra) if extra else None)
