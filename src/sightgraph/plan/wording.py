"""The phrases of a plan. The words themselves are data, in locales/."""

from datetime import date
from functools import cache, reduce
from operator import getitem
from typing import Any

from sightgraph.core.tables import packaged_table


@cache
def _load(language: str) -> dict[str, Any]:
    return packaged_table(__package__, f"locales/{language}")


class Wording:
    def __init__(self, language: str) -> None:
        self._words = _load(language)

    def say(self, key: str, **values: object) -> str:
        """`key` may lead through tables, as in "marks.hours_unknown"."""
        return str(reduce(getitem, key.split("."), self._words)).format(**values)

    def heading(self, number: int, day: date) -> str:
        return self.say("day", number=number, date=day.isoformat(), weekday=self._words["weekdays"][day.weekday()])

    def duration(self, minutes: int) -> str:
        hours, rest = divmod(minutes, 60)
        return self.say("duration." + ("both" if hours and rest else "hours" if hours else "minutes"), h=hours, m=rest)

    def money(self, amount: float, currency: str | None) -> str:
        return f"{amount:,.2f}".removesuffix(".00") + (f" {currency}" if currency else "")
