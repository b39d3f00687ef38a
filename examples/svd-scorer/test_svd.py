from sightgraph import Project
from sightgraph.recommend.contract import ScorerContract


class TestSvd(ScorerContract):
    model = "svd"
    open_project = Project
