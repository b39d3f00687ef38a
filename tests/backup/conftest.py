import socket
import sqlite3
from contextlib import closing

import pytest


@pytest.fixture
def small(fill):
    """With the model item-cf."""
    project = fill(
        "id,name,city\n" + "".join(f"{at},Sight {at},Xi'an\n" for at in range(6)),
        "user,attraction,rating,time\n"
        + "".join(f"{user},{at},5,2024-01-01\n" for user in ("ann", "bob", "zelda") for at in range(len(user))),
        "head,relation,tail\nuser:zelda,lives_in,Hyrule\n1,built_by,Zhu",
    )
    project.train("item-cf")
    return project


@pytest.fixture
def sql():
    """Change a database behind sightgraph's back."""

    def sql(folder, script):
        with closing(sqlite3.connect(folder / "sightgraph.sqlite")) as connection:
            connection.executescript(script)

    return sql


@pytest.fixture
def listing():
    return lambda folder: {each: each.is_file() and each.read_bytes() for each in folder.rglob("*")}


@pytest.fixture(params=["half", "100 bytes", "header", "schema", "one page"])
def ruin(request):
    """Each way to damage a project's database."""

    def ruin(folder):
        with closing(sqlite3.connect(folder / "sightgraph.sqlite")) as connection:
            (start,) = connection.execute(
                "SELECT 4096 * rootpage FROM sqlite_master WHERE name = 'rejected'"
            ).fetchone()
        whole = (path := folder / "sightgraph.sqlite").read_bytes()
        damaged = {
            "half": whole[: len(whole) // 2],
            "100 bytes": whole[:100],
            "header": b"ruin" + whole[4:],
            "schema": whole.replace(b"CREATE TABLE reviews", b"CREATE FABLE reviews"),
            "one page": whole[: start - 4096] + b"ruin" * 1024 + whole[start:],
        }
        path.write_bytes(damaged[request.param])
        return request.param

    return ruin


@pytest.fixture
def closed_port():
    """A port of the test's own, on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]
