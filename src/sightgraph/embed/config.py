"""Settings of the embeddings. Light to import: nothing here needs Numba."""

from dataclasses import dataclass

from sightgraph.core.checks import check_choice, check_number, check_whole
from sightgraph.core.errors import ConfigError

MAX_DIMENSIONS = 512


@dataclass(frozen=True)
class TranslationConfig:
    """How TransD and TransE train. Entities and relations have the same number of dimensions.

    "bernoulli" sampling picks the end to corrupt by eq. 3 and draws an entity of the same type;
    "uniform" tosses a fair coin and draws any entity. With `decay` the rate falls linearly to zero.
    """

    dimensions: int = 50
    epochs: int = 70
    learning_rate: float = 0.2
    margin: float = 0.75
    sampling: str = "bernoulli"
    decay: bool = True

    def __post_init__(self) -> None:
        check_whole("dimensions", self.dimensions, 1, MAX_DIMENSIONS)
        check_whole("epochs", self.epochs, 1, 100_000)
        check_number("learning_rate", self.learning_rate, 1e-6, 10)
        check_number("margin", self.margin, 1e-6, 100)
        check_choice("sampling", self.sampling, "bernoulli", "uniform")
        if not isinstance(self.decay, bool):
            raise ConfigError(f"decay is {self.decay!r}; use true or false.")


@dataclass(frozen=True)
class Node2vecConfig:
    """How node2vec walks and trains.

    A low `p` makes a walk turn back and a low `q` sends it outward. `walks` start from every node, each
    `walk_length` nodes long; 0 lets the length follow the sub-graph's size. The rate falls linearly to zero.
    """

    dimensions: int = 32
    p: float = 1.0
    q: float = 1.0
    walks: int = 4
    walk_length: int = 0
    window: int = 10
    negatives: int = 3
    objective: str = "skip-gram"
    learning_rate: float = 0.1

    def __post_init__(self) -> None:
        check_whole("dimensions", self.dimensions, 1, MAX_DIMENSIONS)
        check_number("p", self.p, 1e-4, 10_000)
        check_number("q", self.q, 1e-4, 10_000)
        check_whole("walks", self.walks, 1, 1_000)
        check_whole("walk_length", self.walk_length, 0, 1_000)
        if self.walk_length == 1:
            raise ConfigError("walk_length is 1; use at least 2, or 0 to follow the size of the graph.")
        check_whole("window", self.window, 1, 50)
        check_whole("negatives", self.negatives, 1, 50)
        check_choice("objective", self.objective, "skip-gram", "cbow")
        check_number("learning_rate", self.learning_rate, 1e-6, 1)
