import tracemalloc
from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sightgraph.graph.links import Links

ATTRACTIONS, ENTITIES, HIDDEN = 4, 7, 6
ENDS = st.integers(0, ENTITIES - 1)


@given(st.sets(st.tuples(ENDS, st.integers(0, 1), ENDS), max_size=25))
def test_links_are_the_paths_that_brute_force_finds(facts):
    facts = sorted(facts)
    links = Links.find(np.array(facts, int).reshape(-1, 3), ATTRACTIONS, np.arange(ENTITIES) == HIDDEN)
    usable = [fact for fact in facts if fact[0] != fact[2] and HIDDEN not in fact[::2]]
    for start, end in combinations(range(ATTRACTIONS), 2):
        expected = {(fact,) for fact in usable if {*fact[::2]} == {start, end}}
        expected |= {(a, b) for a in usable for b in usable if (a[0], b[0]) == (start, end) and a[1:] == b[1:]}
        expected |= {(a, b) for a in usable for b in usable if (a[2], b[2]) == (start, end) and a[:2] == b[:2]}
        assert {
            tuple(facts[each] for each in path) for _, path in links.shared(links.of(start), links.of(end))
        } == expected


def test_a_path_through_a_hub_costs_no_more_than_any_other():
    count = 20_000
    facts = np.column_stack([np.arange(count), np.zeros(count, int), np.full(count, count)])
    links = Links.find(facts, count, np.zeros(count + 1, bool))
    tracemalloc.start()
    found = links.shared(links.of(5), links.of(count - 1))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found == [(0, (5, count - 1))]
    assert peak < count
