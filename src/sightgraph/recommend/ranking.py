"""From scores to each user's best unvisited attractions."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from sightgraph.core.arrays import Flags, Floats, Indices
from sightgraph.core.threads import in_order
from sightgraph.graph.graph import Graph, per_graph
from sightgraph.graph.twins import StandIns
from sightgraph.graph.visits import Visits
from sightgraph.recommend.scorer import BLOCK_CELLS, BulkScorer, Scorer
from sightgraph.recommend.scorers.popularity import FallbackScorer, popularity

_FEW = 8
"""Fewer than one attraction in so many are sooner sorted than picked out."""

Best = tuple[Indices, Floats]
"""Positions among the candidates, and their scores."""


class Ranking(NamedTuple):
    """`fallback` says that the scorer had nothing to go on, so that popularity ranked the list."""

    attractions: Indices
    scores: Floats
    fallback: bool


class Ranker:
    """Ranks the allowed attractions, other than the parts of those, and one of each group of twins.

    Ties go to the more popular, then by id. With `only_new`, a place that the user has viewed or saved is left out too.
    """

    def __init__(self, graph: Graph, allowed: Flags | None = None, *, only_new: bool = False) -> None:
        self.popularity, self._only_new = FallbackScorer(graph), only_new
        self.candidates, self._ranks = by_popularity(graph)
        allowed = graph.wholes.outermost(np.ones(graph.attraction_count, bool) if allowed is None else allowed)
        self._stand_ins = StandIns(graph, allowed)
        allowed = self._stand_ins.kept
        if (count := np.count_nonzero(allowed)) < len(allowed) // _FEW:
            self.candidates = self.candidates.take(np.sort(self._ranks.take(np.flatnonzero(allowed))))
        elif count < len(allowed):
            self.candidates = self.candidates.compress(allowed.take(self.candidates))
        # The parts that qualify since their whole does not, by whole.
        pairs = graph.wholes.pairs.compress(allowed.take(graph.wholes.ends[0]), axis=0)
        self._parts, self._wholes = pairs[np.argsort(pairs[:, 1], kind="stable")].T

    @cached_property
    def _columns(self) -> Indices:
        """Each attraction's position among the candidates, or -1."""
        if len(self.candidates) == len(self._ranks):
            return self._ranks
        columns = np.full(len(self._ranks), -1)
        columns[self.candidates] = np.arange(len(self.candidates))
        return columns

    def rank(self, scorer: Scorer, histories: Visits, k: int) -> Iterator[Ranking]:
        """A ranking for each history, of k attractions or as many as qualify."""
        width = min(3 * k, len(self._ranks)) if isinstance(scorer, BulkScorer) else len(self._ranks)
        blocks = histories.blocks(max(1, min(BLOCK_CELLS // max(width, 1), 1024)))
        return chain.from_iterable(in_order(lambda block: list(self._rank(scorer, block, k)), blocks))

    def nearest(self, scorer: Scorer, histories: Visits, k: int, km: Floats) -> Iterator[Ranking]:
        """The k nearest in place of the k best, with their scores."""
        by_distance = self.candidates[np.argsort(km[self.candidates], kind="stable")]
        for history in histories.blocks(1):
            seen = self._seen(history)[1]
            chosen = by_distance[: k + len(seen)]
            chosen = chosen[~np.isin(chosen, seen)][:k]
            scores = scorer.score(history, chosen, k)[0] if history.liked.any() and len(chosen) else np.zeros(1)
            fallback = not scores.any()
            yield Ranking(chosen, self.popularity.score(history, chosen, k)[0] if fallback else scores, fallback)

    def _rank(self, scorer: Scorer, block: Visits, k: int) -> Iterator[Ranking]:
        has_likes = block.like_counts > 0
        found = (
            self._shortlisted(scorer, block, k) if isinstance(scorer, BulkScorer) else self._scored(scorer, block, k)
        )
        for row, (best, scores) in enumerate(found):
            if fallback := not (has_likes[row] and scores[:1].any()):
                best, scores = self._popular(block.row(row), k)
            yield Ranking(self.candidates[best], scores, fallback)

    def _seen(self, block: Visits) -> tuple[Indices, Indices]:
        """Rows and attractions: what was visited, booked or dismissed, with its twins and its parts."""
        block = block if self._only_new else block.decided
        rows, attractions = block.rows, self._stand_ins.of(block.attractions)
        starts = self._wholes.searchsorted(block.attractions)
        if not (counts := self._wholes.searchsorted(block.attractions, "right") - starts).any():
            return rows, attractions
        entries = np.repeat(starts - counts.cumsum() + counts, counts) + np.arange(counts.sum())
        return np.append(rows, rows.repeat(counts)), np.append(attractions, self._parts[entries])

    def _scored(self, scorer: Scorer, block: Visits, k: int, among: int | None = None) -> Iterator[Best]:
        rows, seen = self._seen(block)
        order = np.argsort(rows, kind="stable")
        seen_by = np.split(seen[order], rows[order].searchsorted(np.arange(1, len(block))))
        for own, scores in zip(seen_by, scorer.score(block, self.candidates[:among], k), strict=True):
            visited = self._columns[np.unique(own)]
            best = best_of(scores, visited[(visited >= 0) & (visited < len(scores))], k)
            yield best, scores[best]

    def _shortlisted(self, scorer: BulkScorer, block: Visits, k: int) -> Iterator[Best]:
        columns, scores = scorer.shortlist(block, self.candidates, k)
        # A key holds a row in its high 32 bits and an attraction in its low ones.
        keys = np.arange(len(block))[:, None] << 32 | self.candidates[columns]
        rows, seen = self._seen(block)
        visited_keys = np.append(np.sort(rows << 32 | seen), np.iinfo(int).max)
        scores[visited_keys[visited_keys.searchsorted(keys)] == keys] = 0

        # Positive floats sort as their bits do, so one sort of integers orders by score and then by column.
        negated_bits = -scores.view(np.int32).astype(np.int64)
        top = np.sort(negated_bits << 32 | columns)[:, :k]
        best = top & 0xFFFFFFFF
        best_scores = (-(top >> 32)).astype(np.int32).view(np.float32)
        counts = (best_scores > 0).sum(axis=1).tolist()
        return ((best[row, :count], best_scores[row, :count]) for row, count in enumerate(counts))

    def _popular(self, history: Visits, k: int) -> Best:
        """Dislikes only lower a score, so the search ends once the list's last score beats the next popularity."""
        among = 4 * (k + len(history.attractions))
        while True:
            best, scores = next(self._scored(self.popularity, history, k, among))
            if among >= len(self.candidates) or (
                len(scores) == k and scores[-1] >= self.popularity.values[self.candidates[among]]
            ):
                return best, scores
            among *= 8


@per_graph
def by_popularity(graph: Graph) -> tuple[Indices, Indices]:
    """The attractions from the most popular down, and each one's position there."""
    order = np.argsort(-popularity(graph), kind="stable")
    return order, np.argsort(order)


def best_of(scores: Floats, excluded: Indices, k: int) -> Indices:
    """Positions of the k highest scores, the earlier first among equals. Overwrites the excluded scores."""
    scores[excluded] = -1
    k = min(k, len(scores) - len(excluded))
    if k == 0:
        return np.empty(0, int)
    # Selecting among many equal zeros is slow, and a scorer that shortlists leaves little else.
    positive = scores[scores > 0]
    if len(positive) >= k:
        contenders = np.flatnonzero(scores >= np.partition(positive, -k)[-k])
    else:
        contenders = np.append(np.flatnonzero(scores > 0), np.flatnonzero(scores == 0)[:k])
    return np.asarray(contenders[np.argsort(-scores[contenders], kind="stable")[:k]])
