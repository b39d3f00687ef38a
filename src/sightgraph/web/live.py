"""A project that answers from a pinned view, and swaps in a new one as its data and models change."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from threading import Event, Lock, Thread, get_ident
from typing import NamedTuple

from filelock import FileLock

from sightgraph.core.errors import SightgraphError, StoreError
from sightgraph.core.machine import release_memory
from sightgraph.core.model import TrainedModel, split_key
from sightgraph.core.names import LANGUAGES
from sightgraph.core.progress import silent
from sightgraph.graph.graph import Graph
from sightgraph.graph.public import public_graph
from sightgraph.ingest.graph_build.builder import Snapshot, with_same_indices
from sightgraph.ingest.graph_build.loader import GraphLoader
from sightgraph.project import Project
from sightgraph.recommend.models import EarlierModels, Models, PublicModels
from sightgraph.recommend.training import fault_of
from sightgraph.store.changes import Revision
from sightgraph.store.database import kept_open, open_store
from sightgraph.store.models import ModelFiles
from sightgraph.web.giving_way import giving_way
from sightgraph.web.peers import Peers
from sightgraph.web.tasks import build_graph
from sightgraph.web.worker import Worker, WorkerLostError

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.5
_LONG_HISTORY = 12  # likes; enough for the kernel of long histories to be loaded too
_REST = 20
"""After single reviews or edits, the next whole view waits this many times as long as the last one took."""
_PAUSE_SECONDS = 2
"""And at least this long after an edit, since more may follow."""
_SMALL = 20_000
"""Up to this many attractions, reviews and events, a whole view is made at once and in this process."""


class State(NamedTuple):
    """What the current view was made from. `refused` gives the cause for each model file that is not in use.

    `project` is the owner's view, and `public` everybody else's, of the graph `shared`. `scorers` are those of the
    two. Unless `is_whole`, the views have edits that the scorers have not seen.
    """

    project: Project
    public: Project
    snapshot: Snapshot
    shared: Graph
    revision: Revision
    stamps: dict[str, tuple[int, int]]
    models: dict[str, TrainedModel]
    refused: dict[str, str]
    scorers: tuple[Models, Models]
    is_whole: bool = True


class LiveProject:
    """Take `current` or `public` once for each request, so that the whole reply comes from one graph and one model.

    A single review needs nothing more, since a user's own are read afresh. After any other write, `refresh`.
    `adapt` is called on each new view. Of several `peers`, one at a time builds a graph, and the first keeps the cache.
    """

    def __init__(
        self, project: Project, *, adapt: Callable[[Project], None] = lambda view: None, peers: Peers | None = None
    ) -> None:
        self._project, self._files = project, ModelFiles(project.path)
        saves = not peers or peers.number == 0
        # Under a stream of events, each graph's indexes would be written only to be replaced.
        self._graphs = GraphLoader(project.path, cache=project.cache, saves=saves, saves_indexes=False)
        self._turn_to_build = FileLock(peers.scratch / "build.lock") if peers else nullcontext()
        self._building, self._publishing, self._due = Lock(), Lock(), 0.0
        self._awaiting: set[int] = set()  # the threads that wait for a change of the data to be served
        self._adapt, self._builder = adapt, Worker()
        self.state = self._whole(None)
        release_memory()

    @property
    def current(self) -> Project:
        return self.state.project

    @property
    def public(self) -> Project:
        return self.state.public

    @property
    def is_warm(self) -> bool:
        """Whether the views' indexes are built. For a while after an edit, a request may have to build one."""
        return self.state.is_whole

    def refresh(self) -> None:
        """Return once the view has all that was written before the call. Requests use the old one until then."""
        self.refresh_data()
        if self._stamps() != self.state.stamps:
            with self._building:
                if self._stamps() != self.state.stamps:
                    self._swap()

    def refresh_data(self) -> None:
        """The same, but it takes up a new model only if the data needs a whole new view anyway."""
        if self._serve_edits():
            return
        self._awaiting.add(get_ident())
        try:
            with self._building:
                if not self._serve_edits():
                    self._swap()
        finally:
            self._awaiting.remove(get_ident())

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
        revision = self.state.revision
        while not stop.wait(_POLL_SECONDS):
            if revision != (revision := self.state.revision):
                release_memory()
            try:
                self.refresh()
                with self._building:
                    if time.monotonic() > self._due and self._is_behind():
                        self._swap()
            except (SightgraphError, OSError) as error:
                if self._builder.closed:
                    return
                log.error("The project cannot be read, so the last good state is served: %s", error)
                stop.wait(10 * _POLL_SECONDS)
            except Exception:  # Were this thread to end, the server would answer from old data for good.
                log.exception("The project cannot be followed, so the last good state is served.")
                stop.wait(10 * _POLL_SECONDS)

    def _stamps(self) -> dict[str, tuple[int, int]]:
        """Of the models in use, and of the other versions that a running experiment needs."""
        stamps = self._files.stamps()
        if kept := {key for key in stamps if split_key(key)[1]}:
            with open_store(self._project.path) as store:
                kept -= set(running.models if (running := store.experiments.running()) else ())
        return {key: stamp for key, stamp in stamps.items() if key not in kept}

    def _is_behind(self) -> bool:
        with open_store(self._project.path) as store:
            return not self.state.is_whole or store.changes.revision() != self.state.revision

    def _serve_edits(self) -> bool:
        """Whether the view now has all the data but single reviews. That takes milliseconds, or is not done."""
        with self._publishing:
            if (edited := self._edited(self.state)) is None:
                return False
            if self.state.is_whole and not edited.is_whole:
                self._due = max(self._due, time.monotonic() + _PAUSE_SECONDS)
            self.state = edited
            return True

    def _edited(self, state: State) -> State | None:
        """The state with the edits since, and the scorers that it has. None if the changes need a whole new view."""
        with open_store(self._project.path) as store:
            revision, change = store.changes.revision(), store.changes.since(state.revision)
            if not change.touches_catalogue and not change.in_bulk:
                return state
            if change.in_bulk or _is_small(state.snapshot):
                return None
            if (snapshot := with_same_indices(store, state.snapshot, change)) is None:
                return None
        graph, (scorers, public_scorers) = snapshot.graph, state.scorers
        graph.inherit(state.snapshot.graph)
        view = self._project.view(revision.token, graph, scorers)
        public = self._project.view(revision.token, shared := _public(graph, state), public_scorers, is_public=True)
        for each in view, public:
            self._adapt(each)
        return state._replace(
            project=view, public=public, snapshot=snapshot, shared=shared, revision=revision, is_whole=False
        )

    def _swap(self) -> None:
        seconds, published = 0.0, False
        while not published:
            before, start = self.state, time.monotonic()
            if not _is_small(before.snapshot):
                self._build_elsewhere()
            seconds += time.monotonic() - start
            # Its pauses must not lengthen the rest after it.
            start = time.thread_time()
            with giving_way(lambda: bool(self._awaiting)):
                whole = self._whole(before)
            seconds += time.thread_time() - start
            with self._publishing:
                # Edits that were served meanwhile must not go again.
                if state := whole if self.state is before else self._edited(whole):
                    self.state, published = state, True
        del before
        release_memory()
        self._due = time.monotonic() + _REST * seconds

    def _build_elsewhere(self) -> None:
        """Leave the graph in the cache if it must be read anew, which in this process would hold up every request."""
        with self._turn_to_build:
            try:
                if not self._graphs.has_little_to_do():
                    self._builder.call(build_graph, self._project.path, self._project.cache, once=True)
            except WorkerLostError:
                raise StoreError("The change is stored, but the process that builds the graph ended.") from None

    def _whole(self, old: State | None) -> State:
        """A model that cannot be read, or that gives no list, is refused, and its last good version stays."""
        stamps, held = self._stamps(), self._graphs.current()
        revision, snapshot, graph = held.revision, held.snapshot, held.graph
        if old:
            graph.inherit(old.snapshot.graph)
        models, refused = {}, {}
        for name in stamps:
            try:
                if model := self._files.load(name):
                    models[name] = model
            except SightgraphError as error:
                refused[name] = str(error)
        view = self._project.view(revision.token, graph, scorers := Models(self._project.path, silent, models))
        for name in list(models):
            if cause := _fault(view, name, models[name]):
                refused[name] = cause
                del models[name]
        if refused:
            kept = old.models if old else {}
            models |= {name: kept[name] for name in refused if name in kept}
            view = self._project.view(revision.token, graph, scorers := Models(self._project.path, silent, models))
            for name in models:
                _fault(view, name, models[name])
            for name in refused.keys() - (old.refused.keys() if old else set()):
                log.error("Refused the model %s: %s", name, refused[name])
        shared, public_scorers = _public(graph, old), PublicModels(scorers, graph)
        public = self._project.view(revision.token, shared, public_scorers, is_public=True)
        for name, model in models.items():
            _fault(public, name, model)
        for each in view, public:
            _warm_up(each)
            self._adapt(each)
        earlier = EarlierModels(scorers, revision.token, graph), EarlierModels(public_scorers, revision.token, shared)
        return State(view, public, snapshot, shared, revision, stamps, models, refused, earlier)


def _public(graph: Graph, old: State | None) -> Graph:
    if (shared := public_graph(graph)) is not graph:
        for earlier in (old.shared, graph) if old else (graph,):
            shared.inherit(earlier)
    return shared


def _is_small(snapshot: Snapshot) -> bool:
    return snapshot.graph.attraction_count + len(snapshot.graph.log) <= _SMALL


def _warm_up(view: Project) -> None:
    """Build the graph's indexes now, rather than within somebody's request."""
    if view.stats()["attractions"]:
        best = view.recommend(model="popularity", k=1, rules=False)[0]
        for language in LANGUAGES:
            view.overview(language=language)
        view.related(best.attraction)
        view.neighbours(best.attraction)
        view.search(view.show(best.attraction).name)


def _fault(view: Project, key: str, model: TrainedModel) -> str | None:
    """Ask for a list, which also builds the scorer before any request needs it."""

    def scores() -> Iterator[float]:
        if view.stats()["attractions"]:
            liked = [each.attraction for each in view.recommend(model="popularity", k=_LONG_HISTORY, rules=False)]
            yield from (
                each.score for some in (liked[:2], liked) for each in view.recommend(like=some, model=key, rules=False)
            )

    return fault_of(model, scores)
