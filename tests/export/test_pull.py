import json
from pathlib import Path

import pytest

from sightgraph import ConfigError, InputError, Project

MAPPING = Path(__file__).parents[2] / "examples/neo4j/mapping.toml"
OBVIOUS = """
CREATE (a:Sight {id: 1, name: 'Terracotta Army', spot: point({latitude: 34.38, longitude: 109.27}), v: $vector}),
  (b:Sight {id: 5, name: 'Huaqing Palace', price: '120 CNY', City: 'Sian'}),
  (d:District {name: 'Lintong'}), (u:User {name: 'mei'}),
  (a)-[:IN]->(d), (d)-[:CONTAINS]->(b), (d)-[:IN]->(:City {name: "Xi'an"})-[:IN]->(:Province {name: 'Shaanxi'}),
  (a)-[:BUILT_IN]->(:朝代 {名称: 'Qin'}), (a)-[:GRADED]->(:Grade {level: 5}), (a)-[:NEAR]->(b),
  (:Emperor {name: 'Xuanzong', born: 685})-[:LIVED_AT]->(b), (u)-[:FOLLOWS]->(:User {name: 'li'}),
  (u)-[:RATED {stars: 4, date: date('2024-05-01')}]->(a), (:Film {name: 'Alien'})-[:BY]->(:Director {name: 'Scott'})
"""
OWN = """
CREATE (a:Monument {code: 'm1', label: 'Pantheon'}), (b:Church {code: 'm2', label: 'San Clemente'}),
  (t:Comune {name: 'Rome'}), (a)-[:SITS_IN]->(t), (b)-[:SITS_IN]->(t), (a)-[:IS_A]->(:Tag {name: 'Temple'}),
  (p:Member {login: 'ada', name: 'Ada'})-[:SCORED {points: 5}]->(a), (p)-[:BOOKMARKED]->(b)
"""


def records(project):
    attractions = [each.to_dict() | {"sources": None} for each in project.export("attractions")]
    return attractions, sorted(project.export("reviews"), key=str), sorted(project.export("triples"))


@pytest.fixture
def copy(tmp_path):
    return Project(tmp_path / "copy")


@pytest.mark.parametrize("data", ["small", "awkward", "sample"])
def test_what_push_wrote_pulls_back_with_no_mapping(data, request, cypher, copy):
    project = request.getfixturevalue(data)
    project.push_neo4j()
    cypher("MATCH (a:Attraction) SET a.rank = 1 CREATE (a)-[:NEAR]->(:Hotel {name: 'Ritz'})")
    copy.pull_neo4j()
    assert records(copy) == records(project)
    assert {report.outcome for report in copy.pull_neo4j()} == {"unchanged"}


def test_a_review_without_a_user_comes_back_without_one(small, cypher, copy):
    small.import_reviews([{"attraction": "3", "rating": 2, "comment": "Hard to find"}])
    small.push_neo4j()
    copy.pull_neo4j()
    assert records(copy) == records(small)


def test_a_second_pull_replaces_the_first(small, cypher, copy):
    small.push_neo4j()
    assert [(report.kind, report.rows) for report in copy.pull_neo4j()][1:] == [("reviews", 3), ("triples", 3)]
    for source in small.sources():
        small.remove_source(source.id)
    small.import_attractions([{"id": "2", "name": "Bell Tower", "city": "Xi'an"}])
    small.push_neo4j()
    copy.pull_neo4j()
    assert records(copy) == records(small)


def test_the_columns_of_a_mirror_that_names_none_as_published_stay_private(small, cypher, copy):
    small.push_neo4j()
    cypher("MATCH (m:SightgraphMirror) REMOVE m.published")
    copy.pull_neo4j()
    assert copy.show("1").extra == {"badge": "5A"}
    assert "5A" not in str(copy.export("triples"))


def test_obvious_labels_need_no_mapping(project, cypher, cli):
    cypher(OBVIOUS, vector=[0.5] * 20)
    outcome = cli("neo4j", "pull", "--format", "json")
    assert [(each["kind"], each["rows"]) for each in json.loads(outcome.out)] == [
        *(("attractions", 2), ("reviews", 1), ("triples", 3))
    ]
    army, palace = project.show("1"), project.show("5")
    assert (army.district, army.city, army.province, army.dynasty) == ("Lintong", "Xi'an", "Shaanxi", ("Qin",))
    assert (army.latitude, army.longitude, army.extra, palace.price, palace.city) == (34.38, 109.27, {}, 120, "Xi'an")
    assert [each[:4] for each in project.export("reviews")] == [("mei", "1", 4, "2024-05-01T00:00:00")]
    assert set(project.export("triples")) >= {
        ("1", "graded", "Grade:5"),
        ("1", "near", "5"),
        ("Xuanzong", "lived_at", "5"),
    }


def test_the_example_mapping_reads_a_graph_of_other_names(project, cypher, cli):
    cypher(OWN)
    refused = cli("neo4j", "pull")
    assert (refused.code, "--attractions LABEL" in refused.err) == (2, True)
    assert "Labels: Church (1), Comune (1)" in refused.err
    assert "types: SITS_IN (2), BOOKMARKED (1)" in refused.err
    assert cli("neo4j", "pull", "--mapping", MAPPING).code == 0
    assert [(each.id, each.name, each.city, each.category) for each in project.export("attractions")] == [
        *(("m1", "Pantheon", "Rome", ("Temple",)), ("m2", "San Clemente", "Rome", ()))
    ]
    assert [each[:3] for each in project.export("reviews")] == [("ada", "m1", 5)]
    assert cli("neo4j", "pull", "--mapping", MAPPING, "--reviews", "SCORED", "--reviews", "BOOKMARKED").code == 0
    assert project.stats()["reviews"] == 2


def test_namesakes_without_ids_keep_their_own_reviews(project, cypher):
    cypher("""
        UNWIND [['York', 5], ['Bath', 1]] AS row
        CREATE (:User {name: 'Sam'})-[:RATED {rating: row[1]}]->(:Place {name: 'Old Town', city: row[0]})
    """)
    project.pull_neo4j()
    ratings = {project.show(each.attraction).city: each.rating for each in project.export("reviews")}
    assert (ratings, project.stats()["users"]) == ({"York": 5, "Bath": 1}, 2)


def test_a_bad_review_is_reported_like_any_bad_row(project, cypher, caplog):
    cypher("CREATE (:User {id: 1})-[:RATED {rating: 9}]->(:Sight {name: 'Pantheon'})")
    with pytest.raises(InputError, match="rating_scale"):
        project.pull_neo4j()
    assert "its attractions are imported" in caplog.text
    project.pull_neo4j(rating_scale="1-9")
    assert project.export("reviews")[0].rating == 5


def test_labels_are_asked_for_only_where_there_are_some(small, cypher, copy):
    with pytest.raises(ConfigError, match="nothing to pull"):
        copy.pull_neo4j()
    small.push_neo4j(name="one")
    small.push_neo4j(name="two")
    with pytest.raises(ConfigError, match=r"several mirrors\. Name one with .*Mirrors: one, two\.$"):
        copy.pull_neo4j()


def test_several_graphs_need_a_choice(small, cypher, copy):
    small.push_neo4j()
    cypher("CREATE (:Attraction {id: 'mine', name: 'Mine'})")
    with pytest.raises(ConfigError, match=r"Mirrors: sightgraph-data\. Labels: Attraction \(1\)\."):
        copy.pull_neo4j()
    copy.pull_neo4j(attractions="Attraction")
    assert [each.id for each in copy.export("attractions")] == ["mine"]
    copy.pull_neo4j(name="sightgraph-data", id_prefix="x")
    assert [each.id for each in copy.export("attractions")] == ["mine", "x1", "x2", "x3"]
    assert ("x1", "built by", "Xuanzang") in copy.export("triples")


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"attractions": "Monument`) DETACH DELETE n //"}, "No node has the label"),
        ({"attractions": "Monument", "reviews": "SCORED"}, "users=LABEL"),
        ({"attractions": "Monument", "users": "Member", "reviews": "RATED"}, "No relationship has the type"),
        ({"attractions": "Monument", "columns": {"id": "key"}}, "They have: code, label"),
        ({"attractions": [["Monument"]]}, "a list of texts"),
        ({"name": "paris"}, "no mirror named"),
        ({"name": "paris", "attractions": "Monument"}, "not both"),
    ],
)
def test_a_wrong_mapping_says_what_there_is(options, advice, project, cypher):
    cypher(OWN)
    with pytest.raises(ConfigError, match=advice):
        project.pull_neo4j(**options)
    assert not project.path.exists()


def test_a_faulty_mapping_file_is_explained(project, write, closed_port):
    uri = f"bolt://127.0.0.1:{closed_port}"
    with pytest.raises(ConfigError, match="no setting 'sights'"):
        project.pull_neo4j(uri, mapping=write("a.toml", 'sights = "Monument"'))
    with pytest.raises(InputError, match="not TOML"):
        project.pull_neo4j(uri, mapping=write("b.toml", "attractions: Monument"))


def test_only_plain_types_put_an_attraction_in_a_city_or_count_as_visits(project, cypher, cli):
    cypher("""
        CREATE (a:Sight {id: 'a', name: 'Louvre'}), (b:Sight {id: 'b', name: 'Orsay'}), (u:User {name: 'mei'}),
          (p:City {name: 'Paris'}), (v:City {name: 'Versailles'}), (a)-[:LOCATED_IN]->(p), (a)-[:NEAR]->(v),
          (b)-[:NEAR]->(p), (p)-[:TRADES_WITH]->(:Country {name: 'Italy'}),
          (u)-[:VISITED]->(a), (u)-[:DISLIKES]->(b), (u)-[:WANTS_TO_VISIT]->(b)
    """)
    told = cli("neo4j", "pull").err
    assert [(each.city, each.country) for each in project.export("attractions")] == [("Paris", None), (None, None)]
    assert {("a", "near", "city:Versailles"), ("b", "near", "city:Paris")} <= set(project.export("triples"))
    assert [each.attraction for each in project.export("reviews")] == ["a"]
    assert "LOCATED_IN (1). Kept as triples: NEAR (2). To choose the types, pass --column city=TYPE" in told
    assert "VISITED (1). Left out: DISLIKES (1), WANTS_TO_VISIT (1). To choose the types, pass --reviews" in told
    project.pull_neo4j(columns={"city": "NEAR"}, reviews="WANTS_TO_VISIT")
    assert [each.city for each in project.export("attractions")] == ["Versailles", "Paris"]
    assert [each.attraction for each in project.export("reviews")] == ["b"]


def test_a_fused_attraction_pulls_back_whole(small, cypher, copy):
    row = {"id": "w", "name": "Bell Tower", "city": "Xi'an", "wikidata": "Q123", "fame": 12}
    small.import_attractions([row], source="open", licence="CC0", attribution="Wikidata")
    small.import_reviews([{"user": "li", "attraction": "w", "rating": 3}], source="more")
    small.push_neo4j()
    copy.pull_neo4j()
    tower = copy.show("w")
    assert (tower.id, tower.other_ids, tower.wikidata, tower.fame, len(tower.credits)) == ("2", ("w",), "Q123", 12, 1)
    assert records(copy) == records(small)
