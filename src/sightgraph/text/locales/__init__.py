"""All wording: a folder for each language, named by its code, with a file for each topic.

To add a language, copy `en/` and translate it. `ask` then reads and answers it. For reasons, trips and captions too,
add its code and script at the top of `core/names.py`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, reduce
from importlib.resources import files
from operator import getitem
from typing import Any, Literal

from sightgraph.core.tables import packaged_table

Topic = Literal["ask", "captions", "plan", "reasons"]


@dataclass(frozen=True, eq=False)
class Phrases:
    """One file of one language. A key may lead through tables, as in "marks.hours_unknown"."""

    table: Mapping[str, Any]
    _found: dict[str, Any] = field(default_factory=dict)

    def __getitem__(self, key: str) -> Any:
        if key not in self._found:
            self._found[key] = reduce(getitem, key.split("."), self.table)
        return self._found[key]

    def say(self, key: str, /, **values: object) -> str:
        return str(self[key]).format(**values)


@cache
def phrases(language: str, topic: Topic) -> Phrases:
    return Phrases(packaged_table(__name__, f"{language}/{topic}"))


def languages_with(topic: Topic) -> list[str]:
    return sorted(folder.name for folder in files(__name__).iterdir() if (folder / f"{topic}.toml").is_file())
