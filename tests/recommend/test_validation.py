import numpy as np

from sightgraph.recommend.validation import ndcg, new_places, next_visits

CATALOGUE = "id,name\n" + "\n".join(f"{each},X" for each in range(10))


def names(graph, visits):
    return {graph.entities[each] for each in visits.attractions}


def test_ndcg_of_a_worked_example():
    hits = np.array([[False, True, True], [False, False, False], [True, False, False]])
    np.testing.assert_allclose(ndcg(hits, np.array([2, 1, 1])), [(0.63093 + 0.5) / 1.63093, 0, 1], rtol=1e-5)


def test_each_round_hides_an_earlier_session_and_all_that_follows(fill, graph_of):
    visits = [(0, "01T09"), (1, "01T12"), (2, "02T09"), (3, "05T09"), (0, "05T10"), (1, "09T09")]
    rows = [f"u{user},{place},2024-05-{time}:00" for user in range(30) for place, time in visits]
    graph = graph_of(fill(CATALOGUE, "\n".join(["user,attraction,time", *rows])))
    splits = list(next_visits(graph, 1, 5, np.random.default_rng(0)))
    assert [(names(graph, each.histories), names(graph, each.wanted), len(each.graph.log)) for each in splits] == [
        ({"0", "1", "2"}, {"3"}, 90),
        ({"0", "1"}, {"2"}, 60),
    ]


def test_a_few_returning_users_do_not_stand_for_everyone(fill, graph_of):
    rows = [f"u{user},{place},2024-05-0{1 + place * (user < 40)}" for user in range(400) for place in range(3)]
    graph = graph_of(fill(CATALOGUE, "\n".join(["user,attraction,time", *rows])))
    assert len(next(next_visits(graph, 1, 1, np.random.default_rng(0))).wanted) == 400


def test_without_times_a_fifth_is_hidden_and_dislikes_are_no_targets(fill, graph_of):
    rows = [f"{user},{place},{rating}" for user, rating in (("kind", 5), ("harsh", 1)) for place in range(10)]
    graph = graph_of(fill(CATALOGUE, "\n".join(["user,attraction,rating", *rows, "once,0,5"])))
    (split,) = next_visits(graph, 1, 1, np.random.default_rng(0))
    assert ([graph.users[each] for each in split.wanted.users], len(split.wanted.attractions)) == (["kind"], 2)
    assert len(split.graph.log) == 17


def test_each_place_is_new_once_and_keeps_no_review(sample, graph_of):
    graph = graph_of(sample)
    splits = list(new_places(graph, np.unique(graph.log.attractions), 5, np.random.default_rng(0)))
    assert sum(each.among for each in splits)[graph.log.attractions].tolist() == [1] * len(graph.log)
    assert not any(each.among[each.graph.log.attractions].any() for each in splits)
