"""Values, conditions and whole queries in a language's words."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Any

from sightgraph.ask.language import Language
from sightgraph.ask.query import Query
from sightgraph.core.categories import find_category, path_of
from sightgraph.core.hours import DAY_MINUTES, MONTHS, WEEKDAYS, Schedule, spell_time
from sightgraph.core.names import LANGUAGES, name_in
from sightgraph.core.periods import find_period
from sightgraph.graph.filters.conditions import (
    AllOf,
    AnyOf,
    Beats,
    Condition,
    Day,
    Has,
    Is,
    Named,
    Near,
    Not,
    Open,
    Order,
    Range,
    leaves,
)
from sightgraph.graph.filters.hours import stretches
from sightgraph.graph.graph import Graph
from sightgraph.text.parse.durations import SIGHTSEEING_DAY_MINUTES
from sightgraph.text.parse.literals import in_words

_OSM_WORD = re.compile(rf"\b({'|'.join(MONTHS)})\b(?: (\d\d)\b(?!:))?|\b({'|'.join(WEEKDAYS)})\b")
_LONGEST_QUOTE = 200


class Wording:
    def __init__(self, graph: Graph, language: Language) -> None:
        self._graph, self.language = graph, language
        self.say, self.listed = language.say, language.listed

    def pick(self, names: Sequence[str]) -> str:
        """The first name in the language's script."""
        if self.language.code in LANGUAGES:
            return name_in(names, self.language.code)
        return next(filter(self.language.script.search, names), names[0])

    def name(self, entity: int) -> str:
        labels = self._graph.labels[entity]
        if self._graph.kinds[self._graph.entity_kinds[entity]] == "dynasty" and (period := find_period(labels[0])):
            return self.pick((period.en, period.zh))
        return self.pick(labels)

    def names(self, entities: Sequence[int], joiner: str = "and") -> str:
        return self.listed(map(self.name, entities), joiner)

    def wider_kind(self, kind: Has) -> str:
        """The built-in category above it, unless that is only Natural or Cultural."""
        own = find_category(self._graph.labels[kind.entities[0]][0]) if kind.entities else None
        line = path_of(own)[1:-1] if own else ()
        return self.pick((line[-1].en, line[-1].zh)) if line else ""

    def term(self, table: str, name: str, /, **values: object) -> str:
        """An entry of a table of phrases; for a user's own column, the table's `other`."""
        phrases = self.language.phrases[table]
        return str(phrases.get(name, phrases["other"])).format(field=name.replace("_", " "), **values)

    def sentences(self, *parts: str) -> str:
        ended = [
            part if part.rstrip('"”')[-1:] in self.language.grammar["stops"] else self.say("sentence", text=part)
            for part in parts
            if part
        ]
        return self.say("space").join(part[0].upper() + part[1:] for part in ended)

    def number(self, field: str, number: float, currency: str | None = None) -> str:
        if field == "price":
            unit = currency and self.currency(currency)
            amount = self.say("money", number=f"{number:,.12g}", unit=unit) if unit else f"{number:,.12g}"
            return amount if number else self.say("free")
        if field == "visit_minutes":
            if number >= 2 * SIGHTSEEING_DAY_MINUTES:
                return self.say("days", number=f"{round(2 * number / SIGHTSEEING_DAY_MINUTES) / 2:g}")
            if number < 60 or number % 30:
                return self.say("minutes", number=f"{number:g}")
            return self.say("hour" if number == 60 else "hours", number=f"{number / 60:g}")
        if field == "distance":
            return self.say("km", number=f"{round(number, 2 if number < 1 else 1):,g}")
        return spell_time(int(number)) if field in ("opens", "closes") else f"{number:,.12g}"

    def duration(self, minutes: int) -> str:
        """Of a journey."""
        return (
            self.number("visit_minutes", minutes)
            if minutes < 90
            else self.say("hours", number=f"{round(minutes / 30) / 2:g}")
        )

    def months(self, months: Sequence[int]) -> str:
        """With each run as its two ends."""
        if len(set(months)) == len(MONTHS):
            return self.say("all_year")
        firsts = [each for each in sorted(months) if (each - 2) % 12 + 1 not in months]
        runs = [
            (first, next(at % 12 + 1 for at in range(first - 1, 24) if (at + 1) % 12 + 1 not in months))
            for first in firsts
        ]
        named = ([self.day(Day(month=each)) for each in dict.fromkeys(run)] for run in runs)
        return self.listed(
            ends[0] if len(ends) == 1 else self.say("span", first=ends[0], last=ends[1]) for ends in named
        )

    def currency(self, code: str) -> str:
        return str(self.language.phrases["currencies"].get(code, code))

    def quote(self, text: str) -> str:
        """On one line, and cut after a whole sentence if it is long."""
        text = " ".join(in_words(text).split())
        if len(text) <= _LONGEST_QUOTE:
            return text
        ends = [found.end() for found in re.finditer(r"[。！!]|\.(?= )", text[:_LONGEST_QUOTE])]
        # A very early full stop is more likely an abbreviation's.
        return text[: ends[-1]] if ends and ends[-1] > _LONGEST_QUOTE // 8 else text[:_LONGEST_QUOTE] + "…"

    def hours(self, osm: str) -> str:
        """OpenStreetMap syntax with its abbreviations spelt out."""

        def spelt(found: re.Match[str]) -> str:
            if found[3]:
                return self.day(Day(weekday=WEEKDAYS.index(found[3])))
            return self.day(Day(month=MONTHS.index(found[1]) + 1, day=int(found[2]) if found[2] else None))

        text = _OSM_WORD.sub(spelt, re.sub(r'(?: open)? "([^"]*)"', r" (\1)", osm))
        for word, phrase in self.language.phrases["osm"].items():
            text = re.sub(rf"\b{word}\b", phrase, text)
        return text

    def hours_on(self, schedule: Schedule, day: date) -> str | None:
        """None where part of the day is unsure."""
        spans = stretches(schedule, day)
        if not all(sure for _, _, sure in spans):
            return None
        return self.listed(f"{spell_time(start)}-{spell_time(end)}" for start, end, _ in spans)

    def day(self, day: Day) -> str:
        phrases: Any = self.language.phrases["calendar"]
        if day.feast:
            name = str(self.language.phrases["feasts"].get(day.feast, day.feast))
            return self.say("feast_day", feast=name, number=day.offset + 1) if day.offset else name
        if day.weekday is not None:
            return str(phrases["next" if day.weekday >= 7 else "this"]).format(day=phrases["weekdays"][day.weekday % 7])
        if day.month is None:
            return str(phrases["offsets"][day.offset])
        month = str(phrases["months"][day.month - 1])
        return str(phrases["date"]).format(month=month, day=day.day) if day.day else month

    def order(self, order: Order, table: str) -> str:
        origin = "" if order.origin is None else self.name(order.origin)
        phrases, sign = self.language.phrases[table], "+" if order.descending else "-"
        phrase = phrases.get(order.field + sign, phrases["other" + sign])
        return str(phrase).format(field=order.field.replace("_", " "), origin=origin)

    def conditions(self, conditions: Sequence[Condition]) -> str:
        if len(conditions) == 1 and isinstance(only := conditions[0], AnyOf):
            return self.listed(map(self.condition, only.parts), "or")
        return self.say("also").join(map(self.condition, conditions))

    def condition(self, condition: Condition) -> str:
        match condition:
            case Has(relation, entities, names):
                return self.term("has", relation, value=self.pick(names) if names else self.name(entities[0]))
            case Named(words):
                return self.say("named", word=self.pick(words))
            case Range():
                return self._range(condition)
            case Near(place, km):
                if km is None:
                    return self.say("near", place=self.name(place))
                return self.say("radius", place=self.name(place), bounds=self._bounds(km))
            case Beats(order, place):
                return self.say("beats", more=self.order(order, "more"), place=self.name(place))
            case Open():
                return self.say("open", when=self._when(condition)).strip()
            case Is(place):
                return self.name(place)
            case Not(Open() as part):
                return self.say("closed", when=self._when(part))
            case Not(part):
                return self.say("not", condition=self.condition(part))
            case AnyOf(parts):
                return self.say("group", conditions=self.listed(map(self.condition, parts), "or"))
            case AllOf(parts):
                return self.conditions(parts)
        raise AssertionError(f"No question is parsed into {condition}.")

    def _range(self, bounds: Range) -> str:
        if (
            bounds.field == "price"
            and not bounds.low
            and not bounds.high
            and (bounds.high is not None or bounds.strict)
        ):
            return self.say("paid" if bounds.high is None else "free")
        return self.say("range", field=self.term("fields", bounds.field), bounds=self._bounds(bounds))

    def _bounds(self, bounds: Range) -> str:
        low, high = (
            each if each is None else self.number(bounds.field, each, bounds.currency) if each else "0"
            for each in (bounds.low, bounds.high)
        )
        if low is None or high is None:
            sign = ("<" if low is None else ">") + "=" * (not bounds.strict)
            return self.say(sign, number=low or high)
        return low if low == high else self.say("between", low=low, high=high)

    def _when(self, asked: Open) -> str:
        if asked.now:
            return self.say("now")
        start, end = spell_time(asked.start), spell_time(asked.end)
        if asked.end - asked.start == DAY_MINUTES:
            time = self.say("all_day") if asked.throughout else ""
        else:
            phrase = "at" if asked.end - asked.start == 1 else "throughout" if asked.throughout else "sometime"
            time = self.say(phrase, start=start, end=end)
        return self.say("space").join(filter(None, (self.listed(map(self.day, asked.days)), time)))

    def query(self, query: Query) -> str:
        fields = self.listed(self.term("fields", each) for each in query.fields)
        ends = query.conditions if query.kind == "distance" else ()
        places = [*query.places, *(each.entities[0] for each in ends if isinstance(each, Has) and each.entities)]
        parts = [self.term("kinds", query.kind, places=self.names(places), fields=fields).strip()]
        parts += [self.say("like", places=self.names(query.likes))] * bool(query.likes)
        parts += [self.say("must_see", places=self.names(query.places))] * (query.kind == "plan" and bool(query.places))
        parts += [self.term("settings", name, value=value) for name, value in query.settings]
        parts += [] if query.base is None else [self.say("base", place=self.name(query.base))]
        parts += [self.say("exclusive")] * query.exclusive
        parts += [self.say("seen", places=self.names(query.seen))] * bool(query.seen)
        parts += [self.condition(each) for each in query.conditions if each not in ends]
        parts += [
            self.say("not_closed", when=self._when(each)) for each in leaves(*query.when) if isinstance(each, Open)
        ]
        parts += [self.say("wish", words=self.quoted(query.wishes + query.asides))] * bool(query.wishes + query.asides)
        if query.order:
            table = "more" if query.kind == "compare" else "most"
            parts.append(
                self.say("only" if query.best or table == "more" else "first", order=self.order(query.order, table))
            )
        parts += [self.say("limit", number=query.limit)] * bool(query.limit)
        if query.remarks and query.kind not in ("clarify", "decline"):
            parts.append(self.say("remarks", words=self.quoted(query.remarks)))
        return self.say("semicolon").join(parts)

    def quoted(self, texts: Sequence[str]) -> str:
        return self.listed(self.say("quoted", text=text) for text in texts)
