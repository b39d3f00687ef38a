import json
from pathlib import Path

import pytest

from sightgraph import ConfigError, Project

CATALOGUE = "id,name,price\n1,A,10\n2,B,10\n3,C,10\n4,D,10\n"


def prices(project):
    return {each.id: each.price for each in project.export("attractions")}


def days(*numbers):
    return "user,attraction,time\n" + "".join(f"u{day},1,2024-01-{day:02}\n" for day in numbers)


def users(project):
    return sorted(int(each.user[1:]) for each in project.export("reviews"))


def test_dropped_rows_are_retired_until_restored_or_removed(project, write, cli):
    project.import_attractions(write("a.csv", CATALOGUE))
    assert "sources --restore 2" in cli("import", "attractions", write("a.csv", CATALOGUE.replace("4,D,10\n", ""))).err
    listed = json.loads(cli("sources", "--format", "json").out)
    assert [(each["id"], each["rows"], each["state"]) for each in listed] == [(2, 1, "retired"), (1, 3, "current")]
    assert "4" not in prices(project)
    assert cli("sources", "--restore", 2).code == 0
    assert prices(project)["4"] == 10
    with pytest.raises(ConfigError, match="not retired"):
        project.restore_source(2)
    project.import_attractions(write("a.csv", CATALOGUE.replace("D,10", "D,20")))
    assert prices(project)["4"] == 20
    project.remove_source(1)
    project.remove_source(2)
    assert (project.sources(), prices(project)) == ([], {})


def test_a_patch_at_the_same_path_drops_nothing(project, write):
    project.import_attractions(write("a.csv", CATALOGUE))
    project.import_attractions(write("a.csv", "id,name,price\n3,C,20\n"))
    assert prices(project) == {"1": 10, "2": 10, "3": 20, "4": 10}
    project.import_attractions(write("a.csv", CATALOGUE.replace("4,D,10\n", "")))
    assert prices(project) == {"1": 10, "2": 10, "3": 10}


def test_a_rolling_export_keeps_the_older_days(fill, write):
    project = fill(CATALOGUE)
    for start in range(1, 13):
        project.import_reviews(write("r.csv", days(*range(start, start + 7))))
    assert users(project) == list(range(1, 19))
    project.import_reviews(write("r.csv", days(13, 14, 16, 17, 18)))
    assert users(project) == [*range(1, 12), 13, 14, 16, 17, 18]
    project.import_reviews("r.csv", mode="replace")
    assert users(project) == [13, 14, 16, 17, 18]


def test_the_latest_value_wins(project, write):
    for price, rating in (10, 5), (20, 1), (10, 5):
        project.import_attractions([{"id": 1, "name": "A", "price": price}])
        project.import_reviews([{"user": "ann", "attraction": 1, "rating": rating}])
        assert (prices(project)["1"], project.export("reviews")[0].rating) == (price, rating)
    assert project.import_attractions([{"id": 1, "name": "A", "price": 10}])[0].outcome == "unchanged"
    for name, price in ("a.csv", 30), ("b.csv", 40), ("c.csv", 30):
        project.import_attractions(write(name, f"id,name,price\n1,A,{price}\n"))
        assert prices(project)["1"] == price
    assert {each.outcome for each in project.import_attractions("a.csv", "c.csv", "b.csv")} == {"unchanged"}


def test_a_copy_outlives_its_original(fill, write):
    project = fill(CATALOGUE)
    project.import_reviews(write("today.csv", days(1, 2)), write("january.csv", days(1, 2)))
    project.import_reviews(write("today.csv", days(9)), mode="replace")
    assert users(project) == [1, 2, 9]


def test_an_edit_leaves_later_corrections_standing(project, write, caplog):
    project.import_attractions(write("a.csv", CATALOGUE), write("fix.csv", "id,name,price\n1,A,20\n"))
    project.import_attractions(write("a.csv", CATALOGUE.replace("B,10", "B,6")))
    assert prices(project) == {"1": 20, "2": 6, "3": 10, "4": 10}
    assert [each.id for each in project.sources()] == [1, 2]
    assert "fix.csv" not in caplog.text
    project.import_attractions(write("a.csv", CATALOGUE.replace("A,10", "A,7")))
    assert "later source 2 (fix.csv)" in caplog.text


@pytest.mark.parametrize("mode", [None, "replace"])
@pytest.mark.parametrize("header", ["id,name,price", "code,name,price"])
def test_a_skipped_row_keeps_its_stored_version(project, write, mode, header):
    project.import_attractions(write("a.csv", f"{header}\n1,A,1\n2,B,2\n3,C,3\n"))
    project.import_attractions(write("a.csv", f"{header}\n1,A,9\n2,B,-2\n"), skip_bad_rows=True, mode=mode)
    assert project.import_attractions("a.csv", skip_bad_rows=True, mode=mode)[0].outcome == "unchanged"
    assert sorted(prices(project).values()) == [2, 9]
    project.import_attractions(write("a.csv", f"{header}\n1,A,9\n"))
    assert sorted(prices(project).values()) == [9]


def test_a_skipped_review_keeps_its_stored_version(fill, write):
    project = fill(CATALOGUE)
    project.import_reviews(write("r.csv", days(1, 2, 3)))
    project.import_reviews(write("r.csv", days(1, 2).replace("2024-01-02", "soon")), skip_bad_rows=True)
    assert users(project) == [1, 2]


def test_appending_drops_nothing(project, write):
    project.import_attractions(write("a.csv", CATALOGUE))
    for price in 20, 30, 20:
        path = write("a.csv", f"id,name,price\n1,A,{price}\n2,B,10\n3,C,10\n")
        assert project.import_attractions(path, mode="append")[0].outcome == "added"
        assert prices(project) == {"1": price, "2": 10, "3": 10, "4": 10}
    assert project.import_attractions(path, mode="append")[0].outcome == "unchanged"


def test_a_named_source_is_one_source_wherever_its_rows_come_from(project, write):
    project.import_attractions(write("a.csv", CATALOGUE), source="city", encoding="utf-8")
    assert json.loads(project.sources()[0].options) == {"source": "city", "encoding": "utf-8"}
    project.import_attractions([{"id": 1, "name": "A"}, {"id": 2, "name": "B"}], source="city")
    assert prices(project) == {"1": None, "2": None}


def test_the_data_and_the_project_move_together(write):
    Path("old").mkdir()
    Project("old/project").import_attractions(write("old/a.csv", CATALOGUE))
    Path("old").rename("new")
    (report,) = Project("new/project").import_attractions(write("new/a.csv", CATALOGUE.replace("4,D,10\n", "")))
    assert report.outcome == "replaced"
