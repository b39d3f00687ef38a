"""What every request reads from the store, read again only once the database has been written to."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from sightgraph.store.connections import stamp_at_rest
from sightgraph.store.database import open_store
from sightgraph.store.store import Store

Value = TypeVar("Value")

_COARSEST_CLOCK_SECONDS = 2
"""A file's time may stay the same through a second write so soon after the first."""


class CachedRead(Generic[Value]):
    """To look at the files takes a fiftieth of the time that it takes to open the database."""

    def __init__(self, folder: Path, read: Callable[[Store], Value]) -> None:
        self._folder, self._read = folder, read
        self._last: tuple[object, Value] | None = None

    def __call__(self) -> Value:
        stamp, last = stamp_at_rest(self._folder), self._last
        if last and last[0] == stamp:
            return last[1]
        is_settled = stamp is not None and time.time() - stamp.changed > _COARSEST_CLOCK_SECONDS
        with open_store(self._folder) as store:
            value = self._read(store)
        self._last = (stamp, value) if is_settled else None
        return value
