"""Which false triples may stand against each true one.

The forbidden entities are counted out beforehand, so a draw never has to be repeated: it picks a rank among
the allowed entities and steps over the forbidden ones with one binary search.
"""

import numpy as np

from sightgraph.core.arrays import Floats, Indices
from sightgraph.embed._sampling_kernels import Corruptions, draw_pairs, shuffled_rows


def head_chances(triples: Indices, n_relations: int) -> Floats:
    """P(replace head) = tph / (tph + hpt) of each relation (eq. 3); distinct (n, 3) -> (n_relations,).

    With tph = n / heads and hpt = n / tails, this is tails / (heads + tails).
    """
    relations = triples[:, 1]
    heads, tails = (
        np.bincount(relations[_runs(triples[:, end], relations)[1]], minlength=n_relations) for end in (0, 2)
    )
    chances: Floats = tails / np.maximum(heads + tails, 1)
    return chances


def plan_corruptions(triples: Indices, entity_types: Indices, n_relations: int, sampling: str) -> Corruptions:
    """Index the false triples. A repeated triple counts once, and one without any false twin is left out."""
    triples = triples[_runs(*triples.T)[1]].astype(np.int32)
    chances = np.full(len(triples), 0.5) if sampling == "uniform" else head_chances(triples, n_relations)[triples[:, 1]]
    entity_types = entity_types * (sampling == "same-type")

    _, types, type_sizes = np.unique(entity_types, return_inverse=True, return_counts=True)
    type_starts = np.cumsum(type_sizes) - type_sizes
    pool = np.argsort(types, kind="stable")
    ranks = np.argsort(pool) - type_starts[types]

    n = len(triples)
    ends, gaps = np.empty((n, 2, 4), np.int32), np.empty((2, n), np.int32)
    for end in (0, 1):
        replaced, kept = triples[:, 2 * end], triples[:, 2 - 2 * end]
        # The triples of a group differ only in this end, so each forbids its entity to all the others.
        groups = _runs(kept, triples[:, 1], types[replaced])[0]
        sizes = np.bincount(groups)
        starts = (np.cumsum(sizes) - sizes)[groups]
        order = np.argsort(groups * len(types) + replaced)
        gaps[end] = ranks[replaced[order]] - (np.arange(n) - starts[order])
        ends[:, end, 0] = type_starts[types[replaced]]
        ends[:, end, 1] = type_sizes[types[replaced]] - sizes[groups]
        ends[:, end, 2] = end * n + starts
        ends[:, end, 3] = end * n + starts + sizes[groups]

    # Where one end cannot be replaced (the only city, a user who liked everything), the other one is.
    has_head, has_tail = (ends[:, :, 1] > 0).T
    chances = np.where(has_head & has_tail, chances, has_head).astype(np.float32)
    usable = has_head | has_tail
    return Corruptions(triples[usable], chances[usable], ends[usable], pool.astype(np.int32), gaps.ravel())


def shuffled_pairs(corruptions: Corruptions, rng: np.random.Generator) -> Indices:
    """One epoch for `train_pairs`: every triple once, in a new order and against a new false twin; (n, 5)."""
    pairs = np.empty((len(corruptions.triples), 5), np.int32)
    rows, state = np.empty(len(pairs), np.uint32), rng.integers(2**64, size=1, dtype=np.uint64)
    shuffled_rows(state, rows)
    draw_pairs(corruptions, rows, state, pairs)
    return pairs


def _runs(*columns: Indices) -> tuple[Indices, Indices]:
    """Number the distinct rows in sorted order: each row's number, and one row for each number."""
    keys = np.ravel_multi_index(columns, [int(column.max(initial=0)) + 1 for column in columns])
    order = np.argsort(keys)
    is_new = np.diff(keys[order], prepend=-1) != 0
    numbers = np.empty_like(order)
    numbers[order] = np.cumsum(is_new) - 1
    return numbers, order[is_new]
