"""Whatever is changed, and in whatever order, an updated graph equals one that is built from the whole store."""

import csv
import random
from contextlib import suppress
from pathlib import Path

import pytest

from sightgraph import Project, SightgraphError
from sightgraph.core.events import EVENTS
from sightgraph.ingest.graph_build import builder, records
from sightgraph.ingest.graph_build.loader import GraphLoader
from sightgraph.store.cache import differences
from sightgraph.store.database import open_store

NAMES = [f"{first} {kind}" for first in ("Heron", "Willow", "Amber", "Quartz") for kind in ("Temple", "Park", "Museum")]
USERS = ["ann", "bo", "cy", "di", "ed", None]


class Changer:
    """Each public method makes one random change of its kind."""

    def __init__(self, project, seed):
        self._project, self._random = project, random.Random(seed)
        self._pick = self._random.choice

    def catalogue(self):
        prefix = self._pick("abc")
        rows = [self._row(f"{prefix}{at}", NAMES[at]) for at in self._random.sample(range(12), self._pick([3, 8, 12]))]
        options = self._pick([{}, {}, {"publish_all": True}])
        self._project.import_attractions(self._file(prefix, rows), mode="replace", **options)

    def reviews(self):
        rows = [self._review() for _ in range(self._pick([2, 15]))]
        self._project.import_reviews(self._file(self._pick(["r1", "r2"]), rows), mode=self._pick(["replace", "append"]))

    def triples(self):
        rows = [
            (self._place(), "built_by", self._pick(["Ada", "Bea"])),
            (self._place(), "also_called", self._pick(["The Jewel", "Old Stones"])),
            (f"user:{self._pick(USERS[:-1])}", "visited", self._place()),
            (self._place(), "twin_of", self._place()),
        ]
        rows = [dict(zip(("head", "relation", "tail"), row, strict=True)) for row in self._random.sample(rows, 3)]
        self._project.import_triples(self._file("triples", rows), mode="replace")

    def source(self):
        source = self._pick(self._project.sources())
        (self._project.restore_source if source.retired else self._project.remove_source)(source.id)

    def edit(self):
        field = self._pick(
            ["price", "price", "rating", "review_count", "city", "category", "description", "opening_hours", "name"]
        )
        self._project.edit_attraction(self._place(), **{field: self._row("", self._pick(NAMES))[field]})

    def add(self):
        self._project.add_attraction(**self._row(f"{self._pick('0bz')}{self._random.random()}", self._pick(NAMES), {}))

    def hide(self):
        if (hidden := self._project.hidden()) and self._random.random() < 0.5:
            self._project.hide(self._pick(hidden).id, hidden=False)
        else:
            self._project.hide(self._place())

    def merge(self):
        self._project.merge(self._place(), self._place())

    def split(self):
        self._project.split(self._place())

    def review(self):
        self._project.add_review(self._pick(USERS[:-1]), self._place(), self._pick([None, 1, 5]), comment=self._text())

    def events(self):
        self._project.import_events(self._file("events", self._events()), mode=self._pick(["replace", "append"]))

    def live_events(self):
        self._project.add_events(self._events())

    def _events(self):
        return [
            {"user": self._pick([*USERS[:-1], "fay"]), "attraction": self._place(), "event": self._pick(EVENTS)}
            | {"time": self._pick([None, "2024-01-01", "2024-01-02"])}
            for _ in range(self._pick([1, 6]))
        ]

    def delete(self):
        review = self._pick(self._project.export("reviews") or [None])
        if review and review.user:
            self._project.delete_review(review.user, review.attraction)

    def erase(self):
        self._project.erase_user(self._pick(USERS[:-1]))

    def extract(self):
        self._project.extract()

    def _place(self):
        return self._pick([each.id for each in self._project.export("attractions")] or ["none"])

    def _text(self):
        about_another = [f"It is {where} {self._pick(NAMES)}." for where in ("next to", "inside")]
        return self._pick(["The views are stunning.", "Very quiet.", "Also known as Kite Hill.", *about_another])

    def _row(self, attraction_id, name, own=None):
        return {
            "id": attraction_id,
            "name": name,
            "city": self._pick(["Avon", "Avon", None] if len(name) % 2 else ["Brook", "brook", None]),
            "province": self._pick(["North", "North", "North", "South"]),
            "latitude": 50 + NAMES.index(name) / 2_000,
            "review_count": self._pick([None, 2, 50_000]),
            "longitude": 2,
            "category": self._pick(["temple", "park|garden", "Curiosity"]),
            "price": self._pick([0, 5, 8, 500]),
            "rating": self._pick([3, 4.5]),
            "opening_hours": self._pick(["24/7", "Mo-Fr 09:00-17:00"]),
            "description": self._text(),
            **({"guide": self._pick(["yes", "no", "rare"])} if own is None else own),
        }

    def _review(self):
        time = f"2024-01-0{self._pick('123')}"
        return {"user": self._pick(USERS), "attraction": self._place(), "time": time, "comment": self._text()}

    def _file(self, name, rows):
        with (path := Path(f"{name}.csv")).open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        return path


KINDS = [name for name in vars(Changer) if not name.startswith("_")]


@pytest.mark.parametrize("seed", range(6))
def test_an_updated_graph_equals_a_rebuilt_one(project, seed):
    changer, choices, loader, made = Changer(project, seed), random.Random(seed), GraphLoader(project.path), []
    for kind in ["catalogue", "catalogue", "reviews", "extract", *choices.choices(KINDS, k=60)]:
        with suppress(SightgraphError):
            getattr(changer, kind)()
            made.append(kind)
        if choices.random() < 0.7:
            with open_store(project.path) as store:
                assert list(differences(loader.current().snapshot, builder.built(store))) == [], made
    assert len(made) > 40


def test_a_small_change_reads_only_what_it_touches(sample_copy, monkeypatch):
    read, completion = [], records.Completion
    sample_copy.stats()
    monkeypatch.setattr(records, "Completion", lambda *each: read.append(each[1]) or completion(*each))
    sample_copy.import_attractions([{"id": "new", "name": "Glass Bridge", "city": "Avon"}])
    sample_copy.edit_attraction("new", price=12)
    sample_copy.add_review("ann", "new")
    assert Project(sample_copy.path).stats() == sample_copy.stats()
    assert {each for mains in read for each in mains} == {"new"}


def test_what_an_edit_leaves_alone_is_shared_with_the_earlier_graph(sample_copy):
    loader = GraphLoader(sample_copy.path)
    before = loader.load()[1]
    place = sample_copy.show("大雁塔")
    sample_copy.edit_attraction(place.id, price=place.price + 1)
    after = loader.load()[1]
    assert after.prices[after.places.find(place.id)] == place.price + 1
    assert (after.labels is before.labels, after.log is before.log, after.facts is before.facts) == (True,) * 3


def test_the_cache_of_a_copy_that_went_another_way_is_not_updated(sample_copy, tmp_path):
    sample_copy.backup("backup.zip")
    (other := Project("other")).restore("backup.zip")
    for project, name in (sample_copy, "Ours"), (other, "Theirs"):
        project.add_attraction(name=name)
    other.stats()
    sample_copy.add_attraction(name="Later")
    (other.path / "graph-cache.npz").replace(sample_copy.path / "graph-cache.npz")
    names = {each.name for each in Project(sample_copy.path).export("attractions")}
    graph = GraphLoader(sample_copy.path).load()[1]
    assert {graph.labels[at][0] for at in range(graph.attraction_count)} == names
