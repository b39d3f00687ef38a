"""The summed cosine between an attraction's attributes and those of each like. It needs no other users."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array

from sightgraph.core.arrays import Arrays, Floats, Indices
from sightgraph.core.checks import check_number
from sightgraph.graph.graph import Graph
from sightgraph.graph.visits import Sparse, Visits
from sightgraph.recommend.scorer import Method
from sightgraph.recommend.scorers.baseline import BaselineConfig


@dataclass(frozen=True)
class SharedAttributesConfig(BaselineConfig):
    """An attribute weighs its IDF to the power `rarity`."""

    rarity: float = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number("rarity", self.rarity, 0, 10)


def attribute_vectors(graph: Graph, rarity: float) -> Sparse:
    """Attractions by links, in rows of length 1 or 0. A link weighs its IDF to this power; one that all have, 0."""
    idf = np.log(graph.attraction_count / graph.links.sizes)
    vectors = csr_array((graph.links.members > 0) @ diags_array(np.where(idf > 0, idf**rarity, 0)))
    vectors.eliminate_zeros()
    lengths = np.sqrt(vectors.power(2).sum(axis=1))
    return csr_array(diags_array(1 / lengths.clip(1e-12)) @ vectors, dtype=np.float32)


class SharedAttributesScorer:
    def __init__(self, graph: Graph, config: SharedAttributesConfig, arrays: Arrays) -> None:
        self._config, self._vectors = config, attribute_vectors(graph, config.rarity)

    def score(self, histories: Visits, attractions: Indices, depth: int) -> Floats:
        profiles = self._config.like_matrix(histories, self._vectors.shape[0]) @ self._vectors
        return np.asarray((profiles @ self._vectors[attractions].T).toarray())


METHOD = Method(SharedAttributesConfig, SharedAttributesScorer)
