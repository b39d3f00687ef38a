"""Columns that are no field belong to the owner until they are published."""

import json

import pytest

from sightgraph import ConfigError

CATALOGUE = """id,name,city,category,commission_rate,supplier_phone,mood,city_id,city_zh,updated_at
1,Rose Garden,Ys,Garden,22%,+44 20 7946 0001,Dreamy,77,伊斯,2026-01-01
2,Kart Track,Ys,Sport,22%,+44 20 7946 0002,Dreamy,77,伊斯,2026-01-01
3,Herb Garden,Ys,Garden,5%,+44 20 7946 0003,Brisk,77,伊斯,2026-02-01
4,Abbey,Ys,Church,5%,+44 20 7946 0004,Brisk,77,伊斯,2026-02-01
"""
SECRETS = "commission", "22%", "supplier", "7946", "mood", "Dreamy", "city_id", "updated_at", "2026-01-01"


def said(project):
    """All that the graph, reasons and answers hold."""
    lines = [*project.recommend(like="1"), *project.related("1")]
    answers = [
        project.ask(each) for each in ("What is the commission_rate of Abbey?", "What is the mood of Kart Track?")
    ]
    return repr([project.export("triples"), lines, [(each.facts, each.value) for each in answers]])


def test_other_columns_reach_only_the_owner(project, write):
    project.import_attractions(write("a.csv", CATALOGUE))
    assert [each for each in SECRETS if each in said(project)] == []
    assert project.recommend(like="1")[0].name == "Herb Garden"
    assert project.show("1").extra["commission_rate"] == project.export("attractions")[0].extra["commission_rate"]
    assert [each.tail for each in project.export("triples") if each.head == "city:Ys"] == ["伊斯"]


def test_the_import_names_the_columns_that_are_worth_publishing(cli, write):
    assert "might be worth publishing: 'mood'. " in cli("import", "attractions", write("a.csv", CATALOGUE)).err


@pytest.mark.parametrize("arguments", [("publish", "MOOD"), ("import", "attractions", "a.csv", "--publish", "mood")])
def test_a_column_is_published_and_taken_back(project, write, cli, arguments):
    project.import_attractions(write("a.csv", CATALOGUE))
    assert cli(*arguments).code == 0
    project.import_attractions(write("a.csv", CATALOGUE.replace("Abbey,Ys,Church", "Abbey,Ys,Ruin")))
    assert [each for each in SECRETS if each in said(project)] == ["mood", "Dreamy"]
    listed = json.loads(cli("publish", "mood", "--undo", "--format", "json").out)
    assert ([each["column"] for each in listed if each["public"]], len(listed)) == (["city_zh"], 6)
    assert "Dreamy" not in said(project)


def test_publishing_all_of_one_source_opens_no_column_of_another(project, write):
    project.import_attractions(write("a.csv", CATALOGUE))
    path = write("b.csv", "id,name,mood\n8,Pond,Calm\n9,Mill,Calm")
    project.import_attractions(path)
    project.import_attractions(path, publish_all=True)
    assert {each.tail for each in project.export("triples") if each.relation == "mood"} == {"mood:Calm"}


def test_a_heading_that_no_column_has_is_refused(project, write):
    with pytest.raises(ConfigError, match=r"no column 'moods' to publish. The nearest are: mood"):
        project.import_attractions(write("a.csv", CATALOGUE), publish="moods")
    project.import_attractions("a.csv")
    with pytest.raises(ConfigError, match="no column 'city'"):
        project.publish("city")


@pytest.mark.parametrize("form", ["graphml", "turtle", "jsonld", "geojson", "pykeen"])
def test_an_export_of_the_graph_has_only_what_is_published(project, write, tmp_path, form):
    project.import_attractions(write("a.csv", CATALOGUE), publish="mood")
    with (tmp_path / "out").open("w+", encoding="utf-8") as out:
        project.export_as(form, out)
        out.seek(0)
        text = out.read()
    assert [each for each in SECRETS if each in text] == ["mood", "Dreamy"]


def test_no_contact_or_link_of_the_owners_is_guessed_to_be_a_field(project, write):
    rows = [f"{name},+33 6 11 22 33 4{at},https://cms{at}.example/edit?key=1" for at, name in enumerate("ABC")]
    project.import_attractions(write("a.csv", "\n".join(["name,Guide WhatsApp,L1", *rows])))
    assert (project.show("A").phone, project.show("A").website) == (None, None)
