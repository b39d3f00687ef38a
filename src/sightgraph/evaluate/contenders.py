"""The rows of a test. Each is given the training graph and nothing else, so that none can see what is held out."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from sightgraph.core.arrays import Arrays
from sightgraph.core.errors import SightgraphError
from sightgraph.core.progress import Progress, silent
from sightgraph.core.threads import serial_blas
from sightgraph.evaluate.baselines import Baseline, baselines_for
from sightgraph.evaluate.holdout import TooFewReviewsError, hold_out
from sightgraph.evaluate.options import EvaluateOptions
from sightgraph.evaluate.results import WITHOUT_GRAPH, Tuning, tuned_name
from sightgraph.evaluate.tuning import search
from sightgraph.graph.graph import Graph
from sightgraph.recommend.scorer import Scores
from sightgraph.recommend.training import scorer_of, train_model
from sightgraph.recommend.validation import Split

_VALIDATION_USERS = 3000


@dataclass(frozen=True)
class Fitted:
    """`arrays` are those of a model, and None for a baseline, which predicts no ratings."""

    scorer: Scores
    settings: dict[str, Any] = field(default_factory=dict)
    arrays: Arrays | None = None
    tuning: Tuning | None = None


@dataclass(frozen=True)
class Contender:
    name: str
    is_baseline: bool
    fit: Callable[[], Fitted]


def contenders(graph: Graph, kind: str, options: EvaluateOptions, progress: Progress) -> list[Contender]:
    """The models and then the baselines, for a training graph that a holdout of this kind left."""
    validation, fit = _validation(graph, kind, options), partial(fit_model, graph, options.seed, progress)
    # Settings are searched for ordinary lists only.
    tuned = [] if kind == "places" else options.tuned
    rows = []
    for name in options.tested:
        if name != "popularity":
            rows.append(Contender(name, False, partial(fit, name)))
        if name in tuned:
            if validation is None:
                raise SightgraphError("There are too few reviews to hold out a second slice, which tuning needs.")
            tune = partial(_tuned_model, graph, name, validation, options, progress)
            rows.append(Contender(tuned_name(name), False, tune))
        if name == "auto":
            rows.append(Contender(WITHOUT_GRAPH, False, partial(fit, name, graph=False)))
    rows.append(Contender("popularity", True, partial(fit, "popularity")))
    for name, baseline in baselines_for(graph, kind == "places").items():
        rows.append(Contender(name, True, partial(_tuned_baseline, graph, baseline, validation, options.k)))
    return rows


def fit_model(graph: Graph, seed: int, progress: Progress, name: str, /, **settings: Any) -> Fitted:
    """As `train` would, but in memory only."""
    model = train_model(graph, "", name, seed, settings, progress)
    return Fitted(scorer_of(model, graph, ""), model.settings | model.summary, model.arrays)


def _validation(graph: Graph, kind: str, options: EvaluateOptions) -> Split | None:
    """A slice of the training graph, shaped like the test as far as its size allows."""
    with suppress(TooFewReviewsError):
        return hold_out(graph, "auto" if kind == "time" else kind, _VALIDATION_USERS, options.seed + 1).split
    return None


def _tuned_baseline(graph: Graph, baseline: Baseline, validation: Split | None, k: int) -> Fitted:
    def quality(settings: dict[str, float]) -> float:
        return 0 if validation is None else validation.ndcg(baseline.scorer(validation.graph, **settings), k)

    with serial_blas():
        best = max(baseline.choices(graph), key=quality)
        return Fitted(baseline.scorer(graph, **best), best)


def _tuned_model(graph: Graph, name: str, validation: Split, options: EvaluateOptions, progress: Progress) -> Fitted:
    def quality(settings: dict[str, Any]) -> float:
        return validation.ndcg(fit_model(validation.graph, options.seed, silent, name, **settings).scorer, options.k)

    tuning = search(name, quality, (options.tune or 0) / len(options.tuned), options.seed, progress)
    fitted = fit_model(graph, options.seed, progress, name, **tuning.settings)
    return Fitted(fitted.scorer, fitted.settings, fitted.arrays, tuning)
