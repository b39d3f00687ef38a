"""The view that a server answers from."""

import weakref

import numpy as np
import pytest

from sightgraph import ConfigError, Project
from sightgraph.core.machine import without_garbage_collection
from sightgraph.store.models import ModelFiles
from sightgraph.web.live import LiveProject


def ids(lines):
    return [each.attraction for each in lines]


def test_a_review_changes_the_next_list_without_a_new_graph(sample_copy):
    view = LiveProject(sample_copy).current
    user = sample_copy.export("reviews")[0].user
    before = view.recommend(user)
    assert before == sample_copy.recommend(user)
    view.add_review(user, before[0].attraction, 5)
    view.add_review("newcomer", before[0].attraction, 5)
    assert before[0].attraction not in ids(view.recommend(user))
    assert not view.recommend("newcomer")[0].fallback
    view.delete_review(user, before[0].attraction)
    assert view.recommend(user) == before
    with pytest.raises(ConfigError, match="not trained"):
        view.recommend(user, model="node2vec")


@pytest.mark.parametrize("small", [0, 10**9], ids=["in another process", "in this one"])
def test_a_refresh_shows_a_write_and_leaves_the_old_view_whole(sample_copy, monkeypatch, small):
    monkeypatch.setattr("sightgraph.web.live._SMALL", small)
    live = LiveProject(sample_copy)
    old = live.current
    best = ids(old.recommend())[0]
    old.hide(best)
    live.refresh()
    assert best not in ids(live.current.recommend())
    assert (ids(old.recommend())[0], old.show(best).id) == (best, best)


def test_imports_models_and_reviews_of_other_processes_are_picked_up(sample_copy, eventually):
    live, other = LiveProject(sample_copy), Project(sample_copy.path)
    reviews = other.stats()["reviews"]
    with live.following():
        other.import_attractions([{"id": "new", "name": "Glass Bridge"}])
        eventually(lambda: live.current.search("Glass Bridge"))
        other.train("kg-cf", epochs=2)
        eventually(lambda: "kg-cf" in live.state.models)
        other.add_review("newcomer", "new")
        eventually(lambda: live.current.stats()["reviews"] == reviews + 1)


@pytest.mark.parametrize("damage", ["cut", "nan"])
def test_a_broken_model_is_refused_and_the_last_one_stays(sample_copy, damage):
    live, path = LiveProject(sample_copy), sample_copy.path / "models/auto.npz"
    before = live.current.recommend(like="大雁塔")
    if damage == "cut":
        path.write_bytes(path.read_bytes()[:1000])
    else:
        files = ModelFiles(sample_copy.path)
        model = files.load("auto")
        model.arrays.update({name: each * np.nan for name, each in model.arrays.items() if each.dtype.kind == "f"})
        files.save(model)
    live.refresh()
    assert list(live.state.refused) == ["auto"]
    assert live.current.recommend(like="大雁塔") == before


def test_a_large_graph_serves_an_edit_with_its_old_scorers_and_makes_new_ones_later(
    sample_copy, monkeypatch, eventually
):
    monkeypatch.setattr("sightgraph.web.live._SMALL", 0)
    monkeypatch.setattr("sightgraph.web.live._REST", 0)
    live = LiveProject(sample_copy)
    place = next(each for each in sample_copy.export("attractions") if each.price)
    asked = {"like": "大雁塔", "city": place.city, "max_price": 0, "k": 100}
    sample_copy.add_review("aaron", place.id)
    sample_copy.edit_attraction(place.id, price=0, name="Glass Bridge")
    live.refresh()
    assert not live.state.is_whole
    for view in live.current, live.public:
        assert place.id in ids(view.recommend(**asked))
        assert view.search("Glass Bridge")[0].id == place.id
    with live.following():
        eventually(lambda: live.state.is_whole)
    assert live.current.recommend(**asked) == sample_copy.recommend(**asked)


def test_an_edit_does_not_wait_for_a_new_model(sample_copy, monkeypatch):
    monkeypatch.setattr("sightgraph.web.live._SMALL", 0)
    live, place = LiveProject(sample_copy), next(each for each in sample_copy.export("attractions") if each.price)
    sample_copy.train("kg-cf", epochs=1)
    sample_copy.edit_attraction(place.id, price=0)
    live.refresh_data()
    assert place.id in ids(live.current.recommend(city=place.city, max_price=0, k=100))
    assert "kg-cf" not in live.state.models
    live.refresh()
    assert "kg-cf" in live.state.models


@pytest.mark.parametrize(
    ("change", "keeps_names"),
    [
        ({"opening_hours": "Mo-Fr 03:00-04:00"}, True),
        ({"price": 7, "currency": "THB"}, True),
        ({"name": "Glass Bridge"}, False),
        ({"city": "Atlantis"}, False),
    ],
)
def test_the_indexes_of_names_outlast_an_edit_that_changes_no_name(sample_copy, change, keeps_names):
    live, place = LiveProject(sample_copy), sample_copy.show("大雁塔")
    live.current.ask("When does 大雁塔 open?")
    before = live.state.snapshot.graph.outline
    sample_copy.edit_attraction(place.id, **change)
    live.refresh()
    after = live.state.snapshot.graph.outline
    assert (after is before, after.name_indexes is before.name_indexes) == (False, keeps_names)
    for name in "大雁塔", "Glass Bridge", "Atlantis 大雁塔":
        assert live.current.search(name) == sample_copy.search(name)
        assert live.current.ask(f"When does {name} open?").answer == sample_copy.ask(f"When does {name} open?").answer


@without_garbage_collection()
def test_a_replaced_view_frees_its_graph_at_once(sample_copy):
    live = LiveProject(sample_copy)
    live.current.ask("What is near 大雁塔?")
    graph = weakref.ref(live.state.snapshot.graph)
    live.current.edit_attraction("大雁塔", price=1)
    live.refresh()
    assert graph() is None
