import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
STATIC = "sightgraph/web/static"


@pytest.fixture(scope="module")
def hook():
    return runpy.run_path(str(ROOT / "hatch_build.py"))


def test_the_demo_runs_from_a_built_wheel_that_holds_the_whole_app(tmp_path, command, hook):
    site = tmp_path / "site"
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    subprocess.run([sys.executable, "-m", "pip", "install", "--no-deps", "--target", site, wheel], check=True)
    where = [sys.executable, "-c", "import sightgraph; print(sightgraph.__file__)"]
    assert subprocess.check_output(where, env=os.environ | {"PYTHONPATH": str(site)}, text=True).startswith(str(site))
    outcome = command("demo", PYTHONPATH=str(site))
    assert (outcome.code, "Same period" in outcome.out) == (0, True)

    own = [path.relative_to(ROOT / "src") for path in (ROOT / "src" / STATIC).rglob("*") if "vendor" not in path.parts]
    assert [path for path in own if not (site / path).exists()] == []
    assert hook["is_current"](site / STATIC / "vendor/leaflet")


def test_a_library_that_differs_from_its_pin_stops_the_build(hook, tmp_path):
    altered = hook["leaflet_files"]() | {"leaflet.css": b"altered"}
    with pytest.raises(ValueError, match=r"leaflet\.css is not the file"):
        hook["install"](tmp_path / "leaflet", altered)
    assert not (tmp_path / "leaflet").exists()


def test_a_machine_with_only_python_builds_the_app(tmp_path):
    for name in "pyproject.toml", "hatch_build.py", "README.md", "LICENSE":
        (tmp_path / name).write_bytes((ROOT / name).read_bytes())
    (tmp_path / "src/sightgraph").mkdir(parents=True)
    (tmp_path / "src/sightgraph/__init__.py").touch()
    call = [sys.executable, "-m", "hatchling", "build", "--target", "wheel"]
    subprocess.run(call, env={"HOME": str(tmp_path), "PATH": ""}, check=True)
    assert [path.name for path in (tmp_path / "src" / STATIC / "vendor").iterdir()] == ["leaflet"]
