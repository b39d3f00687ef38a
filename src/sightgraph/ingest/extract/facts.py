"""Descriptions, comments and text files as facts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from sightgraph.core.progress import Progress
from sightgraph.core.records import COMMENT, DESCRIPTION, LIKE_RATING, Attraction, Fact, Review
from sightgraph.graph.graph import Graph
from sightgraph.graph.ontology import identity
from sightgraph.ingest.extract.areas import areas_in
from sightgraph.ingest.extract.cues import cue
from sightgraph.ingest.extract.documents import passages_of, tag
from sightgraph.ingest.extract.linking import Atlas
from sightgraph.ingest.extract.nearby import neighbours_in
from sightgraph.ingest.extract.periods import periods_in
from sightgraph.ingest.extract.praise import praise_cue, praise_in
from sightgraph.ingest.extract.sentences import Sentence, split_sentences, without_markup
from sightgraph.ingest.extract.subjects import Passage
from sightgraph.text.ner.tagger import Tagger

LEAST_CONFIDENCE = 0.6

_TASK = "Reading texts"
TAGGED_TOGETHER = 500
"""A network rounds by its batch, so runs for workers keep these whole."""
# Praise in a poor review is more often irony, or a denial that the rules missed.
_POOR_REVIEW = 0.75


class _Text(NamedTuple):
    """A description, or the comment of `review`."""

    attraction: Attraction
    text: str
    review: Review | None = None


def extract_facts(
    graph: Graph,
    attractions: Sequence[Attraction],
    reviews: Sequence[Review],
    texts: Mapping[str, str],
    tagger: Tagger,
    progress: Progress,
) -> list[Fact]:
    """Every fact, once for each origin and review, with the sentence that states it most surely.

    `texts` maps a file's name to its content. Facts that an attraction's imported values settle are given too.
    """
    atlas, by_id = Atlas(graph, attractions), {each.id: each for each in attractions}
    own = [_Text(each, each.description) for each in attractions if each.description]
    own += [
        _Text(by_id[each.attraction], each.comment, each)
        for each in reviews
        if each.comment and each.attraction in by_id
    ]
    total = len(own) + len(texts)
    facts: list[Fact] = []
    for start in range(0, len(own), TAGGED_TOGETHER):
        progress(_TASK, start, total)
        facts += _read(own[start : start + TAGGED_TOGETHER], tagger, atlas)
    for done, name in enumerate(sorted(texts), len(own)):
        progress(_TASK, done, total)
        passages = passages_of(name, texts[name], tagger, atlas)
        facts += _surest(fact for passage in passages for fact in _facts(passage, atlas, name, None, casual=True))
    progress(_TASK, total, total)
    return facts


def _read(texts: Sequence[_Text], tagger: Tagger, atlas: Atlas) -> Iterator[Fact]:
    passages = [Passage(each.attraction, split_sentences(without_markup(each.text))) for each in texts]
    # A neural tagger is slow, and most sentences have no use for names.
    tag(
        [
            each
            for text, passage in zip(texts, passages, strict=True)
            for each in passage.sentences
            if _needs_names(each, text)
        ],
        tagger,
    )
    for (_, _, review), passage in zip(texts, passages, strict=True):
        yield from _surest(
            _facts(passage, atlas, COMMENT if review else DESCRIPTION, review, casual=review is not None)
        )


def _needs_names(sentence: Sentence, text: _Text) -> bool:
    cues = [cue(name, sentence.language) for name in ("located", "near_before", "near_after", "near_trailing")]
    return any(each.search(sentence.key) for each in (*cues, praise_cue(sentence.language, text.review is not None)))


def _facts(passage: Passage, atlas: Atlas, origin: str, review: Review | None, *, casual: bool) -> Iterator[Fact]:
    user, time = (review.user, review.time) if review else (None, None)
    is_poor = review is not None and review.rating is not None and review.rating < LIKE_RATING
    claims = (
        *areas_in(passage, atlas),
        *periods_in(passage),
        *neighbours_in(passage, atlas),
        *praise_in(passage, casual=casual),
    )
    for relation, value, sentence, confidence in claims:
        doubted = is_poor and relation == "praised_for" and value != "crowded"
        confidence = round(confidence * (_POOR_REVIEW if doubted else 1), 2)
        if confidence >= LEAST_CONFIDENCE:
            yield Fact(passage.attraction.id, relation, value, sentence.text, confidence, origin, user, time)


def _surest(facts: Iterable[Fact]) -> list[Fact]:
    best: dict[tuple[str, str, str], Fact] = {}
    for fact in facts:
        value = fact.value if fact.relation == "near" else identity(fact.relation, fact.value)
        key = fact.attraction, fact.relation, value
        if key not in best or fact.confidence > best[key].confidence:
            best[key] = fact
    return list(best.values())
