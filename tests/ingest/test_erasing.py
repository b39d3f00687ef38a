"""What was deleted or erased is gone from the folder, and no import brings it back."""

from datetime import UTC, datetime, timedelta

import pytest

from sightgraph import Project
from sightgraph.ingest.graph_build import builder

PLACES = "id,name,city\n" + "".join(f"{at},Sight {at},Ys\n" for at in range(6))
HEADER = "user,attraction,rating,time\n"


def files_with(folder, text):
    return [each.name for each in folder.rglob("*") if each.is_file() and text.encode() in each.read_bytes()]


@pytest.fixture
def reviewed(fill):
    return fill(PLACES, HEADER + "".join(f"{user},{at},5,\n" for user in ("ann", "bob", "quillon") for at in range(3)))


def test_no_file_has_an_erased_users_id_or_cells(reviewed, write):
    path = write("r.csv", f"{HEADER}ann,4,4,\nquillon,4,marzipan,\nquillon,5,5,\n")
    reviewed.import_reviews(path, skip_bad_rows=True)
    reviewed.import_reviews([{"attraction": 3}], values={"user": "quillon"})
    reviewed.train("node2vec")
    before = reviewed.recommend("ann", model="node2vec")
    assert {*files_with(reviewed.path, "quillon")} >= {"sightgraph.sqlite", "graph-cache.npz", "node2vec.npz"}
    assert files_with(reviewed.path, "marzipan")
    reviewed.erase_user("quillon")
    assert files_with(reviewed.path, "quillon") == files_with(reviewed.path, "marzipan") == []
    reviewed.import_reviews(path, skip_bad_rows=True)
    assert files_with(reviewed.path, "quillon") == files_with(reviewed.path, "marzipan") == []
    assert [(each.row, each.column) for each in reviewed.quality().rejected] == [(3, "rating")]
    assert len(reviewed.recommend("ann", model="node2vec")) == len(before)


def test_a_graph_or_a_model_that_is_under_way_keeps_no_erased_user(reviewed, monkeypatch):
    build = builder.updated

    def build_and_erase(*arguments):
        monkeypatch.undo()
        graph = build(*arguments)
        # The reader's transaction is still open, so the log cannot be emptied.
        monkeypatch.setattr("sightgraph.ingest.edits.compact", lambda folder: None)
        Project(reviewed.path).erase_user("quillon")
        return graph

    reviewed.stats()
    reviewed.import_attractions([{"name": "Glass Bridge"}])
    monkeypatch.setattr(builder, "updated", build_and_erase)
    assert "quillon" in reviewed.train("node2vec").user_ids
    assert not {*files_with(reviewed.path, "quillon")} & {"graph-cache.npz", "node2vec.npz"}


@pytest.mark.parametrize("hours_ahead", [8, 14, 24 * 400])
def test_rows_that_only_look_later_than_an_erasure_stay_out(fill, write, hours_ahead):
    def row(hours):
        return f"quillon,1,5,{datetime.now(UTC) + timedelta(hours=hours, minutes=-1):%Y-%m-%d %H:%M}\n"

    project, rows = fill(PLACES), HEADER + "ann,1,5,\n" + row(hours_ahead)
    project.import_reviews(write("r.csv", rows))
    project.erase_user("quillon")
    project.import_reviews(write("r.csv", rows + "bo,2,4,\n"))
    assert project.reviews_of("quillon") == []
    project.import_reviews(write("s.csv", HEADER + row(hours_ahead + 15)))
    assert len(project.reviews_of("quillon")) == 1


@pytest.mark.parametrize("time", ["", "2026-05-01"])
def test_a_deleted_review_does_not_return_but_a_new_one_counts(fill, write, time):
    project, rows = fill(PLACES), f"{HEADER}ann,1,1,{time}\nann,2,5,{time}\n"
    project.import_reviews(write("r.csv", rows))
    project.delete_review("ann", "1")
    assert project.import_reviews("r.csv")[0].outcome == "unchanged"
    project.import_reviews(write("r.csv", rows + "bo,1,4,\n"), write("copy.csv", rows.replace(",1,1", ",Sight 1,1")))
    assert [each.attraction for each in project.reviews_of("ann")] == ["2"]
    project.import_reviews(write("new.csv", f"{HEADER}ann,1,4,{time.replace('05', '06')}"))
    assert [each.rating for each in project.reviews_of("ann") if each.attraction == "1"] == [4]


def test_a_deleted_review_does_not_return_without_its_time_of_day(fill):
    project = fill(PLACES, f"{HEADER}ann,1,1,2026-05-01 10:00")
    project.delete_review("ann", "1")
    assert fill("", f"{HEADER}ann,1,1,2026-05-01").reviews_of("ann") == []
