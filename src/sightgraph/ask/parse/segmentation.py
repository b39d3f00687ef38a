"""Cutting a question into the fewest known phrases, of the language and of the graph."""

from collections.abc import Iterator, Sequence

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from sightgraph.ask.language import Language
from sightgraph.ask.parse.lexicon import Lexicon
from sightgraph.ask.tokens import Token, at, has, names_area
from sightgraph.core.areas import chinese_province
from sightgraph.core.periods import find_period
from sightgraph.graph.filters.conditions import AREAS, Condition, Has, Named
from sightgraph.graph.resolver import holders_of
from sightgraph.graph.spelling import UNSPACED, key_of
from sightgraph.text.words import terms

_MOST_ATOMS, _MOST_ATOMS_OF_A_TERM = 30, 5
_SHORTEST_MISTYPED = 6
# Of two readings with as many tokens, the one with the language's own words wins.
_COSTS = {"unknown": 1.6, "place": 1.1, "condition": 1.05}


class Spotter:
    def __init__(self, lexicon: Lexicon, language: Language, text: str) -> None:
        self._lexicon, self._language, self._text = lexicon, language, text

    def tokens(self, atoms: Sequence[Token]) -> list[Token]:
        found = self._within_the_city(self._cut(atoms, names=True))
        for position, token in enumerate(found):
            if token.kind == "place":
                parts = self._cut([atom for atom in atoms if token.start <= atom.start < token.end], names=False)
                if all(part.kind != "unknown" for part in parts):
                    found[position] = token._replace(parts=tuple(parts))
        return self._joined(found)

    def _within_the_city(self, tokens: list[Token]) -> list[Token]:
        """Beside a city, the name of a district elsewhere is an ordinary word, or part of a place's name."""
        members = self._lexicon.values.members
        areas = [token for token in tokens if names_area(token) and token.value.entities]
        cities = [members(each.value.entities[0]) for each in areas if each.value.relation == "city"]
        cities = [] if has(tokens, "or") else cities
        strays = [
            token
            for token in areas
            if cities
            and token.value.relation == "district"
            and not self._lexicon.is_whole_area(key_of(self._text[token.start : token.end]))
            and not any(np.isin(members(each), city).any() for each in token.value.entities for city in cities)
        ]
        return [token._replace(kind="unknown", value=None) if token in strays else token for token in tokens]

    def respelt(self, token: Token) -> list[Token]:
        """An unknown word as a province that the graph lacks, or as the known word that is one typo away."""
        key = key_of(text := self._text[token.start : token.end])
        if token.kind == "unknown" and len(key) > 1 and chinese_province(text):
            return [token._replace(kind="condition", value=Has("city", (), (text,)))]
        if token.kind != "unknown" or len(key) < _SHORTEST_MISTYPED or not key.isascii() or " " in text:
            return [token]
        plurals = [each + ending for each in self._lexicon.categories for ending in self._language.grammar["plurals"]]
        known = [*self._lexicon.spelt, *plurals, *self._language.words]
        near = process.extractOne(key, known, scorer=OSA.distance, score_cutoff=1)
        # A typo in the first letter mostly makes another word: dating, rating.
        found = near and near[0][0] == key[0] and self._meaning(near[0], near[0], token, 1, names=False)
        # A word that the catalogue uses may be a wish: otters are not others.
        is_a_word = found and not has(found, "condition") and self._is_in_the_catalogue(key)
        return found if found and not is_a_word else [token]

    def _is_in_the_catalogue(self, word: str) -> bool:
        forms = terms(f"{word} {word.removesuffix('s')}")
        return sum(len(holders_of(self._lexicon.graph, term)) for term in forms) > 1

    def _cut(self, atoms: Sequence[Token], *, names: bool) -> list[Token]:
        best: list[tuple[float, int, list[Token]]] = [(0, 0, [])] + [(float("inf"), 0, [])] * len(atoms)
        for first in range(len(atoms)):
            for end, tokens in self._phrases(atoms, first, names):
                cost = best[first][0] + _COSTS.get(tokens[0].kind, 1)
                if cost < best[end][0]:
                    best[end] = cost, first, tokens
        found, end = [], len(atoms)
        while end:
            _, end, tokens = best[end]
            found += reversed(tokens)
        return found[::-1]

    def _phrases(self, atoms: Sequence[Token], first: int, names: bool) -> Iterator[tuple[int, list[Token]]]:
        atom, words = atoms[first], self._language.words
        if atom.kind == "sign":
            yield first + 1, [atom.through(atom, *tag) for tag in words.get(atom.value, [("filler", "")])]
            return
        written = self._text[atom.start : atom.end]
        yield first + 1, [atom._replace(kind="unknown" if atom.kind == "word" else atom.kind, value=written)]
        key = ""
        for end, last in enumerate(atoms[first : first + _MOST_ATOMS], first + 1):
            if last.kind != "sign":
                key += last.value
                span = atom.through(last, "")
                if tokens := self._meaning(key, self._text[span.start : span.end], span, end - first, names=names):
                    yield end, tokens
            elif words.get(last.value, [("", "")])[0][0] == "break" and last.value != ".":
                return

    def _meaning(self, key: str, text: str, span: Token, atoms: int, *, names: bool) -> list[Token]:
        lexicon = self._lexicon
        places = lexicon.forms.whole.get(key) if names else ()
        short = lexicon.forms.short.get(key) if names else ()
        if text.lower().replace("’", "'") in self._language.grammar["contractions"]:
            return [span._replace(kind="filler", value="")]
        if tags := self._language.words.get(key):
            return [self._tagged(span._replace(places=places), *tag, key) for tag in tags]
        if key in lexicon.columns:
            return [span._replace(kind="field", value=lexicon.columns[key])]
        condition: Condition | None = lexicon.wide_area(key)
        if lexicon.is_whole_area(key):
            condition = condition or lexicon.area(key, "district")
        if not condition and (atoms <= _MOST_ATOMS_OF_A_TERM or key in lexicon.categories):
            condition = self._term(key, text)
        if not condition and not places:
            # Among thousands of districts, one is spelt like any short word.
            is_word = text.islower() and len(key) < _SHORTEST_MISTYPED
            condition = (None if is_word else lexicon.area(key, "district")) or lexicon.own_value(key)
        if condition:
            # A city is not its museum, but it may be the mountain that it is named after.
            is_an_area = isinstance(condition, Has) and condition.relation in AREAS
            short = lexicon.forms.plain.get(key) if names and is_an_area else short
            return [span._replace(kind="condition", value=condition, places=places + short)]
        # A place that is only known by a short form may be far better known than its namesakes.
        return [span._replace(kind="place", value=places, places=places + short)] if places or short else []

    def _term(self, key: str, text: str) -> Condition | None:
        """A category or a period."""
        lexicon = self._lexicon
        if key_of(text.partition(" ")[0]) in self._language.grammar["articles"]:
            return None
        singulars = [key.removesuffix(ending) for ending in self._language.grammar["plurals"]]
        category = lexicon.category(next((each for each in singulars if each in lexicon.categories), key), text)
        # Where the data has no art museums, it may have museums that are of art too.
        if isinstance(category, Named) and " " in text:
            head = text.rpartition(" ")[2]
            return category if isinstance(self._term(key_of(head), head), Named | None) else None
        return category or (lexicon.period(period) if (period := find_period(text)) else None)

    def _tagged(self, span: Token, kind: str, value: str, key: str) -> Token:
        """The user's own column or value of that name comes before a word that the graph can make nothing of."""
        lexicon = self._lexicon
        if kind == "category" or (kind == "unknown" and key in lexicon.categories):
            return span._replace(
                kind="condition", value=lexicon.category(key if key in lexicon.categories else "", value)
            )
        if kind == "dynasty" and (period := find_period(value)):
            return span._replace(kind="condition", value=lexicon.period(period))
        if kind in ("aspect", "unknown") and key in lexicon.columns:
            return span._replace(kind="field", value=lexicon.columns[key])
        if kind in ("aspect", "unknown"):
            found = lexicon.aspect(value) or lexicon.own_value(key)
            return span._replace(kind="condition" if found else "unknown", value=found)
        return span._replace(kind=kind, value=value)

    def _joined(self, tokens: list[Token]) -> list[Token]:
        """Unknown characters make one run, with any that only look like a period, a kind or a short name: 清静."""
        found: list[Token] = []
        for position, token in enumerate(tokens):
            size = token.end - token.start
            weak = (token.kind in ("condition", "more") and size == 1) or (
                token.kind == "place" and size == 2 and not token.value
            )
            before, after = at(tokens, position - 1), at(tokens, position + 1)
            touching = [each.kind for each in (before, after) if token.start == each.end or token.end == each.start]
            written = self._text[token.start : token.end]
            weak |= (
                token.kind == "filler" and bool(UNSPACED.fullmatch(written)) and written not in self._lexicon.particles
            )
            # Most words have two characters: 室内, 佛像.
            is_second = size == 1 and before.kind == "unknown" and before.end - before.start == 1
            weak |= is_second and token.kind in ("post", "outside", "counter", "similar", "field", "unit")
            if token.kind == "unknown" or (weak and "unknown" in touching):
                token = token._replace(kind="unknown", parts=(token,))
            if token.kind == "unknown" == at(found, len(found) - 1).kind and found[-1].end == token.start:
                token = found[-1].through(token, "unknown")._replace(parts=found.pop().parts + token.parts)
            found.append(token)
        return found
