"""Other names of a place, from its description and from the translated names of places that are named after it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from sightgraph.core.categories import is_kind_word
from sightgraph.core.names import distinct, fold
from sightgraph.core.records import INFERRED, Attraction
from sightgraph.ingest.enrich.place import Place, keys_of, without_designation
from sightgraph.ingest.enrich.words import pattern

_ALSO_CALLED = pattern("also_called")
_SENTENCE = re.compile(r"[^。！？；!?;\n]{,200}?(?=[。！？；!?;\n]|\. |$)|.{200}")
_QUOTES = "\"'“”‘’「」『』《》"
_NAME = re.compile(
    rf"\s?[:：]?\s?(?:[{_QUOTES}]([^{_QUOTES}\\]{{2,50}})[{_QUOTES}]|([\u3400-\u9fff]{{2,12}}?)(?=等|或|[^\u3400-\u9fff]|$)"
    r"|([A-Z][\w'’-]+(?: (?:of |the |de )*[A-Z][\w'’-]+){0,6})"
    r"|([\u0e00-\u0e7f]{4,30}?)(?=ตั้ง|เป็น|ซึ่ง|หรือ|[^\u0e00-\u0e7f]|$))(?:、|或| or )?"
)
_CLAUSE_END = re.compile(r"[，,(（]")
_NO_NAME = re.compile("[的是为于在有了]")
_WORD = re.compile(r"[A-Za-z][A-Za-z'-]*")
_SMALL_WORDS = frozenset({"the", "of", "in", "at", "and", "no"})
_LONGEST_PHRASE, _MOST_COMPARED = 5, 20


def with_own_aliases(attraction: Attraction) -> Attraction:
    """With those that its description gives, and its names without a designation."""
    if "aliases" in attraction.cleared:
        return attraction
    described = _described(attraction)
    shortened = [
        short for name in attraction.names if (short := without_designation(name)) != name and short != name[4:]
    ]
    if not (described or shortened):
        return attraction
    names = distinct(attraction.names)
    aliases = distinct([*names, *described, *(each for each in shortened if not is_kind_word(each))])[len(names) :]
    basis = f"{INFERRED} its {'description' if described else 'name'}"
    return (
        attraction.having({"aliases": aliases, "sources": {**attraction.sources, "aliases": basis}})
        if aliases
        else attraction
    )


def _described(attraction: Attraction) -> tuple[str, ...]:
    """Those in the first sentence, where it is the place itself that is also called so."""
    sentence, found = next(_SENTENCE.finditer(attraction.description or ""))[0], []
    if not _ALSO_CALLED.search(sentence):
        return ()
    place_keys = [*keys_of(attraction, attraction.names), *map(fold, attraction.names)]
    if not _starts_with_place(sentence, place_keys):
        return ()
    for cue in _ALSO_CALLED.finditer(sentence):
        subject = fold(_CLAUSE_END.split(sentence[: cue.start()])[-1])
        if len(subject) < 2 or any(subject.endswith(key) for key in place_keys):
            at = cue.end()
            while name := _NAME.match(sentence, at):
                found.append(next(filter(None, name.groups())))
                if not name[0].endswith(("、", "或", " or ", *_QUOTES)):
                    break
                at = name.end()
    return distinct(each for each in found if not _NO_NAME.search(each) and not is_kind_word(each))


def _starts_with_place(sentence: str, keys: Sequence[str]) -> bool:
    opening = fold(sentence[:40])
    return any(key in opening for key in keys) or bool(_ALSO_CALLED.match(sentence))


def translated_aliases(whole: Place, parts: Sequence[Place]) -> list[str]:
    """Its names in Latin letters, as they stand in the translated names of the parts that are named after it.

    Such a name is a phrase that unlike parts share, or one that is as long as its own translation and ends alike.
    """
    own = [name for name in whole.names if name.isascii()]
    endings = set(map(_ending, own))
    remainders, starts = defaultdict(list), []
    for part in parts:
        local = fold(part.names[0])
        if key := next((key for key in whole.keys if key in local and not key.isascii()), None):
            translation = "\n".join(name for name in part.names if name.isascii())
            for phrase in dict.fromkeys(_phrases(translation)):
                remainders[phrase].append(set(local.replace(key, "")))
                starts += [phrase] * (local.startswith(key) and translation.startswith(phrase))
    shared = [phrase for phrase, each in remainders.items() if len(each) > 1 and _are_unlike(each)]
    variants = [phrase for phrase in starts if _ending(phrase) in endings]
    longest = [each for each in shared if not any(each != other and each in other for other in shared)]
    known = fold("\n".join(own))
    return [each for each in distinct([*variants, *longest]) if fold(each) not in known and not is_kind_word(each)]


def _ending(name: str) -> tuple[int, str]:
    """Its number of words, and the last two."""
    words = name.partition("(")[0].lower().split()
    return len(words), " ".join(words[-2:])


def _are_unlike(remainders: Sequence[set[str]]) -> bool:
    """Whether two of the parts have at most one character in common besides the whole's name."""
    return any(len(one & other) <= 1 for one, other in combinations(remainders[:_MOST_COMPARED], 2))


def _phrases(names: str) -> Iterator[str]:
    for piece in re.split(r"[\n(),]", names):
        words = _WORD.findall(piece)
        for start in range(len(words)):
            for end in range(start + 2, min(start + _LONGEST_PHRASE, len(words)) + 1):
                if _SMALL_WORDS.isdisjoint((words[start].lower(), words[end - 1].lower())):
                    yield " ".join(words[start:end])
