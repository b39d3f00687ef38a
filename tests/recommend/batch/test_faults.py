"""A cluster that cannot do the work gives one line of error, and leaves the output as it was."""

import signal
import socket
import sys
import time
from pathlib import Path

import pytest

from sightgraph import Project, SightgraphError
from sightgraph.core.cluster.workers import connected
from sightgraph.core.progress import silent

TIMEOUT = "SIGHTGRAPH_CLUSTER_TIMEOUT"
BARE = "import sys\nsys.modules['sightgraph'] = None\n"


@pytest.fixture(scope="module")
def shared_cluster(start_cluster):
    """The last test ends its scheduler."""
    with start_cluster({"distributed": {"scheduler": {"allowed-failures": 0}}}) as cluster:
        yield cluster


@pytest.fixture
def cluster(shared_cluster):
    yield shared_cluster
    for worker in shared_cluster.workers:
        shared_cluster.kill(worker)


@pytest.fixture
def error_of(sample, cli):
    def error_of(address, code=1):
        outcome = cli("recommend", "--all", "--out", "lists", "--scheduler", address, "--project", sample.path)
        assert (outcome.code, outcome.out, outcome.err.count("\n")) == (code, "", 1), outcome.err
        assert not Path("lists").exists()
        return outcome.err

    return error_of


@pytest.fixture
def error_after(sample, files_in):
    """The error of a job that meets this mishap after its third part."""

    def error_after(mishap, address):
        project = Project(sample.path, progress=lambda task, done, total: done == 3 and mishap())
        with pytest.raises(SightgraphError) as caught:
            project.write_recommendations("lists", model="popularity", part_users=5, scheduler=address)
        assert not [name for name in files_in("lists") if not name.startswith("_sightgraph-drafts")]
        return str(caught.value)

    return error_after


@pytest.mark.parametrize("listening", [False, True], ids=["refusing", "silent"])
def test_an_address_with_no_scheduler(error_of, monkeypatch, listening):
    monkeypatch.setenv(TIMEOUT, "0.3")
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        if listening:
            own.listen()
        address = f"tcp://127.0.0.1:{own.getsockname()[1]}"
        assert f"Cannot reach a Dask scheduler at {address}" in error_of(address)


def test_a_wrong_call(error_of, monkeypatch):
    assert "Give the scheduler's address" in error_of("", 2)
    assert "s3cret" not in error_of("tcp://ann:s3cret@127.0.0.1:0", 2)
    assert "Cannot reach" in error_of("carrier-pigeon://127.0.0.1:0")
    monkeypatch.setenv(TIMEOUT, "soon")
    assert f"{TIMEOUT} is 'soon'" in error_of("tcp://127.0.0.1:0", 2)
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "pip install 'sightgraph[cluster]'" in error_of("tcp://127.0.0.1:0")


def test_a_scheduler_without_sightgraph(start_cluster, error_of, write):
    with start_cluster({}, "--preload", write("bare.py", BARE)) as bare:
        assert f"The scheduler at {bare.address} cannot run sightgraph" in error_of(bare.address)


def test_a_worker_of_another_version(cluster, error_of, tmp_path):
    (tmp_path / "sightgraph-0.0.1.dist-info").mkdir()
    (tmp_path / "sightgraph-0.0.1.dist-info/METADATA").write_text("Name: sightgraph\nVersion: 0.0.1\n")
    cluster.add_worker(path=[tmp_path])
    cluster.wait_for_workers()
    assert "has other versions than this machine: sightgraph 0.0.1 (code" in error_of(cluster.address)


def test_no_workers(cluster, error_of, monkeypatch):
    monkeypatch.setenv(TIMEOUT, "1")
    assert f"has had no workers for 1 s. Start one with: dask worker {cluster.address}" in error_of(cluster.address)


def test_a_worker_without_sightgraph_that_joins_mid_job(cluster, error_after, write):
    def join():
        # Given a part before the client's next look at the workers, it would die instead.
        time.sleep(1)
        cluster.add_worker(write("bare.py", BARE))
        cluster.wait_for_workers()

    cluster.add_worker()
    cluster.wait_for_workers()
    assert "cannot run sightgraph" in error_after(join, cluster.address)


def test_a_worker_with_too_little_memory(cluster, sample, monkeypatch):
    cluster.add_worker(memory="10MB")
    cluster.wait_for_workers("Pausing worker")
    monkeypatch.setenv(TIMEOUT, "1")
    with pytest.raises(SightgraphError, match=r"Every worker has been paused for 3 s for lack of memory"):
        sample.write_recommendations("lists", scheduler=cluster.address)


def test_a_part_that_kills_its_workers(cluster, watch):
    cluster.add_worker()
    cluster.wait_for_workers()
    with connected(cluster.address) as workers, pytest.raises(SightgraphError, match="1 worker died on one part"):
        list(workers.map(watch.die, None, [0], silent))


def test_a_scheduler_that_freezes_or_dies_mid_job(cluster, error_after, monkeypatch, capfd):
    cluster.add_worker()
    cluster.wait_for_workers()
    monkeypatch.setenv(TIMEOUT, "1")
    assert "has not answered for 3 s" in error_after(
        lambda: cluster.scheduler.send_signal(signal.SIGSTOP), cluster.address
    )
    cluster.scheduler.send_signal(signal.SIGCONT)
    monkeypatch.delenv(TIMEOUT)
    assert "was lost. Start it again" in error_after(lambda: cluster.kill(cluster.scheduler), cluster.address)
    assert capfd.readouterr().err == ""
