import pytest

from sightgraph.text.parse.literals import in_words


@pytest.mark.parametrize(
    ("text", "words"),
    {
        "{'Adult\\n\\n': ['¥40起'], 'Child': ['¥20起']}": "Adult: ¥40起; Child: ¥20起",
        '[{"day": 1, "note": null}]': "day: 1; note",
        "{'Adult\\n': ['¥40起'], 'Chi": "Adult: ¥40起, Chi",
        "{}": "",
        "[Summer] 40, or 'free'": "[Summer] 40, or 'free'",
    }.items(),
)
def test_literals_in_words(text, words):
    assert in_words(text) == words
