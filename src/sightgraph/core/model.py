"""A trained model as plain data."""

from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray


@dataclass(frozen=True)
class TrainedModel:
    """`name` is what the user asked for and `method` what was fitted; they differ for `auto`.

    An array named attraction_* has a row for each of `attraction_ids`, and one named user_* for each of
    `user_ids`. `revision` marks the data trained on. `validation` holds the NDCG@10 of each method that
    `auto` tried.
    """

    name: str
    method: str
    settings: dict[str, Any]
    seed: int
    revision: str
    attraction_ids: list[str] = field(repr=False)
    user_ids: list[str] = field(repr=False)
    arrays: dict[str, NDArray[Any]] = field(repr=False)
    validation: dict[str, float] = field(default_factory=dict)
