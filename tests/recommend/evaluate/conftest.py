import random
from datetime import date, timedelta

import pytest

from sightgraph import Project


def two_tastes(users=120):
    """Even users like even places and odd users odd ones, and each dislikes one place of the other kind."""
    generator, reviews = random.Random(0), []
    for user in range(users):
        rated = [(place, 5) for place in generator.sample(range(user % 2, 40, 2), 7)]
        for place, rating in [*rated, (generator.randrange(1 - user % 2, 40, 2), 1)]:
            day = date(2024, 1, 1) + timedelta(generator.randrange(365))
            reviews.append({"user": f"u{user:03}", "attraction": f"p{place:02}", "rating": rating, "time": str(day)})
    return reviews


@pytest.fixture(scope="session")
def make_project(tmp_path_factory):
    """Forty places in two categories, each category in a city of its own, with the given reviews."""

    def make_project(reviews, name="project"):
        project = Project(tmp_path_factory.mktemp("evaluate") / name)
        project.import_attractions(
            [
                {"id": f"p{n:02}", "name": f"Place {n}", "category": ("Museum", "Park")[n % 2]}
                | {"latitude": 10 + n % 2, "longitude": 10 + n / 1000}
                for n in range(40)
            ]
        )
        if reviews:
            project.import_reviews(reviews)
        return project

    return make_project


@pytest.fixture
def reviews():
    return two_tastes()


@pytest.fixture(scope="session")
def tastes(make_project):
    return make_project(two_tastes(), "<b>Tom & Jo")


@pytest.fixture(scope="session")
def graph(tastes, graph_of):
    return graph_of(tastes)


@pytest.fixture(scope="session")
def evaluation(tastes):
    """Of every model, with its report beside the project."""
    return tastes.evaluate(report=tastes.path.parent / "report.html")
