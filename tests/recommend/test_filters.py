import pytest

from sightgraph import ConfigError, NotFoundError

CATALOGUE = """name,city,category,price,latitude,longitude
Start,York,Museum,5 GBP,53.96,-1.08
Free,York,Art museum,free,53.97,-1.08
Dear,York,Park,20 GBP,54.10,-1.08
Unknown,York,Museum,,,
Abroad,Rome,Museum,5 EUR,41.89,12.49"""
TRIPLES = "head,relation,tail\nArt museum,subcategory_of,Museum"


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"city": "ROME"}, {"Abroad"}),
        ({"category": "museum"}, {"Free", "Unknown", "Abroad"}),
        ({"max_price": 0}, {"Free"}),
        ({"max_price": 25, "currency": "gbp"}, {"Free", "Dear"}),
        ({"max_price": 10, "city": "York"}, {"Free"}),
        ({"near": "Start"}, {"Free"}),
        ({"near": "53.96,-1.08", "within_km": 20}, {"Free", "Dear"}),
        ({"candidates": ["Dear", "Abroad", "Start"], "city": "York"}, {"Dear"}),
        ({"city": "Rome", "max_price": 0}, set()),
    ],
)
def test_only_what_qualifies_is_listed_unpadded(fill, filters, expected):
    lines = fill(CATALOGUE, triples=TRIPLES).recommend(like="Start", k=5, **filters)
    assert sorted(line.name for line in lines) == sorted(expected)


def test_filters_apply_before_the_cut(sample):
    everything = [line.attraction for line in sample.recommend(like="Wat Pho", k=1000)]
    rest = everything[20:]
    assert [line.attraction for line in sample.recommend(like="Wat Pho", k=5, candidates=rest)] == rest[:5]


@pytest.mark.parametrize(
    ("filters", "error", "message"),
    [
        ({"max_price": 10}, ConfigError, "EUR and GBP"),
        ({"max_price": float("nan")}, ConfigError, "max_price"),
        ({"within_km": 3}, ConfigError, "--near"),
        ({"near": (95, 0)}, ConfigError, "latitude"),
        ({"near": "Unknown"}, NotFoundError, "no coordinates"),
        ({"city": "Yrok"}, NotFoundError, "Nearest: York"),
    ],
)
def test_a_filter_that_cannot_hold_names_the_cause(fill, filters, error, message):
    with pytest.raises(error, match=message):
        fill(CATALOGUE).recommend(like="Start", **filters)
