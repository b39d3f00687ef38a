"""Fitting a named model, with `auto` choosing its method on a validation slice, and putting one to use."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from sightgraph.core.arrays import Floats
from sightgraph.core.checks import check_choice, check_whole, from_settings
from sightgraph.core.errors import ConfigError, StoreError
from sightgraph.core.model import TrainedModel
from sightgraph.core.names import counted
from sightgraph.core.progress import Progress
from sightgraph.graph.graph import Graph
from sightgraph.recommend.methods.registry import METHODS
from sightgraph.recommend.scorer import Scorer
from sightgraph.recommend.validation import hold_out

log = logging.getLogger(__name__)

AUTO = "auto"
INCUMBENT = "paths"
"""What `auto` uses unless validation shows better: it serves newcomers, new places and unreviewed catalogues."""
_VALIDATION_USERS = 3000
_STANDARD_ERRORS = 2


def check_model(name: str) -> None:
    check_choice("model", name, AUTO, *METHODS)


def train_model(
    graph: Graph, revision: str, name: str, seed: int, settings: Mapping[str, Any], progress: Progress
) -> TrainedModel:
    check_model(name)
    check_whole("seed", seed, 0, 2**32 - 1)
    if name == AUTO and settings:
        raise ConfigError("auto has no settings. Name the model that they are for with --model.")
    method, validation = _choose(graph, seed, progress) if name == AUTO else (name, {})
    config = _config(method, settings)
    arrays = METHODS[method].fit(graph, config, int(seed), progress)
    users = graph.users if any(key.startswith("user_") for key in arrays) else []
    return TrainedModel(
        name, method, asdict(config), int(seed), revision, graph.attraction_ids, users, arrays, validation
    )


def scorer_of(model: TrainedModel, graph: Graph, revision: str) -> Scorer:
    """The model's scorer on today's graph, which may have gained or lost attractions and users since."""
    if model.method not in METHODS:
        raise StoreError(f"The model {model.name} uses {model.method}, which this sightgraph lacks. Train it again.")
    arrays = dict(model.arrays)
    if arrays and model.revision != revision:
        for key, array in arrays.items():
            if key.startswith("attraction_"):
                arrays[key] = _aligned(array, model.attraction_ids, graph.attraction_ids)
            elif key.startswith("user_"):
                arrays[key] = _aligned(array, model.user_ids, graph.users)
        new = len(set(graph.attraction_ids) - set(model.attraction_ids))
        unranked = f", and it ranks {counted(new, 'new attraction')} last" if new else ""
        log.warning("The data has changed since %s was trained%s. Train it again.", model.name, unranked)
    return METHODS[model.method].scorer(graph, _config(model.method, model.settings), arrays)


def _aligned(array: Floats, old_ids: Sequence[str], new_ids: Sequence[str]) -> Floats:
    positions = {each: position for position, each in enumerate(old_ids)}
    padded = np.concatenate([array, np.full((1, *array.shape[1:]), np.nan, array.dtype)])
    return padded[[positions.get(each, -1) for each in new_ids]]


def _config(method: str, settings: Mapping[str, Any]) -> Any:
    return from_settings(METHODS[method].config, settings, method)


def _choose(graph: Graph, seed: int, progress: Progress) -> tuple[str, dict[str, float]]:
    """The method with the best NDCG@10, if it leads the incumbent by more than noise on the same users."""
    split = hold_out(graph, seed, _VALIDATION_USERS)
    if split is None:
        log.info("There are too few reviews to compare methods, so auto uses %s.", INCUMBENT)
        return INCUMBENT, {}
    results: dict[str, Floats] = {}
    for name, method in METHODS.items():
        progress("Comparing methods", len(results), len(METHODS))
        config = method.config()
        results[name] = split.ndcg(method.scorer(split.graph, config, method.fit(split.graph, config, seed, progress)))
    progress("Comparing methods", len(results), len(METHODS))
    means = {name: round(float(values.mean()), 4) for name, values in results.items()}
    best = max(means, key=means.__getitem__)
    lead = results[best] - results[INCUMBENT]
    is_clear = lead.mean() > _STANDARD_ERRORS * lead.std() / np.sqrt(len(lead))
    return best if is_clear else INCUMBENT, means
