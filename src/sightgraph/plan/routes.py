"""Good routes for one day, by a beam search that adds a stop at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sightgraph.core.arrays import Flags, Floats, Indices
from sightgraph.plan.problem import (
    DAY_WORTH,
    LONG_VISIT,
    LUNCH_BY,
    LUNCH_FROM,
    MOST_OF_A_KIND,
    NO_LUNCH,
    SETTLING_IN,
    Problem,
    Route,
)

# A route competes only with those that end in the same hour, or a quick start would crowd out a long visit.
_KEPT_PER_HOUR, _SORTED_PER_HOUR = 40, 160
# Of equal routes, the one whose visits come earliest wins.
_EARLINESS_WEIGHT = 1e-7


class Duals(NamedTuple):
    """What the other days lose if one takes a compound, by its number, and a unit of the budget."""

    compounds: Floats
    money: float

    def cost(self, problem: Problem, stops: Sequence[int], price: float) -> float:
        return float(sum(self.compounds[each] for each in set(problem.compounds[list(stops)])) + self.money * price)


class _Beam(NamedTuple):
    """A row for each route. In `gains` and `fares`, (routes, places), is what each place would add and cost.

    The gain of a place that is in already is -inf.
    """

    stops: Indices
    starts: Floats
    ends: Floats
    lunch: Floats
    score: Floats
    price: Floats
    gains: Floats
    fares: Floats


class DaySearch:
    def __init__(self, problem: Problem, day: int) -> None:
        self._problem, spans = problem, problem.spans[day]
        # Opening, last entry and closing of each place's first span, its second, and so on.
        self._windows = np.full((max(map(len, spans), default=0), 3, len(spans)), -np.inf)
        for place, each in enumerate(spans):
            for number, span in enumerate(each):
                self._windows[number, :, place] = span[:3]
        self._prizes = problem.prizes + problem.bonuses[day]
        self._open = np.array(list(map(bool, spans)), bool)
        self._sameness = problem.sameness + np.diag(np.full(len(spans), np.inf))
        self._found: dict[tuple[object, ...], list[Route]] = {}

    def is_like(self, other: "DaySearch") -> bool:
        """Whether the two days have the same routes."""
        return np.array_equal(self._windows, other._windows) and np.array_equal(self._prizes, other._prizes)

    def best(self, count: int, allowed: Flags, budget: float, duals: Duals | None = None) -> list[Route]:
        """Up to `count` routes with different stops, best first by their value less the dual prices of their stops."""
        duals = duals or Duals(np.zeros(len(allowed)), 0)
        if (key := (count, allowed.tobytes(), budget, duals.compounds.tobytes(), duals.money)) not in self._found:
            self._found[key] = self._searched(count, allowed, budget, duals)
        return self._found[key]

    def _searched(self, count: int, allowed: Flags, budget: float, duals: Duals) -> list[Route]:
        problem = self._problem
        gains = np.where(allowed & self._open, self._prizes - duals.compounds[problem.compounds], -np.inf)
        beam = _Beam(
            *(np.array([[len(gains)]]), np.array([[problem.begin]]), np.array([[problem.begin]])),
            *(np.array([NO_LUNCH]), np.array([DAY_WORTH]), np.zeros(1), gains[None], problem.prices[None]),
        )
        found: list[tuple[float, Route]] = []
        for _ in range(problem.most_stops):
            beam = self._extended(beam, budget, duals)
            if not len(beam.score):
                break
            found += self._finished(beam, count, duals)
        return [route for _, route in sorted(found, key=lambda each: -each[0])[:count]]

    def _extended(self, beam: _Beam, budget: float, duals: Duals) -> _Beam:
        problem = self._problem
        rows, places = np.nonzero((beam.gains > -np.inf) & (beam.price[:, None] + beam.fares <= budget))
        last = beam.stops[rows, -1]
        chosen, starts, ends, lunch = self._timed(
            places, beam.ends[rows, -1], problem.minutes[last, places], beam.lunch[rows]
        )
        rows, places, last = rows[chosen], places[chosen], last[chosen]
        score = beam.score[rows] + beam.gains[rows, places] - problem.effort[last, places]
        score -= duals.money * beam.fares[rows, places]
        merit = score - problem.effort[places, -1] - _EARLINESS_WEIGHT * (ends + beam.ends.sum(axis=1)[rows])
        kept = _pruned(merit, (ends // 60 * 2 + (lunch >= 0)).astype(np.int16), beam.stops, rows, places)
        rows, places = rows[kept], places[kept]
        kind = problem.kinds[places, None]
        is_kind_full = (problem.kinds[beam.stops[rows, 1:]] == kind).sum(axis=1, keepdims=True) + 1 >= MOST_OF_A_KIND
        # The first stop in a compound has paid its dual price for the others.
        compound = problem.compounds[places, None]
        is_first = (problem.compounds[beam.stops[rows, 1:]] != compound).all(axis=1, keepdims=True)
        gains = beam.gains[rows] - self._sameness[places]
        gains += (problem.compounds == compound) * (is_first * duals.compounds[compound])
        return _Beam(
            np.column_stack([beam.stops[rows], places]),
            np.column_stack([beam.starts[rows], starts[kept]]),
            np.column_stack([beam.ends[rows], ends[kept]]),
            *(lunch[kept], score[kept], beam.price[rows] + beam.fares[rows, places]),
            np.where(is_kind_full & (problem.kinds == kind), -np.inf, gains),
            np.where(problem.tickets[places, None] == problem.tickets, 0, beam.fares[rows]),
        )

    def _timed(
        self, places: Indices, now: Floats, legs: Floats, lunch: Floats
    ) -> tuple[Indices, Floats, Floats, Floats]:
        """The steps that can be made, with the start, end and lunch of each: lunch is left, taken first, or within."""
        problem, pause = self._problem, self._problem.lunch_minutes
        arrival, lengths = now + legs, problem.lengths[places]
        every = np.flatnonzero(arrival + lengths <= problem.end)
        before_lunch = every[(lunch[every] < 0) & bool(pause)]
        long = before_lunch[lengths[before_lunch] >= LONG_VISIT]
        # Eating on arrival is never slower than eating before the leg.
        before = np.maximum(np.where(arrival <= LUNCH_BY, arrival, now)[before_lunch], LUNCH_FROM)
        after_lunch = before + pause + np.where(arrival <= LUNCH_BY, 0, legs)[before_lunch]
        steps = np.concatenate([every, before_lunch, long])
        stays = np.concatenate([lengths[every], lengths[before_lunch], lengths[long] + pause])
        starts = self._earliest(places[steps], np.concatenate([arrival[every], after_lunch, arrival[long]]), stays)
        ends, entered = starts + stays, starts[len(steps) - len(long) :]
        within = np.maximum(np.minimum(entered + lengths[long] // 60 * 30, LUNCH_BY - 60), entered + SETTLING_IN)
        within = np.maximum(within, LUNCH_FROM)
        within[within > entered + lengths[long] - SETTLING_IN] = np.inf
        lunches = np.concatenate([lunch[every], before, within])
        needs_lunch = (lunches < 0) & bool(pause)
        done = np.where(needs_lunch, np.maximum(ends, LUNCH_FROM) + pause, ends) + problem.minutes[places[steps], -1]
        fits = (done <= problem.end) & (np.where(needs_lunch, ends, lunches) <= LUNCH_BY)
        return steps[fits], starts[fits], ends[fits], lunches[fits]

    def _earliest(self, places: Indices, ready: Floats, stays: Floats) -> Floats:
        earliest = np.full(len(places), np.inf)
        for opens, last_entry, closes in self._windows[::-1]:
            start = np.maximum(ready, opens[places])
            earliest = np.where((start <= last_entry[places]) & (start + stays <= closes[places]), start, earliest)
        return earliest

    def _finished(self, beam: _Beam, count: int, duals: Duals) -> list[tuple[float, Route]]:
        """The best routes as they stand, with the way home and the lunch that is still to be taken."""
        scores = beam.score - self._problem.effort[beam.stops[:, -1], -1]
        merits = scores - _EARLINESS_WEIGHT * beam.ends.sum(axis=1)
        order = np.argsort(-merits, kind="stable")
        routes = []
        for row in order[_firsts(_set_keys(beam.stops[order]))[:count]]:
            stops, starts, ends = (tuple(each[row, 1:].astype(int).tolist()) for each in beam[:3])
            lunch = int(beam.lunch[row])
            if lunch < 0 and self._problem.lunch_minutes:
                lunch = max(ends[-1], LUNCH_FROM)
            value = float(scores[row]) + duals.cost(self._problem, stops, float(beam.price[row]))
            routes.append((float(merits[row]), Route(stops, starts, ends, lunch, value, float(beam.price[row]))))
        return routes


def _pruned(merit: Floats, hours: Indices, stops: Indices, rows: Indices, places: Indices) -> Indices:
    """The best steps of each hour, and only one of those that reach the same place through the same others."""
    sets = np.unique(_set_keys(stops), return_inverse=True)[1]
    order, kept = np.argsort(hours, kind="stable"), []
    for steps in np.split(order, np.flatnonzero(np.diff(hours[order])) + 1):
        if len(steps) > _SORTED_PER_HOUR:
            steps = steps[merit[steps] >= np.partition(merit[steps], -_SORTED_PER_HOUR)[-_SORTED_PER_HOUR]]
        steps = steps[np.argsort(-merit[steps], kind="stable")]
        kept.append(steps[_firsts(places[steps] * len(sets) + sets[rows[steps]])[:_KEPT_PER_HOUR]])
    return np.concatenate(kept)


def _set_keys(stops: Indices) -> Indices:
    """For each row, one value that is the same in whatever order its stops come."""
    rows = np.sort(stops).astype(np.int32)
    return rows.view(f"S{rows.shape[1] * rows.itemsize}").ravel()


def _firsts(keys: Indices) -> Indices:
    """Where each distinct key first appears."""
    return np.sort(np.unique(keys, return_index=True)[1])
