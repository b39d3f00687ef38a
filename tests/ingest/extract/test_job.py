"""Storing extracted facts: they fill gaps, keep their sentences, and go with their texts."""

import json
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from sightgraph import NotFoundError, Project

SIGHTS = """id,name,city,district,dynasty,description
1,云岭寺,西安,,,云岭寺位于西安市长安区，始建于唐代。寺院紧邻青溪古塔。
2,青溪古塔,西安,雁塔区,宋,青溪古塔位于西安市长安区，始建于明代。
3,白石桥,西安,,唐,"""
COMMENTS = "user,attraction,rating,comment\nann,1,5,The views are wonderful.\nbob,2,4,No parking. It was not crowded."


def edges(project, *relations):
    return {tuple(each) for each in project.export("triples") if each.relation in relations}


def test_facts_fill_gaps_and_never_override(fill):
    project = fill(SIGHTS)
    assert project.extract().gained == {"district": 1, "dynasty": 1}
    temple, tower = project.show("1"), project.show("2")
    assert (temple.district, temple.sources["district"]) == ("长安区", "extracted from description")
    assert "始建于唐代" in temple.original["dynasty"]
    assert (tower.district, tower.dynasty) == ("雁塔区", ("宋",))
    assert edges(project, "near") == {("1", "near", "2")}
    assert len({tail for head, _, tail in edges(project, "dynasty") if head in "13"}) == 1
    assert all(each.sentence and 0 < each.confidence <= 1 for each in project.facts("云岭寺"))


def test_a_later_import_wins_over_a_fact(fill):
    project = fill(SIGHTS)
    project.extract()
    assert fill("id,name,dynasty\n1,云岭寺,隋").show("1").dynasty == ("隋",)


def test_removing_restores_the_graph_and_repeating_adds_nothing(fill, cli):
    project = fill(SIGHTS, COMMENTS)
    before = project.export("triples"), project.export("attractions"), project.stats()
    assert cli("extract").code == 0
    facts = json.loads(cli("facts", "--format", "json").out)
    project.extract()
    assert [each.to_dict() for each in project.facts()] == facts
    assert "ann" not in json.dumps(facts)
    with pytest.raises(NotFoundError, match="comment, description"):
        project.remove_facts("notes.txt")
    assert f"Removed {len(facts)} facts" in cli("extract", "--remove").err
    assert (project.export("triples"), project.export("attractions"), project.stats()) == before


def test_a_fact_goes_with_the_text_that_it_came_from(fill):
    project = fill(SIGHTS, COMMENTS)
    project.extract()
    assert edges(project, "praised_for") == {("1", "praised_for", "praised_for:views")}
    project.remove_source(2)
    assert not edges(project, "praised_for")
    with closing(sqlite3.connect(project.path / "sightgraph.sqlite")) as database:
        assert "wonderful" not in "".join(database.iterdump())
    assert fill("id,name,description\n1,云岭寺,一座寺院。").show("1").district is None


def test_a_text_file_is_an_origin_of_its_own(fill, write):
    project = fill(SIGHTS)
    project.extract(write("notes.txt", "白石桥位于西安市灞桥区。"))
    project.extract()
    assert project.show("3").sources["district"] == "extracted from notes.txt"
    project.remove_facts("notes.txt")
    assert (project.show("3").district, project.show("1").district) == (None, "长安区")


def test_one_voice_in_many_makes_no_fact(fill):
    comments = [f"u{at},1,5,The views are wonderful." for at in range(11)] + ["x,1,5,It was very crowded."]
    project = fill(SIGHTS, "\n".join(["user,attraction,rating,comment", *comments]))
    assert project.extract().facts["praised_for"] == 12
    assert edges(project, "praised_for") == {("1", "praised_for", "praised_for:views")}


def test_held_out_comments_leave_no_trace_in_the_training_graph(graph_of):
    def training_graph(name, held_out):
        project = Project(name)
        project.import_attractions([{"id": at, "name": f"Sight {at}"} for at in "123"])
        rows = [("ann", "1", held_out), ("ann", "2", "Great for kids."), ("bob", "3", "It was very crowded.")]
        project.import_reviews([dict(zip(("user", "attraction", "comment"), row, strict=True)) for row in rows])
        project.extract()
        whole = graph_of(project)
        return whole, whole.without(whole.log.attractions == 0)

    (whole, praised), (_, silent) = training_graph("a", "The views are wonderful."), training_graph("b", "We went.")
    assert len(whole.facts) == len(praised.facts) + 1 == 3
    assert (praised.entities, praised.relations) == (silent.entities, silent.relations)
    assert np.array_equal(praised.facts, silent.facts)
    # Validation holds out again, from what is left.
    assert praised.without(praised.log.attractions == 1).facts[:, 0].tolist() == [2]


def test_a_rewritten_comment_leaves_no_words_behind(fill, write):
    project = fill(SIGHTS)
    project.import_reviews(write("r.csv", COMMENTS))
    project.extract()
    project.import_reviews(write("r.csv", COMMENTS.replace("The views are wonderful.", "Fine.")))
    with closing(sqlite3.connect(project.path / "sightgraph.sqlite")) as database:
        assert "wonderful" not in "".join(database.iterdump())


def test_files_of_one_name_keep_their_own_facts(fill, write, tmp_path):
    project = fill(SIGHTS)
    for folder, text in ("a", "白石桥位于西安市灞桥区。"), ("b", "云岭寺始建于隋代。"):
        (tmp_path / folder).mkdir()
        project.extract(write(f"{folder}/notes.txt", text))
    assert {each.origin for each in project.facts()} == {"notes.txt", "b/notes.txt"}


def test_a_hidden_attraction_keeps_its_facts(fill):
    project = fill(SIGHTS)
    project.extract()
    project.hide("1")
    project.extract()
    project.hide("1", hidden=False)
    assert project.show("1").district == "长安区"


def test_a_review_without_a_user_is_one_voice_however_much_it_says(fill):
    comments = [f"1,Day {at}. The views are wonderful. It was very crowded. Great for kids." for at in range(7)]
    project = fill(SIGHTS, "\n".join(["attraction,comment", *comments, "1,The food was delicious."]))
    project.extract()
    assert ("1", "praised_for", "praised_for:food") in edges(project, "praised_for")


def test_a_user_who_is_erased_meanwhile_leaves_no_fact(fill):
    path = fill(SIGHTS, COMMENTS).path
    Project(path).extract()
    assert Project(path).export_user("ann").facts
    Project(path, progress=lambda task, *_: task == "Reading texts" and Project(path).erase_user("ann")).extract()
    assert Project(path).export_user("ann").facts == []
