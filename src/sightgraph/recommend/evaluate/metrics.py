"""Measures of lists. Lists are (users, k) attractions, best first, with NOTHING where a list is short."""

import numpy as np
from scipy.sparse import csr_array

from sightgraph.core.arrays import Floats, Indices
from sightgraph.graph.graph import Graph
from sightgraph.graph.visits import Visits
from sightgraph.recommend.scorers.shared_attributes import attribute_vectors
from sightgraph.recommend.validation import NOTHING, Split, hits_in, ndcg


def accuracy(lists: Indices, wanted: Visits) -> dict[str, Floats]:
    """Each user's precision, recall and NDCG. A short list is measured as if misses filled it."""
    hits = hits_in(lists, wanted)
    counts = np.diff(wanted.offsets)
    return {"precision": hits.mean(axis=1), "recall": hits.sum(axis=1) / counts, "ndcg": ndcg(hits, counts)}


def ndcg_by_place(lists: Indices, split: Split) -> Floats:
    """The users' summed NDCG, split among the ranked places by whose hits earned it."""
    hits, discounts = hits_in(lists, split.wanted), 1 / np.log2(np.arange(lists.shape[1]) + 2)
    ideal = discounts.cumsum()[np.diff(split.wanted.offsets).clip(max=len(discounts)) - 1]
    earned = np.bincount(lists[hits], (discounts / ideal[:, None])[hits], split.graph.attraction_count)
    return np.asarray(earned if split.among is None else earned[split.among], float)


def coverage(lists: Indices, split: Split) -> float:
    """The share of the places ranked that are in anyone's list."""
    ranked = split.graph.attraction_count if split.among is None else int(split.among.sum())
    return len(np.unique(lists[lists != NOTHING])) / ranked


def diversity(lists: Indices, graph: Graph) -> float | None:
    """1 - the mean cosine between the attributes of two places in one list; None if there is nothing to compare."""
    vectors, listed = attribute_vectors(graph, 0), lists != NOTHING
    sizes = listed.sum(axis=1)
    if not vectors.nnz or sizes.max() < 2:
        return None
    members = csr_array((np.ones(sizes.sum()), (listed.nonzero()[0], lists[listed])), (len(lists), vectors.shape[0]))
    # The square of a sum holds every pair's product, and each vector's own square.
    cosines = (members @ vectors).power(2).sum(axis=1) - members @ vectors.power(2).sum(axis=1)
    return float(1 - np.mean(cosines[sizes > 1] / (sizes * (sizes - 1))[sizes > 1]))
