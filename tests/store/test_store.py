import sqlite3
from contextlib import closing

import numpy as np
import pytest

from sightgraph import Project, StoreError, TrainingError
from sightgraph.embed import margin
from sightgraph.store.arrays import read_arrays, write_arrays


def test_a_newer_format_is_refused_untouched(fill):
    project = fill("name\nA")
    database = project.path / "sightgraph.sqlite"
    with closing(sqlite3.connect(database)) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = database.read_bytes()
    for call in project.stats, lambda: project.import_attractions([{"name": "B"}]):
        with pytest.raises(StoreError, match=r"format 99.*Upgrade"):
            call()
    assert database.read_bytes() == before


def test_a_damaged_graph_cache_is_rebuilt(sample_copy, sample):
    (sample_copy.path / "graph-cache.npz").write_bytes(b"PK damaged")
    assert sample_copy.export("triples") == sample.export("triples")


def test_an_open_project_sees_what_another_one_imports(fill):
    project = fill("name\nA")
    assert project.stats()["attractions"] == 1
    Project(project.path).import_attractions([{"name": "B"}])
    assert project.stats()["attractions"] == 2


def test_a_model_file_holds_its_ids_settings_and_seed(sample_copy):
    sample_copy.train("kg-cf", seed=7, eta=0.5, epochs=2)
    header, arrays = read_arrays(sample_copy.path / "models" / "kg-cf.npz")
    assert (header["format"], header["seed"], header["settings"]["eta"]) == (1, 7, 0.5)
    assert header["attraction_ids"] == [each.id for each in sample_copy.export("attractions")]
    assert arrays["attraction_vectors"].shape == (len(header["attraction_ids"]), 50)


@pytest.mark.parametrize("fault", ["NaN loss", "full disk"])
def test_a_failed_training_leaves_the_previous_model(sample_copy, monkeypatch, fault):
    sample_copy.train("kg-cf", epochs=2)
    before = {path: path.read_bytes() for path in (sample_copy.path / "models").iterdir()}

    def run_out_of_space(file, **arrays):
        file.write(b"PK")
        raise OSError(28, "No space left on device")

    if fault == "NaN loss":
        monkeypatch.setattr(margin, "train_pairs", lambda *arguments: float("nan"))
    else:
        monkeypatch.setattr(np, "savez", run_out_of_space)
    with pytest.raises((TrainingError, StoreError), match=r"no longer finite|No space left"):
        sample_copy.train("kg-cf", seed=1, epochs=2)
    assert {path: path.read_bytes() for path in (sample_copy.path / "models").iterdir()} == before


def test_a_truncated_model_says_how_to_recover(sample_copy):
    path = sample_copy.path / "models" / "auto.npz"
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(StoreError, match=r"damaged.*sightgraph train"):
        sample_copy.recommend("food-1")


def test_pickles_are_neither_written_nor_loaded(tmp_path):
    objects = np.array([{}], object)
    with pytest.raises(ValueError, match="pickle"):
        write_arrays(tmp_path / "a.npz", {}, {"objects": objects})
    np.savez(tmp_path / "b.npz", header=np.frombuffer(b"{}", np.uint8), objects=objects)
    with pytest.raises(StoreError, match="pickle"):
        read_arrays(tmp_path / "b.npz")
