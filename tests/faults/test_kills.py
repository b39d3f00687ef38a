"""SIGKILL at seeded random moments. For more of them: SIGHTGRAPH_KILLS=100 pytest -s tests/faults/test_kills.py"""

import os
import random
import shutil
import signal
from collections import Counter
from contextlib import suppress
from itertools import count, pairwise
from pathlib import Path
from threading import Timer

import httpx
import pytest

from sightgraph import Project

COMMANDS = {
    "import": lambda files: ["import", "reviews", files / "long.csv"],
    "first import": lambda files: ["import", "attractions", files / "sights.csv", files / "more.csv"],
    "merge": lambda files: ["merge", "1", "2"],
    "train": lambda files: ["train", "--seed", "1"],
    "extract": lambda files: ["extract"],
    "restore": lambda files: ["restore", files / "backup.zip", "--replace"],
}
NAMES = [*COMMANDS, "serve"]


def kills_of(name):
    return len(range(NAMES.index(name), int(os.environ.get("SIGHTGRAPH_KILLS", 2 * len(NAMES))), len(NAMES)))


@pytest.fixture
def prepare(fresh, files, project):
    """Puts the project in the state from which a command starts."""

    def prepare(name):
        if name == "first import":
            shutil.rmtree(project.path, ignore_errors=True)
            return Project(project.path)
        if name == "restore" and not (files / "backup.zip").exists():
            other = fresh()
            other.import_attractions(files / "more.csv")
            other.train(seed=2, ranker="fixed", embeddings=False), other.train("item-cf")
            (other.path / "pseudonyms.key").write_bytes(b"k" * 32)
            other.backup(files / "backup.zip")
        old = fresh()
        if name == "restore":
            old.train("popularity")
        return old

    return prepare


def moment(steps, chance):
    """A step, and a time before the next. Half go by the steps' lengths; half fall anywhere after a write has begun."""
    lengths = [later - earlier for (_, earlier), (_, later) in pairwise(steps)]
    writing = next(at for at, (name, _) in enumerate(steps) if "mode=rwc" in name or name.endswith(".tmp"))
    by_length = chance.choices(range(len(lengths)), lengths)[0]
    step = chance.choice([by_length, chance.randrange(writing, len(lengths))])
    return step, chance.random() * lengths[step]


@pytest.mark.parametrize("name", COMMANDS)
def test_a_killed_command_leaves_the_old_state_or_the_new(name, runner, files, prepare, state, leftovers):
    arguments, chance, ends = COMMANDS[name](files), random.Random(name), Counter()
    old = state(project := prepare(name))
    whole = runner.run(project, *arguments)
    new = state(project)
    assert (whole.code, old != new) == (0, True), whole.err
    while ends.total() < kills_of(name):
        project, kill = prepare(name), moment(whole.steps, chance)
        if (code := runner.run(project, *arguments, kill=kill).code) == 0:
            continue
        assert code == -signal.SIGKILL
        found = state(project)
        assert found in (old, new), kill
        assert not found or project.check() == []
        ends["old" if found == old else "new"] += 1
        again = runner.run(project, *arguments)
        assert again.code == 0, again.err
        project.stats()
        assert (state(project), leftovers(project.path)) == (new, [])
    print(f"\n{name}: {ends['old']} old, {ends['new']} new")  # noqa: T201


def test_a_restore_killed_at_each_step_around_its_commit_keeps_data_and_models_together(runner, files, prepare, state):
    arguments, old = COMMANDS["restore"](files), state(project := prepare("restore"))
    steps, new = runner.run(project, *arguments).steps, state(project)
    moves = [at for at, (name, _) in enumerate(steps) if name.startswith(("os.rename", "os.remove"))]
    ends = []
    for step in (at for at in moves if ".handover" in steps[at][0] or "/models/" in steps[at][0]):
        project = prepare("restore")
        assert runner.run(project, *arguments, kill=(step, 0)).code == -signal.SIGKILL
        ends.append([old, new].index(state(project)))
    assert (ends == sorted(ends), ends.count(0) >= 2, ends.count(1) >= 5) == (True, True, True)


def children_of(parent):
    found = []
    for status in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            found += [status] * (int(status.read_text().rpartition(")")[2].split()[1]) == parent)
    return found


def is_gone(status):
    try:
        return status.read_text().rpartition(")")[2].split()[0] == "Z"
    except OSError:
        return True


def write_until_killed(client):
    """Reviews, and now and then a new attraction. Gives those that were sent; all but the last were acknowledged."""
    sent = []
    with suppress(httpx.TransportError):
        for at in count():
            sent.append(name := f"new-{at}")
            if at % 10 == 9:
                reply = client.post("/api/attractions", json={"id": name, "name": name})
            else:
                reply = client.post("/api/reviews", json={"user": name, "attraction": at % 30, "rating": 5})
            assert reply.is_success, reply.text
    return sent


def test_a_killed_server_keeps_every_acknowledged_write_and_no_child(runner, fresh, eventually, leftovers):
    chance, ends = random.Random("serve"), Counter()
    for _ in range(kills_of("serve")):
        with runner.serving(project := fresh()) as (pid, client):
            assert client.post("/api/train", json={}).status_code == 202
            # The first child is multiprocessing's resource tracker, and the second does the training.
            eventually(lambda: len(children_of(pid)) > 1)
            children = children_of(pid)
            Timer(chance.uniform(0.02, 0.5), os.kill, (pid, signal.SIGKILL)).start()
            sent = write_until_killed(client)
        eventually(lambda: all(map(is_gone, children)))  # noqa: B023
        stored = {each.user for each in project.export("reviews")} | {each.id for each in project.export("attractions")}
        assert {each for each in stored if each.startswith("new-")} - {sent[-1]} == set(sent[:-1])
        assert project.check() == []
        ends["new" if sent[-1] in stored else "old"] += 1
        ends["acknowledged"] += len(sent) - 1
        with runner.serving(project) as (_, client):
            assert client.post("/api/reviews", json={"user": "next", "attraction": "1"}).status_code == 200
            assert len(client.get("/api/recommendations", params={"user": "next"}).json()) == 10
        # That server is killed too, perhaps while it caches its graph. The next graph to be built clears the draft.
        project.add_review("last", "1")
        project.stats()
        assert leftovers(project.path) == []
    print(f"\nserve: {ends['old']} old, {ends['new']} new, {ends['acknowledged']} acknowledged writes")  # noqa: T201
