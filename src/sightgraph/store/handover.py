"""Files that take their place together with one commit, as the models of a restore do.

They wait in .handover/TOKEN, and the commit stores TOKEN. Whoever first sees it there moves them in. So a process
that is killed before the commit has changed nothing, and the next reader finishes for one that is killed after it.
"""

import shutil
import sqlite3
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from sightgraph.store.drafts import make_folder, publish, sync_folder

_FOLDER = ".handover"
_GONE = ".gone"


def new_token(connection: sqlite3.Connection) -> str:
    connection.execute("INSERT OR REPLACE INTO meta VALUES ('handover', ?)", (token := uuid.uuid4().hex,))
    return token


def stage(folder: Path, token: str, source: Path, names: Iterable[str], removed: Iterable[str]) -> None:
    """Take the named files out of `source`. This drops what else is waiting, so hold the lock for writing."""
    shutil.rmtree(folder / _FOLDER, ignore_errors=True)
    marks = [f"{name}{_GONE}" for name in removed]
    for name in *names, *marks:
        target = folder / _FOLDER / token / name
        make_folder(target.parent)
        if name in marks:
            target.touch()
            sync_folder(target.parent)
        else:
            publish(source / name, target)


def discard(folder: Path, token: str) -> None:
    """For when the commit has failed."""
    shutil.rmtree(folder / _FOLDER / token, ignore_errors=True)
    with suppress(OSError):
        (folder / _FOLDER).rmdir()


def settle(connection: sqlite3.Connection, folder: Path) -> None:
    """Move in the files of the state that this connection sees. Any number of processes may, at once."""
    if not (folder / _FOLDER).exists():
        return
    for (token,) in connection.execute("SELECT value FROM meta WHERE key = 'handover'").fetchall():
        for waiting in _listed(folder / _FOLDER):
            if waiting.name == token:
                _move(waiting, folder)
                with suppress(OSError):
                    waiting.parent.rmdir()


def _move(waiting: Path, target: Path) -> None:
    for each in _listed(waiting):
        # Whatever is missing, another process has moved.
        with suppress(FileNotFoundError):
            if each.is_dir():
                make_folder(target / each.name)
                _move(each, target / each.name)
            elif each.suffix == _GONE:
                (target / each.stem).unlink(missing_ok=True)
                each.unlink()
            elif each.is_file():
                each.replace(target / each.name)
    sync_folder(target)
    with suppress(OSError):
        waiting.rmdir()


def _listed(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except FileNotFoundError:
        return []
