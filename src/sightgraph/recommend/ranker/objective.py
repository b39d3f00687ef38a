"""What fitting aims at on a table of examples: the loss, the mix of rankers that lowers it most, and NDCG."""

import numpy as np

from sightgraph.core.arrays import Floats, Indices
from sightgraph.core.threads import serial_blas
from sightgraph.recommend.ranker.training_data import Examples
from sightgraph.recommend.validation import K, ndcg

CALIBRATION_WEIGHT = 0.2
_LEAST_SHARE = 0.02


def loss_gradient(examples: Examples, rows: Indices, values: Floats) -> Floats:
    """(rows, candidates): the gradient of the loss with respect to the log scores `values`.

    The loss is the cross-entropy of a softmax over the segment, plus a penalty that holds each user's total score at
    the segment's share of all likes, so that scores are probabilities.
    """
    chances, log_totals = _softmax(values + examples.offsets[rows])
    hits = _weighted_hits(examples, rows)
    excess = log_totals - np.log(examples.share[rows, None]).astype(np.float32)
    return np.asarray(chances * (hits.sum(axis=1, keepdims=True) + CALIBRATION_WEIGHT * excess) - hits)


def best_shares(examples: Examples, values: Floats) -> Floats:
    """(rankers,) shares that sum to 1, for log scores of (rankers, examples, candidates) from cross-validation.

    The mix with these shares has the least cross-entropy (stacking; Wolpert 1992). The loss judges every candidate,
    so it is far less noisy than NDCG. An overfitted ranker gets a small share, and the simple one keeps the rest.
    """
    from scipy.optimize import LinearConstraint, minimize

    hits = _weighted_hits(examples, np.arange(len(examples.hits))).astype(float)
    hits /= max(hits.sum(), 1e-9)
    hit_totals, flat = hits.sum(axis=1, keepdims=True), values.reshape(len(values), -1)
    on_hits = flat @ hits.ravel()

    def loss(shares: Floats) -> tuple[float, Floats]:
        chances, log_totals = _softmax((shares @ flat).reshape(hits.shape) + examples.offsets)
        return float((hit_totals * log_totals).sum() - shares @ on_hits), flat @ (
            hit_totals * chances
        ).ravel() - on_hits

    even = np.full(len(values), 1 / len(values))
    whole = LinearConstraint(np.ones((1, len(values))), 1, 1)
    with serial_blas():
        shares = minimize(loss, even, jac=True, bounds=[(0, 1)] * len(values), constraints=whole, tol=1e-5).x
    # A negligible ranker is not worth its time in every list.
    shares[shares < _LEAST_SHARE] = 0
    return np.asarray(shares / shares.sum())


def mean_ndcg(examples: Examples, values: Floats) -> float:
    """Of the lists that (examples, candidates) log scores would give."""
    costs = np.where(examples.listed, -values - examples.offsets, np.inf)
    top = np.sort(np.argpartition(costs, min(K, costs.shape[1]) - 1)[:, :K])
    top = np.take_along_axis(top, np.argsort(np.take_along_axis(costs, top, 1), kind="stable"), 1)
    return float(ndcg(np.take_along_axis(examples.hits & examples.listed, top, 1), examples.wanted).mean())


def _weighted_hits(examples: Examples, rows: Indices) -> Floats:
    """A user with many hits counts for more, but not in proportion."""
    return np.asarray(examples.hits[rows] * (1 / np.sqrt(examples.wanted[rows, None])).astype(np.float32))


def _softmax(values: Floats) -> tuple[Floats, Floats]:
    """The chances in each row, and the log of what they were divided by."""
    top = values.max(axis=1, keepdims=True)
    chances = np.exp(values - top)
    totals = chances.sum(axis=1, keepdims=True)
    return chances / totals, np.log(totals) + top
