"""Several words or names in a row that make one name, which the graph may lack."""

import numpy as np

from sightgraph.ask.parse.names.lookup import NOUNS, Names
from sightgraph.ask.tokens import STRANGER, Token, at, has, is_kind, names_area
from sightgraph.core.categories import classify, shared_kind
from sightgraph.graph.spelling import key_of


def with_strangers(names: Names, tokens: list[Token]) -> list[Token]:
    """A run of capitalised words is one name. With an unknown word in it, it is no name of the graph's."""
    found: list[Token] = []
    run: list[Token] = []
    for token in [*tokens, at((), 0)]:
        if token.kind in (*NOUNS, "thing", "digit") and not names_area(token) and names.is_capitalised(token):
            run.append(token)
            continue
        run = _as_one_name(names, run)
        found, run = [*found, *run, token], []
    return found[:-1]


def _as_one_name(names: Names, run: list[Token]) -> list[Token]:
    """A well-known name may have one word of the traveller's own: Terracotta Army."""
    known = [each for each in run if each.kind == "place" and names.well_known[list(each.value)].any()]
    if len(run) == 2 and run[0] in known and _is_own_word(names, run[0], run[1]):
        return [run[0]._replace(end=run[1].end)]
    places = [each for each in run if each.kind == "place"]
    # Pieces of several small places' names are rather the name of one that the graph lacks.
    is_patchwork = len(places) > 1 and all(
        names.is_only_a_form(each) and not names.is_famous(names.best(each.places)) for each in places
    )
    if not is_patchwork and any(names.is_long(names.written(each)) or not names.is_only_a_form(each) for each in known):
        return run
    if len(run) == 2 and run[0].kind == "place" and _may_end(names, names.best(run[0].places), run[1]):
        return [run[0]._replace(end=run[1].end)]
    is_strange = has(run, "unknown") or (has(run, "place") and len(run) > 1)
    return [run[0].through(run[-1], "unknown", STRANGER)] if is_strange else run


def _is_own_word(names: Names, name: Token, word: Token) -> bool:
    key = key_of(names.written(word))
    return any(key in key_of(label) for label in names.graph.labels[names.best(name.places)])


def _may_end(names: Names, place: int, word: Token) -> bool:
    """The Grand Palace is not the Grand Canyon. Only a famous name survives a word that is not its own."""
    graph = names.graph
    if not is_kind(word):
        return word.kind == "unknown" and names.is_famous(place)
    return _is_of_kind(names, place, word) or graph.main_kinds[place] is None or names.is_famous(place)


def _is_of_kind(names: Names, place: int, word: Token) -> bool:
    return any(shared_kind(each.en, names.graph.main_kinds[place]) for each in classify(names.written(word)))


def without_run_ons(names: Names, tokens: list[Token]) -> list[Token]:
    """Two names with nothing between them are one: a part after its whole, or else a name that the graph lacks."""
    found: list[Token] = []
    for token in tokens:
        before = at(found, len(found) - 1)
        is_touching = before.kind == "place" and before.end == token.start
        if is_touching and is_kind(token) and _is_of_kind(names, names.best(before.places), token):
            # 黄龙溪古镇
            token = found.pop()._replace(end=token.end)
        elif token.kind == before.kind == "place" and before.end == token.start:
            wholes = names.graph.wholes.around(np.array(token.places))
            cities = [{names.graph.places.cities[each] for each in one.places} for one in (before, token)]
            if wholes[list(before.places)].any():
                token = token._replace(start=found.pop().start)
            elif cities[0].isdisjoint(cities[1]) and not (before.value and token.value):
                token = found.pop().through(token, "unknown", STRANGER)
        found.append(token)
    return found
