"""Every built-in model keeps the contract that plug-ins are held to."""

import pytest

from sightgraph import Project
from sightgraph.recommend.contract import ScorerContract
from sightgraph.recommend.scorers.registry import MODELS


@pytest.mark.parametrize("name", MODELS)
class TestBuiltIn(ScorerContract):
    open_project = Project

    @pytest.fixture(autouse=True)
    def _named(self, name):
        self.model = name

    @pytest.fixture
    def sample_project(self, sample):
        return sample
