"""Settings of the blend. Light to import: nothing here needs Numba."""

from dataclasses import dataclass

from sightgraph.core.checks import check_choice, check_number, check_whole

RANKERS = "popularity", "fixed", "linear", "network"
"""From the simplest up."""
CATALOGUE = "catalogue"
"""The ranker of a project with too few reviews to fit or to validate any of those."""
LATEST_SEEN = "latest_seconds"
"""The stored time of the latest review or event that a model was trained on."""
EVENT_WEIGHTS, PENDING = "visited.event_weights", "pending"
"""The name of a stored array, and the prefix of those that score viewed and saved places."""


@dataclass(frozen=True)
class BlendConfig:
    """`candidates` is how many places are ranked for each user, and `ranker` overrules validation's choice.

    The network has `hidden` units, and `penalty` scales the L2 penalty on all weights. Without `graph`, lists
    rest on reviews alone: no facts, words, positions or catalogue scores. `embeddings` are the papers' signals,
    which are left out anyway with fewer likes than attractions.
    Past `exact_likes` likes, a list looks at a pool of places and a sample of users, so its cost grows slowly.
    """

    candidates: int = 150
    ranker: str = "best"
    hidden: int = 24
    penalty: float = 1.0
    graph: bool = True
    embeddings: bool = True
    exact_likes: int = 500_000

    def __post_init__(self) -> None:
        check_whole("candidates", self.candidates, 10, 500)
        check_choice("ranker", self.ranker, "best", *RANKERS)
        check_whole("hidden", self.hidden, 1, 256)
        check_number("penalty", self.penalty, 0, 1000)
        check_whole("exact_likes", self.exact_likes, 0, 10**12)
        check_choice("graph", self.graph, True, False)
        check_choice("embeddings", self.embeddings, True, False)
