"""The same list for everyone: the attractions that most users liked."""

from dataclasses import dataclass

import numpy as np

from sightgraph.core.arrays import Floats, Indices
from sightgraph.graph.graph import Graph
from sightgraph.graph.visits import Visits
from sightgraph.recommend.scorer import Explanation, Method


@dataclass(frozen=True)
class PopularityConfig:
    """There is nothing to set."""


def fame(graph: Graph) -> Floats:
    """What the catalogue alone suggests, from 0 to 1: its review count, doubled for each half star."""
    estimate = (1 + _or_typical(graph.review_counts)) * 4 ** _or_typical(graph.ratings)
    return np.asarray(estimate / estimate.max(initial=1))


def _or_typical(values: Floats) -> Floats:
    known = values[~np.isnan(values)]
    return np.where(np.isnan(values), np.median(known) if len(known) else 0, values)


class PopularityScorer:
    """The number of users who liked the attraction. Fame adds under 1, so it decides only between equals."""

    def __init__(self, graph: Graph) -> None:
        self.values: Floats = graph.fan_counts + fame(graph) / 2

    def score(self, histories: Visits, attractions: Indices, depth: int) -> Floats:
        return np.tile(self.values[attractions], (len(histories), 1))

    def explain(self, history: Visits, attractions: Indices) -> Explanation:
        nothing = np.zeros((len(history.attractions), len(attractions)))
        return Explanation.additive({"popularity": self.values[attractions]}, nothing, nothing)


METHOD = Method(PopularityConfig, lambda graph, config, arrays: PopularityScorer(graph))
