"""The pages that an unfinished crawl has read, so that it can go on after any kind of stop."""

import json
import sqlite3
import time
from dataclasses import asdict
from pathlib import Path

from sightgraph.core.errors import CollectError
from sightgraph.ingest.collect.site.findings import Link, Page, Sighting

_KEPT_SECONDS = 7 * 24 * 3600
_SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS pages (key TEXT PRIMARY KEY, recipe TEXT NOT NULL, time REAL NOT NULL, page TEXT NOT NULL);
"""


class Journal:
    """A SQLite file that one crawl at a time holds. Pages that are stale, or were read by another `recipe`, go."""

    def __init__(self, path: Path, recipe: str, *, fresh: bool = False) -> None:
        self._path, self._recipe = path, recipe
        try:
            self._open(fresh)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise CollectError("This project is already crawling that URL. Wait until it is done.") from None
            # A full disk, say, is no reason to give up the pages.
            if error.sqlite_errorcode not in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
                raise
            self._remove()
            self._open(fresh)

    def _open(self, fresh: bool) -> None:
        self._connection = sqlite3.connect(self._path, timeout=1, isolation_level=None)
        useless = fresh, self._recipe, time.time() - _KEPT_SECONDS
        try:
            self._connection.executescript(_SCHEMA)
            self._connection.execute("DELETE FROM pages WHERE ? OR recipe != ? OR time < ?", useless)
        except sqlite3.DatabaseError:
            self._connection.close()
            raise

    def __len__(self) -> int:
        return int(self._connection.execute("SELECT count(*) FROM pages").fetchone()[0])

    def get(self, key: str) -> Page | None:
        row = self._connection.execute("SELECT page FROM pages WHERE key = ?", (key,)).fetchone()
        if row is None:
            return None
        page = json.loads(row[0])
        page["sightings"] = [Sighting(**each) for each in page["sightings"]]
        page["links"] = [Link(*each) for each in page["links"]]
        return Page(**page)

    def put(self, key: str, page: Page) -> None:
        row = key, self._recipe, time.time(), json.dumps(asdict(page))
        self._connection.execute("INSERT OR REPLACE INTO pages VALUES (?, ?, ?, ?)", row)

    def close(self, *, keep: bool) -> None:
        keep = keep and len(self) > 0
        self._connection.close()
        if not keep:
            self._remove()

    def _remove(self) -> None:
        for suffix in "", "-wal":
            Path(f"{self._path}{suffix}").unlink(missing_ok=True)
