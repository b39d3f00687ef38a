"""Without the token, nothing is ranked or explained by what fewer than three users share."""

import json
import random
import re

import pytest

from sightgraph import ConfigError, Project
from sightgraph.recommend.scorers.registry import METHODS

KINDS = "Museum", "Park", "Temple"
PLACES = [
    {"id": f"p{n:02}", "name": f"Sight {chr(97 + n % 26)}{'xyz'[n // 26]}", "city": "Bergen", "category": KINDS[n % 3]}
    | {"latitude": 60 + n / 500, "longitude": 5 + n % 7 / 500}
    for n in range(40)
]
X, POPULAR = "p39", "p00"
QUICK = {"kg-cf": {"epochs": 5}, "transe-cf": {"epochs": 5}}


def _crowd():
    """Only the first 30 places have fans in the crowd."""
    rng = random.Random(0)
    return [(f"u{user}", f"p{n:02}") for user in range(60) for n in rng.sample(range(user % 3, 30, 3), 6)]


def _project(folder, likes, models=METHODS):
    project = Project(folder / "project")
    project.import_attractions(PLACES, crs="wgs84")
    project.import_reviews([{"user": user, "attraction": place} for user, place in likes])
    return project, {name: project.train(name, **QUICK.get(name, {})) for name in models}


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    """Two projects that differ in what X's two fans liked beside it. Every count of three or more is the same."""
    found = []
    for beside, instead in (("p01", "p04", "p31"), ("p02", "p05", "p33")), (("p02", "p05", "p33"), ("p01", "p04")):
        likes = [(user, place) for user in ("ann", "bea") for place in (X, *beside)]
        likes += [(user, place) for user in ("cat", "dee") for place in instead[:2]]
        project, models = _project(tmp_path_factory.mktemp("twin"), _crowd() + likes)
        # A ranker's weights are learnt from everyone and know no place, so the twins may share them.
        if found:
            rankers = {name: each for name, each in found[0][2].items() if name.startswith(("visited.", "new."))}
            models["auto"].arrays.update(rankers)
        found.append((project, project.pinned(models), models["auto"].arrays))
    return [view for _, view, _ in found]


@pytest.mark.parametrize("model", METHODS)
def test_a_list_does_not_tell_what_two_users_liked_beside_a_place(twins, model):
    first, second = (view.public().recommend(like=X, model=model, k=39) for view in twins)
    assert len(first) == 39
    assert first == second


@pytest.mark.parametrize("model", sorted(METHODS.keys() - {"popularity"}))
def test_the_owner_still_gets_lists_from_two_users(twins, model):
    first, second = (view.recommend(like=X, model=model, k=39) for view in twins)
    assert first != second


@pytest.mark.parametrize("model", METHODS)
def test_a_second_like_does_not_bring_the_first_ones_fans_in(twins, model):
    """With POPULAR alone, p01 and p02 have no evidence; nor may they gain any from X."""
    first, second = (
        view.public().recommend(like=[X, POPULAR], model=model, candidates=[{"id": n} for n in unshared], k=9)
        for unshared in [("p01", "p02", "p04", "p05", "p31", "p33")]
        for view in twins
    )
    assert first == second


def test_no_other_door_tells_either(twins):
    def seen(view):
        return [
            view.related(X, k=100),
            view.recommend(k=100),
            view.recommend(like=X, tastes="parks", k=100),
            view.ask("What do you recommend if I liked Sight ny?").to_dict(),
            view.ask("Which parks are there?").to_dict(),
            view.plan("2027-05-04", like=[X]).to_dict(),
            view.search("sight", k=100),
            view.neighbours("category:Park", k=100),
            view.paths(X, "p31"),
            view.overview().to_dict(),
        ]

    assert seen(twins[0].public()) == seen(twins[1].public())


@pytest.mark.parametrize("model", METHODS)
@pytest.mark.parametrize("likes", [[POPULAR], [POPULAR, "p03"]])
def test_what_three_users_share_is_ranked_and_explained_as_for_the_owner(twins, model, likes):
    asked = {"like": likes, "model": model, "candidates": [{"id": f"p{n:02}"} for n in range(6, 18, 3)]}
    owners, public = (view.recommend(**asked) for view in (twins[0], twins[0].public()))
    assert [(each.attraction, each.score, each.reasons) for each in public] == [
        (each.attraction, pytest.approx(each.score, rel=1e-4), each.reasons) for each in owners
    ]


def test_parts_add_up_and_pages_agree_where_only_some_likes_are_shared(twins):
    public, likes = twins[0].public(), [X, POPULAR, "p01"]
    lines = public.recommend(like=likes, dislike="p02", k=30)
    assert [sum(each.parts.values()) for each in lines] == pytest.approx([each.score for each in lines], rel=2e-3)
    assert [each[:5] for each in public.recommend(like=likes, dislike="p02", k=5)] == [each[:5] for each in lines[:5]]


def test_the_third_fan_makes_a_pair_public(tmp_path):
    project, models = _project(tmp_path, [(user, place) for user in "abc" for place in (X, "p01")], ["auto"])
    (best,) = project.pinned(models).public().recommend(like=X, candidates=[{"id": "p01"}])
    assert "Liked by 3 travellers who also liked Sight ny, which you picked" in [each.text for each in best.reasons]


@pytest.mark.parametrize("model", ["auto", "kg-cf"])
def test_a_model_tells_nothing_of_a_user_who_was_erased_after_training(tmp_path, model):
    lists = []
    for other in "p01", "p02":
        project, models = _project(tmp_path / other, [("ann", X), ("ann", other)], [model])
        project.erase_user("ann")
        lists.append(project.pinned(models).public().recommend(like=X, model=model, k=39))
    assert lists[0] == lists[1]


def test_a_public_view_knows_no_stored_user(twins):
    with pytest.raises(ConfigError, match="knows no stored user"):
        twins[0].public().recommend("ann")


@pytest.mark.parametrize(("writers", "is_told"), [("aaa", False), ("abb", False), ("abc", True)])
def test_a_fact_from_comments_needs_three_writers(tmp_path, writers, is_told):
    project, _ = _project(tmp_path, [("z", "p00")], [])
    reviews = [
        {"user": user, "attraction": X, "rating": 5, "time": f"2026-01-0{day}", "comment": "The view is wonderful."}
        for day, user in enumerate(writers, 1)
    ]
    project.import_reviews(reviews, source="comments")
    project.extract()
    public = project.pinned({}).public()
    assert project.facts(X)
    assert bool(public.facts(X)) == is_told
    assert ("praised_for" in [each.relation for each in public.neighbours(X).edges]) == is_told


def test_the_words_of_one_persons_comments_join_no_places(tmp_path):
    lists = []
    for other in "p01", "p02":
        project, _ = _project(tmp_path / other, [(user, n) for user in "abc" for n in (X, "p01", "p02")], [])
        said = [{"user": "a", "attraction": n, "comment": "Zebra marzipan"} for n in (X, other)]
        project.import_reviews(said, source="comments")
        lists.append(project.pinned({"auto": project.train()}).public().recommend(like=X, k=39))
    assert lists[0] == lists[1]


def test_the_server_gives_the_public_view_to_all_but_the_owner(twins, serving):
    few = re.compile(r"(one|two) travellers? liked|by (a|1|2) traveller", re.IGNORECASE)
    calls = [
        ("GET", f"/api/related?place={X}&k=100", None),
        ("GET", f"/api/recommendations?like={X}&k=100", None),
        ("POST", "/api/plan", {"start": "2027-05-04", "like": [X]}),
    ]
    with serving(Project(twins[0].path)) as server:
        for method, url, body in calls:
            owners, public = (each.request(method, url, json=body) for each in (server.owner, server.visitor))
            assert (owners.status_code, public.status_code) == (200, 200)
            assert (bool(few.search(owners.text)), bool(few.search(public.text))) == (True, False), url


def test_an_assistant_gets_the_public_view(twins):
    from sightgraph.web.live import LiveProject
    from sightgraph.web.tools import _Tools

    told = json.dumps(_Tools(LiveProject(Project(twins[0].path))).recommend(like=(X,), k=50))
    assert "liked both" not in told
    assert "by 2 travellers" not in told


def test_a_column_that_was_not_published_needs_the_token(project, serving):
    project.import_attractions([each | {"commission": "22%", "mood": "Dreamy"} for each in PLACES], publish="mood")
    paths = "attractions/p01", "recommendations?like=p01", "related?place=p01", "graph/neighbours?entity=p01"
    with serving(project) as server:
        seen = "".join(server.visitor.get(f"/api/{path}").raise_for_status().text for path in paths)
        for question in "What is the commission of Sight bx?", "Tell me about Sight bx":
            seen += str(server.visitor.post("/api/ask", json={"question": question}).json()["facts"])
        assert ("Dreamy" in seen, "22%" in seen, "commission" in seen) == (True, False, False)
        assert server.owner.get("/api/attractions/p01").json()["commission"] == "22%"
