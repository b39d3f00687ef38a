"""Answering questions: parse, run on the graph, and say what was and was not understood."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import takewhile

from sightgraph.ask.answer.lists import matches, search
from sightgraph.ask.answer.places import Replies
from sightgraph.ask.answer.recommendations import recommended
from sightgraph.ask.answer.texts import overview, with_quotes
from sightgraph.ask.answer.trips import Plan, planned
from sightgraph.ask.answer.ways import way
from sightgraph.ask.answer.wording import Wording
from sightgraph.ask.answers import Answer
from sightgraph.ask.conversation import Conversation, Turn
from sightgraph.ask.parse.lexicon import Lexicon
from sightgraph.ask.parse.parser import parse
from sightgraph.ask.query import Query, asks_now, is_area
from sightgraph.ask.values import Values
from sightgraph.core.errors import ConfigError, InputError, NotFoundError, Problem
from sightgraph.core.requests.graph import LONGEST_QUESTION, AskManyRequest, AskOptions, AskRequest
from sightgraph.graph.filters.conditions import Near, leaves
from sightgraph.ingest.graph_build.reader import AttractionReader
from sightgraph.ingest.readers.table import cell_text
from sightgraph.recommend.lists import ListMaker

_ABOUT_PLACES = ("facts", "check", "overview", "notes")
_SURROGATE = re.compile(r"[\ud800-\udfff]")


class _Columns:
    def match(self, header: Sequence[str]) -> Mapping[str, int]:
        headings = [heading.strip().casefold() for heading in header]
        return {name: headings.index(name) for name in ("question", "about") if name in headings}

    def missing(self, found: Mapping[str, int]) -> list[str]:
        return [] if "question" in found else ["question"]


class Asker:
    """Holds the indexes of one graph, and nothing of any conversation."""

    def __init__(self, reader: AttractionReader, lists: ListMaker, plan: Plan) -> None:
        self.reader, self.lists, self._plan = reader, lists, plan

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(Values(self.reader))

    def answer(self, asked: AskRequest) -> Answer:
        conversation = Conversation.after(asked.after)
        about = self._checked(asked.question, asked.about)
        by_id = self.reader.graph.places.by_id
        # A query holds indices of one graph, so the earlier questions are read again.
        last = None
        for turn in conversation.turns:
            last, _ = parse(turn.question, self._lexicon, by_id.get(turn.about or ""), last)
        about = by_id.get(conversation.subject or "") if about is None else about
        return self._answer(asked.question, about, asked, conversation, last)

    def answer_all(self, asked: AskManyRequest) -> list[Answer]:
        """Every row is checked before any is answered."""
        from sightgraph.ingest.readers.read import read_table

        data, columns = asked.questions, _Columns()
        if isinstance(data, list | tuple):
            data = [each if isinstance(each, Mapping) else {"question": each} for each in data]
        table = read_table(data, columns)
        found = columns.match(table.header)
        if columns.missing(found):
            raise InputError.about(table.source, "there is no column 'question'. Head one so, and another 'about'.")
        questions = table.column(found["question"])
        abouts = table.column(found["about"]) if "about" in found else [""] * len(questions)
        subjects, problems = [], []
        for (row, _), question, about in zip(table.rows, questions, abouts, strict=True):
            try:
                subjects.append(self._checked(question, about))
            except (ConfigError, NotFoundError) as error:
                problems.append(Problem(table.source, str(error), row))
        if problems:
            raise InputError(problems)
        asking = zip(questions, subjects, strict=True)
        return [self._answer(question, about, asked, Conversation(), None) for question, about in asking]

    def _checked(self, question: object, about: object) -> int | None:
        """The attraction that the question is about."""
        if not isinstance(question, str) or not question.strip():
            raise ConfigError("Give a question, as text.", field="question")
        if len(question) > LONGEST_QUESTION:
            raise ConfigError(
                f"The question has {len(question):,} characters; use at most {LONGEST_QUESTION}.", field="question"
            )
        if _SURROGATE.search(question):
            raise ConfigError("The question holds bytes that are not text. Give it in UTF-8.", field="question")
        return self.reader.graph.places.find(place) if (place := cell_text(about)) else None

    def _answer(
        self, question: str, about: int | None, asked: AskOptions, conversation: Conversation, last: Query | None
    ) -> Answer:
        by_id = self.reader.graph.places.by_id
        listed = [by_id[each] for each in takewhile(by_id.__contains__, conversation.listed)]
        query, language = parse(question, self._lexicon, about, last, listed)
        about = about if query.about is None else query.about
        wording = Wording(self.reader.graph, language)
        replies = Replies(self._lexicon.values, wording, asked.now(), self.lists.load_space)
        answer, unread = self._run(replies, query, about), query.unread
        if query.places and query.kind in _ABOUT_PLACES:
            answer, is_met = with_quotes(replies, query, answer)
            unread = () if is_met else unread
        answer = _with_closures(replies, query, answer)
        subject = _subject(replies, query, answer, about)
        turn = Turn(question, None if about is None else replies.ids([about])[0])
        if unread := (*unread, *answer.not_understood):
            phrase = "left_aside" if answer.status == "answered" else "not_understood"
            text = wording.sentences(wording.say(phrase, words=wording.quoted(unread)), answer.answer)
            status = "partial" if answer.status == "answered" else answer.status
            answer = replace(answer, answer=text, status=status, value=None)
        return replace(
            answer,
            answer=wording.sentences(answer.answer, *self._notes(replies, query, answer)),
            subject=subject,
            understood=wording.query(query),
            not_understood=unread,
            sources=replies.fact_reader.sources(answer.facts),
            language=language.code,
            context=conversation.then(turn, subject, answer.attractions, leans=query.leans).model_dump_json(),
        )

    def _notes(self, replies: Replies, query: Query, answer: Answer) -> list[str]:
        """The time that "now" is, and the cities to choose from in place of an unknown one."""
        wording, by_id, notes = replies.wording, self.reader.graph.places.by_id, []
        if asks_now(*query.conditions) and query.kind != "plan":
            places = [*query.places] or [by_id[each] for each in answer.attractions]
            in_areas = Query("search", conditions=tuple(filter(is_area, query.conditions)))
            notes.append(replies.fact_reader.clock(places or matches(replies, in_areas)[0].nonzero()[0].tolist()))
        for name in query.absent[:1]:
            if cities := self._lexicon.cities_like(name):
                notes.append(wording.say("unknown_city", name=name, cities=wording.names(cities, "or")))
        return notes

    def _run(self, replies: Replies, query: Query, about: int | None) -> Answer:
        match query.kind:
            case "search" | "count" | "recommend" if query.absent and not any(map(is_area, query.conditions)):
                # The places of other cities would be no answer.
                return Answer("", status="unknown")
            case "compare" if query.order:
                return replies.compare(query, query.order)
            case "search" | "count":
                return search(replies, query)
            case "recommend" if not query.likes and (query.wishes or query.asides):
                return search(replies, query)
            # With nothing else to go by, the word that was not understood is all that was asked: "in Paris".
            case "recommend" if query.conditions or query.likes or not query.unread:
                return recommended(replies, query, self.lists)
            case "overview":
                return overview(replies, query)
            case "distance":
                return way(replies, query)
            case "plan":
                return planned(replies, query, self._plan, about)
        runs = {
            "facts": replies.facts,
            "check": replies.check,
            "decline": replies.decline,
            "clarify": replies.clarify,
        }
        return runs.get(query.kind, replies.unclear)(query)


def _with_closures(replies: Replies, query: Query, answer: Answer) -> Answer:
    """Whatever was asked about a place that has closed, the answer says that it has."""
    named = [] if query.kind == "clarify" else [place for place in query.places if replies.matcher.closed[place]]
    for statement in filter(None, map(replies.fact_reader.closure, named)):
        if (sentence := replies.wording.sentences(statement.text)) not in answer.answer:
            facts = (*answer.facts, *(fact for fact in statement.facts if fact not in answer.facts))
            answer = replace(answer, answer=replies.wording.sentences(answer.answer, sentence), facts=facts)
    return answer


def _subject(replies: Replies, query: Query, answer: Answer, about: int | None) -> str | None:
    """The one attraction that the answer names, else the one that the question did, else the last subject."""
    anchors = [each.place for each in leaves(*query.conditions) if isinstance(each, Near)]
    is_around = len(anchors) == len(query.conditions) == 1 and not query.order and not query.places
    if len(answer.attractions) == 1 and not is_around:
        return answer.attractions[0]
    named = [] if query.kind == "clarify" else [*query.places, *query.likes, *anchors, about]
    return next((replies.ids([place])[0] for place in named if place is not None), None)
