"""A mirror that a push wrote, read back as the rows of an export."""

from collections.abc import Mapping
from typing import Any

from sightgraph.core.names import fold, split_values
from sightgraph.core.progress import Progress
from sightgraph.core.records import SHOWN_FIELDS
from sightgraph.export.contents import NOBODY, headed
from sightgraph.export.neo4j.mirror import EDGES, NODES
from sightgraph.export.neo4j.naming import MIRROR, RETIRED
from sightgraph.export.neo4j.server import Server
from sightgraph.export.neo4j.tables import Tables
from sightgraph.graph.ontology import ALSO_CALLED, ATTRACTION, USER, VISITED


def mirrors(server: Server) -> dict[str, bool]:
    """Each mirror's name, and whether its last push finished."""
    return dict(server.read(f"MATCH (m:{MIRROR}) RETURN m.name, m.complete ORDER BY m.name"))


def read_mirror(server: Server, name: str, progress: Progress) -> Tables:
    """Only what the push wrote is read, not the properties and relationships that others added."""
    tables, nodes = Tables([], [], [], {}, {}), {}
    rows: dict[str, dict[str, Any]] = {}
    ((total,),) = server.read(f"{NODES} RETURN count(n)", name=name)
    query = f"{NODES} WHERE NOT n:{RETIRED} RETURN n {{.*, embedding: null}} ORDER BY n.id"
    for done, (found,) in enumerate(server.read(query, name=name)):
        nodes[found["id"]] = found["kind"], found.get("name")
        if found["kind"] == ATTRACTION:
            values = headed({field: found.get(field) for field in found["_fields"]})
            rows[found["id"]] = values
            # By these two columns the import knows an export.
            tables.attractions.append({"original": "{}", "sources": "{}"} | values)
        else:
            tables.triples.extend(_triple(found["id"], ALSO_CALLED, each) for each in found.get("names", ())[1:])
        if done % 1000 == 0:
            progress("Reading nodes", done, total)
    progress("Reading nodes", total, total)
    query = f"""
        {EDGES} WITH n, r, t ORDER BY r.relation, t.id, r._key
        RETURN n.id AS id, collect([r.relation, t.id, CASE r.relation WHEN $visited THEN properties(r) END]) ORDER BY id
    """
    for head, edges in server.read(query, name=name, visited=VISITED):
        kind, label = nodes[head]
        for relation, tail, found in edges:
            if relation == VISITED and kind in (USER, NOBODY) and nodes[tail][0] == ATTRACTION:
                tables.reviews.append({"user": label if kind == USER else None, "attraction": tail} | headed(found))
            elif not _is_from_column(rows.get(head, {}), relation, nodes[tail]):
                tables.triples.append(_triple(head, relation, tail))
    ((published,),) = server.read(f"MATCH (m:{MIRROR} {{name: $name}}) RETURN m.published", name=name)
    headings = {heading for row in tables.attractions for heading in row}
    return tables._replace(
        published=tuple(each for each in published or () if each in headings.difference(SHOWN_FIELDS))
    )


def _is_from_column(row: Mapping[str, Any], relation: str, tail: tuple[str, str]) -> bool:
    """Stored as a triple, such a fact would stay public though its column was not."""
    (kind, label), cell = tail, row.get(relation)
    is_own = kind == relation and relation not in SHOWN_FIELDS and isinstance(cell, str)
    return is_own and fold(label) in map(fold, split_values(str(cell)))


def _triple(head: str, relation: str, tail: str) -> dict[str, str]:
    return {"head": head, "relation": relation, "tail": tail}
