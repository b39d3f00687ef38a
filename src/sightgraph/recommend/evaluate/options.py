"""What an evaluation is asked to do. Everything is checked here, before minutes of work begin."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sightgraph.core.checks import check_choice, check_number, check_whole
from sightgraph.core.errors import ConfigError
from sightgraph.core.extras import need
from sightgraph.recommend.evaluate.tuning import SPACES
from sightgraph.recommend.scorers.registry import MODELS
from sightgraph.recommend.training import check_model
from sightgraph.recommend.validation import FEWEST_USERS


@dataclass(frozen=True)
class EvaluateOptions:
    """No `models` means all the built-in ones, and `report` is an HTML file to write.

    Tuning ends after `tune` seconds in all, or after so many `trials` of each model, whichever comes first.
    """

    models: str | Sequence[str] = ()
    k: int = 10
    split: str = "auto"
    max_users: int = 2000
    seed: int = 0
    tune: float | None = None
    report: str | os.PathLike[str] | None = None
    trials: int | None = None

    def __post_init__(self) -> None:
        for name in self.tested:
            check_model(name)
        check_whole("k", self.k, 1, 1000)
        check_choice("split", self.split, "auto", "time", "random")
        check_whole("max_users", self.max_users, FEWEST_USERS, 100_000_000)
        check_whole("seed", self.seed, 0, 2**32 - 1)
        if self.tune is not None:
            check_number("tune", self.tune, 1, 1_000_000)
        if self.trials is not None:
            check_whole("trials", self.trials, 1, 100_000)
        if self.tune or self.trials:
            if not self.tuned:
                raise ConfigError(f"{self.tested[0]} has no settings to tune. Name one of: {', '.join(SPACES)}.")
            need("Tuning", "evaluate", "optuna")
        if self.report is not None:
            _check_report(Path(self.report))
            need("The report", "evaluate", "jinja2", "matplotlib")

    @property
    def tested(self) -> list[str]:
        return list(dict.fromkeys([self.models] if isinstance(self.models, str) else self.models or MODELS))

    @property
    def tuned(self) -> list[str]:
        named = self.tested if self.models else ["auto"]
        return [name for name in named if name in SPACES and (self.tune or self.trials)]


def _check_report(path: Path) -> None:
    # The ending keeps a slip of the hand from overwriting a data file.
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise ConfigError(f"report is {str(path)!r}; use the name of a file that ends in .html.")
    if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise ConfigError(f"The report cannot be written: {path.parent} is not a folder that you can write to.")
