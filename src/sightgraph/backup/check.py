"""Verifying a project: its database, then its graph, then what was made from that."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from sightgraph.core.errors import StoreError
from sightgraph.core.model import TrainedModel
from sightgraph.core.names import counted
from sightgraph.core.requests.lists import ListOptions
from sightgraph.core.spelling import shell_command
from sightgraph.graph.graph import Graph
from sightgraph.graph.visits import Visits
from sightgraph.ingest.graph_build.builder import built
from sightgraph.ingest.graph_build.loader import Held, read_snapshot
from sightgraph.recommend.recommender import Recommender
from sightgraph.recommend.scorers.registry import METHODS
from sightgraph.recommend.training import fault_of, scorer_of
from sightgraph.recommend.travellers import Traveller
from sightgraph.store.cache import CACHE, differences
from sightgraph.store.connections import FILE, MEND
from sightgraph.store.database import open_store
from sightgraph.store.integrity import database_faults
from sightgraph.store.models import MODELS, ModelFiles

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Finding:
    """One fault: the `file` within the project folder, what is wrong with it, and how to mend it."""

    file: str
    fault: str
    fix: str


def check(folder: Path) -> list[Finding]:
    """Empty if all is well. A cache or a model that is merely older than the data is no fault."""
    if faults := database_faults(folder):
        return [Finding(FILE, fault, MEND) for fault in faults]
    with open_store(folder) as store:
        try:
            fresh = Held.of(store.changes.revision(), built(store))
        except (ValueError, TypeError, LookupError, AttributeError) as error:
            return [Finding(FILE, f"no graph can be built from it: {error!r}", MEND)]
    findings = [Finding(CACHE, fault, "Delete it: it is built again.") for fault in _of_cache(folder, fresh)]
    names = sorted(ModelFiles(folder).stamps())
    for name in names:
        if fault := _of_model(folder, name, fresh.revision.token, fresh.graph):
            fix = f"Train it again: {shell_command('train', model=name)}" if name in METHODS else "Move it elsewhere."
            findings.append(Finding(f"{MODELS}/{name}.npz", fault, fix))
    log.info("Checked the database, the graph and %s.", counted(len(names), "model"))
    return findings


def _of_cache(folder: Path, fresh: Held) -> Iterator[str]:
    if not (folder / CACHE).exists():
        return
    try:
        cached = read_snapshot(folder)
    except StoreError as error:
        yield f"it cannot be read: {error.__cause__}"
    else:
        if not cached or cached.revision != fresh.revision:
            return
        if differing := list(differences(fresh.graph, cached.graph)):
            yield f"it disagrees with the database on {', '.join(differing)}"


def _of_model(folder: Path, name: str, revision: str, graph: Graph) -> str | None:
    try:
        model = ModelFiles(folder).load(name)
    except StoreError as error:
        return str(error).replace(f"{folder / MODELS / name}.npz", "it").partition(". Train it again")[0]
    return fault_of(model, partial(_scores, model, revision, graph)) if model else None


def _scores(model: TrainedModel, revision: str, graph: Graph) -> Iterator[float]:
    """Of the lists of a newcomer and of a stored user."""
    if graph.attraction_count:
        scorer, everywhere = scorer_of(model, graph, revision), np.ones(graph.attraction_count, bool)
        recommender = Recommender(graph, scorer, everywhere, ListOptions())
        histories = [Visits.of_newcomer([int(graph.renown.argmax())], [])]
        histories += [graph.visits.select(np.array([0]))] if graph.users else []
        for history in histories:
            yield from (line.score for line in recommender.list_for([Traveller(None, history)]).values())
