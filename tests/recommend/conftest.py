import numpy as np
import pytest

from sightgraph import Project

pytest.register_assert_rewrite("sightgraph.recommend.contract")


@pytest.fixture(scope="session")
def crowded(tmp_path_factory):
    """More places than the blend retrieves, many of them alike, and histories of all lengths, some with dates."""
    project, rng = Project(tmp_path_factory.mktemp("crowded")), np.random.default_rng(0)
    project.import_attractions(
        [
            {"id": at, "name": f"Sight {at}", "city": f"C{at % 3}", "category": f"K{at % 7}"}
            | ({"latitude": 34 + at % 3 + rng.random() / 20, "longitude": 108 + rng.random() / 20} if at % 4 else {})
            for at in range(700)
        ]
    )
    project.import_reviews(
        [
            {"user": user, "attraction": place, "rating": rng.choice([1, 2, 3, 4, 5, 5, 5])}
            | ({"time": f"2024-{rng.integers(1, 4):02}-{rng.integers(1, 29):02}"} if user % 2 and place % 9 else {})
            for user in range(150)
            for place in rng.choice(450, 1 + user // 3, replace=False).tolist()
        ]
    )
    project.train(ranker="network")
    return project
