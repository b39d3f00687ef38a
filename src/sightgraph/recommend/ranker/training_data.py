"""Held-out slices as a table to learn from: for each user, candidates with their features, and which were hits."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, groupby

import numpy as np

from sightgraph.core.arrays import Flags, Floats, Indices
from sightgraph.core.progress import silent
from sightgraph.core.threads import in_order
from sightgraph.recommend.network import stacked
from sightgraph.recommend.ranker.config import BlendConfig
from sightgraph.recommend.ranker.event_weights import weighed
from sightgraph.recommend.ranker.features import FeatureBuilder, fit_signals
from sightgraph.recommend.ranker.likes import Likes
from sightgraph.recommend.ranker.weights import AVERSION, STATED_WEIGHTS
from sightgraph.recommend.scorer import BLOCK_CELLS
from sightgraph.recommend.validation import Split, city_codes

_SAMPLED = 32
_LEFT_OUT = -30.0
"""The log weight of a place that must not count, such as a visited one."""
_HIT_PRIORITY, _RETRIEVED_PRIORITY = 1e30, 1e31


@dataclass(frozen=True)
class Examples:
    """A row for each user of each slice. Columns are the retrieved candidates, then a sample of the other places.

    The sample keeps scores right for the places that a filter brings forward. Adding `offsets` to the log scores
    makes their exponents sum as those of the whole segment would. `listed` marks the retrieved candidates, and
    `wanted` counts the user's held-out likes. `share` is the part of all likes that a slice's segment draws.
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


def gather(
    splits: Iterable[Split],
    segment: str,
    config: BlendConfig,
    event_weights: Floats,
    seed: int,
    *,
    side_by_side: bool = False,
) -> Examples | None:
    """Every signal is rebuilt on each slice's own graph, perhaps several at once. None without a user to test."""
    numbered = enumerate(split for split in splits if len(split.wanted))
    by_graph = (list(own) for _, own in groupby(numbered, lambda each: id(each[1].graph)))
    blocks_of = partial(_blocks, segment, config, event_weights, seed)
    blocks = list(chain.from_iterable((in_order if side_by_side else map)(blocks_of, by_graph)))
    if not blocks:
        return None
    # Slices differ a little in how many places they have, and in which features.
    names, width = blocks[0].names, min(block.hits.shape[1] for block in blocks)
    table, start = np.zeros((sum(len(block.hits) for block in blocks), width, len(names)), np.float32), 0
    columns = [
        [each[:, :width] if each.ndim > 1 else each for each in list(vars(block).values())[2:]] for block in blocks
    ]
    while blocks:
        block = blocks.pop(0)
        own = table[start : (start := start + len(block.hits))]
        if block.names == names:
            own[:] = block.features[:, :width]
        else:
            for at, name in enumerate(block.names):
                if name in names:
                    own[..., names.index(name)] = block.features[:, :width, at]
    return Examples(names, table, *map(np.concatenate, zip(*columns, strict=True)))


def _blocks(
    segment: str, config: BlendConfig, event_weights: Floats, seed: int, splits: Sequence[tuple[int, Split]]
) -> list[Examples]:
    """For numbered slices of one graph."""
    graph, blocks = splits[0][1].graph, []
    builder = FeatureBuilder(graph, config, fit_signals(graph, config, segment, seed, silent))
    members, size = builder.segment(segment).members, min(256, max(1, BLOCK_CELLS // 2 // graph.attraction_count))
    for number, split in splits:
        among = np.flatnonzero(members if split.among is None else split.among)
        runs = [np.arange(len(split.wanted))[at : at + size] for at in range(0, len(split.wanted), size)]
        share = 1 if split.among is None else len(among) / (len(among) + builder.established.sum())
        block = partial(_block, split, builder, segment, among, config.candidates, event_weights, seed)
        for rows, found in zip(runs, in_order(block, runs), strict=True):
            wanted, users = np.diff(split.wanted.offsets)[rows], split.wanted.users[rows]
            blocks.append(Examples(*found, wanted, users, np.full(len(rows), number), np.full(len(rows), float(share))))
    return blocks


def _block(
    split: Split,
    builder: FeatureBuilder,
    segment: str,
    among: Indices,
    count: int,
    event_weights: Floats,
    seed: int,
    rows: Indices,
) -> tuple[list[str], Floats, Floats, Flags, Flags]:
    histories, wanted = split.graph.visits.select(split.wanted.users[rows]), split.wanted.select(rows)
    if histories.kinds.any():
        histories = weighed(histories, event_weights)[0]
    rough = builder.segment(segment).retriever.scores(histories, among)
    if split.destinations is not None:
        rough *= city_codes(split.graph)[among] == split.destinations[rows, None]
    is_hit = wanted.matrix(np.ones(len(wanted.attractions)), split.graph.attraction_count)[:, among].toarray() > 0
    columns, weights, listed = _choose(rough, is_hit, count, np.random.default_rng([seed, rows[0]]))
    features = builder.segment(segment).features(Likes.of(histories), among[columns])
    offsets = weights - AVERSION * builder.traits.aversion(histories, among[columns].astype(np.int32))
    hits = np.take_along_axis(is_hit, columns, 1) & (weights > _LEFT_OUT)
    names = [name for name in features if name not in STATED_WEIGHTS]
    return names, stacked(dict.fromkeys(names, 0), features, hits.shape), offsets.astype(np.float32), listed, hits


def _choose(rough: Floats, is_hit: Flags, count: int, rng: np.random.Generator) -> tuple[Indices, Floats, Flags]:
    """The best `count` columns, the hits, and a priority sample of the rest.

    `rough` holds the retriever's scores, and is (users, places) like `is_hit`. The results are (users, width): the
    chosen columns, the log of how many places each stands for, and whether it was retrieved.
    """
    total = rough.shape[1]
    cutoff = max(total - count, 0)
    is_retrieved = rough >= np.partition(rough, cutoff)[:, [cutoff]]
    is_kept_hit = is_hit & (is_hit.cumsum(axis=1) <= _SAMPLED // 2)

    # Priority sampling: retrieved places come first, then the held-out likes, then the rest by a random priority.
    priorities = rough / (1 - rng.random(rough.shape, np.float32))
    priorities[is_kept_hit] = _HIT_PRIORITY
    priorities[is_retrieved] = _RETRIEVED_PRIORITY
    priorities[rough == 0] = 0

    width = min(count + _SAMPLED, total)
    columns = np.argpartition(-priorities, width - 1)[:, :width]
    order = np.argsort(-np.take_along_axis(priorities, columns, 1), kind="stable")
    columns = np.take_along_axis(columns, order, 1)
    priorities = np.take_along_axis(priorities, columns, 1)
    rough = np.take_along_axis(rough, columns, 1)

    # A sampled place weighs the inverse of its chance of passing the lowest priority that was chosen.
    is_sampled = priorities < _HIT_PRIORITY
    threshold = np.where(is_sampled[:, -1:], priorities[:, -1:], 0) * (width < total)
    inverse_chances = np.maximum(threshold / rough.clip(1e-30), 1)
    log_weights = np.where(is_sampled, np.log(inverse_chances), 0)
    return columns, np.where(rough > 0, log_weights, _LEFT_OUT), priorities > _HIT_PRIORITY
