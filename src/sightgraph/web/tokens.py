"""The owner's token, which guards the server."""

import os
import secrets
from pathlib import Path

from sightgraph.core.errors import StoreError

_FILE = "token"


def given_token() -> str:
    """$SIGHTGRAPH_TOKEN, or else nothing."""
    return os.environ.get("SIGHTGRAPH_TOKEN", "").strip()


def new_token() -> str:
    return secrets.token_urlsafe(32)


def load_token(folder: Path) -> tuple[str, Path]:
    """The project's own token and its file, which the first call makes."""
    path = folder / _FILE
    try:
        if not (path.exists() and path.read_bytes().strip()):
            path.touch(0o600)
            path.chmod(0o600)
            path.write_text(new_token() + "\n")
        elif path.stat().st_mode & 0o077:
            # Copying or unpacking a project may have opened it to others.
            path.chmod(0o600)
        return path.read_text(encoding="utf-8", errors="replace").strip(), path
    except OSError as error:
        raise StoreError(f"Cannot keep a token in {path}: {error.strerror}. Set SIGHTGRAPH_TOKEN instead.") from None
