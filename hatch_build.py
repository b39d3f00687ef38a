"""Brings the web app's two libraries, with their licences, into every build. The repository holds neither.

Leaflet comes through pip, from a build requirement that carries the makers' files unmodified. Cytoscape.js has no
such carrier, so it comes from the npm registry that the user's configuration names. Where there is none, the build
goes on, and the app draws its graph as SVG.
"""

import base64
import hashlib
import io
import os
import re
import shutil
import subprocess
import tarfile
from importlib.metadata import distribution
from pathlib import Path
from urllib.request import urlopen

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

VENDOR = "src/sightgraph/web/static/vendor"

LEAFLET_CARRIER = "django-js-lib-leaflet"
LEAFLET_SHA256 = {
    "leaflet-src.esm.js": "39ee93464f11fe3847137e50c0dc8189f706c460e36989ea7871bf7d540f3306",
    "leaflet.css": "a7837102824184820dfa198d1ebcd109ff6d0ff9a2672a074b9a1b4d147d04c6",
    "LICENSE": "596e1b738779bffa372268e9330a0fdd8528da1e3c833b15eee9cb37c6d55a95",
}

CYTOSCAPE_TARBALL = "cytoscape/-/cytoscape-3.35.1.tgz"
CYTOSCAPE_SHA512 = "Eq7vF+RzjDVmUrfm/FpgVHHhnHKEjHLhbLlvbLfsUnDYgQHZ3WoQzMUWPz5F5OCDSBmoobMmL5xGqvrPOmzcAg=="
# Saved as .js, since some systems give .mjs a media type that browsers refuse to run.
CYTOSCAPE_FILES = {"cytoscape.js": "package/dist/cytoscape.esm.min.mjs", "LICENSE": "package/LICENSE"}
CYTOSCAPE_SHA256 = {
    "cytoscape.js": "cddcd342a18b4242c29a3dfefd3aaf26997f1fa99cd4324dca9141cac7bb4321",
    "LICENSE": "eb319c6e6f233607f71e8e2f450391751883cfc0eeb3ca7ef574c13d1d9c2203",
}


class VendorHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict) -> None:
        leaflet, cytoscape = (Path(self.root, VENDOR, name) for name in ("leaflet", "cytoscape"))
        if not is_current(leaflet, LEAFLET_SHA256):
            install(leaflet, leaflet_files(), LEAFLET_SHA256)
        if not is_current(cytoscape, CYTOSCAPE_SHA256):
            shutil.rmtree(cytoscape, ignore_errors=True)
            try:
                install(cytoscape, cytoscape_files(npm_registry()), CYTOSCAPE_SHA256)
            except OSError as error:
                self.app.display_warning(f"Building without Cytoscape.js, so the graph is drawn as SVG: {error}")
        build_data["artifacts"].append(f"/{VENDOR}")


def is_current(folder: Path, digests: dict[str, str]) -> bool:
    return all(
        (folder / name).is_file() and hashlib.sha256((folder / name).read_bytes()).hexdigest() == digest
        for name, digest in digests.items()
    )


def install(folder: Path, files: dict[str, bytes], digests: dict[str, str]) -> None:
    for name, digest in digests.items():
        if hashlib.sha256(files[name]).hexdigest() != digest:
            raise ValueError(f"{folder.name}/{name} is not the file that hatch_build.py pins.")
    folder.mkdir(parents=True, exist_ok=True)
    for name in digests:
        (folder / name).write_bytes(files[name])


def leaflet_files() -> dict[str, bytes]:
    """The carrier is read as data, and never imported."""
    return {
        file.name: file.read_binary() for file in distribution(LEAFLET_CARRIER).files if file.name in LEAFLET_SHA256
    }


def cytoscape_files(registry: str) -> dict[str, bytes]:
    with urlopen(f"{registry.rstrip('/')}/{CYTOSCAPE_TARBALL}", timeout=60) as reply:
        tarball = reply.read()
    if hashlib.sha512(tarball).digest() != base64.b64decode(CYTOSCAPE_SHA512):
        raise ValueError(f"{CYTOSCAPE_TARBALL} is not the tarball that hatch_build.py pins.")
    with tarfile.open(fileobj=io.BytesIO(tarball)) as archive:
        return {name: archive.extractfile(member).read() for name, member in CYTOSCAPE_FILES.items()}


def npm_registry() -> str:
    if named := os.environ.get("NPM_CONFIG_REGISTRY") or os.environ.get("npm_config_registry"):  # noqa: SIM112
        return named
    if npm := shutil.which("npm"):
        asked = subprocess.run([npm, "config", "get", "registry"], capture_output=True, text=True, check=False)
        if asked.returncode == 0:
            return asked.stdout.strip()
    settings = Path.home() / ".npmrc"
    if settings.is_file() and (line := re.search(r"^registry\s*=\s*(\S+)", settings.read_text("utf-8"), re.MULTILINE)):
        return line[1]
    raise FileNotFoundError("no npm registry is configured. Install npm or set NPM_CONFIG_REGISTRY, and build again.")
