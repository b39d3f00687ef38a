"""Taking a wish apart: what is wanted and what is not, and the kinds, periods, areas and traits that it names."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from sightgraph.core.areas import area_key
from sightgraph.core.categories import Category, category_words, word_key
from sightgraph.core.labels import label_key
from sightgraph.core.periods import find_period
from sightgraph.core.tables import packaged_table
from sightgraph.graph.graph import Graph, per_outline
from sightgraph.graph.ontology import CITY_KINDS, GRADE, family_of
from sightgraph.text.words import terms

_WORDS = packaged_table(__package__, "words")
OCCASIONS = packaged_table(__package__, "occasions")
_TRAITS = _WORDS["traits"] | {name: each["words"] for name, each in OCCASIONS.items()}
_TOKEN = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]|[^\W\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]+(?:'\w+)?")
PLURAL = re.compile(r"\b[a-z]{3,}[a-rt-z]s\b")
_MOST_TOKENS = 20
"""Of a phrase that names something. In a script without spaces, each character is a token."""


class Clause(NamedTuple):
    """`entities` are the graph's categories, periods and other values that it names, and `areas` its cities.

    `terms` are its telling words, and `rest` those of them that are no part of such a name. `singulars` leads
    from those in the plural to their other form: people ask for pandas, and a place is called Panda Valley.
    """

    text: str
    kinds: frozenset[Category]
    entities: frozenset[int]
    areas: frozenset[int]
    traits: tuple[str, ...]
    terms: list[int]
    rest: list[int]
    singulars: dict[int, int]

    @property
    def names_something(self) -> bool:
        return bool(self.kinds or self.entities or self.traits)

    @property
    def says_something(self) -> bool:
        """Besides where."""
        return self.names_something or bool(self.terms)


class Wish(NamedTuple):
    text: str
    wanted: Clause | None
    unwanted: list[Clause]


def read_wish(graph: Graph, text: str) -> Wish:
    kept, negated = _split(label_key(text))
    unwanted = [_clause(graph, each) for each in negated]
    # The model reads a wish best as it was written.
    wanted = _clause(graph, kept if unwanted else text)
    # "No temples in Eldham" is a wish for Eldham.
    areas = wanted.areas.union(*(each.areas for each in unwanted if each.says_something))
    wanted = wanted._replace(areas=areas)
    return Wish(text, wanted if wanted.says_something or areas or not unwanted else None, unwanted)


def _split(key: str) -> tuple[str, list[str]]:
    """What is left of a wish without its negated clauses, and those."""
    after = _pattern(_WORDS["negation_after"])
    kept, negated, rest = [], [found[1] or found[2] for found in after.finditer(key)], after.sub(" ", key)
    while negation := _pattern(_WORDS["negation"]).search(rest):
        kept.append(rest[: negation.start()])
        adjective = _pattern(_WORDS["negated_adjective"]).match(rest, negation.end())
        if adjective and word_key(adjective[0].split()[-1]) not in category_words():
            clause, later = adjective[0], [rest[adjective.end() :]]
        else:
            clause, *later = _pattern(_WORDS["clause_end"]).split(rest[negation.end() :], maxsplit=1)
        negated.append(clause.strip())
        rest = "".join(later)
    return " ".join([*kept, rest]).strip(" ,;，；"), negated


def _clause(graph: Graph, text: str) -> Clause:
    key, kinds, entities, areas = label_key(text), set[Category](), set[int](), set[int]()
    values, cities, telling, rest = _values(graph), _cities(graph), key, key
    for start, end in _named_spans(key, values, cities):
        phrase, blank = _key(key[start:end]), " " * (end - start)
        if phrase in values or phrase in category_words():
            kinds.update(category_words().get(phrase, ()))
            entities.update(values.get(phrase, ()))
        else:
            areas.update(cities[area_key(key[start:end])])
            telling = telling[:start] + blank + telling[end:]
        rest = rest[:start] + blank + rest[end:]
    said = " ".join(telling.split()) if areas else text
    traits = tuple(name for name, words in _TRAITS.items() if _pattern(words).search(key))
    for name in traits:
        telling, rest = (_pattern(_TRAITS[name]).sub(" ", each) for each in (telling, rest))
    if OCCASIONS.keys() & set(traits) and not any(_named_spans(telling, values, cities)):
        # The occasion's own word named a kind, and the occasion says better which kinds suit.
        kinds, entities = set(), set()
    own_terms, own_rest = (terms(_pattern(_WORDS["fillers"]).sub(" ", each)) for each in (telling, rest))
    singulars = {terms(word)[0]: terms(word[:-1])[0] for word in PLURAL.findall(rest)}
    return Clause(said, frozenset(kinds), frozenset(entities), frozenset(areas), traits, own_terms, own_rest, singulars)


def _named_spans(key: str, values: Mapping[str, set[int]], cities: Mapping[str, set[int]]) -> Iterator[tuple[int, int]]:
    """The longest phrases that name something, from the left. One character alone is too often part of a word."""
    tokens, done = [each.span() for each in _TOKEN.finditer(key)], 0
    for at, (start, _) in enumerate(tokens):
        may_be_area = not key[start].isascii() or _pattern(_WORDS["area_before"]).search(key, 0, start)
        for _, end in reversed(tokens[at : at + _MOST_TOKENS]) if start >= done else ():
            phrase = _key(key[start:end])
            if end - start > 1 and (
                phrase in category_words() or phrase in values or (may_be_area and area_key(key[start:end]) in cities)
            ):
                yield start, (done := end)
                break


def _key(label: str) -> str:
    """A period counts only by a name that says it is one: "tang" and "song" are words too."""
    is_explicit = " " in label or not label.isascii()
    return word_key(period.en if is_explicit and (period := find_period(label)) else label)


@per_outline
def _values(graph: Graph) -> dict[str, set[int]]:
    kinds = [kind for kind in graph.kinds if kind == GRADE or family_of(kind) in ("category", "period")]
    return _by_key(graph, kinds, lambda label: word_key(period.en if (period := find_period(label)) else label))


@per_outline
def _cities(graph: Graph) -> dict[str, set[int]]:
    return _by_key(graph, [graph.city_kind, *CITY_KINDS[:2]], area_key)


def _by_key(graph: Graph, kinds: list[str], key: Callable[[str], str]) -> dict[str, set[int]]:
    found: dict[str, set[int]] = {}
    for kind in kinds:
        for entity in graph.of_kind(kind).nonzero()[0].tolist():
            for label in graph.labels[entity]:
                found.setdefault(key(label), set()).add(entity)
    return found


@cache
def _pattern(words: str) -> re.Pattern[str]:
    return re.compile(words, re.VERBOSE)
