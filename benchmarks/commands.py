"""Running the installed command as a user would, with its wall time and peak memory."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    gigabytes: float


def measure(*arguments: object, output: Path = Path(os.devnull)) -> Cost:
    """Run Python with these arguments in a process of its own."""
    with output.open("w") as file:
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=file)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"Failed: {' '.join(map(str, arguments))}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6))


def sightgraph(project: Path, *arguments: object, output: Path = Path(os.devnull)) -> Cost:
    return measure("-m", "sightgraph", *arguments, "--project", project, output=output)
