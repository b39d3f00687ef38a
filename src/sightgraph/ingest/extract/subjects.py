"""Whether a clause is about the attraction, or about another thing that its text mentions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from sightgraph.core.records import Attraction, FactRelation
from sightgraph.ingest.extract.cues import cue, expand, table
from sightgraph.ingest.extract.sentences import Sentence, key_of

_SENTENCES_BACK = 2
_BRACKETED = re.compile(r"\([^()]*\)|[“”\"《》「」·\s]")
_CLAUSE = re.compile("[^,:。;!?…]+")
_DEMONSTRATIVE = re.compile("^(?:[这该此本整全][一]?[座处个所条家]?)")
_NAME_PARTS = re.compile(r"[(),:/—]| - |(?<=[^a-z])-")
_RESUMED = re.compile(r"(?:(?! which| that| who).)* and (?:was|is) (?:\w+ )?")
_SELF = "it"
_DETERMINERS = ("the ", "its ", "a ", "an ")


class Claim(NamedTuple):
    """A fact, less what its passage knows."""

    relation: FactRelation
    value: str
    sentence: Sentence
    confidence: float


@dataclass
class Passage:
    """Sentences on one attraction. They are about it until they name something else."""

    attraction: Attraction
    sentences: list[Sentence]

    def cued(self, name: str) -> Iterator[tuple[int, Sentence, re.Match[str]]]:
        """Each match of a cue, with its sentence and the index of that."""
        for index, sentence in enumerate(self.sentences):
            for found in cue(name, sentence.language).finditer(sentence.key):
                yield index, sentence, found

    @cached_property
    def names(self) -> list[str]:
        """Longest first, each also without what follows it in brackets or after a comma."""
        keys = [key_of(name).removeprefix("the ") for name in self.attraction.names]
        names = {*keys, *(_NAME_PARTS.split(key)[0].strip() for key in keys)} - {""}
        return sorted(names, key=lambda name: (-len(name), name))

    def aboutness(self, index: int, position: int, *, strict: bool = True) -> float:
        """How sure it is that the words at that position of a sentence are said of the attraction.

        If `strict`, all that precedes them in a Chinese clause must be the subject, as it is before a verb.
        """
        language = self.sentences[index].language
        if language == "zh":
            return self._chinese(index, position, strict)
        return self._english(index, position) if language == "en" else self._thai(index, position)

    def _chinese(self, index: int, position: int, strict: bool) -> float:
        """Chinese drops a subject that stays the same, so the nearest clause that has one decides."""
        lead = _BRACKETED.sub("", self.sentences[index].key[:position])
        *earlier, own_clause = re.split("[,:]", lead)
        if head := _ending("adverb").sub("", _opening("adverb").sub("", own_clause)):
            if self.is_own(head) or (not strict and self.is_own(_subject(head).rstrip("内里中上的"))):
                return 1.0
            if strict or cue("thing", "zh").search(head):
                return 0.0
        for back in range(min(index, _SENTENCES_BACK) + 1):
            clauses = _CLAUSE.findall(_BRACKETED.sub("", self.sentences[index - back].key)) if back else earlier
            for clause in reversed(clauses):
                if (verdict := self._clause_is_own(clause)) is not None:
                    return verdict * (1 - 0.1 * back)
        return 1 - 0.1 * index if index <= _SENTENCES_BACK else 0.0

    def _clause_is_own(self, clause: str) -> bool | None:
        """None if the clause leaves the subject as it was."""
        subject = _subject(clause)
        ends_in_thing = _ending("thing").search(clause.rstrip(".等"))
        if ends_in_thing and cue("introduction", "zh").search(clause) and not cue("located", "zh").search(clause):
            return self.is_own(re.split("[的是]", clause)[-1])
        if self.is_own(subject):
            return True
        is_title = subject == clause and cue("title", "zh").search(clause)
        return False if _ending("thing").search(subject) and not is_title else None

    def is_own(self, subject: str) -> bool:
        """寺, 该寺, 白马寺 and 洛阳白马寺景区 are all 白马寺, but its 大殿 is not."""
        if cue("pronoun", "zh").fullmatch(subject):
            return True
        subject = _DEMONSTRATIVE.sub("", subject.rpartition("的")[2])
        if not subject:
            return False
        core = _core(subject)
        for name in self.names:
            own = _core(name)
            if name.endswith(subject) or own.endswith(core) or (len(own) > 1 and core.endswith(own)):
                return True
            if any(own[-1] in ends and subject in words.split() for ends, words in table("cues")["kinds"].items()):
                return True
            # Names gain and lose a word in the middle, 盐官镇 for 盐官古镇, and at the end, 故居 for 故居纪念馆.
            shorter, longer = sorted((core, own), key=len)
            rest = iter(longer)
            if len(shorter) > 2 and shorter[-1] == longer[-1] and all(each in rest for each in shorter):
                return True
            if len(core) > 1 and core in own and own.endswith(("纪念馆", "博物馆", "陈列馆")) and own.find(core) > 0:
                return True
        return False

    def _english(self, index: int, position: int) -> float:
        key = self.sentences[index].key
        lead = self._masked(key[:position])
        if cue("participle", "en").fullmatch(lead):
            # In "Built in 1420, the temple is", the subject follows.
            clauses = self._masked(key[position:]).split(", ")[1:]
            has_no_subject = not index and not any(each.startswith(_DETERMINERS) for each in clauses)
            return 0.9 if has_no_subject or any(map(self._opens_with_own, clauses)) else 0.0
        clauses = lead.split(", ")
        first = next((at for at, clause in enumerate(clauses[:2]) if self._opens_with_own(clause)), None)
        if first is None and (index or not lead.startswith(("a ", "an "))):
            return 0.0
        rest = ", ".join(clauses[first or 0 :])
        # In "It has a garden and was built in", the last verb is the subject's again.
        if cue("thing", "en").search(rest) and not _RESUMED.fullmatch(rest):
            return 0.0
        # "It" may go on about another thing that the sentence before began with.
        if index and key.startswith("it ") and not self._opens_with_own(self._masked(self.sentences[index - 1].key)):
            return 0.0 if self.sentences[index - 1].key.startswith(_DETERMINERS) else 0.8
        return 0.95

    def _masked(self, text: str) -> str:
        """English with the attraction's names, and "the temple" for a temple, as "it"."""
        for name in self.names:
            text = re.sub(rf"(?:\bthe )?(?<!\w){re.escape(name)}(?!\w)", _SELF, text) if name in text else text
        kinds = {word for label in (*self.names, *self.attraction.category) for word in label.lower().split()}
        return re.sub(r"\bthe (\w+)\b(?! of)", lambda found: _SELF if found[1] in kinds else found[0], text)

    def _opens_with_own(self, clause: str) -> bool:
        return bool(cue("pronoun", "en").match(clause))

    def _thai(self, index: int, position: int) -> float:
        """The thing last named decides."""
        lead = " ".join(
            [*(each.key for each in self.sentences[max(0, index - 1) : index]), self.sentences[index].key[:position]]
        )
        own = [lead.rfind(name) + len(name) for name in self.names if name in lead]
        own += [found.end() for found in cue("pronoun", "th").finditer(lead)]
        for thing in cue("thing", "th").finditer(lead, max(own, default=0)):
            if not any(name.startswith(thing[0]) for name in self.names):
                return 0.0
        return 0.9 if own or index < 2 else 0.0


def _subject(clause: str) -> str:
    verb = cue("verb", "zh").search(clause)
    return _ending("adverb").sub("", _opening("adverb").sub("", clause[: verb.start()] if verb else clause))


def _core(name: str) -> str:
    return _ending("venue").sub("", name) or name


@cache
def _opening(name: str) -> re.Pattern[str]:
    return re.compile(f"^{expand(table('cues')[name], 'zh')}{{1,3}}$|^(?:相传|据传|据说|而)")


@cache
def _ending(name: str) -> re.Pattern[str]:
    return re.compile(f"{expand(table('cues')[name], 'zh')}{{1,2}}$")
