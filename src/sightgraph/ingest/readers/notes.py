"""What a user should hear about a file, gathered so that many files of one kind say each thing once."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, field

from sightgraph.core.names import counted

log = logging.getLogger(__name__)


@dataclass
class _Note:
    level: int
    example: str
    rows: int = 0


@dataclass
class Notes:
    """In a note's text, {rows} stands for how many rows it was made of and {example} for the first of them."""

    made: dict[str, _Note] = field(default_factory=dict)

    def add(self, text: str, row: int | None = None, cell: str = "", *, warn: bool = False) -> None:
        if text not in self.made:
            example = " ".join(filter(None, [f"row {row}" if row else "", cell and f"({cell[:40]!r})"]))
            self.made[text] = _Note(logging.WARNING if warn else logging.INFO, example)
        self.made[text].rows += 1


def tell(files: Iterable[tuple[str, Notes]]) -> None:
    """Log each note once, with the files that it is true of."""
    grouped: dict[str, list[tuple[str, _Note]]] = {}
    for source, notes in files:
        for text, note in notes.made.items():
            grouped.setdefault(text, []).append((source, note))
    for text, made in grouped.items():
        (source, first), others = made[0], len(made) - 1
        rows = counted(sum(note.rows for _, note in made), "row")
        example = f"{first.example} in {source}" if others else first.example
        sources = f"{source} and {counted(others, 'other file')}" if others else source
        log.log(first.level, "%s: %s", sources, text.replace("{rows}", rows).replace("{example}", example))
