"""Choosing the paths that best account for a recommendation."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from sightgraph.core.arrays import Floats, Indices
from sightgraph.core.records import Triple
from sightgraph.graph.graph import Graph
from sightgraph.graph.ontology import VISITED_WITH, group_of
from sightgraph.graph.visits import Visits
from sightgraph.recommend.results import Reason
from sightgraph.recommend.scorer import Explanation
from sightgraph.recommend.wording import Wording

MOST_REASONS = 3
_LIKES_SEARCHED = 8
# A reason this much weaker than the best one would only pad the list.
_WEAKEST_SHARE = 0.02


class Path(NamedTuple):
    """A way from one attraction to another. `word` makes its sentence from a phrase for the first one.

    The strengths of the paths through facts add up to 1; that of shared visitors is 1.
    """

    group: str
    strength: float
    steps: tuple[Triple, ...]
    word: Callable[[str], str]


def paths_through_facts(graph: Graph, wording: Wording, start: int, end: int) -> list[Path]:
    """One or two facts each, the most telling first: a rare value says more than a common one."""
    links, found = graph.links, graph.links.between(start, end)
    strengths = [float(graph.link_weights[link] / links.sizes[link]) for link, _ in found]
    total = sum(strengths)
    paths = [
        Path(
            group_of(graph.relations[links.relations[link]]),
            strength / total,
            tuple(map(graph.triple, facts)),
            partial(wording.shared, link, facts[0]),
        )
        for strength, (link, facts) in zip(strengths, found, strict=True)
    ]
    return sorted(paths, key=lambda path: -path.strength)


def paths_through_visitors(graph: Graph, wording: Wording, start: int, end: int) -> list[Path]:
    """The derived relation that stands for shared visitors, so that none of them is named."""
    fans = [graph.fans.indices[graph.fans.indptr[each] : graph.fans.indptr[each + 1]] for each in (start, end)]
    count = len(np.intersect1d(fans[0], fans[1], assume_unique=True))
    step = Triple(graph.entities[start], VISITED_WITH, graph.entities[end])
    return [Path(VISITED_WITH, 1, (step,), partial(wording.visited_with, count))] if count else []


class Explainer:
    """Words the reasons for one user's list."""

    def __init__(self, graph: Graph, wording: Wording, history: Visits) -> None:
        self._graph, self._wording, self._history = graph, wording, history

    def reasons(self, attractions: Indices, explanation: Explanation) -> Iterator[tuple[Reason, ...]]:
        """For each attraction, the strongest paths of different kinds, from the likes that counted most."""
        popularity = explanation.parts.get("popularity", np.zeros(len(attractions)))
        for column, attraction in enumerate(attractions.tolist()):
            found = [
                *self._paths(attraction, explanation.by_facts[:, column], paths_through_facts),
                *self._paths(attraction, explanation.by_visits[:, column], paths_through_visitors),
            ]
            best: dict[str, tuple[float, Reason]] = {}
            for strength, visit, path in sorted(found, key=lambda each: -each[0]):
                if path.group not in best and len(best) < MOST_REASONS:
                    best[path.group] = strength, self._reason(visit, path)
            ranked = list(best.values())
            if popularity[column] > 0 and (not ranked or self._graph.fan_counts[attraction] > 1):
                ranked.append((float(popularity[column]), Reason(self._wording.popular(attraction))))
            ranked.sort(key=lambda each: -each[0])
            strong = [reason for strength, reason in ranked if strength >= _WEAKEST_SHARE * ranked[0][0]]
            yield tuple(strong[:MOST_REASONS]) or (Reason(self._wording.say("no_path")),)

    def _paths(
        self, attraction: int, influence: Floats, search: Callable[[Graph, Wording, int, int], list[Path]]
    ) -> Iterator[tuple[float, int, Path]]:
        """Paths from the most influential likes. The search goes past the first few only if they have none."""
        any_found = False
        for searched, visit in enumerate(np.argsort(-influence, kind="stable").tolist()):
            if influence[visit] <= 0 or (any_found and searched >= _LIKES_SEARCHED):
                return
            for path in search(self._graph, self._wording, int(self._history.attractions[visit]), attraction):
                any_found = True
                yield float(influence[visit]) * path.strength, visit, path

    def _reason(self, visit: int, path: Path) -> Reason:
        user, liked = int(self._history.users[0]), int(self._history.attractions[visit])
        like = self._wording.like(liked, self._history.ratings[visit], stored=user >= 0)
        return Reason(path.word(like), (self._graph.visit(user, liked), *path.steps) if user >= 0 else path.steps)
