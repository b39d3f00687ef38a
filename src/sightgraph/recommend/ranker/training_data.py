"""Held-out slices as a table to learn from: for each user, candidates with their features, and which were hits."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from sightgraph.core.arrays import Flags, Floats, Indices
from sightgraph.core.progress import Progress
from sightgraph.core.threads import in_order
from sightgraph.recommend.network import stacked
from sightgraph.recommend.ranker.config import BlendConfig
from sightgraph.recommend.ranker.features import Evidence, fit_signals
from sightgraph.recommend.ranker.likes import Features, Likes
from sightgraph.recommend.ranker.weights import ABROAD, AVERSION
from sightgraph.recommend.scorer import BLOCK_CELLS
from sightgraph.recommend.validation import Split

_SAMPLED = 32
_LEFT_OUT = -30.0


@dataclass(frozen=True)
class Examples:
    """A row for each user of each slice. Columns are the retrieved candidates, then a sample of the other places.

    The sample keeps scores right for the places that a filter brings forward. Adding `offsets` to the log scores
    makes their exponents sum as those of the whole shelf would. `listed` marks the retrieved candidates, and
    `wanted` counts the user's held-out likes. `share` is the part of all likes that a slice's shelf draws.
    """

    names: list[str]
    features: Floats
    offsets: Floats
    listed: Flags
    hits: Flags
    wanted: Indices
    users: Indices
    slices: Indices
    share: Floats


def gather(splits: Iterable[Split], shelf: str, config: BlendConfig, seed: int, progress: Progress) -> Examples | None:
    """Every signal is rebuilt on each slice's own graph. None if no slice has a user to test."""
    names: list[str] = []
    blocks, graph = [], None
    for number, split in enumerate(split for split in splits if len(split.wanted)):
        if split.graph is not graph:
            graph = split.graph
            evidence = Evidence(graph, config, fit_signals(graph, config, shelf, seed, progress))
        members = evidence.shelf(shelf).members
        among = np.flatnonzero(members if split.among is None else split.among)
        size = min(256, max(1, BLOCK_CELLS // 2 // split.graph.attraction_count))
        runs = [np.arange(len(split.wanted))[at : at + size] for at in range(0, len(split.wanted), size)]
        share = 1 if split.among is None else len(among) / (len(among) + evidence.established.sum())
        block = partial(_block, split, evidence, shelf, among, config.candidates, seed)
        for rows, (features, offsets, listed, hits) in zip(runs, in_order(block, runs), strict=True):
            names = names or [name for name in features if name not in ABROAD]
            table = stacked(dict.fromkeys(names, 0), features, hits.shape)
            columns = (
                np.diff(split.wanted.offsets)[rows],
                split.wanted.users[rows],
                *np.full((len(rows), 2), (number, share)).T,
            )
            blocks.append((table, offsets, listed, hits, *columns))
    if not blocks:
        return None
    # Slices differ a little in how many places they have.
    width = min(block[1].shape[1] for block in blocks)
    trimmed = [[each[:, :width] if each.ndim > 1 else each for each in block] for block in blocks]
    return Examples(names, *map(np.concatenate, zip(*trimmed, strict=True)))


def _block(
    split: Split, evidence: Evidence, shelf: str, among: Indices, count: int, seed: int, rows: Indices
) -> tuple[Features, Floats, Flags, Flags]:
    histories, wanted = split.graph.visits.select(split.wanted.users[rows]), split.wanted.select(rows)
    rough = evidence.shelf(shelf).retriever.scores(histories, among)
    is_hit = wanted.matrix(np.ones(len(wanted.attractions)), split.graph.attraction_count)[:, among].toarray() > 0
    columns, weights, listed = _choose(rough, is_hit, count, np.random.default_rng([seed, rows[0]]))
    features = evidence.shelf(shelf).features(Likes.of(histories), among[columns])
    offsets = weights - AVERSION * evidence.traits.aversion(histories, among[columns].astype(np.int32))
    return features, offsets.astype(np.float32), listed, np.take_along_axis(is_hit, columns, 1) & (weights > _LEFT_OUT)


def _choose(rough: Floats, is_hit: Flags, count: int, rng: np.random.Generator) -> tuple[Indices, Floats, Flags]:
    """The best `count` columns, the hits, and a priority sample of the rest with the log of each one's weight."""
    total = rough.shape[1]
    best = rough >= np.partition(rough, max(total - count, 0))[:, [max(total - count, 0)]]
    priorities = rough / (1 - rng.random(rough.shape, np.float32))
    # The top of the order is for the retrieved, however many tie, and then for the hits.
    priorities[is_hit & (is_hit.cumsum(axis=1) <= _SAMPLED // 2)] = 1e30
    priorities[best] = 1e31
    priorities[rough == 0] = 0
    width = min(count + _SAMPLED, total)
    columns = np.argpartition(-priorities, width - 1)[:, :width]
    columns = np.take_along_axis(columns, np.argsort(-np.take_along_axis(priorities, columns, 1), kind="stable"), 1)
    priorities, rough = (np.take_along_axis(each, columns, 1) for each in (priorities, rough))
    threshold = np.where(priorities[:, -1:] < 1e30, priorities[:, -1:], 0) * (width < total)
    weights = np.where(priorities < 1e30, np.log(np.maximum(threshold / rough.clip(1e-30), 1)), 0)
    return columns, np.where(rough > 0, weights, _LEFT_OUT), priorities > 1e30
