"""How well each attraction suits a wish: by meaning, by words, and by what the graph knows of its kind.

A sentence model's likeness is noisy for one place, and much surer for all the places of a kind. So the mean of a
place's kind counts for more than its own score does.
"""

import math
import re
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from sightgraph.core.arrays import Flags, Floats, Indices
from sightgraph.core.categories import Category, classify, find_category, path_of
from sightgraph.core.names import fold
from sightgraph.graph.filters.values import having, with_subcategories
from sightgraph.graph.graph import Graph, per_graph, per_naming, per_outline
from sightgraph.ingest.text_vectors import Space
from sightgraph.recommend.explain.stated import SIDE_TAG
from sightgraph.recommend.wishes.reading import OCCASIONS, PLURAL, Clause, Wish
from sightgraph.text.words import terms

# Weights, in standard deviations of the likeness of meaning.
_WORDS, _KIND_MEAN, _NAMED, _TRAIT = 0.4, 5.0, 4.0, 4.0
_KIND_OF_OCCASION, _SIGNS_OF_OCCASION = 0.7, 0.6
_WITHOUT_THE_TRAIT, _CROWDED_SHARE = 0.4, 0.005
_KIND_PRIOR = 5
"""A kind's mean is taken as if it had this many more places, all average."""
_MOST_IDF, _K1, _B = 6.0, 1.2, 0.75
_LEAST_COSINE, _PER_LOG_COUNT, _DESCRIBED_SHARE = 0.36, 0.015, 0.1
_FEWEST_BEST, _BEST_SHARE = 5, 0.001
_WORDS_OF_A_NAME = 0.25
"""If a wish only names things, its words count this much: "Tang" in a name makes no temple of that dynasty."""
_SUITS = 0.5
"""A place suits a wish from this share of the fit of the catalogue's best."""
_LEAST_COVERAGE, _SURE_COVERAGE = 0.1, 0.7
"""Shares of a wish's words. Without the sentence model a place needs the first; the second proves that one suits."""


class Fit(NamedTuple):
    """Each field is (attractions,). `values` are about 1 for the catalogue's best, and 0 where a place does not suit.

    `named` marks those of a kind or value that the wish names, and `of_kind` those whose main kind it names. `traits`
    marks those that have each trait it asks for, and `ruled_out` those that it negates. `closeness` is by how
    much the closest places are closer to it in meaning than they would be to any text, or None without the model.
    """

    wish: Wish
    values: Floats
    named: Flags
    of_kind: Flags
    traits: dict[str, Flags]
    ruled_out: Flags
    closeness: float | None = None


def fit_of(graph: Graph, wish: Wish, space: Space | None) -> Fit:
    clauses = [*filter(None, [wish.wanted]), *wish.unwanted]
    cosines = space.vectors_of([each.text for each in clauses]) @ space.vectors.T if space else [None] * len(clauses)
    found = [_fit(graph, wish, clause, own) for clause, own in zip(clauses, cosines, strict=True)]
    nothing = np.zeros(graph.attraction_count, bool)
    wanted = found.pop(0) if wish.wanted else Fit(wish, np.ones(len(nothing)), nothing, nothing, {}, nothing)
    ruled_out = nothing.copy()
    for clause, unwanted in zip(wish.unwanted, found, strict=True):
        if clause.names_something:
            ruled_out |= np.any([unwanted.named, *unwanted.traits.values()], axis=0)
        elif clause.areas and not clause.terms:
            ruled_out |= _in_areas(graph, clause.areas)
        else:
            # "A temple, not too crowded" must not lose the temples, however crowded they sound.
            is_general = not (wish.wanted and wish.wanted.says_something)
            ruled_out |= ~wanted.named & (unwanted.values > (0 if is_general else wanted.values))
    return wanted._replace(ruled_out=ruled_out)


def _fit(graph: Graph, wish: Wish, clause: Clause, cosines: Floats | None) -> Fit:
    of_kind, traits = _of_kind(graph, clause), {name: _trait(graph, name) for name in clause.traits}
    named = _named(graph, clause, of_kind)
    if clause.areas and not clause.says_something:
        values = np.ones(graph.attraction_count)
    else:
        scores = _scores(graph, clause, cosines, named, list(traits.values()))
        best = np.sort(scores[scores > 0])[-max(_FEWEST_BEST, int(_BEST_SHARE * len(scores))) :]
        values = scores / (best.mean() if len(best) else 1)
        values = np.where(named == 1, values.clip(_SUITS), values * (values >= _SUITS))
    if clause.areas:
        values *= _in_areas(graph, clause.areas)
    if "free" in traits:
        values *= traits["free"] >= 0
    having = {name: each > 0 for name, each in traits.items()}
    closeness = None if cosines is None else _closeness(graph, cosines)
    return Fit(wish, values, named > 0, of_kind, having, np.zeros(len(values), bool), closeness)


def _scores(graph: Graph, clause: Clause, cosines: Floats | None, named: Floats, traits: list[Floats]) -> Floats:
    """0 for a place of which nothing shows that it suits."""
    words, coverage = _bm25(graph, clause.terms, clause.singulars)
    # A wish that only names things has no further meaning, and "beach" is not met by the next best lake.
    least = _LEAST_COVERAGE if cosines is None and clause.rest else _SURE_COVERAGE
    has_words = (coverage >= least) & bool(clause.rest or not named.any())
    is_evident = np.any([named > 0, has_words, *(each > 0 for each in traits)], axis=0)
    own = _WORDS * words * (1 if clause.rest else _WORDS_OF_A_NAME)
    if cosines is not None and clause.rest and (is_evident.any() or _closeness(graph, cosines) >= 0):
        own += (cosines - cosines.mean()) / max(cosines.std(), 1e-6)
        is_evident[:] = True
    scores = own + _KIND_MEAN * _kind_means(graph, own) + _NAMED * named
    for values in traits:
        # "A garden for a rainy day" is still a garden, and no museum.
        scores += _TRAIT * (values.clip(0) * named if named.any() else values)
    if traits and not named.any():
        # The model's noise on the other words must not lift a place that lacks what was asked for.
        scores *= np.where(np.any([each > 0 for each in traits], axis=0), 1, _WITHOUT_THE_TRAIT)
    return np.asarray(scores * is_evident)


def _closeness(graph: Graph, cosines: Floats) -> float:
    """How much closer the closest thousandth of the places are to a wish than they would be to any text by chance.

    A bare name is close to much, so only places with a description count, where there are enough.
    """
    is_described = graph.text_keys[:, 1] != 0
    judged = cosines[is_described] if is_described.mean() > _DESCRIBED_SHARE else cosines
    closest = np.partition(judged, -(count := max(1, len(judged) // 1000)))[-count:]
    return float(closest.mean() - _LEAST_COSINE - _PER_LOG_COUNT * math.log(len(judged) / 1000))


def _kind_means(graph: Graph, scores: Floats) -> Floats:
    """A place of no known kind is judged by its own score, which is less sure."""
    codes = graph.main_kinds.codes + 1
    means = np.bincount(codes, scores) / (np.bincount(codes) + _KIND_PRIOR)
    return np.where(codes > 0, means[codes], scores / (1 + _KIND_PRIOR))


def _bm25(graph: Graph, terms: list[int], singulars: Mapping[int, int] = MappingProxyType({})) -> tuple[Floats, Floats]:
    """Scores, with each term counted once, and the share of the terms' weight that each attraction has."""
    sorted_terms, attractions, norms = _postings(graph)
    found, total = np.zeros(graph.attraction_count), 1e-9

    def holders_of(term: int) -> Indices:
        return np.asarray(attractions[sorted_terms.searchsorted(term) : sorted_terms.searchsorted(term, "right")])

    for term in terms:
        holders = holders_of(term)
        if term in singulars:
            holders = np.union1d(holders, holders_of(singulars[term]))
        idf = min(np.log1p((len(found) - len(holders) + 0.5) / (len(holders) + 0.5)), _MOST_IDF)
        found[holders] += idf
        total += idf
    return found * norms, found / total


@per_outline
def _postings(graph: Graph) -> tuple[Indices, Indices, Floats]:
    order, lengths = np.argsort(graph.words.values), np.diff(graph.words.offsets)
    norms = (_K1 + 1) / (1 + _K1 * (1 - _B + _B * lengths / max(lengths.mean(), 1)))
    return graph.words.values[order].astype(np.int64), graph.words.rows[order], norms


def _of_kind(graph: Graph, clause: Clause) -> Flags:
    is_named = [not clause.kinds.isdisjoint(_line_of(each)) for each in graph.main_kinds.distinct]
    return np.asarray(np.array([*is_named, False])[graph.main_kinds.codes])


def _named(graph: Graph, clause: Clause, of_kind: Flags) -> Floats:
    """1 for a place whose main kind or other value the clause names, or whose name has it. Less for a side tag."""
    found = np.zeros(graph.attraction_count)
    if not (clause.names_something or clause.areas):
        found[_in_names(graph, clause.text)] = 1
        return found
    categories = {entity for entity, kinds in _kinds_of_categories(graph).items() if kinds & clause.kinds}
    found[having(graph, "category", categories)] = SIDE_TAG
    found[of_kind] = 1
    for entity in clause.entities - categories:
        relation = graph.kinds[graph.entity_kinds[entity]]
        has_value = having(graph, relation, with_subcategories(graph, [entity]))
        # Of "Tang dynasty temples", a temple of another time and a tomb of that time are half.
        found = (found + has_value) / 2 if clause.kinds else np.maximum(found, has_value)
    return found


def _in_names(graph: Graph, text: str) -> Indices:
    (names, starts), key = _names(graph), fold(text)
    word = re.escape(key[:-1] if PLURAL.fullmatch(key.rpartition(" ")[2]) else key)
    # A pattern that starts with plain text is sought many times faster.
    matches = re.finditer(rf"{word}(?<![a-z]{word})(?=s?(?![a-z]))", names) if word else ()
    return np.asarray(starts.searchsorted([each.start() for each in matches], "right") - 1)


@per_naming
def _names(graph: Graph) -> tuple[str, Indices]:
    """A line of names for each attraction, and where each line starts."""
    lines = [fold("|".join(each)) + "\n" for each in graph.labels[: graph.attraction_count]]
    return "".join(lines), np.cumsum([0, *map(len, lines)])


@per_outline
def _kinds_of_categories(graph: Graph) -> dict[int, set[Category]]:
    """For each of the catalogue's categories, the built-in ones that it is or lies under."""
    entities = graph.of_kind("category").nonzero()[0].tolist()
    return {each: {step for kind in classify(graph.labels[each][0]) for step in path_of(kind)} for each in entities}


def _line_of(kind: str) -> tuple[Category, ...]:
    return path_of(category) if (category := find_category(kind)) else ()


def _trait(graph: Graph, name: str) -> Floats:
    """1 where a place has it, -1 where it is known not to, and else 0."""
    if name == "free":
        return np.asarray((graph.prices == 0) * 1.0 - (graph.prices > 0))
    if name in OCCASIONS:
        return _suiting_occasion(graph, name)
    known = 1 - graph.indoor if name == "outdoor" else getattr(graph, name)
    return np.asarray(np.nan_to_num(2 * known - 1))


@per_graph
def _suiting_occasion(graph: Graph, name: str) -> Floats:
    """Most for a sight whose kind suits and whose words show it."""
    kinds = OCCASIONS[name]["kinds"].split(", ")
    of_kind = np.array([*(each in kinds for each in graph.main_kinds.distinct), False])[graph.main_kinds.codes]
    has_signs = _bm25(graph, terms(OCCASIONS[name]["signs"]))[1] > 0
    values = (_KIND_OF_OCCASION * of_kind + _SIGNS_OF_OCCASION * has_signs).clip(0, 1) * (graph.is_sight != 0)
    if OCCASIONS[name].get("shuns_fame"):
        values[np.argsort(-graph.renown, kind="stable")[: int(_CROWDED_SHARE * len(values))]] = 0
    return np.asarray(values)


def _in_areas(graph: Graph, areas: Iterable[int]) -> Flags:
    return np.asarray(np.any([having(graph, graph.kinds[graph.entity_kinds[each]], [each]) for each in areas], axis=0))
