"""The recommender experiments of the KG-CF paper, on real ratings.

    SIGHTGRAPH_DATA=DIR python benchmarks/paper_experiments.py [SET...]

Prints Markdown tables for london and yelp, and draws each set's plots in build/paper-experiments.
DIR/bench/SET holds attractions.csv, train.csv and test.csv. The reviews are pooled and split as `evaluate` splits them.
"""

import os
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from sightgraph import Project
from sightgraph.core.model import TrainedModel
from sightgraph.core.progress import silent
from sightgraph.ingest.graph_build.loader import GraphLoader
from sightgraph.recommend.evaluate.holdout import Holdout, hold_out
from sightgraph.recommend.evaluate.intervals import paired_gain
from sightgraph.recommend.evaluate.metrics import accuracy
from sightgraph.recommend.ratings import predict_ratings
from sightgraph.recommend.training import scorer_of, train_model

LENGTHS = 20, 30, 50
ETAS = [tenths / 10 for tenths in range(11)]
NEIGHBOURS = 1, 2, 5, 10, 20, 30, 50, 100
COMPARED = "item-cf", "transe-cf", "kg-cf"
PRESET = {"learning_rate": 0.001, "margin": 1, "epochs": 500, "decay": False}
USERS, SEED = 3000, 0
PLOTS = Path(__file__).parent.parent / "build" / "paper-experiments"


class Result(NamedTuple):
    """`precisions` holds each user's precision at each length of list."""

    precisions: dict[int, np.ndarray]
    mae: float
    list_seconds: float

    def figures(self) -> dict[str, float]:
        return {f"P@{k}": values.mean() for k, values in self.precisions.items()} | {"MAE": self.mae}

    def cells(self) -> dict[str, str]:
        return {name: f"{value:.4f}" for name, value in self.figures().items()}


def load(data: Path) -> Holdout:
    with tempfile.TemporaryDirectory() as folder:
        project = Project(folder)
        project.import_attractions(data / "attractions.csv")
        project.import_reviews(data / "train.csv", data / "test.csv")
        return hold_out(GraphLoader(project.path).load()[1], "random", USERS, SEED)


def measure(held: Holdout, model: TrainedModel, **settings: float) -> Result:
    """η and the number of neighbours act only on scoring, so one training serves a whole sweep."""
    graph, rated, start = held.split.graph, held.ratings, time.perf_counter()
    scorer = scorer_of(replace(model, settings=model.settings | settings), graph, "")
    lists = held.split.lists(scorer, max(LENGTHS))
    seconds = time.perf_counter() - start
    predicted = predict_ratings(graph, model.arrays, scorer, rated.users[rated.rows], rated.attractions)
    precisions = {k: accuracy(lists[:, :k], held.split.wanted)["precision"] for k in LENGTHS}
    return Result(precisions, np.abs(predicted - rated.ratings).mean(), seconds)


def gain(result: Result, rival: Result) -> str:
    found = paired_gain(result.precisions[30] - rival.precisions[30])
    return f"{found.mean:+z.4f} ({found.low:+z.4f} to {found.high:+z.4f})"


def print_table(title: str, rows: list[dict[str, object]]) -> None:
    lines = [rows[0], ["---"] * len(rows[0]), *(row.values() for row in rows)]
    print(f"\n### {title}\n", *("| " + " | ".join(map(str, line)) + " |" for line in lines), sep="\n", flush=True)


def compare(name: str, held: Holdout) -> tuple[dict[str, TrainedModel], dict[str, Result]]:
    """The paper's table 6, with its own training settings, and popularity and biases, beside it."""
    entries = {each: (each, {}) for each in COMPARED}
    entries |= {"kg-cf, paper's preset": ("kg-cf", PRESET), "popularity, biases": ("popularity", {})}
    train_model(held.split.graph, "", "kg-cf", SEED, {"epochs": 1}, silent)  # So that no time includes compiling.
    train_model(held.split.graph, "", "transe-cf", SEED, {"epochs": 1}, silent)
    models, results, rows = {}, {}, []
    for label, (method, settings) in entries.items():
        start = time.perf_counter()
        models[label] = train_model(held.split.graph, "", method, SEED, settings, silent)
        seconds = time.perf_counter() - start
        results[label] = result = measure(held, models[label])
        rows.append(
            {"model": label, **result.cells(), "P@30 over item-cf": gain(result, results["item-cf"])}
            | {"train s": f"{seconds:.1f}", "lists s": f"{result.list_seconds:.1f}"}
        )
    print_table(f"{name}: the models", rows)
    return models, results


def draw(name: str, results: dict[str, Result], by_eta: list[Result], by_neighbours: dict[str, list[Result]]) -> None:
    figure = Figure((13, 7), layout="constrained")
    figure.suptitle(name)
    (lengths, *upper), (errors, *lower) = figure.subplots(2, 3)
    for label, result in results.items():
        line = lengths.plot(LENGTHS, [result.precisions[k].mean() for k in LENGTHS], "o-", label=label)[0]
        errors.bar_label(errors.barh(label, result.mae, color=line.get_color()), fmt="%.3f", padding=-38, color="white")
    lengths.set(xlabel="K", ylabel="P@K", xticks=LENGTHS, ylim=0)
    for axes in upper:
        axes.sharey(lengths)  # On an axis of its own, the noise of the η sweep would look like a trend.
    errors.set(xlabel="MAE")
    errors.invert_yaxis()
    for (etas, neighbours), key in (upper, "P@30"), (lower, "MAE"):
        etas.plot(ETAS, [each.figures()[key] for each in by_eta], "o-", color=f"C{COMPARED.index('kg-cf')}")
        etas.set(xlabel="η", ylabel=key)
        for sweep in by_neighbours.values():
            neighbours.plot(NEIGHBOURS, [each.figures()[key] for each in sweep], "o-")
        neighbours.set(xlabel="neighbours", ylabel=key, xscale="log")
        neighbours.set_xticks(NEIGHBOURS, map(str, NEIGHBOURS))
    figure.legend(loc="outside lower center", ncols=len(results), frameon=False)
    PLOTS.mkdir(parents=True, exist_ok=True)
    figure.savefig(PLOTS / f"{name}.png", dpi=110)


def run(data: Path) -> None:
    name, held = data.name, load(data)
    models, results = compare(name, held)
    by_eta = [measure(held, models["kg-cf"], eta=eta) for eta in ETAS]
    rows = [
        {"η": eta, **result.cells(), "P@30 over η = 0.7": gain(result, by_eta[ETAS.index(0.7)])}
        for eta, result in zip(ETAS, by_eta, strict=True)
    ]
    print_table(f"{name}: η", rows)
    by_neighbours = {each: [measure(held, models[each], neighbours=k) for k in NEIGHBOURS] for each in COMPARED}
    rows = [
        {"neighbours": count}
        | {f"{each} {key}": by_neighbours[each][at].cells()[key] for key in ("P@30", "MAE") for each in COMPARED}
        for at, count in enumerate(NEIGHBOURS)
    ]
    print_table(f"{name}: neighbours", rows)
    draw(name, results, by_eta, by_neighbours)


if __name__ == "__main__":
    for each in sys.argv[1:] or ("london", "yelp"):
        run(Path(os.environ["SIGHTGRAPH_DATA"]) / "bench" / each)
    print(f"The plots are in {PLOTS}.", file=sys.stderr)
