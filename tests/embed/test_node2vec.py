import dataclasses
import threading
import tracemalloc
from itertools import combinations

import numpy as np
import pytest

from sightgraph.core.errors import TrainingError
from sightgraph.embed import node2vec
from sightgraph.embed.config import Node2vecConfig
from sightgraph.embed.node2vec import Subgraph, train_node2vec

CONFIG = Node2vecConfig(dimensions=12, p=2, q=0.5, walks=40)


def subgraph(n_nodes, edges):
    edges = np.array(edges, int).reshape(-1, 2)
    return Subgraph(n_nodes, edges, np.ones(len(edges)))


def star(n_leaves):
    return subgraph(n_leaves + 1, [(0, leaf) for leaf in range(1, n_leaves + 1)])


# Two cliques joined by one edge, and the isolated node 16.
CLIQUES = subgraph(17, [*combinations(range(8), 2), *combinations(range(8, 16), 2), (0, 8)])


def as_bytes(subgraphs, seed=0, **options):
    return [vectors.tobytes() for vectors in train_node2vec(subgraphs, CONFIG, seed, **options)]


@pytest.mark.parametrize("objective", ["skip-gram", "cbow"])
def test_nodes_are_closest_to_their_own_community(objective):
    (vectors,) = train_node2vec([CLIQUES], dataclasses.replace(CONFIG, objective=objective), 0)
    units = vectors[:16] / np.linalg.norm(vectors[:16], axis=1, keepdims=True)
    cosines = units @ units.T
    assert min(cosines[:8, :8].min(), cosines[8:, 8:].min()) > cosines[1:8, 9:].max()


def test_only_isolated_nodes_have_zero_vectors():
    subgraphs = [CLIQUES, subgraph(3, []), subgraph(0, []), subgraph(3, [(0, 1), (2, 2)])]
    results = train_node2vec(subgraphs, CONFIG, 0)
    assert [(v.shape, v.dtype) for v in results] == [((n, 12), np.float32) for n in (17, 3, 0, 3)]
    assert [np.flatnonzero(~v.any(axis=1)).tolist() for v in results] == [[16], [0, 1, 2], [], [2]]
    assert train_node2vec([], CONFIG, 0) == []


@pytest.mark.parametrize("subgraphs", [[CLIQUES], [CLIQUES, star(30), star(5)]], ids=["one", "three"])
def test_only_the_seed_changes_the_result(subgraphs):
    expected = as_bytes(subgraphs, threads=1)
    for threads in (2, 3, 6):
        assert as_bytes(subgraphs, threads=threads) == expected
    assert as_bytes([subgraph(each.n_nodes, each.edges[::-1, ::-1]) for each in subgraphs]) == expected
    assert as_bytes(subgraphs, seed=1) != expected


def test_memory_grows_with_the_edges_of_a_hub():
    def peak(n_leaves):
        graph = star(n_leaves)
        tracemalloc.start()
        try:
            (vectors,) = train_node2vec([graph], dataclasses.replace(CONFIG, walks=1), 0, threads=1)
            assert vectors.any(axis=1).all()
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    train_node2vec([star(2)], CONFIG, 0)  # so that compiling is not measured
    # A table per pair of edges would take gigabytes, and 16 times more at four times the degree.
    assert peak(20_000) < min(4 * peak(5_000), 30e6)


def test_divergence_fails_clearly():
    config = dataclasses.replace(CONFIG, learning_rate=1, negatives=50, window=50)
    with pytest.raises(TrainingError, match=r"node2vec .* no longer finite.* learning_rate below 1"):
        train_node2vec([CLIQUES], config, 0)


@pytest.mark.parametrize(
    ("edges", "weights"),
    [([(0, 2)], [1]), ([(-1, 0)], [1]), ([(0, 1)], [-1]), ([(0, 1)], [np.nan]), ([(0, 1)], [1, 1])],
)
def test_bad_edges_never_reach_a_kernel(edges, weights):
    with pytest.raises(ValueError, match=r"(?i)edge"):
        train_node2vec([Subgraph(2, np.array(edges), np.array(weights, float))], CONFIG, 0)


def test_progress_is_reported_on_the_callers_thread():
    calls = []
    as_bytes([CLIQUES, star(3)], progress=lambda *call: calls.append((*call, threading.get_ident())), threads=2)
    assert calls == sorted(calls)
    assert calls[-1][:3] == ("node2vec", 20 * CONFIG.walks, 20 * CONFIG.walks)
    assert {call[3] for call in calls} == {threading.get_ident()}


@pytest.mark.parametrize("threads", [1, 2, 6])
def test_an_interruption_stops_the_workers(monkeypatch, threads):
    def interrupt(task, done, total):
        raise KeyboardInterrupt

    batches = []
    monkeypatch.setattr(node2vec, "train_walks", lambda *args: batches.append(args))
    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        as_bytes([CLIQUES] * 3, progress=interrupt, threads=threads)
    assert set(threading.enumerate()) == before
    assert len(batches) <= 4


def test_a_workers_failure_reaches_the_caller(monkeypatch):
    def fail(*args):
        raise MemoryError

    monkeypatch.setattr(node2vec, "random_walks", fail)
    before = set(threading.enumerate())
    with pytest.raises(MemoryError):
        as_bytes([CLIQUES] * 2, threads=4)
    assert set(threading.enumerate()) == before
