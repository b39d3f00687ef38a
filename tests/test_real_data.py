"""Frozen splits of real visits, from the folder that SIGHTGRAPH_DATA names."""

import csv
import math

import pytest

from sightgraph.recommend.methods.registry import METHODS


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
    lists = by_user(line[:2] for line in project.recommend_many(folder / "users.csv", model=model, reasons=False))
    seen, truth = read_visits(folder / "train.csv"), read_visits(folder / "test.csv")
    gains, total = [1 / math.log2(rank + 2) for rank in range(10)], 0
    for user, wanted in truth.items():
        assert len(set(lists[user]) - set(seen.get(user, ()))) == 10
        found = sum(gain for gain, each in zip(gains, lists[user], strict=True) if each in wanted)
        total += found / sum(gains[: len(set(wanted))])
    return total / len(truth)


@pytest.mark.parametrize("name", ["rome", "london", "yelp", "lastfm"])
def test_auto_keeps_up_with_popularity(project, shared_data, name):
    load(project, folder := shared_data / "bench" / name)
    assert ndcg(project, folder, "auto") >= 0.98 * ndcg(project, folder, "popularity")


def test_every_model_beats_chance(project, shared_data):
    load(project, folder := shared_data / "bench" / "lastfm")
    # A random list scores about 0.002 here.
    assert min(ndcg(project, folder, model) for model in METHODS) > 0.02
