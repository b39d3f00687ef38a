"""The attractions that a text puts next to another."""

from collections.abc import Iterator

from sightgraph.ingest.extract.cues import clause_start, cue, is_asserted
from sightgraph.ingest.extract.linking import Atlas
from sightgraph.ingest.extract.sentences import Sentence
from sightgraph.ingest.extract.subjects import Claim, Passage
from sightgraph.ingest.extract.tagging_names import PERIOD, PLACE
from sightgraph.text.ner.tagger import Span


def mentions(sentence: Sentence) -> list[Span]:
    """The spans that may name an attraction. Taggers differ in their labels, so the graph's names decide."""
    namesake = cue("namesake", sentence.language)
    return [
        each
        for each in sentence.spans
        if each.label not in (PLACE, PERIOD) and not namesake.match(sentence.key, each.end)
    ]


def neighbours_in(passage: Passage, atlas: Atlas) -> Iterator[Claim]:
    for index, sentence in enumerate(passage.sentences):
        for start, span in _said_near(sentence):
            name = sentence.key[span.start : span.end]
            # A name within the attraction's own is that of its whole, its part or its double.
            if any(name in own or own in name for own in passage.names) or not is_asserted(sentence, start, span.end):
                continue
            if linked := atlas.neighbour(sentence.text[span.start : span.end], passage.attraction):
                # "The castle is nearby" has no words for the attraction, which is taken as understood.
                sure = 0.9 if start == span.start and sentence.language == "en" else passage.aboutness(index, start)
                sure *= linked[1] * (0.5 + span.confidence / 2)
                yield Claim("near", linked[0].id, sentence, sure)


def _said_near(sentence: Sentence) -> Iterator[tuple[int, Span]]:
    """Each name that is said to be near, with where the statement starts."""
    key, language, spans = sentence.key, sentence.language, mentions(sentence)
    if not spans:
        return
    for found in cue("near_before", language).finditer(key):
        for span in _listed(sentence, spans, found.end()):
            yield found.start(), span
    for span in spans:
        opens_clause = key[clause_start(sentence, span.start) : span.start].strip() in ("", "the")
        if opens_clause and cue("near_trailing", language).match(key, span.end):
            yield span.start, span
    for found in cue("near_opening", language).finditer(key):
        listed = _listed(sentence, spans, found.end())
        if listed and cue("near_after", language).match(key, listed[-1].end):
            for span in listed:
                yield found.start(), span


def _listed(sentence: Sentence, spans: list[Span], position: int) -> list[Span]:
    """The run of names from that position."""
    listed: list[Span] = []
    for span in spans:
        if span.start < position <= span.end and sentence.key[span.start : position] == "the ":
            position = span.start
        if span.start >= position:
            gap = sentence.key[position : span.start]
            if gap and not cue("and" if listed else "epithet", sentence.language).fullmatch(gap):
                break
            listed.append(span)
            position = span.end
    return listed
