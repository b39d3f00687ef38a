import pytest

# A failed assertion of the contract then shows its values.
pytest.register_assert_rewrite("sightgraph.recommend.contract")
