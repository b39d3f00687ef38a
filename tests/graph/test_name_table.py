from hypothesis import given
from hypothesis import strategies as st

from sightgraph.graph.name_table import NameTable
from sightgraph.graph.places import Places
from sightgraph.graph.resolver import loosely_named


@given(st.lists(st.tuples(st.text("ab塔\n", max_size=3), st.integers(0, 5))), st.text("ab塔", max_size=3))
def test_a_table_finds_what_a_pass_over_the_pairs_does(pairs, key):
    table = NameTable.of([name for name, _ in pairs], [owner for _, owner in pairs])
    assert table.get(key) == tuple(dict.fromkeys(owner for name, owner in pairs if name == key))


def test_the_nearest_keys_are_those_with_fewest_typos():
    table = NameTable.of(["belltower", "belltowers", "drumtower", "belltower"], [0, 1, 2, 3])
    assert table.nearest("beltower", 2) == (0, 3)
    assert table.nearest("xrumtower", 1) == (2,)
    assert table.nearest("pagoda", 2) == ()


def test_places_take_any_sequences_and_ids_in_any_order():
    places = Places(("z", "a"), (("Old Town",), ("钟楼", "Bell Tower")), ("Lijiang", None), {"old": 0}, range(2))
    assert [places.find(each) for each in ("a", "old", "bell  TOWER", "Old Town (Lijiang)", "鐘樓")] == [1, 0, 1, 0, 1]
    assert places.search("bell", 1)[0][:2] == ("a", "Bell Tower")


def test_a_few_thai_words_are_no_typo_of_a_piece_of_a_long_name(fill, graph_of):
    graph = graph_of(fill("name\nพิพิธภัณฑ์ซากดึกดำบรรพ์ธรณีวิทยา จังหวัดลำปาง\nวัดพระธาตุลำปางหลวง\n"))
    assert loosely_named(graph, "วัดในลำปาง") == ()
    assert [graph.labels[each] for each in loosely_named(graph, "วัดพระทาตุลำปางหลวง")] == [["วัดพระธาตุลำปางหลวง"]]
