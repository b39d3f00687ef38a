"""Background work that pauses while the process answers requests.

Python's threads have no priorities. A request gives up the interpreter lock at each call into NumPy or SQLite, and
beside a busy thread it has to wait for it each time, which makes it ten times as slow.
"""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_WORK_SECONDS, _PAUSE_SECONDS = 0.002, 0.001
_MOST_PAUSES = 15
"""In a row, so that the work goes on under any load, and frees any lock that a request waits for."""
_BUSY_SHARE = 0.1


@contextmanager
def giving_way(is_urgent: Callable[[], bool]) -> Iterator[None]:
    """Between its function calls, this thread waits for as long as the others keep using the processor.

    That ends once its work `is_urgent`.
    """
    due, earlier = 0.0, sys.getprofile()

    def pause(*event: object) -> None:
        nonlocal due
        if time.monotonic() > due:
            if is_urgent():
                sys.setprofile(earlier)
                return
            for _ in range(_MOST_PAUSES):
                before = time.process_time() - time.thread_time()
                time.sleep(_PAUSE_SECONDS)
                if time.process_time() - time.thread_time() - before < _BUSY_SHARE * _PAUSE_SECONDS:
                    break
            due = time.monotonic() + _WORK_SECONDS

    sys.setprofile(pause)
    try:
        yield
    finally:
        sys.setprofile(earlier)
