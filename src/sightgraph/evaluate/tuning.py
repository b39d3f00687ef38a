"""Searching a model's settings with Optuna, under a budget of time."""

from collections.abc import Callable
from dataclasses import asdict
from time import perf_counter
from typing import Any

from sightgraph.core.progress import Progress
from sightgraph.evaluate.results import Tuning
from sightgraph.recommend.methods.registry import METHODS

Space = dict[str, tuple[float, float] | list[Any]]
"""A pair is a range on a log scale, of whole numbers if its ends are. A list holds the choices."""

_NEIGHBOURS: Space = {"neighbours": (2, 500)}
_TRANSLATION: Space = _NEIGHBOURS | {
    "dimensions": (16, 128),
    "epochs": (20, 200),
    "learning_rate": (0.01, 0.5),
    "margin": (0.2, 2.0),
    "visits": [True, False],
}
SPACES: dict[str, Space] = {
    "auto": {"candidates": (50, 300), "hidden": (8, 64), "penalty": (0.1, 10.0), "embeddings": [True, False]},
    "paths": {"smoothing": (0.1, 300.0), "restart": (0.01, 1.0)},
    "item-cf": _NEIGHBOURS,
    "kg-cf": _TRANSLATION | {"eta": [tenths / 10 for tenths in range(11)]},
    "transe-cf": _TRANSLATION,
    "node2vec": {
        "dimensions": (16, 128),
        "p": (0.25, 4.0),
        "q": (0.25, 4.0),
        "walks": (2, 10),
        "window": (2, 15),
        "objective": ["skip-gram", "cbow"],
    },
}


def search(
    model: str, quality: Callable[[dict[str, Any]], float], seconds: float, seed: int, progress: Progress
) -> Tuning:
    """The defaults are the first trial, and stay unless another beats them. A trial under way is finished."""
    import optuna

    space, defaults = SPACES[model], asdict(METHODS[model].config())
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=seed))
    study.enqueue_trial({name: defaults[name] for name in space})

    def suggest(trial: optuna.Trial, name: str) -> object:
        if isinstance(values := space[name], list):
            return trial.suggest_categorical(name, values)
        if isinstance(values[0], int):
            return trial.suggest_int(name, values[0], int(values[1]), log=True)
        # Rounded before it is tried, so that the command to type is both short and exact.
        return float(f"{trial.suggest_float(name, *values, log=True):.3g}")

    task, start = f"Tuning {model}", perf_counter()
    tried: list[tuple[float, dict[str, Any]]] = []
    while (spent := perf_counter() - start) < seconds or not tried:
        progress(task, int(100 * spent / seconds), 100)
        trial = study.ask()
        settings = {name: value for name in space if (value := suggest(trial, name)) != defaults[name]}
        tried.append((quality(settings), settings))
        study.tell(trial, tried[-1][0])
    progress(task, 100, 100)
    best, settings = max(tried, key=lambda each: each[0])
    words = [f"--set {name}={str(value).lower()}" for name, value in settings.items()]
    command = " ".join([f"sightgraph train --model {model}", *[f"--seed {seed}"] * bool(seed), *words])
    return Tuning(model, len(tried), settings, tried[0][0], best, command)
