"""Sharing work in plain Python among the cores, which threads cannot do. The result is that of one process.

The workers are forks, so they start at once and find the work's data in memory. That is safe only on Linux, in a
program without other threads. Anywhere else the work stays in the caller's process.
"""

import ctypes
import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from itertools import pairwise
from typing import Any, TypeVar

from sightgraph.core.machine import memory_bytes
from sightgraph.core.threads import on_one_core, thread_count

Part = TypeVar("Part")
Result = TypeVar("Result")

_MOST_PROCESSES, _BLOCKS_PER_PROCESS = 8, 4
_PARTS_AHEAD = 32
_LEAST_ROWS = 1_500
"""For fewer rows, a process is not worth starting."""
_PR_SET_PDEATHSIG = 1

_work_on: Callable[[int], Any]


def in_processes(
    work: Callable[[Part], Result], parts: Sequence[Part], rows: int, bytes_each: int = 0
) -> Generator[Result, None, None]:
    """Like `map`, for parts that have so many `rows` in all, and need so many `bytes_each` while they are worked on.

    `work` must not use the store or report progress, and whatever else it changes may be lost.
    """
    if (count := min(process_count(rows, bytes_each), len(parts))) < 2:
        yield from map(work, parts)
        return
    import multiprocessing
    from collections import deque
    from concurrent.futures import Future
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    others, running = set(multiprocessing.active_children()), deque[Future[Result]]()
    arguments = os.getpid(), lambda at: work(parts[at])
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _start, arguments)
    try:
        for at in range(len(parts)):
            running.append(pool.submit(_run, at))
            if len(running) > _PARTS_AHEAD:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    except BrokenProcessPool:
        raise MemoryError("A worker process was killed, perhaps for want of memory.") from None
    finally:
        for worker in set(multiprocessing.active_children()) - others if running else ():
            worker.kill()
        pool.shutdown(cancel_futures=True)


def in_blocks(work: Callable[[Sequence[Part]], Result], items: Sequence[Part]) -> Iterator[Result]:
    """The result for each of one or more runs of the items."""
    processes = process_count(len(items))
    count = _BLOCKS_PER_PROCESS * processes if processes > 1 else 1
    cuts = [len(items) * at // count for at in range(count + 1)]
    return in_processes(work, [items[start:end] for start, end in pairwise(cuts)], len(items))


def process_count(rows: int, bytes_each: int = 0) -> int:
    if rows < 2 * _LEAST_ROWS or sys.platform != "linux" or threading.active_count() > 1:
        return 1
    from multiprocessing import current_process

    most = max(memory_bytes() // 2 // bytes_each, 1) if bytes_each else _MOST_PROCESSES
    return 1 if current_process().daemon else min(thread_count(None), _MOST_PROCESSES, most, rows // _LEAST_ROWS)


def _start(parent: int, work_on: Callable[[int], Any]) -> None:
    """A worker ends with its parent, even one that is killed. Ctrl-C is for the parent to handle."""
    global _work_on
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        os._exit(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A search for cycles would write to every inherited object, and so copy it.
    gc.freeze()
    _work_on = work_on


def _run(at: int) -> Any:
    with on_one_core():
        return _work_on(at)
