"""A trained model as plain data."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any


@dataclass(frozen=True)
class TrainedModel:
    """An array named attraction_* has a row for each of `attraction_ids`, and user_* for each of `user_ids`.

    `revision` marks the data trained on, and `summary` says what training found.
    """

    name: str
    settings: dict[str, Any]
    seed: int
    revision: str
    attraction_ids: list[str] = field(repr=False)
    user_ids: list[str] = field(repr=False)
    arrays: dict[str, Any] = field(repr=False)
    summary: dict[str, Any]

    def without_users(self, users: Collection[str]) -> "TrainedModel":
        kept = [row for row, user in enumerate(self.user_ids) if user not in users]
        arrays = {name: each[kept] if name.startswith("user_") else each for name, each in self.arrays.items()}
        return replace(self, user_ids=[self.user_ids[row] for row in kept], arrays=arrays)
