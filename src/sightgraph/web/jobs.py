"""Training and evaluation in the background, one at a time. A job that a stopped server left is started again."""

import logging
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, suppress
from pathlib import Path
from threading import Event, Thread
from typing import Any, Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field

from sightgraph.core.errors import SightgraphError
from sightgraph.core.requests.request import DEFAULT_MODEL
from sightgraph.recommend.models import LIKES
from sightgraph.recommend.online.retraining import has_grown, likes_of
from sightgraph.store.jobs import JobFile
from sightgraph.store.models import ModelFiles
from sightgraph.web import tasks
from sightgraph.web.errors import RefusalError
from sightgraph.web.live import LiveProject
from sightgraph.web.worker import Worker, WorkerLostError

log = logging.getLogger(__name__)

JobKind = Literal["train", "retrain", "evaluate"]

_TASKS = {"train": tasks.train, "retrain": tasks.retrain, "evaluate": tasks.evaluate}
_POLL_SECONDS, _REPORT_SECONDS = 1, 0.1
_AUTOMATIC = {"automatic": True}
_MOST_ATTEMPTS = 3
"""A job may be what kills the server."""


class Job(BaseModel):
    id: int
    kind: JobKind
    options: dict[str, Any] = Field(description="What was asked for.")
    state: Literal["running", "done", "failed", "cancelled"] = "running"
    attempts: int = Field(default=0, description="How often it was started; more than once if the server stopped.")
    task: str = Field(
        default="Starting", description="The step under way, of which `done` parts in `total` are finished."
    )
    done: int = 0
    total: int = 0
    seconds: float = 0
    notes: list[str] = []
    error: str | None = None
    result: dict[str, Any] | None = Field(default=None, description="What training found, or the evaluation's figures.")
    report: str | None = Field(default=None, description="The URL of an evaluation's HTML report.")


class Jobs:
    """Any process of the server may add a job, and the one that gets the lock runs it. `refresh` follows each.

    One that `retrains` adds a job by itself whenever the data has grown. That job gives way to any of the owner's.
    """

    def __init__(self, folder: Path, live: LiveProject, refresh: Callable[[], None], *, retrains: bool = False) -> None:
        self._folder, self._live, self._refresh, self._retrains = folder, live, refresh, retrains
        self._file, self._lock = JobFile(folder), FileLock(folder / "jobs.lock", blocking=False)
        self._worker, self._wake, self._is_closed = Worker(), Event(), False
        self._likes_tried, self._revision_tried = 0, ""
        self._own_job: int | None = None

    def start(self, kind: JobKind, options: Mapping[str, Any]) -> Job:
        while (job_id := self._file.add({"kind": kind, "options": options})) is None:
            if (running := self._running()) and running.options == _AUTOMATIC:
                self.cancel(running.id)
            elif running:
                raise RefusalError(409, f"Job {running.id} ({running.kind}) is still running. Wait, or cancel it.")
        self._wake.set()
        return self.get(job_id)

    def all(self) -> list[Job]:
        """The latest first."""
        return list(map(Job.model_validate, self._file.all()))

    def get(self, job_id: int) -> Job:
        if (job := next((each for each in self.all() if each.id == job_id), None)) is None:
            raise RefusalError(404, f"There is no job {job_id}.", "id")
        return job

    def page(self, job_id: int) -> str:
        if (report := self._file.report(self.get(job_id).id)) is None:
            raise RefusalError(404, f"Job {job_id} has no report.", "id")
        return report

    def cancel(self, job_id: int) -> Job:
        self._file.update(self.get(job_id).id, "cancelled")
        return self.get(job_id)

    def start_running(self) -> None:
        Thread(target=self._keep_running, name="sightgraph-jobs", daemon=True).start()

    def close(self) -> None:
        """A job under way stays stored as running."""
        self._is_closed = True
        self._worker.close()

    def _running(self) -> Job | None:
        return next((each for each in self.all() if each.state == "running"), None)

    def _keep_running(self) -> None:
        while not self._is_closed:
            self._wake.clear()
            try:
                self._train_if_untrained()
                if self._retrains and not self._running():
                    self._retrain_if_grown()
                if self._running():
                    with suppress(Timeout), self._lock:
                        if job := self._running():
                            self._run(job)
            except Exception:  # Were this thread to end, no job would run again.
                log.exception("The jobs cannot be read or written.")
                time.sleep(60 * _POLL_SECONDS)
            self._wake.wait(_POLL_SECONDS)

    def _train_if_untrained(self) -> None:
        """A server that started on an empty project gives lists as soon as it has attractions."""
        state = self._live.state
        is_due = DEFAULT_MODEL not in state.stamps and state.snapshot.graph.attraction_count
        if (
            is_due
            and state.revision.token != self._revision_tried
            and DEFAULT_MODEL not in ModelFiles(self._folder).stamps()
        ):
            self._revision_tried = state.revision.token
            self._file.add({"kind": "train", "options": {"encode": False}})

    def _retrain_if_grown(self) -> None:
        """Growth counts from the latest version, also one that was turned down or rolled back."""
        graph, model = self._live.state.snapshot.graph, self._live.state.models.get(DEFAULT_MODEL)
        if self._own_job and (jobs := {each["id"]: each["state"] for each in self._file.all()}):
            # One that gave way to the owner's has tried nothing.
            if jobs.get(self._own_job) == "cancelled" and max(jobs) > self._own_job:
                self._likes_tried = 0
            self._own_job = None
        if model and has_grown(graph, max(self._likes_tried, likes_of(model))):
            kept = (each.summary.get(LIKES, 0) for each in ModelFiles(self._folder).versions(DEFAULT_MODEL)[:1])
            self._likes_tried = max([self._likes_tried, *kept])
            if has_grown(graph, self._likes_tried):
                self._own_job = self._file.add({"kind": "retrain", "options": _AUTOMATIC})
                self._likes_tried = graph.like_total if self._own_job else self._likes_tried

    def _run(self, job: Job) -> None:
        job, report = Job(id=job.id, kind=job.kind, options=job.options, attempts=job.attempts + 1), None
        try:
            if job.attempts > _MOST_ATTEMPTS:
                raise SightgraphError(f"The server stopped {_MOST_ATTEMPTS} times while this job was running.")
            job.result, report = self._work_on(job)
            job.report = report and f"/api/jobs/{job.id}/report"
            self._refresh()
            if cause := self._live.state.refused.get(job.result.get("model", "")):
                job.error = f"The new model was refused: {cause}"
        except WorkerLostError:
            if self._is_closed:
                return
            job.error = "The job's process ended, perhaps for want of memory."
        except Exception as error:
            if not isinstance(error, SightgraphError):
                log.exception("A job failed.")
            job.error = str(error)
        self._file.update(job.id, "failed" if job.error else "done", job.model_dump(), report)
        log.info("job", extra={"fields": {"kind": job.kind, "state": self.get(job.id).state, "seconds": job.seconds}})

    def _work_on(self, job: Job) -> tuple[dict[str, Any], str | None]:
        """In a child process. Meanwhile, store its progress, and end it if the job has been cancelled."""

        def progress(step: str, done: int, total: int) -> None:
            job.task, job.done, job.total = step, done, total

        started, self._worker = time.monotonic(), Worker()
        with ThreadPoolExecutor(1) as thread, closing(self._worker) as worker:
            work = thread.submit(
                worker.call, _TASKS[job.kind], self._folder, job.options, progress=progress, notes=job.notes
            )
            while not (work.done() or self._is_closed) and self._file.update(job.id, "running", job.model_dump()):
                wait([work], _REPORT_SECONDS)
                job.seconds = round(time.monotonic() - started, 1)
        return work.result()
