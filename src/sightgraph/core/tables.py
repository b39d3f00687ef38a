"""The tables of words that ship with the package."""

import tomllib
from importlib.resources import files
from typing import Any


def packaged_table(package: str, name: str) -> dict[str, Any]:
    """NAME.toml of a package, such as `__package__`."""
    return tomllib.loads(files(package).joinpath(f"{name}.toml").read_text(encoding="utf-8"))
