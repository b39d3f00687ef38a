"""A text file as passages, each on the attraction that a sentence, its paragraph, a heading or the file names."""

import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import NamedTuple

from sightgraph.core.records import Attraction
from sightgraph.ingest.extract.cues import cue
from sightgraph.ingest.extract.linking import Atlas
from sightgraph.ingest.extract.nearby import mentions
from sightgraph.ingest.extract.sentences import Sentence, split_sentences, without_markup
from sightgraph.ingest.extract.subjects import Passage
from sightgraph.text.ner.tagger import Tagger

_HEADING = re.compile(r"#{1,6}|={1,6}")
_NUMBERING = re.compile(r"[-*•] |\d{1,3}(?:[.)] |[、.](?=[^\x00-\x7f]))|[一二三四五六七八九十]{1,3}、")
_LINK = re.compile(r"\[([^\[\]]{1,200})\]\([^()\s]{1,500}\)")
_WRAP = re.compile(r"(?<=[\u3000-\u9fff，；：])\n(?=[\u3000-\u9fff])")
_LONGEST_HEADING = 80
_LONGEST_NAME = 400
_PLAIN_LEVEL = 7


class _Block(NamedTuple):
    """A heading of that `level`, or a paragraph if it is 0."""

    level: int
    text: str


def passages_of(name: str, text: str, tagger: Tagger, atlas: Atlas) -> Iterator[Passage]:
    title = re.sub(r"[_-]+", " ", PurePath(name).stem)
    blocks = [_Block(-1, title), *_blocks(text, atlas)]
    split = [split_sentences(block.text) for block in blocks]
    tag([sentence for sentences in split for sentence in sentences], tagger)
    # The file's name and each heading in force, with the attraction and the cities that it stands for.
    outline: list[tuple[int, Attraction | None, set[str]]] = []
    for block, sentences in zip(blocks, split, strict=True):
        while block.level and outline and outline[-1][0] >= block.level:
            outline.pop()
        _, subject, cities = outline[-1] if outline else (0, None, set())
        if not block.level:
            yield from _paragraph(sentences, subject, cities, atlas)
            continue
        cities = {city for sentence in sentences for city in _cities(sentence, atlas)} or cities
        mentioned = (each.text[span.start : span.end] for each in sentences for span in mentions(each))
        names = [block.text[:_LONGEST_NAME], *mentioned]
        if namesakes := next(filter(None, map(atlas.named, names)), None):
            subject = _one_of(namesakes, subject, cities, atlas)
        outline.append((block.level, subject, cities))


def tag(sentences: list[Sentence], tagger: Tagger) -> None:
    if sentences:
        for sentence, spans in zip(sentences, tagger.tag([each.text for each in sentences]), strict=True):
            sentence.spans = spans


def _blocks(text: str, atlas: Atlas) -> Iterator[_Block]:
    """Markdown and wiki headings count, and so does a line that is an attraction's name. Wrapped lines are joined."""
    lines: list[str] = []
    for raw in [*_LINK.sub(r"\1", without_markup(text)).replace("**", "").splitlines(), ""]:
        line = raw.strip()
        marks, item = _HEADING.match(line), _NUMBERING.match(line)
        line = line[item.end() :] if item else line
        bare = line.strip("#= :：【】")
        is_name = len(bare) <= _LONGEST_HEADING and bool(atlas.named(bare))
        if lines and (marks or item or is_name or not line):
            yield _Block(0, _WRAP.sub("", "\n".join(lines)).replace("\n", " "))
            lines = []
        if marks or is_name:
            yield _Block(len(marks[0]) if marks else _PLAIN_LEVEL, bare)
        elif line:
            lines.append(line)


def _paragraph(
    sentences: list[Sentence], subject: Attraction | None, cities: set[str], atlas: Atlas
) -> Iterator[Passage]:
    run: list[Sentence] = []
    for sentence in sentences:
        if namesakes := _topic(sentence, atlas):
            named = _one_of(namesakes, subject, _cities(sentence, atlas) or cities, atlas)
            if named is not subject:
                if subject and run:
                    yield Passage(subject, run)
                subject, run = named, []
        run.append(sentence)
    if subject and run:
        yield Passage(subject, run)


def _topic(sentence: Sentence, atlas: Atlas) -> list[Attraction]:
    """The attractions with the first name that the sentence is about, and does not only compare or locate by."""
    for span in mentions(sentence):
        clause = sentence.key.rfind(",", 0, span.start) + 1
        lead = sentence.key[clause : span.start]
        if cue("aside", sentence.language).search(lead) or cue("near_trailing", sentence.language).match(
            sentence.key, span.end
        ):
            continue
        if namesakes := atlas.named(sentence.text[span.start : span.end]):
            return namesakes
    return []


def _cities(sentence: Sentence, atlas: Atlas) -> set[str]:
    names = [sentence.text[span.start : span.end] for span in sentence.spans]
    return {key for name in names if atlas.spelling("city", name) for key in atlas.around("city", name, "city")}


def _one_of(
    namesakes: list[Attraction], before: Attraction | None, cities: set[str], atlas: Atlas
) -> Attraction | None:
    """A shared name means the attraction of the city that the text names, or else of the one that it was in."""
    if len(namesakes) > 1:
        local = atlas.in_cities(namesakes, cities)
        if not local and before:
            local = [each for each in namesakes if each is before] or atlas.in_cities(
                namesakes, atlas.home(before, "city")
            )
        namesakes = local
    return namesakes[0] if len(namesakes) == 1 else None
