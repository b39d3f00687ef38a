"""What the words beside a price say about it. The words themselves are data, in price_words.toml."""

import re
from functools import cache, lru_cache

from sightgraph.core.labels import label_key
from sightgraph.core.tables import packaged_table

LETTER = "[a-zа-я]"

_GENERIC = re.compile(
    "国家级?|[文生][化态]|旅游|度假|风景|名胜|[森地湿][林质地](?=公园)|自然保护|游览|大?景?区|公园|景点|博物[馆院]|中国"
)
_ALIASES = re.compile(r"[()·•/—-]")
_NOT_HAN = re.compile(r"[^\u3400-\u9fff]")


@cache
def _words() -> dict[str, list[str]]:
    data = packaged_table(__package__, "price_words")
    return {kind: label_key(words).split(", ") for kind, words in data.items()}


@cache
def pattern(*kinds: str) -> re.Pattern[str]:
    """Finds any word of these kinds, or of any kind, in text that has been through `label_key`."""
    words = sorted({word for kind in kinds or _words() for word in _words()[kind]}, key=lambda word: (-len(word), word))
    spaced = "|".join(re.escape(word) for word in words if re.match(LETTER, word))
    others = "|".join(re.escape(word) for word in words if not re.match(LETTER, word))
    return re.compile(f"(?<!{LETTER})(?:{spaced})s?(?!{LETTER})|{others}")


@cache
def _kinds_by_word() -> dict[str, set[str]]:
    kinds: dict[str, set[str]] = {}
    for kind, words in _words().items():
        for word in words:
            kinds.setdefault(word, set()).add(kind)
    return kinds


@lru_cache(maxsize=1 << 12)
def kinds_in(label: str) -> frozenset[str]:
    """The kinds of the label's words. The longest word counts: 'non-resident' is not 'resident'."""
    known = _kinds_by_word()
    return frozenset(kind for word in pattern().findall(label) for kind in known.get(word) or known[word[:-1]])


def preference(kinds: frozenset[str]) -> tuple[bool, ...]:
    """Sorts first the price that any adult can count on: a foreigner's, in the high season."""
    return "foreign" not in kinds, "local" in kinds, "low" in kinds, "high" not in kinds, "adult" not in kinds


def rest_of(label: str) -> str:
    """The words of a label that are not those of price lists, such as the name of a place."""
    return " ".join(re.sub(r"[\W\d_]", " ", pattern().sub("", label)).split())


def kinds_beside(label: str, name: str) -> frozenset[str]:
    """The kinds of the words that are not part of the name: a cruise's own ticket is its admission."""
    return kinds_in(pattern().sub(lambda word: " " if word[0] in name else word[0], label))


def _cores(name: str) -> list[str]:
    cores = (_GENERIC.sub("", _NOT_HAN.sub("", alias)) for alias in (name, *_ALIASES.split(name)))
    return [core for core in cores if len(core) > 1]


def same_place(subject: str, name: str) -> bool:
    """Whether a ticket's subject is the named attraction, rather than a part of it or the park around it.

    Chinese names grow at the front by their town, and at the end by their parts, so the ends must agree.
    """
    if re.match(LETTER, subject):
        return set(subject.split()) <= set(name.split())
    for one in _cores(subject):
        for other in _cores(name):
            shorter, longer = sorted((one, other), key=len)
            letters = iter(longer)
            if longer.endswith(shorter) or (
                len(shorter) > 2 and shorter[-1] == longer[-1] and all(each in letters for each in shorter)
            ):
                return True
    return False
