"""The same list for everyone: the attractions that most users liked."""

from dataclasses import dataclass, replace

import numpy as np

from sightgraph.core.arrays import Floats, Indices
from sightgraph.graph.graph import Graph, per_graph
from sightgraph.graph.visits import Visits
from sightgraph.recommend.scorer import Explanation, Method


@dataclass(frozen=True)
class PopularityConfig:
    """There is nothing to set."""


def fame(graph: Graph) -> Floats:
    """What the catalogue alone suggests: the prominence, from 0 to 1."""
    return np.asarray(graph.prominence / graph.prominence.max(initial=1e-9))


@per_graph
def popularity(graph: Graph) -> Floats:
    """The number of users who liked the attraction. Fame adds under 1, so it decides only between equals.

    While a project has fewer likes than attractions, fame stands in for the missing ones, and a like counts for less.
    """
    fames, missing = fame(graph), graph.attraction_count - graph.like_total
    return np.asarray(graph.like_counts * min(1, fames.sum() / 2 / max(missing, 1e-9)) + fames / 2)


class PopularityScorer:
    def __init__(self, graph: Graph) -> None:
        self.values = popularity(graph)

    def score(self, histories: Visits, attractions: Indices, depth: int) -> Floats:
        return np.tile(self.values[attractions], (len(histories), 1))

    def explain(self, history: Visits, attractions: Indices) -> Explanation:
        nothing = np.zeros((len(history.attractions), len(attractions)))
        return Explanation.additive({"popularity": self.values[attractions]}, nothing, nothing)


class FallbackScorer(PopularityScorer):
    """Popularity for a user with no likes, divided by 4 for each dislike of the place's category."""

    def __init__(self, graph: Graph) -> None:
        super().__init__(graph)
        self._graph = graph

    def score(self, histories: Visits, attractions: Indices, depth: int) -> Floats:
        scores = super().score(histories, attractions, depth)
        if not histories.liked.all():
            categories = self._graph.categories
            disliked = histories.matrix(1.0 - histories.liked, len(self.values)) @ categories
            counts = (categories[attractions] @ disliked.toarray().T).T
            scores *= (0.25 ** np.arange(5)).take(counts.astype(int), mode="clip")
        return scores

    def explain(self, history: Visits, attractions: Indices) -> Explanation:
        parts = {"popularity": self.score(history, attractions, len(attractions))[0]}
        return replace(super().explain(history, attractions), parts=parts)


METHOD = Method(PopularityConfig, lambda graph, config, arrays: PopularityScorer(graph))
