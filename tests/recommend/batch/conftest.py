import json
import os
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path

import polars as pl
import pytest

ON_WORKERS = Path(__file__).parent / "on_workers"
LOOPBACK = "--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"


class Cluster:
    """A real scheduler and workers, each a process in an empty folder of its own. `settings` are Dask's."""

    def __init__(self, folder, settings, *options):
        self.folder, self.settings, self.processes, self.workers = folder, settings, [], []
        (folder / "dask.json").write_text(json.dumps(settings))
        self.scheduler = self._start("scheduler", "--port", 0, "--scheduler-file", "address", *options)
        self.address = json.loads(self._wait(self.scheduler, "address", ending="}"))["address"]

    def add_worker(self, preload="watch", path=(), memory=0):
        options = (
            "--nthreads",
            1,
            "--no-nanny",
            "--memory-limit",
            memory,
            "--local-directory",
            ".",
            "--preload",
            preload,
        )
        self.workers.append(worker := self._start("worker", self.address, *options, path=path))
        return worker

    def wait_for_workers(self, logged="Registered to"):
        for worker in self.workers:
            self._wait(worker, "log", logged)

    def kill(self, process):
        process.kill()
        process.wait()
        self.workers = [each for each in self.workers if each is not process]

    def logs(self):
        return "".join((each.folder / "log").read_text() for each in self.processes)

    def close(self):
        for process in self.processes:
            self.kill(process)

    def _start(self, role, *arguments, path=()):
        (folder := self.folder / f"{role}-{len(self.processes)}").mkdir()
        paths = os.pathsep.join(map(str, [*path, ON_WORKERS, os.environ.get("PYTHONPATH", "")]))
        environment = os.environ | {"PYTHONPATH": paths, "DASK_CONFIG": str(self.folder / "dask.json")}
        call = [sys.executable, "-m", f"distributed.cli.dask_{role}", *LOOPBACK, *map(str, arguments)]
        with (folder / "log").open("w") as log:
            process = subprocess.Popen(call, cwd=folder, env=environment, stdout=log, stderr=log)
        process.folder = folder
        self.processes.append(process)
        return process

    def _wait(self, process, name, inside="", ending=""):
        file, deadline = process.folder / name, time.monotonic() + 120
        while not (file.exists() and inside in (text := file.read_text()) and text.endswith(ending)):
            assert process.poll() is None, self.logs()
            assert time.monotonic() < deadline, self.logs()
            time.sleep(0.05)
        return text


@pytest.fixture(scope="module")
def start_cluster(tmp_path_factory):
    return lambda *arguments: closing(Cluster(tmp_path_factory.mktemp("cluster"), *arguments))


@pytest.fixture
def watch(monkeypatch):
    monkeypatch.syspath_prepend(ON_WORKERS)
    return __import__("watch")


@pytest.fixture
def rows_in():
    return lambda folder: pl.read_parquet(sorted(Path(folder).glob("*.parquet")), glob=False)


@pytest.fixture
def files_in():
    return lambda folder: {path.name: path.is_file() and path.read_bytes() for path in Path(folder).iterdir()}


@pytest.fixture
def ftp(tmp_path):
    """The address of a server of the folder `served`, for the user ann with the password s3cret."""
    from pyftpdlib.authorizers import DummyAuthorizer
    from pyftpdlib.handlers import FTPHandler
    from pyftpdlib.ioloop import IOLoop
    from pyftpdlib.servers import FTPServer

    (tmp_path / "served").mkdir()
    users = DummyAuthorizer()
    users.add_user("ann", "s3cret", str(tmp_path / "served"), perm="elradfmw")
    handler = type("Handler", (FTPHandler,), {"authorizer": users, "auth_failed_timeout": 0.001})
    server, stop = FTPServer(("127.0.0.1", 0), handler, IOLoop()), threading.Event()

    def serve():
        while not stop.is_set():
            server.ioloop.loop(0.01, blocking=False)
        server.close_all()

    (thread := threading.Thread(target=serve)).start()
    yield f"127.0.0.1:{server.address[1]}"
    stop.set()
    thread.join()
