"""What a text praises an attraction for."""

import re
from collections.abc import Iterator
from functools import cache

from sightgraph.ingest.extract.cues import clause_start, cue, expand, is_asserted, table, whole_words
from sightgraph.ingest.extract.nearby import mentions
from sightgraph.ingest.extract.sentences import Language, Sentence
from sightgraph.ingest.extract.subjects import Claim, Passage


@cache
def praise_cue(language: Language, casual: bool) -> re.Pattern[str]:
    """One group for each aspect, in the order of `aspects`."""
    tones = ("outright", "casual") if casual else ("outright",)
    groups = ("|".join(expand(aspect[tone], language) for tone in tones) for aspect in table("aspects").values())
    return whole_words(f"(?:{'|'.join(f'({group})' for group in groups)})", language)


def praise_in(passage: Passage, *, casual: bool) -> Iterator[Claim]:
    """A visitor's words are about the attraction unless they name another. A description's must be shown to be."""
    labels = list(table("aspects"))
    for index, sentence in enumerate(passage.sentences):
        for found in praise_cue(sentence.language, casual).finditer(sentence.key):
            if not is_asserted(sentence, *found.span()) or _is_of_another(passage, sentence, *found.span()):
                continue
            sure = 1.0 if casual or sentence.language != "zh" else passage.aboutness(index, found.start(), strict=False)
            yield Claim("praised_for", labels[(found.lastindex or 1) - 1], sentence, sure * (0.85 if casual else 0.8))


def _is_of_another(passage: Passage, sentence: Sentence, position: int, end: int) -> bool:
    start = clause_start(sentence, position)
    if cue("elsewhere", sentence.language).search(sentence.key, start, position):
        return True
    # 坐落在风景秀丽的湖畔 praises the lake.
    if sentence.key.startswith("的", end) and cue("located", "zh").search(sentence.key, start, position):
        return True
    names = [
        sentence.key[span.start : span.end] for span in mentions(sentence) if start <= span.start < span.end <= position
    ]
    return bool(names) and not any(name in own or own in name for name in names for own in passage.names)
