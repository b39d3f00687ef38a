"""A trained model as plain data."""

from dataclasses import dataclass, field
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
