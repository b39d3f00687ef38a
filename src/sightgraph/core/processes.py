"""Sharing work in plain Python among the cores, which threads cannot do. The result is that of one process.

The workers are forks, so they start at once and find the work's data in memory. That is safe only on Linux, in a
program without other threads. Anywhere else the work stays in the caller's process.
"""

import ctypes
import gc
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeVar, cast

from sightgraph.core.machine import memory_bytes
from sightgraph.core.threads import on_one_core, thread_count

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Part = TypeVar("Part")
Result = TypeVar("Result")

_MOST_PROCESSES, _BLOCKS_PER_PROCESS = 8, 4
_PARTS_AHEAD = 32
_LEAST_ROWS = 1_500
"""For fewer rows, a process is not worth starting."""
_PR_SET_PDEATHSIG = 1


def in_processes(
    work: Callable[[Part], Result], parts: Sequence[Part], rows: int, bytes_each: int = 0
) -> Generator[Result, None, None]:
    """Like `map`, for parts that have so many `rows` in all, and need so many `bytes_each` while they are worked on.

    `work` must not use the store or report progress, and whatever else it changes may be lost.
    """
    if (count := min(process_count(rows, bytes_each), len(parts))) < 2:
        yield from map(work, parts)
        return
    from multiprocessing.connection import wait

    with ExitStack() as stack:
        idle = [stack.enter_context(_worker(lambda at: work(parts[at]))) for _ in range(count)]
        busy: dict[Any, int] = {}
        done: dict[int, bytes] = {}
        started = 0
        for wanted in range(len(parts)):
            while True:
                try:
                    for ready in wait(busy, 0 if wanted in done else None) if busy else ():
                        done[busy.pop(ready)] = cast("Connection", ready).recv_bytes()
                        idle.append(cast("Connection", ready))
                    while idle and started < min(len(parts), wanted + _PARTS_AHEAD):
                        idle[-1].send(started)
                        busy[idle.pop()], started = started, started + 1
                except (EOFError, OSError):
                    raise MemoryError("A worker process was killed, perhaps for want of memory.") from None
                if wanted in done:
                    break
            result, error = pickle.loads(done.pop(wanted))
            if error:
                raise error
            yield result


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


@contextmanager
def _worker(work_on: Callable[[int], object]) -> Iterator["Connection"]:
    """The connection to a new process, which answers each number with its result or its error."""
    from multiprocessing import get_context

    context = get_context("fork")
    ours, theirs = context.Pipe()
    with theirs:
        (process := context.Process(target=_serve, args=(os.getpid(), theirs, work_on), daemon=True)).start()
    try:
        yield ours
    finally:
        process.kill()
        process.join()
        ours.close()


def _serve(parent: int, connection: "Connection", work_on: Callable[[int], object]) -> None:
    """A worker ends with its parent, even one that is killed. Ctrl-C is for the parent to handle."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    # A search for cycles would write to every inherited object, and so copy it.
    gc.freeze()
    with on_one_core():
        while os.getppid() == parent:
            at = connection.recv()
            try:
                connection.send((work_on(at), None))
            except Exception as error:
                error.add_note(traceback.format_exc())
                connection.send((None, error))
