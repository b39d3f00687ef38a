"""A file of reviews that is imported as attractions, and a file of corrections."""

import pytest

from sightgraph import InputError

SCRAPE = """title,name,reviewerId,stars,text,reviewerEmail,location/lat,location/lng
Reed Pond,Pat,71,5,Calm and green,p@example.org,50.11,8.3
Reed Pond,Sam,72,4,Nice ducks,s@example.org,50.11,8.3
Clock Gate,Pat,71,2,Rather loud,p@example.org,50.12,8.3
Clock Gate,Kit,74,5,Fine bells,k@example.org,50.12,8.3
"""


def test_a_scrape_of_reviews_gives_its_places_and_nothing_of_its_reviewers(project, write):
    project.import_attractions(write("a.csv", SCRAPE))
    found = [(each.name, each.latitude, each.rating, each.extra) for each in project.export("attractions")]
    assert found == [("Clock Gate", 50.12, None, {}), ("Reed Pond", 50.11, None, {})]
    project.import_reviews("a.csv")
    assert [each[:3] for each in project.export("reviews")][:2] == [("71", "Reed Pond", 5), ("72", "Reed Pond", 4)]


def test_comments_are_not_taken_for_names(project, write):
    comments = "Quiet at dawn", "Too many people", "Nothing special", "A fine view"
    rows = [f"{text};{at % 3};Ys;{['Reed Pond', 'Clock Gate'][at // 2]}" for at, text in enumerate(comments)]
    project.import_attractions(write("a.csv", "\n".join(["post_text;label;city;place", *rows])))
    assert [each.name for each in project.export("attractions")] == ["Clock Gate", "Reed Pond"]


@pytest.mark.parametrize(
    "reviews",
    [
        "user,attraction,rating\nann,Reed Pond,1",
        "user,attraction,rating\nann,p1,1\nbo,p1,2",
        "id,name,user_id,rating\np1,Reed Pond,7,1\np2,Clock Gate,7,2",
        "name,rating,review\nReed Pond,1,A long queue",
        "Timestamp,Name,Where did you go?,Rating,Comments\n2026-03-01 10:00,Pat,Reed Pond,1,A long queue",
        "Name,Email,Place,Stars,Feedback\nPat,p@example.org,Reed Pond,1,A long queue",
        "name,rating\nReed Pond,1\nReed Pond,2\nReed Pond,1",
        "景点名称,用户昵称,评分,评论内容\nReed Pond,甲,1,排队太久\nReed Pond,乙,2,一般",
    ],
)
def test_reviews_never_overwrite_a_places_rating(fill, write, reviews):
    project = fill("id,name,rating\np1,Reed Pond,4.6\np2,Clock Gate,4.2")
    with pytest.raises(InputError, match=r"look like reviews.*import reviews"):
        project.import_attractions(write("r.csv", reviews))
    assert [each.rating for each in project.export("attractions")] == [4.6, 4.2]


@pytest.mark.parametrize(
    ("catalogue", "options"),
    [
        ("name,author,rating,text\nThe Diver,Lind,4,Bronze\nThe Reader,Lind,5,Marble", {}),
        ("name,rating,postcode\nSalt House,3.5,10001\nSalt House,4.5,10009", {}),
        ("name,user_id,rating\nReed Pond,7,4\nClock Gate,7,5", {"columns": {"rating": "rating"}}),
    ],
)
def test_a_catalogue_with_such_columns_is_still_one(project, write, catalogue, options):
    project.import_attractions(write("a.csv", catalogue), **options)
    assert [bool(each.rating and each.extra) for each in project.export("attractions")] == [True, True]


@pytest.mark.parametrize("before", ["10 EUR", "free"])
@pytest.mark.parametrize("header", ["Name,Price", "id,name,price", "name,city,price"])
def test_a_corrected_price_wins_and_is_in_the_places_currency(project, write, header, before):
    project.import_attractions(write("a.csv", f"id,name,city,price,currency\n1,Reed Pond,Ys,{before},EUR"))
    cells = {"id": "1", "name": "Reed Pond", "city": "Ys", "price": "12"}
    project.import_attractions(write("b.csv", f"{header}\n" + ",".join(map(cells.get, header.lower().split(",")))))
    assert [(each.price, each.currency) for each in project.export("attractions")] == [(12, "EUR")]


def test_a_corrected_price_with_another_sign_wins_without_that_currency(project, write):
    project.import_attractions(write("a.csv", "id,name,city,price\n1,Reed Pond,Ys,10 EUR"))
    project.import_attractions(write("b.csv", "Name,Price\nReed Pond,$12"))
    assert [(each.price, each.currency) for each in project.export("attractions")] == [(12, None)]
