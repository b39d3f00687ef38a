"""A project's models, ready to score its graph."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from sightgraph.core.errors import ConfigError, NotFoundError
from sightgraph.core.model import TrainedModel, split_key
from sightgraph.core.progress import Progress
from sightgraph.core.requests.request import DEFAULT_MODEL
from sightgraph.core.requests.training import TrainRequest
from sightgraph.core.spelling import shell_command
from sightgraph.core.workers import HERE, Workers
from sightgraph.graph.graph import Graph
from sightgraph.graph.public import PublicGraph
from sightgraph.ingest.text_vectors import TextVectors
from sightgraph.recommend.public import PublicScorer
from sightgraph.recommend.scorer import ExplainingScorer
from sightgraph.recommend.scorers.registry import MODELS
from sightgraph.recommend.steering.impressions import SINKING, fit_sinking
from sightgraph.recommend.training import (
    blind_scorer_of,
    check_model,
    is_outgrown,
    knows_users,
    learns,
    scorer_of,
    train_model,
    warn_if_stale,
)
from sightgraph.store.database import open_store
from sightgraph.store.models import ModelFiles

log = logging.getLogger(__name__)


LIKES = "likes"
"""In the default model's summary: how many the project had when it was trained."""


class About(NamedTuple):
    """A model that learns nothing has no `version`."""

    name: str
    version: int | None
    summary: Mapping[str, Any]


class Models:
    """Trains a model that is missing, and keeps each scorer while its model and graph stay the same.

    A model goes by a key: its name, or NAME@N for one version. With `pinned`, those are the only models: no file is
    read, and nothing is trained or stored.
    """

    def __init__(self, folder: Path, progress: Progress, pinned: Mapping[str, TrainedModel] | None = None) -> None:
        self._folder, self._progress = folder, progress
        self.files, self._vectors = ModelFiles(folder), TextVectors(folder, progress)
        self._pinned = None if pinned is None else dict(pinned)
        self._scorers: dict[str, tuple[TrainedModel, Graph, ExplainingScorer]] = {}

    def train(self, asked: TrainRequest, revision: str, graph: Graph, workers: Workers = HERE) -> TrainedModel:
        return self.files.save(self.fit(asked, revision, graph, workers))

    def fit(self, asked: TrainRequest, revision: str, graph: Graph, workers: Workers = HERE) -> TrainedModel:
        """Nothing is stored."""
        if asked.model == DEFAULT_MODEL:
            graph = self._vectors.attached(graph, encodes=asked.encode)
        model = train_model(graph, revision, asked.model, asked.seed, asked.settings, self._progress, workers)
        if asked.model == DEFAULT_MODEL:
            model.summary[LIKES] = graph.like_total
            with open_store(self._folder) as store:
                if showings := store.events.showings():
                    model.summary[SINKING] = fit_sinking(showings)
        return model

    def has(self, key: str) -> bool:
        """Whether a version is at hand. A name alone always is."""
        if split_key(key)[1] is None:
            return True
        try:
            return bool(self._version(key))
        except NotFoundError:
            return False

    def about(self, key: str, revision: str, graph: Graph) -> About:
        model = self.model(key, revision, graph)
        return About(model.name, model.version if learns(model.name) else None, model.summary)

    def model(self, key: str, revision: str, graph: Graph) -> TrainedModel:
        name, number = split_key(key)
        check_model(name)
        if number is not None:
            return self._version(key)
        if self._pinned is not None:
            if name not in self._pinned and learns(name):
                raise ConfigError(
                    f"model {name} is not trained. Run: {shell_command('train', model=name)}", field="model"
                )
            if name not in self._pinned:
                self._pinned[name] = train_model(graph, revision, name, 0, {}, self._progress)
            return self._pinned[name]
        if (model := self.files.load(name)) is None:
            log.info("Training %s, which this project has not trained yet.", name)
            model = self.files.keep(self.fit(TrainRequest(name, encode=False), revision, graph))
        elif is_outgrown(model, graph):
            log.info("Training %s again, since it had too few reviews to learn from.", name)
            again = TrainRequest(name, seed=model.seed, settings=model.settings, encode=False)
            model = self.files.keep(self.fit(again, revision, graph))
        return model

    def _version(self, key: str) -> TrainedModel:
        if self._pinned is None:
            return self.files.find(key)
        if found := next((each for each in list(self._pinned.values()) if each.key == key), None):
            return found
        served = "A server has the versions in use, and those of a running experiment."
        raise NotFoundError(f"The model {key[:200]} is not being served. {served}", field="model")

    def scorer(self, key: str, revision: str, graph: Graph) -> ExplainingScorer:
        model = self.model(key, revision, graph)
        # The version in use has one scorer under both its keys.
        name = model.name if self._pinned and self._pinned.get(model.name) is model else key
        held = self._scorers.get(name)
        if held is None or held[0] is not model or held[1] is not graph:
            warn_if_stale(model, graph, revision)
            held = model, graph, scorer_of(model, graph, revision)
            self._scorers = {other: each for other, each in self._scorers.items() if each[1] is graph} | {name: held}
        return held[2]


class EarlierModels(Models):
    """Pinned models with the scorers of an earlier graph, for a later one in which nothing has another index.

    A scorer takes seconds to build for a large catalogue, and a few edits barely change it.
    """

    def __init__(self, models: Models, revision: str, graph: Graph) -> None:
        self._models, self._revision, self._graph = models, revision, graph

    def has(self, key: str) -> bool:
        return self._models.has(key)

    def about(self, key: str, revision: str, graph: Graph) -> About:
        return self._models.about(key, self._revision, self._graph)

    def model(self, key: str, revision: str, graph: Graph) -> TrainedModel:
        return self._models.model(key, self._revision, self._graph)

    def scorer(self, key: str, revision: str, graph: Graph) -> ExplainingScorer:
        return self._models.scorer(key, self._revision, self._graph)


class PublicModels(Models):
    """The `owners` pinned models, for the public graph of `whole`. Their scorers use nothing that few users share."""

    def __init__(self, owners: Models, whole: Graph) -> None:
        self._owners, self._whole = owners, whole
        self._public: dict[str, ExplainingScorer] = {}

    def about(self, key: str, revision: str, graph: Graph) -> About:
        return self._owners.about(key, revision, self._whole)

    def model(self, key: str, revision: str, graph: Graph) -> TrainedModel:
        raise ConfigError("A public view gives lists only.")

    def scorer(self, key: str, revision: str, graph: Graph) -> ExplainingScorer:
        if key not in self._public:
            self._public[key] = self._guarded(key, revision, graph)
        return self._public[key]

    def _guarded(self, key: str, revision: str, graph: Graph) -> ExplainingScorer:
        model = self._owners.model(key, revision, self._whole)
        signed = graph.signed if isinstance(graph, PublicGraph) else graph
        full = self._owners.scorer(key, revision, signed) if signed is self._whole else None
        # A model of other data may have learnt from users who have gone since.
        if full and graph is signed and (model.revision == revision or not knows_users(model)):
            return full
        full = full or scorer_of(model, signed, revision)
        blind = blind_scorer_of(model, graph, revision)
        return PublicScorer(graph, full, blind, full_sees_dislikes=model.name in MODELS)
