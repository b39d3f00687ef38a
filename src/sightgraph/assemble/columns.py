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


_PUNCTUATION = re.compile(r"[\s_\-.:*\u200b\ufeff]")
# Words that add nothing to a field's own. Any other may change its meaning: child_price, parent_id, rating_count.
_FILLER = re.compile(r"(?:tourist|tourism)?(?:place|sight|attraction|poi|spot|site|venue|item)?(.+?)(?:name|value)?")


@lru_cache(maxsize=8192)
def _keys(header: str) -> tuple[str, str, str]:
    """The header without case or punctuation, then also without a closing remark in brackets, then without filler."""
    whole = fold(header)
    bare = _PUNCTUATION.sub("", re.sub(r"[(\[][^(\[]*[)\]]$", "", whole))
    core = _FILLER.fullmatch(bare)
    return _PUNCTUATION.sub("", whole), bare, core[1] if core else bare


@dataclass(frozen=True)
class Columns:
    """The fields that a kind of file may have, each with its synonyms, and those that it must have.

    `chosen` maps fields to the headers that the user named, "" for none, and `fixed` to a value for blank cells.
    """

    fields: Mapping[str, Sequence[str]]
    required: tuple[str, ...]
    chosen: Mapping[str, str] = field(default_factory=dict)
    fixed: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name in self.chosen:
            if name not in self.fields:
                raise ConfigError(f"There is no field {name!r}. The fields are: {', '.join(self.fields)}.")
        for name in self.fixed.keys() - self.fields.keys():
            from rapidfuzz.distance import OSA

            for known in self.fields:
                if OSA.distance(_keys(name)[0], _keys(known)[0]) <= 1:
                    raise ConfigError(f"There is no field {name!r} to set. Did you mean {known!r}?")

    def match(self, header: Sequence[str]) -> dict[str, int]:
        """The position of each field that the header has. A column serves one field, unless the user says so."""
        whole, bare, core = zip(*map(_keys, header), strict=True) if header else ((), (), ())
        found = {}
        for name, wanted in self.chosen.items():
            if wanted and wanted in header:
                found[name] = header.index(wanted)
            elif wanted and (key := _keys(wanted)[0]) in whole:
                found[name] = whole.index(key)
        for keys in whole, bare, core:
            for name, synonyms in self.fields.items():
                if name in found or name in self.chosen:
                    continue
                spellings = dict.fromkeys(_keys(each)[0] for each in (name, *synonyms))
                positions = [at for each in spellings if each in keys for at, key in enumerate(keys) if key == each]
                free = [at for at in positions if at not in found.values()]
                if len(free) == 1 or (free and keys is not core):
                    found[name] = free[0]
        return found

    def missing(self, found: Mapping[str, int]) -> list[str]:
        wanted = [*filter(self.chosen.get, self.chosen), *(name for name in self.required if name not in self.fixed)]
        return [name for name in dict.fromkeys(wanted) if name not in found]

    def recognise(self, header: Sequence[str]) -> int:
        found = self.match(header)
        return 0 if self.missing(found) else len(found)
