import dataclasses
import threading

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from sightgraph.core.errors import ConfigError, TrainingError
from sightgraph.embed import translation
from sightgraph.embed.config import TranslationConfig
from sightgraph.embed.translation import train_translation

CONFIG = TranslationConfig(dimensions=12, epochs=40)

# Attractions 0-19 and users 20-39 fall into the two categories 40 and 41 by parity; 42 is the only city.
TYPES = np.repeat([0, 1, 2, 3], [20, 20, 2, 1])
LIKES = [(user, 0, place) for user in range(20, 40) for place in range(user % 2, 20, 2) if place != user - 20]
FACTS = [triple for place in range(20) for triple in [(place, 1, 40 + place % 2), (place, 2, 42)]]
TRIPLES = np.array(LIKES + FACTS)


def train(model="transd", triples=TRIPLES, types=TYPES, config=CONFIG, seed=0, **options):
    return train_translation(model, triples, types, 3, config, seed, **options)


def as_bytes(vectors):
    return [array.tobytes() for array in dataclasses.astuple(vectors)]


@pytest.mark.parametrize("model", ["transd", "transe"])
def test_a_hidden_like_comes_before_the_other_category(model):
    vectors = train(model)
    points = vectors.project(np.arange(40), np.zeros(40, int))
    for user in range(20, 40):
        distances = np.linalg.norm(points[user] + vectors.relations[0] - points[:20], axis=1)
        assert distances[user - 20] < distances[1 - user % 2 :: 2].min()
    assert vectors.losses[-1] < vectors.losses[0] / 2


@pytest.mark.parametrize("dimensions", [1, 16, 50])
def test_vectors_are_float32_and_inside_the_unit_ball(dimensions):
    vectors = train(config=TranslationConfig(dimensions=dimensions, epochs=7))
    *arrays, losses = dataclasses.astuple(vectors)
    assert [array.shape for array in arrays] == [(n, dimensions) for n in (43, 3, 43, 3)]
    assert losses.shape == (7,)
    for array in arrays:
        assert array.dtype == np.float32
        assert 0 < np.linalg.norm(array, axis=1).max() <= 1 + 1e-5


def test_transe_has_no_projections():
    vectors = train("transe")
    assert not vectors.entity_projections.any()
    assert not vectors.relation_projections.any()


def test_only_the_seed_changes_the_result():
    expected = as_bytes(train(threads=1))
    assert as_bytes(train(threads=2)) == expected
    assert as_bytes(train(threads=3)) == expected
    assert as_bytes(train(triples=np.vstack([TRIPLES[::-1], TRIPLES[:5]]))) == expected
    assert as_bytes(train(seed=1)) != expected


@pytest.mark.parametrize(("decay", "rates"), [(True, [0.4, 0.3, 0.2, 0.1]), (False, [0.4] * 4)])
def test_the_rate_falls_linearly_only_with_decay(monkeypatch, decay, rates):
    seen = []
    monkeypatch.setattr(translation, "train_pairs", lambda *args: seen.append(args[-1]) or 0.0)
    train(config=TranslationConfig(epochs=4, learning_rate=0.4, decay=decay))
    assert seen == pytest.approx(rates)


def test_an_epoch_may_span_several_batches(monkeypatch):
    config = dataclasses.replace(CONFIG, decay=False)
    whole = train(config=config)
    monkeypatch.setattr(translation, "_BATCH", 50)
    split = train(config=config)
    assert_array_equal(split.entities, whole.entities)
    assert split.losses == pytest.approx(whole.losses)


@pytest.mark.parametrize("sampling", ["bernoulli", "uniform"])
@pytest.mark.parametrize(
    ("triples", "types"),
    [
        pytest.param([], [], id="nothing at all"),
        pytest.param([], [0, 1], id="no triples"),
        pytest.param([(0, 0, 0)], [0], id="one entity"),
        pytest.param([(0, 0, 2), (1, 0, 2)], [0, 0, 1], id="one city"),
        pytest.param([(0, 0, 1)], [0, 1, 1, 2], id="isolated entities"),
        pytest.param([(0, 0, 2), (0, 0, 3), (1, 0, 2)], [0, 0, 1, 1], id="a user who liked everything"),
    ],
)
def test_degenerate_graphs_end_with_finite_vectors(triples, types, sampling):
    config = dataclasses.replace(CONFIG, sampling=sampling)
    vectors = train(triples=np.array(triples, int).reshape(-1, 3), types=np.array(types, int), config=config)
    assert len(vectors.entities) == len(types)
    assert all(np.isfinite(array).all() for array in dataclasses.astuple(vectors))


@pytest.mark.parametrize("poisoned", [0, 43], ids=["in the loss", "in an isolated entity"])
def test_nan_fails_clearly(monkeypatch, poisoned):
    healthy = translation._initial_parameters

    def with_nan(*args):
        parameters = healthy(*args)
        parameters.entities["values"][poisoned, 0] = np.nan
        return parameters

    monkeypatch.setattr(translation, "_initial_parameters", with_nan)
    calls = []
    with pytest.raises(TrainingError, match=r"TransD .* no longer finite.* learning_rate"):
        train(types=np.append(TYPES, 4), progress=lambda *call: calls.append(call))
    assert len(calls) == (CONFIG.epochs if poisoned else 0)


@pytest.mark.parametrize("triples", [[(0, 0, 43)], [(-1, 0, 1)], [(0, 3, 1)], [(0, 1)], [(0.5, 0, 1)]])
def test_bad_indices_never_reach_a_kernel(triples):
    with pytest.raises(ValueError, match="riple"):
        train(triples=np.array(triples))


@pytest.mark.parametrize("options", [{"model": "transq"}, {"threads": 0}])
def test_a_wrong_call_is_refused(options):
    with pytest.raises(ConfigError):
        train(**options)


def test_progress_is_reported_on_the_callers_thread():
    calls = []
    train(progress=lambda *call: calls.append((*call, threading.get_ident())), threads=2)
    n = len(LIKES) + 20  # no false triple exists for the only city
    assert calls == [("TransD", n * epoch, n * 40, threading.get_ident()) for epoch in range(1, 41)]


def test_an_interruption_leaves_no_worker_behind():
    def interrupt(task, done, total):
        assert set(threading.enumerate()) > before
        raise KeyboardInterrupt

    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        train(progress=interrupt, threads=2)
    assert set(threading.enumerate()) == before
