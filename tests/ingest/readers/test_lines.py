"""Graph files as spreadsheets, R and Gephi write them."""

import pytest

from sightgraph import InputError
from sightgraph.embed.job.inputs import index_edges
from sightgraph.ingest.readers.lines import read_lines


@pytest.mark.parametrize(
    ("content", "cells", "are_edges"),
    [
        ("weight,target,source\n2,b,a\n", ["a", "b", "2"], True),
        ("Source,Target,Type,Id,Weight\na,b,Undirected,0,2\n", ["a", "b", "2"], True),
        ("source,target\na,b,2\n", ["a", "b", "2"], True),
        ("source,target,relation\na,b,r\n", ["a", "r", "b"], False),
        ("source,type,target\na,r,b\n", ["a", "r", "b"], False),
        ("tail,note,head,relation\nb,,a,r\n", ["a", "r", "b"], False),
        ('"head"\t"relation"\t"tail"\n"a"\t"r"\t"b c"\n', ["a", "r", "b c"], False),
        ('a\tr\t"b"@en\n', ["a", "r", '"b"@en'], False),
    ],
)
def test_a_header_picks_the_columns(write, content, cells, are_edges):
    lines, found = read_lines(write("graph.txt", content))
    assert ([each for _, each in lines], found) == ([cells], are_edges)


def weights(path):
    return index_edges(path, read_lines(path)[0])[1].weights.tolist()


@pytest.mark.parametrize(
    ("first", "second", "values"),
    [
        ("1,000", "2.5", [1000, 2.5]),
        ("1.000", "2,5", [1000, 2.5]),
        ("1,250", "0,125", [1.25, 0.125]),
        ("1.250", "2", [1.25, 2]),
    ],
)
def test_the_other_weights_settle_a_separator(write, first, second, values):
    assert weights(write("edges.txt", f"a\tb\t{first}\nb\tc\t{second}\n")) == values


def test_a_weight_that_nothing_settles_is_refused(write):
    with pytest.raises(InputError, match="row 1: the weight '1,000' may be a decimal or thousands"):
        weights(write("edges.txt", "a\tb\t1,000\nb\tc\t2\n"))
