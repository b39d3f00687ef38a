import pytest

from sightgraph import Project
from sightgraph.graph import links, name_forms
from sightgraph.ingest.graph_build import loader
from sightgraph.recommend.ranker import features
from sightgraph.store import cached_read
from sightgraph.store.cache import INDEXES
from sightgraph.web.live import LiveProject


@pytest.fixture(autouse=True)
def _small_graphs_too(monkeypatch):
    monkeypatch.setattr(loader, "_LEAST_INDEXED", 0)


def replies(project):
    return [
        project.recommend(like="Wat Pho", city="Beijing"),
        project.recommend(tastes="a quiet garden", model="paths"),
        project.related("Forbidden City"),
        project.search("beijing gugong"),
        project.search("glass bridge", names_only=True),
        project.overview(language="zh"),
        *(project.ask(each).answer for each in ("西安有哪些免费的景点", "When does the glass bridge open?")),
    ]


def test_a_second_process_reads_the_indexes_that_the_first_made(sample_copy, monkeypatch):
    first = replies(sample_copy)
    for module, name in (features, "trait_groups"), (links.Links, "find"), (name_forms, "_forms"):
        monkeypatch.setattr(module, name, lambda *_: pytest.fail("An index was made again."))
    assert replies(Project(sample_copy.path)) == first


def test_damaged_indexes_are_made_again(sample_copy):
    first, paths = replies(sample_copy), list((sample_copy.path / INDEXES).iterdir())
    assert len(paths) > 5
    for path in paths:
        damaged = bytearray(path.read_bytes())
        damaged[len(damaged) // 2] ^= 1
        path.unlink()
        path.write_bytes(damaged)
    assert replies(Project(sample_copy.path)) == first


def test_indexes_of_earlier_data_are_not_used(sample_copy):
    replies(sample_copy)
    place = sample_copy.add_attraction(name="Glass Bridge", city="Beijing", opening_hours="09:00-17:00")
    found = replies(Project(sample_copy.path))
    assert found[4][0].id == place
    assert "17:00" in found[-1]


def test_erasing_a_user_deletes_the_indexes_and_one_that_is_under_way(sample_copy, graph_of):
    replies(sample_copy)
    graph = graph_of(sample_copy)
    sample_copy.erase_user("temples-1")
    assert not (sample_copy.path / INDEXES).exists()
    assert graph.links.members.nnz
    assert not list((sample_copy.path / INDEXES).iterdir())


def test_a_server_keeps_its_outline_through_events_and_figures_and_answers_as_a_new_one_does(sample_copy):
    changes = [
        (lambda: sample_copy.edit_attraction("Wat Pho", price=0, rating=4.4), True),
        (lambda: sample_copy.import_events([{"user": "new", "attraction": "Wat Pho", "event": "save"}]), True),
        (lambda: sample_copy.edit_attraction("Wat Pho", name="Glass Bridge"), False),
        (lambda: sample_copy.edit_attraction("Glass Bridge", opening_hours="10:00-11:00"), False),
        (lambda: sample_copy.edit_attraction("Forbidden City", city="Xi'an"), False),
    ]
    sample_copy.train(model="paths")
    live = LiveProject(sample_copy)
    for change, is_kept in changes:
        replies(live.current), replies(live.public)
        outline = live.state.snapshot.graph.outline
        change()
        live.refresh()
        assert (live.state.snapshot.graph.outline is outline) == is_kept
        new = LiveProject(Project(sample_copy.path))
        assert (replies(live.current), replies(live.public)) == (replies(new.current), replies(new.public))


def test_a_project_at_rest_is_not_opened_yet_a_write_is_seen(sample_copy, monkeypatch):
    monkeypatch.setattr(cached_read, "_COARSEST_CLOCK_SECONDS", -1)
    best = [sample_copy.recommend(like="Wat Pho")[0].attraction for _ in range(2)][-1]
    with monkeypatch.context() as closed:
        closed.setattr(cached_read, "open_store", lambda *_: pytest.fail("The database was opened."))
        assert sample_copy.recommend(like="Wat Pho")[0].attraction == best
    Project(sample_copy.path).add_rule("closed", exclude=[best])
    second = sample_copy.recommend(like="Wat Pho")[0].attraction
    Project(sample_copy.path).hide(second)
    assert sample_copy.recommend(like="Wat Pho")[0].attraction not in (best, second)
    assert second != best
