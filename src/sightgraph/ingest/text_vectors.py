"""A vector for each attraction, from the meaning of its names and its description."""

import logging
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import NamedTuple

import numpy as np

from sightgraph.core.arrays import Floats, Indices
from sightgraph.core.errors import SightgraphError, StoreError
from sightgraph.core.progress import Progress, silent
from sightgraph.graph.graph import Graph
from sightgraph.store.database import open_store
from sightgraph.store.vectors import VectorFile
from sightgraph.text.sentence_model import encode, load, model_name
from sightgraph.text.words import text_key

log = logging.getLogger(__name__)

_WEIGHTS = 0.4, 0.6
"""Of the names and of the description."""
_CHUNK = 1_000
"""So many attractions are encoded and stored at a time, so that a job that is stopped loses little."""
_MOST_WITHIN_A_REQUEST = 200
_PRIOR_TEXTS = 5


class Space(NamedTuple):
    """`vectors` is (attractions, d), with zeros for one that has not been encoded.

    They are centred: what all the catalogue's texts share, such as their language, is taken away. That is `centre`.
    """

    model: str
    vectors: Floats
    centre: Floats

    def vectors_of(self, texts: list[str]) -> Floats:
        """A wish shares only part of that, so it loses half."""
        return _unit(encode(self.model, texts) - self.centre / 2)


class _Held(NamedTuple):
    keys: Indices
    stamp: object
    space: Space | None


class TextVectors:
    """Those of one project. Its views share them."""

    def __init__(self, folder: Path, progress: Progress = silent) -> None:
        self._folder, self._progress = folder, progress
        self._held: _Held | None = None
        self._lock = Lock()

    def attached(self, graph: Graph, *, encodes: bool) -> Graph:
        """The graph with `text_vectors`, if the project has any. Without `encodes`, the model is never loaded."""
        if encodes:
            self._encode_missing(graph, most=graph.attraction_count)
        space = self._stored(graph.text_keys)
        return replace(graph, text_vectors=space.vectors) if space else graph

    def exist(self) -> bool:
        return bool(self._stamp()[1])

    def among(self, graph: Graph, attractions: Indices) -> Floats | None:
        """The stored vectors of a few attractions, centred among themselves."""
        return space.vectors if (space := self._stored(graph.text_keys[attractions])) else None

    def space(self, graph: Graph, *, is_serving: bool) -> Space | None:
        """For wishes. A server leaves all but a few new texts to `train`, and goes by the vectors that it has."""
        with self._lock:
            held = self._held
            if not (held and np.array_equal(held.keys, graph.text_keys) and held.stamp == self._stamp()):
                self._encode_missing(graph, _MOST_WITHIN_A_REQUEST if is_serving else graph.attraction_count)
                held = self._held = _Held(graph.text_keys, self._stamp(), _if_usable(self._stored(graph.text_keys)))
            return held.space

    def _stamp(self) -> tuple[str | None, int]:
        return (model := model_name()), VectorFile(self._folder, model).stamp() if model else 0

    def _stored(self, keys: Indices) -> Space | None:
        try:
            return _combined(model, VectorFile(self._folder, model), keys) if (model := model_name()) else None
        except StoreError as error:
            log.warning("%s", error)
            return None

    def _encode_missing(self, graph: Graph, most: int) -> None:
        """Unless more than `most` attractions lack a vector. A model that cannot be had is no reason to fail."""
        if (model := model_name()) is None:
            return
        try:
            self._encode(graph, model, most)
        except SightgraphError as error:
            log.warning("%s", error)

    def _encode(self, graph: Graph, model: str, most: int) -> None:
        file = VectorFile(self._folder, model)
        is_missing = (graph.text_keys != 0) & ~np.isin(graph.text_keys, file.keys())
        wanted, attractions = set(graph.text_keys[is_missing].tolist()), np.flatnonzero(is_missing.any(axis=1))
        if not 0 < len(attractions) <= most:
            return
        from sightgraph.ingest.graph_build.records import read_records
        from sightgraph.ingest.graph_build.rows import texts_of

        for start in range(0, len(attractions), _CHUNK):
            self._progress("Encoding texts", start, len(attractions))
            with open_store(self._folder) as store:
                records = read_records(store, graph.entities.take(attractions[start : start + _CHUNK]))
            texts = {text_key(text): text for each in records.attractions for text in texts_of(each)}
            if keys := [key for key in texts if key in wanted]:
                file.add(keys, encode(model, [texts[key] for key in keys]))
                wanted.difference_update(keys)
        self._progress("Encoding texts", len(attractions), len(attractions))


def _if_usable(space: Space | None) -> Space | None:
    """The vectors may be there and their model not, as on a machine that is offline."""
    try:
        if space:
            load(space.model)
    except SightgraphError as error:
        log.warning("%s", error)
        return None
    return space


def _combined(model: str, file: VectorFile, keys: Indices) -> Space | None:
    """`keys` is (attractions, 2), for the names and the description."""
    known, stored = file.read(np.unique(keys))
    if not len(known):
        return None
    total, centre = np.zeros((len(keys), stored.shape[1]), np.float32), np.zeros(stored.shape[1], np.float32)
    for column, weight in zip(keys.T, _WEIGHTS, strict=True):
        rows = np.flatnonzero(np.isin(column, known))
        vectors = stored[known.searchsorted(column[rows])].astype(np.float32)
        # The mean of very few texts is mostly their own meaning.
        mean = vectors.sum(axis=0) / (len(rows) + _PRIOR_TEXTS)
        vectors -= mean
        total[rows] += weight * _unit(vectors)
        centre += weight * mean
    return Space(model, _unit(total), centre)


def _unit(vectors: Floats) -> Floats:
    """In place."""
    vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors)).clip(1e-9)[:, None]
    return vectors
