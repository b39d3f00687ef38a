"""Threads that never change a result: every sequence of steps runs in order, on whichever thread.

Steps are short and none starts after the caller has stopped, so Ctrl-C ends training promptly.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain, islice
from threading import Lock
from typing import TypeVar

from threadpoolctl import LibController, OpenBLASController, ThreadpoolController, get_cached_controller

from sightgraph.core.errors import ConfigError
from sightgraph.core.machine import cores

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each thread holds a block of work in memory.
_MOST_MAPPING = 8

_is_on_one_core = ContextVar("is_on_one_core", default=False)


@contextmanager
def on_one_core() -> Iterator[None]:
    """Keep the caller's work to one core, as a task must that is given one of a worker's."""
    token = _is_on_one_core.set(True)
    try:
        with serial_blas():
            yield
    finally:
        _is_on_one_core.reset(token)


def thread_count(threads: int | None) -> int:
    """The threads asked for, or else the cores that the caller may use."""
    if threads is None:
        if _is_on_one_core.get():
            return 1
        return cores()
    if threads < 1:
        raise ConfigError(f"threads is {threads}; use 1 or more.")
    return threads


def prefetched(items: Iterator[Item], threads: int) -> Generator[Item, None, None]:
    """Yield the items in order; given a second thread, make each while the caller uses the one before."""
    if threads < 2 or _is_on_one_core.get():
        yield from items
        return
    with ThreadPoolExecutor(1, "sightgraph") as pool:
        upcoming = pool.submit(next, items, None)
        while (item := upcoming.result()) is not None:
            upcoming = pool.submit(next, items, None)
            yield item


def interleaved(jobs: Sequence[Iterator[Item]], threads: int) -> Generator[Item, None, None]:
    """Advance the jobs in turn on a pool of threads, and yield their items as they come."""
    pool = ThreadPoolExecutor(threads, "sightgraph")
    try:
        running = {pool.submit(next, job, None): job for job in jobs}
        while running:
            for step in wait(running, return_when=FIRST_COMPLETED).done:
                job = running.pop(step)
                if (item := step.result()) is not None:
                    running[pool.submit(next, job, None)] = job
                    yield item
    finally:
        pool.shutdown(cancel_futures=True)


def in_lockstep(jobs: Sequence[Iterator[Item]]) -> Generator[list[Item], None, None]:
    """Advance every job by a step at once, each on its own thread, and yield their items between steps."""
    with ThreadPoolExecutor(len(jobs), "sightgraph") as pool:
        while items := [each for each in pool.map(lambda job: next(job, None), jobs) if each is not None]:
            yield items


def in_order(function: Callable[[Item], Result], items: Iterable[Item]) -> Generator[Result, None, None]:
    """Like `map`, with a few calls under way on other threads. A single call or core needs none."""
    items = iter(items)
    first = list(islice(items, 2))
    if len(first) < 2 or (threads := min(thread_count(None), _MOST_MAPPING)) < 2:
        for item in chain(first, items):
            with serial_blas():
                result = function(item)
            yield result
        return
    pool = ThreadPoolExecutor(threads, "sightgraph")
    running: deque[Future[Result]] = deque()
    try:
        with serial_blas():
            for item in chain(first, items):
                running.append(pool.submit(function, item))
                if len(running) > threads:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


class _SerialBlas:
    """The threads of a BLAS would compete with ours, and their number changes its rounding.

    The limit holds for the whole process, so the first user sets it and the last one lifts it.
    """

    def __init__(self) -> None:
        self._lock, self._users = Lock(), 0
        self._before: list[int] = []
        self._libraries: list[LibController] = []
        self._loaded: ThreadpoolController | None = None

    @contextmanager
    def __call__(self) -> Iterator[None]:
        """Enter it after importing a part of SciPy that has a BLAS of its own, since only loaded ones are found."""
        with self._lock:
            if (loaded := get_cached_controller()) is not self._loaded:
                known = {each.filepath for each in self._libraries}
                self._libraries += [
                    each for each in loaded.select(user_api="blas").lib_controllers if each.filepath not in known
                ]
                self._loaded = loaded
            if unlimited := self._libraries[len(self._before) :]:
                self._before += [each.get_num_threads() for each in unlimited]
                self._set([1] * len(self._before))
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._set(self._before)
                    self._before = []

    def _set(self, counts: list[int]) -> None:
        for library, count in zip(self._libraries, counts, strict=False):
            # For OpenBLAS, threadpoolctl obeys only the first thread that asks it. Our lock orders the calls instead.
            OpenBLASController.clear_controlling_thread(force=True)
            library.set_num_threads(count)
            OpenBLASController.clear_controlling_thread()


serial_blas = _SerialBlas()
