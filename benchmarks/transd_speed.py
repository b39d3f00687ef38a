"""TransD's training speed on WN18RR against PyKEEN's: 50 dimensions, one negative, two threads.

    SIGHTGRAPH_DATA=DATA python benchmarks/transd_speed.py --peer-python PEER_VENV/bin/python

DATA holds linkpred/wn18rr/train.txt, and PEER_VENV has PyKEEN installed. Exits with 1 below the target.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from sightgraph.embed.config import TranslationConfig
from sightgraph.embed.translation import train_translation

DIMENSIONS = 50
THREADS = 2
EPOCHS = 100
RUNS = 3
TARGET_RATIO = 20


def our_speed(path: Path) -> float:
    """Triples a second over the fastest of a few whole trainings, with set-up but without compiling."""
    names = np.loadtxt(path, dtype=str, delimiter="\t")
    entities, ends = np.unique(names[:, [0, 2]], return_inverse=True)
    relations, middles = np.unique(names[:, 1], return_inverse=True)
    triples = np.column_stack([ends[:, 0], middles, ends[:, 1]])
    types = np.zeros(len(entities), np.int32)

    def seconds(epochs: int) -> float:
        config = TranslationConfig(dimensions=DIMENSIONS, epochs=epochs, margin=1.0)
        start = time.perf_counter()
        train_translation("transd", triples, types, len(relations), config, seed=0, threads=THREADS)
        return time.perf_counter() - start

    seconds(1)
    return len(triples) * EPOCHS / min(seconds(EPOCHS) for _ in range(RUNS))


def peer_speeds(python: Path, path: Path) -> tuple[str, dict[str, float]]:
    """PyKEEN's version, and its triples a second at each batch size."""
    script = Path(__file__).with_name("pykeen_transd.py")
    command = [python, script, path, f"--dimensions={DIMENSIONS}", f"--threads={THREADS}"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        sys.exit(f"PyKEEN failed:\n{result.stderr}")
    report = json.loads(result.stdout.splitlines()[-1])
    return report["version"], report["speeds"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--peer-python", type=Path, required=True, help="a Python that has PyKEEN")
    args = parser.parse_args()
    path = Path(os.environ.get("SIGHTGRAPH_DATA", "."), "linkpred", "wn18rr", "train.txt")
    if not path.is_file():
        parser.error(f"{path} does not exist; set SIGHTGRAPH_DATA to the folder that holds linkpred/")
    if not args.peer_python.is_file():
        parser.error(f"{args.peer_python} does not exist")

    version, speeds = peer_speeds(args.peer_python, path)
    for size, speed in speeds.items():
        print(f"PyKEEN {version}, batches of {size:>5}: {speed:>12,.0f} triples/s")
    ours = our_speed(path)
    ratio = ours / max(speeds.values())
    print(f"sightgraph: {ours:,.0f} triples/s")
    print(f"{ratio:.1f} times PyKEEN's best (target: {TARGET_RATIO})")
    sys.exit(ratio < TARGET_RATIO)


if __name__ == "__main__":
    main()
