"""Making one project's nodes and relationships in a database equal to its graph, by sending only what differs.

A node is the mirror's if it has the label OWNED and the mirror's name as `_project`. A relationship is if it
joins two such nodes and has a `_key`. A node's `_label` and `_fields` say what was written, so that what the
project no longer has can be removed, and the labels and properties that others added can stay.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from sightgraph.core.arrays import Floats
from sightgraph.core.progress import Progress
from sightgraph.export.contents import Edge, Node, flat
from sightgraph.export.neo4j.naming import OWNED, RETIRED, label_of, quoted, type_of
from sightgraph.export.neo4j.server import Server

NODES = f"MATCH (n:{OWNED} {{_project: $name}})"
EDGES = f"{NODES}-[r]->(t:{OWNED} {{_project: $name}}) WHERE r._key IS NOT NULL"

_KEPT_IN_RETIREMENT = "id", "kind", "name"


class Written(NamedTuple):
    """What an earlier push left on a node."""

    label: str
    fields: Sequence[str]


class Mirror:
    def __init__(self, server: Server, name: str, label_prefix: str, batch_size: int, progress: Progress) -> None:
        self._server, self._name, self._prefix = server, name, label_prefix
        self._batch_size, self._progress = batch_size, progress
        # An index takes only short texts, and an id may be of any length.
        self._key = cache(lambda entity: _digest(name, entity))

    def write_nodes(self, nodes: Iterable[Node], vectors: Mapping[str, Floats]) -> tuple[int, int, dict[str, Written]]:
        """The number of nodes, the number written, and the nodes in the database that are not among them."""
        wanted = {self._key(node.id): node for node in nodes}
        count, stale, outdated = len(wanted), {}, {}
        for key, labels, found in self._server.read(
            f"{NODES} RETURN n._key, labels(n), properties(n)", name=self._name
        ):
            written = Written(found.get("_label", ""), found.get("_fields", ()))
            if key not in wanted:
                stale[key] = written
                continue
            properties = self._properties(wanted[key], vectors)
            if properties["_label"] in labels and all(found.get(name) == value for name, value in properties.items()):
                del wanted[key]
            else:
                outdated[key] = written
        groups, new = defaultdict(list), Written("", ())
        for key, node in wanted.items():
            groups[outdated.get(key, new).label, self._label(node)].append(key)
        done = 0
        for (old, label), keys in groups.items():
            query = f"""
                UNWIND $rows AS row MERGE (n:{OWNED} {{_key: row[0]}})
                {f"REMOVE n:{quoted(old)}" if old and old != label else ""} SET n:{quoted(label)}, n += row[1]"""
            for batch in self._batches(keys):
                # Setting a property to null removes it.
                rows = [
                    (key, dict.fromkeys(outdated.get(key, new).fields) | self._properties(wanted[key], vectors))
                    for key in batch
                ]
                self._server.write(query, rows=rows)
                self._progress("Writing nodes", done := done + len(batch), len(wanted))
        return count, len(wanted), stale

    def write_edges(self, edges: Iterable[Edge]) -> tuple[int, int, int]:
        """The numbers of relationships held, created and deleted. A key covers the values, so none is ever edited."""
        wanted = {_digest(*edge[:3], sorted(edge.values.items())): edge for edge in edges}
        count, stale = len(wanted), []
        # A row for each node, since the driver is slow with many small rows.
        query = f"{EDGES} WITH n, collect(r._key) AS keys RETURN n._key, keys"
        for head, keys in self._server.read(query, name=self._name):
            for key, copies in Counter(keys).items():
                # Two pushes at the same time can leave copies, which all go and are written once more.
                if copies > 1 or wanted.pop(key, None) is None:
                    stale.append((head, key))
        groups = defaultdict(list)
        for key, edge in wanted.items():
            groups[edge.relation].append(key)
        done, total = 0, len(stale) + len(wanted)
        query = f"""
            UNWIND $rows AS row MATCH (:{OWNED} {{_key: row[0]}})-[r]->(:{OWNED}) WHERE r._key IN row[1] DELETE r"""
        for pairs in self._batches(stale):
            by_head = [(head, [key for _, key in group]) for head, group in groupby(pairs, itemgetter(0))]
            self._server.write(query, rows=by_head)
            self._progress("Writing relationships", done := done + len(pairs), total)
        for relation, keys in groups.items():
            query = f"""
                UNWIND $rows AS row MATCH (n:{OWNED} {{_key: row[0]}}) MATCH (t:{OWNED} {{_key: row[1]}})
                CREATE (n)-[r:{quoted(type_of(relation))} {{_key: row[2], relation: $relation}}]->(t) SET r += row[3]"""
            for batch in self._batches(keys):
                chosen = ((key, wanted[key]) for key in batch)
                rows = [(self._key(edge.head), self._key(edge.tail), key, flat(edge.values)) for key, edge in chosen]
                self._server.write(query, rows=rows, relation=relation)
                self._progress("Writing relationships", done := done + len(batch), total)
        return count, len(wanted), len(stale)

    def remove_nodes(self, stale: Mapping[str, Written]) -> tuple[int, int]:
        """The numbers deleted and retired. Deleting a node would take the relationships of others with it."""
        held = dict(stale)
        query = f"UNWIND $rows AS key MATCH (n:{OWNED} {{_key: key}}) WHERE NOT (n)--() DELETE n RETURN key"
        for batch in self._batches(list(stale)):
            for (key,) in self._server.write(query, rows=batch):
                del held[key]
        groups = defaultdict(list)
        for key, (label, fields) in held.items():
            if label != RETIRED:
                gone = dict.fromkeys(name for name in fields if name not in _KEPT_IN_RETIREMENT)
                groups[label].append((key, gone | {"_label": RETIRED, "_fields": _KEPT_IN_RETIREMENT}))
        for label, rows in groups.items():
            query = f"""
                UNWIND $rows AS row MATCH (n:{OWNED} {{_key: row[0]}})
                REMOVE n:{quoted(label or RETIRED)} SET n:{RETIRED}, n += row[1]"""
            for some in self._batches(rows):
                self._server.write(query, rows=some)
        return len(stale) - len(held), len(held)

    def _label(self, node: Node) -> str:
        return self._prefix + label_of(node.kind)

    def _properties(self, node: Node, vectors: Mapping[str, Floats]) -> dict[str, Any]:
        from neo4j.spatial import WGS84Point

        values: dict[str, Any] = {"id": node.id, "kind": node.kind} | flat(node.values)
        if "latitude" in values and "longitude" in values:
            values["location"] = WGS84Point((values["longitude"], values["latitude"]))
        if node.id in vectors:
            values["embedding"] = vectors[node.id].tolist()
        return values | {"_project": self._name, "_label": self._label(node), "_fields": list(values)}

    def _batches(self, rows: Sequence[Any]) -> Iterable[Sequence[Any]]:
        return (rows[start : start + self._batch_size] for start in range(0, len(rows), self._batch_size))


def _digest(*parts: object) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=10).hexdigest()
