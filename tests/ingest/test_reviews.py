import numpy as np
import pandas as pd
import polars as pl
import pytest

from sightgraph import InputError, StoreError
from sightgraph.core.records import ANONYMOUS
from sightgraph.ingest.graph_build.targets import load_places
from sightgraph.ingest.rows.reviews import read_candidates, read_users
from sightgraph.store.database import open_store

CATALOGUE = "id,name\n1,Bell Tower\n2,Drum Tower"


def test_attractions_are_found_by_id_or_name(fill):
    project = fill(CATALOGUE, "user,attraction,rating\nann,1,5\nann,drum tower,")
    assert [each[:3] for each in project.export("reviews")] == [("ann", "1", 5), ("ann", "2", None)]


def test_bad_reviews_are_reported_and_nothing_is_imported(fill, write):
    project = fill(CATALOGUE)
    with pytest.raises(InputError, match=r"r\.csv, row 3, column attraction: No attraction .* '9'") as caught:
        project.import_reviews(write("r.csv", "user,attraction,rating,time\na,1,5,\na,9,5,\n,1,5,\nb,1,8,\nc,1,5,soon"))
    assert [(each.row, each.column) for each in caught.value.problems][1:] == [(5, "rating"), (6, "time")]
    assert project.stats()["reviews"] == 0


def test_a_repeated_review_is_merged_and_counted(fill, write):
    project = fill(CATALOGUE)
    (report,) = project.import_reviews(write("a.csv", "user,attraction,rating,comment\nann,1,2,Crowded\nann,1,4,"))
    assert [(each.rating, each.comment) for each in project.export("reviews")] == [(4, "Crowded")]
    assert report.counts == (2, 1, 1, 0)
    later = write("b.csv", "user,attraction,rating\nann,1,5\nbob,1,5\nbob,nowhere,5")
    assert project.import_reviews(later, skip_bad_rows=True)[0].counts == (3, 1, 1, 1)


def test_repeat_visits_are_kept_and_the_latest_rating_counts(fill, graph_of):
    project = fill(CATALOGUE, "user,attraction,rating,time\nann,1,,2024-09-01\nann,1,1,2024-06-01\nann,1,5,2024-01-01")
    assert project.stats()["reviews"] == 3
    assert graph_of(project).visits.ratings.tolist() == [1]


def test_another_scale_maps_onto_one_to_five(fill):
    project = fill(CATALOGUE)
    project.import_reviews(
        [{"user": each, "attraction": 1, "rating": each} for each in (0, 5, 10)], rating_scale="0-10"
    )
    assert [(each.rating, each.extra["original_rating"]) for each in project.export("reviews")] == [
        (1, "0"),
        (3, "5"),
        (5, "10"),
    ]


def test_a_rating_out_of_range_suggests_a_scale_that_fits(fill):
    with pytest.raises(InputError, match="rating_scale=0-100"):
        fill(CATALOGUE, "user,attraction,rating\nann,1,88")


def test_a_rating_column_is_found_or_its_absence_is_noted(fill, caplog):
    assert fill(CATALOGUE, "User_Id,Place_Id,Place_Ratings\nann,1,1").export("reviews")[0].rating == 1
    assert "no rating column" not in caplog.text
    fill("", "user,attraction,verdict\nann,2,1")
    assert "no rating column" in caplog.text


def test_a_whole_number_with_a_point_finds_its_id(fill):
    project = fill("id,name\n1,A\n2,B\n2.0,C", "user,attraction\nann,1.0\nann,2.0")
    assert [each.attraction for each in project.export("reviews")] == ["1", "2.0"]


@pytest.mark.parametrize("make", [list, np.array, pd.Series, pd.Index, pd.array, pl.Series])
def test_users_and_candidates_come_as_any_single_column(fill, make):
    assert read_users(make(["ann", "bo", "ann"])) == [("ann", None), ("bo", None)]
    with open_store(fill(CATALOGUE).path) as store:
        assert read_candidates(make([2, 1]), load_places(store)) == [1, 0]


def test_a_list_of_users_is_not_told_of_an_option_of_import(write):
    with pytest.raises(InputError, match=r"Head that column 'user'$"):
        read_users(write("u.csv", "who\nann\n"))


def test_reviews_before_attractions_say_what_to_do(project):
    with pytest.raises(StoreError, match="import attractions"):
        project.import_reviews([{"user": "ann", "attraction": "1"}])


def test_an_unchanged_file_still_imports_once_one_of_its_places_is_removed(project, write):
    project.import_attractions(write("a.csv", CATALOGUE))
    project.import_reviews(path := write("r.csv", "user,attraction\nann,1\nann,2"))
    project.import_attractions(write("a.csv", "id,name\n1,Bell Tower"))
    assert (project.import_reviews(path)[0].outcome, project.stats()["reviews"]) == ("unchanged", 1)


def test_reviews_without_a_user_are_anonymous(fill):
    project = fill(CATALOGUE, "attraction,rating,votes\n1,5,0\n1,4,0\n2,3,1")
    fill("", "user,attraction,rating\n,2,1\n匿名用户,2,2")
    assert {each.user for each in project.export("reviews")} == {ANONYMOUS}


def test_an_unknown_column_of_users_is_not_taken_for_anonymous(fill, write):
    project, path = fill(CATALOGUE), write("r.csv", "guest no,attraction,rating\ng1,1,5\ng2,1,4\ng1,2,3")
    with pytest.raises(InputError, match=r"columns 'user=guest no'.*columns user=$"):
        project.import_reviews(path)
    assert project.import_reviews(path, columns={"user": ""})[0].rows == 3


def test_headings_in_other_languages_and_cells_show_the_fields(fill):
    rows = "".join(
        f"u{at},Bell Tower,4 stars,2024년 5월 {at}일,Une très belle vue sur toute la ville\n" for at in (1, 2, 3)
    )
    review = fill(CATALOGUE, "작성자,where,Note,when,words\n" + rows).export("reviews")[0]
    assert review[:5] == ("u1", "1", 4, "2024-05-01T00:00:00", "Une très belle vue sur toute la ville")


def test_a_file_named_for_an_attraction_is_about_it(fill, write):
    project = fill(CATALOGUE)
    project.import_reviews(write("Drum Tower.csv", "user,rating\nann,5"))
    assert project.export("reviews")[0].attraction == "2"


def test_a_file_without_a_header_imports_with_the_options_that_its_message_names(fill, cli, write):
    project = fill(CATALOGUE)
    lines = [f"70{at},Worth the climb&#x0A;for the view of the walls,/Date(1700000000000-0330)/,0" for at in range(5)]
    path = write("Bell Tower.csv", "\n".join(lines))
    options = cli("import", "reviews", path).err.rpartition("pass them: ")[2].split()
    assert cli("import", "reviews", path, *options).code == 0
    comment = "Worth the climb\nfor the view of the walls"
    assert project.export("reviews")[0][:5] == ("700", "1", None, "2023-11-14T18:43:20-03:30", comment)


def test_what_sites_show_for_a_stranger_is_no_user(fill):
    users = "Guest", "GUEST", "A Google user", "ไม่ระบุชื่อ", "[deleted]", "去哪儿用户", "n/a", "Guest42", "NA"
    project = fill(CATALOGUE, "user,attraction\n" + "\n".join(f"{user},1" for user in users))
    assert {each.user for each in project.export("reviews")} == {ANONYMOUS, "Guest42", "NA"}


def test_a_heading_with_a_word_for_rating_is_read_or_asked_about(fill):
    project = fill(CATALOGUE, "user,attraction,given_stars,rating_count\nann,1,1,40")
    assert project.export("reviews")[0].rating == 1
    with pytest.raises(InputError, match="any of 'food_rating', 'view_rating'"):
        fill("", "user,attraction,food_rating,view_rating\nbo,1,1,5")
