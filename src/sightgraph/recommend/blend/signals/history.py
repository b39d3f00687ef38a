"""What kind of traveller is asking. These cannot order a list alone; they tell the network what to trust."""

import numpy as np

from sightgraph.core.arrays import Floats, Indices
from sightgraph.recommend.blend.likes import Features, Likes


class History:
    def __init__(self, shares: Floats) -> None:
        self._renown = np.log(shares * len(shares))

    def __call__(self, likes: Likes, candidates: Indices) -> Features:
        visits = likes.visits
        first, last = np.full((2, len(visits)), np.nan)
        np.fmin.at(first, visits.rows, visits.seconds)
        np.fmax.at(last, visits.rows, visits.seconds)
        return {
            "user/likes": np.log1p(likes.counts)[:, None],
            "user/mainstream": likes.mean(self._renown)[:, None],
            "user/days": np.log1p(np.nan_to_num(last - first) / 86_400)[:, None],
        }
