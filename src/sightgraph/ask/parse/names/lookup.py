"""What speaks for some words of a question being a name, and the places that they may name."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, product

from sightgraph.ask.parse.lexicon import Lexicon
from sightgraph.ask.tokens import Token, at, has, names_area, unspent
from sightgraph.core.categories import classify, is_kind_word
from sightgraph.graph.resolver import has_initials, is_around, is_proper_name, loosely_named, narrowed, well_known
from sightgraph.graph.spelling import key_of

SURE_CHARACTERS = 3
"""In a script without spaces, fewer are often an ordinary word."""
NOUNS = ("unknown", "place", "condition")
_MOST_SEARCHES, _MOST_CORRECTIONS, _REACH, _LONGEST_NAME, _FAMOUS_SHARE = 12, 30, 4, 60, 0.002
_NOT_IN_NAMES = ("", "break", "yesno", "ask", "which", "it", "than", "not", "near", "nearby", "exists", "or")


class Names:
    """Those of one question. Looking for a name is the slow part of reading, so it gets only so many tries."""

    def __init__(self, lexicon: Lexicon, text: str, tokens: Sequence[Token]) -> None:
        self.lexicon, self.graph, self._text = lexicon, lexicon.graph, text
        self.well_known = well_known(lexicon.graph)
        self._searched: dict[tuple[str, bool], tuple[int, ...]] = {}
        self._corrections = _MOST_CORRECTIONS
        self._openings = {token.start for each, token in enumerate(tokens) if _opens_a_sentence(tokens, each, text)}
        # Capitals tell nothing where every word has one.
        self._is_cased = any(word.islower() for word in text.split())
        self.has_capitals = any(self.is_capitalised(token) for token in tokens if token.kind in NOUNS)

    def written(self, token: Token) -> str:
        return self._text[token.start : token.end]

    def is_capitalised(self, token: Token) -> bool:
        """Other than at the start of a sentence."""
        words = self.written(token).split()[token.start in self._openings :]
        return self._is_cased and bool(words) and words[-1][0].isupper() and words[-1][:2] not in ("I", "I'", "I’")

    def is_a_word(self, text: str) -> bool:
        """One in small letters, from someone who gives names their capitals."""
        return text.islower() and self.has_capitals and " " not in text

    def is_long(self, text: str) -> bool:
        """Several words, or enough characters of a script without spaces, to be no single ordinary word."""
        return " " in text if text.isascii() else len(text) >= SURE_CHARACTERS

    def is_singular(self, token: Token) -> bool:
        return not key_of(self.written(token)).endswith(self.lexicon.plurals)

    def is_only_a_form(self, token: Token) -> bool:
        """Whether no place has just these words for a name. One may have them in brackets, for its branch."""
        return not self.graph.places.named(self.written(token))

    def begins_with(self, place: int, key: str) -> bool:
        return any(key_of(name).startswith(key) for name in self._names_of(place))

    def is_famous(self, place: int) -> bool:
        return bool((self.graph.renown > self.graph.renown[place]).mean() <= _FAMOUS_SHARE)

    def is_adjective(self, span: Token, tokens: Sequence[Token], place: int) -> bool:
        """As in "Tibetan culture", where only the adjective has a capital."""
        following = [each for each in tokens if each.kind in NOUNS and each.start == span.end + 1][:1]
        first, *others = self.written(span.through(following[0], "") if following else span).split()
        is_described = first.istitle() and len(others) == 1 and others[0].islower()
        return is_described and not self.is_famous(place) and not self.begins_with(place, key_of(first))

    def is_plural_kind(self, token: Token) -> bool:
        """As "night markets" is."""
        text = self.written(token)
        return text.rpartition(" ")[2].islower() and not self.is_singular(token) and bool(classify(text))

    def _names_of(self, place: int) -> list[str]:
        return [*self.graph.labels[place], *self.graph.aliases[place]]

    def _has_word(self, place: int, word: str) -> bool:
        """One source's word may be another's two: Terracotta, Terra Cotta."""
        words = re.findall(r"\w+", " ".join(self._names_of(place)).lower())
        return word in words or word in map("".join, pairwise(words))

    def best(self, places: Sequence[int]) -> int:
        return max(places, key=lambda place: self.graph.renown[place])

    def is_misplaced(self, tokens: Sequence[Token], position: int) -> bool:
        """Whether a name comes with a city, and is nowhere near it: "Shanghai Disneyland" is not Hong Kong's."""
        token, before = tokens[position], at(tokens, position - 1)
        if token.kind != "place" or has(tokens, "like", "similar", "plan", "days"):
            return False
        after = next(iter(unspent(tokens[position + 1 : position + 3])), before)
        is_in = self._text[token.end : after.start].strip() in self.lexicon.links
        area = before if names_area(before) else after if is_in else token
        if area is token and self.is_only_a_form(token) and not self.well_known[list(token.places)].any():
            area = next(filter(names_area, tokens), token)
        if not names_area(area) or not area.value.entities:
            return False
        members = self.lexicon.values.members(self.lexicon.values.city_around(area.value))
        cities = self.graph.places.cities
        return not any(
            each in members or cities[each] is None or is_around(self.graph, each, members.tolist())
            for each in token.places
        )

    def spans(self, tokens: Sequence[Token], position: int) -> list[tuple[int, int]]:
        """Runs of tokens around one that may be a name, longest first."""
        firsts, lasts = ([position, *self._edges(tokens, position, step)] for step in (-1, 1))
        return sorted(product(firsts, lasts), key=lambda span: span[0] - span[1])

    def _edges(self, tokens: Sequence[Token], position: int, step: int) -> Iterator[int]:
        """A name may have "of" inside it, and at its edge any noun, capitalised word or single character."""
        for other in range(position + step, position + step * (_REACH + 1), step):
            token = at(tokens, other)
            text = self.written(token)
            if token.kind in _NOT_IN_NAMES or text in self.lexicon.particles:
                return
            is_edge = self.is_capitalised(token) if text.isascii() else len(text) == 1
            if is_edge or token.kind in NOUNS or token[:2] in (("field", "city"), ("field", "country")):
                yield other
            elif text.lower() not in self.lexicon.links:
                return

    def search(self, text: str, *, among_well_known: bool) -> tuple[int, ...]:
        key, asked = key_of(text), (text, among_well_known)
        is_fit = (4 if key.isascii() else 2) <= len(key) <= _LONGEST_NAME
        # Some tries are kept for where a name must stand.
        if is_fit and asked not in self._searched and len(self._searched) < _MOST_SEARCHES - 2 * among_well_known:
            self._searched[asked] = loosely_named(self.graph, text, self.well_known if among_well_known else None)
        return self._searched.get(asked, ())

    def mistyped(self, span: Token, is_search: bool) -> tuple[int, ...]:
        """A short word is one typo from some name or other, and in a search it is more likely a condition."""
        key = key_of(text := self.written(span))
        letters = len(key) * (1 if key.isascii() else 2.5)
        if self.is_a_word(text) or not self._corrections or not (10 if is_search else 6) <= letters <= _LONGEST_NAME:
            return ()
        if self.lexicon.forms.whole.get(key):
            # It is spelt right, and has been doubted.
            return ()
        self._corrections -= 1
        found = self.lexicon.forms.whole.nearest(key, 1 + (len(key) >= (12 if key.isascii() else 8)))
        if " " not in text and (key.isascii() or len(key) <= SURE_CHARACTERS):
            # A typo in the first letter mostly makes another word.
            found = tuple(each for each in found if self.begins_with(each, key[0]))
        elif key.isascii():
            found = tuple(each for each in found if any(has_initials(name, text) for name in self.graph.labels[each]))
        if not found or not (self.well_known[best := self.best(found)] or (letters >= 12 and not is_search)):
            return ()
        is_evident = letters >= 10 or self.is_capitalised(span)
        return found if is_evident or is_proper_name(self.graph, text, best) else ()

    def famous(self, span: Token, tokens: Sequence[Token], is_search: bool) -> tuple[int, ...]:
        """A well-known place by some words of its name. In a search, small letters and two characters are a wish."""
        text = self.written(span)
        is_evident = self.is_capitalised(span) or (not text.isascii() and self.is_long(text))
        if key_of(text) in self.lexicon.forms.designations or is_kind_word(text) or self.is_plural_kind(span):
            return ()
        if self.is_a_word(text) or (is_search and not is_evident and not has(tokens, "plan", "place")):
            return ()
        if any(each.kind == "which" and each.value == "many" and each.end == span.start for each in tokens):
            # 有哪些皇帝陵 asks for several.
            return ()
        found = self.search(text, among_well_known=True)
        if text.islower() and " " not in text:
            found = tuple(each for each in found if self._has_word(each, text))
        stem, _, last = text.rpartition(" ")
        if stem and " " not in stem and found and not self.is_famous(self.best(found)) and is_kind_word(last):
            # Hongya Cave is Hongyadong.
            longer = self.search(stem, among_well_known=True)
            found += tuple(each for each in longer if self.is_famous(each) and self.begins_with(each, key_of(stem)))
        areas = [each.value.entities for each in tokens if names_area(each)]
        found = tuple(narrowed(self.graph, list(found), areas, self.lexicon.values.members)) if found else ()
        # Of all that are called 熊猫基地, people mean one.
        is_full = is_evident and len(text) > SURE_CHARACTERS and self.is_long(text)
        is_the_one = is_full and len(found) == 1 and not areas and self.is_famous(found[0])
        if found and is_search and self.is_adjective(span, tokens, found[0]):
            return ()
        return found if found and (is_the_one or is_proper_name(self.graph, text, found[0])) else ()


def _opens_a_sentence(tokens: Sequence[Token], position: int, text: str) -> bool:
    before = at(tokens, position - 1)
    return position == 0 or (before.kind == "break" and text[before.start] != ",")
