"""Reading and writing records and their sources."""

import hashlib
import json
import sqlite3
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from pydantic_core import from_json

from sightgraph.core.errors import Problem
from sightgraph.core.records import (
    ANONYMOUS,
    BLANK,
    LIST_FIELDS,
    PLACE_FIELDS,
    Attraction,
    Event,
    Kind,
    Record,
    Review,
    Triple,
)
from sightgraph.store.changes import MOST_IDS, Changes, Ids, Subject
from sightgraph.store.edits import EDITS, HIDDEN, Edits
from sightgraph.store.events import Events
from sightgraph.store.experiments import Experiments
from sightgraph.store.facts import Facts
from sightgraph.store.history import History
from sightgraph.store.identities import MAIN, Identities, Mains, among
from sightgraph.store.matches import Matches
from sightgraph.store.rules import Rules

_COLUMNS = {
    "attractions": "fields",
    "reviews": "user, attraction, rating, time, comment, extra",
    "triples": "head, relation, tail",
}
_STORED = {
    "attractions": ("id", "fields"),
    "reviews": ("user", "attraction", "rating", "time", "comment", "extra"),
    "triples": ("head", "relation", "tail", "head_id", "tail_id"),
}
_INSERTS = {
    "attractions": "INSERT INTO attractions VALUES (?, ?, ?)",
    "reviews": "INSERT INTO reviews VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
    # An end keeps its attraction while that is absent.
    "triples": """INSERT INTO triples VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (source, head, relation, tail) DO UPDATE
        SET head_id = coalesce(excluded.head_id, head_id), tail_id = coalesce(excluded.tail_id, tail_id)""",
}
_COPY = 2
"""In place of `retired`, it marks the copy of a source's last version."""
_IN_USE = "JOIN sources s ON s.id = source AND NOT s.retired"
# Rows that were split off a source rank just below it.
_PRECEDENCE = f"s.key IS '{EDITS}', coalesce(s.origin, s.id), s.origin IS NULL, s.id"
_PRESENT = f"SELECT a.id FROM attractions a {_IN_USE}"
_KNOWN = f"{_PRESENT} UNION SELECT id FROM fused WHERE main IN ({_PRESENT})"
_SHOWN = f"{{0}} IN ({_KNOWN}) AND {MAIN} NOT IN ({HIDDEN})"
_REFERRED = """SELECT attraction FROM reviews UNION SELECT attraction FROM events
    UNION SELECT head_id FROM triples WHERE head_id NOT NULL
    UNION SELECT tail_id FROM triples WHERE tail_id NOT NULL UNION SELECT id FROM fused UNION SELECT main FROM fused
    UNION SELECT first FROM decisions UNION SELECT second FROM decisions UNION SELECT id FROM hidden"""


_LIST_FIELDS = frozenset(LIST_FIELDS)
_encoded = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
_options: Callable[[str], dict[str, str]] = lru_cache(maxsize=256)(json.loads)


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

    @property
    def is_edits(self) -> bool:
        return self.key == EDITS

    @property
    def id_prefix(self) -> str:
        return _options(self.options).get("id_prefix", "")

    @property
    def user_prefix(self) -> str:
        return _options(self.options).get("user_prefix", "")

    @property
    def has_same_users(self) -> bool:
        return bool(_options(self.options).get("same_users"))

    @property
    def is_public(self) -> bool:
        """Whether it was imported with all its columns published."""
        return bool(_options(self.options).get("publish_all"))

    @property
    def chosen_fields(self) -> Collection[str]:
        """Those for which the import was told a column, or told that there is none."""
        return _options(self.options).get("columns", ())

    @property
    def state(self) -> str:
        return "retired" if self.retired else "kept" if self.origin else "current"

    @property
    def attribution(self) -> str | None:
        return _options(self.options).get("attribution")

    @property
    def credit(self) -> str | None:
        """The attribution and the licence, if the import was given them."""
        attribution, licence = map(_options(self.options).get, ("attribution", "licence"))
        return f"{attribution} ({licence})" if attribution and licence else attribution or licence

    @property
    def file(self) -> str | int:
        """The same for all the batches and parts of one file."""
        return self.key or self.origin or self.id


class Version(NamedTuple):
    """What one source says of one id. `main` is the id of the attraction that it is part of."""

    main: str
    source: Source
    attraction: Attraction


class EncodedVersion(NamedTuple):
    main: str
    source: Source
    fields: bytes

    def decoded(self) -> Version:
        return Version(self.main, self.source, _attraction(self.fields))


@dataclass(frozen=True)
class Batch:
    """One file's records, and the faults of the rows that were skipped.

    `links` gives the attraction's id for each end of a triple that is an attraction.
    """

    kind: Kind
    name: str
    key: str | None
    options: str
    records: Sequence[Record]
    links: Mapping[str, str] = field(default_factory=dict)
    rejected: Sequence[Problem] = ()

    @cached_property
    def rows(self) -> list[tuple[Any, ...]]:
        return list(map(self._row, self.records))

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.rows).encode()).hexdigest()

    def _row(self, record: Record) -> tuple[Any, ...]:
        if isinstance(record, Attraction):
            return record.id, _encoded(record.known())
        if isinstance(record, Review):
            return *record[:-1], _encoded(record.extra) if record.extra else None
        if isinstance(record, Event):
            return record
        return *record, self.links.get(record.head), self.links.get(record.tail)


class Store:
    """The records of a project, within one transaction."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        self._sources: list[Source] | None = None
        self.changes = Changes(connection)
        self.identities = Identities(connection, self._changed)
        self.matches = Matches(connection)
        self.events = Events(connection, self._changed)
        self.edits = Edits(connection, self._changed, self.events)
        self.rules, self.experiments = Rules(connection), Experiments(connection)
        self.facts, self.history = Facts(connection, self._changed), History(connection)

    def sources(self) -> list[Source]:
        """Every source, retired or not, in rising precedence. Files of one name are told apart by their folders."""
        if self._sources is None:
            self._sources = self._read_sources("1")
        return list(self._sources)

    def _read_sources(self, where: str, *values: str) -> list[Source]:
        query = f"SELECT * FROM sources s WHERE retired != {_COPY} AND {where} ORDER BY {_PRECEDENCE}"
        sources = [Source._make((*row, bool(retired))) for *row, retired in self._db.execute(query, values)]
        paths = Counter(name for name, _ in {(each.name, each.key) for each in sources})
        return [
            each._replace(name="/".join(each.key.split("/")[-2:]).removeprefix("../"))
            if each.key and paths[each.name] > 1
            else each
            for each in sources
        ]

    def sources_in_use(self, kind: Kind, key: str | None) -> list[Source]:
        return [each for each in self.sources() if (each.kind, each.key, each.retired) == (kind, key, False)]

    def records(self, source: Source) -> dict[int, Record]:
        """A source's records, by the numbers that `split_off` takes."""
        make: Any = {"attractions": _attraction, "reviews": _review, "triples": Triple}[source.kind]
        query = f"SELECT rowid, {_COLUMNS[source.kind]} FROM {source.kind} WHERE source = ? ORDER BY rowid"
        return {number: make(*row) for number, *row in self._db.execute(query, (source.id,))}

    def attractions(self, mains: Mains = None) -> Iterator[Version]:
        """The rows of every attraction, or of those with these main ids: by main id, then in rising precedence."""
        return map(EncodedVersion.decoded, self.encoded_attractions(mains))

    def encoded_attractions(self, mains: Mains = None) -> Iterator[EncodedVersion]:
        where, values = among("a.id", mains)
        # Only the numbers of the rows are sorted, since their texts are long.
        query = f"""SELECT {MAIN.format("a.id")}, source, a.rowid FROM attractions a {_IN_USE}
            WHERE {where} ORDER BY 1, {_PRECEDENCE}, a.id"""
        fields = dict(self._db.execute(f"SELECT rowid, CAST(fields AS BLOB) FROM attractions a WHERE {where}", values))
        rows = self._db.execute(query, values).fetchall()
        namesakes = "name IN (SELECT name FROM sources WHERE id IN (SELECT value FROM json_each(?)))"
        sources = {each.id: each for each in self._read_sources(namesakes, json.dumps(list({row[1] for row in rows})))}
        for main, source, number in rows:
            yield EncodedVersion(main, sources[source], fields[number])

    def dropped_ids(self) -> set[str]:
        """Those of the attractions that a catalogue's new version left out."""
        query = (
            "SELECT id FROM attractions WHERE source IN (SELECT id FROM sources WHERE retired = 1 AND origin NOT NULL)"
        )
        return {row[0] for row in self._db.execute(query)}

    def is_taken(self, attraction_id: str) -> bool:
        """Also by a retired or removed attraction that something still refers to."""
        query = "SELECT 1 FROM attractions WHERE id = ?1 UNION ALL SELECT 1 FROM awaited WHERE id = ?1"
        return bool(
            self._db.execute(f"{query} UNION ALL SELECT 1 FROM fused WHERE id = ?1", (attraction_id,)).fetchone()
        )

    def values_of(self, ids: Ids, paths: Sequence[str]) -> Iterator[tuple[str, Source, list[Any]]]:
        """Two or more fields of the rows of these very ids, by JSON path: by id, then in falling precedence."""
        sources = {source.id: (rank, source) for rank, source in enumerate(self.sources()) if not source.retired}
        query = f"SELECT id, source, json_extract(fields, {', '.join('?' * len(paths))}) FROM attractions"
        values = [f"$.{path}" for path in paths]
        if ids is not None:
            query += " WHERE id IN (SELECT value FROM json_each(?))"
            values.append(json.dumps(list(ids)))
        rows = (row for row in self._db.execute(query, values) if row[1] in sources)
        for each, source, fields in sorted(rows, key=lambda row: (row[0], -sources[row[1]][0])):
            yield each, sources[source][1], from_json(fields)

    def ids_starting(self, texts: Collection[str]) -> set[str]:
        """The known ids that are one of the texts, or start with it and a space, as a generated id does."""
        query = "SELECT t.id FROM json_each(?1) asked CROSS JOIN {} t ON t.id >= value AND t.id < value || '!'"
        both = f"{query.format('attractions')} UNION ALL {query.format('fused')}"
        return {each for (each,) in self._db.execute(both, (json.dumps(list(texts)),))}

    def rows_of(self, ids: Sequence[str]) -> list[Attraction]:
        """What the sources in use say of these very ids."""
        query = f"SELECT fields FROM attractions a {_IN_USE} WHERE a.id IN (SELECT value FROM json_each(?))"
        return [_attraction(fields) for (fields,) in self._db.execute(query, (json.dumps(ids),))]

    def holders_of(self, ids: Sequence[str]) -> set[Source]:
        """The catalogues in use that have a row of any of these ids."""
        sources = self._sources_by_id()
        query = f"SELECT DISTINCT source FROM attractions a {_IN_USE} WHERE a.id IN (SELECT value FROM json_each(?))"
        return {sources[source] for (source,) in self._db.execute(query, (json.dumps(ids),))}

    def held_by(self, ids: Sequence[str], sources: Sequence[Source]) -> set[str]:
        """Those of the ids that any of these sources has a row of."""
        query = "SELECT id, source FROM attractions WHERE id IN (SELECT value FROM json_each(?))"
        wanted = {source.id for source in sources}
        return {each for each, source in self._db.execute(query, (json.dumps(ids),)) if source in wanted}

    def reviewed_catalogues(self) -> list[tuple[Source, Source]]:
        """Each file of reviews in use, with each catalogue whose ids it gives."""
        sources = self._sources_by_id()
        query = """SELECT DISTINCT r.source, a.source FROM (SELECT DISTINCT source, attraction FROM reviews) r
            JOIN attractions a ON a.id = r.attraction"""
        pairs = (
            (sources[file], sources[catalogue])
            for file, catalogue in self._db.execute(query)
            if {file, catalogue} <= sources.keys()
        )
        return [(file, catalogue) for file, catalogue in pairs if not file.retired and not file.is_edits]

    def catalogues_of_users(self, users: Sequence[str]) -> list[tuple[str, list[Source]]]:
        """For each imported review by these users, its user and the catalogues that have its attraction's id."""
        sources = self._sources_by_id()
        query = f"""SELECT DISTINCT user, (SELECT json_group_array(source) FROM attractions WHERE id = r.attraction)
            FROM reviews r {_IN_USE} WHERE user IN (SELECT value FROM json_each(?)) AND s.key IS NOT '{EDITS}'"""
        rows = ((user, json.loads(held)) for user, held in self._db.execute(query, (json.dumps(users),)))
        return [(user, [sources[each] for each in held if each in sources]) for user, held in rows if held]

    def reviews(self, *, with_text: bool) -> Iterator[Review]:
        """Reviews by main id, in rising precedence. Those of a removed attraction wait, unseen, for its return."""
        text = "comment, extra" if with_text else "iif(user = :nobody, comment, NULL), NULL"
        query = f"""SELECT user, {MAIN.format("attraction")}, rating, time, {text} FROM reviews r {_IN_USE}
            WHERE {_SHOWN.format("attraction")} ORDER BY {_PRECEDENCE}, r.id"""
        return (_review(*row) for row in self._db.execute(query, {"nobody": ANONYMOUS}))

    def unsigned_reviews(self, mains: Mains) -> Iterator[Review]:
        """The reviews without a user, of these attractions, by main id."""
        where, values = among("attraction", mains)
        query = f"""SELECT user, {MAIN.format("attraction")}, rating, time, comment, NULL FROM reviews r {_IN_USE}
            WHERE user = :nobody AND {where} ORDER BY {_PRECEDENCE}, r.id"""
        return (_review(*row) for row in self._db.execute(query, values | {"nobody": ANONYMOUS}))

    def reviews_by(self, user: str) -> Iterator[Review]:
        """By main id, also those of absent attractions."""
        query = f"""SELECT user, {MAIN.format("attraction")}, rating, time, comment, extra FROM reviews r {_IN_USE}
            WHERE user = ? ORDER BY {_PRECEDENCE}, r.id"""
        return (_review(*row) for row in self._db.execute(query, (user,)))

    def reviewers_of(self, ids: Collection[str]) -> set[str]:
        """The users with a review that gives one of these very ids."""
        query = "SELECT DISTINCT user FROM reviews WHERE attraction IN (SELECT value FROM json_each(?)) AND user != ?"
        return {user for (user,) in self._db.execute(query, (json.dumps(list(ids)), ANONYMOUS))}

    def triples(self) -> list[Triple]:
        """Imported triples by main id, sorted, without those of a removed attraction."""
        query = f"""SELECT DISTINCT coalesce({MAIN.format("head_id")}, head), relation,
            coalesce({MAIN.format("tail_id")}, tail) FROM triples {_IN_USE}
            WHERE (head_id IS NULL OR {_SHOWN.format("head_id")}) AND (tail_id IS NULL OR {_SHOWN.format("tail_id")})
            ORDER BY 1, 2, 3"""
        return list(map(Triple._make, self._db.execute(query)))

    def own_columns(self) -> list[tuple[Source, str, int]]:
        """The heading of each column that is no field, in each catalogue in use, with how many rows have a value."""
        sources = self._sources_by_id()
        query = f"""SELECT source, cell.key, count(*) FROM attractions {_IN_USE}, json_each(fields, '$.extra') cell
            GROUP BY 1, 2"""
        return [(sources[source], heading, count) for source, heading, count in self._db.execute(query)]

    def rejected(self) -> list[Problem]:
        """What was wrong with the rows that the sources' last imports skipped."""
        query = f"SELECT name, cause, row, heading FROM rejected r {_IN_USE} ORDER BY r.rowid"
        return [Problem(*row) for row in self._db.execute(query)]

    def reviews_set_aside(self) -> int:
        query = f"""SELECT coalesce(sum(reviews), 0) FROM
            (SELECT attraction, count(*) reviews FROM reviews {_IN_USE} GROUP BY 1)
            WHERE NOT EXISTS ({_PRESENT} WHERE a.id = {MAIN.format("attraction")})"""
        return int(self._db.execute(query).fetchone()[0])

    def referred_ids(self) -> set[str]:
        """The attractions that any stored review, triple, fusion or decision is about."""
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
        before = self._subjects(batch.kind, source)
        unchanged = self._unchanged_ids(in_place_of, batch) if in_place_of and batch.kind == "attractions" else set()
        if batch.kind != "triples":
            self._db.execute(f"DELETE FROM {batch.kind} WHERE source = ?", (source,))
        self._db.executemany(_INSERTS[batch.kind], ((source, *row) for row in batch.rows))
        self._reject(source, batch.rejected)
        after = self._subjects(batch.kind, source)
        self._changed_all({subject: (ids | after[subject]) - unchanged for subject, ids in before.items()})

    def save_events(self, batch: Batch, events: Sequence[Event]) -> int:
        """Add to the source of the batch's key, and count the events that are new to it."""
        held = next((each.id for each in self.sources_in_use("events", batch.key)), None)
        query = """INSERT INTO sources
            VALUES (?, 'events', ?, ?, '', 0, strftime('%Y-%m-%dT%H:%M:%SZ', 'now'), ?, NULL, 0)
            ON CONFLICT (id) DO UPDATE SET (imported, options) = (excluded.imported, excluded.options) RETURNING id"""
        (source,) = self._db.execute(query, (held, batch.name, batch.key, batch.options)).fetchone()
        self._sources = None
        self._reject(source, batch.rejected)
        added = self.events.add(source, events, is_live=False)
        self.events.expire()
        return added

    def split_off(self, source: Source, numbers: Sequence[int], *, retired: bool) -> int | None:
        """Move some of a source's `records` to a new source, and give its id."""
        self.note_ids(source)
        query = """INSERT INTO sources
            SELECT NULL, kind, name, key, '', ?, imported, options, coalesce(origin, id), ? FROM sources WHERE id = ?"""
        part = self._db.execute(query, (len(numbers), retired, source.id)).lastrowid
        self._db.executemany(f"UPDATE {source.kind} SET source = ? WHERE rowid = ?", ((part, at) for at in numbers))
        self._changed_all(self._subjects(source.kind, part))
        return part

    def annotate(self, source: Source, batch: Batch) -> None:
        """The same rows came again, perhaps without their bad ones, with a licence or to be published."""
        self._reject(source.id, batch.rejected)
        stated = source._replace(options=batch.options)
        if stated.credit not in (None, source.credit) or stated.is_public > source.is_public:
            self._db.execute("UPDATE sources SET options = ? WHERE id = ?", (batch.options, source.id))
            self._changed_all(self._subjects(source.kind, source.id))

    def set_attribution(self, source: Source, attribution: str | None) -> None:
        query = "UPDATE sources SET options = json_patch(options, json_object('attribution', ?)) WHERE id = ?"
        self._db.execute(query, (attribution, source.id))
        self._changed_all(self._subjects(source.kind, source.id))

    def set_retired(self, source: Source, retired: bool) -> None:
        self.note_ids(source)
        self._db.execute("UPDATE sources SET retired = ? WHERE id = ?", (retired, source.id))
        self._changed_all(self._subjects(source.kind, source.id))

    def remove(self, source: Source) -> None:
        self.note_ids(source)
        subjects = self._subjects(source.kind, source.id)
        self._db.execute("DELETE FROM sources WHERE id = ?", (source.id,))
        self.forget_copy(source.id)
        self._changed_all(subjects)

    def keep_copy(self, source: Source) -> None:
        """Of its rows as they stand, for `revert`."""
        self.forget_copy(source.id)
        query = f"""INSERT INTO sources
            SELECT NULL, kind, name, key, digest, rows, imported, options, id, {_COPY} FROM sources WHERE id = ?"""
        copy = self._db.execute(query, (source.id,)).lastrowid
        columns = ", ".join(_STORED[source.kind])
        query = f"INSERT INTO {source.kind} (source, {columns}) SELECT ?, {columns} FROM {source.kind} WHERE source = ?"
        self._db.execute(f"{query} ORDER BY rowid", (copy, source.id))

    def forget_copy(self, source_id: int) -> None:
        self._db.execute(f"DELETE FROM sources WHERE origin = ? AND retired = {_COPY}", (source_id,))

    def revert(self, source: Source) -> bool:
        """Put the copy's rows in place of the source's own, if there is a copy."""
        query = f"SELECT id, digest, rows, imported, options FROM sources WHERE origin = ? AND retired = {_COPY}"
        if not (found := self._db.execute(query, (source.id,)).fetchone()):
            return False
        self.note_ids(source)
        before = self._subjects(source.kind, source.id)
        self._db.execute(f"DELETE FROM {source.kind} WHERE source = ?", (source.id,))
        self._db.execute(f"UPDATE {source.kind} SET source = ? WHERE source = ?", (source.id, found[0]))
        query = "UPDATE sources SET (digest, rows, imported, options) = (?, ?, ?, ?) WHERE id = ?"
        self._db.execute(query, (*found[1:], source.id))
        self.forget_copy(source.id)
        self._reject(source.id, ())
        self._changed_all(
            {subject: ids | before[subject] for subject, ids in self._subjects(source.kind, source.id).items()}
        )
        return True

    def roll_back(self) -> None:
        """Undo all that this transaction has written."""
        self._db.execute("ROLLBACK")
        self._db.execute("BEGIN")

    def _sources_by_id(self) -> dict[int, Source]:
        return {source.id: source for source in self.sources()}

    def _reject(self, source: int | None, problems: Sequence[Problem]) -> None:
        self._db.execute("DELETE FROM rejected WHERE source = ?", (source,))
        rows = ((source, each.cause, each.row, each.column) for each in problems)
        self._db.executemany("INSERT INTO rejected VALUES (?, ?, ?, ?)", rows)
        self.edits.unquote_rejected()

    def note_ids(self, source: Source) -> None:
        """Note what the ids of a source mean before it loses rows. `_changed` forgets those that stay."""
        query = f"SELECT id, fields FROM attractions WHERE source = ? AND id IN ({_REFERRED})"
        for attraction_id, fields in [] if source.retired else self._db.execute(query, (source.id,)).fetchall():
            kept = {name: value for name, value in json.loads(fields).items() if name in ("id", "names", *PLACE_FIELDS)}
            self._db.execute("INSERT OR REPLACE INTO awaited VALUES (?, ?)", (attraction_id, json.dumps(kept)))

    def _subjects(self, kind: Kind, source: int | None) -> dict[Subject, set[str]]:
        """The attractions and users that a source has rows about. A review without a user is about its attraction."""

        def ids(query: str) -> set[str]:
            return {each for (each,) in self._db.execute(query, {"source": source, "nobody": ANONYMOUS})}

        if kind == "triples":
            return {"triples": set()}
        if kind == "attractions":
            return {"attractions": ids("SELECT id FROM attractions WHERE source = :source")}
        if kind == "events":
            return {"users": ids(f"SELECT DISTINCT user FROM events WHERE source = :source LIMIT {MOST_IDS + 1}")}
        rows = "FROM reviews WHERE source = :source"
        return {
            "attractions": ids(f"SELECT attraction {rows} AND user = :nobody"),
            "users": ids(f"SELECT DISTINCT user {rows} AND user != :nobody LIMIT {MOST_IDS + 1}"),
        }

    def _unchanged_ids(self, source: Source, batch: Batch) -> set[str]:
        """The attractions of which a new version says just what the stored one does."""
        if source._replace(options=batch.options).is_public != source.is_public:
            return set()
        stored = set(self._db.execute("SELECT id, fields FROM attractions WHERE source = ?", (source.id,)))
        return {row[0] for row in batch.rows if row in stored}

    def _changed_all(self, subjects: Mapping[Subject, Ids]) -> None:
        for subject, ids in subjects.items():
            self._changed(subject, ids)

    def _changed(self, subject: Subject, ids: Ids) -> None:
        self._sources = None
        if subject != "review" and self._db.execute("SELECT 1 FROM awaited").fetchone():
            self._db.execute(f"DELETE FROM awaited WHERE id IN ({_PRESENT}) OR id NOT IN ({_REFERRED})")
        self.changes.record(subject, ids)


def _attraction(encoded: str | bytes) -> Attraction:
    fields = from_json(encoded)
    for name in _LIST_FIELDS.intersection(fields):
        fields[name] = tuple(fields[name])
    return BLANK.having(fields)


def _review(
    user: str, attraction: str, rating: float | None, time: str | None, comment: str | None, extra: str | None
) -> Review:
    return Review(user, attraction, rating, time, comment, json.loads(extra) if extra else None)
