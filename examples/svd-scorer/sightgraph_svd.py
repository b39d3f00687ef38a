"""PureSVD (Cremonesi, Koren and Turrin 2010) as a sightgraph plug-in."""

from dataclasses import dataclass

import numpy as np

from sightgraph import ConfigError
from sightgraph.recommend.scorer import Arrays, Floats, Graph, Indices, Method, Progress, Visits

ITERATIONS = 20


@dataclass(frozen=True)
class SvdConfig:
    """`factors` is the number of singular vectors to keep."""

    factors: int = 16

    def __post_init__(self) -> None:
        if not isinstance(self.factors, int) or self.factors < 1:
            raise ConfigError(f"factors is {self.factors!r}; use a whole number from 1 up.")


def fit(graph: Graph, config: SvdConfig, seed: int, progress: Progress) -> Arrays:
    """The leading right singular vectors of the likes, (attractions, factors), by subspace iteration."""
    likes = graph.visits.matrix(graph.visits.liked.astype(float), graph.attraction_count)
    factors = np.random.default_rng(seed).standard_normal((graph.attraction_count, config.factors))
    for done in range(ITERATIONS):
        factors = np.linalg.qr(likes.T @ (likes @ factors)).Q
        progress("Training svd", done + 1, ITERATIONS)
    # The prefix attraction_ makes the rows follow their attractions when the catalogue changes.
    return {"attraction_factors": factors}


class SvdScorer:
    def __init__(self, graph: Graph, config: SvdConfig, arrays: Arrays) -> None:
        # An attraction that is newer than the model has a row of NaN.
        self.factors = np.nan_to_num(arrays["attraction_factors"])

    def score(self, histories: Visits, attractions: Indices, depth: int) -> Floats:
        """(histories, attractions): each user's likes, projected onto the factors."""
        likes = histories.matrix(histories.liked.astype(float), len(self.factors))
        tastes = likes @ self.factors
        scores = tastes @ self.factors[attractions].T
        return np.asarray(np.maximum(scores, 0))


METHOD = Method(SvdConfig, SvdScorer, fit)
