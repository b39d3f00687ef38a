"""A project that answers from a pinned view, and swaps in a new one as its data and models change."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Lock, Thread
from typing import NamedTuple

from sightgraph.core.errors import SightgraphError, StoreError
from sightgraph.core.model import TrainedModel
from sightgraph.core.names import LANGUAGES
from sightgraph.core.progress import silent
from sightgraph.project import Project
from sightgraph.recommend.training import fault_of
from sightgraph.store.database import kept_open, open_store
from sightgraph.store.models import ModelFiles
from sightgraph.store.store import Revision
from sightgraph.web.tasks import build_graph
from sightgraph.web.worker import Worker, WorkerLostError

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.5
_LONG_HISTORY = 12  # likes; enough for the kernel of long histories to be loaded too
_REST = 20
"""After new reviews alone, the next graph waits this many times as long as the last one took."""
_SMALL = 20_000
"""Up to this many attractions and reviews, a graph is built sooner than another process starts."""


class State(NamedTuple):
    """What the current view was made from. `refused` gives the cause for each model file that is not in use.

    `project` is the owner's view, and `public` everybody else's.
    """

    project: Project
    public: Project
    revision: Revision
    stamps: dict[str, tuple[int, int]]
    models: dict[str, TrainedModel]
    refused: dict[str, str]


class LiveProject:
    """Take `current` or `public` once for each request, so that the whole reply comes from one graph and one model.

    A single review needs nothing more, since a user's own are read afresh. After any other write, `refresh`.
    `adapt` is called on each new view.
    """

    def __init__(self, project: Project, *, adapt: Callable[[Project], None] = lambda view: None) -> None:
        self._project, self._files = project, ModelFiles(project.path)
        self._lock, self._due = Lock(), 0.0
        self._adapt, self._builder = adapt, Worker()
        build_graph(silent, project.path, project.cache)
        self.state = self._next(None)

    @property
    def current(self) -> Project:
        return self.state.project

    @property
    def public(self) -> Project:
        return self.state.public

    def refresh(self) -> None:
        """Return once the view has all that was written before the call. Requests use the old one until then."""
        with self._lock:
            revision, old = self._revision(), self.state
            if revision.catalogue != old.revision.catalogue or self._files.stamps() != old.stamps:
                self._swap(revision)

    @contextmanager
    def following(self) -> Iterator[None]:
        """Meanwhile, pick up what other processes import and train, and fold new reviews into the graph."""
        stop = Event()
        watcher = Thread(target=self._watch, args=(stop,), name="sightgraph-refresh", daemon=True)
        with kept_open(self._project.path):
            watcher.start()
            try:
                yield
            finally:
                stop.set()
                self.close()
                watcher.join()

    def close(self) -> None:
        """End the process that is building a graph, if any. The view then stays as it is."""
        self._builder.close()

    def _watch(self, stop: Event) -> None:
        while not stop.wait(_POLL_SECONDS):
            try:
                self.refresh()
                with self._lock:
                    if time.monotonic() > self._due and (revision := self._revision()) != self.state.revision:
                        self._swap(revision)
            except (SightgraphError, OSError) as error:
                if self._builder.closed:
                    return
                log.error("The project cannot be read, so the last good state is served: %s", error)
                stop.wait(10 * _POLL_SECONDS)
            except Exception:  # Were this thread to end, the server would answer from old data for good.
                log.exception("The project cannot be followed, so the last good state is served.")
                stop.wait(10 * _POLL_SECONDS)

    def _swap(self, revision: Revision) -> None:
        start, counts = time.monotonic(), self.current.stats()
        if revision != self.state.revision:
            if counts["attractions"] + counts["reviews"] <= _SMALL:
                build_graph(silent, self._project.path, self._project.cache)
            else:
                # In this process, building it would hold up every request.
                try:
                    self._builder.call(build_graph, self._project.path, self._project.cache, once=True)
                except WorkerLostError:
                    raise StoreError("The change is stored, but the process that builds the graph ended.") from None
        self.state = self._next(self.state, revision)
        self._due = start + (1 + _REST) * (time.monotonic() - start)

    def _next(self, old: State | None, revision: Revision | None = None) -> State:
        """A model that cannot be read, or that gives no list, is refused, and its last good version stays."""
        revision, stamps = revision or self._revision(), self._files.stamps()
        models, refused = {}, {}
        for name in stamps:
            try:
                if model := self._files.load(name):
                    models[name] = model
            except SightgraphError as error:
                refused[name] = str(error)
        view = self._project.pinned(models)
        for name in list(models):
            if cause := _fault(view, models[name]):
                refused[name] = cause
                del models[name]
        if refused:
            kept = old.models if old else {}
            models |= {name: kept[name] for name in refused if name in kept}
            view = self._project.pinned(models)
            for name in models:
                _fault(view, models[name])
            for name in refused.keys() - (old.refused.keys() if old else set()):
                log.error("Refused the model %s: %s", name, refused[name])
        public = view.public()
        for model in models.values():
            _fault(public, model)
        for each in view, public:
            _warm_up(each)
            self._adapt(each)
        return State(view, public, revision, stamps, models, refused)

    def _revision(self) -> Revision:
        with open_store(self._project.path) as store:
            return store.revision()


def _warm_up(view: Project) -> None:
    """Build the graph's indexes now, rather than within somebody's request."""
    if view.stats()["attractions"]:
        best = view.recommend(model="popularity", k=1)[0]
        for language in LANGUAGES:
            view.overview(language=language)
        view.related(best.attraction)
        view.neighbours(best.attraction)
        view.search(best.name)


def _fault(view: Project, model: TrainedModel) -> str | None:
    """Ask for a list, which also builds the scorer before any request needs it."""

    def scores() -> Iterator[float]:
        if view.stats()["attractions"]:
            liked = [each.attraction for each in view.recommend(model="popularity", k=_LONG_HISTORY)]
            yield from (
                each.score for some in (liked[:2], liked) for each in view.recommend(like=some, model=model.name)
            )

    return fault_of(model, scores)
