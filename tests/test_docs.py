"""The docs' examples run, their links lead somewhere, and the reference matches the code."""

import re
import runpy
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/**/*.md"))]
EXAMPLE = re.compile(r"^```(console|python|csv title=\S+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def text_of(page):
    return page.read_text(encoding="utf-8")


def shape(text):
    """Text without its decimals and shares, whose last digits vary with the processor."""
    return " ".join(re.sub(r"\d+\.\d+|\d+%", "#", text).split())


@pytest.mark.parametrize("page", [page for page in PAGES if EXAMPLE.search(text_of(page))], ids=lambda page: page.name)
def test_examples_run_in_order_and_print_what_is_shown(page, cli, write):
    for kind, body in EXAMPLE.findall(text_of(page)):
        if kind == "python":
            exec(body, {})
        elif kind != "console":
            write(kind.partition("=")[2], body)
        for line, shown in re.findall(r"^\$ sightgraph (.*)\n((?:[^$].*\n)*)", body, re.MULTILINE):
            outcome = cli(*shlex.split(line))
            assert bool(outcome.code) == ("Error:" in shown), outcome.err
            for part in shown.split("...\n"):
                assert shape(part) in shape(outcome.err + outcome.out)


def test_links_lead_to_files():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!http)([^)#]+)", text_of(page))]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


def test_the_reference_is_current():
    for name, text in runpy.run_path(str(ROOT / "docs/generate.py"))["pages"]().items():
        # Help text wraps to the terminal.
        assert "".join(text_of(ROOT / "docs/reference" / name).split()) == "".join(text.split()), "Run: make docs"
