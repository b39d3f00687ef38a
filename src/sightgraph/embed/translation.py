"""Train TransD or TransE: one thread draws false triples while another descends on the epoch before."""

import math
from contextlib import closing
from typing import Literal

import numpy as np

from sightgraph.core.arrays import Floats, Indices
from sightgraph.core.errors import ConfigError, TrainingError
from sightgraph.core.progress import Progress, silent
from sightgraph.core.threads import ahead, thread_count
from sightgraph.embed._simd import from_table, to_table
from sightgraph.embed._translation_kernels import TRANSD, TRANSE, Parameters, train_pairs
from sightgraph.embed.config import TranslationConfig
from sightgraph.embed.negatives import plan_corruptions, shuffled_pairs
from sightgraph.embed.vectors import TranslationVectors

_MODELS = {"transd": ("TransD", TRANSD), "transe": ("TransE", TRANSE)}
_BATCH = 1 << 17  # pairs in one kernel call: hundredths of a second
_START_LENGTH = 0.1


def train_translation(
    model: Literal["transd", "transe"],
    triples: Indices,
    entity_types: Indices,
    n_relations: int,
    config: TranslationConfig,
    seed: int,
    progress: Progress = silent,
    threads: int | None = None,
) -> TranslationVectors:
    """Embed (n, 3) triples of head, relation and tail; `entity_types` is (n_entities,).

    The result depends on neither the order of the triples nor `threads`, of which at most two are used.
    """
    if model not in _MODELS:
        raise ConfigError(f"The model is {model!r}; use {' or '.join(_MODELS)}.")
    name, code = _MODELS[model]
    threads = thread_count(threads)
    _check_triples(triples, len(entity_types), n_relations)
    corruptions = plan_corruptions(triples, entity_types, n_relations, config.sampling)
    rng = np.random.default_rng(seed)
    parameters = _initial_parameters(code, len(entity_types), n_relations, config.dimensions, rng)

    losses = np.zeros(config.epochs)
    per_epoch, done = len(corruptions.triples), 0
    total = per_epoch * config.epochs
    drawn = (shuffled_pairs(corruptions, rng) for _ in range(config.epochs))
    with closing(ahead(drawn, threads)) as epochs:
        for epoch, pairs in enumerate(epochs):
            for start in range(0, per_epoch, _BATCH):
                batch = pairs[start : start + _BATCH]
                rate = config.learning_rate * (1 - done / total if config.decay else 1.0)
                loss = train_pairs(code, parameters, batch, float(config.margin), rate)
                if not math.isfinite(loss):
                    raise _diverged(name, config)
                losses[epoch] += loss / per_epoch
                done += len(batch)
                progress(name, done, total)

    arrays = {field: from_table(table, config.dimensions) for field, table in parameters._asdict().items()}
    if not all(np.isfinite(array).all() for array in arrays.values()):
        raise _diverged(name, config)
    return TranslationVectors(**arrays, losses=losses.astype(np.float32))


def _check_triples(triples: Indices, n_entities: int, n_relations: int) -> None:
    # Kernels do not check bounds.
    if triples.ndim != 2 or triples.shape[1] != 3 or triples.dtype.kind not in "iu":
        raise ValueError(f"Triples must be integers of shape (n, 3), not {triples.dtype} {triples.shape}.")
    if ((triples < 0) | (triples >= [n_entities, n_relations, n_entities])).any():
        raise ValueError(f"A triple points outside the {n_entities} entities or {n_relations} relations.")


def _initial_parameters(
    model: int, n_entities: int, n_relations: int, dimensions: int, rng: np.random.Generator
) -> Parameters:
    def scatter(n: int, length: float) -> Floats:
        """Rows of about this length, and never much longer."""
        return (rng.random((n, dimensions), np.float32) * 2 - 1) * (length * math.sqrt(3 / dimensions))

    # TransD's projection vectors must not start at zero, where they have no gradient.
    projection_length = _START_LENGTH if model == TRANSD else 0
    return Parameters(
        entities=to_table(scatter(n_entities, _START_LENGTH)),
        relations=to_table(scatter(n_relations, _START_LENGTH)),
        entity_projections=to_table(scatter(n_entities, projection_length)),
        relation_projections=to_table(scatter(n_relations, projection_length)),
    )


def _diverged(name: str, config: TranslationConfig) -> TrainingError:
    return TrainingError(
        f"{name} training failed: the loss or the vectors are no longer finite. "
        f"Try a learning_rate below {config.learning_rate:g}."
    )
