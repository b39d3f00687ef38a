"""Connections to the project's database, also on a read-only or full disk, and what their errors mean."""

import errno
import json
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from sightgraph.core.errors import StoreError
from sightgraph.core.spelling import shell_command
from sightgraph.store.drafts import make_folder
from sightgraph.store.schema import format_of

FILE = "sightgraph.sqlite"
LOG, LOG_INDEX = f"{FILE}-wal", f"{FILE}-shm"
MEND = (
    f"Put a backup in its place with: {shell_command('restore FILE', replace=True)}. "
    "Or import the files into a new folder."
)
_WAIT_SECONDS = 60
_DAMAGED = sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB
_UNWRITABLE = sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR
_ADVICE = {
    sqlite3.SQLITE_BUSY: " Another command has been writing to it for a minute. Try again when that is done.",
    sqlite3.SQLITE_FULL: " Make room on its disk.",
    sqlite3.SQLITE_IOERR: " Check that its disk works and has room.",
}


class DamageError(StoreError):
    """The database is not as it was written. `cause` says how."""

    cause = ""


class Connection(sqlite3.Connection):
    """One without `locks` only reads, and a writer does not know of it. `stamp` tells the files that it opened."""

    locks: bool
    stamp: tuple[object, ...]

    def is_current(self, folder: Path) -> bool:
        return self.stamp == _stamp(folder, self.locks)

    def was_overwritten(self, folder: Path) -> bool:
        """Whether the pages that it has read may be of two states."""
        return not self.locks and self.stamp[0] != _stamp(folder, self.locks)[0]


_IDLE: dict[Path, list[Connection]] = {}


def connect(folder: Path, *, write: bool) -> Connection:
    """For writing, the file is made if need be. A newer format is refused before anything is set."""
    with suppress(KeyError, IndexError):
        while not ((kept := _IDLE[folder].pop()).is_current(folder) and (kept.locks or not write)):
            kept.close()
        return kept
    if write:
        make_folder(folder)
    writable = all(os.access(each, os.W_OK) for each in (folder, folder / FILE) if each.exists())
    if write and not writable:
        raise PermissionError(errno.EACCES, "it is read-only. Make it writable, or work on a copy")
    if writable or (folder / LOG_INDEX).exists():
        try:
            return _open(folder, write=write, locks=True)
        except sqlite3.Error as error:
            if write or _code(error) not in _UNWRITABLE:
                raise
    # Even a reader's locks are in a file beside the database, and that cannot be made.
    return _open(folder, write=False, locks=False)


def release(folder: Path, connection: Connection) -> None:
    """It has no transaction left, and may serve another."""
    if (idle := _IDLE.get(folder)) is None:
        connection.close()
    else:
        idle.append(connection)


@contextmanager
def reusing(folder: Path) -> Iterator[None]:
    """Meanwhile, released connections stay open."""
    _IDLE.setdefault(folder, [])
    try:
        yield
    finally:
        for each in _IDLE.pop(folder, ()):
            each.close()


@contextmanager
def explained(folder: Path, *, write: bool) -> Iterator[None]:
    """Errors of the database and the disk, as a cause and a fix."""
    try:
        yield
    except (sqlite3.Error, OSError, json.JSONDecodeError) as error:
        if _code(error) in _DAMAGED or isinstance(error, json.JSONDecodeError):
            damage = DamageError(f"{folder / FILE} is damaged ({error}). {MEND}")
            damage.cause = str(error)
            raise damage from error
        cause = f"{getattr(error, 'strerror', None) or error}.{_ADVICE.get(_code(error), '')}"
        raise StoreError(f"Cannot {'write to' if write else 'read'} the project in {folder}: {cause}") from error


class Stamp(NamedTuple):
    file: int
    size: int
    changed: float


def stamp_at_rest(folder: Path) -> Stamp | None:
    """Of the database's file. None while it is open anywhere, since changes may then be in its log alone."""
    if os.path.exists(f"{folder}/{LOG}"):  # noqa: PTH110
        return None
    try:
        status = os.stat(f"{folder}/{FILE}")  # noqa: PTH116
    except OSError:
        return None
    return Stamp(status.st_ino, status.st_size, max(status.st_mtime, status.st_ctime))


def _open(folder: Path, *, write: bool, locks: bool) -> Connection:
    stamp, logged = _stamp(folder, locks), not locks and _size(folder / LOG) > 0
    options = f"mode={'rwc' if write else 'rw'}" if locks else "mode=ro&vfs=unix-none" if logged else "immutable=1"
    uri = f"{(folder / FILE).absolute().as_uri()}?{options}"
    connection = sqlite3.connect(
        uri, _WAIT_SECONDS, isolation_level=None, check_same_thread=False, factory=Connection, uri=True
    )
    with ExitStack() as on_failure:
        on_failure.callback(connection.close)
        connection.locks, connection.stamp = locks, stamp
        if logged:
            # The log's index is then built in memory.
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        format_of(connection, folder)
        if write:
            _start_log(connection)
        # Some builds of SQLite default to a setting with which a power cut can undo a commit.
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA secure_delete = ON")
        on_failure.pop_all()
    return connection


def _start_log(connection: Connection) -> None:
    """Here SQLite does not wait for another process that is creating the same project."""
    deadline = time.monotonic() + _WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def _stamp(folder: Path, locks: bool) -> tuple[object, ...]:
    """Writes through a connection to a file that was since replaced would be lost. Without locks, any change counts."""
    stamps: list[object] = []
    for name in (FILE,) if locks else (FILE, LOG):
        try:
            status = os.stat(f"{folder}/{name}")  # noqa: PTH116 (each request comes here, and a Path is slow to make)
            stamps.append(status.st_ino if locks else (status.st_ino, status.st_size, status.st_mtime_ns))
        except OSError:
            stamps.append(None)
    return tuple(stamps)


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _code(error: Exception) -> int:
    """SQLite's primary result code."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF
