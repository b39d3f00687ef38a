"""One bilingual hierarchy of kinds of attraction. The hierarchy and its words are data, in categories.toml."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from sightgraph.core.labels import label_key
from sightgraph.core.tables import packaged_table

_LONGEST_LABEL = 200
_SPELT = re.compile(r"[^\u3400-\u9fff]")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_PLURAL = re.compile(r"(?<=[a-z]{2})(?:ies|y|(?:(?<=ch)|(?<=sh)|(?<=ss))es?|(?<!s)s|(?<=au)x)\b")
_BRACKETS = re.compile(r"\(([^()]*)\)")
_DASH = re.compile(r"(?<=[a-zé])-(?=[A-Z])| [-–>] ")
_SEPARATOR = re.compile(r"[/|;,、·・]")
_AND = re.compile(r"[&+]| (?:and|or|et|e|und|dan|и) |以?及|(?<=..)[和与](?=..)|และ|หรือ")
_COMPLEMENT = re.compile(r" (?:of|for|in|at|with|de|du|del|della|di|da|do|fur|der)\b| d'")
_UNSPACED = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]$")
_THAI = re.compile(r"[\u0e00-\u0e7f]")


class Category(NamedTuple):
    """`parent` is the `en` of the wider category."""

    en: str
    zh: str
    parent: str | None


class _Table(NamedTuple):
    """`kinds` holds the names too, and maps what only looks like a category to nothing."""

    names: dict[str, Category]
    kinds: dict[str, tuple[Category, ...]]
    whole: frozenset[str]
    leading: frozenset[str]
    endings: tuple[str, ...]


@lru_cache(maxsize=1 << 12)
def word_key(label: str) -> str:
    """A key under which case, plurals, accents and Chinese script make no difference."""
    if not _SPELT.search(label):
        return label_key(label)
    return _PLURAL.sub("", label_key(_CAMEL.sub(" ", label).replace("_", " ").replace("-", " ")))


def word_keys(words: str) -> list[str]:
    """The keys of a table's list of words."""
    return word_key(words).split(", ") if words else []


@cache
def _table() -> _Table:
    data = packaged_table(__package__, "categories")
    words = {name: word_keys(each) for name, each in data["words"].items()}
    names: dict[str, Category] = {}
    kinds: dict[str, tuple[Category, ...]] = dict.fromkeys(words["none"], ())
    for en, node in data["categories"].items():
        category = Category(en, node["zh"], node.get("parent"))
        own = dict.fromkeys([word_key(en), category.zh, *word_keys(node.get("names", ""))], category)
        names |= own
        for key in {*own, *word_keys(node.get("kinds", ""))}:
            kinds[key] = (*kinds.get(key, ()), category)
    return _Table(names, kinds, frozenset(words["whole"]), frozenset(words["leading"]), tuple(words["endings"]))


@cache
def category_words() -> dict[str, tuple[Category, ...]]:
    """The categories of each `word_key` that may head a phrase; none for what only looks like a kind of attraction."""
    table = _table()
    return {word: each for word, each in table.kinds.items() if word not in table.whole}


def leading_words() -> frozenset[str]:
    """Head words of languages that put them first."""
    return _table().leading


def compound_endings() -> tuple[str, ...]:
    """Head words that end compounds written as one word."""
    return _table().endings


@lru_cache(maxsize=1 << 14)
def find_category(label: str) -> Category | None:
    """The category that the label is simply another name of."""
    return _table().names.get(word_key(label))


def is_kind_word(label: str) -> bool:
    """Whether the label only says what kind of place something is."""
    return word_key(label) in _table().kinds


@cache
def path_of(category: Category) -> tuple[Category, ...]:
    """The category and those above it, from the top."""
    parent = find_category(category.parent) if category.parent else None
    return (*path_of(parent), category) if parent else (category,)


def shared_kind(one: str | None, other: str | None) -> Category | None:
    """The narrowest category that two lie under, unless that is only Natural or Cultural."""
    ours, theirs = (path_of(found) if (found := find_category(each or "")) else () for each in (one, other))
    return next((each for each in reversed(ours) if each.parent and each in theirs), None)


@lru_cache(maxsize=1 << 14)
def classify(label: str) -> tuple[Category, ...]:
    """The narrowest categories that a source's label falls under; none if it is no known kind of place."""
    if len(label) > _LONGEST_LABEL:
        return ()
    if (key := word_key(label)) in _table().kinds:
        return _table().kinds[key]
    key = word_key(_DASH.sub("/", label))
    # Brackets mostly hold examples or a translation, which count only if the rest says nothing.
    return _listed(" ".join(_BRACKETS.sub(" ", key).split())) or _listed("/".join(_BRACKETS.findall(key)))


def _listed(text: str) -> tuple[Category, ...]:
    """'Theme parks & water parks' may be either, so only the wider of the two is sure."""
    items = map(str.strip, _SEPARATOR.split(text))
    phrases = (phrase for item in items for phrase in ([item] if item in _table().kinds else _AND.split(item)))
    found = dict.fromkeys(each for phrase in phrases for each in _by_head(phrase.strip()))
    return tuple(each for each in found if found.keys().isdisjoint(path_of(each)[:-1]))


def _by_head(phrase: str) -> tuple[Category, ...]:
    table = _table()
    if phrase in table.kinds:
        return table.kinds[phrase]
    if complement := _COMPLEMENT.search(phrase):
        return _by_head(phrase[: complement.start()])
    return next((table.kinds[head] for head in _heads(phrase) if head in table.kinds and head not in table.whole), ())


def _heads(phrase: str) -> list[str]:
    """What may be the noun that the rest of the phrase qualifies, longest first."""
    table = _table()
    if _THAI.match(phrase):
        return [phrase[:end] for end in range(len(phrase), 2, -1)]
    if _UNSPACED.search(phrase):
        return [phrase[start:] for start in range(len(phrase))]
    words = phrase.split() or [""]
    if words[0] in table.leading:
        return [" ".join(words[:end]) for end in range(len(words), 0, -1)]
    compounds = [ending for ending in table.endings if words[-1].endswith(ending)]
    return [" ".join(words[start:]) for start in range(len(words))] + compounds
