"""Any model's scores for callers without the token.

Factors, embeddings and co-visits all carry single users' likes, so the model itself is asked only about places that
three or more users liked together. For any other pair, it makes no difference whether two users liked both or none.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sightgraph.core.arrays import Flags, Floats, Indices
from sightgraph.graph.graph import Graph
from sightgraph.graph.public import co_like_counts
from sightgraph.graph.visits import Visits
from sightgraph.recommend.scorer import PAGED_DEPTH, ExplainingScorer, Explanation


class _Term(NamedTuple):
    """A scorer, the entries of the history that it is given, and its weight for each attraction."""

    scorer: ExplainingScorer
    entries: Flags
    weights: Floats


@dataclass(frozen=True)
class PublicScorer:
    """`full` has learnt from users, and `blind` knows of no two places that one user liked.

    A place that enough users liked along with all the likes has its score from `full`. Any other has a mean over the
    likes: of the score from `full` for that like alone if enough users liked the two, and else of that from `blind`.

    Only a `full` that is known never to lead from a dislike to a place through users may see the dislikes.
    """

    graph: Graph
    full: ExplainingScorer
    blind: ExplainingScorer
    full_sees_dislikes: bool = False

    def score(self, histories: Visits, attractions: Indices, depth: int) -> Floats:
        scores = np.zeros((len(histories), len(attractions)), np.float32)
        for row, history in enumerate(histories.blocks(1)):
            terms = list(self._terms(history, attractions))
            # Each term's best places are not the sum's, so pages agree only if the terms are the same for all.
            reach = depth if len(terms) == 1 else max(depth, PAGED_DEPTH)
            for scorer, entries, weights in terms:
                used = weights.nonzero()[0]
                scores[row, used] += weights[used] * scorer.score(history.keep(entries), attractions[used], reach)[0]
        return scores

    def explain(self, history: Visits, attractions: Indices) -> Explanation:
        parts, influence = dict[str, Floats](), dict[str, Floats]()
        drops = np.zeros((len(history.attractions), len(attractions)))
        for scorer, entries, weights in self._terms(history, attractions):
            used = weights.nonzero()[0]
            own, cells = scorer.explain(history.keep(entries), attractions[used]), (entries.nonzero()[0][:, None], used)
            for name, values in own.parts.items():
                parts.setdefault(name, np.zeros(len(attractions)))[used] += weights[used] * values
            for name, values in own.influence.items():
                influence.setdefault(name, np.zeros_like(drops))[cells] += weights[used] * values
            drops[cells] += weights[used] * own.drops
        return Explanation(parts, influence, drops)

    def _terms(self, history: Visits, attractions: Indices) -> Iterator[_Term]:
        """For each attraction, the weights add up to 1."""
        likes, everything = history.attractions[history.liked].tolist(), np.ones(len(history.attractions), bool)

        def shared_with(some: list[int]) -> Flags:
            counts = co_like_counts(self.graph, some)
            counts[history.attractions] = 0
            return counts.take(attractions) > 0

        dislikes = ~history.liked & self.full_sees_dislikes
        with_all = shared_with(likes) if likes else np.zeros(len(attractions), bool)
        if with_all.any():
            yield _Term(self.full, history.liked | dislikes, with_all.astype(np.float32))
        unshared = np.where(with_all, 0, max(len(likes), 1))
        for like in likes if len(likes) > 1 else ():
            if (with_one := shared_with([like]) & ~with_all).any():
                unshared -= with_one
                yield _Term(self.full, dislikes | (history.attractions == like), with_one / len(likes))
        if unshared.any():
            yield _Term(self.blind, everything, unshared / max(len(likes), 1))
