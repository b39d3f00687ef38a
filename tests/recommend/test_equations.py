"""The equations of both papers, on examples worked with pencil-sized numbers."""

import math
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose

from sightgraph.core.progress import silent
from sightgraph.embed.config import Node2vecConfig
from sightgraph.embed.parameters import TranslationVectors
from sightgraph.graph.visits import Visits
from sightgraph.recommend.scorers import kg_cf
from sightgraph.recommend.scorers.neighbours import NeighbourScorer
from sightgraph.recommend.scorers.node2vec import Node2vecScorer, embed_subgraphs, subgraphs
from sightgraph.recommend.scorers.translation import vector_similarity

# Attractions 0, 1 and 2, then the tails x, y and z. Relation 0 is (ln 3, 0) and relation 1 is zero.
ENTITIES = np.array([[1, 0], [0, 1], [0, 0], [1, 0], [0, 1], [-1, 0]], float)
VECTORS = TranslationVectors.start("transe", 6, 2, 2, 2, np.random.default_rng(0))
VECTORS.parameters.entities["values"][:, :2] = ENTITIES
VECTORS.parameters.relations["values"][:, :2] = [[math.log(3), 0], [0, 0]]
FACTS = np.array([[0, 0, 3], [0, 1, 4], [1, 0, 4], [2, 1, 5]])


def history(*ratings, user=0):
    """One user, who rated attractions 0, 1 and so on."""
    count = len(ratings)
    return Visits(np.array([user]), np.array([0, count]), np.arange(count), np.array(ratings, float), np.zeros(count))


@pytest.fixture
def interests():
    return kg_cf.attraction_interests(VECTORS, FACTS, 3)


def test_equation_5_similarity():
    similarity = vector_similarity(np.array([[0, 0], [3, 4], [0, 1], [np.nan, np.nan]]))
    assert_allclose(similarity(np.array([0]), np.arange(4)), [[1, 1 / 6, 1 / 2, 0]])


def test_equations_7_and_8_for_one_attraction(interests):
    # Attraction 0 attends to x by e^(ln 3) = 3 and to y by e^0 = 1.
    assert_allclose(interests[0], [4, 1, 1], rtol=1e-6)
    assert_allclose(interests[1], [[3 / 4, 1 / 4], [0, 1], [-1, 0]], rtol=1e-6)


def test_equations_7_and_8_for_a_user_leave_out_dislikes(interests):
    # The softmax over the three facts of attractions 0 and 1 is 3/5, 1/5, 1/5.
    assert_allclose(kg_cf.user_interests(*interests, history(5, 3, 1)), [[3 / 5, 2 / 5]], rtol=1e-6)


def test_equations_9_and_10_weights(interests):
    # c_u = (0.6, 0.4) lies 0.15·√2 from c_0 and 0.6·√2 from c_1: similarities 0.82499 and 0.54097.
    weights = kg_cf.fused_weights(*interests, 0.7, history(5, 3))
    assert_allclose(weights["ratings"], [0.7 * 5 / 8, 0.7 * 3 / 8], rtol=1e-6)
    assert_allclose(weights["interests"], [0.3 * 0.60396, 0.3 * 0.39604], rtol=1e-4)


def test_equation_11_predicts_by_the_quotient_and_ranks_by_the_numerator(interests):
    # W = (0.61869, 0.38131), and the candidate's similarities are 1/2 and 1/4.
    similarity = vector_similarity(np.array([[1.0], [3.0], [0.0]]))
    scorer = NeighbourScorer(similarity, 50, (1, 0), partial(kg_cf.fused_weights, *interests, 0.7))
    numerator = 0.61869 * 5 / 2 + 0.38131 * 3 / 4
    assert_allclose(scorer.score(history(5, 3), np.array([2]), 10), [[numerator]], rtol=1e-4)
    assert_allclose(scorer.predict(history(5, 3), np.array([2])), numerator / (0.61869 / 2 + 0.38131 / 4), rtol=1e-4)


def test_equation_11_keeps_only_the_k_nearest():
    scorer = NeighbourScorer(vector_similarity(np.array([[1.0], [3.0], [9.0], [0.0]])), 2, (1, 0))
    assert_allclose(scorer.predict(history(1, 4, 5), np.array([3])), (1 / 2 + 4 / 4) / (1 / 2 + 1 / 4))
    # In a ranking the one-star visit adds nothing.
    assert_allclose(scorer.score(history(1, 4, 5), np.array([3]), 10), [[4 / 4]])


def test_item_cf_is_the_cosine_of_likes(fill):
    project = fill("id,name\n1,A\n2,B\n3,C", "user,attraction,rating\na,1,5\nb,1,4\nb,2,4\nc,2,4\nd,2,4\nb,3,1")
    first = project.recommend("a", model="item-cf")[0]
    assert (first.attraction, first.score) == ("2", pytest.approx(5 / math.sqrt(2 * 3), rel=1e-5))


def test_node2vec_sums_scaled_cosines_and_places_a_newcomer_by_their_likes(fill, graph_of):
    points = np.array([[[1, 0], [0, 1]], [[0, 1], [1, 0]], [[-1, 0], [1, 0]]], np.float32)
    graph = graph_of(fill("name\nA\nB\nC", "user,attraction,rating\nann,A,5"))
    scorer = Node2vecScorer(
        graph,
        embed_subgraphs(graph, Node2vecConfig(), 0, silent)
        | {
            "subgraphs": np.array(["a", "b"]),
            "weights": np.array([0.75, 0.25], np.float32),
            "attraction_vectors": points,
            "user_vectors": np.array([[[1, 0], [1, 0]]], np.float32),
        },
    )
    # Cosines (1, 0, -1) and (0, 1, 1) scale to (1, 1/2, 0) and (0, 1, 1).
    assert_allclose(scorer.score(history(5), np.arange(3), 10), [[0.75, 0.625, 0.25]])
    # Ratings 5 and 3 give (5, 3)/8 and (3, 5)/8, which scale to (1, 4/5, 0) and (1, 0, 0).
    for newcomer_or_changed in -1, 0:
        assert_allclose(
            scorer.score(history(5, 3, user=newcomer_or_changed), np.arange(3), 10), [[1, 0.6, 0]], atol=1e-6
        )


def test_each_sub_graph_holds_one_relation_and_the_likes(fill, graph_of):
    project = fill(
        "id,name,category,dynasty\n1,A,Tomb,Qin\n2,B,Tomb,\n3,C,,Qin", "user,attraction,rating\nu,2,4\nu,3,1"
    )
    graph = graph_of(project)
    nodes = [*graph.entities, *graph.users]
    assert {name: [[nodes[end] for end in edge] for edge in part.edges] for name, part in subgraphs(graph).items()} == {
        "category": [["1", "category:Tomb"], ["2", "category:Tomb"], ["u", "2"]],
        "dynasty": [["1", "dynasty:Qin"], ["3", "dynasty:Qin"], ["u", "2"]],
    }
