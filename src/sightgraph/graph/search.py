"""Finding attractions by part of a name, by pinyin, or in spite of a typo."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any, Literal, NamedTuple

import numpy as np

from sightgraph.core.areas import area_key
from sightgraph.core.arrays import Flags, Floats, Indices
from sightgraph.core.categories import is_kind_word
from sightgraph.core.chinese import HAN
from sightgraph.graph.indexes import Indexes, built_afresh
from sightgraph.graph.spelling import TYPO_COST, UNSPACED, Hits, Integers, Spellings, folded, key_of
from sightgraph.graph.wholes import Wholes

How = Literal["exact", "part", "pinyin", "typo", "meaning"]


class Match(NamedTuple):
    """The attraction at `index`, by which of its names it was found, and how well, from 0 to 1."""

    index: int  # type: ignore[assignment]  # It hides tuple.index.
    name: str
    score: float
    how: How


_HOWS: tuple[How, ...] = ("exact", "part", "pinyin", "typo")
_EXACT, _PART, _PINYIN, _TYPO = range(4)
_LONGEST_QUERY = 120
_MOST_WORDS = 12
# With fewer partial matches than this and no whole one, the text may well be mistyped.
_FEW = 5
# A score is quality * (base + coverage + whole) + fame, with these weights: no part of a name, however famous,
# passes a name typed in full.
_BASE, _COVERAGE, _WHOLE, _FAME = 0.45, 0.15, 0.2, 0.2
_ALIAS = 0.97
BRACKET = re.compile(r"[(（\[【]([^()（）\[\]【】]*)[)）\]】]")
_WORD = re.compile(rf"{UNSPACED.pattern}+|(?:(?!{UNSPACED.pattern})\S)+")
SMALL_WORDS = frozenset(("the", "of", "in", "at", "and", "de", "du", "la", "le", "di", "del"))


class _Found(NamedTuple):
    """Spellings that hold a text: how faithfully (0 to 1), from where, in how many letters, and in which of `_HOWS`."""

    rows: Integers
    quality: Floats
    start: Integers
    letters: Integers
    how: Integers

    def at(self, places: Integers) -> "_Found":
        return _Found._make(column[places] for column in self)


@dataclass(frozen=True)
class SpeltNames:
    """Every spelling: a name, the name without its article or brackets, or a bracket's text.

    It comes from the `name`-th name of `attraction`.
    """

    spellings: Spellings
    name: Indices
    attraction: Indices
    weight: Floats


class NameSearch:
    """Search over all names. `fame` is larger for the better known and NaN for unknown; only its order counts."""

    def __init__(
        self,
        names: Sequence[Sequence[str]],
        cities: Sequence[str | None],
        fame: Sequence[float] | Floats,
        aliases: Sequence[Sequence[str]] = (),
        wholes: Wholes | None = None,
        indexes: Indexes = built_afresh,
    ) -> None:
        self._indexes = indexes
        self._names, self._cities, self._fame, self._aliases, self._wholes = names, cities, fame, aliases, wholes

    def search(self, text: str, limit: int, allowed: Flags | None = None) -> list[Match]:
        """The best matches, one for each allowed attraction; ties go to the lower index."""
        words = _WORD.findall(folded(re.sub("['’]", "", text[:_LONGEST_QUERY])))[:_MOST_WORDS]
        if not words or limit < 1:
            return []
        readings = [(words, None), *self._with_city(words)]
        found = self._read(readings, loosely=False)
        if not self._is_whole(found).any() and len(np.unique(self._rows.attraction[found.rows])) < _FEW:
            guessed = self._read(readings, loosely=True)
            doubt = 0.75 if len(found.rows) else 1
            found = _stacked([found, guessed._replace(quality=doubt * guessed.quality)])
        found = _stacked([found, *self._wholes_meant(found, words)])
        if allowed is not None:
            found = found.at(np.flatnonzero(allowed[self._rows.attraction[found.rows]]))
        return self._best(found, limit, is_kind=is_kind_word(text[:_LONGEST_QUERY]))

    def _wholes_meant(self, found: _Found, words: list[str]) -> Iterator[_Found]:
        """A part may spell its whole's name in a way of its own.

        So if the text is a small piece of a part's name, and shares a word with its whole's, it means the whole.
        """
        rows = self._rows
        if self._wholes is None or len(words) < 2:
            return
        if not len(pieces := found.rows[2 * found.letters <= rows.spellings.lengths[found.rows]]):
            return
        wholes = self._wholes.direct[rows.attraction[pieces]]
        for word in sorted(set(words) - SMALL_WORDS):
            shared = self._strictly(rows.spellings, word)
            yield shared.at(np.flatnonzero(np.isin(rows.attraction[shared.rows], wholes) & (shared.quality == 1)))

    def _read(self, readings: list[tuple[list[str], Integers | None]], *, loosely: bool) -> _Found:
        find = cache(partial(self._loosely if loosely else self._strictly, self._rows.spellings))
        parts = []
        for words, cities in readings:
            found = _stacked([find("".join(words)), *self._in_any_order(words, find, loosely=loosely)])
            if cities is not None:
                own = self._city_index[1][self._rows.attraction[found.rows]]
                found = found.at(np.flatnonzero((own[:, None] == cities).any(axis=1)))
            parts.append(found)
        return _stacked(parts)

    def _in_any_order(self, words: list[str], find: Callable[[str], _Found], *, loosely: bool) -> Iterator[_Found]:
        strictly = cache(partial(self._strictly, self._rows.spellings))
        if len(words) > 1:
            telling = [word for word in dict.fromkeys(words) if word not in SMALL_WORDS] or words
            # Only the words that are in no name are taken for typos.
            yield _all_of([find(word) if not len(strictly(word).rows) else strictly(word) for word in telling])
        if not loosely:
            return
        text = "".join(words)
        unspaced = len(words) == 1 and HAN.match(text)
        cuts = range(2, min(len(text) - 1, _MOST_WORDS)) if unspaced else {len(words[0]), len(text) - len(words[-1])}
        for cut in sorted(cut for cut in cuts if 0 < cut < len(text)):
            if unspaced:
                yield _all_of([strictly(text[:cut]), strictly(text[cut:])])
            # The text may say more than the name does: 大雁塔景区.
            for kept in (text[:cut], text[cut:]):
                if len(kept) >= 0.6 * len(text):
                    found = strictly(kept)
                    found = found.at(np.flatnonzero(self._is_whole(found)))
                    yield found._replace(quality=0.7 * found.quality, how=np.maximum(found.how, _PART))

    def _strictly(self, spellings: Spellings, text: str) -> _Found:
        parts = []
        if len((written := spellings.written(text)).start):
            # One or two letters begin too many words to mean any of them.
            quality = np.where(spellings.breaks[written.end], 1.0, 0.8 * (len(text) > 2))
            parts.append(_found(spellings, written, quality, _EXACT))
        if len((spoken := spellings.spoken(text)).start):
            parts.append(_found(spellings, spoken, 0.98, _PINYIN))
        return _stacked(parts)

    def _loosely(self, spellings: Spellings, text: str) -> _Found:
        chinese = bool(HAN.search(text))
        typos = (len(text) >= 3) + (len(text) >= 8) if chinese else (len(text) >= 5) + (len(text) >= 10)
        parts = [_NOTHING]
        if text.isdigit():
            return _NOTHING
        if len(text) >= 4 and not chinese:
            parts.append(_found(spellings, spellings.written(text, within_words=True), 0.75, _PART))
        if typos or (chinese and len(text) == 2):
            hits = spellings.mistyped(text, typos)
            found = _found(spellings, hits, 0.95, _TYPO)
            # So short a text with a typo in it is near to a part of almost anything.
            if len(text) <= (3 if chinese else 5):
                clean = (hits.cost < TYPO_COST) | ((found.letters >= len(text)) & (not chinese))
                found = found.at(np.flatnonzero(clean | self._is_whole(found)))
            parts.append(found)
        if len(text) >= 7:
            parts.append(_found(spellings, spellings.spoken(text, typo=True), 0.9, _TYPO))
        return _stacked(parts)

    def _with_city(self, words: list[str]) -> Iterator[tuple[list[str], Integers]]:
        """Each way to read the start or the end of the text as a city: the other words, and the cities meant."""
        splits = [(words[:cut], words[cut:]) for cut in range(1, len(words))]
        if len(words) == 1:
            splits = [([words[0][:cut]], [words[0][cut:]]) for cut in range(2, min(len(words[0]) - 1, _MOST_WORDS))]
        for head, tail in splits:
            for city, rest in ((head, tail), (tail, head)):
                if len(cities := self._cities_called(" ".join(city))):
                    yield [word for word in rest if word != "in"] or rest, cities

    def _cities_called(self, text: str) -> Integers:
        spellings, key = self._city_index[0], area_key(text)
        # Unlike pinyin, Chinese characters can mean a city only as they stand.
        if all(map(HAN.match, key)) and key not in self._city_index[2]:
            return _NOTHING.rows
        found = self._strictly(spellings, key)
        return np.asarray(found.rows[found.letters == spellings.lengths[found.rows]])

    def _is_whole(self, found: _Found) -> Flags:
        return found.letters >= self._rows.spellings.lengths[found.rows]

    def _best(self, found: _Found, limit: int, *, is_kind: bool) -> list[Match]:
        """A text such as "museum" `is_kind`: then the best known lead, not a row that is called just that."""
        rows, whole = self._rows, self._is_whole(found)
        attractions = rows.attraction[found.rows]
        coverage = np.minimum(found.letters / rows.spellings.lengths[found.rows], 1)
        fit = (
            found.quality * rows.weight[found.rows] * (_BASE + (_COVERAGE * coverage + _WHOLE * whole) * (not is_kind))
        )
        scores = np.round(fit + _FAME * self._renown[attractions], 6)
        hows = np.where(whole, found.how, np.maximum(found.how, _PART))
        order = np.lexsort((found.rows, ~whole, attractions, -scores))
        order = order[np.sort(np.unique(attractions[order], return_index=True)[1])]
        if self._wholes is not None:
            order = order[self._wholes.never_both(attractions[order], stands_alone=whole[order])]
        return [
            Match(int(attractions[at]), self._name(found.rows[at]), float(scores[at]), _HOWS[hows[at]])
            for at in order[:limit].tolist()
        ]

    def _name(self, row: int) -> str:
        """The name or the alias that a spelling comes from."""
        attraction = int(self._rows.attraction[row])
        return [*self._names[attraction], *(self._aliases[attraction] if self._aliases else ())][
            int(self._rows.name[row])
        ]

    @cached_property
    def _rows(self) -> SpeltNames:
        return self._indexes("spellings", self._spelt)

    def _spelt(self) -> SpeltNames:
        (names, owners), (aliases, alias_owners) = flattened(self._names), flattened(self._aliases)
        weight = np.concatenate([np.ones(len(names)), np.full(len(aliases), _ALIAS)])
        order = np.argsort(owners := np.concatenate([owners, alias_owners]), kind="stable")
        names, owners, weight = list(map((names + aliases).__getitem__, order.tolist())), owners[order], weight[order]
        parts, sources, weights = [], [], []
        for source, name in enumerate(names):
            if "(" in name or "（" in name or "[" in name or "【" in name:
                pieces = BRACKET.split(name)
                # A bracket holds an alias, or only a branch or a gate: it counts for a little less.
                parts += [" ".join(pieces[::2]), *pieces[1::2]]
                weights += [0.98] + [0.96] * (len(pieces) // 2)
                sources += [source] * (1 + len(pieces) // 2)
            elif name.startswith("The "):
                parts.append(name[4:])
                weights.append(1)
                sources.append(source)
        name_of = np.concatenate([np.arange(len(names)), np.array(sources, np.intp)])
        weight = np.concatenate([weight, weights])
        attraction = owners[name_of]
        first_name = np.searchsorted(owners, attraction)
        return SpeltNames(Spellings.of(names + parts), (name_of - first_name).astype(np.int32), attraction, weight)

    @cached_property
    def _city_index(self) -> tuple[Spellings, Integers, set[str]]:
        """The distinct cities, each attraction's place among them, and their keys."""

        def build() -> dict[str, Any]:
            places: dict[str | None, int] = {}
            place_of = np.fromiter((places.setdefault(city, len(places)) for city in self._cities), np.intp)
            keys = [area_key(city or "") for city in places]
            return {"spellings": Spellings.of(keys), "places": place_of, "keys": list(map(key_of, keys))}

        index = self._indexes("cities", build)
        return index["spellings"], index["places"], set(index["keys"])

    @cached_property
    def _renown(self) -> Floats:
        """From 1 for the best known to 0, by the logarithm of rank: the 10th is to the 100th as the 1st to the 10th."""
        fame = np.asarray(self._fame, float)
        known = np.sort(fame[~np.isnan(fame)])
        rank = len(known) - np.searchsorted(known, fame)
        return np.where(np.isnan(fame), 0, 1 - np.log(np.maximum(rank, 1)) / np.log(len(known) + 1000))


def flattened(names: Sequence[Sequence[str]]) -> tuple[list[str], Indices]:
    """All names in one list, and the attraction of each. It reads `names` once, since that may be a view of a file."""
    flat: list[str] = []
    counts = []
    for own in names:
        flat += own
        counts.append(len(own))
    return flat, np.repeat(np.arange(len(counts), dtype=np.int32), counts)


_NOTHING = _Found(np.empty(0, np.intp), np.empty(0), np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0, np.intp))


def _found(spellings: Spellings, hits: Hits, quality: Floats | float, how: int) -> _Found:
    quality = quality * (1 - 0.15 * hits.cost.astype(float))
    found = _Found(
        spellings.names_at(hits.start), quality, hits.start, hits.end - hits.start, np.full(len(hits.start), how)
    )
    return found if np.all(quality) else found.at(np.flatnonzero(quality))


def _stacked(parts: list[_Found]) -> _Found:
    if len(parts := [each for each in parts if len(each.rows)]) < 2:
        return parts[0] if parts else _NOTHING
    return _Found(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def _all_of(words: list[_Found]) -> _Found:
    """The spellings that hold every word, each word at its best."""
    rows = min((word.rows for word in words), key=len)
    for word in words:
        rows = rows[np.isin(rows, word.rows, kind="table")]
    best = []
    for word in words:
        word = word.at(np.flatnonzero(np.isin(word.rows, rows, kind="table")))
        word = word.at(np.lexsort((-word.quality, word.rows)))
        best.append(word.at(np.flatnonzero(np.diff(word.rows, prepend=-1))))
    _, quality, start, letters, how = (np.array(column) for column in zip(*best, strict=True))
    # One character may be read as two of the words, as 塔 is da and ta, but it cannot stand for both.
    apart = np.all(np.sort(start, axis=0)[1:] >= np.sort(start + letters, axis=0)[:-1], axis=0)
    how = np.maximum(how.max(axis=0), _PART)
    found = _Found(best[0].rows, 0.95 * quality.min(axis=0), start.min(axis=0), letters.sum(axis=0), how)
    return found.at(np.flatnonzero(apart))
