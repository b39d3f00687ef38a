"""TransE-CF, the paper's second baseline: eq. 11 over TransE vectors, with no interest model."""

from dataclasses import dataclass

from sightgraph.core.arrays import Arrays
from sightgraph.core.progress import Progress
from sightgraph.graph.graph import Graph
from sightgraph.recommend.scorer import Method
from sightgraph.recommend.scorers.neighbours import NeighbourScorer
from sightgraph.recommend.scorers.translation import EmbeddedConfig, embed_graph, vector_similarity


@dataclass(frozen=True)
class TransECfConfig(EmbeddedConfig):
    """Plain TransE draws its false triples uniformly."""

    sampling: str = "uniform"


def _fit(graph: Graph, config: TransECfConfig, seed: int, progress: Progress) -> Arrays:
    return {"attraction_vectors": embed_graph("transe", graph, config, seed, progress)[1]}


def _scorer(graph: Graph, config: TransECfConfig, arrays: Arrays) -> NeighbourScorer:
    return NeighbourScorer(vector_similarity(arrays["attraction_vectors"]), config.neighbours, config.trust)


METHOD = Method(TransECfConfig, _scorer, _fit)
