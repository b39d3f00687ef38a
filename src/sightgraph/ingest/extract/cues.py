"""The words that signal a fact or take it back. They are data, in cues.toml and aspects.toml."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from sightgraph.core.tables import packaged_table
from sightgraph.ingest.extract.sentences import Language, Sentence

_NEVER = "(?!)"
_BOUNDARY = "(?!(?<=[a-z])[a-z])"
_CLAUSE_MARKS = {"zh": ",: 【】~", "en": ",:(—", "th": " ,"}
_NEGATION_REACH = {"zh": 10, "en": 45, "th": 25}


@cache
def table(name: str) -> dict[str, Any]:
    return packaged_table(__package__, name)


def expand(words: Mapping[str, str], language: Language) -> str:
    """One pattern for a table's lines in a language, with each <name> replaced by that cue."""
    lines = "|".join(words.get(language, _NEVER).splitlines())
    return "(?:" + re.sub(r"<(\w+)>", lambda found: expand(table("cues")[found[1]], language), lines) + ")"


def whole_words(pattern: str, language: Language) -> re.Pattern[str]:
    return re.compile(f"{_BOUNDARY}{pattern}{_BOUNDARY}" if language == "en" else pattern)


@cache
def cue(name: str, language: Language) -> re.Pattern[str]:
    return whole_words(expand(table("cues")[name], language), language)


def clause_start(sentence: Sentence, position: int) -> int:
    return max(sentence.key.rfind(mark, 0, position) for mark in _CLAUSE_MARKS[sentence.language]) + 1


def is_asserted(sentence: Sentence, start: int, end: int) -> bool:
    """Whether the words at start:end are stated: not denied, asked, hoped for or supposed."""
    key, language = sentence.key, sentence.language
    if cue("question", language).search(key, start) or cue("retraction", language).match(key, end):
        return False
    turn = max((found.end() for found in cue("turn", language).finditer(key, 0, start)), default=0)
    if cue("supposition", language).search(key, turn, start):
        return False
    clause = max(turn, clause_start(sentence, start))
    if cue("condition", language).search(key, clause, start):
        return False
    # Searched past the cue's start, since what follows a negation may make it none: 不错, "not only".
    denial = cue("negation", language).search(key, max(clause, start - _NEGATION_REACH[language]))
    return denial is None or denial.start() >= start
