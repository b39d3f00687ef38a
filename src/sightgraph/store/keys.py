"""The secret behind the pseudonyms of crawled reviewers."""

import secrets
from pathlib import Path

from sightgraph.core.errors import StoreError
from sightgraph.store.drafts import draft_folder, publish

KEY = "pseudonyms.key"
_KEY_BYTES = 32


def project_key(folder: Path) -> bytes:
    """Made on first use, for its owner's eyes only."""
    path = folder / KEY
    if not path.exists():
        with draft_folder(folder, KEY) as draft:
            (draft / KEY).touch(0o600)
            (draft / KEY).write_bytes(secrets.token_bytes(_KEY_BYTES))
            # Another crawl may have come first.
            if not path.exists():
                publish(draft / KEY, path)
    key = path.read_bytes()
    if len(key) != _KEY_BYTES:
        raise StoreError(f"{path} is damaged. Restore it, or delete it to give all reviewers new pseudonyms.")
    return key
