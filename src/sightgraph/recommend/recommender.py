"""Lists for users: rank, then name and explain."""

import logging
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice, repeat
from typing import Any

import numpy as np

from sightgraph.core.arrays import Flags, Floats, Indices
from sightgraph.core.names import clean, counted
from sightgraph.core.requests.lists import ListOptions
from sightgraph.core.threads import serial_blas
from sightgraph.graph.graph import Graph
from sightgraph.graph.visits import Visits
from sightgraph.recommend.explain.links import Joins
from sightgraph.recommend.explain.reasons import Explainer
from sightgraph.recommend.explain.wording import Wording
from sightgraph.recommend.ranking import Ranking
from sightgraph.recommend.results import Reason, Recommendation
from sightgraph.recommend.scorer import PAGED_DEPTH, BulkScorer, ExplainingScorer, Explanation
from sightgraph.recommend.steering.groups import fair_ranking
from sightgraph.recommend.steering.reranking import NO_ADJUSTMENTS, Adjustments, Personal, Reranker
from sightgraph.recommend.travellers import Traveller
from sightgraph.recommend.variety import POOL, STAGES, varied

log = logging.getLogger(__name__)

_EXPLAINED_TOGETHER = 16

Details = tuple[tuple[Reason, ...], dict[str, float] | None]
"""A line's reasons, and the parts of its score."""


def user_rows(graph: Graph, users: Sequence[str]) -> Indices:
    """Each user's index, or -1 for one who has no reviews."""
    rows = np.array([graph.user_indices.get(clean(user), -1) for user in users], int)
    if unknown := list(dict.fromkeys(users[each] for each in np.flatnonzero(rows < 0).tolist())):
        who = (
            f"user {unknown[0]!r}" if len(unknown) == 1 else f"{counted(len(unknown), 'user')}, such as {unknown[0]!r}"
        )
        log.warning("There are no reviews or events by %s, so the result is general, not personal.", who)
    return rows


def rounded(scores: Floats) -> list[Any]:
    """Scores to the six digits that float32 can vouch for, as lists in the array's shape."""
    exact = scores.astype(np.float64)
    scale = 10 ** (5 - np.floor(np.log10(np.maximum(exact, 1e-60))))
    return list((np.round(exact * scale) / scale).tolist())


class Recommender:
    """A list is its lines in order, under the index of their attraction."""

    def __init__(
        self,
        graph: Graph,
        scorer: ExplainingScorer,
        allowed: Flags,
        options: ListOptions,
        adjustments: Adjustments = NO_ADJUSTMENTS,
    ) -> None:
        self._graph, self._scorer, self._options = graph, scorer, options
        self._reranker, self._wording = Reranker(graph, allowed, adjustments), Wording(graph, options.language)
        self._joins = Joins(graph, self._wording)

    def lists(
        self, users: Sequence[str | None], histories: Visits, personal: Sequence[Personal] = (), *, reasons: bool
    ) -> Iterator[dict[int, Recommendation]]:
        """The list of each user in turn. Memory does not grow with the number of users."""
        rankings = self._rankings(histories, personal, self._options.k)
        blocks = histories.blocks(_EXPLAINED_TOGETHER)
        for start in range(0, len(histories), _EXPLAINED_TOGETHER):
            some = list(islice(rankings, _EXPLAINED_TOGETHER))
            details = self._details(next(blocks), some) if reasons else repeat(repeat(((), None)))
            yield from map(self._lines, users[start : start + len(some)], some, details)

    def list_for(self, party: Sequence[Traveller]) -> dict[int, Recommendation]:
        """One list with reasons. In that of a group, a line's reasons are those of the member whom it is most for."""
        (attractions, scores, _), members, fallbacks = self.ranking_for(party)
        lines: dict[int, Recommendation] = {}
        for member in np.unique(members).tolist():
            own = Ranking(attractions[members == member], scores[members == member], fallbacks[member])
            found = self._lines(party[member].user, own, next(self._details(party[member].history, [own])))
            if len(party) == 1:
                return found
            lines |= {index: line._replace(user=None, member=member + 1) for index, line in found.items()}
        return {index: lines[index]._replace(rank=rank) for rank, index in enumerate(attractions.tolist(), 1)}

    def ranking_for(self, party: Sequence[Traveller]) -> tuple[Ranking, Indices, list[bool]]:
        """With the member whom each place is most for, and whether each member's own ranking is a fallback."""
        k = self._options.k
        own = [next(self._rankings(each.history, [each.personal], PAGED_DEPTH if party[1:] else k)) for each in party]
        ranking, members = fair_ranking(own, k) if party[1:] else (own[0], np.zeros(len(own[0].scores), int))
        return ranking, members, [each.fallback for each in own]

    def _lines(self, user: str | None, ranking: Ranking, details: Iterator[Details]) -> dict[int, Recommendation]:
        ids, name = self._graph.attraction_ids, self._wording.name
        lines = enumerate(zip(ranking.attractions.tolist(), rounded(ranking.scores), details, strict=False), 1)
        return {
            each: Recommendation(user, ids[each], name(each), rank, score, why, parts, ranking.fallback)
            for rank, (each, score, (why, parts)) in lines
        }

    def _rankings(self, histories: Visits, personal: Sequence[Personal], k: int) -> Iterator[Ranking]:
        rank = partial(self._reranker.rank, self._scorer, histories, personal=personal)
        if not (amount := self._options.variety):
            return rank(k)
        pools = [rank(POOL * stage) for stage in STAGES[: bisect_left(STAGES, k) + 1]]
        return (varied(self._graph, each, amount, k) for each in zip(*pools, strict=True))

    def _details(self, histories: Visits, rankings: Sequence[Ranking]) -> Iterator[Iterator[Details]]:
        alone, found = list(histories.blocks(1)), dict[int, Explanation]()
        personal = [row for row, each in enumerate(rankings) if not each.fallback]
        with serial_blas():
            if personal and isinstance(self._scorer, BulkScorer):
                some = histories if len(personal) == len(alone) else histories.select(np.array(personal))
                lists = [rankings[row].attractions for row in personal]
                found.update(zip(personal, self._scorer.explain_all(some, lists), strict=True))
            for row, ranking in enumerate(rankings):
                if row not in found:
                    scorer = self._reranker.ranker.popularity if ranking.fallback else self._scorer
                    found[row] = scorer.explain(alone[row], ranking.attractions)
        return (self._worded(alone[row], ranking, found[row]) for row, ranking in enumerate(rankings))

    def _worded(self, history: Visits, ranking: Ranking, explanation: Explanation) -> Iterator[Details]:
        table = np.array(list(explanation.parts.values()))
        # Steering, and the tail of a long list, give a place another score than its signals did.
        totals = table.sum(axis=0)
        if (moved := (totals > 0) & (np.abs(ranking.scores - totals) > 0.001 * totals)).any():
            table[:, moved] *= ranking.scores[moved] / totals[moved]
        found = Explainer(self._graph, self._wording, self._joins, history).reasons(ranking.attractions, explanation)
        lines = zip(ranking.attractions.tolist(), rounded(ranking.scores), found, rounded(table.T), strict=True)
        for attraction, score, reasons, parts in lines:
            if ranking.fallback or not score:
                popular = self._wording.popular(attraction)
                reasons = (Reason(self._wording.say("fallback", reason=popular), share=1, brief=popular),)
            yield reasons, dict(zip(explanation.parts, parts, strict=True))
