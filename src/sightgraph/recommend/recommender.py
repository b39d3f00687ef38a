"""Lists for users: rank, then name and explain."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from sightgraph.core.arrays import Flags, Floats, Indices
from sightgraph.core.checks import check_choice, check_number, check_whole
from sightgraph.core.names import LANGUAGES, clean, counted
from sightgraph.core.progress import Progress, silent
from sightgraph.core.threads import serial_blas
from sightgraph.graph.graph import Graph
from sightgraph.graph.visits import Visits
from sightgraph.recommend.ranking import Ranker, Ranking
from sightgraph.recommend.reasons import Explainer
from sightgraph.recommend.results import Reason, Recommendation
from sightgraph.recommend.scorer import Scorer
from sightgraph.recommend.variety import MOST_VARIED, POOL, Variety
from sightgraph.recommend.wording import Wording

log = logging.getLogger(__name__)

MOST_K = 10_000_000


def user_rows(graph: Graph, users: Sequence[str]) -> Indices:
    """Each user's index, or -1 for one who has no reviews."""
    rows = np.array([graph.user_indices.get(clean(user), -1) for user in users], int)
    if unknown := list(dict.fromkeys(users[each] for each in np.flatnonzero(rows < 0).tolist())):
        who = (
            f"user {unknown[0]!r}" if len(unknown) == 1 else f"{counted(len(unknown), 'user')}, such as {unknown[0]!r}"
        )
        log.warning("There are no reviews by %s, so the result is general, not personal.", who)
    return rows


def rounded(scores: Floats) -> list[float]:
    """Scores to the six digits that float32 can vouch for."""
    exact = scores.astype(np.float64)
    scale = 10 ** (5 - np.floor(np.log10(np.maximum(exact, 1e-16))))
    return list((np.round(exact * scale) / scale).tolist())


@dataclass(frozen=True)
class Shape:
    """How long a list is, how far it gives up accuracy for `variety`, from 0 to 1, and its language."""

    k: int
    variety: float
    language: str

    def __post_init__(self) -> None:
        check_number("variety", self.variety, 0, 1)
        check_whole("k", self.k, 1, MOST_VARIED if self.variety else MOST_K)
        check_choice("language", self.language, *LANGUAGES)


class Recommender:
    def __init__(self, graph: Graph, scorer: Scorer, allowed: Flags, shape: Shape) -> None:
        self._graph, self._scorer, self._shape = graph, scorer, shape
        self._ranker, self._wording = Ranker(graph, allowed), Wording(graph, shape.language)

    def lists(
        self, users: Sequence[str | None], histories: Visits, *, reasons: bool, progress: Progress = silent
    ) -> Iterator[Recommendation]:
        """The list of each user in turn. Memory does not grow with the number of users."""
        ids, name = self._graph.attraction_ids, cache(self._wording.name)
        for row, ranking in enumerate(self._rankings(histories)):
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

    def _rankings(self, histories: Visits) -> Iterator[Ranking]:
        k, amount = self._shape.k, self._shape.variety
        if not amount:
            yield from self._ranker.rank(self._scorer, histories, k)
            return
        variety = Variety(self._graph, amount)
        for attractions, scores, fallback in self._ranker.rank(self._scorer, histories, POOL * max(k, 10)):
            picks = variety.pick(attractions, scores, k)
            yield Ranking(attractions[picks], scores[picks], fallback)

    def _explained(self, lines: list[Recommendation], history: Visits, ranking: Ranking) -> Iterator[Recommendation]:
        scorer = self._ranker.popularity if ranking.fallback else self._scorer
        with serial_blas():
            explanation = scorer.explain(history, ranking.attractions)
        parts = {name: rounded(values) for name, values in explanation.parts.items()}
        found = Explainer(self._graph, self._wording, history).reasons(ranking.attractions, explanation)
        for column, (line, reasons) in enumerate(zip(lines, found, strict=True)):
            if ranking.fallback or not line.score:
                general = self._wording.popular(int(ranking.attractions[column]))
                reasons = (Reason(self._wording.say("fallback", reason=general), share=1),)
            yield line._replace(reasons=reasons, parts={name: values[column] for name, values in parts.items()})
