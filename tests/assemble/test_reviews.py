import numpy as np
import pandas as pd
import polars as pl
import pytest

from sightgraph import InputError, StoreError
from sightgraph.assemble.loader import load_places
from sightgraph.assemble.reviews import read_candidates, read_users

CATALOGUE = "id,name\n1,Bell Tower\n2,Drum Tower"


def test_attractions_are_found_by_id_or_name(fill):
    project = fill(CATALOGUE, "user,attraction,rating\nann,1,5\nann,drum tower,")
    assert [each[:3] for each in project.export("reviews")] == [("ann", "1", 5), ("ann", "2", None)]


def test_bad_reviews_are_reported_and_nothing_is_imported(fill, write):
    project = fill(CATALOGUE)
    with pytest.raises(InputError, match=r"r\.csv, row 3, column attraction: No attraction .* '9'") as caught:
        project.import_reviews(write("r.csv", "user,attraction,rating,time\na,1,5,\na,9,5,\n,1,5,\nb,1,8,\nc,1,5,soon"))
    assert [(each.row, each.column) for each in caught.value.problems][1:] == [(4, "user"), (5, "rating"), (6, "time")]
    assert project.stats()["reviews"] == 0


def test_a_repeated_review_is_merged_and_counted(fill, caplog):
    caplog.set_level("INFO")
    project = fill(CATALOGUE, "user,attraction,rating,comment\nann,1,2,Crowded\nann,1,4,")
    assert [(each.rating, each.comment) for each in project.export("reviews")] == [(4, "Crowded")]
    assert "Merged 1 review" in caplog.text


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
    with pytest.raises(InputError, match="--rating-scale 0-100"):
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
    assert read_users(make(["ann", "bo", "ann"])) == ["ann", "bo"]
    assert read_candidates(make([2, 1]), load_places(fill(CATALOGUE).path)) == [1, 0]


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
