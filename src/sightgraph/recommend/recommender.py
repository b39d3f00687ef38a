"""Lists for users: rank, then name and explain."""

import logging
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from sightgraph.core.arrays import Flags, Floats
from sightgraph.core.checks import check_whole
from sightgraph.core.names import clean, counted
from sightgraph.core.progress import Progress, silent
from sightgraph.graph.graph import Graph
from sightgraph.graph.visits import Visits
from sightgraph.recommend.ranking import Ranker, Ranking
from sightgraph.recommend.reasons import Explainer
from sightgraph.recommend.results import Reason, Recommendation
from sightgraph.recommend.scorer import Scorer
from sightgraph.recommend.wording import Wording

log = logging.getLogger(__name__)

MOST_K = 10_000_000


def stored_histories(graph: Graph, users: Sequence[str]) -> Visits:
    """A row for each user; an empty one for a user who has no reviews."""
    rows = np.array([graph.user_indices.get(clean(user), -1) for user in users], int)
    if len(unknown := np.flatnonzero(rows < 0)):
        first = users[unknown[0]]
        who = f"user {first!r}" if len(unknown) == 1 else f"{counted(len(unknown), 'user')}, such as {first!r}"
        log.warning("There are no reviews by %s, so the result is general, not personal.", who)
    return graph.visits.select(rows)


def rounded(scores: Floats) -> list[float]:
    """Scores to the six digits that float32 can vouch for."""
    exact = scores.astype(np.float64)
    scale = 10 ** (5 - np.floor(np.log10(np.maximum(exact, 1e-16))))
    return list((np.round(exact * scale) / scale).tolist())


class Recommender:
    def __init__(self, graph: Graph, scorer: Scorer, allowed: Flags, k: int, language: str) -> None:
        check_whole("k", k, 1, MOST_K)
        self._graph, self._scorer, self._k = graph, scorer, k
        self._ranker, self._wording = Ranker(graph, allowed), Wording(graph, language)
        if not allowed.any():
            log.warning("No attraction meets the conditions.")

    def lists(
        self, users: Sequence[str | None], histories: Visits, *, reasons: bool, progress: Progress = silent
    ) -> Iterator[Recommendation]:
        """The list of each user in turn. Memory does not grow with the number of users."""
        ids, name = self._graph.attraction_ids, cache(self._wording.name)
        for row, ranking in enumerate(self._ranker.rank(self._scorer, histories, self._k)):
            if row % 200 == 0:
                progress("Recommending", row, len(users))
            user, fallback = users[row], ranking.fallback
            pairs = enumerate(zip(ranking.attractions.tolist(), rounded(ranking.scores), strict=True), 1)
            lines = [
                Recommendation(user, ids[each], name(each), rank, score, (), None, fallback)
                for rank, (each, score) in pairs
            ]
            yield from (
                self._explained(lines, histories.select(np.array([row])), ranking) if reasons and lines else lines
            )
        progress("Recommending", len(users), len(users))

    def _explained(self, lines: list[Recommendation], history: Visits, ranking: Ranking) -> Iterator[Recommendation]:
        scorer = self._ranker.popularity if ranking.fallback else self._scorer
        explanation = scorer.explain(history, ranking.attractions)
        parts = {name: rounded(values) for name, values in explanation.parts.items()}
        found = Explainer(self._graph, self._wording, history).reasons(ranking.attractions, explanation)
        for column, (line, reasons) in enumerate(zip(lines, found, strict=True)):
            if ranking.fallback or not line.score:
                general = self._wording.popular(int(ranking.attractions[column]))
                reasons = (Reason(self._wording.say("fallback", reason=general)),)
            yield line._replace(reasons=reasons, parts={name: values[column] for name, values in parts.items()})
