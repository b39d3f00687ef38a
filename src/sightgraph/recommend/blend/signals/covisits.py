"""What the users with the same likes liked too, and EASE.

Item-kNN, RP3beta and user-kNN differ only in how they weigh another user, so one pass gives them all. Each is
a lift over popularity, which leaves the ranker to learn the β of RP3beta.
"""

import numpy as np

from sightgraph.core.arrays import Floats, Indices
from sightgraph.graph.graph import Graph
from sightgraph.recommend.blend._kernels import COVISIT_CHANNELS, Rows, covisit_sums
from sightgraph.recommend.blend.likes import Features, Likes
from sightgraph.recommend.blend.signals.factors import Ease

# In the order of the kernel's channels.
_NAMES = "shared", "rp3", "cosine", "neighbours", "closest", "overlap", "peers", "emphasis"
_DOUBT = 10
"""The number of co-visits at which they count as much as popularity."""


class Covisits:
    def __init__(self, graph: Graph, shares: Floats, ease: Ease) -> None:
        self._fans, self._shares, self._ease = Rows.of(graph.fans), shares, ease
        fans = graph.fan_counts
        rarity = np.log(1 + len(graph.users) / (fans + 1))
        self._weights = np.column_stack([np.ones(len(fans)), 1 / (fans + 2), (fans + 2) ** -0.5, rarity])
        sizes = [graph.visits.like_counts, np.sqrt(rarity**2 @ graph.fans)]
        self._sizes = np.column_stack(sizes).astype(np.float32)

    def __call__(self, likes: Likes, candidates: Indices) -> Features:
        weights = self._weights[likes.visits.attractions]
        weights = np.column_stack([weights, weights[:, 2] * likes.emphasis]).astype(np.float32)
        sums = np.zeros((*candidates.shape, COVISIT_CHANNELS), np.float32)
        totals = np.zeros((len(candidates), COVISIT_CHANNELS), np.float32)
        scratch = np.zeros((len(self._sizes), COVISIT_CHANNELS), np.float32), np.empty(len(self._sizes), np.uint32)
        selves = likes.visits.users.astype(np.int64)
        covisit_sums(likes.rows, weights, selves, self._fans, self._sizes, candidates, scratch, sums, totals)
        support, expected = totals[:, :1], self._shares[candidates]
        trust = 0.8 * support / (support + _DOUBT)
        features = {
            f"visits/{name}": np.log(1 - trust + trust * sums[..., at] / totals[:, at, None].clip(1e-20) / expected)
            for at, name in enumerate(_NAMES)
        }
        features |= {"visits/count": np.log1p(sums[..., 0]), "user/support": np.log1p(support)}
        return features | self._ease(likes, candidates, sums[..., 0])
