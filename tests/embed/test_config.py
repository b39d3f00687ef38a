import dataclasses
import subprocess
import sys

import pytest

from sightgraph.core.errors import ConfigError
from sightgraph.embed.config import Node2vecConfig, TranslationConfig

FIELDS = [
    (config, field.name) for config in (TranslationConfig, Node2vecConfig) for field in dataclasses.fields(config)
]


@pytest.mark.parametrize(("config", "name"), FIELDS)
def test_a_bad_setting_is_refused_by_name(config, name):
    for value in (float("nan"), float("inf"), -1, 10**9, "many", None):
        with pytest.raises(ConfigError, match=f"^{name} is"):
            config(**{name: value})


@pytest.mark.parametrize(
    "settings", [{"walk_length": 1}, {"walks": 2.5}, {"window": True}, {"p": 0}, {"dimensions": 0}]
)
def test_near_misses_are_refused(settings):
    with pytest.raises(ConfigError):
        Node2vecConfig(**settings)


def test_a_sampler_of_the_margin_loss_is_refused_under_the_adversarial_one():
    with pytest.raises(ConfigError, match="sampling uniform needs the margin loss"):
        TranslationConfig(loss="adversarial", sampling="uniform")


def test_the_papers_preset_is_accepted():
    config = TranslationConfig(dimensions=50, epochs=500, learning_rate=0.001, margin=1, decay=False)
    assert TranslationConfig(**dataclasses.asdict(config)) == config


def test_settings_load_without_numba():
    code = "import sys, sightgraph.embed.config; sys.exit('numba' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
