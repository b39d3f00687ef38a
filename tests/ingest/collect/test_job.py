import pytest

from sightgraph.core.errors import CollectError, ConfigError
from sightgraph.ingest.collect import job
from sightgraph.ingest.collect.results import Collected

SIGHTS = [{"id": "a", "name": "Bell Tower"}, {"id": "b", "name": "Drum Tower"}]
REVIEW = {"user": "u", "attraction": "a", "rating": 5}


@pytest.fixture
def collect(project, monkeypatch):
    def collect(attractions, reviews=()):
        monkeypatch.setattr(job, "_fetch", lambda *_: Collected("guide", None, "A guide", attractions, reviews))
        reports = project.collect("site", "http://127.0.0.1/")
        return [(report.kind, report.rows, report.outcome) for report in reports]

    return collect


def test_a_collection_replaces_the_last_however_little_they_share(collect, project):
    assert collect(SIGHTS, [REVIEW]) == [("attractions", 2, "added"), ("reviews", 1, "added")]
    assert collect([{"id": "a", "name": "Belfry"}]) == [("attractions", 1, "replaced"), ("reviews", 0, "replaced")]
    assert (project.stats()["attractions"], project.stats()["reviews"]) == (1, 0)


def test_reviews_that_are_all_bad_do_not_fail_the_collection(collect, caplog):
    assert collect(SIGHTS, [REVIEW | {"attraction": "elsewhere"}]) == [("attractions", 2, "added")]
    assert "Skipped all the reviews" in caplog.text


def test_nothing_found_never_empties_a_source(collect, project):
    collect(SIGHTS)
    with pytest.raises(CollectError, match="no attractions"):
        collect([])
    assert project.stats()["attractions"] == 2


def test_an_unknown_source_lists_the_known(project):
    with pytest.raises(ConfigError, match="wikidata, osm, wikivoyage, site"):
        project.collect("atlas", "Paris")
