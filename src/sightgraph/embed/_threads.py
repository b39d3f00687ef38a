"""Threads that never change a result: every sequence of steps runs in order, on whichever thread.

Steps are short and none starts after the caller has stopped, so Ctrl-C ends training promptly.
"""

import os
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from typing import TypeVar

from sightgraph.core.errors import ConfigError

Item = TypeVar("Item")


def thread_count(threads: int | None) -> int:
    """The threads asked for, or else the cores that this process may use."""
    if threads is None:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if threads < 1:
        raise ConfigError(f"threads is {threads}; use 1 or more.")
    return threads


def ahead(items: Iterator[Item], threads: int) -> Generator[Item, None, None]:
    """Yield the items in order; given a second thread, make each while the caller uses the one before."""
    if threads < 2:
        yield from items
        return
    with ThreadPoolExecutor(1, "sightgraph-embed") as pool:
        upcoming = pool.submit(next, items, None)
        while (item := upcoming.result()) is not None:
            upcoming = pool.submit(next, items, None)
            yield item


def side_by_side(jobs: Sequence[Iterator[Item]], threads: int) -> Generator[Item, None, None]:
    """Advance the jobs in turn on a pool of threads, and yield their items as they come."""
    pool = ThreadPoolExecutor(threads, "sightgraph-embed")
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
