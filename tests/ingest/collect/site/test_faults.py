"""Pages that load, but say something odd."""


def test_an_extra_is_not_the_admission(serve, walk, sight):
    offers = [{"name": "Admission", "price": 0}, {"name": "Audio guide", "price": 4}]
    assert walk(serve({"/": sight("A", offers=offers)})).attractions[0]["price"] == "free"


def test_a_score_off_the_scale_costs_only_the_score(serve, walk, sight):
    found = walk(serve({"/": sight("A", aggregateRating={"ratingValue": 8.6})}))
    assert [(row["name"], row["rating"]) for row in found.attractions] == [("A", None)]
    assert "best_rating" in found.notes


def test_a_page_that_shows_a_notice_keeps_its_sight(serve, sight, project):
    site = serve({"/": sight("A", "/b"), "/b": sight("B")})
    project.collect("site", site.url, delay=0)
    site.pages["/b"] = "<p>Checking your browser</p>"
    project.collect("site", site.url, delay=0)
    assert project.stats()["attractions"] == 2
