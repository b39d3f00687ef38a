"""What `embed` gives back, and its files."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import numpy as np

from sightgraph.core.arrays import Arrays, Floats
from sightgraph.core.checks import check_whole
from sightgraph.core.errors import ConfigError, NotFoundError, SightgraphError
from sightgraph.embed.job.inputs import SPLITS
from sightgraph.embed.ranking import top_k
from sightgraph.store.drafts import draft_folder, publish

_UNSAFE = re.compile(r"[\s%]")


def check_output(path: Path, source: Path | None) -> None:
    read = [] if source is None else [source, *(source / name for name in SPLITS)]
    if path.exists() and any(each.exists() and path.samefile(each) for each in read):
        raise ConfigError(f"{path} is an input. Save the vectors under another name.")
    if path.suffix not in (".npz", ".txt", ".vec"):
        raise ConfigError(f"Name the file .npz for NumPy, or .txt or .vec for word2vec text, not {path.name!r}.")
    if path.is_dir():
        raise ConfigError(f"{path} is a folder. Name a file.")
    if not path.absolute().parent.is_dir():
        raise ConfigError(f"There is no folder {path.parent}.")


@dataclass(frozen=True)
class Embedding:
    """`vectors` has a row for each of `ids`. `others` holds the rest of the model, and `report` what was measured."""

    ids: list[str] = field(repr=False)
    vectors: Floats = field(repr=False)
    others: Arrays = field(repr=False)
    report: dict[str, Any]
    source: Path | None = None

    def save(self, path: str | os.PathLike[str]) -> None:
        """By the file's extension. In word2vec text, white space and % in an id are percent-encoded."""
        check_output(path := Path(path).expanduser(), self.source)
        try:
            with draft_folder(path.resolve().parent, "vectors") as folder:
                self._write(folder / path.name)
                publish(folder / path.name, path.resolve())
        except OSError as error:
            raise SightgraphError(f"Cannot write {path}: {error.strerror}.") from error

    def _write(self, path: Path) -> None:
        if path.suffix == ".npz":
            np.savez(path, allow_pickle=False, ids=np.array(self.ids), vectors=self.vectors, **self.others)
            return
        row = " %.8g" * self.vectors.shape[1] + "\n"
        with path.open("w", encoding="utf-8") as file:
            file.write(f"{len(self.ids)} {self.vectors.shape[1]}\n")
            for name, vector in zip(self.ids, self.vectors, strict=True):
                file.write(_UNSAFE.sub(lambda found: quote(found[0]), name) + row % tuple(vector.tolist()))

    def similar(self, name: str, k: int = 10) -> list[tuple[str, float]]:
        """The other ids whose vectors have the highest cosine with this one's."""
        return self.similar_many([name], k)[0]

    def similar_many(
        self, names: Sequence[str], k: int = 10, among: Sequence[str] | None = None
    ) -> list[list[tuple[str, float]]]:
        """The same for many ids at once, among all ids or some: the nearest items of every user, say."""
        check_whole("k", k, 1, 10_000)
        rows, among = {name: row for row, name in enumerate(self.ids)}, list(self.ids if among is None else among)
        if unknown := [name for name in (*names, *among) if name not in rows]:
            raise NotFoundError(f"There is no vector for {unknown[0]!r}.")
        unit = self.vectors / np.linalg.norm(self.vectors, axis=1, keepdims=True).clip(1e-12)
        found, cosines = top_k(unit[[rows[name] for name in names]], unit[[rows[name] for name in among]], k + 1)
        return [
            [(among[at], cosine) for at, cosine in zip(columns, values, strict=True) if among[at] != name][:k]
            for name, columns, values in zip(names, found.tolist(), cosines.tolist(), strict=True)
        ]


class Guess(NamedTuple):
    """A fact that the graph lacks. `accuracy` is the share of such guesses that were right on hidden facts.

    `lead` is how much nearer the guess is than the runner-up: the smaller, the more doubtful.
    """

    head: str
    relation: str
    tail: str
    name: str
    lead: float
    accuracy: float | None

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"status": "guess"}
