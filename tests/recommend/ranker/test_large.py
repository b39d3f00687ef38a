"""What keeps a list cheap on a large graph, against the exact ways, and lists that are made together."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from sightgraph.core.progress import silent
from sightgraph.recommend.ranker import fitting, retrieval
from sightgraph.recommend.ranker.config import BlendConfig
from sightgraph.recommend.ranker.features import SEGMENTS, WARM, FeatureBuilder
from sightgraph.recommend.ranker.leave_one_out import LeftOut
from sightgraph.recommend.ranker.likes import Likes
from sightgraph.recommend.ranker.signals import covisits
from sightgraph.store.models import ModelFiles

USERS = [str(user) for user in range(0, 150, 4)]


@pytest.fixture
def graph(crowded, graph_of):
    return graph_of(crowded)


@pytest.fixture
def model(crowded):
    return ModelFiles(crowded.path).load("auto")


@pytest.fixture
def histories(graph):
    return graph.visits.select(np.array([graph.user_indices[user] for user in USERS]))


def segments(graph, model, name):
    """The exact one, and that of a large graph."""
    return [
        FeatureBuilder(graph, config, model.arrays).segment(name)
        for config in (BlendConfig(), BlendConfig(exact_likes=0))
    ]


@pytest.fixture
def small_samples(monkeypatch):
    monkeypatch.setattr(covisits, "_SAMPLE_PER_HISTORY", 3)
    monkeypatch.setattr(covisits, "_SAMPLE_PER_LIKE", 3)


def test_a_sample_that_has_every_fan_gives_the_exact_features(graph, model, histories):
    candidates = np.tile([*range(0, 700, 9), 9], (len(histories), 1))
    exact, sampled = (each.features(Likes.of(histories), candidates) for each in segments(graph, model, WARM))
    for name, expected in exact.items():
        assert_allclose(sampled[name], expected, rtol=1e-3, atol=1e-3, err_msg=name)


def test_counts_from_samples_are_right_on_average(graph, model, histories, small_samples):
    likes, candidates = Likes.of(histories), np.tile(np.arange(450), (len(histories), 1))

    def counts(graph, which):
        return np.expm1(segments(graph, model, WARM)[which].features(likes, candidates)["visits/count"]).sum(axis=1)

    exact = counts(graph, 0)
    draws = [counts(replace(graph, users=[f"{each}/{salt}" for each in graph.users]), 1) for salt in range(20)]
    assert not np.allclose(draws[0], exact, rtol=0.05)
    assert np.mean(draws, axis=0).sum() == pytest.approx(exact.sum(), rel=0.05)


def test_a_long_history_is_explained_from_the_sample_that_ranked_it(graph, model, small_samples):
    whole, segment = (
        Likes.of(graph.visits.select(np.array([graph.user_indices["90"]]))),
        segments(graph, model, WARM)[1],
    )
    likes = LeftOut.each(whole, np.arange(12))
    candidates = np.tile(np.arange(0, 700, 23), (13, 1))
    found = segment.features(likes, candidates)
    for name, expected in segment.features(whole, candidates[:1]).items():
        assert_allclose(found[name][:1], expected, rtol=1e-3, atol=1e-3, err_msg=name)


@pytest.mark.parametrize("name", SEGMENTS)
@pytest.mark.parametrize("step", [1, 3])
def test_a_small_pool_has_nearly_all_of_the_best_candidates(graph, model, histories, monkeypatch, name, step):
    monkeypatch.setattr(retrieval, "_BY_TRAITS", 70)
    exact, pooled = segments(graph, model, name)
    among = np.flatnonzero(exact.members)[::step]
    scores, best = exact.retriever.scores(histories, among), pooled.retriever.best(histories, among, 10)
    found = np.take_along_axis(scores, best, 1)
    assert all(len(set(row)) == 10 for row in best.tolist())
    assert found.min() > 0, "a visited place was retrieved"
    assert found.sum() > 0.9 * np.sort(scores)[:, -10:].sum() > 1.2 * 10 * scores.mean(axis=1).sum()


def test_a_pool_of_mostly_visited_places_keeps_the_others(graph, model):
    history = graph.visits.select(np.array([graph.user_indices["149"]]))
    segment = segments(graph, model, WARM)[1]
    visited = history.attractions[segment.members[history.attractions]]
    others = np.setdiff1d(np.flatnonzero(segment.members), visited)[:3]
    best = segment.retriever.best(history, np.append(others, visited), 10)[0]
    assert len(set(best.tolist())) == 10
    assert {0, 1, 2} <= set(best.tolist())


@pytest.mark.parametrize("exact_likes", [0, 10**6])
def test_lists_made_together_are_those_made_alone(crowded, model, exact_likes):
    view = crowded.pinned({"auto": replace(model, settings=model.settings | {"exact_likes": exact_likes})})
    together = list(view.recommend_many(USERS))
    assert together == [line for user in USERS for line in view.recommend(user)]
    assert all(sum(line.parts.values()) == pytest.approx(line.score, rel=1e-3) for line in together)


@pytest.mark.parametrize("segment", SEGMENTS)
def test_with_ample_reviews_the_slices_share_one_graph_and_no_held_out_like(graph, monkeypatch, segment):
    monkeypatch.setattr(fitting, "_AMPLE_REVIEWS", 0)
    monkeypatch.setattr(fitting, "_ROWS_READ", 0)
    monkeypatch.setitem(fitting._MOST_USERS, segment, 4)
    splits = list(fitting._splits(graph, segment, 0, silent))
    assert len(splits) > 2
    assert len({id(split.graph) for split in splits}) == 1
    held = [
        (user, place)
        for split in splits
        for user, place in zip(split.wanted.users[split.wanted.rows], split.wanted.attractions, strict=True)
    ]
    rest = splits[0].graph.visits
    assert len(held) == len(set(held)) > 10
    assert set(held).isdisjoint(zip(rest.rows, rest.attractions, strict=True))
    assert all(split.among is None or split.among[split.wanted.attractions].all() for split in splits)
