import json
from itertools import product

import pytest

from sightgraph.core import extras
from sightgraph.ingest.extract.distant_supervision import Labeller
from sightgraph.store.arrays import read_arrays, write_arrays

LINES = "We\tO\nsaw\tO\n{}\tB-LOC\non\tO\nday\tO\n{}\tO\n\n"
TOWNS = ["".join(each) for each in product("BDHLMW", "aeiou", ["ton", "ham", "by", "ford"])]
TRAIN = ("ner", "train", "train.txt", "--model", "hmm", "--out")


@pytest.fixture
def corpus(write):
    return write("train.txt", "".join(LINES.format(town, day) for day, town in enumerate(TOWNS)))


@pytest.fixture
def trained(cli, corpus, tmp_path):
    assert cli(*TRAIN, "models/towns").code == 0
    return tmp_path / "models/towns/tagger.npz"


def tagged(project, text, *tagger):
    return [(text[span.start : span.end], span.label) for span in project.tag(text, *tagger)[0]]


def test_training_scoring_and_tagging_need_no_project(cli, trained, write, project):
    write("test.txt", LINES.format("Leeds", 1) + "on\tB-PER\n")
    scores = json.loads(cli("ner", "score", "models/towns", "test.txt", "--format", "json").out)
    assert (scores["precision"], scores["recall"], round(scores["f1"], 2)) == (1, 0.5, 0.67)
    assert (scores["by_type"]["PER"]["support"], scores["by_tag"]["S-LOC"]["f1"]) == (1, 1)
    write("plain.txt", "\nWe saw Leeds on day 2\n")
    (row,) = json.loads(cli("ner", "tag", "--file", "plain.txt", "--tagger", "models/towns", "--format", "json").out)
    assert [row[name] for name in ("line", "name", "start", "end", "label")] == [2, "Leeds", 7, 12, "LOC"]
    assert not project.path.exists()


def test_the_report_says_what_it_was_scored_on(project, corpus, write):
    few = write("few.txt", LINES.format("York", 1))
    reports = [
        project.train_tagger(data, model="hmm", out="out", dev=dev)
        for data, dev in ((corpus, None), (corpus, few), (few, None))
    ]
    assert [(each["scored_on"], each["support"]) for each in reports] == [("held-out", 12), ("dev", 1), ("training", 1)]


def test_training_stops_when_the_held_out_score_does(project, corpus):
    pytest.importorskip("torch")
    report = project.train_tagger(corpus, out="out", dimensions=8, hidden=8, learning_rate=0.05, patience=1)
    assert (report["model"], report["unit"], report["f1"]) == ("bilstm-crf", "word", 1)
    assert report["epochs"] < 6


def test_other_labels_are_pointed_out_and_can_be_renamed(cli, trained, write):
    write("test.txt", LINES.format("York", 1).replace("LOC", "place"))
    assert "--rename" in cli("ner", "score", "models/towns", "test.txt").err
    outcome = cli("ner", "score", "models/towns", "test.txt", "--rename", "LOC=place", "--format", "json")
    assert json.loads(outcome.out)["f1"] == 1


def test_only_a_taggers_folder_is_written_over(cli, trained):
    assert cli(*TRAIN, "models/towns").code == 0
    for out, message in ("models", "holds other files"), ("train.txt", "is a file"), ("train.txt/a", "is a file"):
        outcome = cli(*TRAIN, out)
        assert (outcome.code, message in outcome.err) == (1, True)
    assert [path.name for path in trained.parent.parent.iterdir()] == ["towns"]


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format": 2}, "newer"), ({"labels": ["A", "B"]}, "damaged"), ({"unit": "line"}, "damaged"), (None, "damaged")],
)
def test_a_damaged_tagger_is_refused(cli, trained, change, message):
    if change:
        header, arrays = read_arrays(trained)
        write_arrays(trained, header | change, arrays)
    else:
        trained.write_bytes(trained.read_bytes()[:500])
    outcome = cli("ner", "score", "models/towns", "train.txt")
    assert (outcome.code, message in outcome.err) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (("score", "models/town", "train.txt"), 1, "no tagger in"),
        (("score", "models/towns", "none.txt"), 1, "cannot be read"),
        (("train", "train.txt", "--out", "x", "--epochs", "0"), 2, "epochs is 0"),
        (("train", "train.txt", "--out", "x", "--set", "layers=2"), 2, "no setting 'layers'"),
        (("train", "train.txt", "--out", "x", "--model", "hmm", "--epochs", "2"), 2, "hmm has no settings"),
        (("tag",), 2, "Give some text"),
    ],
)
def test_mistakes_are_explained(cli, trained, arguments, code, message):
    outcome = cli("ner", *arguments)
    assert (outcome.code, message in outcome.err) == (code, True)


def test_the_base_install_has_the_hmm_and_names_the_extra(cli, corpus, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    assert "sightgraph[ner]" in cli("ner", "train", corpus, "--out", "x").err
    assert cli(*TRAIN, "x").code == 0


def test_the_dictionary_holds_the_graphs_names_but_no_everyday_words(fill):
    project = fill(
        "name,province,city,district,dynasty\n大雁塔,陕西省,西安市,雁塔区,唐\n公园,,,,\n日出,,,,\nThe Beach,,Bath,,\n"
    )
    assert tagged(project, "陝西西安的大雁塔建于唐朝，在雁塔区的公园看日出") == [
        *(("陝西", "PLACE"), ("西安", "PLACE"), ("大雁塔", "ATTRACTION"), ("唐朝", "PERIOD"), ("雁塔区", "PLACE"))
    ]
    assert tagged(project, "The Beach of Bath, a bath of the Tang dynasty") == [
        *(("Bath", "PLACE"), ("Tang dynasty", "PERIOD"))
    ]


def test_a_name_that_is_used_everywhere_but_at_home_is_no_name(fill):
    rows = "".join(f"第{at}亭,{city},位于山顶，远望乌山\n" for at, city in enumerate(["西安", "洛阳", "南京", "成都"]))
    project = fill(f"name,city,description\n于山,福州,\n乌山,福州,乌山很高\n白塔亭,福州,在乌山旁\n{rows}")
    assert tagged(project, "于山和乌山") == [("乌山", "ATTRACTION")]


def test_sentences_that_seem_to_hold_an_unknown_name_are_not_learnt_from():
    labeller = Labeller([(name, "ATTRACTION") for name in ("白马寺", "青龙寺", "法门寺")], 0)
    everyday = [f"白马寺是第{count}大的古寺。" for count in "一二三四五六七八"]
    corpus = labeller.label(["白马寺很大。白马寺邻近灵隐寺。", *everyday])
    assert len(corpus.examples) == 9
    assert not any("灵隐寺" in text for text, _ in corpus.examples)
    swapped = {text[a:b] for text, spans in labeller.with_swaps(corpus.examples) for a, b, *_ in spans}
    assert swapped == {"白马寺", "青龙寺", "法门寺"}


def test_a_tagger_learns_from_the_sentences_that_extraction_gives_it():
    text = "<p>白马寺很大.白马寺很老</p>" + "白马寺很高，" * 80
    learnt = {example.text for example in Labeller([("白马寺", "ATTRACTION")], 0).label([text]).examples}
    assert learnt == {"白马寺很大.", "白马寺很老", "白马寺很高，" * 50, "白马寺很高，" * 30}


def test_a_tagger_trained_from_the_graph_finds_a_name_that_the_graph_lacks(project):
    names = ["".join(each) for each in product("白青金玉宝", "马龙云泉", "寺塔")]
    project.import_attractions(
        [{"name": name, "city": "西安", "description": f"游客喜欢{name}的风景。"} for name in names]
    )
    assert project.train_tagger(model="hmm", out="own")["sentences"] == 40
    assert tagged(project, "游客喜欢灵隐寺的风景。") == []
    assert tagged(project, "游客喜欢灵隐寺的风景。", "own") == [("灵隐寺", "ATTRACTION")]


def test_a_project_without_descriptions_cannot_train(cli, fill):
    fill("name\n大雁塔\n")
    outcome = cli("ner", "train", "--model", "hmm", "--out", "own")
    assert (outcome.code, "in 0 sentences" in outcome.err) == (1, True)
