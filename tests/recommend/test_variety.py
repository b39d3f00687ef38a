import pytest

from sightgraph import ConfigError


def test_variety_trades_score_for_kinds_of_place(sample):
    lists = [sample.recommend(like=["Wat Pho", "Wat Arun", "Wat Suthat"], variety=each) for each in (0, 0.1, 1)]
    temples = [sum("Temple" in sample.show(line.attraction).category for line in lines) for lines in lists]
    totals = [sum(line.score for line in lines) for lines in lists]
    assert temples[0] > temples[1] > temples[2]
    assert totals[0] > totals[1] > totals[2]
    assert {lines[0].attraction for lines in lists} == {lists[0][0].attraction}


@pytest.mark.parametrize("arguments", [{"variety": 2}, {"variety": float("nan")}, {"variety": 1, "k": 201}])
def test_its_limits_are_stated(sample, arguments):
    with pytest.raises(ConfigError):
        sample.recommend("food-1", **arguments)
