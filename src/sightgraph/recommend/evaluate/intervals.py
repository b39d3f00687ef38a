"""Paired differences between two models, with the user as the unit of chance."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import stdtrit

from sightgraph.core.arrays import Floats, Indices

_RISK = 0.05


@dataclass(frozen=True)
class Gain:
    """How much better one model is than another, and the 95% interval of that one comparison.

    `outcome` is stricter than the interval: it allows for all the comparisons made beside this one.
    """

    mean: float
    low: float
    high: float
    outcome: Literal["better", "tie", "worse"]


def paired_gain(
    gains: Floats, comparisons: int = 1, users: Indices | None = None, by_place: Floats | None = None
) -> Gain:
    """Student's interval for the mean gain, with Bonferroni's correction for the outcome.

    There is one gain for each of two or more users. Given `users`, each may have several, which count as a cluster.
    Where the places were drawn by lot too, `by_place` splits the summed gain among them, and widens the interval.
    """
    mean = float(gains.mean())
    totals = gains - mean if users is None else np.bincount(np.unique(users, return_inverse=True)[1], gains - mean)
    freedom = len(totals) - 1
    error = float(np.sqrt((totals**2).sum() * len(totals) / freedom) / len(gains))
    if by_place is not None and len(by_place) > 1:
        error = float(np.hypot(error, by_place.std(ddof=1) * np.sqrt(len(by_place)) / len(gains)))
        freedom = min(freedom, len(by_place) - 1)
    reach, strict = (error * float(stdtrit(freedom, 1 - _RISK / 2 / count)) for count in (1, comparisons))
    return Gain(mean, mean - reach, mean + reach, "better" if mean > strict else "worse" if mean < -strict else "tie")


def rmse(errors: Floats) -> float:
    return float(np.sqrt(np.mean(errors**2)))


def rmse_gain(errors: Floats, rival_errors: Floats, users: Indices, comparisons: int = 1) -> Gain:
    """By how much the RMSE is lower than the rival's: a - b = (a² - b²) / (a + b), which is a mean over ratings."""
    scale = max(rmse(errors) + rmse(rival_errors), 1e-12)
    return paired_gain((rival_errors**2 - errors**2) / scale, comparisons, users)
