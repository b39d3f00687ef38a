"""The clocks are stand-ins, so that nothing depends on the machine's load."""

import sys
from types import SimpleNamespace

import pytest

from sightgraph.web.giving_way import giving_way


@pytest.mark.parametrize(("busy_pauses", "expected"), [(0, 1), (4, 5), (1000, 15)])
def test_work_pauses_while_other_threads_are_busy_but_never_for_good(monkeypatch, busy_pauses, expected):
    pauses, before = [], sys.getprofile()
    clocks = SimpleNamespace(
        monotonic=lambda: 1.0,
        thread_time=lambda: 0.0,
        process_time=lambda: sum(pauses[:busy_pauses]),
        sleep=pauses.append,
    )
    monkeypatch.setattr("sightgraph.web.giving_way.time", clocks)
    with giving_way():
        assert sorted("ba") == ["a", "b"]
    assert (len(pauses), sys.getprofile()) == (expected, before)
