"""What holds for every kind of tagger."""

import json
import random
from itertools import pairwise
from types import SimpleNamespace

import pytest

from sightgraph import Project
from sightgraph.ingest.extract.tagging import open_tagger
from sightgraph.text.ner.config import MODELS

SIGHTS = ["白马寺", "青龙寺", "大雁塔", "小雁塔", "钟山公园"]
CITIES = ["西安", "洛阳", "南京"]
FRAMES = ["我们去了{0}，它位于{1}。", "{1}的{0}很美。", "从{1}出发去看{0}。", "今天下雨。"]
SMALL = {"dimensions": 16, "hidden": 16, "epochs": 4, "learning_rate": 0.03, "dropout": 0.1}


def sentences(count):
    chance = random.Random(0)
    for _ in range(count):
        names = {"ATTRACTION": chance.choice(SIGHTS), "PLACE": chance.choice(CITIES)}
        text = chance.choice(FRAMES).format(*names.values())
        spans = [[text.find(name), text.find(name) + len(name), label] for label, name in names.items() if name in text]
        yield {"text": text, "spans": spans}


def train(folder, model, **options):
    if model != "hmm":
        pytest.importorskip("torch")
        options |= SMALL
    folder.mkdir(exist_ok=True)
    (folder / "train.json").write_text(json.dumps(list(sentences(60))))
    Project(folder / "none").train_tagger(folder / "train.json", model=model, out=folder / "tagger", **options)
    return open_tagger(folder / "tagger", None)


def tiny_bert(folder):
    """A BERT of 32 positions and no layers, whose weights give each character the tag that it has in the names."""
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    tags = {"##ton": "O", "Bos": "B-PLACE"}
    for label, names in ("ATTRACTION", SIGHTS), ("PLACE", CITIES):
        tags |= {each: f"{'I' if at else 'B'}-{label}" for name in names for at, each in enumerate(name)}
    tokens, labels = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *tags], sorted(set(tags.values()))
    sizes = {"hidden_size": len(labels), "num_hidden_layers": 0, "num_attention_heads": 1}
    config = transformers.BertConfig(
        vocab_size=len(tokens), max_position_embeddings=32, id2label=dict(enumerate(labels)), **sizes
    )
    model, eye = transformers.BertForTokenClassification(config), torch.eye(len(labels))
    model.bert.embeddings.word_embeddings.weight.data = eye[[labels.index(tags.get(each, "O")) for each in tokens]]
    model.classifier.weight.data = 5 * eye
    model.save_pretrained(folder)
    vocabulary = {token: number for number, token in enumerate(tokens)}
    transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
    return model


@pytest.fixture(scope="module", params=[*MODELS, "dictionary", "pretrained"])
def tagger(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tagger")
    if request.param == "dictionary":
        Project(folder).import_attractions([{"name": name, "city": CITIES[at % 3]} for at, name in enumerate(SIGHTS)])
        return SimpleNamespace(tag=Project(folder).tag)
    if request.param == "pretrained":
        tiny_bert(folder)
        return open_tagger(folder, None)
    return train(folder, request.param)


def names(text, spans):
    return [(text[span.start : span.end], span.label) for span in spans]


def test_names_are_found_at_their_places_in_spite_of_spaces(tagger):
    text = " 从洛阳出发去看 钟山公园。"
    assert names(text, *tagger.tag([text])) == [("洛阳", "PLACE"), ("钟山公园", "ATTRACTION")]


def test_any_text_gets_ordered_spans_within_it(tagger):
    texts = ["", " \n", "寺", "🙂\ud83d\x00𠮷 Ünïcode ๆ", "塔雁大安西" * 9, "x" * 3000]
    for text, spans in zip(texts, tagger.tag(texts), strict=True):
        assert all(0 <= span.start < span.end <= len(text) and 0 <= span.confidence <= 1 for span in spans)
        assert all(first.end <= second.start for first, second in pairwise(spans))
    assert tagger.tag([]) == []


def test_a_text_is_tagged_the_same_alone_and_among_others(tagger):
    texts = [each["text"] for each in sentences(6)]
    for text, spans in zip(texts, tagger.tag(texts), strict=True):
        assert names(text, spans) == names(text, *tagger.tag([text]))


@pytest.mark.parametrize("stop", ["。", "，"])
def test_no_name_is_lost_or_doubled_in_a_long_text(tagger, stop):
    text = f"我们去了大雁塔，它位于西安{stop}" * 150
    assert names(text, *tagger.tag([text])) == [("大雁塔", "ATTRACTION"), ("西安", "PLACE")] * 150


@pytest.mark.parametrize("model", MODELS[1:])
def test_the_seed_alone_decides_the_weights(model, tmp_path):
    first, again, other = (
        train(tmp_path / str(at), model, seed=seed).chain.arrays() for at, seed in enumerate((1, 1, 2))
    )
    assert all((first[name] == again[name]).all() for name in first)
    assert any((first[name] != other[name]).any() for name in first)


def test_a_pretrained_model_gives_a_word_the_tag_of_its_first_token(tmp_path):
    tiny_bert(tmp_path)
    assert names("to Boston now", *open_tagger(tmp_path, None).tag(["to Boston now"])) == [("Boston", "PLACE")]


def test_a_pretrained_model_is_refused_as_a_pickle_or_without_a_classifier(cli, tmp_path):
    torch, model = pytest.importorskip("torch"), tiny_bert(tmp_path / "bert")
    model.bert.save_pretrained(tmp_path / "bert")
    assert "was not trained to tag names" in cli("ner", "tag", "西安", "--tagger", "bert").err
    (tmp_path / "bert/model.safetensors").unlink()
    torch.save(model.state_dict(), tmp_path / "bert/pytorch_model.bin")
    outcome = cli("ner", "tag", "西安", "--tagger", "bert")
    assert (outcome.code, "with safetensors" in outcome.err) == (1, True)
