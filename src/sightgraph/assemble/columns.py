"""Which column of a file holds which field."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.resources import files

from sightgraph.core.errors import ConfigError
from sightgraph.core.names import fold

SYNONYMS: dict[str, dict[str, list[str]]] = tomllib.loads(
    files(__package__).joinpath("headers.toml").read_text(encoding="utf-8")
)


@lru_cache(maxsize=8192)
def _keys(header: str) -> tuple[str, str]:
    """The header without case or punctuation, and the same without a closing remark in brackets."""
    whole = fold(header)
    bare = re.sub(r"[(\[][^(\[]*[)\]]$", "", whole)
    return re.sub(r"[\s_\-.:*\u200b\ufeff]", "", whole), re.sub(r"[\s_\-.:*\u200b\ufeff]", "", bare)


@dataclass(frozen=True)
class Columns:
    """The fields that a kind of file may have, each with its synonyms, and those that it must have.

    `chosen` maps fields to the headers that the user named, and `fixed` to a value for blank cells.
    """

    fields: Mapping[str, Sequence[str]]
    required: tuple[str, ...]
    chosen: Mapping[str, str] = field(default_factory=dict)
    fixed: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name in self.chosen:
            if name not in self.fields:
                raise ConfigError(f"There is no field {name!r}. The fields are: {', '.join(self.fields)}.")

    def match(self, header: Sequence[str]) -> dict[str, int]:
        """The position of each field that the header has. A column serves one field, unless the user says so."""
        whole, bare = zip(*map(_keys, header), strict=True) if header else ((), ())
        found = {}
        for name, wanted in self.chosen.items():
            if wanted in header:
                found[name] = header.index(wanted)
            elif (key := _keys(wanted)[0]) in whole:
                found[name] = whole.index(key)
        for keys in whole, bare:
            for name, synonyms in self.fields.items():
                if name in found or name in self.chosen:
                    continue
                positions = (keys.index(key) for key, _ in map(_keys, (name, *synonyms)) if key in keys)
                if (at := next((at for at in positions if at not in found.values()), None)) is not None:
                    found[name] = at
        return found

    def missing(self, found: Mapping[str, int]) -> list[str]:
        wanted = [*self.chosen, *(name for name in self.required if name not in self.fixed)]
        return [name for name in dict.fromkeys(wanted) if name not in found]

    def recognise(self, header: Sequence[str]) -> int:
        found = self.match(header)
        return 0 if self.missing(found) else len(found)
