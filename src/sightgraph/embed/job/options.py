"""What a user can tell `embed`, and its presets."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from sightgraph.core.checks import check_choice, check_whole, from_settings
from sightgraph.embed.config import Node2vecConfig, TranslationConfig
from sightgraph.embed.parameters import MODELS

NODE2VEC = "node2vec"
PRESETS = {
    "accurate": TranslationConfig(128, 50, 0.22, loss="adversarial", margin=0.37, negatives=256, sharpness=3.0),
    "fast": TranslationConfig(epochs=100, margin=1.0),
    "paper": TranslationConfig(50, 500, 0.001, decay=False, margin=1.0),
}
WALKING = Node2vecConfig(128, walks=10, walk_length=80, window=10, negatives=5, learning_rate=0.04, summed=True)


@dataclass(frozen=True)
class EmbedOptions:
    """`settings` change the preset. Without `threads`, the same data and seed give the same vectors."""

    model: str | None = None
    preset: str = "accurate"
    threads: int | None = None
    seed: int = 0
    settings: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.model is not None:
            check_choice("model", self.model, *MODELS, NODE2VEC)
        if self.threads is not None:
            check_whole("threads", self.threads, 1, 256)
        check_choice("preset", self.preset, *PRESETS)
        check_whole("seed", self.seed, 0, 2**32 - 1)

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "EmbedOptions":
        """Whatever is no option of `embed` itself is a setting of the model."""
        own = {name: options[name] for name in ("model", "preset", "threads", "seed") if name in options}
        return cls(**own, settings={name: value for name, value in options.items() if name not in own})

    def translation(self) -> TranslationConfig:
        preset = asdict(PRESETS[self.preset])
        # TransR's cost grows with the square of the dimensions.
        if self.model == "transr":
            preset["dimensions"] = min(preset["dimensions"], 64)
        return from_settings(TranslationConfig, preset | dict(self.settings), self.model or "transd")

    def walking(self) -> Node2vecConfig:
        """An epoch of node2vec is a walk from every node."""
        settings = {"walks" if key == "epochs" else key: value for key, value in self.settings.items()}
        return from_settings(Node2vecConfig, asdict(WALKING) | settings, NODE2VEC)
