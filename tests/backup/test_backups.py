import json
import logging
import shutil
import zipfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from sightgraph import Project, StoreError
from sightgraph.backup import archive, job
from sightgraph.store.models import ModelFiles

LIST, DATABASE = "sightgraph-backup.json", "sightgraph.sqlite"


def contents(project):
    models = {each.name: each.read_bytes() for each in project.path.glob("models/*")}
    return [project.export(kind) for kind in ("attractions", "reviews", "triples")], project.sources(), models


def test_a_restore_gives_the_same_data_and_lists_and_a_backup_has_the_key_but_not_the_token(sample_copy, cli):
    (sample_copy.path / "token").write_text("secret")
    (sample_copy.path / "pseudonyms.key").write_bytes(b"k" * 32)
    made = cli("backup", "a.zip", "--format", "json")
    assert json.loads(made.out) == {"file": "a.zip", "bytes": Path("a.zip").stat().st_size}
    with zipfile.ZipFile("a.zip") as packed:
        assert packed.namelist() == [LIST, DATABASE, "models/auto.npz", "pseudonyms.key"]
    restored = cli("restore", "a.zip", "--project", "a/new/folder", "--format", "json")
    assert json.loads(restored.out) == sample_copy.stats()
    copy = Project("a/new/folder")
    assert (contents(copy), copy.recommend("food-1")) == (contents(sample_copy), sample_copy.recommend("food-1"))
    assert (copy.path / "pseudonyms.key").read_bytes() == b"k" * 32
    assert [each.stat().st_mode & 0o777 for each in (Path("a.zip"), copy.path / "pseudonyms.key")] == [0o600] * 2


def test_a_restore_needs_replace_and_then_drops_later_data_and_models_but_keeps_the_token(small, cli):
    small.backup("a.zip")
    before = contents(small)
    small.add_review("kim", "1"), small.train("popularity"), small.hide("2")
    (small.path / "token").write_text("secret")
    refused = cli("restore", "a.zip")
    assert (refused.code, "--replace" in refused.err, len(small.reviews_of("kim"))) == (1, True, 1)
    assert "Removed the model popularity" in cli("restore", "a.zip", "--replace").err
    assert (contents(small), (small.path / "token").read_text()) == (before, "secret")


def test_a_project_that_had_the_default_model_keeps_one_trained_on_the_restored_data(small):
    small.backup("a.zip")
    small.add_attraction(id="late", name="Late")
    small.train()
    small.restore("a.zip", replace=True)
    assert ModelFiles(small.path).load("auto").attraction_ids == list("012345")


def test_a_backup_overwrites_nothing_but_an_empty_file(small, cli, write):
    small.backup(write("a.zip", ""))
    for path in Path("a.zip"), small.path / DATABASE:
        before, refused = path.read_bytes(), cli("backup", path)
        assert (refused.code, "exists" in refused.err, path.read_bytes()) == (1, True, before)
    assert [cli("backup", each).code for each in (small.path, "no/folder.zip")] == [2, 2]
    assert "There is no project" in cli("backup", "b.zip", "--project", "nowhere").err


def test_a_user_erased_since_the_backup_stays_out_of_the_data_the_models_and_the_files(small, cli, listing):
    vectors = small.train("node2vec", walks=1).arrays["user_vectors"]
    small.backup("a.zip")
    small.erase_user("zelda")
    assert "Left out 1 user erased" in cli("restore", "a.zip", "--replace").err
    assert {each.user for each in small.export("reviews")} == {"ann", "bob"}
    assert [path for path, held in listing(small.path).items() if held and b"zelda" in held] == []
    np.testing.assert_array_equal(ModelFiles(small.path).load("node2vec").arrays["user_vectors"], vectors[:2])
    small.import_reviews([{"user": user, "attraction": "1", "time": "2024-02-02"} for user in ("zelda", "kim")])
    assert (small.reviews_of("zelda"), small.check()) == ([], [])


def test_what_an_erased_user_wrote_later_is_restored(small):
    small.erase_user("zelda")
    review = small.add_review("zelda", "1")
    small.backup("a.zip")
    small.restore("a.zip", replace=True)
    assert small.reviews_of("zelda") == [review]


def test_a_user_erased_during_the_restore_stays_erased(small, monkeypatch):
    small.backup("a.zip")
    prepare, pending = job.prepare_copy, ["zelda"]

    def erase_first(copy):
        while pending:
            small.erase_user(pending.pop())
        return prepare(copy)

    monkeypatch.setattr(job, "prepare_copy", erase_first)
    small.restore("a.zip", replace=True)
    assert (small.reviews_of("zelda"), len(small.reviews_of("ann"))) == ([], 3)


def test_a_damaged_project_is_not_backed_up_but_is_restored(small, ruin, cli):
    small.backup("a.zip")
    small.erase_user("zelda")
    ruin(small.path)
    (small.path / DATABASE).chmod(0o600)
    refused = cli("backup", "b.zip")
    assert (refused.code, "damaged" in refused.err, Path("b.zip").exists()) == (1, True, False)
    assert "--replace" in cli("restore", "a.zip").err
    restored = cli("restore", "a.zip", "--replace")
    assert (restored.code, small.check(), len(small.reviews_of("ann"))) == (0, [], 3)
    assert bool(small.reviews_of("zelda")) == ("Erase again" in restored.err)
    assert (small.path / DATABASE).stat().st_mode & 0o777 == 0o600


def test_who_was_erased_is_read_from_a_database_that_lost_its_end(small):
    small.backup("a.zip")
    small.erase_user("zelda")
    path = small.path / DATABASE
    path.write_bytes(path.read_bytes()[:-4096])
    small.restore("a.zip", replace=True)
    assert small.reviews_of("zelda") == []


def test_a_damaged_model_does_not_keep_the_data_from_being_saved(small, caplog):
    (small.path / "models" / "item-cf.npz").write_bytes(b"PK")
    with caplog.at_level(logging.WARNING):
        small.backup("a.zip")
    Project("new").restore("a.zip")
    assert ("Left out the model item-cf" in caplog.text, Project("new").stats()) == (True, small.stats())


@pytest.fixture
def refuses(small, cli, listing):
    """Around the making of bad.zip, from a dict of the files in good.zip. Neither kind of restore changes anything."""
    small.backup("good.zip")
    with zipfile.ZipFile("good.zip") as good:
        members = {name: good.read(name) for name in good.namelist()}

    @contextmanager
    def refuses(cause, method=zipfile.ZIP_DEFLATED):
        yield members
        if not Path("bad.zip").exists():
            members.setdefault(LIST, json.dumps({"format": 1, "files": list(members)}))
            with zipfile.ZipFile("bad.zip", "w", method) as bad:
                for name, held in members.items():
                    bad.writestr(name, held)
        before = listing(Path.cwd())
        for options in ["--replace"], ["--project", "new"]:
            outcome = cli("restore", "bad.zip", *options)
            assert (outcome.code, cause in outcome.err, ".tmp" in outcome.err) == (1, True, False), outcome.err
        assert listing(Path.cwd()) == before

    return refuses


@pytest.mark.parametrize("kept", [0, 0.5, 0.99])
def test_part_of_an_archive_is_refused(refuses, write, kept):
    with refuses("not a backup, or only part of one"):
        write("bad.zip", (whole := Path("good.zip").read_bytes())[: int(kept * len(whole))])


def test_another_zip_file_is_refused(refuses):
    with refuses("not a backup"), zipfile.ZipFile("bad.zip", "w") as other:
        other.writestr("sights.csv", "name\nA")


def test_a_wrong_byte_anywhere_in_an_archive_is_refused_or_harmless(small, write, tmp_path):
    small.backup("a.zip")
    whole, found = Path("a.zip").read_bytes(), []
    for at in None, *range(0, len(whole) - 300, 41), *range(len(whole) - 300, len(whole)):
        path = write("b.zip", whole if at is None else whole[:at] + bytes([whole[at] ^ 0x21]) + whole[at + 1 :])
        shutil.rmtree(out := tmp_path / "out", ignore_errors=True)
        out.mkdir()
        try:
            archive.unpack(path, out)
            found.append(sorted((each.name, each.read_bytes()) for each in out.rglob("*.*")))
        except StoreError:
            found.append(None)
    assert found[0]
    assert all(each in (None, found[0]) for each in found)
    assert found.count(None) > len(found) / 2


@pytest.mark.parametrize("name", ["../a.npz", "models/../../a.npz", "{}/a.npz", "models\\..\\a.npz", "token"])
def test_a_file_of_any_other_name_is_refused(refuses, name, tmp_path):
    with refuses("no file of a project") as members:
        members[name.format(tmp_path)] = b"x"
        del members[LIST]


def test_a_missing_file_is_noticed(refuses):
    with refuses("not those that it lists") as members:
        del members["models/item-cf.npz"]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("PRAGMA user_version = 99", "Upgrade sightgraph"),
        ("PRAGMA user_version = 0", "its database is empty"),
        ("DROP TABLE hidden", "the table hidden is missing"),
        ("UPDATE attractions SET fields = '{}'", "no graph can be built"),
    ],
)
def test_an_archive_of_a_bad_or_newer_database_is_refused(refuses, small, sql, script, cause):
    with refuses(cause) as members:
        sql(other := Path(shutil.copytree(small.path, "other")), script)
        members[DATABASE] = (other / DATABASE).read_bytes()


def test_a_newer_kind_of_archive_is_refused(refuses):
    with refuses("Upgrade sightgraph") as members:
        members[LIST] = '{"format": 2}'


@pytest.mark.parametrize(("size", "cause"), [(101 * 10**9, "the limit is 100 GB"), (2 * 10**9, "has room for")])
def test_an_absurd_size_is_refused_before_unpacking(refuses, monkeypatch, size, cause):
    usage = shutil.disk_usage(".")._replace(free=10**9)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with refuses(cause) as members, zipfile.ZipFile("bad.zip", "w") as bad:
        for name, held in members.items():
            bad.writestr(name, held)
        bad.getinfo(DATABASE).file_size = size


def test_a_method_that_unpacks_without_bound_is_refused(refuses):
    with refuses("not a backup", zipfile.ZIP_BZIP2):
        pass


def test_a_model_that_hides_its_size_is_refused(refuses):
    with refuses("packed twice") as members:
        np.savez_compressed("zeros.npz", header=np.zeros(10**6))
        members["models/item-cf.npz"] = Path("zeros.npz").read_bytes()
