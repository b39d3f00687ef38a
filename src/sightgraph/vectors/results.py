"""What `embed` gives back, and its files."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import numpy as np

from sightgraph.core.arrays import Arrays, Floats
from sightgraph.core.errors import ConfigError, NotFoundError
from sightgraph.embed.ranking import top_k

_UNSAFE = re.compile(r"[\s%]")


def check_output(path: Path) -> None:
    if path.suffix not in (".npz", ".txt", ".vec"):
        raise ConfigError(f"Name the file .npz for NumPy, or .txt or .vec for word2vec text, not {path.name!r}.")
    if not path.absolute().parent.is_dir():
        raise ConfigError(f"There is no folder {path.parent}.")


@dataclass(frozen=True)
class Embedding:
    """`vectors` has a row for each of `ids`. `others` holds the rest of the model, and `report` what was measured."""

    ids: list[str] = field(repr=False)
    vectors: Floats = field(repr=False)
    others: Arrays = field(repr=False)
    report: dict[str, Any]

    def save(self, path: str | os.PathLike[str]) -> None:
        """By the file's extension. In word2vec text, white space and % in an id are percent-encoded."""
        check_output(path := Path(path).expanduser())
        if path.suffix == ".npz":
            np.savez(path, allow_pickle=False, ids=np.array(self.ids), vectors=self.vectors, **self.others)
            return
        row = " %.8g" * self.vectors.shape[1] + "\n"
        with path.open("w", encoding="utf-8") as file:
            file.write(f"{len(self.ids)} {self.vectors.shape[1]}\n")
            for name, vector in zip(self.ids, self.vectors, strict=True):
                file.write(_UNSAFE.sub(lambda found: quote(found[0]), name) + row % tuple(vector.tolist()))

    def similar(self, name: str, k: int = 10) -> list[tuple[str, float]]:
        """The ids whose vectors have the highest cosine with this one's."""
        if name not in self.ids:
            raise NotFoundError(f"There is no vector for {name!r}.")
        unit = self.vectors / np.linalg.norm(self.vectors, axis=1, keepdims=True).clip(1e-12)
        (rows, cosines), own = top_k(unit[[self.ids.index(name)]], unit, k + 1), self.ids.index(name)
        return [(self.ids[row], float(each)) for row, each in zip(rows[0], cosines[0], strict=True) if row != own][:k]


class Guess(NamedTuple):
    """A fact that the graph lacks. `accuracy` is the share of such guesses that were right on hidden facts."""

    head: str
    relation: str
    tail: str
    name: str
    accuracy: float | None

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"status": "guess"}
