import pytest


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["recommend", "--user", "food-1", "--user", "food-2"], "--user is given 2 times"),
        (["related", "Wat Pho", "--city=Bangkok", "--city", "Beijing"], "--city is given 2 times"),
        (["--format", "json", "stats", "--format", "csv"], "--format is given 2 times"),
        (["ner", "train", "--out", "a", "--out", "b"], "--out is given 2 times"),
        (["train", "--set", "hidden=2", "--set", "hidden=3"], "--set gives 'hidden' twice"),
    ],
)
def test_an_option_that_takes_one_value_is_refused_with_two(sample, cli, arguments, message):
    outcome = cli(*arguments, "--project", sample.path)
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err
