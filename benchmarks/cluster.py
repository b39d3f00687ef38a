"""Lists for every user at the paper's size, on one single-threaded Dask worker against two.

    python benchmarks/cluster.py [--project DIR] [--model NAME] [-k N] [--rounds N]

Each time is that of the whole command, so its start-up and the sending of graph and model count. The client, the
scheduler and the workers all share this machine. Without a project, one is generated; one that is given is trained if
need be, and otherwise only read.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import psutil
from commands import sightgraph
from distributed import Client
from worlds import generate

LOOPBACK = "--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"
AIM = 1.7


def start(stack: ExitStack, folder: Path, role: str, *arguments: str) -> psutil.Process:
    call = [sys.executable, "-m", f"distributed.cli.dask_{role}", *LOOPBACK, *arguments]
    log = stack.enter_context((folder / "dask.log").open("a"))
    process = stack.enter_context(subprocess.Popen(call, cwd=folder, stdout=log, stderr=log))
    stack.callback(process.kill)
    return psutil.Process(process.pid)


def cpu_seconds(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:2])


def contents(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def compare(folder: Path, project: Path, model: str, k: int, rounds: int) -> None:
    with ExitStack() as stack:
        scheduler = start(stack, folder, "scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        client = stack.enter_context(Client(scheduler_file=str(folder / "scheduler.json")))
        address, workers, best = client.scheduler.address, [], []
        call = "recommend", "--model", model, "-k", k, "--scheduler", address, "--format", "json"
        (few := folder / "few.csv").write_text("\n".join(["user", *map(str, range(400))]))
        for count in 1, 2:
            # No variable limits the threads of its BLAS: that a task keeps to one core is the product's doing.
            options = "--nthreads", "1", "--no-nanny", "--memory-limit", "0", "--local-directory", "."
            workers.append(start(stack, folder, "worker", address, *options))
            client.wait_for_workers(count, timeout=60)
            # A worker loads its libraries and kernels once in its life; that is no cost of this job.
            sightgraph(project, *call, "--users", few, "--part-users", 20, "--out", folder / "warm-up")
            times = []
            for _ in range(rounds):
                before = [cpu_seconds(each) for each in (scheduler, *workers)]
                cost = sightgraph(project, *call, "--all", "--out", folder / str(count), output=folder / "summary")
                spent = [cpu_seconds(each) - was for each, was in zip((scheduler, *workers), before, strict=True)]
                times.append(cost.seconds)
                memory = max(each.memory_info().rss for each in workers) / 1e9
                print(
                    f"workers {count}: {cost.seconds:5.1f} s. CPU seconds: client {cost.cpu_seconds:.1f}, "
                    f"scheduler {spent[0]:.1f}, workers {' + '.join(f'{each:.1f}' for each in spent[1:])}. "
                    f"GB: client {cost.gigabytes:.2f} at its peak, a worker {memory:.2f} at the end",
                    flush=True,
                )
                if max(spent[1:]) > 1.05 * cost.seconds:
                    raise SystemExit("A worker used more than one core.")
            best.append(min(times))
    written = json.loads((folder / "summary").read_text())
    if not written["rows"] or contents(folder / "1") != contents(folder / "2"):
        raise SystemExit("The outputs of one worker and of two are empty, or differ.")
    print(f"{written['users']:,} users, {written['rows']:,} rows in {written['files']} files, the same byte for byte")
    print(f"Two workers are {best[0] / best[1]:.2f} times as fast as one (the aim is {AIM})")


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--project", type=Path)
    parser.add_argument("--model", default="auto")
    parser.add_argument("-k", type=int, default=30, help="as in the paper")
    parser.add_argument("--rounds", type=int, default=1, help="the best of so many runs counts")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        project = given.project or folder / "project"
        if not given.project:
            generate(folder)
            for kind in "attractions", "reviews":
                sightgraph(project, "import", kind, folder / f"{kind}.csv")
        compare(folder, project, given.model, given.k, given.rounds)


if __name__ == "__main__":
    main()
