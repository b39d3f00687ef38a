"""`extract` from start to end: read the texts, and store their facts in place of the last reading's."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from sightgraph.core.errors import NotFoundError
from sightgraph.core.progress import Progress
from sightgraph.core.records import COMMENT, DESCRIPTION, Attraction, Fact, Review
from sightgraph.core.workers import Workers, runs
from sightgraph.graph.graph import Graph
from sightgraph.graph.ontology import NEAR, PRAISED_FOR
from sightgraph.ingest.extract.facts import TAGGED_TOGETHER, extract_facts
from sightgraph.ingest.extract.tagging import open_tagger
from sightgraph.ingest.graph_build.builder import build_graph
from sightgraph.ingest.graph_build.extracted import filled, standing
from sightgraph.ingest.graph_build.stored import load_reviews, stored_attractions
from sightgraph.ingest.readers.text import printable, read_text
from sightgraph.ingest.resolve.repeated_reviews import merge_reviews
from sightgraph.store.database import exists, open_store
from sightgraph.store.facts import checksum
from sightgraph.store.identities import Mains
from sightgraph.text.ner.tagger import Tagger

PathLike = str | os.PathLike[str]


_one_reader = Lock()
"""A tokenizer is not for two threads at once, and the rules would only take turns anyway."""


@dataclass(frozen=True)
class Extraction:
    """`facts` counts what was found by relation, and `gained` the attractions whose gap each field's facts fill."""

    facts: dict[str, int]
    gained: dict[str, int]


class _Gazetteer(NamedTuple):
    """What the names in any text are found and linked by."""

    graph: Graph
    attractions: Sequence[Attraction]
    tagger: Tagger


class _Texts(NamedTuple):
    """Some of the texts: the descriptions of these ids, the comments of these reviews, and files by their origins."""

    described: set[str]
    reviews: list[Review]
    files: dict[str, str]


def extract(
    folder: Path, graph: Graph, files: Sequence[PathLike], tagger: PathLike, progress: Progress, workers: Workers
) -> Extraction:
    """Read the text files, or without any the descriptions and comments."""
    with open_store(folder) as store:
        paths = _origins([Path(file).expanduser().resolve() for file in files], store.facts.origins())
        texts = {origin: read_text(Path(path)) for origin, path in paths.items()}
        attractions = stored_attractions(store)
        # Earlier facts must not bear out the next ones.
        graph = build_graph(attractions, store.triples()) if store.facts.origins() else graph
    reviews = [] if texts else [each for each in load_reviews(folder) if each.comment]
    gazetteer = _Gazetteer(graph, attractions, open_tagger(tagger, lambda: (graph, attractions)))
    parts = _file_parts(texts, workers) if texts else _own_parts(attractions, reviews, workers)
    facts: list[Fact] = []
    for done, found in enumerate(workers.map(_read, gazetteer, parts, progress), 1):
        facts += found
        progress("Reading texts", done, len(parts))
    with open_store(folder, write=True) as store:
        store.facts.replace(paths or {DESCRIPTION: "", COMMENT: ""}, _with_checksums(facts, attractions, reviews))
        # A review may have been deleted, or its user erased, while it was being read.
        store.facts.forget_orphans()
    surest = sorted(facts, key=lambda fact: -fact.confidence)
    pairs = zip(attractions, filled(attractions, surest), strict=True)
    gained = Counter(field for old, new in pairs for field in sorted(new.sources.keys() - old.sources.keys()))
    return Extraction(dict(Counter(fact.relation for fact in facts).most_common()), dict(gained.most_common()))


def _file_parts(texts: Mapping[str, str], workers: Workers) -> list[_Texts]:
    files = sorted(texts.items())
    return [_Texts(set(), [], dict(files[run])) for run in runs(len(files), workers)]


def _own_parts(attractions: Sequence[Attraction], reviews: Sequence[Review], workers: Workers) -> list[_Texts]:
    known = {each.id for each in attractions}
    own: list[str | Review] = [each.id for each in attractions if each.description]
    own += [each for each in reviews if each.attraction in known]
    parts = (own[run] for run in runs(len(own), workers, TAGGED_TOGETHER))
    return [
        _Texts(
            {each for each in part if isinstance(each, str)}, [each for each in part if isinstance(each, Review)], {}
        )
        for part in parts
    ]


def _read(gazetteer: _Gazetteer, texts: _Texts, progress: Progress) -> list[Fact]:
    attractions = [
        each._replace(description=None) if each.description and each.id not in texts.described else each
        for each in gazetteer.attractions
    ]
    with _one_reader:
        found = extract_facts(gazetteer.graph, attractions, texts.reviews, texts.files, gazetteer.tagger, progress)
    # A visitor's word counts for what a place is like, but not for where it is or when it was built.
    return [fact for fact in found if fact.origin != COMMENT or fact.relation in (NEAR, PRAISED_FOR)]


def _with_checksums(
    facts: Sequence[Fact], attractions: Sequence[Attraction], reviews: Sequence[Review]
) -> Iterator[tuple[Fact, int | None]]:
    """Each fact with the checksum of its description or comment, so that it lapses when that changes."""
    described = {each.id: each.description for each in attractions}
    comments: dict[tuple[str, str | None, str | None], list[str]] = {}
    for review in reviews:
        comments.setdefault((review.attraction, review.user, review.time), []).append(review.comment or "")
    for fact in facts:
        if fact.origin == COMMENT:
            own = comments[fact.attraction, fact.user, fact.time]
            yield fact, checksum(next((comment for comment in own if fact.sentence[:20] in comment), own[0]))
        else:
            yield fact, checksum(described[fact.attraction]) if fact.origin == DESCRIPTION else None


def _origins(paths: Sequence[Path], earlier: Mapping[str, str]) -> dict[str, str]:
    """Each file by its name, or by as much of its path as tells it from the other files that have been read."""
    taken, found = {DESCRIPTION: "", COMMENT: "", **earlier}, {}
    for path in paths:
        whole = printable(str(path))
        endings = (printable(Path(*path.parts[-count:]).as_posix()) for count in range(1, len(path.parts) + 1))
        origin = next(each for each in endings if taken.setdefault(each, whole) == whole)
        found[origin] = whole
    return found


def stored_facts(folder: Path, mains: Mains) -> list[Fact]:
    with open_store(folder) as store:
        stored, attractions = store.facts.read(mains), stored_attractions(store, mains)
        users = {fact.user for fact, _ in stored if fact.user}
        reviews = merge_reviews(chain(store.unsigned_reviews(mains), *map(store.reviews_by, users)))
        hidden = store.edits.hidden()
    return [fact for fact in standing(stored, attractions, reviews) if fact.value not in hidden]


def remove_facts(folder: Path, origins: Sequence[str]) -> int:
    with open_store(folder, write=exists(folder)) as store:
        known = store.facts.origins()
        wanted = [each if each in known else Path(each).name for each in origins]
        for origin in set(wanted) - set(known):
            raise NotFoundError(
                f"Nothing was extracted from {origin!r}. The origins are: {', '.join(known) or 'none'}."
            )
        return store.facts.remove(wanted or known)
