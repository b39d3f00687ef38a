"""KG-CF: collaborative filtering over B-TransD vectors, weighted by ratings and interests (eq. 5-11)."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

from sightgraph.core.arrays import Arrays, Floats, Indices
from sightgraph.core.checks import check_number
from sightgraph.core.progress import Progress
from sightgraph.graph.graph import Graph
from sightgraph.graph.visits import Visits
from sightgraph.recommend.scorer import Method
from sightgraph.recommend.scorers.neighbours import NeighbourScorer
from sightgraph.recommend.scorers.translation import EmbeddedConfig, closeness, embed_graph, vector_similarity

if TYPE_CHECKING:
    from sightgraph.embed.parameters import TranslationVectors


@dataclass(frozen=True)
class KgCfConfig(EmbeddedConfig):
    """`eta` is the η of eq. 10: the share of a visit's weight that comes from its rating."""

    eta: float = 0.7

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number("eta", self.eta, 0, 1)


def attraction_interests(vectors: "TranslationVectors", facts: Indices, attraction_count: int) -> tuple[Floats, Floats]:
    """For each attraction j alone: the denominator of eq. 7, (n,), and c_j of eq. 8, (n, d).

    A softmax over the facts of several attractions is the mean of their c_j, weighted by those
    denominators. So these two arrays give any user's interest, with no facts at hand.
    """
    heads, relations, tails = facts[facts[:, 0] < attraction_count].T
    attention = np.zeros(len(heads), np.float32)
    for relation, vector in enumerate(vectors.relations):
        rows = np.flatnonzero(relations == relation)
        # Both vectors lie in the unit ball, so the exponent cannot overflow.
        attention[rows] = np.exp(vectors.project(heads[rows], relation) @ vector)
    by_tail = csr_array((attention, (heads, tails)), (attraction_count, len(vectors.entities)))
    totals = np.asarray(by_tail.sum(axis=1), np.float32)
    return totals, by_tail @ vectors.entities / np.where(totals > 0, totals, 1)[:, None]


def user_interests(attention: Floats, interests: Floats, histories: Visits) -> Floats:
    """c_u of eq. 6-8 for each history, from its likes alone; (histories, d)."""
    weights = histories.shares(attention[histories.attractions] * histories.liked)
    return np.asarray(histories.matrix(weights, len(interests)) @ interests)


def fused_weights(attention: Floats, interests: Floats, eta: float, histories: Visits) -> dict[str, Floats]:
    gaps = user_interests(attention, interests, histories)[histories.rows] - interests[histories.attractions]
    return fused_terms(eta, histories, np.linalg.norm(gaps, axis=1))


def fused_terms(eta: float, histories: Visits, distances: Floats) -> dict[str, Floats]:
    """The two terms of eq. 10, W = η·wp + (1 - η)·ws, for each visit, from its distance to the user's interest."""
    return {
        "ratings": eta * histories.shares(histories.strengths),
        "interests": (1 - eta) * histories.shares(closeness(distances)),
    }


def _fit(graph: Graph, config: KgCfConfig, seed: int, progress: Progress) -> Arrays:
    vectors, points = embed_graph("transd", graph, config, seed, progress)
    attention, interests = attraction_interests(vectors, graph.facts, graph.attraction_count)
    return {
        "attraction_vectors": points,
        "attraction_attention": attention,
        "attraction_interests": interests,
    }


def _scorer(graph: Graph, config: KgCfConfig, arrays: Arrays) -> NeighbourScorer:
    attention, interests = (np.nan_to_num(arrays[f"attraction_{name}"]) for name in ("attention", "interests"))
    weigh = partial(fused_weights, attention, interests, config.eta)
    return NeighbourScorer(vector_similarity(arrays["attraction_vectors"]), config.neighbours, config.trust, weigh)


METHOD = Method(KgCfConfig, _scorer, _fit)
