"""A route for each day, such that no place or compound is on two days and the budget holds.

This is column generation. A linear programme (GLOP) over the routes found so far gives a dual price to each compound
that the days compete for; most are one place. Each day's search then finds routes that are good after those prices.
Days are fixed one at a time, and CP-SAT then looks for a better choice among all the routes. Every limit counts work,
never seconds.
"""

from collections.abc import Iterable, Mapping

import numpy as np
from ortools.linear_solver import pywraplp  # type: ignore[import-untyped]

from sightgraph.core.arrays import Flags
from sightgraph.plan.problem import Problem, Route
from sightgraph.plan.routes import DaySearch, Duals

_ROUNDS, _ROUTES_PER_SEARCH, _ROUTES_FOR_CP_SAT = 6, 50, 900
_CP_SAT = "num_workers:1 max_deterministic_time:0.25 cp_model_presolve:false cp_model_probing_level:0 symmetry_level:0"
_TOLERANCE = 1e-6

_Column = tuple[int, Route]
_Plan = dict[int, Route]


class _MasterProblem:
    """At most one route a day and one day a compound: in fractions under GLOP, and whole under CP-SAT."""

    def __init__(self, problem: Problem, engine: str) -> None:
        self.solver = solver = pywraplp.Solver.CreateSolver(engine)
        self.days = [solver.Constraint(-solver.infinity(), 1) for _ in problem.days]
        self.compounds = [solver.Constraint(-solver.infinity(), 1) for _ in problem.worth]
        self._compound_of = problem.compounds.tolist()
        self.budget = solver.Constraint(-solver.infinity(), problem.budget)
        self.shares: dict[_Column, pywraplp.Variable] = {}
        self._values: dict[tuple[int, frozenset[int]], float] = {}
        solver.Objective().SetMaximization()

    def add(self, day: int, routes: Iterable[Route]) -> None:
        for route in routes:
            if route.value > self._values.get(key := (day, frozenset(route.stops)), -np.inf) + _TOLERANCE:
                self._values[key] = route.value
                share = self.shares[day, route] = self.solver.Var(0, self.solver.infinity(), self.solver.IsMip(), "")
                self.solver.Objective().SetCoefficient(share, route.value)
                self.budget.SetCoefficient(share, route.price)
                for row in self.days[day], *(self.compounds[self._compound_of[stop]] for stop in route.stops):
                    row.SetCoefficient(share, 1)

    def taken(self) -> dict[_Column, float]:
        return {
            column: value for column, share in self.shares.items() if (value := share.solution_value()) > _TOLERANCE
        }


def solve(problem: Problem) -> list[Route]:
    search = _Search(problem)
    plan = search.improved({})
    if len(problem.days) > 1 and plan:
        for _ in range(_ROUNDS):
            if not search.generate({}):
                break
        reduced_costs = search.reduced_costs()
        plan = max(plan, search.improved(search.dive()), key=_value)
        plan = search.improved(max(plan, _chosen(problem, plan, reduced_costs), key=_value))
    return [plan.get(day, Route()) for day in problem.days]


class _Search:
    def __init__(self, problem: Problem) -> None:
        self._problem, self._relaxed = problem, _MasterProblem(problem, "GLOP")
        searches = [DaySearch(problem, day) for day in problem.days]
        # Days that are alike share one search, which keeps what it has found.
        self._days = [next(other for other in searches if other.is_like(each)) for each in searches]

    def improved(self, plan: _Plan) -> _Plan:
        """With each day in turn made as good as the others allow."""
        for day in self._problem.days:
            others = {each: route for each, route in plan.items() if each != day}
            routes = self._days[day].best(_ROUTES_PER_SEARCH, *self._left(others))
            self._relaxed.add(day, routes)
            if routes and routes[0].value > plan.get(day, Route()).value:
                plan = others | {day: routes[0]}
        return plan

    def generate(self, fixed: _Plan) -> bool:
        """Add routes for the days that are not fixed, and say whether any could raise the programme's value."""
        relaxed, promising = self._relaxed, False
        relaxed.solver.Solve()
        dual_prices = np.array([row.dual_value() for row in relaxed.compounds])
        duals = Duals(dual_prices, relaxed.budget.dual_value())
        for day, day_price in enumerate([row.dual_value() for row in relaxed.days]):
            if day not in fixed and (routes := self._days[day].best(_ROUTES_PER_SEARCH, *self._left(fixed), duals)):
                promising |= (
                    routes[0].value - duals.cost(self._problem, routes[0].stops, routes[0].price)
                    > day_price + _TOLERANCE
                )
                relaxed.add(day, routes)
        return promising

    def reduced_costs(self) -> dict[_Column, float]:
        """How much of the programme's value each route would cost."""
        self._relaxed.solver.Solve()
        return {column: -share.reduced_cost() for column, share in self._relaxed.shares.items()}

    def dive(self) -> _Plan:
        """Fix the route that the programme is surest of, search again for the other days, and so on."""
        plan: _Plan = {}
        while True:
            self._relaxed.solver.Solve()
            if not (
                taken := {column: share for column, share in self._relaxed.taken().items() if column[0] not in plan}
            ):
                return plan
            day, route = max(taken, key=lambda column: taken[column])
            plan[day] = route
            self._relaxed.shares[day, route].SetLb(1)
            money = self._left(plan)[1]
            for (other, each), share in self._relaxed.shares.items():
                if other not in plan and each.price > money:
                    share.SetUb(0)
            self.generate(plan)

    def _left(self, plan: _Plan) -> tuple[Flags, float]:
        """The places and the money that these days leave."""
        compounds = self._problem.compounds
        free = ~np.isin(compounds, compounds[[stop for route in plan.values() for stop in route.stops]])
        return free, self._problem.budget - sum(route.price for route in plan.values())


def _chosen(problem: Problem, plan: _Plan, reduced_costs: Mapping[_Column, float]) -> _Plan:
    """The best plan that CP-SAT finds among these days and the routes of least reduced cost."""
    choice = _MasterProblem(problem, "CP_SAT")
    for day, route in [
        *plan.items(),
        *sorted(reduced_costs, key=lambda column: reduced_costs[column])[:_ROUTES_FOR_CP_SAT],
    ]:
        choice.add(day, [route])
    for share in choice.shares.values():
        share.SetUb(1)
    choice.solver.SetHint(list(choice.shares.values()), [float(plan.get(day) == route) for day, route in choice.shares])
    choice.solver.SetSolverSpecificParametersAsString(_CP_SAT)
    if choice.solver.Solve() not in (pywraplp.Solver.OPTIMAL, pywraplp.Solver.FEASIBLE):
        return plan
    return dict(choice.taken().keys())


def _value(plan: _Plan) -> float:
    return sum(route.value for route in plan.values())
