"""Graphs to embed: a folder of splits, a file of triples or edges, or the project's own graph."""

import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from sightgraph.core.arrays import Indices
from sightgraph.core.errors import CellError, InputError, Problem
from sightgraph.embed.node2vec import Subgraph
from sightgraph.graph.graph import Graph
from sightgraph.graph.ontology import USER, spell
from sightgraph.ingest.readers.limits import MAX_FILE_BYTES
from sightgraph.ingest.readers.lines import read_lines
from sightgraph.ingest.readers.row_list import Row
from sightgraph.ingest.readers.text import printable
from sightgraph.text.parse.numbers import decimal_mark, parse_amount

log = logging.getLogger(__name__)

UNSEEN = -1
SPLITS = "train.txt", "valid.txt", "test.txt"
_ANY_ID = 1_000
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class Triples:
    """(n, 3) splits that index `entities` and `relations`. What `train` lacks is UNSEEN in the others."""

    entities: list[str]
    relations: list[str]
    types: Indices
    train: Indices
    valid: Indices = field(default_factory=lambda: np.empty((0, 3), int))
    test: Indices = field(default_factory=lambda: np.empty((0, 3), int))

    def known(self) -> Indices:
        everything = np.vstack([self.train, self.valid, self.test])
        return np.asarray(everything[(everything != UNSEEN).all(axis=1)])

    def as_edges(self) -> Subgraph:
        return Subgraph(len(self.entities), self.train[:, ::2], np.ones(len(self.train)))


def read_folder(folder: Path) -> Triples:
    """train.txt, and valid.txt and test.txt if they are there."""
    paths = [folder / name for name in SPLITS]
    if not paths[1].exists():
        log.info("There is no valid.txt, so training runs to its last epoch.")
    return index_triples(
        *(checked(path, read_lines(path)[0], 3) if path.exists() or path == paths[0] else [] for path in paths)
    )


def checked(path: Path, lines: Sequence[Row], *widths: int) -> list[list[str]]:
    """The cells of lines that must all have one of these widths."""
    source = printable(path.name)
    if not lines:
        raise InputError.about(
            source, "the file is empty, or has only a header. Fill it, or remove it if it is an optional split"
        )
    wanted = "a head, a relation and a tail" if widths == (3,) else "two nodes and perhaps a weight"
    problems = [
        Problem(source, f"expected {wanted}, but {_fault(cells)}", number)
        for number, cells in lines
        if len(cells) not in widths or not all(cells)
    ]
    if problems:
        raise InputError(problems)
    rows = [cells for _, cells in lines]
    _check_ids(source, lines, {cell for row in rows for cell in row})
    return rows


def _fault(cells: list[str]) -> str:
    return f"found {len(cells)} values. Check its separators" if all(cells) else "a cell is blank"


def _check_ids(source: str, lines: Sequence[Row], ids: set[str]) -> None:
    """NumPy saves each id as wide as the longest, at four bytes a character, and drops a NUL at its end."""
    longest = max(ids, key=len)
    if len(longest) > _ANY_ID and 4 * len(longest) * len(ids) > MAX_FILE_BYTES:
        cause = f"an id of {len(longest):,} characters is over the limit for {len(ids):,} ids. Shorten it"
        raise InputError.about(source, cause, next(number for number, cells in lines if longest in cells))
    if broken := {each for each in ids if "\0" in each}:
        number = next(number for number, cells in lines if not broken.isdisjoint(cells))
        raise InputError.about(source, "an id holds a NUL, which is not text", number)


def index_triples(train: Sequence[Sequence[str]], *others: Sequence[Sequence[str]]) -> Triples:
    """Files state no types, so all entities are of one. Indices follow the sorted ids, not the order of lines."""
    entities = sorted({row[end] for row in train for end in (0, 2)})
    relations = sorted({row[1] for row in train})
    ends, middles = ({name: index for index, name in enumerate(each)} for each in (entities, relations))

    def numbered(rows: Sequence[Sequence[str]]) -> Indices:
        found = [(ends.get(h, UNSEEN), middles.get(r, UNSEEN), ends.get(t, UNSEEN)) for h, r, t in rows]
        return np.array(found, int).reshape(-1, 3)

    splits = np.unique(numbered(train), axis=0), *map(numbered, others)
    return Triples(entities, relations, np.zeros(len(entities), int), *splits)


def index_edges(path: Path, lines: Sequence[Row]) -> tuple[list[str], Subgraph]:
    rows, weights = checked(path, lines, 2, 3), []
    stated = {row[2] for row in rows if row[2:]}
    mark = decimal_mark(stated) or next((cell[1] for cell in stated if cell.startswith(("0,", "0."))), None)
    for number, cells in lines:
        try:
            weights.append(_weight(cells[2], mark) if cells[2:] else 1)
        except CellError as error:
            raise InputError.about(printable(path.name), f"the weight {cells[2][:80]!r} {error}", number) from None
    nodes = sorted({row[end] for row in rows for end in (0, 1)})
    indices = {name: index for index, name in enumerate(nodes)}
    return nodes, Subgraph(
        len(nodes), np.array([(indices[row[0]], indices[row[1]]) for row in rows]), np.array(weights)
    )


def _weight(cell: str, mark: str | None) -> float:
    """`mark` is the decimal mark that the other weights show, if any."""
    if mark is None and _THOUSANDS.fullmatch(cell):
        raise CellError("may be a decimal or thousands. Write it with a point, or without the comma")
    with suppress(CellError):
        if (weight := parse_amount(cell, mark or ".")) >= 0:
            return weight
    raise CellError("is no number from 0 up. For triples, name their folder")


def project_triples(graph: Graph) -> Triples:
    triples, kinds = graph.with_likes()
    entities = [*graph.entities, *(spell(USER, user) for user in graph.users)]
    return Triples(entities, [*graph.relations, "liked_" if "liked" in graph.relations else "liked"], kinds, triples)
