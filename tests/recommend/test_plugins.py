"""Plug-ins are found as installed packages are: through the entry points in a .dist-info folder on the path."""

import os
import runpy
import subprocess
import sys
import tomllib
from pathlib import Path

import httpx
import numpy as np
import pytest

from sightgraph import ConfigError, Project
from sightgraph.graph.visits import Visits
from sightgraph.recommend.explain.ablation import AblationExplainer
from sightgraph.recommend.plugins import GROUP, PluginError
from sightgraph.recommend.scorers.registry import METHODS, MODELS, plugins

EXAMPLE = Path(__file__).parents[2] / "examples/svd-scorer"
EXAMPLE_ENTRIES = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]["entry-points"][GROUP]
TRIALS = """
from dataclasses import dataclass
import numpy as np
from sightgraph.recommend.scorer import Method

@dataclass(frozen=True)
class Config: ...

@dataclass
class Scorer:
    score: object

def giving(score):
    return Method(Config, lambda *_: Scorer(score))

def count_pairs(graph, *_):
    visited = graph.visits.matrix(np.ones(len(graph.visits.attractions)), graph.attraction_count)
    return {"pairs": (visited.T @ visited).toarray()}

def by_pairs(graph, config, arrays):
    pairs = (arrays or count_pairs(graph))["pairs"]
    return Scorer(lambda rows, places, _: rows.matrix(np.ones(len(rows.attractions)), len(pairs)) @ pairs[:, places])

trained = Method(Config, by_pairs, count_pairs, blinded=lambda arrays: arrays)
untrained = Method(Config, by_pairs)
raising = giving(lambda *_: {}["a secret"])
misshapen = giving(lambda *_: [1])
negative = giving(lambda rows, places, _: -np.ones((len(rows), len(places))))
short = Method(Config, by_pairs, lambda *_: {"attraction_rows": np.ones(1)})
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    site = tmp_path / "site"
    site.mkdir()
    (site / "trials.py").write_text(TRIALS)
    (site / "exits.py").write_text("raise SystemExit(3)")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(EXAMPLE)

    def install(entries, package="plugin"):
        (folder := site / f"{package}-1.dist-info").mkdir()
        (folder / "METADATA").write_text(f"Name: {package}\nVersion: 1\n")
        lines = [f"[{GROUP}]", *(f"{name} = {target}" for name, target in entries.items())]
        (folder / "entry_points.txt").write_text("\n".join(lines))
        monkeypatch.syspath_prepend(site)
        plugins.cache_clear()

    yield install
    plugins.cache_clear()
    for module in "trials", "sightgraph_svd":
        sys.modules.pop(module, None)


class TestExample(runpy.run_path(str(EXAMPLE / "test_svd.py"))["TestSvd"]):
    @pytest.fixture
    def sample_project(self, sample_copy):
        return sample_copy

    @pytest.fixture(autouse=True)
    def _installed(self, install):
        install(EXAMPLE_ENTRIES)


def test_the_example_trains_and_is_evaluated(install, sample_copy, cli):
    install(EXAMPLE_ENTRIES)
    assert cli("train", "--model", "svd", "--set", "factors=8").code == 0
    assert np.load(sample_copy.path / "models/svd.npz")["attraction_factors"].shape[1] == 8
    ndcg = {row.model: row.ndcg for row in sample_copy.evaluate(models="svd").lists.rows}
    assert ndcg["svd"] > ndcg["popularity"]


def test_the_example_is_served_beside_broken_plugins(install, sample_copy, tmp_path):
    install(EXAMPLE_ENTRIES | {"missing": "no_such_module:METHOD", "raising": "trials:raising"})
    sample_copy.train("svd")
    sample_copy.train("raising")
    like = sample_copy.recommend(model="popularity")[0].attraction
    expected = [line.attraction for line in sample_copy.recommend(like=like, model="svd", k=3)]
    call = [sys.executable, "-B", "-m", "sightgraph", "serve", "--port", "0"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "SIGHTGRAPH_TOKEN": "a-token-for-tests"}
    with subprocess.Popen(call, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            with httpx.Client(base_url=server.stdout.readline().split()[-1], timeout=120, trust_env=False) as client:

                def listed(model, **headers):
                    query = {"like": like, "model": model, "k": 3}
                    return client.get("/api/recommendations", params=query, headers=headers)

                owners = listed("svd", Authorization="Bearer a-token-for-tests").json()
                assert [line["attraction"] for line in owners] == expected
                assert [len(listed(model).raise_for_status().json()) for model in ("svd", "auto")] == [3, 3]
                assert [listed(model).is_error for model in ("missing", "raising")] == [True, True]
                assert "secret" not in listed("raising").text
                assert client.get("/api/overview").json()["models"][-1] == "svd"
        finally:
            server.kill()


@pytest.mark.parametrize("model", ["trained", "untrained"])
def test_a_plugin_that_tells_all_tells_the_public_nothing_that_two_users_share(install, tmp_path, model):
    install({model: f"trials:{model}"})
    views = []
    for beside, other in ("B", "C"), ("C", "B"):
        likes = [(user, place) for user in "abc" for place in "ABC"]
        likes += [(user, place) for user in "de" for place in ("X", beside)] + [(user, other) for user in "fg"]
        project = Project(tmp_path / beside)
        project.import_attractions([{"id": place, "name": place} for place in "ABCX"])
        project.import_reviews([{"user": user, "attraction": place} for user, place in likes])
        views.append(project.pinned({model: project.train(model)}))
    for asked in {"like": "X"}, {"like": ["A", "X"]}, {"like": "A", "dislike": "X"}:
        assert views[0].recommend(model=model, **asked) != views[1].recommend(model=model, **asked)
        assert views[0].public().recommend(model=model, **asked) == views[1].public().recommend(model=model, **asked)
    assert [line.score for line in views[0].public().recommend(like="A", model=model, k=2)] == [3, 3]


@pytest.mark.parametrize("target", ["no_such_module:METHOD", "exits:METHOD", "trials:Config", "trials:absent"])
def test_a_plugin_that_cannot_be_loaded_fails_alone(install, fill, caplog, target):
    install({"broken": target, "working": "trials:trained"})
    assert list(METHODS) == [*MODELS, "working"]
    assert "The plug-in broken cannot be loaded" in caplog.text
    with pytest.raises(ConfigError, match="model broken is a plug-in that cannot be loaded"):
        fill("name\nA\nB").train("broken")


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("raising", "failed with KeyError.$"),
        ("misshapen", "must give scores of the shape"),
        ("negative", "must give finite scores from 0 up"),
        ("short", "gave attraction_rows, which must hold floats and a row for each attraction"),
    ],
)
def test_a_fault_in_use_names_the_plugin(install, fill, model, message):
    install({model: f"trials:{model}"})
    with pytest.raises(PluginError, match=f"The plug-in {model} {message}"):
        fill("name\nA\nB").recommend(like="A", model=model)


def test_a_name_must_be_free_and_fit_for_a_file(install):
    install(dict.fromkeys(["auto", "ease", "../up", "twice"], "trials:trained"))
    install({"twice": "trials:untrained"}, package="other")
    assert dict(METHODS) == MODELS


def test_a_built_in_model_looks_for_no_plugin(install, sample_copy):
    install(EXAMPLE_ENTRIES)
    assert sample_copy.recommend("food-1")
    assert plugins.cache_info().misses == 0


def test_check_reports_the_model_of_an_uninstalled_plugin(install, fill, tmp_path):
    install(EXAMPLE_ENTRIES)
    project = fill("name\nA\nB")
    project.train("svd")
    assert project.check() == []
    (tmp_path / "site/plugin-1.dist-info/entry_points.txt").unlink()
    plugins.cache_clear()
    assert "model is 'svd'" in project.check()[0].fault


def test_without_explain_each_like_gets_what_the_score_loses_without_it():
    weights = np.array([[3.0, 0], [1, 2], [5, 5]])

    class Summing:
        def score(self, histories, attractions, depth):
            return histories.matrix(histories.liked * 1.0, 3) @ weights

    explanation = AblationExplainer(Summing()).explain(Visits.of_newcomer([0, 1], [2]), np.arange(2))
    assert explanation.parts["model"].tolist() == [4, 2]
    assert explanation.drops.tolist() == explanation.influence["model"].tolist() == [[3, 0], [1, 2], [0, 0]]
