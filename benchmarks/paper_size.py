"""Time and memory at the size of the KG-CF paper's data, and the start-up time of the command.

    python benchmarks/paper_size.py

Each step is the command in a process of its own, so start-up, loading and writing all count.
"""

import statistics
import tempfile
from pathlib import Path

from commands import measure, sightgraph
from worlds import ATTRACTIONS, REVIEWS, generate

PAPER_SECONDS = 161


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        users, project, lists = generate(folder), folder / "project", folder / "lists.csv"
        print(f"{ATTRACTIONS:,} attractions, {REVIEWS:,} reviews, {users:,} users")
        # The kernels compile once after installing; that is no cost of this job.
        sightgraph(folder / "warm-up", "demo")
        everyone = "recommend", "--users", folder / "users.csv", "-k", 30
        costs = {
            "import attractions": sightgraph(project, "import", "attractions", folder / "attractions.csv"),
            "import reviews": sightgraph(project, "import", "reviews", folder / "reviews.csv"),
            "train kg-cf": sightgraph(project, "train", "--model", "kg-cf"),
            "top 30 for all": sightgraph(project, *everyone, "--model", "kg-cf", "--format", "csv", output=lists),
        }
        with lists.open() as file:
            if (rows := sum(1 for _ in file) - 1) != 30 * users:
                raise SystemExit(f"Expected {30 * users:,} rows, and got {rows:,}.")
        for step, cost in costs.items():
            print(f"{step:<20}{cost.seconds:6.1f} s {cost.gigabytes:5.2f} GB")
        total = costs["train kg-cf"].seconds + costs["top 30 for all"].seconds
        print(f"train and top 30    {total:6.1f} s (the paper reports {PAPER_SECONDS} s on its own machine)")

        def typical(*arguments: object) -> float:
            return statistics.median(measure(*arguments).seconds for _ in range(7))

        bare, command = typical("-c", "import numpy"), ("-m", "sightgraph")
        starts = {"--help": typical(*command, "--help")}
        for model in "auto", "kg-cf", "node2vec":
            sightgraph(project, "train", "--model", model)
            call = "recommend", "--user", 1, "--model", model, "--project", project
            starts[f"recommend, {model}"] = typical(*command, *call)
        for step, seconds in starts.items():
            print(f"{step:<20}{seconds:6.2f} s, {seconds / bare:.1f} times as long as importing NumPy")


if __name__ == "__main__":
    main()
