"""How well vectors complete held-out triples, and how often each sampler draws a true one."""

from typing import Any

import numpy as np

from sightgraph.core.arrays import Floats, Indices
from sightgraph.embed.answers import SIGNS, Answers
from sightgraph.embed.config import SAMPLERS
from sightgraph.embed.job.inputs import UNSEEN, Triples
from sightgraph.embed.negatives import head_chances
from sightgraph.embed.parameters import TranslationVectors
from sightgraph.embed.ranking import LinkRanker

KINDS = "one-to-one", "one-to-many", "many-to-one", "many-to-many"
_MANY = 1.5


def link_measures(data: Triples, ranker: LinkRanker, vectors: TranslationVectors) -> dict[str, Any]:
    """Filtered measures at the top. A triple with something unseen in training gets the rank of a blind guess."""
    seen = (data.test != UNSEEN).all(axis=1)
    raw, filtered = np.full((2, len(seen), 2), (len(data.entities) + 1) / 2)
    raw[seen], filtered[seen] = ranker.ranks(vectors, data.test[seen])
    kinds = np.append(relation_kinds(data.train, len(data.relations)), -1)[data.test[:, 1]]
    by_kind = {
        name: {"triples": len(ranks)} | measures(ranks) | _by_end(ranks)
        for kind, name in enumerate(KINDS)
        if len(ranks := filtered[kinds == kind])
    }
    counts = {"test_triples": len(seen), "unseen_test_triples": int((~seen).sum())}
    return measures(filtered) | {"raw": measures(raw), "by_relation_kind": by_kind} | counts


def measures(ranks: Floats) -> dict[str, float]:
    hits = {f"hits@{k}": round(float((ranks <= k).mean()), 4) for k in (1, 3, 10)}
    return hits | {"mrr": round(float((1 / ranks).mean()), 4), "mean_rank": round(float(ranks.mean()), 1)}


def _by_end(ranks: Floats) -> dict[str, float]:
    return {f"{end}_hits@10": measures(ranks[:, at])["hits@10"] for at, end in enumerate(("tail", "head"))}


def relation_kinds(triples: Indices, n_relations: int) -> Indices:
    """Each relation's position in KINDS: an end is "many" at 1.5 or more for each of the other (Bordes et al. 2013)."""
    counts = np.bincount(triples[:, 1], minlength=n_relations)
    heads, tails = (np.bincount(np.unique(triples[:, [1, end]], axis=0)[:, 0], minlength=n_relations) for end in (0, 2))
    return np.asarray((counts >= _MANY * heads) + 2 * (counts >= _MANY * tails))


def false_negatives(data: Triples) -> dict[str, dict[str, float]]:
    """For each sampler, the exact chance that a corrupted training triple is true.

    `drawn` is of a blind draw, as in the paper. `trained_on` is what remains once known training triples are passed
    over, as they are here: the true triples of the other splits.
    """
    train, known, rates = data.train, data.known(), {}
    for sampler in SAMPLERS:
        types = data.types * (sampler == "same-type")
        heads = 0.5 if sampler == "uniform" else head_chances(train, len(data.relations))[train[:, 1]]
        drawn = trained_on = 0.0
        for sign, end, chance in zip(SIGNS, (2, 0), (1 - heads, heads), strict=True):
            true, taught = (_answers_of_type(each, train, types, sign, end) for each in (known, train))
            pool = np.bincount(types)[types[train[:, end]]]
            drawn += float(np.mean(chance * (true - 1) / (pool - 1).clip(1)))
            trained_on += float(np.mean(chance * (true - taught) / (pool - taught).clip(1)))
        rates[sampler] = {"drawn": float(f"{drawn:.3g}"), "trained_on": float(f"{trained_on:.3g}")}
    return rates


def _answers_of_type(known: Indices, triples: Indices, types: Indices, sign: int, end: int) -> Indices:
    """How many entities of the true answer's type complete each triple's question."""

    def typed(rows: Indices) -> Indices:
        return np.column_stack([rows[:, 0], rows[:, 1] * (types.max() + 1) + types[rows[:, end]], rows[:, 2]])

    return np.diff(Answers(typed(known), sign).spans(typed(triples)))[:, 0]
