"""Tastes that a user states in words, such as "temples, Tang dynasty"."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from sightgraph.core.arrays import Flags
from sightgraph.core.errors import ConfigError, NotFoundError
from sightgraph.core.names import fold
from sightgraph.core.periods import find_period
from sightgraph.core.requests.lists import MOST_TASTES, ListOptions
from sightgraph.core.spelling import option
from sightgraph.graph.filters.values import mainly_of, with_subcategories
from sightgraph.graph.graph import Graph, per_outline
from sightgraph.graph.ontology import ATTRACTION, USER
from sightgraph.recommend.explain.stated import SIDE_TAG, restated
from sightgraph.recommend.explain.wording import Wording
from sightgraph.recommend.results import Reason, Recommendation
from sightgraph.text.words import terms

_SHORTEST_TYPO = 7
_SEPARATORS = re.compile(r"[,，、;；|]"), re.compile(r" and | & ", re.IGNORECASE)
_PLURAL = re.compile(r"(?<=[a-z]{3})(?:ies|y|es|e|s)\b")


class Taste(NamedTuple):
    """`facts` maps each attraction that suits the taste to the fact that says so.

    `in_passing` are those of them that only a side tag makes suit it, as its temples do a mountain.
    """

    text: str
    facts: Mapping[int, int]
    in_passing: frozenset[int] = frozenset()


def find_tastes(graph: Graph, stated: Sequence[str]) -> tuple[list[Taste], list[str]]:
    """A taste names a category, a period or any other entity. The rest are wishes.

    A text lists tastes only if each of its parts is one, since a wish may have commas too.
    """
    listed = {text.strip(): _parts(graph, text) for text in stated if text.strip()}
    if (count := len({part for parts in listed.values() for part in parts})) > MOST_TASTES:
        raise ConfigError(
            f"There are {count:,} different tastes; {option('tastes')} takes at most {MOST_TASTES}.", field="tastes"
        )
    tastes, wishes, taste_of = dict[frozenset[int], Taste](), [], cache(partial(_taste, graph))
    for text, parts in listed.items():
        if all(map(taste_of, parts)):
            for taste in filter(None, map(taste_of, parts)):
                tastes.setdefault(frozenset(taste.facts), taste)
        else:
            _refuse_typos(graph, [part for part in parts if not taste_of(part)])
            wishes.append(text)
    return list(tastes.values()), wishes


def _refuse_typos(graph: Graph, parts: Sequence[str]) -> None:
    """One word that no attraction has, and that is nearly a category's name, is no wish."""
    labels = _category_labels(graph)
    for part in (each for each in parts if each.isascii() and each.isalpha() and len(each) >= _SHORTEST_TYPO):
        nearest = extractOne(_key(part), list(labels), scorer=OSA.distance, score_cutoff=1)
        if nearest and not np.isin(graph.words.values, terms(part)).any():
            raise NotFoundError(f"Nothing suits the taste {part!r}. Nearest: {labels[nearest[0]]}.", field="tastes")


@per_outline
def _category_labels(graph: Graph) -> dict[str, str]:
    categories = np.flatnonzero(graph.of_kind("category")).tolist()
    return {key: label for each in categories for label in graph.labels[each] for key in (_key(label), fold(label))}


def _parts(graph: Graph, text: str) -> list[str]:
    parts = [text]
    for separator in _SEPARATORS:
        pieces = ([each] if _key(each) in _entities(graph) else separator.split(each) for each in parts)
        parts = list(dict.fromkeys(piece for each in pieces for piece in map(str.strip, each) if piece))
    return parts


def _taste(graph: Graph, text: str) -> Taste | None:
    if not (named := _entities(graph).get(_key(text))):
        return None
    found = np.isin(graph.facts[:, 2], list(with_subcategories(graph, named)))
    rows = np.flatnonzero(found & (graph.facts[:, 0] < graph.attraction_count))
    if not (facts := dict(zip(graph.facts[rows, 0].tolist(), rows.tolist(), strict=True))):
        return None
    is_main = mainly_of(graph, (each for each in named if graph.kinds[graph.entity_kinds[each]] == "category"))
    return Taste(text, facts, frozenset(each for each in facts if not is_main[each]))


@per_outline
def _entities(graph: Graph) -> dict[str, set[int]]:
    entities: dict[str, set[int]] = {}
    for entity in np.flatnonzero(~graph.of_kind(ATTRACTION) & ~graph.of_kind(USER)).tolist():
        for label in graph.labels[entity]:
            entities.setdefault(_key(label), set()).add(entity)
    return entities


def _key(label: str) -> str:
    period = find_period(label)
    return _PLURAL.sub("", fold(period.en if period else label))


def suiting(graph: Graph, tastes: Sequence[Taste]) -> Flags:
    found = np.zeros(graph.attraction_count, bool)
    for taste in tastes:
        found[list(taste.facts)] = True
    return found


def check_tastes(graph: Graph, tastes: Sequence[Taste], allowed: Flags) -> None:
    """Refuse a list in which nothing would suit a taste, rather than give the popular places."""
    if allowed.any() and not suiting(graph, tastes)[allowed].any():
        texts = ", ".join(taste.text for taste in tastes)[:200]
        raise NotFoundError(f"Nothing that passes the filters suits the taste {texts!r}.", field="tastes")


def by_taste(
    graph: Graph,
    tastes: Sequence[Taste],
    options: ListOptions,
    list_among: Callable[[Flags], dict[int, Recommendation]],
) -> dict[int, Recommendation]:
    """The places that suit most tastes first, and equals in the order of `list_among`.

    A score is the number of tastes suited, where a side tag counts half, plus the model's score squeezed below a half.
    """
    wording = Wording(graph, options.language)
    suited = np.zeros(graph.attraction_count)
    for taste in tastes:
        suited[list(taste.facts)] += 1
        suited[list(taste.in_passing)] -= SIDE_TAG
    lines = (line for count in np.unique(suited)[::-1] for line in list_among(suited == count).items())
    return {
        index: _restated(graph, wording, tastes, index, float(suited[index]), line._replace(rank=rank))
        for rank, (index, line) in enumerate(islice(lines, options.k), 1)
    }


def _restated(
    graph: Graph, wording: Wording, tastes: Sequence[Taste], index: int, count: float, line: Recommendation
) -> Recommendation:
    facts = [taste.facts[index] for taste in tastes if index in taste.facts]
    reasons = [Reason(wording.taste(fact), (graph.triple(fact),)) for fact in facts]
    return restated(line, {"tastes": count}, SIDE_TAG / (1 + line.score), reasons)
