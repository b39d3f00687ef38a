import csv
import io
import json
import os
import pty
import signal
import subprocess
import sys

import pytest


def test_results_have_the_published_shapes(sample_copy, cli, write):
    def result(*arguments):
        return json.loads(cli(*arguments, "--format", "json").out)

    assert list(result("stats")) == ["attractions", "reviews", "users", "entities", "triples"]
    shown = result("show", "兵马俑")
    assert (shown["dynasty"], shown["price"], shown["currency"], shown["phone"]) == (["Qin"], 120, "CNY", None)
    assert list(result("export", "triples")[0]) == ["head", "relation", "tail"]
    assert list(result("predict", write("p.csv", "user,attraction\nfood-1,Wat Pho"))[0]) == [
        *("user", "attraction", "rating")
    ]
    for call in ("recommend", "--like", "Wat Pho", "Wat Arun"), ("related", "Wat Pho"):
        first = result(*call)[0]
        assert list(first)[:6] == ["user", "attraction", "name", "rank", "score", "reasons"]
        assert {"text", "path"} <= set(first["reasons"][0])


def test_a_file_of_users_and_candidates(sample_copy, cli, write):
    users, among = write("u.csv", "user\nfood-1\nnew\n"), write("c.csv", "id\nterracotta-warriors\n")
    outcome = cli("--format", "csv", "recommend", "--users", users, "--candidates", among, "--model", "popularity")
    rows = [row[:4] for row in csv.reader(io.StringIO(outcome.out))]
    assert rows[0] == ["user", "attraction", "name", "rank"]
    assert rows[-1] == ["new", "terracotta-warriors", "Terracotta Warriors", "1"]
    assert "no reviews or events by user 'new'" in outcome.err


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("stats --project nowhere", 1, "There is no project"),
        ("import attractions missing.csv", 1, "missing.csv: cannot be read"),
        ("show Terracota", 1, "Nearest"),
        ("recommend --all --like b", 2, "Give one of"),
        ("recommend --user a -k 0", 2, "k is 0"),
        ("train --model magic", 2, "kg-cf"),
        ("train --model kg-cf --set eta=2", 2, "eta is 2"),
        ("train --model kg-cf --set ate=1", 2, "no setting 'ate'"),
        ("import attractions a.csv --set city", 2, "NAME=VALUE"),
        ("stats --format xml", 2, "--format"),
    ],
)
def test_mistakes_get_a_message_and_an_exit_code(sample_copy, cli, arguments, code, message):
    outcome = cli(*arguments.split())
    assert (outcome.code, outcome.out) == (code, "")
    assert message in outcome.err


def test_the_option_wins_over_the_variable(cli, write, tmp_path, monkeypatch):
    monkeypatch.setenv("SIGHTGRAPH_PROJECT", "by-variable")
    cli("import", "attractions", write("a.csv", "name\nA"))
    cli("import", "attractions", "a.csv", "--project", "by-option")
    assert sorted(path.parent.name for path in tmp_path.glob("*/sightgraph.sqlite")) == ["by-option", "by-variable"]


def test_users_text_stays_text(project, cli):
    names = ["O'Neil's \\ \"Bar\"; DROP TABLE attractions", '=HYPERLINK("x")', "[bold]\x1b[2JClear {0}"]
    project.import_attractions([{"id": at, "name": name, "city": "X"} for at, name in enumerate(names)])
    assert [each["name"] for each in json.loads(cli("export", "attractions", "--format", "json").out)] == names
    exported = csv.DictReader(io.StringIO(cli("export", "attractions", "--format", "csv").out))
    assert [row["name"] for row in exported] == [names[0], f"'{names[1]}", names[2]]
    assert "[bold] [2JClear {0}" in cli("recommend", "--like", names[0]).out


def test_utf8_survives_an_ascii_locale(command, write):
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    command("import", "attractions", write("a.csv", '\ufeffname,description\n故宫,"one\ntwo"\n'), **ascii_only)
    shown = json.loads(command("show", "故宫", "--format", "json", **ascii_only).out)
    assert (shown["name"], shown["description"]) == ("故宫", "one\ntwo")


@pytest.mark.parametrize("model", ["auto", "kg-cf", "node2vec"])
def test_two_processes_give_the_same_lists(sample_copy, command, model):
    def lists(hash_seed):
        (sample_copy.path / "graph-cache.npz").unlink()
        command("train", "--model", model, "--seed", 3, PYTHONHASHSEED=hash_seed)
        users = sample_copy.path / "sample" / "reviews.csv"
        return command("recommend", "--users", users, "--model", model, "--format", "csv", PYTHONHASHSEED=hash_seed).out

    first = lists("1")
    assert first.count("\n") == 6001
    assert lists("2") == first


@pytest.mark.parametrize(
    ("arguments", "heavy"),
    [("--help", {"numpy", "scipy", "numba"}), ("search 故宫", {"numba"}), ("related 故宫", {"chardet", "pypinyin"})],
)
def test_heavy_libraries_load_only_on_use(sample_copy, command, arguments, heavy):
    outcome = command(*arguments.split(), PYTHONPROFILEIMPORTTIME="1")
    loaded = {line.rpartition("|")[2].strip() for line in outcome.err.splitlines()}
    assert outcome.code == 0
    assert loaded & {"typer", *heavy} == {"typer"}


def test_a_terminal_shows_a_bar_and_ctrl_c_stops_training(sample_copy):
    screen, terminal = pty.openpty()
    call = [sys.executable, "-m", "sightgraph", "train", "--model", "kg-cf", "--set", "epochs=100000"]
    with subprocess.Popen(call, stderr=terminal, env=os.environ | {"TERM": "xterm"}) as process:
        os.close(terminal)
        shown = b""
        while b"TransD" not in shown:
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        while b"Stopped" not in shown:
            shown += os.read(screen, 4096)
    os.close(screen)
    assert process.returncode == 130
    assert b"Traceback" not in shown
    assert [path.name for path in (sample_copy.path / "models").iterdir()] == ["auto.npz"]
