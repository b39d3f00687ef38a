"""Time and memory at the size of the KG-CF paper's data, and the start-up time of the command.

    python benchmarks/paper_size.py

Each step is the command in a process of its own, so start-up, loading and writing all count.
"""

import csv
import statistics
import tempfile
from pathlib import Path

import numpy as np
from commands import measure, sightgraph

ATTRACTIONS, REVIEWS, CITIES = 9_100, 236_000, 300
PAPER_SECONDS = 161


def write(path: Path, header: str, rows) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header.split(), *rows])


def generate(folder: Path) -> int:
    """Skewed popularity, many one-review users and a few with hundreds. Gives the number of users."""
    rng = np.random.default_rng(0)

    def skewed(values: int, count: int) -> np.ndarray:
        weights = 1 / (np.arange(values) + 5)
        return rng.choice(values, count, p=weights / weights.sum())

    cities, categories, periods = (skewed(values, ATTRACTIONS) for values in (CITIES, 60, 14))
    write(
        folder / "attractions.csv",
        "id name province city district category dynasty price rating opening_hours",
        (
            (
                *(index, f"Sight {index}", f"P{city % 31}", f"C{city}", f"C{city}-{rng.integers(4)}"),
                *(f"K{categories[index]}|K{rng.integers(60)}", f"D{periods[index]}", rng.integers(20) * 10),
                *(rng.integers(30, 51) / 10, f"08:00-{rng.integers(16, 23)}:00"),
            )
            for index, city in enumerate(cities)
        ),
    )
    lengths = np.minimum(rng.zipf(1.9, REVIEWS), 500)
    lengths = lengths[: np.searchsorted(np.cumsum(lengths), REVIEWS) + 1]
    lengths[-1] -= lengths.sum() - REVIEWS
    draws = iter(skewed(ATTRACTIONS, 3 * REVIEWS).tolist())
    reviews = []
    for user, length in enumerate(lengths):
        visited = set()
        while len(visited) < length:
            visited.add(next(draws))
        ratings = rng.choice([1, 2, 3, 4, 5], length, p=[0.02, 0.03, 0.1, 0.3, 0.55])
        reviews += [(user, attraction, rating) for attraction, rating in zip(visited, ratings, strict=True)]
    write(folder / "reviews.csv", "user attraction rating", reviews)
    write(folder / "users.csv", "user", ([user] for user in range(len(lengths))))
    return len(lengths)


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
