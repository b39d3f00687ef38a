"""How the time grows with one user's history, and with one place's reviews. Four times the size should take four.

    python benchmarks/growth.py

Both are added to a generated world. A list is timed in a warm process, and training as a whole command.
"""

import tempfile
import time
from pathlib import Path

from commands import sightgraph
from worlds import generate, write

from sightgraph import Project

ATTRACTIONS, REVIEWS = 25_000, 50_000
HISTORIES, CROWDS = (1_250, 5_000, 20_000), (12_500, 50_000, 200_000)


def world(scratch: Path, name: str, reviews: list[tuple]) -> Path:
    write(scratch / "more.csv", "user attraction rating", reviews)
    sightgraph(scratch / name, "import", "attractions", scratch / "attractions.csv")
    sightgraph(scratch / name, "import", "reviews", scratch / "reviews.csv", scratch / "more.csv", "--same-users")
    sightgraph(scratch / name, "stats")
    return scratch / name


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        generate(scratch := Path(name), ATTRACTIONS, REVIEWS)
        reviews = [(f"reader {size}", place, 3 + place % 3) for size in HISTORIES for place in range(size)]
        cost = sightgraph(folder := world(scratch, "histories", reviews), "train")
        print(f"Training with those histories: {cost.seconds:.1f} s, {cost.gigabytes:.2f} GB", flush=True)
        project = Project(folder)
        for size in HISTORIES[0], *HISTORIES:
            start = time.perf_counter()
            project.recommend(f"reader {size}")
            print(f"A list with reasons from {size:,} reviews: {time.perf_counter() - start:.2f} s", flush=True)
        for size in CROWDS:
            folder = world(scratch, f"crowd {size}", [(user, 0, 3 + user % 3) for user in range(size)])
            cost = sightgraph(folder, "train")
            print(
                f"Training with {size:,} reviews of one place: {cost.seconds:.1f} s, {cost.gigabytes:.2f} GB",
                flush=True,
            )


if __name__ == "__main__":
    main()
