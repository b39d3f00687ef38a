"""Frozen splits of real visits, from the folder that SIGHTGRAPH_DATA names."""

import csv
import math

import numpy as np
import pytest

from sightgraph.recommend.scorers.registry import METHODS


def by_user(pairs):
    grouped = {}
    for user, attraction in pairs:
        grouped.setdefault(user, []).append(attraction)
    return grouped


def read_visits(path):
    with path.open(encoding="utf-8") as file:
        return by_user((row["user"], row["attraction"]) for row in csv.DictReader(file))


def load(project, folder):
    project.import_attractions(folder / "attractions.csv")
    project.import_reviews(folder / "train.csv")
    if (folder / "triples.csv").exists():
        project.import_triples(folder / "triples.csv")


def ndcg(project, folder, model):
    among = next(folder.glob("candidates.csv"), None)
    lines = project.recommend_many(folder / "users.csv", model=model, candidates=among, reasons=False)
    lists = by_user(line[:2] for line in lines)
    seen, truth = read_visits(folder / "train.csv"), read_visits(folder / "test.csv")
    gains, total = [1 / math.log2(rank + 2) for rank in range(10)], 0
    for user, wanted in truth.items():
        assert len(set(lists[user]) - set(seen.get(user, ()))) == 10
        found = sum(gain for gain, each in zip(gains, lists[user], strict=True) if each in wanted)
        total += found / sum(gains[: len(set(wanted))])
    return total / len(truth)


@pytest.mark.parametrize(
    ("name", "best_classic"),
    [
        ("rome", 0.2038),
        ("london", 0.1217),
        ("beijing", 0.5228),
        ("yelp", 0.0561),
        ("lastfm", 0.1955),
        ("rome-cold", 0.302),
    ],
)
def test_auto_keeps_up_with_the_best_tuned_classic(project, shared_data, name, best_classic):
    load(project, folder := shared_data / "bench" / name)
    assert ndcg(project, folder, "auto") >= 0.99 * best_classic


def test_ratings_are_calibrated_and_beat_boosted_trees(project, shared_data):
    load(project, folder := shared_data / "bench" / "london")
    project.train(ranker="fixed", embeddings=False)
    with (folder / "test.csv").open(encoding="utf-8") as file:
        true = np.array([float(row["rating"]) for row in csv.DictReader(file)])
    predicted = np.array([each.rating for each in project.predict(folder / "test.csv")])
    errors = (predicted - true)[np.argsort(predicted)]
    assert np.abs(errors).mean() <= 0.545
    assert np.sqrt((errors**2).mean()) <= 0.715
    assert max(abs(fifth.mean()) for fifth in np.array_split(errors, 5)) < 0.1


def test_every_model_beats_chance(project, shared_data):
    load(project, folder := shared_data / "bench" / "lastfm")
    # A random list scores about 0.002 here.
    assert min(ndcg(project, folder, model) for model in METHODS if model != "auto") > 0.02
