"""Where a run of letters occurs in many names: as written, by its sound in Chinese, or with typos.

The names are one array of letters without spaces. A search follows all its partial matches through that array at
once, a letter or a syllable at a time, so no name is converted to pinyin and every reading of 长 or 重 is found.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sightgraph.core.arrays import Flags, Indices
from sightgraph.core.chinese import HAN, readings, simplified

Integers = NDArray[np.intp]
Costs = NDArray[np.float32]

UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3]")
"""Scripts in which a word may start at any letter."""

TYPO_COST = 1.0
HOMOPHONE_COST = 0.6
_RARE_READING = 0.1
_LONGEST_SYLLABLE = 6
_PINYIN = re.compile(r"(?:[zcs]h|[b-df-hj-np-tw-z])?[aeiouv]{1,3}(?:ng|n|r)?[1-5]?")
_UNACCENTED = str.maketrans("øłđðıħ", "olddih") | {ord("æ"): "ae", ord("œ"): "oe"}


class Hits(NamedTuple):
    """Runs of letters from `start` up to `end`, and the cost of reading the text as each."""

    start: Integers
    end: Integers
    cost: Costs


_NO_HITS = Hits(np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0, np.float32))


def folded(text: str) -> str:
    """Text in the letters that names are compared in, with a space for each other character."""
    text = unicodedata.normalize("NFC", text)
    return "".join(map(_folded_letter, text))


@cache
def _folded_letter(character: str) -> str:
    if HAN.match(character):
        return simplified(character)
    parts = unicodedata.normalize("NFD", unicodedata.normalize("NFKC", character).casefold()).translate(_UNACCENTED)
    letters = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f\u200b-\u200f]", "", parts))
    return "".join(letter if unicodedata.category(letter)[0] in "LNM" else " " for letter in letters)


class _Keys(dict[int, str]):
    def __missing__(self, point: int) -> str:
        return self.setdefault(point, folded(chr(point)).replace(" ", ""))


_KEYS = _Keys()


def key_of(text: str) -> str:
    """Text without case, accents, spaces or punctuation, in simplified characters."""
    return text.translate(_KEYS)


@dataclass(frozen=True)
class Spellings:
    """The `letters` of many names, as `codes`, between `fences`. `folds` has what each character was folded to.

    `lengths` counts each name's letters, and `breaks` marks where words start and end. `starts` are the starts of
    words, grouped by their first letter, and `first` says where each letter's group begins.
    """

    folds: dict[str, str]
    codes: dict[str, int]
    letters: Indices
    breaks: Flags
    fences: Integers
    lengths: Indices
    starts: Indices
    first: Integers

    @classmethod
    def of(cls, names: Sequence[str]) -> "Spellings":
        folds, codes, spaced = _encoded(names)
        is_break = np.array([code < 2 or bool(UNSPACED.match(letter)) for letter, code in codes.items()])[spaced]
        is_break[1:] |= is_break[:-1].copy()
        is_letter = spaced != 1
        letters, breaks = spaced[is_letter], is_break[is_letter]
        fences = np.flatnonzero(letters == 0)
        lengths = (np.diff(fences)[: len(names)] - 1).astype(np.int32)
        starts = np.flatnonzero(breaks & (letters != 0)).astype(np.int32)
        first = np.append(0, np.cumsum(np.bincount(letters[starts], minlength=len(codes))))
        by_letter = starts[np.argsort(letters[starts], kind="stable")]
        return cls(folds, codes, letters, breaks, fences, lengths, by_letter, first)

    def names_at(self, positions: Integers) -> Integers:
        return np.searchsorted(self.fences, positions) - 1

    def written(self, text: str, *, within_words: bool = False) -> Hits:
        """The folded text letter for letter, from the start of a word unless `within_words`."""
        codes = [self.codes.get(letter, -1) for letter in text]
        if -1 in codes:
            return _NO_HITS
        start = np.flatnonzero(self.letters == codes[0]) if within_words else self._words_starting(codes[:1])
        for offset, code in enumerate(codes[1:], 1):
            if not len(start := start.compress(self.letters.take(start + offset) == code)):
                return _NO_HITS
        return Hits(start, start + len(text), np.zeros(len(start), np.float32))

    def spoken(self, text: str, *, typo: bool = False) -> Hits:
        """Chinese characters that the text is the pinyin of; with `typo`, one syllable may be a letter off."""
        syllables = _PINYIN.findall(text)
        if not syllables or len(text) - sum(map(len, syllables)) > 4 * typo or not self._has_chinese:
            return _NO_HITS
        reached: dict[int, list[Hits]] = defaultdict(list)
        for at in range(len(text)):
            hits = _joined(reached.pop(at, []))
            for end in range(at + 1, min(at + _LONGEST_SYLLABLE + typo, len(text)) + 1):
                if at and not len(hits.start):
                    break
                may_mistype = typo and (not at or bool(hits.cost.min() < TYPO_COST))
                costs = self._sounding(text[at:end], typo=may_mistype, first=not at)
                if costs is not None:
                    before = hits if at else _at(self._words_starting(np.flatnonzero(np.isfinite(costs)).tolist()))
                    after = Hits(before.start, before.end + 1, before.cost + costs[self.letters[before.end]])
                    tone = text[end : end + 1] in tuple("12345")
                    reached[end + tone].append(_kept(after, after.cost < 2 * TYPO_COST))
        hits = _joined(reached[len(text)])
        # No name is said by the rare readings of all its characters.
        letters = hits.end - hits.start
        return hits if typo else _kept(hits, (letters < 2) | (hits.cost < (letters - 0.5) * _RARE_READING))

    def mistyped(self, text: str, typos: int) -> Hits:
        """Whole words that are the text but for some letters wrong, missing, extra or swapped, or one homophone."""
        codes = [self.codes.get(letter, -1) for letter in text]
        alike = [self._homophones(letter) for letter in text]
        # One of the first two letters is right, in one of the first two places.
        near = np.flatnonzero((self.letters == codes[0]) | (self.letters == codes[1]))
        start = np.concatenate([near, near - 1])
        start = start[self.breaks[start] & (self.letters[start] != 0)]
        reached: dict[int, list[Hits]] = defaultdict(list, {0: [_at(start)]})
        for at in range(len(text)):
            # A second typo so early would leave most words as candidates.
            allowed = min(typos, 1 + (at > 3)) * TYPO_COST
            hits = _joined(reached.pop(at, []))
            for step, moved in self._moves(hits, codes[at : at + 2], alike[at], max(allowed, HOMOPHONE_COST)):
                reached[at + step].append(moved)
        hits = _joined(reached[len(text)])
        short = _kept(hits, (hits.cost + TYPO_COST <= typos * TYPO_COST) & (self.letters[hits.end] != 0))
        hits = _joined([hits, Hits(short.start, short.end + 1, short.cost + TYPO_COST)])
        return _kept(hits, self.breaks[hits.end] & (hits.end > hits.start))

    def _moves(self, hits: Hits, codes: list[int], alike: Costs | None, allowed: float) -> Iterator[tuple[int, Hits]]:
        """Each way to go on from the hits: how many letters of the text it takes, and the hits that result."""

        def moved(some: Hits, where: Flags, letters: int, cost: float) -> Hits:
            some = _kept(some, where)
            return Hits(some.start, some.end + letters, some.cost + cost)

        here = self.letters[hits.end]
        yield 1, moved(hits, here == codes[0], 1, 0)
        if alike is not None:
            yield 1, moved(hits, np.isfinite(alike[here]) & (hits.cost <= allowed - HOMOPHONE_COST), 1, HOMOPHONE_COST)
        hits = _kept(hits, (hits.cost + TYPO_COST <= allowed) & (here != codes[0]))
        here, following = self.letters[hits.end], self.letters[hits.end + 1]
        yield 1, Hits(hits.start, hits.end, hits.cost + TYPO_COST)
        yield 1, moved(hits, here != 0, 1, TYPO_COST)
        skipped = (here != 0) & (following == codes[0])
        yield 1, moved(hits, skipped, 2, TYPO_COST)
        if len(codes) == 2:
            yield 2, moved(hits, skipped & (here == codes[1]), 2, TYPO_COST)

    def _words_starting(self, codes: list[int]) -> Integers:
        groups = [self.starts[self.first[code] : self.first[code + 1]] for code in codes]
        return np.concatenate(groups, dtype=np.intp)

    @cached_property
    def _has_chinese(self) -> bool:
        return any(map(HAN.match, self.codes))

    @cached_property
    def _syllables(self) -> dict[str, dict[int, float]]:
        """The letters that each syllable may stand for, with the cost of reading them so."""
        syllables: dict[str, dict[int, float]] = defaultdict(dict)
        for character, fold in self.folds.items():
            if HAN.match(character):
                for rank, syllable in enumerate(readings(character)):
                    code, cost = self.codes[fold[0]], _RARE_READING * (rank > 0)
                    syllables[syllable][code] = min(cost, syllables[syllable].get(code, cost))
        return dict(syllables)

    def _sounding(self, text: str, *, typo: bool, first: bool) -> Costs | None:
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        if not typo or (first and len(text) < 2):
            return self._costs({text: 0})
        near = process.extract(text, list(self._syllables), scorer=OSA.distance, score_cutoff=1, limit=None)
        # With any first letter, half of all names would have to be followed up.
        return self._costs({each: typos * TYPO_COST for each, typos, _ in near if not first or each[0] in text[:2]})

    def _homophones(self, letter: str) -> Costs | None:
        return self._costs(dict.fromkeys(readings(letter), 0)) if HAN.match(letter) else None

    def _costs(self, syllables: dict[str, float]) -> Costs | None:
        """For each letter the cost of the cheapest syllable that it can be read as, or infinity; None if none can."""
        known = syllables.keys() & self._syllables.keys()
        if not known:
            return None
        costs = np.full(len(self.codes), np.inf, np.float32)
        for syllable in known:
            letters = self._syllables[syllable]
            codes = list(letters)
            costs[codes] = np.minimum(costs[codes], np.array(list(letters.values())) + syllables[syllable])
        return costs


def _encoded(names: Sequence[str]) -> tuple[dict[str, str], dict[str, int], Indices]:
    """What each character folds to, each folded letter's code, and the codes of all names in a row.

    Code 1 is a space. Code 0 fences the names off, so that a match cannot run into the next one or off the end.
    """
    text = "\n".join(["", *names, "", "", ""])
    if text.count("\n") != len(names) + 3:
        text = "\n".join(["", *(name.replace("\n", " ") for name in names), "", "", ""])
    points = _code_points(text)
    present = np.zeros(points.max() + 1, bool)
    present[points] = True
    folds = {chr(point): _folded_letter(chr(point)) for point in np.flatnonzero(present).tolist()}
    if uneven := {character: fold for character, fold in folds.items() if len(fold) != 1}:
        del points
        points = _code_points(re.sub(f"[{re.escape(''.join(uneven))}]", lambda found: uneven[found[0]], text))
    alphabet = ["\n", " ", *sorted(set("".join(folds.values())) - {" "})]
    codes = {letter: code for code, letter in enumerate(alphabet)}
    table = np.zeros(0x110000, np.min_scalar_type(len(alphabet)))
    for character, fold in ({letter: letter for letter in alphabet} | folds).items():
        if len(fold) == 1 and character != "\n":
            table[ord(character)] = codes[fold]
    return folds, codes, table[points]


def _code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def _at(start: Integers) -> Hits:
    return Hits(start, start, np.zeros(len(start), np.float32))


def _kept(hits: Hits, where: Flags) -> Hits:
    places = np.flatnonzero(where)
    return Hits(hits.start[places], hits.end[places], hits.cost[places])


def _joined(parts: list[Hits]) -> Hits:
    return Hits(*(np.concatenate(column) for column in zip(_NO_HITS, *parts, strict=True)))
