"""What every method of recommending provides."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol

from numpy.typing import NDArray

from sightgraph.core.arrays import Floats, Indices
from sightgraph.core.progress import Progress
from sightgraph.graph.graph import Graph
from sightgraph.graph.visits import Visits

Arrays = dict[str, NDArray[Any]]

BLOCK_CELLS = 4_000_000
"""Scores and similarities are worked out about this many at a time, whatever the size of the catalogue."""


@dataclass(frozen=True)
class Explanation:
    """Why one history gave k attractions their scores.

    `parts` holds (k,) arrays that add up to the scores. `by_facts` and `by_visits` are (visits, k): how
    much each visit of the history counted through the facts of the graph, and through other users' visits.
    """

    parts: dict[str, Floats]
    by_facts: Floats
    by_visits: Floats


class Scorer(Protocol):
    def score(self, histories: Visits, attractions: Indices) -> Floats:
        """(histories, attractions) of scores from 0 up. 0 means no evidence."""

    def explain(self, history: Visits, attractions: Indices) -> Explanation: ...


def _nothing_to_fit(graph: Graph, config: Any, seed: int, progress: Progress) -> Arrays:
    return {}


@dataclass(frozen=True)
class Method:
    """`config` is a frozen dataclass of settings. `fit` gives the arrays to store, and `scorer` uses them.

    Arrays named attraction_* and user_* reach `scorer` in the order of today's graph, with rows of NaN
    for whatever is newer than the model. A method without `fit` reads the graph as it stands.
    """

    config: type
    scorer: Callable[[Graph, Any, Arrays], Scorer]
    fit: Callable[[Graph, Any, int, Progress], Arrays] = field(default=_nothing_to_fit)
