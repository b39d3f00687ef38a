"""What the routes work with: the live project, the planner, the jobs and the metrics."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import date
from functools import partial
from threading import BoundedSemaphore, Lock
from typing import Any, TypeVar

from sightgraph.core.extras import need
from sightgraph.ingest.edits import cleaned_attraction
from sightgraph.plan.trip import Trip
from sightgraph.project import Project
from sightgraph.web import tasks
from sightgraph.web.batches import Batches
from sightgraph.web.errors import RefusalError
from sightgraph.web.jobs import Jobs
from sightgraph.web.live import LiveProject
from sightgraph.web.monitoring import Metrics
from sightgraph.web.peers import Peers
from sightgraph.web.settings import Settings
from sightgraph.web.worker import Worker, WorkerLostError

T = TypeVar("T")

MOST_PLANS = 8
"""Under way or waiting. Each holds one of the routes' 40 threads."""
MOST_EDITS = 16
"""The same for the owner's changes other than reviews, which may all be waiting for an import."""
MOST_UPLOADS = 4
"""Being read or waiting, previews included."""
MOST_REVIEWS = 2_000
"""Waiting to be written. They hold no thread, only their request."""
_PLAN_SECONDS = 120


class Service:
    def __init__(self, project: Project, settings: Settings, peers: Peers) -> None:
        self.settings, self.folder, self.peers = settings, project.path, peers
        self.live = LiveProject(project, adapt=self._plan_elsewhere, peers=peers)
        self.jobs = Jobs(project.path, self.live, self.refresh, retrains=settings.retrain and peers.number == 0)
        self.batches = Batches()
        self.metrics = Metrics(self.live, peers.scratch if len(peers) > 1 else None)
        self._writer = ThreadPoolExecutor(1, "sightgraph-reviews")
        self._reviews = BoundedSemaphore(MOST_REVIEWS)
        self._planner, self._plans = Worker(), BoundedSemaphore(MOST_PLANS)
        self._importer, self._importing, self._uploads = Worker(), Lock(), BoundedSemaphore(MOST_UPLOADS)
        self._edits = BoundedSemaphore(MOST_EDITS)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Follow the project meanwhile, and leave no child process afterwards."""
        with self.live.following():
            try:
                self.peers.edits.join(self.live.refresh_data)
                self.peers.everything.join(self.live.refresh)
                if not self.settings.read_only:
                    self.jobs.start_running()
                    # This loads the importer's parsers now, rather than within the first edit.
                    cleaned_attraction(self.folder, {"name": "Park", "price": 1})
                yield
            finally:
                self.stop_work()
                self._writer.shutdown(wait=False, cancel_futures=True)

    def refresh(self) -> None:
        """Return once every process of the server answers with all that was written before the call."""
        self.peers.everything.refresh_all(self.live.refresh)

    async def in_turn(self, write: Callable[[], T]) -> T:
        """Reviews and events queue for one thread. Queuing in SQLite, each would hold a thread during an import."""
        with _slot(self._reviews, "Too many reviews and events are waiting."):
            return await asyncio.wrap_future(self._writer.submit(write))

    def stop_work(self) -> None:
        """Requests that wait for a child process get 503. An import or a training leaves the project as it was."""
        for each in self._planner, self._importer, self.jobs, self.live:
            each.close()

    @contextmanager
    def importer(self) -> Iterator[Worker]:
        """The worker for uploads, which reads one file at a time. The next few wait for it."""
        with _slot(self._uploads, "Too many files are waiting to be read."), self._importing:
            yield self._importer

    @contextmanager
    def editing(self, *, places_only: bool = False) -> Iterator[None]:
        """Around a change. Afterwards, the current view has it. One to `places_only` need not bring new models."""
        with _slot(self._edits, "Too many changes are waiting."):
            yield
            if places_only:
                self.peers.edits.refresh_all(self.live.refresh_data)
            else:
                self.refresh()

    def _plan(self, is_public: bool, start: date | str, days: int = 1, **options: Any) -> Trip:
        need("Planning", "plan", "ortools")
        with _slot(self._plans, "Too many trips are being planned."):
            state = self.live.state
            version = state.revision, *state.stamps.items()
            where = self.folder, state.project.cache, version, is_public
            plan = partial(self._planner.call, tasks.plan, *where, start, days, options)
            # Models are large, so they are sent only when the planner says that it lacks them.
            trip = plan(None, seconds=_PLAN_SECONDS) or plan(state.models, seconds=_PLAN_SECONDS)
            assert trip
            return trip

    def _plan_elsewhere(self, view: Project) -> None:
        """A question may ask for a trip too, so the view's own method is replaced."""
        view.plan = partial(self._plan, view.is_public)  # type: ignore[method-assign]


@contextmanager
def _slot(slots: BoundedSemaphore, busy: str) -> Iterator[None]:
    if not slots.acquire(blocking=False):
        raise RefusalError(503, f"{busy} Try again shortly.")
    try:
        yield
    except WorkerLostError:
        raise RefusalError(503, "The work was stopped before it was done. Try again, or ask for less.") from None
    finally:
        slots.release()
