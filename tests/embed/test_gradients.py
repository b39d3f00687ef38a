"""Each training kernel against a NumPy twin that knows only the loss and takes finite differences of it."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from sightgraph.embed._node2vec_kernels import train_walks
from sightgraph.embed._simd import from_table, to_table
from sightgraph.embed._translation_kernels import TRANSD, TRANSE, Parameters, train_pairs
from sightgraph.embed.vectors import TranslationVectors

DIMENSIONS = 6


def descend(loss, arrays, rate, *args):
    """Take one step down the central differences of loss(arrays, *args), in place."""
    gradients = [np.zeros_like(array) for array in arrays]
    for array, gradient in zip(arrays, gradients, strict=True):
        for index in np.ndindex(array.shape):
            value = array[index]
            for change in (1e-6, -1e-6):
                array[index] = value + change
                gradient[index] += loss(arrays, *args) / (2 * change)
            array[index] = value
    for array, gradient in zip(arrays, gradients, strict=True):
        array -= rate * gradient


def clip(vectors):
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1)


def margin_loss(arrays, pair, margin):
    vectors = TranslationVectors(*arrays, losses=None)
    kept, relation, true, false, sign = pair

    def distance(other):
        head, tail = vectors.project(np.array([kept, other][::sign]), np.full(2, relation))
        return np.linalg.norm(head + vectors.relations[relation] - tail)

    return max(margin + distance(true) - distance(false), 0)


def translation_arrays(model, spread):
    rng = np.random.default_rng(0)
    arrays = [clip(rng.normal(0, spread, (n, DIMENSIONS))) for n in (5, 2, 5, 2)]
    return arrays if model == TRANSD else [*arrays[:2], 0 * arrays[2], 0 * arrays[3]]


@pytest.mark.parametrize("model", [TRANSE, TRANSD], ids=["transe", "transd"])
@pytest.mark.parametrize("spread", [0.15, 0.6], ids=["inside the ball", "clipped"])
def test_translation_steps_follow_the_gradient_of_the_margin_loss(model, spread):
    arrays = translation_arrays(model, spread)
    for pair in [(0, 0, 1, 2, 1), (3, 1, 4, 0, -1), (2, 0, 3, 1, -1), (4, 1, 2, 3, 1)]:
        arrays = [0.999 * clip(array) for array in arrays]  # on the sphere itself the loss has a kink
        parameters = Parameters(*map(to_table, arrays))
        expected = margin_loss(arrays, pair, 2.0)
        assert expected > 0
        descend(margin_loss, arrays, 0.1, pair, 2.0)
        loss = train_pairs(model, parameters, np.array([pair], np.int32), 2.0, 0.1)
        assert loss == pytest.approx(expected, abs=1e-5)
        for table, array in zip(parameters, arrays, strict=True):
            assert_allclose(from_table(table, DIMENSIONS), clip(array), atol=1e-5)


def test_a_batch_equals_its_pairs_one_by_one():
    pairs = np.array([(0, 0, 1, 2, 1), (3, 1, 4, 0, -1), (2, 0, 2, 1, -1), (4, 1, 2, 4, 1)] * 3, np.int32)
    whole, single = (Parameters(*map(to_table, translation_arrays(TRANSD, 0.4))) for _ in range(2))
    total = train_pairs(TRANSD, whole, pairs, 1.0, 0.1)
    assert total == pytest.approx(sum(train_pairs(TRANSD, single, pair[None], 1.0, 0.1) for pair in pairs))
    assert [table.tobytes() for table in whole] == [table.tobytes() for table in single]


def test_a_pair_beyond_the_margin_changes_nothing():
    entities = np.array([[0.5, 0], [0.5, 0.1], [-0.9, 0]])
    parameters = Parameters(*map(to_table, [entities, np.zeros((1, 2)), np.zeros((3, 2)), np.zeros((1, 2))]))
    assert train_pairs(TRANSD, parameters, np.array([(0, 0, 1, 2, 1)], np.int32), 1.0, 0.1) == 0
    assert_allclose(from_table(parameters.entities, 2), entities)


def test_projection_matches_a_worked_example():
    vectors = TranslationVectors(
        entities=np.array([[0.5, 0], [0.6, 0.8]]),
        relations=np.zeros((1, 2)),
        entity_projections=np.array([[0.4, 0.3], [0.6, 0.8]]),
        relation_projections=np.array([[0.6, 0.8]]),
        losses=np.zeros(1),
    )
    # The shifts are 0.2 and 1; the second gives (1.2, 1.6), which is clipped.
    assert_allclose(vectors.project(np.array([0, 1]), np.array([0, 0])), [[0.62, 0.16], [0.6, 0.8]])


def noise_loss(arrays, context, centre, noise):
    inputs, outputs = arrays
    scores = outputs @ inputs[context].mean(axis=0)
    return np.logaddexp(0, -scores[centre]) + np.logaddexp(0, scores[noise[noise != centre]]).sum()


@pytest.mark.parametrize("cbow", [False, True], ids=["skip-gram", "cbow"])
def test_node2vec_steps_follow_the_gradient_of_negative_sampling(cbow):
    rng = np.random.default_rng(0)
    arrays = [rng.normal(0, 0.5, (6, DIMENSIONS)) for _ in range(2)]
    tables = [to_table(array) for array in arrays]
    walks = np.array([[0, 1, 0, 2], [3, 4, 5, 1]], np.int32)
    reaches = np.array([[2, 1, 3, 1], [1, 2, 2, 3]], np.int32)
    noise = np.array([rng.permutation(6)[:3] for _ in range(walks.size)], np.int32)
    train_walks(*tables, walks, reaches, noise, cbow, 0.1)

    for row, (i, position) in enumerate(np.ndindex(walks.shape)):
        window = [node for j, node in enumerate(walks[i]) if 0 < abs(j - position) <= reaches[i, position]]
        for context in [window] if cbow else [[node] for node in window]:
            descend(noise_loss, arrays, 0.1, context, walks[i, position], noise[row])
    for table, array in zip(tables, arrays, strict=True):
        assert_allclose(from_table(table, DIMENSIONS), array, atol=5e-4)  # the sigmoid comes from a table
