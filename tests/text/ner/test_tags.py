import pytest

from sightgraph.text.ner.corpus import Corpus, Example
from sightgraph.text.ner.scores import entity_scores, tag_scores
from sightgraph.text.ner.sequence import rows_of
from sightgraph.text.ner.tagger import Span
from sightgraph.text.ner.tags import runs, to_tags, whole_runs
from sightgraph.text.ner.units import bounds
from sightgraph.text.ner.windows import batches, windows


def test_the_longer_of_two_nested_spans_is_tagged_and_a_part_takes_its_word():
    spans = [Span(0, 4, "LOC"), Span(0, 16, "ORG"), Span(20, 23, "LOC")]
    assert to_tags(bounds("York Art Gallery in Yorkshire", "word"), spans) == ["B-ORG", "I-ORG", "E-ORG", "O", "S-LOC"]


def test_a_file_may_leave_names_open_but_a_tagger_may_not():
    tags = ["I-A", "I-A", "B-A", "E-A", "S-A", "O", "B-A", "E-B"]
    assert list(runs(tags)) == [(0, 2, "A"), (2, 4, "A"), (4, 5, "A"), (6, 7, "A"), (7, 8, "B")]
    assert list(whole_runs(tags)) == [(2, 4, "A"), (4, 5, "A")]


def test_an_entity_counts_only_with_its_bounds_and_label():
    gold = [[Span(0, 2, "LOC"), Span(3, 6, "ORG")], [Span(0, 2, "LOC")], []]
    found = [[Span(0, 2, "LOC", 0.5), Span(3, 5, "ORG")], [Span(0, 2, "PER")], [Span(0, 2, "LOC")]]
    scores = entity_scores(gold, found)
    assert [scores[name] for name in ("precision", "recall", "f1")] == pytest.approx([1 / 4, 1 / 3, 2 / 7], abs=1e-6)
    assert scores["by_type"]["LOC"] == {"precision": 0.5, "recall": 0.5, "f1": 0.5, "support": 2}
    assert scores["by_type"]["PER"] == {"precision": 0, "recall": 0, "f1": 0, "support": 0}


def test_tags_are_scored_in_either_scheme():
    corpus, found = Corpus([Example("去大雁塔", [Span(1, 4, "LOC")])], "character"), [[Span(1, 3, "LOC")]]
    recalls = {tag: row["recall"] for tag, row in tag_scores(corpus, found).items()}
    assert recalls == {"O": 1, "B-LOC": 1, "I-LOC": 0, "E-LOC": 0}
    assert tag_scores(corpus, found, bio=True)["I-LOC"]["recall"] == 0.5


@pytest.mark.parametrize("length", [1, 16, 17, 100])
def test_each_unit_belongs_to_one_window(length):
    found = list(windows([0, length, length + 3], 16))
    assert [unit for window in found for unit in window.own] == list(range(length + 3))
    assert all(start <= own.start and own.stop <= stop <= start + 16 for start, stop, own in found)


def test_training_cuts_a_long_text_between_names():
    example = Example("一。" + "大雁塔" * 100, [Span(at, at + 3, "LOC") for at in range(2, 302, 3)])
    assert [len(row.units) for row in rows_of(Corpus([example], "character"))] == [2, 258, 42]


def test_batches_keep_to_their_budget():
    assert batches([5, 1, 20, 2, 5], 10) == [[1, 3], [0, 4], [2]]
