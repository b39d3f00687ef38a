"""A disk that is full, and a folder that is read-only."""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing, suppress
from pathlib import Path

import pytest

from sightgraph import Project, StoreError
from sightgraph.store import connections
from sightgraph.store.database import open_store

READS = ["stats"], ["show", "Sight 3"], ["recommend", "--user", "u1"], ["ask", "Where is Sight 3?"], ["check"]


@pytest.fixture
def writes(files, fresh):
    fresh().backup(archive := Path("earlier.zip").absolute())
    return (
        *(
            ["import", "reviews", files / "long.csv"],
            ["train", "--set", "ranker=fixed"],
            ["restore", archive, "--replace"],
        ),
        *(["merge", "1", "2"], ["hide", "1"], ["extract"]),
    )


class Disk:
    """A small file system where one can be mounted, else a limit on the size of the files that a command writes."""

    def __init__(self, folder, mounted):
        self.folder, self.mounted, self.faults = folder, mounted, {}

    def leave(self, room):
        self.faults = {} if self.mounted else {"file_bytes": max(room, 4096)}
        if self.mounted:
            (self.folder / "filler").write_bytes(b"")
            (self.folder / "filler").write_bytes(bytes(shutil.disk_usage(self.folder).free - room))

    def clear(self):
        (self.folder / "filler").unlink(missing_ok=True)


@pytest.fixture(params=["tmpfs if it mounts", "size limit"])
def disk(request, tmp_path):
    (folder := tmp_path / "disk").mkdir()
    mounted = False
    with suppress(FileNotFoundError):
        call = ["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", folder]
        mounted = "tmpfs" in request.param and subprocess.run(call, capture_output=True, check=False).returncode == 0
    yield Disk(folder, mounted)
    if mounted:
        subprocess.run(["umount", "--lazy", folder], check=True)


def test_on_a_full_disk_reading_works_and_writing_fails_without_harm(disk, runner, fresh, writes, state, leftovers):
    old = state(project := fresh(disk.folder / "project"))
    (project.path / "graph-cache.npz").unlink()
    disk.leave(0)
    for arguments in READS[0], READS[2], READS[4]:
        assert (ended := runner.run(project, *arguments, **disk.faults)).code == 0, ended.err
    for arguments in *writes, ["backup", disk.folder / "backup.zip"]:
        ended = runner.run(project, *arguments, **disk.faults)
        assert ended.code == 1
        assert any(each in ended.err for each in ("room", "No space left", "too large")), ended.err
    disk.clear()
    assert (state(project), project.check(), leftovers(disk.folder)) == (old, [], [])
    assert not (disk.folder / "backup.zip").exists()
    assert runner.run(project, *writes[0]).code == 0


def test_a_disk_that_fills_up_midway_leaves_the_old_state_or_the_new(disk, runner, fresh, files, state, leftovers):
    importing, restoring = (
        ["import", "reviews", files / "long.csv"],
        ["restore", Path("big.zip").absolute(), "--replace"],
    )
    old = state(project := fresh(disk.folder / "project"))
    assert runner.run(project, *importing).code == 0
    new, ends = state(project), set()
    project.backup("big.zip")
    for arguments, room in (importing, 1), (importing, 4), (restoring, 2), (restoring, 5), (restoring, 7):
        disk.clear()
        project = fresh(project.path)
        disk.leave(room * 2**20)
        ended = runner.run(project, *arguments, **disk.faults)
        disk.clear()
        assert (state(project), project.check()) == ([new, old][ended.code], []), ended.err
        assert leftovers(project.path) == []
        ends.add(ended.code)
    assert ends == {0, 1}


def listing(project):
    return {each: each.read_bytes() for each in project.path.rglob("*") if each.is_file()}


def protect(*paths):
    for each in paths:
        each.chmod(0o555 if each.is_dir() else 0o444)


@pytest.mark.parametrize("log", ["no log", "log and index", "log alone"])
def test_a_read_only_project_answers_and_is_backed_up_but_refuses_writes(log, runner, fresh, writes, tmp_path):
    source = fresh()
    with closing(sqlite3.connect(source.path / "sightgraph.sqlite")) as keeping_the_log:
        if log != "no log":
            keeping_the_log.execute("PRAGMA user_version")
        source.add_review("late", "1")
        project = Project(shutil.copytree(source.path, tmp_path / "copy"))
    if log == "log alone":
        (project.path / "sightgraph.sqlite-shm").unlink()
    assert (project.path / "sightgraph.sqlite-wal").exists() == (log != "no log")
    protect(project.path, *project.path.rglob("*"))
    before = listing(project)
    for arguments in *READS, ["backup", tmp_path / "backup.zip"]:
        assert (ended := runner.run(project, *arguments, unprivileged=True)).code == 0, ended.err
    assert json.loads(runner.run(project, "stats", "--format", "json", unprivileged=True).out)["reviews"] == 241
    for arguments in writes if log == "no log" else writes[3:4]:
        ended = runner.run(project, *arguments, unprivileged=True)
        assert (ended.code, "read-only" in ended.err or "Permission denied" in ended.err) == (1, True), ended.err
    assert listing(project) == before
    Project("restored").restore("backup.zip")
    assert len(Project("restored").reviews_of("late")) == 1


def test_a_read_only_project_lists_by_a_model_that_it_has_not_stored(runner, fresh):
    protect((project := fresh()).path, project.path / "models")
    ended = runner.run(project, "recommend", "--user", "u1", "--model", "item-cf", unprivileged=True)
    assert (ended.code, "10. Sight" in ended.out, "this run only" in ended.err) == (0, True, True), ended.err


def test_a_read_only_database_in_a_writable_folder_gets_no_files_that_would_block_later_writes(runner, fresh):
    protect((project := fresh()).path / "sightgraph.sqlite")
    assert [runner.run(project, *each, unprivileged=True).code for each in (["stats"], ["hide", "1"])] == [0, 1]
    (project.path / "sightgraph.sqlite").chmod(0o644)
    assert runner.run(project, "hide", "1", unprivileged=True).code == 0


def test_a_server_that_may_not_write_follows_the_owners_changes(runner, fresh, eventually):
    protect((project := fresh()).path)
    with runner.serving(project, unprivileged=True) as (_, client):
        assert len(client.get("/api/recommendations", params={"user": "u1"}).json()) == 10
        refused = client.post("/api/reviews", json={"user": "kim", "attraction": "1"})
        assert (refused.status_code, "read-only" in refused.text) == (503, True)
        project.path.chmod(0o755)
        project.hide("1")
        eventually(lambda: client.get("/api/attractions/1").status_code == 404)


def test_a_reader_without_locks_notices_a_writer(fresh, monkeypatch):
    project = fresh()

    def read_across_a_write():
        monkeypatch.setattr(connections.os, "access", lambda *_: False)
        with open_store(project.path):
            monkeypatch.undo()
            project.hide("1")

    with pytest.raises(StoreError, match="written to while it was being read"):
        read_across_a_write()
