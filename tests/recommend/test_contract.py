"""What every model must do."""

import csv
import random
import tracemalloc

import numpy as np
import pytest

from sightgraph import Project
from sightgraph.recommend import ranking
from sightgraph.recommend.scorers import neighbours
from sightgraph.recommend.scorers.registry import METHODS

USERS = [f"{taste}-{number}" for taste in ("food", "history", "outdoors") for number in range(1, 9)]
pytestmark = pytest.mark.parametrize("model", METHODS)


def test_lists_are_full_ordered_and_unvisited(sample, model):
    visited = {each[:2] for each in sample.export("reviews")}
    for user in USERS:
        lines = sample.recommend(user, model=model)
        assert [line.rank for line in lines] == list(range(1, 11))
        assert [line.score for line in lines] == sorted((line.score for line in lines), reverse=True)
        assert len({(user, line.attraction) for line in lines} - visited) == 10


def test_reasons_are_paths_of_the_graph_and_parts_add_up(sample, model):
    triples, fans = set(sample.export("triples")), {}
    for review in sample.export("reviews"):
        if review.rating >= 3:
            fans.setdefault(review.attraction, set()).add(review.user)
    for line in sample.recommend_many(USERS, model=model):
        assert sum(line.parts.values()) == pytest.approx(line.score, rel=1e-3, abs=1e-6)
        assert line.reasons
        for visit, *steps in (reason.path for reason in line.reasons if reason.path):
            assert visit == (f"user:{line.user}", "visited", visit.tail)
            assert line.user in fans[visit.tail]
            assert visit.tail in steps[0]
            assert line.attraction in steps[-1]
            for step in steps:
                assert fans[step.head] & fans[step.tail] if step.relation == "visited_with" else step in triples
                assert "user:" not in "".join(step)


def test_a_batch_in_small_blocks_gives_each_users_own_list(sample, model, monkeypatch):
    alone = [line.score for user in USERS for line in sample.recommend(user, model=model)]
    monkeypatch.setattr(ranking, "BLOCK_CELLS", 2000)
    monkeypatch.setattr(neighbours, "CACHED_CELLS", 500)
    together = [line.score for line in sample.recommend_many(USERS, model=model, reasons=False)]
    assert together == pytest.approx(alone, rel=1e-4)


def test_the_order_of_rows_changes_nothing(sample, project, model):
    for kind in "attractions", "triples", "reviews":
        with (sample.path / "sample" / f"{kind}.csv").open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
        random.Random(1).shuffle(rows)
        getattr(project, f"import_{kind}")(rows)
    assert list(project.recommend_many(USERS, model=model)) == list(sample.recommend_many(USERS, model=model))


def test_a_stored_model_follows_its_ids_when_the_catalogue_grows(sample_copy, model):
    before = sample_copy.recommend("food-1", model=model, k=3)
    sample_copy.import_attractions([{"id": "0 sorts first", "name": "New"}])
    after = Project(sample_copy.path).recommend("food-1", model=model, k=3)
    assert [line.attraction for line in after] == [line.attraction for line in before]
    assert [line.score for line in after] == pytest.approx([line.score for line in before], rel=0.05)


@pytest.mark.parametrize(
    ("attractions", "reviews"),
    [
        ("name\nA\nB\nC", ""),
        ("name\nA\nB\nC", "user,attraction\nall,A\nall,B\nall,C"),
        ("name,city\nA,X\nB,X\nC,", "user,attraction,rating\nall,A,1"),
    ],
    ids=["nothing but names", "a user who liked everything", "only a dislike"],
)
def test_degenerate_data_gives_finite_lists(fill, model, attractions, reviews):
    lines = fill(attractions, reviews).recommend(like="A", model=model)
    assert sorted(line.name for line in lines) == ["B", "C"]
    assert np.isfinite([line.score for line in lines]).all()


def test_no_matrix_of_attractions_by_attractions_is_made(project, model):
    count = 20_000
    project.import_attractions([{"id": each, "name": each, "city": "X", "category": each % 2} for each in range(count)])
    project.import_reviews([{"user": each % 40, "attraction": each * 7 % 300} for each in range(400)])
    project.stats()
    tracemalloc.start()
    lines = list(project.recommend_many(model=model))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(lines) == 400
    assert peak < count * count / 2
