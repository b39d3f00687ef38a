"""The clocks are stand-ins, so that nothing depends on the machine's load."""

import sys
from types import SimpleNamespace

import pytest

from sightgraph.web.giving_way import giving_way


@pytest.mark.parametrize(
    ("busy_pauses", "is_urgent", "expected"),
    [(0, False, [1, 2]), (4, False, [5, 6]), (1000, False, [15, 30]), (1000, True, [0, 0])],
)
def test_work_pauses_while_other_threads_are_busy_but_never_for_good(monkeypatch, busy_pauses, is_urgent, expected):
    pauses, now, counts, before = [], [1.0], [], sys.getprofile()
    clocks = SimpleNamespace(
        monotonic=lambda: now[0],
        thread_time=lambda: 0.0,
        process_time=lambda: sum(pauses[:busy_pauses]),
        sleep=pauses.append,
    )
    monkeypatch.setattr("sightgraph.web.giving_way.time", clocks)
    with giving_way(lambda: is_urgent):
        counts.append(len(pauses))
        now[0] += 1
        counts.append(len(pauses))
    assert (counts, sys.getprofile()) == (expected, before)
