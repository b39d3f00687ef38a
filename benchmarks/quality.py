"""NDCG@10 and rating errors of every model on frozen splits of real visits.

    SIGHTGRAPH_DATA=DIR python benchmarks/quality.py [SET...]

DIR/bench/SET holds attractions.csv, train.csv, test.csv, users.csv and perhaps triples.csv and candidates.csv.
The scoring here shares no code with the package.
"""

import csv
import json
import math
import os
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from commands import sightgraph

MODELS = "popularity", "item-cf", "transe-cf", "kg-cf", "node2vec", "paths", "auto"
GAINS = [1 / math.log2(rank + 2) for rank in range(10)]


def read(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def by_user(path: Path) -> dict[str, list[str]]:
    grouped = defaultdict(list)
    for row in read(path):
        grouped[row["user"]].append(row["attraction"])
    return grouped


def ndcg(data: Path, path: Path) -> float:
    lists, seen, truth = by_user(path), by_user(data / "train.csv"), by_user(data / "test.csv")
    total = 0.0
    for user, wanted in truth.items():
        if not lists[user] or set(lists[user]) & set(seen[user]):
            raise SystemExit(f"User {user} has no list, or a visited place in it.")
        found = sum(gain for gain, each in zip(GAINS, lists[user], strict=False) if each in wanted)
        total += found / sum(GAINS[: len(set(wanted))])
    return total / len(truth)


def rating_errors(data: Path, path: Path) -> str:
    pairs = zip(read(path), read(data / "test.csv"), strict=True)
    errors = [float(ours["rating"]) - float(true["rating"]) for ours, true in pairs]
    return f"{sum(map(abs, errors)) / len(errors):.3f} / {math.sqrt(sum(e * e for e in errors) / len(errors)):.3f}"


def run(data: Path, project: Path) -> None:
    for kind, name in ("attractions", "attractions"), ("reviews", "train"), ("triples", "triples"):
        if (data / f"{name}.csv").exists():
            sightgraph(project, "import", kind, data / f"{name}.csv")
    output, rated = project / "output", "rating" in read(data / "test.csv")[0]
    among = ["--candidates", data / "candidates.csv"] if (data / "candidates.csv").exists() else []
    for model in MODELS:
        training = sightgraph(project, "train", "--model", model, "--format", "json", output=output)
        method, chosen = json.loads(output.read_text())["method"], ("--model", model, "--format", "csv")
        listing = sightgraph(project, "recommend", "--users", data / "users.csv", *among, *chosen, output=output)
        line = f"{data.name:<20}{model:<12}{method:<12}{ndcg(data, output):<9.4f}"
        line += f"{training.seconds:7.1f}{listing.seconds:8.1f}"
        if rated:
            sightgraph(project, "predict", data / "test.csv", *chosen, output=output)
            line += f"  {rating_errors(data, output)}"
        print(line, flush=True)


if __name__ == "__main__":
    print(f"{'set':<20}{'model':<12}{'method':<12}{'NDCG@10':<9}train s lists s  MAE / RMSE")
    for name in sys.argv[1:] or ("rome", "london", "yelp", "lastfm"):
        with tempfile.TemporaryDirectory() as folder:
            run(Path(os.environ["SIGHTGRAPH_DATA"]) / "bench" / name, Path(folder))
