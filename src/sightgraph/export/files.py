"""What the writers share: files that nobody ever reads half of, and percent-encoding."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from sightgraph.core.errors import ConfigError, SightgraphError
from sightgraph.store.drafts import draft_folder, publish


@contextmanager
def replacing(path: Path, project: Path) -> Iterator[TextIO]:
    """A draft in UTF-8, which takes the place of `path` if the block ends well."""
    path = path.expanduser()
    if path.is_dir():
        raise ConfigError(f"{path} is a folder. Name a file.")
    if path.exists() and not path.is_file():
        # A pipe or a device must not be renamed over.
        with path.open("w", encoding="utf-8", newline="") as file:
            yield file
        return
    target = path.resolve()
    if not target.parent.is_dir():
        raise ConfigError(f"There is no folder {path.parent}.")
    if target.is_relative_to(project.resolve()) and target.suffix.startswith((".sqlite", ".npz")):
        raise ConfigError(f"{path} would be taken for one of the project's own files. Use another name.")
    try:
        with draft_folder(target.parent, "export") as folder:
            draft = folder / "text"
            with draft.open("w", encoding="utf-8", newline="") as file:
                yield file
            if target.exists():
                shutil.copymode(target, draft)
            publish(draft, target)
    except OSError as error:
        raise SightgraphError(f"Cannot write {path}: {error.strerror}.") from error


def percent(character: str) -> str:
    """Unlike `urllib.parse.quote`, this encodes letters and punctuation too."""
    return "".join(f"%{byte:02X}" for byte in character.encode())
