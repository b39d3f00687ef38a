"""Rows of facts, into triples and the attractions at their ends."""

import logging
from collections import Counter
from collections.abc import Sequence

from sightgraph.assemble.attractions import default_id
from sightgraph.assemble.rows import Rows
from sightgraph.core.names import counted, fold
from sightgraph.core.records import Attraction, Triple
from sightgraph.graph.ontology import ALSO_CALLED, PART_OF, SUBCATEGORY_OF

log = logging.getLogger(__name__)


def read_triples(rows: Rows) -> list[Triple]:
    """The good rows, each once. Faults go to `rows.problems`."""
    read = [(Triple._make(map(row.required, Triple._fields)), row) for row in rows]
    return list(dict.fromkeys(triple for triple, row in read if not row.is_bad))


def link_ends(source: str, triples: Sequence[Triple], attractions: Sequence[Attraction], prefix: str) -> dict[str, str]:
    """The id of the attraction that each end means, for the ends that mean one."""
    # A catalogue without ids leaves its users only names to write in their triples.
    unnumbered = [each for each in attractions if each.id == default_id(each)]
    counts = Counter(each.name for each in unnumbered)
    ids = {each.name: each.id for each in unnumbered if counts[each.name] == 1}
    ids |= {each.id: each.id for each in attractions}
    ends = {end for triple in triples for end in (triple.head, triple.tail)}
    links = {end: found for end in ends if (found := ids.get(prefix + end) or ids.get(end))}
    if links:
        log.info("%s: the triples touch %s.", source, counted(len(set(links.values())), "attraction"))
    elif any(fold(triple.relation) not in (ALSO_CALLED, PART_OF, SUBCATEGORY_OF) for triple in triples):
        log.warning("%s: the triples touch no attraction. A head or tail must be an attraction's id to do so.", source)
    return links
