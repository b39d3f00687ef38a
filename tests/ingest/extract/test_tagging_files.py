import json

import pytest

from sightgraph.core.errors import InputError
from sightgraph.ingest.extract.tagging_files import read_corpus

TEXT = "去大雁塔和秦"
CLUENER = {"text": TEXT, "label": {"scene": {"大雁塔": [[1, 3]]}, "time": {"秦": [[5, 5]]}}}
SPANS = {"text": TEXT, "spans": [{"start": 1, "end": 4, "label": "scene"}, {"start": 5, "end": 6, "label": "time"}]}


def columns(tags, gap=" ", end="\n"):
    return "".join(f"{token}{gap}{tag}{end}" for token, tag in zip(TEXT, tags.split(), strict=True)) + end


@pytest.mark.parametrize(
    "content",
    [
        columns("O B-scene I-scene I-scene O B-time") * 2,
        columns("O B-scene M-scene E-scene O S-time", "\t", "\r\n") * 2,
        (columns("O B-scene I-scene L-scene O U-time") * 2).strip().encode("utf-8-sig"),
        (columns("O I-scene I-scene I-scene O I-time") * 2).encode("utf-16"),
        json.dumps(CLUENER, indent=2, ensure_ascii=False) * 2,
        f"{json.dumps(CLUENER)}\n{json.dumps(SPANS)}\n",
        json.dumps([SPANS, {"text": TEXT, "label": [[5, 6, "time"], [1, 4, "scene"]]}], indent=1),
    ],
    ids=["BIO", "BMES", "BILOU", "IOB1", "CLUENER", "lines", "list"],
)
def test_every_format_gives_the_same_corpus(write, content):
    corpus = read_corpus(write("data", content))
    assert corpus.unit == "character"
    assert corpus.examples == [(TEXT, [(1, 4, "scene", 1), (5, 6, "time", 1)])] * 2


def test_words_are_read_from_conll_with_its_oddities(write):
    content = "# made up\n-DOCSTART- -X- O\n\n[ SYM O\nNew NNP B-LOC\nYork NNP I-LOC\n\t\n#\tO\nBath\tB-LOC\nEly\tB-LOC"
    corpus = read_corpus(write("data", content))
    assert corpus.unit == "word"
    assert [[text[a:b] for a, b, *_ in spans] for text, spans in corpus.examples] == [["New York"], ["Bath", "Ely"]]


def test_segmented_chinese_is_learnt_by_the_character_and_english_spans_by_the_word(write):
    assert read_corpus(write("a", "我们 O\n参观 O\n大雁塔 B-LOC\n")).unit == "character"
    corpus = read_corpus(write("b", '{"text": "See York now", "entities": [[3, 9, "LOC"]]}'))
    assert (corpus.unit, corpus.examples[0].spans) == ("word", [(4, 8, "LOC", 1)])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no sentences"),
        ("[]", "no sentences"),
        ("a O\n", "labels no names"),
        ("a O\nb\n", "line 2 has only one column"),
        ("a O\n\nb X-LOC\n", "line 3 ends in 'X-LOC'"),
        ('{"text": "a"}\n{"text": ', "line 2 is not valid JSON"),
        ('{"text": "a"}\n\n{"label": {}}', 'line 3 has no "text"'),
        ('{"text": "ab", "spans": [[1, 3, "X"]]}', "line 1 has a span from 1 to 3"),
        ('{"text": "ab", "spans": [["0", 1, "X"]]}', "without a whole start"),
        ('{"text": "abc", "label": {"X": {"c": [[0, 0]]}}}', "puts 'c' at 0 to 0"),
        ('{"text": "abc", "label": {"X": {"c": [2, 2]}}}', r"no \[first, last\]"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(write, content, message):
    with pytest.raises(InputError, match=f"bad.txt: .*{message}"):
        read_corpus(write("bad.txt", content))
