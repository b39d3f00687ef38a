"""A pull from start to end: decide what to read, then import it like any other rows."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from sightgraph.core.errors import ConfigError
from sightgraph.core.progress import Progress
from sightgraph.core.records import Kind, Record, Triple
from sightgraph.core.requests.exports import PullRequest
from sightgraph.core.requests.imports import ImportRequest
from sightgraph.core.spelling import option
from sightgraph.export.neo4j.login import login_of
from sightgraph.export.neo4j.mapping import Inventory, LabelMapping
from sightgraph.export.neo4j.read_foreign import read_foreign
from sightgraph.export.neo4j.read_mirror import mirrors, read_mirror
from sightgraph.export.neo4j.server import Neo4jError, Server, connected
from sightgraph.export.neo4j.tables import Rows, Tables
from sightgraph.ingest.graph_build.loader import GraphLoader
from sightgraph.ingest.importer import ImportReport
from sightgraph.store.database import open_store, refuse_newer

log = logging.getLogger(__name__)

Importer = Callable[[Kind, Sequence[Rows], ImportRequest], list[ImportReport]]


def pull(folder: Path, options: PullRequest, run_import: Importer, progress: Progress) -> list[ImportReport]:
    login, mapping = login_of(options), LabelMapping.of(options)
    refuse_newer(folder)
    with connected(login, write=False) as server:
        mirror, tables = _read(server, options.name, mapping, progress)
    place = "/".join(filter(None, (login.uri.partition("://")[2], login.database, mirror)))
    source, reports = options.source or f"neo4j {place}", []

    def take(kind: Kind, rows: Rows, **settings: Any) -> None:
        # No rows still replace those of the last pull.
        if rows or _pulled_before(folder, f"{source} {kind}"):
            settings |= {"id_prefix": options.id_prefix, "skip_bad_rows": options.skip_bad_rows}
            reports.extend(
                run_import(kind, [rows], ImportRequest(source=f"{source} {kind}", mode="replace", **settings))
            )

    if not tables.attractions:
        raise Neo4jError("The database has no attraction to pull.")
    scale = options.rating_scale
    own: dict[str, Any] = {
        "columns": tables.columns,
        "crs": options.crs,
        "same_ids": options.same_ids,
        "publish": tables.published,
    }
    take("attractions", tables.attractions, rating_scale=scale, **own)
    try:
        columns = tables.review_columns if tables.reviews else {}
        take("reviews", tables.reviews, rating_scale=scale, columns=columns)
        facts = tables.triples
        take("triples", facts if mirror is None else _underived(folder, f"{source} triples", facts, options.id_prefix))
    except BaseException:
        log.warning("The pull did not finish, but its %s are imported.", " and ".join(each.kind for each in reports))
        raise
    return reports


def _read(server: Server, name: str | None, mapping: LabelMapping, progress: Progress) -> tuple[str | None, Tables]:
    """The name of the mirror, if that is what was read, and the rows."""
    found, mapped = mirrors(server), mapping != LabelMapping()
    listed = f"Mirrors: {', '.join(found) or 'none'}."
    if name is not None and mapped:
        raise ConfigError(f"A mirror needs no mapping. Give {option('name')} or a mapping, not both.")
    if name is None:
        inventory = Inventory.of(server)
        if not (found or inventory.labels):
            advice = f"Check the URI and {option('database')}, or push a project to it first."
            raise ConfigError(f"The database has no labelled nodes, so there is nothing to pull. {advice}")
        if mapped or not found:
            return None, read_foreign(server, inventory.completed(mapping))
        if len(found) > 1 and not inventory.labels:
            raise ConfigError(f"The database holds several mirrors. Name one with {option('name')}. {listed}")
        if len(found) > 1 or inventory.obvious_attractions():
            advice = (
                f"Name a mirror with {option('name')}, or your own attractions with {option('attractions', 'LABEL')}."
            )
            raise ConfigError(f"The database holds several graphs. {advice} {listed} {inventory}")
        (name,) = found
    if name not in found:
        raise ConfigError(f"The database has no mirror named {name!r}. {listed}")
    if not found[name]:
        raise Neo4jError(f"A push to the mirror {name!r} is under way, or did not finish. Pull after a complete one.")
    return name, read_mirror(server, name, progress)


def _underived(folder: Path, key: str, triples: Rows, prefix: str) -> Rows:
    """Most of a mirror's facts follow from its attractions. Stored as triples, they would outlive a correction."""
    derived = set(GraphLoader(folder).load()[1].triples()) - set(_pulled_before(folder, key))
    return [
        row for row in triples if derived.isdisjoint([Triple(**row), Triple(**row | {"head": prefix + row["head"]})])
    ]


def _pulled_before(folder: Path, key: str) -> list[Record]:
    with open_store(folder) as store:
        sources = [source for source in store.sources() if source.key == key and not source.retired]
        return [record for source in sources for record in store.records(source).values()]
