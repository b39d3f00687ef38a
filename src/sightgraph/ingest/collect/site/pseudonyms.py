"""Stable names for reviewers that cannot be turned back, or found by trying names, without the project's key."""

import hmac
from dataclasses import dataclass, field

from sightgraph.core.names import clean
from sightgraph.ingest.cells.users import is_nobody


@dataclass(frozen=True)
class Pseudonyms:
    key: bytes = field(repr=False)
    site: str

    def of(self, name: str | None, profile: str | None = None) -> str | None:
        """None for an anonymous reviewer. The address of a profile tells namesakes apart."""
        name = " ".join(clean(name or "").casefold().split())
        if is_nobody(name) and (name or not profile):
            return None
        message = f"{self.site}\n{profile or name}".encode(errors="replace")
        return f"visitor-{hmac.digest(self.key, message, 'sha256').hex()[:16]}"
