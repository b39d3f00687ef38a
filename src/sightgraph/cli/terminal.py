"""Standard error: notes and progress bars."""

import logging
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from sightgraph.project import Project

if TYPE_CHECKING:
    import rich.progress

_SECONDS_BETWEEN_DRAWINGS = 0.1
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def harmless(text: str) -> str:
    """Users' text with nothing in it that a terminal would take as a command."""
    return _CONTROLS.sub(" ", text)


def note(text: str) -> None:
    sys.stderr.write(harmless(text) + "\n")


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


class _Bars:
    """A bar for each task under way, gone once it is done."""

    def __init__(self) -> None:
        self._display: rich.progress.Progress | None = None
        self._tasks: dict[str, rich.progress.TaskID] = {}
        self._drawn = 0.0

    def __call__(self, task: str, done: int, total: int) -> None:
        if done >= total:
            if self._display and task in self._tasks:
                self._display.remove_task(self._tasks.pop(task))
            if not self._tasks:
                self.close()
            return
        display = self._display or self._open()
        if task not in self._tasks:
            self._tasks[task] = display.add_task(harmless(task))
        display.update(self._tasks[task], completed=done, total=total)
        if time.monotonic() - self._drawn > _SECONDS_BETWEEN_DRAWINGS:
            display.refresh()
            self._drawn = time.monotonic()

    def _open(self) -> "rich.progress.Progress":
        from rich import console, progress

        self._display = progress.Progress(
            *(progress.TextColumn("{task.description}", markup=False), progress.BarColumn()),
            *(progress.TaskProgressColumn(), progress.TimeElapsedColumn()),
            console=console.Console(stderr=True),
            transient=True,
            # With a thread to draw the bars, the work could not be shared among processes.
            auto_refresh=False,
            redirect_stdout=False,
        )
        self._display.start()
        return self._display

    def close(self) -> None:
        if self._display:
            self._display.stop()
        self._display, self._tasks = None, {}


@contextmanager
def opened(folder: Path | None) -> Iterator[Project]:
    """The project, with its notes shown, and its progress too if a person is watching."""
    bars, notes, logger = _Bars(), _Notes(), logging.getLogger("sightgraph")

    def progress(task: str, done: int, total: int) -> None:
        # Results that stream to the same terminal would tear a bar apart.
        if sys.stderr.isatty() and not (task == "Recommending" and sys.stdout.isatty()):
            bars(task, done, total)

    level = logger.level
    logger.setLevel(logging.INFO)
    logger.addHandler(notes)
    try:
        yield Project(folder, progress=progress)
    finally:
        bars.close()
        logger.removeHandler(notes)
        logger.setLevel(level)
