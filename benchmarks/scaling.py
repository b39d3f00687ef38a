"""Time and memory at the size of the KG-CF paper's data and at ten times that, or once at a million attractions.

    python benchmarks/scaling.py [--million] [--skip STEP...] [--folder DIR]

Each step is whole commands, so start-up, loading and writing all count. Import includes building the graph.
A --folder keeps the worlds and their projects, so that a later run can skip steps.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from commands import Cost, cost_of, sightgraph
from worlds import ATTRACTIONS, REVIEWS, generate

STEPS = "import", "train", "recommend", "evaluate", "serve"


def imported(folder: Path, project: Path) -> Cost:
    costs = [sightgraph(project, "import", kind, folder / f"{kind}.csv") for kind in ("attractions", "reviews")]
    seconds, cpu_seconds, gigabytes = zip(*costs, sightgraph(project, "stats"), strict=True)
    return Cost(sum(seconds), sum(cpu_seconds), max(gigabytes))


def recommended(folder: Path, project: Path) -> Cost:
    """A top 10 for every user."""
    users, lists = folder / "users.csv", folder / "lists.csv"
    cost = sightgraph(project, "recommend", "--users", users, "--format", "csv", output=lists)
    with users.open() as asked, lists.open() as given:
        if (rows := sum(1 for _ in given) - 1) != 10 * (sum(1 for _ in asked) - 1):
            raise SystemExit(f"Some lists are short: there are {rows:,} rows.")
    lists.unlink()
    return cost


def started(project: Path) -> Cost:
    """Until the server says that it listens."""
    start = time.perf_counter()
    call = [sys.executable, "-m", "sightgraph", "serve", "--port", "0", "--project", project]
    server = subprocess.Popen(call, stdout=subprocess.PIPE)
    server.stdout.readline()
    seconds = time.perf_counter() - start
    server.terminate()
    return cost_of(server, start)._replace(seconds=seconds)


def measure(folder: Path, attractions: int, reviews: int, steps: list[str]) -> Iterator[tuple[str, Cost]]:
    if not (folder / "users.csv").exists():
        folder.mkdir(parents=True, exist_ok=True)
        generate(folder, attractions, reviews)
    project = folder / "project"
    own = {
        "import": lambda: imported(folder, project),
        "recommend": lambda: recommended(folder, project),
        "serve": lambda: started(project),
    }
    for step in steps:
        cost = own[step]() if step in own else sightgraph(project, step)
        print(
            f"{attractions:>9,} attractions, {step:<10}{cost.seconds:7.1f} s {cost.cpu_seconds:7.1f} s of CPU", end=""
        )
        print(f" {cost.gigabytes:5.2f} GB", flush=True)
        yield step, cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--million", action="store_true")
    parser.add_argument("--skip", nargs="+", choices=STEPS, default=[])
    parser.add_argument("--folder", type=Path)
    options = parser.parse_args()
    steps = [step for step in STEPS if step not in options.skip]
    sizes = [(10**6, 10**7)] if options.million else [(times * ATTRACTIONS, times * REVIEWS) for times in (1, 10)]
    with tempfile.TemporaryDirectory() as scratch:
        # The kernels compile once after installing; that is no cost of these jobs.
        sightgraph(Path(scratch, "demo"), "demo")
        for call in ("train", "--set", "exact_likes=0"), ("recommend", "--like", "Forbidden City"):
            sightgraph(Path(scratch, "demo"), *call)
        runs = [dict(measure(Path(options.folder or scratch, str(size[0])), *size, steps)) for size in sizes]
    for step in steps if len(runs) == 2 else ():
        small, large = (run[step] for run in runs)
        print(f"{step:<10}{large.seconds / small.seconds:5.1f} times the time, ", end="")
        print(f"{large.cpu_seconds / small.cpu_seconds:.1f} times the CPU")


if __name__ == "__main__":
    main()
