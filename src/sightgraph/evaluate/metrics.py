"""Measures of lists. Lists are (users, k) attractions, best first, with NOTHING where a list is short."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from sightgraph.core.arrays import Floats, Indices
from sightgraph.graph.graph import Graph
from sightgraph.graph.visits import Sparse, Visits
from sightgraph.recommend.ranking import Ranker
from sightgraph.recommend.scorer import Scores
from sightgraph.recommend.validation import Split, ndcg

NOTHING = -1


def make_lists(split: Split, scorer: Scores, k: int) -> Indices:
    """The lists that the users to test would be given: visited places masked, ties broken by popularity."""
    lists = np.full((len(split.wanted), k), NOTHING)
    for row, ranking in enumerate(Ranker(split.graph, split.among).rank(scorer, split.histories, k)):
        lists[row, : len(ranking.attractions)] = ranking.attractions
    return lists


def accuracy(lists: Indices, wanted: Visits) -> dict[str, Floats]:
    """Each user's precision, recall and NDCG. A short list is measured as if misses filled it."""
    listed = np.arange(len(lists))[:, None] << 32 | lists
    hits = np.isin(listed, wanted.rows << 32 | wanted.attractions)
    counts = np.diff(wanted.offsets)
    return {"precision": hits.mean(axis=1), "recall": hits.sum(axis=1) / counts, "ndcg": ndcg(hits, counts)}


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


def attribute_vectors(graph: Graph, rarity: float) -> Sparse:
    """Attractions by links, in rows of length 1 or 0. A link weighs its IDF to this power; one that all have, 0."""
    idf = np.log(graph.attraction_count / graph.links.sizes)
    vectors = csr_array((graph.links.members > 0) @ diags_array(np.where(idf > 0, idf**rarity, 0)))
    vectors.eliminate_zeros()
    lengths = np.sqrt(vectors.power(2).sum(axis=1))
    return csr_array(diags_array(1 / lengths.clip(1e-12)) @ vectors, dtype=np.float32)
