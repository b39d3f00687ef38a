"""A server that only reads, and follows its copy of a project."""

import re
import shutil

from sightgraph import Project

READING_POSTS = {"/api/ask", "/api/plan"}


def files_of(folder):
    """Without SQLite's own locks and log, which a reader makes too."""
    paths = (each for each in folder.rglob("*") if each.is_file() and not each.name.endswith(("-shm", "-wal")))
    return {each: each.read_bytes() for each in paths}


def test_a_replica_refuses_every_write_and_follows_a_restore(sample_copy, serving, eventually, tmp_path):
    replica = Project(shutil.copytree(sample_copy.path, tmp_path / "replica"))
    (replica.path / "graph-cache.npz").unlink()
    before = files_of(replica.path)
    with serving(replica, "--read-only") as server:
        for path, operations in server.visitor.get("/openapi.json").json()["paths"].items():
            for method in operations.keys() - {"get"}:
                for client in server.visitor, server.owner:
                    reply = client.request(method, re.sub("{.*}", "1", path), json={})
                    assert (reply.status_code == 403) == (path not in READING_POSTS), path
                    assert path in READING_POSTS or "read-only" in reply.json()["error"]
        assert server.visitor.get("/api/overview").json()["read_only"]
        assert server.owner.get("/api/recommendations?model=node2vec").json()["field"] == "model"
        assert server.visitor.post("/api/plan", json={"start": "2027-05-04", "city": "Atlantis"}).status_code == 404
        assert files_of(replica.path) == before

        general = server.listed(user="kim")
        sample_copy.add_review("kim", general[0], 5)
        sample_copy.hide(general[1])
        sample_copy.backup(tmp_path / "backup")
        replica.restore(tmp_path / "backup", replace=True)
        eventually(lambda: general[1] not in server.listed())
        assert server.listed(user="kim") == [each.attraction for each in sample_copy.recommend("kim")]
        server.process.terminate()
        assert server.process.wait(60) == 0


def test_a_replica_makes_no_token_and_no_model(sample_copy, cli, monkeypatch):
    started = []
    monkeypatch.delenv("SIGHTGRAPH_TOKEN", raising=False)
    monkeypatch.setattr("sightgraph.web.server.serve", lambda project, settings, token, *_: started.append(token))
    call = "serve", "--read-only", "--port", 0, "--project", sample_copy.path
    assert cli(*call).code == 0
    assert (len(started[0]) > 40, (sample_copy.path / "token").exists()) == (True, False)
    shutil.rmtree(sample_copy.path / "models")
    untrained = cli(*call)
    assert (untrained.code, "sightgraph train" in untrained.err) == (1, True)
    assert not (sample_copy.path / "models").exists()
