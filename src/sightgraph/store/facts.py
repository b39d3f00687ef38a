"""The facts that were extracted from text."""

import sqlite3
import zlib
from collections.abc import Callable, Collection, Iterable, Mapping

from sightgraph.core.records import Fact
from sightgraph.store.edits import HIDDEN
from sightgraph.store.identities import MAIN, Mains, among

Checked = tuple[Fact, int | None]
"""A fact, and the checksum of its description or comment."""


def checksum(text: str | None) -> int:
    return zlib.crc32((text or "").encode())


class Facts:
    def __init__(self, connection: sqlite3.Connection, changed: Callable[[], None]) -> None:
        self._db, self._changed = connection, changed

    def read(self, mains: Mains = None) -> list[Checked]:
        """By main ids, and of one attraction the surest first."""
        where, values = among("attraction", mains)
        query = f"""SELECT {MAIN.format("attraction")}, relation,
            iif(relation = 'near', {MAIN.format("value")}, value), sentence, confidence, origin, user, time, checksum
            FROM facts WHERE {where}
            ORDER BY 1, confidence DESC, relation, origin, sentence, value"""
        return [(Fact._make(fields), checksum) for *fields, checksum in self._db.execute(query, values)]

    def origins(self) -> dict[str, str]:
        """All that has been read and not removed, also where it gave no fact, with each file's path."""
        rows = self._db.execute("SELECT key, value FROM meta WHERE key LIKE 'read %' ORDER BY key")
        return {key.removeprefix("read "): path for key, path in rows}

    def replace(self, origins: Mapping[str, str], facts: Iterable[Checked]) -> None:
        """A hidden attraction was not read, and keeps what it had."""
        query = f"DELETE FROM facts WHERE origin = ? AND {MAIN.format('attraction')} NOT IN ({HIDDEN})"
        self._db.executemany(query, ((each,) for each in origins))
        self._db.executemany("INSERT OR REPLACE INTO meta VALUES ('read ' || ?, ?)", origins.items())
        rows = ((*fact, read) for fact, read in facts)
        self._db.executemany("INSERT INTO facts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
        self._changed()

    def remove(self, origins: Collection[str]) -> int:
        self._db.executemany("DELETE FROM meta WHERE key = ?", ((f"read {each}",) for each in origins))
        self._changed()
        return self._db.executemany("DELETE FROM facts WHERE origin = ?", ((each,) for each in origins)).rowcount

    def forget_orphans(self) -> None:
        """The words of a review that was removed or rewritten must not stay behind in a fact."""
        if self._db.execute("SELECT 1 FROM facts WHERE user NOT NULL").fetchone():
            self._db.create_function("checksum_of", 1, checksum, deterministic=True)
            written = "SELECT user || ' ' || checksum_of(comment) FROM reviews WHERE comment NOT NULL"
            self._db.execute(f"DELETE FROM facts WHERE user NOT NULL AND user || ' ' || checksum NOT IN ({written})")
