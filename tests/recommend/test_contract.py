"""Every built-in model keeps the contract that plug-ins are held to."""

import pytest

from sightgraph import Project
from sightgraph.recommend.contract import ScorerContract
from sightgraph.recommend.scorers.registry import BASELINES, MODELS


@pytest.mark.parametrize("name", MODELS)
class TestBuiltIn(ScorerContract):
    open_project = Project

    @pytest.fixture(autouse=True)
    def _named(self, name):
        self.model = name

    @pytest.fixture
    def sample_project(self, sample):
        return sample


@pytest.mark.parametrize("name", BASELINES)
def test_a_baseline_gives_full_lists_with_reasons(sample, name):
    contract = ScorerContract()
    contract.model = name
    contract.test_lists_are_full_ordered_and_unvisited(sample)
    contract.test_reasons_are_paths_of_the_graph_and_parts_add_up(sample)
