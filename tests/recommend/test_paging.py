import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from sightgraph.recommend.scorers.registry import METHODS
from sightgraph.store.models import ModelFiles

ASKERS = [{"user": "0"}, {"user": "40"}, {"user": "149"}, {"like": "699"}, {"dislike": "3"}]


def ranked(project, **options):
    return [(line.attraction, line.score) for line in project.recommend(**options)]


@pytest.mark.parametrize("model", METHODS)
@pytest.mark.parametrize("options", [{}, {"city": "C1"}, {"variety": 0.5}, {"tastes": "K2"}], ids=str)
def test_a_list_starts_with_every_shorter_one(crowded, model, options):
    for asker in ASKERS:
        longest = ranked(crowded, k=200, model=model, **asker, **options)
        assert len(dict(longest)) == 200
        for k in 1, 10, 20, 100, 101, 160:
            assert ranked(crowded, k=k, model=model, **asker, **options) == longest[:k]


@pytest.mark.parametrize("candidates", [10, 150])
def test_late_candidates_keep_scores_falling_and_parts_adding_up(crowded, project, candidates):
    shutil.copytree(crowded.path, project.path)
    project.train(candidates=candidates, ranker="fixed", embeddings=False)
    lines = project.recommend("40", k=200)
    scores = [line.score for line in lines]
    assert scores == sorted(scores, reverse=True)
    assert scores[-1] > 0
    assert [sum(line.parts.values()) for line in lines] == pytest.approx(scores, rel=2e-3)
    assert ranked(project, user="40", k=7) == ranked(project, user="40", k=200)[:7]


def test_threads_that_share_a_scorer_get_the_same_lists(crowded):
    view, users = crowded.pinned({"auto": ModelFiles(crowded.path).load("auto")}), list(map(str, range(0, 150, 2)))
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(view.recommend, users)) == list(map(view.recommend, users))
