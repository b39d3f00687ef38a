import os
import subprocess
import sys
from pathlib import Path


def test_the_demo_runs_from_a_built_wheel(tmp_path, command):
    root, site = Path(__file__).parent.parent, tmp_path / "site"
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, root], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    subprocess.run([sys.executable, "-m", "pip", "install", "--no-deps", "--target", site, wheel], check=True)
    where = [sys.executable, "-c", "import sightgraph; print(sightgraph.__file__)"]
    assert subprocess.check_output(where, env=os.environ | {"PYTHONPATH": str(site)}, text=True).startswith(str(site))
    outcome = command("demo", PYTHONPATH=str(site))
    assert (outcome.code, "Same period" in outcome.out) == (0, True)
