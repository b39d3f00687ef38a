"""Which places are too new to be judged by their likes, and how their scores are scaled."""

import numpy as np

from sightgraph.core.arrays import Flags, Floats
from sightgraph.graph.graph import Graph

_RECENT = 0.05


def established(graph: Graph, was_liked: Flags) -> Flags:
    """The places with likes, but for the young ones: a first like must not make a place look unpopular.

    A place is young while it has fewer likes than the median, if it had none in training, or if its first like
    is among the latest reviews.
    """
    log, first = graph.log, np.full(graph.attraction_count, np.inf)
    dated = ~np.isnan(log.seconds)
    np.minimum.at(first, log.attractions[log.liked], np.where(dated, log.seconds, -np.inf)[log.liked])
    recent = first > (np.quantile(log.seconds[dated], 1 - _RECENT) if dated.any() else np.inf)
    return np.asarray((graph.like_counts > 0) & ((was_liked & ~recent) | (graph.like_counts >= _median_likes(graph))))


def cold_start_discount(graph: Graph) -> float:
    """The likes to expect of a place without any, relative to a liked place with the same features; from 0 to 1.

    Where nearly all places have likes, one without is probably new. Where most have none, the likes that go
    to all of them together are about as many as went to places with a single like (Good and Turing).
    """
    liked = graph.like_counts > 0
    if liked.all() or not liked.any():
        return 1
    unseen = (graph.like_counts == 1).sum() / graph.like_total * liked.sum() / (~liked).sum()
    return float(np.clip(unseen, liked.mean() ** 3, 1))


def early_feedback_factors(graph: Graph) -> Floats:
    """A factor for each new place: above 1 for its first likes, and below for its first dislikes."""
    dislikes = np.bincount(graph.visits.attractions[~graph.visits.liked], minlength=graph.attraction_count)
    return np.asarray((1 + graph.like_counts / _median_likes(graph)) / (1 + dislikes))


def _median_likes(graph: Graph) -> float:
    return float(np.median(graph.like_counts[graph.like_counts > 0])) if graph.like_counts.any() else 1
