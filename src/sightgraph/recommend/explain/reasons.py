"""Choosing the paths that best account for a recommendation."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from sightgraph.core.arrays import Indices
from sightgraph.core.geo import flat_km
from sightgraph.core.records import Triple
from sightgraph.graph.graph import Graph, per_graph
from sightgraph.graph.visits import Visits
from sightgraph.recommend.explain.links import Joins, Path
from sightgraph.recommend.explain.wording import Wording
from sightgraph.recommend.results import Reason
from sightgraph.recommend.scorer import FACTS, POPULARITY, VISITS, Explanation

MOST_REASONS = 3
_LIKES_SEARCHED = 8
# A reason is left out below these: its share of the score, and its like's effect relative to the strongest like's.
_WEAKEST_SHARE, _WEAKEST_LIKE = 0.03, 0.3
_NEAR_KM = 15
_NO_REASONS = "score", "price", "hours"
"""A model may weigh a shared band of scores or prices, or an opening pattern, but nobody goes somewhere for it."""


class Explainer:
    """Words the reasons for one user's list."""

    def __init__(self, graph: Graph, wording: Wording, joins: Joins, history: Visits) -> None:
        self._graph, self._wording, self._history, self._joins = graph, wording, history, joins
        self._user, self._liked = history.users.item(0), history.attractions.tolist()
        self._phrases: dict[int, tuple[str, tuple[Triple, ...]]] = {}

    def reasons(self, attractions: Indices, explanation: Explanation) -> Iterator[tuple[Reason, ...]]:
        """For each attraction, the signals that raised it most, told through the likes that it owes most to."""
        scores, drops = np.maximum(np.sum(list(explanation.parts.values()), axis=0), 1e-30), explanation.drops
        kinds, columns = list(explanation.influence), np.arange(len(attractions))
        influence = np.array(list(explanation.influence.values())).reshape(len(kinds), *drops.shape)
        likes = self._history.liked.nonzero()[0]
        searched = likes[np.argsort(-drops[likes], axis=0, kind="stable")[:_LIKES_SEARCHED]]
        # Plain lists, since the rest looks at one number at a time.
        rows = zip(
            attractions.tolist(),
            (explanation.parts.get(POPULARITY, 0 * scores) / scores).tolist(),
            (influence.sum(axis=1) / scores).T.tolist(),
            drops.max(axis=0, initial=-np.inf).tolist(),
            searched.T.tolist(),
            drops[searched, columns].T.tolist(),
            (influence[:, searched, columns] > 0).T.tolist(),
            strict=True,
        )
        history = self._history
        pending = dict(
            zip(history.attractions[history.pending].tolist(), history.kinds[history.pending].tolist(), strict=True)
        )
        for attraction, popularity, shares, most, *visits in rows:
            if attraction in pending:
                yield self._pending(attraction, pending[attraction])
                continue
            telling = {at: (kinds[at], share) for at, share in enumerate(shares) if share >= _WEAKEST_SHARE}
            reasons = self._personal(attraction, telling, most, zip(*visits, strict=True))
            if (share := round(popularity, 3)) < _WEAKEST_SHARE or not _tells_apart(self._graph):
                reasons = reasons or [Reason(self._wording.popular(attraction))]
            else:
                # What is personal leads, even where popularity gave more.
                stronger = max(sum((each.share or 0) >= share for each in reasons), 1)
                reasons.insert(stronger, Reason(self._wording.popular(attraction, promising=True), share=share))
            yield tuple(reasons[:MOST_REASONS])

    def _pending(self, attraction: int, kind: int) -> tuple[Reason, ...]:
        """For a place that the user has viewed or saved."""
        user = int(self._history.users[0])
        path = (self._graph.visit(user, attraction, kind),) if user >= 0 else ()
        return (Reason(self._wording.pending(kind), path, 1, self._graph.entities[attraction]),)

    def _personal(
        self,
        attraction: int,
        kinds: dict[int, tuple[str, float]],
        most: float,
        visits: Iterator[tuple[int, float, list[bool]]],
    ) -> list[Reason]:
        """Each kind of evidence once. The first reason cites the like whose removal would lower the score most.

        `kinds` have their shares. `visits` have their drops, of which `most` is the largest, and which kinds they help.
        """
        reasons: list[Reason] = []
        for visit, drop, helps in visits:
            # In another city every like lowers the chance of going there at all, yet still orders its places.
            if not kinds or len(reasons) >= MOST_REASONS or (drop <= _WEAKEST_LIKE * most and (reasons or most > 0)):
                break
            liked, joins = self._liked[visit], self._joins
            helped = [(at, kind, share) for at, (kind, share) in kinds.items() if helps[at]]
            found = [
                (share * strength, at, path)
                for at, kind, share in helped
                for strength, path in self._paths(kind, liked, attraction)
                if share * strength >= _WEAKEST_SHARE
            ]
            if helped and not found and not reasons:
                joined = bool(joins.through_facts(liked, attraction) or joins.through_visitors(liked, attraction))
                akin = Path("", "", 1, tuple, partial(self._wording.akin, joined))
                reasons.append(self._reason(visit, akin, max(share for *_, share in helped)))
            for share, at, path in sorted(found, key=lambda each: -each[0]):
                kinds.pop(at, None)
                # Two signals may come to one sentence, as shared words and a like meaning do.
                if (reason := self._reason(visit, path, share)).text not in (each.text for each in reasons):
                    reasons.append(reason)
        return reasons

    def _paths(self, kind: str, start: int, end: int) -> list[tuple[float, Path]]:
        """What shows this kind of evidence between two attractions: a path for each group, with its strength."""
        graph, wording = self._graph, self._wording
        if kind == VISITS:
            return [(1, path) for path in self._joins.through_visitors(start, end)]
        if kind in ("words", "meaning"):
            return [(1, Path(kind, "words", 1, tuple, wording.described_alike))]
        if kind == "kind":
            return [(1, path) for path in self._joins.through_kinds(start, end)]
        if kind == "distance":
            km = flat_km(graph.coords[start].tolist(), graph.coords[end].tolist())
            return [(1, Path(kind, kind, 1, tuple, partial(wording.distance, km)))] if km <= _NEAR_KM else []
        total, groups = 0.0, dict[str, tuple[float, Path]]()
        for path in self._joins.through_facts(start, end):
            if kind in (FACTS, path.family):
                strength, first = groups.get(path.group, (0, path))
                groups[path.group], total = (strength + path.strength, first), total + path.strength
        return [(strength / total, path) for strength, path in groups.values() if path.family not in _NO_REASONS]

    def _reason(self, visit: int, path: Path, share: float) -> Reason:
        user, liked, steps = self._user, self._liked[visit], path.steps()
        if visit not in self._phrases:
            kind = self._history.kinds.item(visit)
            phrase = self._wording.like(liked, self._history.ratings[visit], kind, stored=user >= 0)
            self._phrases[visit] = phrase, (self._graph.visit(user, liked, kind),) if user >= 0 else ()
        phrase, visited = self._phrases[visit]
        return Reason(path.word(phrase), steps and visited + steps, round(share, 3), self._graph.attraction_ids[liked])


@per_graph
def _tells_apart(graph: Graph) -> bool:
    """Whether anything says how popular a place is."""
    return bool(graph.like_counts.any() or np.ptp(graph.prominence))
