"""Good replies on disk, so that an interrupted collection asks only for what it lacks."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_LIFE_SECONDS = 24 * 3600


class ReplyCache:
    """A file for each request, dated by `now`. With `refresh`, nothing is read and new replies replace the old."""

    def __init__(self, folder: Path, now: Callable[[], float], *, refresh: bool) -> None:
        self._folder, self._now, self._refresh = folder, now, refresh
        for path in folder.glob("*"):
            with suppress(FileNotFoundError):
                if abs(now() - path.stat().st_mtime) > _LIFE_SECONDS:
                    path.unlink()

    def load(self, request: str) -> bytes | None:
        try:
            return None if self._refresh else self._path(request).read_bytes()
        except FileNotFoundError:
            return None

    def save(self, request: str, body: bytes) -> None:
        path = self._path(request)
        draft = path.with_suffix(f".{os.getpid()}.part")
        self._folder.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(body)
        os.utime(draft, (self._now(), self._now()))
        draft.replace(path)

    def _path(self, request: str) -> Path:
        return self._folder / f"{hashlib.sha256(request.encode()).hexdigest()}.json"
