"""From a set's files to its users' top 10: time and NDCG@10 beside implicit's ALS and LensKit, each with its tuning.

    SIGHTGRAPH_DATA=DIR python benchmarks/whole_job.py --peer-python PEER_VENV/bin/python [--plot FILE.png] [SET...]

Every job is whole processes, with the sentence model off. The peers are given the visits alone, which is all that
their models take.
"""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

import matplotlib.pyplot as plt
from commands import sightgraph
from quality import ndcg, print_table

PEERS = {"implicit ALS": "implicit_als.py", "LensKit": "lenskit_best.py"}
OURS = {"sightgraph": "auto", "sightgraph, paths": "paths"}

Results = dict[str, tuple[float, float]]
"""Seconds and NDCG@10, by contender."""


def ours(data: Path, project: Path, model: str, output: Path) -> None:
    sightgraph(
        project, "import", *filter(Path.exists, (data / f"{each}.csv" for each in ("attractions", "train", "triples")))
    )
    sightgraph(project, "recommend", "--users", data / "users.csv", "--model", model, "--format", "csv", output=output)


def measure(data: Path, python: Path) -> Results:
    results = {}
    for name in *OURS, *PEERS:
        with tempfile.TemporaryDirectory() as scratch:
            output, start = Path(scratch, "lists.csv"), time.perf_counter()
            if name in OURS:
                ours(data, Path(scratch, "project"), OURS[name], output)
            else:
                subprocess.run([python, Path(__file__).with_name(PEERS[name]), data, output], check=True)
            results[name] = time.perf_counter() - start, ndcg(data, output)
    return results


def plot(results: dict[str, Results], path: Path) -> None:
    figure, panels = plt.subplots(1, len(results), figsize=(4.5 * len(results), 3.2), squeeze=False, layout="tight")
    for panel, (title, own) in zip(panels[0], results.items(), strict=True):
        for name, point in own.items():
            panel.scatter(*point, color="tab:blue" if name in OURS else "tab:gray")
            panel.annotate(name, point, xytext=(4, -12 if OURS.get(name) == "paths" else 3), textcoords="offset points")
        seconds, quality = map(max, zip(*own.values(), strict=True))
        panel.set(title=title, xlabel="Seconds", ylabel="NDCG@10", xlim=(0, 1.35 * seconds), ylim=(0, 1.12 * quality))
        panel.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="*", default=["london", "yelp"], metavar="SET")
    parser.add_argument("--peer-python", type=Path, required=True, help="a Python that has implicit and lenskit")
    parser.add_argument("--plot", type=Path)
    given = parser.parse_args()
    os.environ["SIGHTGRAPH_SENTENCE_MODEL"] = "none"
    bench = Path(os.environ["SIGHTGRAPH_DATA"], "bench")
    results = {name: measure(bench / name, given.peer_python) for name in given.sets}
    rows = [
        [name, *(f"{quality:.4f} in {seconds:.1f} s" for seconds, quality in own.values())]
        for name, own in results.items()
    ]
    print_table(["Set", *OURS, *PEERS], rows)
    if given.plot:
        plot(results, given.plot)


if __name__ == "__main__":
    main()
