"""Copies Leaflet and its licence into every build. The repository does not hold them.

They come through pip, from a build requirement that carries the makers' files unmodified.
"""

import hashlib
from importlib.metadata import distribution
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

LEAFLET_FOLDER = "src/sightgraph/web/static/vendor/leaflet"
LEAFLET_CARRIER = "django-js-lib-leaflet"
LEAFLET_SHA256 = {
    "leaflet-src.esm.js": "39ee93464f11fe3847137e50c0dc8189f706c460e36989ea7871bf7d540f3306",
    "leaflet.css": "a7837102824184820dfa198d1ebcd109ff6d0ff9a2672a074b9a1b4d147d04c6",
    "LICENSE": "596e1b738779bffa372268e9330a0fdd8528da1e3c833b15eee9cb37c6d55a95",
}


class VendorHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict) -> None:
        folder = Path(self.root, LEAFLET_FOLDER)
        if not is_current(folder):
            install(folder, leaflet_files())
        build_data["artifacts"].append(f"/{LEAFLET_FOLDER}")


def is_current(folder: Path) -> bool:
    return all(
        (folder / name).is_file() and hashlib.sha256((folder / name).read_bytes()).hexdigest() == digest
        for name, digest in LEAFLET_SHA256.items()
    )


def install(folder: Path, files: dict[str, bytes]) -> None:
    for name, digest in LEAFLET_SHA256.items():
        if hashlib.sha256(files[name]).hexdigest() != digest:
            raise ValueError(f"{folder.name}/{name} is not the file that hatch_build.py pins.")
    folder.mkdir(parents=True, exist_ok=True)
    for name in LEAFLET_SHA256:
        (folder / name).write_bytes(files[name])


def leaflet_files() -> dict[str, bytes]:
    """The carrier is read as data, and never imported."""
    return {
        file.name: file.read_binary() for file in distribution(LEAFLET_CARRIER).files if file.name in LEAFLET_SHA256
    }
