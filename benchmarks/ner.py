"""The taggers' accuracy and training time, with the default settings on one thread.

    SIGHTGRAPH_DATA=DIR python benchmarks/ner.py resume|cluener|wnut17|table4 [--model NAME]... [--seed N]
    python benchmarks/ner.py distant --project FOLDER [--model NAME]... [--seed N] [--sample N]

resume, wnut17: train, stop early on dev, score on test.
cluener: its test labels are not published, so dev is the test, and a slice of train stops the training.
table4: the KG-CF paper's Table 4, on People's Daily. The copy has no training part, so its dev and test sentences
are pooled, rid of repeats, shuffled and split 7:2:1 into train, test and dev, as the paper split its corpus.
distant: a fifth of a project's attractions lose their names, and a tagger is trained from the graph on all the
descriptions. A *mention* is where the whole graph's dictionary finds a name that only those attractions bear; it is
found if the tagger gives an ATTRACTION with just those bounds. A *new* span is an ATTRACTION that the training
dictionary lacks. The share of those that are held-out names is a floor for their precision, since many real names
are in no catalogue; --sample prints some to judge.
"""

import argparse
import json
import os
import random
import tempfile
import time
from pathlib import Path

from sightgraph import Project
from sightgraph.core.progress import silent
from sightgraph.core.requests.training import TrainTaggerRequest
from sightgraph.ingest.extract.tagging import open_tagger, train_tagger
from sightgraph.ingest.extract.tagging_files import read_corpus
from sightgraph.ingest.extract.tagging_names import ATTRACTION, known_names
from sightgraph.text.ner.config import MODELS
from sightgraph.text.ner.corpus import Corpus
from sightgraph.text.ner.dictionary import DictionaryTagger, name_key
from sightgraph.text.ner.scores import entity_scores, tag_scores

SPLITS = {
    "resume": ("train.char.bmes", "dev.char.bmes", "test.char.bmes"),
    "cluener": ("train.json", None, "dev.json"),
    "wnut17": ("wnut17train.conll", "emerging.dev.conll", "emerging.test.annotated"),
}
MEASURES = ("precision", "recall", "f1")
PAPER_ROWS = ("I-ORG", "B-PER", "O", "I-LOC", "B-ORG", "B-LOC", "I-PER")


def trained(model, seed, train, dev=None, described=None):
    with tempfile.TemporaryDirectory() as out:
        cpu = time.process_time()
        report = train_tagger(
            TrainTaggerRequest(data=train, model=model, out=out, dev=dev, seed=seed), described, silent
        )
        print(
            f"{model}: {report['sentences']:,} sentences, {report.get('epochs', 1)} epochs, "
            f"{time.process_time() - cpu:.0f} s of CPU, {report['seconds']:.0f} s, "
            f"{report['scored_on']} F1 {report['f1']:.4f}",
            flush=True,
        )
        return open_tagger(out, described)


def corpus_scores(folder: Path, models: list[str], seed: int) -> None:
    train, dev, test = (name and folder / name for name in SPLITS[folder.name])
    texts, gold = zip(*read_corpus(test).examples, strict=True)
    for model in models:
        scores = entity_scores(gold, trained(model, seed, train, dev).tag(texts))
        print(f"  {test.name}:", ", ".join(f"{name} {scores[name]:.4f}" for name in MEASURES), flush=True)


def table4(folder: Path, models: list[str], seed: int) -> None:
    pooled = {
        each.text: each for name in ("example.dev", "example.test") for each in read_corpus(folder / name).examples
    }
    examples = random.Random(0).sample(list(pooled.values()), len(pooled))
    cuts = len(examples) * 7 // 10, len(examples) * 9 // 10
    train, test, dev = examples[: cuts[0]], examples[cuts[0] : cuts[1]], examples[cuts[1] :]
    print(f"People's Daily, dev and test pooled: {len(train):,} train, {len(test):,} test, {len(dev):,} dev")
    columns = []
    with tempfile.TemporaryDirectory() as scratch:
        files = Path(scratch, "train.json"), Path(scratch, "dev.json")
        for file, part in zip(files, (train, dev), strict=True):
            file.write_text(json.dumps([{"text": text, "spans": [each[:3] for each in spans]} for text, spans in part]))
        for model in models:
            found = trained(model, seed, *files).tag([each.text for each in test])
            tags = tag_scores(Corpus(test, "character"), found, bio=True)
            entities = entity_scores([each.spans for each in test], found)
            total = sum(row["support"] for row in tags.values())
            average = {name: sum(row[name] * row["support"] for row in tags.values()) / total for name in MEASURES}
            columns.append(
                {tag: tags[tag] for tag in PAPER_ROWS}
                | {"Avg, by tag": average}
                | {f"Whole {label}": row for label, row in entities["by_type"].items()}
                | {"Whole entities": entities}
            )
    print("\n| |", " | ".join(f"{name} {model}" for name in MEASURES for model in models), "|")
    print("|---" * (1 + len(MEASURES) * len(models)) + "|")
    for row in columns[0]:
        print(f"| {row} |", " | ".join(f"{column[row][name]:.4f}" for name in MEASURES for column in columns), "|")


def distant(project: Path, models: list[str], seed: int, sample: int) -> None:
    graph, attractions = Project(project)._described()
    chance = random.Random(seed)
    rest = [each._replace(names=()) if chance.random() < 0.2 else each for each in attractions]
    names, known = known_names(graph, attractions), {name_key(name) for each in rest for name in each.names}
    held = {name_key(name) for name, label in names if label == ATTRACTION} - known
    texts = list(dict.fromkeys(each.description for each in attractions if each.description))

    def spans_of(tagger):
        return {
            (at, span.start, span.end): name_key(texts[at][span.start : span.end])
            for at, spans in enumerate(tagger.tag(texts))
            for span in spans
            if span.label == ATTRACTION
        }

    mentions = {place: key for place, key in spans_of(DictionaryTagger(names)).items() if key in held}
    print(f"{len(texts):,} descriptions mention {len(set(mentions.values())):,} held-out names {len(mentions):,} times")
    for model in models:
        tagger, cpu = trained(model, seed, None, described=lambda: (graph, rest)), time.process_time()
        new = {place: key for place, key in spans_of(tagger).items() if key not in known}
        right = [key for place, key in mentions.items() if place in new]
        print(f"  tagging {sum(map(len, texts)):,} characters: {time.process_time() - cpu:.0f} s of CPU")
        print(f"  names found: {len(set(right)):,} ({len(set(right)) / len(set(mentions.values())):.1%})")
        print(f"  mentions found: {len(right):,} ({len(right) / len(mentions):.1%})")
        print(f"  new spans: {len(new):,}, of which {sum(key in held for key in new.values()):,} are held-out names")
        for at, start, end in random.Random(seed).sample(sorted(new), min(sample, len(new))):
            text = texts[at]
            print("   ", *f"{text[max(start - 8, 0) : start]}[{text[start:end]}]{text[end : end + 8]}".split())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", choices=[*SPLITS, "table4", "distant"])
    parser.add_argument("--model", action="append", choices=MODELS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--project", type=Path)
    parser.add_argument("--sample", type=int, default=0)
    asked = parser.parse_args()
    chosen = asked.model or list(MODELS)
    if asked.job == "distant":
        distant(asked.project, chosen, asked.seed, asked.sample)
    elif asked.job == "table4":
        table4(Path(os.environ["SIGHTGRAPH_DATA"], "ner/peoples-daily"), chosen, asked.seed)
    else:
        corpus_scores(Path(os.environ["SIGHTGRAPH_DATA"], "ner", asked.job), chosen, asked.seed)
