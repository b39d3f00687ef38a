"""Each case runs in a program of its own, since one with threads does not fork."""

import subprocess
import sys
import textwrap
import time

import psutil
import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux shares work among processes.")

START = """
import os, signal, sys, threading, time
from sightgraph.core import processes, threads
from sightgraph.core.processes import in_blocks, in_processes
threads.cores, processes._LEAST_ROWS = lambda: 2, 5
"""
JOBS = """
from sightgraph import Project
from sightgraph.cli.main import run
from sightgraph.ingest.sample.files import write_sample
from pathlib import Path
if sys.argv[1] == "alone":
    threads.cores = lambda: 1
forks = []
os.register_at_fork(after_in_parent=lambda: forks.append(1))
files = write_sample(Path("files"))
header, *rows = files["attractions"].read_text().splitlines()
Path("files/again.csv").write_text("\\n".join([header, *("again-" + row for row in rows[::2])]))
project = ["--project", sys.argv[1]]
for call in (
    ["import", "attractions", str(files["attractions"]), "files/again.csv"],
    ["import", "reviews", str(files["reviews"])],
    ["export", "attractions", "--format", "json"],
    ["export", "triples", "--format", "csv"],
    ["quality", "--format", "json"],
    ["recommend", "--all", "--model", "paths", "--format", "json"],
    ["recommend", "--all", "--model", "paths", "--format", "csv"],
):
    assert run([*call, *project]) == 0
found = Project(sys.argv[1]).evaluate(models=["paths"], max_users=100)
print([(row.ndcg, row.settings) for row in found.lists.rows])
assert bool(forks) == (sys.argv[1] != "alone")
"""


def call(code, *arguments):
    return [sys.executable, "-c", START + textwrap.dedent(code), *arguments]


def output(code, *arguments):
    done = subprocess.run(call(code, *arguments), capture_output=True, encoding="utf-8", check=False, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


def test_results_come_in_order_from_other_processes():
    code = """
    found = list(in_blocks(lambda some: (list(some), os.getpid()), range(1000)))
    print([each for some, _ in found for each in some] == list(range(1000)), os.getpid() in {pid for _, pid in found})
    """
    assert output(code) == "True False\n"


@pytest.mark.parametrize(
    ("before", "rows", "size"),
    [("threading.Thread(target=time.sleep, args=[60], daemon=True).start()", 100, 0), ("", 9, 0), ("", 100, 2**60)],
)
def test_work_stays_here_beside_a_thread_or_if_it_is_small_or_would_not_fit(before, rows, size):
    code = f"{before}\nprint(set(in_processes(lambda _: os.getpid(), range(4), {rows}, {size})) == {{os.getpid()}})"
    assert output(code) == "True\n"


@pytest.mark.parametrize(
    ("work", "error"), [("1 / part", "ZeroDivisionError"), ("os.kill(os.getpid(), signal.SIGKILL)", "MemoryError")]
)
def test_a_failure_reaches_the_caller_and_ends_the_workers(work, error):
    code = f"""
    import multiprocessing
    try:
        list(in_processes(lambda part: time.sleep(600) if part else {work}, range(4), 100))
    except {error}:
        print(multiprocessing.active_children(), threading.active_count())
    """
    assert output(code) == "[] 1\n"


def test_stopping_early_waits_neither_for_a_large_result_nor_for_the_last_part():
    code = """
    for _ in range(10):
        results = in_processes(lambda _: bytes(2_000_000), range(30), 100)
        next(results), results.close()
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.alarm(1)
    try:
        list(in_processes(lambda part: time.sleep(600 * part), range(2), 100))
    except KeyboardInterrupt:
        print("stopped")
    """
    assert output(code) == "stopped\n"


def test_workers_end_with_a_parent_that_is_killed():
    code = "list(in_processes(lambda _: (os.write(1, b'%d\\n' % os.getpid()), time.sleep(600)), range(2), 100))"
    with subprocess.Popen(call(code), stdout=subprocess.PIPE) as parent:
        workers = [psutil.Process(int(parent.stdout.readline())) for _ in range(2)]
        parent.kill()
        assert parent.stdout.read() == b""
    deadline = time.monotonic() + 20
    while any(map(is_alive, workers)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not any(map(is_alive, workers))


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_every_job_gives_what_one_process_does():
    alone = output(JOBS, "alone")
    assert "Fused" in alone
    assert output(JOBS, "forked") == alone
