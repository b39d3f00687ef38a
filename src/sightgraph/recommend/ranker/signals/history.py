"""What kind of traveller is asking. These cannot order a list alone; they tell the network what to trust."""

import numpy as np

from sightgraph.core.arrays import Floats, Indices
from sightgraph.recommend.ranker.likes import Features, Likes, as_points


class History:
    def __init__(self, shares: Floats) -> None:
        self._renown = as_points(np.log(shares * len(shares))[:, None])

    def __call__(self, likes: Likes, candidates: Indices) -> Features:
        visits, days = likes.visits, np.zeros(len(likes.visits))
        if not np.isnan(visits.seconds).all():
            starts = visits.offsets[:-1][some := likes.counts > 0]
            spans = np.fmax.reduceat(visits.seconds, starts) - np.fmin.reduceat(visits.seconds, starts)
            days[some] = np.fmax(spans, 0) / 86_400
        return {
            "user/likes": np.log1p(likes.counts)[:, None],
            "user/mainstream": likes.mean(self._renown),
            "user/days": np.log1p(days)[:, None],
        }
