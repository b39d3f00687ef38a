"""The tests that every scorer must pass, built in or plug-in. Importing this module needs pytest."""

import csv
import random
import shutil
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pytest

from sightgraph.recommend import ranking
from sightgraph.recommend.scorers import neighbours

_USERS = [f"{taste}-{number}" for taste in ("food", "history", "outdoors") for number in range(1, 9)]


class ScorerContract:
    """Subclass it as Test..., with `model` set to the scorer's name and `open_project` to `sightgraph.Project`.

    The subclass names `Project` because this layer of the package may not import it.
    """

    model: ClassVar[str]
    open_project: ClassVar[Callable[[Path], Any]]

    @pytest.fixture(scope="class")
    @classmethod
    def sample_project(cls, tmp_path_factory: pytest.TempPathFactory) -> Any:
        project = cls.open_project(tmp_path_factory.mktemp("sample"))
        project.import_sample()
        project.train(cls.model)
        return project

    @pytest.fixture
    def empty_project(self, tmp_path: Path) -> Any:
        return type(self).open_project(tmp_path / "project")

    def test_lists_are_full_ordered_and_unvisited(self, sample_project: Any) -> None:
        visited = {each[:2] for each in sample_project.export("reviews")}
        for user in _USERS:
            lines = sample_project.recommend(user, model=self.model)
            assert [line.rank for line in lines] == list(range(1, 11))
            assert [line.score for line in lines] == sorted((line.score for line in lines), reverse=True)
            assert len({(user, line.attraction) for line in lines} - visited) == 10

    def test_reasons_are_paths_of_the_graph_and_parts_add_up(self, sample_project: Any) -> None:
        triples = set(sample_project.export("triples"))
        liked_by: dict[str, set[str]] = {}
        for review in sample_project.export("reviews"):
            if review.rating >= 3:
                liked_by.setdefault(review.attraction, set()).add(review.user)
        for line in sample_project.recommend_many(_USERS, model=self.model):
            assert sum(line.parts.values()) == pytest.approx(line.score, rel=1e-3, abs=1e-6)
            assert line.reasons
            for visit, *steps in (reason.path for reason in line.reasons if reason.path):
                assert visit == (f"user:{line.user}", "visited", visit.tail)
                assert line.user in liked_by[visit.tail]
                assert visit.tail in steps[0]
                assert line.attraction in steps[-1]
                for step in steps:
                    if step.relation == "visited_with":
                        assert liked_by[step.head] & liked_by[step.tail]
                    else:
                        assert step in triples
                    assert "user:" not in "".join(step)

    def test_a_batch_in_small_blocks_gives_each_users_own_list(
        self, sample_project: Any, monkeypatch: pytest.MonkeyPatch
    ) -> None:
        alone = [line.score for user in _USERS for line in sample_project.recommend(user, model=self.model)]
        monkeypatch.setattr(ranking, "BLOCK_CELLS", 2000)
        monkeypatch.setattr(neighbours, "CACHED_CELLS", 500)
        together = [line.score for line in sample_project.recommend_many(_USERS, model=self.model, reasons=False)]
        assert together == pytest.approx(alone, rel=1e-4)

    def test_the_order_of_rows_changes_nothing(self, sample_project: Any, empty_project: Any) -> None:
        for kind in "attractions", "triples", "reviews":
            with (sample_project.path / "sample" / f"{kind}.csv").open(encoding="utf-8") as file:
                rows = list(csv.DictReader(file))
            random.Random(1).shuffle(rows)
            getattr(empty_project, f"import_{kind}")(rows)
        assert list(empty_project.recommend_many(_USERS, model=self.model)) == list(
            sample_project.recommend_many(_USERS, model=self.model)
        )

    def test_a_stored_model_follows_its_ids_when_the_catalogue_grows(
        self, sample_project: Any, empty_project: Any
    ) -> None:
        shutil.copytree(sample_project.path, empty_project.path)
        before = empty_project.recommend("food-1", model=self.model, k=3)
        empty_project.import_attractions([{"id": "0 sorts first", "name": "New"}])
        after = type(self).open_project(empty_project.path).recommend("food-1", model=self.model, k=3)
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
    def test_degenerate_data_gives_finite_lists(self, empty_project: Any, attractions: str, reviews: str) -> None:
        empty_project.import_attractions(list(csv.DictReader(attractions.splitlines())))
        if reviews:
            empty_project.import_reviews(list(csv.DictReader(reviews.splitlines())))
        lines = empty_project.recommend(like="A", model=self.model)
        assert sorted(line.name for line in lines) == ["B", "C"]
        assert np.isfinite([line.score for line in lines]).all()

    def test_no_matrix_of_attractions_by_attractions_is_made(self, empty_project: Any) -> None:
        count = 20_000
        empty_project.import_attractions(
            [{"id": each, "name": each, "city": "X", "category": each % 2} for each in range(count)]
        )
        empty_project.import_reviews([{"user": each % 40, "attraction": each * 7 % 300} for each in range(400)])
        empty_project.stats()
        tracemalloc.start()
        lines = list(empty_project.recommend_many(model=self.model))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert len(lines) == 400
        assert peak < count * count / 2
