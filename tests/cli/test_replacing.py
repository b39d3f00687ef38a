"""A file that a command writes over is whole at every moment: the old one's bytes are never touched."""

import os
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("arguments", "start"),
    [
        (["plan", "--start", "2027-05-04", "--city", "Bangkok", "--out", "out.ics"], b"BEGIN:VCALENDAR\r\n"),
        (["evaluate", "--model", "popularity", "--max-users", 40, "--report", "out.html"], b"<!doctype"),
    ],
)
def test_the_last_file_is_replaced_and_not_written_into(sample, cli, arguments, start):
    (out := Path(arguments[-1])).write_bytes(b"the last good one")
    os.link(out, "held")
    outcome = cli(*arguments, "--project", sample.path)
    assert outcome.code == 0, outcome.err
    assert out.read_bytes().lower().startswith(start.lower())
    assert Path("held").read_bytes() == b"the last good one"
