"""Running a query through the recommender."""

from collections.abc import Callable

import numpy as np

from sightgraph.ask.answer.lists import MOST_LISTED, grounds, matches, unconverted
from sightgraph.ask.answer.places import Replies
from sightgraph.ask.answers import Answer
from sightgraph.ask.query import Query
from sightgraph.core.names import LANGUAGES
from sightgraph.recommend.results import Recommendation

Recommend = Callable[..., list[Recommendation]]

_USUAL_COUNT, _NAMED = 5, 10


def language_of_reasons(replies: Replies) -> str:
    """Reasons come in fewer languages than questions may."""
    code = replies.wording.language.code
    return code if code in LANGUAGES else LANGUAGES[0]


def recommended(replies: Replies, query: Query, recommend: Recommend) -> Answer:
    wording, graph = replies.wording, replies.values.graph
    found, _ = matches(replies, query)
    found[list(query.likes)] = False
    conditions = wording.say("where", conditions=wording.conditions(query.conditions)) if query.conditions else ""
    caveat = unconverted(replies, query)
    if not found.any():
        return Answer(wording.sentences(caveat, wording.say("found_none", conditions=conditions)))
    lines = recommend(
        like=replies.ids(query.likes),
        k=min(query.limit or _USUAL_COUNT, MOST_LISTED),
        candidates=list(replies.ids(np.flatnonzero(found).tolist())) if query.conditions else None,
        language=language_of_reasons(replies),
        as_of=replies.now.date(),
    )
    places = [graph.places.by_id[line.attraction] for line in lines]
    steps = [step for line in lines for reason in line.reasons for step in reason.path if step.head == line.attraction]
    phrase = "suggest_like" if query.likes else "suggest"
    names = wording.listed(replies.entry(place, query.order) for place in places[:_NAMED])
    text = wording.say(phrase, likes=wording.names(query.likes), conditions=conditions, names=names)
    why = next((reason.text for line in lines[:1] for reason in line.reasons), None)
    reason = wording.say("because", name=wording.name(places[0]), reason=why) if why else ""
    facts = (
        *dict.fromkeys((step.head, step.relation, step.tail) for step in steps),
        *grounds(replies, query, places, None),
    )
    # That a place is near another is a fact of the other, which has no rank.
    ranks = {line.attraction: line.rank for line in lines}
    return Answer(
        wording.sentences(caveat, text, reason),
        tuple(sorted(facts, key=lambda fact: ranks.get(fact[0], len(ranks) + 1))),
        attractions=replies.ids(places),
    )
