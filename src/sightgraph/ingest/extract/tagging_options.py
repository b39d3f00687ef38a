"""What a user can tell `ner train` and `ner score`."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from sightgraph.core.checks import check_choice, check_whole, from_settings
from sightgraph.core.errors import ConfigError
from sightgraph.text.ner.config import BILSTM_CRF, HMM, MODELS, NetworkConfig

_OWN = ("model", "dev", "seed", "threads")


@dataclass(frozen=True)
class TrainOptions:
    """The same data, seed and number of threads give the same tagger."""

    out: Path
    network: NetworkConfig
    model: str = BILSTM_CRF
    dev: str | os.PathLike[str] | None = None
    seed: int = 0
    threads: int = 1

    def __post_init__(self) -> None:
        check_choice("model", self.model, *MODELS)
        check_whole("seed", self.seed, 0, 2**32 - 1)
        check_whole("threads", self.threads, 1, 256)

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "TrainOptions":
        """Whatever is no option of `ner train` itself is a setting of the network."""
        # The options are saved as JSON, which has no place for NumPy's numbers.
        settings = {name: value.item() if isinstance(value, np.generic) else value for name, value in options.items()}
        if not isinstance(out := settings.pop("out", None), str | os.PathLike) or not out:
            raise ConfigError("Name the folder to save the tagger in, as out.")
        own = {name: settings.pop(name) for name in _OWN if name in settings}
        if own.get("model") == HMM and settings:
            raise ConfigError(f"hmm has no settings, so leave out {', '.join(settings)}.")
        return cls(Path(out).expanduser(), from_settings(NetworkConfig, settings, "ner train"), **own)


@dataclass(frozen=True)
class ScoreOptions:
    """`rename` leads from the tagger's labels to the file's."""

    rename: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not isinstance(self.rename, Mapping) or not all(self.rename.values()):
            raise ConfigError(f"rename is {self.rename!r}; give each label a new one, as in {{'LOC': 'place'}}.")
