"""The work of an evaluation, which workers can share: trials of settings, and each contender's answers."""

import time
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from sightgraph.core.arrays import Floats, Indices
from sightgraph.core.errors import SightgraphError
from sightgraph.core.processes import in_processes, process_count
from sightgraph.core.progress import Progress, silent
from sightgraph.core.requests.training import FEWEST_USERS, EvaluateRequest
from sightgraph.core.workers import HERE, Workers
from sightgraph.recommend.evaluate.checks import models_for, tuned_models
from sightgraph.recommend.evaluate.holdout import Holdout
from sightgraph.recommend.evaluate.models import Contender, Training, contenders
from sightgraph.recommend.evaluate.results import Tuning, tuned_name
from sightgraph.recommend.evaluate.tuning import Budget, Settings, search
from sightgraph.recommend.ratings import predict_ratings
from sightgraph.recommend.scorers.registry import is_built_in

_SUBJECTS = {"places": "new places", "city": "a new city", "catalogue": "without reviews"}
_BYTES, _BYTES_PER_REVIEW, _BYTES_PER_PLACE = 1_500_000_000, 1_000, 5_000
"""About what the training of one contender takes."""
_Tests = list[tuple[Holdout, Training]]
"""The test of ordinary lists comes first. Settings are searched for that one only."""


@dataclass(frozen=True)
class Answers:
    """All that is kept of a contender, so that only one model is in a worker's memory at a time."""

    is_baseline: bool
    settings: dict[str, Any]
    lists: Indices
    ratings: Floats | None
    train_seconds: float
    list_seconds: float


def ask_all(
    holdouts: Sequence[Holdout], options: EvaluateRequest, progress: Progress, workers: Workers
) -> tuple[list[dict[str, Answers]], list[Tuning]]:
    """For each holdout the answers of every contender, and what tuning found on the first one's training reviews."""
    tests: _Tests = []
    for held in holdouts:
        is_unreviewed = held.kind == "catalogue"
        tests.append(
            (
                held,
                tests[0][1].without_reviews() if is_unreviewed else Training.of(held.split.graph, held.kind, options),
            )
        )
    searches = [_tune(tests, name, options, progress, workers) for name in tuned_models(options)]
    tuned = {tuning.model: tuning.settings for tuning, _ in searches}
    rows = [
        contenders(held.split.graph, held.kind, models_for(options, held.kind), {} if at else tuned)
        for at, held in enumerate(holdouts)
    ]
    parts = [(at, contender) for at, own in enumerate(rows) for contender in own]
    answers: list[dict[str, Answers]] = [{} for _ in holdouts]
    with closing(_all_answers(tests, parts, options, progress, workers)) as results:
        for held, own, found in zip(holdouts, rows, answers, strict=True):
            task = f"Testing {_SUBJECTS.get(held.kind, 'lists')}"
            for done, contender in enumerate(own):
                progress(task, done, len(own))
                found[contender.name] = next(results)
            progress(task, len(own), len(own))
    for tuning, seconds in searches:
        row = answers[0][name := tuned_name(tuning.model)]
        answers[0][name] = replace(row, train_seconds=row.train_seconds + seconds)
    return answers, [tuning for tuning, _ in searches]


def _all_answers(
    tests: _Tests, parts: list[tuple[int, Contender]], options: EvaluateRequest, progress: Progress, workers: Workers
) -> Generator[Answers, None, None]:
    """A contender to each core keeps them busier than one contender on all of them does."""
    graph = tests[0][1].graph
    size = len(graph.log), _BYTES + _BYTES_PER_REVIEW * len(graph.log) + _BYTES_PER_PLACE * graph.attraction_count
    if workers is HERE and all(map(is_built_in, models_for(options, tests[0][0].kind))) and process_count(*size) > 1:
        return in_processes(lambda part: _ask(tests, part, silent), parts, *size)
    return workers.map(_ask, tests, parts, progress)


def _tune(
    tests: _Tests, name: str, options: EvaluateRequest, progress: Progress, workers: Workers
) -> tuple[Tuning, float]:
    """What the search found, and the seconds that it took."""
    if tests[0][1].validation is None:
        raise SightgraphError("There are too few reviews to hold out a second slice, which tuning needs.")
    budget, start = (
        Budget(options.tune and options.tune / len(tuned_models(options)), options.trials),
        time.perf_counter(),
    )
    qualities = partial(workers.map, partial(_try, name), tests, progress=progress)
    return search(name, qualities, budget, options.seed, progress), time.perf_counter() - start


def _try(name: str, tests: _Tests, settings: Settings, progress: Progress) -> float:
    return tests[0][1].trial(name, settings)


def _ask(tests: _Tests, part: tuple[int, Contender], progress: Progress) -> Answers:
    (held, training), contender = tests[part[0]], part[1]
    start = time.perf_counter()
    fitted = contender.fit(training, progress)
    trained = time.perf_counter()
    lists = held.split.lists(fitted.scorer, training.k)
    seconds = trained - start, time.perf_counter() - trained
    graph, rated, ratings = held.split.graph, held.ratings, None
    if fitted.arrays is not None and len(rated) >= FEWEST_USERS and not np.isnan(graph.visits.ratings).all():
        ratings = predict_ratings(graph, fitted.arrays, fitted.scorer, rated.users[rated.rows], rated.attractions)
    return Answers(contender.is_baseline, fitted.settings, lists, ratings, *seconds)
