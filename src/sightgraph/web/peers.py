"""What the processes of one server share, so that a change made through one is served by all before its reply."""

import logging
import multiprocessing
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Lock, Thread
from typing import Any

log = logging.getLogger(__name__)

# A fork would copy locks that the server's other threads hold.
SPAWN = multiprocessing.get_context("spawn")

_ABSENT = 2**62
_WAIT_SECONDS = 0.002
_RATE_BUCKETS = 1 << 16
_ASKING = Lock()


@dataclass(frozen=True)
class Refreshes:
    """Calls on all processes to refresh, as the one with this `number` makes and answers them.

    Each process counts in `asked` how often it has asked the others, and notes in `answered` the sum of those counts
    that its view is up to date with. Each number has one writer, so that a killed process leaves no lock behind.
    """

    number: int
    asked: Any
    answered: Any
    bells: list[tuple[Connection, Connection]]

    @classmethod
    def among(cls, count: int) -> "Refreshes":
        asked, answered = SPAWN.RawArray("q", count), SPAWN.RawArray("q", [_ABSENT] * count)
        return cls(0, asked, answered, [SPAWN.Pipe(duplex=False) for _ in range(count)])

    def is_present(self, number: int) -> bool:
        return bool(self.answered[number] != _ABSENT)

    def refresh_all(self, refresh_own: Callable[[], None]) -> None:
        """Return once every process has refreshed."""
        with _ASKING:
            self.asked[self.number] += 1
        wanted, others = sum(self.asked), [each for each in range(len(self.bells)) if each != self.number]
        for number in filter(self.is_present, others):
            self.bells[number][1].send_bytes(b"!")
        refresh_own()
        while any(self.answered[number] < wanted for number in others):
            time.sleep(_WAIT_SECONDS)

    def join(self, refresh_own: Callable[[], None]) -> None:
        """Call this before taking requests. From here on the others wait for this process."""
        self.answered[self.number] = 0
        self._answer(refresh_own)
        Thread(target=self._keep_answering, args=[refresh_own], name="sightgraph-peers", daemon=True).start()

    def _keep_answering(self, refresh_own: Callable[[], None]) -> None:
        with suppress(EOFError, OSError):
            while self.bells[self.number][0].recv_bytes():
                self._answer(refresh_own)

    def _answer(self, refresh_own: Callable[[], None]) -> None:
        wanted = sum(self.asked)
        try:
            refresh_own()
        except Exception:
            # The writer must not wait for ever, and this process tries again by itself.
            log.exception("This worker could not take up a change yet.")
        self.answered[self.number] = wanted


@dataclass(frozen=True)
class Peers:
    """As one of the processes sees them. `scratch` is a folder that lasts as long as the server.

    Calls for `edits` do not queue behind those for `everything`, since a new model takes seconds to load.
    `buckets` are those of the rate limit.
    """

    scratch: Path
    edits: Refreshes
    everything: Refreshes
    buckets: Any

    @classmethod
    def of(cls, count: int, scratch: Path) -> "Peers":
        return cls(scratch, Refreshes.among(count), Refreshes.among(count), SPAWN.RawArray("d", 2 * _RATE_BUCKETS))

    @property
    def number(self) -> int:
        return self.everything.number

    def __len__(self) -> int:
        return len(self.everything.bells)

    def of_process(self, number: int) -> "Peers":
        edits, everything = (replace(each, number=number) for each in (self.edits, self.everything))
        return replace(self, edits=edits, everything=everything)

    def is_present(self, number: int) -> bool:
        return self.edits.is_present(number) and self.everything.is_present(number)

    def mark_absent(self, number: int) -> None:
        """Nobody waits for it until it answers again."""
        self.edits.answered[number] = self.everything.answered[number] = _ABSENT
