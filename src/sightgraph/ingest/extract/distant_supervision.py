"""Distant supervision: a corpus from texts and a list of names, with no labelling by hand.

Labelled naively, every name that the list lacks would teach a tagger that new names are no names. So sentences
that seem to hold one are left out. And a tagger would learn the list by heart, so each sentence is also given with
other names from the list in the place of its own.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from sightgraph.ingest.extract.sentences import sentence_texts, without_markup
from sightgraph.text.ner.corpus import Corpus, Example
from sightgraph.text.ner.dictionary import DictionaryTagger
from sightgraph.text.ner.tagger import Span
from sightgraph.text.ner.units import UNSPACED, WORD, plain, unit_of

_MOST_SENTENCES_READ = 150_000
_MOST_CHARACTERS_KEPT = 600_000
_LONGEST_NAME = 8
_LEAST_SHARE_OF_ENDINGS = 0.002
_FEWEST_EVERYDAY_USES = 8
_PLAIN_FOR_EACH_LABELLED = 0.5
_WANTED_SWAPS, _MOST_COPIES = 5_000, 10


class Labeller:
    """`names` holds each name with its label."""

    def __init__(self, names: Sequence[tuple[str, str]], seed: int) -> None:
        self._dictionary, self._random = DictionaryTagger(names), random.Random(seed)
        self._stand_ins: dict[tuple[str, bool], list[str]] = defaultdict(list)
        endings: dict[tuple[str, bool], Counter[str]] = defaultdict(Counter)
        for name, label in names:
            words = WORD.findall(plain(name))
            # Catalogues write 故宫（东门） and 西湖-断桥, which no running text does.
            if len(name) > 1 and len(words) <= _LONGEST_NAME and all(map(str.isalnum, words)):
                self._stand_ins[_kind(name, label)].append(name)
                endings[_kind(name, label)][words[-1]] += 1
        self._endings = {
            word
            for counts in endings.values()
            for word, count in counts.items()
            if count >= max(3, _LEAST_SHARE_OF_ENDINGS * counts.total())
        }

    def label(self, texts: Iterable[str]) -> Corpus:
        """A sample of the sentences whose labels look complete. Some have no name, or any sentence would seem to."""
        sentences = list(dict.fromkeys(each for text in texts for each in sentence_texts(without_markup(text))))
        self._random.shuffle(sentences)
        del sentences[_MOST_SENTENCES_READ:]
        uses = Counter(phrase for sentence in sentences for phrase, _ in self._like_names(sentence))
        examples: list[Example] = []
        characters = unlabelled = 0
        for sentence in sentences:
            (spans,) = self._dictionary.tag([sentence])
            rare = (at for phrase, at in self._like_names(sentence) if uses[phrase] < _FEWEST_EVERYDAY_USES)
            if not all(any(span.start <= at < span.end for span in spans) for at in rare):
                continue
            if not spans and unlabelled >= _PLAIN_FOR_EACH_LABELLED * (len(examples) - unlabelled):
                continue
            examples.append(Example(sentence, spans))
            characters, unlabelled = characters + len(sentence), unlabelled + (not spans)
            if characters >= _MOST_CHARACTERS_KEPT:
                break
        return Corpus(examples, unit_of(example.text for example in examples))

    def with_swaps(self, examples: Sequence[Example]) -> list[Example]:
        """The examples, and copies with other names: one of each, or several if there are few."""
        labelled = [example for example in examples if example.spans]
        copies = min(max(_WANTED_SWAPS // max(len(labelled), 1), 1), _MOST_COPIES)
        return [*examples, *(self._swapped(example) for example in labelled * copies)]

    def _swapped(self, example: Example) -> Example:
        text, spans, done = "", [], 0
        for start, end, label, _ in example.spans:
            name = example.text[start:end]
            name = self._random.choice(self._stand_ins.get(_kind(name, label), [name]))
            text += example.text[done:start] + name
            spans.append(Span(len(text) - len(name), len(text), label))
            done = end
        return Example(text + example.text[done:], spans)

    def _like_names(self, sentence: str) -> Iterator[tuple[str, int]]:
        """Each unit that ends many names, such as 寺 or Temple: with the two before it, and where it starts.

        Such a phrase is everyday language if it recurs, as 一座山 does, and probably a name if it is rare.
        """
        found = list(WORD.finditer(plain(sentence)))
        words = [each[0] for each in found]
        for at, word in enumerate(words):
            if word in self._endings and at and words[at - 1].isalnum() and not sentence[found[at].start()].islower():
                yield " ".join(words[max(at - 2, 0) : at + 1]), found[at].start()


def _kind(name: str, label: str) -> tuple[str, bool]:
    return label, bool(UNSPACED.search(name))
