"""The project's model files: models/NAME.npz."""

from dataclasses import fields
from pathlib import Path

from sightgraph.core.errors import StoreError
from sightgraph.core.model import TrainedModel
from sightgraph.store.arrays import read_arrays, write_arrays

MODEL_FORMAT = 1


class ModelFiles:
    def __init__(self, project: Path) -> None:
        self._folder = project / "models"
        self._loaded: dict[str, tuple[tuple[int, int], TrainedModel]] = {}

    def names(self) -> list[str]:
        """The trained models, newest first."""
        paths = sorted(self._folder.glob("*.npz"), key=lambda path: path.stat().st_mtime_ns, reverse=True)
        return [path.stem for path in paths]

    def save(self, model: TrainedModel) -> None:
        header = {each.name: getattr(model, each.name) for each in fields(model) if each.name != "arrays"}
        write_arrays(self._folder / f"{model.name}.npz", {"format": MODEL_FORMAT, **header}, model.arrays)

    def load(self, name: str) -> TrainedModel | None:
        """The model, or None if it was never trained. A file is read again only once it is replaced."""
        path = self._folder / f"{name}.npz"
        if not path.exists():
            return None
        status = path.stat()
        stamp = status.st_ino, status.st_mtime_ns
        if name not in self._loaded or self._loaded[name][0] != stamp:
            self._loaded[name] = stamp, _read(path)
        return self._loaded[name][1]


def _read(path: Path) -> TrainedModel:
    advice = f"Train it again: sightgraph train --model {path.stem}"
    try:
        header, arrays = read_arrays(path)
    except StoreError as error:
        raise StoreError(f"{error} {advice}") from error
    if (found := header.pop("format", None)) != MODEL_FORMAT:
        raise StoreError(f"{path} has model format {found}; this sightgraph reads {MODEL_FORMAT}. {advice}")
    return TrainedModel(**header, arrays=arrays)
