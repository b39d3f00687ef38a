"""A field that takes one value is refused with two, where a parser would keep the last."""

import pytest


@pytest.mark.parametrize(
    ("call", "field"),
    [
        ("GET /api/recommendations?user=food-1&user=food-2", "user"),
        ("GET /api/recommendations?city=Beijing&city=Bangkok", "city"),
        ("GET /api/recommendations?category=Park&like=Wat+Pho&category=Temple", "category"),
        ("GET /api/related?place=Wat+Pho&place=Wat+Arun", "place"),
        ("GET /api/search?q=wat&k=1&k=2", "k"),
        ("GET /api/graph/paths?start=a&start=b&end=c", "start"),
        ("DELETE /api/reviews?user=food-1&user=food-2&attraction=Wat+Pho", "user"),
    ],
)
def test_a_repeated_parameter_is_refused_by_name(server, call, field):
    reply = server.owner.request(*call.split())
    assert (reply.status_code, reply.json()["field"]) == (422, field)
    assert reply.json()["error"] == f"{field} is given 2 times, and takes one value."


@pytest.mark.parametrize(
    ("path", "body", "field"),
    [
        ("/api/reviews", '{"user": "a", "user": "b", "attraction": "Wat Pho"}', "user"),
        ("/api/plan", '{"start": "2027-05-04", "like": ["Wat Pho"], "like": []}', "like"),
        ("/api/plan", '{"start": "2027-05-04", "days": 2, "pins": {"Wat Pho": 1, "Wat Pho": 2}}', "Wat Pho"),
    ],
)
def test_a_repeated_key_is_refused_by_name(server, path, body, field):
    reply = server.owner.post(path, content=body, headers={"Content-Type": "application/json"})
    assert (reply.status_code, reply.json()["field"]) == (422, field)


def test_an_upload_of_two_files_is_refused(server):
    files = [("file", (name, b"name\nA")) for name in ("a.csv", "b.csv")]
    reply = server.owner.post("/api/imports", files=files, data={"kind": "attractions"})
    assert (reply.status_code, reply.json()["field"]) == (422, "file")


def test_lists_are_still_given_by_repeating(server):
    assert len(server.visitor.get("/api/attractions?id=Wat+Pho&id=Wat+Arun").json()) == 2
    form = {"kind": "attractions", "column": ["name=A", "city=B"]}
    reply = server.owner.post("/api/imports/preview", files={"file": ("a.csv", b"A,B\nMill,York")}, data=form)
    assert reply.json()["mapping"] == {"name": "A", "city": "B"}
