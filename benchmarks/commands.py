"""Running the installed command as a user would, with its wall time and peak memory."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    gigabytes: float


def measure(*arguments: object, output: Path = Path(os.devnull)) -> Cost:
    """Run Python with these arguments in a process of its own."""
    with output.open("w") as file:
        start = time.perf_counter()
        return cost_of(subprocess.Popen([sys.executable, *map(str, arguments)], stdout=file), start)


def cost_of(process: subprocess.Popen, start: float) -> Cost:
    """Wait for its end."""
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"Failed: {' '.join(map(str, process.args))}")
    gigabytes = usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, gigabytes)


def sightgraph(project: Path, *arguments: object, output: Path = Path(os.devnull)) -> Cost:
    return measure("-m", "sightgraph", *arguments, "--project", project, output=output)
